"""Calls to one device through adbutils, each bounded in time and size, sent once, and failing as `DeviceError`."""

import io
import os
import re
import shlex
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from stat import S_ISREG
from typing import Any, NamedTuple

from antrap_gym.devices.storage import FileInfo
from antrap_gym.errors import ConfigError, DeviceError, short_repr

ALL = "all"
MAX_COMMAND = 60_000
_FORMS = "phone, adb:SERIAL, adb://HOST:PORT/SERIAL"
_ADDRESS = re.compile(r"adb://(\[[0-9a-fA-F:]+\]|[^\s:/]+):(\d{1,5})/(\S+)|adb:(?!//)(\S+)")


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    serial: str

    def __str__(self) -> str:
        return f"adb://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}/{self.serial}"

    @classmethod
    def parse(cls, text: object) -> "Address":
        """Parse a full address, or "adb:SERIAL" on the environment's or the default adb server."""
        if not isinstance(text, str) or not (match := _ADDRESS.fullmatch(text)):
            raise ConfigError(f"unknown device {short_repr(text)}. Choose from: {_FORMS}")
        host = match[1] or os.environ.get("ANDROID_ADB_SERVER_HOST") or "127.0.0.1"
        port = match[2] or os.environ.get("ANDROID_ADB_SERVER_PORT") or "5037"
        if not port.isdecimal() or not 0 < int(port) < 65_536:
            raise ConfigError(f"the adb server's port must be from 1 to 65535, not {short_repr(port)}")
        return cls(host.strip("[]"), int(port), match[3] or match[4])


class Output(NamedTuple):
    status: int
    stdout: bytes
    stderr: bytes

    @property
    def complaint(self) -> str:
        return " ".join((self.stderr or self.stdout)[:300].decode(errors="replace").split())


class Link:
    def __init__(self, address: Address, timeout: float, guard: Callable[[], None] = lambda: None) -> None:
        self.address, self.timeout = address, timeout
        self.guard = guard
        """Called before each call, and may refuse it."""
        self.calls = 0
        self._counting = threading.Lock()

    @contextmanager
    def _call(self, what: str, timeout: float | None = None) -> Iterator[Any]:
        from antrap_gym.devices.adb import connection  # adbutils is slow to import, and the phone does not need it.

        self.guard()
        with self._counting:
            self.calls += 1
        timeout = timeout or self.timeout
        try:
            with ExitStack() as opened:
                yield connection.DeadlineClient(
                    self.address.host, self.address.port, time.monotonic() + timeout, opened
                )
        except connection.TIMEOUTS:
            raise DeviceError(f"{self.address.serial}: no answer in {timeout:g} s to {short_repr(what)}") from None
        except connection.FAULTS as error:
            reason = str(error) or "the connection was cut"
            raise DeviceError(f"{self.address.serial}: {short_repr(what)} failed: {reason}") from None

    def devices(self) -> dict[str, str]:
        """The state of each device on this link's server, by serial."""
        with self._call("devices") as client:
            return {device.serial: device.state for device in client.list()}

    def connect(self) -> str:
        """Have the server attach this link's device, whose serial is its network address. Returns the answer."""
        with self._call("connect") as client:
            return str(client.connect(self.address.serial))

    def run(self, command: str | Sequence[str], timeout: float | None = None) -> Output:
        """Run a script, or a command whose words are quoted here."""
        script = command if isinstance(command, str) else shlex.join(command)
        if len(script.encode()) > MAX_COMMAND or "\0" in script:
            raise DeviceError(f"adb cannot send {short_repr(script)}: it is too long, or holds a NUL")
        with self._call(script, timeout) as client:
            device = client.device(self.address.serial)
            device._features = self._features  # Or adbutils would ask for them again at each call.
            result = device.shell2(script, encoding=None, v2=True)
        return Output(result.returncode, result.stdout, result.stderr)

    @cached_property
    def _features(self) -> set[str]:
        with self._call("features") as client:
            features = set(client.device(self.address.serial).get_features().split(","))
        if "shell_v2" not in features:
            raise DeviceError(f"{self.address.serial} is not ready, or is older than Android 7")
        return features

    def shell(self, command: str | Sequence[str], timeout: float | None = None) -> str:
        """The output of a command that must succeed."""
        output = self.run(command, timeout)
        if output.status:
            raise DeviceError(f"{self.address.serial}: {short_repr(command)} failed: {output.complaint}")
        return output.stdout.decode(errors="replace")

    def pull(self, path: str) -> bytes:
        with self._call(f"pull {path}") as client:
            return bytes(client.device(self.address.serial).sync.read_bytes(path))

    def push(self, path: str, data: bytes) -> None:
        with self._call(f"push {path}") as client:
            client.device(self.address.serial).sync.push(io.BytesIO(data), path, mode=0o666)

    def stat(self, path: str) -> FileInfo | None:
        with self._call(f"stat {path}") as client:
            entry = client.device(self.address.serial).sync.stat(path)
        return _info(entry) if entry.mode else None

    def listdir(self, path: str) -> list[FileInfo]:
        with self._call(f"list {path}") as client:
            entries = client.device(self.address.serial).sync.list(path)
        return sorted(_info(entry) for entry in entries if entry.path not in (".", ".."))

    def request_root(self) -> str:
        with self._call("root") as client:
            return str(client.device(self.address.serial).root()).strip()


def wait_until(condition: Callable[[], bool], seconds: float, interval: float = 0.2) -> bool:
    """Poll `condition`, at least once, and return whether it held in time."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() >= deadline:
            return False
        time.sleep(interval)
    return True


def _info(entry: Any) -> FileInfo:
    is_file, modified = S_ISREG(entry.mode), int(entry.mtime.timestamp()) if entry.mtime else 0
    return FileInfo(entry.path.rstrip("/").rpartition("/")[2], not is_file, entry.size if is_file else 0, modified)
