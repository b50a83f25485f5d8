import pytest

from antrap_gym import AndroidEnv
from antrap_gym.errors import UnsupportedError
from antrap_gym.sim.phone.settings import DARK_THEME
from tests.helpers import User


def display(served):
    return served.adb("shell", "wm size; wm density; settings get global antrap_display").stdout


def test_the_tablet_is_undone_even_after_a_process_that_never_closed(served):
    served.adb("shell", "wm density 200")
    before, device = display(served), served.open()
    env = AndroidEnv("ClockStopWatchRunning", device=device, pixels=False, variant="tablet")
    assert User(env).solve().reward == 1
    phone = served.machine.phone
    assert [side / phone.density for side in device.size] == [1280, 800]
    env.close()
    assert display(served) == before and device.size == (540, 1200)
    User(env)
    assert User(AndroidEnv(goal="Look.", device=device)).observation["screenshot"].shape == (1200, 540, 3)
    assert display(served) == before


def test_a_device_that_keeps_its_size_is_refused(served):
    served.intercept("wm", lambda call, original: "x" in call.arguments[-1] or original(call))
    before = display(served)
    env = AndroidEnv(goal="Look.", device=served.open(), variant="tablet")
    with pytest.raises(UnsupportedError, match="did not take a tablet's size"):
        env.reset()
    env.close()
    assert display(served) == before


def test_dark_is_androids_own_switch(served):
    env = AndroidEnv(goal="Look.", device=served.open(), variant="dark")
    assert User(env).open("Settings").observation["screenshot"].mean() < 80
    env.close()
    assert not DARK_THEME.is_on(served.machine.storage)


def test_dark_is_refused_for_a_task_that_plants_the_switch(served):
    with pytest.raises(UnsupportedError, match="sets the dark theme itself"):
        AndroidEnv("SystemWifiTurnOn", device=served.open(), variant="dark").reset()
