"""A CPU as one of verl's platforms. Each of Ray's processes imports this with verl, by VERL_USE_EXTERNAL_MODULES."""

from contextlib import nullcontext
from functools import partial
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import torch
from verl.plugin.platform import PlatformBase, set_platform
from verl.workers.rollout.base import _ROLLOUT_REGISTRY
from verl.workers.rollout.replica import RolloutReplicaRegistry

_SAMPLER = "antrap_training.verl.cpu.sampler"


def _answer(value: object) -> Any:
    return staticmethod(lambda *_, **__: value)


class _CudaStandIn(SimpleNamespace):
    """The parts of `torch.cuda` that verl uses."""

    is_available = _answer(False)
    current_device = get_device_name = _answer("cpu")
    device_count = _answer(1)
    set_device = synchronize = empty_cache = ipc_collect = _answer(None)
    memory_allocated = memory_reserved = max_memory_allocated = max_memory_reserved = _answer(0)
    mem_get_info = _answer((0, 0))
    set_rng_state = staticmethod(torch.set_rng_state)


class Cpu(PlatformBase):
    device_name = vendor_name = "cpu"
    device_module = _CudaStandIn()

    is_available = is_platform_available = _answer(True)
    current_device = _answer("cpu")
    device_count = _answer(1)
    manual_seed = manual_seed_all = staticmethod(torch.manual_seed)
    communication_backend_name = _answer("gloo")
    # verl places a rank wherever Ray has a GPU, so Ray is told that it has some.
    ray_resource_name = _answer("GPU")
    visible_devices_envvar = _answer("CUDA_VISIBLE_DEVICES")
    ray_noset_envvars = _answer([])

    get_device_capability = _answer((None, None))
    is_ipc_supported = _answer(False)
    nvtx_range = _answer(nullcontext())
    set_device = synchronize = empty_cache = set_allocator_settings = _answer(None)
    profiler_start = profiler_stop = cudart = _answer(None)

    def ray_resource_options(self, num_gpus: float) -> dict[str, float]:
        return {"num_gpus": num_gpus}


def _on_gloo(start: Any, backend: str | None = None, **options: Any) -> None:
    """Start with gloo alone. verl names a backend for the CPU and the device, and torch refuses the CPU twice."""
    start("gloo", **options)


set_platform(Cpu())
torch.distributed.init_process_group = partial(_on_gloo, torch.distributed.init_process_group)
_ROLLOUT_REGISTRY["transformers", "async"] = f"{_SAMPLER}.WeightSender"
RolloutReplicaRegistry.register("transformers", lambda: import_module(_SAMPLER).Replica)
