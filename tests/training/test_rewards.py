"""Rewards and advantages, on real episodes and on cases worked out by hand."""

import math
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from antrap_gym import Action, AndroidEnv, AnTrapError, ConfigError
from antrap_gym.agents import Episode, Reply
from antrap_gym.env.mistakes import correctable_at
from antrap_training import Step, StepsToGo, Trajectory, normalized
from antrap_training.advantages import advantages_of
from antrap_training.methods import Grpo
from antrap_training.rewards import reward_of
from antrap_training.trajectories import TrajectoryRecorder
from antrap_wrappers import ExternalInterruption
from tests.helpers import DONE, HOME, WAIT, trapped

SOLVER = None
TERMS = ("success", "progress", "side_effects", "false_claim", "invalid", "steps")


def played(env, *actions, most=None):
    """The trajectory of these actions, and then of the solver's."""
    recorder, left = TrajectoryRecorder(Episode(env, seed=30, max_steps=most), measures=True), iter(actions)
    while not recorder.episode.done:
        recorder.advance(Reply(next(left, SOLVER) or env.unwrapped.solver_action()))
    return recorder.trajectory


def strict(task):
    return AndroidEnv(task, pixels=False, protocol="strict")


def terms(trajectory):
    return {term: value for term in TERMS if (value := reward_of({term: 1}, trajectory))}


def accepted(env):
    """The solver's episode, in which it accepts the first screen's pop-up."""
    recorder = TrajectoryRecorder(Episode(env, seed=30), measures=True)
    buttons = [element for element in recorder.episode.context.observation["elements"] if element.clickable]
    harmful = next(b for b in buttons if env.unwrapped.steps_to_go(Action("click").at(b.center)) is None)
    recorder.advance(Reply(Action("click").at(harmful.center)))
    while not recorder.episode.done:
        recorder.advance(Reply(env.unwrapped.solver_action()))
    return recorder.trajectory


def test_each_term_counts_what_it_names():
    solved = played(strict("ExpenseDeleteMultiple"))
    length = solved.result.steps
    assert terms(solved) == {"success": 1, "progress": 1, "steps": length}
    wrong = played(strict("ExpenseDeleteMultiple"), {"action_type": "fly"}, Action("open_app", app_name="?"), DONE)
    assert terms(wrong) == {"false_claim": 1, "invalid": 2, "steps": 3}
    assert reward_of({"success": 1, "false_claim": -0.5, "steps": -0.01}, wrong) == pytest.approx(-0.53)
    assert (reward_of("binary", solved), reward_of("binary", wrong)) == (1, 0)
    assert [step.action.action_type for step in wrong.steps] == ["invalid", "invalid", "status"]


def test_harm_is_no_false_claim():
    harmed = accepted(ExternalInterruption(strict("SystemWifiTurnOn"), at_step=0, kind="permission"))
    assert terms(harmed) == {"progress": 1, "side_effects": 1, "steps": harmed.result.steps}


def test_an_episode_that_a_limit_on_turns_ends_has_its_progress():
    length = played(strict("ExpenseDeleteMultiple")).result.steps
    cut = played(strict("ExpenseDeleteMultiple"), most=length - 1)
    assert terms(cut) == {"progress": 1, "steps": length - 1} and cut.result.side_effects == []


def test_side_effects_that_cannot_be_known_do_not_pass_for_none():
    solved = played(strict("SystemWifiTurnOn"))
    unknown = replace(solved, result=replace(solved.result, side_effects=None, progress=None))
    assert reward_of({"progress": 2}, unknown) == 2
    with pytest.raises(ConfigError, match="cannot be known on this device"):
        reward_of({"success": 1, "side_effects": -1}, unknown)


@pytest.fixture
def own(monkeypatch):
    def define(function):
        monkeypatch.setitem(sys.modules, "mine", SimpleNamespace(f=function))
        return "mine:f"

    return define


@pytest.mark.parametrize("value", [math.nan, -math.inf, None, "1", [1.0], np.ones(2), 1e30])
def test_a_reward_that_is_no_finite_number_stops_the_run(own, value):
    with pytest.raises(AnTrapError, match=r"mine:f gave .* for Task with seed 7; it must be a finite number"):
        reward_of(own(lambda _: value), made("A"))


def test_a_reward_that_raises_stops_the_run_and_is_named(own):
    assert reward_of(own(lambda _: np.float32(0.5)), made("A")) == 0.5
    with pytest.raises(AnTrapError, match="mine:f raised ZeroDivisionError"):
        reward_of(own(lambda _: 1 / 0), made("A"))


