"""Audio Recorder's main screen and its settings."""

from dataclasses import dataclass
from functools import partial

from antrap_gym.sim.apps.recorder import records
from antrap_gym.sim.apps.recorder.library import Library, Waveform, tool
from antrap_gym.sim.apps.recorder.records import CHOICES, STRETCH, Settings
from antrap_gym.sim.phone.app import App, Screen, System
from antrap_gym.ui.basic import Badge, Box, Column, Flow, Gap, Row, Scroll, Text, Turning, centered
from antrap_gym.ui.controls import Button, Chip
from antrap_gym.ui.dates import duration
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, Scaffold, heading
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.theme import SMALL, TITLE, WHITE, Style

_RED = (229, 57, 53)
_LONGEST = 5 * STRETCH
_HEADINGS = {"format": "Recording format", "rate": "Sample rate", "channels": "Channel count", "naming": "Name format"}


@dataclass(kw_only=True)
class Home(Screen):
    page: str = "idle"
    """Or "recording" or "paused". Recording goes on while another app is in front."""
    seconds: int = 0
    saved: str = ""
    """The path of the last recording."""

    status_bar = gesture_bar = "toolbar"

    def _press(self) -> None:
        self.page = "paused" if self.page == "recording" else "recording"
        self.seconds = min(self.seconds + STRETCH * (self.page == "recording"), _LONGEST)

    def _end(self) -> None:
        self.page, self.seconds = "idle", 0

    def build(self, system: System) -> Widget:
        def stop() -> None:
            self.saved = records.record(system.storage, self.seconds)
            self._end()
            self.open("name", name=self.saved.rpartition("/")[2].rpartition(".")[0])

        icon, verb, state = {
            "idle": ("microphone", "Record", "Ready"),
            "recording": ("pause", "Pause", "Recording…"),
            "paused": ("microphone", "Resume", "Paused"),
        }[self.page]
        if self.page == "idle":
            left = tool("cog", "Settings", lambda: system.push(Preferences()))
            right = tool("format_list_bulleted", "Records list", lambda: system.push(Library()))
        else:
            left, right = tool("delete", "Discard", partial(self.open, "discard")), tool("stop", "Stop", stop)
        now = records.settings(system.storage)
        summary = " · ".join(CHOICES[name][getattr(now, name)] for name in ("format", "rate", "channels"))
        readout = (
            Gap().grow(),
            Text(duration(self.seconds), Style(60, 72, 300), "on_toolbar", align=0.5),
            Text(state, TITLE, "on_toolbar", align=0.5),
            Gap(8),
            Text(summary, SMALL, "on_toolbar", align=0.5),
            Gap().grow(),
        )
        body = Turning(Column(Gap().grow(), Waveform(1, self.seconds / _LONGEST), *readout), Column(*readout))
        button = Box(Badge(_RED, WHITE, icon=icon, size=84), on_tap=self._press, description=verb, key=verb)
        return Scaffold(
            AppBar(None, "Audio Recorder", fill="toolbar", ink="on_toolbar"),
            Box(body, fill="toolbar"),
            bottom=Box(Row(left, centered(button).grow(), right), (48, 28), fill="toolbar"),
        )

    def modal(self, system: System) -> Modal:
        if self.dialog == "discard":
            return self.confirm("Discard this recording?", "It will not be saved.", "Discard", self._end)
        return self.prompt("New name", "Name", partial(records.rename, system.storage, self.saved), "Save")


@dataclass(kw_only=True)
class Preferences(Screen):
    status_bar = "toolbar"

    def build(self, system: System) -> Widget:
        now, save = records.settings(system.storage), partial(records.save_settings, system.storage)
        rows: list[Widget] = [Gap(8)]
        for name, choices in CHOICES.items():
            chips = (
                Chip(label, value == getattr(now, name), partial(save, now._replace(**{name: value})))
                for value, label in choices.items()
            )
            rows += [heading(_HEADINGS[name]), Box(Flow(*chips, gap=8), (16, 0)), Gap(12)]
        reset = centered(Button("Reset to defaults", partial(save, Settings()), "tonal"))
        bar = AppBar(self.up(system, "on_toolbar"), "Settings", fill="toolbar", ink="on_toolbar")
        return Scaffold(bar, Scroll(*rows, Gap(12), reset))


APP = App(
    "Audio Recorder",
    "com.dimowner.audiorecorder/com.dimowner.audiorecorder.app.welcome.WelcomeActivity",
    "microphone",
    230,
    Home,
    records.install,
)
