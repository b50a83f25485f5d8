"""What the calendar draws itself: an event's row, and the grids of a week, a month and a year."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache, partial

from antrap_gym.devices.storage import NOW_SECONDS, TODAY
from antrap_gym.observations import Point
from antrap_gym.sim.apps.calendar.records import DAY, Event, Occurrence, days_from
from antrap_gym.ui import fonts
from antrap_gym.ui.dates import MONTHS, WEEKDAYS, clock_time, seconds_of, weekday_date
from antrap_gym.ui.layout import Layout, Rect, Widget
from antrap_gym.ui.scene import Handler, Target
from antrap_gym.ui.theme import CAPTION, LABEL, SMALL, SUBTITLE, Color, Style

Schedule = Mapping[date, Sequence[Occurrence]]
HOUR = 52
"""Its height in the grid of a week."""
_TINY, _CHIP, _RULER = Style(10, 14), 17, 40


def row_key(item: tuple[int, date]) -> str:
    return f"event {item[0]} {item[1]}"


def span(event: Event) -> str:
    later = f" (+{event.further_days} d)" * bool(event.further_days)
    return ("All-day" if event.all_day else f"{clock_time(event.begins)} - {clock_time(event.ends)}") + later


def row_texts(event: Event, day: date) -> tuple[str, str, str]:
    """Its two lines, and what a screen reader says of it."""
    times = span(event)
    return event.title, times, f"{event.title}, {weekday_date(day)}, {times}"


def week_start(day: date, first_weekday: int) -> date:
    return day - timedelta((day.weekday() - first_weekday) % 7)


def _colors(occurrence: Occurrence) -> tuple[Color, Color]:
    """Past events are dimmed."""
    over = occurrence.start + 60 * occurrence.event.minutes < NOW_SECONDS and not occurrence.event.all_day
    return ("primary_container", "on_primary_container") if over else ("brand", "on_brand")


def _chip(out: Layout, rect: Rect, occurrence: Occurrence) -> None:
    (x, y, w, _), (fill, ink) = rect, _colors(occurrence)
    out.fill(rect, fill)
    if w > 16:
        out.text(fonts.ellipsize(occurrence.event.title, _TINY, w - 3), x + 2, y + 7.5, _TINY, ink, on=fill)


def _number(out: Layout, day: date, x: float, y: float, ink: Color) -> None:
    if day == TODAY:
        out.disc(x, y, 24, "primary")
        out.text(str(day.day), x, y, LABEL, "on_primary", align=0.5, on="primary")
    else:
        out.text(str(day.day), x, y, SMALL, ink, align=0.5)


@dataclass
class EventRow(Widget):
    occurrence: Occurrence
    with_location: bool
    """In place of the description."""
    checked: bool | None
    on_tap: Handler
    on_hold: Handler

    def has(self, key: str) -> bool:
        return key == row_key((self.occurrence.event.id, self.occurrence.day))

    @property
    def _detail(self) -> str:
        return self.occurrence.event.location if self.with_location else self.occurrence.event.description

    def height(self, width: float) -> float:
        return 86 if self._detail else 66

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        event, day = self.occurrence
        (title, times, spoken), key = row_texts(event, day), row_key((event.id, day))
        out.control((x, y, w, h), key, self.on_tap, hold=self.on_hold, description=spoken, checked=self.checked)
        with out.surface((x + 12, y + 3, w - 24, h - 6), "primary_container" if self.checked else "container", 8):
            out.fill((x + 20, y + 11, 5, h - 22), "brand")
            out.label(title, x + 36, y + 10, w - 96, SUBTITLE, "on_surface")
            out.label(times, x + 36, y + 34, w - 96, SMALL, "on_surface")
            indent = 20 if self.with_location and self._detail else 0
            if indent:
                out.icon("map_marker", x + 43, y + 64, "on_surface_variant", 16)
            out.label(self._detail, x + 36 + indent, y + 54, w - 60 - indent, SMALL, "on_surface_variant")
            if self.checked or event.interval:
                out.icon("check_circle" if self.checked else "repeat", x + w - 36, y + 26, "primary", 22)


@dataclass
class Pager(Widget):
    """Turns a sideways swipe on its child into a step of -1 or 1."""

    child: Widget
    turn: Callable[[int], object]

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        def drag(start: Point, end: Point) -> None:
            if abs(end[0] - start[0]) > abs(end[1] - start[1]):
                self.turn(1 if end[0] < start[0] else -1)

        out.scene.targets.append(Target(out.pixels((x, y, w, h)), drag=drag))
        self.child.place(out, x, y, w, h)


@lru_cache(maxsize=1024)
def _cell(day: date, count: int) -> tuple[str, str, str]:
    events = f", {count} event{'s' * (count > 1)}" if count else ""
    return day.isoformat(), str(day.day), f"{'Today, ' * (day == TODAY)}{weekday_date(day)}{events}"


@dataclass
class MonthGrid(Widget):
    """Six weeks from `first`. As in the real app, the chips are only drawn: a day's element has no titles."""

    first: date
    month: int
    schedule: Schedule
    on_day: Callable[[date], object]

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        width, height = w / 7, (h - 28) / 6
        room = max(0, int((height - 30) // _CHIP))
        for number, day in enumerate(days_from(self.first, self.first + timedelta(41))):
            left, top = x + number % 7 * width, y + 28 + number // 7 * height
            if number < 7:
                out.text(WEEKDAYS[day.weekday()], left + width / 2, y + 12, CAPTION, "on_surface_variant", align=0.5)
            if not number % 7:
                out.fill((x, top, w, 1), "outline_variant")
            _number(out, day, left + width / 2, top + 15, "on_surface" if day.month == self.month else "outline")
            found = self.schedule.get(day, ())
            shown = found if len(found) <= room else found[: max(0, room - 1)]
            for line, occurrence in enumerate(shown):
                _chip(out, (left + 1, top + 30 + line * _CHIP, width - 2, _CHIP - 2), occurrence)
            if room and (more := len(found) - len(shown)):
                out.text(f"+{more}", left + 3, top + 37 + len(shown) * _CHIP, _TINY, "on_surface_variant")
            key, text, spoken = _cell(day, len(found))
            out.control((left, top, width, height), key, partial(self.on_day, day), text=text, description=spoken)


@dataclass
class WeekHead(Widget):
    first: date
    on_day: Callable[[date], object]
    HEIGHT = 48

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        width = (w - _RULER) / 7
        for number, day in enumerate(days_from(self.first, self.first + timedelta(6))):
            left, (key, text, spoken) = x + _RULER + number * width, _cell(day, 0)
            out.text(WEEKDAYS[day.weekday()], left + width / 2, y + 8, CAPTION, "on_surface_variant", align=0.5)
            _number(out, day, left + width / 2, y + 31, "on_surface")
            out.control((left, y, width, h), key, partial(self.on_day, day), text=text, description=spoken)


@dataclass
class WeekGrid(Widget):
    first: date
    schedule: Schedule
    on_event: Callable[[Occurrence], object]
    HEIGHT = 24 * HOUR + _CHIP

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        width = (w - _RULER) / 7
        for hour in range(24):
            out.fill((x + _RULER, y + hour * HOUR, w - _RULER, 1), "outline_variant")
            out.text(f"{hour:02}:00", x + 6, y + hour * HOUR + 8, _TINY, "on_surface_variant")
        for day, found in self.schedule.items():
            blocks, floors = [], list[float]()
            for one in found:
                start = one.start - seconds_of(day)
                seconds = (0, DAY) if one.event.all_day else (max(start, 0), min(start + 60 * one.event.minutes, DAY))
                top, bottom = (y + second * HOUR / 3600 for second in seconds)
                # Events that overlap stand side by side, each in the first lane that is free.
                lane = next((lane for lane, floor in enumerate(floors) if floor <= top), len(floors))
                floors[lane : lane + 1] = [bottom := max(bottom, top + _CHIP)]
                blocks.append((one, lane, top, bottom))
            left, side = x + _RULER + (day - self.first).days * width, width / len(floors)
            for one, lane, top, bottom in blocks:
                _chip(out, rect := (left + lane * side, top + 1, side - 1, bottom - top - 1), one)
                out.control(rect, "", partial(self.on_event, one), description=row_texts(*one)[2])


@dataclass
class SmallMonth(Widget):
    """One month of a year, with the days that have events picked out."""

    first: date
    first_weekday: int
    schedule: Schedule
    on_tap: Handler
    HEIGHT = 160

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        name, start = MONTHS[self.first.month - 1], week_start(self.first, self.first_weekday)
        out.control((x, y, w, h), name, self.on_tap, text=name)
        ink = "primary" if self.first == TODAY.replace(day=1) else "on_surface"
        out.text(name, x + w / 2, y + 16, LABEL, ink, align=0.5)
        for day in days_from(self.first, (self.first + timedelta(31)).replace(day=1) - timedelta(1)):
            row, column = divmod((day - start).days, 7)
            left, top, fill = x + column * w / 7, y + 32 + 20 * row, "primary_container" * (day in self.schedule)
            if fill:
                out.fill((left, top + 1, w / 7, 18), fill)
            out.text(str(day.day), left + w / 14, top + 10, _TINY, "on_surface", align=0.5, on=fill)
