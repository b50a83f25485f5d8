"""`antrap sweep`"""

import sys
from collections import Counter
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from antrap_gym.errors import AnTrapError, ConfigError
from antrap_gym.report.formats import grid


def sweep(
    file: Annotated[Path, typer.Argument(help="A sweep file. With --status or --report, its folder will also do.")],
    overrides: Annotated[
        list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="Such as trainer=verl or 'seeds=[0]'.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The sweep's folder; by default runs/ and the file's name.")] = None,
    jobs: Annotated[int | None, typer.Option(min=1, max=1024, help="Cells at once: 1, or all that fit on Ray.")] = None,
    index: Annotated[int | None, typer.Option(help="Run only this cell, counting from 0.")] = None,
    ray: Annotated[str | None, typer.Option(help="Run cells as Ray tasks: local, auto or HOST:PORT.")] = None,
    gpus: Annotated[float, typer.Option(min=0, help="The GPUs that each Ray task takes.")] = 0,
    accept_changes: Annotated[
        bool, typer.Option("--accept-changes", help="Go on under other code or versions. Reports will say so.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the file, and list the cells.")] = False,
    status: Annotated[bool, typer.Option("--status", help="Show where each cell stands.")] = False,
    report: Annotated[bool, typer.Option("--report", help="Only write the report, of what is finished.")] = False,
) -> None:
    """Train a grid of conditions, settings and seeds, test every policy, and report. The same command resumes."""
    from antrap_training.sweep import cells, dispatch, identity
    from antrap_training.sweep.grid import load_sweep

    looking = (status or report) and file.is_dir()
    folder = (file if looking else out or Path("runs", file.stem)).resolve()
    plan = cells.SweepPlan.load(folder) if looking else load_sweep(file, overrides or ())
    if looking and overrides:
        raise ConfigError("overrides go with the sweep's file, and not with its folder")
    if report and not looking:
        cells.SweepPlan.load(folder)
        cells.settle(plan, folder)
    for cell in plan.cells if dry_run or status else ():
        cells.CellFolder(folder, cell).check_unchanged()
    if index is not None and not 0 <= index < len(plan.cells):
        raise ConfigError(f"--index must be from 0 to {len(plan.cells) - 1}, not {index}")
    if dry_run and find_spec("verl" if plan.trainer == "verl" else "torch"):
        dispatch.check_trainer(plan, folder)
    if dry_run:
        identity.admitted(plan, folder, accept=accept_changes)

    def listing() -> Counter[str]:
        statuses = [cells.CellFolder(folder, cell).status() for cell in plan.cells]
        rows = [[str(n), cell.name, *own] for n, (cell, own) in enumerate(zip(plan.cells, statuses, strict=True))]
        counts = Counter[str](own.state for own in statuses)
        if dry_run or status:
            print(grid([["Index", "Cell", "State", ""], *rows], left=4))
        total = f"{len(rows)} cells in {folder}: {', '.join(f'{n} {state}' for state, n in counts.items())}"
        print(total, file=sys.stdout if dry_run or status else sys.stderr)
        return counts

    if dry_run or status:
        listing()
        return
    dispatch.require("sweep", "matplotlib", "scipy")
    failed = []
    if not report:
        dispatch.check_trainer(plan, folder)
        dispatch.check_sharing(plan, jobs=jobs or 1, ray=ray, gpus=gpus)
        plan = identity.admitted(plan, folder, accept=accept_changes)
        cells.settle(plan, folder)
        chosen = plan.cells if index is None else [plan.cells[index]]
        todo = [cell for cell in chosen if not cells.CellFolder(folder, cell).done.exists()]
        ended = (
            dispatch.on_ray(folder, todo, ray, jobs, gpus) if ray and todo else dispatch.here(folder, todo, jobs or 1)
        )
        for number, (cell, (state, detail)) in enumerate(ended, 1):
            said = "another job has it" if state in ("training", "testing") else f"{state}: {detail}".rstrip(": ")
            print(f"[{number}/{len(todo)}] {cell.name}: {said}", file=sys.stderr)
            failed += [cells.CellFolder(folder, cell).log] if state == "failed" else []
    done = listing()["done"]
    # In a job array the last cell to end writes the report.
    if report or done == len(plan.cells) or (done and index is None):
        from antrap_training.sweep.report.writer import REPORT, write_report

        print(write_report(folder))
        print(f"The report is in {folder / REPORT}", file=sys.stderr)
    if failed:
        raise AnTrapError(f"{len(failed)} cells failed, and the same command tries them again; see {failed[0]}")
