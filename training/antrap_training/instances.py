"""The task instances to train on. All differ in content from each other and from the test instances."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from antrap_gym.conditions.held_out import draw_other, held_out_content
from antrap_gym.errors import ConfigError
from antrap_gym.seeding import generator

_log = logging.getLogger(__name__)


class PoolInstance(NamedTuple):
    task: str
    seed: int
    fingerprint: str


def _test_content(tasks: Iterable[str], held_out: int) -> set[str]:
    return {fingerprint for task in tasks for fingerprint in held_out_content(task, held_out)}


def _fresh(task: str, rng: Random, taken: set[str]) -> Iterator[PoolInstance]:
    """Instances that are not `taken`, until there seem to be no more."""
    while drawn := draw_other(task, rng, taken):
        instance = PoolInstance(task, *drawn)
        taken.add(instance.fingerprint)
        yield instance


def training_pool(
    tasks: Sequence[str], size: int, seed: int, held_out: int, spared: Iterable[PoolInstance] = ()
) -> list[PoolInstance]:
    """`size` instances, drawn from the tasks in turn. If a task runs out, the others make up for it."""
    rng, taken = generator("pool", seed), _test_content(tasks, held_out) | {instance.fingerprint for instance in spared}
    turns = deque((task, _fresh(task, rng, taken)) for task in tasks)
    pool, used_up = list[PoolInstance](), list[str]()
    while len(pool) < size:
        if not turns:
            raise ConfigError(f"the tasks have too few different instances for a pool of {size}: found {len(pool)}")
        task, instances = turns.popleft()
        if instance := next(instances, None):
            pool.append(instance)
            turns.append((task, instances))
        else:
            used_up.append(task)
    if used_up:
        _log.warning("These tasks have too few different instances for their share of the pool: %s", ", ".join(used_up))
    return pool


def validation_pool(tasks: Sequence[str], each: int, held_out: int) -> list[PoolInstance]:
    """Up to `each` instances of every task, the same in every run. The training pool must exclude them."""
    taken = _test_content(tasks, held_out)
    return [instance for task in tasks for instance in islice(_fresh(task, generator("validation", task), taken), each)]
