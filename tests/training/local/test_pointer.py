"""The pointer policy, and training on generated apps."""

from random import Random

import pytest
import torch

import antrap_gym
from antrap_gym.agents import Episode, Reply
from antrap_gym.env.android import AndroidEnv
from antrap_training import folders, load_experiment, train
from antrap_training.experiment import Architecture
from antrap_training.local import checkpoint
from antrap_training.local.policies import new_policy


@pytest.fixture(scope="module")
def policy():
    torch.manual_seed(0)
    return new_policy(Architecture(kind="pointer", width=16, layers=2))


def steps(task, seed=30):
    episode = Episode(AndroidEnv(pixels=False, protocol="strict"), task=task, seed=seed)
    while not episode.done:
        yield episode, (action := episode.android.solver_action())
        episode.advance(Reply(action))


@pytest.mark.parametrize("task", [*antrap_gym.task_names("generated"), "SystemWifiTurnOn", "ExpenseAddSingle"])
def test_its_moves_can_solve_the_task(policy, task):
    episode = Episode(AndroidEnv(pixels=False, protocol="strict"), task=task, seed=30)
    while not episode.done:
        state = policy.observe(episode.context)
        episode.advance(Reply(policy.to_action(policy.from_action(episode.android.solver_action(), state), state)))
    assert episode.result.success


def test_it_carries_a_text_that_is_neither_in_the_goal_nor_on_the_screen(policy):
    episode, typing = next((e, a) for e, a in steps("generated/CarryToRecord") if a.action_type == "input_text")
    context = episode.context
    assert typing.text not in context.goal + str(context.observation["elements"])
    assert policy.from_action(typing, policy.observe(context))
    forgetful = new_policy(Architecture(kind="pointer", width=16, history=0))
    assert forgetful.from_action(typing, forgetful.observe(context)) is None


def test_a_sampled_move_has_the_probability_that_training_gives_it_in_any_batch(policy):
    tasks = "generated/AddRecord", "generated/CountByChoice", "generated/CarryToNewRecord"
    states = [policy.observe(episode.context) for task in tasks for episode, _ in steps(task)]
    drawn = zip(states, policy.sample(states, [30] * len(states), Random(0)), strict=True)
    batch, moves, sampled = zip(*((state, *one) for state, own in drawn for one in own), strict=True)
    assert any(move.end >= 0 for move in moves) and any(move.source >= 0 > move.end for move in moves)
    with torch.no_grad():
        assert policy.log_probability(batch, moves).tolist() == pytest.approx(sampled, abs=1e-4)
    assert all(policy.to_action(move, state).action_type for state, move in zip(batch, moves, strict=True))


def test_it_learns_on_generated_apps_under_a_mix_and_reports_keep_unseen_apps_apart(tmp_path):
    keys = ["suite=[generated, builtin]", "tasks=ChangeSetting,SystemWifiTurnOn", "pool_size=120", "held_out=10"]
    keys += ["policy.width=24", "imitation={steps: 220, batch_size: 12, learning_rate: 0.008}"]
    keys += ["mix={none: 1, restyled+loop: 1}", "grpo={iterations: 1, groups: 6, group_size: 2, learning_rate: 1.0e-5}"]
    trained = train(load_experiment(None, keys), tmp_path / "run")
    assert checkpoint.load(trained.policy)[0].architecture.kind == "pointer"
    line = folders.read_lines(tmp_path / "run" / folders.METRICS)[-1]
    assert line["by_condition"].keys() == {"none", "loop+restyled"} and line["traps"].keys() == {"loop"}
    tasks = "ChangeSetting,SystemWifiTurnOn,SystemWifiTurnOff,CheckOut"
    options = {"tasks": tasks, "traps": "none", "instances": 10, "attempts": 1, "temperature": 0}
    report = antrap_gym.evaluate(
        agent=str(trained.policy), suite=["generated", "builtin"], out=tmp_path / "e", **options
    )
    scores = {name: own.mean.value for name, own in report.runs[0].conditions["none"].by_novelty.items()}
    assert len(scores) == 4 and scores["unseen apps"] >= 0.4 and scores["unseen tasks in unseen apps"] == 0
