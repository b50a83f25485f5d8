"""Conversion of shapes and text in dp to drawing operations and elements.

From one step to the next most of a screen stays where it was, so these are cached. Each is a pure function of
its arguments and returns immutable values, so no entry can go stale.
"""

from functools import lru_cache

from antrap_gym.observations import Bounds, Element, intersect
from antrap_gym.ui import fonts, paint
from antrap_gym.ui.theme import RGB, Style

Rect = tuple[float, float, float, float]
"""x, y, width and height in dp."""

_cached = lru_cache(maxsize=4096)


def pixels(rect: Rect, density: float) -> Bounds:
    x, y, w, h = rect
    return round(x * density), round(y * density), round((x + w) * density), round((y + h) * density)


def visible(density: float, clip: Bounds, rect: Rect, least: float) -> Bounds | None:
    bounds = intersect(pixels(rect, density), clip)
    return bounds if bounds[0] < bounds[2] and bounds[3] - bounds[1] >= least * density else None


@_cached
def fill(
    density: float, clip: Bounds, rect: Rect, color: RGB, radius: float, stroke: float, ground: RGB | None
) -> paint.Op:
    if not (radius or stroke):
        return paint.rectangle, clip, pixels(rect, density), color
    outline = max(1, round(stroke * density)) if stroke else 0
    return paint.rounded, clip, pixels(rect, density), round(radius * density), outline, color, ground


@_cached
def icon(
    density: float, clip: Bounds, name: str, x: float, y: float, color: RGB, size: float, ground: RGB | None
) -> paint.Op:
    shape = fonts.icon_mask, fonts.icon_character(name), round(size * density)
    return paint.stamp, clip, round(x * density), round(y * density), shape, color, ground


def _text(
    density: float,
    clip: Bounds,
    words: str,
    x: float,
    y: float,
    style: Style,
    color: RGB,
    align: float,
    ground: RGB | None,
) -> paint.Op:
    left, baseline = x - align * fonts.measure(words, style) if align else x, y + fonts.ASCENT * style.size
    shape = fonts.text_mask, words, style, density
    return paint.stamp, clip, round(left * density), round(baseline * density), shape, color, ground


text = _cached(_text)


@_cached
def label(
    density: float,
    clip: Bounds,
    words: str,
    x: float,
    y: float,
    room: float,
    style: Style,
    color: RGB,
    align: float,
    ground: RGB | None,
) -> tuple[paint.Op | None, Element | None]:
    shown = fonts.ellipsize(words, style, room)
    width = fonts.measure(shown, style)
    left = x + align * (room - width)
    op = _text(density, clip, shown, left, y + style.line / 2, style, color, 0, ground) if shown else None
    # A line that is mostly scrolled away cannot be read, so it is not reported either.
    bounds = visible(density, clip, (left, y, width, style.line), 0.7 * style.line)
    return op, Element(words, "", bounds) if bounds else None


@_cached
def control(
    density: float, clip: Bounds, rect: Rect, words: str, description: str, clickable: bool, checked: bool | None
) -> Element | None:
    if bounds := visible(density, clip, rect, 8):
        return Element(words, description, bounds, clickable, False, False, bool(checked), checked is not None)
    return None
