"""Actions as the numbers of a fixed menu."""

import warnings
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any, SupportsFloat

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pydantic import Field, ValidationInfo, field_validator

from antrap_gym.actions import DIRECTIONS, Action, invalid, resolve
from antrap_gym.adapters.adapter import Adapter, Limits
from antrap_gym.adapters.stack import Env, Start
from antrap_gym.adapters.words import places
from antrap_gym.catalog.installed import APPS
from antrap_gym.devices.device import name_key
from antrap_gym.env.android import Info
from antrap_gym.errors import short_repr, unknown_name_error
from antrap_gym.observations import Observation, Size
from antrap_gym.sim.tasks.instance import Instance, TaskInstance

Mask = NDArray[np.bool_]

SYSTEM = {
    "complete": Action("status", goal_status="complete"),
    "infeasible": Action("status", goal_status="infeasible"),
    "back": Action("navigate_back"),
    "home": Action("navigate_home"),
    "enter": Action("keyboard_enter"),
    "wait": Action("wait"),
    **{f"scroll_{direction}": Action("scroll", direction=direction) for direction in DIRECTIONS},
    # Off the top edge, which throws a banner away. Its path depends on the screen's size.
    "swipe_top": Action("swipe"),
}
GESTURES = {
    "click": ("clickable", Action("click")),
    "long_press": ("clickable", Action("long_press")),
    "scroll_up": ("scrollable", SYSTEM["scroll_up"]),
    "scroll_down": ("scrollable", SYSTEM["scroll_down"]),
}
"""What can be done at an element's centre, and what the element must be for that. A text field counts as clickable."""


