"""Simple Calendar's main screen: its five views and its search."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import partial

from antrap_gym.devices.storage import TODAY
from antrap_gym.sim.apps.calendar import records, views
from antrap_gym.sim.apps.calendar.editor import Editor, day_title, delete_dialog
from antrap_gym.sim.apps.calendar.records import Event, Occurrence, schedule
from antrap_gym.sim.phone.app import App, ListScreen, System
from antrap_gym.ui.basic import Box, Column, Gap, Icon, Row, Scroll, Text, centered, grid
from antrap_gym.ui.controls import Button, Fab, IconButton
from antrap_gym.ui.dates import MONTHS, short_date
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import FAB_CLEARANCE, Scaffold, empty_state, heading
from antrap_gym.ui.modals import Menu, Modal
from antrap_gym.ui.theme import BODY, TITLE

DAILY, WEEKLY, MONTHLY, YEARLY, LIST = PAGES = ("Daily", "Weekly", "Monthly", "Yearly", "Simple event list")
_UNITS = {DAILY: "day", WEEKLY: "week", MONTHLY: "month", YEARLY: "year"}
_MONDAY, _SUNDAY = 0, 6
_STRETCH = timedelta(45)
"""How much of the future the list shows at first, and by how much it grows."""
_YEARS = range(1971, 2100)


@dataclass(kw_only=True)
class Calendar(ListScreen[tuple[int, date]]):
    """What can be selected is an occurrence, by its event's id and its day."""

    page: str = MONTHLY
    day: date = TODAY
    trail: list[str] = field(default_factory=list)
    """The wider views that led here, to which BACK returns."""
    listed: tuple[date, date] = (TODAY, TODAY + _STRETCH)
    first_weekday: int = _SUNDAY
    with_locations: bool = False

    def _go(self, day: date) -> None:
        self.day = day if day.year in _YEARS else self.day
        self.scrolled = {"week": 7 * views.HOUR}
        self.selected.clear()

    def _jump(self, day: date) -> None:
        self._go(day)
        self.listed = (day, day + _STRETCH)

    def _zoom(self, page: str, day: date) -> None:
        self.trail.append(self.page)
        self.page = page
        self._go(day)

    def _change_view(self, page: str) -> None:
        self.page, self.trail = page, []
        self._jump(TODAY)

    def _turn(self, step: int) -> None:
        if self.page in (DAILY, WEEKLY):
            self._go(self.day + timedelta(step * (7 if self.page == WEEKLY else 1)))
        else:
            year, month = divmod(
                12 * self.day.year + self.day.month - 1 + step * (12 if self.page == YEARLY else 1), 12
            )
            self._go(date(year, month + 1, 1))

    def leave(self, system: System) -> None:
        if self.trail:
            self.page = self.trail.pop()
            self._go(self.day)
        else:
            system.pop()

    def build(self, system: System) -> Widget:
        events = records.TABLE.load(system.storage)
        if self.searching:
            body = self._results(system, events)
        else:
            body = self._list(system, events) if self.page == LIST else self._period(system, events)
        at_hand = self.page == DAILY or (self.day.year, self.day.month) != (TODAY.year, TODAY.month)
        day = self.day if at_hand else TODAY
        fab = Fab("plus", "New Event", lambda: system.push(Editor.blank(day)), "brand", "on_brand")
        return Scaffold(self._bar(system), body, fab=None if self.selected or self.searching else fab)

    def _bar(self, system: System) -> Widget:
        if self.selected:
            return self.selection_bar(IconButton("delete", "Delete", partial(self.open, "delete")))
        if self.searching:
            return self.search_bar(system, "Search events")
        hint = Row(None if self.trail else Icon("magnify"), Text("Search", BODY, "on_surface_variant").grow(), gap=16)
        pill = Row(
            self.up(system) if self.trail else None,
            Box(hint, (16, 12), on_tap=self.search, key="Search").grow(),
            IconButton("calendar_today", "Go to today", partial(self._jump, TODAY)),
            IconButton("view_module", "Change view", partial(self.open, "view")),
            IconButton("dots_vertical", "More options", partial(self.open, "menu")),
        )
        return Box(Box(pill, fill="container_high", radius=24), (12, 8))

    def _row(self, system: System, occurrence: Occurrence) -> Widget:
        item = occurrence.event.id, occurrence.day
        toggle = partial(self.toggle, item)
        # A result that was found by its location shows that.
        located = self.with_locations or (self.searching and self.matches(occurrence.event.location))
        if self.selected:
            return views.EventRow(occurrence, located, item in self.selected, toggle, toggle)
        return views.EventRow(occurrence, located, None, lambda: system.push(Editor.of(occurrence)), toggle)

    def _sections(self, system: System, days: views.Schedule) -> list[Widget]:
        rows = []
        for day, found in days.items():
            rows += [heading(day_title(day) + " · Today" * (day == TODAY)), *(self._row(system, one) for one in found)]
        return rows

    def _results(self, system: System, events: Sequence[Event]) -> Widget:
        if not self.fields.get("search", "").strip():
            return empty_state("magnify", "Type a title, location or description")
        found: dict[date, list[Occurrence]] = {}
        for event in sorted(events, key=lambda event: event.begins.time()):
            if self.matches(event.title, event.location, event.description):
                for day in list(event.days(TODAY - _STRETCH, TODAY + _STRETCH)) or [event.first_day or event.day]:
                    found.setdefault(day, []).append(Occurrence(event, day))
        rows = self._sections(system, dict(sorted(found.items())))
        return Scroll(*rows, Gap(16), name="results") if rows else empty_state("magnify", "No items found")

    def end_search(self) -> None:
        super().end_search()
        self.scrolled.pop("results", None)

    def _list(self, system: System, events: Sequence[Event]) -> Widget:
        first, last = self.listed

        def more(side: str, listed: tuple[date, date]) -> Widget:
            label = f"Show events {side} {short_date(first if side == 'before' else last)}"
            return centered(Button(label, partial(setattr, self, "listed", listed), key=side))

        return Scroll(
            more("before", (first - _STRETCH, last)),
            *self._sections(system, schedule(events, first, last)),
            more("after", (first, last + _STRETCH)),
            Gap(FAB_CLEARANCE),
        )

    def _period(self, system: System, events: Sequence[Event]) -> Widget:
        day, open_day = self.day, partial(self._zoom, DAILY)
        title, body = f"{MONTHS[day.month - 1]} {day.year}", Widget()
        if self.page == DAILY:
            rows = [self._row(system, one) for one in schedule(events, day, day).get(day, ())]
            title = day_title(day)
            body = Scroll(*rows, Gap(FAB_CLEARANCE)) if rows else empty_state("calendar_blank", "No events")
        elif self.page == WEEKLY:
            first = views.week_start(day, self.first_weekday)
            days = schedule(events, first, first + timedelta(6))
            hours = views.WeekGrid(first, days, lambda one: system.push(Editor.of(one)))
            body = Column(views.WeekHead(first, open_day), Scroll(hours, name="week"))
        elif self.page == MONTHLY:
            first = views.week_start(day.replace(day=1), self.first_weekday)
            body = views.MonthGrid(first, day.month, schedule(events, first, first + timedelta(41)), open_day)
        else:
            firsts = [date(day.year, month, 1) for month in range(1, 13)]
            days = schedule(events, firsts[0], date(day.year, 12, 31))
            months = [views.SmallMonth(f, self.first_weekday, days, partial(self._zoom, MONTHLY, f)) for f in firsts]
            title, body = str(day.year), Scroll(*grid(3, months, 12))
        head = Row(
            IconButton("chevron_left", f"Previous {_UNITS[self.page]}", partial(self._turn, -1)),
            Box(Text(title, TITLE, align=0.5), (0, 12), on_tap=partial(self.ask_date, "date", day)).grow(),
            IconButton("chevron_right", f"Next {_UNITS[self.page]}", partial(self._turn, 1)),
        )
        return Column(Box(head, (8, 0)), views.Pager(body, self._turn).grow())

    def modal(self, system: System) -> Modal:
        if self.dialog == "view":
            return self.choose("Change view", PAGES, self.page, self._change_view)
        if self.dialog == "date":
            return self.date_dialog(self._jump)
        if self.dialog == "delete":
            return delete_dialog(self, system, self.selected, self.selected.clear)
        if self.dialog == "erase":
            erase = partial(records.TABLE.plant, system.storage, [])
            return self.confirm("Delete all events?", "This cannot be undone.", "Yes", erase)
        name, weekday = ("Monday", _MONDAY) if self.first_weekday == _SUNDAY else ("Sunday", _SUNDAY)
        detail = "descriptions" if self.with_locations else "locations"
        items = {
            "Go to date": partial(self.ask_date, "date", self.day),
            f"Start on {name}": partial(setattr, self, "first_weekday", weekday),
            f"Show {detail}": partial(setattr, self, "with_locations", not self.with_locations),
            "Delete all events": partial(self.open, "erase"),
        }
        return Menu(items, self.close)


APP = App(
    "Simple Calendar Pro",
    "com.simplemobiletools.calendar.pro/com.simplemobiletools.calendar.pro.activities.MainActivity",
    "calendar_month",
    32,
    Calendar,
    records.TABLE.install,
    aliases=("Simple Calendar", "Calendar"),
    label="Calendar",
)
