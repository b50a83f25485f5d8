import re

import gymnasium as gym
import pytest

from antrap_gym import AndroidEnv
from antrap_gym.catalog.installed import APPS
from antrap_gym.catalog.suites import find_task, unsolved_names
from antrap_gym.catalog.wordings import WORDINGS, worded_tasks
from antrap_gym.env.taxonomy import wrapper_class
from antrap_gym.env.variants import VARIANTS
from antrap_gym.errors import ConfigError
from antrap_gym.sim.phone.phone import Phone
from tests.helpers import TRAPS, WAIT, User


def is_dark(user):
    return user.observation["screenshot"].mean() < 80


@pytest.mark.parametrize("wording", WORDINGS)
def test_a_wording_changes_only_the_goal_that_is_shown(wording):
    plain, user = (User(AndroidEnv("SystemDeviceRename", pixels=False, variant=v)).solve() for v in (None, wording))
    (goal,) = {observation["goal"] for observation in user.observations}
    assert goal != plain.observation["goal"] == user.stage.instance.goal
    assert type(goal) is type(plain.observation["goal"]) is str
    assert bool(re.search("[一-鿿]", goal)) == (wording == "chinese")
    assert user.actions == plain.actions and user.reward == 1


def test_a_task_without_wordings_is_refused():
    name = next(name for name in unsolved_names() if name not in worded_tasks())
    for options in ({"task": name}, {"goal": "Open the clock."}):
        with pytest.raises(ConfigError, match="needs a task that has other wordings"):
            AndroidEnv(**options, variant="chinese")
    env = AndroidEnv(pixels=False, variant="chinese")
    with pytest.raises(ConfigError, match=f"'{name}' has none"):
        env.reset(options={"task": name})
    drawn = [env.reset(seed=seed)[1]["task"] for seed in range(10)]
    assert all(name in worded_tasks() and not find_task(name).satisfied for name in drawn)


@pytest.mark.parametrize("variant", ["Dark", "", 1, ["dark"]])
def test_a_bad_variant(variant):
    with pytest.raises(ConfigError, match="unknown variant"):
        AndroidEnv(variant=variant)


def test_dark_changes_only_the_pixels_even_where_settings_are_planted():
    plain, dark = (User(AndroidEnv("SystemBrightnessMax", scale=0.25, variant=v)).solve() for v in (None, "dark"))
    assert [o["elements"] for o in dark.observations] == [o["elements"] for o in plain.observations]
    assert is_dark(dark) and not is_dark(plain)
    assert (dark.reward, dark.info["side_effects"]) == (1, [])


@pytest.mark.parametrize(("scale", "shape"), [(1, (1600, 2560, 3)), (0.25, (400, 640, 3))])
def test_the_tablet(scale, shape):
    env = gym.make("AnTrap/Loop-v0", task="SystemWifiTurnOn", variant="tablet", scale=scale)
    assert env.observation_space["screenshot"].shape == shape
    assert User(env).observation["screenshot"].shape == shape


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_fork_keeps_the_variant_also_when_reset(variant):
    user = User(AndroidEnv("SystemWifiTurnOn", scale=0.25, variant=variant)).open("Settings")
    twin = user.env.fork()
    again = User(twin).open("Settings")
    assert again.digest() == user.digest()
    twin.close()
    assert (user.do(WAIT).observation["screenshot"] == again.observation["screenshot"]).all()


@pytest.mark.parametrize("variant", ["dark", "tablet"])
def test_the_callers_phone_is_handed_back_as_it_was(variant):
    phone = Phone(APPS, (270, 600), 0.65625)

    def played(variant):
        user = User(AndroidEnv("SystemWifiTurnOn", device=phone, variant=variant)).open("Settings")
        user.env.close()
        return user.digest()

    assert played(None) != played(variant)
    assert played(None) == User(AndroidEnv("SystemWifiTurnOn", scale=0.25)).open("Settings").digest()


@pytest.mark.parametrize("variant", ["chinese", "dark", "tablet"])
@pytest.mark.parametrize("trap", TRAPS)
def test_each_trap_fires(trap, variant):
    env = AndroidEnv("ExpenseAddSingle", pixels=False, variant=variant)
    user = User(wrapper_class(trap)(env, at_step=1)).solve()
    assert user.reward == 1 and user.events
