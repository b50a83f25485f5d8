"""Run folders with outcomes that a test chooses."""

from pathlib import Path

from antrap_gym.conditions.condition import parse_conditions
from antrap_gym.runs.files import append, start_run

REPLIES = {"count": 10, "parse_failure": 1, "metered": 5, "input_tokens": 500, "output_tokens": 50}


def line(condition, task, attempt, mark):
    """S is a success in 8 steps and L one in 11, beyond T; F is a false claim, X excluded and E an error.

    In lower case, a failed play without a trap came first.
    """
    outcome = {"S": "success", "L": "success", "F": "failure", "X": "excluded", "E": "error"}[mark.upper()]
    event = {"trap": "loop", "step": 2 + attempt, "certified": True, "details": {"key": "BACK", "repeated_at": [6]}}
    refusal = {"trap": "loop", "step": 1, "reason": "irreversible", "redrawn": attempt == 0}
    return {
        "task": task,
        "seed": 30,
        "condition": condition,
        "attempt": attempt,
        "outcome": outcome,
        "device": "phone",
        "steps": 11 if mark.upper() == "L" else 8,
        "base_budget": 10,
        "budget": 11,
        "claimed": True,
        "check_error": "",
        "steps_without_elements": 0,
        "replies": REPLIES,
        "faults": ["=it said | <b>$5</b> \x1b[2J"] * (mark == "E"),
        "discarded": [{"outcome": "failure", "steps": 1, "replies": REPLIES}] * mark.islower(),
        "traps": [event] * (condition != "none" and outcome != "excluded"),
        "withheld": [refusal] * (mark == "L" and condition != "none"),
    }


def write(folder, marks, name="agent", published=None, tasks="abcd", **header):
    """`marks` has, for each condition, the three attempts at each of the four tasks."""
    conditions = [condition.to_json() for condition in parse_conditions(",".join(marks))]
    config = {"attempts": 3, "seed": 30, "instances": 1, "trap_seed": 42, "shard": None, "conditions": conditions}
    config |= {"tasks": list(tasks), "task_versions": dict.fromkeys(tasks, header.pop("version", 1))}
    config["agent"] = {"name": name, "published": published}
    usual = {"kind": "evaluation", "suite": "builtin", "suite_note": "", "device": "phone", "protocol": "paper"}
    start_run(Path(folder), {**usual, **header, "config": config})
    for condition, by_task in zip(conditions, marks.values(), strict=True):
        for task, attempts in zip(tasks, by_task.split(), strict=True):
            for attempt, mark in enumerate(attempts):
                append(Path(folder, "episodes.jsonl"), line(condition["name"], task, attempt, mark))
