"""The base of both adapters. It tracks the screen shown to the agent, and reports what exceeds the limits."""

import warnings
from collections.abc import Mapping
from typing import Any, SupportsFloat, TypeVar

from gymnasium import spaces
from pydantic import Field

from antrap_gym.adapters.split import Split
from antrap_gym.adapters.stack import Env, OptionsWrapper, Start, find
from antrap_gym.adapters.words import words
from antrap_gym.env.android import Info
from antrap_gym.env.spaces import ElementsSpace
from antrap_gym.errors import ConfigError, NoEpisodeError
from antrap_gym.observations import Observation, Size
from antrap_gym.options import Options


class Limits(Options):
    max_elements: int = Field(default=96, ge=1, le=4096)
    """How many of a screen's elements there is room for."""
    max_words: int = Field(default=224, ge=1, le=4096)
    """How many of the goal's words there is room for."""


LimitsT = TypeVar("LimitsT", bound=Limits)


class Adapter(OptionsWrapper[LimitsT]):
    def __init__(self, env: Env, model: type[LimitsT], arguments: Mapping[str, Any]) -> None:
        super().__init__(env, model, arguments)
        space = env.observation_space
        plain = isinstance(space, spaces.Dict) and isinstance(space.spaces.get("elements"), ElementsSpace)
        # If the observations are arrays by now, the adapter that made them so still has their originals.
        self._source: Adapter[Any] | None = None if plain else find(env, Adapter)
        if not plain and not self._source:
            raise ConfigError(f"{type(self).__name__} needs the goal and elements, which a wrapper beneath it changes")
        self._has_split = find(env, Split) is not None
        self._shown: tuple[Observation, Size] | None = None

    @property
    def shown(self) -> tuple[Observation, Size]:
        """The last observation as the environment gave it, false or not, and the size of its screen."""
        if self._shown is None:
            raise NoEpisodeError("there is no episode: call reset() first")
        return self._shown

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Start:
        if seed is None and not self._has_split:
            warnings.warn("a reset without a seed may draw a test instance: use adapt(), or add Split", stacklevel=1)
        observation, info = self.env.reset(seed=seed, options=options)
        self._begin()
        return self._follow(observation, info)

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, Info]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        observation, info = self._follow(observation, info)
        return observation, reward, terminated, truncated, info

    def _follow(self, observation: Any, info: Info) -> Start:
        self._shown = self._source.shown if self._source else (observation, self._android.stage.shown.size)
        for key, count in dropped(self._shown[0], self.settings).items():
            info[key] = max(count, info.get(key, 0))
        return self._adapt(observation, info)

    def _begin(self) -> None:
        """Called once the device is ready for an episode."""

    def _adapt(self, observation: Any, info: Info) -> Start:
        raise NotImplementedError


def dropped(observation: Observation, limits: Limits) -> dict[str, int]:
    """How many elements and words exceed the limits. Warns if any do."""
    counts, sizes = {}, {"elements": len(observation["elements"]), "words": len(words(observation["goal"]))}
    for name, limit in (("elements", limits.max_elements), ("words", limits.max_words)):
        counts[f"dropped_{name}"] = max(0, sizes[name] - limit)
        if sizes[name] > limit:
            # The text leaves out the count, so that Python shows it once and not at every step.
            warnings.warn(f"the {name} past max_{name}={limit} are dropped: raise max_{name}", stacklevel=1)
    return counts
