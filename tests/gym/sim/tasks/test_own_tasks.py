"""The guide's package of tasks and an app."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest

from antrap_gym import AndroidEnv, ConfigError, authoring, task_names
from tests.helpers import ROOT, User

GUIDE = (ROOT / "docs/own-tasks.md").read_text()


@pytest.mark.slow
def test_the_guides_commands_pass(own_suite, antrap):
    check, evaluate = (shlex.split(line)[1:] for line in re.findall(r"^antrap .*", GUIDE, re.MULTILINE))
    assert "No faults" in antrap(*check, "--seeds", 2).out and Path("sheets/org.example.basket-1.png").exists()
    antrap(*evaluate, "--out", "run")
    (run,) = json.loads(antrap("report", "run", "--format", "json").out)["runs"]
    assert (run["suite"], run["tasks"], run["conditions"]["loop"]["mean"]["value"]) == ("errands", 3, 1)
    assert json.loads(Path("run/run.json").read_text())["versions"]["errands"] == "1.0"


def test_an_added_app_is_there_for_its_own_tasks_alone(own_suite):
    assert task_names("errands") == ["errands/AddItem", "errands/CountItems", "errands/EmptyNote"]
    env = AndroidEnv(pixels=False)
    alone = User(env, task="MarkorCreateNote").solve().digest()
    assert User(env, task="errands/AddItem").solve().reward == 1
    assert "unknown app" in User(env, task="MarkorCreateNote").open("Basket").info["error"]
    assert User(env, task="MarkorCreateNote").solve().digest() == alone


@pytest.mark.parametrize(
    ("target", "fault"), [("errands:GOODS", "must be a TaskList"), ("missing:TASKS", "cannot load the suite errands")]
)
def test_a_faulty_registration_is_named(own_suite, target, fault):
    (own_suite / "entry_points.txt").write_text(f"[antrap.suites]\nerrands = {target}\n")
    with pytest.raises(ConfigError, match=fault):
        task_names("errands")


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        (("a/b", "add", 10), "letters and digits"),
        (("A", "ad", 10), "Did you mean add"),
        (("A", "add", 9), "10 or more"),
    ],
)
def test_a_faulty_definition_is_named(arguments, fault):
    with pytest.raises(ConfigError, match=fault):
        authoring.TaskList().define(*arguments)


def test_a_task_must_check_something():
    with pytest.raises(ConfigError, match="checks nothing"):
        authoring.Instance("Do as you like.")


@pytest.mark.parametrize(
    ("right", "mistake", "fault"),
    [
        ("a.adding(BASKET, present, new)", "a.deleting(BASKET, present, [new])", "deleting takes a function"),
        ("a.adding(BASKET, present, new)", "a.updating(BASKET, present, new, new)", "updating takes a function"),
        ("a.adding(BASKET, present, new)", "[a.adding(BASKET, present, new)]", "after the goal come changes"),
        ("a.adding(BASKET, present, new)", "a.adding(BASKET, present, [new])", "essence"),
        ("a.adding(BASKET, present, new)", "a.adding(TABLE, present, new)", "app"),
        ("a.adding(BASKET, present, new)", "answer=3", "an answer is a Number"),
        ("a.adding(BASKET, present, new)", "a.keeping(BASKET, present), answer=a.Items('tea')", "a list"),
        ("a.adding(BASKET, present, new)", "a.keeping(BASKET, present), answer=a.Phrase(new)", "takes a text"),
        ("a.adding(BASKET, present, new)", "a.keeping(BASKET, present), answer=a.When()", "a date"),
        ("a.adding(BASKET, present, new)", "a.keeping(BASKET, present), answer=a.YesNo('no')", "True or False"),
        ("a.adding(BASKET, present, new)", "a.keeping(BASKET, present), answer=a.Number('3')", "an int"),
        ("return a.Instance(f'Add", "a.Instance(f'Add", "must return an Instance"),
        ("map(Item, rng.sample(GOODS, 5))", "map(Item, rng.sample(GOODS, 50))", "errands.py:"),
        ('pilot.fill("name", wanted.name)', 'pilot.fill("name", wanted.title)', "errands.py:"),
    ],
)
def test_check_gives_an_authors_mistake_a_fault_line(own_suite, antrap, monkeypatch, right, mistake, fault):
    (source := own_suite.parent / "errands.py").write_text(source.read_text().replace(right, mistake))
    monkeypatch.delitem(sys.modules, "errands", raising=False)
    options = ["--seeds", 1, "--traps", "none", "--steps"]
    out = antrap("check", "--suite", "errands", "AddItem", "CountItems", *options, status=1).out
    del sys.modules["errands"]
    lines = [line for line in out.splitlines() if line.startswith("FAULT")]
    assert "AddItem" in lines[0] and fault in lines[0]
