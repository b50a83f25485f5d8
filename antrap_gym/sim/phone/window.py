"""One screen composed with the system's bars, its dialog and the keyboard."""

from collections.abc import Callable

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.phone import clipboard, keyboard, settings
from antrap_gym.sim.phone.app import Screen, System
from antrap_gym.sim.phone.clock import now
from antrap_gym.ui.dates import moment_of
from antrap_gym.ui.layout import Layout
from antrap_gym.ui.theme import CAPTION, LABEL, WHITE, contrasting

STATUS_BAR = 40
GESTURE_BAR = 24
BATTERY_LEVEL = 86


def compose(out: Layout, screen: Screen, system: System, mode: keyboard.Mode, on_key: Callable[[str], None]) -> None:
    width = out.width
    bottom = out.height - (keyboard.height(out) if screen.keyboard else GESTURE_BAR)
    page = (0, STATUS_BAR, width, bottom - STATUS_BAR)
    if screen.status_bar is None:
        screen.build(system).place(out, *page)
        _status_bar(out, system.storage)
    else:
        with out.surface((0, 0, width, STATUS_BAR), screen.status_bar):
            _status_bar(out, system.storage)
        out.fill((0, bottom, width, GESTURE_BAR), screen.gesture_bar)
        with out.surface(page, "surface"):
            screen.build(system).place(out, *page)
    if screen.dialog and (modal := screen.modal(system)):
        out.modal(screen.close, dim=modal.dims)
        modal.place(out, *page)
    if screen.text_toolbar and out.scene.rules:
        clipboard.place_toolbar(out, screen, system.storage, STATUS_BAR, bottom, on_key)
    if screen.keyboard:
        keyboard.place(out, mode, on_key)
    plain = screen.status_bar is not None and not screen.dialog
    ground = "container" if screen.keyboard else screen.gesture_bar if plain else None
    handle = WHITE if screen.status_bar is None and not screen.keyboard else "on_surface_variant"
    out.fill((width / 2 - 54, out.height - 13, 108, 4), handle, 2, on=ground)


def _status_icons(storage: Storage) -> tuple[str, ...]:
    shown = (
        (settings.DO_NOT_DISTURB, "minus_circle_outline"),
        (settings.BLUETOOTH, "bluetooth"),
        (settings.WIFI, "wifi_strength_4"),
    )
    return (
        *(icon for setting, icon in shown if setting.is_on(storage)),
        "airplane" if settings.AIRPLANE_MODE.is_on(storage) else "network_strength_4",
        "battery_plus" if settings.BATTERY_SAVER.is_on(storage) else "battery_90",
    )


def clock(storage: Storage) -> str:
    moment = moment_of(now(storage))
    hour = moment.hour if settings.CLOCK_24.is_on(storage) else (moment.hour - 1) % 12 + 1
    return f"{hour}:{moment.minute:02}"


def _status_bar(out: Layout, storage: Storage) -> None:
    ink, middle, right = contrasting(out.ground) if out.ground else WHITE, STATUS_BAR / 2, out.width - 20
    out.text(storage.cached(clock), 24, middle, LABEL, ink)
    if settings.BATTERY_PERCENT.is_on(storage):
        out.text(f"{BATTERY_LEVEL}%", right, middle, CAPTION, ink, align=1)
        right -= 26
    for number, icon in enumerate(reversed(storage.cached(_status_icons))):
        out.icon(icon, right - 8 - 19 * number, middle, ink, 16)
