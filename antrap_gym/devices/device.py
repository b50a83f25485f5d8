"""The one interface between the environment and a phone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, Self, runtime_checkable

from antrap_gym.actions import Action
from antrap_gym.devices.overlay import Popup
from antrap_gym.devices.storage import Storage
from antrap_gym.observations import Size, View
from antrap_gym.ui.scene import Scene, UiState

LAUNCHER = "com.google.android.apps.nexuslauncher"
TABLET_SIZE, TABLET_DENSITY = (2560, 1600), 2.0
"""A Pixel Tablet, lying on its long side."""


def name_key(name: str) -> str:
    """An app's name, normalised for comparison.

    >>> name_key("the Pro  Expense app") == name_key("ProExpense")
    True
    """
    return "".join(" ".join(name.casefold().split()).removeprefix("the ").removesuffix(" app").split())


@dataclass(frozen=True, slots=True)
class DeviceState:
    """A device's true internal state. Solvers read it; agents never do."""

    package: str
    screen: UiState
    scene: Scene
    storage: Storage
    dismissal: Action | None = None
    """The action that dismisses the call or crash dialog on the screen, if there is one."""


@runtime_checkable
class Device(Protocol):
    """A real or simulated phone. Any call may raise `DeviceError`."""

    @property
    def name(self) -> str: ...

    @property
    def can_fork(self) -> bool: ...

    @property
    def has_real_apps(self) -> bool:
        """False for the built-in phone, also when it is served over adb."""

    @property
    def size(self) -> Size: ...

    @property
    def storage(self) -> Storage: ...

    def reset(self, seed: int, *, erase: bool = True) -> None:
        """Show the home screen, upright and with no call. The seed may vary the device's looks.

        With `erase`, a task is about to replace app data: close every app and set the clock, or refuse
        with `ConfigError` if the data may be somebody's own.
        """

    def check_health(self) -> None:
        """Raise `DeviceError` unless the device works, and has been ours alone and running since it was opened."""

    def app_names(self) -> Sequence[str]: ...

    def find_app(self, name: str) -> str | None:
        """The package of the installed app with this everyday name or package id."""

    def foreground(self) -> str:
        """The package in front."""

    def perform(self, action: Action) -> None:
        """Carry out a checked action, and return once the screen has settled."""

    def capture(self) -> View: ...

    def show_popup(self, popup: Popup) -> None:
        """Have the device itself show a pop-up, through the AnTrap authors' overlay APK."""

    def can_ring(self) -> bool:
        """Whether a call can arrive: no other call, airplane mode or Do Not Disturb."""

    def ring(self, number: str) -> None:
        """Receive a call, which rings until it is answered or declined."""

    def rotate(self) -> None:
        """Turn the screen by a quarter, or back if it is turned, whatever the auto-rotate setting says."""

    def crash(self, package: str) -> None:
        """Kill a running app, with no chance to save, and show the system's dialog."""

    def inspect(self) -> DeviceState | None:
        """The state that a solver needs, or None if this device cannot give it."""

    def fork(self) -> Self:
        """An independent device in the same state. Only where `can_fork`."""

    def close(self) -> None: ...


@runtime_checkable
class Display(Protocol):
    """A device that can show the variants `dark` and `tablet`."""

    def set_display(self, *, dark: bool = False, tablet: bool = False, scale: float = 1) -> None:
        """Replace the last variant with this one, or with none. `scale` is for a device that draws its own pixels."""

    def is_dark(self) -> bool: ...


@runtime_checkable
class Introspection(Protocol):
    """A device that can tell more of itself."""

    @property
    def components(self) -> Mapping[str, str]:
        """The activity that opens each app, by package."""

    def state_digest(self) -> str:
        """A text that changes with the apps' data and the screen. Empty if those may change by themselves."""
