"""Warn when GRPO learns nothing, because no step of any group has had an advantage."""

import logging
from collections.abc import Iterable

from antrap_gym.runs.records import JsonObject

_log = logging.getLogger(__name__)

_WARN_AFTER = (1, 5, 25, 125)
"""The iterations after which to warn."""


def _iterations(metrics: Iterable[JsonObject]) -> list[JsonObject]:
    return [line for line in metrics if line["phase"] == "grpo"]


def note(metrics: Iterable[JsonObject]) -> str:
    """The warning for these lines of `metrics.jsonl`. Empty if a group had a signal, or GRPO has not run."""
    if not (lines := _iterations(metrics)) or any(line.get("no_signal", 0) < 1 for line in lines):
        return ""
    if (rates := {line["success"] for line in lines}) == {0}:
        cause = "Every rollout failed: imitate for longer, or choose easier tasks or traps"
    elif rates == {1}:
        cause = "Every rollout succeeded: choose harder tasks or traps"
    else:
        cause = "Each group's rollouts did equally well: raise grpo.group_size, or choose other tasks"
    count = f"{len(lines)} iteration{'s' if len(lines) > 1 else ''}"
    return f"Warning: GRPO has learned nothing, since no group had a signal in {count}. {cause}."


def warn_early(metrics: Iterable[JsonObject]) -> None:
    """Log the warning during training. Call it after each iteration, with all lines so far."""
    if len(lines := _iterations(metrics)) in _WARN_AFTER and (text := note(lines)):
        _log.warning("%s", text)
