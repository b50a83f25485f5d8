"""The same task in another form: its goal in other words, or its screens in the dark or on a tablet."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from antrap_gym.catalog.suites import unsolved_names
from antrap_gym.catalog.wordings import WORDINGS, reword, worded_tasks
from antrap_gym.devices.adb.device import AdbDevice
from antrap_gym.devices.device import Device
from antrap_gym.errors import ConfigError, UnsupportedError, short_repr, unknown_name_error
from antrap_gym.observations import Size
from antrap_gym.sim.phone.phone import Phone, scaled
from antrap_gym.sim.phone.settings import DARK_THEME

DARK, TABLET = SCREENS = ("dark", "tablet")
VARIANTS = (*WORDINGS, *SCREENS)
TABLET_SIZE, TABLET_DENSITY = (2560, 1600), 2.0
"""A Pixel Tablet, lying on its long side."""
_NOTE = "antrap_display"
"""The global setting in which an adb device keeps how it looked, so that a killed process leaves no variant behind."""


def check_variant(variant: object, device: object) -> None:
    if variant is not None and variant not in VARIANTS:
        raise unknown_name_error("variant", variant, VARIANTS)
    if variant in SCREENS and not isinstance(device, str | Phone | AdbDevice):
        raise ConfigError(f"the variant {variant} needs the built-in phone or an adb device")


def check_task(variant: str | None, name: str) -> None:
    if variant in WORDINGS and name not in worded_tasks():
        raise ConfigError(
            f"the variant {variant} needs a task that has other wordings, and {short_repr(name)} has none"
        )


def task_pool(variant: str | None) -> Sequence[str]:
    """What a reset draws from if no task is named."""
    return sorted({*unsolved_names()} & {*worded_tasks()}) if variant in WORDINGS else unsolved_names()


def shown_goal(variant: str | None, task_name: str, goal: str) -> str:
    return reword(task_name, goal, variant) if variant in WORDINGS else goal


def screen(variant: str | None, scale: float = 1) -> tuple[Size, float]:
    """The built-in phone's size and density."""
    return scaled(scale, TABLET_SIZE, TABLET_DENSITY) if variant == TABLET else scaled(scale)


class DisplayState(NamedTuple):
    """How the built-in phone looked before a variant."""

    size: Size
    density: float
    always_dark: bool


def apply_display(device: Device, variant: str | None, scale: float) -> DisplayState | None:
    """Give a device that has just been reset the variant's screen. The result is for `restore_display`."""
    if isinstance(device, AdbDevice):
        _restore(device)
        if variant in SCREENS:
            _override(device, variant)
    elif isinstance(device, Phone) and variant in SCREENS:
        before = DisplayState(device.size, device.density, device.always_dark)
        device.always_dark |= variant == DARK
        device.resize(*(screen(variant, scale) if variant == TABLET else (device.size, device.density)))
        return before
    return None


def check_display(device: Device, variant: str | None, task_name: str) -> None:
    """After a task's set-up. Over adb the variant is Android's own switch, which a task may have claimed."""
    if variant == DARK and isinstance(device, AdbDevice) and not DARK_THEME.is_on(device.storage):
        raise UnsupportedError(f"{task_name} sets the dark theme itself, so it is dark on the built-in phone only")


def restore_display(device: Device, variant: str | None, before: DisplayState | None) -> None:
    if isinstance(device, AdbDevice) and variant in SCREENS:
        _restore(device)
    elif isinstance(device, Phone) and before:
        device.always_dark = before.always_dark
        device.resize(before.size, before.density)


def _override(device: AdbDevice, variant: str) -> None:
    if variant == DARK:
        device.storage.put_setting("global", _NOTE, f"night {DARK_THEME.get(device.storage)}")
        DARK_THEME.put(device.storage, DARK_THEME.on)
        return
    display = dict(re.findall(r"(\w+ \w+): ([\dx]+)", device.link.shell("wm size; wm density")))
    size, density = (display.get(f"Override {what}", "reset") for what in ("size", "density"))
    device.storage.put_setting("global", _NOTE, f"wm {size} {density}")
    # Android may refuse more than twice the panel's width. With fewer pixels the layout in dp is the same.
    widest = 2 * int(display.get("Physical size", "0").partition("x")[0])
    wanted, dots = screen(TABLET, next((s for s in (1, 0.75, 0.5) if s * TABLET_SIZE[0] <= widest), 0.375))
    device.link.shell(f"wm size {wanted[0]}x{wanted[1]} && wm density {160 * dots:.0f}")
    device.remeasure()
    if device.size != wanted:
        raise UnsupportedError(f"{device.name} did not take a tablet's size: it shows {device.size}, not {wanted}")


def _restore(device: AdbDevice) -> None:
    note = device.storage.get_setting("global", _NOTE)
    if note is None:
        return
    if night := re.fullmatch(r"night (\d)", note):
        DARK_THEME.put(device.storage, night[1])
    elif display := re.fullmatch(r"wm (\w+) (\w+)", note):
        device.link.shell(f"wm size {display[1]} && wm density {display[2]}")
    device.link.shell(f"settings delete global {_NOTE}")
    device.remeasure()
