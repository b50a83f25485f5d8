"""Imports a user's agent, dialect or function, named as module:name, and tracks the files that it opens."""

import importlib
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from antrap_gym.errors import ConfigError, unknown_name_error

_EVENTS = frozenset({"open", "os.rename", "subprocess.Popen"})
_SCRIPTS = (".py", ".sh", ".js")


@dataclass(eq=False)
class OpenedFiles:
    read: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)


_tracking = ContextVar[OpenedFiles | None]("tracking", default=None)
_opened: dict[tuple[Path, str], OpenedFiles] = {}
"""The files opened, by working folder and name. Never cleared, since a process opens a module only once."""
_active: list[OpenedFiles] = []
"""An entry for each call of an agent that is in progress."""


def _caller_files() -> OpenedFiles | None:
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


def opened_by(name: str) -> OpenedFiles:
    return _opened.setdefault((Path.cwd(), name), OpenedFiles())


@contextmanager
def tracking(name: str) -> Iterator[None]:
    """Count the files opened in this block as dependencies of `name`."""
    _install()
    token = _tracking.set(opened := opened_by(name))
    _active.append(opened)
    try:
        yield
    finally:
        _active.remove(opened)
        _tracking.reset(token)


def is_loaded() -> bool:
    """Whether a user's code has been named in this process. Another process might not find it, or its state."""
    return any(name for _, name in _opened)


def is_name(text: object) -> bool:
    """Whether the text has the form module:name."""
    module, _, name = text.partition(":") if isinstance(text, str) else ("", "", "")
    return all(part.isidentifier() for part in (*module.split("."), name))


def load(name: str) -> Any:
    """Import module:name, from the working folder or an installed package."""
    module_name, _, member = name.partition(":")
    if not is_name(name):
        raise ConfigError(f"write your own code as module:Class or module:function, with no folder or .py; not {name}")
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, here)
    try:
        with tracking(name):
            module = sys.modules.get(module_name) or importlib.import_module(module_name)
    except (ImportError, SyntaxError) as error:
        raise ConfigError(f"cannot import {module_name}: {error}") from None
    if not hasattr(module, member):
        defined = (key for key, value in vars(module).items() if getattr(value, "__module__", "") == module_name)
        raise unknown_name_error(f"name in {module_name}", member, defined)
    return getattr(module, member)
