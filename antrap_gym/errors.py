"""The package's exceptions, and helpers for error messages."""

import shlex
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec

from gymnasium.error import ResetNeeded

__all__ = ["AnTrapError", "ConfigError", "DeviceError", "ModelError"]


class AnTrapError(Exception):
    """Base of all the package's errors."""


class ConfigError(AnTrapError, ValueError):
    """A name, argument or file that the user gave is wrong."""


class DeviceError(AnTrapError):
    """The device failed. This says nothing about the agent, so it is never turned into a reward."""


class DeviceBusyError(DeviceError):
    """Another environment or job holds the device."""


class UnsupportedError(DeviceError):
    """The device is in working order, but lacks what this task needs."""


class CannotTypeError(DeviceError):
    """The device cannot type the agent's text. Leaving such episodes out would bias a score, so it stops a run."""


class ModelError(AnTrapError):
    """A model's service failed. As with a device, the episode is played again and never scored as a failure."""


class AgentCrashError(ModelError):
    """An outside agent exited with an error, or hung. If it does so in every play, the attempt is a failure."""


class NoEpisodeError(AnTrapError, ResetNeeded):
    """The environment was used before `reset`, or stepped after its episode ended."""


def short_repr(value: object, limit: int = 60) -> str:
    """A `repr` that fits in a one-line message."""
    try:
        text = " ".join(repr(value).split())
    except (ValueError, RecursionError):  # an integer of thousands of digits, or nesting as deep
        text = f"<{type(value).__name__}>"
    return text if len(text) <= limit else text[: limit - 3] + "..."


def one_line(text: str) -> str:
    """The text on one line with control characters escaped, so that a server or file cannot control the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in " ".join(text.split()))


def install_command(extra: str) -> str:
    """The command that adds an extra to this installation, from a checkout or a wheel."""
    python = shlex.quote(sys.executable)
    installer = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return f'{installer} "antrap-gym[{extra}]"'


def unknown_name_error(kind: str, name: object, choices: Iterable[str]) -> ConfigError:
    """The error for a name that is not one of `choices`; it suggests the nearest ones."""
    folded = {choice.casefold(): choice for choice in choices}
    near = get_close_matches(name[:100].casefold(), folded, n=3) if isinstance(name, str) else []
    hint = f" Did you mean {' or '.join(folded[match] for match in near)}?" if near else ""
    return ConfigError(f"unknown {kind} {short_repr(name)}.{hint} Choose from: {', '.join(folded.values())}")
