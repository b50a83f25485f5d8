"""Events, in the real app's database and table, and the days on which they occur."""

import json
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import cached_property, lru_cache
from typing import NamedTuple

from antrap_gym.devices.storage import NOW_SECONDS, Storage
from antrap_gym.sim.phone.tables import Cells, Table
from antrap_gym.ui.dates import moment_of, seconds_of

DATABASE = "/data/data/com.simplemobiletools.calendar.pro/databases/events.db"
# The real app's codes for how often an event repeats. The odd second tells a month from 30 days.
DAY, WEEK, MONTH, YEAR = 86_400, 604_800, 2_592_001, 31_536_000
SAME_DAY, ALL_WEEK = 1, 0b1111111
DEFAULT_REMINDERS = (10,)
ONE, FUTURE, ALL = SCOPES = ("Only this occurrence", "This and future occurrences", "All occurrences")
_ALL_DAY_FLAG, _NO_REMINDER = 1, -1


@dataclass(frozen=True)
class Event:
    title: str
    start: int
    """Seconds since 1970, as are `end` and `until`."""
    end: int
    location: str = ""
    description: str = ""
    reminders: tuple[int, ...] = DEFAULT_REMINDERS
    """Up to three, in minutes before the start."""
    all_day: bool = False
    interval: int = 0
    """0, or `DAY`, `WEEK`, `MONTH` or `YEAR`."""
    rule: int = 0
    """For a weekly event its weekdays, with Monday as the lowest bit."""
    until: int = 0
    """No occurrence starts later, unless this is 0."""
    skipped: tuple[str, ...] = ()
    """The days of occurrences that were deleted, as in "20231024"."""
    id: int = 0

    described_by = "title", "begins", "ends", "location", "description", "reminders", "all_day", "interval"

    @cached_property
    def begins(self) -> datetime:
        return moment_of(self.start)

    @cached_property
    def ends(self) -> datetime:
        return moment_of(self.end)

    @property
    def day(self) -> date:
        return self.begins.date()

    @property
    def minutes(self) -> int:
        return (self.end - self.start) // 60

    @property
    def further_days(self) -> int:
        """An event that ends at midnight does not reach into the day that begins then."""
        return max(0, (self.end - (not self.all_day)) // DAY - self.start // DAY)

    @cached_property
    def essence(self) -> tuple[Hashable, ...]:
        unit = DAY if self.all_day else 60
        texts = (" ".join(text.split()) for text in (self.title, self.location, self.description))
        # The real app stores a limit of so many occurrences as a negative number.
        limit = self.until // DAY if self.until > 0 else self.until
        often = (DAY, 0) if (self.interval, self.rule) == (WEEK, ALL_WEEK) else (self.interval, self.rule)
        series = (*often, limit, tuple(sorted(self.skipped))) if self.interval else ()
        return *texts, self.start // unit, self.end // unit, self.all_day, *series, tuple(sorted(self.reminders))

    def shifted(self, seconds: int) -> "Event":
        return replace(self, start=self.start + seconds, end=self.end + seconds)

    def moved_to(self, day: date) -> "Event":
        return self.shifted((day - self.day).days * DAY)

    def timed(self, day: date, at: time, minutes: int) -> "Event":
        start = seconds_of(day, at)
        return replace(self, start=start, end=start + 60 * minutes)

    def repeating(self, interval: int) -> "Event":
        """With the rule that the app sets by itself: the weekday, or the day of the month, on which it starts."""
        rule = 1 << self.day.weekday() if interval == WEEK else SAME_DAY if interval > WEEK else 0
        return replace(self, interval=interval, rule=rule, until=self.until if interval else 0)

    def skipping(self, day: date) -> "Event":
        return replace(self, skipped=(*self.skipped, f"{day:%Y%m%d}"))

    def starts_on(self, day: date) -> bool:
        first, passed = self.day, (day - self.day).days
        if not self.interval or passed < 0:
            return not passed
        if 0 < self.until < self.start + passed * DAY or (self.skipped and f"{day:%Y%m%d}" in self.skipped):
            return False
        if self.interval == WEEK:
            return bool(self.rule >> day.weekday() & 1)
        if self.interval in (MONTH, YEAR):
            return day.day == first.day and (self.interval == MONTH or day.month == first.month)
        return passed * DAY % self.interval == 0

    def days(self, first: date, last: date) -> Iterator[date]:
        """Those from `first` to `last` on which an occurrence starts."""
        if self.interval:
            yield from filter(self.starts_on, days_from(max(first, self.day), last))
        elif first <= self.day <= last:
            yield self.day

    @cached_property
    def first_day(self) -> date | None:
        """None for a series that has lost all its occurrences."""
        return next(self.days(self.day, self.day + timedelta(800)), None)


class Occurrence(NamedTuple):
    event: Event
    day: date

    @property
    def start(self) -> int:
        return self.event.start + (self.day - self.event.day).days * DAY


def days_from(first: date, last: date) -> Iterator[date]:
    return (first + timedelta(number) for number in range((last - first).days + 1))


@lru_cache(maxsize=64)
def schedule(events: Sequence[Event], first: date, last: date) -> Mapping[date, Sequence[Occurrence]]:
    """For each day that has any, in order, what takes place on it. `events` is a tuple."""
    found: dict[date, list[Occurrence]] = {}
    for event in events:
        further = timedelta(event.further_days)
        for start in event.days(first - further, last):
            for day in days_from(max(start, first), min(start + further, last)):
                found.setdefault(day, []).append(Occurrence(event, start))
    return {day: sorted(found[day], key=lambda one: (not one.event.all_day, one.start)) for day in sorted(found)}


def remove(storage: Storage, occurrence: Occurrence, scope: str) -> None:
    event, day = occurrence
    if not event.interval or scope == ALL or (scope == FUTURE and day == event.first_day):
        TABLE.delete(storage, [event.id])
    else:
        TABLE.save(storage, [event.skipping(day) if scope == ONE else replace(event, until=seconds_of(day) - 1)])


def update(storage: Storage, occurrence: Occurrence, edited: Event, scope: str) -> None:
    """`edited` has the times of that occurrence. Changing part of a series splits the part off."""
    if scope == ALL:
        series = edited.shifted(occurrence.event.start - occurrence.start)
        TABLE.save(storage, [series if edited.interval else edited])
    else:
        remove(storage, occurrence, scope)
        TABLE.save(storage, [replace(edited.repeating(0) if scope == ONE else edited, id=0)])


_REMINDERS = [f"reminder_{number}_minutes" for number in (1, 2, 3)]
_FIXED: Cells = {
    **{f"reminder_{number}_type": 0 for number in (1, 2, 3)},
    "attendees": "[]",
    "import_id": "",
    "time_zone": "UTC",
    "event_type": 1,
    "parent_id": 0,
    "last_updated": NOW_SECONDS * 1000,
    "source": "simple-calendar",
    "availability": 0,
    "color": 0,
    "type": 0,
}


def _event(row: Cells) -> Event:
    # When an event stops repeating, its rule and exceptions stay behind with no meaning.
    interval = row["repeat_interval"]
    return Event(
        row["title"],
        row["start_ts"],
        row["end_ts"],
        row["location"],
        row["description"],
        tuple(row[name] for name in _REMINDERS if row[name] != _NO_REMINDER),
        bool(row["flags"] & _ALL_DAY_FLAG),
        interval,
        row["repeat_rule"] if interval > DAY else 0,
        row["repeat_limit"] if interval else 0,
        tuple(re.findall(r"\d{8}", row["repetition_exceptions"])) if interval else (),
        row["id"],
    )


def _cells(event: Event) -> Cells:
    return {
        "start_ts": event.start,
        "end_ts": event.end,
        "title": event.title,
        "location": event.location,
        "description": event.description,
        **dict(zip(_REMINDERS, (*event.reminders, *[_NO_REMINDER] * 3), strict=False)),
        "repeat_interval": event.interval,
        "repeat_rule": event.rule,
        "repeat_limit": event.until,
        "repetition_exceptions": json.dumps(event.skipped),
        "flags": _ALL_DAY_FLAG * event.all_day,
        **_FIXED,
    }


_COLUMNS = (
    f"{name} {'TEXT' if isinstance(value, str) else 'INTEGER'} NOT NULL"
    for name, value in _cells(Event("", 0, 0)).items()
)
TABLE = Table(
    DATABASE,
    "events",
    f"id INTEGER PRIMARY KEY AUTOINCREMENT, {', '.join(_COLUMNS)}",
    _event,
    _cells,
    order="start_ts, id",
)
