"""One seeded instance of a task, with its goal, set-up, check and solver."""

from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from antrap_gym.actions import Action
from antrap_gym.devices.adb.device import AdbDevice
from antrap_gym.devices.device import Device, DeviceState
from antrap_gym.devices.storage import Storage
from antrap_gym.errors import ConfigError, UnsupportedError, short_repr
from antrap_gym.sim.phone.phone import Phone
from antrap_gym.sim.tasks.answers import Answer
from antrap_gym.sim.tasks.findings import Shortfall, quoted
from antrap_gym.sim.tasks.judging import Case
from antrap_gym.sim.tasks.pilot import Pilot, Seen, SeenScreen, StuckError
from antrap_gym.sim.tasks.review import ending_shortfalls, shortfalls, side_effects, sub_goals
from antrap_gym.sim.tasks.shapes import Change, Ending, Look, without
from antrap_gym.sim.tasks.store import Store

GIVE_UP = Action("status", goal_status="infeasible")
"""The action of a stuck solver. Compare it with `is`, which tells it from a refusal that the task expects."""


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
        found = ending_shortfalls(self.ending, device) if self.ending else []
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
