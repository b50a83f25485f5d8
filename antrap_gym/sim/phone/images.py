"""Real image files for tasks and the camera: simple scenes, and pages of text in our own font.

Each holds a `files.label` of what it shows, so a task's fingerprint does not depend on the encoder's build.
"""

import io
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, PngImagePlugin

from antrap_gym.observations import Size
from antrap_gym.sim.phone.files import label
from antrap_gym.ui import fonts
from antrap_gym.ui.theme import RGB, WHITE, Style, tone

LOOKS = 8
"""The number of ways in which each subject is drawn."""
_PAGE_WIDTH, _MARGIN = 720, 36
_PRINT, _HEADING = Style(28, 42), Style(38, 64, 600)


class _Painter:
    """A canvas at double size, for smooth edges. The middle square, which a thumbnail keeps, runs from -50 to 50."""

    def __init__(self, size: Size, look: int) -> None:
        self.image = Image.new("RGB", (2 * size[0], 2 * size[1]), tone(0.88, 0.06, (235, 60, 210, 20)[look % 4]))
        self._draw, self._unit = ImageDraw.Draw(self.image), min(size) / 50
        self._flip, self._shift = (1, -1)[look % 2], 3 * (look % 3 - 1)
        self.accent = tone(0.62, 0.17, 25 + 45 * look)

    def _points(self, numbers: Sequence[float]) -> list[tuple[float, float]]:
        middle = self.image.width / 2, self.image.height / 2
        return [
            (middle[0] + self._flip * (x + self._shift) * self._unit, middle[1] + y * self._unit)
            for x, y in zip(numbers[::2], numbers[1::2], strict=True)
        ]

    def shape(self, color: RGB, *corners: float) -> None:
        self._draw.polygon(self._points(corners), color)

    def box(self, color: RGB, left: float, top: float, right: float, bottom: float) -> None:
        self.shape(color, left, top, right, top, right, bottom, left, bottom)

    def oval(self, color: RGB, x: float, y: float, across: float, down: float = 0) -> None:
        ((x, y),), across, down = self._points((x, y)), across * self._unit, (down or across) * self._unit
        self._draw.ellipse((x - across, y - down, x + across, y + down), color)

    def land(self, color: RGB, horizon: float) -> None:
        self.oval((255, 226, 120), 36, -36, 7)
        self.box(color, -99, horizon, 99, 99)


_GRASS, _LEAF, _WOOD, _LIGHT = (124, 179, 96), (56, 128, 66), (112, 76, 50), (255, 236, 160)


def _sailboat(c: _Painter) -> None:
    c.land((52, 122, 190), 14)
    c.box(_WOOD, -1, -38, 1, 18)
    c.shape(WHITE, 3, -36, 3, 12, 30, 12)
    c.shape(c.accent, -3, -28, -3, 12, -24, 12)
    c.shape(_WOOD, -32, 16, 34, 16, 22, 29, -22, 29)


def _mountain(c: _Painter) -> None:
    c.land(_GRASS, 30)
    c.shape((140, 146, 166), 0, 30, 32, -10, 72, 30)
    c.shape((96, 104, 128), -60, 30, -8, -36, 44, 30)
    c.shape(WHITE, -8, -36, 8, -16, -1, -20, -8, -12, -15, -20, -24, -16)
    for x in (-38, -28, 30):
        c.shape(_LEAF, x, 20, x + 6, 40, x - 6, 40)


def _house(c: _Painter) -> None:
    c.land(_GRASS, 22)
    c.box(_WOOD, -20, -32, -13, -12)
    c.box((248, 240, 224), -27, -6, 27, 32)
    c.shape(c.accent, -35, -5, 0, -34, 35, -5)
    c.box(_WOOD, -6, 10, 6, 32)
    for x in (-22, 11):
        c.box((110, 170, 220), x, 3, x + 11, 15)


