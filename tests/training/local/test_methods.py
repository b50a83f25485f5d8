"""Branching at the trap, adaptive mixing, and the budget of steps."""

import json

import pytest

from antrap_gym import ConfigError
from antrap_gym.agents import Episode, Reply
from antrap_gym.conditions.condition import parse_condition
from antrap_training import folders, load_experiment, train
from antrap_training.adaptive import Mixer
from antrap_training.branching import Prefix, branch_point
from antrap_training.local import checkpoint, grpo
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
    """Trains, and returns the exposure, the lines of metrics, the groups played and the groups learned from."""
    played, learned = [], []
    roll_out, loss_of = grpo.roll_out, grpo.loss_of
    monkeypatch.setattr(grpo, "roll_out", lambda *given: played.append(roll_out(*given)) or played[-1])
    monkeypatch.setattr(grpo, "loss_of", lambda *given: learned.extend(given[1]) or loss_of(*given))

    def run(*overrides):
        trained = train(load_experiment(None, [*SMALL, f"init={base}", *overrides]), tmp_path)
        groups = [group for batch in played for group in batch]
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
    assert any(len(group[0].steps) < group[0].result.steps for group in learned), "a prefix was left out of a loss"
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
        ("grpo.steps=0", "steps must be at least 1"),
    ],
)
def test_what_cannot_work_is_refused(overrides, message):
    with pytest.raises(ConfigError, match=message):
        load_experiment(None, overrides.split())
