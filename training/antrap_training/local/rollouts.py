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

from antrap_gym.agents import Episode, Reply, Result
from antrap_training.branching import Prefix, branch_point
from antrap_training.local.policies.base import AnyPolicy


@dataclass(frozen=True, eq=False)
class SampledStep:
    state: object
    move: object
    log_probability: float
    """The move's log-probability under the policy that sampled it."""


class Trajectory(NamedTuple):
    steps: tuple[SampledStep, ...]
    """The steps to train on, without any prefix."""
    result: Result


class _Branch(NamedTuple):
    group: int
    episode: Episode
    rollouts: int
    steps: tuple[SampledStep, ...]


def play_prefixes(policy: AnyPolicy, episodes: Sequence[Episode], rng: Random) -> list[Prefix | None]:
    """Play each episode up to its branch point. One that ends first has none."""
    while playing := [episode for episode in episodes if not episode.done and not branch_point(episode)]:
        batch = [policy.observe(episode.context) for episode in playing]
        for episode, state, moves in zip(playing, batch, policy.sample(batch, [1] * len(batch), rng), strict=True):
            episode.advance(Reply(policy.to_action(moves[0][0], state)))
    return [branch_point(episode) for episode in episodes]


def roll_out(policy: AnyPolicy, starts: Sequence[Episode], group_size: int, rng: Random) -> list[list[Trajectory]]:
    """`group_size` trajectories from each episode, which is used up. A finished episode gives one trajectory."""
    groups = [[Trajectory((), episode.result)] if episode.done else [] for episode in starts]
    branches = [_Branch(group, episode, group_size, ()) for group, episode in enumerate(starts) if not episode.done]
    while branches:
        batch = [policy.observe(branch.episode.context) for branch in branches]
        samples = policy.sample(batch, [branch.rollouts for branch in branches], rng)
        growing = []
        for branch, state, moves in zip(branches, batch, samples, strict=True):
            parts = Counter(moves)
            episodes = [branch.episode, *(branch.episode.fork() for _ in range(len(parts) - 1))]
            for episode, ((move, log_probability), count) in zip(episodes, parts.items(), strict=True):
                episode.advance(Reply(policy.to_action(move, state)))
                steps = (*branch.steps, SampledStep(state, move, log_probability))
                if episode.done:
                    groups[branch.group] += [Trajectory(steps, episode.result)] * count
                else:
                    growing.append(_Branch(branch.group, episode, count, steps))
        branches = growing
    return groups
