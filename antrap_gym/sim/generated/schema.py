"""What a seed draws of an app: its subject, name, kinds of record, wording, structure and looks."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from random import Random
from typing import Any, Literal, NamedTuple, TypeVar, get_args

from antrap_gym.data import table
from antrap_gym.devices.storage import Storage
from antrap_gym.sim.generated.records import AppRecord, Field, RecordKind
from antrap_gym.sim.generated.values import fill, with_articles, words

T = TypeVar("T")
_LONGEST_NAME = 16


class Structure(NamedTuple):
    """How an app is worked. Each part is drawn from its type's values."""

    navigation: Literal["tabs", "drawer", "bottom_bar", "nested", "dashboard"]
    layout: Literal["rows", "cards", "grid", "groups", "pages"]
    order: Literal["added", "title", "number"]
    search: Literal["", "icon", "bar"]
    sort: Literal[False, True]
    filter: Literal["", "chips", "dialog"]
    add: Literal["fab", "icon", "bottom", "top"]
    form: Literal["full", "wizard", "sheet", "in_place"]
    save: Literal["text", "icon", "bottom", "leaving", "confirmed"]
    choice: Literal["chips", "dialog"]
    edit: Literal["icon", "text", "fab", "menu"]
    delete: Literal["menu", "icon", "swipe", "selection"]
    delete_asks: Literal[False, True]
    quick_flag: Literal["", "row", "page"]
    """Where a record's flag can be set, besides among its fields."""
    first_run: Literal["", "welcome", "tour", "terms"]

    @property
    def has_hub(self) -> bool:
        """Whether its first page leads to the sections, which are pages of their own."""
        return self.navigation in ("nested", "dashboard")


class Looks(NamedTuple):
    bar: Literal["surface", "brand", "toolbar", "primary_container", "container_high"]
    bar_title: Literal["app", "section", "centered"]
    header: Literal["", "banner", "summary", "greeting", "chart", "large_title"]
    leading: Literal["", "icon", "letter", "tile", "stripe"]
    number: Literal["details", "trailing"]
    radius: Literal[0, 4, 12, 20, 28]
    dividers: Literal[False, True]
    card: Literal["container", "container_high", "secondary_container"]
    page: Literal["stacked", "table", "card"]
    chroma: Literal[30, 80, 100, 130, 170]
    """In percent of the usual theme's."""


class Extra(NamedTuple):
    """A control that no task needs. It only shows a message."""

    label: str
    icon: str
    message: str


@dataclass(frozen=True, eq=False)
class Schema:
    """One app. Screens and the solver know nothing else of it."""

    subject: str
    name: str
    package: str
    hue: int
    dark: bool
    structure: Structure
    looks: Looks
    wording: Mapping[str, str]
    checkout: str
    records: RecordKind
    groups: RecordKind
    """What the records link to."""
    history: RecordKind
    """The checkouts so far. Nothing removes one."""
    settings: RecordKind
    """It has one record."""
    sections: tuple[RecordKind, ...]
    app_extras: tuple[Extra, ...]
    record_extras: tuple[Extra, ...]

    def word(self, control: str, kind: RecordKind | None = None, count: int = 0) -> str:
        noun, plural = (kind or self.records).noun, (kind or self.records).plural
        names = {"noun": noun, "plural": plural, "Plural": plural.capitalize(), "app": self.name, "count": count}
        return with_articles(self.wording[control].format_map(names))

    def arranged(self, kind: RecordKind, entries: Sequence[AppRecord], order: str = "") -> list[AppRecord]:
        """The records as their list shows them, in this order or else the app's usual one."""
        order, listed = order or self.structure.order, list(entries)
        if order == "title":
            listed.sort(key=lambda entry: entry.title.casefold())
        if order == "number" and kind is self.records:
            listed.sort(key=lambda entry: -Decimal(kind.value(entry, kind.field("number")) or 0))
        if self.structure.layout == "groups" and kind is self.records:
            listed.sort(key=lambda entry: kind.value(entry, kind.field("link")))
        return listed

    def choices(self, storage: Storage, field: Field) -> list[str]:
        """What a choice or a link can be set to."""
        return list(field.options) or [self.word("none"), *(group.title for group in self.groups.load(storage))]

    def save(self, storage: Storage, kind: RecordKind, entry: AppRecord) -> AppRecord:
        if kind is self.groups and (old := kind.find(storage, entry.id)):
            self._relink(storage, {old.title}, entry.title)
        return kind.save(storage, entry)

    def delete(self, storage: Storage, kind: RecordKind, ids: Collection[int]) -> None:
        kept = [entry for entry in kind.load(storage) if entry.id not in ids]
        if kind is self.groups:
            self._relink(storage, {entry.title for entry in kind.load(storage)} - {entry.title for entry in kept}, "")
        kind.write(storage, kept)

    def _relink(self, storage: Storage, old: Collection[str], new: str) -> None:
        kind, link = self.records, self.records.field("link")
        entries = kind.load(storage)
        kind.write(storage, (kind.changed(e, {link: new}) if kind.value(e, link) in old else e for e in entries))


