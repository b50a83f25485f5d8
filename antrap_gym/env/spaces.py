"""Gymnasium spaces for text, elements and actions.

They are custom spaces on purpose. Under `AsyncVectorEnv`'s shared memory, Gymnasium's own `Text` space
silently keeps its first value, while a custom space is refused at once.
"""

from copy import copy
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from gymnasium import spaces

from antrap_gym.actions import ACTION_TYPES, DIRECTIONS, GOAL_STATUSES, TOUCHES, Action, resolve
from antrap_gym.observations import Element, Size

T = TypeVar("T")

_WORDS = ("Settings", "Contacts", "note", "12.50", "hello world")
_KEYCODES = ("KEYCODE_BACK", "KEYCODE_HOME", "KEYCODE_APP_SWITCH", "KEYCODE_DEL")


class _ScreenSpace(spaces.Space[T]):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.size = size

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.size == other.size

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.size[0]} x {self.size[1]})"

    def _pick(self, choices: tuple[str, ...]) -> str:
        return choices[self.np_random.integers(len(choices))]

    def _point(self) -> tuple[int, int]:
        return int(self.np_random.integers(self.size[0])), int(self.np_random.integers(self.size[1]))


class GoalSpace(_ScreenSpace[str]):
    """Any string."""

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def sample(self, mask: None = None, probability: None = None) -> str:
        return self._pick(_WORDS)


class ElementsSpace(_ScreenSpace[tuple[Element, ...]]):
    """Any tuple of elements."""

    def contains(self, x: Any) -> bool:
        return isinstance(x, tuple) and all(isinstance(element, Element) for element in x)

    def sample(self, mask: None = None, probability: None = None) -> tuple[Element, ...]:
        return (Element(self._pick(_WORDS), "", (*self._point(), *self.size)),)


class ActionSpace(_ScreenSpace[Action]):
    """Well-formed actions, as `Action` or dict. A sample is half the time a touch, and seldom ends the episode."""

    def contains(self, x: Any) -> bool:
        # Which indices exist is a matter of the screen, not of the space.
        elements = [Element("", "", (0, 0, 1, 1))] * 10_000
        return resolve(x, elements, self.size).action_type != "invalid"

    def sample(self, mask: None = None, probability: None = None) -> Action:
        kind = self._pick(TOUCHES if self.np_random.random() < 0.5 else ACTION_TYPES[len(TOUCHES) : -1])
        (x, y), (x2, y2), word = self._point(), self._point(), self._pick(_WORDS)
        everything = Action(
            kind,
            x,
            y,
            x2,
            y2,
            text=word,
            direction=self._pick(DIRECTIONS),
            app_name=word,
            keycode=self._pick(_KEYCODES),
            goal_status=self._pick(GOAL_STATUSES),
        )
        return resolve(everything, (), self.size)  # This drops the fields that the kind does not use.


@lru_cache(maxsize=4)
def _screenshots(size: Size) -> spaces.Box:
    return spaces.Box(0, 255, (size[1], size[0], 3), np.uint8)


def observation_space(size: Size, pixels: bool) -> spaces.Dict:
    parts: dict[str, spaces.Space[Any]] = {"goal": GoalSpace(size), "elements": ElementsSpace(size)}
    if pixels:
        # A Box holds four arrays of the frame's size. Shallow copies share them, and each has its own generator.
        parts["screenshot"] = copy(_screenshots(size))
    return spaces.Dict(parts)
