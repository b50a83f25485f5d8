"""Image files on the screen. They are decoded only if the scene is drawn."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache, partial

import numpy as np
from PIL import Image, ImageOps

from antrap_gym.observations import Frame, Point, Size
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.scene import Handler, Target
from antrap_gym.ui.theme import WHITE, Color

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP")
_FAULTS = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)
_MAX_PIXELS = 16_000_000
_BROKEN = (72, 72, 76)


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image | None]:
    """An image of which only the header has been read. An error in reading the rest ends the block."""
    with warnings.catch_warnings(action="ignore"):
        image = None
        with suppress(*_FAULTS):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
        with suppress(*_FAULTS):
            yield image if image and image.width * image.height <= _MAX_PIXELS else None


def decode(data: bytes, *, keep_grey: bool = False) -> Image.Image | None:
    """The decoded image, by default in RGB. None if the bytes are not an image, or a huge one."""
    with _opened(data) as image:
        if image:
            return image.convert("L" if keep_grey and image.mode == "L" else "RGB")
    return None


@lru_cache(maxsize=16)
def dimensions(data: bytes) -> Size | None:
    with _opened(data) as image:
        return image.size if image else None


def _contained(image: Size, box: Size) -> Size:
    factor = min(box[0] / image[0], box[1] / image[1])
    return max(1, round(factor * image[0])), max(1, round(factor * image[1]))


def _scaled(data: bytes, size: Size) -> Frame:
    # A page of text is grey, and is scaled in a third of the time if it stays so.
    if not (image := decode(data, keep_grey=True)) or max(image.size) > 50 * min(image.size):
        return np.full((size[1], size[0], 3), _BROKEN, np.uint8)
    return np.asarray(ImageOps.fit(image, size, Image.Resampling.BILINEAR).convert("RGB"))


@lru_cache(maxsize=96)
def _thumbnail(data: bytes, size: Size) -> Frame:
    return _scaled(data, size)


@lru_cache(maxsize=4)
def _large(data: bytes, size: Size) -> Frame:
    return _scaled(data, size)


@dataclass
class ImageView(Widget):
    """An image cropped to its box, or with `ground` shown whole on that colour. Its element holds none of its text."""

    data: bytes
    description: str = ""
    _: KW_ONLY
    aspect: float = 1
    """The ratio of height to width, unless the widget grows."""
    side: float = 0
    """The width in a row, unless the widget grows."""
    ground: Color | None = None
    icon: str = ""
    """An icon drawn in the centre, as for a video, which has no picture."""
    on_swipe: Callable[[int], object] | None = None
    """The swipe handler. It gets 1 for a swipe to the left, and -1 for one to the right."""
    on_tap: Handler | None = None
    on_hold: Handler | None = None
    checked: bool | None = None
    key: str = ""

    def width(self) -> float:
        return self.side

    def height(self, width: float) -> float:
        return self.aspect * (self.side or width)

    def _drag(self, start: Point, end: Point) -> None:
        if self.on_swipe and abs(end[0] - start[0]) > abs(end[1] - start[1]):
            self.on_swipe(1 if end[0] < start[0] else -1)

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        if self.side and not self.flex:
            y, h = y + (h - self.height(w)) / 2, self.height(w)
        rect = (x, y, w, h)
        size = round(w * out.density), round(h * out.density)
        scale = _thumbnail if size[0] * size[1] < 300_000 else _large
        if self.ground:
            out.fill(rect, self.ground)
        if min(size) > 0:
            shown = _contained(dimensions(self.data) or size, size) if self.ground else size
            left, top = ((room - side) / 2 / out.density for room, side in zip(size, shown, strict=True))
            out.picture(x + left, y + top, partial(scale, self.data, shown))
        if self.icon:
            out.icon(self.icon, x + w / 2, y + h / 2, WHITE, min(w, h, 120) / 2, on=None)
        if self.on_swipe and (bounds := out.visible(rect)):
            out.scene.targets.append(Target(bounds, drag=self._drag))
        if self.checked:
            out.disc(x + 20, y + 20, 22, "on_primary", on=None)
            out.icon("check_circle", x + 20, y + 20, "primary", 28, on=None)
        if self.description or self.on_tap:
            out.control(
                rect, self.key, self.on_tap, hold=self.on_hold, description=self.description, checked=self.checked
            )
