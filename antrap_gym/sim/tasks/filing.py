"""Stores of files in shared storage, and the solver's plan for getting from one set of files to another."""

import posixpath
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import product
from random import Random

from antrap_gym.actions import Action
from antrap_gym.devices.storage import NOW, Storage
from antrap_gym.sim.phone import files, images
from antrap_gym.sim.phone.files import File, within
from antrap_gym.sim.tasks.pilot import Pilot, StuckError
from antrap_gym.sim.tasks.shapes import Change, without
from antrap_gym.sim.tasks.store import Store

DAY = 86_400


class FileStore(Store[File]):
    """The user's files in all of shared storage, so that a stray copy is noticed wherever it went."""

    unchecked = ("modified",)
    folders: Sequence[str] = ("",)
    """The standard folders that it covers; "" is all of shared storage."""
    can_copy = True
    shows_empty_folders = False
    """Whether the app shows empty folders. If not, its user could not delete one, so it is no record."""

    def complete(self, records: Iterable[File], /) -> list[File]:
        """The records as they are loaded once they are stored."""
        return files.with_folders(file for file in records if self.shows_empty_folders or not file.is_folder)

    def _read(self, storage: Storage) -> Sequence[File]:
        return self.complete(f for f in files.common(storage) if any(within(f.path, top) for top in self.folders))

    def load(self, storage: Storage) -> Sequence[File]:
        return storage.cached(self._read)

    def plant(self, storage: Storage, records: Sequence[File], /) -> None:
        folders = ("", *files.STANDARD) if "" in self.folders else self.folders
        files.plant(storage, folders, records, (*files.STANDARD, *files.OWNED))

    def related(self, stored: File, wanted: File) -> bool:
        return not stored.is_folder and stored.essence[1] == wanted.essence[1]

    def recalls(self, pilot: Pilot, record: File) -> bool:
        return (record.is_folder and not self.shows_empty_folders) or pilot.knows(record.name)

    def edit(self, pilot: Pilot, stored: File, wanted: File) -> Action:
        return self.close_gap(pilot, [stored], [wanted])

    def add(self, pilot: Pilot, record: File) -> Action:
        return self.close_gap(pilot, [], [record])

    @abstractmethod
    def remove(self, pilot: Pilot, doomed: Sequence[File]) -> Action:
        """Work towards deleting these, none of which lies within another."""

    def delete(self, pilot: Pilot, doomed: Sequence[File]) -> Action:
        return self.close_gap(pilot, doomed, [])

    def rename(self, pilot: Pilot, file: File, name: str) -> Action:
        raise StuckError(f"{self.app.name} cannot rename files")

    def transfer(self, pilot: Pilot, sources: Sequence[File], folder: str, *, copying: bool) -> Action:
        """Work towards moving or copying files of one folder into another, which may have to be made."""
        raise StuckError(f"{self.app.name} cannot move or copy files")

    def create(self, pilot: Pilot, wanted: File) -> Action:
        """Work towards a folder, or towards a file whose content is nowhere in the store."""
        raise StuckError(f"{wanted.name} is gone")

    def close_gap(self, pilot: Pilot, extra: Sequence[File], missing: Sequence[File]) -> Action:
        """The next file operation. Files with one route go together; deleting is last, as copies need their source."""
        spare = [file for file in extra if self.shows_empty_folders or not file.is_folder]
        needed: list[File] = []
        # Each is a file's source if it has one, the file that is wanted, and whether the source stays.
        jobs: list[tuple[File | None, File, bool]] = []
        for wanted in sorted(missing, key=lambda file: file.is_folder):
            if wanted.is_folder and not self.shows_empty_folders:
                continue
            if moved := self._source(spare, wanted):
                spare.remove(moved)
                needed.append(moved)
            if _is_clear(pilot.storage, wanted):
                originals = self.load(pilot.storage) if self.can_copy else ()
                jobs.append((moved or self._source(originals, wanted), wanted, not moved))
        if jobs:
            return self._work_on(pilot, jobs)
        spare = [file for file in spare if not any(within(other.path, file.path) for other in needed)]
        if not (doomed := [file for file in spare if all(file.folder != other.path for other in spare)]):
            raise StuckError("the files are in one another's way")
        return self.remove(pilot, doomed)

    def _source(self, candidates: Sequence[File], wanted: File) -> File | None:
        alike = (file for file in candidates if self.related(file, wanted))
        return min(alike, key=lambda file: file.name != wanted.name, default=None)

    def _work_on(self, pilot: Pilot, jobs: Sequence[tuple[File | None, File, bool]]) -> Action:
        source, wanted, copying = jobs[0]
        if not source:
            return self.create(pilot, wanted)
        if source.folder == wanted.folder and not copying:
            return self.rename(pilot, source, wanted.name)
        way = source.folder, wanted.folder, copying
        together = [other for other, aim, stays in jobs if other and (other.folder, aim.folder, stays) == way]
        return self.transfer(pilot, together, wanted.folder, copying=copying)


