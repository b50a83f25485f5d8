"""What Clock's one screen remembers. Each tab is built from it in a module of its own."""

from collections.abc import Callable
from dataclasses import dataclass

from antrap_gym.sim.apps.clock.records import Alarm
from antrap_gym.sim.phone.app import Screen
from antrap_gym.ui.controls import Button
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.modals import Modal, dialog

ALARM, CLOCK, TIMER, STOPWATCH = "Alarm", "Clock", "Timer", "Stopwatch"


@dataclass(kw_only=True)
class Tabs(Screen):
    page: str = CLOCK
    subject: int = 0
    """The id of the alarm, city or timer that the dialog is about; 0 for a new one."""
    expanded: int = 0
    """The id of the alarm whose card is open."""
    deleted: Alarm | None = None
    """The last one, which can be brought back until the tab is left."""
    digits: str = ""
    """Keyed in for a timer."""
    adding_timer: bool = False
    by_name: bool = False
    """The order of the world clocks, which is otherwise from west to east."""
    with_seconds: bool = False

    gesture_bar = "container"

    def ask(self, name: str, subject: int, /, **fields: str) -> None:
        self.subject = subject
        self.open(name, **fields)

    def label_dialog(self, act: Callable[[str], object]) -> Modal:
        """Unlike `prompt`, it takes an empty text, which removes the label."""

        def accept() -> None:
            self.close()
            act(self.fields["label"].strip())

        field = TextField(self, "label", "Label")
        return dialog("Label", [field], Button("Cancel", self.close), Button("OK", accept))
