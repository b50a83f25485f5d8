"""The dialogs that choose a date and a time of day."""

import calendar
import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, time, timedelta
from functools import partial

from antrap_gym.observations import Point
from antrap_gym.ui.basic import Box, Gap, Row, Text
from antrap_gym.ui.controls import Button, IconButton
from antrap_gym.ui.dates import MONTHS, short_date
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.modals import Modal, dialog
from antrap_gym.ui.scene import Handler, Target
from antrap_gym.ui.theme import BODY, LABEL, SMALL, Style

_DIGITS = Style(52, 64)


@dataclass
class _Day(Widget):
    day: date
    chosen: bool
    on_tap: Handler
    HEIGHT = 46

    def __post_init__(self) -> None:
        self.key = self.day.isoformat()

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        number, fill = str(self.day.day), "primary" if self.chosen else ""
        if fill:
            out.disc(x + w / 2, y + h / 2, 40, fill)
        out.text(number, x + w / 2, y + h / 2, BODY, "on_primary" if fill else "on_surface", align=0.5, on=fill)
        out.control((x, y, w, h), self.key, self.on_tap, text=number, checked=self.chosen)


def date_picker(
    chosen: date, first: date, on_move: Callable[[date, date], object], on_accept: Handler, on_cancel: Handler
) -> Modal:
    """A dialog with the month that begins on `first`. `on_move` gets the new `chosen` and `first`."""
    before, after = (first - timedelta(1)).replace(day=1), (first + timedelta(31)).replace(day=1)

    def cell(day: date) -> Widget:
        return _Day(day, day == chosen, partial(on_move, day, first)) if day.month == first.month else Gap()

    weeks = calendar.Calendar(calendar.SUNDAY).monthdatescalendar(first.year, first.month)
    month = Row(
        Gap(12),
        Text(f"{MONTHS[first.month - 1]} {first.year}", LABEL, "on_surface_variant").grow(),
        IconButton("chevron_left", "Previous month", partial(on_move, chosen, before)),
        IconButton("chevron_right", "Next month", partial(on_move, chosen, after)),
    )
    names = Box(Row(*(Text(letter, SMALL, align=0.5).grow() for letter in "SMTWTFS")), (0, 10))
    grid = [Row(*(cell(day).grow() for day in week)) for week in weeks]
    buttons = Button("Cancel", on_cancel), Button("OK", on_accept)
    return dialog(short_date(chosen), [month, names, *grid], *buttons, pad=12)


@dataclass
class _Dial(Widget):
    """A 24-hour clock face with two rings of hours, or one of minutes."""

    chosen: int
    unit: str
    on_choose: Callable[[int], object]
    HEIGHT = 296

    @property
    def _values(self) -> range:
        return range(24) if self.unit == "hours" else range(0, 60, 5)

    def has(self, key: str) -> bool:
        number, _, unit = key.partition(" ")
        return unit == self.unit and number.isdecimal() and int(number) in self._values

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        x, y = x + w / 2, y + h / 2 + 8
        face, places = (x - 140, y - 140, 280, 280), dict[int, tuple[float, float]]()

        def drag(start: Point, end: Point) -> None:
            self.on_choose(min(places, key=lambda value: math.dist(places[value], end)))

        if out.width < out.height and (bounds := out.visible(face)):  # In landscape a drag must scroll the dialog.
            out.scene.targets.append(Target(bounds, drag=drag))
        with out.surface(face, "container_highest", 140):
            out.disc(x, y, 8, "primary")
            for number, value in enumerate(self._values):
                radius, angle = 116 if number < 12 else 74, number * math.pi / 6
                left, top = x + radius * math.sin(angle), y - radius * math.cos(angle)
                places[value] = left * out.density, top * out.density
                fill, text, name = "primary" if value == self.chosen else "", f"{value:02}", f"{value} {self.unit}"
                if fill:
                    out.disc(left, top, 40, fill, on=None)
                out.text(text, left, top, BODY, "on_primary" if fill else "on_surface", align=0.5, on=fill)
                choose = partial(self.on_choose, value)
                out.control(
                    (left - 18, top - 18, 36, 36), name, choose, text=text, description=name, checked=bool(fill)
                )


def time_picker(
    chosen: time, minutes: bool, on_move: Callable[[time, bool], object], on_accept: Handler, on_cancel: Handler
) -> Modal:
    """A dialog with a dial of hours, then of minutes. `on_move` gets the new `chosen` and `minutes`."""

    def part(name: str, value: int) -> Widget:
        active = minutes == (name == "Minute")
        digits = Text(f"{value:02}", _DIGITS, "on_primary_container" if active else "on_surface", align=0.5)
        fill, turn = "primary_container" if active else "container_highest", partial(on_move, chosen, name == "Minute")
        return Box(digits, (18, 8), fill=fill, radius=8, on_tap=turn, description=name, key=name)

    readout = part("Hour", chosen.hour), Text(":", _DIGITS), part("Minute", chosen.minute)
    face = Row(Gap().grow(), *readout, Gap().grow(), gap=6)
    if minutes:
        dial = _Dial(chosen.minute, "minutes", lambda minute: on_move(chosen.replace(minute=minute), True))
    else:
        dial = _Dial(chosen.hour, "hours", lambda hour: on_move(chosen.replace(hour=hour), True))
    return dialog("Select time", [face, dial], Button("Cancel", on_cancel), Button("OK", on_accept), pad=12)
