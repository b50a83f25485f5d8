"""The form that adds or changes an event."""

from dataclasses import dataclass, replace
from datetime import date, time
from functools import partial

from antrap_gym.devices.storage import TODAY
from antrap_gym.sim.apps.calendar import records
from antrap_gym.sim.apps.calendar.records import ALL, DAY, MONTH, SCOPES, WEEK, YEAR, Event, Occurrence
from antrap_gym.sim.phone.app import FormScreen, Screen, System
from antrap_gym.ui.basic import Badge, Box, Divider, Gap, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import IconButton
from antrap_gym.ui.dates import MONTHS, WEEKDAY_NAMES, WEEKDAYS, clock_time, moment_of, seconds_of, short_date
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold, switch_item
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import BODY

TEXTS = ("title", "location", "description")
REPETITIONS = {0: "No repetition", DAY: "Daily", WEEK: "Weekly", MONTH: "Monthly", YEAR: "Yearly"}
NO_REMINDER, FOREVER, TILL_DATE = "No reminder", "Forever", "Till a date"
REMINDERS = {
    0: "At start",
    **{minutes: f"{minutes} minutes before" for minutes in (5, 10, 30)},
    60: "1 hour before",
    1440: "1 day before",
}
_NEXT_FULL_HOUR = time(16)


def reminder_name(minutes: int) -> str:
    return REMINDERS.get(minutes, f"{minutes} minutes before")


def day_title(day: date) -> str:
    """As in "October 17 (Tue)", with the year if it is not this one."""
    year = f" {day.year}" * (day.year != TODAY.year)
    return f"{MONTHS[day.month - 1]} {day.day}{year} ({WEEKDAYS[day.weekday()]})"


def page_texts(event: Event) -> list[str]:
    """What the form shows of an event."""
    times = () if event.all_day else (clock_time(event.begins), clock_time(event.ends))
    reminders = list(map(reminder_name, event.reminders)) or [NO_REMINDER]
    texts = (event.title, event.location, event.description, day_title(event.day), day_title(event.ends.date()))
    return [*filter(None, texts), *times, *reminders, REPETITIONS.get(event.interval, "Custom")]


def delete_dialog(screen: Screen, system: System, doomed: list[tuple[int, date]], then: Handler) -> Modal:
    """Asks about occurrences, each given by its event's id and its day."""

    def delete(scope: str) -> None:
        for event_id, day in doomed:
            if event := records.TABLE.find(system.storage, event_id):
                records.remove(system.storage, Occurrence(event, day), scope)
        then()

    ids = [event_id for event_id, _ in doomed]
    if any(event.interval for event in records.TABLE.load(system.storage) if event.id in ids):
        return screen.choose("Delete a repeating event", SCOPES, "", delete)
    title = "Delete this event?" if len(doomed) == 1 else f"Delete {len(doomed)} events?"
    return screen.confirm(title, "This cannot be undone.", "Yes", partial(delete, ALL))


