"""adbutils' client, bounded in time and size.

By default, adbutils waits ten minutes for an answer, leaves a socket open when a call fails, and starts
a local adb server when it cannot reach the one that it was given.
"""

import socket
import struct
import time
from contextlib import ExitStack
from typing import Any

import adbutils

from antrap_gym.errors import DeviceError

MAX_REPLY = 256 * 2**20
TIMEOUTS = TimeoutError, adbutils.AdbTimeout
FAULTS = adbutils.AdbError, OSError, EOFError, AssertionError, ValueError, struct.error


class _Socket(socket.socket):
    """A socket that completes each send and read, and times out at one overall deadline."""

    deadline, allowance = 0.0, MAX_REPLY

    def _update_timeout(self) -> None:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        self.settimeout(left)

    def send(self, data: Any, flags: int = 0, /) -> int:
        self._update_timeout()
        self.sendall(data, flags)
        return len(data)

    def recv(self, size: int, flags: int = 0, /) -> bytes:
        self.allowance -= size
        if self.allowance < 0:
            raise DeviceError(f"the reply is longer than {MAX_REPLY // 2**20} MiB")
        data = bytearray()
        while len(data) < size:
            self._update_timeout()
            if not (chunk := super().recv(size - len(data), flags)):
                break
            data += chunk
        return bytes(data)


class _Connection(adbutils.AdbConnection):  # type: ignore[misc]
    def __init__(self, host: str, port: int, deadline: float) -> None:
        try:
            plain = socket.create_connection((host, port), max(deadline - time.monotonic(), 0.001))
        except OSError as error:
            reason = error.strerror or "no answer"
            raise DeviceError(f"no adb server at {host}:{port} ({reason}); run adb start-server there") from None
        self._socket = _Socket(fileno=plain.detach())
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.deadline = deadline
        super().__init__(host, port)

    def _safe_connect(self) -> socket.socket:
        return self._socket

    def close(self) -> None:
        self._socket.close()


class DeadlineClient(adbutils.AdbClient):  # type: ignore[misc]
    """A client for one call, whose connections share a deadline and close together."""

    def __init__(self, host: str, port: int, deadline: float, opened: ExitStack) -> None:
        super().__init__(host, port)
        self._deadline, self._opened = deadline, opened

    def make_connection(self, timeout: float | None = None) -> adbutils.AdbConnection:
        return self._opened.enter_context(_Connection(self.host, self.port, self._deadline))

    def server_version(self) -> int:
        """Return 0, or adbutils asks before every call to pick a request. Every server takes the older one."""
        return 0
