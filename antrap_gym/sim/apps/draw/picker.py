"""Choosing where to save and what to open. The real app hands this to Android's document picker."""

import posixpath
from dataclasses import dataclass
from functools import partial

from antrap_gym.devices.storage import FileInfo
from antrap_gym.sim.apps.draw import records
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.app import Screen, System
from antrap_gym.sim.phone.files import File, absolute
from antrap_gym.ui.basic import Box, Icon, Row, Scroll, Text
from antrap_gym.ui.canvas import Drawing
from antrap_gym.ui.controls import Button, IconButton
from antrap_gym.ui.dates import date_and_time, moment_of
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold, empty_state
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.pictures import ImageView, decode
from antrap_gym.ui.theme import LABEL

VOLUME = "sdk_gphone_x86_64"
"""What the emulator calls its shared storage, and so do AndroidWorld's goals."""
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")


def row_key(path: str) -> str:
    return f"file {path}"


@dataclass(kw_only=True)
class Picker(Screen):
    """The state of the drawing, and the pages "save" and "open"."""

    page: str = "canvas"
    drawing: Drawing = Drawing()  # noqa: RUF009
    undone: tuple[Drawing, ...] = ()
    folder: str = records.DOWNLOAD
    extension: str = "png"

    def enter(self, folder: str) -> None:
        self.folder = folder
        self.scrolled.clear()
        self.blur()

    def show(self, page: str) -> None:
        self.page = page
        self.enter(self.folder)

    def back(self, system: System) -> None:
        if self.page == "canvas":
            system.pop()
        elif self.folder:
            self.enter(posixpath.dirname(self.folder))
        else:
            self.show("canvas")

    @property
    def path(self) -> str:
        return posixpath.join(self.folder, self.fields.get("file", "").strip())

    def picker(self, system: System) -> Widget:
        saving = self.page == "save"
        entries = [
            entry
            for entry in system.storage.listdir(absolute(self.folder))
            if entry.name[0] != "." and (entry.is_folder or saving or entry.name.lower().endswith(_PICTURES))
        ]
        entries.sort(key=lambda entry: (not entry.is_folder, entry.name.casefold()))
        rows = [self._row(system, entry) for entry in entries]
        bar = AppBar(
            IconButton("close", "Cancel", partial(self.show, "canvas")),
            "Save to" if saving else "Open from",
            IconButton("folder_plus_outline", "New folder", partial(self.open, "folder", name="")) if saving else None,
        )
        parent = posixpath.dirname(self.folder)
        trail: list[Widget | None] = [Button(VOLUME, partial(self.enter, ""))]
        if self.folder:
            up = Button("…", partial(self.enter, parent), key="Parent") if parent else None
            trail += [Icon("chevron_right"), up, Text(posixpath.basename(self.folder), LABEL).grow()]
        name = TextField(self, "file", "File name", kind="bare").grow()
        foot = Box(
            Row(name, Button("Save", partial(self._save, system), "filled", "Save here")), (8, 8), fill="container"
        )
        body = Scroll(Box(Row(*trail, gap=4), (4, 0)), *rows or [empty_state("folder_open_outline", "No items")])
        return Scaffold(bar, body, bottom=foot if saving else None)

    def _row(self, system: System, entry: FileInfo) -> Widget:
        path = posixpath.join(self.folder, entry.name)

        def choose() -> None:
            if entry.is_folder:
                self.enter(path)
            elif self.page == "save":
                self.fields["file"] = entry.name
                self.blur()
            elif decode(data := system.storage.read(absolute(path))):
                self.drawing, self.undone = Drawing((), self.drawing.ground, data), ()
                self.show("canvas")
            else:
                system.say("Invalid file format")

        mark: Widget = Icon("folder" if entry.is_folder else "file_outline", size=40)
        if not entry.is_folder and entry.name.lower().endswith(_PICTURES):
            mark = ImageView(system.storage.read(absolute(path)), side=40)
        stamp = "" if entry.is_folder else date_and_time(moment_of(entry.modified))
        return ListItem(entry.name, stamp, leading=mark, on_tap=choose, key=row_key(path))

    def _save(self, system: System) -> None:
        name = self.fields.get("file", "").strip()
        if any(e.name == name and not e.is_folder for e in system.storage.listdir(absolute(self.folder))):
            self.open("overwrite")
        elif fault := files.name_fault(system.storage, absolute(self.folder), name):
            system.say(fault)
        else:
            self._write(system)

    def _write(self, system: System) -> None:
        files.save(system.storage, File(self.path, records.encode(self.drawing, self.extension)))
        self.show("canvas")
        system.say("File saved")

    def modal(self, system: System) -> Modal:
        def create(name: str) -> str:
            if not (fault := files.name_fault(system.storage, absolute(self.folder), name)):
                files.save(system.storage, File(path := posixpath.join(self.folder, name), None))
                self.enter(path)
            return fault

        if self.dialog == "folder":
            return self.prompt("New folder", "Folder name", create)
        message = f"{posixpath.basename(self.path)} is there already."
        return self.confirm("Overwrite the file?", message, "Overwrite", partial(self._write, system))