def subjects() -> dict[str, Any]:
    found: dict[str, Any] = table(__package__, "subjects.yaml")
    return found


@cache
def _alternatives(parts: type[Structure | Looks]) -> list[tuple[Any, ...]]:
    return [get_args(kind) for kind in parts.__annotations__.values()]


def _one(listed: Mapping[str, T], rng: Random) -> tuple[str, T]:
    return rng.choice(list(listed.items()))


def _choice(listed: Mapping[str, list[str]], rng: Random, lacking: int = 0) -> Field:
    """A choice among some of the listed options. At least `lacking` are left out, for a request to refuse."""
    label, options = _one(listed, rng)
    return Field(label, "choice", options=tuple(rng.sample(options, rng.randint(3, len(options) - lacking))))


def _texts(listed: Mapping[str, str], count: int, rng: Random) -> list[Field]:
    return [Field(label, "text", f"{{{pattern}}}") for label, pattern in rng.sample(list(listed.items()), count)]


def _record_fields(subject: Mapping[str, Any], rng: Random) -> tuple[Field, ...]:
    label, (least, most, unit) = _one(subject["number"], rng)
    rest = [
        _choice(subject["choice"], rng, lacking=1),
        Field(label, "number", bounds=(least, most), unit=unit),
        Field(subject["group"][0].capitalize(), "link"),
        *_texts(subject["text"], 1, rng),
        *_texts(words()["extras"], rng.random() < 0.3, rng),
        *([Field(subject["date"], "date")] if rng.random() < 0.3 else []),
        Field(rng.choice(rng.choice((subject["flag"], words()["flags"]))), "flag"),
    ]
    rng.shuffle(rest)
    note = Field(rng.choice(words()["notes"]), "text", "{note}")
    return Field(subject["record"][2], "title", subject["title"]), *rest, note


def _structure(rng: Random) -> Structure:
    drawn = Structure(*map(rng.choice, _alternatives(Structure)))
    # Only a full page is saved by leaving it, and a swipe is too easily made to delete without asking.
    save = "bottom" if drawn.save == "leaving" and drawn.form != "full" else drawn.save
    first_run = drawn.first_run if rng.random() < 0.6 else ""
    return drawn._replace(save=save, delete_asks=drawn.delete_asks or drawn.delete == "swipe", first_run=first_run)


def draw_schema(subject_name: str, rng: Random) -> Schema:
    subject, name = subjects()[subject_name], ""
    while not 0 < len(name) <= _LONGEST_NAME:
        name = fill(rng.choice(words()["app names"]), rng, {"stem": subject["names"]})
    package = f"com.example.{name.replace(' ', '').lower()}"
    wording = {control: rng.choice(phrases) for control, phrases in words()["controls"].items()}
    wording["greeting"] = fill(wording["greeting"], rng)

    def kind(noun: str, plural: str, icon: str, fields: Sequence[Field], section: str = "") -> RecordKind:
        path = f"/data/data/{package}/files/{plural}.json"
        return RecordKind(path, section or plural.capitalize(), noun, plural, icon, tuple(fields))

    def extras(name: str) -> tuple[Extra, ...]:
        return tuple(Extra(*extra) for extra in rng.sample(words()[name], rng.randint(0, 3)))

    (noun, plural, _), (group, groups, pattern) = subject["record"], subject["group"]
    about = [Field("Name", "title", f"{{{pattern}}}"), *_texts(words()["group fields"], 2, rng)]
    bought = [Field(noun.capitalize(), "title"), _choice(words()["checkout fields"], rng)]
    settings = [Field(label, "flag") for label in rng.sample(words()["setting flags"], rng.randint(2, 5))]
    settings.insert(rng.randint(0, len(settings)), _choice(words()["setting choices"], rng))
    kinds = [
        kind(noun, plural, subject["icon"], _record_fields(subject, rng)),
        kind(group, groups, "account" if pattern == "person" else "domain", about),
        kind("purchase", "purchases", "history", bought, wording["history"]),
        kind("setting", "settings", "cog", settings, wording["settings"]),
    ]
    # Most apps open on their records, and some on another list.
    sections = (*(kinds[:3] if rng.random() < 0.75 else rng.sample(kinds[:3], 3)), kinds[3])
    hue, dark, looks = rng.randrange(360), rng.random() < 0.25, Looks(*map(rng.choice, _alternatives(Looks)))
    drawn = subject_name, name, package, hue, dark, _structure(rng), looks, wording, subject["checkout"]
    return Schema(
        *drawn, kinds[0], kinds[1], kinds[2], kinds[3], sections, extras("app extras"), extras("record extras")
    )
