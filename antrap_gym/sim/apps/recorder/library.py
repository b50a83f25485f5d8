"""The list of recordings, and the waveform that stands for one."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from antrap_gym.sim.apps.recorder import records
from antrap_gym.sim.phone import clips, files
from antrap_gym.sim.phone.app import ListScreen, System
from antrap_gym.sim.phone.files import File
from antrap_gym.ui.action_sheet import ActionSheet, SheetAction
from antrap_gym.ui.basic import Box, Column, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import Button, IconButton
from antrap_gym.ui.dates import date_and_time, duration, moment_of
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold, empty_state, properties
from antrap_gym.ui.modals import Modal, dialog
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import LABEL

_ORDERS: dict[str, Callable[[File], int | str]] = {
    "By date, newest first": lambda file: -file.modified,
    "By date, oldest first": lambda file: file.modified,
    "By name": lambda file: file.stem.casefold(),
    "By duration, longest first": lambda file: -records.seconds(file),
    "By duration, shortest first": records.seconds,
}


def row_key(path: str) -> str:
    return f"record {path}"


def more_key(path: str) -> str:
    return f"more {path}"


@dataclass
class Waveform(Widget):
    """Bars over a share of its width. Recordings are silent, so their heights merely follow from `seed`."""

    seed: int
    share: float = 1
    tall: float = 180

    def height(self, width: float) -> float:
        return self.tall

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.fill((x, y + h / 2 - 0.5, w, 1), "outline")
        for bar in range(int(self.share * w / 8)):
            reach = 2 + (h / 2 - 2) * abs(math.sin(0.23 * bar + self.seed) * math.sin(1.9 * bar + self.seed))
            out.fill((x + 8 * bar + 2, y + h / 2 - reach, 4, 2 * reach), "on_toolbar")


def tool(icon: str, description: str, on_tap: Handler) -> Widget:
    """A button on the dark ground, outside an app bar."""
    return IconButton(icon, description, on_tap, "on_toolbar")


@dataclass(kw_only=True)
class Library(ListScreen[str]):
    order: str = next(iter(_ORDERS))
    subject: str = ""
    """The recording whose menu was opened last."""
    playing: str = ""

    status_bar = "toolbar"

    def build(self, system: System) -> Widget:
        def more(path: str) -> None:
            self.subject = path
            self.open("menu")

        def row(file: File) -> Widget:
            name, about, length = records.row_texts(file)
            menu = IconButton(
                "dots_vertical", f"More options for {name}", partial(more, file.path), key=more_key(file.path)
            )
            item = ListItem(
                name,
                about,
                leading=Icon("volume_high" if file.path == self.playing else "play_circle_outline", "primary", 28),
                trailing=Row(Text(length, LABEL), None if self.selected else menu),
                on_tap=partial(setattr, self, "playing", file.path),
                margin=12,
                key=row_key(file.path),
            )
            return self.selectable(file.path, item)

        listed = sorted(
            (file for file in records.load(system.storage) if self.matches(file.stem)), key=_ORDERS[self.order]
        )
        body = Scroll(*map(row, listed)) if listed else empty_state("microphone_off", "No records")
        return Scaffold(self._bar(system), body, bottom=None if self.keyboard else self._player(system))

    def _player(self, system: System) -> Widget | None:
        if not (file := records.find(system.storage, self.playing)):
            return None
        name = Text(f"Playing {file.stem}", LABEL, "on_toolbar").grow()
        stop = tool("stop", "Stop playback", partial(setattr, self, "playing", ""))
        return Box(Column(Row(name, stop), Waveform(file.size, tall=40)), (16, 8), fill="toolbar")

    def _bar(self, system: System) -> Widget:
        if self.selected:
            delete = IconButton("delete_outline", "Delete", partial(self.open, "delete"))
            return self.selection_bar(delete, fill="toolbar")
        if self.searching:
            return self.search_bar(system, "Search records", "container")
        tools = IconButton("magnify", "Search", self.search), IconButton("sort", "Sort", partial(self.open, "sort"))
        return AppBar(self.up(system), "Records", *tools, fill="toolbar")

    @property
    def doomed(self) -> list[str]:
        return self.selected or [self.subject]

    def modal(self, system: System) -> Modal:
        def delete() -> None:
            for path in self.doomed:
                system.storage.remove(files.absolute(path))
            system.say(f"{len(self.doomed)} deleted")
            self.selected.clear()

        file = records.find(system.storage, self.subject) or File(self.subject, b"")
        match self.dialog:
            case "sort":
                return self.choose("Sort", list(_ORDERS), self.order, partial(setattr, self, "order"))
            case "delete":
                names = "\n".join(File(path, b"").stem for path in self.doomed)
                return self.confirm("Delete for good?", names, "Delete", delete)
            case "rename":
                return self.prompt("New name", "Name", partial(records.rename, system.storage, self.subject), "Save")
            case "information":
                return dialog("Information", _information(file), Button("OK", self.close))
        commands = [
            SheetAction("information_outline", "Information", partial(self.open, "information")),
            SheetAction("rename", "Rename", partial(self.open, "rename", name=file.stem)),
            SheetAction("delete_outline", "Delete", partial(self.open, "delete")),
        ]
        return ActionSheet(file.stem, commands, self.close)


def _information(file: File) -> list[Widget]:
    facts = {
        "Name": file.stem,
        "Format": file.suffix,
        "Duration": duration(records.seconds(file)),
        "Size": files.size_text(file.size),
        "Created": date_and_time(moment_of(file.modified)),
    }
    if found := clips.wav_format(file.data or b""):
        facts |= {"Sample rate": f"{found[0] / 1000:g} kHz", "Channels": "Mono" if found[1] == 1 else "Stereo"}
    return properties(facts)
