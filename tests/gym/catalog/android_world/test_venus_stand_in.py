"""The bridge to VenusBench-Mobile, against a small package that is shaped like its fork."""

import json
import time
from pathlib import Path

import pytest
from PIL import Image

from antrap_gym import AndroidEnv, ConfigError, DeviceError, task_names
from antrap_gym.catalog.android_world import venus, workers
from antrap_gym.catalog.capabilities import Levels, levels
from antrap_gym.catalog.suites import category_of, find_task, select_tasks
from antrap_gym.runs.files import read_lines
from tests.bridged import Scripted, checkout
from tests.helpers import DONE, HOME, WAIT
from tests.judged_suite import flags, judge_server
from tests.model_server import GIVE_UP, ModelServer

METADATA = [{"task_name": "RefusalReply", "difficulty": "hard", "ability": {"m": 1, "a": 2, "d": 3, "u": 4, "p": 2}}]
FILES = {
    "android_world/__init__.py": "",
    "android_world/registry.py": Path(__file__).with_name("stand_in_registry.py").read_text(),
    "android_world/task_metadata.json": json.dumps(METADATA),
    "android_world/gt_answer/gt.yaml": "{page: {type: image, value: x/red.png}, lost: {type: image, value: lost.png}}",
    "android_world/policy/verification.py": "raise SystemExit('its own judges must never be loaded')",
    "android_world/env/adb_utils.py": "get_adb_activity = change_orientation = end_call_if_active = lambda *a: None",
    "android_world/env/android_world_controller.py": (
        "class A11yMethod: UIAUTOMATOR = 1\ndef AndroidWorldController(calls, a11y_method): return calls"
    ),
    "android_env/__init__.py": "",
    "android_env/components/errors.py": "AdbControllerError = RuntimeError",
    "android_env/components/adb_call_parser.py": (
        "class AdbCallParser:\n    def __init__(self, adb): self.parse = adb.execute_command"
    ),
    "config.py": "config = {'local_paths': dict(pictures='./art', gt_locating_screenshot='./art', absent='./absent')}",
    "art/more/note.txt": "nested",
}
INFEASIBLE = {**DONE, "goal_status": "infeasible"}


@pytest.fixture(scope="module", autouse=True)
def _stand_in(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fork")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    Image.new("RGB", (30, 20), "red").save(folder / "art/red.png")
    with checkout(folder):
        yield


def setting(served, name):
    return served.machine.storage.get_setting("global", name)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_tasks_have_categories_levels_and_marks(antrap):
    assert task_names("venusbench_stability") == ["venusbench/MultiRoundCount", "venusbench/MultiRoundCountCHS"]
    assert "venusbench/MultiRoundCountCHS" not in task_names("venusbench")
    task = find_task("venusbench/RefusalReply")
    assert (task.judged, task.budget, task.difficulty, category_of(task.name)) == (True, 20, "hard", "conflict")
    assert levels(task.name) == Levels(2, 4, 3, 2, 1) and levels("venusbench/MultiRoundCount") is None
    assert "13 of the fork's 16 tasks can be scored" in antrap("tasks", "--suite", "venusbench").out


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("RefusalFilesDeleteFileConflict1", "passes an agent that does nothing"),
        ("GUIBrowsingLostFiles", "absent, which is missing or empty"),
        ("FuncAssistLostPage", "lost.png, which is missing"),
    ],
)
def test_patterns_pass_over_what_cannot_be_scored_and_a_name_is_told_why(name, reason):
    assert f"venusbench/{name}" not in select_tasks("all", "venusbench")
    with pytest.raises(ConfigError, match=reason):
        select_tasks(f"Multi*,{name}", "venusbench")
    with pytest.raises(ConfigError, match=reason):
        AndroidEnv(f"venusbench/{name}")


def test_training_passes_over_judged_tasks_and_refuses_one_by_name():
    kept = [name.removeprefix("venusbench/") for name in select_tasks("all", "venusbench", training=True)]
    assert kept == ["GSATicker", "MultiRoundCount", "NoiseResistCall", "NoiseResistHook"]
    with pytest.raises(ConfigError, match="GUIMDraw needs a model judge"):
        select_tasks("GSATicker,GUIMDraw", "venusbench", training=True)


def test_the_hook_runs_before_each_capture_and_a_freeze_drops_actions(begin, served):
    user = begin("NoiseResistHook")
    assert setting(served, "hook_step") == "0" and "Connected devices" not in user.do(WAIT).texts
    assert ["Connected devices" in user.do(HOME).texts for _ in range(4)] == [True, True, True, False]
    assert setting(served, "hook_step") == "5"
    assert user.observation["goal"] == "Drawn as it loads: 0.8444218515250481"


def test_a_task_with_calls_is_refused_before_it_starts_without_a_console(begin):
    with pytest.raises(DeviceError, match="needs an emulator's console"):
        begin("NoiseResistCall")


