"""The library: the MP3 files in Music, and what their tags say."""

import io
import posixpath
import struct
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tinytag import TinyTag, TinyTagException

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.files import File
from antrap_gym.ui.dates import duration

FOLDER = "Music"
_FRAME_MILLIS = 24
# MPEG-2 layer III in mono at 24 kHz: a silent frame at 8 kbit/s, and the start of one at 32 kbit/s.
_SILENCE = b"\xff\xf3\x14\xc0".ljust(24, b"\0") * 42
_XING, _XING_SIZE = b"\xff\xf3\x44\xc0" + bytes(9) + b"Xing", 96


@dataclass(frozen=True)
class Song:
    path: str
    title: str
    artist: str = "Unknown artist"
    album: str = FOLDER
    """Android names an untagged album after its folder."""
    year: int = 0
    track: int = 0
    millis: int = 0

    @property
    def seconds(self) -> int:
        return self.millis // 1000

    @cached_property
    def details(self) -> str:
        """The second line of its row."""
        return f"{self.artist} · {duration(self.seconds)}"

    @cached_property
    def file(self) -> File:
        """An MP3 with these tags. Its Xing header gives the length, but it holds only a second of silence.

        All of a song would take a kilobyte a second, and a library of those milliseconds to compare.
        """
        tags = {"TIT2": self.title, "TPE1": self.artist, "TALB": self.album, "TDRC": self.year, "TRCK": self.track}
        frames = b"".join(name.encode() + _sized(f"\3{value}".encode(), b"\0\0") for name, value in tags.items())
        header = _XING + struct.pack(">3I", 3, -(-self.millis // _FRAME_MILLIS), _XING_SIZE + len(_SILENCE))
        return File(self.path, b"ID3\4\0\0" + _sized(frames) + header.ljust(_XING_SIZE, b"\0") + _SILENCE)


def _sized(body: bytes, flags: bytes = b"") -> bytes:
    """ID3 writes a size in seven bits a byte."""
    return bytes(len(body) >> shift & 0x7F for shift in (21, 14, 7, 0)) + flags + body


def stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


@lru_cache(maxsize=64)
def _parse(path: str, data: bytes) -> Song:
    try:
        tag = TinyTag.get(path, io.BytesIO(data))
    except TinyTagException:
        return Song(path, stem(path))
    year = (tag.year or "")[:4]
    return Song(
        path,
        tag.title or stem(path),
        tag.artist or Song.artist,
        tag.album or Song.album,
        int(year) if year.isdecimal() else 0,
        (tag.track or 0) % 1000,
        round(1000 * (tag.duration or 0)),
    )


def _walk(storage: Storage) -> tuple[File, ...]:
    return tuple(file for file in files.walk(storage, FOLDER) if file.path.lower().endswith(".mp3") and file.data)


def song_files(storage: Storage) -> Sequence[File]:
    return storage.cached(_walk)


def _read(storage: Storage) -> dict[str, Song]:
    songs = (_parse(file.path, file.data) for file in song_files(storage))
    return {song.path: song for song in sorted(songs, key=lambda song: song.title.casefold())}


def library(storage: Storage) -> Mapping[str, Song]:
    """By path, in the order of their titles."""
    return storage.cached(_read)


def songs_at(storage: Storage, paths: Iterable[str]) -> list[Song]:
    """A file that is gone is known by its name alone."""
    known = library(storage)
    return [known.get(path) or Song(path, stem(path)) for path in paths]
