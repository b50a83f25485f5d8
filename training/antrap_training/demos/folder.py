"""The files in a folder of demonstrations, and reading its specs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from antrap_gym.actions import Action
from antrap_gym.catalog.suites import find_task
from antrap_gym.conditions.condition import Condition, parse_conditions
from antrap_gym.errors import ConfigError
from antrap_gym.evaluation.options import EvalOptions
from antrap_gym.options import Options, read_versioned
from antrap_gym.runs import files
from antrap_training.demos.specs import DemoSpec, PlayedStep
from antrap_training.instances import PoolInstance

FORMAT = 1
HEADER, SPECS, ROWS = "demos.json", "lessons.jsonl", "train.parquet"
MESSAGES, TURNS = "messages", "turns"
"""The column of the rows' messages: `TURNS` if they include past replies, which must get no loss."""


class _SpecRecord(Options):
    model_config = Options.model_config | {"extra": "ignore"}

    task: str
    seed: int
    fingerprint: str
    condition: str
    trap_seed: int
    dropped: str | None
    attempt: int = 0
    draw: int = 0
    played: tuple[dict[str, Any], ...] = ()
    corrected: bool = False


@contextmanager
def _header(folder: Path) -> Iterator[dict[str, Any]]:
    """The folder's header. A lookup in it that fails is reported as damage."""
    if not (folder / HEADER).is_file():
        raise ConfigError(f"{folder} is not a finished folder of antrap demos: it has no {HEADER}")
    try:
        yield read_versioned(folder / HEADER, FORMAT)
    except ConfigError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise ConfigError(f"the demonstrations in {folder} are damaged: {error!r}") from None


def read_conditions(folder: Path) -> list[Condition]:
    with _header(folder) as header:
        return parse_conditions(header["config"]["traps"])


def read_specs(folder: Path) -> list[DemoSpec]:
    """The specs of the demonstrations that were kept."""
    with _header(folder) as header:
        lines = [_SpecRecord.parse(line, str(folder / SPECS)) for _, line in files.read_lines(folder / SPECS)]
        conditions = {condition.name: condition for condition in parse_conditions(header["config"]["traps"])}
        protocol = EvalOptions.parse({"protocol": header["config"]["protocol"]}, str(folder / HEADER)).protocol
        kept = []
        for line in lines:
            if not line.dropped:
                instance = PoolInstance(line.task, line.seed, line.fingerprint)
                played = tuple(PlayedStep(Action(**action)) for action in line.played)
                numbers = line.trap_seed, line.attempt, line.draw
                kept.append(DemoSpec(instance, conditions[line.condition], protocol, *numbers, played, line.corrected))
        expected, versions = sum(count["kept"] for count in header["counts"].values()), dict(header["task_versions"])
    if not kept or len(kept) != expected:
        raise ConfigError(f"{folder / SPECS} has {len(kept)} demonstrations, and {HEADER} counts {expected}")
    for name, seed, fingerprint in dict.fromkeys(spec.instance for spec in kept):
        task = find_task(name)
        if task.version != versions.get(name) or task.instance(seed).fingerprint != fingerprint:
            raise ConfigError(f"{name} is no longer what {folder} demonstrates; run antrap demos again")
    return kept
