"""Checks of a drawing from its saved pixels alone. Lengths are in pixels of the sheet.

Any brush will do. A line may be a few percent of the sheet's width off, but scribbling fails.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from antrap_gym.observations import Frame
from antrap_gym.sim.apps.draw.records import SHEET
from antrap_gym.ui.canvas import Drawing, Stroke
from antrap_gym.ui.theme import RGB, WHITE

Mask = NDArray[np.bool_]
Points = NDArray[np.complex128]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

WIDTH, HEIGHT = SHEET
_CELL = 4
"""The side of the squares in which regions are computed. The thinnest brush leaves an unbroken line in them."""
_THICKEST = 0.06 * WIDTH
_SLIP = 16
"""How far a line may miss its place, or the line that it should meet."""
_STRAY = 700
"""The area that may be out of place: one dot of the thickest brush."""


def _pixels(image: Image.Image) -> Frame:
    return np.asarray(image.resize(SHEET, Image.Resampling.NEAREST))


def _original(picture: bytes) -> Frame:
    return np.asarray(Drawing(picture=picture).image(SHEET))


def _has_color(pixels: Frame, color: RGB | Frame) -> Mask:
    same = pixels == np.asarray(color, np.uint8)
    mask: Mask = same[..., 0] & same[..., 1] & same[..., 2]
    return mask


def _added(image: Image.Image, picture: bytes, color: RGB) -> Mask | None:
    """What was painted over the picture in this colour. None if nothing was, or if more was changed."""
    pixels = _pixels(image)
    changed = ~_has_color(pixels, _original(picture))
    ink = changed & _has_color(pixels, color)
    return ink if ink.any() and (changed & ~ink).sum() <= _STRAY else None


def _within(box: Box, margin: float = 0) -> Mask:
    mask = np.zeros((HEIGHT, WIDTH), bool)
    edges = (edge + way * margin for edge, way in zip(box, (-1, -1, 1, 1), strict=True))
    left, top, right, bottom = (max(round(edge), 0) for edge in edges)
    mask[top:bottom, left:right] = True
    return mask


def _cells(mask: Mask) -> Mask:
    return np.asarray(Image.fromarray(mask.view(np.uint8) * np.uint8(255)).reduce(_CELL)) > 0


def _step(cells: Mask) -> Mask:
    grown = cells.copy()
    grown[1:] |= cells[:-1]
    grown[:-1] |= cells[1:]
    grown[:, 1:] |= cells[:, :-1]
    grown[:, :-1] |= cells[:, 1:]
    return grown


def _grown(cells: Mask, length: float) -> Mask:
    for _ in range(round(length / _CELL)):
        cells = _step(cells)
    return cells


def _reached(start: Mask, through: Mask) -> Mask:
    reached = start & through
    while not np.array_equal(further := _step(reached) & through, reached):
        reached = further
    return reached


def _points(mask: Mask) -> Points:
    y, x = _cells(mask).nonzero()
    points: Points = (x + 0.5 + 1j * (y + 0.5)) * _CELL
    return points


def _ends(stroke: Stroke) -> tuple[complex, complex]:
    start, end = (complex(x * WIDTH, y * HEIGHT) for x, y in stroke[:2])
    return start, end


def _length(ink: Mask) -> float:
    """The length of the drawn lines, whatever their width: half the length of their edges, along the axes."""
    return float((ink[1:] != ink[:-1]).sum() + (ink[:, 1:] != ink[:, :-1]).sum()) / 2


def _span(lines: Sequence[tuple[complex, complex]]) -> float:
    """The `_length` that these lines would have."""
    return sum(abs((end - start).real) + abs((end - start).imag) for start, end in lines)


def _tidy(ink: Mask, span: float) -> bool:
    """Whether there is no more ink than lines of this length would leave."""
    return _length(ink) <= span + 4 * _THICKEST and bool(ink.sum() <= span * _THICKEST)


def _follows(ink: Mask, lines: Sequence[tuple[complex, complex]], slip: float) -> bool:
    """Whether all ink is near these lines, and all of each line is near ink."""
    points, gaps = _points(ink), []
    for start, end in lines:
        along = np.clip(((points - start) / (end - start)).real, 0, 1)
        gaps.append(abs(points - start - along * (end - start)))
        if any(abs(points - spot).min() > slip for spot in np.linspace(start, end, 12)):
            return False
    brush = min(float(ink.sum()) / sum(abs(end - start) for start, end in lines), _THICKEST)
    astray = (np.min(gaps, axis=0) > slip + brush).sum() * _CELL**2
    return bool(astray <= _STRAY) and _tidy(ink, 1.4 * _span(lines))


def _corners(ink: Mask, count: int) -> list[complex]:
    """The corners of the ink's convex hull that are left when the least significant are cut off."""
    points = _points(ink)
    ways = np.exp(2j * np.pi * (np.arange(48) + 0.5) / 48)
    hull = list(dict.fromkeys(complex(points[(points * way.conjugate()).real.argmax()]) for way in ways))

    def cut(place: int) -> float:
        before, after = hull[place - 1] - hull[place], hull[(place + 1) % len(hull)] - hull[place]
        return abs((before.conjugate() * after).imag)

    while len(hull) > count:
        del hull[min(range(len(hull)), key=cut)]
    return hull


def _right_angled(sides: Sequence[complex], angles: Sequence[float]) -> bool:
    return all(abs(angle - 90) <= 14 for angle in angles)


def _stretch(sides: Sequence[complex]) -> float:
    """The longest side over the shortest."""
    return max(map(abs, sides)) / min(map(abs, sides))


