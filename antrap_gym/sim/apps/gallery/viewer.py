"""One picture at a time, on the whole screen."""

import posixpath
from dataclasses import dataclass, replace
from functools import partial

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.apps.gallery import records
from antrap_gym.sim.apps.gallery.handling import Handling, picture
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.app import System
from antrap_gym.sim.phone.files import File
from antrap_gym.ui.basic import Box, Gap, Row, Text
from antrap_gym.ui.controls import IconButton
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, Scaffold
from antrap_gym.ui.theme import SMALL, SUBTITLE, WHITE

_BLACK = (0, 0, 0)


def caption(file: File) -> str:
    """The description of the picture, which tells nothing of what it shows."""
    return f"Full view of {file.name}"


@dataclass(kw_only=True)
class Viewer(Handling):
    paths: list[str]
    place: int
    page: str = "bars"
    """Or "bare", after a tap on the picture."""

    status_bar = gesture_bar = _BLACK

    @classmethod
    def of(cls, storage: Storage, path: str) -> "Viewer | None":
        if not (file := files.everything(storage).get(path)) or file.kind != "image":
            return None
        paths = [other.path for other in records.ordered(records.media(storage, posixpath.dirname(path)) or [file])]
        return cls(paths=paths, place=paths.index(path))

    def targets(self, system: System) -> list[File]:
        present = files.everything(system.storage)
        return [present[path] for path in self.paths[self.place : self.place + 1] if path in present]

    def renamed(self, path: str) -> None:
        self.paths[self.place] = path

    def _settle(self, system: System) -> None:
        """When a picture goes, the next takes its place; and a dialog about it must not pass to that one."""
        if not self.targets(system):
            self.close()
        present = files.everything(system.storage)
        self.place -= sum(path not in present for path in self.paths[: self.place])
        self.paths = [path for path in self.paths if path in present]
        self._turn(0)

    def _turn(self, by: int) -> None:
        self.place = max(0, min(self.place + by, len(self.paths) - 1))

    def build(self, system: System) -> Widget:
        def tool(icon: str, name: str, dialog: str) -> Widget:
            return IconButton(icon, name, partial(self.open, dialog), WHITE)

        self._settle(system)
        if not self.paths:
            bar = AppBar(self.up(system, WHITE), "", fill=_BLACK)
            return Scaffold(bar, Box(Text("No more pictures", color=WHITE, align=0.5), fill=_BLACK))
        (file,) = self.targets(system)
        toggle = partial(setattr, self, "page", "bare" if self.page == "bars" else "bars")
        body = replace(
            picture(file),
            description=caption(file),
            ground=_BLACK,
            on_swipe=self._turn,
            on_tap=partial(system.view, file.path) if file.kind == "video" else toggle,
        )
        if self.page == "bare" and file.kind != "video":
            return Scaffold(Gap(), body)
        name = Box(Text(file.name, SUBTITLE, WHITE), (4, 0))
        bar = AppBar(self.up(system, WHITE), name, tool("dots_vertical", "More options", "menu"), fill=_BLACK)
        tools = Row(
            tool("information_outline", "Properties", "properties"),
            Text(f"{self.place + 1} of {len(self.paths)}", SMALL, WHITE, align=0.5).grow(),
            tool("delete_outline", "Delete", "delete"),
        )
        return Scaffold(bar, body, bottom=Box(tools, (40, 8), fill=_BLACK))
