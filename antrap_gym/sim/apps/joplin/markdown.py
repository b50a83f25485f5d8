"""The viewer's Markdown: headings, lists, checklists, quotes and rules, a line at a time."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Literal, NamedTuple

from antrap_gym.ui.basic import Box, Divider, Gap, Row, Text
from antrap_gym.ui.controls import Checkbox
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.theme import BODY, SUBTITLE, Style

_HEADINGS = (Style(24, 32, 700), Style(20, 28, 700), Style(17, 24, 700))
_CHECKBOX = re.compile(r"[-*+] +\[([ xX])\] +(\S.*)")
_EMPHASIS = re.compile(r"(\*\*|[*`])(\S(?:[^*`]*\S)?)\1")


class Line(NamedTuple):
    number: int
    """Its place in the body, counting blank lines."""
    kind: Literal["text", "heading", "item", "box", "quote", "rule", "blank"]
    text: str = ""
    mark: str = ""
    """The heading's hashes, the item's bullet or number, or "x" in a ticked box."""


def _line(number: int, source: str) -> Line:
    if not source or re.fullmatch(r"-{3,}|\*{3,}", source):
        return Line(number, "rule" if source else "blank")
    if match := _CHECKBOX.fullmatch(source):
        return Line(number, "box", match[2], match[1].strip().lower())
    if match := re.fullmatch(r"(#{1,6}) +(.+)", source):
        return Line(number, "heading", match[2], match[1])
    if match := re.fullmatch(r"([-*+]|\d{1,3}\.) +(.+)", source):
        return Line(number, "item", match[2], match[1] if match[1].endswith(".") else "•")
    return Line(number, "quote", source[1:].strip()) if source.startswith(">") else Line(number, "text", source)


@lru_cache(maxsize=128)
def parse(body: str) -> tuple[Line, ...]:
    lines = (_line(number, source.strip()) for number, source in enumerate(body.split("\n")))
    return tuple(line._replace(text=_EMPHASIS.sub(r"\2", line.text)) for line in lines)


def toggled(body: str, number: int) -> str:
    """The body after a tap on the checkbox of a line."""
    lines = body.split("\n")
    lines[number] = re.sub(r"\[([ xX])\]", lambda box: "[x]" if box[1] == " " else "[ ]", lines[number], count=1)
    return "\n".join(lines)


def line_key(line: Line) -> str:
    return f"line {line.number}"


def tick_key(line: Line) -> str:
    return f"tick {line.number}"


class _Marked(Widget):
    """Text that hangs from a bullet or number, or from the bar of a quote."""

    def __init__(self, line: Line) -> None:
        self.mark = line.mark
        self.text = Text(line.text, BODY, "on_surface" if line.mark else "on_surface_variant", wrap=True)

    def height(self, width: float) -> float:
        return self.text.height(width - 32)

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        if self.mark:
            out.text(self.mark, x + 22, y + BODY.line / 2, SUBTITLE, "on_surface_variant", align=1)
        else:
            out.fill((x + 14, y, 4, h), "outline_variant")
        self.text.place(out, x + 32, y, w - 32, h)


def render(line: Line, on_tick: Callable[[int], object]) -> Widget:
    key = line_key(line)
    if line.kind in ("blank", "rule"):
        return Gap(12) if line.kind == "blank" else Box(Divider(), (16, 4))
    if line.kind == "heading":
        return Box(Text(line.text, _HEADINGS[min(len(line.mark), 3) - 1], wrap=True), (16, 6), key=key)
    if line.kind == "box":
        box = Checkbox(line.text, bool(line.mark), partial(on_tick, line.number), key=tick_key(line))
        label = Text(line.text, BODY, "outline" if line.mark else "on_surface", wrap=True)
        return Box(Row(box, label.grow()), (4, 0), key=key)
    return Box(Text(line.text, wrap=True) if line.kind == "text" else _Marked(line), (16, 2), key=key)
