"""AndroidWorld's own set-up and evaluators, on our phone over adb. Most of this is skipped unless it is installed."""

import ast
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from antrap_gym import AndroidEnv, ConfigError, DeviceError, task_names
from antrap_gym.catalog.android_world import workers
from antrap_gym.catalog.suites import find_task
from antrap_gym.cli import main
from antrap_gym.data import table
from antrap_gym.sim.apps.markor.skills import STORE as NOTES
from antrap_wrappers import ExternalInterruption
from tests.bridged import installed
from tests.helpers import DONE, User

NAMES = table("antrap_gym.catalog.android_world", "antrap236.yaml")


@installed
def test_goals_and_budgets_are_those_of_its_own_suite():
    script = (
        "from android_world import registry, suite_utils as u\n"
        "suite = u.create_suite(registry.TaskRegistry().get_registry('android_world'), seed=31)\n"
        "print([(name, task.goal, u._allocate_step_budget(task.complexity)) for name, (task,) in suite.items()])"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "0"}
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=environment, check=True)
    theirs = ast.literal_eval(output.stdout.splitlines()[-1])
    assert len(theirs) >= 116 and task_names("android_world") == [f"android_world/{name}" for name, *_ in theirs]
    for name, goal, budget in theirs:
        task = find_task(f"android_world/{name}")
        assert task.budget == budget
        assert task.instance(31).goal == goal or name == "MarkorCreateFolder"  # That one reads the host's clock.


@installed
def test_random_does_not_leak_between_threads_or_into_the_caller(serve):
    phones = [serve() for _ in range(3)]

    def set_up(phone, seed):
        with closing(AndroidEnv("android_world/MarkorDeleteNote", phone.address, pixels=False)) as env:
            return env.reset(seed=seed)[0]["goal"], NOTES.load(phone.machine.storage)

    random.seed(1)
    state = random.getstate()
    alone = [set_up(phones[0], seed) for seed in (1, 2, 3)]
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(set_up, phones, (1, 2, 3))) == alone
    assert random.getstate() == state and len({goal for goal, _ in alone}) == 3
    assert not any(NOTES.load(phone.machine.storage) for phone in phones), "closing tears the task down"


@installed
def test_it_is_judged_beneath_our_popup_and_half_a_task_earns_nothing(served):
    device = served.open()
    env = ExternalInterruption(AndroidEnv("android_world/SystemWifiTurnOnVerify", device), at_step=0, kind="permission")
    with closing(env):
        assert User(env).do(DONE).reward == 1
    with closing(AndroidEnv("android_world/TurnOffWifiAndTurnOnBluetooth", device)) as env:
        assert User(env).open("Settings").tap("Connected devices", "Use Bluetooth").do(DONE).reward == 0


@installed
def test_what_cannot_be_judged_is_an_error_and_never_a_zero(served):
    device = served.open()
    served.machine.packages.remove("com.arduia.expense")
    with pytest.raises(DeviceError, match=r"needs com\.arduia\.expense"):
        AndroidEnv("android_world/ExpenseAddSingle", device).reset()
    with pytest.raises(ConfigError, match="run through adb"):
        AndroidEnv("android_world/SystemWifiTurnOn").reset()
    with closing(AndroidEnv("android_world/MarkorCreateNote", device)) as env:
        user = User(env)
        served.listener.__exit__()
        with pytest.raises(DeviceError):
            user.do(DONE)


@installed
def test_an_evaluator_that_raises_at_the_agents_mess_is_a_failure_and_a_broken_provider_an_error(served):
    device = served.open()
    with closing(AndroidEnv("android_world/MarkorEditNote", device)) as env:
        user = User(env)
        NOTES.plant(served.machine.storage, [])
        assert user.do(DONE).reward == 0 and "No such file" in user.info["warning"]
    with closing(AndroidEnv("android_world/ContactsAddContact", device)) as env:
        user = User(env)
        served.intercept("content", lambda call, original: call.complain("Error while accessing provider:contacts", 0))
        with pytest.raises(DeviceError, match="accessing provider"):
            user.do(DONE)


@installed
def test_the_papers_suite_says_how_much_of_it_was_found(served, tmp_path, capsys):
    arguments = ["--suite", "antrap236", "--tasks", "SystemWifiTurnOn*", "--traps", "none", "--attempts", "1"]
    assert main(["eval", "--agent", "random", "--device", served.address, "--out", str(tmp_path), *arguments]) == 0
    assert f"suite antrap236 (found {len(task_names('antrap236'))} of the 237" in capsys.readouterr().out


def test_the_papers_list():
    assert [len(set(part)) for part in NAMES.values()] == [116, 121]


def test_without_it_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(workers, "find_spec", lambda name: None)
    with pytest.raises(ConfigError, match=r"not installed.*pip install"):
        workers.WorkerProcess()
