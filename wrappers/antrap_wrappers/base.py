"""The wrapper that registers a trap. All else is done by the environment, so stacks work in any order."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, ClassVar, SupportsFloat

import gymnasium as gym
from pydantic_core import PydanticSerializationError

from antrap_gym.env.android import AndroidEnv, Info
from antrap_gym.env.protocols import RULES
from antrap_gym.env.trap import Schedule, ScheduledTraps, Trap
from antrap_gym.errors import ConfigError, NoEpisodeError, unknown_name_error
from antrap_gym.observations import DEFAULT_SIZE, Observation, Size
from antrap_gym.options import Options


class TrapWrapper(gym.Wrapper[Observation, Any, Observation, Any], gym.utils.RecordConstructorArgs):
    """The base trap wrapper. It takes the arguments of `Schedule` and its `Effect`; the protocol sets defaults."""

    Effect: ClassVar[type[Options]]

    def __init__(self, env: gym.Env[Observation, Any], **arguments: Any) -> None:
        owner = type(self).__name__
        android = getattr(env, "unwrapped", None)
        if not isinstance(android, AndroidEnv):
            raise ConfigError(f"{owner} wraps one AnTrap environment, not {type(env).__name__}")
        self._android = android
        for name in arguments:
            if name not in self.option_names():
                raise ConfigError(f"{owner}: {unknown_name_error('option', name, self.option_names())}")
        self._rules = RULES[android.protocol]
        settled = self._rules.arguments(getattr(self.Effect, "name", ""), arguments)
        schedule = Schedule.parse(_part(settled, Schedule), owner)
        effect = self.Effect.parse(_part(settled, self.Effect), owner)
        self.plan = self._plan(schedule, effect)
        # In JSON form, or the wrapper would not equal itself once rebuilt from a saved spec.
        # What has no such form, such as a function, is kept as it is.
        recorded = {**arguments, **_as_json(schedule), **_as_json(effect)}
        gym.utils.RecordConstructorArgs.__init__(self, _disable_deepcopy=True, **recorded)
        gym.Wrapper.__init__(self, env)

    @classmethod
    def option_names(cls) -> list[str]:
        return [*cls.Effect.model_fields, *Schedule.model_fields]

    def _plan(self, schedule: Schedule, effect: Any) -> ScheduledTraps:
        if not isinstance(effect, Trap) or not (hasattr(effect, "name") and hasattr(effect, "phase")):
            raise ConfigError(f"{type(self).__name__}.Effect must be a Trap with a name and a phase")
        return ScheduledTraps(effect.name, schedule, (effect,), (1.0,))

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        options = options or {}
        return self.env.reset(seed=seed, options={**options, "traps": (*options.get("traps", ()), self.plan)})

    def step(self, action: Any) -> tuple[Observation, SupportsFloat, bool, bool, Info]:
        for plan in self._android.plans:
            if plan is self.plan:
                return self.env.step(action)
        raise NoEpisodeError(f"{type(self).__name__} is not part of this episode: call reset() on the wrapper")


def _part(arguments: Mapping[str, Any], model: type[Options]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if name in model.model_fields}


def _as_json(options: Options) -> dict[str, Any]:
    try:
        return options.model_dump(mode="json", exclude_unset=True)
    except PydanticSerializationError:
        return {}


def whole_range(given: object) -> object:
    """Check an argument that is one whole number, or the least and the most."""
    pair = given if isinstance(given, list | tuple) else (given, given)
    whole = len(pair) == 2 and all(isinstance(end, Integral) and not isinstance(end, bool) for end in pair)
    if given is not None and not (whole and 1 <= pair[0] <= pair[1] <= 10_000):
        raise ValueError("give a whole number, or the least and then the most, each from 1 to 10000")
    return None if given is None else pair


def scale(size: Size) -> float:
    """The factor that converts a length on a 1080 × 2400 screen to this one."""
    return min(size) / min(DEFAULT_SIZE)
