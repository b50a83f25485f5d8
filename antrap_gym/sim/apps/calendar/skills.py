"""How the solver works Simple Calendar, and what it must look at there."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import partial

from antrap_gym.actions import Action
from antrap_gym.devices.storage import TODAY
from antrap_gym.sim.apps.calendar import editor, records
from antrap_gym.sim.apps.calendar.editor import Editor, day_title, page_texts
from antrap_gym.sim.apps.calendar.records import ALL, DAY, ONE, WEEK, Event
from antrap_gym.sim.apps.calendar.screens import APP, DAILY, LIST, MONTHLY, Calendar
from antrap_gym.sim.apps.calendar.views import row_key, row_texts
from antrap_gym.sim.tasks.pilot import BACK, Pilot, StuckError
from antrap_gym.sim.tasks.shapes import Look
from antrap_gym.sim.tasks.store import Store
from antrap_gym.ui.dates import WEEKDAY_NAMES, moment_of

Way = Callable[[Pilot], Action | None]
"""The next action towards a list of events; None once it is open."""


def _busy(screen: Calendar) -> bool:
    return bool(screen.dialog or screen.selected)


def _change_view(pilot: Pilot, page: str) -> Action | None:
    screen = pilot.screen
    if not isinstance(screen, Calendar) or screen.selected or screen.searching or screen.dialog not in ("", "view"):
        return BACK
    if screen.page == page:
        return BACK if screen.dialog else None
    return BACK if screen.trail[-1:] == [page] and not screen.dialog else pilot.tap(page, "Change view")


def _shows_day(screen: Calendar, day: date) -> bool:
    return (screen.page, screen.day, screen.searching) == (DAILY, day, False)


def _open_day(day: date, pilot: Pilot) -> Action | None:
    if not isinstance(screen := pilot.screen, Calendar):
        return BACK
    if _shows_day(screen, day):
        return BACK if _busy(screen) else None
    far = abs(screen.day - day).days > abs(TODAY - day).days + 62
    turn = "Go to today" if far else "Next month" if screen.day < day else "Previous month"
    # The grid runs on into the next month, where the floating button covers its last day.
    cell = [day.isoformat()] * (day.month == screen.day.month or day.day < 5)
    return _change_view(pilot, MONTHLY) or pilot.tap(*cell, turn)


def _open_list(day: date, pilot: Pilot) -> Action | None:
    if action := _change_view(pilot, LIST):
        return action
    assert isinstance(pilot.screen, Calendar)
    first, last = pilot.screen.listed
    return None if first <= day <= last else pilot.tap("before" if day < first else "after")


def _search(query: str, pilot: Pilot) -> Action | None:
    if not isinstance(screen := pilot.screen, Calendar) or _busy(screen):
        return BACK
    return pilot.fill("search", query) if screen.searching else pilot.tap("Search")


def _first_day(event: Event) -> date:
    if not event.first_day:
        raise StuckError("a series has no occurrence left to open")
    return event.first_day


def _delete(pilot: Pilot, day: date, doomed: Sequence[Event], scope: str) -> Action:
    screen = pilot.screen
    if not (isinstance(screen, Calendar) and _shows_day(screen, day) and screen.dialog in ("", "delete")):
        return _open_day(day, pilot) or BACK
    return pilot.select(screen, [(event.id, day) for event in doomed], row_key) or pilot.tap(scope, "confirm", "Delete")


def _pick(pilot: Pilot, key: str, then: Callable[[], Action]) -> Action:
    """Work in the dialog that the control of the same name opens."""
    return then() if pilot.screen.dialog == key else BACK if pilot.screen.dialog else pilot.tap(key)


def _set_times(pilot: Pilot, draft: Event, wanted: Event) -> Action | None:
    if draft.all_day != wanted.all_day:
        return pilot.tap("All-day")
    for name, now, then in (("Start", draft.begins, wanted.begins), ("End", draft.ends, wanted.ends)):
        if now.date() != then.date():
            return _pick(pilot, f"{name} date", partial(pilot.pick_date, then.date()))
        if now.time() != then.time() and not wanted.all_day:
            return _pick(pilot, f"{name} time", partial(pilot.pick_time, then.time()))
    return None


def _set_reminders(pilot: Pilot, draft: Event, wanted: Event) -> Action | None:
    missing = [minutes for minutes in wanted.reminders if minutes not in draft.reminders]
    wrong = [place for place, minutes in enumerate(draft.reminders) if minutes not in wanted.reminders]
    if not missing and not wrong:
        return None
    name = editor.reminder_name(missing[0]) if missing else editor.NO_REMINDER
    if missing and (missing[0] not in editor.REMINDERS or not pilot.knows(name)):
        raise StuckError(f"the reminder {name!r} was never shown, or is not offered")
    return _pick(pilot, f"reminder {wrong[0] if wrong else len(draft.reminders)}", partial(pilot.tap, name))


def _set_repetition(pilot: Pilot, draft: Event, wanted: Event) -> Action | None:
    if draft.interval != wanted.interval:
        return _pick(pilot, "repetition", partial(pilot.tap, editor.REPETITIONS[wanted.interval]))
    if wanted.interval == WEEK and (wrong := draft.rule ^ wanted.rule):
        return pilot.tap(WEEKDAY_NAMES[wrong.bit_length() - 1])
    if draft.until // DAY == wanted.until // DAY:
        return None
    if wanted.until and pilot.screen.dialog == "until":
        return pilot.pick_date(moment_of(wanted.until).date())
    return _pick(pilot, "limit", partial(pilot.tap, editor.TILL_DATE if wanted.until else editor.FOREVER))


def _complete(pilot: Pilot, form: Editor, wanted: Event) -> Action:
    draft = form.draft
    return (
        pilot.fill_all((name, getattr(wanted, name)) for name in editor.TEXTS)
        or _set_times(pilot, draft, wanted)
        or _set_reminders(pilot, draft, wanted)
        or _set_repetition(pilot, draft, wanted)
        or pilot.tap(ALL, "Save")
    )


class Events(Store[Event]):
    app = APP
    load = staticmethod(records.TABLE.load)
    plant = staticmethod(records.TABLE.plant)

    def related(self, stored: Event, wanted: Event) -> bool:
        # No control brings a deleted occurrence back.
        if not set(stored.skipped) <= set(wanted.skipped):
            return False
        return stored.title == wanted.title or (stored.start, stored.end) == (wanted.start, wanted.end)

    def recalls(self, pilot: Pilot, record: Event) -> bool:
        texts = set(page_texts(record))
        return any(texts <= seen_screen.texts for seen_screen in pilot.seen)

    def show(self, pilot: Pilot, record: Event) -> Action:
        key = row_key((record.id, day := _first_day(record)))
        if isinstance(pilot.screen, Calendar) and not _busy(pilot.screen) and pilot.offers(key):
            return pilot.tap(key)
        return _open_day(day, pilot) or pilot.tap(key)

    def add(self, pilot: Pilot, record: Event) -> Action:
        if isinstance(screen := pilot.screen, Editor) and not screen.record_id and not screen.picked.skipped:
            return _complete(pilot, screen, record)
        return _open_day(record.day, pilot) or pilot.tap("New Event")

    def edit(self, pilot: Pilot, stored: Event, wanted: Event) -> Action:
        if replace(stored, skipped=wanted.skipped).essence == wanted.essence:
            code = next(code for code in wanted.skipped if code not in stored.skipped)
            return _delete(pilot, datetime.strptime(code, "%Y%m%d").date(), [stored], ONE)
        screen = pilot.screen
        if isinstance(screen, Editor) and screen.opened and screen.record_id == stored.id:
            # The form has the times of one occurrence, and moves a series by as much as that one is moved.
            ahead = screen.opened.start - stored.start if wanted.interval else 0
            if not wanted.until or not ahead:
                return _complete(pilot, screen, wanted.shifted(ahead))
            if screen.opened.day == stored.first_day:
                raise StuckError("a series has lost its first occurrence")
        return self.show(pilot, stored)

    def delete(self, pilot: Pilot, doomed: Sequence[Event]) -> Action:
        days = [_first_day(event) for event in doomed]
        return _delete(pilot, days[0], [e for e, day in zip(doomed, days, strict=True) if day == days[0]], ALL)


STORE = Events()


def _open(event: Event, day: date, way: Way, pilot: Pilot) -> Action:
    """Bring an occurrence's row into view, and then open it."""
    for stored in STORE.load(pilot.storage):
        if stored.essence == event.essence:
            return way(pilot) or pilot.tap(row_key((stored.id, day)))
    raise StuckError("an event was changed before it was read")


