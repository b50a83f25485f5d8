"""The Timer and Stopwatch tabs. AndroidWorld judges them by their texts and descriptions, which are the real app's."""

from dataclasses import dataclass, replace
from functools import partial

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.apps.clock import records
from antrap_gym.sim.apps.clock.parts import CLEARANCE, Card, Deck, Round, main_button
from antrap_gym.sim.apps.clock.records import PAUSED, RESET, RUNNING, TIMERS, Stopwatch, Timer
from antrap_gym.sim.apps.clock.state import Tabs
from antrap_gym.ui.basic import Box, Column, Gap, Row, Scroll, Text, centered
from antrap_gym.ui.controls import Button, IconButton
from antrap_gym.ui.dates import duration
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.theme import BODY, TITLE, Style

_DIGITS, _READING = 6, Style(48, 60)
_KEYS, _KEY_SIZE = (*"123456789", "00", "0"), 96
_TICK = 137
"""The phone's clock stands still, so a running stopwatch gains these hundredths of a second at each press."""


def key(timer: Timer, part: str) -> str:
    return f"timer {timer.id} {part}"


def digits_for(seconds: int) -> str:
    return f"{seconds // 3600}{seconds // 60 % 60:02}{seconds % 60:02}".lstrip("0")


def _fields(digits: str) -> tuple[int, int, int]:
    number = int(digits or 0)
    return number // 10_000, number // 100 % 100, number % 100


def entry_text(digits: str) -> str:
    return "{:02}h {:02}m {:02}s".format(*_fields(digits))


def shows_keypad(screen: Tabs, storage: Storage) -> bool:
    return screen.adding_timer or not TIMERS.load(storage)


@dataclass
class _Entry(Widget):
    digits: str
    HEIGHT = 112

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        text, spoken = entry_text(self.digits), "{} hours, {} minutes, {} seconds".format(*_fields(self.digits))
        out.text(text, x + w / 2, y + h / 2, _READING, "primary" if self.digits else "on_surface_variant", align=0.5)
        out.control((x, y, w, h), "", None, text=text, description=spoken)


def _keypad(screen: Tabs, storage: Storage) -> Widget:
    def enter(digits: str) -> None:
        screen.digits = digits.lstrip("0")[:_DIGITS]

    def leave() -> None:
        screen.digits, screen.adding_timer = "", False

    def start() -> None:
        hours, minutes, seconds = _fields(screen.digits)
        TIMERS.save(storage, [Timer(3600 * hours + 60 * minutes + seconds)])
        screen.scrolled.clear()
        leave()

    plain = ("container_high", "on_surface")
    keys = [Round("", partial(enter, screen.digits + k), text=k, size=_KEY_SIZE, colors=plain) for k in _KEYS]
    keys.append(Round("Backspace", partial(enter, screen.digits[:-1]), icon="backspace_outline", size=_KEY_SIZE))
    rows = (Box(centered(Row(*keys[first : first + 3], gap=8)), (0, 4)) for first in range(0, len(keys), 3))
    return Deck(
        Scroll(_Entry(screen.digits), *rows, Gap(CLEARANCE), name="keypad"),
        main_button("play", "Start", start) if screen.digits else None,
        Round("Cancel", leave, icon="close") if TIMERS.load(storage) else None,
    )


def _timer(screen: Tabs, storage: Storage, timer: Timer) -> Widget:
    rename = partial(screen.ask, "label", timer.id, label=timer.label)
    icon, verb = ("pause", "Pause timer") if timer.running else ("play", "Resume timer")
    toggle = partial(TIMERS.save, storage, [replace(timer, running=not timer.running)])
    body = Column(
        Row(
            Box(Text(timer.label or "Add label", TITLE), (0, 10), on_tap=rename, key=key(timer, "label")).grow(),
            IconButton("close", "Delete timer", partial(TIMERS.delete, storage, [timer.id]), key=key(timer, "delete")),
        ),
        Row(
            Text(duration(timer.seconds), Style(40, 72), "primary" if timer.running else "outline").grow(),
            Button("+1:00", partial(TIMERS.save, storage, [replace(timer, seconds=timer.seconds + 60)]), "tonal"),
            Round(verb, toggle, icon=icon, size=56, colors=("primary", "on_primary"), key=key(timer, "toggle")),
            gap=8,
        ),
    )
    return Card(body)


def build_timers(screen: Tabs, storage: Storage) -> Widget:
    if shows_keypad(screen, storage):
        return _keypad(screen, storage)
    cards = (_timer(screen, storage, timer) for timer in TIMERS.load(storage))
    add = main_button("plus", "Add timer", partial(setattr, screen, "adding_timer", True))
    return Deck(Scroll(*cards, Gap(CLEARANCE)), add)


def timer_modal(screen: Tabs, storage: Storage) -> Modal:
    timers = [timer for timer in TIMERS.load(storage) if timer.id == screen.subject]
    return screen.label_dialog(lambda label: TIMERS.save(storage, [replace(timer, label=label) for timer in timers]))


def reading(hundredths: int) -> str:
    return f"{duration(hundredths // 100)}.{hundredths % 100:02}"


def lap_texts(watch: Stopwatch) -> list[tuple[str, str, str]]:
    """From the last lap to the first: its number, its length, and what had elapsed at its end."""
    laps = enumerate(zip(watch.laps, watch.splits, strict=True), 1)
    return [(f"# {number}", reading(lap), reading(split)) for number, (lap, split) in laps][::-1]


@dataclass
class _Dial(Widget):
    watch: Stopwatch
    HEIGHT = 272

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        running = self.watch.state == RUNNING
        out.disc(x + w / 2, y + h / 2, 248, "primary" if running else "container_highest", stroke=8)
        ink = "primary" if running else "on_surface"
        out.label(reading(self.watch.elapsed), x, y + (h - _READING.line) / 2, w, _READING, ink, align=0.5)


def build_stopwatch(storage: Storage) -> Widget:
    (watch,) = records.load_stopwatch(storage)
    running, elapsed = watch.state == RUNNING, watch.elapsed + _TICK

    def becomes(new: Stopwatch) -> partial[None]:
        return partial(records.STOPWATCH.plant, storage, [new])

    def line(texts: tuple[str, str, str], ink: str = "on_surface") -> Widget:
        return Box(Row(*(Text(text, BODY, ink, align=0.5).grow() for text in texts)), (48, 6), key=texts[0])

    laps = [line(("No.", "Lap time", "Total"), "primary"), *map(line, lap_texts(watch))] if watch.splits else []
    icon, verb, state = ("pause", "Pause", PAUSED) if running else ("play", "Start", RUNNING)
    lap = replace(watch, elapsed=elapsed, splits=(*watch.splits, elapsed))
    # The laps have a list of their own, so that the buttons never hide one.
    return Deck(
        Column(_Dial(watch), Scroll(*laps), Gap(CLEARANCE)),
        main_button(icon, verb, becomes(replace(watch, state=state, elapsed=elapsed))),
        Round("Reset", becomes(Stopwatch()), icon="restore") if watch.state != RESET else None,
        Round("Lap", becomes(lap), icon="timer_outline") if running else None,
    )
