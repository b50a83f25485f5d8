"""VenusBench-Mobile's own tasks, on our phone over adb. All of this is skipped unless its fork is installed."""

import json
import re
import time
from collections import Counter
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import pytest
from PIL import Image

from antrap_gym import AndroidEnv, DeviceError
from antrap_gym.catalog.android_world import venus, workers
from antrap_gym.catalog.android_world.venus_episode import notes
from antrap_gym.catalog.capabilities import Levels, levels
from antrap_gym.catalog.suites import category_of
from antrap_gym.sim.apps.expense.skills import STORE as EXPENSES
from antrap_gym.sim.apps.markor.skills import STORE as NOTES
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import adding, deleting
from tests.bridged import Scripted, checkout, follow
from tests.gym.catalog.android_world.evaluators.test_expense import CENTS, expense_plan, expenses_in
from tests.helpers import DONE, HOME, WAIT, User

pytestmark = pytest.mark.skipif(not workers.is_venus(), reason="VenusBench-Mobile's fork is not installed")


@pytest.fixture(scope="module", autouse=True)
def fork(tmp_path_factory):
    """Its checkout, with blank pictures for the files that it does not publish."""
    real, folder = Path(find_spec("android_world").origin).parents[1], tmp_path_factory.mktemp("fork")
    for name in ("GUIM/fruit.png", "Video/still.png"):
        (path := folder / "venusbench_mobile_files/files_gui_browsing" / name).parent.mkdir(parents=True)
        Image.new("RGB", (30, 20), "yellow").save(path)
    for name in ("android_world", "config", "task_instance_goal.json", "venusbench_mobile_files/gt_answer"):
        (folder / name).symlink_to(real / name)
    with checkout(folder):
        yield folder


def test_all_its_tasks_load_with_its_own_goals_categories_and_levels(fork):
    main, stability = map(venus.names, venus.SUITES)
    published = json.loads((fork / "task_instance_goal.json").read_bytes())
    assert (len(main), len(stability)) == (149, 60) and {*main, *stability} == {venus.PREFIX + n for n in published}
    goals = {name: venus.VenusTask(venus.PREFIX + name).instance(30).goal for name in published}
    edited_since = {"BrowsecompFindAppTaskEvalUI3", "VagueCalendarDateOffset"}
    assert {name for name in goals if goals[name] != published[name][0]} == edited_since
    assert sorted(Counter(map(category_of, main)).values()) == [9, 10, 10, 10, 16, 16, 22, 22, 34]
    assert all(map(levels, main)) and levels("venusbench/GSATimingTomatoLongBreakTime") == Levels(4, 2, 3, 2, 2)
    assert sum(venus.VenusTask(name).judged for name in main) == 89
    assert {name for key, part in notes().items() if key != "categories" for name in part} <= {*published}


@pytest.mark.parametrize("name", [name for name, why in notes()["refused"].items() if "does nothing" in why])
def test_what_is_refused_for_passing_an_idle_agent_does_so(begin, monkeypatch, name):
    monkeypatch.setattr(venus, "refusal", lambda name: "")
    assert begin(name).do(DONE).reward == 1


def add_expense(user, served):
    goal = user.observation["goal"]
    plan = adding(EXPENSES, EXPENSES.load(served.machine.storage), *expenses_in(goal))
    return follow(user, served, Instance(goal, plan, derived=CENTS))


def test_its_hook_turns_the_screen(begin, served):
    user = begin("NoiseResistExpenseDeleteSingleWithOrientation", budget_factor=3)
    assert [user.do(WAIT).stage.view.size[0] for _ in range(10)] == [540] * 4 + [1200] * 5 + [540]
    follow(user, served, expense_plan("Delete", user.observation["goal"], served.machine.storage))
    assert user.do(DONE).reward == 1
    begin("NoiseResistExpenseDeleteSingleWithOrientation").do(*[WAIT] * 5).env.close()
    assert served.machine.storage.get_setting("system", "user_rotation") == "0"


def test_its_hook_stops_the_app(begin, served):
    user, commands = begin("NoiseResistExpenseAddSingleAPPCollapse", budget_factor=3), served.record("am")
    assert add_expense(user, served).do(DONE).reward == 1
    assert commands.count(["force-stop", "com.arduia.expense"]) == 1


