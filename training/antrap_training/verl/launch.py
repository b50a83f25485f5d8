"""One run, from an experiment to an exported model."""

import logging
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path

import antrap_training.verl.installed  # noqa: F401

# isort: split

import ray
from omegaconf import DictConfig, OmegaConf
from verl.trainer import main_ppo

from antrap_gym.agents.conversation import Prompting
from antrap_gym.errors import ConfigError
from antrap_training import folders, inputs
from antrap_training.instances import PoolInstance
from antrap_training.verl import checks, cluster, cost, dataset, imitation
from antrap_training.verl.config import BASE, CHECKPOINTS, POOL, build, encoder_settings, given_model
from antrap_training.verl.experiment import FREE, VerlExperiment, presets
from antrap_training.verl.export import export
from antrap_training.verl.tokens import Encoder
from antrap_training.verl.trainer import Runner

_log = logging.getLogger(__name__)

FINAL, _SETTINGS = "final", "verl.yaml"


def _as_yaml(config: DictConfig) -> str:
    values = OmegaConf.to_container(config, resolve=True)
    del values["antrap"]
    return str(OmegaConf.to_yaml(values))


def describe(experiment: VerlExperiment, folder: Path) -> str:
    """Check all but the machine. Return the configuration that verl would be given and the run's cost, as YAML."""
    config, (pool, validation) = build(experiment, folder), dataset.draw(experiment)
    checks.inputs(experiment, config, validation)
    try:
        encoder = checks.model(experiment, config)
    except checks.UnreachableError as error:
        if experiment.model not in presets("models"):
            raise
        _log.warning("The model's template and processor were not checked: %s", error)
        encoder = None
    # A tiny model's tokenizer is learned from demonstrations, which are not recorded yet.
    counting, limit = None if experiment.architecture else encoder, config.actor_rollout_ref.rollout.max_model_len
    return _as_yaml(config) + cost.describe(experiment, pool, validation, counting, limit)


def train(experiment: VerlExperiment, folder: Path, base: Path | None = None) -> folders.Trained:
    """Train into `folder`, or resume. `base` is a model that has done the experiment's imitation already."""
    config = build(experiment, folder)
    if not folders.is_finished(folder):
        checks.machine(experiment, config)
        checks.model(experiment, config)
        pool, validation = dataset.draw(experiment)
        checks.inputs(experiment, config, validation)
    # Ray passes on all that verl prints, and none of it is a result.
    with folders.opened(folder, experiment, FREE), redirect_stdout(sys.stderr):
        if not folders.is_finished(folder):
            print(f"The run is in {folder}. If it stops, the same command with --out {folder} goes on with it.")
            dataset.write(experiment, pool, validation, folder)
            if base and not (folder / BASE).exists():
                (folder / BASE).symlink_to(os.path.relpath(base.resolve(), folder.resolve()))
            if experiment.first_imitates:
                imitation.provide(experiment, config, pool, folder)
            if experiment.grpo.iterations != 0:
                _reinforce(experiment, config, folder)
            folders.finish(folder, BASE if experiment.grpo.iterations == 0 else FINAL)
        return folders.Trained.load(folder)


def untrained(experiment: VerlExperiment, folder: Path) -> str:
    """The model that GRPO starts from, as a server would be given it. Any imitation is done in `folder`."""
    if not experiment.first_imitates:
        return given_model(experiment)
    if not (folder / BASE).exists():
        grpo = experiment.grpo.model_copy(update={"iterations": 0, "steps": None})
        train(experiment.model_copy(update={"grpo": grpo}), folder)
    return str(folder.resolve() / BASE)


def _reinforce(experiment: VerlExperiment, config: DictConfig, folder: Path) -> None:
    if (folder / FINAL).exists():
        return
    (folder / _SETTINGS).write_text(_as_yaml(config), encoding="utf-8")
    with cluster.session(config, experiment.cluster):
        main_ppo.run_ppo(config, ray.remote(Runner))
    export_run(folder, folder / FINAL)


def export_run(folder: Path, target: Path, step: int | None = None) -> None:
    """Export the checkpoint of `step`; by default, that of the last step that the run has logged."""
    config = folders.read_header(folder)["config"]
    if config["trainer"] != "verl":
        raise ConfigError(f"{folder} is a run of the local trainer, whose checkpoints need no export")
    if target.exists():
        raise ConfigError(f"{target} exists already; choose another folder with --out")
    checkpoints = Path(config["verl"].get("trainer.default_local_dir", folder / CHECKPOINTS))
    # verl writes data.pt after the weights, and removes old weights but not it.
    whole = [path.parent for path in checkpoints.glob("global_step_*/data.pt") if (path.parent / "actor").is_dir()]
    steps = {int(path.name.rpartition("_")[2]): path for path in whole}
    if step is None:
        lines = folders.read_lines(folder / folders.METRICS)
        step = max((line["step"] for line in lines if line["phase"] == "grpo"), default=0)
    if step not in steps:
        raise ConfigError(f"{folder} has no checkpoint of step {step}; it has {sorted(steps) or 'none'}")
    weights, settings = steps[step] / "actor", encoder_settings(OmegaConf.load(folder / _SETTINGS))
    # verl saves only the processors that it knows. The run may have been moved, and its base with it.
    sources = [path.parent for path in weights.glob("huggingface/*processor_config.json")] + list(folder.glob(BASE))
    encoder = Encoder.load(settings | {"path": str(sources[0])} if sources else settings)
    pool = [PoolInstance(*(line[key] for key in PoolInstance._fields)) for line in folders.read_lines(folder / POOL)]
    prompting, earlier = Prompting.parse(config["prompting"], str(folder)), [folder / BASE, *inputs.sources(config)]
    with redirect_stdout(sys.stderr):
        export(weights, target, prompting, encoder, pool, earlier)
