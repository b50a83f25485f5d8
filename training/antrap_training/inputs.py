"""The files that an experiment trains from: a checkpoint or model, demonstrations, pictures and the user's code."""

import json
from collections.abc import Mapping
from pathlib import Path

from antrap_gym.agents import saved_prompting
from antrap_gym.errors import ConfigError
from antrap_gym.runs import digests, files
from antrap_gym.runs.identity import named_code, picture_folders
from antrap_gym.runs.records import JsonObject

BASE, FINAL = "base", "final"
DESCRIPTION, WEIGHTS = "policy.json", "policy.safetensors"


def checkpoint_folder(path: Path) -> Path | None:
    """The folder of a local checkpoint, or of a training run's final policy."""
    return next((folder for folder in (path, path / FINAL) if (folder / DESCRIPTION).is_file()), None)


def sources(config: JsonObject) -> list[Path]:
    """The checkpoint, model and demonstrations that an experiment names, if they are folders."""
    found = [checkpoint_folder(Path(init)) or Path(init)] if (init := config.get("init")) else []
    found += [Path(demos)] if (demos := (config.get("imitation") or {}).get("demos")) else []
    return found + ([model] if (model := Path(config.get("model", ""))).is_absolute() else [])


def all_files(config: JsonObject) -> list[Path]:
    return [*sources(config), *map(Path, (*picture_folders(config), *sorted(named_code(config).files)))]


def digests_of(config: JsonObject) -> dict[str, str]:
    """The digests of an experiment's input files, by path."""
    return {str(path): digests.of_path(path) for path in all_files(config)}


def changed(before: Mapping[str, str], now: Mapping[str, str]) -> str | None:
    """The first path that both have, with different digests."""
    return next((path for path, digest in before.items() if now.get(path, digest) != digest), None)


def tasks_seen(config: JsonObject) -> set[str]:
    """The tasks that the experiment's sources were trained on, or demonstrate."""
    return {task for folder in sources(config) for task in _tasks_of(folder)}


def _tasks_of(folder: Path) -> set[str]:
    try:
        for file in (folder / DESCRIPTION, folder / saved_prompting.NAME):
            if file.is_file() and "trained_tasks" in (described := json.loads(file.read_bytes())):
                return set(described["trained_tasks"])
        # The first release stored no such list, so use the demonstrations, or the run that the policy is in.
        if lines := [line for _, line in files.read_lines(folder / "lessons.jsonl")]:
            return {line["task"] for line in lines}
        if (header := folder.resolve().parent / files.HEADER).is_file():
            config = json.loads(header.read_bytes()).get("config", {})
            return set(config.get("tasks", ())) - set(config.get("held_out_tasks", ()))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ConfigError(f"the list of what {folder} was trained on is damaged: {error!r}") from None
    return set()
