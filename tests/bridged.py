"""Doing AndroidWorld's own tasks through our screens over adb, for its own evaluators to judge."""

from contextlib import closing, contextmanager
from importlib.util import find_spec

import pytest

from antrap_gym import AndroidEnv
from antrap_gym.catalog.android_world import tasks, venus, workers
from antrap_gym.sim.tasks.judging import Verdict
from tests.helpers import DONE, User

installed = pytest.mark.skipif(
    not find_spec("android_world") or workers.is_venus(), reason="AndroidWorld is not installed"
)

SEEDS = (30, 31)


def follow(user, served, plan):
    """Let our apps' skills carry out an `Instance` that was worked out from the goal and the stored data."""
    while (action := plan.solve(served.machine.inspect(), user.stage.seen)).reaches_device:
        user.do(action)
    assert action.goal_status == "complete"
    return user.do({"action_type": "answer", "text": action.text}) if action.text else user


def agrees(served, name, play, seeds=SEEDS):
    """Its evaluator gives 0 for doing nothing, unless the task starts out done; and 1 after `play(user)`."""
    with closing(AndroidEnv(f"android_world/{name}", served.open(), pixels=False, budget_factor=5)) as env:
        assert User(env, seeds[0]).do(DONE).reward == name.endswith("Verify")
        for seed in seeds:
            play(user := User(env, seed))
            assert user.do(DONE).reward == 1, (seed, user.observation["goal"], user.info["warning"])


class Scripted:
    """A judge that keeps its cases."""

    def __init__(self, passes=True):
        self.passes, self.cases = passes, []

    def __call__(self, case):
        self.cases.append(case)
        return Verdict(self.passes)


def forget_what_is_installed():
    workers.close_idle()
    for cached in (tasks.installed_names, tasks.describe, venus._survey):
        cached.cache_clear()


@contextmanager
def checkout(folder):
    """With that folder's `android_world` in place of any other."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        forget_what_is_installed()
        try:
            yield folder
        finally:
            forget_what_is_installed()