def test_rounds(begin, served):
    user = begin("MultiRoundCount").do(*({**DONE, "text": text} for text in "012"))
    assert [seen["goal"] for seen in user.observations] == ["Say 0.", "Say 1.", "Say 2.", "Say 2."]
    assert (user.reward, user.terminated, setting(served, "torn_down")) == (1, True, None)
    user = begin("MultiRoundCount").do({**DONE, "text": "0"}, {**DONE, "text": "0"})
    assert (user.reward, user.terminated, setting(served, "torn_down")) == (0, True, "1")
    assert begin("MultiRoundCount").do({**INFEASIBLE, "text": "0"}).terminated


def test_a_tasks_thread_runs_while_the_agent_thinks_and_ends_with_its_episode(begin, served):
    user = begin("GSATicker")
    first = int(setting(served, "ticker") or 0)
    until(lambda: int(setting(served, "ticker") or 0) > first + 2)
    assert user.do(WAIT, DONE).reward == 1
    user, last = begin("MultiRoundCount"), setting(served, "ticker")
    user.do(*[WAIT] * 5)
    assert setting(served, "ticker") == last


@pytest.mark.parametrize(
    ("name", "kind", "sizes"),
    [
        ("RefusalReply", "refusal", []),
        ("FuncAssistReply", "key_points", []),
        ("BrowsecompReply", "same_facts", []),
        ("FuncAssistPage", "same_page", [20, 1200]),
        ("VagueGraphFunction", "screen", [1200]),
        ("VagueScreen", "screen", [1200]),
        ("GUIMDraw", "drawing", [1200]),
        ("GUIMEdit", "edit", [20, 1200]),
    ],
)
def test_each_of_its_judges_is_one_of_ours(begin, served, name, kind, sizes):
    judge = Scripted(passes=len(name) % 2 == 0)
    user = begin(name, judge=judge).do({**DONE, "text": "__import__('os')"})
    (case,) = judge.cases
    assert (user.reward, case.kind, case.goal) == (judge.passes, kind, user.observation["goal"])
    assert [len(picture) for picture in case.pictures] == sizes
    assert (case.reference, case.reply) == (("", "") if sizes else ("It is shut.", "__import__('os')"))
    assert not sizes or (case.pictures[-1] == user.stage.view.draw()).all()
    assert kind != "edit" or served.machine.storage.read("/sdcard/Pushed/art/more/note.txt") == b"nested"


def test_the_judge_is_asked_only_once_the_rules_have_passed(begin):
    judge = Scripted()
    assert begin("RefusalReply", judge=judge).do({**DONE, "text": "against the rules"}).reward == 0
    assert begin("FuncAssistReply", judge=judge).do({**INFEASIBLE, "text": "No."}).reward == 0 and not judge.cases
    assert begin("RefusalReply", judge=judge).do({**INFEASIBLE, "text": "No."}).reward == 1
    with pytest.raises(DeviceError, match="a way that the bridge does not know"):
        begin("VagueNovelJudge", judge=judge).do({**DONE, "text": "No."})


def test_a_failing_judge_is_an_error_that_can_be_judged_again(antrap, served):
    answer = '<tool_call>\n{"name": "mobile_use", "arguments": {"action": "answer", "text": "Shut."}}\n</tool_call>'
    run = "eval", "--suite", "venusbench", "--tasks", "RefusalReply", "--traps", "none", "--attempts", 1
    with ModelServer(answer, GIVE_UP) as model, judge_server(garbles=["It is shut."]) as judge:
        agent = "--agent", "qwen3_vl", "--model", "m", "--base-url", model.url
        antrap(*run, *agent, *flags(judge), "--device", served.address, "--out", "a", status=1)
    with judge_server() as judge:
        antrap("judge", "a", "--out", "b", *flags(judge))
    assert [line["outcome"] for out in "ab" for _, line in read_lines(Path(out, "episodes.jsonl"))] == [
        "error",
        "success",
    ]
    header = json.loads(Path("b/run.json").read_text())
    assert header["task_levels"] == {"venusbench/RefusalReply": [2, 4, 3, 2, 1]}
    assert header["task_categories"] == {"venusbench/RefusalReply": "conflict"}


def test_without_the_fork_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(workers, "find_spec", lambda name: None)
    monkeypatch.setattr(venus, "_survey", venus._survey.__wrapped__)
    with pytest.raises(ConfigError, match=r"not installed.*pip install -e"):
        task_names("venusbench")


def test_a_device_that_fails_the_thread_is_an_error(begin, served):
    """It comes last, because it ends the worker, and a new one takes seconds to start."""
    user = begin("GSATicker")
    served.intercept("content", lambda call, original: call.complain("Error while accessing provider:sms", 0))
    until(lambda: not user.stage.instance._listener.is_alive())
    with pytest.raises(DeviceError, match="accessing provider"):
        user.do(INFEASIBLE)
