"""The page of one to-do, which is also its form."""

from dataclasses import dataclass, replace
from datetime import time
from functools import partial
from typing import Any

from antrap_gym.devices.storage import TODAY
from antrap_gym.sim.apps.todo import records
from antrap_gym.sim.apps.todo.records import PRIORITIES, REPEATS, Todo
from antrap_gym.sim.apps.todo.rows import COLORS, day_text, priority_text
from antrap_gym.sim.phone.app import Screen, System
from antrap_gym.ui.basic import Box, Column, Divider, Gap, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import Checkbox, IconButton
from antrap_gym.ui.dates import clock_time
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import CAPTION

NOTES = "Description"


@dataclass(kw_only=True)
class Editor(Screen):
    original: Todo
    picked: Todo
    """With the values that are chosen and not typed."""

    @classmethod
    def of(cls, todo: Todo) -> "Editor":
        editor = cls(original=todo, picked=todo, fields={"title": todo.title, "notes": todo.notes})
        if not todo.id:
            editor.focus_on("title")
        return editor

    @property
    def draft(self) -> Todo:
        return replace(self.picked, title=self.fields["title"].strip(), notes=self.fields["notes"].strip())

    def _pick(self, **values: Any) -> None:
        self.picked = replace(self.picked, **values)

    def back(self, system: System) -> None:
        if self.draft.essence == self.original.essence:
            system.pop()
        else:
            self.open("discard")

    def _save(self, system: System) -> None:
        if not (draft := self.draft).title:
            system.say("Enter a task name")
            return
        if draft.done and not self.original.done:
            draft = records.ticked(replace(draft, done=False))
        records.save(system.storage, [draft])
        system.pop()

    def _line(self, key: str, icon: str, text: str, on_tap: Handler, *cleared: str) -> Widget:
        """A row that opens a picker, with a button that empties the fields `cleared`."""
        clear = IconButton("close", f"Clear {key}", partial(self._pick, **dict.fromkeys(cleared))) if cleared else None
        return ListItem(text, leading=Icon(icon), trailing=clear, on_tap=on_tap, key=key)

    def _dates(self) -> list[Widget]:
        start, due, at = self.picked.start, self.picked.due, self.picked.at
        lines = [
            self._line(
                "start date",
                "calendar_arrow_right",
                f"Starts {day_text(start)}" if start else "No start date",
                partial(self.ask_date, "start", start or TODAY),
                *(["start"] if start else ()),
            ),
            self._line(
                "due date",
                "calendar_clock_outline",
                f"Due {day_text(due)}" if due else "No due date",
                partial(self.ask_date, "due", due or TODAY),
                *(["due", "at"] if due else ()),
            ),
        ]
        if due:
            text, ask = f"At {clock_time(at)}" if at else "No due time", partial(self.ask_time, "at", at or time(9))
            lines.append(self._line("due time", "clock_outline", text, ask, *(["at"] if at else ())))
        return lines

    def _priority(self, priority: int) -> Widget:
        chosen, name = priority == self.picked.priority, priority_text(priority)
        mark = Icon("radiobox_marked" if chosen else "radiobox_blank", COLORS[priority])
        face = Column(mark, Text(PRIORITIES[priority], CAPTION, "on_surface_variant", align=0.5), gap=2)
        choose = partial(self._pick, priority=priority)
        return Box(face, (0, 8), on_tap=choose, description=name, checked=chosen, key=name).grow()

    def build(self, system: System) -> Widget:
        todo = self.picked
        bar = AppBar(
            self.up(system),
            "Edit task" if todo.id else "New task",
            IconButton("delete_outline", "Delete task", partial(self.open, "delete")) if todo.id else None,
            IconButton("content_save_outline", "Save", partial(self._save, system), "primary"),
        )
        tick = partial(self._pick, done=not todo.done)
        box = Checkbox("Completed", todo.done, tick, color=COLORS[todo.priority], key="Completed")
        priorities = map(self._priority, reversed(range(len(PRIORITIES))))
        body = Scroll(
            Row(Gap(4), box, TextField(self, "title", "Task name", kind="bare").grow()),
            Divider(),
            *self._dates(),
            self._line("repeat", "repeat", REPEATS.get(todo.repeat, "Custom repeat"), partial(self.open, "repeat")),
            Box(Row(Icon("flag_outline"), Gap(16), Text("Priority"), Gap(32), *priorities), (16, 0)),
            Divider(),
            Row(Gap(16), Icon("text"), TextField(self, "notes", NOTES, kind="page").grow()),
        )
        return Scaffold(bar, body)

    def modal(self, system: System) -> Modal:
        def delete() -> None:
            records.delete(system.storage, [self.original.id])
            system.pop()
            system.say("Task deleted")

        if self.dialog == "discard":
            return self.confirm("Discard your changes?", "They have not been saved.", "Discard", system.pop)
        if self.dialog == "delete":
            return self.confirm("Delete this task?", "This cannot be undone.", "Delete", delete)
        if self.dialog == "repeat":
            rules = {name: rule for rule, name in REPEATS.items()}
            chosen = REPEATS.get(self.picked.repeat, "")
            return self.choose("Repeat", list(rules), chosen, lambda name: self._pick(repeat=rules[name]))
        if self.dialog == "at":
            return self.time_dialog(lambda at: self._pick(at=at))
        field = self.dialog
        return self.date_dialog(lambda day: self._pick(**{field: day}))
