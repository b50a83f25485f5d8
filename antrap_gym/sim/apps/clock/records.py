"""Alarms, world clocks, timers and the stopwatch.

The alarms have the table of Android's open-source clock. Google's app is closed, and keeps its data in
device-protected storage and preferences that could not be checked, so none of this carries over to an emulator.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import time
from itertools import pairwise

from antrap_gym.data import table
from antrap_gym.devices.storage import NOW, Storage
from antrap_gym.sim.phone.tables import Table
from antrap_gym.ui.dates import WEEKDAY_NAMES, WEEKDAYS

DATABASE = "/data/data/com.google.android.deskclock/databases/alarms.db"
WEEK = (6, 0, 1, 2, 3, 4, 5)
"""The weekdays in the order shown, from Sunday."""
RESET, RUNNING, PAUSED = "reset", "running", "paused"


def _words(text: str) -> str:
    return " ".join(text.split())


@dataclass(frozen=True)
class Alarm:
    at: time
    label: str = ""
    days: int = 0
    """The weekdays on which it repeats, with Monday as the lowest bit."""
    enabled: bool = True
    vibrate: bool = True
    id: int = 0

    described_by = "at", "label", "schedule", "enabled", "vibrate"

    @property
    def weekdays(self) -> list[int]:
        return [day for day in WEEK if self.days >> day & 1]

    @property
    def schedule(self) -> str:
        if not (days := self.weekdays):
            return "Not scheduled" if not self.enabled else "Today" if self.at > NOW.time() else "Tomorrow"
        if len(days) == 1:
            return WEEKDAY_NAMES[days[0]]
        return "Every day" if len(days) == len(WEEK) else ", ".join(WEEKDAYS[day] for day in days)

    @property
    def essence(self) -> tuple[str, str, int, bool, bool]:
        return self.at.isoformat("minutes"), _words(self.label), self.days, self.enabled, self.vibrate


def offsets() -> Mapping[str, int]:
    """The cities on offer, with the minutes by which each is ahead of the phone."""
    cities: Mapping[str, int] = table(__package__)["cities"]
    return cities


@dataclass(frozen=True)
class City:
    name: str
    id: int = 0

    @property
    def offset(self) -> int:
        return offsets().get(self.name, 0)

    @property
    def essence(self) -> str:
        return self.name


@dataclass(frozen=True)
class Timer:
    """Time stands still on the phone, so one that runs keeps its length."""

    seconds: int
    label: str = ""
    running: bool = True
    id: int = 0

    @property
    def essence(self) -> tuple[int, str, bool]:
        return self.seconds, _words(self.label), self.running


@dataclass(frozen=True)
class Stopwatch:
    state: str = RESET
    elapsed: int = 0
    """In hundredths of a second."""
    splits: tuple[int, ...] = ()
    """What had elapsed at the end of each lap."""
    id: int = 0

    @property
    def laps(self) -> list[int]:
        return [end - start for start, end in pairwise((0, *self.splits))]

    @property
    def essence(self) -> tuple[str, tuple[int, ...]]:
        return self.state, self.splits


def later(at: time, minutes: int) -> time:
    return time(*divmod((60 * at.hour + at.minute + minutes) % 1440, 60))


ALARMS: Table[Alarm] = Table(
    DATABASE,
    "alarm_templates",
    "_id INTEGER PRIMARY KEY AUTOINCREMENT, hour INTEGER NOT NULL, minutes INTEGER NOT NULL,"
    " daysofweek INTEGER NOT NULL, enabled INTEGER NOT NULL, vibrate INTEGER NOT NULL, label TEXT NOT NULL,"
    " ringtone TEXT, delete_after_use INTEGER NOT NULL DEFAULT 0",
    lambda row: Alarm(
        time(row["hour"], row["minutes"]),
        row["label"],
        row["daysofweek"],
        bool(row["enabled"]),
        bool(row["vibrate"]),
        row["_id"],
    ),
    lambda alarm: {
        "hour": alarm.at.hour,
        "minutes": alarm.at.minute,
        "daysofweek": alarm.days,
        "enabled": alarm.enabled,
        "vibrate": alarm.vibrate,
        "label": alarm.label,
    },
    order="hour, minutes, _id",
)
CITIES: Table[City] = Table(
    DATABASE,
    "selected_cities",
    "_id INTEGER PRIMARY KEY, city_name TEXT NOT NULL",
    lambda row: City(row["city_name"], row["_id"]),
    lambda city: {"city_name": city.name},
    order="city_name",
)
TIMERS: Table[Timer] = Table(
    DATABASE,
    "timers",
    "_id INTEGER PRIMARY KEY AUTOINCREMENT, seconds INTEGER NOT NULL, label TEXT NOT NULL, running INTEGER NOT NULL",
    lambda row: Timer(row["seconds"], row["label"], bool(row["running"]), row["_id"]),
    lambda timer: {"seconds": timer.seconds, "label": timer.label, "running": timer.running},
    order="_id DESC",
)
STOPWATCH: Table[Stopwatch] = Table(
    DATABASE,
    "stopwatch",
    "_id INTEGER PRIMARY KEY, state TEXT NOT NULL, elapsed INTEGER NOT NULL, splits TEXT NOT NULL",
    lambda row: Stopwatch(row["state"], row["elapsed"], tuple(json.loads(row["splits"])), row["_id"]),
    lambda watch: {"state": watch.state, "elapsed": watch.elapsed, "splits": json.dumps(watch.splits)},
)


def load_stopwatch(storage: Storage) -> Sequence[Stopwatch]:
    """There is always just one."""
    return STOPWATCH.load(storage)[:1] or [Stopwatch()]


def install(storage: Storage) -> None:
    for part in (ALARMS, CITIES, TIMERS, STOPWATCH):
        part.install(storage)
