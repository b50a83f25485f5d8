"""The files that a user's agent depends on, found by tracking what Python opens while it is imported and runs.

So a module that is imported late or by name counts, as do a file with a prompt and a script that it starts. A file
that it writes does not.
"""

import os
import site
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from importlib.util import source_from_cache
from inspect import ismodule
from pathlib import Path
from typing import Any, NamedTuple

from antrap_gym.agents import Agent, Context, Episode, Reply
from antrap_gym.runs.digests import OWN_PACKAGES, holds_weights

_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/run", "/usr/share")
_EVENTS = frozenset({"open", "os.rename", "subprocess.Popen"})
_SCRIPTS = (".py", ".sh", ".js")


class Dependencies(NamedTuple):
    packages: frozenset[str] = frozenset()
    """Import names of installed packages."""
    files: frozenset[str] = frozenset()
    """Relative to the working folder, if they are in it."""
    written: frozenset[str] = frozenset()


@dataclass(eq=False)
class _Opened:
    read: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)


_tracking = ContextVar[_Opened | None]("tracking", default=None)
_opened: dict[tuple[Path, str], _Opened] = {}
"""The files opened, by working folder and agent. Never cleared, since a process opens a module only once."""
_active: list[_Opened] = []
"""An entry for each call of an agent that is in progress."""


def _caller_files() -> _Opened | None:
    """The files of the calling agent. A thread's owner is unknown, so any but the main one may be an agent's."""
    others = _active[-1:] if threading.current_thread() is not threading.main_thread() else []
    return _tracking.get() or next(iter(others), None)


def _hook(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not (opened := _caller_files()):
        return
    with suppress(TypeError, OSError):  # A path may be a descriptor.
        if event == "subprocess.Popen":
            words = (word for argument in arguments[1] for word in os.fsdecode(argument).split())
            opened.read.update(_absolute(word) for word in words if word.endswith(_SCRIPTS))
        elif event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
            opened.read.add(_absolute(arguments[0]))
        elif "__pycache__" not in (path := _absolute(arguments[0 if event == "open" else 1])) and path[-4:] != ".pyc":
            opened.written.add(path)


def _absolute(path: Any) -> str:
    return str(Path(os.fsdecode(path)).absolute())


@cache
def _install() -> None:
    sys.addaudithook(_hook)


@contextmanager
def tracking(agent: str) -> Iterator[None]:
    """Count the files opened in this block as dependencies of the agent, named as module:Class."""
    _install()
    token = _tracking.set(opened := _opened.setdefault((Path.cwd(), agent), _Opened()))
    _active.append(opened)
    try:
        yield
    finally:
        _active.remove(opened)
        _tracking.reset(token)


def _loaded_beside(name: str) -> list[str]:
    """The files of the user's modules that were found in the same folder of the import path as this one."""
    if not (own := getattr(sys.modules.get(name.partition(".")[0]), "__file__", None)):
        return []
    root = Path(own).parents[1 if Path(own).stem == "__init__" else 0]
    files = (vars(m).get("__file__") for key, m in sys.modules.copy().items() if key != "__main__" and ismodule(m))
    return [file for file in files if file and file.startswith(f"{root}{os.sep}") and _place(file, Path.cwd())[1]]


def track_class(agent: str, kind: type, arguments: Mapping[str, Any]) -> None:
    """Add the files that the audit hook may miss: modules loaded earlier, and weights, which native code reads."""
    classes = (getattr(sys.modules.get(base.__module__), "__file__", None) for base in getattr(kind, "__mro__", ()))
    modules = [*classes, *_loaded_beside(kind.__module__)]
    weights = (value for value in arguments.values() if isinstance(value, str) and value and holds_weights(Path(value)))
    opened = _opened.setdefault((Path.cwd(), agent), _Opened())
    opened.read.update(str(Path(path).absolute()) for path in (*modules, *weights) if path)


class TrackedAgent:
    """A user's agent, whose files are tracked while it is made and while it acts."""

    def __init__(self, name: str, kind: Callable[..., Agent], arguments: Mapping[str, Any], episode: Episode) -> None:
        with tracking(name):
            self._name, self._agent = name, kind(**arguments)

    def act(self, context: Context) -> Reply:
        with tracking(self._name):
            return self._agent.act(context)


@cache
def _place(opened: str, here: Path) -> tuple[str, str]:
    """The installed package that a file belongs to, or else its name. Neither, if it is not the user's."""
    with suppress(ValueError):
        opened = source_from_cache(opened) if opened.endswith(".pyc") else opened
    path = Path(os.path.normpath(opened))
    for folder in (*site.getsitepackages(), site.getusersitepackages()):
        if path.is_relative_to(folder) and path != Path(folder):
            name = path.relative_to(folder).parts[0].removesuffix(".py")
            return name if name.isidentifier() else "", ""
    ours = [folder for name in OWN_PACKAGES for folder in getattr(sys.modules.get(name), "__path__", ())]
    # A hidden file, such as .env, is where keys are kept.
    if path.name.startswith(".") or any(map(path.is_relative_to, (*_SYSTEM, sysconfig.get_path("stdlib"), *ours))):
        return "", ""
    if path.name == "config.json" and holds_weights(path.parent) and path.parent != here:
        path = path.parent
    return "", str(path.relative_to(here) if path.is_relative_to(here) else path)


def dependencies(agent: str) -> Dependencies:
    """The agent's dependencies that this process has seen so far."""
    here = Path.cwd()
    opened = _opened.get((here, agent), _Opened())
    read, written = ({_place(path, here) for path in paths.copy()} for paths in (opened.read, opened.written))
    files = (name for _, name in read - written if name and (Path(name).is_file() or holds_weights(Path(name))))
    packages = (package for package, _ in read if package)
    return Dependencies(frozenset(packages), frozenset(files), frozenset(name for _, name in written if name))
