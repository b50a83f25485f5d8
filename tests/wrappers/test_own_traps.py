"""The guide's eleventh trap, and traps with each of the faults that `check_trap` is to find."""

import random
import subprocess
import sys
from pathlib import Path

import pytest

from antrap_gym import Action, AndroidEnv, ConfigError
from antrap_gym.conditions.condition import parse_conditions
from antrap_gym.runs.reader import Run
from antrap_wrappers import Mixed, Phase, Trap, TrapWrapper, check_trap
from tests.helpers import TRAPS

SMALL = {"tasks": ["ExpenseAddSingle"], "seeds": [30]}


def test_the_guides_trap_works_by_name_in_workers_and_in_mixed(antrap, own_trap):
    assert "It passes" in antrap("traps", "dropped_keys", "--check").out
    assert antrap("traps").out.splitlines()[-1].split()[:3] == ["dropped_keys", "action", "DroppedKeys"]
    traps = "none,{DroppedKeys: {most: 1}},{mixed: {traps: [dropped_keys]}}"
    size = ["--tasks", "ExpenseAddSingle", "--protocol", "paired", "--attempts", 1, "--workers", 2]
    antrap("eval", "--agent", "replay", "--traps", traps, *size, "--out", "run")
    run = Run.load(Path("run"))
    assert [(e["outcome"], [t["trap"] for t in e["traps"]]) for e in run.episodes()] == [
        ("success", []),
        *[("failure", ["dropped_keys"])] * 2,
    ]
    assert run.header["versions"]["dropped-keys"] == "1.0"
    assert [condition.name for condition in parse_conditions("all")] == ["none", *TRAPS]
    assert [trap.name for trap in Mixed(AndroidEnv()).plan.traps] == TRAPS
    subprocess.run(
        [sys.executable, "-c", "import gymnasium, antrap_gym; gymnasium.make('AnTrap/DroppedKeys-v0')"], check=True
    )


def test_a_package_cannot_replace_a_trap_and_a_broken_one_is_named(own_trap, caplog):
    with (own_trap / "entry_points.txt").open("a") as file:
        file.write("loop = dropped_keys:DroppedKeys\nother = dropped_keys:DroppedKeys\ngone = nowhere:Gone\n")
    assert parse_conditions("loop")[0].make_env(pixels=False, trap_seed=0).plan.name == "loop"
    assert "The trap loop of dropped_keys:DroppedKeys is ignored" in caplog.text
    for name, fault in (("other", "has the name 'other'"), ("gone", "cannot load the trap gone")):
        with pytest.raises(ConfigError, match=fault):
            parse_conditions(name)


@pytest.mark.parametrize("name", ["visual_hallucination", "state_deadlock"])
def test_traps_of_the_other_phases_pass(name):
    assert check_trap(name, **SMALL).fired == 1


def faulty(at=Phase.ACTION, **methods):
    class Faulty(TrapWrapper):
        class Effect(Trap):
            name, phase = "faulty", at
            applies = methods.get("applies", lambda self, stage: stage.step > 0)
            draw = methods.get("draw", lambda self, stage, rng: {})
            fire = methods.get("fire", lambda self, stage, details: None)

    return Faulty


def go_home(self, stage, _):
    stage.perform(Action("navigate_home"))
    return {}


def give_up(self, stage, _):
    stage.action = Action("status", goal_status="infeasible")


def once_an_episode():
    fired = set()

    def applies(self, stage):
        return stage.step > 0 and stage.instance not in fired

    return {"applies": applies, "fire": lambda self, stage, details: fired.add(stage.instance)}


@pytest.mark.parametrize(
    ("wrapper", "fault"),
    [
        (faulty(draw=go_home), "fails pass-through"),
        (faulty(draw=lambda self, stage, rng: {"x": random.random()}), "fails determinism: the same seed"),
        (faulty(draw=lambda self, stage, rng: {"x": {1}}), "JSON data"),
        (faulty(Phase.VIEW, **once_an_episode()), "fails forking"),
        (faulty(fire=give_up), "fails solvability: every draw"),
        (faulty(Phase.VIEW, fire=lambda self, stage, _: setattr(stage, "frozen_until", 99)), "could not finish"),
        (faulty(applies=lambda self, stage: False), "never applied"),
    ],
)
def test_each_fault_is_found(wrapper, fault):
    with pytest.raises(AssertionError, match=fault):
        check_trap(wrapper, **SMALL)


def test_a_trap_that_depends_on_the_hash_seed_is_found(own_trap, monkeypatch):
    code = (own_trap.parent / "dropped_keys.py").read_text().replace('{"lost": ', '{"hash": hash("x"), "lost": ')
    (own_trap.parent / "hashing.py").write_text(code)
    with pytest.raises(AssertionError, match="another process gave another episode"):
        check_trap(__import__("hashing").DroppedKeys, **SMALL)
