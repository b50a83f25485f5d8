"""The services that a host can open: `shell`, `exec`, `sync`, `framebuffer`, `root` and `unroot`."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

# Importing these registers their commands.
from antrap_gym.sim.adbd import databases, dumpsys, files, inputs, packages, screen, sync, system, text  # noqa: F401
from antrap_gym.sim.adbd.machine import MAX_BYTES, Machine
from antrap_gym.sim.adbd.shell import Shell, Streams
from antrap_gym.sim.adbd.wire import MAX_PAYLOAD, Service, Stream

# The packets of the second shell protocol, which keeps the streams apart and gives an exit status.
_STDIN, _STDOUT, _STDERR, _EXIT, _CLOSE_STDIN = range(5)
_CHUNK = 65_536
FEATURES = "shell_v2,cmd,fixed_push_mkdir"


class _Terminal:
    def __init__(self, machine: Machine, stream: Stream, options: list[str]) -> None:
        self._machine, self._stream, self._shell = machine, stream, Shell(machine)
        self._framed, self._tty = "v2" in options, "pty" in options
        self._input = self._chunks()

    def _chunks(self) -> Iterator[bytes]:
        with suppress(EOFError):
            while True:
                if not self._framed:
                    yield self._stream.read_some()
                    continue
                kind, length = struct.unpack("<BI", self._stream.read(5))
                if kind == _CLOSE_STDIN or length > MAX_PAYLOAD:
                    return
                data = self._stream.read(length)
                if kind == _STDIN:
                    yield data

    def _read_all(self) -> bytes:
        data = bytearray()
        with self._machine.unlocked():
            for chunk in self._input:
                data += chunk
                if len(data) > MAX_BYTES:
                    break
        return bytes(data)

    def _send(self, kind: int, data: bytes) -> None:
        data = data.replace(b"\n", b"\r\n") if self._tty and kind != _EXIT else data
        if self._framed:
            chunks = (data[start : start + _CHUNK] for start in range(0, len(data), _CHUNK))
            data = b"".join(struct.pack("<BI", kind, len(chunk)) + chunk for chunk in chunks)
        self._stream.write(data)

    def _run(self, script: str) -> None:
        output = bytearray()
        errors = bytearray() if self._framed and not self._tty else output
        with self._machine.lock:
            self._shell.run(script, Streams(self._read_all, output, errors))
        self._send(_STDOUT, bytes(output))
        if errors is not output:
            self._send(_STDERR, bytes(errors))

    def _run_interactive(self) -> None:
        """Run an interactive shell, with a prompt, echo and backspace if the host has a terminal."""
        line = bytearray()

        def show(data: bytes) -> None:
            self._send(_STDOUT, data if self._tty else b"")

        show(prompt := b"antrap:/ # " if self._machine.root else b"antrap:/ $ ")
        for byte in (byte for chunk in self._input for byte in chunk):
            if byte in b"\r\n":
                show(b"\n")
                self._run(line.decode(errors="surrogateescape"))
                line.clear()
                if self._shell.exited:
                    return
                show(prompt)
            elif byte == 4 or len(line) > _CHUNK:  # Ctrl-D
                return
            elif byte == 127:
                show(b"\b \b" if line else b"")
                del line[-1:]
            else:
                line.append(byte)
                show(bytes([byte]))
        self._run(line.decode(errors="surrogateescape"))

    def serve(self, script: str) -> None:
        if script:
            self._run(script)
        else:
            self._run_interactive()
        if self._framed:
            self._send(_EXIT, bytes([self._shell.status]))


def _change_user(machine: Machine, root: bool, stream: Stream) -> None:
    if root and machine.properties["ro.debuggable"] != "1":
        stream.write(b"adbd cannot run as root in production builds\n")
    elif machine.root == root:
        stream.write(b"adbd is already running as root\n" if root else b"adbd not running as root\n")
    else:
        stream.write(b"restarting adbd as root\n" if root else b"restarting adbd as non root\n")
        # `adb root` waits for the device to go away. The adb server then connects again by itself.
        stream.restart_transport()
        machine.root = root


def find(machine: Machine, request: str) -> Service | None:
    head, _, script = request.partition(":")
    name, *options = head.split(",")
    if name in ("shell", "exec"):
        return lambda stream: _Terminal(machine, stream, options).serve(script)
    if name in ("root", "unroot"):
        return partial(_change_user, machine, name == "root")
    service = {"sync": sync.serve, "framebuffer": screen.framebuffer}.get(name)
    return service and partial(service, machine)
