"""The layout pass: widgets place themselves in dp, and a `Layout` records the scene in pixels."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from antrap_gym.observations import Bounds, Frame, Size
from antrap_gym.ui import marks, paint
from antrap_gym.ui.scene import Handler, Scene, Target, UiState
from antrap_gym.ui.skin import PLAIN, Skin
from antrap_gym.ui.theme import RGB, Color, Style, Theme, palette

Rect = marks.Rect

INHERIT = ""
"""The value of `on` that means the enclosing surface's colour. `None` means that the background is not flat."""


class Widget:
    """A part of a screen that has a size and can place itself. Widgets are rebuilt from state for each layout."""

    key: str = ""
    """The name by which solvers and tests find it."""
    flex: float = 0
    """The widget's share of the spare space in a row or column; with 0 it keeps its own size."""
    WIDTH: ClassVar[float] = 0
    HEIGHT: ClassVar[float] = 0
    """The size in dp, for a class that does not override `width` or `height`."""

    def width(self) -> float:
        return self.WIDTH

    def height(self, width: float) -> float:
        return self.HEIGHT

    def place(self, out: "Layout", x: float, y: float, w: float, h: float) -> None:
        """Draw within the given rectangle, and declare elements and touch targets."""

    def parts(self) -> Sequence["Widget | None"]:
        return ()

    def has(self, key: str) -> bool:
        if self.key == key:
            return True
        for part in self.parts():  # noqa: SIM110  # The solver asks this of every row, and any() takes twice as long.
            if part and part.has(key):
                return True
        return False

    def grow(self, flex: float = 1) -> "Widget":
        self.flex = flex
        return self


class _Surface:
    __slots__ = ("ground", "out", "outer")

    def __init__(self, out: "Layout", ground: RGB | None) -> None:
        self.out, self.ground = out, ground

    def __enter__(self) -> None:
        self.outer, self.out.ground = self.out.ground, self.ground

    def __exit__(self, *error: object) -> None:
        self.out.ground = self.outer


class Layout:
    def __init__(self, size: Size, density: float, theme: Theme, state: UiState, skin: Skin = PLAIN) -> None:
        self.scene = Scene(size)
        self.density = density
        self.width, self.height = size[0] / density, size[1] / density
        self.theme, self.skin = theme, skin
        self.state = state
        self.clip: Bounds = (0, 0, *size)
        self.ground: RGB | None = None
        self._palette = palette(theme)

    def finish(self) -> Scene:
        """Give up the scene. Its handlers may hold this layout, and such a cycle would wait for the collector."""
        scene = self.scene
        del self.scene
        return scene

    def color(self, color: Color) -> RGB:
        return self._palette[color] if isinstance(color, str) else color

    def _on(self, on: Color | None) -> RGB | None:
        return None if on is None else self.color(on)

    def pixels(self, rect: Rect) -> Bounds:
        return marks.pixels(rect, self.density)

    def surface(self, rect: Rect, color: Color, radius: float = 0, *, floating: bool = False) -> _Surface:
        """Fill `rect` as the background of what is placed inside. A floating one hides what it covers."""
        if floating:
            self.cover(rect)
        self.fill(rect, color, radius, on=None if floating else INHERIT)
        return _Surface(self, self.color(color))

    def highlight(self, rect: Rect, selected: bool | None) -> _Surface:
        """The surface of a list row, which is filled only if the row is selected."""
        return self.surface(rect, "secondary_container") if selected else _Surface(self, self.ground)

    def cover(self, rect: Rect) -> None:
        """Block touches in `rect`, and drop the elements whose centres it hides."""
        left, top, right, bottom = bounds = self.pixels(rect)
        self.scene.elements = [
            e
            for e in self.scene.elements
            if not (top <= (e.bounds[1] + e.bounds[3]) // 2 < bottom and left <= e.center[0] < right)
        ]
        self.scene.targets.append(Target(bounds, opaque=True))

    def modal(self, dismiss: Handler | None, *, dim: bool = True) -> None:
        """Start a layer that hides everything so far from touches and elements; a tap beside it dismisses."""
        scene = self.scene
        scene.elements, scene.scrollers, scene.rules = [], [], None
        scene.targets = [Target(self.clip, tap=dismiss, opaque=True)]
        self.ground = None
        if dim:
            scene.ops.append((paint.scrim, self.clip))

    def fill(
        self, rect: Rect, color: Color, radius: float = 0, *, stroke: float = 0, on: Color | None = INHERIT
    ) -> None:
        ground = self.ground if on == INHERIT else self._on(on)
        rgb = self._palette[color] if isinstance(color, str) else color
        self.scene.ops.append(marks.fill(self.density, self.clip, rect, rgb, radius, stroke, ground))

    def disc(
        self, x: float, y: float, diameter: float, color: Color, *, stroke: float = 0, on: Color | None = INHERIT
    ) -> None:
        """Draw a circle centred on (x, y)."""
        radius = diameter / 2
        self.fill((x - radius, y - radius, diameter, diameter), color, radius, stroke=stroke, on=on)

    def icon(
        self, name: str, x: float, y: float, color: Color, size: float = 24, *, on: Color | None = INHERIT
    ) -> None:
        """Draw an icon centred on (x, y)."""
        ground = self.ground if on == INHERIT else self._on(on)
        self.scene.ops.append(marks.icon(self.density, self.clip, name, x, y, self.color(color), size, ground))

    def text(
        self, text: str, x: float, y: float, style: Style, color: Color, *, align: float = 0, on: Color | None = INHERIT
    ) -> None:
        """Draw one line, with no element, centred on y. `align` is 0 to start at x, 0.5 to centre, 1 to end."""
        if text:
            ink, ground = self.color(color), self.ground if on == INHERIT else self._on(on)
            style = self.skin.sized(style)
            self.scene.ops.append(marks.text(self.density, self.clip, text, x, y, style, ink, align, ground))

    def picture(self, x: float, y: float, source: Callable[[], Frame]) -> None:
        """Draw an image. `source` is called only if the scene is rendered."""
        self.scene.ops.append((paint.picture, self.clip, round(x * self.density), round(y * self.density), source))

    def label(
        self, text: str, x: float, y: float, room: float, style: Style, color: Color, *, align: float = 0
    ) -> None:
        """Draw one line of text with its top at y, cut short to fit `room`, and add its element."""
        if text:
            ink, style = self.color(color), self.skin.sized(style)
            op, element = marks.label(self.density, self.clip, text, x, y, room, style, ink, align, self.ground)
            if op:
                self.scene.ops.append(op)
            if element:
                self.scene.elements.append(element)

    def visible(self, rect: Rect, least: float = 8) -> Bounds | None:
        """The part of `rect` within the clip, or None if that is less than `least` dp high."""
        return marks.visible(self.density, self.clip, rect, least)

    def control(
        self,
        rect: Rect,
        key: str,
        tap: Handler | None,
        *,
        hold: Handler | None = None,
        text: str = "",
        description: str = "",
        checked: bool | None = None,
    ) -> None:
        """Add an element and its touch target."""
        if element := marks.control(self.density, self.clip, rect, text, description, tap is not None, checked):
            self.scene.elements.append(element)
            self.scene.targets.append(Target(element.bounds, key, tap, hold))
