import os
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest

from antrap_gym import AndroidEnv, AnTrapError, ConfigError, DeviceError, task_names
from antrap_gym.catalog.installed import APPS
from antrap_gym.env.trap import scale_budget
from antrap_gym.sim.phone.phone import Phone
from antrap_wrappers import Loop, Mixed, StateDeadlock, TemporalConflict
from tests.helpers import DONE, ROOT, TRAPS, WAIT, User, some_tasks, trapped


def test_running_out_of_steps_truncates_with_nothing_even_if_the_work_is_done():
    user = User(AndroidEnv("SystemWifiTurnOn", pixels=False)).solve(4).do(*[WAIT] * 6)
    assert (user.reward, user.terminated, user.truncated, user.info["is_success"]) == (0, False, True, False)
    with pytest.raises(AnTrapError, match="reset"):
        user.do(DONE)


def test_success_on_the_last_step_counts():
    user = User(AndroidEnv("SystemWifiTurnOn", pixels=False)).solve(4).do(*[WAIT] * 5, DONE)
    assert (user.reward, user.terminated, user.truncated) == (1, True, False)


def test_info_has_the_contracts_keys():
    assert User(trapped("loop", "MarkorMergeNotes", probability=0)).info == {
        "task": "MarkorMergeNotes",
        "seed": 30,
        "apps": ["Markor"],
        "step": 0,
        "budget": 41,
        "base_budget": 36,
        "error": "",
        "warning": "",
        "traps": [],
        "withheld": [],
    }


def test_the_budget_is_exact_and_extended_once():
    assert [scale_budget(budget, 1.15) for budget in (10, 20, 100)] == [11, 23, 115]
    env = StateDeadlock(Loop(AndroidEnv("ExpenseDeleteMultiple", budget_factor=1.1)))
    assert User(env).info["budget"] == 23
    assert User(Loop(env, budget_factor=2)).info["budget"] == 40


def test_an_unseeded_reset_reports_a_seed_that_replays_it():
    env = AndroidEnv(pixels=False)
    env.reset(seed=1)
    users = [User(env, seed=None) for _ in range(12)]
    assert len({user.info["task"] for user in users}) > 5
    for user in users:
        assert User(env, user.info["seed"], task=user.info["task"]).observation == user.observation


def test_observations_are_the_callers_to_keep():
    user = User(TemporalConflict(AndroidEnv("ExpenseAddSingle"), at_step=3))
    first = user.observation["screenshot"].copy()
    user.observation["screenshot"][:] = 0
    kept = user.solve(1).observation["screenshot"]
    snapshot = kept.copy()
    assert np.array_equal(user.solve(2).observation["screenshot"], first)
    user.events[0]["details"].clear()
    assert user.solve().events[0]["details"] == {"from_step": 0} and np.array_equal(kept, snapshot)


@pytest.mark.parametrize("trap", TRAPS)
def test_a_fork_goes_on_as_its_parent_would_and_leaves_it_alone(trap):
    whole = User(trapped(trap, at_step=2)).solve()
    for step in (1, 3):
        user = User(trapped(trap, at_step=2)).solve(step)
        twin, vandal = user.env.unwrapped.fork(), user.env.unwrapped.fork()
        vandal.step({"action_type": "input_text", "text": "x", "x": 500, "y": 380})
        vandal.step({"action_type": "click", "x": 950, "y": 190})
        results = [twin.step(action) for action in whole.actions[step:]]
        assert [result[0] for result in results] == whole.observations[step + 1 :]
        assert results[-1][-1] == whole.info
        assert user.solve().digest() == whole.digest()
    assert User(twin).solve().digest() == whole.digest()


def test_a_wrapper_that_was_not_reset_does_not_pass_for_a_trap():
    twin = User("ExpenseAddSingle").env.fork()
    with pytest.raises(AnTrapError, match="reset"):
        Loop(twin).step(WAIT)


