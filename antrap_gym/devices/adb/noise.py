"""Calls, rotations and crashes through adb, and undoing them afterwards."""

import re
from contextlib import suppress

from antrap_gym.devices.adb import console, system
from antrap_gym.devices.adb.link import Link, wait_until
from antrap_gym.devices.adb.screen import AdbScreen
from antrap_gym.errors import DeviceError, UnsupportedError

_SAVED = "antrap_noise"
"""The global setting that lists what to restore. It is on the device, so it outlives a killed process."""
_CALL, _FIXED, _ROTATION, _DIALOG = "call", "fixed-to-user-rotation", "user_rotation", "show_first_crash_dialog"
_NAMESPACES = {_ROTATION: "system", _DIALOG: "global"}
_ANDROID_12 = 31


class AdbNoise:
    def __init__(self, link: Link, identity: system.SystemInfo, screen: AdbScreen, patience: float) -> None:
        self._link, self._identity, self._screen, self._patience = link, identity, screen, patience
        self.disturbed = False
        """Whether this process has anything to undo."""

    def _setting(self, namespace: str, key: str) -> str:
        return self._link.shell(["settings", "get", namespace, key]).strip()

    def _saved(self) -> dict[str, str]:
        return dict(re.findall(r"([\w-]+)=(\w+)", self._setting("global", _SAVED)))

    def _save(self, key: str, value: str) -> None:
        """Save a value to restore. An episode's first is kept."""
        self.disturbed = True
        entries = {key: value, **self._saved()}
        self._link.shell(["settings", "put", "global", _SAVED, " ".join(map("=".join, entries.items()))])

    def _change(self, key: str, value: str) -> None:
        self._save(key, self._setting(_NAMESPACES[key], key))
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
        self._save(_CALL, "1")
        self._gsm("call", number)
        if not wait_until(self._in_call, self._link.timeout):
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
        self._save(_FIXED, self._link.shell(["wm", _FIXED]).strip())
        self._change(_ROTATION, "1" if wide == (width > height) else "0")
        self._link.shell(["wm", _FIXED, "enabled"])
        if not wait_until(lambda: self._is_wide() != wide, self._link.timeout):
            raise DeviceError(f"the screen of {self._link.address.serial} did not turn")

    def crash(self, package: str) -> None:
        def has_dialog() -> bool:
            return f"Application Error: {package}" in self._link.shell("dumpsys window windows")

        self._change(_DIALOG, "1")
        self._link.shell(["am", "crash", package])
        # Android shows no dialog for an app that crashed a moment ago, and the command succeeds whatever comes of it.
        if not wait_until(has_dialog, self._patience):
            self._link.shell(["am", "force-stop", package])

    def restore(self) -> None:
        if saved := self._saved():
            # With no call, this key would switch the screen off.
            if _CALL in saved and self._in_call():
                self._link.shell("input keyevent KEYCODE_ENDCALL")
                if not wait_until(lambda: not self._in_call(), self._link.timeout):
                    raise DeviceError(f"the call on {self._link.address.serial} did not end")
            if _DIALOG in saved:
                self._link.run("am broadcast -a android.intent.action.CLOSE_SYSTEM_DIALOGS")
            for key, namespace in _NAMESPACES.items():
                if value := saved.get(key):
                    words = ["delete", namespace, key] if value == "null" else ["put", namespace, key, value]
                    self._link.shell(["settings", *words])
            if _FIXED in saved:
                self._link.shell(["wm", _FIXED, saved[_FIXED]])
            self._link.shell(["settings", "delete", "global", _SAVED])
        self.disturbed = False
