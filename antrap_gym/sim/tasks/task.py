"""A task, and one seeded instance of it with its goal, set-up, check and solver."""

import re
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from string import Formatter
from typing import Any, Literal, NamedTuple, Protocol, Self, get_args

from antrap_gym.actions import Action
from antrap_gym.devices.adb.device import AdbDevice
from antrap_gym.devices.device import Device, DeviceState
from antrap_gym.devices.storage import Storage
from antrap_gym.errors import ConfigError, UnsupportedError, short_repr, unknown_name_error
from antrap_gym.seeding import generator
from antrap_gym.sim.phone.phone import Phone
from antrap_gym.sim.tasks.answers import Answer
from antrap_gym.sim.tasks.findings import Shortfall, quoted
from antrap_gym.sim.tasks.judging import Case
from antrap_gym.sim.tasks.pilot import Pilot, Seen, SeenScreen, StuckError
from antrap_gym.sim.tasks.review import shortfalls, side_effects, sub_goals
from antrap_gym.sim.tasks.shapes import Change, Ending, Look, listing, without
from antrap_gym.sim.tasks.store import Store
from antrap_gym.ui.dates import clock_time, long_date, long_weekday_date, short_date

Kind = Literal["add", "edit", "delete", "question", "transfer", "operate", "refuse"]
PHONE, EMULATOR = "phone", "emulator"
GIVE_UP = Action("status", goal_status="infeasible")
"""The action of a stuck solver. Compare it with `is`, which tells it from a refusal that the task expects."""


@dataclass(frozen=True)
class GoalFormatter(Formatter):
    """Fills in a goal's template in one language. `{day:short}` names one of `formats`; `join` formats a list."""

    formats: Mapping[str, Callable[[Any], str]]
    join: Callable[[list[str]], str]

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, list | tuple):
            return self.join([self.format_field(item, format_spec) for item in value])
        return self.formats[format_spec](value) if format_spec in self.formats else format(value, format_spec)


_DATES = {"short": short_date, "long": long_date, "long_weekday": long_weekday_date}
ENGLISH = GoalFormatter({**_DATES, "clock": clock_time, "quoted": '"{}"'.format}, listing)


class Goal(str):
    """A goal's English text, which keeps its template and fields so that it can be put in other words.

    >>> Goal("Move {files:quoted} to {folder}.", files=["a.md", "b.md"], folder="Work")
    'Move "a.md" and "b.md" to Work.'
    """

    template: str
    fields: dict[str, object]

    def __new__(cls, template: str, /, **fields: object) -> Self:
        goal = super().__new__(cls, ENGLISH.format(template, **fields))
        goal.template, goal.fields = template, fields
        return goal

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, object]]:
        # By default a copy is built from the text, whose braces would be read as fields.
        return (self.template,), self.fields


class Claim(NamedTuple):
    """An agent's `status` action, with its reply and the screens displayed so far."""

    status: str
    reply: str
    seen: Seen


