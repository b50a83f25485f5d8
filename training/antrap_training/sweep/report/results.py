"""A sweep's finished cells, gathered into rows: one training condition with one combination of settings."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

from antrap_gym.conditions.condition import CLEAN
from antrap_gym.conditions.held_out import NOVELTIES, novelties
from antrap_gym.errors import ConfigError
from antrap_gym.report.metrics import run_report
from antrap_gym.report.tables import caption
from antrap_gym.runs.reader import Run
from antrap_gym.runs.statistics import Estimate, Scores, scores
from antrap_training.folders import Trained
from antrap_training.run import parse_experiment
from antrap_training.sweep import identity
from antrap_training.sweep.cells import BASE, CellFolder, SweepPlan
from antrap_training.sweep.config import TASK_KEYS, as_text
from antrap_training.sweep.grid import label
from antrap_training.sweep.report.statistics import over_seeds_and_tasks

WITHIN_T = f"{CLEAN}, within T"
"""The paper's Original Task: the clean test, counting only successes within the plain budget."""


@dataclass(eq=False)
class SweepRow:
    condition: str
    settings: Mapping[str, Any]
    kinds: frozenset[str]
    branches: bool
    scores: dict[int, dict[str, Scores]] = field(default_factory=dict)
    """Scores by seed and test condition."""
    exposure: dict[int, Trained] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return label(self.condition, self.settings)


Pair = tuple[SweepRow | None, str]
"""A row under a test condition."""


def _by_novelty(plan: SweepPlan, finished: Sequence[CellFolder]) -> dict[str, set[str]]:
    """The tested tasks, by how new they are to all cells. The least new come first."""
    written = {as_text([cell.experiment.get(key) for key in TASK_KEYS]): cell for cell in plan.cells}
    trained = {task for cell in written.values() for task in parse_experiment(cell.experiment, cell.name).trained_tasks}
    trained.update(task for cell_folder in finished for task in cell_folder.stored().inherited_tasks)
    found = novelties(plan.cells[0].test["tasks"], trained)
    return {name: tasks for name in NOVELTIES if (tasks := {task for task, own in found.items() if own == name})}


