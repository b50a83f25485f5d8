"""The rollout side by itself: real workers and verl's real queue, with a script in the sampler's place."""

import threading
from collections import Counter
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
import ray
import transfer_queue
from omegaconf import OmegaConf
from verl.trainer.ppo.v1.replay_buffer import ReplayBuffer
from verl.utils import tensordict_utils

from antrap_gym import AnTrapError, ConfigError, DeviceError
from antrap_training import load_experiment
from antrap_training.verl import cluster
from antrap_training.verl.config import build
from antrap_training.verl.cpu.tiny import make_model
from antrap_training.verl.tokens import FILES, unpack
from antrap_training.verl.trainer import Runner, Trainer
from antrap_training.verl.workers import RolloutManager
from tests.verl.helpers import CONFIGS, ROOT, Script, processor

APPS = ("Pro Expense", "Markor", "Contacts", "Settings")
REPLIES = [f"Action: {call}" for app in APPS for call in (f"open_app(app_name='{app}')", "press_home()")]


@pytest.fixture(scope="module")
def manager(tmp_path_factory):
    """The recipe's defaults, with a window of 8 images and episodes of 15 turns."""
    folder = tmp_path_factory.mktemp("workers")
    make_model("qwen2_5_vl", processor().tokenizer).save_pretrained(folder)
    processor().save_pretrained(folder)
    overrides = [f"model={folder}", "prompting={dialect: ui_tars, images: 8}", "max_turns=15", "max_dropped=0.5"]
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


def play(manager, groups, task="ExpenseAddSingle", size=8, phase="grpo"):
    """Hand out prompts and collect their rows, as the trainer does."""
    instances = [{"phase": phase, "task": task, "seed": seed, "condition": "mixed"} for seed in range(len(groups))]
    columns = {"uid": groups, "index": range(len(groups)), "instance": instances, "__rollout_n__": [size] * len(groups)}
    prompts = tensordict_utils.get_tensordict({k: np.fromiter(v, object) for k, v in columns.items()})
    tensordict_utils.assign_non_tensor_data(prompts, "global_steps", 1)
    tensordict_utils.assign_non_tensor_data(prompts, "validate", phase != "grpo")
    partition = "train" if phase == "grpo" else "val"
    tags = [{"is_prompt": True, "status": "pending", "global_steps": 1} for _ in groups]
    transfer_queue.kv_batch_put(keys=groups, partition_id=partition, tags=tags)
    manager.generate_sequences(prompts)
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


def test_a_batch_with_no_row_is_taken_back_and_its_rollouts_still_count(manager):
    with pytest.raises(RuntimeError, match="no materializable"):
        play(manager, ["lose1"], "SystemWifiTurnOn", size=2)
    assert manager.discard_if_empty() and not transfer_queue.kv_list().get("train")
    batch = play(manager, ["whole"], "SystemWifiTurnOn", size=2)
    assert not manager.discard_if_empty() and len(manager.take_reports()) == 4
    transfer_queue.kv_clear(batch.keys, "train")


def test_a_step_draws_batches_until_one_has_rows_but_not_for_ever():
    trainer, drawn = Trainer.__new__(Trainer), []
    trainer.timing_raw, trainer._add_batch_to_generate = {}, lambda: drawn.append("batch")
    trainer.agent_loop_manager = SimpleNamespace(discard_if_empty=lambda: len(drawn) != 3)
    trainer.prepare_step()
    assert len(drawn) == 3
    with pytest.raises(AnTrapError, match="20 batches in a row"):
        trainer.prepare_step()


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
