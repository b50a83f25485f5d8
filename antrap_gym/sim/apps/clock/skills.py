"""How the solver works Clock, and what it must look at there."""

from collections.abc import Sequence
from functools import partial

from antrap_gym.actions import Action
from antrap_gym.sim.apps.clock import alarms, cities, records, timing
from antrap_gym.sim.apps.clock.records import RESET, RUNNING, Alarm, City, Stopwatch, Timer
from antrap_gym.sim.apps.clock.screens import APP
from antrap_gym.sim.apps.clock.state import ALARM, CLOCK, TIMER, Tabs
from antrap_gym.sim.apps.clock.state import STOPWATCH as STOPWATCH_TAB
from antrap_gym.sim.tasks.pilot import Pilot, Seen, StuckError
from antrap_gym.sim.tasks.shapes import Ending, Fact, Look
from antrap_gym.sim.tasks.store import Store
from antrap_gym.ui.dates import WEEKDAY_NAMES, clock_time, duration


def _tap_on(pilot: Pilot, page: str, *keys: str) -> Action:
    """Tap a control of a tab, from any other."""
    return pilot.tap(*keys) if isinstance(pilot.screen, Tabs) and pilot.screen.page == page else pilot.tap(page)


def _asking(pilot: Pilot, page: str, dialog: str, subject: int) -> bool:
    screen = pilot.screen
    return isinstance(screen, Tabs) and (screen.page, screen.dialog, screen.subject) == (page, dialog, subject)


def _shown(pilot: Pilot, *texts: str) -> bool:
    return any(seen_screen.texts.issuperset(filter(None, texts)) for seen_screen in pilot.seen)


class AlarmCard(Fact):
    """An alarm's time, label and days, and the state of its switch."""

    def __init__(self, alarm: Alarm) -> None:
        super().__init__(STORE, alarm, clock_time(alarm.at), alarm.label, alarm.schedule)

    def among(self, seen: Seen) -> bool:
        switch = alarms.switch_name(self.record), self.record.enabled
        return any(
            self.texts <= seen_screen.texts and any((e.description, e.checked) == switch for e in seen_screen.elements)
            for seen_screen in seen
        )


class Alarms(Store[Alarm]):
    app, portable = APP, False
    load = staticmethod(records.ALARMS.load)
    plant = staticmethod(records.ALARMS.plant)

    def related(self, stored: Alarm, wanted: Alarm) -> bool:
        return stored.at == wanted.at or stored.label == wanted.label != ""

    def _undoable(self, pilot: Pilot) -> Alarm | None:
        return pilot.screen.deleted if isinstance(pilot.screen, Tabs) else None

    def recalls(self, pilot: Pilot, record: Alarm) -> bool:
        deleted = self._undoable(pilot)
        return bool(deleted and deleted.essence == record.essence) or AlarmCard(record).among(pilot.seen)

    def show(self, pilot: Pilot, record: Alarm) -> Action:
        return _tap_on(pilot, ALARM, alarms.key(record, "fold"))

    def _within(self, pilot: Pilot, alarm: Alarm, part: str) -> Action:
        """Tap a control that only the open card has."""
        return _tap_on(pilot, ALARM, alarms.key(alarm, part), alarms.key(alarm, "fold"))

    def add(self, pilot: Pilot, record: Alarm) -> Action:
        if (deleted := self._undoable(pilot)) and deleted.essence == record.essence:
            return pilot.tap("Undo")
        return pilot.pick_time(record.at) if _asking(pilot, ALARM, "time", 0) else _tap_on(pilot, ALARM, "Add alarm")

    def edit(self, pilot: Pilot, stored: Alarm, wanted: Alarm) -> Action:
        if stored.at != wanted.at:
            if _asking(pilot, ALARM, "time", stored.id):
                return pilot.pick_time(wanted.at)
            return _tap_on(pilot, ALARM, alarms.key(stored, "time"))
        if stored.label != wanted.label:
            if _asking(pilot, ALARM, "label", stored.id):
                return pilot.fill("label", wanted.label) or pilot.tap("OK")
            return self._within(pilot, stored, "label")
        if wrong := stored.days ^ wanted.days:
            return self._within(pilot, stored, WEEKDAY_NAMES[wrong.bit_length() - 1])
        return self._within(pilot, stored, "vibrate" if stored.vibrate != wanted.vibrate else "switch")

    def delete(self, pilot: Pilot, doomed: Sequence[Alarm]) -> Action:
        # From the last up, since it has read the list down to its end.
        return self._within(pilot, doomed[-1], "delete")