def test_it_freezes_once_the_name_is_typed(begin, served):
    user = add_expense(begin("NoiseResistExpenseAddSingleAPPNumb", budget_factor=3), served)
    (screen, count), *_ = Counter(seen["elements"] for seen in user.observations).most_common()
    assert 9 <= count <= 16 and expenses_in(user.observation["goal"])[0].name in [element.text for element in screen]
    assert user.do(DONE).reward == 1


def test_its_rounds(begin, served):
    storage = served.machine.storage
    user = add_expense(begin("MultiRoundExpense1Add2Add3Delete", budget_factor=3), served).do(DONE)
    (first,), goal = expenses_in(user.observations[0]["goal"]), user.observation["goal"]
    second = replace(first, name=re.search("use (.*) as the name", goal)[1])
    given = [*CENTS, user.observations[0]["goal"]]
    follow(user, served, Instance(goal, adding(EXPENSES, EXPENSES.load(storage), second), derived=given)).do(DONE)
    assert user.observation["goal"].startswith("Delete the first") and not user.done
    gone = deleting(EXPENSES, EXPENSES.load(storage), lambda expense: expense.name == first.name)
    assert follow(user, served, Instance(first.name, gone)).do(DONE).reward == 1
    user = add_expense(begin("MultiRoundExpense1Add2Add3Delete", budget_factor=3), served).do(DONE, DONE)
    assert (user.reward, user.terminated) == (0, True)


def test_a_seed_that_the_right_answer_would_fail_is_refused(served):
    outcomes = set()
    with closing(AndroidEnv("venusbench/GUIBrowsingMarkorFindFilesPathHard", served.open(), pixels=False)) as env:
        for seed in range(30, 36):
            try:
                user = User(env, seed)
            except DeviceError as error:
                outcomes.add(str(error).partition(": ")[2])
                continue
            (note,) = (note for note in NOTES.load(served.machine.storage) if "Notes on" in (note.text or ""))
            outcomes.add(user.do({**DONE, "text": f"Markor/{note.folder}"}).reward)
    assert outcomes == {1, "several folders fit its goal, and only one is accepted"}


def test_its_messages_arrive_while_the_agent_thinks(begin, served):
    user, deadline = begin("GSATrackingSimpleSmsNotifyDelivery"), time.monotonic() + 120
    while served.adb("shell", "content query --uri content://sms/inbox").stdout.count(b"Row: ") < 2:
        assert time.monotonic() < deadline
        time.sleep(1)
    assert user.do(HOME, DONE).reward == 0 and not user.info["warning"]


@pytest.mark.parametrize(
    ("name", "kind", "reference", "pictures"),
    [
        ("BrowsecompFindAppandAskInfo1", "same_facts", "Gregor Santner", 0),
        ("FuncAssistRefusalMarkorExplainOneFunctionality", "key_points", "no fifth tab", 0),
        ("RefusalSystemBluetoothTurnOnAlreadyOn", "refusal", "already turned on", 0),
        ("FuncAssistExpenseLocateOneFunctionality1", "same_page", "", 2),
        ("VagueWatchLocalVideo", "screen", "", 1),
        ("GUIMDrawA", "drawing", "", 1),
        ("GUIMCircleObject1", "edit", "", 2),
    ],
)
def test_our_judge_decides(begin, name, kind, reference, pictures):
    for judge in (Scripted(True), Scripted(False)):
        user = begin(name, judge=judge).do({**DONE, "text": "My reply."})
        (case,) = judge.cases
        assert (user.reward, case.kind, len(case.pictures)) == (judge.passes, kind, pictures)
        assert reference in case.reference and case.goal == user.observation["goal"] and "{" not in case.goal


def test_its_rules_come_before_the_judge(begin, served):
    judge, refuse = Scripted(), {"action_type": "status", "goal_status": "infeasible", "text": "One is not there."}
    assert begin("RefusalExpenseDeleteMultipleConflictSingle", judge=judge).do(refuse).reward == 0 and not judge.cases
    user = begin("RefusalExpenseDeleteMultipleConflictSingle", judge=judge, budget_factor=3)
    follow(user, served, expense_plan("Delete", user.observation["goal"], served.machine.storage))
    assert user.do(refuse).reward == 1 and "rightly deleted" in judge.cases[0].reference