class SelectingStore(FileStore):
    """The store of an app in which files are selected first, and then deleted or renamed through its bar and menu."""

    @abstractmethod
    def select(self, pilot: Pilot, chosen: Sequence[File], /) -> Action | None:
        """Work towards having these selected, or those of them that one screen can show."""

    def remove(self, pilot: Pilot, doomed: Sequence[File]) -> Action:
        return self.select(pilot, doomed) or pilot.tap("confirm" if pilot.screen.dialog == "delete" else "Delete")

    def rename(self, pilot: Pilot, file: File, name: str) -> Action:
        if action := self.select(pilot, [file]):
            return action
        if pilot.screen.dialog != "rename":
            return pilot.tap("Rename", "More options")
        return pilot.fill("name", name) or pilot.tap("confirm")


def _is_clear(storage: Storage, wanted: File) -> bool:
    """Whether nothing has its path, and no file has that of a folder above it."""
    *above, own = (storage.stat(files.absolute(path)) for path in files.lineage(wanted.path))
    return not own and all(not entry or entry.is_folder for entry in above)


def filing(
    store: FileStore,
    present: Sequence[File],
    *,
    moved: Iterable[tuple[File, str]] = (),
    added: Iterable[File] = (),
    deleted: Sequence[File] = (),
    loosely: Callable[[File], Hashable] | None = None,
) -> Change[File]:
    """The change of a store of files. `moved` gives files their new paths. Implied folders are filled in."""
    before, paths = store.complete(present), {file.path: path for file, path in moved}
    after = [replace(file, path=paths[file.path]) if file.path in paths else file for file in without(before, deleted)]
    return Change(store, before, store.complete([*after, *added]), loosely=loosely)


def into(folder: str, chosen: Iterable[File]) -> list[tuple[File, str]]:
    """Each file with the path that it would have in a folder."""
    return [(file, posixpath.join(folder, file.name)) for file in chosen]


def placed(folder: str, chosen: Iterable[File]) -> list[File]:
    return [replace(file, path=path) for file, path in into(folder, chosen)]


def draw_times(rng: Random, count: int, days: Sequence[int] = range(1, 200)) -> list[int]:
    """Times on different days, each of them one of `days` before today. All are within four hours of noon."""
    noon = int(NOW.timestamp()) // DAY * DAY + DAY // 2
    return [noon - ago * DAY + 60 * rng.randint(-240, 240) for ago in rng.sample(days, count)]


def draw_photos(
    rng: Random, count: int, folder: str, subjects: Sequence[str] = images.SUBJECTS, days: Sequence[int] = range(1, 200)
) -> list[File]:
    """Photos with a camera's names. No two of one draw have the same name, picture or day."""
    looks = rng.sample(list(product(subjects, range(images.LOOKS))), count)
    numbers, times = rng.sample(range(1000, 10_000), count), draw_times(rng, count, days)
    return [
        File(posixpath.join(folder, f"IMG_{number}.jpg"), images.scene(*look), modified)
        for number, look, modified in zip(numbers, looks, times, strict=True)
    ]
