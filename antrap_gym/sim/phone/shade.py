"""The notification shade, with its quick settings."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from antrap_gym.devices.storage import NOW
from antrap_gym.sim.phone import settings
from antrap_gym.sim.phone.app import Screen, System
from antrap_gym.ui.basic import LOW_SCREEN, Box, Column, Gap, Row, Text
from antrap_gym.ui.controls import IconButton, Slider
from antrap_gym.ui.dates import weekday_date
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.scene import Handler, Target
from antrap_gym.ui.theme import CAPTION, LABEL, SMALL

PACKAGE = "com.android.systemui"
_SETTINGS_APP = "com.android.settings"
_TILES = (
    ("Wi-Fi", "wifi", settings.WIFI),
    ("Bluetooth", "bluetooth", settings.BLUETOOTH),
    ("Do Not Disturb", "minus_circle_outline", settings.DO_NOT_DISTURB),
    ("Airplane mode", "airplane", settings.AIRPLANE_MODE),
    ("Auto-rotate", "screen_rotation", settings.AUTO_ROTATE),
    ("Battery Saver", "battery_plus_outline", settings.BATTERY_SAVER),
    ("Location", "map_marker_outline", settings.LOCATION),
    ("Dark theme", "circle_half_full", settings.DARK_THEME),
)


@dataclass
class _Tile(Widget):
    label: str
    icon: str
    toggle: settings.Toggle
    system: System

    def height(self, width: float) -> float:
        return 76

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        on = self.toggle.is_on(self.system.storage)
        ink = "on_primary" if on else "on_surface"
        out.control((x, y, w, h), self.label, partial(self.toggle.flip, self.system.storage), checked=on)
        with out.surface((x, y, w, h), "primary" if on else "container_highest", 28):
            out.icon(self.icon, x + 28, y + h / 2, ink, 22)
            out.label(self.label, x + 50, y + 20, w - 58, LABEL, ink)
            out.label("On" if on else "Off", x + 50, y + 40, w - 58, CAPTION, ink)


@dataclass
class _Panel(Widget):
    """The shade's panel, which any upward swipe closes."""

    content: Callable[[int], Widget]
    """Builds the content from the tiles per row."""
    close: Handler

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.scene.targets.append(Target(out.clip, drag=lambda start, end: end[1] < start[1] and self.close()))
        self.content(4 if out.height < LOW_SCREEN else 2).place(out, x + 16, y, w - 32, h)


@dataclass(kw_only=True)
class Shade(Screen):
    def build(self, system: System) -> Widget:
        return _Panel(partial(self._content, system), system.pop)

    def _content(self, system: System, columns: int) -> Widget:
        storage, brightness = system.storage, settings.BRIGHTNESS
        tiles = [_Tile(*tile, system).grow() for tile in _TILES]
        gear = IconButton("cog_outline", "Open settings", partial(system.launch, _SETTINGS_APP))
        return Column(
            Row(Gap(8), Text(weekday_date(NOW.date()), LABEL).grow(), gear),
            Slider("Brightness", brightness.share(brightness.get(storage)), partial(brightness.slide, storage)),
            *(Row(*tiles[start : start + columns], gap=8) for start in range(0, len(tiles), columns)),
            Gap(8),
            Box(Text("No notifications", SMALL, "outline", align=0.5), fill="container", radius=28).grow(),
            gap=8,
        )
