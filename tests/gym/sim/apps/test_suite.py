"""The suite as a whole."""

import pytest

from antrap_gym import AndroidEnv, ConfigError, task_names
from antrap_gym.catalog.installed import APPS
from antrap_gym.catalog.suites import find_task, paper_names, select_tasks
from antrap_gym.errors import UnsupportedError
from antrap_gym.sim.phone.phone import Phone
from tests.helpers import User

TASKS = [find_task(name) for name in task_names()]


def test_it_has_a_counterpart_of_each_of_androidworlds_tasks_and_120_more():
    theirs = set(paper_names("android_world"))
    assert len(theirs) == 116 and theirs <= set(task_names()) and len(set(task_names()) - theirs) >= 120
    assert {task.name for task in TASKS if task.satisfied} == {name for name in theirs if name.endswith("Verify")}


def test_its_make_up():
    assert len(APPS) >= 20 and {app.name for app in APPS} <= {app for task in TASKS for app in task.apps}
    assert sum(len(task.apps) > 1 for task in TASKS) >= 30 and sum(task.kind == "question" for task in TASKS) >= 40
    assert all((task.kind == "question") == bool(task.instance(0).answer) for task in TASKS)
    assert all(sum(task.difficulty == level for task in TASKS) >= 30 for level in ("easy", "medium", "hard"))


def test_forty_tasks_take_the_solver_fifteen_steps():
    env = AndroidEnv(pixels=False)
    assert sum(User(env, task=task.name).solve().info["step"] >= 15 for task in TASKS if task.budget >= 36) >= 40


def test_satisfied_tasks_are_kept_out_of_training():
    assert select_tasks("SystemWifi*", training=True) == ["SystemWifiTurnOff", "SystemWifiTurnOn"]
    with pytest.raises(ConfigError, match="kept out of training"):
        select_tasks("SystemWifiTurnOnVerify", training=True)


def test_a_phone_only_task_is_passed_over_or_refused_on_an_emulator():
    class Real(Phone):
        has_real_apps = True

    assert select_tasks("MarkorCreateNote*", device="adb:all") == ["MarkorCreateNote"]
    with pytest.raises(ConfigError, match="built-in phone only"):
        select_tasks("Browser*", device="adb:all")
    with pytest.raises(UnsupportedError, match="built-in phone only"):
        AndroidEnv("BrowserMaze", Real(APPS)).reset()


def test_the_markdown_list_has_every_task_under_its_app(antrap):
    page = antrap("tasks", "--format", "md").out
    assert all(f"| {task.name} |" in page for task in TASKS)
    assert page.index("### Markor") < page.index("| MarkorCreateNote |") < page.index("### OpenTracks")
