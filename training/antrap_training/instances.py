"""The task instances to train on. All differ in content from each other and from the test instances."""

import logging
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from antrap_gym.catalog.suites import find_task
from antrap_gym.conditions.held_out import any_seed, draw_other, held_out_content, without_subject
from antrap_gym.errors import ConfigError
from antrap_gym.seeding import generator
from antrap_gym.sim.generated.instances import GeneratedTask
from antrap_gym.sim.generated.seeds import SEEDS_AN_APP, AppKey, app_key, subjects_of
from antrap_gym.sim.tasks.task import Task
from antrap_training.experiment import Experiment, Generated

_log = logging.getLogger(__name__)

_APPS = range(1, 2**20)
"""The numbers of shared apps. Their seeds stay below 2**53, and so are exact in any reader of JSON."""
_ANY_APPS = Generated()


class PoolInstance(NamedTuple):
    task: str
    seed: int
    fingerprint: str


def _test_content(tasks: Iterable[str], held_out: int) -> set[str]:
    return {fingerprint for task in tasks for fingerprint in held_out_content(task, held_out)}


def _has_held_out_subject(task: Task, seed: int, generated: Generated) -> bool:
    if not isinstance(task, GeneratedTask) or not generated.held_out_subjects:
        return False
    return not set(generated.held_out_subjects).isdisjoint(subjects_of(app_key(task.name, seed), task.subject))


class _Seeds:
    """Draws the seeds to train on. Those of a generated task keep to the apps that `generated` allows."""

    def __init__(self, generated: Generated, seed: int) -> None:
        self._generated, self._seed = generated, seed
        self._apps, self._left = list[int](), list[int]()

    def _choose_apps(self, task: Task, count: int) -> None:
        """A larger count has the apps of a smaller one, and more."""
        rng, chosen = generator("apps", self._seed), dict[int, None]()
        while len(chosen) < count:
            if not _has_held_out_subject(task, (app := rng.choice(_APPS)) * SEEDS_AN_APP, self._generated):
                chosen[app] = None
        self._apps = list(chosen)

    def __call__(self, name: str, rng: Random) -> int:
        if isinstance(task := find_task(name), GeneratedTask) and (count := self._generated.apps):
            if not self._apps:
                self._choose_apps(task, count)
            # Every app has its turn before any has another.
            self._left = self._left or rng.sample(self._apps, count)
            return self._left.pop() * SEEDS_AN_APP + any_seed(name, rng)
        while _has_held_out_subject(task, seed := any_seed(name, rng), self._generated):
            pass
        return seed


def _fresh(
    task: str, rng: Random, taken: set[str], seeds: Callable[[str, Random], int] = any_seed
) -> Iterator[PoolInstance]:
    """Instances that are not `taken`, until there seem to be no more."""
    while drawn := draw_other(task, rng, taken, seeds):
        instance = PoolInstance(task, *drawn)
        taken.add(instance.fingerprint)
        yield instance


def training_pool(
    tasks: Sequence[str],
    size: int,
    seed: int,
    held_out: int,
    spared: Iterable[PoolInstance] = (),
    generated: Generated = _ANY_APPS,
) -> list[PoolInstance]:
    """`size` instances, drawn from the tasks in turn. If a task runs out, the others make up for it."""
    rng, taken = generator("pool", seed), _test_content(tasks, held_out) | {instance.fingerprint for instance in spared}
    seeds = _Seeds(generated, seed)
    turns = deque((task, _fresh(task, rng, taken, seeds)) for task in tasks)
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


def pool_of(experiment: Experiment, spared: Iterable[PoolInstance] = ()) -> list[PoolInstance]:
    sizes = experiment.pool_size, experiment.seed, experiment.held_out
    return training_pool(experiment.trained_tasks, *sizes, spared, experiment.generated)


def _generated_apps(instances: Iterable[PoolInstance]) -> set[tuple[AppKey, tuple[str, ...]]]:
    drawn = ((find_task(name), app_key(name, seed)) for name, seed, _ in instances)
    return {(key, tuple(subjects_of(key, task.subject))) for task, key in drawn if isinstance(task, GeneratedTask)}


def check_demonstrated(experiment: Experiment, demos: Path, instances: Collection[PoolInstance]) -> None:
    """Refuse a folder of demonstrations that shows tasks, subjects or apps which the experiment keeps out."""
    tasks = {name for instance in instances for name in (instance.task, without_subject(instance.task))}
    if shown := sorted(tasks.intersection(experiment.held_out_tasks)):
        raise ConfigError(f"{demos} demonstrates {', '.join(shown)}, which held_out_tasks keeps out of training")
    apps = _generated_apps(instances)
    if any(subject in experiment.generated.held_out_subjects for _, subjects in apps for subject in subjects):
        raise ConfigError(f"{demos} demonstrates a subject that generated.held_out_subjects keeps out of training")
    if experiment.generated.apps and not apps <= _generated_apps(pool_of(experiment)):
        raise ConfigError(f"{demos} demonstrates other apps than the {experiment.generated.apps} of generated.apps")


def validation_pool(tasks: Sequence[str], each: int, held_out: int) -> list[PoolInstance]:
    """Up to `each` instances of every task, the same in every run. The training pool must exclude them."""
    taken = _test_content(tasks, held_out)
    return [instance for task in tasks for instance in islice(_fresh(task, generator("validation", task), taken), each)]
