"""Joplin's list of notes, with its sidebar of notebooks."""

from dataclasses import dataclass, replace
from functools import partial

from antrap_gym.devices.storage import NOW_MS
from antrap_gym.sim.apps.joplin import records
from antrap_gym.sim.apps.joplin.note import MOVE, NotePage, header, notebook_picker
from antrap_gym.sim.apps.joplin.records import Note, Notebook
from antrap_gym.sim.apps.joplin.widgets import NoteRow, SpeedDial
from antrap_gym.sim.phone.app import App, ListScreen, System
from antrap_gym.ui.basic import Box, Column, Divider, Gap, Icon, Scroll
from antrap_gym.ui.controls import Button, Fab, IconButton
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import FAB_CLEARANCE, ListItem, Scaffold, empty_state, heading, radio_item
from antrap_gym.ui.modals import Drawer, Modal, dialog

ALL, SHOW_COMPLETED = "All notes", "Show completed to-dos"
_OPTIONS = {"Reverse sort order": "reverse", "Uncompleted to-dos on top": "open_first", SHOW_COMPLETED: "completed"}


def notebook_key(title: str) -> str:
    return f"notebook {title}"


@dataclass(kw_only=True)
class Notes(ListScreen[str]):
    notebook: str = ""
    """The title of the one that is listed; empty for all notes."""
    target: str = ""
    """The notebook that the open dialog is about."""
    order: str = "Updated date"
    reverse: bool = False
    open_first: bool = True
    completed: bool = True

    status_bar = "brand"

    def leave(self, system: System) -> None:
        if self.notebook:
            self._set("notebook", "")
        else:
            system.pop()

    def _set(self, name: str, value: object) -> None:
        self.set_listing(name, value)
        self.close()

    def _about(self, name: str, target: str) -> None:
        self.target = target
        self.open(name)

    def _listed(self, system: System) -> list[Note]:
        """A search covers every notebook."""
        notes = list(records.notes(system.storage))
        if self.searching:
            notes = [note for note in notes if self.matches(note.title, note.body)]
        else:
            notes = [n for n in notes if self.notebook in ("", n.notebook) and (self.completed or not n.done)]
        if self.order == "Title":
            notes.sort(key=lambda note: note.title.casefold())
        if self.reverse:
            notes.reverse()
        return sorted(notes, key=lambda note: note.done or not note.todo) if self.open_first else notes

    def build(self, system: System) -> Widget:
        def view(note: Note) -> None:
            system.push(NotePage.of(note))

        def tick(note: Note) -> None:
            records.save(system.storage, [replace(note, done=not note.done, updated=NOW_MS)])

        def row(note: Note) -> Widget:
            select = partial(self.toggle, note.id)
            if self.selected:
                return NoteRow(note, select, select, select, note.id in self.selected)
            return NoteRow(note, partial(view, note), select, partial(tick, note), None)

        rows = list(map(row, self._listed(system)))
        body = Scroll(*rows, Gap(FAB_CLEARANCE)) if rows else empty_state("notebook_outline", "There are no notes here")
        add = Fab("plus", "Add new", partial(self.open, "new"), "brand", "on_brand", 28)
        return Scaffold(self._header(system), body, fab=None if self.selected or self.searching else add)

    def _header(self, system: System) -> Widget:
        def select_all() -> None:
            self.selected = [note.id for note in self._listed(system)]

        def duplicate() -> None:
            copies = [replace(n, title=f"{n.title} - Copy", updated=NOW_MS, id="") for n in self._chosen(system)]
            records.save(system.storage, copies)
            self.selected.clear()

        if self.selected:
            return header(
                IconButton("arrow_left", "Clear selection", self.selected.clear),
                notebook_picker(f"Move {len(self.selected)} to…", partial(self.open, "move")),
                IconButton("checkbox_multiple_marked_outline", "Select all", select_all),
                IconButton("delete", "Delete", partial(self.open, "delete")),
                IconButton("content_copy", "Duplicate", duplicate),
            )
        if self.searching:
            query = Box(TextField(self, "search", "Search notes", kind="bare"), fill="surface", radius=8)
            return header(self.up(system), query, Gap(12))
        return header(
            IconButton("menu", "Show sidebar", partial(self.open, "sidebar")),
            self.notebook or ALL,
            IconButton("magnify", "Search", self.search),
            IconButton("filter_variant", "Sort notes by", partial(self.open, "sort")),
        )

    def _chosen(self, system: System) -> list[Note]:
        return [note for note in records.notes(system.storage) if note.id in self.selected]

    def modal(self, system: System) -> Modal:
        def create(todo: bool) -> None:
            self.close()
            if books := records.notebooks(system.storage):
                system.push(NotePage.of(Note("", self.notebook or books[0].title, todo=todo)))
            else:
                system.say("Create a notebook first")

        if self.dialog == "sidebar":
            return self._sidebar(system)
        if self.dialog == "sort":
            return self._sorting()
        if self.dialog == "new":
            note = ("file_document_outline", "New note", partial(create, False))
            return SpeedDial([note, ("checkbox_marked_outline", "New to-do", partial(create, True))], self.close)
        return self._notebook_modal(system) if self.dialog.endswith("notebook") else self._selection_modal(system)

    def _sorting(self) -> Modal:
        rows = [radio_item(by, by == self.order, partial(self._set, "order", by)) for by in ("Updated date", "Title")]
        for label, name in _OPTIONS.items():
            on = getattr(self, name)
            mark = Icon("checkbox_marked", "primary") if on else Icon("checkbox_blank_outline")
            flip = partial(self._set, name, not on)
            rows.append(ListItem(label, leading=mark, on_tap=flip, checked=on, margin=24, key=label))
        return dialog("Sort notes by", rows, Button("Cancel", self.close), pad=0)

    def _sidebar(self, system: System) -> Modal:
        def item(title: str) -> Widget:
            return ListItem(
                title or ALL,
                leading=Icon("folder_outline" if title else "file_multiple_outline"),
                on_tap=partial(self._set, "notebook", title),
                on_hold=partial(self._about, "notebook", title) if title else None,
                highlight=title == self.notebook,
                key=notebook_key(title),
            )

        books = (item(book.title) for book in records.notebooks(system.storage))
        create = partial(self.open, "new notebook", name="")
        new = ListItem("New Notebook", leading=Icon("folder_plus_outline"), on_tap=create, key="New Notebook")
        return Drawer(Column(Scroll(item(""), Divider(), heading("Notebooks"), *books, name="dialog"), Divider(), new))

    def _notebook_modal(self, system: System) -> Modal:
        def name(title: str) -> str | None:
            title, books = " ".join(title.split()), records.notebooks(system.storage)
            old = next((b for b in books if b.title == self.target and self.dialog == "edit notebook"), Notebook(""))
            if any(book.title == title and book is not old for book in books):
                return "That title is taken"
            records.save_notebook(system.storage, replace(old, title=title))
            self.notebook = title if old.id and self.notebook == old.title else self.notebook
            system.say("Notebook saved")
            return None

        def delete() -> None:
            records.delete_notebook(system.storage, self.target)
            self.notebook = "" if self.notebook == self.target else self.notebook

        if self.dialog == "notebook":
            return dialog(
                "Notebook",
                self.target,
                Button("Edit", partial(self.open, "edit notebook", name=self.target)),
                Button("Delete", partial(self.open, "delete notebook")),
                Button("Cancel", self.close),
            )
        if self.dialog == "delete notebook":
            return self.confirm("Delete notebook?", f'All notes in "{self.target}" go with it.', "Delete", delete)
        return self.prompt(self.dialog.capitalize(), "Notebook title", name, "Save")

    def _selection_modal(self, system: System) -> Modal:
        def move() -> None:
            records.save(system.storage, [replace(note, notebook=self.target) for note in chosen])
            system.say(f"{len(chosen)} moved")
            self.selected.clear()

        def delete() -> None:
            records.delete(system.storage, chosen)
            self.selected.clear()

        chosen = self._chosen(system)
        count = "1 note" if len(chosen) == 1 else f"{len(chosen)} notes"
        if self.dialog == "move":
            titles = [book.title for book in records.notebooks(system.storage)]
            return self.choose(MOVE, titles, "", partial(self._about, "moving"))
        if self.dialog == "moving":
            return self.confirm(f"Move {count}?", f'To the notebook "{self.target}".', "Move", move)
        return self.confirm(f"Delete {count}?", "This cannot be undone.", "Delete", delete)


APP = App("Joplin", "net.cozic.joplin/.MainActivity", "alpha_j_box", 258, Notes, records.install)
