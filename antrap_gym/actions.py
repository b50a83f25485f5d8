"""Agent actions and their validation. The action names are AndroidWorld's."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Real
from operator import attrgetter
from typing import Any, cast

import numpy as np

from antrap_gym.errors import ConfigError, short_repr, unknown_name_error
from antrap_gym.observations import Element, Point, Size

__all__ = ["Action"]

MAX_TEXT = 10_000
TOUCHES = ("click", "double_tap", "long_press")
DIRECTIONS = ("up", "down", "left", "right")
OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
GOAL_STATUSES = ("complete", "infeasible")
SCROLL_SHARE = 0.4
"""The share of the screen's side that a `scroll` drags. It is small enough that no row of a list is skipped."""

_AIM = ("x", "y", "index")
# For each action type, the fields that it needs and those that it may have. Others are ignored.
_FIELDS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    **dict.fromkeys(TOUCHES, ((), _AIM)),
    "swipe": (("x", "y", "x2", "y2"), ()),
    "scroll": (("direction",), _AIM),
    "input_text": (("text",), (*_AIM, "clear_text")),
    **dict.fromkeys(("keyboard_enter", "navigate_back", "navigate_home", "wait"), ((), ())),
    "open_app": (("app_name",), ()),
    "key": (("keycode",), ()),
    "answer": (("text",), ()),
    "status": (("goal_status",), ("text",)),
    "invalid": ((), ("text",)),
}
ACTION_TYPES = tuple(_FIELDS)
_KEYS = {"keyboard_enter": "KEYCODE_ENTER", "navigate_back": "KEYCODE_BACK", "navigate_home": "KEYCODE_HOME"}


