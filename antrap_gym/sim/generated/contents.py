"""A generated app with the data that an episode starts from, and the parts that its tasks are made of."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from random import Random

from antrap_gym.actions import Action
from antrap_gym.observations import label
from antrap_gym.sim.generated import values
from antrap_gym.sim.generated.records import AppRecord, Field, RecordKind
from antrap_gym.sim.generated.schema import Schema, subjects
from antrap_gym.sim.generated.screens.rows import row_texts
from antrap_gym.sim.generated.screens.section import app_of
from antrap_gym.sim.generated.skills import HistoryStore, RecordStore, SettingsStore
from antrap_gym.sim.phone.app import App
from antrap_gym.sim.tasks.pilot import Pilot, Seen, StuckError
from antrap_gym.sim.tasks.shapes import Change, Fact, Look, keeping

_SPARE_TITLES = 2


class Contents:
    """A task may change `entries` before it asks for changes or facts."""

    def __init__(self, schema: Schema, rng: Random) -> None:
        self.schema, self.kind, self.rng, app = schema, schema.records, rng, app_of(schema)
        self.records, self.groups = RecordStore(app, schema, schema.records), RecordStore(app, schema, schema.groups)
        self.history = HistoryStore(app, schema, schema.history, self.records)
        self.settings = SettingsStore(app, schema, schema.settings)
        self.spare_name, *names = values.distinct(schema.groups.fields[0].pattern, rng.randint(4, 6), rng)
        items = {"item": subjects()[schema.subject].get("items", ())}
        titles = values.distinct(self.kind.fields[0].pattern, rng.randint(5, 11) + _SPARE_TITLES, rng, items)
        self.spare_titles, titles = titles[:_SPARE_TITLES], titles[_SPARE_TITLES:]
        """Titles that no record has."""
        self.names = names
        self.group_entries = self._drawn(schema.groups, names)
        self.entries = self._drawn(self.kind, titles)
        self.purchases = self._drawn(schema.history, rng.sample(titles, rng.randint(0, 2)))
        self.preferences = self._drawn(schema.settings, [self.value(schema.settings.fields[0])])

    def value(self, field: Field) -> str:
        return self.rng.choice(self.names) if field.type == "link" else field.draw(self.rng)

    def other_value(self, field: Field, *taken: str) -> str:
        while (value := self.value(field)) in taken:
            pass
        return value

    def _drawn(self, kind: RecordKind, titles: Sequence[str]) -> list[AppRecord]:
        return [AppRecord((title, *map(self.value, kind.fields[1:])), number) for number, title in enumerate(titles, 1)]

    def put(self, entry: AppRecord, changes: Mapping[Field, str]) -> AppRecord:
        """Change one of the records that the episode starts with, and return it."""
        self.entries[entry.id - 1] = self.kind.changed(self.entries[entry.id - 1], changes)
        return self.entries[entry.id - 1]

    def only_some_have(self, field: Field, count: int) -> tuple[str, list[AppRecord]]:
        """A value of the field, and the `count` records that are made the only ones to have it."""
        value, chosen = self.value(field), self.rng.sample(self.entries, count)
        for entry in self.entries:
            if self.kind.value(entry, field) == value:
                self.put(entry, {field: self.other_value(field, value)})
        return value, [self.put(entry, {field: value}) for entry in chosen]

    def ranked(self) -> list[AppRecord]:
        """The records from the lowest number to the highest, after making their whole parts differ."""
        field = self.kind.field("number")
        numbers = self.rng.sample(range(field.bounds[0], field.bounds[1] + 1), len(self.entries))
        for entry, number in zip(list(self.entries), numbers, strict=True):
            cents = self.kind.value(entry, field).partition(".")[2]
            self.put(entry, {field: f"{number}.{cents}" if cents else str(number)})
        return [entry for _, entry in sorted(zip(numbers, self.entries, strict=True), key=lambda pair: pair[0])]

    def kept(self) -> list[Change[AppRecord]]:
        """Every store as it starts. Groups come first, so that the solver has made one before it links to it."""
        stores = self.groups, self.records, self.history, self.settings
        return list(map(keeping, stores, (self.group_entries, self.entries, self.purchases, self.preferences)))

    def rows(self, entries: Sequence[AppRecord] | None = None) -> list[Look]:
        """The rows of these records, or of all, from the top of the list down."""
        listed = self.schema.arranged(self.kind, sorted(entries or self.entries, key=lambda entry: entry.id))
        return [Fact(self.records, entry, *row_texts(self.schema, self.kind, entry)) for entry in listed]

    def on_page(self, store: RecordStore, entry: AppRecord, field: Field) -> Look:
        """The value of a field, beside its label on the record's page."""
        reach = unchanged(store, entry, lambda pilot: store.show_field(pilot, entry, field))
        is_switch = field.type == "flag" and self.schema.structure.form == "in_place"
        value = "" if is_switch else field.shown(store.kind.value(entry, field))
        return Labelled(store.app, reach, entry.title, field.label, value)


class Labelled(Look):
    """A record's title, and a label with its value right after it. A switch has no value to read."""

    def __init__(self, app: App, reach: Callable[[Pilot], Action], title: str, name: str, value: str) -> None:
        super().__init__(app, reach, title, name, value)
        self._pair = name, value

    def among(self, seen: Seen) -> bool:
        name, value = self._pair
        shown = ([element.text for element in screen.elements] for screen in seen if self.texts <= screen.texts)
        return any(self._pair in pairwise(texts) if value else name in texts for texts in shown)


class Offered(Look):
    """Options that one screen offers to choose from."""

    def among(self, seen: Seen) -> bool:
        shown = (screen.elements for screen in seen if self.texts <= screen.texts)
        return any(self.texts <= {label(e, elements) for e in elements if e.checkable} for elements in shown)


def unchanged(store: RecordStore, entry: AppRecord, reach: Callable[[Pilot], Action]) -> Callable[[Pilot], Action]:
    """`reach`, for a solver that gives up once the record is no longer as it was."""

    def checked(pilot: Pilot) -> Action:
        if entry not in store.load(pilot.storage):
            raise StuckError("a record was changed before it was read")
        return reach(pilot)

    return checked
