"""verl's trainer, from the solver's demonstrations to an export."""

import shutil
from collections import Counter, defaultdict
from statistics import fmean

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModelForImageTextToText

from antrap_gym import ConfigError
from antrap_gym.agents.saved_prompting import read_prompting, read_trained_on
from antrap_gym.cli import main
from antrap_gym.devices.adb.lease import FOLDER
from antrap_training import train
from antrap_training.adaptive import Mixer
from antrap_training.folders import Trained, read_lines, write_lines
from tests.verl.helpers import SMOKE, SMOKE_OVERRIDES, experiment_in, lines, shard


def weights(folder):
    return AutoModelForImageTextToText.from_pretrained(folder, dtype=torch.float32).state_dict()


def has_lora(folder):
    return "actor_rollout_ref.model.lora_rank" in experiment_in(folder).verl


def updates_made(folder, step):
    (count,) = {int(state["step"]) for state in shard(folder, step, "optim")[0]["state"].values()}
    return count


def test_real_rewards_differ_within_groups_and_move_the_weights(run):
    steps = lines(run / "metrics.jsonl")
    assert [line["step"] for line in steps] == [1, 2]
    assert any(line["no_signal"] < 1 and line["gradient_norm"] > 0 for line in steps)
    assert all(line["trapped"] > 0 for line in steps)
    before, after = weights(run / "base"), weights(run / "final")
    changed = {name for name in before if not torch.equal(before[name], after[name])}
    assert any("language_model.layers" in name for name in changed)
    assert any("visual" in name for name in changed) != has_lora(run)


def test_the_sampler_and_the_trainer_agree_on_log_probabilities(run):
    first, second = lines(run / "metrics.jsonl")
    assert first["log_prob_gap"] < 2e-4 and first["log_prob_gap_max"] < 1e-2
    # By now the weights have moved. verl rounds those with LoRA to bfloat16 on their way to the sampler,
    # and what that costs depends on the tokens that were sampled: up to 1e-3 on average.
    assert second["log_prob_gap"] < (5e-3 if has_lora(run) else 2e-4)


def test_a_batch_gets_the_configured_updates_however_many_rows_it_has(run):
    grpo, steps = experiment_in(run).grpo, lines(run / "metrics.jsonl")
    assert any(line["rows"] > grpo.groups * grpo.group_size for line in steps)
    assert [updates_made(run, step) for step in (1, 2)] == [grpo.updates, 2 * grpo.updates]


def test_rows_that_do_not_fill_their_micro_batches_are_padded(smoke):
    assert any(line["rows"] % 16 for line in lines(smoke / "metrics.jsonl"))


def test_the_figures_are_those_of_the_rollouts(run):
    steps, fired = 0, Counter()
    for line in lines(run / "metrics.jsonl"):
        played = [r for r in lines(run / "rollouts.jsonl") if r["step"] == line["step"] and r["outcome"] != "error"]
        groups = defaultdict(list)
        for rollout in played:
            groups[rollout["group"]].append(rollout)
        assert all(len({(r["task"], r["seed"], r["attempt"], r["draw"]) for r in g}) == 1 for g in groups.values())
        assert line["success"] == fmean(rollout["outcome"] == "success" for rollout in played)
        assert line["no_signal"] == fmean(len({r["outcome"] for r in group}) == 1 for group in groups.values())
        assert line["rows"] == sum(r["steps"] - (r["prefix"] or 0) for g in groups.values() if len(g) > 1 for r in g)
        for group in groups.values():
            shared = group[0]["prefix"]
            steps += sum(rollout["steps"] for rollout in group) - (len(group) - 1) * (shared or 0)
            fired.update(event["trap"] for r in (group if shared is None else group[:1]) for event in r["traps"])
    played = [rollout for rollout in lines(run / "rollouts.jsonl") if rollout["outcome"] != "error"]
    assert Trained.load(run) == Trained(run / "final", len(played), steps, fired)