class Cities(Store[City]):
    app, portable = APP, False
    load = staticmethod(records.CITIES.load)
    plant = staticmethod(records.CITIES.plant)

    def related(self, stored: City, wanted: City) -> bool:
        return False

    def edit(self, pilot: Pilot, stored: City, wanted: City) -> Action:
        raise StuckError("a world clock cannot be changed")

    def recalls(self, pilot: Pilot, record: City) -> bool:
        return _shown(pilot, *cities.row_texts(record))

    def show(self, pilot: Pilot, record: City) -> Action:
        return _tap_on(pilot, CLOCK, cities.key(record.name))

    def add(self, pilot: Pilot, record: City) -> Action:
        if not isinstance(pilot.screen, cities.CityPicker):
            return _tap_on(pilot, CLOCK, "Add city")
        in_view = any(element.text == record.name and not element.editable for element in pilot.elements)
        return (None if in_view else pilot.fill("search", record.name)) or pilot.tap(cities.key(record.name))

    def delete(self, pilot: Pilot, doomed: Sequence[City]) -> Action:
        return pilot.tap("confirm") if _asking(pilot, CLOCK, "remove", doomed[0].id) else self.show(pilot, doomed[0])


def _key_in(seconds: int, pilot: Pilot) -> Action:
    """Make the keypad read so many seconds, and then start the timer."""
    screen, wanted = pilot.screen, timing.digits_for(seconds)
    if not (isinstance(screen, Tabs) and screen.page == TIMER and timing.shows_keypad(screen, pilot.storage)):
        return _tap_on(pilot, TIMER, "Add timer")
    if not wanted.startswith(screen.digits):
        return pilot.tap("Backspace")
    rest = wanted.removeprefix(screen.digits)
    return pilot.tap("00" if rest.startswith("00") else rest[:1] or "Start")


def keyed_in(seconds: int) -> Ending:
    """The keypad reads this length, which has not been started."""
    text = timing.entry_text(timing.digits_for(seconds))
    return Ending(
        APP,
        # The description tells the keypad's display from a label that was typed to look like it.
        lambda elements: any(e.text == text and e.description.endswith(" seconds") for e in elements),
        partial(_key_in, seconds),
    )


class Timers(Store[Timer]):
    app, portable = APP, False
    load = staticmethod(records.TIMERS.load)
    plant = staticmethod(records.TIMERS.plant)

    def related(self, stored: Timer, wanted: Timer) -> bool:
        return stored.seconds == wanted.seconds

    def recalls(self, pilot: Pilot, record: Timer) -> bool:
        return _shown(pilot, duration(record.seconds), record.label)

    def _tap(self, pilot: Pilot, timer: Timer, part: str) -> Action:
        return _tap_on(pilot, TIMER, timing.key(timer, part), "Cancel")

    def show(self, pilot: Pilot, record: Timer) -> Action:
        return self._tap(pilot, record, "label")

    def add(self, pilot: Pilot, record: Timer) -> Action:
        return _key_in(record.seconds, pilot)

    def edit(self, pilot: Pilot, stored: Timer, wanted: Timer) -> Action:
        if stored.label != wanted.label and _asking(pilot, TIMER, "label", stored.id):
            return pilot.fill("label", wanted.label) or pilot.tap("OK")
        return self._tap(pilot, stored, "label" if stored.label != wanted.label else "toggle")

    def delete(self, pilot: Pilot, doomed: Sequence[Timer]) -> Action:
        return self._tap(pilot, doomed[0], "delete")


class Stopwatches(Store[Stopwatch]):
    """There is always just one."""

    app, portable, unchecked = APP, False, ("elapsed",)
    load = staticmethod(records.load_stopwatch)
    plant = staticmethod(records.STOPWATCH.plant)

    def related(self, stored: Stopwatch, wanted: Stopwatch) -> bool:
        return True

    def show(self, pilot: Pilot, record: Stopwatch) -> Action:
        return pilot.tap(STOPWATCH_TAB)

    def edit(self, pilot: Pilot, stored: Stopwatch, wanted: Stopwatch) -> Action:
        if stored.splits != wanted.splits and wanted.splits:
            raise StuckError("laps cannot be put back")
        if stored.splits != wanted.splits or wanted.state == RESET:
            return _tap_on(pilot, STOPWATCH_TAB, "Reset")
        return _tap_on(pilot, STOPWATCH_TAB, "Pause" if stored.state == RUNNING else "Start")


STORE, CITIES, TIMERS, STOPWATCH = Alarms(), Cities(), Timers(), Stopwatches()


def alarm_cards(present: Sequence[Alarm]) -> list[Look]:
    """Every alarm, from the top."""
    return [AlarmCard(alarm) for alarm in sorted(present, key=lambda alarm: alarm.at)]


def city_rows(present: Sequence[City]) -> list[Look]:
    return [Fact(CITIES, city, *cities.row_texts(city)) for city in sorted(present, key=lambda city: city.offset)]


def lap_rows(watch: Stopwatch) -> list[Look]:
    def reach(number: str, pilot: Pilot) -> Action:
        if STOPWATCH.load(pilot.storage)[0].splits != watch.splits:
            raise StuckError("the laps were changed before they were read")
        return _tap_on(pilot, STOPWATCH_TAB, number)

    return [Look(APP, partial(reach, texts[0]), *texts) for texts in timing.lap_texts(watch)]
