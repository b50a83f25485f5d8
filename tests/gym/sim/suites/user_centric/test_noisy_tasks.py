"""Noise that is part of a task comes whatever the agent does, and an agent that ignores it fails."""

from copy import copy
from random import Random

import pytest

from antrap_gym import AndroidEnv, ConfigError
from antrap_gym.catalog.installed import categories
from antrap_gym.catalog.suites import find_task
from antrap_gym.sim.apps.clock.screens import APP as CLOCK
from antrap_gym.sim.tasks.noise import Noise, Noisy
from antrap_wrappers import StateDeadlock
from tests.helpers import EXHAUSTIVE, HOME, WAIT, User

NAMES = [f"user_centric/{task.name}" for task in categories()["noise_resistance"]]


def quiet_path(user):
    """What the solver would do if no noise came."""
    twin = user.env.fork()
    twin.stage.instance = copy(twin.stage.instance)
    twin.stage.instance.noise = ()
    while not twin.stage.done:
        yield (action := twin.solver_action())
        twin.step(action)
    assert twin.stage.success


@pytest.mark.parametrize("seed", range(30, 33 if EXHAUSTIVE else 31))
@pytest.mark.parametrize("name", NAMES)
def test_the_solver_passes_and_its_quiet_path_does_not(name, seed):
    user = User(name, seed)
    blind = user.env.fork()
    for action in quiet_path(user):
        blind.step(action)
    # A path that ends in an answer holds the right one, so there it must have missed what the answer rests on.
    instance = blind.stage.instance
    assert not (blind.stage.success and all(fact.among(blind.stage.seen) for fact in instance.facts))
    assert user.solve().reward == 1 and user.info["side_effects"] == [] and user.events == []


def test_noise_cannot_be_waited_out_in_another_app():
    user = User("user_centric/NoiseCrashWhileDeletingExpenses").do(*[WAIT] * 6).open("Clock").do(*[WAIT] * 6)
    ((moment, *_),) = user.stage.instance.noise
    assert "Pro Expense has stopped" in user.open("Pro Expense").do(*[WAIT] * (moment - 1)).texts
    assert "Pro Expense has stopped" not in user.open("Pro Expense").do(*[WAIT] * 6).texts


def test_a_freeze_drops_one_action_a_moment_and_then_ends():
    user = User("user_centric/NoiseFreezeWhileMovingNote")
    moments = [noise.moment for noise in user.stage.instance.noise]
    user.open("Markor").do(*[WAIT] * (moments[0] - 1))
    frozen = user.elements
    assert all(user.do(HOME).elements == frozen for _ in moments)
    assert user.do(HOME).elements != frozen


def test_a_screen_that_turns_in_a_deadlock_has_the_size_of_the_actions():
    env = AndroidEnv("user_centric/NoiseRotationWhileAddingRecipe", scale=0.25)
    user = User(StateDeadlock(env, at_step=1, steps=4)).open("Broccoli").do(*[WAIT] * 3)
    assert user.observation["screenshot"].shape[1::-1] == user.stage.size == (600, 270)
    assert user.solve().reward == 1


def test_noise_needs_a_plain_instance_its_app_and_a_moment():
    plain, crash = find_task("MarkorMoveNote").draw(Random(0)), Noise(1, "crash")
    (app,) = plain.needs
    for wrong in ((plain, CLOCK, crash), (plain, app, Noise(0, "crash")), (Noisy(plain, app, crash), app, crash)):
        with pytest.raises(ConfigError, match="noise takes a plain Instance"):
            Noisy(*wrong)
