"""Starting Ray on this machine, or joining a cluster."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any
from uuid import uuid4

import ray
import torch
from omegaconf import DictConfig, OmegaConf

from antrap_gym.errors import AnTrapError, ConfigError
from antrap_training.private_ray import private

_CPUS_FOR_A_RANK, _OTHER_CPUS = 3, 4


def check(config: DictConfig, address: str | None) -> None:
    """Refuse a run for which this machine is too small. verl checks a cluster by itself."""
    trainer = config.trainer
    if not address and trainer.nnodes > 1:
        raise ConfigError(f"{trainer.nnodes} nodes need a running Ray cluster: give cluster=auto or cluster=HOST:PORT")
    if not address and trainer.device == "cuda" and (found := torch.cuda.device_count()) < trainer.n_gpus_per_node:
        raise ConfigError(f"this run needs {trainer.n_gpus_per_node} GPUs and there are {found}; see hardware=")
    # GPUs are counted on any driver, also on one that is too old to run this torch.
    if not address and trainer.device == "cuda" and not torch.cuda.is_available():
        raise ConfigError(
            f"torch cannot use the GPUs. It is built for CUDA {torch.version.cuda}: update the NVIDIA driver"
            " (CUDA 13 needs 580 or later), or install the builds of torch and vLLM for the CUDA that nvidia-smi shows"
        )


def _local_options(config: DictConfig) -> dict[str, Any]:
    ranks, units = config.trainer.n_gpus_per_node, config.transfer_queue.backend.SimpleStorage.num_data_storage_units
    # Ray's CPUs are only bookkeeping, and with too few of them verl waits for ever.
    cpus = max(os.cpu_count() or 1, _CPUS_FOR_A_RANK * ranks + units + _OTHER_CPUS)
    options = {"address": "local", "include_dashboard": False, "num_cpus": cpus}
    if config.trainer.device == "cpu":
        idle = {"prestart_worker_first_driver": False, "enable_worker_prestart": False}
        options |= {"num_gpus": ranks, "object_store_memory": 2**29, "_system_config": idle}
    return options


@contextmanager
def session(config: DictConfig, address: str | None) -> Iterator[None]:
    """Tell verl which Ray to use. On exit, disconnect, and re-raise our own errors without Ray's wrapping."""
    if ray.is_initialized():
        raise ConfigError("this process is connected to Ray already; call ray.shutdown(), and give cluster= instead")
    for key, value in ({"address": address} if address else _local_options(config)).items():
        if config.ray_kwargs.ray_init.get(key) is None:
            OmegaConf.update(config.ray_kwargs.ray_init, key, value, force_add=True)
    init_file = Path(config.antrap.folder, f"ranks-{uuid4().hex}")
    if config.trainer.device == "cpu":  # Otherwise torch would listen for its ranks on every interface.
        key = "runtime_env.env_vars.DIST_INIT_METHOD"
        OmegaConf.update(config.ray_kwargs.ray_init, key, f"file://{init_file}", force_add=True)
    try:
        with nullcontext() if address else private():
            yield
    except ray.exceptions.RayTaskError as error:
        cause: BaseException = error
        while isinstance(cause, ray.exceptions.RayTaskError):
            cause = cause.cause
        if isinstance(cause, AnTrapError):
            raise cause from None
        raise
    except ConnectionError as error:
        if not address:
            raise
        raise ConfigError(f"cannot join the Ray cluster {address}: {error}") from None
    finally:
        ray.shutdown()
        init_file.unlink(missing_ok=True)
