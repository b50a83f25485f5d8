"""A served phone's system state (user, properties, packages), and the interface of shell commands."""

import errno
import os
import posixpath
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from getopt import GetoptError, gnu_getopt
from typing import Literal

from antrap_gym.actions import Action
from antrap_gym.devices.adb import OUR_HARDWARE, PACKAGE_OF_ADB_KEYBOARD, SNAPSHOTS
from antrap_gym.devices.device import LAUNCHER, DeviceState
from antrap_gym.devices.storage import SDCARD, FileInfo
from antrap_gym.errors import DeviceError
from antrap_gym.observations import Point, Size, View
from antrap_gym.sim.phone.interruptions import DIALER
from antrap_gym.sim.phone.phone import Phone
from antrap_gym.sim.phone.settings import AUTO_ROTATE
from antrap_gym.sim.phone.storage import SCRATCH, MemoryStorage, canonical
from antrap_gym.ui.scene import Scene

MAX_BYTES = 128 * 2**20
"""The most that one file, or the output of one command, may hold."""

STOCK_KEYBOARD = "com.google.android.inputmethod.latin/com.android.inputmethod.latin.LatinIME"
HOME = f"{LAUNCHER}/.NexusLauncherActivity"
SYSTEM_PACKAGES = ("android", "com.android.providers.contacts", "com.android.systemui", LAUNCHER)
_IN_CALL = f"{DIALER}/com.android.incallui.InCallActivity"
_HOME_TASK, _CALL_TASK = 1, 2
_FOLDERS = ("Alarms", "DCIM", "Documents", "Download", "Movies", "Music", "Notifications", "Pictures", "Ringtones")


