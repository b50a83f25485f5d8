"""Traps, suites, dialects and policies that packages register by entry point, so that every process finds them."""

import logging
import re
from collections.abc import Collection
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Literal

from antrap_gym.errors import ConfigError

_log = logging.getLogger(__name__)

Kind = Literal["trap", "suite", "dialect", "policy"]
_GROUPS = {"trap": "antrap.traps", "suite": "antrap.suites", "dialect": "antrap.dialects", "policy": "antrap.policies"}


@cache
def registered(kind: Kind, reserved: Collection[str]) -> dict[str, list[EntryPoint]]:
    """The entry points of this kind by name, not yet imported. Reserved names are ignored."""
    found: dict[str, list[EntryPoint]] = {}
    taken = {name.replace("_", "") for name in (*reserved, "none", "all", "base", "android")}
    for point in sorted(entry_points(group=_GROUPS[kind]), key=lambda point: point.name):
        if point.name.replace("_", "") in taken or not re.fullmatch("[a-z][a-z0-9_]*", point.name):
            _log.warning(
                "The %s %s of %s is ignored: its name is taken, or not in snake_case", kind, point.name, point.value
            )
        else:
            found.setdefault(point.name, []).append(point)
    return found


def load(kind: Kind, points: list[EntryPoint]) -> Any:
    name, targets = points[0].name, sorted({point.value for point in points})
    if len(targets) > 1:
        raise ConfigError(f"two packages register the {kind} {name}: {' and '.join(targets)}")
    try:
        return points[0].load()
    except Exception as error:
        raise ConfigError(f"cannot load the {kind} {name} from {targets[0]}: {error!r}") from error


def versions() -> dict[str, str]:
    points = (point for group in _GROUPS.values() for point in entry_points(group=group))
    return {point.dist.name: point.dist.version for point in points if point.dist}


def packages() -> set[str]:
    """The top-level modules that hold plug-ins."""
    return {point.module.split(".")[0] for group in _GROUPS.values() for point in entry_points(group=group)}
