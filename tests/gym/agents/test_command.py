"""`antrap eval --agent-command`, with agents that are processes and use the real adb client."""

import base64
import json
import re
import shlex
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil
import pytest
from PIL import Image

from antrap_gym import Action
from antrap_gym.agents import Episode, Reply
from antrap_gym.agents.command.typing_runs import SELECT_ALL, steps_of
from antrap_gym.cli.view import open_index
from antrap_gym.conditions.condition import parse_condition
from antrap_gym.devices.adb import ADB_KEYBOARD
from antrap_gym.devices.adb.server import PrivateServer
from antrap_gym.observations import Element
from antrap_gym.runs.files import read_lines
from antrap_gym.viewer import episodes
from tests.helpers import ROOT, TRAPS
from tests.served import Served

pytestmark = pytest.mark.slow

SCRIPTED = shlex.join([sys.executable, str(Path(__file__).with_name("scripted_agent.py")), "script.json"])
TASK, ROUNDS = "ExpenseAddSingle", "user_centric/RoundsShoppingList"
LOOK = "\nsubprocess.run(['adb', 'shell', 'wm', 'size'], capture_output=True)"


def lines(name, folder="run"):
    return [line for _, line in read_lines(Path(folder, f"{name}.jsonl"))]


@pytest.fixture
def run(antrap):
    def run(command, *more, task=TASK, traps="none", status=0):
        episode = ["--tasks", task, "--traps", traps, "--attempts", 1, "--out", "run"]
        return antrap("eval", "--agent-command", command, *episode, *more, status=status)

    return run


@pytest.fixture
def script(run):
    """Runs a script as one episode, and gives its line and its turns."""

    def script(steps, *more, **options):
        Path("script.json").write_text(json.dumps(steps))
        run(SCRIPTED, *more, **options)
        return lines("episodes")[0], lines("turns")[0]["turns"]

    return script


def python(code):
    Path("agent.py").write_text(f"import os, subprocess, sys, time\n{code}")
    return shlex.join([sys.executable, "agent.py"])


def commands(action, episode):
    """An action as adb agents send it."""
    kind, point, size = action.action_type, action.point, episode.context.screen
    if path := action.path(size):
        return ["input swipe {} {} {} {} 500".format(*path[0], *path[1])]
    if kind == "status":
        return [{"answer": action.text or ""}, 0 if action.goal_status == "complete" else 3]
    if kind == "open_app":
        return [f"monkey -p {episode.android.stage.device.find_app(action.app_name)} 1"]
    if kind == "long_press":
        return ["input swipe {0} {1} {0} {1} 1000".format(*point)]
    sent = ["input tap {} {}".format(*point)] if point else [f"input keyevent {action.key}"] if action.key else []
    if kind == "input_text":
        text = base64.b64encode(action.text.encode()).decode()
        sent += [f"ime set {ADB_KEYBOARD}", *["am broadcast -a ADB_CLEAR_TEXT"] * bool(action.clear_text)]
        sent += [f"am broadcast -a ADB_INPUT_B64 --es msg '{text}'"]
    return sent or ["look"]


def solved(task=TASK, trap="none"):
    """The solver's episode in this process, its frames, and the script that sends its actions."""
    episode = Episode(parse_condition(trap).make_env(pixels=True, trap_seed=42), task=task, seed=30, frames=0)
    frames, steps = [], []
    while not episode.done:
        frames.append(episode.context.observation["screenshot"])
        steps += ["look", *commands(action := episode.android.solver_action(), episode)]
        episode.advance(Reply(action))
    return episode, frames, steps


@pytest.mark.parametrize("trap", TRAPS)
def test_the_solvers_actions_get_the_same_frames_events_and_reward_as_in_process(script, trap):
    task = "ExpenseDeleteMultiple" if trap in ("type_mismatch", "grounding_error") else TASK
    episode, frames, steps = solved(task, trap)
    line, turns = script(steps, "--frames", "none", task=task, traps=trap)
    assert line["traps"] == json.loads(json.dumps(episode.result.traps)) != []
    assert (line["outcome"], line["steps"], line["side_effects"]) == ("success", episode.result.steps, [])
    assert [turn["action"] for turn in turns] == [turn.reply.action.to_dict() for turn in episode.context.history]
    seen = [re.search(r"saw (\w+)", turn["text"])[1] for turn in turns]
    assert all(
        np.array_equal(Image.open(f"{name}.png").convert("RGB"), f) for name, f in zip(seen, frames, strict=True)
    )


def test_it_works_in_front_of_an_adb_device_and_answers(script):
    episode, _, steps = solved("ContactsLookUpEmail")
    with PrivateServer() as server, ExitStack() as stack:
        served = Served(server, stack, (1080, 2400))
        line, turns = script(steps, "--device", served.address, task="ContactsLookUpEmail")
    assert line["outcome"] == "success" and turns[-1]["action"]["text"] == episode.android.stage.answer != ""


