"""What all screens of a generated app share: their bar, and the keys by which the solver finds controls."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from antrap_gym.sim.generated.records import RecordKind
from antrap_gym.sim.generated.schema import Extra, Schema
from antrap_gym.sim.phone.app import Screen, System
from antrap_gym.ui.basic import Box, Text
from antrap_gym.ui.controls import Button, IconButton
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar
from antrap_gym.ui.modals import Modal, dialog
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import LABEL, TITLE, Color, Style

# A key is in lower case, so that it is never a label, a title or an option, which are their own keys.
ADD, EDIT, SAVE, DELETE, CONFIRM, CHECKOUT = "add", "edit", "save", "delete", "confirm", "checkout"
MENU, MORE, NEXT, PREVIOUS, FILTER = "menu", "more", "next", "previous", "filter"
AGREE, BEGIN, FLAG = "agree", "begin", "flag"
UP = "Navigate up"
_SMALL_TITLE = Style(18, 24, 500)


def row_key(record_id: int) -> str:
    return f"row {record_id}"


@dataclass(kw_only=True)
class AppScreen(Screen):
    schema: Schema
    kind: RecordKind

    @property
    def status_bar(self) -> Color:  # type: ignore[override]
        return self.schema.looks.bar

    @property
    def ink(self) -> Color:
        """The colour of what stands on the bar."""
        return f"on_{self.status_bar}" if self.status_bar in ("brand", "toolbar") else "on_surface"

    def word(self, control: str, count: int = 0) -> str:
        return self.schema.word(control, self.kind, count)

    def bar(self, navigation: Widget | None, title: str, *actions: Widget | None, small: bool = False) -> Widget:
        align = 0.5 if self.schema.looks.bar_title == "centered" else 0
        heading = Box(Text(title, _SMALL_TITLE if small else TITLE, self.ink, align=align), (4, 0))
        return AppBar(navigation, heading, *actions, fill=self.status_bar)

    def icon_action(self, icon: str, control: str, act: Handler) -> Widget:
        return IconButton(icon, self.word(control), act, key=control)

    def text_action(self, control: str, act: Handler) -> Widget:
        """A word on the bar that takes taps."""
        return Box(Text(self.word(control), LABEL, self.ink), (12, 14), on_tap=act, key=control)

    def extras(self, system: System, extras: Iterable[Extra]) -> dict[str, Handler]:
        return {extra.label: partial(system.say, extra.message) for extra in extras}

    def question(self, title: str, body: str | list[Widget], answer: str, act: Handler) -> Modal:
        """A dialog whose button `answer` has the key CONFIRM, and closes it before `act`."""

        def accept() -> None:
            self.close()
            act()

        return dialog(title, body, Button(self.word("cancel"), self.close), Button(answer, accept, key=CONFIRM))

    def ask_to_delete(self, delete: Handler) -> None:
        if self.schema.structure.delete_asks:
            self.open(DELETE)
        else:
            delete()

    def delete_dialog(self, delete: Handler) -> Modal:
        return self.question(self.word("delete question"), self.word("warning"), self.word("delete answer"), delete)


def wide_button(label: str, act: Handler, key: str) -> Widget:
    return Box(Button(label, act, "filled", key), (16, 8))