def test_a_branched_group_shares_its_prefix_and_the_trap_that_was_drawn_for_it(smoke):
    groups = defaultdict(list)
    for rollout in lines(smoke / "rollouts.jsonl"):
        groups[rollout["group"]].append(rollout)
    assert any(group[0]["prefix"] for group in groups.values())
    for first, *others in groups.values():
        if first["prefix"] is None:
            assert not others and not first["rows"]
            continue
        (event,) = first["traps"]
        assert event["trap"] == first["drawn"] and len(others) == 3
        assert first["prefix"] == event["step"] + (event["trap"] == "grounding_error")
        assert all((r["prefix"], r["traps"]) == (first["prefix"], [event]) for r in others)
    assert all(r["prefix"] is None and not r["drawn"] for r in lines(smoke / "rollouts.jsonl", "validation"))


def test_the_weights_follow_the_groups_that_had_a_signal(smoke):
    mixer = Mixer(experiment_in(smoke))
    for line in lines(smoke / "metrics.jsonl"):
        outcomes = defaultdict(set)
        for rollout in lines(smoke / "rollouts.jsonl"):
            if rollout["step"] == line["step"]:
                outcomes[rollout["drawn"], rollout["group"]].add(rollout["outcome"])
        expected = mixer.learn((kind, len(seen) > 1) for (kind, _), seen in outcomes.items())
        assert {key: line[key] for key in expected} == expected


def test_a_budget_of_steps_ends_with_the_iteration_that_reaches_it_also_after_a_stop(through_adb):
    first, second = (line["steps"] for line in lines(through_adb.folder / "metrics.jsonl"))
    assert first < experiment_in(through_adb.folder).grpo.steps <= first + second == through_adb.trained.steps


def test_validation_runs_before_and_after_on_instances_of_its_own(smoke):
    validations = lines(smoke / "metrics.jsonl", "validation")
    assert [(line["step"], sorted(line["trained_tasks"])) for line in validations] == [
        (step, ["mixed", "none"]) for step in (0, 2)
    ]
    assert validations[0]["trained_tasks"]["none"]["success"] == 1
    trained, validated = ({r["seed"] for r in lines(smoke / "rollouts.jsonl", p)} for p in ("grpo", "validation"))
    assert trained == {instance["seed"] for instance in read_lines(smoke / "pool.jsonl")}
    assert validated and not trained & validated


def test_the_export_says_how_it_was_prompted(run):
    card = read_prompting(run / "final")
    assert card == experiment_in(run).prompting
    assert (card.prompt, card.images, card.max_pixels) == ("Work the phone.", 2, 30000)


def test_the_exports_know_their_training_instances(smoke):
    pool = {instance["fingerprint"] for instance in read_lines(smoke / "pool.jsonl")}
    assert read_trained_on(smoke / "base") == read_trained_on(smoke / "final") == pool and len(pool) == 8


def test_a_run_that_was_cut_off_goes_on_from_its_checkpoint(smoke, tmp_path):
    folder = shutil.copytree(smoke, tmp_path / "run", ignore=shutil.ignore_patterns("final", "summary*", "*step_2"))
    (folder / "checkpoints/latest_checkpointed_iteration.txt").write_text("1")
    with (folder / "rollouts.jsonl").open("a") as file:
        file.write('{"phase": "gr')
    # A mark on a token that is never read shows which weights the run went on from.
    state, path = shard(folder, 1)
    name = "model.language_model.embed_tokens.weight"
    token = AutoModelForImageTextToText.from_pretrained(smoke / "base").config.video_token_id
    state[name]._local_tensor[token] = 0.5
    torch.save(state, path)
    # And estimates that no one batch could give show which the mixing went on from.
    logged = read_lines(folder / "metrics.jsonl")
    first = next(line for line in logged if line["phase"] == "grpo")
    first["signal"] = {"grounding_error": 0.9, "visual_obscuration": 0.1}
    write_lines(folder / "metrics.jsonl", logged)

    assert main(["train", str(SMOKE), *SMOKE_OVERRIDES, "--out", str(folder)]) == 0

    assert weights(folder / "final")[name][token].unique().tolist() == [0.5]
    assert updates_made(folder, 2) == 4
    new = lines(folder / "metrics.jsonl")
    assert len(new) == 2 and new[0] == first and new[1]["log_prob_gap"] < 2e-4
    assert new[1]["weights"] == pytest.approx({"grounding_error": 0.82, "visual_obscuration": 0.18})
    old, new = ({(r["step"], r["seed"]) for r in lines(run / "rollouts.jsonl")} for run in (smoke, folder))
    assert new == old
    old, new = ({(r["step"], r["group"]) for r in lines(run / "rollouts.jsonl")} for run in (smoke, folder))
    assert {step for step, _ in old & new} == {1}, "only the second step was played again"


