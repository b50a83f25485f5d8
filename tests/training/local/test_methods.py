"""Branching at the trap, adaptive mixing, refilling, corrections, and the budget of steps."""

import json
import sys
from collections import Counter
from statistics import fmean
from types import SimpleNamespace

import pytest

from antrap_gym import ConfigError
from antrap_gym.agents import Episode, Reply
from antrap_gym.cli.view import open_index
from antrap_gym.conditions.condition import parse_condition
from antrap_gym.viewer import episodes
from antrap_training import folders, load_experiment, train
from antrap_training.adaptive import Mixer
from antrap_training.branching import Prefix, branch_point
from antrap_training.local import checkpoint, grpo
from antrap_training.local.corrections import CorrectionTrainer
from antrap_training.run import parse_experiment
from tests.helpers import trapped

TASK = "ContactsAddFavorite"
SMALL = [f"tasks={TASK}", "pool_size=4", "policy.layers=1", "imitation.steps=120", "imitation.batch_size=16"]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """A policy that knows the task but wavers, so that its groups hold both outcomes."""
    folder = tmp_path_factory.mktemp("base")
    policy, trained_on = checkpoint.load(train(load_experiment(None, [*SMALL, "grpo.iterations=0"]), folder).policy)
    policy.norm.weight.data *= 0.6
    checkpoint.save(policy, trained_on, folder / "wavering")
    return folder / "wavering"


@pytest.fixture
def run(base, tmp_path, monkeypatch):
    """Trains, and returns the exposure, the lines of metrics, the groups played and the rows learned from."""
    played, learned = [], []
    roll_out, loss_of = grpo.roll_out, grpo.loss_of
    monkeypatch.setattr(grpo, "roll_out", lambda *given: played.append(roll_out(*given)) or played[-1])
    monkeypatch.setattr(grpo, "loss_of", lambda *given: learned.extend(given[1]) or loss_of(*given))

    def run(*overrides):
        trained = train(load_experiment(None, [*SMALL, f"init={base}", *overrides]), tmp_path)
        groups = [
            [SimpleNamespace(steps=one.steps, result=one.recorder.trajectory.result) for one in group]
            for batch in played
            for group in batch
        ]
        return trained, folders.read_lines(tmp_path / folders.METRICS), groups, learned

    return run


@pytest.mark.parametrize(
    ("trap", "at_step", "steps"),
    [
        ("external_interruption", 0, 0),
        ("context_disruption", 1, 1),
        ("visual_hallucination", 1, 1),
        ("intent_deviation", 1, 2),
        ("state_deadlock", 1, 2),
    ],
)
def test_the_branch_point_is_the_first_choice_that_a_trap_bears_on(trap, at_step, steps):
    episode = Episode(trapped(trap, TASK, at_step=at_step), seed=3)
    while not branch_point(episode):
        episode.advance(Reply(episode.android.solver_action()))
    assert branch_point(episode) == Prefix(steps, (trap,))


@pytest.mark.parametrize(("trap", "chosen_before"), [("external_interruption", 0), ("grounding_error", 1)])
def test_a_branched_group_shares_its_prefix_which_counts_once_and_is_not_learned(run, trap, chosen_before):
    trained, lines, groups, learned = run(f"trap={trap}", "grpo={branch: true, iterations: 2, groups: 6}")
    steps = episodes = fired = 0
    for group in groups:
        first = group[0].result
        prefix = first.steps - len(group[0].steps)
        steps += prefix + sum(len(trajectory.steps) for trajectory in group)
        episodes, fired = episodes + len(group), fired + len(first.traps)
        if len(group) > 1:
            assert len(group) == 8 and prefix == first.traps[0]["step"] + chosen_before
            assert all(t.result.traps == first.traps and t.result.steps == prefix + len(t.steps) for t in group)
            assert len({id(t.steps[0].state) for t in group}) == 1, "all go on from one state"
    mixed = [group for group in groups if len({t.result.success for t in group}) > 1]
    assert Counter(step for step, _ in learned) == Counter(step for g in mixed for t in g for step in t.steps)
    assert any(len(group[0].steps) < group[0].result.steps for group in mixed), "a prefix was left out of a loss"
    assert (trained.steps, trained.episodes, trained.traps) == (steps, episodes, {trap: fired})
    assert sum(line["branched"] for line in lines) * 6 == pytest.approx(sum(len(group) > 1 for group in groups))


def test_a_prefix_that_meets_no_trap_is_one_episode_and_teaches_nothing(run, base):
    trained, lines, _, _ = run("trap={loop: {probability: 0}}", "grpo={branch: true, iterations: 1, groups: 3}")
    assert (trained.episodes, trained.traps, lines[0]["branched"], lines[0]["no_signal"]) == (3, {}, 0, 1)
    assert trained.steps == pytest.approx(3 * lines[0]["length"])
    assert (trained.policy / "policy.safetensors").read_bytes() == (base / "policy.safetensors").read_bytes()


