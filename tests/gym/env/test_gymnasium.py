"""Every registered id, through Gymnasium's own machinery."""

import pickle
import subprocess
import sys
from copy import deepcopy

import gymnasium as gym
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env

import antrap_wrappers
from antrap_gym.catalog.suites import find_task
from antrap_wrappers import GroundingError, Loop, Mixed, VisualObscuration
from tests.helpers import IDS, WAIT, User, some_tasks

every_id = pytest.mark.parametrize("name", IDS)


def eager(name):
    return {} if name == "AnTrap/Android-v0" else {"probability": 1.0}


def test_there_is_an_id_for_each_wrapper():
    wrappers = [name for name in antrap_wrappers.__all__ if hasattr(getattr(antrap_wrappers, name), "Effect")]
    assert sorted(IDS) == sorted(f"AnTrap/{name}-v0" for name in ["Android", *wrappers])


@every_id
def test_check_env(name):
    # Any other warning is an error, by the project's pytest settings.
    with pytest.warns(UserWarning, match="different from the unwrapped version"):
        check_env(gym.make(name, **eager(name)))


@every_id
def test_it_is_rebuilt_from_its_json_spec_and_from_a_pickle(name):
    env = gym.make(name, task="MarkorCreateNote", pixels=False, **eager(name))
    copies = gym.make(EnvSpec.from_json(env.spec.to_json())), pickle.loads(pickle.dumps(env))
    assert copies[0].spec == env.spec
    assert len({User(each).solve().digest() for each in (env, *copies)}) == 1


def test_a_stack_with_arguments_is_rebuilt_from_its_spec():
    env = gym.make("AnTrap/GroundingError-v0", task="ExpenseAddSingle", pixels=False, offset=(60, 90), at_step=1)
    env = Mixed(VisualObscuration(env, color="red", at_step=3), traps=(Loop, {"grounding_error": {"offset": (1, 2)}}))
    rebuilt = gym.make(EnvSpec.from_json(env.spec.to_json()))
    assert rebuilt.spec.to_json() == env.spec.to_json()
    assert User(rebuilt).solve().digest() == User(env).solve().digest()


def test_a_deep_copy_in_mid_episode_is_independent():
    user = User(GroundingError(gym.make("AnTrap/Android-v0", task="ExpenseAddSingle"), at_step=5)).solve(3)
    twin = deepcopy(user)
    assert twin.solve().reward == 1 and user.info["step"] == 3
    assert user.solve().digest() == twin.digest()


@pytest.mark.slow
@every_id
@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_goals_are_right(name, mode):
    extra = {"vector_kwargs": {"shared_memory": False}} if mode == "async" else {}
    envs = gym.make_vec(name, 2, mode, **extra, **eager(name))
    try:
        observation, info = envs.reset(seed=[3, 4])
        goals = set()
        for action in (WAIT, {"action_type": "status", "goal_status": "complete"}, WAIT, WAIT):
            expected = [
                find_task(task).instance(int(seed)).goal for task, seed in zip(info["task"], info["seed"], strict=True)
            ]
            assert list(observation["goal"]) == expected
            goals.update(expected)
            observation, *_, info = envs.step((action, action))
        assert len(goals) > 2 and observation["screenshot"].shape == (2, 2400, 1080, 3)
    finally:
        envs.close()


@every_id
def test_shared_memory_is_refused_loudly(name):
    with pytest.raises(ValueError, match="shared_memory=False"):
        gym.make_vec(name, 2, "async", pixels=False)


def test_importing_brings_no_torch():
    code = "import sys, antrap_gym.cli, antrap_wrappers, antrap_training.experiment; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("task", [*some_tasks(6, "pickled"), "SimpleCalendarEventsOnDate", "user_centric/DrawPolygon"])
def test_a_pickled_fork_is_small_and_plays_on_alike(task):
    env = User(gym.make("AnTrap/Loop-v0", task=task, at_step=2)).solve(1).env.unwrapped
    pickled = pickle.dumps(env.fork())
    assert len(pickled) < 1_000_000
    twin = pickle.loads(pickled)
    assert twin.observation_space == env.observation_space
    while not env.stage.done:
        (one, *rest), (other, *same) = (each.step(each.solver_action()) for each in (env, twin))
        assert (one["elements"], rest) == (other["elements"], same)
    assert (one["screenshot"] == other["screenshot"]).all()