def test_a_finished_run_is_left_alone_and_another_experiment_is_refused(smoke, capsys):
    before = (smoke / "metrics.jsonl").read_bytes()
    assert train(experiment_in(smoke), smoke).policy == smoke / "final"
    arguments = ["train", str(SMOKE), *SMOKE_OVERRIDES, "--out", str(smoke)]
    assert main([*arguments, "verl.actor_rollout_ref.rollout.gpu_memory_utilization=0.3"]) == 0
    assert main([*arguments, "prompting.images=3"]) == 2
    assert "prompting.images is 2 and not 3" in capsys.readouterr().err
    assert (smoke / "metrics.jsonl").read_bytes() == before


def test_a_run_does_not_go_on_with_another_kind_of_device(through_adb):
    experiment = experiment_in(through_adb.folder).model_copy(update={"device": "phone"})
    with pytest.raises(ConfigError, match="the device is 'adb' and not 'phone'"):
        train(experiment, through_adb.folder)


def test_any_checkpoint_can_be_exported(smoke, tmp_path, capsys):
    arguments = ["export", str(smoke), "--out", str(tmp_path / "model"), "--step"]
    assert [main([*arguments, step]) for step in ("7", "1", "1")] == [2, 0, 2]
    errors = capsys.readouterr().err
    assert "no checkpoint of step 7; it has [1, 2]" in errors and "exists already" in errors
    exported = weights(tmp_path / "model")
    for name, tensor in shard(smoke, 1)[0].items():
        assert torch.equal(exported[name], tensor._local_tensor.bfloat16().float())


def test_rollouts_queue_for_phones_and_a_broken_one_is_dropped_and_counted(through_adb):
    first, second = lines(through_adb.folder / "metrics.jsonl")
    assert [(line["episodes"], line["dropped"]) for line in (first, second)] == [(7, 1), (8, 0)]
    (broken,) = (line for line in lines(through_adb.folder / "rollouts.jsonl") if line["outcome"] == "error")
    assert "find service: input" in broken["fault"]
    assert not any(phone.machine.storage.listdir(FOLDER) for phone in through_adb.phones), "the leases were given back"


def test_too_many_broken_rollouts_stop_the_run(through_adb):
    assert through_adb.stop.startswith("failing devices cost 2 of a batch's 8 rollouts, and max_dropped is 0.2")
    assert "checkpoints" in through_adb.at_stop and not {"final", "summary.json"} & set(through_adb.at_stop)


def test_an_adapter_is_exported_inside_the_weights_as_peft_would_merge_it(through_adb, tmp_path):
    from peft import PeftModel
    from verl.model_merger.base_model_merger import ModelMergerConfig
    from verl.model_merger.fsdp_model_merger import FSDPModelMerger

    actor = through_adb.folder / "checkpoints/global_step_2/actor"
    paths = {"local_dir": str(actor), "hf_model_config_path": str(actor / "huggingface"), "target_dir": str(tmp_path)}
    FSDPModelMerger(ModelMergerConfig("merge", "fsdp", **paths)).merge_and_save()
    assert any(t.any() for n, t in load_file(tmp_path / "lora_adapter/adapter_model.safetensors").items() if "_B" in n)
    base = AutoModelForImageTextToText.from_pretrained(tmp_path, dtype=torch.float32)
    merged = PeftModel.from_pretrained(base, tmp_path / "lora_adapter").merge_and_unload().state_dict()
    for name, tensor in weights(through_adb.trained.policy).items():
        assert tensor == pytest.approx(merged[name], rel=2**-8, abs=1e-7)
