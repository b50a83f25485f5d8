"""A task, which draws an instance for each seed, and the list in which a module defines its tasks."""

import re
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Protocol, get_args

from antrap_gym.errors import ConfigError, short_repr, unknown_name_error
from antrap_gym.seeding import generator
from antrap_gym.sim.tasks.instance import Instance, TaskInstance

Kind = Literal["add", "edit", "delete", "question", "transfer", "operate", "refuse"]
PHONE, EMULATOR = "phone", "emulator"


def located(error: Exception) -> str:
    """The error in one line, with its innermost place outside Python's library and this package's `tasks`."""
    frames = traceback.extract_tb(error.__traceback__)
    passed_over = (Path(__file__).parent, Path(traceback.__file__).parent)
    frame = next((f for f in reversed(frames) if Path(f.filename).parent not in passed_over), frames[-1])
    what = str(error) if isinstance(error, ConfigError) else repr(error)
    return f"{what}, in {frame.name}, {Path(frame.filename).name}:{frame.lineno}"


class Task(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def kind(self) -> str: ...

    @property
    def budget(self) -> int: ...

    @property
    def version(self) -> int: ...

    @property
    def apps(self) -> Sequence[str]: ...

    @property
    def difficulty(self) -> str: ...

    @property
    def devices(self) -> Sequence[str]:
        """The devices that it runs on: "phone", "emulator" or both."""

    @property
    def satisfied(self) -> bool:
        """Whether its goal holds from the start. Such a task teaches nothing, and is kept out of training."""

    @property
    def judged(self) -> bool:
        """Whether a model judge may decide part of its verdict."""

    def instance(self, seed: int) -> TaskInstance: ...


@dataclass(frozen=True)
class FreeTask:
    """A user's own instruction."""

    goal: str
    name = kind = "goal"
    budget, version, apps = 50, 1, ()
    difficulty, devices, satisfied, judged = "", (PHONE, EMULATOR), False, False

    def instance(self, seed: int) -> TaskInstance:
        return TaskInstance(self.goal)


@dataclass(frozen=True)
class BuiltinTask:
    name: str
    kind: Kind
    budget: int
    """The step budget T: at least 10, and at least twice the solver's clean path."""
    draw: Callable[[Any], Instance]
    """Takes the seed's `Random`."""
    version: int = 1
    """Raised whenever a seed's goal, data or check changes."""
    satisfied: bool = False
    needs_pixels: bool = False
    """Whether it needs something from a picture, which no element describes."""
    judged: bool = False

    def _drawn(self, seed: int) -> object:
        return self.draw(generator("task", self.name, seed))

    def instance(self, seed: int) -> Instance:
        """The instance of a seed. An error in `draw` becomes a `ConfigError` that names the task and the line."""
        try:
            drawn = self._drawn(seed)
        except Exception as error:
            raise ConfigError(f"the task {self.name} cannot be drawn: {located(error)}") from error
        if not isinstance(drawn, Instance):
            raise ConfigError(f"the task {self.name} must return an Instance, not {short_repr(drawn)}")
        return drawn

    @cached_property
    def _sample(self) -> Instance:
        return self.instance(0)

    @property
    def apps(self) -> Sequence[str]:
        return self._sample.apps

    @property
    def devices(self) -> Sequence[str]:
        return (PHONE, EMULATOR) if self._sample.portable else (PHONE,)

    @property
    def difficulty(self) -> str:
        """The difficulty by points: one each for T of 20 or more, a second app, and facts; T of 36 gives three."""
        points = (self.budget >= 20) + (len(self.apps) > 1) + bool(self._sample.facts) + 2 * (self.budget >= 36)
        return ("easy", "medium", "medium", "hard")[min(points, 3)]


Draw = Callable[[Any], Instance]


class TaskList(list[BuiltinTask]):
    """The tasks of one module."""

    def define(
        self,
        name: str,
        kind: Kind,
        budget: int,
        version: int = 1,
        *,
        satisfied: bool = False,
        needs_pixels: bool = False,
        judged: bool = False,
    ) -> Callable[[Draw], Draw]:
        """Decorate a function that draws an instance, using no randomness but the generator that it is given."""
        if not re.fullmatch("[A-Za-z][A-Za-z0-9]*", name) or name in (task.name for task in self):
            raise ConfigError(f"a task needs a name of its own, of letters and digits; not {short_repr(name)}")
        if kind not in get_args(Kind):
            raise unknown_name_error("kind of task", kind, get_args(Kind))
        if not isinstance(budget, int) or budget < 10:
            raise ConfigError(f"the budget of {name} must be a whole number of 10 or more, not {short_repr(budget)}")

        def register(draw: Draw) -> Draw:
            self.append(BuiltinTask(name, kind, budget, draw, version, satisfied, needs_pixels, judged))
            return draw

        return register
