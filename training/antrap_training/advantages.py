"""The advantage of each step of a group's trajectories, for both trainers.

With N(x) = (x - mean(x)) / std(x), step t of the trajectory i, which has T_i steps and the reward r_i, gets

    trajectory    N(r)_i
    gigpo         N(r)_i + w * N(discount ** (T_i - 1 - t) * r_i), over the group's steps that saw the same screen
    steps_to_go   N(r)_i + w * N(how many steps nearer to the end the action came), over all the group's steps

The second is from "Group-in-Group Policy Optimization for LLM Agent Training" (arXiv 2505.10978).
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from statistics import fmean, stdev
from typing import Any

from antrap_gym.catalog import own_code
from antrap_gym.errors import AnTrapError, ConfigError, short_repr
from antrap_training.methods import GIGPO, STEPS_TO_GO, TRAJECTORY, Grpo
from antrap_training.rewards import call_own, finite, is_list
from antrap_training.trajectories import Trajectory

Advantages = list[float | None]
"""For each step of a trajectory; None if it is not trained on."""
_Scores = Iterator[tuple[Hashable, tuple[int, int], float]]
"""Steps' scores, each with what it is normalised over and with its place: its trajectory and its step."""


def normalized(values: Sequence[float]) -> list[float]:
    """The values less their mean, over their sample standard deviation. Equal values give zeros.

    >>> [round(value, 3) for value in normalized([1, 0, 0, 0])]
    [1.5, -0.5, -0.5, -0.5]
    """
    if len(set(values)) < 2:
        return [0.0] * len(values)
    mean, deviation = fmean(values), stdev(values)
    return [(value - mean) / (deviation + 1e-6) for value in values]


def _returns_by_screen(group: Sequence[Trajectory], rewards: Sequence[float], discount: float) -> _Scores:
    for number, (trajectory, reward) in enumerate(zip(group, rewards, strict=True)):
        for t, step in enumerate(trajectory.steps):
            if step.elements:  # Screens that gave no elements are not known to be the same.
                yield (step.goal, step.elements), (number, t), discount ** (len(trajectory.steps) - 1 - t) * reward


def _steps_gained(group: Sequence[Trajectory]) -> _Scores:
    for number, trajectory in enumerate(group):
        for t, step in enumerate(trajectory.steps):
            if not step.steps_to_go:
                raise ConfigError(f"{STEPS_TO_GO} needs a solver, and {trajectory.result.task} has none on this device")
            before, after = step.steps_to_go
            # An action that loses the reward for good counts as losing a whole budget. Those after it get no score.
            if before is not None:
                yield None, (number, t), -trajectory.result.budget if after is None else before - after


def _built_in(options: Grpo, group: Sequence[Trajectory], rewards: Sequence[float]) -> list[list[float]]:
    found = [[value] * len(trajectory.steps) for trajectory, value in zip(group, normalized(rewards), strict=True)]
    if options.advantage == TRAJECTORY:
        return found
    scores = (
        _returns_by_screen(group, rewards, options.discount) if options.advantage == GIGPO else _steps_gained(group)
    )
    compared = defaultdict[Hashable, dict[tuple[int, int], float]](dict)
    for key, (number, t), score in scores:
        if group[number].steps[t].trained:
            compared[key][number, t] = score
    for by_place in compared.values():
        for (number, t), value in zip(by_place, normalized(list(by_place.values())), strict=True):
            found[number][t] += options.step_weight * value
    return found


def _listed(values: Any, length: int, name: str, each: str) -> list[Any]:
    if not is_list(values) or len(values) != length:
        raise AnTrapError(f"{name} must give a list of {length}, one for each {each}; not {short_repr(values)}")
    return list(values)


def _own(name: str, group: Sequence[Trajectory], rewards: Sequence[float]) -> list[list[float]]:
    given = _listed(call_own(name, group[0].result, list(group), list(rewards)), len(group), name, "trajectory")
    found = []
    for trajectory, values in zip(group, given, strict=True):
        count = len(trajectory.steps)
        each = _listed(values, count, name, "step") if is_list(values) else [values] * count
        found.append([finite(value, name, trajectory.result) for value in each])
    return found


def advantages_of(options: Grpo, group: Sequence[Trajectory], rewards: Sequence[float]) -> list[Advantages]:
    """A trajectory that is alone in its group has nothing to be compared with, and is not trained on."""
    if len(group) < 2:
        return [[None] * len(trajectory.steps) for trajectory in group]
    is_own = own_code.is_name(options.advantage)
    found = _own(options.advantage, group, rewards) if is_own else _built_in(options, group, rewards)
    return [
        [value if step.trained else None for step, value in zip(trajectory.steps, values, strict=True)]
        for trajectory, values in zip(group, found, strict=True)
    ]
