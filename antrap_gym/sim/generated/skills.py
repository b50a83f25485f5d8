"""How the solver works any generated app."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from antrap_gym.actions import Action
from antrap_gym.devices.storage import Storage
from antrap_gym.sim.generated.records import AppRecord, Field, RecordKind
from antrap_gym.sim.generated.schema import Schema
from antrap_gym.sim.generated.screens import base as keys
from antrap_gym.sim.generated.screens.form import Form
from antrap_gym.sim.generated.screens.listing import flag_key
from antrap_gym.sim.generated.screens.page import TYPED, RecordPage
from antrap_gym.sim.generated.screens.section import Section
from antrap_gym.sim.phone.app import App
from antrap_gym.sim.tasks.pilot import BACK, Pilot, StuckError
from antrap_gym.sim.tasks.store import Store


@dataclass(eq=False)
class RecordStore(Store[AppRecord]):
    """One kind of record. Its skills add, edit and delete, and its subclasses have those of checkouts and settings."""

    app: App
    schema: Schema
    kind: RecordKind
    portable = False

    def load(self, storage: Storage) -> Sequence[AppRecord]:
        return self.kind.load(storage)

    def fields_of(self, record: AppRecord) -> dict[str, object]:
        return {field.label: field.shown(value) for field, value in zip(self.kind.fields, record.values, strict=False)}

    def plant(self, storage: Storage, records: Sequence[AppRecord]) -> None:
        self.kind.write(storage, records)

    def related(self, stored: AppRecord, wanted: AppRecord) -> bool:
        return stored.id == wanted.id or stored.title == wanted.title

    def recalls(self, pilot: Pilot, record: AppRecord) -> bool:
        now = self.kind.find(pilot.storage, record.id)
        # A flag that was flipped can be flipped back. Any other value must have stood on the record's page.
        lost = [field for field in self._differing(now, record) if not now or field.type != "flag"]
        texts = {record.title, *(f.shown(self.kind.value(record, f)) for f in lost if f.type != "flag")} - {""}
        return not lost or any(texts <= seen.texts for seen in pilot.seen)

    def _differing(self, entry: AppRecord | None, wanted: AppRecord) -> list[Field]:
        return [f for f in self.kind.fields if not entry or self.kind.value(entry, f) != self.kind.value(wanted, f)]

    def _to_section(self, pilot: Pilot) -> Action | None:
        screen = pilot.screen
        if not isinstance(screen, Section):
            return BACK
        if pilot.offers(keys.AGREE) or pilot.offers(keys.BEGIN):
            return pilot.tap(keys.AGREE, keys.BEGIN)
        return pilot.tap(self.kind.section, keys.MENU) if screen.is_hub or screen.kind is not self.kind else None

    def _on_row(self, pilot: Pilot, entry: AppRecord, act: Callable[[], Action]) -> Action:
        """Bring up the page of the list that has the record's row, with nothing selected, and then `act`."""
        if action := self._to_section(pilot):
            return action
        screen = pilot.screen
        assert isinstance(screen, Section)
        listed = screen.listed(pilot.storage)
        if screen.selected or (screen.searching and entry not in listed):
            return BACK
        if entry not in listed:
            return pilot.tap(screen.word("all"), keys.FILTER)
        if turn := screen.page_of(listed.index(entry)) - screen.shown_page(len(listed)):
            return pilot.tap(keys.NEXT if turn > 0 else keys.PREVIOUS)
        return act()

    def show(self, pilot: Pilot, record: AppRecord) -> Action:
        screen, key = pilot.screen, keys.row_key(record.id)
        if isinstance(screen, Section) and screen.is_hub and screen.kind is self.kind and pilot.offers(key):
            return pilot.tap(key)
        return self._on_row(pilot, record, lambda: pilot.tap(key))

    def _is_at(self, pilot: Pilot, screen_type: type[RecordPage | Form], *ids: int) -> bool:
        screen = pilot.screen
        return isinstance(screen, screen_type) and screen.kind is self.kind and screen.record_id in ids

    def show_field(self, pilot: Pilot, record: AppRecord, field: Field) -> Action:
        """Open the record's page, and scroll to one of its fields."""
        return pilot.tap(field.label) if self._is_at(pilot, RecordPage, record.id) else self.show(pilot, record)

    def _set(self, pilot: Pilot, field: Field, value: str) -> Action:
        """Give a field another value, on the screen that has its control."""
        is_open = pilot.screen.dialog == field.label
        if field.is_typed and isinstance(pilot.screen, Form):
            return pilot.fill(field.label, value) or BACK
        if field.is_typed and is_open:
            return pilot.fill(TYPED, value) or pilot.tap(keys.CONFIRM)
        if field.type == "date" and is_open:
            return pilot.pick_date(date.fromisoformat(value))
        if field.type in ("choice", "link"):
            # An option that the app lacks is looked for among the others.
            return pilot.tap(value or self.schema.word("none"), field.label, *field.options[-1:])
        return pilot.tap(field.label)

    def _complete(self, pilot: Pilot, wanted: AppRecord) -> Action:
        """Make the open form hold `wanted`, and save it."""
        form = pilot.screen
        assert isinstance(form, Form)
        wrong = self._differing(form.entry, wanted)
        if turn := (form.step_of(wrong[0]) if wrong else form.last_step) - form.step:
            return pilot.tap(keys.NEXT if turn > 0 else keys.PREVIOUS)
        if wrong:
            return self._set(pilot, wrong[0], self.kind.value(wanted, wrong[0]))
        return pilot.tap(keys.UP) if form.saves_on_leaving else pilot.tap(keys.CONFIRM, keys.SAVE)

    def add(self, pilot: Pilot, record: AppRecord) -> Action:
        if self._is_at(pilot, Form, 0):
            return self._complete(pilot, record)
        screen = pilot.screen
        if isinstance(screen, Section) and screen.kind is self.kind:
            if screen.dialog == keys.ADD:
                return pilot.fill(TYPED, record.title) or pilot.tap(keys.CONFIRM)
            if pilot.offers(keys.ADD):
                return pilot.tap(keys.ADD)
        return self._to_section(pilot) or BACK

    def edit(self, pilot: Pilot, stored: AppRecord, wanted: AppRecord) -> Action:
        wrong, structure = self._differing(stored, wanted), self.schema.structure
        quick = structure.quick_flag if [field.type for field in wrong] == ["flag"] else ""
        if self._is_at(pilot, RecordPage, stored.id) and quick == "page":
            return pilot.tap(keys.FLAG)
        if self._is_at(pilot, Form, stored.id):
            return self._complete(pilot, wanted)
        if self._is_at(pilot, RecordPage, stored.id) and structure.form == "in_place":
            return self._set(pilot, wrong[0], self.kind.value(wanted, wrong[0]))
        if self._is_at(pilot, RecordPage, stored.id):
            return self._command(pilot, keys.EDIT)
        if quick == "row":
            return self._on_row(pilot, stored, lambda: pilot.tap(flag_key(stored.id)))
        return self.show(pilot, stored)

    def _command(self, pilot: Pilot, key: str) -> Action:
        """Tap a command of a record's page, which may be in its menu."""
        in_menu = pilot.screen.dialog == keys.MORE
        return pilot.tap(self.schema.word(key, self.kind)) if in_menu else pilot.tap(key, keys.MORE)

    def delete(self, pilot: Pilot, doomed: Sequence[AppRecord]) -> Action:
        screen, how, rows = pilot.screen, self.schema.structure.delete, {keys.row_key(e.id): e for e in doomed}
        ids = [entry.id for entry in doomed]
        if how in ("menu", "icon") and self._is_at(pilot, RecordPage, *ids):
            return pilot.tap(keys.CONFIRM) if screen.dialog == keys.DELETE else self._command(pilot, keys.DELETE)
        if isinstance(screen, Section) and screen.kind is self.kind:
            if screen.dialog == keys.DELETE:
                return pilot.tap(keys.CONFIRM) if set(screen.doomed) <= set(ids) else BACK
            if screen.selected:
                return pilot.select(screen, ids, keys.row_key) or pilot.tap(keys.DELETE)
        key = pilot.nearest(list(rows))
        # No screen tells whether rows can be selected. Where they cannot, a long press opens the record's page.
        act = pilot.swipe_left if how == "swipe" else pilot.hold
        return self._on_row(pilot, rows[key], lambda: act(key))


