"""Measuring text in dp, and the coverage masks of text and icons. Fonts never come from the host."""

from functools import cache, lru_cache
from itertools import accumulate
from operator import add
from typing import NamedTuple

import fontpkg_roboto
import numpy as np
from fonticon_mdi7 import MDI7
from PIL import Image, ImageDraw, ImageFont

from antrap_gym.observations import Frame
from antrap_gym.ui.theme import Style

ICONS = str(MDI7.__font_file__)
ROBOTO = str(fontpkg_roboto.ROOT / "files" / "Roboto[wdth,wght].ttf")
_UNITS = 2048
ASCENT = 0.342
"""The distance from the middle of a line down to its baseline, in font sizes."""


class Mask(NamedTuple):
    """An alpha mask (0 to 255), and the offset of its top left corner from the point where it is drawn."""

    alpha: Frame
    left: int = 0
    top: int = 0


@lru_cache(maxsize=128)
def _font(pixels: int, weight: int) -> ImageFont.FreeTypeFont:
    # The basic engine is in every build of Pillow, so all machines place glyphs alike.
    font = ImageFont.truetype(ROBOTO, pixels, layout_engine=ImageFont.Layout.BASIC)
    font.set_variation_by_axes([weight if axis["name"] == b"Weight" else 100 for axis in font.get_variation_axes()])
    return font


def _printable(character: str) -> str:
    return " " if character < " " or character.isspace() else character


class _Advances(dict[str, float]):
    """The widths of one weight's characters, in font sizes."""

    def __init__(self, weight: int) -> None:
        self.weight = weight

    def __missing__(self, character: str) -> float:
        advance = _font(_UNITS, self.weight).getlength(_printable(character)) / _UNITS
        if len(self) >= 8192:
            self.clear()
        self[character] = advance
        return advance


_advances = lru_cache(maxsize=16)(_Advances)


def offsets(text: str, style: Style) -> list[float]:
    """The x offset in dp at which each character starts, and at which the last one ends."""
    advances, size = _advances(style.weight), style.size
    return list(accumulate([advances[character] * size for character in text], initial=0.0))


@lru_cache(maxsize=8192)
def measure(text: str, style: Style) -> float:
    return offsets(text, style)[-1]


def _fitting(text: str, start: int, style: Style, width: float) -> int:
    """The end of the longest run from `start` that fits in `width`."""
    room, advances = width / style.size + 1e-6, _advances(style.weight)
    for index in range(start, len(text)):
        room -= advances[character := text[index]]
        if room < 0 or character == "\n":
            return index
    return len(text)


@lru_cache(maxsize=8192)
def ellipsize(text: str, style: Style, width: float) -> str:
    if _fitting(text, 0, style, width) == len(text):
        return text
    return text[: _fitting(text, 0, style, width - measure("…", style))].rstrip() + "…"


@lru_cache(maxsize=1024)
def wrap(text: str, style: Style, width: float) -> tuple[tuple[int, str], ...]:
    """The lines of `text`, each with the position at which it starts. Lines break at spaces if they can."""
    lines: list[tuple[int, str]] = []
    start = 0
    while True:
        end = _fitting(text, start, style, width)
        if end == len(text):
            return (*lines, (start, text[start:]))
        gap = end if text[end] == "\n" else text.rfind(" ", start + 1, end + 1)
        end = gap if gap >= 0 else max(end, start + 1)
        lines.append((start, text[start:end]))
        start = end + (gap >= 0)


def _render(font: ImageFont.FreeTypeFont, character: str, anchor: str) -> Mask:
    left, top, right, bottom = map(int, font.getbbox(character, anchor=anchor))
    image = Image.new("L", (max(right - left, 1), max(bottom - top, 1)))
    ImageDraw.Draw(image).text((-left, -top), character, fill=255, font=font, anchor=anchor)
    return Mask(np.asarray(image), left, top)


class _Glyph(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int
    ink: Frame
    """The mask without the empty columns at its sides, so that it seldom overlaps the next glyph."""
    ink_left: int


@lru_cache(maxsize=8192)
def _glyph(character: str, pixels: int, weight: int) -> _Glyph:
    alpha, left, top = _render(_font(pixels, weight), _printable(character), "ls")
    inked = np.flatnonzero(alpha.any(axis=0)).tolist() or [0, -1]
    ink = alpha[:, inked[0] : inked[-1] + 1].copy()
    return _Glyph(left, top, left + alpha.shape[1], top + len(alpha), ink, left + inked[0])


@lru_cache(maxsize=256)
def text_mask(text: str, style: Style, density: float) -> Mask:
    """The mask of one line of text, anchored at the left end of its baseline and built from cached glyphs."""
    pixels, weight = max(1, round(style.size * density)), style.weight
    lefts, tops, rights, bottoms, inks, ink_lefts = zip(*[_glyph(one, pixels, weight) for one in text], strict=True)
    pens = [round(x * density) for x in offsets(text, style)[:-1]]
    left, top = min(map(add, pens, lefts)), min(tops)
    line = np.zeros((max(bottoms) - top, max(map(add, pens, rights)) - left), np.uint8)
    inked = 0
    for pen, ink, ink_left, upper, lower in zip(pens, inks, ink_lefts, tops, bottoms, strict=True):
        if width := ink.shape[1]:
            x = pen + ink_left - left
            cell = slice(upper - top, lower - top), slice(x, x + width)
            line[cell] = ink if x >= inked else np.maximum(line[cell], ink)
            inked = max(inked, x + width)
    return Mask(line, left, top)


@cache
def icon_character(name: str) -> str:
    """The code point of a Material Design icon."""
    return str(getattr(MDI7, name))[-1]


@lru_cache(maxsize=512)
def icon_mask(character: str, pixels: int) -> Mask:
    """The mask of an icon, anchored at its centre."""
    font = ImageFont.truetype(ICONS, max(1, pixels), layout_engine=ImageFont.Layout.BASIC)
    return _render(font, character, "mm")
