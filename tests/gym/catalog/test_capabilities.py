"""The capability levels: that they are complete, and that they agree with what the tasks and their solvers do."""

from collections import Counter, defaultdict
from importlib.resources import files

import pytest
import yaml

from antrap_gym import AndroidEnv, task_names
from antrap_gym.catalog.capabilities import Levels, levels
from antrap_gym.catalog.suites import find_task, paper_names
from antrap_gym.data import table
from tests.helpers import ROOT, User, some_tasks

LABELS = table("antrap_gym.catalog", "capabilities.yaml")
TASKS = [find_task(name) for name in task_names()]


def test_every_task_is_labelled_once_and_no_name_is_stale():
    suites = {name.partition("/")[0] for name in LABELS if "/" in name}
    assert set(LABELS) == {name for suite in ("builtin", *suites) for name in task_names(suite)}
    # Loading would let the later of two entries win.
    entries = yaml.compose(files("antrap_gym.catalog").joinpath("capabilities.yaml").read_text(encoding="utf-8"))
    assert len(entries.value) == len(LABELS)
    assert {level for name in LABELS for level in levels(name)} <= {1, 2, 3, 4}


def test_a_bridged_task_takes_its_counterparts_levels():
    assert all(levels(f"android_world/{name}") == Levels(*LABELS[name]) for name in paper_names("android_world"))
    # The paper's fork has a task of this name, which ours was not made after.
    assert "MarkorRenameNote" in paper_names("added") and levels("MarkorRenameNote")
    assert levels("android_world/MarkorRenameNote") is None


@pytest.mark.parametrize("name", ["goal", "errands/MarkorCreateNote", "android_world/", ""])
def test_other_tasks_have_none(name):
    assert levels(name) is None


def test_the_levels_agree_with_what_the_tasks_declare():
    for task in TASKS:
        level, instance = levels(task.name), task.instance(0)
        if task.needs_pixels:
            assert level.perception >= 2, task.name
        if level.perception == 3:
            assert task.needs_pixels or task.apps == ("Simple Draw Pro",), task.name
        if len(task.apps) > 1:
            assert min(level.understanding, level.decision, level.memory) >= 2, task.name
        if level.memory == 3 or level.understanding == 3:
            assert level.decision >= 2, task.name
        if level.memory == 3:
            assert instance.facts, task.name
        if task.satisfied:
            assert level.decision == 2, task.name
        if task.difficulty == "easy":
            assert level.memory <= 2 and level.understanding <= 2, task.name


def test_tasks_with_the_same_goal_are_as_hard_to_understand():
    by_goal = defaultdict(list)
    for task in TASKS:
        by_goal[task.instance(0).goal].append(levels(task.name).understanding)
    shared = [found for found in by_goal.values() if len(found) > 1]
    assert len(shared) >= 8 and all(len(set(found)) == 1 for found in shared)


@pytest.mark.parametrize("name", [name for name in some_tasks(40, "capabilities") if levels(name).action == 1])
def test_a_task_of_taps_alone_is_solved_without_typing_or_drawing(name):
    actions = User(AndroidEnv(name, pixels=False)).solve().actions
    assert not {action.action_type for action in actions} & {"input_text", "swipe"}


def test_the_page_has_the_present_counts():
    page = (ROOT / "docs/capabilities.md").read_text(encoding="utf-8")
    for scale in Levels._fields:
        counts = Counter(getattr(levels(task.name), scale) for task in TASKS)
        row = " | ".join([scale.capitalize(), *(str(counts[level]) for level in range(1, 5))])
        assert f"| {row} |" in page
