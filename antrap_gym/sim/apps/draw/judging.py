"""What a saved image shows. Each verdict is of the pixels alone, however they were drawn."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from antrap_gym.observations import Frame
from antrap_gym.sim.apps.draw.records import COLORS, SHEET, encode
from antrap_gym.sim.phone.files import File
from antrap_gym.ui.canvas import Drawing, Stroke
from antrap_gym.ui.pictures import decode
from antrap_gym.ui.theme import RGB

_SIGNATURES = {"png": b"\x89PNG", "jpg": b"\xff\xd8"}
_SIZE = _WIDTH, _HEIGHT = SHEET[0] // 2, SHEET[1] // 2
"""Images are judged at this size, at which the thinnest brush still leaves an unbroken line."""
_STRAY = 0.001
"""The share of the pixels that may be out of place: a slip of the finger."""
_ARM = 0.15
"""The least share of a line that lies on each side of one that crosses it. With less, they make a T or an L."""
Mask = NDArray[np.bool_]


class Verdict(NamedTuple):
    path: str
    right: bool


def judged(test: Callable[..., bool], *arguments: object) -> Callable[[File], Verdict]:
    """For `loosely=`: a file is compared by its path, and by whether it is of its format and passes the test."""
    return lambda file: Verdict(file.path, _passes(test, file.name.rpartition(".")[2], file.data or b"", arguments))


@lru_cache(maxsize=64)
def _passes(test: Callable[..., bool], extension: str, data: bytes, arguments: tuple[object, ...]) -> bool:
    if extension == "svg":
        colors = set(re.findall(rb'(?:fill|stroke)="(#\w+)"', data.lower()))
        return test is marked and b"<svg" in data and len(colors) > 1
    image = decode(data) if data.startswith(_SIGNATURES.get(extension, b"")) else None
    return image is not None and test(image, *arguments)


def marked(image: Image.Image) -> bool:
    """Whether it is more than one flat colour."""
    return any(np.ptp(np.asarray(band)) > 24 for band in image.split())


def drawn_anew(present: Sequence[File]) -> Callable[[File], Verdict]:
    """For `loosely=`: a file must be `marked`, and none of these pictures copied, or opened and saved as it was."""
    pictures = [file.data for file in present if file.data]

    def verdict(file: File) -> Verdict:
        path, right = judged(marked)(file)
        reused = (file.data in (picture, encode(Drawing(picture=picture), file.suffix)) for picture in pictures)
        return Verdict(path, right and not any(reused))

    return verdict


def _pixels(image: Image.Image) -> Frame:
    return np.asarray(image.resize(_SIZE, Image.Resampling.NEAREST))


def _is(pixels: Frame, color: RGB) -> Mask:
    red, green, blue = (np.abs(pixels[..., band].astype(np.int16) - color[band]) < 24 for band in range(3))
    mask: Mask = red & green & blue
    return mask


def _piece(mask: Mask, within: Mask) -> Mask:
    """The largest part of `mask` that is joined up through `within`, allowing gaps of a pixel or two."""
    coarse = Image.fromarray(within.astype(np.uint8) * 255).reduce(3).point(lambda value: 255 * bool(value))
    best, left = np.zeros_like(mask), mask & within
    while left.sum() > best.sum():
        y, x = divmod(int(left.argmax()), _WIDTH)
        ImageDraw.floodfill(coarse, (x // 3, y // 3), 128)
        found = left & (np.asarray(coarse) == 128).repeat(3, 0).repeat(3, 1)
        best, left = max(best, found, key=np.sum), left & ~found
    return best


def crossed(image: Image.Image, ground: RGB, across: RGB, down: RGB) -> bool:
    """A level line and an upright one that cross, each half as long as the sheet is wide or nearly so."""
    pixels = _pixels(image)
    level, upright = _is(pixels, across), _is(pixels, down)
    lines = _piece(level, level | upright), _piece(upright, level | upright)
    if not all(line.any() for line in lines) or (~(lines[0] | lines[1] | _is(pixels, ground))).mean() > _STRAY:
        return False
    (level_y, level_x), (upright_y, upright_x) = (line.nonzero() for line in lines)
    for along, athwart, other in ((level_x, level_y, upright_x), (upright_y, upright_x, level_y)):
        slender = np.ptp(along) >= 0.45 * _WIDTH and np.ptp(athwart) <= 0.35 * np.ptp(along)
        arm = _ARM * np.ptp(along)
        if not (slender and along.min() + arm < other.mean() < along.max() - arm):
            return False
    both = lines[0] | lines[1]
    return bool(_piece(both, both).sum() == both.sum())


def joined(image: Image.Image, original: bytes, ends: Sequence[Stroke]) -> bool:
    """The original, with nothing added but a black line from one of two dots to the other."""
    pixels, before = _pixels(image), decode(original)
    assert before
    black = _is(pixels, COLORS["Black"])
    line = _piece(black, black)
    y, x = np.mgrid[:_HEIGHT, :_WIDTH]
    points = x + 1j * y
    centers = [complex(dot.start[0] * _WIDTH, dot.start[1] * _HEIGHT) for dot in ends]
    radii = [dot.width * _WIDTH / 2 for dot in ends]
    along = np.clip(((points - centers[0]) / (centers[1] - centers[0])).real, 0, 1)
    # A line may start and end anywhere in its dots, or a little beyond them.
    corridor = abs(points - centers[0] - along * (centers[1] - centers[0])) <= np.interp(along, (0, 1), radii) + 16
    changed = (np.abs(pixels.astype(np.int16) - _pixels(before)) >= 24).any(axis=2)
    touches = all((line & (abs(points - at) <= radius + 2)).any() for at, radius in zip(centers, radii, strict=True))
    return touches and bool((changed & ~(line & corridor)).mean() <= _STRAY)
