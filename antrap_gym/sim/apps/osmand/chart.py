"""The map as a widget. Its ground is drawn in cached tiles, so a frame costs one copy wherever it is panned to."""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from antrap_gym.data import table
from antrap_gym.observations import Bounds, Element, Frame, area, intersect
from antrap_gym.observations import Point as Pixel
from antrap_gym.sim.apps.osmand.places import HERE, KM_A_DEGREE, PLACES, Point
from antrap_gym.ui import fonts
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.scene import Target
from antrap_gym.ui.theme import LABEL, RGB, WHITE, Color

ZOOMS = (14, 28, 56, 112, 224)
"""The dp that a kilometer takes at each level."""
_TILE = 384
_SQUEEZE = math.cos(math.radians(HERE.lat))
"""A degree of longitude here, in degrees of latitude."""
_BLUE: RGB = (35, 110, 235)
# Each by day and by night.
_INKS: dict[str, tuple[RGB, RGB]] = {
    "land": ((241, 237, 226), (32, 37, 44)),
    "woods": ((200, 224, 180), (30, 52, 42)),
    "heights": ((222, 222, 208), (54, 58, 58)),
    "built": ((226, 216, 208), (52, 52, 60)),
    "river": ((150, 198, 232), (40, 74, 112)),
    "lanes": ((255, 255, 255), (88, 92, 100)),
    "highways": ((250, 196, 110), (140, 104, 52)),
}


def _project(point: Sequence[float], scale: float) -> tuple[float, float]:
    """East and south of the phone, with `scale` to a kilometer."""
    return (point[1] - HERE.lon) * _SQUEEZE * KM_A_DEGREE * scale, (HERE.lat - point[0]) * KM_A_DEGREE * scale


class Camera(NamedTuple):
    center: Point = HERE
    zoom: int = 1

    def shifted(self, dx: float, dy: float) -> Point:
        """The point so many dp from the center."""
        degree = KM_A_DEGREE * ZOOMS[self.zoom]
        lat, lon = self.center.lat - dy / degree, self.center.lon + dx / degree / _SQUEEZE
        return Point(round(min(max(lat, -90), 90), 6), round(min(max(lon, -180), 180), 6))

    @classmethod
    def around(cls, points: Sequence[Point], side: float) -> "Camera":
        """The closest view with all of these in a square of `side` dp."""
        lats, lons = zip(*points or [HERE], strict=True)
        span = KM_A_DEGREE * max(max(lats) - min(lats), (max(lons) - min(lons)) * _SQUEEZE)
        zoom = max((level for level, scale in enumerate(ZOOMS) if span * scale <= side), default=0)
        return cls(Point((max(lats) + min(lats)) / 2, (max(lons) + min(lons)) / 2), zoom)


@lru_cache(maxsize=80)
def _tile(column: int, row: int, scale: float, density: float, dark: bool) -> Frame:
    def local(points: Sequence[Sequence[float]]) -> list[tuple[int, int]]:
        return [(round(x) - column * _TILE, round(y) - row * _TILE) for x, y in (_project(p, scale) for p in points)]

    image, sketch = Image.new("RGB", (_TILE, _TILE), _INKS["land"][dark]), table(__package__)
    if max(abs(column), abs(row)) * _TILE < 50 * scale:
        pen = ImageDraw.Draw(image)
        for layer in ("woods", "heights"):
            for outline in sketch[layer]:
                pen.polygon(local(outline), _INKS[layer][dark])
        for x, y in local([place.point for place in PLACES.values() if place.kind in ("Town", "Village")]):
            box = (x - 0.35 * scale, y - 0.5 * scale, x + 0.35 * scale, y + 0.5 * scale)
            if box[2] > 0 and box[3] > 0 and box[0] < _TILE and box[1] < _TILE:
                pen.ellipse(box, _INKS["built"][dark])
        pen.line(local(sketch["river"]), _INKS["river"][dark], round(3 * density + 0.12 * scale), "curve")
        for layer, width in (("lanes", 3), ("highways", 5)):
            for road in sketch[layer]:
                pen.line(local([PLACES[name].point for name in road]), _INKS[layer][dark], round(width * density))
    return np.asarray(image)


def _stroke(rows: Frame, clip: Bounds, start: Pixel, end: Pixel, width: int, color: RGB) -> None:
    """A drawing function like those of `ui.paint`: a thick straight line."""
    steep = abs(end[1] - start[1]) > abs(end[0] - start[0])
    main, cross = (1, 0) if steep else (0, 1)
    if start[main] == end[main]:
        return
    along = np.arange(max(min(start[main], end[main]), clip[main]), min(max(start[main], end[main]), clip[main + 2]))
    slope = (end[cross] - start[cross]) / (end[main] - start[main])
    half = round(width * math.hypot(1, slope) / 2)
    across = np.round(start[cross] + slope * (along - start[main])).astype(int)[:, None] + np.arange(-half, half)
    inside = (across >= clip[cross]) & (across < clip[cross + 2])
    along, across = np.broadcast_to(along[:, None], across.shape)[inside], across[inside]
    rows.reshape(rows.shape[0], -1, 3)[(along, across) if steep else (across, along)] = color


