"""The kinds of record in a generated app, their fields, and their files."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from random import Random
from typing import Literal, NamedTuple

from antrap_gym.devices.storage import NOW, Storage
from antrap_gym.sim.generated.values import fill
from antrap_gym.ui.dates import short_date

FieldType = Literal["title", "text", "number", "choice", "link", "date", "flag"]
YES, NO = "Yes", "No"
MONEY = "$"


class Field(NamedTuple):
    """One field of a kind of record. Every value is stored as text; that of a link is the linked record's title."""

    label: str
    type: FieldType
    pattern: str = ""
    options: tuple[str, ...] = ()
    bounds: tuple[int, int] = (0, 0)
    unit: str = ""

    @property
    def is_typed(self) -> bool:
        return self.type in ("title", "text", "number")

    @property
    def default(self) -> str:
        if self.type == "choice":
            return self.options[0]
        return {"flag": NO, "date": NOW.date().isoformat()}.get(self.type, "")

    def cleaned(self, typed: str) -> str:
        """The value that is stored for what was typed.

        >>> Field("Fee", "number", unit=MONEY).cleaned("012.5"), Field("Age", "number").cleaned("007")
        ('12.50', '7')
        """
        if self.type != "number":
            return typed.strip()
        number = re.search(r"\d{0,12}\.\d{1,12}|\d{1,12}", typed)
        return format(Decimal(number[0]), ".2f" if self.unit == MONEY else ".0f") if number else ""

    def shown(self, value: str) -> str:
        if value and self.type == "number":
            return MONEY + value if self.unit == MONEY else f"{value} {self.unit}"
        return short_date(date.fromisoformat(value)) if value and self.type == "date" else value

    def draw(self, rng: Random) -> str:
        """A value, for any field but a link."""
        if self.type == "number":
            whole = rng.randint(*self.bounds)
            return f"{whole}.{rng.randrange(100):02}" if self.unit == MONEY else str(whole)
        if self.type == "date":
            return (NOW.date() + timedelta(rng.randint(-20, 30))).isoformat()
        return fill(self.pattern, rng) if self.pattern else rng.choice(self.options or (YES, NO))


@dataclass(frozen=True)
class AppRecord:
    """One record. Its values are in the order of its kind's fields."""

    values: tuple[str, ...]
    id: int = 0

    @property
    def essence(self) -> tuple[str, ...]:
        return self.values

    @property
    def title(self) -> str:
        return self.values[0]


@dataclass(frozen=True, eq=False)
class RecordKind:
    """One kind of record, which has a section of the app and a JSON file."""

    path: str
    section: str
    noun: str
    plural: str
    icon: str
    fields: tuple[Field, ...]

    @cached_property
    def _places(self) -> dict[str, int]:
        return {field.label: place for place, field in enumerate(self.fields)}

    def field(self, type_: FieldType) -> Field:
        return next(field for field in self.fields if field.type == type_)

    def labelled(self, label: str) -> Field:
        return self.fields[self._places[label]]

    def value(self, entry: AppRecord, field: Field) -> str:
        return entry.values[self._places[field.label]]

    def changed(self, entry: AppRecord, values: Mapping[Field, str]) -> AppRecord:
        return AppRecord(tuple(values.get(*pair) for pair in zip(self.fields, entry.values, strict=True)), entry.id)

    def new(self, values: Mapping[Field, str]) -> AppRecord:
        """A record with these values, and the defaults for the rest."""
        return AppRecord(tuple(values.get(field, field.default) for field in self.fields))

    def _read(self, storage: Storage) -> tuple[AppRecord, ...]:
        rows = json.loads(storage.read(self.path)) if storage.stat(self.path) else ()
        return tuple(AppRecord(tuple(values), number) for number, *values in rows)

    def load(self, storage: Storage) -> Sequence[AppRecord]:
        return storage.cached(self._read)

    def find(self, storage: Storage, record_id: int) -> AppRecord | None:
        return next((entry for entry in self.load(storage) if entry.id == record_id), None)

    def write(self, storage: Storage, entries: Iterable[AppRecord]) -> None:
        storage.write(self.path, json.dumps([(entry.id, *entry.values) for entry in entries]).encode())

    def save(self, storage: Storage, entry: AppRecord) -> AppRecord:
        """Update the record, or add it if it has no id. Returns it as stored."""
        entries = {stored.id: stored for stored in self.load(storage)}
        entry = entry if entry.id else AppRecord(entry.values, max(entries, default=0) + 1)
        self.write(storage, (entries | {entry.id: entry}).values())
        return entry
