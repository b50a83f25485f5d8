"""Lookout, an app of live feeds that the timed tasks install. What a feed shows follows from the phone's clock."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from antrap_gym.actions import Action
from antrap_gym.devices.storage import NOW_SECONDS, Storage
from antrap_gym.sim.phone.app import App, RecordScreen, Screen, System
from antrap_gym.sim.phone.clock import minutes_passed
from antrap_gym.sim.phone.tables import Table
from antrap_gym.sim.tasks.pilot import Pilot, StuckError
from antrap_gym.sim.tasks.shapes import Look
from antrap_gym.sim.tasks.store import R, Store
from antrap_gym.sim.tasks.timed import FOREVER, WAIT, Awaited
from antrap_gym.ui.basic import Box, Column, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import Button, Meter
from antrap_gym.ui.dates import clock_time, moment_of
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold, heading
from antrap_gym.ui.theme import BODY, DISPLAY, LABEL, SMALL

_DATABASE = "/data/data/org.example.lookout/databases/feeds.db"


class Reading(NamedTuple):
    """A feed's value, shown from its minute until the next reading's."""

    minute: int
    value: str
    remark: str


@dataclass(frozen=True)
class Feed:
    name: str
    about: str
    icon: str
    readings: tuple[Reading, ...]
    """In order, from minute 0."""
    buttons: tuple[str, ...] = ()
    """The labels of its buttons. Only one can be pressed, once."""
    id: int = 0

    @property
    def essence(self) -> tuple[object, ...]:
        return self.name, self.about, self.readings, self.buttons

    def at(self, minute: int) -> Reading:
        return next((reading for reading in reversed(self.readings) if reading.minute <= minute), self.readings[0])

    def minutes_of(self, reading: Reading) -> range:
        later = (other.minute for other in self.readings if other.minute > reading.minute)
        return range(reading.minute, next(later, FOREVER))


@dataclass(frozen=True)
class Press:
    feed: str
    button: str
    minute: int
    id: int = 0

    @property
    def essence(self) -> tuple[str, str, int]:
        return self.feed, self.button, self.minute


_FEEDS: Table[Feed] = Table(
    _DATABASE,
    "feeds",
    "id INTEGER PRIMARY KEY, name TEXT, about TEXT, icon TEXT, readings TEXT, buttons TEXT",
    lambda row: Feed(
        row["name"],
        row["about"],
        row["icon"],
        tuple(Reading(*reading) for reading in json.loads(row["readings"])),
        tuple(json.loads(row["buttons"])),
        row["id"],
    ),
    lambda feed: {
        "name": feed.name,
        "about": feed.about,
        "icon": feed.icon,
        "readings": json.dumps(feed.readings),
        "buttons": json.dumps(feed.buttons),
    },
    order="name",
)
_PRESSES: Table[Press] = Table(
    _DATABASE,
    "presses",
    "id INTEGER PRIMARY KEY, feed TEXT, button TEXT, minute INTEGER",
    lambda row: Press(**row),
    lambda press: {"feed": press.feed, "button": press.button, "minute": press.minute},
)


def _install(storage: Storage) -> None:
    _FEEDS.install(storage)
    _PRESSES.install(storage)


def time_at(minute: int) -> str:
    return clock_time(moment_of(NOW_SECONDS + 60 * minute))


@dataclass(kw_only=True)
class Page(RecordScreen):
    def build(self, system: System) -> Widget:
        storage, minute = system.storage, minutes_passed(system.storage)
        feed = _FEEDS.find(storage, self.record_id)
        assert feed, "no control removes a feed"
        reading = feed.at(minute)
        live = Row(Icon("access_point", "primary", 20), Text(f"Live at {time_at(minute)}", LABEL, "primary"), gap=8)
        percent = reading.value.removesuffix("%")
        card = Column(
            live,
            Text(reading.value, DISPLAY),
            Meter(int(percent) / 100) if percent != reading.value else None,
            Text(reading.remark, BODY, "on_surface_variant"),
            gap=12,
        )
        if press := next((press for press in _PRESSES.load(storage) if press.feed == feed.name), None):
            controls: Widget = Row(Icon("check_circle", "primary"), Text(_receipt(press)), gap=12)
        else:
            acts = {name: partial(_PRESSES.insert, storage, [Press(feed.name, name, minute)]) for name in feed.buttons}
            controls = Row(*(Button(name, act, "filled").grow() for name, act in acts.items()), gap=12)
        body = Scroll(
            Box(Text(feed.about, SMALL, "on_surface_variant"), (20, 4)),
            Box(Box(card, (20, 20), fill="container", radius=24), (16, 8)),
            Box(controls, (16, 12)),
        )
        return Scaffold(AppBar(self.up(system), feed.name), body)


def _receipt(press: Press) -> str:
    return f"{press.button}: confirmed at {time_at(press.minute)}"


@dataclass(kw_only=True)
class Feeds(Screen):
    def build(self, system: System) -> Widget:
        def show(feed: Feed) -> None:
            system.push(Page(record_id=feed.id))

        rows = [
            ListItem(feed.name, feed.about, leading=Icon(feed.icon), on_tap=partial(show, feed), key=feed.name)
            for feed in _FEEDS.load(system.storage)
        ]
        return Scaffold(AppBar(None, "Lookout"), Scroll(heading("Your live feeds"), *rows))


APP = App("Lookout", "org.example.lookout/.Main", "binoculars", 35, Feeds, _install)


def _open(name: str, pilot: Pilot) -> Action | None:
    feed = _FEEDS.find(pilot.storage, pilot.screen.record_id) if isinstance(pilot.screen, Page) else None
    return None if feed and feed.name == name else pilot.tap(name)


class _PermanentStore(Store[R]):
    """Records that no control changes or removes."""

    app, portable = APP, False

    def related(self, stored: R, wanted: R) -> bool:
        return False

    def edit(self, pilot: Pilot, stored: R, wanted: R) -> Action:
        raise StuckError("Lookout takes nothing back")


class _FeedStore(_PermanentStore[Feed]):
    load = staticmethod(_FEEDS.load)
    plant = staticmethod(_FEEDS.plant)

    def show(self, pilot: Pilot, record: Feed) -> Action:
        return _open(record.name, pilot) or WAIT


class _PressStore(_PermanentStore[Press]):
    load = staticmethod(_PRESSES.load)
    plant = staticmethod(_PRESSES.plant)

    def show(self, pilot: Pilot, record: Press) -> Action:
        return _open(record.feed, pilot) or WAIT

    def close_gap(self, pilot: Pilot, extra: Sequence[Press], missing: Sequence[Press]) -> Action:
        if extra:
            raise StuckError("Lookout takes nothing back")
        return _open(missing[0].feed, pilot) or pilot.tap(missing[0].button)


FEEDS, PRESSES = _FeedStore(), _PressStore()


def watching(feed: Feed, reading: Reading) -> Look:
    """A reading on its feed's page, which is waited for there."""
    look = Look(APP, partial(FEEDS.show, record=feed), feed.name, reading.value, reading.remark)
    return Awaited(look, feed.minutes_of(reading), partial(_open, feed.name))
