"""Drawings made of straight strokes, and the canvas on which they are drawn by touch."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from antrap_gym.observations import Element, Frame, Point, Size, intersect
from antrap_gym.ui.basic import PHONE_WIDTH
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.pictures import decode
from antrap_gym.ui.scene import Handler, Target
from antrap_gym.ui.theme import RGB, WHITE, contrasting

Spot = tuple[float, float]
"""A point of a drawing, as fractions of its width and height."""


class Stroke(NamedTuple):
    """A line with round ends; a dot if it ends where it starts."""

    start: Spot
    end: Spot
    color: RGB | None
    """The colour, or None for the eraser, which paints the background colour."""
    width: float = 0.02
    """The thickness, as a fraction of the drawing's width."""


class Drawing(NamedTuple):
    strokes: tuple[Stroke, ...] = ()
    ground: RGB = WHITE
    picture: bytes = b""
    """An image file that lies beneath the strokes."""

    def image(self, size: Size) -> Image.Image:
        """The drawing as an image. Edges are not smoothed, so every pixel has a chosen colour."""
        if self.picture and (picture := decode(self.picture)) and max(picture.size) <= 50 * min(picture.size):
            image = ImageOps.pad(picture, size, Image.Resampling.NEAREST, self.ground)
        else:
            image = Image.new("RGB", size, self.ground)
        pen = ImageDraw.Draw(image)
        for start, end, color, width in self.strokes:
            ends, radius = [(x * size[0], y * size[1]) for x, y in (start, end)], width * size[0] / 2
            pen.line(ends, color or self.ground, max(1, round(2 * radius)))
            for x, y in ends:
                pen.ellipse((x - radius, y - radius, x + radius, y + radius), color or self.ground)
        return image


@lru_cache(maxsize=4)
def _frame(drawing: Drawing, size: Size) -> Frame:
    return np.asarray(drawing.image(size))


@dataclass
class Canvas(Widget):
    """A drawing area, as large as fits. A swipe makes a stroke and a tap a dot. Its key is its description."""

    drawing: Drawing
    on_stroke: Callable[[Spot, Spot], object]
    _: KW_ONLY
    aspect: float = 1
    """The ratio of height to width."""
    key: str = "Canvas"

    def height(self, width: float) -> float:
        return self.aspect * min(width, PHONE_WIDTH)

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        outer, out.clip = out.clip, intersect(out.clip, out.pixels((x - 1, y - 1, w + 2, h + 2)))
        # The keyboard covers the canvas, and does not shrink it.
        width = w if out.state.keyboard else max(min(w, h / self.aspect), 48)
        x, w, h = x + (w - width) / 2, width, width * self.aspect
        left, top, right, bottom = out.pixels((x, y, w, h))
        out.fill((x - 1, y - 1, w + 2, h + 2), "outline")
        out.picture(x, y, partial(_frame, self.drawing, (right - left, bottom - top)))

        def stroke(*ends: Point) -> None:
            spots = [((px - left) / (right - left), (py - top) / (bottom - top)) for px, py in ends]
            self.on_stroke(spots[0], spots[-1])

        if bounds := out.visible((x, y, w, h)):
            out.scene.elements.append(Element("", self.key, bounds, True))
            out.scene.targets.append(Target(bounds, self.key, touch=stroke, drag=stroke))
        out.clip = outer


@dataclass
class Swatch(Widget):
    """A patch of colour. Its key is its description."""

    color: RGB
    key: str = ""
    on_tap: Handler | None = None
    _: KW_ONLY
    chosen: bool | None = None
    radius: float = 20
    WIDTH = HEIGHT = 48

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        x, y = x + w / 2, y + h / 2
        out.fill((x - 20, y - 20, 40, 40), "outline", self.radius)
        out.fill((x - 19, y - 19, 38, 38), self.color, max(self.radius - 1, 0), on=None)
        if self.chosen:
            out.icon("check", x, y, contrasting(self.color), on=self.color)
        out.control((x - 24, y - 24, 48, 48), self.key, self.on_tap, description=self.key, checked=self.chosen)
