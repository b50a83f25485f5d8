"""The `sync:` service, behind `adb push` and `adb pull`. It speaks the first version of the protocol."""

import posixpath
import stat
import struct

from antrap_gym.devices.storage import FileInfo
from antrap_gym.errors import DeviceError
from antrap_gym.sim.adbd.machine import MAX_BYTES, Machine
from antrap_gym.sim.adbd.wire import Stream

_CHUNK, _LONGEST_PATH = 65_536, 1024


def _request(stream: Stream) -> tuple[bytes, int]:
    return struct.unpack("<4sI", stream.read(8))


def _packet(kind: bytes, data: bytes = b"") -> bytes:
    return kind + struct.pack("<I", len(data)) + data


def _status(info: FileInfo | None) -> bytes:
    if info is None:
        return bytes(12)
    mode = stat.S_IFDIR | 0o770 if info.is_folder else stat.S_IFREG | 0o660
    return struct.pack("<3I", mode, info.size, info.modified)


def _upload(stream: Stream) -> tuple[bytes, int]:
    """A file's content and time of last change."""
    data = bytearray()
    while True:
        kind, number = _request(stream)
        if kind == b"DONE":
            return bytes(data), number
        if kind != b"DATA" or number > _CHUNK or len(data) + number > MAX_BYTES:
            raise DeviceError(f"a file may hold at most {MAX_BYTES // 2**20} MiB, in chunks of {_CHUNK} bytes")
        data += stream.read(number)


def _answer(machine: Machine, kind: bytes, path: str, upload: tuple[bytes, int]) -> bytes:
    if kind == b"STAT":
        return b"STAT" + _status(machine.find(path))
    if kind == b"LIST":
        entries = machine.storage.listdir(path) if machine.find(path) else []
        listing = (b"DENT" + _status(e) + _packet(b"", e.name.encode(errors="surrogateescape")) for e in entries)
        return b"".join(listing) + b"DONE" + bytes(16)
    if kind == b"RECV":
        data = machine.read(path)
        return b"".join(_packet(b"DATA", data[i : i + _CHUNK]) for i in range(0, len(data), _CHUNK)) + _packet(b"DONE")
    path = path.rpartition(",")[0]  # The mode follows the comma.
    machine.storage.mkdir(posixpath.dirname(machine.allowed(path)))
    machine.write(path, *upload)
    return _packet(b"OKAY")


def serve(machine: Machine, stream: Stream) -> None:
    while (request := _request(stream))[0] != b"QUIT":
        kind, length = request
        try:
            if kind not in (b"STAT", b"LIST", b"RECV", b"SEND") or length > _LONGEST_PATH:
                raise DeviceError("unknown command, or path too long")
            path = stream.read(length).decode(errors="surrogateescape")
            upload = _upload(stream) if kind == b"SEND" else (b"", 0)
            with machine.lock:
                answer = _answer(machine, kind, path, upload)
        except (OSError, DeviceError) as error:
            reason = f"open failed: {error.strerror}" if isinstance(error, OSError) else str(error)
            stream.write(_packet(b"FAIL", reason.encode(errors="replace")))
            return
        stream.write(answer)
