"""Starts worker processes, keeps idle ones, and makes their adb calls."""

import atexit
import base64
import json
import os
import posixpath
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from antrap_gym.devices.adb import console, screen, system, tree
from antrap_gym.devices.adb.device import AdbDevice
from antrap_gym.devices.adb.link import Output
from antrap_gym.devices.adb.storage import PROVIDER_FAULT
from antrap_gym.errors import ConfigError, DeviceError, UnsupportedError

INSTALL = (
    "install it with: pip install 'antrap-gym[android-world]', then pip install --no-deps --no-build-isolation"
    " git+https://github.com/google-research/android_world@d9c569f (see docs/android-world.md)"
)
_TIMEOUT = 600
"""The seconds after which a silent worker is killed."""


class TaskCodeError(DeviceError):
    """AndroidWorld's own code raised, although every adb call was answered."""


def is_venus() -> bool:
    """Whether what is installed as AndroidWorld is the fork of VenusBench-Mobile."""
    spec = find_spec("android_world")
    return bool(spec and spec.origin and (Path(spec.origin).parent / "policy/verification.py").is_file())


def _relay(device: AdbDevice, request: Sequence[str]) -> dict[str, Any]:
    link, output = device.link, Output(0, b"", b"")
    match request:
        case ["shell", *words]:
            # As the adb client does, the words are joined unquoted, and errors are mixed into the output.
            output = link.run(script := " ".join(words))
            # This exits with 0 when it fails, and evaluators would take the complaint for an empty table.
            if script.startswith("content query") and PROVIDER_FAULT in output.stderr:
                raise DeviceError(f"{device.name}: {output.complaint}")
        case ["push", local, remote] if (folder := Path(local)).is_dir():
            # adb does this only if `remote` exists, but it is where the goals say that the files are.
            for file in sorted(filter(Path.is_file, folder.rglob("*"))):
                link.push(posixpath.join(remote, *file.relative_to(folder.parent).parts), file.read_bytes())
        case ["push", local, remote]:
            link.push(remote, Path(local).read_bytes())
        case ["pull", remote, local]:
            Path(local).write_bytes(link.pull(remote))
        case ["root"]:
            device.become_root()
        case ["emu", *words]:
            output = Output(0, console.send(link, words), b"")
        case ["tree"]:
            nodes, reason = screen.dump(link)
            if reason:
                raise DeviceError(f"the task needs the element tree of {device.name}: {reason}")
            return {"nodes": [{**node, "bounds": tree.bounds_of(node)} for node in nodes]}
        case ["needs", *packages]:
            if missing := sorted(set(packages) - system.packages(link)):
                raise UnsupportedError(f"the task needs {', '.join(missing)}, which {device.name} lacks")
        case _:
            raise DeviceError(f"AndroidWorld asked for adb {' '.join(request)[:80]}, which the bridge does not do")
    return {"status": output.status, "output": base64.b64encode(output.stdout + output.stderr).decode()}


class WorkerProcess:
    def __init__(self) -> None:
        if find_spec("android_world") is None:
            raise ConfigError(f"AndroidWorld is not installed; {INSTALL}")
        self._folder = TemporaryDirectory(prefix="antrap-")
        path = os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path)
        program = ["-m", f"{__package__}.venus_worker"] if is_venus() else [str(Path(__file__).with_name("worker.py"))]
        self._process = subprocess.Popen(
            [sys.executable, "-P", *program],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self._folder.name,
            env={**os.environ, "PYTHONHASHSEED": "0", "PYTHONPATH": path, "TMPDIR": self._folder.name, "TZ": "UTC"},
            encoding="utf-8",
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:
            pass  # Leaving the block closes the pipes and waits.
        self._folder.cleanup()

    def _exchange(self, message: object) -> dict[str, Any]:
        assert self._process.stdin and self._process.stdout
        watchdog = threading.Timer(_TIMEOUT, self._process.kill)
        watchdog.start()
        try:
            self._process.stdin.write(json.dumps(message) + "\n")
            self._process.stdin.flush()
            return dict(json.loads(self._process.stdout.readline()))
        except (OSError, ValueError):
            raise DeviceError("AndroidWorld's process died or hung") from None
        finally:
            watchdog.cancel()

    def call(self, method: str, *arguments: object, device: AdbDevice | None = None) -> Any:
        """Run a method of the worker."""
        try:
            message = self._exchange([method, *arguments])
            while "adb" in message:
                assert device
                message = self._exchange(_relay(device, message["adb"]))
        except BaseException:
            # Tasks catch errors freely and go on, so a worker is not told of a failing device: it is ended.
            self.close()
            raise
        if message.get("missing"):
            raise ConfigError(f"AndroidWorld does not load: {message['error']}; {INSTALL}")
        if "refusal" in message:
            raise UnsupportedError(message["refusal"])
        if "error" in message:
            raise TaskCodeError(f"AndroidWorld's {method} failed: {message['error']}")
        return message["result"]


_idle: list[WorkerProcess] = []


def take() -> WorkerProcess:
    try:
        return _idle.pop()
    except IndexError:
        return WorkerProcess()


def give_back(worker: WorkerProcess) -> None:
    if worker.alive:
        _idle.append(worker)


def call(method: str, *arguments: object) -> Any:
    """Run a method that needs no device on any idle worker."""
    worker = take()
    try:
        return worker.call(method, *arguments)
    finally:
        give_back(worker)


@atexit.register
def close_idle() -> None:
    while _idle:
        _idle.pop().close()


if hasattr(os, "register_at_fork"):  # A forked child, as of a vector environment, must not share its parent's.
    os.register_at_fork(after_in_child=_idle.clear)