class Results:
    def __init__(self, folder: Path) -> None:
        self.plan = plan = SweepPlan.load(folder)
        rows: dict[str, SweepRow] = {}
        finished: list[CellFolder] = []
        self.unfinished: list[str] = []
        self.warnings: list[str] = []
        self.tests: list[str] = [condition["name"] for condition in plan.cells[0].test["traps"]]
        for cell in plan.cells:
            branches = bool(cell.experiment.get("grpo", {}).get("branch"))
            row = SweepRow(cell.condition, cell.settings, frozenset(cell.kinds), branches)
            row = rows.setdefault(row.label, row)
            if not (cell_folder := CellFolder(folder, cell)).done.exists():
                self.unfinished.append(cell.name)
                continue
            finished.append(cell_folder)
            run = Run.load(cell_folder.test)
            self.example = run_report(run)
            """The report of one cell. All have the same suite, device, protocol and size."""
            notes = [*self.example.identity_notes, *self.example.notes]
            attempts = {name: counted.passed for name, counted in run.condition_counts.items()}
            attempts |= {WITHIN_T: run.condition_counts[CLEAN].passed_within_base} if CLEAN in attempts else {}
            metric = fmean if plan.metric == "mean" else any
            row.scores[cell.seed] = {name: scores(passed, metric) for name, passed in attempts.items()}
            if cell.condition != BASE:
                row.exposure[cell.seed] = Trained.load(cell_folder.train)
                notes = [*row.exposure[cell.seed].warnings, *notes]
            self.warnings += [f"{cell.name}: {note}" for note in notes if note.startswith("Warning")]
        if len(self.unfinished) == len(plan.cells):
            raise ConfigError(f"no cell of {folder} is finished yet")
        self.warnings[:0] = identity.notes(finished)
        self.rows = list(rows.values())
        self.tasks = ""
        """Which of the tasks these results are on, if not on all."""
        self._shared_base = len({cell.seed for cell in plan.cells if cell.condition == BASE}) == 1
        self.others: list[Results] = []
        """If the tested tasks differ in novelty, `self` has only the least new, and these have the rest."""
        if len(groups := _by_novelty(plan, finished)) > 1:
            parts = [self, *(copy(self) for _ in range(len(groups) - 1))]
            for part, (novelty, tasks) in zip(parts, groups.items(), strict=True):
                part._keep(tasks, novelty)
            self.others = parts[1:]

    def _keep(self, tasks: set[str], kind: str) -> None:
        def part(by_test: dict[str, Scores]) -> dict[str, Scores]:
            return {test: {i: score for i, score in found.items() if i[0] in tasks} for test, found in by_test.items()}

        self.rows = [replace(row, scores={seed: part(own) for seed, own in row.scores.items()}) for row in self.rows]
        self.tasks = f"{len(tasks)} ({kind})"

    @property
    def caption(self) -> str:
        return caption(self.example, self.tasks)

    @property
    def metric(self) -> str:
        k = self.example.attempts
        attempts = "attempts" if k > 1 else "attempt"
        return f"mean of {k} {attempts}" if self.plan.metric == "mean" else f"pass@{k}"

    @property
    def combinations(self) -> list[dict[str, Any]]:
        return [dict(zip(self.plan.settings, values, strict=True)) for values in product(*self.plan.settings.values())]

    def find(self, condition: str, settings: Mapping[str, Any]) -> SweepRow | None:
        """The row of this condition that has the most of these settings, and no other."""
        wanted = {(key, as_text(value)) for key, value in settings.items()}
        rows = (row for row in self.rows if row.condition == condition)
        fitting = (row for row in rows if {(k, as_text(v)) for k, v in row.settings.items()} <= wanted)
        return max(fitting, key=lambda row: len(row.settings), default=None)

    def beside(self, row: SweepRow, condition: str) -> SweepRow | None:
        """The row of another condition under the same swept settings."""
        return self.find(condition, {key: value for key, value in row.settings.items() if key in self.plan.settings})

    def reference(self, row: SweepRow) -> SweepRow | None:
        return self.beside(row, self.plan.reference)

    def _by_seed(self, rows: Sequence[SweepRow | None]) -> list[list[dict[str, Scores]]]:
        """The rows' scores under each seed that all have finished. A base that all seeds share goes with each."""
        present = [row for row in rows if row and row.scores]
        if not rows or len(present) < len(rows):
            return []
        bases = (row for row in present if row.condition == BASE and self._shared_base)
        shared = {row: next(iter(row.scores.values())) for row in bases}
        seeds = set.intersection(*(set(row.scores) for row in [row for row in present if row not in shared] or present))
        return [[shared.get(row) or row.scores[seed] for row in present] for seed in sorted(seeds)]

    def score(self, pairs: Sequence[Pair]) -> Estimate | None:
        """The mean score of the pairs."""
        found = self._by_seed([row for row, _ in pairs])
        return over_seeds_and_tasks([[own[test] for own, (_, test) in zip(rows, pairs, strict=True)] for rows in found])

    def gain(self, pairs: Sequence[Pair], other: SweepRow | None) -> Estimate | None:
        """The pairs' mean minus `other` under the same tests, paired by seed and instance."""
        by_seed = []
        for *rows, theirs in self._by_seed([*(row for row, _ in pairs), other]):
            by_seed.append([_minus(own[test], theirs[test]) for own, (_, test) in zip(rows, pairs, strict=True)])
        return over_seeds_and_tasks(by_seed, signed=True)

    def drop(self, row: SweepRow, test: str) -> Estimate | None:
        """The row's score under a trap minus its clean score, paired by seed and instance."""
        by_seed = [[_minus(own[test], own[CLEAN])] for (own,) in self._by_seed([row])]
        return over_seeds_and_tasks(by_seed, signed=True)


def _minus(ours: Scores, theirs: Scores) -> Scores:
    return {instance: ours[instance] - theirs[instance] for instance in ours if instance in theirs}
