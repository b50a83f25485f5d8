"""Warn about tasks that the policy's actions cannot solve."""

import logging
from collections.abc import Iterable

from antrap_gym.agents import Episode, Reply
from antrap_gym.catalog.suites import find_task
from antrap_gym.env.android import AndroidEnv
from antrap_gym.sim.tasks.task import BuiltinTask
from antrap_training.local.policies.base import AnyPolicy

_log = logging.getLogger(__name__)


def _can_follow_the_solver(policy: AnyPolicy, task: str) -> bool:
    episode = Episode(AndroidEnv(pixels=policy.pixels), task=task, seed=0)
    while not episode.done:
        action = episode.android.solver_action()
        if policy.from_action(action, policy.observe(episode.context)) is None:
            return False
        episode.advance(Reply(action))
    return True


def warn_of_unsolvable(policy: AnyPolicy, tasks: Iterable[str], known: Iterable[str] = ()) -> None:
    """Warn about the tasks in `known`, and any in which the policy cannot copy the solver on one clean instance."""
    unsolvable = set(known)
    tried = (task for task in set(tasks) - unsolvable if isinstance(find_task(task), BuiltinTask))
    if unsolvable := unsolvable | {task for task in tried if not _can_follow_the_solver(policy, task)}:
        expect = "The solver takes such steps in these tasks, so expect the policy to fail them"
        _log.warning("%s %s: %s", policy.limits, expect, ", ".join(sorted(unsolvable)))