@dataclass(eq=False)
class HistoryStore(RecordStore):
    """The checkouts. One is made on a record's page, and cannot be changed or deleted."""

    records: RecordStore

    def related(self, stored: AppRecord, wanted: AppRecord) -> bool:
        return False

    def close_gap(self, pilot: Pilot, extra: Sequence[AppRecord], missing: Sequence[AppRecord]) -> Action:
        if extra:
            raise StuckError("a checkout cannot be undone")
        screen, wanted = pilot.screen, missing[0]
        if isinstance(screen, Form) and screen.kind is self.kind and screen.entry.title == wanted.title:
            return self._complete(pilot, wanted)
        record = next(entry for entry in self.records.load(pilot.storage) if entry.title == wanted.title)
        if self.records._is_at(pilot, RecordPage, record.id):
            return pilot.tap(keys.CHECKOUT)
        return self.records.show(pilot, record)


class SettingsStore(RecordStore):
    def recalls(self, pilot: Pilot, record: AppRecord) -> bool:
        return True  # A setting is changed only on the screen that shows it.

    def edit(self, pilot: Pilot, stored: AppRecord, wanted: AppRecord) -> Action:
        field = self._differing(stored, wanted)[0]
        return self._to_section(pilot) or self._set(pilot, field, self.kind.value(wanted, field))
