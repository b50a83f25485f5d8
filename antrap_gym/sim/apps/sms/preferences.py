"""The app's own settings, and their page."""

from dataclasses import dataclass
from functools import partial

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.phone import preferences
from antrap_gym.sim.phone.app import Screen, System
from antrap_gym.ui.basic import Scroll
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, Scaffold, heading, switch_item

PACKAGE = "com.simplemobiletools.smsmessenger"
_STORED = preferences.Preferences(PACKAGE, "Prefs")
COUNTER, UNREAD_COUNTS = "show_character_counter", "show_unread_counts"
_TITLES = {COUNTER: "Show a character counter", UNREAD_COUNTS: "Count unread messages"}


def is_on(storage: Storage, name: str) -> bool:
    return _STORED.load(storage).get(name) == "true"


@dataclass(kw_only=True)
class Preferences(Screen):
    def build(self, system: System) -> Widget:
        def row(name: str) -> Widget:
            on = is_on(system.storage, name)
            return switch_item(_TITLES[name], on, partial(_STORED.update, system.storage, {name: not on}))

        body = Scroll(heading("Conversations"), row(UNREAD_COUNTS), heading("Outgoing messages"), row(COUNTER))
        return Scaffold(AppBar(self.up(system), "Settings"), body)
