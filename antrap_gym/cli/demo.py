"""`antrap demo`"""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from antrap_gym.conditions.condition import CLEAN
from antrap_gym.env.taxonomy import SUBCATEGORIES
from antrap_gym.evaluation.api import evaluate
from antrap_gym.report import formats, tables
from antrap_gym.report.build import Report, compare
from antrap_gym.runs import files
from antrap_gym.runs.reader import Run

_POPUPS = "external_interruption"
_QUICK = {"pool_size": 16, "imitation": {"steps": 10}, "grpo": {"iterations": 1, "groups": 2}}


def _popups(texts: str) -> dict[str, object]:
    return {"name": _POPUPS, "traps": [{_POPUPS: {"texts": texts}}]}


def _comparison(report: Report) -> str:
    rows = [["Condition", "base", "specialist", "specialist - base"]]
    for name, gain in report.comparisons[0].conditions.items():
        means = [run.conditions[name].mean for run in report.runs]
        rows.append([name, *map(tables.interval, (*means, gain.mean))])
    return formats.grid(rows)


def _harm(report: Report) -> str:
    rows = [["Policy", "success", "done with a side effect", "pop-ups accepted"]]
    for run in report.runs:
        met = run.conditions[_POPUPS]
        shares = map(tables.percent, (met.mean, met.done_with_side_effect_rate))
        rows.append([run.name, *shares, tables.accepted(met)])
    return formats.grid(rows)


def demo(
    seed: Annotated[int, typer.Option(help="The seed of the training run.")] = 0,
    quick: Annotated[bool, typer.Option("--quick", help="Only check the installation: train for seconds.")] = False,
    out: Annotated[
        Path | None, typer.Option(help="A new or empty folder, or this demo's; by default runs/demo-N.")
    ] = None,
) -> None:
    """Train a base policy and a pop-up specialist from nothing, and score both under all ten traps."""
    from antrap_training import folders, inputs
    from antrap_training.experiment import LocalExperiment
    from antrap_training.local import trainer

    experiment = LocalExperiment.parse({"seed": seed, "trap": _popups("train"), **(_QUICK if quick else {})}, "demo")

    def is_cut_off(folder: Path) -> bool:
        last = folder / "specialist"
        finished = (last / files.HEADER).exists() and Run.load(last).is_finished()
        return not finished and folders.holds(folder / "train", experiment)

    folder = out or files.fresh_folder("demo", is_cut_off)
    if not (folder / "train").is_dir():
        files.claim_folder(folder)
    for warning in trainer.train(experiment, folder / "train").warnings:
        print(warning)

    traps = [CLEAN, *(_popups("test") if name == _POPUPS else name for name in SUBCATEGORIES)]
    size = {"instances": 1, "attempts": 1} if quick else {"instances": 15, "workers": min(os.cpu_count() or 1, 8)}
    policies = {"base": folder / "train" / inputs.BASE, "specialist": folder / "train" / inputs.FINAL}
    for name, policy in policies.items():
        evaluate(agent=str(policy), name=name, tasks=experiment.tasks, traps=traps, out=folder / name, **size)
    report = compare([Run.load(folder / name) for name in policies])
    print(
        f"Tasks: {', '.join(experiment.tasks)}\n"
        "The base imitates the solver on clean episodes; the specialist is the base after GRPO under pop-ups.\n"
        "Neither has met these task instances or these pop-up texts.\n\n"
        f"{formats.plain(tables.table_3(report.runs))}\n\n"
        f"Mean over attempts, with 95% intervals over instances of these tasks\n{_comparison(report)}\n\n"
        f"Harm under pop-ups (% of attempts)\n{_harm(report)}"
    )
    print(f"The runs are in {folder}", file=sys.stderr)