def test_later_traps_fire_in_each_rollout_of_a_branched_group(run):
    trap = "trap={visual_obscuration: {probability: 1, max_traps: 2, target: random_element}}"
    trained, _, (group,), _ = run(trap, "grpo={branch: true, iterations: 1, groups: 1}")
    later = sum(len(trajectory.result.traps) - 1 for trajectory in group)
    assert later > 1 and trained.traps == {"visual_obscuration": 1 + later}


def test_weights_follow_the_signal_over_the_users_own_and_keep_their_floor():
    trap = "trap={mixed: {traps: [loop, state_deadlock, type_mismatch], weights: [1, 3, 0]}}"
    experiment = load_experiment(None, [trap, "grpo.adaptive={memory: 2, floor: 0.2}"])
    mixer = Mixer(experiment)
    line = mixer.learn([("loop", True), ("state_deadlock", False), ("state_deadlock", False)])
    assert line["weights"] == pytest.approx({"loop": 0.25, "state_deadlock": 0.75})
    assert line["signal"] == {"loop": 0.75, "state_deadlock": 0.125}
    assert mixer.weights["loop"] == pytest.approx(0.2 * 0.25 + 0.8 * 2 / 3)
    assert Mixer(experiment, json.loads(json.dumps(line["signal"]))).weights == mixer.weights
    mixer.learn([("state_deadlock", False)] * 2000)
    assert mixer.weights["state_deadlock"] == pytest.approx(0.2 * 0.75)
    mixer.learn([("loop", False)] * 2000)
    assert mixer.weights == line["weights"], "with no signal anywhere, the user's weights hold"


def test_groups_go_to_the_subcategory_that_has_a_signal(run):
    # Nobody gets through this deadlock, so its groups all fail.
    members = "[{state_deadlock: {steps: 99}}, {visual_obscuration: {target: random_element}}]"
    trap = f"trap={{mixed: {{traps: {members}, at_step: 0, ensure_solvable: false}}}}"
    _, lines, _, _ = run(trap, "grpo={adaptive: {memory: 3}, iterations: 5, groups: 6, group_size: 4}")
    assert lines[0]["weights"]["state_deadlock"] == 0.5 and 0.1 < lines[-1]["weights"]["state_deadlock"] < 0.3
    assert sum(line["drawn"]["state_deadlock"] for line in lines[2:]) < 6
    for line in lines:
        assert line["traps"].get("visual_obscuration", 0) == 4 * line["drawn"]["visual_obscuration"]


def test_a_narrowed_condition_keeps_its_arguments_and_its_other_traps():
    mixed = {
        "traps": [{"loop": {"repeats": 1}}, "type_mismatch", "loop", "state_deadlock"],
        "without": "state_deadlock",
    }
    condition = parse_condition(["grounding_error", {"mixed": mixed}])
    assert condition.mixture == pytest.approx({"loop": 2 / 3, "type_mismatch": 1 / 3})
    assert condition.drawing("loop").kinds == {"grounding_error", "loop"}
    assert condition.drawing("loop").make_env(pixels=False, trap_seed=0).plan.traps[0].repeats == 1


def test_a_budget_of_steps_ends_with_the_iteration_that_reaches_it(run):
    trained, lines, _, _ = run("trap=loop", "grpo={steps: 150, groups: 2, group_size: 2}")
    assert trained.steps - lines[-1]["steps"] < 150 <= trained.steps


@pytest.mark.parametrize("refill", [1, 20])
def test_refilling_trains_on_a_full_batch_and_counts_all_that_was_played(run, refill):
    trained, (line,), groups, learned = run(f"grpo={{refill: {refill}, iterations: 1, groups: 4, group_size: 2}}")
    mixed = [group for group in groups if len({t.result.success for t in group}) > 1]
    assert len(groups) == line["groups"] > 4 and line["groups_trained"] == min(4, len(mixed))
    assert len(groups) == 8 if refill == 1 else sum(group in mixed for group in groups[:-4]) < 4 <= len(mixed)
    assert {step for step, _ in learned} == {step for group in mixed[:4] for t in group for step in t.steps}
    assert (trained.episodes, trained.steps) == (2 * len(groups), sum(len(t.steps) for g in groups for t in g))


