"""How the solver works Files."""

import posixpath
from collections.abc import Sequence

from antrap_gym.actions import Action
from antrap_gym.sim.apps.files.records import DEVICE
from antrap_gym.sim.apps.files.screens import APP, Browser, Picker, crumb_key, row_key
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.files import File, within
from antrap_gym.sim.tasks.filing import SelectingStore
from antrap_gym.sim.tasks.pilot import BACK, Pilot, StuckError


def _steer(pilot: Pilot, screen: Browser, folder: str) -> Action | None:
    """Go to a folder in the browser or picker, and make it if it is not there."""
    if screen.category:
        return pilot.tap(DEVICE, "Show roots")
    if not within(folder, screen.folder):
        shared = [path for path in files.lineage(screen.folder) if within(folder, path)]
        return pilot.tap(*map(crumb_key, reversed(["", *shared])))
    if screen.folder == folder:
        return None
    step = files.lineage(folder)[len(files.lineage(screen.folder))]
    if pilot.storage.stat(files.absolute(step)):
        return pilot.tap(row_key(step))
    if screen.dialog == "folder":
        return pilot.fill("name", posixpath.basename(step)) or pilot.tap("confirm")
    return pilot.tap("New folder", "More options")


def _browse(pilot: Pilot, folder: str, *, selecting: bool = False) -> Action | None:
    """Get to the browser at a folder; with nothing selected, unless that is allowed."""
    screen = pilot.screen
    if isinstance(screen, Picker):
        return pilot.tap("Cancel")
    if not isinstance(screen, Browser) or screen.searching:
        return BACK
    if screen.selected and not (selecting and screen.folder == folder and not screen.category):
        return BACK
    return _steer(pilot, screen, folder)


def _select(pilot: Pilot, chosen: Sequence[File]) -> Action | None:
    """Select those of the files that a search is showing, or else those in the first one's folder."""
    screen = pilot.screen
    found = isinstance(screen, Browser) and screen.searching and not screen.category
    if not (found and any(_is_found(screen, file) for file in chosen)):
        here = [file for file in chosen if isinstance(screen, Browser) and file.folder == screen.folder]
        if action := _browse(pilot, (here or chosen)[0].folder, selecting=True):
            return action
    assert isinstance(screen, Browser)
    return pilot.select(screen, [file.path for file in chosen], row_key)


def _is_found(screen: object, file: File) -> bool:
    assert isinstance(screen, Browser)
    return (
        bool(screen.fields.get("search", "").strip())
        and within(file.folder, screen.folder)
        and screen.matches(file.name)
    )


def search(pilot: Pilot, query: str, path: str) -> Action:
    """Search all of shared storage, and bring one result into view."""
    screen = pilot.screen
    if not (isinstance(screen, Browser) and screen.searching) or screen.folder or screen.category or screen.selected:
        return _browse(pilot, "") or pilot.tap("Search")
    if not pilot.storage.stat(files.absolute(path)):
        raise StuckError("a file was changed before it was found")
    if screen.page != "list":
        return pilot.tap("List view")
    return pilot.fill("search", query) or (BACK if screen.keyboard else pilot.tap(row_key(path)))


class Documents(SelectingStore):
    app, shows_empty_folders = APP, True
    select = staticmethod(_select)

    def show(self, pilot: Pilot, record: File) -> Action:
        return _browse(pilot, record.folder) or pilot.tap("List view", row_key(record.path))

    def create(self, pilot: Pilot, wanted: File) -> Action:
        return (_browse(pilot, wanted.path) if wanted.is_folder else None) or super().create(pilot, wanted)

    def transfer(self, pilot: Pilot, sources: Sequence[File], folder: str, *, copying: bool) -> Action:
        screen, paths = pilot.screen, {file.path for file in sources}
        if isinstance(screen, Picker) and screen.copying == copying and paths.issuperset(screen.sources):
            return _steer(pilot, screen, folder) or pilot.tap("here")
        return _select(pilot, sources) or pilot.tap("Copy to…" if copying else "Move to…", "More options")


STORE = Documents()
