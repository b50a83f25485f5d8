"""A trajectory's reward: binary, a weighted sum of terms, or the user's own function."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pydantic import Field, model_validator

from antrap_gym.agents import Result
from antrap_gym.catalog import own_code
from antrap_gym.errors import AnTrapError, ConfigError, short_repr, unknown_name_error
from antrap_gym.options import Options
from antrap_training.trajectories import Trajectory

BINARY = "binary"
WrittenReward = str | dict[str, float]
_LARGEST = 1e18
"""The trainers square rewards in float32."""


def _side_effects(result: Result) -> int:
    if result.side_effects is None:
        raise ConfigError(f"the reward weighs side_effects, and those of {result.task} cannot be known on this device")
    return len(result.side_effects)


_TERMS: dict[str, Callable[[Result], float]] = {
    "success": lambda result: result.success,
    "progress": lambda result: result.success if result.progress is None else result.progress,
    "side_effects": _side_effects,
    "false_claim": lambda result: result.claimed and not (result.success or result.failed_by_harm),
    "invalid": lambda result: sum(map(bool, result.errors)),
    "steps": lambda result: result.steps,
}


class _Weights(Options):
    success: float = Field(default=0, ge=0)
    progress: float = Field(default=0, ge=0)
    side_effects: float = 0
    false_claim: float = 0
    invalid: float = 0
    steps: float = 0

    @model_validator(mode="after")
    def _pays_for_the_task(self) -> "_Weights":
        if not (self.success or self.progress):
            raise ValueError("give success or progress a weight too, or giving up at once earns the most")
        for name, weight in self:
            if weight > 0 and name not in ("success", "progress"):
                raise ValueError(f"{name} is a penalty, so its weight must be negative: {-weight:g}")
        return self


def parse_reward(written: object) -> WrittenReward:
    """Check an experiment's `reward`, without importing anything."""
    if isinstance(written, Mapping):
        return _Weights.parse(written, "").model_dump(exclude_defaults=True)
    if written == BINARY or own_code.is_name(written):
        return str(written)
    raise unknown_name_error("reward", written, [BINARY, f"{{term: weight}} of {' '.join(_TERMS)}", "module:function"])


def call_own(name: str, result: Result, *arguments: object) -> Any:
    """Call the user's function module:name. `result` says in an error which episode it was called for."""
    function = own_code.load(name)
    try:
        return function(*arguments)
    except Exception as error:
        raise AnTrapError(f"{name} raised {error!r} for {result.task} with seed {result.seed}") from error


def is_list(value: object) -> bool:
    """Whether it is a sequence, or an array or tensor that is no scalar."""
    return isinstance(value, Sequence) or bool(getattr(value, "shape", None))


def finite(value: Any, name: str, result: Result) -> float:
    """A value of the user's function as a float. NumPy's and torch's scalars will do."""
    if not hasattr(value, "__float__") or is_list(value) or not abs(float(value)) < _LARGEST:
        fault = f"{name} gave {short_repr(value)} for {result.task} with seed {result.seed}"
        raise AnTrapError(f"{fault}; it must be a finite number, of a size below {_LARGEST:g}")
    return float(value)


def reward_of(reward: WrittenReward, trajectory: Trajectory) -> float:
    result = trajectory.result
    if isinstance(reward, dict):
        return finite(math.fsum(weight * _TERMS[term](result) for term, weight in reward.items()), "reward", result)
    return float(result.success) if reward == BINARY else finite(call_own(reward, result, trajectory), reward, result)