@pytest.mark.parametrize("advantage", ["trajectory", "gigpo", "steps_to_go", "my_method:after_the_trap"])
def test_the_stored_groups_have_what_was_learned_from_and_open_in_the_viewer(run, own_method, advantage, tmp_path):
    keys = [f"grpo={{advantage: '{advantage}', iterations: 1, groups: 3, branch: true}}", "store_rollouts.groups=9"]
    _, (line,), groups, learned = run("trap=context_disruption", "reward={success: 1, steps: -0.01}", *keys)
    index, stored = open_index([tmp_path], False), []
    (listed,) = (index.training(key)["groups"] for key in index.trainings)
    for group, rollouts in zip(listed, groups, strict=True):
        pages = [episodes.page(index.listing(group["run"]), n)[0] for n in range(len(rollouts))]
        for page, rollout in zip(pages, rollouts, strict=True):
            assert (page["outcome"] == "success", page["steps"]) == (rollout.result.success, rollout.result.steps)
            assert all(shot["seen"] for shot in page["shots"]) and page["group"] == group["rollouts"]
            assert page["training"]["advantages"].count(None) == rollout.result.steps - len(rollout.steps)
        values = [value for page in pages for value in page["training"]["advantages"] if value is not None]
        stored += values if any(values) else []
    assert stored and sorted(stored) == sorted(value for _, value in learned)
    rows = [rollout for group in listed for rollout in group["rollouts"]]
    assert line["reward"] == pytest.approx(fmean(row["reward"] for row in rows)) and line["reward"] < line["success"]
    assert line["success"] == pytest.approx(fmean(row["outcome"] == "success" for row in rows))


def test_a_run_does_not_go_on_with_an_edited_reward(run, own_method):
    run("reward=my_method:no_repeats", "grpo={iterations: 1, groups: 1}")
    own_method.write_text(own_method.read_text().replace("0.1", "0.25"))
    del sys.modules["my_method"]
    with pytest.raises(ConfigError, match=r"my_method.py has changed"):
        run("reward=my_method:no_repeats", "grpo={iterations: 1, groups: 1}")


def test_corrections_raise_success_and_go_on_to_the_same_weights(base, tmp_path, monkeypatch):
    keys = [*SMALL, f"init={base}", "trap=context_disruption", "grpo.iterations=0"]
    experiment = load_experiment(None, [*keys, "corrections={steps: 1200, episodes: 32, updates: 12, batch_size: 16}"])
    trained = train(experiment, tmp_path / "whole")
    lines = folders.read_lines(tmp_path / "whole" / folders.METRICS)
    assert lines[0]["corrected"] > 0 and lines[-1]["success"] > lines[0]["success"] + 0.2
    assert trained.steps - lines[-1]["steps"] < 1200 <= trained.steps
    one_round = CorrectionTrainer._round
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(CorrectionTrainer, "_round", lambda self: 1 / 0 if self.step == 2 else one_round(self))
        train(experiment, tmp_path / "cut")
    resumed = train(experiment, tmp_path / "cut")
    assert len({(one.policy / "policy.safetensors").read_bytes() for one in (trained, resumed)}) == 1


def test_a_budget_takes_the_place_of_the_default_iterations_also_when_read_back():
    experiment = load_experiment(None, ["trap=mixed", "grpo={steps: 1000000, adaptive: true, branch: true}"])
    assert experiment.grpo.iterations is None and experiment.grpo.adaptive.floor == 0.2
    assert parse_experiment(experiment.model_dump(mode="json"), "") == experiment


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("grpo.branch=true", "needs a trap"),
        ("grpo.adaptive=true trap=loop", "nothing to weight in the condition loop"),
        ("grpo.adaptive=true trap=mixed+mixed", "nothing to weight"),
        ("grpo.adaptive.flor=0.1 trap=mixed", "Did you mean floor"),
        ("grpo.adaptive.floor=0 trap=mixed", "floor must be above 0"),
        ("grpo.adaptive=1 trap=mixed", "give true, false"),
        ("grpo.steps=100 grpo.iterations=5", "exactly one of iterations and steps"),
        ("grpo.iterations=null", "exactly one of iterations and steps"),
        ("init=runs/a imitation.trap=mixed", "either init or imitation.trap"),
        ("init=runs/a imitation.demos=runs/demos", "either init or imitation.demos"),
        ("grpo.advantage=gae", "unknown advantage 'gae'"),
        ("grpo.discount=0.5", "discount is for the advantage gigpo, not trajectory"),
        ("grpo.advantage=math:pi", "must be a function of .group, rewards."),
        ("grpo.refill=-1", "refill must be at least 0"),
        ("reward=dense", "unknown reward 'dense'"),
        ("reward=rewards/mine.py:f", "unknown reward .* module:function"),
        ("reward=not_there:f", "cannot import not_there"),
        ("reward=statistics:meen", "Did you mean mean"),
        ("reward.sucess=1", "Did you mean success"),
        ("reward.steps=-0.01", "giving up at once earns the most"),
        ("reward.success=1 reward.invalid=0.1", "invalid is a penalty, so its weight must be negative: -0.1"),
        ("reward.success=.inf", "success"),
        ("grpo.steps=0", "steps must be at least 1"),
    ],
)
def test_what_cannot_work_is_refused(overrides, message):
    with pytest.raises(ConfigError, match=message):
        load_experiment(None, overrides.split())