def digests(order=1):
    env = Mixed(AndroidEnv(), probability=0.7, max_traps=4)
    users = {task: User(env, 7, task=task, attempt=1).solve() for task in some_tasks(12, "digests")[::order]}
    assert {event["trap"] for user in users.values() for event in user.events} == set(TRAPS)
    return sorted((task, user.digest()) for task, user in users.items())


def test_two_processes_give_the_same_frames_and_events():
    other = subprocess.run(
        [sys.executable, "-c", "from tests.gym.env.test_android import digests; print(digests(-1))"],
        env={**os.environ, "PYTHONHASHSEED": "123", "TZ": "Asia/Tokyo"},
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=True,
    )
    assert other.stdout.strip() == str(digests())


def test_a_device_failure_is_raised_and_the_episode_cannot_be_scored():
    class Broken(Phone):
        def perform(self, action):
            raise DeviceError("gone")

    user = User(AndroidEnv("SystemWifiTurnOn", device=Broken(APPS), pixels=False))
    with pytest.raises(DeviceError):
        user.do(WAIT)
    with pytest.raises(AnTrapError, match="reset"):
        user.do(DONE)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: gym.make("AnTrap/Android-v0", task="ExpenseAddSingel"), "Did you mean ExpenseAddSingle"),
        (lambda: gym.make("AnTrap/Android-v0", pixel=False), "Did you mean pixels"),
        (lambda: gym.make("AnTrap/Android-v0", device="tablet"), "Choose from: phone"),
        (lambda: gym.make("AnTrap/Android-v0", budget_factor=0.5), "at least 1 and at most 100"),
        (lambda: gym.make("AnTrap/Loop-v0", repeat=2), "Did you mean repeats"),
        (lambda: gym.make("AnTrap/Loop-v0", probability=1.5), "at least 0 and at most 1"),
        (lambda: gym.make("AnTrap/Loop-v0", probability=float("nan")), "probability"),
        (lambda: gym.make("AnTrap/Loop-v0", repeats=True), "true is not a value"),
        (lambda: gym.make("AnTrap/Loop-v0", timing="often"), "'uniform' or 'progress'"),
        (lambda: gym.make("AnTrap/GroundingError-v0", offset=(50, 20)), "the least and then the most"),
        (lambda: gym.make("AnTrap/VisualObscuration-v0", color="blurple"), "blurple"),
        (lambda: gym.make("AnTrap/TemporalConflict-v0", pool="no/such/folder"), "neither"),
        (lambda: gym.make("AnTrap/Mixed-v0", traps=["lop"]), "Did you mean loop"),
        (lambda: gym.make("AnTrap/Mixed-v0", traps=["loop"], weights=[1, 2]), "a weight for each"),
        (lambda: gym.make("AnTrap/Mixed-v0", weights={"loop": 1}), "exactly its traps"),
        (lambda: gym.make("AnTrap/Mixed-v0", traps=[{"loop": {"at_step": 1}}]), "interval, repeats"),
        (lambda: Loop(gym.make("CartPole-v1")), "AnTrap environment"),
        (lambda: AndroidEnv().reset(options={"atempt": 1}), "Did you mean attempt"),
        (lambda: AndroidEnv().reset(seed=-1), "seed must be"),
        (lambda: AndroidEnv().reset(options={"traps": ["loop"]}), "wrap the environment"),
        (lambda: task_names("other"), "Choose from: builtin"),
    ],
)
def test_a_mistake_gets_one_line_that_names_the_choices(make, message):
    with pytest.raises(ConfigError, match=message) as caught:
        make()
    assert "\n" not in str(caught.value)


def test_a_phone_with_one_app_scores_its_task():
    phone = Phone([app for app in APPS if app.name == "Clock"])
    user = User(AndroidEnv("ClockStopWatchRunning", phone, pixels=False, protocol="strict")).solve()
    assert (user.reward, user.info["side_effects"]) == (1, [])
