"""Imitation and GRPO from one command, for the families that have no tiny preset."""

import shutil

import pyarrow.parquet as pq
import pytest
import torch
from safetensors.torch import load_file

from antrap_gym.agents.saved_prompting import read_prompting
from antrap_gym.cli.view import open_index
from antrap_gym.viewer import episodes
from antrap_training import load_experiment, normalized, train
from antrap_training.demos.recording import record
from antrap_training.folders import Trained
from antrap_training.verl import imitation
from antrap_training.verl.config import build, encoder_settings
from antrap_training.verl.tokens import Encoder
from tests.verl.conftest import running_cluster
from tests.verl.helpers import SMOKE, lines
from tests.verl.models import DIALECTS, save_model

STEPS = 70
OVERRIDES = [
    *("tasks=CameraTakePhoto", "trap=context_disruption", "validation.every=0", "max_turns=5", "grpo.updates=1"),
    "protocol=paired",  # Under strict the trap always bites, and a model so briefly taught would never pass.
    f"imitation={{steps: {STEPS}, batch_size: 8, learning_rate: 0.004}}",
    "verl.actor_rollout_ref.actor.ppo_micro_batch_size_per_gpu=4",
]


def experiment_for(family, folder, *more):
    """Its model has random weights, and tokens that make the solver's replies short."""
    folder.mkdir()
    prompting = [f"prompting.dialect={DIALECTS[family]}", f"prompting.images={0 if family == 'llama' else 1}"]
    experiment = load_experiment(SMOKE, [f"model={folder}", *prompting, *OVERRIDES, *more])
    steps = record(imitation.demo_config(experiment, experiment.imitation).specs()[0], experiment.prompting).steps
    save_model(family, folder, [text for s in steps for text in (s.reply.text, *(m.text for m in s.request))] * 3)
    return experiment


def check(experiment, folder):
    losses, steps = (
        [line["loss"] for line in lines(folder / "metrics.jsonl", "imitation")],
        lines(folder / "metrics.jsonl"),
    )
    assert len(losses) == STEPS and losses[-1] < losses[0] / 10
    assert [line["step"] for line in steps] == [1, 2] and all(line["log_prob_gap"] < 2e-4 for line in steps)
    assert any(line["no_signal"] < 1 and line["gradient_norm"] > 0 for line in steps)
    assert all((line["rows_with_advantage"] > 0) == (line["no_signal"] < 1) for line in steps)
    before, after = (load_file(folder / name / "model.safetensors") for name in ("base", "final"))
    assert before.keys() == after.keys() and not all(torch.equal(before[name], after[name]) for name in before)
    exported = Encoder.load(encoder_settings(build(experiment, folder)) | {"path": str(folder / "final")})
    assert (
        exported.sees == experiment.prompting.needs_pixels and read_prompting(folder / "final") == experiment.prompting
    )


def test_a_model_imitates_and_then_learns_from_rewards(tmp_path):
    train(experiment := experiment_for("glm4v", tmp_path / "model", "grpo.advantage=gigpo"), tmp_path / "run")
    check(experiment, tmp_path / "run")


def test_the_guides_own_reward_advantage_and_dialect_are_trained_with(own_method, tmp_path):
    own = ["reward=my_method:no_repeats", "grpo.advantage=my_method:after_the_trap", "grpo.refill=1"]
    own += ["prompting.dialect=my_method:LastSteps", "prompting.images=2", "store_rollouts={every: 1, groups: 99}"]
    train(experiment := experiment_for("qwen3_5", tmp_path / "model", *own), run := tmp_path / "run")
    check(experiment, run)
    index, rewards, before_traps = open_index([run], False), [], 0
    (groups,) = (index.training(key)["groups"] for key in index.trainings)
    for listing in (index.listing(group["run"]) for group in groups):
        pages = [episodes.page(listing, number)[0] for number in listing.rows]
        own_rewards = [page["training"]["reward"] for page in pages]
        for page, line, value in zip(pages, listing.episodes(), normalized(own_rewards), strict=True):
            first = line["traps"][0]["step"] if line["traps"] else 0
            expected = [value / 5] * first + [value] * (page["steps"] - first)
            assert page["training"]["advantages"] == pytest.approx(expected, abs=1e-5)
            assert "stored as the episode was played" in page["source"] and page["turns"][0]["text"]
            before_traps += bool(first and value)
        rewards += own_rewards
    rollouts, steps = lines(run / "rollouts.jsonl"), lines(run / "metrics.jsonl")
    assert before_traps and sorted(rewards) == sorted(line["reward"] for line in rollouts)
    assert len(groups) == sum(step["groups"] for step in steps) and Trained.load(run).episodes == len(rollouts)
    successes = sum(line["outcome"] == "success" for line in rollouts)
    assert sum(step["success"] * step["episodes"] for step in steps) == pytest.approx(successes)
    assert "Before your last action:" in str(pq.read_table(run / "demos/train.parquet")["turns"].to_pylist())


def test_a_text_only_model_is_trained_across_two_nodes(tmp_path):
    with running_cluster(gpus=1, nodes=2) as address:
        experiment = experiment_for("llama", tmp_path / "model", f"cluster={address}", "verl.trainer.nnodes=2")
        train(experiment, tmp_path / "run")
    check(experiment, tmp_path / "run")
    assert len(list((tmp_path / "run/checkpoints/global_step_2/actor").glob("model_world_size_2_rank_*.pt"))) == 2


def test_each_group_on_generated_apps_draws_its_condition_from_the_mix(tmp_path):
    keys = [
        "suite=generated",
        "tasks=ChangeSetting",
        "generated.apps=2",
        "trap=none",
        "mix={none: 1, restyled+loop: 1}",
    ]
    keys += ["imitation.steps=2", "max_turns=2", "grpo={iterations: 1, groups: 8, group_size: 2, updates: 1}"]
    train(experiment_for("llama", tmp_path / "model", *keys), tmp_path / "run")
    rollouts, (step,) = lines(tmp_path / "run/rollouts.jsonl"), lines(tmp_path / "run/metrics.jsonl")
    drawn = {(line["group"], line["condition"]) for line in rollouts}
    assert len(drawn) == 8 and {name for _, name in drawn} == step["by_condition"].keys() == {"none", "loop+restyled"}
    assert len({line["seed"] // 2**32 for line in rollouts}) == 2


def test_an_imitation_that_was_cut_off_goes_on_from_its_checkpoint(tmp_path, monkeypatch):
    experiment, folder = experiment_for("idefics3", tmp_path / "model"), tmp_path / "run"
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(imitation, "export", lambda *_: 1 / 0)
        train(experiment, folder)
    # As if it had stopped just before its last checkpoint.
    checkpoints, earlier = folder / "imitation/checkpoints", STEPS * 4 // 5
    shutil.rmtree(checkpoints / f"global_step_{STEPS}")
    (checkpoints / "latest_checkpointed_iteration.txt").write_text(str(earlier))
    first, recorded = lines(folder / "metrics.jsonl", "imitation"), (folder / "demos/train.parquet").stat().st_mtime_ns

    train(experiment, folder)

    check(experiment, folder)
    again = lines(folder / "metrics.jsonl", "imitation")
    assert [line["step"] for line in again] == list(range(1, STEPS + 1))
    assert [line["loss"] for line in again] == pytest.approx([line["loss"] for line in first], rel=1e-3)
    assert (folder / "demos/train.parquet").stat().st_mtime_ns == recorded and not (folder / "imitation").exists()
