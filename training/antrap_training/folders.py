"""A training run's folder: starting it, resuming it, and its summary."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Self

from antrap_gym.catalog.devices import PHONE
from antrap_gym.catalog.suites import find_task
from antrap_gym.errors import ConfigError, short_repr
from antrap_gym.options import flatten, read_versioned
from antrap_gym.runs import files
from antrap_gym.runs.identity import Identity, admit, change_notes, device_kind, identities, with_identities
from antrap_gym.runs.records import JsonObject
from antrap_training import inputs, no_signal
from antrap_training.experiment import ELEMENTS, Experiment
from antrap_training.methods import Grpo
from antrap_training.rewards import BINARY

FORMAT = 1
METRICS, _SUMMARY = "metrics.jsonl", "summary.json"
_UNSTATED = {
    "policy.kind": ELEMENTS,
    "reward": BINARY,
    **{f"grpo.{key}": getattr(Grpo(), key) for key in ("branch", "advantage", "discount", "step_weight", "refill")},
}
"""The values of keys that a header lacks. Any other missing key is null."""
_ALWAYS_FREE = "store_rollouts.*"


@dataclass(frozen=True)
class Trained:
    """A finished run: its policy, and how much GRPO and any corrections played to train it."""

    policy: Path
    episodes: int
    steps: int
    """Environment steps."""
    traps: dict[str, int]
    """How often each trap fired."""
    warnings: tuple[str, ...] = ()
    """Warnings that GRPO learned nothing, or that the run was resumed under other code."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        summary = read_versioned(folder / _SUMMARY, FORMAT)
        found = summary["warnings"] if "warnings" in summary else warnings(folder)
        return cls(folder / summary["policy"], **summary["exposure"], warnings=tuple(found))


def read_header(folder: Path) -> JsonObject:
    header = read_versioned(folder / files.HEADER, files.FORMAT)
    if header.get("kind") != "training":
        raise ConfigError(f"{folder} holds something other than a training run")
    return header


def changed_keys(old: JsonObject, new: JsonObject, free: Collection[str]) -> list[str]:
    """The keys in which two flattened experiments differ, except those that match `free`."""
    # An empty section counts as no section.
    differing = (key for key in new | old if old.get(key, {}) != new.get(key, {}))
    return [key for key in differing if not any(fnmatch(key, pattern) for pattern in (*free, _ALWAYS_FREE))]


def _settings(header: JsonObject) -> JsonObject:
    versions = {f"the version of {task}": version for task, version in header.get("task_versions", {}).items()}
    stated = {key: value for key, value in flatten(header["config"]).items() if value != _UNSTATED.get(key)}
    return {**stated, **versions, "the device": device_kind(header)}


def _header(experiment: Experiment) -> JsonObject:
    config = experiment.model_dump(mode="json")
    return {
        "kind": "training",
        "suite": experiment.suite,
        "device": config.get("device", PHONE),
        "protocol": experiment.protocol,
        "config": config,
        "task_versions": {task: find_task(task).version for task in experiment.tasks},
    }


def _identify(header: JsonObject) -> Identity:
    return Identity.now(header, inputs.sources(header["config"]))


def _check_same(folder: Path, header: JsonObject, now: Identity, free: Collection[str]) -> None:
    stored = read_header(folder)
    old, new = _settings(stored), _settings(header)
    for key in changed_keys(old, new, free):
        raise ConfigError(
            f"{folder} holds another experiment, where {key} is {short_repr(old.get(key))} and not"
            f" {short_repr(new.get(key))}; choose another folder with --out"
        )
    if path := inputs.changed(identities(stored)[-1].files, now.files):
        raise ConfigError(f"{path} has changed since {folder} was trained from it; choose another folder with --out")


def holds(folder: Path, experiment: Experiment, free: Collection[str] = ()) -> bool:
    """Whether the folder has a run of this experiment, from the same files, that no process is using."""
    with suppress(ConfigError, OSError):
        _check_same(folder, header := _header(experiment), _identify(header), free)
        return not files.is_held(folder)
    return False


@contextmanager
def opened(folder: Path, experiment: Experiment, free: Collection[str] = ()) -> Iterator[None]:
    """Lock a folder that is new, empty, or has this experiment already. Keys that match `free` may differ.

    The files that it trains from may not. Code and versions may, if the experiment has `accept_changes`.
    """
    now = _identify(header := _header(experiment))
    with files.hold(folder, f"another process is training in {folder}"):
        if (folder / files.HEADER).exists():
            _check_same(folder, header, now, free)
            known = identities(stored := read_header(folder))
            admitted, _ = admit(known, now, folder, accept=experiment.accept_changes)
            if admitted != known and not is_finished(folder):
                files.write_json(folder / files.HEADER, with_identities(stored, admitted))
        else:
            files.start_run(folder, with_identities(header, [now]))
        yield


def read_lines(path: Path) -> list[JsonObject]:
    return [line for _, line in files.read_lines(path)]


def write_lines(path: Path, lines: Iterable[JsonObject]) -> None:
    files.replace_file(path, (json.dumps(line).encode() + b"\n" for line in lines))


def is_finished(folder: Path) -> bool:
    return (folder / _SUMMARY).exists()


def warnings(folder: Path) -> list[str]:
    """The warnings about the run so far."""
    known = identities(read_header(folder)) if (folder / files.HEADER).exists() else []
    return [*filter(None, [no_signal.note(read_lines(folder / METRICS))]), *change_notes(known)]


def finish(folder: Path, policy: str) -> None:
    """Mark the run as finished, with its policy in the subfolder `policy`."""
    lines = [line for line in read_lines(folder / METRICS) if line["phase"] in ("corrections", "grpo")]
    traps = sum((Counter(line["traps"]) for line in lines), Counter[str]())
    exposure = {key: sum(line[key] for line in lines) for key in ("episodes", "steps")}
    summary = {"format": FORMAT, "policy": policy, "exposure": {**exposure, "traps": dict(sorted(traps.items()))}}
    files.write_json(folder / _SUMMARY, summary | {"warnings": warnings(folder)})
