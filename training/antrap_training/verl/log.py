"""A run's logs: a line for each step in `metrics.jsonl`, and for each rollout in `rollouts.jsonl`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from antrap_gym.catalog.suites import find_task
from antrap_gym.options import flatten
from antrap_gym.runs import files
from antrap_gym.runs.records import JsonObject
from antrap_gym.sim.generated import GENERATED
from antrap_training import folders, no_signal
from antrap_training.experiment import Experiment
from antrap_training.metrics import episode_metrics
from antrap_training.verl.rollouts.runner import RolloutResult

ROLLOUTS = "rollouts.jsonl"


def _line(report: RolloutResult) -> JsonObject:
    job = report.job._asdict()
    if not report.result:
        return {**job, "outcome": "error", "fault": report.fault}
    result = asdict(report.result)
    outcome, shared = "success" if result.pop("success") else "failure", report.prefix and report.prefix.steps
    return {**job, "outcome": outcome, **result, "reward": report.reward, "rows": report.rows, "prefix": shared}


def _split(task: str, experiment: Experiment) -> str:
    apps = set(find_task(task).apps)
    if apps.intersection(experiment.held_out_apps) or (GENERATED in apps and task not in experiment.held_out_tasks):
        return "unseen_apps"
    return "held_out_tasks" if task in experiment.held_out_tasks else "trained_tasks"


def validation_figures(reports: Sequence[RolloutResult], experiment: Experiment) -> JsonObject:
    """Validation metrics by condition, separately for trained tasks, held-out tasks and unseen apps."""
    parts: JsonObject = {}
    for report in reports:
        if report.result:
            split = _split(report.job.task, experiment)
            parts.setdefault(split, {}).setdefault(report.job.condition, []).append(report.result)
    return {split: {name: episode_metrics(part[name]) for name in sorted(part)} for split, part in parts.items()}


class TrainingLog:
    def __init__(self, folder: Path) -> None:
        self._metrics, self._rollouts = folder / folders.METRICS, folder / ROLLOUTS

    def rewind(self, step: int, phases: Collection[str]) -> None:
        """Drop the lines of `phases` after the checkpoint of `step`. Those steps are taken again, and count once."""
        lines = folders.read_lines(self._metrics)
        logged = {
            (line["phase"], line["step"]) for line in lines if line["step"] <= step or line["phase"] not in phases
        }
        for path in (self._metrics, self._rollouts):
            lines = folders.read_lines(path)
            folders.write_lines(path, (line for line in lines if (line["phase"], line["step"]) in logged))

    def find(self, phase: str, step: int) -> JsonObject | None:
        lines = folders.read_lines(self._metrics)
        return next((line for line in lines if (line["phase"], line["step"]) == (phase, step)), None)

    def environment_steps(self) -> int:
        return sum(line["steps"] for line in folders.read_lines(self._metrics) if line["phase"] == "grpo")

    def add(self, phase: str, step: int, reports: Sequence[RolloutResult], measured: Mapping[str, Any]) -> JsonObject:
        for report in reports:
            files.append(self._rollouts, _line(report))
        line = {"phase": phase, "step": step, **measured, "dropped": sum(not report.result for report in reports)}
        files.append(self._metrics, line)
        if phase == "grpo":
            no_signal.warn_early(folders.read_lines(self._metrics))
        return line


def for_loggers(line: JsonObject) -> dict[str, float]:
    """A line of `metrics.jsonl` as verl's loggers take it."""
    numbers = ((key, value) for key, value in flatten(line).items() if isinstance(value, int | float))
    return {f"antrap/{line['phase']}/{key.replace('.', '/')}": value for key, value in numbers if key != "step"}