@dataclass(kw_only=True)
class Editor(FormScreen):
    picked: Event
    """All but the texts, which are in the fields."""
    opened: Occurrence | None = None

    status_bar = "container"

    @classmethod
    def blank(cls, day: date) -> "Editor":
        editor = cls(picked=Event("", 0, 0).timed(day, _NEXT_FULL_HOUR, 0))
        editor.focus_on("title")
        return editor

    @classmethod
    def of(cls, occurrence: Occurrence) -> "Editor":
        event = occurrence.event
        fields = {name: getattr(event, name) for name in TEXTS}
        return cls(record_id=event.id, picked=event.moved_to(occurrence.day), opened=occurrence, fields=fields)

    @property
    def draft(self) -> Event:
        title, location, description = (self.fields.get(name, "").strip() for name in TEXTS)
        return replace(self.picked, title=title, location=location, description=description, id=self.record_id)

    @property
    def _backwards(self) -> bool:
        unit = DAY if self.picked.all_day else 1
        return self.picked.end // unit < self.picked.start // unit

    def _set(self, **values: object) -> None:
        self.picked = replace(self.picked, **values)  # type: ignore[arg-type]

    def _save(self, system: System) -> None:
        draft = self.draft
        if not draft.title:
            system.say("Title cannot be empty")
        elif self._backwards:
            system.say("The event cannot end earlier than it starts")
        elif not draft.first_day:
            system.say("The event would never take place")
        elif self.opened and self.opened.event.interval:
            self.open("save")
        else:
            records.TABLE.save(system.storage, [draft])
            system.pop()

    def _duplicate(self, system: System) -> None:
        self.record_id, self.opened = 0, None
        system.say("This is a copy. Save it to keep it")

    def build(self, system: System) -> Widget:
        event, stored = self.picked, bool(self.record_id)
        bar = AppBar(
            self.up(system),
            "Edit Event" if stored else "New Event",
            IconButton("check", "Save", partial(self._save, system)),
            IconButton("delete", "Delete", partial(self.open, "delete")) if stored else None,
            IconButton("content_copy", "Duplicate event", partial(self._duplicate, system)) if stored else None,
            fill="container",
        )
        toggle = partial(self._set, all_day=not event.all_day)
        body = Scroll(
            TextField(self, "title", "Title", kind="bare"),
            Divider(),
            Row(TextField(self, "location", "Location", kind="bare").grow(), Icon("map_marker"), Gap(16)),
            Divider(),
            TextField(self, "description", "Description", kind="page"),
            Divider(),
            switch_item("All-day", event.all_day, toggle, Icon("clock_outline"), key="All-day"),
            self._moment("Start", event.start),
            self._moment("End", event.end),
            Divider(),
            *self._reminders(),
            Divider(),
            *self._repetition(),
        )
        return Scaffold(bar, body)

    def _moment(self, name: str, seconds: int) -> Widget:
        moment = moment_of(seconds)
        ink = "error" if name == "End" and self._backwards else "on_surface"

        def part(key: str, text: str, ask: Handler) -> Widget:
            return Box(Text(text, BODY, ink), (16, 12), on_tap=ask, description=key, key=key)

        day, at = f"{name} date", f"{name} time"
        clock = part(at, clock_time(moment), partial(self.ask_time, at, moment.time()))
        return Row(
            Gap(40),
            part(day, day_title(moment.date()), partial(self.ask_date, day, moment.date())).grow(),
            None if self.picked.all_day else clock,
        )

    def _row(self, key: str, text: str, icon: str = "", value: str = "") -> Widget:
        leading, trailing = Icon(icon) if icon else Gap(24), Text(value) if value else None
        return ListItem(text, leading=leading, trailing=trailing, on_tap=partial(self.open, key), key=key)

    def _reminders(self) -> list[Widget]:
        names = list(map(reminder_name, self.picked.reminders))
        names.append("Add another reminder" if names else NO_REMINDER)
        return [self._row(f"reminder {n}", name, "" if n else "bell") for n, name in enumerate(names[:3])]

    def _repetition(self) -> list[Widget]:
        event = self.picked
        rows = [self._row("repetition", REPETITIONS.get(event.interval, "Custom"), "repeat")]
        if event.interval == WEEK:
            rows.append(Row(Gap(48), *(self._weekday(number).grow() for number in range(7)), Gap(8)))
        if event.interval:
            till = short_date(moment_of(event.until).date()) if event.until > 0 else FOREVER
            rows.append(self._row("limit", "Repeat till", value=till))
        return rows

    def _weekday(self, number: int) -> Widget:
        name, on = WEEKDAY_NAMES[number], bool(self.picked.rule >> number & 1)
        colors = ("primary", "on_primary") if on else ("container_high", "on_surface_variant")
        toggle = partial(self._set, rule=self.picked.rule ^ 1 << number)
        return Box(
            Badge(*colors, letter=name[0], size=36), (0, 6), on_tap=toggle, description=name, checked=on, key=name
        )

    def _move(self, name: str, day: date | None = None, at: time | None = None) -> None:
        """Moving the start takes the end along, and the weekday of an event that repeats on just one."""
        event = self.picked
        old = event.begins if name == "Start" else event.ends
        seconds = seconds_of(day or old.date(), at or old.time())
        if name == "End":
            self._set(end=seconds)
            return
        self.picked = event.shifted(seconds - event.start)
        if day and event.interval == WEEK and event.rule.bit_count() == 1:
            self.picked = self.picked.repeating(WEEK)

    def _remind(self, place: int, name: str) -> None:
        old, new = self.picked.reminders, [minutes for minutes, text in REMINDERS.items() if text == name]
        self._set(reminders=tuple(dict.fromkeys([*old[:place], *new, *old[place + 1 :]])))

    def _repeat(self, name: str) -> None:
        if (interval := next(code for code, text in REPETITIONS.items() if text == name)) != self.picked.interval:
            self.picked = self.picked.repeating(interval)

    def _limit(self, choice: str) -> None:
        if choice == FOREVER:
            self._set(until=0)
        else:
            self.ask_date("until", moment_of(max(self.picked.until, self.picked.start)).date())

    def modal(self, system: System) -> Modal:
        event, (name, _, part) = self.picked, self.dialog.partition(" ")
        if part == "date":
            return self.date_dialog(partial(self._move, name))
        if part == "time":
            return self.time_dialog(partial(self._move, name, None))
        if name == "reminder":
            chosen = [*map(reminder_name, event.reminders), NO_REMINDER][int(part)]
            return self.choose(
                "Remind me", [NO_REMINDER, *REMINDERS.values()], chosen, partial(self._remind, int(part))
            )
        if name == "repetition":
            return self.choose("Repeat", list(REPETITIONS.values()), REPETITIONS.get(event.interval, ""), self._repeat)
        if name == "limit":
            return self.choose("Repeat till", (FOREVER, TILL_DATE), TILL_DATE if event.until else FOREVER, self._limit)
        if name == "until":
            return self.date_dialog(lambda day: self._set(until=seconds_of(day) + DAY - 1))
        opened = self.opened
        assert opened

        def update(scope: str) -> None:
            records.update(system.storage, opened, self.draft, scope)
            system.pop()

        if name == "save":
            return self.choose("Change a repeating event", SCOPES, "", update)
        return delete_dialog(self, system, [(self.record_id, opened.day)], system.pop)
