"""Markor's editor. Like the real one, it saves whenever it is left."""

from dataclasses import dataclass
from functools import partial

from antrap_gym.sim.apps.markor import records
from antrap_gym.sim.apps.markor.records import Note
from antrap_gym.sim.phone.app import Screen, System
from antrap_gym.ui.basic import Box, Gap, Row, Scroll, Text
from antrap_gym.ui.controls import IconButton
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, Scaffold
from antrap_gym.ui.theme import BODY, HEADLINE

_MARKUP = (
    ("format_header_pound", "Heading", "# "),
    ("format_list_bulleted", "Bullet", "- "),
    ("checkbox_marked_outline", "Checkbox", "- [ ] "),
    ("format_quote_close", "Quote", "> "),
)


def toolbar(navigation: Widget | None, title: str | Widget, *actions: Widget | None) -> Widget:
    return AppBar(navigation, title, *actions, fill="toolbar")


def _rendered(line: str) -> Widget:
    if line.startswith("#"):
        return Box(Text(line.lstrip("# "), HEADLINE, wrap=True), (16, 8))
    return Box(Text("•" + line[1:] if line.startswith("- ") else line, BODY, wrap=True), (16, 2))


@dataclass(kw_only=True)
class Editor(Screen):
    path: str
    opened_with: str
    previewing: bool = False

    status_bar = "toolbar"
    gesture_bar = "container"

    @classmethod
    def of(cls, system: System, path: str) -> "Editor":
        text = records.text_of(system.storage, path)
        return cls(path=path, opened_with=text, fields={"text": text})

    @property
    def text(self) -> str:
        return self.fields["text"]

    def pause(self, system: System) -> None:
        stored = system.storage.stat(f"{records.ROOT}/{self.path}")
        if self.text != records.text_of(system.storage, self.path) and not (stored and stored.is_folder):
            records.save(system.storage, Note(self.path, self.text))

    def build(self, system: System) -> Widget:
        def save() -> None:
            self.pause(system)
            system.say("Saved")

        def undo() -> None:
            self.fields["text"] = self.opened_with
            self.blur()

        def switch() -> None:
            self.previewing = not self.previewing
            self.blur()

        bar = toolbar(
            self.up(system),
            self.path.rpartition("/")[2],
            IconButton("undo", "Undo", undo),
            IconButton("content_save", "Save", save),
            IconButton("pencil", "Edit", switch) if self.previewing else IconButton("eye", "Preview", switch),
        )
        if self.previewing:
            return Scaffold(bar, Scroll(Gap(8), *map(_rendered, self.text.split("\n")), name="preview"))
        marks = (IconButton(icon, name, partial(self._mark, prefix)) for icon, name, prefix in _MARKUP)
        page = TextField(self, "text", "Start writing", kind="page").grow()
        return Scaffold(bar, Scroll(page), bottom=Box(Row(*marks), (8, 0), fill="container"))

    def _mark(self, prefix: str) -> None:
        """Put the prefix before the cursor's line, or take it away."""
        start = self.text.rfind("\n", 0, self.cursor) + 1
        rest = self.text[start:]
        changed = rest.removeprefix(prefix) if rest.startswith(prefix) else prefix + rest
        self.fields["text"] = self.text[:start] + changed
        self.cursor = max(start, self.cursor + len(changed) - len(rest))
