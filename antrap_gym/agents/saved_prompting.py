"""`antrap.json` in a trained model's folder says how it was prompted in training, and on which task instances."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol

from antrap_gym.agents.conversation import Prompting
from antrap_gym.errors import ConfigError
from antrap_gym.options import read_versioned

NAME = "antrap.json"
FORMAT = 1


class TrainedInstance(Protocol):
    @property
    def task(self) -> str: ...

    @property
    def fingerprint(self) -> str: ...


def write_prompting(
    folder: Path, prompting: Prompting, trained_on: Iterable[TrainedInstance] = (), made_from: Iterable[Path | str] = ()
) -> None:
    """Write `antrap.json`, adding the instances of `made_from`: earlier exports and folders of demonstrations.

    Any other name there, such as a model's on the Hub, adds none.
    """
    own, sources = list(trained_on), list(map(Path, made_from))
    instances = {instance.fingerprint for instance in own}.union(*map(read_trained_on, sources))
    tasks = {instance.task for instance in own}.union(*map(read_trained_tasks, sources))
    saved = {
        "format": FORMAT,
        "prompting": prompting.resolved().model_dump(),
        "trained_tasks": sorted(tasks),
        "trained_on": sorted(instances),
    }
    (folder / NAME).write_text(json.dumps(saved, indent=2) + "\n", encoding="utf-8")


def _read(folder: Path) -> dict[str, Any] | None:
    try:
        if not (folder / NAME).is_file():
            return None
    except OSError:  # A model's name need not be a possible path.
        return None
    return read_versioned(folder / NAME, FORMAT)


def read_prompting(folder: Path) -> Prompting | None:
    if (saved := _read(folder)) is None:
        return None
    if not isinstance(prompting := saved.get("prompting"), dict):
        raise ConfigError(f"{folder / NAME} does not say how the model was prompted")
    return Prompting.parse(prompting, str(folder / NAME))


def read_trained_tasks(folder: Path) -> frozenset[str]:
    return frozenset((_read(folder) or {}).get("trained_tasks", ()))


def read_trained_on(folder: Path) -> frozenset[str]:
    """The fingerprints of the instances that a model was trained on, or that demonstrations show.

    The first release's `antrap.json` lacks them, so they then come from `lessons.jsonl` or the run's `pool.jsonl`.
    """
    if (saved := _read(folder)) is None:
        return frozenset()
    try:
        if not isinstance(listed := saved.get("trained_on"), list):
            files = (folder / "lessons.jsonl", folder.resolve().parent / "pool.jsonl")
            lines = next((file.read_bytes().splitlines() for file in files if file.is_file()), [])
            listed = [json.loads(line)["fingerprint"] for line in lines if line.strip()]
        return frozenset(listed)
    except (ValueError, LookupError, TypeError) as error:
        raise ConfigError(f"the list of what {folder} was trained on is damaged: {error!r}") from None
