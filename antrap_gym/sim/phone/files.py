"""Files as records, for the apps that keep theirs in shared folders."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from hashlib import sha256
from itertools import count

from antrap_gym.devices.storage import SDCARD, Storage

STANDARD = (
    *("Alarms", "Audiobooks", "DCIM", "Documents", "Download", "Movies"),
    *("Music", "Notifications", "Pictures", "Podcasts", "Recordings", "Ringtones"),
)
"""The folders that Android makes at the top of shared storage."""
OWNED = ("Android", "Documents/Markor", "VLCVideos", "window_dump.xml")
"""The paths in shared storage that other apps and tools manage."""

_FORBIDDEN = set('/\\:*?"<>|')
_SUFFIXES = {
    "image": "jpg jpeg png gif bmp webp",
    "video": "mp4 mkv webm avi mov",
    "audio": "mp3 m4a wav 3gp ogg flac aac",
    "document": "pdf txt md csv html doc docx xls xlsx ppt pptx",
    "archive": "zip gz tar",
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}


class _Digest(str):
    """The hash of a file's bytes. It prints as the file's `label` if there is one.

    A picture's bytes depend on the encoder's build, and a task's fingerprint, made from printed essences, must not.
    """

    shown = ""

    def __repr__(self) -> str:
        return repr(self.shown or str(self))


def label(*content: object) -> str:
    """A hash for the comment in a generated file's header. It is printed in place of the file's digest."""
    return f"antrap:{sha256(ascii(content).encode()).hexdigest()[:12]}"


@lru_cache(maxsize=256)
def _digest(data: bytes) -> str:
    digest = _Digest(sha256(data).hexdigest()[:12])
    if found := re.search(rb"antrap:([0-9a-f]{12})", data[:128]):
        digest.shown = found[1].decode()
    return digest


@dataclass(frozen=True)
class File:
    path: str
    """Relative to shared storage, as in "Download/bill.pdf"."""
    data: bytes | None = field(repr=False)
    """None for a folder."""
    modified: int = 0
    """Seconds since 1970. A file saved with 0 gets the phone's time."""

    described_by = "path", "size"

    @cached_property
    def name(self) -> str:
        return posixpath.basename(self.path)

    @cached_property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    @property
    def stem(self) -> str:
        return posixpath.splitext(self.name)[0]

    @cached_property
    def suffix(self) -> str:
        """In lower case, and without its dot."""
        return posixpath.splitext(self.name)[1][1:].lower()

    @property
    def kind(self) -> str:
        """One of "image", "video", "audio", "document" or "archive", by suffix; else "folder" or "file"."""
        return "folder" if self.is_folder else _KINDS.get(self.suffix, "file")

    @property
    def size(self) -> int:
        return len(self.data or b"")

    @property
    def is_folder(self) -> bool:
        return self.data is None

    @cached_property
    def essence(self) -> tuple[str, str | None]:
        return self.path, None if self.data is None else _digest(self.data)


def absolute(path: str) -> str:
    return f"{SDCARD}/{path}"


