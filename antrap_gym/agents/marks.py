"""Elements for a model that acts by index: a list of them, and a screenshot with their numbers."""

import json
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from antrap_gym.observations import Bounds, Element, Frame, area, intersect

_FLAGS = ("clickable", "editable", "scrollable", "checkable", "checked", "focused")
_COLORS = ("#d81b60", "#1565c0", "#2e7d32", "#e65100", "#6a1b9a")


def listing(elements: Sequence[Element], *, bounds: bool) -> str:
    lines = ["Elements on the screen:"]
    for index, element in enumerate(elements):
        entry = {"text": element.text, "description": element.description, "bounds": bounds and element.bounds}
        entry |= {flag: getattr(element, flag) for flag in _FLAGS}
        lines.append(json.dumps({"index": index} | {k: v for k, v in entry.items() if v}, ensure_ascii=False))
    return "\n".join(lines)


def compact_listing(elements: Sequence[Element]) -> str:
    """The elements in few tokens, for a model that sees no screenshot.

    An element with no words keeps its line, which is the only sign that something has been obscured.

    >>> print(compact_listing([Element("", "", (0, 0, 9, 9)), Element("Ann", "Name", (0, 0, 9, 9), editable=True)]))
    Elements on the screen:
    0
    1 "Ann" (Name) editable
    """
    lines = ["Elements on the screen:"]
    for index, element in enumerate(elements):
        words = [_quoted(element.text)] if element.text else []
        words += [f"({_quoted(element.description)[1:-1]})"] if element.description else []
        words += [flag for flag in _FLAGS if getattr(element, flag)]
        lines.append(" ".join([str(index), *words]))
    return "\n".join(lines)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def marked(frame: Frame, elements: Sequence[Element]) -> Frame:
    image = Image.fromarray(frame)
    pen, unit = ImageDraw.Draw(image), max(1, round(min(image.size) / 360))
    font = ImageFont.load_default(10 * unit)
    for index, element in enumerate(elements):
        if area(element.bounds):
            pen.rectangle(element.bounds, outline=_COLORS[index % len(_COLORS)], width=unit)
    tags: list[Bounds] = []
    for index, element in enumerate(elements):
        width, height = round(font.getlength(str(index))) + 2 * unit, 12 * unit
        left, top = element.bounds[:2]
        # Beside a small element, which it would hide; and clear of the numbers of elements with the same corner.
        left = left - width if element.text and not element.clickable and left >= width else left
        while any(area(intersect((left, top, left + width, top + height), tag)) for tag in tags):
            left += width
        tags.append((left, top, left + width, top + height))
        pen.rectangle(tags[-1], fill=_COLORS[index % len(_COLORS)])
        pen.text((left + unit, top), str(index), "white", font)
    return np.asarray(image)
