"""Keeps what is tested apart from what is trained on: instances by goal and data, and tasks and apps by name."""

from collections.abc import Callable, Collection, Container, Iterable
from functools import lru_cache
from random import Random

from antrap_gym.catalog.suites import find_task
from antrap_gym.errors import ConfigError
from antrap_gym.sim.generated import GENERATED

TASK_SEED = 30
"""The first seed of the test instances."""
HELD_OUT = 100
"""How many seeds, from `TASK_SEED` on, training keeps clear of by default."""
TEST_SEEDS = range(TASK_SEED, TASK_SEED + HELD_OUT)
_SEEDS = range(1_000_000, 2**31)
_TRIES = 200
ANY_APP = "any"
NOVELTIES = ("unseen instances", "unseen tasks", "unseen apps", "unseen tasks in unseen apps")
"""How far a tested task is from those that were trained on."""


@lru_cache(maxsize=1024)
def held_out_content(task: str, held_out: int) -> frozenset[str]:
    """The fingerprints of the first `held_out` test seeds."""
    return frozenset(find_task(task).instance(TASK_SEED + number).fingerprint for number in range(held_out))


def any_seed(task: str, rng: Random) -> int:
    return rng.choice(_SEEDS)


def draw_other(
    task: str, rng: Random, taken: Container[str], draw_seed: Callable[[str, Random], int] = any_seed
) -> tuple[int, str] | None:
    """A seed and its fingerprint, or None if all instances seem `taken`. A new seed need not be a new instance."""
    instance = find_task(task).instance
    for _ in range(_TRIES):
        seed = draw_seed(task, rng)
        if (fingerprint := instance(seed).fingerprint) not in taken:
            return seed, fingerprint
    return None


def without_subject(task: str) -> str:
    """
    >>> without_subject("generated.pets/AddRecord"), without_subject("MarkorCreateNote")
    ('generated/AddRecord', 'MarkorCreateNote')
    """
    return f"{GENERATED}/{task.rpartition('/')[2]}" if task.startswith(f"{GENERATED}.") else task


def novelties(tasks: Iterable[str], trained: Collection[str]) -> dict[str, str]:
    """One of `NOVELTIES` for each task. A test seed of a generated task always draws an unseen app."""
    tasks, known_kinds = list(tasks), set(map(without_subject, trained))
    try:
        known_apps = {app for task in trained for app in find_task(task).apps}
    except ConfigError:  # The package of a trained task is not installed, so no app is known to be unseen.
        known_apps = {app for task in tasks for app in find_task(task).apps}
    known_apps = known_apps - {GENERATED} | {ANY_APP}
    has_new_app = {task: not known_apps.issuperset(find_task(task).apps) for task in tasks}
    return {
        task: NOVELTIES[2 * new_app + (without_subject(task) not in known_kinds)]
        for task, new_app in has_new_app.items()
    }
