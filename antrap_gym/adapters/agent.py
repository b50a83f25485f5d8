"""A policy over arrays and numbers as an `Agent`, so that `antrap eval` can score it."""

from collections.abc import Callable

from antrap_gym.adapters.adapter import dropped
from antrap_gym.adapters.arrays import ArrayObservation, Arrays
from antrap_gym.adapters.discrete import DiscreteAction, Mask
from antrap_gym.adapters.stack import Env, find
from antrap_gym.agents.agent import Context, Reply
from antrap_gym.errors import ConfigError


class PolicyAgent:
    """An agent whose `choose` maps an observation and a mask to a number. `env` only gives the adapters' settings."""

    def __init__(self, env: Env, choose: Callable[[Arrays, Mask], object]) -> None:
        arrays, discrete = find(env, ArrayObservation), find(env, DiscreteAction)
        if not arrays or not discrete:
            raise ConfigError("PolicyAgent needs an environment under ArrayObservation and DiscreteAction")
        if env.observation_space != arrays.observation_space or env.action_space != discrete.action_space:
            raise ConfigError("PolicyAgent cannot follow a wrapper that changes the adapters' spaces")
        self._encoding, self._menu, self._choose = arrays.settings, discrete.settings, choose

    def act(self, context: Context) -> Reply:
        observation, size = context.observation, context.screen
        if self._encoding.image and "screenshot" not in observation:
            raise ConfigError("this policy takes an image, so its agent needs pixels = True")
        for limits in (self._encoding, self._menu):
            dropped(observation, limits)
        mask = self._menu.mask(observation, self._menu.missing(context.apps))
        choice = self._choose(self._encoding.encode(observation, size), mask.copy())
        return Reply(self._menu.decode(choice, mask, observation, size))
