"""Clipper's one screen: what the clipboard holds, and a field to put something else on it."""

from dataclasses import dataclass
from functools import partial

from antrap_gym.sim.apps.clipper import records
from antrap_gym.sim.phone import clipboard
from antrap_gym.sim.phone.app import App, Screen, System
from antrap_gym.ui.basic import Box, Gap, Row, Scroll, Text
from antrap_gym.ui.controls import Button, IconButton
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, Scaffold, heading
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.theme import BODY

SET = "Copy to clipboard"


@dataclass(kw_only=True)
class Main(Screen):
    status_bar = "brand"

    def _set(self, system: System) -> None:
        if text := self.fields.get("text", ""):
            clipboard.put(system.storage, text)
            self.blur()
        system.say("Copied" if text else "Enter some text first")

    def build(self, system: System) -> Widget:
        held = clipboard.get(system.storage)
        shown = Text(held, wrap=True) if held else Text("The clipboard is empty", BODY, "on_surface_variant")
        clear = IconButton("delete_sweep_outline", "Clear clipboard", partial(self.open, "clear"), "on_brand")
        body = Scroll(
            Gap(8),
            heading("New text"),
            Box(TextField(self, "text", "Text to copy"), (16, 0)),
            Box(Row(Gap().grow(), Button(SET, partial(self._set, system), "filled")), (16, 4)),
            heading("On the clipboard"),
            Box(Box(shown, (16, 16), fill="container", radius=12), (16, 0)),
            Gap(16),
        )
        return Scaffold(AppBar(None, "Clipper", clear if held else None, fill="brand"), body)

    def modal(self, system: System) -> Modal:
        clear = partial(clipboard.put, system.storage, "")
        return self.confirm("Clear the clipboard?", "What it holds will be lost.", "Clear", clear)


APP = App("Clipper", "ca.zgrs.clipper/ca.zgrs.clipper.Main", "clipboard_text", 200, Main, records.install)
