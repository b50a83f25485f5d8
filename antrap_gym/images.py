"""Fast resizing and encoding of frames. The libraries that do it release the interpreter's lock."""

import io
import math
import struct
import threading
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any, TypeVar, cast

import cachetools
import numpy as np
import xxhash
from isal import isal_zlib
from PIL import Image

from antrap_gym.observations import Frame, Size

Encoder = TypeVar("Encoder", bound=Callable[..., bytes])

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_HAS_RESIZER = bool(find_spec("cykooz_resizer"))
"""It has no wheel for Linux on ARM, where Pillow resizes, more slowly."""
_BAND = 96
"""How many rows of a result are resized, and cached, together."""


def cached_by_pixels(function: Encoder) -> Encoder:
    """Cache up to 32 MiB of what a function makes of a frame and further positional arguments."""

    def key(frame: Frame, *rest: object) -> tuple[object, ...]:
        return xxhash.xxh3_128_digest(frame.ravel().data), frame.shape, *rest

    cache: Any = cachetools.LRUCache(32 * 2**20, getsizeof=len)
    return cast(Encoder, cachetools.cached(cache, key=key, condition=threading.Condition())(function))


@cached_by_pixels
def _resized_band(source: Frame, size: Size, top: float, bottom: float, down_first: bool) -> bytes:
    """The part of `source` from `top` to `bottom`, resized. The rows around that part weigh on its edges."""
    import cykooz_resizer as fast

    (rows, columns), bicubic = source.shape[:2], fast.ResizeAlg.convolution(fast.FilterType.catmull_rom)
    image = fast.ImageData(columns, rows, fast.PixelType.U8x3, source.tobytes())
    if not down_first:  # Given both passes at once, the library goes down first.
        whole, image = image, fast.ImageData(size[0], rows, fast.PixelType.U8x3)
        fast.Resizer().resize(whole, image, fast.ResizeOptions(bicubic))
    result, part = fast.ImageData(*size, fast.PixelType.U8x3), fast.CropBox(0, top, image.width, bottom - top)
    fast.Resizer().resize(image, result, fast.ResizeOptions(bicubic, crop_box=part))
    return cast(bytes, result.get_buffer())


def resized(frame: Frame, size: Size) -> Frame:
    """The frame as Pillow's bicubic filter resizes it, to within 2 levels. The result must not be written to.

    It is done in bands, since much of a screen has been met before: bars, the keyboard, blank space.
    """
    (width, height), (rows, columns) = size, frame.shape[:2]
    if (columns, rows) == size:
        return frame
    if not _HAS_RESIZER:
        return np.asarray(Image.fromarray(frame).resize(size, Image.Resampling.BICUBIC))
    # Pillow 13's order of the two passes. Each clips, so the other order differs by up to 18 levels around text.
    down_first = rows - height > max(0, 2 * (columns - width))
    reach, bands = math.ceil(2 * max(1, rows / height)) + 1, []
    for start in range(0, height, _BAND):
        end = min(start + _BAND, height)
        top, bottom = start * rows / height, end * rows / height
        first = max(0, math.floor(top) - reach)
        source = frame[first : math.ceil(bottom) + reach]
        bands.append(_resized_band(source, (width, end - start), top - first, bottom - first, down_first))
    return np.frombuffer(b"".join(bands), np.uint8).reshape(height, width, 3)


def png(pixels: Frame) -> bytes:
    """RGB or RGBA pixels as a PNG file. Filtering rows takes most of Pillow's time, and pays only for photographs."""
    height, width, channels = pixels.shape
    rows = np.empty((height, 1 + width * channels), np.uint8)
    rows[:, 0], rows[:, 1:] = 0, pixels.reshape(height, -1)
    # At levels 1 and 2 the bytes depend on the calling thread, once in some thousand calls.
    if len(data := isal_zlib.compress(rows.data, 0)) > rows.size // 3:
        Image.fromarray(pixels).save(file := io.BytesIO(), "PNG", compress_level=1)
        return file.getvalue()
    header = struct.pack(">IIBBBBB", width, height, 8, {3: 2, 4: 6}[channels], 0, 0, 0)
    chunks = b"IHDR" + header, b"IDAT" + data, b"IEND"
    return PNG_SIGNATURE + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", isal_zlib.crc32(chunk)) for chunk in chunks
    )
