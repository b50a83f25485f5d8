"""How the solver works Audio Recorder."""

from collections.abc import Iterable, Sequence

from antrap_gym.actions import Action
from antrap_gym.devices.storage import Storage
from antrap_gym.sim.apps.recorder import records
from antrap_gym.sim.apps.recorder.library import Library, more_key, row_key
from antrap_gym.sim.apps.recorder.records import CHOICES, STRETCH, Settings
from antrap_gym.sim.apps.recorder.screens import APP, Home, Preferences
from antrap_gym.sim.phone import clips
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.tasks.filing import FileStore
from antrap_gym.sim.tasks.pilot import BACK, Pilot


def _leave_home(pilot: Pilot, control: str) -> Action:
    """A recording that is under way hides the control, and is discarded."""
    return pilot.tap("confirm" if pilot.screen.dialog == "discard" else control, "Discard")


def _list(pilot: Pilot, *, selecting: bool = False) -> Action | None:
    if isinstance(screen := pilot.screen, Home):
        return _leave_home(pilot, "Records list")
    return None if isinstance(screen, Library) and not screen.searching and (selecting or not screen.selected) else BACK


class Recordings(FileStore):
    app, can_copy = APP, False

    def complete(self, held: Iterable[File], /) -> list[File]:
        return list(held)

    def load(self, storage: Storage) -> Sequence[File]:
        return records.load(storage)

    def plant(self, storage: Storage, held: Sequence[File], /) -> None:
        records.plant(storage, held)

    def recalls(self, pilot: Pilot, record: File) -> bool:
        return pilot.knows(record.stem)

    def show(self, pilot: Pilot, record: File) -> Action:
        return _list(pilot) or pilot.tap(row_key(record.path))

    def create(self, pilot: Pilot, wanted: File) -> Action:
        now, screen = records.settings(pilot.storage), pilot.screen
        aim = now._replace(format=wanted.suffix)
        if found := clips.wav_format(wanted.data or b""):
            aim = Settings("wav", *map(str, found))
        if aim.sound() != wanted.data:
            return super().create(pilot, wanted)
        wrong = [CHOICES[name][new] for name, new, old in zip(CHOICES, aim[:3], now, strict=False) if new != old]
        if not isinstance(screen, Home):
            return pilot.tap(wrong[0]) if wrong and isinstance(screen, Preferences) else BACK
        return _leave_home(pilot, "Settings") if wrong or screen.seconds > STRETCH else pilot.tap("Record", "Stop")

    def rename(self, pilot: Pilot, file: File, name: str) -> Action:
        screen = pilot.screen
        new = isinstance(screen, Home) and (screen.dialog, screen.saved) == ("name", file.path)
        aimed = isinstance(screen, Library) and screen.subject == file.path
        if new or (aimed and screen.dialog == "rename"):
            return pilot.fill("name", name.rpartition(".")[0]) or pilot.tap("confirm")
        return _list(pilot) or pilot.tap("Rename" if aimed and screen.dialog == "menu" else more_key(file.path))

    def remove(self, pilot: Pilot, doomed: Sequence[File]) -> Action:
        if action := _list(pilot, selecting=True):
            return action
        screen = pilot.screen
        assert isinstance(screen, Library)
        paths = [file.path for file in doomed]
        return pilot.select(screen, paths, row_key) or pilot.tap("confirm" if screen.dialog == "delete" else "Delete")


class _Listed(Recordings):
    """For tasks about planted recordings. The real app lists the rows of a database, and would not show them."""

    portable = False


STORE, LISTED = Recordings(), _Listed()
