"""An app's records as tasks see them: how to plant and load them, and the skills that change them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import fields, is_dataclass
from typing import Any, Generic, Protocol, TypeVar, cast

from antrap_gym.actions import Action
from antrap_gym.devices.storage import Storage
from antrap_gym.sim.phone.app import App, FormScreen, ListScreen, RecordScreen
from antrap_gym.sim.tasks.pilot import BACK, Pilot, StuckError


class Record(Protocol):
    @property
    def essence(self) -> Hashable:
        """What a check compares: all that a user can change, up to white space and the app's reformatting."""


class Numbered(Record, Protocol):
    @property
    def id(self) -> int: ...


R = TypeVar("R", bound=Record)
N = TypeVar("N", bound=Numbered)


class Store(ABC, Generic[R]):
    """One kind of record in an app. Each skill gives the next action from any screen of the app, which is in front."""

    app: App
    portable = True
    """Whether the real app keeps these records in the same place and form, so that tasks run on an emulator too."""
    watched = True
    """Whether a change to its records in the course of another app's task is a side effect."""
    unchecked: tuple[str, ...] = ()
    """The fields of a record, besides `id`, that its essence leaves out on purpose."""
    is_lasting: Callable[[R], bool] | None = None
    """A test for records whose creation cannot be undone in real life, although the app can delete them."""

    @abstractmethod
    def load(self, storage: Storage, /) -> Sequence[R]: ...

    @abstractmethod
    def plant(self, storage: Storage, records: Sequence[R], /) -> None:
        """Make these the only records."""

    @abstractmethod
    def related(self, stored: R, wanted: R) -> bool:
        """Whether editing `stored` is the natural way to get `wanted`."""

    @abstractmethod
    def edit(self, pilot: Pilot, stored: R, wanted: R) -> Action: ...

    @abstractmethod
    def show(self, pilot: Pilot, record: R) -> Action:
        """Bring the record's row into view, and then open it."""

    def fields_of(self, record: R) -> dict[str, object]:
        """A record's values by name, for people to read: its fields, or the attributes in its `described_by`."""
        own = getattr(record, "_fields", ["essence"])
        own = [field.name for field in fields(cast(Any, record)) if field.repr] if is_dataclass(record) else own
        names = getattr(record, "described_by", [name for name in own if name not in ("id", *self.unchecked)])
        return {name.removesuffix("_name"): getattr(record, name) for name in names}

    def recalls(self, pilot: Pilot, record: R) -> bool:
        """Whether the screens so far tell how to put a harmed record back. `Pilot.fill` checks typed text itself."""
        return True

    def close_gap(self, pilot: Pilot, extra: Sequence[R], missing: Sequence[R]) -> Action:
        """The next action towards the wanted records: edit, then add, then delete. An app may know a shorter way."""
        for wanted in missing:
            for stored in extra:
                if self.related(stored, wanted):
                    return self.edit(pilot, stored, wanted)
        return self.add(pilot, missing[0]) if missing else self.delete(pilot, extra)

    def add(self, pilot: Pilot, record: R) -> Action:
        raise StuckError(f"{self.app.name} cannot add records")

    def delete(self, pilot: Pilot, doomed: Sequence[R]) -> Action:
        raise StuckError(f"{self.app.name} cannot delete records")


class ListStore(Store[N]):
    """The store of an app whose records are rows of a list, each with a page, and are written in a form.

    Each tuple holds the keys of controls, of which the first that the screen offers is tapped.
    """

    page: type[RecordScreen]
    form: type[FormScreen]
    """The screen that edits a record. It may be `page` too."""
    selecting: type[ListScreen[int]] | None = None
    """The list, if its rows can be selected to delete several at once."""
    to_list: tuple[str, ...] = ()
    to_add: tuple[str, ...]
    to_edit: tuple[str, ...] = ("Edit",)
    to_delete: tuple[str, ...] = ("confirm", "Delete")

    @abstractmethod
    def row_key(self, record_id: int, /) -> str: ...

    @abstractmethod
    def complete(self, pilot: Pilot, form: Any, wanted: N) -> Action:
        """Make the open form hold `wanted`, and save it."""

    def show(self, pilot: Pilot, record: N) -> Action:
        if isinstance(pilot.screen, ListScreen) and pilot.screen.selected:
            return BACK
        return pilot.tap(self.row_key(record.id), *self.to_list)

    def add(self, pilot: Pilot, record: N) -> Action:
        if isinstance(pilot.screen, self.form) and not pilot.screen.record_id:
            return self.complete(pilot, pilot.screen, record)
        return pilot.tap(*self.to_add)

    def edit(self, pilot: Pilot, stored: N, wanted: N) -> Action:
        screen = pilot.screen
        if isinstance(screen, self.form | self.page) and screen.record_id == stored.id:
            return self.complete(pilot, screen, wanted) if isinstance(screen, self.form) else pilot.tap(*self.to_edit)
        return self.show(pilot, stored)

    def delete(self, pilot: Pilot, doomed: Sequence[N]) -> Action:
        screen, ids = pilot.screen, [record.id for record in doomed]
        if isinstance(screen, self.page) and screen.record_id in ids:
            return pilot.tap(*self.to_delete)
        if not self.selecting:
            nearest = pilot.nearest(keys := [self.row_key(record_id) for record_id in ids])
            return self.show(pilot, doomed[keys.index(nearest)])
        if isinstance(screen, self.selecting):
            return pilot.select(screen, ids, self.row_key) or pilot.tap(*self.to_delete)
        return pilot.tap(*self.to_list) if self.to_list else BACK
