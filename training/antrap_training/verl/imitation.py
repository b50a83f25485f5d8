"""The stage before GRPO: record demonstrations, run verl's SFT trainer on them, and export the result as `base`."""

import json
import math
import os
import shutil
from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import ray
import torch
from hydra import compose, initialize_config_module
from omegaconf import DictConfig, OmegaConf
from verl.single_controller import ray as controller
from verl.trainer import main_ppo, sft_trainer_ray
from verl.utils.import_utils import import_external_libs
from verl.utils.tracking import Tracking

from antrap_gym.agents.saved_prompting import read_prompting
from antrap_gym.conditions.held_out import held_out_content
from antrap_gym.errors import ConfigError
from antrap_gym.runs import files
from antrap_training import folders, inputs
from antrap_training.demos.config import DemoConfig
from antrap_training.demos.folder import HEADER, ROWS, read_specs
from antrap_training.demos.writing import write_demos
from antrap_training.instances import PoolInstance, check_demonstrated
from antrap_training.verl import cluster
from antrap_training.verl.config import BASE, encoder_settings, experiment_of, given_model, start_from
from antrap_training.verl.cpu import tiny
from antrap_training.verl.experiment import VerlExperiment, VerlImitation
from antrap_training.verl.export import export
from antrap_training.verl.log import TrainingLog
from antrap_training.verl.sft import Rows
from antrap_training.verl.tokens import Encoder

DEMOS, _WORK = "demos", "imitation"
_CHECKPOINTS, _WARM_UP = 5, 0.1
_VOCABULARY_ROWS = 2000
"""Roughly how many rows a tiny model's tokenizer is learned from."""


def demo_config(experiment: VerlExperiment, imitation: VerlImitation) -> DemoConfig:
    return DemoConfig.of(experiment, experiment.prompting, imitation.trap, workers=min(os.cpu_count() or 1, 16))


def check_demos(experiment: VerlExperiment, demos: Path, validation: Sequence[PoolInstance]) -> None:
    """Refuse demonstrations that have other prompting, or that show what will be scored."""
    instances = {spec.instance for spec in read_specs(demos)}
    if not (demos / ROWS).is_file() or not (saved := read_prompting(demos)):
        raise ConfigError(f"{demos} has lost some of its files; run antrap demos again")
    ours, theirs = experiment.prompting.model_dump(), saved.model_dump()
    if differing := [key for key in ours if ours[key] != theirs[key]]:
        raise ConfigError(f"{demos} was made with another prompting.{differing[0]} than this experiment has")
    tasks = {instance.task for instance in instances}
    check_demonstrated(experiment, demos, instances)
    scored = {instance.fingerprint for instance in validation}
    scored.update(*(held_out_content(task, experiment.held_out) for task in tasks))
    if shown := sorted(instance.task for instance in instances if instance.fingerprint in scored):
        raise ConfigError(
            f"{demos} demonstrates an instance of {shown[0]} that this experiment validates or tests on;"
            " give imitation.trap instead, and the run records its own"
        )


def _demonstrations(
    experiment: VerlExperiment, imitation: VerlImitation, pool: Sequence[PoolInstance], folder: Path
) -> Path:
    demos = imitation.demos or folder / DEMOS
    if not imitation.demos and not (demos / HEADER).exists():
        write_demos(demo_config(experiment, imitation), demos, pool, accept=True)  # The run has checked for changes.
    if not TrainingLog(folder).find("demonstration", 0):
        counts = json.loads((demos / HEADER).read_bytes())["counts"].values()
        totals = {name: sum(count[name] for count in counts) for name in ("kept", "targets")}
        files.append(folder / folders.METRICS, {"phase": "demonstration", "step": 0, **totals})
    return (demos / ROWS).resolve()


def _make_tiny(architecture: str, seed: int, demonstrations: Path, target: Path) -> None:
    rows = Rows([demonstrations])
    sample = (rows[index] for index in range(0, len(rows), math.ceil(len(rows) / _VOCABULARY_ROWS)))
    texts = (
        text for request, reply in sample for m in request for text in (f"{m.role}\n", m.text, "assistant\n", reply)
    )
    processor = tiny.make_processor(architecture, texts)
    torch.manual_seed(seed)
    tiny.make_model(architecture, processor.tokenizer).save_pretrained(target)
    processor.save_pretrained(target)


