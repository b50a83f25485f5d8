"""A step waits for a still screen and for the element tree, and no longer than it must."""

import io

import pytest
from PIL import Image

from antrap_gym import Action, AndroidEnv, task_names
from antrap_gym.catalog.suites import find_task
from antrap_gym.conditions.condition import reads_elements
from antrap_gym.sim.tasks.instance import TaskInstance
from tests.helpers import User
from tests.model_server import GIVE_UP, ModelServer


def painting(served, patch):
    """Make each screenshot differ from the last, in a patch of this size. Returns a list with an entry for each."""
    shots = []

    def paint(call, original):
        shots.append(image := Image.new("RGB", (540, 1200), "white"))
        image.paste((len(shots) % 256, 0, 0), (100, 100, 100 + patch[0], 100 + patch[1]))
        image.save(file := io.BytesIO(), "PNG")
        call.output += file.getvalue()

    served.intercept("screencap", paint)
    return shots


def test_a_blinking_cursor_is_still_and_a_small_spinner_is_not(served):
    device = served.open(patience=1.5)
    shots = painting(served, (3, 30))
    device.perform(Action("wait"))
    assert len(shots) == 2
    shots = painting(served, (24, 24))
    device.perform(Action("wait"))
    assert len(shots) > 2


def test_a_timer_that_still_runs_is_not_dumped_again(served):
    device, dumps = served.open(patience=0.1), []
    painting(served, (60, 40))
    served.intercept("uiautomator", lambda call, _: dumps.append(1) or call.complain("could not get idle state.", 0))
    for _ in range(3):
        device.perform(Action("wait"))
        assert "idle state" in device.capture().warning
    assert len(dumps) == 1


def test_the_tree_is_read_while_waiting_and_again_if_the_screen_has_changed_since(served):
    device, dumps = served.open(still=0.3), served.record("uiautomator")
    device.perform(Action("open_app", app_name="Settings"))
    assert len(dumps) == 1 and "Display" in [e.text for e in device.capture().elements] and len(dumps) == 1
    device.perform(Action("navigate_back"))
    served.adb("shell", "monkey -p net.gsantner.markor 1")
    assert device.capture().package == "net.gsantner.markor" and len(dumps) == 3


def test_with_no_tree_a_look_counts_although_the_agent_has_gone_home(served):
    user = User(AndroidEnv("SystemWifiTurnOnVerify", served.open(elements=False), protocol="strict"))
    user.open("Settings").do(Action("navigate_home")).do(Action("status", goal_status="complete"))
    assert user.reward == 1


def test_a_check_of_the_last_screen_reads_the_tree_although_steps_do_not(served):
    assert User(AndroidEnv("ContactsNewContactDraft", served.open(elements=False))).solve().reward == 1


@pytest.mark.parametrize(
    ("agent", "traps", "is_read"),
    [("qwen3_vl", "none,loop", False), ("qwen3_vl", "none,grounding_error", True), ("android_world", "none", True)],
)
def test_an_evaluation_reads_the_tree_only_if_something_uses_it(antrap, served, agent, traps, is_read):
    dumps = served.record("uiautomator")
    giving_up = GIVE_UP if agent == "qwen3_vl" else 'Action: {"action_type": "status", "goal_status": "infeasible"}'
    with ModelServer(giving_up) as server:
        model = ["--agent", agent, "--model", "m", "--base-url", server.url, "--device", served.address]
        antrap("eval", *model, "--tasks", "SystemWifiTurnOn", "--traps", traps, "--attempts", 1)
    assert bool(dumps) == is_read and server.requests


def test_every_task_whose_verdict_reads_past_screens_gets_the_tree():
    names = task_names("builtin,user_centric,generated")
    own_rule = [name for name in names if type(find_task(name).instance(0)).passes is not TaskInstance.passes]
    assert own_rule and [name for name in own_rule if not reads_elements([], [name])] == []