class Machine:
    """Commands reach the screen only through the methods from `perform` to `tasks`, which an episode replaces."""

    has_real_keys = False
    """Whether keys go on to a device that has them all."""

    def __init__(self, phone: Phone) -> None:
        self.phone, self.storage = phone, phone.storage
        self.lock = threading.Lock()
        """Guards every access to the phone."""
        self.root = False
        self.physical, self.physical_density = phone.size, phone.density
        self.override: Size | None = None
        self.density = phone.density
        self.fixed_to_user_rotation = "default"
        self.last_touch: Point | None = None
        self.has_cover_display = False
        """A second display that shows System UI and never has the focus, as on a phone that folds."""
        self.packages = {*SYSTEM_PACKAGES, PACKAGE_OF_ADB_KEYBOARD, *(app.package for app in phone.apps)}
        self.broadcasts: deque[tuple[str, dict[str, str]]] = deque(maxlen=100)
        self.screenshot: tuple[View | None, bytes] = None, b""
        """The last captured view and its PNG."""
        self._captured: tuple[Scene, View] | None = None
        self.commands = dict(COMMANDS)
        self.properties = {
            "ro.build.type": "userdebug",
            "ro.build.version.release": "13",
            "ro.build.version.sdk": "33",
            "ro.debuggable": "1",
            "ro.hardware": OUR_HARDWARE,
            "ro.product.device": OUR_HARDWARE,
            "ro.product.model": "AnTrap_phone",
            "ro.product.name": OUR_HARDWARE,
            "sys.boot_completed": "1",
        }
        self.booted = time.monotonic()
        self.keyboard = STOCK_KEYBOARD
        for folder in (SCRATCH, *(f"{SDCARD}/{name}" for name in _FOLDERS)):
            self.storage.mkdir(folder)
        # As AndroidWorld's set-up leaves an emulator.
        installed = Phone(phone.apps).storage
        for package in (app.package for app in phone.apps):
            self._copy_folder(installed, f"/data/data/{package}", f"{SNAPSHOTS}/{package}")

    def _copy_folder(self, origin: MemoryStorage, source: str, target: str) -> None:
        self.storage.mkdir(target)
        for entry in origin.listdir(source):
            if entry.is_folder:
                self._copy_folder(origin, f"{source}/{entry.name}", f"{target}/{entry.name}")
            else:
                self.storage.write(f"{target}/{entry.name}", origin.read(f"{source}/{entry.name}"))

    def check(self, name: str, arguments: Sequence[str]) -> None:
        """Raise `CommandError` for a command that is not allowed."""

    def perform(self, action: Action) -> None:
        self.phone.perform(action)

    def select_all(self) -> None:
        self.phone.select_all()

    def open_shade(self) -> None:
        self.phone.open_shade()

    def look(self, part: Literal["pixels", "elements"]) -> View:
        """The screen. It is the same object until a touch or a change of a setting."""
        if not self._captured or self._captured[0] is not self.phone.scene:
            self._captured = self.phone.scene, self.phone.capture()
        return self._captured[1]

    @property
    def size(self) -> Size:
        return self.phone.size

    @property
    def shows_keyboard(self) -> bool:
        return self.phone.screen.keyboard

    @property
    def foreground(self) -> str:
        return self.phone.foreground()

    @property
    def components(self) -> Mapping[str, str]:
        """The activity that opens each installed app, by package."""
        return {package: name for package, name in self.phone.components.items() if package in self.packages}

    def tasks(self) -> list[tuple[int, str]]:
        """Each task's id and component, the one in front first."""
        phone = self.phone
        tasks = [(10 + phone.apps.index(app), app.component) for app in phone.recent()]
        tasks.insert(0 if phone.beneath_shade() == LAUNCHER else len(tasks), (_HOME_TASK, HOME))
        return [(_CALL_TASK, _IN_CALL), *tasks] if phone.beneath_shade() == DIALER else tasks

    @property
    def keyboard(self) -> str:
        return self.storage.get_setting("secure", "default_input_method") or STOCK_KEYBOARD

    @keyboard.setter
    def keyboard(self, name: str) -> None:
        self.storage.put_setting("secure", "default_input_method", name)

    @property
    def rotation(self) -> int:
        """The rotation in quarter turns. The sensor reads upright."""
        if AUTO_ROTATE.is_on(self.storage) and self.fixed_to_user_rotation != "enabled":
            return 0
        turns = self.storage.get_setting("system", "user_rotation")
        return int(turns) if turns in ("1", "2", "3") else 0

    def refresh_display(self) -> None:
        width, height = self.override or self.physical
        size = (height, width) if self.rotation % 2 else (width, height)
        if (size, self.density) != (self.phone.size, self.phone.density):
            self.phone.resize(size, self.density)

    def inspect(self) -> DeviceState:
        with self.lock:
            return self.phone.inspect()

    @contextmanager
    def unlocked(self) -> Iterator[None]:
        """Release the lock during a wait."""
        self.lock.release()
        try:
            yield
        finally:
            self.lock.acquire()

    # Files, with the errors and permissions of Android. As there, apps' data is for root alone.

    def allowed(self, path: str) -> str:
        place = canonical(path) + "/"
        if place.startswith("/data/") and not place.startswith(f"{SCRATCH}/") and not self.root:
            raise fault(errno.EACCES, path)
        return path

    def stat(self, path: str) -> FileInfo:
        if (info := self.storage.stat(self.allowed(path)) if path else None) is None:
            raise fault(errno.ENOENT, path)
        return info

    def find(self, path: str) -> FileInfo | None:
        try:
            return self.stat(path)
        except OSError:
            return None

    def read(self, path: str) -> bytes:
        if path == "/proc/uptime":
            return f"{time.monotonic() - self.booted:.2f} 0.00\n".encode()
        if path == "/dev/null":
            return b""
        if self.stat(path).is_folder:
            raise fault(errno.EISDIR, path)
        return self.storage.read(path)

    def write(self, path: str, data: bytes, modified: int | None = None) -> None:
        """Write a file in a folder that exists."""
        if path == "/dev/null":
            return
        parent = self.storage.stat(posixpath.dirname(canonical(self.allowed(path))))
        if not parent or not parent.is_folder:
            raise fault(errno.ENOENT, path)
        if (info := self.find(path)) and info.is_folder:
            raise fault(errno.EISDIR, path)
        if len(data) > MAX_BYTES:
            raise fault(errno.EFBIG, path)
        self.storage.write(path, data, modified)


def fault(number: int, path: str) -> OSError:
    return OSError(number, os.strerror(number), path)


class CommandError(Exception):
    """Ends a command with a message on stderr."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


@dataclass
class CommandCall:
    """One run of a command."""

    machine: Machine
    name: str
    arguments: list[str]
    read_input: Callable[[], bytes]
    output: bytearray
    errors: bytearray
    status: int = 0

    def print(self, *lines: object) -> None:
        self.output += "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")

    def complain(self, message: str, status: int = 1) -> None:
        self.errors += f"{message}\n".encode(errors="surrogateescape")
        self.status = status

    def options(self, short: str, long: Sequence[str] = ()) -> tuple[dict[str, str], list[str]]:
        """The options, in `getopt`'s notation and without their dashes, and the other arguments."""
        try:
            found, rest = gnu_getopt(self.arguments, short, list(long))
        except GetoptError as error:
            raise CommandError(f"{self.name}: Unknown option '{error.opt}' (see \"{self.name} --help\")") from None
        return {name.lstrip("-"): value for name, value in found}, rest

    @contextmanager
    def trying(self) -> Iterator[None]:
        """Report a failure on one file, and go on to the next."""
        try:
            yield
        except OSError as error:
            self.complain(f"{self.name}: {error.filename}: {error.strerror}")
        except DeviceError as error:
            self.complain(f"{self.name}: {error}")


Program = Callable[[CommandCall], None]
COMMANDS: dict[str, Program] = {}


def command(*names: str) -> Callable[[Program], Program]:
    def register(program: Program) -> Program:
        COMMANDS.update(dict.fromkeys(names, program))
        return program

    return register
