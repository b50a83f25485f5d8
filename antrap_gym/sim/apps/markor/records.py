"""Notes and folders: plain files under the real app's notebook folder."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from antrap_gym.devices.storage import SDCARD, Storage
from antrap_gym.sim.phone import files

ROOT = f"{SDCARD}/Documents/Markor"
# The real app makes these by itself, so they are no change of the user's; the two files, as long as they are empty.
_OWN_FOLDER, _OWN_FILES = ".app", ("todo.txt", "QuickNote.md")


@dataclass(frozen=True)
class Note:
    """A record of Markor."""

    path: str
    """Within the notebook, such as "Work/plan.md"."""
    text: str | None
    """None for a folder."""
    modified: int = 0
    """Seconds since 1970. A note saved with 0 gets the phone's time."""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def is_folder(self) -> bool:
        return self.text is None

    @property
    def essence(self) -> tuple[str, str | None]:
        """Spaces at the end of a line cannot be seen, so they do not count."""
        if self.text is None:
            return self.path, None
        return self.path, "\n".join(line.rstrip() for line in self.text.strip().split("\n"))


def join(folder: str, name: str) -> str:
    return posixpath.join(folder, name)


def within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies somewhere beneath it."""
    return not folder or f"{path}/".startswith(f"{folder}/")


def exists(storage: Storage, path: str) -> bool:
    return storage.stat(f"{ROOT}/{path}") is not None


def name_fault(storage: Storage, folder: str, name: str) -> str:
    """Why nothing can be given this name in this folder; empty if it can."""
    return files.name_fault(storage, f"{ROOT}/{folder}", name)


def _walk(storage: Storage, folder: str) -> Iterator[Note]:
    for entry in storage.listdir(f"{ROOT}/{folder}"):
        path = join(folder, entry.name)
        if path == _OWN_FOLDER or (path in _OWN_FILES and not entry.size):
            continue
        if entry.is_folder:
            yield Note(path, None, entry.modified)
            yield from _walk(storage, path)
        else:
            yield Note(path, storage.read(f"{ROOT}/{path}").decode(errors="replace"), entry.modified)


def _read(storage: Storage) -> tuple[Note, ...]:
    return tuple(_walk(storage, ""))


def load(storage: Storage) -> Sequence[Note]:
    """Everything in the notebook, each folder before what it holds."""
    return storage.cached(_read)


def text_of(storage: Storage, path: str) -> str:
    return next((note.text or "" for note in load(storage) if note.path == path), "")


def save(storage: Storage, note: Note) -> None:
    if note.text is None:
        storage.mkdir(f"{ROOT}/{note.path}")
    else:
        storage.write(f"{ROOT}/{note.path}", note.text.encode(), note.modified or None)


def move(storage: Storage, source: str, destination: str) -> None:
    storage.move(f"{ROOT}/{source}", f"{ROOT}/{destination}")


def delete(storage: Storage, path: str) -> None:
    storage.remove(f"{ROOT}/{path}")


def install(storage: Storage) -> None:
    storage.mkdir(ROOT)


def plant(storage: Storage, notes: Sequence[Note]) -> None:
    storage.remove(ROOT)
    install(storage)
    for note in notes:
        save(storage, note)