class Pin(NamedTuple):
    point: Point
    icon: str
    color: Color


@dataclass
class Chart(Widget):
    """Without handlers it is only a picture."""

    camera: Camera
    _: KW_ONLY
    pins: Sequence[Pin] = ()
    route: Sequence[Point] = ()
    on_pan: Callable[[Point], object] | None = None
    on_pick: Callable[[Point], object] | None = None
    buttons: Sequence[tuple[Widget, float, float]] = ()
    """Each with its dp from the left and the top, or if negative from the right and the bottom."""
    HEIGHT = 340

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        density, scale = out.density, ZOOMS[self.camera.zoom]
        east, south = _project(self.camera.center, scale)
        left, top = x + w / 2 - east, y + h / 2 - south

        def at(point: Point) -> tuple[float, float]:
            dx, dy = _project(point, scale)
            return left + dx, top + dy

        outer, out.clip = out.clip, intersect(out.clip, out.pixels((x, y, w, h)))
        if area(out.clip):
            self._ground(out, round(left * density), round(top * density), scale * density)
            self._gestures(out, x + w / 2, y + h / 2)
            pixels = [(round(px * density), round(py * density)) for px, py in map(at, self.route)]
            out.scene.ops += [(_stroke, out.clip, a, b, round(4 * density), _BLUE) for a, b in pairwise(pixels)]
            spots = [(button, x + dx % w, y + dy % h) for button, dx, dy in self.buttons if abs(dy) + 48 < h]
            self._labels(out, at, [out.pixels((bx, by, 48, 48)) for _, bx, by in spots])
            out.disc(*at(HERE), 18, WHITE, on=None)
            out.disc(*at(HERE), 12, _BLUE, on=None)
            for pin in self.pins:
                px, py = at(pin.point)
                if pin.icon == "star_circle":
                    out.disc(px, py, 20, WHITE, on=None)
                out.icon(pin.icon, px, py - 13 * (pin.icon in ("map_marker", "flag")), pin.color, 28, on=None)
            for button, bx, by in spots:
                with out.surface((bx, by, 48, 48), "surface", 24, floating=True):
                    button.place(out, bx, by, 48, 48)
        out.clip = outer

    def _ground(self, out: Layout, left: int, top: int, scale: float) -> None:
        """Tiles are counted from the phone's position, which is at the pixel (left, top)."""
        x1, y1, x2, y2 = out.clip
        for row in range((y1 - top) // _TILE, (y2 - 1 - top) // _TILE + 1):
            for column in range((x1 - left) // _TILE, (x2 - 1 - left) // _TILE + 1):
                source = partial(_tile, column, row, scale, out.density, out.theme.dark)
                out.picture((left + column * _TILE) / out.density, (top + row * _TILE) / out.density, source)

    def _gestures(self, out: Layout, x: float, y: float) -> None:
        pan, pick, shifted, density = self.on_pan, self.on_pick, self.camera.shifted, out.density
        out.scene.elements.append(Element("", "Map", out.clip, clickable=bool(pick), scrollable=bool(pan)))
        if pan and pick:
            target = Target(out.clip, "map", touch=lambda p: pick(shifted(p[0] / density - x, p[1] / density - y)))
            target.drag = lambda a, b: pan(shifted((a[0] - b[0]) / density, (a[1] - b[1]) / density))
            out.scene.targets.append(target)

    def _labels(self, out: Layout, at: Callable[[Point], tuple[float, float]], taken: list[Bounds]) -> None:
        """A name goes to the right of its dot, or else to the left; where there is no room, it is left out."""
        for name, _, point in PLACES.values():
            (x, y), width = at(point), fonts.measure(name, LABEL) + 24
            for left, align in ((x - 10, 0), (x + 10 - width, 1)):
                bounds = out.pixels(rect := (left, y - 10, width, 20))
                if intersect(bounds, out.clip) == bounds and not any(area(intersect(bounds, b)) for b in taken):
                    taken.append(bounds)
                    out.icon("circle", x, y, "on_surface_variant", 8, on=None)
                    out.text(name, x + (-13 if align else 13), y, LABEL, "on_surface", align=align, on=None)
                    out.control(rect, "", self.on_pick and partial(self.on_pick, point), text=name)
                    break
