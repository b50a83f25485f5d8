"""A train/test split of instances, for libraries that choose no seeds or ignore the test set."""

import warnings
from numbers import Integral
from random import Random
from typing import Any, Literal

from pydantic import Field

from antrap_gym.adapters.stack import Env, OptionsWrapper, Start
from antrap_gym.catalog.suites import DEFAULT_SUITE, SuiteNames, find_task, select_tasks
from antrap_gym.catalog.wordings import WORDINGS, worded_tasks
from antrap_gym.conditions.held_out import HELD_OUT, TASK_SEED, draw_other, held_out_content
from antrap_gym.env.variants import check_task
from antrap_gym.errors import ConfigError, short_repr
from antrap_gym.options import Options
from antrap_gym.seeding import generator


class SplitOptions(Options):
    split: Literal["train", "test"] = "train"
    tasks: str | tuple[str, ...] | None = None
    """Names or patterns. By default the environment's own task, or else all that are not satisfied from the start."""
    suite: SuiteNames = DEFAULT_SUITE
    """Where `tasks` are looked for."""
    held_out: int = Field(default=HELD_OUT, ge=1, le=10_000)
    """How many seeds of each task, from 30 on, are the test instances."""


class Split(OptionsWrapper[SplitOptions]):
    """Resets play training instances only, or test instances only. No goal with its data is in both.

    The seed of a reset is not that of its instance. In training it starts a random sequence of instances.
    The test instances come in a fixed cycle, the tasks taking turns, and the seed is the starting position.

    >>> import gymnasium as gym
    >>> env = Split(gym.make("AnTrap/Android-v0", task="ContactsAddFavorite", pixels=False), split="test", held_out=2)
    >>> [env.reset()[1]["seed"] for _ in range(3)]
    [30, 31, 30]
    """

    def __init__(self, env: Env, **arguments: Any) -> None:
        super().__init__(env, SplitOptions, arguments)
        own, settings = self._android._options, self.settings
        if own.goal is not None:
            raise ConfigError("Split needs tasks: a free goal has no instances")
        if settings.tasks is None and own.task is not None:
            self.tasks = [own.task]
            if settings.split == "train" and find_task(own.task).satisfied:
                raise ConfigError(f"{own.task} is satisfied from the start, so it is kept out of training")
            if find_task(own.task).judged and not own.judge:
                raise ConfigError(f"{own.task} needs a model judge: give the environment one")
        else:
            patterns = "all" if settings.tasks is None else settings.tasks
            # A test may name a task that is satisfied from the start, but has the same tasks as training by default.
            unsolved = settings.split == "train" or settings.tasks is None
            device = self._android._source
            name = device if isinstance(device, str) else device.name
            self.tasks = select_tasks(patterns, settings.suite, device=name, training=unsolved)
            if settings.tasks is None and self._android.variant in WORDINGS:
                self.tasks = [task for task in self.tasks if task in worded_tasks()] or self.tasks
            for task in self.tasks:  # Or the reset that first drew it would end a run midway.
                check_task(self._android.variant, task)
        self._rng, self._place = Random(), 0

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Start:
        if seed is not None:
            if not isinstance(seed, Integral) or not 0 <= seed < 2**63:
                raise ConfigError(f"reset: seed must be a whole number from 0 to 2**63 - 1, not {short_repr(seed)}")
            self._rng, self._place = generator("split", int(seed)), int(seed)
        options = options or {}
        tasks = self.tasks if options.get("task") is None else [find_task(options["task"]).name]
        task, instance = self._draw(tasks) if self.settings.split == "train" else self._next(tasks)
        return self.env.reset(seed=instance, options={**options, "task": task})

    def _next(self, tasks: list[str]) -> tuple[str, int]:
        number, turn = divmod(self._place, len(tasks))
        self._place += 1
        return tasks[turn], TASK_SEED + number % self.settings.held_out

    def _draw(self, tasks: list[str]) -> tuple[str, int]:
        held_out, spent = self.settings.held_out, list[str]()
        for task in self._rng.sample(tasks, len(tasks)):
            if drawn := draw_other(task, self._rng, held_out_content(task, held_out)):
                for name in spent:
                    warnings.warn(f"{name} is passed over: it seems to have only test instances", stacklevel=1)
                return task, drawn[0]
            spent.append(task)
        raise ConfigError(
            f"found no instance of {', '.join(sorted(spent))} besides those of the {held_out} test seeds: "
            "lower held_out, or choose a task with more instances"
        )
