"""adbd's transport: packets on one socket, multiplexed into streams with flow control."""

import queue
import socket
import struct
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Protocol

_HEADER = struct.Struct("<4s5I")
_VERSION = 0x01000001
MAX_PAYLOAD = 2**20


class Stream(Protocol):
    """One service that the host opened. Reading past its end, or writing after it, raises `EOFError`."""

    def read_some(self) -> bytes: ...

    def read(self, size: int) -> bytes: ...

    def write(self, data: bytes) -> None: ...

    def restart_transport(self) -> None:
        """End this stream and then the whole connection, as adbd does when it restarts."""


class PacketStream:
    """A `Stream` within a transport."""

    def __init__(self, transport: "Transport", ours: int, theirs: int) -> None:
        self._transport, self.ids = transport, (ours, theirs)
        self.arrivals: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self.acknowledged = threading.Semaphore(0)
        self._buffer = bytearray()
        self.closed = False

    def hang_up(self) -> None:
        self.closed = True
        self.arrivals.put(None)
        self.acknowledged.release()

    def restart_transport(self) -> None:
        self._transport.send(b"CLSE", *self.ids)
        self._transport.disconnect()

    def read_some(self) -> bytes:
        if not self._buffer:
            self._fill()
        return self.read(len(self._buffer))

    def _fill(self) -> None:
        if (data := self.arrivals.get()) is None:
            self.arrivals.put(None)
            raise EOFError
        self._buffer += data
        # Only now may the host send more, so what waits to be read stays bounded.
        self._transport.send(b"OKAY", *self.ids)

    def read(self, size: int) -> bytes:
        while len(self._buffer) < size:
            self._fill()
        data = bytes(self._buffer[:size])
        del self._buffer[:size]
        return data

    def write(self, data: bytes) -> None:
        for start in range(0, len(data), self._transport.payload):
            if self.closed:
                raise EOFError
            self._transport.send(b"WRTE", *self.ids, data[start : start + self._transport.payload])
            self.acknowledged.acquire()


Service = Callable[[Stream], None]


class Transport:
    """Serves one connection from an adb server. There is no authentication."""

    def __init__(self, connection: socket.socket, banner: str, find: Callable[[str], Service | None]) -> None:
        self._connection, self._banner, self._find = connection, banner, find
        self._sending = threading.Lock()
        self._streams: dict[int, PacketStream] = {}
        self._ids = count(1)
        self.payload = 4096

    def send(self, kind: bytes, first: int, second: int, data: bytes = b"") -> None:
        # The checksum is read only by hosts older than our version, whose packets are small.
        checksum = sum(data) if len(data) <= 4096 else 0
        magic = int.from_bytes(kind, "little") ^ 0xFFFFFFFF
        with self._sending, suppress(OSError):  # If the host has gone, the reading loop ends everything.
            self._connection.sendall(_HEADER.pack(kind, first, second, len(data), checksum, magic) + data)

    def disconnect(self) -> None:
        with suppress(OSError):
            self._connection.shutdown(socket.SHUT_RDWR)

    def serve(self) -> None:
        with self._connection.makefile("rb") as incoming, suppress(OSError):
            while len(header := incoming.read(_HEADER.size)) == _HEADER.size:
                kind, first, second, length, _, magic = _HEADER.unpack(header)
                if length > MAX_PAYLOAD or magic != int.from_bytes(kind, "little") ^ 0xFFFFFFFF:
                    break
                self._receive(kind, first, second, incoming.read(length))
        for stream in list(self._streams.values()):
            stream.hang_up()

    def _receive(self, kind: bytes, first: int, second: int, data: bytes) -> None:
        if kind == b"CNXN":
            self.payload = min(max(second, 4096), MAX_PAYLOAD) if first >= _VERSION else 4096
            self.send(b"CNXN", min(first, _VERSION), self.payload, self._banner.encode())
        elif kind == b"OPEN":
            if not (service := self._find(data.rstrip(b"\0").decode(errors="surrogateescape"))):
                self.send(b"CLSE", 0, first)
                return
            ours = next(self._ids)
            self._streams[ours] = PacketStream(self, ours, first)
            self.send(b"OKAY", ours, first)
            threading.Thread(target=self._run, args=(service, self._streams[ours]), daemon=True).start()
        elif stream := self._streams.get(second):
            if kind == b"WRTE":
                stream.arrivals.put(data)
            elif kind == b"OKAY":
                stream.acknowledged.release()
            elif kind == b"CLSE":
                stream.hang_up()

    def _run(self, service: Service, stream: PacketStream) -> None:
        try:
            with suppress(EOFError):
                service(stream)
        finally:
            del self._streams[stream.ids[0]]
            self.send(b"CLSE", *stream.ids)
