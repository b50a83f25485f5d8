"""The rollout side by itself: real workers and verl's real queue, with a script in the sampler's place."""

import threading
from collections import Counter
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from uuid import uuid4

import numpy as np
import psutil
import pytest
import ray
import transfer_queue
from omegaconf import OmegaConf
from verl.trainer.ppo.v1.replay_buffer import ReplayBuffer
from verl.utils import tensordict_utils

from antrap_gym import AnTrapError, ConfigError, DeviceError
from antrap_gym.agents import Episode, Reply
from antrap_training import load_experiment
from antrap_training.local.grpo import rows_of
from antrap_training.local.rollouts import Rollout
from antrap_training.metrics import RolloutGroup
from antrap_training.rewards import reward_of
from antrap_training.trajectories import TrajectoryRecorder
from antrap_training.verl import cluster
from antrap_training.verl.config import build
from antrap_training.verl.cpu.tiny import make_model
from antrap_training.verl.rollouts.runner import groups_of, trap_seed_of
from antrap_training.verl.rollouts.workers import RolloutManager
from antrap_training.verl.tokens import FILES, unpack
from antrap_training.verl.trainer import Runner, Trainer
from tests.verl.helpers import CONFIGS, ROOT, SMOKE, Script, processor

APPS = ("Pro Expense", "Markor", "Contacts", "Settings")
REPLIES = [f"Action: {call}" for app in APPS for call in (f"open_app(app_name='{app}')", "press_home()")]


@pytest.fixture(scope="module")
def manager(tmp_path_factory):
    """A window of 8 images, episodes of 15 turns, and a reward that differs between episodes that fail."""
    folder = tmp_path_factory.mktemp("workers")
    make_model("qwen2_5_vl", processor().tokenizer).save_pretrained(folder)
    processor().save_pretrained(folder)
    overrides = [f"model={folder}", "prompting={dialect: ui_tars, images: 8}", "max_turns=15", "max_dropped=0.7"]
    overrides += ["reward={success: 1, steps: -0.1}", "grpo.advantage=steps_to_go"]
    config = build(load_experiment(CONFIGS / "mixed.yaml", overrides), folder)
    config.transfer_queue.enable = True
    with cluster.session(config, None):
        options = {**OmegaConf.to_container(config.ray_kwargs.ray_init), "object_store_memory": 2**29}
        ray.init(**{**options, "runtime_env": {"env_vars": {"PYTHONPATH": str(ROOT), "TQ_NUM_THREADS": "1"}}})
        transfer_queue.init(config.transfer_queue)
        try:
            yield RolloutManager.create(config=config, llm_client=Script(processor().tokenizer, REPLIES))
        finally:
            transfer_queue.close()


def hand_out(manager, groups, task, size, phase="grpo"):
    instances = [{"phase": phase, "task": task, "seed": seed, "condition": "mixed"} for seed in range(len(groups))]
    columns = {"uid": groups, "index": range(len(groups)), "instance": instances, "__rollout_n__": [size] * len(groups)}
    prompts = tensordict_utils.get_tensordict({k: np.fromiter(v, object) for k, v in columns.items()})
    tensordict_utils.assign_non_tensor_data(prompts, "global_steps", 1)
    tensordict_utils.assign_non_tensor_data(prompts, "validate", phase != "grpo")
    partition = "train" if phase == "grpo" else "val"
    tags = [{"is_prompt": True, "status": "pending", "global_steps": 1} for _ in groups]
    transfer_queue.kv_batch_put(keys=groups, partition_id=partition, tags=tags)
    manager.generate_sequences(prompts)
    return partition


def play(manager, groups, task="ExpenseAddSingle", size=8, phase="grpo"):
    """Hand out prompts and collect their rows, as the trainer does."""
    partition = hand_out(manager, groups, task, size, phase)
    return ReplayBuffer("sync", None, None, "drop", None).sample(1, partition, len(groups))[0]


@contextmanager
def peak_memory():
    """Of all the processes that this one started. A page that several share counts once."""
    samples, stop = [], threading.Event()

    def watch():
        while True:
            total = 0
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    total += process.memory_full_info().pss
            samples.append(total)
            if stop.wait(1):
                return

    (thread := threading.Thread(target=watch)).start()
    try:
        yield samples
    finally:
        stop.set()
        thread.join()


def test_a_broken_rollout_leaves_no_row_and_neither_does_a_lone_survivor(manager):
    batch = play(manager, ["lose0", "lose1", "lose2"], "SystemWifiTurnOn", size=3)
    rows = Counter(key.rpartition("_")[0] for key in batch.keys)
    assert rows == dict.fromkeys(["lose0_0", "lose0_1", "lose0_2", "lose1_1", "lose1_2"], 11)
    assert Counter(report.fault for report in manager.take_reports()) == {"": 6, "the cable came out": 3}
    transfer_queue.kv_clear(batch.keys, "train")


def stepping(manager, batches, *overrides):
    """A trainer as far as its advantages. `batches` has the names of each batch's groups."""
    keys = [f"model={manager.config.actor_rollout_ref.model.path}", "prompting.dialect=ui_tars", "grpo.groups=2"]
    trainer, batches = Trainer.__new__(Trainer), iter(batches)

    def submit():
        trainer._played.drawn += (groups := [f"{name}-{uuid4().hex}" for name in next(batches)])
        hand_out(manager, groups, "SystemWifiTurnOn", size=3)

    experiment = load_experiment(CONFIGS / "mixed.yaml", [*keys, *overrides])
    vars(trainer).update(_experiment=experiment, config=manager.config, timing_raw={}, agent_loop_manager=manager)
    trainer._add_batch_to_generate, trainer.config.algorithm.rollout_correction = submit, None
    trainer.prepare_step()
    return trainer, ReplayBuffer("sync", None, None, "drop", None).sample(1, "train", 2)[0]