def day_rows(events: Sequence[Event], day: date) -> list[Look]:
    """The page of a day, with the title and times of all that `events` have on it."""
    way, page = partial(_open_day, day), (day_title(day), "Next day")
    rows = records.schedule(tuple(events), day, day).get(day, ())
    return [
        Look(APP, lambda pilot: way(pilot) or BACK, *page),
        *(Look(APP, partial(_open, *one, way), *page, *row_texts(*one)) for one in rows),
    ]


def list_rows(events: Sequence[Event], first: date, last: date) -> list[Look]:
    """The rows of the event list for these days, and the next row, which shows that they have ended."""
    days = records.schedule(tuple(events), first, max([last, *(event.day for event in events)]))
    rows = [one for found in days.values() for one in found]
    shown = rows[: sum(one.day <= last for one in rows) + 1]
    return [Look(APP, partial(_open, *one, partial(_open_list, one.day)), *row_texts(*one)) for one in shown]


def search_rows(events: Sequence[Event], query: str) -> list[Look]:
    """The results of a search among events that do not repeat, with the location where that matched."""
    way, word = partial(_search, query), query.casefold()
    return [
        Look(APP, partial(_open, e, e.day, way), *row_texts(e, e.day), e.location * (word in e.location.casefold()))
        for e in sorted(events, key=lambda event: event.start)
        if any(word in text.casefold() for text in (e.title, e.location, e.description))
    ]


def details(event: Event, query: str = "") -> Look:
    """All that the form shows of an event. It is found by searching for `query`, or else on its day."""
    way = partial(_search, query) if query else partial(_open_day, event.day)
    return Look(APP, partial(_open, event, event.day, way), *page_texts(event))
