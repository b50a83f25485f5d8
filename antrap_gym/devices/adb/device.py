"""`AdbDevice`: an emulator, a handset or a served phone."""

import re
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

from pydantic import Field

from antrap_gym.actions import Action
from antrap_gym.devices.adb import HINTS, PACKAGE_OF_ADB_KEYBOARD, STATE_PROPERTY, display, keys, preparation, system
from antrap_gym.devices.adb.lease import Lease
from antrap_gym.devices.adb.link import Address, Link, wait_until
from antrap_gym.devices.adb.noise import AdbNoise
from antrap_gym.devices.adb.screen import AdbScreen
from antrap_gym.devices.adb.storage import AdbStorage
from antrap_gym.devices.device import LAUNCHER, DeviceState
from antrap_gym.devices.overlay import Popup
from antrap_gym.errors import AnTrapError, CannotTypeError, ConfigError, DeviceError, UnsupportedError
from antrap_gym.observations import Point, Size, View
from antrap_gym.options import Options

OVERLAY_APK = "com.trap.overlay"
# The flag lets the broadcast reach an app that has been stopped.
_TO_OVERLAY = ["am", "broadcast", "-n", f"{OVERLAY_APK}/.TrapBroadcastReceiver", "-f", "32", "-a"]
_SWIPE_MS, _LONG_PRESS_MS = 500, 1000


class AdbOptions(Options):
    erase_data: bool = False
    """Let tasks erase the device's data. The device keeps a mark of that, so once is enough."""
    elements: bool = True
    """Read the element tree. Without it a step is seconds shorter, but traps that need elements never fire."""
    timeout: float = Field(default=30, gt=0, le=3600)
    """The seconds that one adb call may take."""
    still: float | None = Field(default=None, ge=0, le=60)
    """The seconds for which the screen must not change: 0.5, or 0 on the served phone, which has no animations."""
    patience: float = Field(default=5, ge=0, le=600)
    """The longest wait for a still screen."""
    lease: float = Field(default=120, gt=0, le=86_400)
    """The seconds after which the device is free for others if this process dies."""


