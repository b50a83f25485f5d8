"""Calls, rotations and crashes through adb, and undoing them afterwards."""

import re
import time
from collections.abc import Callable
from contextlib import suppress

from antrap_gym.devices.adb import console, system
from antrap_gym.devices.adb.link import Link
from antrap_gym.devices.adb.screen import AdbScreen
from antrap_gym.errors import DeviceError, UnsupportedError

_NOTE = "antrap_noise"
"""The global setting that lists what to restore. It is on the device, so it outlives a killed process."""
_CALL, _FIXED, _ROTATION, _DIALOG = "call", "fixed-to-user-rotation", "user_rotation", "show_first_crash_dialog"
_NAMESPACES = {_ROTATION: "system", _DIALOG: "global"}
_ANDROID_12 = 31


def _comes(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.2)
    return True


class AdbNoise:
    def __init__(self, link: Link, identity: system.SystemInfo, screen: AdbScreen, patience: float) -> None:
        self._link, self._identity, self._screen, self._patience = link, identity, screen, patience
        self.disturbed = False
        """Whether this process has anything to undo."""

    def _setting(self, namespace: str, key: str) -> str:
        return self._link.shell(["settings", "get", namespace, key]).strip()

    def _noted(self) -> dict[str, str]:
        return dict(re.findall(r"([\w-]+)=(\w+)", self._setting("global", _NOTE)))

    def _note(self, key: str, value: str) -> None:
        """Save a value to restore. An episode's first is kept."""
        self.disturbed = True
        entries = {key: value, **self._noted()}
        self._link.shell(["settings", "put", "global", _NOTE, " ".join(map("=".join, entries.items()))])

    def _change(self, key: str, value: str) -> None:
        self._note(key, self._setting(_NAMESPACES[key], key))
        self._link.shell(["settings", "put", _NAMESPACES[key], key, value])

    def _in_call(self) -> bool:
        return bool(re.search(r"mCallState=[12]", self._link.shell("dumpsys telephony.registry")))

    def can_ring(self) -> bool:
        silenced = any(self._setting("global", key) not in ("0", "null") for key in ("airplane_mode_on", "zen_mode"))
        return not silenced and not self._in_call()

    def _gsm(self, verb: str, number: str) -> None:
        if self._identity.kind == "served phone":
            self._link.shell(["emu", "gsm", verb, number])  # It has no console, and takes the same words here.
        else:
            console.send(self._link, ["gsm", verb, number])

    def ring(self, number: str) -> None:
        if self._identity.kind == "handset":
            raise UnsupportedError(f"a call needs an emulator's console, which {self._link.address.serial} lacks")
        self._note(_CALL, "1")
        self._gsm("call", number)
        if not _comes(self._in_call, self._link.timeout):
            # A console of the same number may be another host's emulator, which must not be left ringing.
            with suppress(DeviceError):
                self._gsm("cancel", number)
            raise DeviceError(f"a call sent to the console of {self._link.address.serial} never rang there")

    def _is_wide(self) -> bool:
        self._screen.settle()
        return self._screen.size[0] > self._screen.size[1]

    def rotate(self) -> None:
        """Rotate the screen, even in a portrait-only app. Auto-rotate is left alone, as a task may check it."""
        if self._identity.sdk < _ANDROID_12:
            raise UnsupportedError(f"a rotation needs Android 12 or later, which {self._link.address.serial} lacks")
        wide, (width, height) = self._is_wide(), system.display_size(self._link)
        self._note(_FIXED, self._link.shell(["wm", _FIXED]).strip())
        self._change(_ROTATION, "1" if wide == (width > height) else "0")
        self._link.shell(["wm", _FIXED, "enabled"])
        if not _comes(lambda: self._is_wide() != wide, self._link.timeout):
            raise DeviceError(f"the screen of {self._link.address.serial} did not turn")

    def crash(self, package: str) -> None:
        def has_dialog() -> bool:
            return f"Application Error: {package}" in self._link.shell("dumpsys window windows")

        self._change(_DIALOG, "1")
        self._link.shell(["am", "crash", package])
        # Android shows no dialog for an app that crashed a moment ago, and the command succeeds whatever comes of it.
        if not _comes(has_dialog, self._patience):
            self._link.shell(["am", "force-stop", package])

    def put_back(self) -> None:
        if noted := self._noted():
            # With no call, this key would switch the screen off.
            if _CALL in noted and self._in_call():
                self._link.shell("input keyevent KEYCODE_ENDCALL")
                if not _comes(lambda: not self._in_call(), self._link.timeout):
                    raise DeviceError(f"the call on {self._link.address.serial} did not end")
            if _DIALOG in noted:
                self._link.run("am broadcast -a android.intent.action.CLOSE_SYSTEM_DIALOGS")
            for key, namespace in _NAMESPACES.items():
                if value := noted.get(key):
                    words = ["delete", namespace, key] if value == "null" else ["put", namespace, key, value]
                    self._link.shell(["settings", *words])
            if _FIXED in noted:
                self._link.shell(["wm", _FIXED, noted[_FIXED]])
            self._link.shell(["settings", "delete", "global", _NOTE])
        self.disturbed = False
