"""The tasks that need a step for which the local policy has no move. Unless it is said, their 0 passes for a result."""

import logging
from collections.abc import Iterable

from antrap_gym.agents import Episode, Reply
from antrap_gym.catalog.installed import APPS
from antrap_gym.catalog.suites import find_task
from antrap_gym.env.android import AndroidEnv
from antrap_gym.sim.tasks.task import BuiltinTask
from antrap_training.local.policies.elements.features import featurize
from antrap_training.local.policies.elements.moves import Moves

_log = logging.getLogger(__name__)


def _can_follow_the_solver(moves: Moves, task: str) -> bool:
    episode = Episode(AndroidEnv(pixels=False), task=task, seed=0)
    while not episode.done:
        action = episode.android.solver_action()
        if not moves.move(action, featurize(episode.context, 0)):
            return False
        episode.advance(Reply(action))
    return True


def warn_of_unsolvable(tasks: Iterable[str], known: Iterable[str] = ()) -> None:
    """Each task that has a solver is tried on one clean instance. Those in `known` are named in any case."""
    moves, beyond = Moves([app.name for app in APPS]), set(known)
    tried = (task for task in set(tasks) - beyond if isinstance(find_task(task), BuiltinTask))
    if beyond := beyond | {task for task in tried if not _can_follow_the_solver(moves, task)}:
        _log.warning(
            "The local policy can type only spans of its goal, and cannot answer, refuse, draw or drag a slider."
            " The solver takes such steps in these tasks, so expect the policy to fail them: %s",
            ", ".join(sorted(beyond)),
        )
