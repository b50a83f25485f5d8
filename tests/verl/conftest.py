"""Two real runs, which many tests look at. Nothing is downloaded, and Ray keeps to the loopback address."""

import os
import threading
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_DISABLE_UPDATE_CHECK="1", VLLM_NO_USAGE_STATS="1", GLOO_SOCKET_IFNAME="lo")

import pytest
from ray.cluster_utils import Cluster

from antrap_gym import DeviceError
from antrap_gym.cli import main
from antrap_gym.devices.adb.server import PrivateServer
from antrap_training import load_experiment, train
from antrap_training.verl import cluster
from tests.conftest import antrap, own_method, own_trap  # noqa: F401  (These tests have a root of their own.)
from tests.served import Served
from tests.verl.helpers import SMOKE, SMOKE_OVERRIDES


@pytest.fixture(scope="session")
def smoke(tmp_path_factory):
    """Qwen2.5-VL on the built-in phone, as a user would run it, with branching and adaptive mixing."""
    folder = tmp_path_factory.mktemp("smoke")
    assert main(["train", str(SMOKE), *SMOKE_OVERRIDES, "--out", str(folder)]) == 0
    return folder


@contextmanager
def running_cluster(gpus, nodes=1):
    with cluster.private():
        idle = {"prestart_worker_first_driver": False, "enable_worker_prestart": False}
        node = {"num_cpus": 16, "num_gpus": gpus, "object_store_memory": 2**29}
        running = Cluster(True, head_node_args={**node, "_system_config": idle, "include_dashboard": False})
        try:
            for _ in range(nodes - 1):
                running.add_node(**node)
            yield running.address
        finally:
            running.shutdown()


@pytest.fixture(scope="session")
def through_adb(tmp_path_factory):
    """Qwen3-VL with LoRA on two ranks of a cluster that it joins. Eight rollouts queue for two served phones.

    A phone fails once in the first step, which the run bears, and twice in the second, which stops it. Then it is
    taken up again. Its budget is more steps than the first batch can take, and fewer than two do.
    """
    folder, lock, failed = tmp_path_factory.mktemp("adb"), threading.Lock(), []

    def touch(call, original):
        allowed = 3 if (folder / "checkpoints/latest_checkpointed_iteration.txt").exists() else 1
        with lock:
            if call.arguments[0] != "tap" or len(failed) >= allowed:
                return original(call)
            failed.append(call)
        return call.complain("cmd: Can't find service: input", 1)

    with PrivateServer() as server, ExitStack() as stack, running_cluster(gpus=2) as address:
        phones = [Served(server, stack, (270, 600)) for _ in range(2)]
        for phone in phones:
            phone.intercept("input", touch)
        overrides = [
            *("model=tiny_qwen3_vl", "trap=visual_obscuration", "validation.every=0"),
            *("grpo={steps: 43, groups: 2, group_size: 4, updates: 1, learning_rate: 0.001}",),
            *(f"device={server.address()}", f"cluster={address}", "verl.trainer.n_gpus_per_node=2"),
            "verl.actor_rollout_ref.rollout.tensor_model_parallel_size=2",
            "verl.actor_rollout_ref.model={lora_rank: 4, lora_alpha: 8, exclude_modules: .*visual.*}",
        ]
        experiment = load_experiment(SMOKE, overrides)
        with pytest.raises(DeviceError) as stop:
            train(experiment, folder)
        at_stop = sorted(path.name for path in folder.iterdir())
        trained = train(experiment.model_copy(update={"checkpoint_every": 15}), folder)
        return SimpleNamespace(folder=folder, stop=str(stop.value), at_stop=at_stop, trained=trained, phones=phones)


@pytest.fixture(scope="session", params=["smoke", "through_adb"])
def run(request):
    found = request.getfixturevalue(request.param)
    return getattr(found, "folder", found)
