"""How the solver works Simple Gallery Pro."""

import posixpath
from collections.abc import Sequence

from antrap_gym.actions import Action
from antrap_gym.sim.apps.gallery import records
from antrap_gym.sim.apps.gallery.handling import PICKING, folder_key
from antrap_gym.sim.apps.gallery.screens import APP, Album, Albums, thumbnail_key
from antrap_gym.sim.apps.gallery.viewer import Viewer
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.files import File, within
from antrap_gym.sim.tasks.filing import SelectingStore
from antrap_gym.sim.tasks.pilot import BACK, Pilot, StuckError


def _browse(pilot: Pilot, file: File, *, selecting: bool = False) -> Action | None:
    """Get to the file's album; with nothing selected, unless that is allowed."""
    screen = pilot.screen
    if file.kind not in ("image", "video"):
        raise StuckError(f"the gallery does not show {file.name}")
    if not isinstance(screen, Album | Albums) or screen.searching:
        return BACK
    if isinstance(screen, Albums):
        return BACK if screen.selected else pilot.tap(folder_key(file.folder))
    return None if screen.folder == file.folder and (selecting or not screen.selected) else BACK


def _select(pilot: Pilot, chosen: Sequence[File]) -> Action | None:
    """Select those of the files that are in one album: the open one, if it has any."""
    screen = pilot.screen
    here = [file for file in chosen if isinstance(screen, Album) and file.folder == screen.folder]
    if action := _browse(pilot, (here or chosen)[0], selecting=True):
        return action
    assert isinstance(screen, Album)
    return pilot.select(screen, [file.path for file in chosen], thumbnail_key)


def _pick(pilot: Pilot, screen: Album, folder: str) -> Action:
    if screen.dialog == "destination":
        return pilot.tap(folder_key(folder) if folder in records.albums(pilot.storage) else "Other folder")
    if screen.browsing == folder or not within(folder, screen.browsing):
        wanted = "OK" if screen.browsing == folder else folder_key(posixpath.dirname(screen.browsing))
        return pilot.tap(wanted)
    step = files.lineage(folder)[len(files.lineage(screen.browsing))]
    if pilot.storage.stat(files.absolute(step)):
        return pilot.tap(folder_key(step))
    if step != folder:
        raise StuckError(f"the gallery cannot make both {step} and {folder}")
    if screen.dialog == "folders":
        return pilot.tap("New folder")
    return pilot.fill("name", posixpath.basename(folder)) or pilot.tap("confirm")


class Media(SelectingStore):
    app = APP
    select = staticmethod(_select)

    def show(self, pilot: Pilot, record: File) -> Action:
        screen = pilot.screen
        if isinstance(screen, Viewer) and not screen.dialog and record.path in screen.paths:
            ahead = screen.paths.index(record.path) - screen.place
            if abs(ahead) in (1, 2):
                return Action("scroll", direction="right" if ahead > 0 else "left")
        return _browse(pilot, record) or pilot.tap(thumbnail_key(record.path))

    def transfer(self, pilot: Pilot, sources: Sequence[File], folder: str, *, copying: bool) -> Action:
        if sources[0].folder == folder:
            raise StuckError("the gallery cannot copy a picture into its own folder")
        if action := _select(pilot, sources):
            return action
        screen = pilot.screen
        assert isinstance(screen, Album)
        if screen.dialog in PICKING and screen.copying == copying:
            return _pick(pilot, screen, folder)
        return pilot.tap("Copy to" if copying else "Move to", "More options")


STORE = Media()
