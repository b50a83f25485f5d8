import re
from contextlib import closing

from antrap_gym import AndroidEnv
from antrap_gym.sim.apps.clock.skills import keyed_in
from antrap_gym.sim.tasks.instance import Instance
from tests.bridged import agrees, follow, installed
from tests.helpers import DONE, User

pytestmark = installed


def test_its_timer_evaluator_agrees(served):
    def play(user):
        hours, minutes, seconds = map(int, re.findall(r"\d+", goal := user.observation["goal"]))
        follow(user, served, Instance(goal, ending=keyed_in(3600 * hours + 60 * minutes + seconds)))

    agrees(served, "ClockTimerEntry", play)


def test_its_evaluator_sees_the_stopwatch_running(served):
    agrees(served, "ClockStopWatchRunning", lambda user: user.open("Clock").tap("Stopwatch", "Start"))


def test_its_evaluator_sees_the_stopwatch_paused(served):
    """Although this is a Verify task, doing nothing fails it: the stopwatch must be on the screen."""
    with closing(AndroidEnv("android_world/ClockStopWatchPausedVerify", served.open(), pixels=False)) as env:
        assert User(env).do(DONE).reward == 0
        for taps, reward in (((), 1), (("Start",), 0), (("Start", "Pause"), 1), (("Timer", "5"), 0)):
            assert User(env).open("Clock").tap("Stopwatch", *taps).do(DONE).reward == reward
