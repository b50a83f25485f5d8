"""A private adb server, for benchmarks and tests. It leaves the user's server and devices alone."""

import os
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from tempfile import TemporaryDirectory
from typing import Self

import adbutils

from antrap_gym.devices.adb.link import ALL, Address, Link
from antrap_gym.errors import DeviceError

_HOST, _SECONDS = "127.0.0.1", 20
NO_DISCOVERY = {"ADB_MDNS": "0", "ADB_MDNS_AUTO_CONNECT": "0", "ADB_EMU": "0", "ADB_USB": "0"}


class PrivateServer:
    """A context manager that runs adb on a free port, with its keys in a temporary folder."""

    def __enter__(self) -> Self:
        with socket.create_server((_HOST, 0)) as probe:
            self.port: int = probe.getsockname()[1]
        try:
            self.program: str = adbutils.adb_path()
        except adbutils.AdbError as error:
            raise DeviceError(f"{error}, for example from Android's platform-tools") from None
        with ExitStack() as stack:
            home = stack.enter_context(TemporaryDirectory())
            inherited = {name: value for name, value in os.environ.items() if not name.startswith(("ADB_", "ANDROID_"))}
            self.environment = {**inherited, **NO_DISCOVERY, "HOME": home, "ANDROID_USER_HOME": home, "TMPDIR": home}
            command = [self.program, "-P", str(self.port), "server", "nodaemon"]
            quiet = subprocess.DEVNULL
            process = subprocess.Popen(command, env=self.environment, stdin=quiet, stdout=quiet, stderr=quiet)
            stack.enter_context(process)
            stack.callback(process.kill)
            self._await("start", lambda devices: True)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def _await(self, what: str, ready: Callable[[dict[str, str]], bool]) -> None:
        deadline = time.monotonic() + _SECONDS
        while time.monotonic() < deadline:
            with suppress(DeviceError):
                if ready(Link(Address(_HOST, self.port, ALL), _SECONDS).devices()):
                    return
            time.sleep(0.02)
        raise DeviceError(f"the private adb server did not {what} in {_SECONDS} s")

    def address(self, serial: str = ALL) -> str:
        return f"adb://{_HOST}:{self.port}/{serial}"

    def connect(self, serial: str) -> str:
        """Attach a served phone, and return its address."""
        Link(Address(_HOST, self.port, serial), _SECONDS).connect()
        self._await(f"reach {serial}", lambda devices: devices.get(serial) == "device")
        return self.address(serial)
