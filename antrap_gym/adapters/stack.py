"""The base wrapper that validates its arguments, and search in a wrapper stack."""

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

import gymnasium as gym

from antrap_gym.env.android import AndroidEnv, Info
from antrap_gym.errors import ConfigError
from antrap_gym.options import Options

Env = gym.Env[Any, Any]
Start = tuple[Any, Info]
OptionsT = TypeVar("OptionsT", bound=Options)
WrapperT = TypeVar("WrapperT")


def find(env: object, kind: type[WrapperT]) -> WrapperT | None:
    """The outermost wrapper of this kind in a stack."""
    while isinstance(env, gym.Wrapper):
        if isinstance(env, kind):
            return env
        env = env.env
    return None


class OptionsWrapper(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs, Generic[OptionsT]):
    def __init__(self, env: Env, model: type[OptionsT], arguments: Mapping[str, Any]) -> None:
        owner, android = type(self).__name__, getattr(env, "unwrapped", None)
        if not isinstance(android, AndroidEnv):
            raise ConfigError(f"{owner} wraps one AnTrap environment, not {type(env).__name__}")
        if find(env, type(self)):
            raise ConfigError(f"this environment is already under {owner}")
        self._android = android
        self.settings = model.parse(arguments, owner)
        # In JSON form, or the wrapper would not equal itself once rebuilt from a saved spec.
        gym.utils.RecordConstructorArgs.__init__(self, **self.settings.model_dump(mode="json", exclude_unset=True))
        gym.Wrapper.__init__(self, env)
