"""Stores a sample of training's groups, each as an evaluation folder, so that the viewer opens them."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, cast

from antrap_gym.catalog.devices import PHONE
from antrap_gym.catalog.suites import find_task
from antrap_gym.conditions.condition import Condition
from antrap_gym.runs import files
from antrap_gym.runs.frames import frames_path
from antrap_gym.runs.grid import Attempt
from antrap_gym.runs.records import JsonObject, TrainingRecord, TurnsRecord
from antrap_training.experiment import Experiment
from antrap_training.metrics import RolloutGroup
from antrap_training.trajectories import RecordedEpisode


class StoredGroup(NamedTuple):
    group: RolloutGroup
    episodes: Sequence[RecordedEpisode]
    condition: Condition
    trap_seed: int


class RolloutStore:
    def __init__(self, folder: Path, experiment: Experiment) -> None:
        self._folder, self._experiment = folder / files.ROLLOUTS, experiment
        self._settings = experiment.model_dump(include={"device", "max_turns"})

    def wants(self, iteration: int, group: int) -> bool:
        """Whether to store a group. Both numbers count from 0, and its outcome plays no part."""
        options = self._experiment.store_rollouts
        return bool(options.every) and iteration % options.every == 0 and group < options.groups

    def rewind(self, step: int) -> None:
        """Remove the groups from this step on, which are played again."""
        for folder in self._folder.glob("step-*-group-*"):
            if (number := folder.name.split("-")[1]).isdecimal() and int(number) >= step:
                shutil.rmtree(folder)

    def _header(self, step: int, stored: StoredGroup) -> JsonObject:
        experiment, first = self._experiment, stored.group.results[0]
        return {
            "kind": "evaluation",
            "protocol": experiment.protocol,
            "suite": experiment.suite,
            "device": self._settings.get("device", PHONE),
            "suite_note": "",
            "episodes": len(stored.episodes),
            "config": {
                "attempts": len(stored.episodes),
                "seed": first.seed,
                "instances": 1,
                "trap_seed": stored.trap_seed,
                "shard": None,
                "tasks": [first.task],
                "task_versions": {first.task: first.task_version},
                "conditions": [stored.condition.to_json()],
                "agent": {"name": f"training step {step}", **self._experiment.model_dump(include={"prompting"})},
            },
            "task_apps": {first.task: list(find_task(first.task).apps)},
        }

    def add(self, step: int, number: int, stored: StoredGroup) -> None:
        name, group = f"step-{step:05d}-group-{number}", stored.group
        shutil.rmtree(draft := self._folder / f".{name}", ignore_errors=True)
        files.start_run(draft, self._header(step, stored))
        for place, (line, turns, frames) in enumerate(stored.episodes):
            result = group.results[place]
            key = Attempt(result.task, result.seed, stored.condition.name, place)._asdict()
            key |= {"task_version": result.task_version, "draw": result.draw}
            training = TrainingRecord(
                step=step,
                reward=group.rewards[place],
                advantages=group.advantages[place],
                trap_attempt=result.attempt,
                max_steps=self._settings.get("max_turns"),
            )
            files.append(draft / files.TURNS, key | turns)
            files.append(
                draft / files.EPISODES, key | line | key | {"discarded": [], "faults": [], "training": training}
            )
            if frames:
                (path := frames_path(draft, place)).parent.mkdir(exist_ok=True)
                path.write_bytes(frames.pack(cast(TurnsRecord, key | turns)))
        draft.rename(self._folder / name)
