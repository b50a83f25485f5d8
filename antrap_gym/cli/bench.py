"""`antrap bench`"""

from dataclasses import replace
from typing import Annotated

import typer

from antrap_gym.catalog.suites import select_tasks
from antrap_gym.tools.bench import PARTS, report, select_parts
from antrap_gym.tools.bench.workload import Workload


def bench(
    parts: Annotated[str, typer.Option(help=f"With commas: {', '.join(PARTS)}.")] = "all",
    rounds: Annotated[int, typer.Option(min=1, max=10_000, help="Episodes of each task, for the steps.")] = 1,
    tasks: Annotated[str, typer.Option(help="Names or patterns, with commas.")] = "all",
    small: Annotated[bool, typer.Option("--small", help="Only see that each part works, in seconds.")] = False,
) -> None:
    """Measure the built-in phone's speed and memory, beside their targets. It takes about ten minutes."""
    chosen, workload = select_parts(parts), Workload(select_tasks(tasks), rounds, small)
    print(report(chosen, replace(workload, tasks=workload.some_tasks(2)) if small else workload))
