"""Motion-JPEG AVI files: real videos whose frames Pillow can make and show."""

import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from antrap_gym.observations import Size

_HAS_INDEX = _KEY_FRAME = 0x10


class Film(NamedTuple):
    millis: int
    scenes: tuple[tuple[int, bytes], ...]
    """Each picture, after the millisecond at which it appears."""


def _chunk(kind: bytes, body: bytes) -> bytes:
    return kind + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)


def encode(scenes: Sequence[tuple[bytes, int]], size: Size) -> bytes:
    """A video of JPEG pictures, each with its seconds. It has a frame a second; an empty one repeats the last."""
    frames = [frame for picture, seconds in scenes for frame in (picture, *[b""] * (seconds - 1))]
    chunks, index, offset = [_chunk(b"00dc", frame) for frame in frames], [], 4
    for frame, chunk in zip(frames, chunks, strict=True):
        index.append(struct.pack("<4s3I", b"00dc", _KEY_FRAME if frame else 0, offset, len(frame)))
        offset += len(chunk)
    count, largest = len(frames), max(map(len, frames))
    main = struct.pack("<10I16x", 1_000_000, largest, 0, _HAS_INDEX, count, 0, 1, largest, *size)
    stream = struct.pack("<4s4s12x5IiI4H", b"vids", b"MJPG", 1, 1, 0, count, largest, -1, 0, 0, 0, *size)
    bitmap = struct.pack("<3I2H4sI16x", 40, *size, 1, 24, b"MJPG", 3 * size[0] * size[1])
    streams = _chunk(b"LIST", b"strl" + _chunk(b"strh", stream) + _chunk(b"strf", bitmap))
    head = _chunk(b"LIST", b"hdrl" + _chunk(b"avih", main) + streams)
    return _chunk(
        b"RIFF", b"AVI " + head + _chunk(b"LIST", b"movi" + b"".join(chunks)) + _chunk(b"idx1", b"".join(index))
    )


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Those of every list too, in the order of the file."""
    offset = 12
    while offset + 8 <= len(data):
        kind, size = struct.unpack_from("<4sI", data, offset)
        if kind == b"LIST":
            offset += 12
        else:
            yield kind, data[offset + 8 : offset + 8 + size]
            offset += 8 + size + size % 2


def decode(data: bytes) -> Film | None:
    """None if it is no AVI file. One with another codec has a length, but no scenes."""
    if data[:4] + data[8:12] != b"RIFFAVI ":
        return None
    micros, count, scenes = 0, 0, []
    for kind, body in _chunks(data):
        if kind == b"avih":
            micros = int.from_bytes(body[:4], "little")
        elif kind == b"00dc":
            if body.startswith(b"\xff\xd8"):
                scenes.append((count * micros // 1000, body))
            count += 1
    return Film(count * micros // 1000, tuple(scenes))
