"""One training run, from an experiment to a folder of checkpoints."""

import logging
from pathlib import Path

import torch

from antrap_gym.conditions.condition import parse_condition
from antrap_gym.errors import ConfigError
from antrap_gym.progress_bars import track
from antrap_gym.seeding import generator
from antrap_training import folders, inputs, no_signal
from antrap_training.demos.folder import read_specs
from antrap_training.demos.specs import DemoSpec, demo_specs
from antrap_training.experiment import LocalExperiment
from antrap_training.inputs import BASE, FINAL
from antrap_training.instances import PoolInstance, check_demonstrated, pool_of
from antrap_training.local import checkpoint
from antrap_training.local.corrections import CorrectionTrainer
from antrap_training.local.grpo import GrpoTrainer
from antrap_training.local.imitation import ImitationTrainer, demonstrate
from antrap_training.local.policies import new_policy
from antrap_training.local.policies.base import AnyPolicy
from antrap_training.local.resuming import PhaseCheckpoint
from antrap_training.local.unsolvable import warn_of_unsolvable
from antrap_training.metrics import episode_metrics
from antrap_training.stored_rollouts import RolloutStore

_log = logging.getLogger(__name__)

_SAVE_EVERY = 50
"""Steps of imitation between saves. GRPO is saved after each iteration."""


def _starting_policy(experiment: LocalExperiment) -> tuple[AnyPolicy, frozenset[str]]:
    if not experiment.init:
        torch.manual_seed(experiment.seed)
        return new_policy(experiment.policy), frozenset()
    policy, trained_on = checkpoint.load(experiment.init)
    for name in experiment.policy.model_fields_set:
        if (has := getattr(policy.architecture, name)) != getattr(experiment.policy, name):
            raise ConfigError(f"policy.{name} cannot be changed: the checkpoint {experiment.init} has {has}")
    return policy, trained_on


def _recorded_specs(experiment: LocalExperiment) -> list[DemoSpec]:
    if not (demos := experiment.imitation.demos):
        return []
    recorded = read_specs(demos)
    check_demonstrated(experiment, demos, [spec.instance for spec in recorded])
    return recorded


def train(experiment: LocalExperiment, folder: Path) -> folders.Trained:
    """Write `base`, the policy before GRPO, and `final`, the one after it. An interrupted run resumes."""
    torch.set_num_threads(1)  # So that the result does not depend on the number of cores.
    policy, trained_on = _starting_policy(experiment)
    recorded = _recorded_specs(experiment)
    unused = ["imitation.*"] if experiment.init else []
    with folders.opened(folder, experiment.model_copy(update={"policy": policy.architecture}), unused):
        if not folders.is_finished(folder):
            _train(experiment, policy, trained_on, recorded, folder)
            folders.finish(folder, FINAL)
        return folders.Trained.load(folder)


def _train(
    experiment: LocalExperiment, policy: AnyPolicy, trained_on: frozenset[str], recorded: list[DemoSpec], folder: Path
) -> None:
    pool = pool_of(experiment)
    trained_on |= {instance.fingerprint for instance in (*pool, *(spec.instance for spec in recorded))}
    tasks = {instance.task for instance in pool} | inputs.tasks_seen(experiment.model_dump(mode="json"))
    imitating, correcting, reinforcing = (PhaseCheckpoint(folder, n) for n in ("imitation", "corrections", "grpo"))
    if lines := folders.read_lines(folder / folders.METRICS):
        _log.warning("Resuming %s, which was cut off in %s", folder, lines[-1]["phase"])

    if checkpoint.is_whole(folder / BASE):
        policy, _ = checkpoint.load(folder / BASE)
    else:
        if experiment.init:
            warn_of_unsolvable(policy, experiment.tasks)
        else:
            _imitate(experiment, policy, pool, recorded, folder, imitating)
        checkpoint.save(policy, trained_on, folder / BASE, tasks)
    imitating.discard()

    if not checkpoint.is_whole(folder / FINAL):
        if experiment.corrections:
            correcting.restore(corrector := CorrectionTrainer(policy, pool, experiment, experiment.corrections))
            for metrics in corrector.run():
                correcting.log(corrector, metrics)
                correcting.save(corrector)
        rng, store = generator("grpo", experiment.seed), RolloutStore(folder, experiment)
        reinforcing.restore(stage := GrpoTrainer(policy, pool, experiment, rng, store))
        lines = [line for line in folders.read_lines(folder / folders.METRICS) if line["phase"] == "grpo"]
        for metrics in stage.run():
            lines.append(reinforcing.log(stage, metrics))
            reinforcing.save(stage)
            no_signal.warn_early(lines)
        checkpoint.save(policy, trained_on, folder / FINAL, tasks)
    correcting.discard()
    reinforcing.discard()


def _imitate(
    experiment: LocalExperiment,
    policy: AnyPolicy,
    pool: list[PoolInstance],
    recorded: list[DemoSpec],
    folder: Path,
    progress: PhaseCheckpoint,
) -> None:
    condition = parse_condition(experiment.imitation.trap)
    specs = recorded or demo_specs(pool, [condition], experiment.protocol, experiment.seed)
    started = ((spec, spec.start(pixels=policy.pixels)) for spec in track(specs, "Recording the solver"))
    examples, unsolvable, results = demonstrate(policy, started)
    first = {"phase": "demonstration", "step": 0, **episode_metrics(results), "targets": len(examples)}
    folders.write_lines(folder / folders.METRICS, [first, *folders.read_lines(folder / folders.METRICS)[1:]])
    if not examples:
        raise ConfigError("no demonstration was rewarded, so there is nothing to imitate")
    warn_of_unsolvable(policy, experiment.tasks, unsolvable)
    stage = ImitationTrainer(policy, examples, experiment.imitation, generator("imitation", experiment.seed))
    progress.restore(stage)
    for loss in stage.run():
        progress.log(stage, {"loss": loss})
        if stage.step % _SAVE_EVERY == 0:
            progress.save(stage)
