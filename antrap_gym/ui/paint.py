"""Turning a display list into pixels.

Nearly everything is drawn on a flat colour, its `ground`, that the layout knows. Such a shape is blended
once and cached, so drawing it again is a plain copy. With no ground it is blended into the frame.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from antrap_gym.observations import Bounds, Frame, Size, intersect
from antrap_gym.ui.fonts import Mask
from antrap_gym.ui.theme import RGB

Op = tuple[Any, ...]
"""One of this module's drawing functions, the bounds that clip it, and its other arguments."""
Shape = tuple[Any, ...]
"""A function that returns a `Mask`, and its arguments."""
_SMALL = 30_000
"""The most pixels of a rounded shape that is cached whole."""
_BAND = 8
"""The number of rows copied at once in a fill of the screen's whole width. They fit the processor's L1 cache."""


def paint(ops: Iterable[Op], frame: Frame) -> Frame:
    """Draw into a contiguous frame."""
    # Seen as rows of bytes, NumPy copies whole runs; seen as pixels, it would copy three bytes at a time.
    rows = frame.reshape(frame.shape[0], -1)
    for function, *arguments in ops:
        function(rows, *arguments)
    return frame


def render(ops: Iterable[Op], size: Size) -> Frame:
    """A new frame. The display list must cover all of it."""
    return paint(ops, np.empty((size[1], size[0], 3), np.uint8))


@lru_cache(maxsize=512)
def _run(color: RGB, length: int) -> Frame:
    return np.tile(np.array(color, np.uint8), length)