def test_an_agent_that_goes_around_its_endpoint_is_not_scored(run, antrap):
    assert "without using the adb server" in run(python(""), "--out", "phone", status=2).err
    with PrivateServer() as server, ExitStack() as stack:
        served = Served(server, stack, (270, 600))
        assert "without using the adb server" in run(python(""), "--device", served.address, status=2).err
        direct = [server.program, "-P", str(server.port), "-s", served.serial, "shell", "svc wifi enable"]
        Path("direct.py").write_text(f"""
import subprocess
from antrap_gym import Action
from antrap_gym.agents import Reply

class Direct:
    def act(self, context):
        subprocess.run({direct!r}, check=True)
        return Reply(Action("status", goal_status="complete"))
""")
        episode = ["--tasks", "SystemWifiTurnOn", "--traps", "loop", "--attempts", 1, "--device", served.address]
        assert "needs antrap eval --agent-command" in antrap("eval", "--agent", "direct:Direct", *episode, status=1).err


def test_only_the_screen_changes_the_phone_and_the_agents_files_are_its_own(script):
    note = "/sdcard/Documents/Markor/x.md"
    refused = ["svc wifi enable", "settings put global wifi_on 1", "settings get global wifi_on", "cmd wifi status"]
    refused += ["sqlite3 /sdcard/a.db .tables", "content query --uri content://sms", "pm clear net.gsantner.markor"]
    refused += ["am start -a android.intent.action.SENDTO -d sms:1", "am force-stop net.gsantner.markor", "wm size 9x9"]
    own = [f"mkdir -p {Path(note).parent}; echo hi > {note}", ["pull", note, "x.md"], f"ime set {ADB_KEYBOARD}"]
    own += [
        ["kill-server"],
        ["start-server"],
        ["wait-for-device"],
        ["devices", "-l"],
        ["root"],
        ["push", "x.md", "/sdcard"],
    ]
    looking = ["monkey -p net.gsantner.markor 1", "uiautomator dump /dev/tty", 0]
    line, turns = script([*refused, *own, *looking], task="SystemWifiTurnOn")
    statuses = re.findall(r"^status (\d+)", turns[0]["text"], re.MULTILINE)
    assert statuses[: len(refused)] == ["1"] * len(refused) and turns[0]["text"].count("refused, since") == len(refused)
    assert statuses[len(refused) :] == ["0"] * 9 and "cannot run as root" in turns[0]["text"]
    assert Path("x.md").read_text() == "hi\n"
    assert "net.gsantner.markor:id/" in turns[1]["text"] and "x.md" not in turns[1]["text"]
    assert (line["outcome"], line["claimed"], line["side_effects"], line["steps"]) == ("failure", True, [], 2)


def test_one_typing_is_one_step_and_a_third_look_is_a_wait(script):
    *_, steps = solved()
    opening = steps[: next(n for n, step in enumerate(steps) if "ime set" in str(step))]
    tap, clearing = opening[-1], ["input keyevent KEYCODE_MOVE_END", f"input keyevent {'67 ' * 30}"]
    typing = ["input text Tea", "input keyevent 62", "input text for%stwo", "look", "uiautomator dump", "look", "look"]
    _, turns = script([*opening, *typing, *clearing, "input text A", "input keyevent 66", "look", tap, "look", 3])
    x, y = map(int, tap.split()[2:])
    assert [turn["action"] for turn in turns[-5:]] == [
        {"action_type": "input_text", "x": x, "y": y, "text": "Tea for two"},
        {"action_type": "wait"},
        {"action_type": "input_text", "text": "A\n", "clear_text": True},
        {"action_type": "click", "x": x, "y": y},
        {"action_type": "status", "goal_status": "infeasible"},
    ]


def test_deleting_a_part_of_a_text_is_not_taken_for_emptying_it():
    field, delete = [Element("abc", "", (0, 0, 9, 9), editable=True, focused=True)], Action.pressing("KEYCODE_DEL")
    typing = Action("input_text", text="x")
    assert steps_of([delete, delete, typing], field) == [delete, delete, typing]
    assert steps_of([delete], []) == [delete] and steps_of([SELECT_ALL], field) == []
    for run in ([delete] * 3, [SELECT_ALL]):
        assert steps_of([*run, typing], field) == [Action("input_text", text="x", clear_text=True)]


