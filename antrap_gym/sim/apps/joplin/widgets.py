"""The rows of the note list, and the buttons that fan out of its floating button."""

from collections.abc import Sequence
from dataclasses import dataclass

from antrap_gym.sim.apps.joplin.note import box_text
from antrap_gym.sim.apps.joplin.records import Note
from antrap_gym.ui.basic import Badge, Box, Row, Text
from antrap_gym.ui.controls import Checkbox, Fab
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import BODY, LABEL


def row_key(note_id: str) -> str:
    return f"note {note_id}"


def box_key(note_id: str) -> str:
    return f"box {note_id}"


@dataclass
class NoteRow(Widget):
    note: Note
    on_tap: Handler
    on_hold: Handler
    on_tick: Handler
    selected: bool | None
    """None while nothing is being selected."""
    HEIGHT = 54

    def has(self, key: str) -> bool:
        return key in (row_key(self.note.id), box_key(self.note.id))

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.control((x, y, w, h), row_key(self.note.id), self.on_tap, hold=self.on_hold, checked=self.selected)
        with out.highlight((x, y, w, h), self.selected):
            self._content(out, x, y, w, h)
        out.fill((x, y + h - 1, w, 1), "container_highest")

    def _content(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        note = self.note
        left, ink = 52 if note.todo else 16, "outline" if note.done else "on_surface"
        if note.todo:
            Checkbox(box_text(note), note.done, self.on_tick, color=ink, key=box_key(note.id)).place(out, x, y, 52, h)
        out.label(note.title.strip() or "Untitled", x + left, y + (h - BODY.line) / 2, w - left - 16, BODY, ink)


@dataclass
class SpeedDial(Modal):
    choices: Sequence[tuple[str, str, Handler]]
    """Icon, label and handler, from the bottom up."""
    close: Handler

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        Fab("close", "Close", self.close, "brand", "on_brand", 28).place(out, x + w - 72, y + h - 72, 56, 56)
        for number, (icon, label, on_tap) in enumerate(self.choices):
            face = Row(Text(label, LABEL).grow(), Badge("brand", "on_brand", icon=icon, size=36))
            rect = (x + w - 176, y + h - 136 - 60 * number, 160, 48)
            with out.surface(rect, "container", 24, floating=True):
                Box(face, (10, 6), on_tap=on_tap, key=label).place(out, rect[0] + 6, rect[1], 148, 48)