def rectangle(rows: Frame, clip: Bounds, bounds: Bounds, color: RGB) -> None:
    left, top, right, bottom = intersect(clip, bounds)
    if left >= right or top >= bottom:
        return
    run, length = _run(color, rows.shape[1] // 3), 3 * (right - left)
    if length == len(run) and bottom - top > 16 * _BAND:
        bands = top + _BAND + (bottom - top) % _BAND
        rows[top:bands] = run
        rows[bands:bottom].reshape(-1, _BAND * length)[:] = rows[top : top + _BAND].reshape(-1)
    else:
        rows[top:bottom, 3 * left : 3 * right] = run[:length]


def scrim(rows: Frame, clip: Bounds) -> None:
    """Halve the brightness."""
    region = rows[clip[1] : clip[3], 3 * clip[0] : 3 * clip[2]]
    np.right_shift(region, 1, out=region)


def _windows(rows: Frame, clip: Bounds, sprite: NDArray[Any], x: int, y: int) -> tuple[Frame, tuple[slice, slice]]:
    """The part of the frame that a sprite at (x, y) covers within `clip`, and where that lies in the sprite."""
    height, length = sprite.shape
    left, top, right, bottom = intersect(clip, (x, y, x + length // 3, y + height))
    if left >= right or top >= bottom:
        return rows[:0, :0], np.s_[:0, :0]
    return rows[top:bottom, 3 * left : 3 * right], np.s_[top - y : bottom - y, 3 * (left - x) : 3 * (right - x)]


def _copy(rows: Frame, clip: Bounds, sprite: Frame, x: int, y: int) -> None:
    bottom, end = y + len(sprite), 3 * x + sprite.shape[1]
    if x >= clip[0] and y >= clip[1] and end <= 3 * clip[2] and bottom <= clip[3]:
        rows[y:bottom, 3 * x : end] = sprite
    else:
        target, part = _windows(rows, clip, sprite, x, y)
        target[...] = sprite[part]


def picture(rows: Frame, clip: Bounds, x: int, y: int, source: Callable[[], Frame]) -> None:
    image = source()
    _copy(rows, clip, image.reshape(image.shape[0], -1), x, y)


@lru_cache(maxsize=2048)
def _ramp(color: RGB, ground: RGB) -> NDArray[np.uint32]:
    """The pixel for each coverage and a spare byte, as one item: NumPy moves four bytes much faster than three."""
    alpha = np.arange(256)[:, None]
    ink, paper = np.array([(*color, 0), (*ground, 0)])
    ramp: Frame = ((ink * alpha + paper * (255 - alpha) + 127) // 255).astype(np.uint8)
    return ramp.view(np.uint32).ravel()


@lru_cache(maxsize=2048)
def _sprite(shape: Shape, color: RGB, ground: RGB) -> Mask:
    alpha, left, top = shape[0](*shape[1:])
    colored = np.empty(3 * alpha.size + 1, np.uint8)
    # The items are written three bytes apart, so each covers the spare byte of the one before.
    np.ndarray(alpha.size, np.uint32, colored, strides=3)[:] = _ramp(color, ground).take(alpha.ravel(), mode="wrap")
    return Mask(colored[:-1].reshape(len(alpha), -1), left, top)


@lru_cache(maxsize=256)
def _blend_terms(shape: Shape, color: RGB) -> tuple[NDArray[np.uint16], NDArray[np.uint16], int, int]:
    """The factor and the addend, in 255ths, that blend a shape into each byte of the frame, and the shape's offset."""
    coverage, left, top = shape[0](*shape[1:])
    alpha = np.repeat(coverage, 3, axis=1).astype(np.uint16)
    return 255 - alpha, np.tile(np.array(color, np.uint16), coverage.shape[1]) * alpha + 127, left, top


def stamp(rows: Frame, clip: Bounds, x: int, y: int, shape: Shape, color: RGB, ground: RGB | None) -> None:
    if ground is not None:
        sprite, left, top = _sprite(shape, color, ground)
        _copy(rows, clip, sprite, x + left, y + top)
        return
    kept, ink, left, top = _blend_terms(shape, color)
    target, part = _windows(rows, clip, kept, x + left, y + top)
    blend = target * kept[part]
    blend += ink[part]
    target[...] = blend // 255


@lru_cache(maxsize=256)
def _corner(radius: int, stroke: int, right: bool, low: bool) -> Mask:
    """A quarter of a disc, or of a ring if `stroke` is not 0."""
    steps = np.arange(radius) + 0.5
    distance = np.hypot(*np.meshgrid(steps if right else steps[::-1], steps if low else steps[::-1]))
    alpha = np.clip(radius + 0.5 - distance, 0, 1)
    if stroke:
        alpha -= np.clip(radius - stroke + 0.5 - distance, 0, 1)
    return Mask(np.round(alpha * 255).astype(np.uint8))


def rounded(
    rows: Frame, clip: Bounds, bounds: Bounds, radius: int, stroke: int, color: RGB, ground: RGB | None
) -> None:
    """A rounded rectangle: filled, or outlined if `stroke` is not 0."""
    left, top, right, bottom = bounds
    if ground is not None and not stroke and right > left and 0 < (right - left) * (bottom - top) <= _SMALL:
        _copy(rows, clip, _small_rounded(right - left, bottom - top, radius, color, ground), left, top)
    else:
        _rounded(rows, clip, bounds, radius, stroke, color, ground)


@lru_cache(maxsize=256)
def _small_rounded(width: int, height: int, radius: int, color: RGB, ground: RGB) -> Frame:
    sprite, whole = np.empty((height, 3 * width), np.uint8), (0, 0, width, height)
    _rounded(sprite, whole, whole, radius, 0, color, ground)
    return sprite


def _rounded(
    rows: Frame, clip: Bounds, bounds: Bounds, radius: int, stroke: int, color: RGB, ground: RGB | None
) -> None:
    left, top, right, bottom = bounds
    radius = min(radius, (right - left) // 2, (bottom - top) // 2)
    edge = stroke or radius
    rectangle(rows, clip, (left + radius, top, right - radius, top + edge), color)
    rectangle(rows, clip, (left + radius, bottom - edge, right - radius, bottom), color)
    if stroke:
        rectangle(rows, clip, (left, top + radius, left + stroke, bottom - radius), color)
        rectangle(rows, clip, (right - stroke, top + radius, right, bottom - radius), color)
    else:
        rectangle(rows, clip, (left, top + radius, right, bottom - radius), color)
    if radius > 0:
        for x, is_right in ((left, False), (right - radius, True)):
            for y, is_low in ((top, False), (bottom - radius, True)):
                stamp(rows, clip, x, y, (_corner, radius, stroke, is_right, is_low), color, ground)
