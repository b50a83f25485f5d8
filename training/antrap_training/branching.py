"""Branching at the trap: a group shares one episode until a trap fires, and then forks into its rollouts."""

from typing import NamedTuple

from antrap_gym.agents import Episode


class Prefix(NamedTuple):
    """The steps that a group's rollouts share. They are not trained on."""

    steps: int
    traps: tuple[str, ...]


def branch_point(episode: Episode) -> Prefix | None:
    """The prefix, if the policy's next choice comes after a trap. Call it after the reset and after each step.

    One check covers every phase. A trap on the device or the view is recorded with the observation that it altered,
    before the policy chooses on it. A trap on an action is recorded only once that action has been chosen and run.
    """
    if episode.done or not episode.traps:
        return None
    return Prefix(len(episode.context.history), tuple(event["trap"] for event in episode.traps))
