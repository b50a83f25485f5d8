"""A menu with a title, shown at the bottom of the screen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from antrap_gym.ui.basic import Box, Column, Icon, Scroll, Text
from antrap_gym.ui.layout import Layout
from antrap_gym.ui.material import AnyOrder, ListItem
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import SUBTITLE

_RADIUS = 24


class SheetAction(NamedTuple):
    icon: str
    label: str
    """The row's text, which is also its key."""
    act: Handler


@dataclass
class ActionSheet(Modal):
    """A bottom sheet of commands. It closes before the chosen command runs."""

    title: str
    commands: Sequence[SheetAction]
    close: Handler

    def _choose(self, act: Handler) -> None:
        self.close()
        act()

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        rows = (
            ListItem(label, leading=Icon(icon), on_tap=partial(self._choose, act), margin=24, key=label)
            for icon, label, act in self.commands
        )
        content = Column(Box(Text(self.title, SUBTITLE, "primary"), (24, 18)), Scroll(*rows, name="dialog"))
        width = min(w, 520)
        height = min(content.height(width), h - 16)
        left, top = x + (w - width) / 2, y + h - height
        # Its lower corners lie beneath the edge of the screen.
        with out.surface((left, top, width, out.height - top + _RADIUS), "container_high", _RADIUS, floating=True):
            AnyOrder(content).place(out, left, top, width, height)
