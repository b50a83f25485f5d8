"""Buttons, switches and other touch controls."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from antrap_gym.observations import Element, Point
from antrap_gym.ui import fonts
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.scene import Handler, Target
from antrap_gym.ui.theme import BODY, LABEL, Color

TOUCH = 48
"""The minimum side of a touch target, in dp."""
ButtonKind = Literal["text", "filled", "tonal"]


class _Control(Widget):
    WIDTH = HEIGHT = TOUCH


@dataclass
class Button(_Control):
    """A button with a label, which is also its default key."""

    label: str
    on_tap: Handler
    kind: ButtonKind = "text"
    key: str = ""

    def __post_init__(self) -> None:
        self.key = self.key or self.label

    def width(self) -> float:
        return max(TOUCH, fonts.measure(self.label, LABEL) + (24 if self.kind == "text" else 48))

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        pill = (x, y + 4, w, h - 8)
        fill, ink = {
            "text": ("", "primary"),
            "filled": ("primary", "on_primary"),
            "tonal": ("primary_container", "on_primary_container"),
        }[self.kind]
        if fill:
            out.fill(pill, fill, 20)
        out.text(self.label, x + w / 2, y + h / 2, LABEL, ink, align=0.5, on=fill)
        out.control((x, y, w, h), self.key, self.on_tap, text=self.label)


@dataclass
class IconButton(_Control):
    """A button with an icon, keyed by default by its description. It ignores a long press (a tooltip on Android)."""

    icon: str
    description: str
    on_tap: Handler
    color: Color = "on_surface_variant"
    key: str = ""

    def __post_init__(self) -> None:
        self.key = self.key or self.description

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.icon(self.icon, x + w / 2, y + h / 2, self.color)
        out.control((x, y, w, h), self.key, self.on_tap, hold=lambda: None, description=self.description)


@dataclass
class Fab(Widget):
    """A floating action button."""

    icon: str
    description: str
    on_tap: Handler
    fill: Color = "primary_container"
    ink: Color = "on_primary_container"
    radius: float = 16
    key: str = ""

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        with out.surface((x, y, w, h), self.fill, self.radius, floating=True):
            out.icon(self.icon, x + w / 2, y + h / 2, self.ink)
        out.control((x, y, w, h), self.key or self.description, self.on_tap, description=self.description)


@dataclass
class Switch(_Control):
    """The picture of a switch. The row that holds it takes the tap and reports the state."""

    on: bool
    WIDTH = 52

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        track, middle = (x, y + h / 2 - 16, 52, 32), y + h / 2
        if self.on:
            out.fill(track, "primary", 16)
            out.disc(x + 36, middle, 24, "on_primary", on=None)
        else:
            out.fill(track, "container_highest", 16)
            out.fill(track, "outline", 16, stroke=2, on=None)
            out.disc(x + 16, middle, 16, "outline", on="container_highest")


@dataclass
class Checkbox(_Control):
    """A checkbox, or with `switch` a switch, that handles its own taps, as in a row that opens something else."""

    description: str
    checked: bool
    on_tap: Handler
    _: KW_ONLY
    color: Color = "primary"
    switch: bool = False
    key: str = ""

    def width(self) -> float:
        return 52 if self.switch else TOUCH

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        if self.switch:
            Switch(self.checked).place(out, x, y, w, h)
        else:
            out.icon("checkbox_marked" if self.checked else "checkbox_blank_outline", x + w / 2, y + h / 2, self.color)
        out.control((x, y, w, h), self.key, self.on_tap, description=self.description, checked=self.checked)


@dataclass
class Chip(_Control):
    label: str
    selected: bool
    on_tap: Handler

    def __post_init__(self) -> None:
        self.key = self.label

    def width(self) -> float:
        return fonts.measure(self.label, LABEL) + 32

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        body = (x, y + 8, w, 32)
        if self.selected:
            out.fill(body, "primary", 8)
            out.text(self.label, x + 16, y + 24, LABEL, "on_primary", on="primary")
        else:
            out.fill(body, "outline", 8, stroke=1)
            out.text(self.label, x + 16, y + 24, LABEL, "on_surface_variant")
        out.control((x, y, w, h), self.key, self.on_tap, text=self.label, checked=self.selected)


@dataclass
class Dropdown(_Control):
    """A closed drop-down that shows the current choice. `on_tap` opens the list of choices."""

    choice: str
    description: str
    on_tap: Handler
    key: str = ""
    WIDTH = 160
    HEIGHT = 56

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.fill((x, y + 4, w, 48), "outline", 4, stroke=1)
        out.text(self.choice, x + 16, y + 28, BODY, "on_surface")
        out.icon("menu_down", x + w - 24, y + 28, "on_surface_variant")
        out.control((x, y, w, h), self.key, self.on_tap, text=self.choice, description=self.description)


@dataclass
class Slider(_Control):
    """A slider for a value from 0 to 1, set by a tap or by where a drag ends."""

    description: str
    value: float
    on_change: Callable[[float], object]
    _: KW_ONLY
    key: str = ""

    INSET = 0.05
    """The fraction of the width at either end that lies beyond the track, where a touch gives 0 or 1."""

    @staticmethod
    def reading(description: str, value: float) -> str:
        """The description of a slider's element. Only the very ends read 0% and 100%."""
        return f"{description}, {value if value in (0, 1) else min(max(value, 0.01), 0.99):.0%}"

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        start, length, middle = x + self.INSET * w, (1 - 2 * self.INSET) * w, y + h / 2
        out.fill((start, middle - 2, length, 4), "outline_variant", 2)
        out.fill((start, middle - 2, length * self.value, 4), "primary", 2)
        out.disc(start + length * self.value, middle, 20, "primary", on=None)
        density = out.density

        def touch(point: Point) -> None:
            self.on_change(min(max((point[0] / density - start) / length, 0.0), 1.0))

        if bounds := out.visible((x, y, w, h)):
            out.scene.elements.append(Element("", self.reading(self.description, self.value), bounds, True))
            out.scene.targets.append(Target(bounds, self.key, touch=touch, drag=lambda _, end: touch(end)))


@dataclass
class Meter(Widget):
    """A progress bar, filled to a fraction from 0 to 1."""

    share: float
    HEIGHT = 8

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.fill((x, y, w, 8), "container_highest", 4)
        out.fill((x, y, w * self.share, 8), "primary", 4, on=None)