@dataclass(frozen=True, slots=True)
class Action:
    """One action. Building one checks nothing: a bad action is the agent's mistake, and costs it a step.

    >>> Action("click", x=540, y=1200).to_dict()
    {'action_type': 'click', 'x': 540, 'y': 1200}
    """

    action_type: str
    x: int | None = None
    y: int | None = None
    x2: int | None = None
    y2: int | None = None
    index: int | None = None
    text: str | None = None
    clear_text: bool | None = None
    direction: str | None = None
    app_name: str | None = None
    keycode: str | None = None
    goal_status: str | None = None

    @classmethod
    def pressing(cls, keycode: str) -> "Action":
        """The action that presses this key, such as `navigate_back`, or else a `key` action."""
        return next((cls(kind) for kind, key in _KEYS.items() if key == keycode), cls("key", keycode=keycode))

    def to_dict(self) -> dict[str, Any]:
        """The fields that are set."""
        return {name: value for name, value in zip(_NAMES, _VALUES(self), strict=True) if value is not None}

    @property
    def point(self) -> Point | None:
        return None if self.x is None or self.y is None else (self.x, self.y)

    @property
    def key(self) -> str | None:
        """The key that this action presses, however it was asked for."""
        return self.keycode if self.action_type == "key" else _KEYS.get(self.action_type)

    @property
    def reaches_device(self) -> bool:
        return self.action_type not in ("answer", "status", "invalid")

    @property
    def is_idle(self) -> bool:
        """Whether it waits, or sends the device nothing."""
        return self.action_type == "wait" or not self.reaches_device

    def at(self, point: Point) -> "Action":
        return Action(self.action_type, point[0], point[1], *_VALUES(self)[3:])

    def path(self, size: Size) -> tuple[Point, Point] | None:
        """The start and end points of a swipe or scroll."""
        if self.action_type not in ("swipe", "scroll"):
            return None
        x, y = self.point or (size[0] // 2, size[1] // 2)
        if self.x2 is not None and self.y2 is not None:
            return (x, y), (self.x2, self.y2)
        # The direction names the side to reveal, so the finger moves away from it.
        dx = {"left": 1, "right": -1}.get(self.direction or "", 0) * round(size[0] * SCROLL_SHARE)
        dy = {"up": 1, "down": -1}.get(self.direction or "", 0) * round(size[1] * SCROLL_SHARE)
        return (x, y), on_screen((x + dx, y + dy), size)


_NAMES = tuple(field.name for field in fields(Action))
_VALUES = attrgetter(*_NAMES)


def on_screen(point: Point, size: Size) -> Point:
    return min(max(point[0], 0), size[0] - 1), min(max(point[1], 0), size[1] - 1)


def invalid(reason: str) -> Action:
    return Action("invalid", text=reason)


def resolve(raw: object, elements: Sequence[Element] | None, size: Size) -> Action:
    """Check what an agent sent and, given `elements`, turn an `index` into a point. Anything wrong gives `invalid`."""
    try:
        values = _read(raw)
        index = values.pop("index", None)
        if ("x" in values) != ("y" in values):
            raise ConfigError("x and y must be given together")
        if index is not None and "x" in values:
            raise ConfigError("give either index or x and y, not both")
        if index is not None and elements is None:
            values["index"] = index
        elif index is not None and elements is not None:
            if not 0 <= index < len(elements):
                raise ConfigError(f"no element has index {short_repr(index)}; the screen has {len(elements)}")
            values["x"], values["y"] = elements[index].center
        if values["action_type"] in TOUCHES and "x" not in values and index is None:
            raise ConfigError(f"{values['action_type']} needs x and y, or an index")
        for name, side in zip(("x", "y", "x2", "y2"), size * 2, strict=True):
            if not 0 <= values.get(name, 0) < side:
                raise ConfigError(f"{name}={short_repr(values[name])} is off the {size[0]} x {size[1]} screen")
    except ConfigError as error:
        return invalid(str(error))
    if values["action_type"] == "invalid":
        return invalid(values.get("text") or "the action is invalid")
    return Action(**values)


def _read(raw: object) -> dict[str, Any]:
    given = raw.to_dict() if isinstance(raw, Action) else raw
    if not isinstance(given, Mapping):
        raise ConfigError(f"an action is an Action or a dict of its fields, not {short_repr(raw)}")
    for name in given:
        if not isinstance(name, str) or name not in _NAMES:
            raise unknown_name_error("action field", name, _NAMES)
    kind = _choice("action_type", given.get("action_type"), ACTION_TYPES)
    needed, optional = _FIELDS[kind]
    values: dict[str, Any] = {"action_type": kind}
    for name in needed + optional:
        if (value := given.get(name)) is not None:
            values[name] = _value(name, value)
        elif name in needed:
            raise ConfigError(f"{kind} needs {name}")
    return values


def _choice(name: str, value: object, choices: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise unknown_name_error(name, value, choices)
    return str(value)


def _value(name: str, value: Any) -> object:
    if name in ("x", "y", "x2", "y2", "index"):
        if type(value) is int and abs(value) < 1e9:
            return value
        if isinstance(value, bool) or not isinstance(value, Real) or not abs(cast(float, value)) < 1e9:
            raise ConfigError(f"{name} must be a number within the screen's range, not {short_repr(value)}")
        whole = int(float(value) // 1)
        if name == "index" and whole != value:
            raise ConfigError(f"index must be a whole number, not {short_repr(value)}")
        return whole
    if name == "clear_text":
        if not isinstance(value, bool | np.bool_):
            raise ConfigError(f"clear_text must be true or false, not {short_repr(value)}")
        return bool(value)
    if name in ("direction", "goal_status"):
        return _choice(name, value, DIRECTIONS if name == "direction" else GOAL_STATUSES)
    if not isinstance(value, str):
        raise ConfigError(f"{name} must be a string, not {short_repr(value)}")
    if len(value) > MAX_TEXT:
        raise ConfigError(f"{name} is longer than {MAX_TEXT:,} characters")
    if re.search("[\ud800-\udfff]", value):
        raise ConfigError(f"{name} holds a lone surrogate, which is not text")
    if name == "keycode" and not re.fullmatch("KEYCODE_[A-Z0-9_]+", value):
        raise ConfigError(f"a keycode looks like KEYCODE_BACK, not {short_repr(value)}")
    return str(value)