def _balloon(c: _Painter) -> None:
    c.land(_GRASS, 44)
    c.shape(c.accent, -20, 0, 20, 0, 6, 20, -6, 20)
    for color, across in ((c.accent, 25), (_LIGHT, 16), (c.accent, 7)):
        c.oval(color, 0, -15, across, 26)
    for x in (-5, 4):
        c.box(_WOOD, x, 20, x + 1, 28)
    c.box(_WOOD, -6, 27, 6, 36)


def _flower(c: _Painter) -> None:
    c.land(_GRASS, 36)
    c.box(_LEAF, -1.5, 0, 1.5, 44)
    c.oval(_LEAF, 11, 25, 11, 4)
    for x, y in ((16, 0), (8, 14), (-8, 14), (-16, 0), (-8, -14), (8, -14)):
        c.oval(c.accent, x, y - 14, 9.5)
    c.oval((255, 208, 60), 0, -14, 9)


def _skyline(c: _Painter) -> None:
    c.land((84, 86, 96), 38)
    for number, top in enumerate((4, -16, -38, -4, -22, 8)):
        left = 19 * number - 57
        c.box((70 + 22 * (number % 2), 80 + 20 * (number % 2), 118), left, top, left + 17, 38)
        for y in range(top + 4, 32, 9):
            for x in (left + 3, left + 10):
                c.box(_LIGHT, x, y, x + 4, y + 5)


def _face(c: _Painter) -> None:
    c.oval(c.accent, 0, 66, 44, 42)
    c.oval(_WOOD, 0, -12, 26, 28)
    c.oval((226, 176, 140), 0, -2, 22, 27)
    for x in (-8, 8):
        c.oval((40, 36, 36), x, -6, 2.5)
    c.oval((170, 80, 76), 0, 12, 7, 2.5)


_PAINTERS: dict[str, Callable[[_Painter], None]] = {
    "sailboat": _sailboat,
    "mountain": _mountain,
    "house": _house,
    "hot-air balloon": _balloon,
    "flower": _flower,
    "city skyline": _skyline,
    "face": _face,
}
SUBJECTS = tuple(_PAINTERS)[:-1]
"""The subjects of photos, apart from "face". Each can follow "a", and no scene shows two."""


def _encoded(image: Image.Image, comment: str, *, png: bool = False) -> bytes:
    out = io.BytesIO()
    if png:
        notes = PngImagePlugin.PngInfo()
        notes.add_text("Comment", comment)
        image.save(out, "PNG", pnginfo=notes, compress_level=1)
    else:
        image.save(out, "JPEG", comment=comment, quality=85)
    return out.getvalue()


@lru_cache(maxsize=128)
def scene(subject: str, look: int, size: Size = (480, 360), note: str = "") -> bytes:
    """A JPEG of a subject, in one of its `LOOKS`. The note goes into its comment."""
    _PAINTERS[subject](canvas := _Painter(size, look))
    return _encoded(canvas.image.reduce(2), f"{label(subject, look, size, note)} {note}")


@lru_cache(maxsize=32)
def page(heading: str, *lines: str, png: bool = False) -> bytes:
    """A JPEG or PNG of a sheet of paper. A long line wraps, and what follows a tab in a line is set to the right."""
    room = _PAGE_WIDTH - 2 * _MARGIN
    rows = [(text, _HEADING) for _, text in fonts.wrap(heading, _HEADING, room)]
    rows += [(text, _PRINT) for line in lines for _, text in fonts.wrap(line, _PRINT, room)]
    ink = np.zeros((max(_PAGE_WIDTH, round(sum(style.line for _, style in rows)) + 2 * _MARGIN), _PAGE_WIDTH), np.uint8)
    top = float(_MARGIN)
    for row, style in rows:
        left, _, right = row.partition("\t")
        for text, x in ((left, _MARGIN), (right, _MARGIN + room - fonts.measure(right, style))):
            if text:
                alpha, dx, dy = fonts.text_mask(text, style, 1)
                x, y = round(x) + dx, round(top + style.size) + dy
                ink[y : y + alpha.shape[0], x : x + alpha.shape[1]] |= alpha
        top += style.line
    # Pure white paper would have no edge among other thumbnails.
    return _encoded(Image.fromarray(np.clip(~ink, 24, 234)), label(heading, lines, png), png=png)