def _regular(sides: Sequence[complex], angles: Sequence[float]) -> bool:
    return all(abs(angle - 180 + 360 / len(angles)) <= 22 for angle in angles) and _stretch(sides) <= 1.6


POLYGONS: dict[str, tuple[int, Callable[[Sequence[complex], Sequence[float]], bool]]] = {
    "triangle": (3, lambda sides, angles: min(angles) >= 15),
    "square": (4, lambda sides, angles: _right_angled(sides, angles) and _stretch(sides) <= 1.3),
    "pentagon": (5, _regular),
    "hexagon": (6, _regular),
}
"""The number of corners, and a test of the sides and of the angles in degrees."""


def outlined(image: Image.Image, color: RGB, polygon: str, box: Box) -> bool:
    """Whether a blank sheet got one closed polygon within the box, about half as wide as the sheet or more."""
    count, is_shaped = POLYGONS[polygon]
    ink = _added(image, b"", color)
    if ink is None or (ink & ~_within(box, _SLIP + _THICKEST / 2)).any():
        return False
    if len(corners := _corners(ink, count)) < count:
        return False
    lines = list(pairwise([*corners, corners[0]]))
    sides = [end - start for start, end in lines]
    angles = [abs(float(np.angle(-sides[place - 1] / side, deg=True))) for place, side in enumerate(sides)]
    wide = np.ptp(np.real(corners)) >= 0.44 * WIDTH
    return bool(wide) and is_shaped(sides, angles) and _follows(ink, lines, _SLIP)


def traced(image: Image.Image, picture: bytes, strokes: Sequence[Stroke]) -> bool:
    """Whether the image is the picture with these strokes added."""
    ink = _added(image, picture, strokes[0].color or WHITE)
    return ink is not None and _follows(ink, [_ends(stroke) for stroke in strokes], 1.25 * _SLIP)


def ringed(image: Image.Image, picture: bytes, color: RGB, box: Box) -> bool:
    """Whether one closed line surrounds the object in the box and no other, and covers little of any."""
    if (ink := _added(image, picture, color)) is None:
        return False
    objects = ~_has_color(_original(picture), WHITE)
    # The margin lets the outside flow round a line that runs along the sheet's edge.
    target, others, line = (np.pad(_cells(mask), 4) for mask in (objects & _within(box), objects & ~_within(box), ink))
    wall, rim = _grown(line, _SLIP / 2), np.ones_like(line)
    rim[1:-1, 1:-1] = False
    outside = _grown(_reached(rim, ~wall), _SLIP / 2)
    if (target & (outside | line)).sum() > 0.15 * target.sum() or (others & ~outside).sum() * _CELL**2 > _STRAY:
        return False
    inside = _reached(target, ~wall)
    # The ink must have the inside on one hand and the outside on the other, but for overshooting at a corner.
    astray = line & ~(_grown(inside, 3 * _THICKEST) & _grown(outside, 1.6 * _THICKEST))
    y, x = (~outside).nonzero()
    girth = 2.0 * _CELL * float(np.ptp(x) + np.ptp(y))
    return bool(astray.sum() * _CELL**2 <= _STRAY) and _tidy(ink, 1.3 * girth)


def erased(image: Image.Image, picture: bytes, box: Box) -> bool:
    """Whether the object in the box is gone but for specks, and the rest is almost unchanged."""
    pixels, before = _pixels(image), _original(picture)
    target = ~_has_color(before, WHITE) & _within(box)
    left, harmed = target & ~_has_color(pixels, WHITE), ~target & ~_has_color(pixels, before)
    return bool(left.sum() <= 0.04 * target.sum() and harmed.sum() <= _STRAY / 4)


def filled(image: Image.Image, picture: bytes, color: RGB, box: Box) -> bool:
    """Whether nine tenths of the box are painted, with no more beyond it than a brush spills from its edge."""
    ink = _added(image, picture, color)
    if ink is None or (ink & ~_within(box, _THICKEST / 2 + _SLIP / 2)).sum() > _STRAY:
        return False
    return bool(ink[_within(box, -_CELL)].mean() >= 0.9)


def routed(image: Image.Image, picture: bytes, walls: RGB, way: Sequence[Stroke], radius: float) -> bool:
    """Whether one line joins the dots at the ends of `way`, touches no wall and is not much longer than `way`."""
    if (ink := _added(image, picture, way[0].color or WHITE)) is None:
        return False
    lines, barrier = [_ends(stroke) for stroke in way], _has_color(_original(picture), walls)
    start, goal = (_cells(_within((at.real, at.imag, at.real, at.imag), radius)) for at in (lines[0][0], lines[-1][1]))
    # A small gap in the line is bridged, but never across a wall.
    joined = _reached(start, _grown(line := _cells(ink), _SLIP / 2) & ~_cells(barrier))
    if (ink & barrier).any() or not (joined & goal).any():
        return False
    return bool((line & ~joined).sum() * _CELL**2 <= _STRAY) and _tidy(ink, 1.5 * _span(lines))


def pictured(image: Image.Image) -> bool:
    """Whether enough was drawn for a judge: more than a line or two, over a third of the sheet's width either way."""
    pixels = _pixels(image)
    colors = Image.fromarray(pixels).getcolors(WIDTH * HEIGHT) or ()
    ink = ~_has_color(pixels, np.asarray(max(colors)[1], np.uint8))
    y, x = ink.nonzero()
    return bool(ink.any() and min(np.ptp(x), np.ptp(y)) >= WIDTH / 3 and _length(ink) >= 1.2 * WIDTH)
