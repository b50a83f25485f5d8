"""The videos and sounds anywhere in shared storage."""

import io
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from tinytag import TinyTag, TinyTagException

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.apps.vlc import avi
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.files import File
from antrap_gym.ui.dates import duration

_VIDEO = (".avi", ".mp4", ".mkv", ".mov", ".webm", ".3gp")
_AUDIO = (".mp3", ".m4a", ".wav", ".ogg", ".flac")


def is_video(path: str) -> bool:
    return path.lower().endswith(_VIDEO)


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


@dataclass(frozen=True)
class Media:
    path: str
    size: int = 0
    seconds: int = 0
    artist: str = ""
    scenes: tuple[tuple[int, bytes], ...] = field(default=(), repr=False)
    """As in `avi.Film`; none if we cannot decode its pictures."""

    @cached_property
    def name(self) -> str:
        return name_of(self.path)

    @cached_property
    def details(self) -> str:
        """The second line of its row."""
        return f"{duration(self.seconds)} · {self.artist or f'{-(-self.size // 1000):,} kB'}"

    def frame(self, second: int) -> bytes | None:
        if not self.scenes:
            return None
        return self.scenes[max(bisect_right(self.scenes, 1000 * second, key=lambda scene: scene[0]) - 1, 0)][1]


@lru_cache(maxsize=48)
def _probe(path: str, data: bytes) -> Media:
    if film := avi.decode(data):
        return Media(path, len(data), film.millis // 1000, scenes=film.scenes)
    try:
        tag = TinyTag.get(path, io.BytesIO(data))
    except TinyTagException:
        return Media(path, len(data))
    return Media(path, len(data), int(tag.duration or 0), tag.artist or "")


def probe(file: File) -> Media:
    return _probe(file.path, file.data or b"")


def _walk(storage: Storage) -> tuple[File, ...]:
    found = files.walk(storage, "", skip=("Android",))
    return tuple(file for file in found if file.is_folder or file.path.lower().endswith(_VIDEO + _AUDIO))


def folders(storage: Storage) -> list[str]:
    return [file.path for file in storage.cached(_walk) if file.is_folder]


def video_files(storage: Storage) -> Sequence[File]:
    return [file for file in storage.cached(_walk) if not file.is_folder and is_video(file.path)]


def _read(storage: Storage) -> dict[str, Media]:
    return {file.path: probe(file) for file in storage.cached(_walk) if not file.is_folder}


def library(storage: Storage) -> Mapping[str, Media]:
    """By path."""
    return storage.cached(_read)


def media_at(storage: Storage, paths: Iterable[str]) -> list[Media]:
    """A file that is gone is known by its name alone."""
    known = library(storage)
    return [known.get(path) or Media(path) for path in paths]
