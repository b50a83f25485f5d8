"""Gives an adb device the dark theme or a tablet's screen, and restores it.

The earlier values are kept in a setting on the device, so the next process can restore what a killed one left.
"""

import re

from antrap_gym.devices.adb.link import Link
from antrap_gym.devices.device import TABLET_DENSITY, TABLET_SIZE
from antrap_gym.devices.storage import Storage
from antrap_gym.observations import Size, scaled

_SAVED, _NIGHT = "antrap_display", "ui_night_mode"
_LIGHT, _DARK = "1", "2"


def is_dark(storage: Storage) -> bool:
    return storage.get_setting("secure", _NIGHT) == _DARK


def set_dark(storage: Storage) -> None:
    storage.put_setting("global", _SAVED, f"night {_DARK if is_dark(storage) else _LIGHT}")
    storage.put_setting("secure", _NIGHT, _DARK)


def set_tablet(link: Link, storage: Storage) -> Size:
    """Request a tablet's screen size, and return that size."""
    display = dict(re.findall(r"(\w+ \w+): ([\dx]+)", link.shell("wm size; wm density")))
    size, density = (display.get(f"Override {what}", "reset") for what in ("size", "density"))
    storage.put_setting("global", _SAVED, f"wm {size} {density}")
    # Android may refuse more than twice the panel's width. With fewer pixels the layout in dp is the same.
    widest = 2 * int(display.get("Physical size", "0").partition("x")[0])
    scale = next((s for s in (1, 0.75, 0.5) if s * TABLET_SIZE[0] <= widest), 0.375)
    wanted, dots = scaled(scale, TABLET_SIZE, TABLET_DENSITY)
    link.shell(f"wm size {wanted[0]}x{wanted[1]} && wm density {160 * dots:.0f}")
    return wanted


def restore(link: Link, storage: Storage) -> bool:
    """Restore the display, and return whether it was needed."""
    if (saved := storage.get_setting("global", _SAVED)) is None:
        return False
    if night := re.fullmatch(r"night (\d)", saved):
        storage.put_setting("secure", _NIGHT, night[1])
    elif display := re.fullmatch(r"wm (\w+) (\w+)", saved):
        link.shell(f"wm size {display[1]} && wm density {display[2]}")
    link.shell(f"settings delete global {_SAVED}")
    return True
