"""An adb server with one device, for clients that are given its port. It knows of no other device."""

import re
import socket
import struct
from contextlib import suppress
from typing import Any

from antrap_gym.sim.adbd import services
from antrap_gym.sim.adbd.machine import Machine
from antrap_gym.sim.adbd.server import LoopbackServer

SERIAL = "antrap"
"""No real device has it, so a client that ignores our port finds none."""
_VERSION, _TRANSPORT_ID = 41, 1
_TO_DEVICE = re.compile(rf"host(?:-serial:{SERIAL}|-transport-id:{_TRANSPORT_ID}|-usb|-local)?:(.*)", re.DOTALL)
_SELECTS = re.compile(
    rf"tport:(?:any|usb|local|serial:{SERIAL})|transport(?:-any|-usb|-local|:{SERIAL}|-id:{_TRANSPORT_ID})"
)
_ANSWERS = {
    "version": f"{_VERSION:04x}",
    "features": services.FEATURES,
    "host-features": services.FEATURES,
    "devices": f"{SERIAL}\tdevice\n",
    "devices-l": f"{SERIAL} device product:antrap model:AnTrap_phone device:antrap transport_id:{_TRANSPORT_ID}\n",
    "get-state": "device",
    "get-serialno": SERIAL,
    "get-devpath": "unknown",
    "list-forward": "",
    f"connect:{SERIAL}": f"already connected to {SERIAL}",
}


class _SocketStream:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection

    def read_some(self, most: int = 65_536) -> bytes:
        with suppress(OSError):
            if data := self._connection.recv(most):
                return data
        raise EOFError

    def read(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            data += self.read_some(size - len(data))
        return bytes(data)

    def write(self, data: bytes) -> None:
        try:
            self._connection.sendall(data)
        except OSError:
            raise EOFError from None

    def restart_transport(self) -> None:
        pass

    def answer(self, status: bytes, text: str) -> None:
        self.write(b"%s%04x%s" % (status, len(data := text.encode(errors="replace")), data))


class HostServer(LoopbackServer):
    """Serves a machine on a free port of 127.0.0.1, in a thread, as a context manager."""

    request_queue_size = 64

    def __init__(self, machine: Machine) -> None:
        super().__init__(0)
        self._machine, self.port, self.was_used = machine, self.server_address[1], False

    def _serve(self, stream: _SocketStream) -> bool:
        """Answer one request. Returns whether another follows, as after one that selects the device."""
        request = stream.read(int(stream.read(4), 16)).decode(errors="surrogateescape")
        asked = found[1] if (found := _TO_DEVICE.fullmatch(request)) else ""
        if _SELECTS.fullmatch(asked):
            stream.write(b"OKAY" + (struct.pack("<q", _TRANSPORT_ID) if asked.startswith("tport") else b""))
            return True
        if asked in _ANSWERS:
            stream.answer(b"OKAY", _ANSWERS[asked])
        elif asked == "track-devices":
            stream.answer(b"OKAY", _ANSWERS["devices"])
            stream.read_some()
        elif asked == "kill":  # Agents restart adb. Were this port freed, their adb would find the real devices.
            stream.write(b"OKAY")
        elif re.fullmatch("wait-for-(any|usb|local)-device", asked):
            stream.write(b"OKAYOKAY")
        elif service := services.find(self._machine, request):
            self.was_used = True
            stream.write(b"OKAY")
            service(stream)
        else:
            stream.answer(
                b"FAIL", f"{request[:200]}: this adb server has only the device '{SERIAL}', and no forwarding"
            )
        return False

    def finish_request(self, request: Any, client_address: Any) -> None:
        request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        stream = _SocketStream(request)
        with suppress(EOFError, ValueError, OSError):
            while self._serve(stream):
                pass
            # Closing a socket with unread input would discard the reply that is on its way.
            request.shutdown(socket.SHUT_WR)
            request.settimeout(1)
            while stream.read_some():
                pass
