"""What an album and the viewer can both do with pictures: copy, move, rename, delete and describe them."""

import posixpath
from dataclasses import dataclass
from functools import partial

from antrap_gym.sim.apps.gallery import records
from antrap_gym.sim.phone import clips, files
from antrap_gym.sim.phone.app import ListScreen, System
from antrap_gym.sim.phone.files import File
from antrap_gym.ui import material, pictures
from antrap_gym.ui.basic import Box, Icon, Text
from antrap_gym.ui.controls import Button
from antrap_gym.ui.dates import date_and_time, duration, moment_of
from antrap_gym.ui.material import ListItem
from antrap_gym.ui.modals import Menu, Modal, dialog
from antrap_gym.ui.pictures import ImageView
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import SMALL

PICKING = ("destination", "folders", "new folder")
"""The dialogs by which a copy or move gets its destination."""


def folder_key(folder: str) -> str:
    return f"folder {folder}"


def picture(file: File) -> ImageView:
    return ImageView(file.data or b"", icon="play_circle_outline" if file.kind == "video" else "")


@dataclass(kw_only=True)
class Handling(ListScreen[str]):
    copying: bool = False
    browsing: str = ""
    """The folder that the dialog of all folders is at."""

    def targets(self, system: System) -> list[File]:
        present = files.everything(system.storage)
        return [present[path] for path in self.selected if path in present]

    def renamed(self, path: str) -> None:
        self.selected.clear()

    def actions(self, system: System) -> dict[str, Handler]:
        def pick(copying: bool) -> None:
            self.copying, self.browsing = copying, ""
            self.open("destination")

        items: dict[str, Handler] = {"Copy to": partial(pick, True), "Move to": partial(pick, False)}
        if len(targets := self.targets(system)) == 1:
            items["Rename"] = partial(self.open, "rename", name=targets[0].name)
        return items

    def modal(self, system: System) -> Modal:
        if not (targets := self.targets(system)):
            return dialog("Nothing there", "It was moved or deleted.", Button("OK", self.close))

        def delete() -> None:
            for file in targets:
                system.storage.remove(files.absolute(file.path))
            self.selected.clear()
            system.say(f"{len(targets)} deleted")

        def rename(name: str) -> str:
            (file,) = targets
            if (new := File(posixpath.join(file.folder, name), b"")).kind != file.kind:
                return f"End the name with .{file.suffix}"
            if not (fault := files.rename(system.storage, file, name)):
                self.renamed(new.path)
            return fault

        def make_folder(name: str) -> str:
            if not self._can_browse(system):
                return "That folder is gone"
            if not (fault := files.path_fault(system.storage, self.browsing, name)):
                files.save(system.storage, File(path := posixpath.join(self.browsing, name), None))
                self._transfer(system, path)
            return fault

        match self.dialog:
            case "delete":
                what = f'"{targets[0].name}"' if len(targets) == 1 else f"{len(targets)} items"
                return self.confirm("Delete", f"Are you sure you want to delete {what}?", "Yes", delete)
            case "rename":
                return self.prompt("Rename", "Filename", rename)
            case "properties":
                return properties(targets, self.close)
            case "destination":
                return self._destinations(system)
            case "folders":
                return self._folders(system)
            case "new folder":
                return self.prompt("Create new folder", f"Name, in {records.title(self.browsing)[:20]}", make_folder)
        return Menu(self.actions(system), self.close)

    def _can_browse(self, system: System) -> bool:
        entry = system.storage.stat(files.absolute(self.browsing))
        return bool(entry and entry.is_folder)

    def _transfer(self, system: System, folder: str) -> None:
        targets = self.targets(system)
        self.close()
        if all(file.folder == folder for file in targets):
            fault = "Source and destination cannot be the same"
        elif not (fault := files.transfer(system.storage, [f.path for f in targets], folder, copying=self.copying)):
            self.selected.clear()
        system.say(fault or f"{'Copied' if self.copying else 'Moved'} to {records.title(folder)}")

    def _destinations(self, system: System) -> Modal:
        rows = []
        for folder, held in sorted(records.albums(system.storage).items()):
            cover = picture(records.ordered(held)[0])
            cover.side, choose = 48, partial(self._transfer, system, folder)
            path = f"Internal/{folder}"
            rows.append(
                ListItem(records.title(folder), path, leading=cover, on_tap=choose, margin=0, key=folder_key(folder))
            )
        other = Button("Other folder", partial(self.open, "folders"))
        return dialog("Select destination", rows, other, Button("Cancel", self.close))

    def _folders(self, system: System) -> Modal:
        def enter(folder: str) -> None:
            self.browsing = folder
            self.scrolled.pop("dialog", None)

        def row(name: str, icon: str, folder: str) -> ListItem:
            leading = Icon(icon, "primary")
            return ListItem(name, leading=leading, on_tap=partial(enter, folder), margin=0, key=folder_key(folder))

        inside = [f for f in files.everything(system.storage).values() if f.is_folder and f.folder == self.browsing]
        return dialog(
            "Select a folder",
            [
                Box(Text(posixpath.join("Internal", self.browsing), SMALL, "primary", wrap=True), (0, 4)),
                *([row("Parent folder", "arrow_up", posixpath.dirname(self.browsing))] if self.browsing else ()),
                *(row(folder.name, "folder", folder.path) for folder in inside if folder.path != "Android"),
            ],
            Button("New folder", partial(self.open, "new folder", name="")),
            Button("Cancel", self.close),
            Button("OK", partial(self._transfer, system, self.browsing)),
        )


def properties(chosen: list[File], close: Handler) -> Modal:
    facts = {"Items selected": str(len(chosen))}
    if len(chosen) == 1:
        (file,) = chosen
        size, seconds = pictures.dimensions(file.data or b""), clips.length(file.data or b"")
        facts = {
            "Name": file.name,
            "Path": files.absolute(file.folder),
            "Last modified": date_and_time(moment_of(file.modified)),
            "Resolution": f"{size[0]} × {size[1]}" if size else "",
            "Duration": duration(seconds) if seconds else "",
        }
    facts["Size"] = files.size_text(sum(file.size for file in chosen))
    rows = material.properties(facts)
    return dialog("Properties", rows, Button("OK", close))
