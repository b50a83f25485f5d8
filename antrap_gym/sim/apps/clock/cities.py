"""The Clock tab with its world clocks, and the screen that adds one."""

from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from antrap_gym.devices.storage import NOW, Storage
from antrap_gym.sim.apps.clock.parts import CLEARANCE, Card, Deck, main_button
from antrap_gym.sim.apps.clock.records import CITIES, City, offsets
from antrap_gym.sim.apps.clock.state import Tabs
from antrap_gym.sim.phone.app import ListScreen, System
from antrap_gym.ui.basic import Box, Column, Gap, Icon, Row, Scroll, Text
from antrap_gym.ui.dates import clock_time, weekday_date
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import ListItem, Scaffold, empty_state
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.theme import BODY, DISPLAY, SMALL, TITLE, Style


def key(name: str) -> str:
    return f"city {name}"


def row_texts(city: City) -> tuple[str, str, str]:
    """Its name, how far ahead it is, and its time."""
    there, (hours, minutes) = NOW + timedelta(minutes=city.offset), divmod(abs(city.offset), 60)
    ahead = f"{'-' if city.offset < 0 else '+'}{hours}h" + f" {minutes}m" * bool(minutes)
    return city.name, ahead + ", tomorrow" * (there.date() > NOW.date()), clock_time(there)


def build(screen: Tabs, system: System) -> Widget:
    def row(city: City) -> Widget:
        name, ahead, at = row_texts(city)
        body = Row(Column(Text(name, TITLE), Text(ahead, SMALL, "on_surface_variant")).grow(), Text(at, DISPLAY))
        return Card(Box(body, (4, 8)), on_tap=partial(screen.ask, "remove", city.id), key=key(name))

    cities = sorted(CITIES.load(system.storage), key=lambda city: 0 if screen.by_name else city.offset)
    now = Text(clock_time(NOW) + f":{NOW.second:02}" * screen.with_seconds, Style(64, 76))
    head = Box(Column(now, Text(weekday_date(NOW.date()), BODY, "on_surface_variant")), (24, 16))
    add = main_button("plus", "Add city", lambda: system.push(CityPicker.opened()))
    return Deck(Scroll(head, *map(row, cities), Gap(CLEARANCE)), add)


def modal(screen: Tabs, storage: Storage) -> Modal:
    city = CITIES.find(storage, screen.subject) or City("")
    remove = partial(CITIES.delete, storage, [city.id])
    return screen.confirm(f"Remove {city.name}?", "Its clock will no longer be shown.", "Remove", remove)


@dataclass(kw_only=True)
class CityPicker(ListScreen[str]):
    @classmethod
    def opened(cls) -> "CityPicker":
        picker = cls()
        picker.focus_on("search")
        return picker

    def build(self, system: System) -> Widget:
        chosen = [city.name for city in CITIES.load(system.storage)]

        def add(name: str) -> None:
            if name not in chosen:
                CITIES.save(system.storage, [City(name)])
            system.pop()

        rows = [
            ListItem(
                name,
                leading=Icon("check", "primary") if name in chosen else Icon("earth"),
                trailing=Text(row_texts(City(name))[2], BODY, "on_surface_variant"),
                on_tap=partial(add, name),
                key=key(name),
            )
            for name in sorted(offsets())
            if self.matches(name)
        ]
        body = Scroll(*rows) if rows else empty_state("magnify", "No cities found")
        return Scaffold(self.search_bar(system, "Search for a city"), body)