def within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies somewhere beneath it."""
    return not folder or f"{path}/".startswith(f"{folder}/")


def lineage(path: str) -> list[str]:
    """The folders that lead to a path, from the top, and the path itself."""
    parts = path.split("/") if path else []
    return ["/".join(parts[: depth + 1]) for depth in range(len(parts))]


def is_fixed(path: str) -> bool:
    """Whether apps count on this path, so that a file manager may not make, rename, move or delete it."""
    return path in STANDARD or path in OWNED or within(path, "Android")


def size_text(size: int) -> str:
    """A size such as "812 B", "23.4 kB" or "1.2 MB"."""
    return f"{size} B" if size < 1000 else f"{size / 1000:.1f} kB" if size < 999_950 else f"{size / 1e6:.1f} MB"


def name_fault(storage: Storage, folder: str, name: str) -> str:
    """The error for a name that cannot be used in `folder` (an absolute path), or ""."""
    if not name.strip("."):
        return "Enter a name"
    if len(name.encode()) > 255:
        return "That name is too long"
    if any(character in _FORBIDDEN or character < " " for character in name):
        return "That name has a forbidden character"
    return "That name is taken" if storage.stat(f"{folder}/{name}") else ""


def path_fault(storage: Storage, folder: str, name: str) -> str:
    """As `name_fault`, for a folder within shared storage, in which some paths are fixed."""
    reserved = is_fixed(posixpath.join(folder, name)) or name == ".thumbnails"
    return name_fault(storage, absolute(folder), name) or ("That name is reserved" if reserved else "")


def free_path(storage: Storage, path: str, pattern: str = "{} ({})") -> str:
    """The path, or if that is taken the first free one with a number after its stem."""
    stem, suffix = posixpath.splitext(path)
    paths = (pattern.format(stem, number) + suffix if number else path for number in count())
    return next(path for path in paths if path not in OWNED and not storage.stat(absolute(path)))


def walk(storage: Storage, folder: str, skip: Collection[str] = ()) -> Iterator[File]:
    """The files and folders under `folder`, except `skip`, each folder before its contents."""
    for entry in storage.listdir(absolute(folder)):
        # Android keeps its own caches in these, and makes them whenever it likes.
        if (path := posixpath.join(folder, entry.name)) in skip or entry.name == ".thumbnails":
            continue
        yield File(path, None if entry.is_folder else storage.read(absolute(path)), entry.modified)
        if entry.is_folder:
            yield from walk(storage, path, skip)


def _everything(storage: Storage) -> dict[str, File]:
    return {file.path: file for file in walk(storage, "")}


def everything(storage: Storage) -> dict[str, File]:
    """All of shared storage, by path. The result is cached, so do not change it."""
    return storage.cached(_everything)


def _common(storage: Storage) -> tuple[File, ...]:
    return tuple(file for file in walk(storage, "", OWNED) if not (file.is_folder and file.path in STANDARD))


def common(storage: Storage) -> Sequence[File]:
    """The user's files and folders in shared storage: all but `OWNED` and the standard folders themselves."""
    return storage.cached(_common)


def with_folders(files: Iterable[File]) -> list[File]:
    """The files, preceded by their parent folders that are neither among them nor standard."""
    files = list(files)
    listed = {*STANDARD, *(file.path for file in files)}
    implied = dict.fromkeys(path for file in files for path in lineage(file.folder) if path not in listed)
    return [*(File(path, None) for path in implied), *files]


def transfer(storage: Storage, paths: Sequence[str], folder: str, *, copying: bool) -> str:
    """Copy or move paths into a folder, overwriting nothing. Return an error message, or ""."""
    present = everything(storage)
    paths = [path for path in paths if path in present and not set(lineage(path)[:-1]).intersection(paths)]
    if folder and not (folder in present and present[folder].is_folder):
        return "That folder is gone"
    if any(within(folder, path) for path in paths):
        return "A folder cannot go inside itself"
    if within(folder, "Android") or (not copying and any(map(is_fixed, paths))):
        return "That folder belongs to the system"
    for path in paths:
        target = free_path(storage, posixpath.join(folder, present[path].name))
        if copying:
            for file in (file for file in present.values() if within(file.path, path)):
                save(storage, File(target + file.path.removeprefix(path), file.data))
        elif present[path].folder != folder:
            storage.move(absolute(path), absolute(target))
    return ""


def rename(storage: Storage, file: File, name: str) -> str:
    """Rename a file within its folder. Return an error message, or ""."""
    if name == file.name:
        return ""
    if not (fault := "This cannot be renamed" if is_fixed(file.path) else path_fault(storage, file.folder, name)):
        storage.move(absolute(file.path), absolute(posixpath.join(file.folder, name)))
    return fault


def save(storage: Storage, file: File) -> None:
    if file.data is None:
        storage.mkdir(absolute(file.path))
    else:
        storage.write(absolute(file.path), file.data, file.modified or None)


def plant(storage: Storage, folders: Sequence[str], files: Sequence[File], skip: Collection[str] = ()) -> None:
    """Replace the folders' contents with `files`, keeping their direct children that are in `skip`."""
    for folder in folders:
        storage.mkdir(absolute(folder))
        for entry in storage.listdir(absolute(folder)):
            if (path := posixpath.join(folder, entry.name)) not in skip:
                storage.remove(absolute(path))
    for file in files:
        save(storage, file)
