import json
import math
from collections import Counter
from random import Random
from statistics import fmean

import pytest
import torch

from antrap_gym import AndroidEnv, ConfigError
from antrap_gym.agents import Episode, Reply
from antrap_gym.catalog.installed import APPS
from antrap_gym.conditions.condition import parse_conditions
from antrap_gym.evaluation.options import EvalOptions
from antrap_gym.runs.statistics import difference, scores
from antrap_training import load_experiment, train
from antrap_training.experiment import DEFAULT_TASKS, Architecture
from antrap_training.instances import training_pool
from antrap_training.local import checkpoint
from antrap_training.local.grpo import clipped_loss, loss_of
from antrap_training.local.policies.elements.features import featurize
from antrap_training.local.policies.elements.policy import ElementsPolicy
from antrap_training.local.rollouts import SampledStep, roll_out
from antrap_training.trajectories import TrajectoryRecorder
from tests.helpers import run_evaluation, trapped

TINY = ["tasks=SystemWifiTurnOn", "pool_size=4", "imitation.steps=20", "grpo.iterations=2", "grpo.groups=2"]


@pytest.fixture
def policy():
    torch.manual_seed(0)
    torch.set_num_threads(1)
    return ElementsPolicy(Architecture(), [app.name for app in APPS])


def test_the_clip_stops_the_gradient_only_on_the_side_of_the_advantage():
    now = torch.tensor([1.5, 0.5, 1.5, 0.5]).log().requires_grad_()
    loss = clipped_loss(now, torch.zeros(4), torch.tensor([1.0, 1, -1, -1]), 0.2)
    loss.backward()
    assert loss.item() == pytest.approx(-(1.2 + 0.5 - 1.5 - 0.8) / 4)
    assert now.grad.tolist() == pytest.approx([0, -0.5 / 4, 1.5 / 4, 0])


def test_a_step_that_rollouts_share_counts_for_each(policy):
    features = featurize(Episode(AndroidEnv(pixels=False), seed=0).context, 3)
    step = SampledStep(features, *policy.sample([features], [1], Random(0))[0][0])
    rows = [(step, 2.0), *[(step, -2.0)] * 3]
    assert loss_of(policy, rows, 0.2).item() == pytest.approx(-(1 - 3) * 2 / 4, abs=1e-4)


def test_sampling_follows_the_probabilities_that_training_uses(policy):
    episode, batch = Episode(AndroidEnv("ContactsAddContact", pixels=False), seed=0), []
    for _ in range(3):
        batch.append(featurize(episode.context, 3))
        episode.advance(Reply(episode.android.solver_action()))
    for features, samples in zip(batch, policy.sample(batch, [3000] * 3, Random(0)), strict=True):
        moves, sampled = zip(*samples[:100], strict=True)
        assert policy.log_probability([features] * 100, moves).tolist() == pytest.approx(sampled, abs=1e-4)
        (_, log_probability), count = Counter(samples).most_common(1)[0]
        assert count / 3000 == pytest.approx(math.exp(log_probability), abs=0.025)
    assert any(move.start >= 0 for move in moves), "typing was among the moves"


@pytest.mark.parametrize("task", DEFAULT_TASKS)
def test_the_policys_moves_can_do_each_default_task(policy, task):
    for seed in range(10):
        episode = Episode(AndroidEnv(task, pixels=False), seed=seed)
        while not episode.done:
            features = featurize(episode.context, 3)
            move = policy.moves.move(episode.android.solver_action(), features)
            episode.advance(Reply(policy.moves.action(move, features)))
        assert episode.result.success


def test_shared_rollouts_are_what_separate_episodes_would_be(policy):
    def start():
        return Episode(trapped("external_interruption", "ContactsAddFavorite", at_step=1), seed=3, draw=2)

    groups = roll_out(policy, [TrajectoryRecorder(start(), measures=False) for _ in range(2)], 16, Random(0))
    assert [len(group) for group in groups] == [16, 16]
    assert len({trajectory.steps[0] for trajectory in groups[0]}) < 16, "some rollouts shared a step"
    for trajectory in groups[0] + groups[1]:
        alone = start()
        for step in trajectory.steps:
            assert step.state.elements == featurize(alone.context, 3).elements
            alone.advance(Reply(policy.moves.action(step.move, step.state)))
        assert alone.result == trajectory.recorder.trajectory.result


@pytest.mark.slow
def test_imitation_learns_a_task_and_grpo_learns_its_trap(tmp_path):
    overrides = ["tasks=ContactsAddFavorite", "trap=external_interruption", "pool_size=150", "policy.layers=1"]
    train(load_experiment(None, [*overrides, "imitation.steps=200", "grpo.iterations=25"]), tmp_path / "run")
    conditions = parse_conditions("none, external_interruption")
    base, final = (
        run_evaluation(
            checkpoint.agent_spec(tmp_path / "run" / name, name),
            ["ContactsAddFavorite"],
            conditions,
            EvalOptions(protocol="paired", instances=60, attempts=2),
            tmp_path / name,
        )
        for name in ("base", "final")
    )
    assert fmean(scores(base.condition_counts["none"].passed, fmean).values()) > 0.7
    assert (
        difference(*(scores(run.condition_counts["external_interruption"].passed, fmean) for run in (final, base))).low
        > 0
    )


