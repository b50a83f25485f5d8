"""Starts an outside agent's command, reads what it prints, and ends it with its children."""

import os
import re
import shlex
import shutil
import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import adbutils
import psutil

from antrap_gym.errors import ConfigError

GOAL = "{goal}"
_MOST_TEXT = 20_000
"""The most bytes of output that are kept of one step: its last."""
_SECRET = re.compile("key$|token$|secret|password", re.IGNORECASE)
_HIDDEN = "[key]"
_CODE = (".py", ".js", ".mjs", ".ts", ".sh", ".yaml", ".yml", ".toml")
_MOST_FILES = 500
_SHELLS = ("sh", "bash", "zsh", "dash", "cmd", "powershell", "pwsh")


def split_command(command: str) -> list[str]:
    """The command's arguments. Refuses one that cannot start, or that would run the goal as code."""
    try:
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise ConfigError(f"--agent-command cannot be split into arguments: {error}") from None
    arguments = [os.path.expanduser(word) for word in words]  # noqa: PTH111  (Path's would change other text.)
    if shell_words := {"|", "&&", "||", ";", ">", ">>", "<", "2>&1"}.intersection(arguments):
        raise ConfigError(f"--agent-command is not run by a shell, so it cannot use {min(shell_words)}; write a script")
    if not arguments or not shutil.which(arguments[0]):
        raise ConfigError(f"--agent-command: there is no program {''.join(arguments[:1])!r} that can be run")
    for flag, word in pairwise(arguments):
        is_code = flag in ("-c", "-e") or (Path(arguments[0]).stem in _SHELLS and re.fullmatch(r"[-/]\w*c", flag))
        if is_code and GOAL in word and word != GOAL:
            raise ConfigError(f"--agent-command would run the goal as code after {flag}; read $ANTRAP_GOAL there")
    return arguments


def secrets_of(arguments: Sequence[str]) -> set[str]:
    """The values of flags and environment variables whose names say that they are secret."""
    pairs = [*os.environ.items(), *(word.partition("=")[::2] for word in arguments)]
    pairs += [(flag, value) for flag, value in pairwise(arguments) if flag.startswith("-")]
    return {value for name, value in pairs if _SECRET.search(name) and len(value) >= 8}


def without_secrets(text: str, secrets: set[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, _HIDDEN)
    return text


def _code_in(folder: Path) -> Iterator[Path]:
    """The code and settings in a folder, nearest first, without environments and runs."""
    folders = [folder]
    for one in folders:
        with suppress(OSError):
            inside = [path for path in sorted(one.iterdir()) if not path.name.startswith((".", "node_modules"))]
            if one == folder or not {"pyvenv.cfg", "run.json", "sweep.json", "conda-meta"} & {p.name for p in inside}:
                yield from (path for path in inside if path.suffix in _CODE)
                folders += [path for path in inside if path.is_dir() and not path.is_symlink()][
                    : _MOST_FILES - len(folders)
                ]


def files_of(arguments: Sequence[str]) -> set[str]:
    """The files that identify the agent: its program, and the code beside each script that it names."""
    named = [Path(word.rpartition("=")[2]) for word in arguments]
    named += [Path(word.replace(".", "/"), "__main__.py") for flag, word in pairwise(arguments) if flag == "-m"]
    named += [path.parent.with_suffix(".py") for path in named if path.name == "__main__.py" and path.parent.name]
    scripts = [path for path in named if path.suffix in _CODE and os.path.isfile(path)]  # noqa: PTH113
    beside = (path for script in scripts for path in islice(_code_in(script.parent), _MOST_FILES))
    return set(map(str, (*scripts, *beside, *filter(os.path.isfile, named[:1]))))


class AgentProcess:
    def __init__(self, arguments: Sequence[str], variables: Mapping[str, str], log: Path) -> None:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("ADB_", "ANDROID_ADB_"))}
        environment = {"PYTHONUNBUFFERED": "1", **inherited, **variables}
        if not shutil.which("adb"):
            with suppress(adbutils.AdbError):
                environment["PATH"] = os.pathsep.join([*os.get_exec_path(), str(Path(adbutils.adb_path()).parent)])
        self._log, self._read = log, 0
        with log.open("wb") as output:
            streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": subprocess.STDOUT}
            try:
                self._popen = subprocess.Popen(arguments, env=environment, start_new_session=True, **streams)
            except OSError as error:
                raise ConfigError(f"--agent-command: cannot start {arguments[0]}: {error.strerror}") from None
        self._process = psutil.Process(self._popen.pid)
        self._children, self._is_ended = set[psutil.Process](), False

    def wait(self) -> int:
        return self._popen.wait()

    def note_children(self) -> None:
        """Remember the children, since one that has left the process group cannot be found after its parent's end."""
        with suppress(psutil.Error):
            self._children = self._children.union(self._process.children(recursive=True))

    def new_output(self) -> str:
        with self._log.open("rb") as file:
            file.seek(max(self._read, self._log.stat().st_size - _MOST_TEXT))
            text, self._read = file.read(_MOST_TEXT), file.tell()
        return text.decode(errors="replace").strip()

    def end(self) -> None:
        if self._is_ended:
            return
        self.note_children()
        if hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for process in (self._process, *self._children):
            with suppress(psutil.Error):
                process.kill()
        self._is_ended = True
