"""The parts of a task: changes to a store, a screen to end on, and facts to read."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Any, Generic

from antrap_gym.actions import Action
from antrap_gym.devices.adb.device import AdbDevice
from antrap_gym.devices.device import Device
from antrap_gym.devices.storage import Storage
from antrap_gym.errors import ConfigError, DeviceError, short_repr
from antrap_gym.observations import Element
from antrap_gym.sim.phone.app import App
from antrap_gym.sim.tasks.pilot import BACK, Pilot, Seen, StuckError
from antrap_gym.sim.tasks.store import R, Store

_ESSENCE = attrgetter("essence")


def without(records: Sequence[R], others: Sequence[R], by: Callable[[R], Hashable] = _ESSENCE) -> list[R]:
    """The multiset difference."""
    if not records or not others:
        return list(records)
    spare: dict[Hashable, int] = {}
    for key in map(by, others):
        spare[key] = spare.get(key, 0) + 1
    left = []
    for record in records:
        if count := spare.get(key := by(record)):
            spare[key] = count - 1
        else:
            left.append(record)
    return left


@dataclass(frozen=True)
class Change(Generic[R]):
    """A store's records at the start, `before`, and exactly those that it must end with, `after`."""

    store: Store[R]
    before: Sequence[R]
    after: Sequence[R]
    stated: Sequence[R] = ()
    """Records that the goal spells out although they do not change."""
    loosely: Callable[[R], Hashable] | None = None
    """What is compared of the new records, if the goal leaves part of them open. All others must stay exact."""

    @cached_property
    def new(self) -> list[R]:
        return without(self.after, self.before)

    @cached_property
    def kept(self) -> list[R]:
        return without(self.after, self.new)

    def plant(self, storage: Storage) -> None:
        """Store `before`, and verify it: from any other start the check would fail a correct agent."""
        self.store.plant(storage, self.before)
        stored = self.store.load(storage)
        if wrong := without(self.before, stored) or without(stored, self.before):
            raise DeviceError(
                f"{self.store.app.name} did not take the task's data: {short_repr(wrong[0], 120)} differs"
            )

    def gap(self, storage: Storage) -> tuple[list[R], list[R]]:
        """The records that are stored but not wanted, and those that are wanted but not stored."""
        stored = self.store.load(storage)
        extra, missing = without(stored, self.after), without(self.after, stored)
        if self.loosely and extra and missing:
            made, open_ended = without(extra, self.before), without(missing, self.kept)
            extra = without(extra, without(made, without(made, open_ended, self.loosely)))
            missing = without(missing, without(open_ended, without(open_ended, made, self.loosely)))
        return extra, missing

    def done(self, storage: Storage) -> bool:
        return not any(self.gap(storage))

    def next_action(self, pilot: Pilot) -> Action | None:
        """The solver's next action towards `after`, or None once there. It undoes stray changes too."""
        extra, missing = self.gap(pilot.storage)
        if not extra and not missing:
            return None
        harmed = without(without(missing, self.new), self.stated)
        if not all(self.store.recalls(pilot, record) for record in harmed):
            raise StuckError("a record was changed before it was shown")
        return pilot.enter(self.store.app) or self.store.close_gap(pilot, extra, missing)


def keeping(store: Store[R], present: Sequence[R]) -> Change[R]:
    """A store whose records must stay as they are."""
    return Change(store, present, present)


def adding(store: Store[R], present: Sequence[R], *new: R, loosely: Callable[[R], Hashable] | None = None) -> Change[R]:
    """A store that must gain the `new` records. With `loosely`, they are compared by that key alone."""
    return Change(store, present, [*present, *new], loosely=loosely)


def _check_function(shape: str, given: object) -> None:
    if not callable(given):
        raise ConfigError(
            f"{shape} takes a function of a record, such as `lambda r: r in chosen`, not {short_repr(given)}"
        )


def deleting(store: Store[R], present: Sequence[R], where: Callable[[R], bool]) -> Change[R]:
    """A store that must lose the records for which `where` is true."""
    _check_function("deleting", where)
    return Change(store, present, [record for record in present if not where(record)])


def editing(store: Store[R], present: Sequence[R], old: R, new: R) -> Change[R]:
    """A store in which the record `old` must become `new`."""
    return Change(store, present, [new if record is old else record for record in present])


def updating(store: Store[R], present: Sequence[R], where: Callable[[R], bool], how: Callable[[R], R]) -> Change[R]:
    """A store in which each record that `where` selects must become what `how` makes of it."""
    _check_function("updating", where)
    _check_function("updating", how)
    return Change(store, present, [how(record) if where(record) else record for record in present])


@dataclass(frozen=True)
class Ending:
    """The app that must be in front at the end, and what its screen must show. Stored data is the surer goal."""

    app: App
    shows: Callable[[Sequence[Element]], bool] = lambda elements: True
    reach: Callable[[Pilot], Action] = lambda pilot: BACK
    """The next action towards that screen, from any screen of the app."""

    def elements(self, device: Device) -> Sequence[Element] | None:
        """What the app shows; None if it is not in front."""
        if device.foreground() != self.app.package:
            return None
        view = device.capture(with_tree=True) if isinstance(device, AdbDevice) else device.capture()
        if view.warning:
            raise DeviceError(f"the task is judged by the element tree of {device.name}: {view.warning}")
        return view.elements

    def done(self, device: Device) -> bool:
        return (elements := self.elements(device)) is not None and self.shows(elements)

    def next_action(self, pilot: Pilot) -> Action | None:
        return pilot.enter(self.app) or (None if self.shows(pilot.elements) else self.reach(pilot))


class Look:
    """Texts that the goal leaves out, and that the solver must see on one screen of an app before it acts.

    `reach` gives the next action towards that screen, from any screen of the app.
    """

    def __init__(self, app: App, reach: Callable[[Pilot], Action], *texts: str) -> None:
        self.app, self.reach, self.texts = app, reach, frozenset(filter(None, texts))

    def among(self, seen: Seen) -> bool:
        return any(self.texts <= seen_screen.texts for seen_screen in seen)


class Fact(Look):
    """Texts on a record's row or page, to which `Store.show` leads."""

    def __init__(self, store: Store[R], record: R, *texts: str) -> None:
        super().__init__(store.app, self._show, *texts)
        self.store: Store[Any] = store
        self.record: Any = record

    def _show(self, pilot: Pilot) -> Action:
        essence = self.record.essence
        for stored in self.store.load(pilot.storage):
            if stored.essence == essence:
                return pilot.uncover(self.store.show(pilot, stored))
        raise StuckError("a record was changed before it was read")


def listing(words: Iterable[str]) -> str:
    """The words joined as in "a, b and c"."""
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def quoted(words: Iterable[str]) -> str:
    """The words in quotes, joined as by `listing`."""
    return listing(f'"{word}"' for word in words)
