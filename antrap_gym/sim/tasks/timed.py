"""Tasks in which time passes: a minute on the phone's clock at each step, however long the step took."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from antrap_gym.actions import Action
from antrap_gym.devices.device import Device, DeviceState
from antrap_gym.devices.storage import NOW_SECONDS, Storage
from antrap_gym.errors import UnsupportedError
from antrap_gym.sim.phone.clock import minutes_passed
from antrap_gym.sim.phone.phone import Phone
from antrap_gym.sim.tasks.answers import Answer
from antrap_gym.sim.tasks.instance import GIVE_UP, Instance, digest
from antrap_gym.sim.tasks.pilot import Pilot, Seen, StuckError
from antrap_gym.sim.tasks.shapes import Change, Look
from antrap_gym.sim.tasks.store import R

WAIT = Action("wait")
FOREVER = 10**6
"""A minute that no episode reaches."""
_PACE = "Each action, waiting too, takes a minute on the phone's clock."


def set_minute(device: Device, minute: int) -> None:
    if not isinstance(device, Phone):
        raise UnsupportedError(f"this task moves the clock of the built-in phone, and cannot run on {device.name}")
    device.storage.set_clock(NOW_SECONDS + 60 * minute)


@dataclass(frozen=True)
class Arriving(Change[R]):
    """A change to a store in which records also arrive by themselves. Those that have arrived must be kept."""

    coming: Sequence[tuple[int, R]] = field(kw_only=True)
    """The records that arrive, each with its minute, from 1 on."""
    deliver: Callable[[Storage, Sequence[R]], None] = field(kw_only=True)

    def gap(self, storage: Storage) -> tuple[list[R], list[R]]:
        come = [record for minute, record in self.coming if minute <= minutes_passed(storage)]
        now = Change(self.store, [*self.before, *come], [*self.after, *come], self.stated, self.loosely)
        return now.gap(storage)


def in_time(window: range, what: Callable[[R], Hashable], minute: Callable[[R], int]) -> Callable[[R], Hashable]:
    """A `loosely` key that accepts a new record of any minute in the window. The wanted one is dated within it."""
    return lambda record: (what(record), minute(record) in window)


class Awaited(Look):
    """Texts that are shown only during some minutes. `to_wait` leads to where one waits, and gives None there."""

    def __init__(self, look: Look, minutes: range, to_wait: Callable[[Pilot], Action | None]) -> None:
        super().__init__(look.app, self._await, *look.texts)
        self._look, self._minutes, self._to_wait = look, minutes, to_wait

    def _await(self, pilot: Pilot) -> Action:
        if (minute := minutes_passed(pilot.storage)) >= self._minutes.stop:
            raise StuckError("what was to be watched is over")
        return self._look.reach(pilot) if minute in self._minutes else self._to_wait(pilot) or WAIT


class Timed(Instance):
    """A goal that must be met within a `window` of minutes from the start.

    With an `answer`, the window is for the `status` that gives it. Otherwise it is for making the new record, which
    bears its time and is compared by `in_time`; the agent may then declare success when it likes.
    """

    def __init__(
        self,
        goal: str,
        *changes: Change[Any],
        window: range,
        facts: Sequence[Look],
        answer: Answer | None = None,
        planted: Sequence[Change[Any]] = (),
    ) -> None:
        super().__init__(f"{goal} {_PACE}", *changes, facts=facts, answer=answer, planted=planted, portable=False)
        self.window, self.further_rule = window, f"The answer between minutes {window[0]} and {window[-1]}"
        self._arriving = [change for change in changes if isinstance(change, Arriving)]

    @property
    def fingerprint(self) -> str:
        coming = [(minute, record.essence) for change in self._arriving for minute, record in change.coming]
        return digest(super().fingerprint, self.window, coming)

    def set_up(self, device: Device) -> None:
        set_minute(device, 0)
        super().set_up(device)

    def tick(self, device: Device, step: int) -> None:
        set_minute(device, step)
        for change in self._arriving:
            if due := [record for minute, record in change.coming if minute == step]:
                change.deliver(device.storage, due)

    def check(self, device: Device, reply: str) -> bool:
        return (not self.answer or minutes_passed(device.storage) in self.window) and super().check(device, reply)

    def solve(self, device_state: DeviceState, seen: Seen) -> Action:
        late = minutes_passed(device_state.storage) >= self.window.stop
        if late and (self.answer or any(change.gap(device_state.storage)[1] for change in self.changes)):
            return GIVE_UP
        return super().solve(device_state, seen)