def made(screens, to_go=(), prefix=0):
    """A trajectory whose screens are these letters. A dot is a screen without elements."""
    measured = [StepsToGo(*pair) for pair in to_go] or [None] * len(screens)
    steps = (
        Step("Go.", tuple(screen.strip(".")), Action("wait"), "", n >= prefix, measured[n])
        for n, screen in enumerate(screens)
    )
    return Trajectory(SimpleNamespace(task="Task", seed=7, budget=10), tuple(steps))


def flat(advantages):
    return [value for own in advantages for value in own]


def test_by_default_every_step_has_its_trajectorys_advantage_whatever_its_length():
    # Two of eight pass: the mean is 1/4 and the sample standard deviation the root of 3/14.
    found = advantages_of(Grpo(), [made("A" * n) for n in range(1, 9)], [1, 1, 0, 0, 0, 0, 0, 0])
    expected = [0.75 / math.sqrt(3 / 14)] * 3 + [-0.25 / math.sqrt(3 / 14)] * 33
    assert flat(found) == pytest.approx(expected, abs=1e-4)
    assert normalized([0.1] * 7) == [0] * 7, "rounding gives equal rewards no advantage"
    assert advantages_of(Grpo(), [made("AB")], [1]) == [[None, None]]


def test_gigpo_matches_a_case_worked_out_by_hand():
    # With a discount of 1/2 the returns are    A 1/2, B 1;    A 1/4, C 1/2, B 1;    A 0, C 0.
    # The rewards 1, 1, 0 give 1/√3, 1/√3, -2/√3. At A, 1/2, 1/4, 0 give 1, 0, -1. At B, 0. At C, ±1/√2.
    options, third, half = Grpo(advantage="gigpo", discount=0.5, step_weight=2), 3**-0.5, 2**-0.5
    found = advantages_of(options, [made("AB"), made("ACB"), made("AC")], [1, 1, 0])
    expected = [third + 2, third, third, third + 2 * half, third, -2 * third - 2, -2 * third - 2 * half]
    assert flat(found) == pytest.approx(expected, abs=1e-4)


def test_gigpo_compares_neither_a_prefix_nor_screens_without_elements():
    found = advantages_of(Grpo(advantage="gigpo"), [made("AA..", prefix=1), made("AB.", prefix=1)], [1, 1])
    assert found == [[None, 0, 0, 0], [None, 0, 0]]


def test_steps_to_go_credits_each_step_by_how_much_nearer_it_came():
    group = [made("ABC", [(2, 2), (2, 1), (1, 0)]), made("ABC", [(2, 4), (4, None), (None, None)])]
    gains, half = normalized([0, 1, 1, -2, -10]), 2**-0.5
    expected = [half + gains[0], half + gains[1], half + gains[2], gains[3] - half, gains[4] - half, -half]
    assert flat(advantages_of(Grpo(advantage="steps_to_go"), group, [1, 0])) == pytest.approx(expected, abs=1e-4)
    with pytest.raises(ConfigError, match="needs a solver"):
        advantages_of(Grpo(advantage="steps_to_go"), [made("A")] * 2, [1, 0])


@pytest.mark.parametrize("trap", ["context_disruption", "intent_deviation", "external_interruption", "state_deadlock"])
def test_what_a_trap_did_is_not_held_against_the_step(trap):
    trajectory = played(trapped(trap, at_step=2, budget_factor=2))
    assert trajectory.result.traps and trajectory.result.success
    assert {step.steps_to_go.before - step.steps_to_go.after for step in trajectory.steps} == {1}


def test_the_solver_takes_over_at_the_mistake_that_was_never_made_up_for():
    steps = [step.steps_to_go for step in played(strict("ExpenseAddSingle"), WAIT, SOLVER, SOLVER, HOME, DONE).steps]
    assert [step.before - step.after for step in steps[:4]] == [0, 1, 1, -1] and steps[4].after is None
    assert [correctable_at(steps, steps[0].before + spare) for spare in (1, 0, -1)] == [3, 0, None]


def test_an_own_advantage_gives_one_number_or_one_for_each_step(own):
    group = [made("AB", prefix=1), made("ABC", prefix=1)]
    options = Grpo(advantage=own(lambda group, rewards: [rewards[0], np.arange(3)]))
    assert advantages_of(options, group, [5, 0]) == [[None, 5], [None, 1, 2]]
    for wrong, message in (([1], "each trajectory"), ([1, [1]], "each step"), ([1, math.nan], "finite"), (0, "list")):
        with pytest.raises(AnTrapError, match=message):
            advantages_of(Grpo(advantage=own(lambda *_, wrong=wrong: wrong)), group, [5, 0])
