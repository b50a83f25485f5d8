"""Text, icons and the containers that arrange widgets."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from antrap_gym.observations import Element, Point, intersect
from antrap_gym.ui import fonts
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.scene import Handler, Scroller, Target
from antrap_gym.ui.theme import BODY, Color, Style

PHONE_WIDTH = 412
"""The width of an upright phone, in dp."""
LOW_SCREEN = 480
"""The height in dp below which a screen counts as a phone in landscape."""


@dataclass
class Text(Widget):
    """Text on one line, or wrapped over as many as it needs."""

    text: str
    style: Style = BODY
    color: Color = "on_surface"
    _: KW_ONLY
    wrap: bool = False
    align: float = 0

    def width(self) -> float:
        return fonts.measure(self.text, self.style)

    def height(self, width: float) -> float:
        return self.style.line * (len(fonts.wrap(self.text, self.style, width)) if self.wrap else 1)

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        style = self.style
        if not self.wrap:
            out.label(self.text, x, y + (h - style.line) / 2, w, style, self.color, align=self.align)
            return
        lines = fonts.wrap(self.text, style, w)
        for number, (_, line) in enumerate(lines):
            middle = y + (number + 0.5) * style.line
            if -style.line < middle < out.height + style.line:
                out.text(line, x + self.align * w, middle, style, self.color, align=self.align)
        if self.text and (bounds := out.visible((x, y, w, len(lines) * style.line), 0.7 * style.line)):
            out.scene.elements.append(Element(self.text, "", bounds))


class SquareWidget(Widget):
    size: float

    def width(self) -> float:
        return self.size

    def height(self, width: float) -> float:
        return self.size


@dataclass
class Icon(SquareWidget):
    name: str
    color: Color = "on_surface_variant"
    size: float = 24

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.icon(self.name, x + w / 2, y + h / 2, self.color, self.size)


@dataclass
class Badge(SquareWidget):
    """An icon or a letter on a disc: an avatar, or an app's icon."""

    fill: Color
    ink: Color
    _: KW_ONLY
    icon: str = ""
    letter: str = ""
    size: float = 40

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        x, y = x + w / 2, y + h / 2
        out.disc(x, y, self.size, self.fill)
        if self.icon:
            out.icon(self.icon, x, y, self.ink, 0.58 * self.size, on=self.fill)
        else:
            out.text(self.letter, x, y, Style(self.size / 2, self.size), self.ink, align=0.5, on=self.fill)


@dataclass
class Gap(SquareWidget):
    size: float = 0


class Divider(Widget):
    HEIGHT = 9

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.fill((x, y + 4, w, 1), "outline_variant")


@dataclass
class Box(Widget):
    """Padding around a child, and optionally a filled surface that takes taps."""

    child: Widget
    pad: tuple[float, float] = (0, 0)
    """The horizontal and the vertical padding."""
    _: KW_ONLY
    fill: Color | None = None
    radius: float = 0
    on_tap: Handler | None = None
    on_hold: Handler | None = None
    description: str = ""
    checked: bool | None = None
    key: str = ""

    def parts(self) -> Sequence[Widget]:
        return (self.child,)

    def width(self) -> float:
        return self.child.width() + 2 * self.pad[0]

    def height(self, width: float) -> float:
        return self.child.height(width - 2 * self.pad[0]) + 2 * self.pad[1]

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        side, above = self.pad
        rect = (x, y, w, h)
        if self.on_tap:
            out.control(
                rect, self.key, self.on_tap, hold=self.on_hold, description=self.description, checked=self.checked
            )
        if self.fill is None:
            self.child.place(out, x + side, y + above, w - 2 * side, h - 2 * above)
        else:
            with out.surface(rect, self.fill, self.radius):
                self.child.place(out, x + side, y + above, w - 2 * side, h - 2 * above)


@dataclass
class Turning(Widget):
    """A widget that shows `low` on a phone in landscape, and otherwise `upright`."""

    upright: Widget
    low: Widget

    def height(self, width: float) -> float:
        return self.upright.height(width)

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        (self.low if out.height < LOW_SCREEN else self.upright).place(out, x, y, w, h)


class _Group(Widget):
    def __init__(self, *children: Widget | None, gap: float = 0) -> None:
        self.children = list(filter(None, children))
        self.gap = gap

    def parts(self) -> Sequence[Widget]:
        return self.children

    def _share(self, sizes: list[float], room: float) -> list[float]:
        """The children's sizes after the spare space is divided among the flexible ones."""
        flex = 0.0
        for child in self.children:
            flex += child.flex
        if flex:
            spare = max(0.0, room - sum(sizes) - self.gap * (len(sizes) - 1))
            for place, child in enumerate(self.children):
                if child.flex:
                    sizes[place] += spare * child.flex / flex
        return sizes


