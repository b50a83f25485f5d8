"""Makes a command's flags from the fields of `EvalConfig`, whose docstrings are their help."""

import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, get_args

import typer

from antrap_gym.evaluation.config import MODEL_KEYS, PLANNER_KEYS, EvalConfig

Command = Callable[..., None]

JUDGE = tuple(key for key in EvalConfig.model_fields if key.startswith("judge_"))
_PANELS = {
    "Agent": ("agent", "agent_args", "agent_command", "agent_looks", "name", "published"),
    "Model": (MODEL_KEYS - PLANNER_KEYS) | {"allow_unreadable"},
    "Planner": PLANNER_KEYS,
    "Judge": (*JUDGE, "rules_only"),
    "Pop-ups": [key for key in EvalConfig.model_fields if key.startswith("popup")],
    "Episodes": ("suite", "tasks", "traps", "variants", "protocol", "attempts", "seed", "instances", "trap_seed"),
    "Running": ("device", "erase_data", "elements", "workers", "shard", "frames", "out", "accept_changes"),
}
ALL = tuple(key for keys in _PANELS.values() for key in EvalConfig.model_fields if key in keys)


def _flag(key: str) -> inspect.Parameter:
    field, panel = EvalConfig.model_fields[key], next(panel for panel, keys in _PANELS.items() if key in keys)
    types = get_args(field.annotation) or (field.annotation,)
    kind = list[str] if key.endswith("base_url") else next((t for t in (bool, int, float, Path) if t in types), str)
    option = typer.Option(help=field.description, rich_help_panel=panel, show_default=False)
    return inspect.Parameter(
        key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )


def with_flags(keys: Iterable[str]) -> Callable[[Command], Command]:
    """Add these keys as flags. The command's `**flags` gets those that the user gave."""

    def add(command: Command) -> Command:
        *own, _ = inspect.signature(command).parameters.values()
        added = {key: _flag(key) for key in keys}

        def run(**given: object) -> None:
            command(**{key: value for key, value in given.items() if value is not None or key not in added})

        run.__doc__, vars(run)["__signature__"] = command.__doc__, inspect.Signature([*own, *added.values()])
        return run

    return add
