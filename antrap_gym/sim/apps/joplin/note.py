"""The page of one note: a viewer and an editor. Like the real one, it saves as one types."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from antrap_gym.devices.storage import NOW_MS
from antrap_gym.sim.apps.joplin import markdown, records
from antrap_gym.sim.apps.joplin.records import Note
from antrap_gym.sim.phone.app import Screen, System
from antrap_gym.ui.basic import Box, Column, Divider, Gap, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import Button, Checkbox, Fab, IconButton
from antrap_gym.ui.dates import date_and_time, moment_of
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import FAB_CLEARANCE, AppBar, ListItem, Scaffold
from antrap_gym.ui.modals import Menu, Modal, dialog
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import Style

MOVE = "Move to notebook"
_PICKER = Style(18, 24, 500)
_PREFIXES = (
    ("format_header_1", "Header 1", "# "),
    ("format_header_2", "Header 2", "## "),
    ("format_list_bulleted", "Unordered list", "- "),
    ("format_list_numbered", "Ordered list", "1. "),
    ("format_list_checks", "Task list", "- [ ] "),
)


def header(navigation: Widget, title: str | Widget, *actions: Widget | None) -> Widget:
    return AppBar(navigation, title, *actions, fill="brand")


def notebook_picker(text: str, on_tap: Handler) -> Widget:
    face = Row(Text(text, _PICKER, "on_brand").grow(), Icon("menu_down", "on_brand"))
    return Box(face, (4, 12), on_tap=on_tap, description=MOVE, key=MOVE)


def box_text(note: Note) -> str:
    """What the element of a to-do's checkbox says."""
    return f"to-do: {note.title}"


def conversion(note: Note) -> str:
    return "Convert to note" if note.todo else "Convert to todo"


@dataclass(kw_only=True)
class NotePage(Screen):
    note: Note
    """As it was last saved. A new one is stored, and gets an id, only while it has some text."""
    opened: Note
    page: Literal["view", "edit"] = "view"

    status_bar = "brand"

    @classmethod
    def of(cls, note: Note) -> "NotePage":
        screen = cls(note=note, opened=note, fields={"title": note.title, "body": note.body})
        if not note.id:
            screen.page = "edit"
            screen.focus_on("title")
        return screen

    def _write(self, system: System, **values: Any) -> None:
        note = replace(self.note, title=self.fields["title"], body=self.fields["body"], **values)
        if note == self.note:
            return
        if self.opened.id or (note.title + note.body).strip():
            (self.note,) = records.save(system.storage, [replace(note, updated=NOW_MS)])
        else:
            records.delete(system.storage, [note])
            self.note = replace(note, id="")

    def typed(self, system: System) -> None:
        self._write(system)

    def _set_body(self, system: System, body: str) -> None:
        self.fields["body"] = body
        self._write(system)

    def _turn(self, page: Literal["view", "edit"]) -> None:
        self.page = page
        self.blur()
        if page == "edit":
            self.focus_on("body")

    def back(self, system: System) -> None:
        if self.page == "edit" and self.note.id:
            self._turn("view")
        else:
            system.pop()

    def _prefix(self, system: System, prefix: str) -> None:
        """Put the prefix before the cursor's line, or take it away."""
        body = self.fields["body"]
        cursor = self.cursor if self.focus == "body" else len(body)
        start = body.rfind("\n", 0, cursor) + 1
        rest = body[start:]
        changed = rest.removeprefix(prefix) if rest.startswith(prefix) else prefix + rest
        self._set_body(system, body[:start] + changed)
        self.focus_on("body", max(start, cursor + len(changed) - len(rest)))

    def build(self, system: System) -> Widget:
        def undo() -> None:
            self.blur()
            self._set_body(system, self.opened.body)

        def tick(number: int) -> None:
            self._set_body(system, markdown.toggled(self.fields["body"], number))

        note, editing = self.note, self.page == "edit"
        box = Checkbox(box_text(note), note.done, partial(self._write, system, done=not note.done), key="done")
        title = TextField(self, "title", "Add title", kind="bare").grow()
        top = Column(
            header(
                self.up(system),
                notebook_picker(note.notebook, partial(self.open, "move")),
                IconButton("undo", "Undo", undo) if editing else None,
                IconButton("dots_vertical", "Actions", partial(self.open, "actions")),
            ),
            Gap(4),
            Row(Gap(4), box, title) if note.todo else Row(title),
            Divider(),
        )
        if editing:
            tools = (IconButton(icon, name, partial(self._prefix, system, prefix)) for icon, name, prefix in _PREFIXES)
            body = Scroll(TextField(self, "body", "Add body", kind="page").grow(), name="editor")
            return Scaffold(top, body, bottom=Box(Row(*tools), (8, 0), fill="container"))
        lines = (markdown.render(line, tick) for line in markdown.parse(self.fields["body"]))
        edit = Fab("pencil", "Edit", partial(self._turn, "edit"), "brand", "on_brand", 28)
        return Scaffold(top, Scroll(Gap(8), *lines, Gap(FAB_CLEARANCE)), fab=edit)

    def modal(self, system: System) -> Modal:
        def delete() -> None:
            records.delete(system.storage, [note])
            system.pop()

        note = self.note
        if self.dialog == "move":
            titles = [book.title for book in records.notebooks(system.storage)]
            return self.choose(MOVE, titles, note.notebook, lambda title: self._write(system, notebook=title))
        if self.dialog == "delete":
            return self.confirm("Delete note?", "This cannot be undone.", "Delete", delete)
        if self.dialog == "properties":
            facts = (
                ListItem(date_and_time(moment_of(note.updated // 1000)), "Updated", margin=0),
                ListItem(str(len(note.body.split())), "Words", margin=0),
            )
            return dialog("Properties", facts, Button("Close", self.close))
        actions: dict[str, Handler] = {
            conversion(note): partial(self._write, system, todo=not note.todo, done=False, alarm=0),
            "Properties": partial(self.open, "properties"),
            "Delete": partial(self.open, "delete"),
        }
        return Menu(actions, self.close)
