"""How the solver works Markor."""

import posixpath
from collections.abc import Sequence

from antrap_gym.actions import Action
from antrap_gym.sim.apps.markor import records
from antrap_gym.sim.apps.markor.editor import Editor
from antrap_gym.sim.apps.markor.records import Note, join, within
from antrap_gym.sim.apps.markor.screens import APP, Browser, row_key
from antrap_gym.sim.tasks.pilot import BACK, Pilot
from antrap_gym.sim.tasks.store import Store


def _browse(pilot: Pilot, folder: str, *, selecting: bool = False) -> Action | None:
    """Get to the browser at `folder`; with nothing selected, unless that is allowed."""
    screen = pilot.screen
    if isinstance(screen, Editor):
        # Leaving would save, so first take back typing that was not asked for.
        stray = screen.text not in (screen.opened_with, records.text_of(pilot.storage, screen.path))
        return pilot.tap("Undo") if stray else BACK
    assert isinstance(screen, Browser)
    if screen.searching or not within(folder, screen.folder):
        return BACK
    if screen.selected and not (selecting and screen.folder == folder):
        return BACK
    if screen.folder == folder:
        return None
    return pilot.tap(row_key(join(screen.folder, folder.removeprefix(screen.folder).strip("/").partition("/")[0])))


def _choose(pilot: Pilot, notes: Sequence[Note], dialog: str, button: str) -> Action | None:
    """Select notes of one folder, and open a dialog about them."""
    if action := _browse(pilot, notes[0].folder, selecting=True):
        return action
    screen = pilot.screen
    assert isinstance(screen, Browser)
    paths = [note.path for note in notes]
    return pilot.select(screen, paths, row_key) or (None if screen.dialog == dialog else pilot.tap(button))


class Notes(Store[Note]):
    app, unchecked = APP, ("modified",)
    load = staticmethod(records.load)
    plant = staticmethod(records.plant)

    def related(self, stored: Note, wanted: Note) -> bool:
        if stored.is_folder != wanted.is_folder:
            return False
        return stored.path == wanted.path or stored.essence[1] == wanted.essence[1]

    def show(self, pilot: Pilot, record: Note) -> Action:
        if isinstance(screen := pilot.screen, Editor) and screen.path == record.path:
            return pilot.tap("Edit" if screen.previewing else "Undo")
        return _browse(pilot, record.folder) or pilot.tap(row_key(record.path))

    def add(self, pilot: Pilot, record: Note) -> Action:
        if action := _browse(pilot, record.folder):
            return action
        if not pilot.offers("extension"):
            return pilot.tap("Create a new file or folder")
        if record.is_folder:
            return pilot.fill("name", record.name) or pilot.tap("Folder")
        stem, extension = posixpath.splitext(record.name)
        return pilot.fill("name", stem) or pilot.fill("extension", extension) or pilot.tap("OK")

    def edit(self, pilot: Pilot, stored: Note, wanted: Note) -> Action:
        screen = pilot.screen
        if not records.exists(pilot.storage, wanted.folder):
            return self.add(pilot, Note(wanted.folder, None))
        if stored.name != wanted.name:
            return _choose(pilot, [stored], "rename", "Rename") or pilot.fill("name", wanted.name) or pilot.tap("OK")
        if stored.folder != wanted.folder:
            aimed = isinstance(screen, Browser) and screen.destination == wanted.folder
            move = "Move here" if aimed else f"folder {wanted.folder}"
            return _choose(pilot, [stored], "move", "Move") or pilot.tap(move)
        if isinstance(screen, Editor) and screen.path == stored.path and not screen.previewing:
            return pilot.fill("text", wanted.text or "") or pilot.tap("Save")
        return self.show(pilot, stored)

    def delete(self, pilot: Pilot, doomed: Sequence[Note]) -> Action:
        together = [note for note in doomed if note.folder == doomed[0].folder]
        return _choose(pilot, together, "delete", "Delete") or pilot.tap("confirm")


STORE = Notes()