class Column(_Group):
    """Children one above another."""

    def width(self) -> float:
        return max((child.width() for child in self.children), default=0)

    def height(self, width: float) -> float:
        return sum([child.height(width) + self.gap for child in self.children]) - self.gap

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        heights = self._share([0 if child.flex else child.height(w) for child in self.children], h)
        for child, height in zip(self.children, heights, strict=True):
            child.place(out, x, y, w, height)
            y += height + self.gap


class Row(_Group):
    """Children side by side, each centred in the row's height."""

    def _widths(self, width: float) -> list[float]:
        return self._share([0 if child.flex else child.width() for child in self.children], width)

    def width(self) -> float:
        return sum(child.width() + self.gap for child in self.children) - self.gap

    def height(self, width: float) -> float:
        return max([c.height(w) for c, w in zip(self.children, self._widths(width), strict=True)] or [0])

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        for child, width in zip(self.children, self._widths(w), strict=True):
            height = child.height(width)
            child.place(out, x, y + (h - height) / 2, width, height)
            x += width + self.gap


class Flow(_Group):
    """Children of one height, wrapped over as many lines as they need."""

    def _spots(self, width: float) -> list[tuple[float, int]]:
        spots, x, line = [], 0.0, 0
        for child in self.children:
            if x and x + child.width() > width:
                x, line = 0, line + 1
            spots.append((x, line))
            x += child.width() + self.gap
        return spots

    def height(self, width: float) -> float:
        return (self._spots(width)[-1][1] + 1) * self.children[0].height(width)

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        height = self.children[0].height(w)
        for child, (left, line) in zip(self.children, self._spots(w), strict=True):
            child.place(out, x + left, y + line * height, child.width(), height)


def centered(child: Widget) -> Widget:
    return Row(Gap().grow(), child, Gap().grow())


def grid(columns: int, cells: Sequence[Widget], gap: float = 0) -> list[Widget]:
    """Rows of equally wide cells, for a `Scroll` or a `Column`."""
    cells = [cell.grow() for cell in (*cells, *(Gap() for _ in range(-len(cells) % columns)))]
    rows = (Row(*cells[start : start + columns], gap=gap) for start in range(0, len(cells), columns))
    return [Box(row, (gap, gap / 2)) for row in rows]


@dataclass
class Tiles(Widget):
    """A `grid` for a `Scroll`. It has `columns` on an upright phone; a wider screen gets more, and not larger cells."""

    columns: int
    cells: Sequence[Widget]
    gap: float = 0

    def parts(self) -> Sequence[Widget]:
        return self.cells

    def rows(self, width: float) -> list[Widget]:
        return grid(max(self.columns, int(self.columns * width / PHONE_WIDTH)), self.cells, self.gap)


class Scroll(_Group):
    """A list that moves by the length of a swipe and clips its rows. A flexible row stretches to fill it."""

    def __init__(self, *children: Widget | None, name: str = "list") -> None:
        super().__init__(*children)
        self.name = name
        self.flex = 1

    def _rows(self, width: float) -> list[Widget]:
        rows: list[Widget] = []
        for child in self.children:
            rows += child.rows(width) if isinstance(child, Tiles) else (child,)
        return rows

    def height(self, width: float) -> float:
        return sum(row.height(width) for row in self._rows(width))

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        self.children = self._rows(w)
        heights = self._share([child.height(w) for child in self.children], h)
        reach = max(0.0, round(sum(heights) - h, 3))
        state, density = out.state, out.density
        offset = min(state.scrolled.get(self.name, 0.0), reach)

        def move(pixels: int) -> None:
            state.scrolled[self.name] = min(max(offset + pixels / density, 0.0), reach)

        def drag(start: Point, end: Point) -> None:
            if abs(end[1] - start[1]) >= abs(end[0] - start[0]):
                move(start[1] - end[1])

        outer, out.clip = out.clip, intersect(out.clip, out.pixels((x, y, w, h)))
        scroller = Scroller(out.clip, [], move)
        out.scene.scrollers.append(scroller)
        if reach and h > 0:
            out.scene.elements.append(Element("", "", out.clip, scrollable=True))
            out.scene.targets.append(Target(out.clip, drag=drag))
        top = y - offset
        for child, height in zip(self.children, heights, strict=True):
            scroller.rows.append((child, round(top * density), round((top + height) * density)))
            if top + height > y and top < y + h:
                child.place(out, x, top, w, height)
            top += height
        # At the end of a list, rounding may leave its last rows a pixel too low, where no swipe could bring them in.
        end, place = round((y + h) * density), len(scroller.rows)
        while offset == reach and place and (row := scroller.rows[place := place - 1])[2] > end:
            scroller.rows[place] = row[0], row[1], end
        if reach and h > 0:
            # Without a scroll bar, a list that is cut off between two rows would look complete.
            thumb = min(max(h * h / (h + reach), 24), h)
            out.fill((x + w - 4, y + (h - thumb) * offset / reach, 3, thumb), "outline_variant")
        out.clip = outer