def test_the_goal_is_one_argument_and_keys_are_not_stored(run, monkeypatch):
    goal = 'Say "a b", it\'s $(touch pwned) {goal}; `id`'
    monkeypatch.setattr("antrap_gym.agents.command.agent.instruction", lambda context: goal)
    monkeypatch.setenv("MY_API_KEY", "sk-from-the-environment")
    code = "import json; print(json.dumps([sys.argv[1:], os.environ['ANTRAP_GOAL'], os.environ['MY_API_KEY']]))"
    run(python(code + LOOK) + " --task {goal} --also={goal} --apikey sk-on-the-line")
    printed = json.loads(lines("turns")[0]["turns"][0]["text"])
    assert printed == [["--task", goal, f"--also={goal}", "--apikey", "[key]"], goal, "[key]"]
    assert not Path("pwned").exists() and "sk-on" not in Path("run/run.json").read_text()


def test_a_command_that_hangs_or_outlasts_its_budget_is_ended_with_its_children(run):
    child = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'], start_new_session={})"
    starting = f"print(os.getpid(), {child.format(True)}.pid, {child.format(False)}.pid, file=open('pids', 'a'))\n"
    run(python(starting + "time.sleep(600)"), "--timeout", 1)
    (line,) = lines("episodes")
    assert line["crash"] == "the agent took no step in 1 s" and line["outcome"] == "failure"
    run(python(starting + "while True: os.system('adb shell input keyevent 3')"), "--out", "busy")
    assert lines("episodes", "busy")[0]["steps"] == line["budget"]
    started = [psutil.Process(int(pid)) for pid in Path("pids").read_text().split() if psutil.pid_exists(int(pid))]
    _, alive = psutil.wait_procs(started, timeout=0.5)
    assert Path("pids").read_text().count("\n") == 4 and all(one.status() == "zombie" for one in alive)


def test_a_crash_is_played_again_and_then_is_a_failure_even_where_giving_up_would_pass(run):
    flaky = "if not os.path.exists('seen'): open('seen', 'w'); 1 / 0"
    run(python(flaky + LOOK))
    (line,) = lines("episodes")
    assert "crash" not in line and "ZeroDivisionError" in line["faults"][0]
    crashing = python("os.system('adb shell input keyevent 3'); sys.exit('no model')")
    assert "crashed in every play of 1 attempts" in run(crashing, "--out", "always", "--frames", "none").out
    index = open_index([Path("always")], False)
    page, frames = episodes.page(index.listing(*index.runs), 0)
    assert (page["outcome"], page["ending"], len(frames.shots)) == ("failure", "crashed", 2)


def test_five_crashes_in_a_row_stop_the_run_and_a_command_that_never_worked_leaves_no_score(run):
    stopped = run(python("sys.exit('no such model')"), "--attempts", 9, "--workers", 2, status=1).err
    assert "in 5 attempts in a row the agent exited with the status 1: no such model. None is stored" in stopped
    assert not Path("run/episodes.jsonl").exists()


def test_a_run_knows_when_a_module_beside_the_script_was_edited(run):
    Path("helper.py").write_text("")
    run(command := python("import helper" + LOOK), "--attempts", 2, "--workers", 2)
    Path("run/episodes.jsonl").write_text("")
    Path("helper.py").write_text("x = 1")
    assert "helper.py has changed" in run(command, "--attempts", 2, status=2).err


def test_each_round_starts_the_command_again_with_its_instruction(run):
    episode = Episode(parse_condition("none").make_env(pixels=False, trap_seed=42), task=ROUNDS, seed=30)
    rounds = [[]]
    while not episode.done:
        rounds[-1] += ["look", *commands(action := episode.android.solver_action(), episode)]
        rounds += [[]] if action.action_type == "status" else []
        episode.advance(Reply(action))
    Path("rounds.json").write_text(json.dumps(rounds))
    choosing = "json.load(open('rounds.json'))[os.environ['ANTRAP_GOAL'].count('Earlier instruction')]"
    code = (
        f"import json; open('script.json', 'w').write(json.dumps({choosing})); sys.exit(os.system({SCRIPTED!r}) >> 8)"
    )
    run(python(code), "--suite", "user_centric", "--frames", "none", task=ROUNDS)
    assert lines("episodes")[0]["outcome"] == "success" and len(lines("turns")[0]["rounds"]) == len(rounds) - 1 > 1


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("no-such-program {goal}", "there is no program 'no-such-program'"),
        ("sh -c 'echo {goal}'", "would run the goal as code"),
        ("echo {goal} | cat", "not run by a shell"),
        ("echo 'open", "cannot be split"),
    ],
)
def test_a_command_that_cannot_work_is_refused(run, command, message):
    assert message in run(command, status=2).err


def test_the_example_recovers_from_some_traps(run):
    command = shlex.join([sys.executable, str(ROOT / "examples/adb_agent.py"), "{goal}"])
    run(command, "--workers", 2, task="SystemWifiTurnOn,SystemWifiTurnOff", traps="none,context_disruption,loop")
    assert [line["outcome"] for line in lines("episodes")] == ["success"] * 6
