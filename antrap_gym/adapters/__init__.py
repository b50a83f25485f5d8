"""The environment for other trainers: as a chat or as JSON; or with arrays to observe and numbers to act with."""

from typing import Any

import gymnasium as gym

from antrap_gym.adapters.agent import PolicyAgent
from antrap_gym.adapters.arrays import ArrayObservation, Encoding
from antrap_gym.adapters.chat import ChatEnv
from antrap_gym.adapters.discrete import ActionMenu, DiscreteAction
from antrap_gym.adapters.json_forms import observation_from_json, to_json
from antrap_gym.adapters.split import Split, SplitOptions
from antrap_gym.errors import ConfigError, unknown_name_error

__all__ = [
    "ArrayObservation",
    "ChatEnv",
    "DiscreteAction",
    "PolicyAgent",
    "Split",
    "adapt",
    "observation_from_json",
    "to_json",
]


def adapt(env: gym.Env[Any, Any], **arguments: Any) -> DiscreteAction:
    """`env` under `Split`, `ArrayObservation` and `DiscreteAction`. Each argument goes to those that take it.

    >>> env = adapt(gym.make("AnTrap/Loop-v0", task="ContactsAddFavorite", pixels=False), max_elements=64)
    >>> observation, info = env.reset()
    >>> observation["elements"].reshape(64, -1).shape
    (64, 45)
    >>> observation, *_ = env.step(env.action_space.sample(info["action_mask"]))
    """
    takers = (SplitOptions, Encoding, ActionMenu)
    choices = [name for taker in takers for name in taker.model_fields]
    for name in arguments:
        if name not in choices:
            raise ConfigError(f"adapt: {unknown_name_error('option', name, choices)}")
    split, arrays, menu = ({k: v for k, v in arguments.items() if k in taker.model_fields} for taker in takers)
    return DiscreteAction(ArrayObservation(Split(env, **split), **arrays), **menu)
