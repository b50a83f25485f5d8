"""Playing groups of rollouts.

A group's rollouts share their task instance and their draw of the traps. While they choose the same
moves they are one episode, which is forked where they part. That samples exactly what G separate
episodes would, for a fraction of the steps.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from antrap_gym.agents import Reply
from antrap_training.branching import Prefix, branch_point
from antrap_training.local.policies.base import AnyPolicy
from antrap_training.trajectories import TrajectoryRecorder


@dataclass(frozen=True, eq=False)
class SampledStep:
    state: object
    move: object
    log_probability: float
    """The move's log-probability under the policy that sampled it."""


class Rollout(NamedTuple):
    steps: tuple[SampledStep, ...]
    """The steps to train on, without any prefix."""
    recorder: TrajectoryRecorder


class _Branch(NamedTuple):
    group: int
    recorder: TrajectoryRecorder
    rollouts: int
    steps: tuple[SampledStep, ...]


def play_prefixes(policy: AnyPolicy, starts: Sequence[TrajectoryRecorder], rng: Random) -> list[Prefix | None]:
    """Play each episode up to its branch point. One that ends first has none."""
    while playing := [start for start in starts if not start.episode.done and not branch_point(start.episode)]:
        batch = [policy.observe(start.episode.context) for start in playing]
        for start, state, moves in zip(playing, batch, policy.sample(batch, [1] * len(batch), rng), strict=True):
            start.advance(Reply(policy.to_action(moves[0][0], state)), trained=False)
    return [branch_point(start.episode) for start in starts]


def roll_out(policy: AnyPolicy, starts: Sequence[TrajectoryRecorder], size: int, rng: Random) -> list[list[Rollout]]:
    """`size` rollouts from each episode, which is used up. A finished episode gives one."""
    groups = [[Rollout((), start)] if start.episode.done else [] for start in starts]
    branches = [_Branch(group, start, size, ()) for group, start in enumerate(starts) if not start.episode.done]
    while branches:
        batch = [policy.observe(branch.recorder.episode.context) for branch in branches]
        samples = policy.sample(batch, [branch.rollouts for branch in branches], rng)
        growing = []
        for branch, state, moves in zip(branches, batch, samples, strict=True):
            parts = Counter(moves)
            recorders = [branch.recorder, *(branch.recorder.fork() for _ in range(len(parts) - 1))]
            for recorder, ((move, log_probability), count) in zip(recorders, parts.items(), strict=True):
                recorder.advance(Reply(policy.to_action(move, state)))
                steps = (*branch.steps, SampledStep(state, move, log_probability))
                if recorder.episode.done:
                    groups[branch.group] += [Rollout(steps, recorder)] * count
                else:
                    growing.append(_Branch(branch.group, recorder, count, steps))
        branches = growing
    return groups