class TaskInstance:
    """The goal, set-up and check of one episode. This base class sets nothing up, and never passes."""

    erases = False
    """Whether setting it up replaces app data."""
    has_solver = False
    apps: Sequence[str] = ()
    facts: Sequence[Look] = ()
    reworded = ""
    """The goal as the agent is shown it, if a variant has put it in other words."""
    check_error = ""
    """The error that the check raised on the agent's final state, if any."""

    def __init__(self, goal: str) -> None:
        self.goal = goal

    @property
    def fingerprint(self) -> str:
        """A hash of the goal and data, whatever the seed."""
        return digest(self.goal)

    @property
    def used_apps(self) -> Sequence[str]:
        """The names of this episode's apps. `apps` holds for every seed, and so may say "any"."""
        return self.apps

    def set_up(self, device: Device) -> None:
        """Leave the device ready for the first observation."""

    def admits(self, device: Device, step: int) -> bool:
        """Whether a device action is executed at this step, and not dropped. Called once before each action."""
        return True

    def tick(self, device: Device, step: int) -> None:
        """Apply the task's timed events, just before this step's capture. Called from step 1 on."""

    def check(self, device: Device, reply: str) -> bool:
        return False

    def passes(self, device: Device, claim: Claim) -> bool:
        """Whether the claim passes the task's rules. A judge may still have a `case` to decide."""
        return claim.status == "complete" and self.check(device, claim.reply)

    def case(self, device: Device, claim: Claim) -> Case | None:
        """What a judge must still decide of a claim that `passes`."""
        return None

    def findings(self, device: Device, claim: Claim) -> list[Shortfall]:
        """Why the claim does not pass the task's rules, if that can be told."""
        return []

    def next_round(self) -> "TaskInstance | None":
        """The instance that follows once this one has passed. It is neither set up nor torn down."""
        return None

    def progress(self, device: Device, reply: str) -> float | None:
        """The share of sub-goals that are met, if it has any. Through adb it is asked once, at the end."""
        return None

    def side_effects(self, storage: Storage, start: Storage | None, stores: Iterable[Store[Any]]) -> list[str] | None:
        """The unrequested changes, or None if unknown. `start` is the storage after set-up, if it can be copied."""
        return None

    def was_displayed(self, seen: Seen) -> bool | None:
        """Whether a screen has shown that the goal held from the start. None if the task names no such screen."""
        return None

    def is_spoiled(self, storage: Storage) -> bool:
        """Whether finishing would now require deleting what cannot be taken back, such as a sent text."""
        return False

    def solve(self, device_state: DeviceState, seen: Seen) -> Action:
        raise ConfigError("only the built-in tasks have a solver")

    def tear_down(self) -> None:
        """Called once after `set_up`, however the episode went."""


def digest(*content: object) -> str:
    return sha256(ascii(content).encode()).hexdigest()[:16]


def located(error: Exception) -> str:
    """The error in one line, with its innermost place outside Python's library and this package's `tasks`."""
    frames = traceback.extract_tb(error.__traceback__)
    passed_over = (Path(__file__).parent, Path(traceback.__file__).parent)
    frame = next((f for f in reversed(frames) if Path(f.filename).parent not in passed_over), frames[-1])
    what = str(error) if isinstance(error, ConfigError) else repr(error)
    return f"{what}, in {frame.name}, {Path(frame.filename).name}:{frame.lineno}"


