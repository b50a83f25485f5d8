"""The files that the phone records: silent WAVs, and MP4 containers that state a length and hold no track."""

import io
import struct
import wave
from contextlib import suppress
from functools import lru_cache


def _box(name: bytes, content: bytes) -> bytes:
    return struct.pack(">I4s", 8 + len(content), name) + content


def mp4(seconds: int, note: str = "", padding: int = 0) -> bytes:
    """The bytes of an .mp4, .m4a or .3gp file. `note` makes them distinct."""
    matrix = (1 << 16, 0, 0, 0, 1 << 16, 0, 0, 0, 1 << 30)
    header = struct.pack(">5IIH10x9I24xI", 0, 0, 0, 1000, 1000 * seconds, 1 << 16, 256, *matrix, 1)
    boxes = (b"ftyp", b"isom\0\0\0\0isom"), (b"moov", _box(b"mvhd", header)), (b"free", note.encode() + bytes(padding))
    return b"".join(_box(*box) for box in boxes)


@lru_cache(maxsize=4)
def wav(seconds: int, rate: int, channels: int) -> bytes:
    with wave.open(out := io.BytesIO(), "wb") as writer:
        writer.setparams((channels, 2, rate, 0, "NONE", ""))
        writer.writeframes(bytes(2 * channels * rate * seconds))
    return out.getvalue()


def wav_format(data: bytes) -> tuple[int, int] | None:
    """The sample rate and the number of channels; None if it is no WAV."""
    if data[:4] != b"RIFF" or data[8:16] != b"WAVEfmt " or len(data) < 44:
        return None
    channels, rate = struct.unpack_from("<HI", data, 22)
    return rate, channels


def length(data: bytes) -> int | None:
    """A clip's length in whole seconds; None if it states none, as while Android is still recording it."""
    with suppress(struct.error, ZeroDivisionError):
        if found := wav_format(data):
            return (len(data) - 44) // (2 * found[0] * found[1])
        if data[4:8] == b"ftyp" and (start := data.rfind(b"mvhd")) > 0:
            layout = ">24xIQ" if data[start + 4 : start + 5] == b"\1" else ">16xII"
            scale, ticks = struct.unpack_from(layout, data, start)
            return int(ticks // scale)
    return None
