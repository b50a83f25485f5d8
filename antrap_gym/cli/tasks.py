"""`antrap tasks`"""

from typing import Annotated

import typer

from antrap_gym.catalog.suites import DEFAULT_SUITE, find_suite, find_task, select_tasks
from antrap_gym.conditions.held_out import TASK_SEED
from antrap_gym.errors import unknown_name_error
from antrap_gym.report.formats import grid
from antrap_gym.tools import task_list


def tasks(
    patterns: Annotated[list[str] | None, typer.Argument(help="Names or patterns such as 'Expense*'.")] = None,
    suite: Annotated[str, typer.Option(help="The suite to list.")] = DEFAULT_SUITE,
    seed: Annotated[int, typer.Option(min=0, help="The seed whose goals are shown.")] = TASK_SEED,
    format: Annotated[str, typer.Option(help="table, or md for a reference page.")] = "table",
) -> None:
    """List the tasks, each with its step budget T and one goal."""
    if format not in ("table", "md"):
        raise unknown_name_error("format", format, ("table", "md"))
    chosen = list(map(find_task, select_tasks(",".join(patterns or ["all"]), suite)))
    if format == "md":
        print(task_list.page(chosen, seed))
    else:
        rows = task_list.rows(chosen, seed)
        print(grid(rows, left=len(rows[0])))
    if note := find_suite(suite).completeness():
        print(f"The suite {suite}: {note}")