class Instance(TaskInstance):
    """A built-in task's goal, with the stored records, answer and last screen that fulfil it.

    Args:
        goal: What the agent is asked.
        changes: For each store that the task uses, its records before and after.
        facts: What the solver must have seen before it changes or answers anything.
        derived: Texts that follow from the facts without standing among the elements: a sum, or words in a picture.
            The solver may type these.
        answer: The right reply, if the goal is a question.
        ending: The screen to end on, if the goal asks for one.
        planted: Stores that are set up and not judged, such as the clipboard.
        portable: False if an emulator cannot run it although it has all its stores.
        displayed_by: If the goal holds from the start, whether a screen shows that. By default all `facts` do.
    """

    erases = has_solver = True
    further_rule = "The screens that show the answer, or the reason, to have been opened"
    """What a subclass's check wants beyond the records, the answer and the last screen."""

    def __init__(
        self,
        goal: str,
        *changes: Change[Any],
        facts: Sequence[Look] = (),
        derived: Sequence[str] = (),
        answer: Answer | None = None,
        ending: Ending | None = None,
        planted: Sequence[Change[Any]] = (),
        portable: bool = True,
        displayed_by: Callable[[SeenScreen], bool] | None = None,
    ) -> None:
        super().__init__(goal)
        if not changes and not ending and not answer:
            raise ConfigError(
                f"the task with the goal {short_repr(goal)} checks nothing: give a change, answer or ending"
            )
        if wrong := [change for change in changes if not isinstance(change, Change)]:
            raise ConfigError(f"after the goal come changes, such as `adding` gives, not {short_repr(wrong[0])}")
        if answer is not None and not isinstance(answer, Answer):
            raise ConfigError(f"an answer is a Number, When, Phrase, Items or YesNo, not {short_repr(answer)}")
        self.changes, self.facts, self.answer, self.ending = changes, facts, answer, ending
        self.given, self.displayed_by = "\n".join([goal, *derived]), displayed_by
        used = [change.store.app for change in changes] + [fact.app for fact in facts]
        self.needs = tuple(dict.fromkeys([*used, ending.app] if ending else used))
        self.apps = tuple(app.name for app in self.needs)
        self.planted, self._planted = planted, (*changes, *planted)
        self.portable = portable and all(change.store.portable for change in self._planted)

    @property
    def fingerprint(self) -> str:
        return digest(self.goal, [sorted(repr(record.essence) for record in c.before) for c in self._planted])

    @property
    def used_apps(self) -> Sequence[str]:
        return [app.name for app in self.needs]

    def set_up(self, device: Device) -> None:
        if device.has_real_apps and not self.portable:
            raise UnsupportedError(f"this task runs on the built-in phone only, and not on {device.name}")
        if isinstance(device, AdbDevice) and not self.portable:
            device.ask_for_hints()  # Its check may read the labels of text fields, as on the built-in phone.
        for app in self.needs:
            if isinstance(device, Phone):
                device.install(app)
            if device.find_app(app.package) is None:
                raise UnsupportedError(f"{app.name} is not installed on {device.name}; see antrap doctor")
        for change in self._planted:
            change.plant(device.storage)

    @property
    def question(self) -> str:
        """The words that a reply may repeat beside its value."""
        return f"{self.goal}\n{self.reworded}"

    def check(self, device: Device, reply: str) -> bool:
        answered = not self.answer or self.answer.accepts(reply, self.question)
        # The screen comes first: reading an app's data over adb may disturb it.
        ended = not self.ending or self.ending.done(device)
        return answered and ended and all(change.done(device.storage) for change in self.changes)

    def findings(self, device: Device, claim: Claim) -> list[Shortfall]:
        found = []
        if self.ending and not self.ending.done(device):
            found.append(Shortfall(f"{self.ending.app.name} in front, showing what was asked for", "Another screen"))
        if self.answer and not self.answer.accepts(claim.reply, self.question):
            found.append(
                Shortfall(f"The answer {quoted(self.answer.text)}", quoted(claim.reply) if claim.reply else "None")
            )
        found += [finding for change in self.changes for finding in shortfalls(change, device.storage)]
        right = claim._replace(status=self.last_action.goal_status or "")
        if claim.status not in ("", right.status) and not self.passes(device, claim):
            found.append(Shortfall(f"The status {right.status}", claim.status))
        if not found and not self.passes(device, right):
            found.append(Shortfall(self.further_rule, "That was not so"))
        return found

    def progress(self, device: Device, reply: str) -> float | None:
        met = [self.ending.done(device)] if self.ending else []
        met += [self.answer.accepts(reply, self.question)] if self.answer else []
        met += [done for change in self.changes for done in sub_goals(change, device.storage)]
        return sum(met) / len(met) if met else float(self.check(device, reply))

    def side_effects(self, storage: Storage, start: Storage | None, stores: Iterable[Store[Any]]) -> list[str]:
        return side_effects(self.changes, storage, start, stores)

    def was_displayed(self, seen: Seen) -> bool | None:
        if self.displayed_by:
            return any(map(self.displayed_by, seen))
        return all(fact.among(seen) for fact in self.facts) if self.facts else None

    def is_spoiled(self, storage: Storage) -> bool:
        lasting = ((change, change.store.is_lasting) for change in self.changes if change.store.is_lasting)
        return any(any(map(lasts, without(change.gap(storage)[0], change.before))) for change, lasts in lasting)

    def solve(self, device_state: DeviceState, seen: Seen) -> Action:
        """The solver's next action: a pure function of the present state and of what has been displayed."""
        pilot = Pilot(device_state, self.given, seen)
        try:
            for fact in self.facts:
                if not fact.among(seen):
                    return pilot.enter(fact.app) or fact.reach(pilot)
            for change in self.changes:
                if action := change.next_action(pilot):
                    return action
            if self.ending and (action := self.ending.next_action(pilot)):
                return action
        except StuckError:
            return GIVE_UP
        return self.last_action

    @property
    def last_action(self) -> Action:
        """The solver's `status`, once all is done."""
        return Action("status", goal_status="complete", text=self.answer.text if self.answer else None)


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