def sft_config(config: DictConfig, demonstrations: Path) -> DictConfig:
    """The SFT trainer's configuration. The model, the engine and the hardware are those of GRPO's, `config`."""
    experiment, actor = experiment_of(config), config.actor_rollout_ref.actor
    imitation = experiment.first_imitates
    assert imitation
    with initialize_config_module("verl.trainer.config", version_base=None):
        sft = compose("sft_trainer_engine")
    loggers = [config.trainer.logger] if isinstance(config.trainer.logger, str) else config.trainer.logger
    values = {
        "model": OmegaConf.to_container(config.actor_rollout_ref.model, resolve=True),
        "engine": OmegaConf.to_container(actor.fsdp_config, resolve=True) | {"strategy": actor.strategy},
        "optim": {"lr": imitation.learning_rate, "lr_scheduler_type": "cosine", "lr_warmup_steps_ratio": _WARM_UP},
        "data": {
            "train_files": str(demonstrations),
            "train_batch_size": imitation.batch_size,
            "max_length": config.data.max_prompt_length + config.data.max_response_length,
            "use_dynamic_bsz": actor.use_dynamic_bsz,
            "max_token_len_per_gpu": actor.ppo_max_token_len_per_gpu,
            "micro_batch_size_per_gpu": actor.ppo_micro_batch_size_per_gpu,
            "custom_cls": {"path": "pkg://antrap_training.verl.sft", "name": "Examples"},
            "antrap": {
                "encoder": encoder_settings(config),
                "examples": imitation.steps * imitation.batch_size,
                "word_dropout": imitation.word_dropout,
                "seed": experiment.seed,
            },
        },
        "trainer": {
            **{key: config.trainer[key] for key in ("nnodes", "n_gpus_per_node", "device", "project_name")},
            "experiment_name": f"{config.trainer.experiment_name}-imitation",
            "logger": [logger for logger in loggers if logger != "console"],  # It has a progress bar.
            "default_local_dir": str(Path(config.antrap.folder, _WORK, "checkpoints")),
            "total_epochs": 1,
            "save_freq": math.ceil(imitation.steps / _CHECKPOINTS),
            "max_ckpt_to_keep": 2,
        },
    }
    OmegaConf.set_struct(sft, False)
    return OmegaConf.merge(sft, values)


class _SftWorker(sft_trainer_ray.TrainingWorker):
    def __init__(self, config: Any) -> None:
        """Import `external_lib`, which has the engine. verl does so only in the trainer's process."""
        import_external_libs(config.model_config.external_lib)
        super().__init__(config)


class _SftTrainer(sft_trainer_ray.SFTTrainer):
    def _build_dataloader(self) -> None:
        super()._build_dataloader()
        self.train_sampler.seed = self.config.data.antrap.seed
        self.train_dataloader.num_workers = 1  # verl starts 8, and an example here has no pixels to make.

    def _build_engine(self) -> None:
        """Build with one Ray CPU a rank. verl would reserve 10, and wait for ever on a node that has fewer."""
        pool = partial(controller.RayResourcePool, max_colocate_count=1)
        with (
            patch.object(controller, "RayResourcePool", pool),
            patch.object(sft_trainer_ray, "TrainingWorker", _SftWorker),
        ):
            super()._build_engine()


class _SftRunner:
    """verl's SFT trainer, in a process that has the environment variables of the run."""

    def run(self, config: DictConfig) -> None:
        folder = Path(config.antrap.folder)

        class Logging(Tracking):
            def log(self, data: dict[str, Any], step: int, backend: Any = None) -> None:
                files.append(folder / folders.METRICS, {"phase": "imitation", "step": step, "loss": data["train/loss"]})
                super().log(data, step, backend)

        trainer = _SftTrainer(sft_config(config, Path(config.antrap.demonstrations)))
        TrainingLog(folder).rewind(trainer.resume_global_step, ["imitation"])
        with patch.object(sft_trainer_ray, "Tracking", Logging):
            trainer.fit()


def provide(experiment: VerlExperiment, config: DictConfig, pool: Sequence[PoolInstance], folder: Path) -> None:
    """Make the run's `base`, unless it exists. Each part resumes where it stopped."""
    imitation = experiment.first_imitates
    assert imitation
    if not (folder / BASE).exists():
        config, work = deepcopy(config), folder.resolve() / _WORK
        demonstrations = _demonstrations(experiment, imitation, pool, folder)
        if experiment.architecture:
            _make_tiny(experiment.architecture, experiment.seed, demonstrations, work / "random")
            config.actor_rollout_ref.model.lora_rank = 0  # An adapter on random weights would learn next to nothing.
        start_from(config, str(work / "random") if experiment.architecture else given_model(experiment))
        OmegaConf.update(config, "antrap.demonstrations", str(demonstrations), force_add=True)
        last = work / "checkpoints" / f"global_step_{imitation.steps}"
        if not (last / "data_0.pt").exists():  # verl writes it after the weights.
            with cluster.session(config, experiment.cluster):
                main_ppo.run_ppo(config, ray.remote(_SftRunner))
        sources = [demonstrations.parent, *inputs.sources(experiment.model_dump(mode="json"))]
        export(last, folder / BASE, experiment.prompting, Encoder.load(encoder_settings(config)), (), sources)
    shutil.rmtree(folder / _WORK, ignore_errors=True)