class AdbDevice:
    """Implements `Device`. It holds the device's lease from when it is made until `close`.

    Args:
        address: "adb:SERIAL" or "adb://HOST:PORT/SERIAL".
        inspect: Gives the solver a served phone's inner state.
        options: Those of `AdbOptions`.
    """

    can_fork = False

    def __init__(
        self, address: str | Address, *, inspect: Callable[[], DeviceState] | None = None, **options: Any
    ) -> None:
        self._options = chosen = AdbOptions.parse(options, "AdbDevice")
        address = address if isinstance(address, Address) else Address.parse(address)
        self._inspect = inspect
        unguarded = Link(address, chosen.timeout)
        self.identity = system.identify(unguarded)
        if not self.identity.booted:
            raise DeviceError(f"{address.serial} has not finished booting")
        self.name = f"{address} ({self.identity.kind})"
        self._lease = lease = Lease(unguarded, chosen.lease)
        self._release = weakref.finalize(self, lease.release)
        try:
            self.link = Link(address, chosen.timeout, lease.check)
            self.storage = AdbStorage(self.link)
            default_still = 0.5 if self.has_real_apps else 0.0
            self._still = default_still if chosen.still is None else chosen.still
            self._screen = AdbScreen(self.link, elements=chosen.elements, still=self._still, patience=chosen.patience)
            self._apps, self._packages = system.Apps(self.link), system.packages(self.link)
            self._longest_field = 0
            self._screen.settle()
            self._screen.forget()
            self._noise = AdbNoise(self.link, self.identity, self._screen, chosen.patience)
        except BaseException:
            self._release()
            raise

    def close(self) -> None:
        """Undo noise and release the lease. If undoing fails, any process's next reset does it."""
        try:
            if self._noise.disturbed:
                with suppress(DeviceError):
                    self._noise.restore()
        finally:
            self._release()

    @property
    def size(self) -> Size:
        return self._screen.size

    @property
    def has_real_apps(self) -> bool:
        return self.identity.kind != "served phone"

    @property
    def may_erase(self) -> bool:
        return self._options.erase_data or system.is_erasable(self.link, self.identity)

    def check_health(self) -> None:
        # The property stays 1 while Android's services restart, so one of them is asked too.
        probe = "getprop sys.boot_completed && am stack list"
        if not re.match(r"1\s.*taskId=", self.link.shell(probe, timeout=min(self.link.timeout, 10)), re.DOTALL):
            raise DeviceError(f"{self.name} is booting, or its services are down")
        self._lease.verify()

    def reset(self, seed: int, *, erase: bool = True) -> None:
        if erase and not self.may_erase:
            raise ConfigError(f'{system.not_erasable(self.name)}; goal="..." erases nothing')
        self.check_health()
        self._noise.restore()
        self._apps, self._packages = system.Apps(self.link), system.packages(self.link)
        if erase:
            self.become_root()
            if self._options.erase_data:
                system.give_up(self.link)
            preparation.prepare(self.link, self.storage, self._apps, self._packages)
        for key in preparation.pointer_overlays(self.storage):
            self.storage.put_setting("system", key, "0")
        if OVERLAY_APK in self._packages:
            # Its own broadcast for dismissing starts a service from the background, which Android forbids.
            self.link.shell(f"appops set {OVERLAY_APK} SYSTEM_ALERT_WINDOW allow; am force-stop {OVERLAY_APK}")
        self.link.run("input keyevent KEYCODE_WAKEUP; wm dismiss-keyguard; cmd statusbar collapse")
        self._screen.measure()
        self.link.shell("input keyevent KEYCODE_HOME")
        self._screen.settle()
        self._screen.forget()  # A task's set-up comes before the first capture.

    def remeasure(self) -> None:
        """Measure the screen again, after a command changed its size or theme."""
        self._screen.settle()
        self._screen.measure()
        self._screen.forget()

    def set_display(self, *, dark: bool = False, tablet: bool = False, scale: float = 1) -> None:
        if display.restore(self.link, self.storage):
            self.remeasure()
        if dark:
            display.set_dark(self.storage)
        elif tablet:
            wanted = display.set_tablet(self.link, self.storage)
            self.remeasure()
            if self.size != wanted:
                raise UnsupportedError(f"{self.name} did not take a tablet's size: it shows {self.size}, not {wanted}")

    def is_dark(self) -> bool:
        return display.is_dark(self.storage)

    def become_root(self) -> None:
        if system.is_root(self.link):
            return
        if "cannot" in (reply := self.link.request_root()):
            raise DeviceError(f"{self.name}: {reply}; tasks need a Google APIs image, not one with Google Play")
        deadline = time.monotonic() + self.link.timeout
        while time.monotonic() < deadline:
            with suppress(DeviceError):  # The device is away while adbd restarts.
                if system.is_root(self.link):
                    return
            time.sleep(0.2)
        raise DeviceError(f"{self.name} did not come back as root")

    def ask_for_hints(self) -> None:
        """Have a served phone dump the hints of text fields until the next task. Android cannot be asked."""
        if not self.has_real_apps:
            self.storage.put_setting("global", HINTS, "1")

    def app_names(self) -> list[str]:
        return self._apps.names()

    @property
    def components(self) -> dict[str, str]:
        return self._apps.components

    def state_digest(self) -> str:
        return "" if self.has_real_apps else self.link.shell(f"getprop {STATE_PROPERTY}")

    def find_app(self, name: str) -> str | None:
        return self._apps.find(name)

    def foreground(self) -> str:
        focus = system.focus(self.link)
        if focus.window in ("NotificationShade", "StatusBar"):
            return "com.android.systemui"
        if not focus.package:
            raise DeviceError(f"{self.name}: no app is in front")
        return LAUNCHER if focus.package == self._apps.home else focus.package

    def _touch(self, *points: Point) -> str:
        return " ".join("{} {}".format(*self._screen.touch_point(point)) for point in points)

    def perform(self, action: Action) -> None:
        kind, point, text = action.action_type, action.point, action.text or ""
        if kind == "input_text" and not keys.is_plain(text) and PACKAGE_OF_ADB_KEYBOARD not in self._packages:
            raise CannotTypeError(
                f"adb alone types only ASCII: install ADBKeyboard on {self.name} to type {text[:40]!r}"
            )
        if path := action.path(self.size):
            self.link.shell(f"input swipe {self._touch(*path)} {_SWIPE_MS}")
        elif key := action.key:
            self.link.shell(["input", "keyevent", key])
        elif kind == "open_app":
            self.link.shell(self._apps.start_command(self.find_app(action.app_name or "") or ""))
        elif point and kind == "long_press":
            self.link.shell(f"input swipe {self._touch(point, point)} {_LONG_PRESS_MS}")
        elif point:
            self.link.shell(" && ".join([f"input tap {self._touch(point)}"] * (2 if kind == "double_tap" else 1)))
        elif kind == "wait":
            time.sleep(2 * self._still)
        if kind == "input_text":
            if point and self._still:
                self._screen.settle()  # The field takes a moment to get the focus.
            if action.clear_text:
                keys.clear(self.link, self.identity.sdk, self._longest_field)
            keys.type_text(self.link, text, pause=2 * self._still)
        self._screen.settle(for_capture=True)

    def show_popup(self, popup: Popup) -> None:
        if OVERLAY_APK not in self._packages:
            raise ConfigError(f'{OVERLAY_APK} is not installed on {self.name}; install it, or use overlay="host"')
        extras = {"type": popup.kind, "title": popup.title, "message": popup.message}
        if len(popup.buttons) > 1:
            extras["button2"] = popup.buttons[-1]
        extras.update(zip(["button1"], popup.buttons, strict=False))
        words = (word for name, value in extras.items() for word in ("--es", name, value))
        self.link.shell([*_TO_OVERLAY, "com.trap.SHOW_POPUP", *words])
        # A broadcast succeeds whatever comes of it, and a pop-up that nobody saw must not count as fired.
        probe = f"dumpsys window windows | grep -q 'Window #.* {OVERLAY_APK}'"
        if not wait_until(lambda: self.link.run(probe).status == 0, self._options.patience):
            raise DeviceError(f"{OVERLAY_APK} showed no window on {self.name}")
        self._screen.settle()

    def can_ring(self) -> bool:
        return self._noise.can_ring()

    def ring(self, number: str) -> None:
        self._noise.ring(number)
        self._screen.settle()

    def rotate(self) -> None:
        self._noise.rotate()

    def crash(self, package: str) -> None:
        self._noise.crash(package)
        self._screen.settle()

    def capture(self, *, with_tree: bool = False) -> View:
        """`with_tree` reads the element tree even if steps do not."""
        view = self._screen.capture(with_tree=with_tree)
        if not view.package:  # With no tree, the history must still tell which apps the agent has looked at.
            package = system.focus(self.link).package
            view = replace(view, package=LAUNCHER if package == self._apps.home else package)
        self._longest_field = max((len(e.text) for e in view.elements if e.editable), default=500)
        return view

    def inspect(self) -> DeviceState | None:
        return self._inspect() if self._inspect else None

    def fork(self) -> Self:
        raise AnTrapError("an adb device cannot be forked; the built-in phone can")
