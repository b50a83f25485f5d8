"""Dialogs, menus and drawers, which open over a page and block touches to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from antrap_gym.ui.basic import LOW_SCREEN, Box, Column, Gap, Row, Scroll, Text
from antrap_gym.ui.controls import Button
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.material import AnyOrder, ListItem, radio_item
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import HEADLINE, SMALL


class Modal(Widget):
    dims = True


@dataclass
class Sheet(Modal):
    """A rounded surface in the middle of the screen."""

    content: Widget

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        width = min(w - 64, 420)
        height = min(self.content.height(width), h - 16)
        rect = (x + (w - width) / 2, y + (h - height) / 2, width, height)
        with out.surface(rect, "container_high", 28, floating=True):
            self.content.place(out, *rect)


@dataclass
class _Dialog(Modal):
    title: str
    body: Widget
    buttons: Sequence[Widget]

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        # In landscape the usual margins would leave no room for a text field above the keyboard.
        above, between, around = (12, 4, 4) if out.height < LOW_SCREEN else (24, 16, 16)
        title, buttons = Text(self.title, HEADLINE, wrap=True), Row(Gap().grow(), *self.buttons, gap=8)
        content = Column(Gap(above), Box(title, (24, 0)), Gap(between), self.body, Box(buttons, (20, around)))
        Sheet(content).place(out, x, y, w, h)


def dialog(title: str, body: str | Sequence[Widget], *buttons: Widget, pad: float = 24) -> Modal:
    rows = [Text(body, SMALL, "on_surface_variant", wrap=True)] if isinstance(body, str) else body
    return _Dialog(title, Scroll(*(Box(row, (pad, 0)) for row in rows), name="dialog"), buttons)


def choice_dialog(
    title: str, choices: Sequence[str], chosen: str, on_choose: Callable[[str], object], on_cancel: Handler
) -> Modal:
    rows = [radio_item(choice, choice == chosen, partial(on_choose, choice)) for choice in choices]
    return dialog(title, rows, Button("Cancel", on_cancel), pad=0)


@dataclass
class Menu(Modal):
    """An overflow menu at the top right. It closes before the chosen handler runs."""

    items: Mapping[str, Handler]
    close: Handler
    dims = False

    def _choose(self, label: str) -> None:
        self.close()
        self.items[label]()

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        items = [ListItem(label, on_tap=partial(self._choose, label), key=label) for label in self.items]
        content: Widget = Column(*items)
        left, top, height = x + w - 204, y + 56, 56.0 * len(items) + 16
        if out.height < LOW_SCREEN and top + height > y + h:
            top, height, content = y, min(height, h), Scroll(*items, name="dialog")
        with out.surface((left, top, 196, height), "container_high", 6, floating=True):
            AnyOrder(content).place(out, left, top + 8, 196, height - 16)


@dataclass
class Drawer(Modal):
    content: Widget

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        with out.surface((-16, 0, 320, out.height), "container", 16, floating=True):
            AnyOrder(self.content).place(out, 0, y, 304, h)