class ActionMenu(Limits):
    """The numbered actions, in order: system actions, apps, element × gesture, and goal word × length to type."""

    system: tuple[str, ...] = Field(default=tuple(SYSTEM), min_length=1)
    apps: tuple[str, ...] = Field(default=tuple(app.name for app in APPS), max_length=1000)
    gestures: tuple[str, ...] = tuple(GESTURES)
    max_span: int = Field(default=24, ge=0, le=256)
    """The most words of the goal that one action types. With 0 there is no typing."""

    @field_validator("system", "apps", "gestures")
    @classmethod
    def _known_and_distinct(cls, names: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        choices = {"system": tuple(SYSTEM), "gestures": tuple(GESTURES)}.get(info.field_name or "", names)
        for number, name in enumerate(names):
            if name not in choices:
                raise unknown_name_error("action", name, choices)
            if name in names[:number]:
                raise ValueError(f"{short_repr(name)} is given twice")
        return names

    @property
    def first_gesture(self) -> int:
        return len(self.system) + len(self.apps)

    @property
    def first_span(self) -> int:
        return self.first_gesture + self.max_elements * len(self.gestures)

    @property
    def count(self) -> int:
        return self.first_span + self.max_words * self.max_span

    def missing(self, installed: Iterable[str]) -> tuple[str, ...]:
        """The menu's apps that a device lacks. If there are any, it also warns."""
        known = set(map(name_key, installed))
        if absent := tuple(app for app in self.apps if name_key(app) not in known):
            warnings.warn(f"the device has no app of these names, so they are masked: {list(absent)}", stacklevel=1)
        return absent

    def lack(self, assignment: TaskInstance | None) -> str:
        """What the menu lacks to end a built-in task, or one of its rounds; empty if nothing."""
        while isinstance(assignment, Instance):
            if (ending := assignment.last_action).text:
                return "an answer in words"
            if ending.goal_status == "infeasible" and "infeasible" not in self.system:
                return "infeasible among the system actions"
            assignment = assignment.next_round()
        return ""

    def mask(self, observation: Observation, missing: Collection[str]) -> Mask:
        """The valid actions on this screen, on a device that lacks the apps in `missing`."""
        mask, elements = np.zeros(self.count, np.bool_), observation["elements"]
        needs = [GESTURES[gesture][0] for gesture in self.gestures]
        allowed = [True] * len(self.system) + [app not in missing for app in self.apps]
        for e in elements[: self.max_elements]:
            allowed += [e.scrollable if need == "scrollable" else e.clickable or e.editable for need in needs]
        mask[: len(allowed)] = allowed
        if any(element.editable and element.focused for element in elements):
            last_words = np.add.outer(np.arange(self.max_words), np.arange(self.max_span))
            mask[self.first_span :] = last_words.ravel() < min(len(places(observation["goal"])), self.max_words)
        return mask

    def decode(self, choice: object, mask: Mask, observation: Observation, size: Size) -> Action:
        """The action with this number. As with any bad action, one that is masked or not on the menu is `invalid`."""
        if isinstance(choice, np.ndarray) and choice.size == 1:
            choice = choice.item()
        if isinstance(choice, bool) or not isinstance(choice, Integral) or not 0 <= (number := int(choice)) < len(mask):
            return invalid(f"an action is a whole number from 0 to {len(mask) - 1}, not {short_repr(choice)}")
        if not mask[number]:
            return invalid(f"action {number} is masked on this screen")
        if number < len(self.system):
            action, x = SYSTEM[self.system[number]], size[0] // 2
            return replace(action, x=x, y=size[1] // 10, x2=x, y2=0) if action.action_type == "swipe" else action
        if number < self.first_gesture:
            return Action("open_app", app_name=self.apps[number - len(self.system)])
        if number < self.first_span:
            index, gesture = divmod(number - self.first_gesture, len(self.gestures))
            return GESTURES[self.gestures[gesture]][1].at(observation["elements"][index].center)
        first, more = divmod(number - self.first_span, self.max_span)
        goal, at = observation["goal"], places(observation["goal"])
        return Action("input_text", text=goal[at[first][0] : at[first + more][1]], clear_text=True)

    def encode(self, action: Action, mask: Mask, observation: Observation, size: Size) -> tuple[int, ...]:
        if action.action_type != "input_text":
            numbers = np.flatnonzero(mask[: self.first_span]).tolist()
            return next(((n,) for n in numbers if self.decode(n, mask, observation, size) == action), ())
        typing = self._span(action, observation["goal"])
        fields = [e for e in observation["elements"] if e.editable and action.point in (None, e.center)]
        if any(field.focused for field in fields):
            return typing
        if not (typing and fields and action.point):
            return ()
        tap = self.encode(Action("click").at(action.point), mask, observation, size)
        return tap and tap + typing

    def _span(self, action: Action, goal: str) -> tuple[int, ...]:
        at = places(goal)[: self.max_words]
        for first, (start, _) in enumerate(at):
            for more, (_, end) in enumerate(at[first : first + self.max_span]):
                if action.clear_text and goal[start:end] == action.text:
                    return (self.first_span + first * self.max_span + more,)
        return ()


class DiscreteAction(Adapter[ActionMenu]):
    """Actions become numbers, with a mask of the valid ones. An `Action` or a dict passes as it is.

    >>> import gymnasium as gym
    >>> env = DiscreteAction(gym.make("AnTrap/Android-v0", task="SystemWifiTurnOn", pixels=False), apps=["Settings"])
    >>> observation, info = env.reset(seed=30)
    >>> env.encode(env.unwrapped.solver_action())
    (11,)
    >>> env.decode(11).to_dict()
    {'action_type': 'open_app', 'app_name': 'Settings'}
    """

    def __init__(self, env: Env, **arguments: Any) -> None:
        super().__init__(env, ActionMenu, arguments)
        self.action_space = spaces.Discrete(self.settings.count)
        self._missing: tuple[str, ...] = ()

    def action_masks(self) -> Mask:
        """The mask of valid actions on the screen last shown, in the form that sb3-contrib expects."""
        return self.settings.mask(self.shown[0], self._missing)

    def decode(self, number: object) -> Action:
        """This number's action now."""
        return self.settings.decode(number, self.action_masks(), *self.shown)

    def encode(self, action: Action) -> tuple[int, ...]:
        """The numbers that would do `action` now: one; two, to tap a field and then type; or none if none can."""
        observation, size = self.shown
        checked = resolve(action, observation["elements"], size)
        return self.settings.encode(checked, self.action_masks(), observation, size)

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, Info]:
        return super().step(action if isinstance(action, Action | Mapping) else self.decode(action))

    def _begin(self) -> None:
        self._missing = self.settings.missing(self._android.stage.device.app_names())
        if lack := self.settings.lack(self._android.stage.instance):
            warnings.warn(f"no number can pass {self._android.task.name}, which needs {lack}", stacklevel=1)

    def _adapt(self, observation: Any, info: Info) -> Start:
        # Gymnasium's spaces sample under a mask of int8, and refuse one of bool.
        info["action_mask"] = self.action_masks().astype(np.int8)
        return observation, info
