"""Pictures and videos anywhere in shared storage. An album is a folder that holds some."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.files import File

ALL = "*"
"""In place of a folder, all of them."""
NEWEST = "Last modified, newest first"
ORDERS: dict[str, tuple[Callable[[File], int | str], bool]] = {
    NEWEST: (lambda file: file.modified, True),
    "Last modified, oldest first": (lambda file: file.modified, False),
    "Name": (lambda file: file.name.casefold(), False),
    "Size, largest first": (lambda file: file.size, True),
}


def install(storage: Storage) -> None:
    storage.mkdir(files.absolute("DCIM"))


def _albums(storage: Storage) -> dict[str, list[File]]:
    found = defaultdict(list)
    for file in files.everything(storage).values():
        if file.kind in ("image", "video") and not files.within(file.path, "Android"):
            found[file.folder].append(file)
    return dict(found)


def albums(storage: Storage) -> dict[str, list[File]]:
    return storage.cached(_albums)


def media(storage: Storage, folder: str) -> list[File]:
    return [file for path, held in albums(storage).items() if folder in (path, ALL) for file in held]


def ordered(held: Iterable[File], order: str = NEWEST) -> list[File]:
    key, reverse = ORDERS[order]
    return sorted(sorted(held, key=lambda file: file.path), key=key, reverse=reverse)


def title(folder: str) -> str:
    return "All folders" if folder == ALL else folder.rpartition("/")[2] or "Internal"
