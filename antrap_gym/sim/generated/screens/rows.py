"""A record as a row, a card or a cell of a grid."""

from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

from antrap_gym.observations import Point, contains
from antrap_gym.sim.generated.records import AppRecord, RecordKind
from antrap_gym.sim.generated.schema import Schema
from antrap_gym.sim.generated.screens.base import row_key
from antrap_gym.ui.basic import Badge, Box, Column, Icon, Row, Text
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.scene import Handler, Target
from antrap_gym.ui.theme import BODY, SMALL, SUBTITLE, WHITE, Color, tone

_SWIPE = 80
"""The least length of a swipe that deletes, in dp."""


def row_texts(schema: Schema, kind: RecordKind, entry: AppRecord) -> tuple[str, str, str]:
    """The title, the details and the text at the right. A list always shows its records' choice and number."""
    if kind is not schema.records:
        return entry.title, entry.values[1], ""
    number = kind.field("number")
    choice, amount = kind.value(entry, kind.field("choice")), number.shown(kind.value(entry, number))
    if schema.looks.number == "trailing" or schema.structure.layout == "grid":
        return entry.title, choice, amount
    return entry.title, " · ".join(filter(None, (choice, amount))), ""


def _color(schema: Schema, entry: AppRecord) -> Color:
    return tone(0.52, 0.11, (schema.hue + crc32(entry.title.encode()) % 7 * 24 - 72) % 360)


@dataclass
class ColorBlock(Widget):
    """A coloured block with an icon, in place of a photo."""

    color: Color
    icon: str
    size: tuple[float, float]
    radius: float

    def width(self) -> float:
        return self.size[0]

    def height(self, width: float) -> float:
        return self.size[1]

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.fill((x, y, w, h), self.color, min(self.radius, w / 2))
        if self.icon:
            out.icon(self.icon, x + w / 2, y + h / 2, WHITE, min(h / 2, 56), on=self.color)


@dataclass
class Swipeable(Widget):
    """A row that acts on a swipe to the left. Other swipes move its list."""

    row: Widget
    on_swipe: Handler

    def parts(self) -> Sequence[Widget]:
        return (self.row,)

    def height(self, width: float) -> float:
        return self.row.height(width)

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        scroller, least = out.scene.scrollers[-1], _SWIPE * out.density

        def drag(start: Point, end: Point) -> None:
            left, up = start[0] - end[0], start[1] - end[1]
            if abs(up) >= abs(left) and contains(scroller.bounds, start):
                scroller.move(up)
            elif left >= least:
                self.on_swipe()

        if bounds := out.visible((x, y, w, h)):
            out.scene.targets.append(Target(bounds, drag=drag))
        self.row.place(out, x, y, w, h)


def _leading(schema: Schema, kind: RecordKind, entry: AppRecord) -> Widget | None:
    style, color = schema.looks.leading, _color(schema, entry)
    if style == "letter":
        return Badge(color, WHITE, letter=entry.title[:1])
    if style == "tile":
        return ColorBlock(color, kind.icon, (52, 52), schema.looks.radius / 2)
    if style == "stripe":
        return ColorBlock(color, "", (5, 40), 2)
    return Icon(kind.icon, "primary") if style else None


def record_row(
    schema: Schema, kind: RecordKind, entry: AppRecord, on_tap: Handler | None, checkbox: Widget | None = None
) -> Box:
    """The part of a row that takes taps, without the margin of a card."""
    (title, details, amount), looks, layout = row_texts(schema, kind, entry), schema.looks, schema.structure.layout
    heading = Text(title, SUBTITLE if looks.radius > 4 else BODY, wrap=True)
    below = Text(details, SMALL, "on_surface_variant", wrap=True) if details else None
    right = Text(amount, SUBTITLE, "primary") if amount else None
    content: Widget
    if layout == "grid":
        picture = ColorBlock(_color(schema, entry), kind.icon, (0, 64), looks.radius / 2)
        facts = Row(Column(below, right).grow(), checkbox)
        content = Column(picture if looks.leading in ("tile", "letter") else None, heading, facts, gap=4)
    else:
        content = Row(_leading(schema, kind, entry), Column(heading, below).grow(), right, checkbox, gap=12)
    fill = looks.card if layout in ("cards", "grid") else None
    return Box(content, (14, 12), fill=fill, radius=looks.radius, on_tap=on_tap, key=row_key(entry.id))
