"""Drawing instances to train on that are, by goal and data, none of those that are tested."""

from collections.abc import Container
from functools import lru_cache
from random import Random

from antrap_gym.catalog.suites import find_task

TASK_SEED = 30
"""The first seed of the test instances."""
_SEEDS = range(1_000_000, 2**31)
_TRIES = 200


@lru_cache(maxsize=1024)
def held_out_content(task: str, held_out: int) -> frozenset[str]:
    """The fingerprints of the first `held_out` test seeds."""
    return frozenset(find_task(task).instance(TASK_SEED + number).fingerprint for number in range(held_out))


def draw_other(task: str, rng: Random, taken: Container[str]) -> tuple[int, str] | None:
    """A seed and its fingerprint, or None if all instances seem `taken`. A new seed need not be a new instance."""
    instance = find_task(task).instance
    for _ in range(_TRIES):
        seed = rng.choice(_SEEDS)
        if (fingerprint := instance(seed).fingerprint) not in taken:
            return seed, fingerprint
    return None
