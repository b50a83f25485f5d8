"""How the solver works Simple Draw Pro."""

import posixpath
from dataclasses import dataclass

from antrap_gym.actions import Action
from antrap_gym.sim.apps.draw import records
from antrap_gym.sim.apps.draw.picker import VOLUME, row_key
from antrap_gym.sim.apps.draw.records import COLORS
from antrap_gym.sim.apps.draw.screens import APP, Easel
from antrap_gym.sim.phone.files import File, within
from antrap_gym.sim.tasks.pilot import BACK, Pilot, StuckError
from antrap_gym.sim.tasks.store import Store
from antrap_gym.sim.tasks.strokes import on_course, trace
from antrap_gym.ui.canvas import Drawing

_NAMES = {color: name for name, color in COLORS.items()}


@dataclass(frozen=True)
class Sketch(File):
    """A file that is still to be made, with one way of drawing it."""

    drawing: Drawing = Drawing()  # noqa: RUF009
    source: File | None = None
    """The picture to open first."""


def _browse(pilot: Pilot, screen: Easel, folder: str) -> Action | None:
    if screen.folder == folder:
        return None
    if not within(folder, screen.folder):
        return pilot.tap(VOLUME)
    child = folder.removeprefix(screen.folder).strip("/").partition("/")[0]
    return pilot.tap(row_key(posixpath.join(screen.folder, child)))


def _from_menu(pilot: Pilot, item: str) -> Action:
    return pilot.tap(item, "More options", "Cancel")


def _open(pilot: Pilot, screen: Easel, file: File) -> Action:
    if all(stored.essence != file.essence for stored in records.load(pilot.storage)):
        raise StuckError("the picture is gone")
    if screen.page != "open":
        return _from_menu(pilot, "Open file")
    return _browse(pilot, screen, file.folder) or pilot.tap(row_key(file.path))


def _paint(pilot: Pilot, screen: Easel, sketch: Sketch) -> Action | None:
    made, wanted = screen.drawing, sketch.drawing
    if made.picture != wanted.picture:
        return _open(pilot, screen, sketch.source) if sketch.source else _from_menu(pilot, "Clear")
    if made.ground != wanted.ground:
        choosing = screen.dialog == "background"
        return pilot.tap(_NAMES[wanted.ground]) if choosing else _from_menu(pilot, "Background color")
    if not on_course(made.strokes, wanted.strokes):
        return pilot.tap("Undo", "Cancel")
    if len(made.strokes) == len(wanted.strokes):
        return None
    stroke = wanted.strokes[len(made.strokes)]
    if screen.page != "canvas":
        return pilot.tap("Cancel")
    if stroke.color and screen.color != stroke.color:
        return pilot.tap(_NAMES[stroke.color] if screen.dialog == "color" else "Change color")
    return pilot.tap("Eraser") if screen.erasing else trace(pilot, stroke)


def _save(pilot: Pilot, screen: Easel, sketch: Sketch) -> Action:
    stem, extension = posixpath.splitext(sketch.name)
    right_format = extension == f".{screen.extension}"
    if screen.dialog == "save":
        return pilot.fill("stem", stem) or pilot.tap("OK" if right_format else extension)
    if screen.dialog:
        return (
            pilot.tap("confirm")
            if screen.dialog == "overwrite" and right_format and screen.path == sketch.path
            else BACK
        )
    if screen.page != "save" or not right_format:
        return pilot.tap("Save", "Cancel")
    return _browse(pilot, screen, sketch.folder) or pilot.fill("file", sketch.name) or pilot.tap("Save here")


class Drawings(Store[File]):
    app, unchecked = APP, ("modified",)
    load = staticmethod(records.load)
    plant = staticmethod(records.plant)

    def related(self, stored: File, wanted: File) -> bool:
        return stored.path == wanted.path

    def recalls(self, pilot: Pilot, record: File) -> bool:
        return False

    def show(self, pilot: Pilot, record: File) -> Action:
        assert isinstance(pilot.screen, Easel)
        return _open(pilot, pilot.screen, record)

    def add(self, pilot: Pilot, record: File) -> Action:
        assert isinstance(pilot.screen, Easel)
        if not isinstance(record, Sketch):
            raise StuckError("there is no telling how this file was drawn")
        return _paint(pilot, pilot.screen, record) or _save(pilot, pilot.screen, record)

    def edit(self, pilot: Pilot, stored: File, wanted: File) -> Action:
        if stored.is_folder:
            raise StuckError("a folder has the drawing's name")
        return self.add(pilot, wanted)


class JudgedDrawings(Drawings):
    """For checks that rely on our palette and the shape of our sheet. The real app has neither."""

    portable = False


STORE, JUDGED = Drawings(), JudgedDrawings()
