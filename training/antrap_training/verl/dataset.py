"""verl's prompts. Each names a task instance and a condition; the goal comes from the environment."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Any

from torch.utils.data import Dataset

from antrap_gym.conditions.condition import Condition
from antrap_gym.seeding import generator
from antrap_training import folders
from antrap_training.instances import PoolInstance, pool_of, validation_pool
from antrap_training.verl.config import POOL, VALIDATION
from antrap_training.verl.experiment import VerlExperiment


def _write(path: Path, phase: str, pool: Iterable[PoolInstance], conditions: list[Condition]) -> None:
    lines = ({**m._asdict(), "phase": phase, "condition": c.name} for m in pool for c in conditions)
    folders.write_lines(path, lines)


def _within(limit: int | None, pool: list[PoolInstance], held_out_tasks: Sequence[str]) -> list[PoolInstance]:
    """At most `limit` instances, over as many tasks as possible. Held-out and trained tasks alternate."""
    sides = defaultdict[bool, list[tuple[int, float, PoolInstance]]](list)
    for task, instances in groupby(pool, lambda instance: instance.task):
        rank = generator("validated", task).random()
        sides[task in held_out_tasks] += [(number, rank, instance) for number, instance in enumerate(instances)]
    order = [entry[2] for turn in zip_longest(*map(sorted, sides.values())) for entry in turn if entry]
    chosen = set(order[:limit])
    return [instance for instance in pool if instance in chosen]


def draw(experiment: VerlExperiment) -> tuple[list[PoolInstance], list[PoolInstance]]:
    """The instances to train on, and those to validate on."""
    spared = validation_pool(experiment.tasks, experiment.validation.instances, experiment.held_out)
    pool = pool_of(experiment, spared)
    limit = experiment.validation.episodes and experiment.validation.episodes // len(experiment.validation_conditions)
    return pool, _within(limit, spared, experiment.held_out_tasks)


def write(experiment: VerlExperiment, pool: list[PoolInstance], validation: list[PoolInstance], folder: Path) -> None:
    # Under a mix, the trainer draws each group's condition in place of this one.
    _write(folder / POOL, "grpo", pool, [experiment.condition])
    if not (folder / VALIDATION).exists():  # A run's validations must be comparable with one another.
        _write(folder / VALIDATION, "validation", validation, experiment.validation_conditions)


class InstanceDataset(Dataset[dict[str, Any]]):
    def __init__(self, data_files: str, **_: Any) -> None:
        self._lines = folders.read_lines(Path(data_files))

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, index: int) -> dict[str, Any]:
        line = self._lines[index]
        return {
            "instance": line,
            "index": index,
            "data_source": line["condition"],
            "raw_prompt": [{"role": "user", "content": f"{line['task']}, seed {line['seed']}"}],
            "reward_model": {"ground_truth": ""},
        }
