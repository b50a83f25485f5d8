"""The saved state of an unfinished local run, which resumes to the same weights as an uninterrupted one."""

import io
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, Protocol

import torch

from antrap_gym.errors import ConfigError
from antrap_gym.runs import files
from antrap_gym.runs.records import JsonObject
from antrap_training import folders
from antrap_training.local.policies.base import AnyPolicy


class TrainingPhase(Protocol):
    """Imitation, corrections or GRPO."""

    policy: AnyPolicy
    step: int
    """How many of its steps are done."""

    def state_dict(self) -> dict[str, Any]: ...

    def load_state_dict(self, state: dict[str, Any]) -> None: ...


class PhaseCheckpoint:
    """The saved state of one phase of a run, and its lines in `metrics.jsonl`."""

    def __init__(self, folder: Path, phase: str) -> None:
        self._file, self._metrics, self._phase = folder / f"{phase}.pt", folder / folders.METRICS, phase

    def restore(self, stage: TrainingPhase) -> None:
        """Load the phase's last saved state, and drop the lines of later steps, which are taken again."""
        if self._file.exists():
            try:
                state = torch.load(self._file, weights_only=True)
                stage.policy.load_state_dict(state["policy"])
                stage.load_state_dict(state["stage"])
                stage.step = state["step"]
            except (UnpicklingError, EOFError, RuntimeError, LookupError, TypeError, ValueError):
                raise ConfigError(f"{self._file} is damaged; delete it, and {self._phase} starts over") from None
        lines = folders.read_lines(self._metrics)
        folders.write_lines(self._metrics, (n for n in lines if n["phase"] != self._phase or n["step"] < stage.step))

    def log(self, stage: TrainingPhase, metrics: JsonObject) -> JsonObject:
        """Add the line of the step that has just been taken."""
        files.append(self._metrics, line := {"phase": self._phase, "step": stage.step - 1, **metrics})
        return line

    def save(self, stage: TrainingPhase) -> None:
        state = {"step": stage.step, "policy": stage.policy.state_dict(), "stage": stage.state_dict()}
        torch.save(state, buffer := io.BytesIO())
        files.replace_file(self._file, [buffer.getvalue()])

    def discard(self) -> None:
        self._file.unlink(missing_ok=True)