def test_a_run_repeats_exactly_and_can_be_continued(tmp_path):
    for name in "ab":
        train(load_experiment(None, [*TINY, "trap=mixed"]), tmp_path / name)
    for file in ("metrics.jsonl", "final/policy.safetensors"):
        assert (tmp_path / "a" / file).read_bytes() == (tmp_path / "b" / file).read_bytes()
    train(load_experiment(None, [*TINY, f"init={tmp_path / 'a'}", "seed=1"]), tmp_path / "c")
    assert (tmp_path / "c/base/policy.safetensors").read_bytes() == (
        tmp_path / "a/final/policy.safetensors"
    ).read_bytes()
    assert len(checkpoint.load(tmp_path / "c")[1]) == 8
    metrics = [json.loads(line) for line in (tmp_path / "c/metrics.jsonl").read_text().splitlines()]
    assert [(line["phase"], line["trapped"]) for line in metrics] == [("grpo", 0)] * 2


def test_word_dropout_hides_words_and_nothing_else(tmp_path, policy):
    episode = Episode(env := AndroidEnv("ContactsAddContact", pixels=False), seed=0)
    episode.advance(Reply(env.solver_action()))
    features = featurize(episode.context, 3)
    before, rng = features.items.words.copy(), Random(0)
    thinned = [policy.with_words_hidden(features, rng) for _ in range(200)]
    assert (features.items.words == before).all()  # Screens are cached, and shared between examples.
    for part in ("items", "recent"):
        whole, left = getattr(features, part), [getattr(one, part) for one in thinned]
        assert all(((t.words == whole.words) | (t.words == 0)).all() and t.flags is whole.flags for t in left)
        assert fmean((t.words > 0).sum() / (whole.words > 0).sum() for t in left) == pytest.approx(0.5, abs=0.1)
    assert all(one.goal is features.goal for one in thinned)

    for share in (0, 1):
        train(load_experiment(None, [*TINY, f"imitation.word_dropout={share}"]), tmp_path / str(share))
    assert len({path.read_bytes() for path in tmp_path.glob("*/base/policy.safetensors")}) == 2


def test_a_checkpoint_is_never_scored_on_what_it_trained_on(tmp_path, policy):
    (instance,) = training_pool(["SystemWifiTurnOn"], 1, 0, 1)
    checkpoint.save(policy, [instance.fingerprint], tmp_path / "policy")
    agent = checkpoint.agent_spec(tmp_path / "policy", "it")
    with pytest.raises(ConfigError, match="was trained on"):
        run_evaluation(
            agent, [instance.task], parse_conditions("none"), EvalOptions(seed=instance.seed), tmp_path / "run"
        )


def test_a_damaged_checkpoint_is_named(tmp_path, policy):
    checkpoint.save(policy, [], tmp_path / "policy")
    (tmp_path / "policy/policy.safetensors").write_bytes(b"torn")
    with pytest.raises(ConfigError, match="damaged"):
        checkpoint.load(tmp_path / "policy")


def test_tasks_beyond_the_policy_are_named(tmp_path, caplog):
    train(load_experiment(None, [*TINY, "tasks=ContactsLookUpEmail,SystemWifiTurnOn"]), tmp_path)
    assert "ContactsLookUpEmail" in caplog.text and "SystemWifiTurnOn" not in caplog.text


@pytest.mark.parametrize("untaught", ["init={}", "held_out_tasks=ContactsLookUpEmail"])
def test_they_are_also_named_if_they_are_not_imitated(tmp_path, caplog, policy, untaught):
    checkpoint.save(policy, [], start := tmp_path / "policy")
    overrides = [*TINY, "tasks=ContactsLookUpEmail,SystemWifiTurnOn", "imitation.steps=1", "grpo.iterations=0"]
    train(load_experiment(None, [*overrides, "held_out=1", untaught.format(start)]), tmp_path / "run")
    assert "fail them: ContactsLookUpEmail\n" in caplog.text


def test_a_sweep_names_them_before_it_trains(antrap, tmp_path, caplog):
    (tmp_path / "s.yaml").write_text(
        "conditions: [none]\ntrain: {tasks: [ContactsLookUpEmail, SystemWifiTurnOn]}\n"
        "test: {suite: user_centric, tasks: [RefuseDoubleBooking, VagueAnnoyance]}"
    )
    said = antrap("sweep", "s.yaml", "--dry-run").err + caplog.text
    assert "fail them: ContactsLookUpEmail, user_centric/RefuseDoubleBooking\n" in said


def test_a_held_out_task_is_never_trained_on(tmp_path):
    overrides = [*TINY, "tasks=MarkorDeleteNote,SystemWifiTurnOn", "held_out_tasks=Markor*Note", "grpo.iterations=0"]
    policy = train(load_experiment(None, overrides), tmp_path).policy
    assert checkpoint.load(policy)[1] == {
        instance.fingerprint for instance in training_pool(["SystemWifiTurnOn"], 4, 0, 100)
    }
