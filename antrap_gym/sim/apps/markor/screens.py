"""Markor's file browser."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

from antrap_gym.sim.apps.markor import records
from antrap_gym.sim.apps.markor.editor import Editor, toolbar
from antrap_gym.sim.apps.markor.records import Note, join, within
from antrap_gym.sim.phone.app import App, ListScreen, System
from antrap_gym.ui.basic import Gap, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import Button, Fab, IconButton
from antrap_gym.ui.dates import date_and_time, moment_of
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import FAB_CLEARANCE, ListItem, Scaffold, Tab, empty_state, navigation_bar
from antrap_gym.ui.modals import Modal, dialog
from antrap_gym.ui.theme import SMALL

TOP = "Markor"
_ORDERS: dict[str, Callable[[Note], float | str]] = {
    "Name": lambda note: note.name.casefold(),
    "Date": lambda note: -note.modified,
    "Size": lambda note: -len(note.text or ""),
}


def row_key(path: str) -> str:
    return f"file {path}"


@lru_cache(maxsize=256)
def stamp(seconds: int) -> str:
    return date_and_time(moment_of(seconds))


@dataclass(kw_only=True)
class Browser(ListScreen[str]):
    folder: str = ""
    order: str = "Name"
    destination: str = ""

    status_bar = "toolbar"
    gesture_bar = "container"

    def leave(self, system: System) -> None:
        if self.folder:
            self._enter(self.folder.rpartition("/")[0])
        else:
            system.pop()

    def _enter(self, folder: str) -> None:
        self.folder = folder
        self.scrolled.clear()
        self.end_search()

    def _ask(self, name: str, /, **fields: str) -> None:
        self.destination = self.folder
        self.open(name, **fields)

    def build(self, system: System) -> Widget:
        def edit(path: str) -> None:
            system.push(Editor.of(system, path))

        def row(note: Note) -> Widget:
            icon = Icon("folder", "primary", 32) if note.is_folder else Icon("file_document_outline", "outline", 32)
            title, enter = note.path if self.searching else note.name, self._enter if note.is_folder else edit
            item = ListItem(
                title, stamp(note.modified), leading=icon, on_tap=partial(enter, note.path), key=row_key(note.path)
            )
            return self.selectable(note.path, item)

        notes = [
            note
            for note in records.load(system.storage)
            if (self.matches(note.name) if self.searching else note.folder == self.folder)
        ]
        notes.sort(key=lambda note: (not note.is_folder, _ORDERS[self.order](note)))
        body = Scroll(*map(row, notes), Gap(FAB_CLEARANCE)) if notes else empty_state("folder_open", "Nothing here")
        tabs = navigation_bar(
            Tab("folder", "Files", True, partial(self._enter, "")),
            Tab("checkbox_marked_outline", "To-Do", False, partial(edit, "todo.txt")),
            Tab("lightning_bolt", "QuickNote", False, partial(edit, "QuickNote.md")),
        )
        create = partial(self._ask, "create", name="", extension=".md")
        busy = self.selected or self.searching
        fab = None if busy else Fab("plus", "Create a new file or folder", create, "primary", "on_primary", 28)
        return Scaffold(self._bar(system), body, fab=fab, bottom=None if self.keyboard else tabs)

    def _bar(self, system: System) -> Widget:
        if self.selected:
            rename = partial(self._ask, "rename", name=self.selected[0].rpartition("/")[2])
            return self.selection_bar(
                IconButton("rename", "Rename", rename) if len(self.selected) == 1 else None,
                IconButton("folder_move", "Move", partial(self._ask, "move")),
                IconButton("delete", "Delete", partial(self._ask, "delete")),
                fill="toolbar",
            )
        if self.searching:
            return self.search_bar(system, "Search files", "container")
        return toolbar(
            self.up(system) if self.folder else None,
            self.folder.rpartition("/")[2] or TOP,
            IconButton("sort", "Sort by", partial(self._ask, "sort")),
            IconButton("magnify", "Search", self.search),
        )

    def modal(self, system: System) -> Modal:
        def delete() -> None:
            for path in self.selected:
                records.delete(system.storage, path)
            system.say(f"{len(self.selected)} deleted")
            self.selected.clear()

        if self.dialog == "sort":
            return self.choose("Sort by", list(_ORDERS), self.order, partial(setattr, self, "order"))
        if self.dialog == "delete":
            return self.confirm("Delete for good?", "\n".join(self.selected), "Delete", delete)
        return {"create": self._create, "rename": self._rename, "move": self._move}[self.dialog](system)

    def _create(self, system: System) -> Modal:
        def create(text: str | None) -> None:
            stem = self.fields["name"].strip()
            name = stem + self.fields["extension"].strip() if stem and text is not None else stem
            self.fault = records.name_fault(system.storage, self.folder, name)
            if not self.fault:
                records.save(system.storage, Note(path := join(self.folder, name), text))
                self.close()
                if text is not None:
                    system.push(Editor.of(system, path))

        name, extension = TextField(self, "name", "Name"), TextField(self, "extension", "Type")
        return dialog(
            "New file or folder",
            [Row(name.grow(2), extension.grow(), gap=8), *self._fault_line()],
            Button("Folder", partial(create, None)),
            Button("Cancel", self.close),
            Button("OK", partial(create, "")),
        )

    def _fault_line(self) -> list[Widget]:
        return [Text(self.fault, SMALL, "error", wrap=True)] if self.fault else []

    def _relocate(self, system: System, moves: dict[str, tuple[str, str]]) -> None:
        """Give each path its new folder and name: all of them, or none if one cannot be."""
        storage = system.storage
        moves = {path: new for path, new in moves.items() if join(*new) != path and records.exists(storage, path)}
        faults = [records.name_fault(storage, *new) for new in moves.values()]
        if len(set(moves.values())) < len(moves) or any(a != b and within(a, b) for a in moves for b in moves):
            faults.append("These cannot be moved together")
        self.fault = next(filter(None, faults), "")
        if not self.fault:
            for path, new in moves.items():
                records.move(storage, path, join(*new))
            self.folder = self.folder if records.exists(storage, self.folder) else ""
            self.selected.clear()
            self.close()

    def _rename(self, system: System) -> Modal:
        path = self.selected[0]
        rename = partial(self._relocate, system, {path: (path.rpartition("/")[0], self.fields["name"].strip())})
        rows = [TextField(self, "name", "Name"), *self._fault_line()]
        return dialog("Rename", rows, Button("Cancel", self.close), Button("OK", rename))

    def _move(self, system: System) -> Modal:
        folders = [
            note.path
            for note in records.load(system.storage)
            if note.is_folder and not any(within(note.path, path) for path in self.selected)
        ]
        rows = [
            ListItem(
                folder or TOP,
                leading=Icon("folder", "primary"),
                trailing=Icon("check") if folder == self.destination else None,
                on_tap=partial(setattr, self, "destination", folder),
                checked=folder == self.destination,
                margin=0,
                key=f"folder {folder}",
            )
            for folder in ["", *folders]
        ]
        moves = {path: (self.destination, path.rpartition("/")[2]) for path in self.selected}
        move = Button("Move here", partial(self._relocate, system, moves))
        return dialog("Move to", [*self._fault_line(), *rows], Button("Cancel", self.close), move)


APP = App("Markor", "net.gsantner.markor/.activity.MainActivity", "language_markdown", 20, Browser, records.install)
