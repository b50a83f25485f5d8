"""Fast resizing and encoding of frames. The libraries that do it release the interpreter's lock.

A PNG file is made in bands of rows, and a band that has been met before is neither resized nor compressed again. Most
of a screen has been: its bars, the keyboard, blank space, and the rows that the last action left alone.
"""

import io
import math
import struct
import threading
from collections.abc import Callable, Iterator, Sequence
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
"""How many rows of a result are made, and cached, together."""
_ADLER_MODULUS = 65_521
_ZLIB_HEADER, _LAST_BLOCK = b"\x78\x01", b"\x03\x00"


def cached_by_pixels(function: Encoder) -> Encoder:
    """Cache up to 32 MiB of what a function makes of a frame and further positional arguments."""

    def key(frame: Frame, *rest: object) -> tuple[object, ...]:
        return xxhash.xxh3_128_digest(frame.ravel().data), frame.shape, *rest

    cache: Any = cachetools.LRUCache(32 * 2**20, getsizeof=len)
    return cast(Encoder, cachetools.cached(cache, key=key, condition=threading.Condition())(function))


def _bands(frame: Frame, size: Size) -> Iterator[tuple[Frame, Size, float, float, bool]]:
    """The arguments of `_resized_band` for each band of the frame at this size."""
    (width, height), (rows, columns) = size, frame.shape[:2]
    if not _HAS_RESIZER and (columns, rows) != size:
        frame, (columns, rows) = np.asarray(Image.fromarray(frame).resize(size, Image.Resampling.BICUBIC)), size
    # Pillow 13's order of the two passes. Each clips, so the other order differs by up to 18 levels around text.
    down_first = rows - height > max(0, 2 * (columns - width))
    reach = 0 if rows == height else math.ceil(2 * max(1, rows / height)) + 1
    for start in range(0, height, _BAND):
        end = min(start + _BAND, height)
        top, bottom = start * rows / height, end * rows / height
        first = max(0, math.floor(top) - reach)
        yield frame[first : math.ceil(bottom) + reach], (width, end - start), top - first, bottom - first, down_first


def _resized_band(source: Frame, size: Size, top: float, bottom: float, down_first: bool) -> bytes:
    """The part of `source` from `top` to `bottom`, resized. The rows around that part weigh on its edges."""
    rows, columns = source.shape[:2]
    if (columns, rows, top, bottom) == (*size, 0, rows):
        return source.tobytes()
    import cykooz_resizer as fast

    bicubic = fast.ResizeAlg.convolution(fast.FilterType.catmull_rom)
    image = fast.ImageData(columns, rows, fast.PixelType.U8x3, source.tobytes())
    if not down_first:  # Given both passes at once, the library goes down first.
        whole, image = image, fast.ImageData(size[0], rows, fast.PixelType.U8x3)
        fast.Resizer().resize(whole, image, fast.ResizeOptions(bicubic))
        if (top, bottom) == (0, rows) and rows == size[1]:
            return cast(bytes, image.get_buffer())
    result, part = fast.ImageData(*size, fast.PixelType.U8x3), fast.CropBox(0, top, image.width, bottom - top)
    fast.Resizer().resize(image, result, fast.ResizeOptions(bicubic, crop_box=part))
    return cast(bytes, result.get_buffer())


_cached_resized_band = cached_by_pixels(_resized_band)
"""For `resized`. A PNG's bands are cached once they are compressed, in far less memory."""


def resized(frame: Frame, size: Size) -> Frame:
    """The frame as Pillow's bicubic filter resizes it, to within 2 levels. The result must not be written to."""
    if (frame.shape[1], len(frame)) == size:
        return frame
    data = b"".join(_cached_resized_band(*band) for band in _bands(frame, size))
    return np.frombuffer(data, np.uint8).reshape(size[1], size[0], 3)


@cached_by_pixels
def _reduced_band(source: Frame, factor: int) -> bytes:
    return Image.fromarray(source).reduce(factor).tobytes()


def reduced(frame: Frame, factor: int) -> Image.Image:
    """The frame, smaller by a whole factor. Each pixel is the mean of those that it covers."""
    rows = _BAND // 2 * factor
    data = b"".join(_reduced_band(frame[top : top + rows], factor) for top in range(0, len(frame), rows))
    return Image.frombytes("RGB", (math.ceil(frame.shape[1] / factor), math.ceil(len(frame) / factor)), data)


@cached_by_pixels
def _compressed_band(source: Frame, size: Size, top: float, bottom: float, down_first: bool, alpha: bool) -> bytes:
    """A band's unfiltered PNG rows as deflate blocks that others may follow, after their length and Adler-32 sum."""
    data = _resized_band(source, size, top, bottom, down_first)
    data = Image.frombytes("RGB", size, data).convert("RGBA").tobytes() if alpha else data
    pixels = np.frombuffer(data, np.uint8).reshape(size[1], -1)
    rows = np.empty((size[1], 1 + pixels.shape[1]), np.uint8)
    rows[:, 0], rows[:, 1:] = 0, pixels
    # At levels 1 and 2 the bytes depend on the calling thread, once in some thousand calls.
    packer = isal_zlib.compressobj(0, wbits=-isal_zlib.MAX_WBITS)
    blocks = packer.compress(rows.data) + packer.flush(isal_zlib.Z_SYNC_FLUSH)
    return struct.pack(">II", rows.size, isal_zlib.adler32(rows.data)) + blocks


def forget_bands() -> None:
    """Empty the cache of compressed bands, so that a benchmark can time a screen that is all new."""
    cast(Any, _compressed_band).cache_clear()


def _zlib_stream(bands: Sequence[bytes]) -> bytes:
    low, high = 1, 0
    for length, its_high, its_low in map(struct.Struct(">IHH").unpack_from, bands):
        low, high = (low + its_low - 1) % _ADLER_MODULUS, (high + its_high + length * (low - 1)) % _ADLER_MODULUS
    return b"".join([_ZLIB_HEADER, *(band[8:] for band in bands), _LAST_BLOCK, struct.pack(">HH", high, low)])


def png(frame: Frame, size: Size | None = None, *, alpha: bool = False) -> bytes:
    """The frame as a PNG file, `resized` if a size is given. `alpha` adds an opaque channel, as Android's has."""
    width, height = size = size or (frame.shape[1], len(frame))
    data = _zlib_stream([_compressed_band(*band, alpha) for band in _bands(frame, size)])
    if len(data) > width * height:  # Filtering rows is slow, and pays only for photographs.
        image = Image.fromarray(resized(frame, size)).convert("RGBA" if alpha else "RGB")
        image.save(file := io.BytesIO(), "PNG", compress_level=1)
        return file.getvalue()
    header = struct.pack(">IIBBBBB", width, height, 8, 6 if alpha else 2, 0, 0, 0)
    chunks = b"IHDR" + header, b"IDAT" + data, b"IEND"
    return PNG_SIGNATURE + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", isal_zlib.crc32(chunk)) for chunk in chunks
    )
