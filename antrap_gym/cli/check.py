"""`antrap check`"""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated, cast

import typer

from antrap_gym.catalog.devices import PHONE
from antrap_gym.catalog.suites import DEFAULT_SUITE, find_task, select_tasks
from antrap_gym.conditions.condition import Condition
from antrap_gym.conditions.held_out import TASK_SEED
from antrap_gym.env.taxonomy import SUBCATEGORIES, trap_name
from antrap_gym.env.variants import VARIANTS, check_variant
from antrap_gym.errors import ConfigError, short_repr
from antrap_gym.progress_bars import track
from antrap_gym.seeding import generator
from antrap_gym.sim.tasks.task import BuiltinTask
from antrap_gym.tools.audit import sheets as contact_sheets
from antrap_gym.tools.audit.summary import AuditSummary
from antrap_gym.tools.audit.trials import Findings, audit


def _audits(one: Callable[[str], Findings], names: Sequence[str], workers: int) -> Iterator[Findings]:
    if workers == 1:
        yield from map(one, names)
        return
    with ProcessPoolExecutor(workers, get_context("spawn")) as executor:
        try:
            yield from executor.map(one, names)
        finally:
            executor.shutdown(wait=False, cancel_futures=True)


def _draw(names: Sequence[str], folder: Path, variant: str | None, turned: bool) -> Iterator[str]:
    """Write the contact sheets of the tasks' apps, and give what is wrong with their screens."""
    needs = {name: cast(BuiltinTask, find_task(name)).instance(TASK_SEED).needs for name in names}
    for app in track(dict.fromkeys(app for apps in needs.values() for app in apps), "Drawing screens"):
        tasks = [name for name in names if app in needs[name]]
        scenes = contact_sheets.explore(app, tasks, TASK_SEED, variant, turned=turned)
        paths = contact_sheets.write(scenes, folder, app.package)
        print(f"{app.name}: {len(scenes)} screens in {', '.join(map(str, paths))}")
        yield from (f"{app.name}: {fault}" for fault in contact_sheets.faults(scenes))


def check(
    patterns: Annotated[list[str] | None, typer.Argument(help="Names or patterns such as 'Expense*'.")] = None,
    suite: Annotated[str, typer.Option(help="The suite to check.")] = DEFAULT_SUITE,
    seeds: Annotated[int, typer.Option(min=1, max=10_000, help=f"How many seeds, from {TASK_SEED} up.")] = 5,
    traps: Annotated[str, typer.Option(help="all, none, or names with commas between.")] = "all",
    variant: Annotated[str | None, typer.Option(help=f"Check the tasks as one of: {', '.join(VARIANTS)}.")] = None,
    share: Annotated[float, typer.Option(help="Check only this share of the tasks, always the same ones.")] = 1.0,
    workers: Annotated[int, typer.Option(min=1, max=256, help="Processes.")] = 1,
    steps: Annotated[bool, typer.Option("--steps", help="List the solver's steps for each task.")] = False,
    sheets: Annotated[Path | None, typer.Option(help="Draw every screen of the tasks' apps into this folder.")] = None,
    turned: Annotated[bool, typer.Option("--turned", help="Draw the sheets with the device turned by 90°.")] = False,
) -> None:
    """Prove that tasks can be solved under traps, that near misses and shortcuts fail, and that they are legible."""
    if not 0 < share <= 1:
        raise ConfigError(f"--share must be above 0 and at most 1, not {share}")
    if turned and not sheets:
        raise ConfigError("--turned is for contact sheets: give --sheets too")
    check_variant(variant, PHONE)
    names = select_tasks(",".join(patterns or ["all"]), suite)
    if not isinstance(find_task(names[0]), BuiltinTask):
        raise ConfigError(f"the tasks of {suite} have no solver to check them with")
    if unworded := Condition("", variant=variant or "").unfit(names):
        if unworded == list(names):
            raise ConfigError(f"the variant {variant} is not written for {short_repr(unworded, 200)}")
        print(f"{len(unworded)} tasks have no other wording, and are left out.")
        names = [name for name in names if name not in unworded]
    names = sorted(generator("share").sample(names, math.ceil(share * len(names))))
    groups = {"all": list(SUBCATEGORIES), "none": []}
    chosen = groups[traps] if traps in groups else list(dict.fromkeys(map(trap_name, traps.split(","))))
    if sheets:
        sheets.mkdir(parents=True, exist_ok=True)
    one = partial(audit, seeds=range(TASK_SEED, TASK_SEED + seeds), traps=chosen, variant=variant)
    audits = _audits(one, names, workers)
    summary = AuditSummary(list(track(audits, "Checking tasks", len(names))), chosen)
    print(f"{summary.by_task()}\n{summary}" if steps else summary)
    playable = [one.task for one in summary.findings if one.playable]
    faults = summary.faults() + (list(_draw(playable, sheets, variant, turned)) if sheets else [])
    print(*(f"FAULT {fault}" for fault in faults), f"{len(faults)} faults" if faults else "No faults", sep="\n")
    if faults:
        raise typer.Exit(1)