@pytest.mark.parametrize(("refill", "batches", "kept"), [(0, 2, "ab"), (2, 3, "ac"), (9, 4, "cd")])
def test_a_step_plays_until_it_has_rows_and_any_refills_and_counts_all_of_it(manager, refill, batches, kept):
    drawn = [["lose2x", "lose2y"], ["a", "b"], ["varyc", "e"], ["varyd", "varyf"]]
    trainer, batch = stepping(manager, drawn, f"grpo.refill={refill}")
    assert "".join(sorted({key.split("-")[0][-1] for key in batch.keys})) == kept
    line = trainer._played.figures(None)
    assert line["episodes"] == 2 + 6 * (batches - 1) and len(trainer._played.reports) == 6 * batches
    transfer_queue.kv_clear(batch.keys, "train")
    assert not transfer_queue.kv_list().get("train")


def test_a_step_does_not_draw_batches_for_ever():
    trainer = Trainer.__new__(Trainer)
    vars(trainer).update(timing_raw={}, _add_batch_to_generate=lambda: None, _experiment=load_experiment(SMOKE))
    trainer.agent_loop_manager = SimpleNamespace(take_reports=list)
    with pytest.raises(AnTrapError, match="20 batches in a row"):
        trainer.prepare_step()


@pytest.mark.parametrize("advantage", ["trajectory", "gigpo", "steps_to_go"])
def test_verl_trains_on_the_local_trainers_advantages(manager, advantage):
    trainer, batch = stepping(manager, [["vary", "same"]], f"grpo.advantage={advantage}")
    trainer._compute_advantage(batch, {})
    rows = transfer_queue.kv_batch_get(batch.keys, "train", ["advantages"])["advantages"].unbind()
    theirs = dict(zip(batch.keys, rows, strict=True))
    transfer_queue.kv_clear(batch.keys, "train")
    for group in groups_of(trainer._played.reports):
        job, rollouts = group[0].job, []
        for report in group:  # The same actions, as the local trainer plays and scores them.
            env = trainer._experiment.condition.make_env(pixels=False, trap_seed=trap_seed_of(trainer._experiment))
            recorder = TrajectoryRecorder(Episode(env, task=job.task, seed=job.seed, draw=1), measures=True)
            for step in report.trajectory.steps:
                recorder.advance(Reply(step.action))
            rollouts.append(Rollout(tuple(report.row_keys), recorder))
        trajectories = [rollout.recorder.trajectory for rollout in rollouts]
        rewards = [reward_of({"success": 1, "steps": -0.1}, trajectory) for trajectory in trajectories]
        ours = rows_of(rollouts, RolloutGroup.scored(trainer._experiment.grpo, trajectories, rewards, None))
        for key, value in ours:
            assert (theirs.pop(key) - value).abs().max() < 1e-5
        assert any(value for _, value in ours) or job.group.startswith("same")
    assert not theirs


def test_a_batch_of_the_papers_size_takes_under_3_gb_and_a_batch_of_validation_less(manager, capsys):
    prompts = [f"instance{number}" for number in range(manager.config.data.val_batch_size)]
    with peak_memory() as validating:
        transfer_queue.kv_clear(play(manager, prompts, size=1, phase="validation").keys, "val")
    assert [report.rows for report in manager.take_reports()] == [15] * 32
    with peak_memory() as samples:
        batch = play(manager, [f"group{number}" for number in range(8)])
    assert len(batch) == 64 * 15
    inputs = transfer_queue.kv_batch_get(batch.keys, "train", ["multi_modal_inputs", "input_ids"])
    packed = [getattr(row, "data", row) for row in inputs["multi_modal_inputs"]]
    sizes = [[image.size for image in unpack(row)] for row in packed]
    assert Counter(map(len, sizes)) == {**dict.fromkeys(range(1, 8), 64), 8: 64 * 8}
    assert {size for row in sizes for size in row} == {(756, 1680)}
    for ids, row in zip(inputs["input_ids"].unbind(), sizes, strict=True):
        assert (ids == processor().image_token_id).sum() == len(row) * 756 * 1680 // 28**2
    files, pixels = sum(len(row[FILES]) for row in packed), sum(map(len, sizes)) * 756 * 1680 * 3 * 2 * 4
    with capsys.disabled():
        print(
            f"\nRollout side: {samples[0] / 1e9:.1f} GB before the batch, {max(samples) / 1e9:.1f} GB at the peak."
            f" Its images take {files / 1e9:.1f} GB as files, and would take {pixels / 1e9:.0f} GB as verl's pixels."
            f" Validation: {max(validating) / 1e9:.1f} GB at the peak."
        )
    transfer_queue.kv_clear(batch.keys, "train")
    # What the idle processes take depends on the machine.
    assert max(validating) <= max(samples) < samples[0] + 3e9


def test_a_second_job_on_one_cluster_is_refused(manager):
    with pytest.raises(ConfigError, match="another verl job"):
        Runner().run(manager.config)


def test_failing_devices_and_bugs_stop_the_run(manager):
    with pytest.raises(DeviceError, match=r"cost 2 of a batch's 2 rollouts.* the cable came out"):
        play(manager, ["lose9"], size=2)
    with pytest.raises(ZeroDivisionError, match="a bug"):
        play(manager, ["bug"], size=2)
