"""Shared storage as the file manager lists it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.files import File
from antrap_gym.ui.dates import moment_of, short_date

DEVICE = "sdk_gphone_x86_64"
"""The name of shared storage on the emulator, by which AndroidWorld's goals call it."""
RECENT = "Recent"
CATEGORIES = {RECENT: "", "Images": "image", "Videos": "video", "Audio": "audio", "Documents": "document"}
"""The roots that gather files from everywhere, with the kind of file that each takes."""
ORDERS: dict[str, tuple[Callable[[File], int | str], bool]] = {
    "File name (A to Z)": (lambda file: file.name.casefold(), False),
    "File name (Z to A)": (lambda file: file.name.casefold(), True),
    "Modified (newest first)": (lambda file: file.modified, True),
    "Modified (oldest first)": (lambda file: file.modified, False),
    "Type (A to Z)": (lambda file: file.suffix, False),
    "Size (largest first)": (lambda file: file.size, True),
    "Size (smallest first)": (lambda file: file.size, False),
}


def install(storage: Storage) -> None:
    for folder in files.STANDARD:
        storage.mkdir(files.absolute(folder))


def _tree(storage: Storage) -> dict[str, list[File]]:
    tree = defaultdict(list)
    for file in files.everything(storage).values():
        tree[file.folder].append(file)
    return tree


def children(storage: Storage, folder: str) -> Sequence[File]:
    return storage.cached(_tree).get(folder, ())


def gathered(storage: Storage, category: str) -> list[File]:
    found = [f for f in files.everything(storage).values() if not f.is_folder and not files.within(f.path, "Android")]
    if category == RECENT:
        return sorted(found, key=lambda file: -file.modified)[:20]
    return [file for file in found if file.kind == CATEGORIES[category]]


def title(folder: str) -> str:
    return folder.rpartition("/")[2] or DEVICE


def type_name(file: File) -> str:
    """As in "PDF document"."""
    return "Folder" if file.is_folder else f"{file.suffix.upper() or 'BIN'} {file.kind}"


@lru_cache(maxsize=256)
def details(file: File) -> str:
    return f"{short_date(moment_of(file.modified).date())}, {files.size_text(file.size)}, {type_name(file)}"
