"""The Alarm tab. As in the real app, every change takes effect at once."""

from dataclasses import replace
from datetime import time
from functools import partial

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.apps.clock.parts import CLEARANCE, Card, Deck, Round, main_button
from antrap_gym.sim.apps.clock.records import ALARMS, WEEK, Alarm
from antrap_gym.sim.apps.clock.state import Tabs
from antrap_gym.ui.basic import Box, Column, Gap, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import Button, Checkbox, IconButton
from antrap_gym.ui.dates import WEEKDAY_NAMES, clock_time
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import ListItem, empty_state
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.theme import BODY, SMALL, Style

_TIME, _CARD_HEIGHT, _NEXT_FULL_HOUR = Style(44, 48), 152, time(16)


def key(alarm: Alarm, part: str) -> str:
    return f"alarm {alarm.id} {part}"


def switch_name(alarm: Alarm) -> str:
    return f"{clock_time(alarm.at)} alarm"


def _ask_time(screen: Tabs, alarm_id: int, at: time) -> None:
    screen.subject = alarm_id
    screen.ask_time("time", at)


def _head(screen: Tabs, storage: Storage, alarm: Alarm) -> Widget:
    is_open, ink = screen.expanded == alarm.id, "on_surface" if alarm.enabled else "outline"
    fold = partial(setattr, screen, "expanded", 0 if is_open else alarm.id)
    label: Widget = Text(alarm.label, BODY, ink)
    if is_open:
        text = Text(alarm.label or "Add label", BODY, "on_surface_variant")
        rename = partial(screen.ask, "label", alarm.id, label=alarm.label)
        label = Box(Row(Icon("label_outline"), text.grow(), gap=16), (0, 12), on_tap=rename, key=key(alarm, "label"))
    arrow = ("chevron_up", "Collapse alarm") if is_open else ("chevron_down", "Expand alarm")
    digits = Text(clock_time(alarm.at), _TIME, ink)
    switch = partial(ALARMS.save, storage, [replace(alarm, enabled=not alarm.enabled)])
    body = Column(
        Row(label.grow(), IconButton(*arrow, fold, key=key(alarm, "fold"))),
        Row(
            Box(digits, on_tap=partial(_ask_time, screen, alarm.id, alarm.at), key=key(alarm, "time")),
            Gap().grow(),
            Checkbox(switch_name(alarm), alarm.enabled, switch, switch=True, key=key(alarm, "switch")),
        ),
        Box(Text(alarm.schedule, SMALL, ink), (0, 6)),
    )
    return Card(body, "upper" if is_open else "", fold)


def _settings(screen: Tabs, storage: Storage, alarm: Alarm) -> Widget:
    def weekday(number: int) -> Widget:
        name, on = WEEKDAY_NAMES[number], number in alarm.weekdays
        toggle = partial(ALARMS.save, storage, [replace(alarm, days=alarm.days ^ 1 << number)])
        colors = ("primary", "on_primary") if on else ("container_highest", "on_surface")
        return Round(name, toggle, text=name[0], size=40, colors=colors, checked=on, key=key(alarm, name)).grow()

    def delete() -> None:
        ALARMS.delete(storage, [alarm.id])
        screen.deleted = alarm

    vibrate = ListItem(
        "Vibrate",
        leading=Icon("vibrate"),
        trailing=Icon("check_circle", "primary") if alarm.vibrate else Icon("circle_outline"),
        on_tap=partial(ALARMS.save, storage, [replace(alarm, vibrate=not alarm.vibrate)]),
        checked=alarm.vibrate,
        margin=0,
        key=key(alarm, "vibrate"),
    )
    remove = ListItem("Delete", leading=Icon("delete_outline"), on_tap=delete, margin=0, key=key(alarm, "delete"))
    return Card(Column(Gap(8), Row(*map(weekday, WEEK)), Gap(4), vibrate, remove), "lower")


def build(screen: Tabs, storage: Storage) -> Widget:
    rows = []
    for alarm in ALARMS.load(storage):
        rows.append(_head(screen, storage, alarm))
        if alarm.id == screen.expanded:
            rows.append(_settings(screen, storage, alarm))
    body = Scroll(*rows, Gap(CLEARANCE)) if rows else empty_state("alarm", "No alarms")
    deck = Deck(body, main_button("plus", "Add alarm", partial(_ask_time, screen, 0, _NEXT_FULL_HOUR)))
    if not (deleted := screen.deleted):
        return deck

    def undo() -> None:
        ALARMS.save(storage, [replace(deleted, id=0)])
        screen.deleted = None

    notice = Box(Row(Text("Alarm deleted", SMALL).grow(), Button("Undo", undo)), (24, 0), fill="container_highest")
    return Column(deck.grow(), notice)


def modal(screen: Tabs, storage: Storage) -> Modal:
    alarm = ALARMS.find(storage, screen.subject) or Alarm(time())

    def set_time(at: time) -> None:
        """Setting an alarm's time also switches it on."""
        ALARMS.save(storage, [replace(alarm, at=at, enabled=True)])
        if not alarm.id:
            ids = [other.id for other in ALARMS.load(storage)]
            screen.expanded = max(ids)
            screen.scrolled["list"] = _CARD_HEIGHT * ids.index(screen.expanded)

    if screen.dialog == "time":
        return screen.time_dialog(set_time)
    return screen.label_dialog(lambda label: ALARMS.save(storage, [replace(alarm, label=label)]))
