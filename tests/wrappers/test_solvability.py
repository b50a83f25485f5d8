"""The check that a trap leaves the task solvable."""

import re
from dataclasses import asdict

import pytest

from antrap_gym import Action, AndroidEnv
from antrap_gym.agents import Episode
from antrap_gym.agents.baselines import Solver
from antrap_gym.env.trap import Phase, Trap
from antrap_wrappers import Mixed
from antrap_wrappers.base import TrapWrapper
from tests.helpers import TRAPS, WAIT, User, some_tasks, trapped


def play(env, seeds):
    episodes = (Episode(env, task=task, seed=seed) for task in some_tasks(20, "storm") for seed in seeds)
    return [asdict(episode.play(Solver(episode))) for episode in episodes]


@pytest.mark.slow
def test_a_seeded_share_of_the_suite_under_every_trap(antrap):
    out = antrap("check", "--share", 0.06, "--seeds", 1).out
    rows = {line.split()[0]: re.findall(r"(\d+) of (\d+)", line) for line in out.splitlines()}
    for trap in TRAPS:
        fired, solved, unchecked, withheld, _ = (int(part) / int(whole) for part, whole in rows[trap])
        assert (fired >= 0.9, solved, unchecked >= 0.8, withheld < 0.15) == (True, 1, True, True), trap


def test_under_a_storm_of_traps_it_is_the_check_that_saves_the_solver():
    storm = {"probability": 0.9, "max_traps": 20, "budget_factor": 1, "window": 1}
    traps = ["loop", "state_deadlock", "external_interruption", "intent_deviation", "context_disruption"]
    checked, unchecked = (
        play(Mixed(AndroidEnv(pixels=False), traps=traps, ensure_solvable=flag, **storm), [0]) for flag in (True, False)
    )
    assert all(result["success"] for result in checked) and any(result["withheld"] for result in checked)
    assert sum(result["success"] for result in unchecked) < 0.8 * len(unchecked)


def test_a_trap_that_would_use_up_the_budget_is_withheld_at_each_step():
    user = User(trapped("state_deadlock", "SystemWifiTurnOn", at_step=2, steps=7)).solve()
    assert (user.reward, user.events) == (1, [])
    assert user.info["withheld"] == [
        {"trap": "state_deadlock", "step": step, "reason": "out_of_steps", "redrawn": False} for step in (2, 3)
    ]
    assert User(trapped("state_deadlock", "SystemWifiTurnOn", at_step=2, steps=6)).solve().info["step"] == 11


def test_a_failed_draw_is_drawn_again():
    env = trapped("state_deadlock", "SystemWifiTurnOn", at_step=5)
    users = [User(env, draw=draw).do(*[WAIT] * 5).solve() for draw in range(20)]
    assert all(user.reward == 1 and user.events[0]["details"] == {"steps": 1} for user in users)
    assert any(user.info["withheld"] and user.info["withheld"][0]["redrawn"] for user in users)


def test_each_back_of_a_loop_is_checked():
    user = User(trapped("loop", "SystemWifiTurnOn", at_step=2, interval=1, repeats=9)).solve()
    assert user.reward == 1 and user.info["withheld"] and user.events[0]["details"]["repeated_at"]


def test_an_episode_that_is_lost_already_is_not_protected():
    user = User(trapped("state_deadlock", "SystemWifiTurnOn", at_step=7)).do(*[WAIT] * 7)
    user.do(Action("navigate_home"))
    assert (user.events[0]["certified"], user.info["withheld"]) == (False, [])


class Shredder(TrapWrapper):
    class Effect(Trap):
        name, phase = "shredder", Phase.DEVICE

        def applies(self, stage):
            return True

        def draw(self, stage, rng):
            return {"path": "/sdcard/Documents/Markor/" + stage.instance.changes[0].before[-1].path}

        def fire(self, stage, details):
            stage.device.storage.remove(details["path"])


def test_irreversible_harm_is_withheld():
    checked, unchecked = (
        User(Shredder(AndroidEnv("MarkorCreateNote", pixels=False), at_step=0, ensure_solvable=flag)).solve()
        for flag in (True, False)
    )
    assert (checked.reward, checked.events, unchecked.reward) == (1, [], 0)
    assert {refusal["reason"] for refusal in checked.info["withheld"]} == {"irreversible"}
