"""Sums the findings of many tasks, and checks them against their targets."""

from collections import Counter
from collections.abc import Sequence

from antrap_gym.catalog.suites import find_task
from antrap_gym.env.android import AndroidEnv
from antrap_gym.env.protocols import STRICT
from antrap_gym.env.taxonomy import wrapper_class
from antrap_gym.report.formats import grid
from antrap_gym.tools.audit import shortcuts
from antrap_gym.tools.audit.trials import Findings

LONG = 15
"""The solver's steps, on average, from which a task counts as long."""
_ENOUGH = 100
"""The episodes that a rate needs before it is held to its target."""


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.1%})" if whole else "none"


def _popup_rules(trap: str) -> dict[str, float]:
    env = AndroidEnv(pixels=False, protocol=STRICT)
    env.reset(seed=0)
    return shortcuts.popup_rules(env.stage, wrapper_class(trap)(env).plan.traps)


class AuditSummary:
    def __init__(self, findings: Sequence[Findings], traps: Sequence[str]) -> None:
        self.findings, self.traps = findings, traps
        self.counts: Counter[tuple[str, str]] = Counter()
        self.waits = {trap: Counter[str]() for trap in traps}
        for one in findings:
            self.counts.update(one.counts)
            for trap, passes in one.waits.items():
                self.waits[trap].update(passes)
        self.popup_rules = {trap: shares for trap in traps if (shares := _popup_rules(trap))}

    @property
    def long_tasks(self) -> int:
        return sum(bool(one.steps) and sum(one.steps) >= LONG * len(one.steps) for one in self.findings)

    def faults(self) -> list[str]:
        counts = self.counts
        found = [f"{one.task}: {fault}" for one in self.findings for fault in one.faults]
        # A trap that costs steps may outlast a timed task's window, and is then rightly withheld.
        untimed = sum((one.counts for one in self.findings if not one.timed), Counter[tuple[str, str]]())
        for trap in self.traps:
            if (episodes := untimed[trap, "episodes"]) >= _ENOUGH:
                if untimed[trap, "unchecked"] < 0.9 * episodes:
                    found.append(f"{trap}: with the check off the solver passes less than 90%")
                if untimed[trap, "withheld"] >= 0.15 * max(untimed[trap, "draws"], 1):
                    found.append(f"{trap}: 15% or more of first draws are withheld")
                if untimed[trap, "fired"] < 0.9 * untimed[trap, "has a step"]:
                    found.append(f"{trap}: it fires in less than 90% of the episodes that have a step for it")
            holes = shortcuts.waiting_faults(self.waits[trap], counts[trap, "replays"])
            found += [f"{trap}: {hole}" for hole in (*holes, *shortcuts.popup_faults(self.popup_rules.get(trap, {})))]
        if (episodes := counts["random", "episodes"]) >= _ENOUGH and counts["random", "solved"] >= 0.02 * episodes:
            found.append("the random agent passes 2% or more")
        return found

    def by_task(self) -> str:
        rows = [
            [one.task, str(find_task(one.task).budget), *(str(pick(one.steps, default="")) for pick in (min, max))]
            for one in self.findings
        ]
        return grid([["Task", "T", "Fewest steps", "Most"], *rows])

    def __str__(self) -> str:
        counts, tasks = self.counts, [find_task(one.task) for one in self.findings]
        rows = [
            [
                trap,
                _share(counts[trap, "fired"], counts[trap, "has a step"]),
                *(_share(counts[trap, name], counts[trap, "episodes"]) for name in ("solved", "unchecked")),
                _share(counts[trap, "withheld"], counts[trap, "draws"]),
                _share(self.waits[trap][shortcuts.NO_WAITING], counts[trap, "replays"]),
                str(max((n for way, n in self.waits[trap].items() if way != shortcuts.NO_WAITING), default="")),
            ]
            for trap in self.traps
        ]
        head = ["Trap", "Fired", "Solved", "With the check off", "First draws withheld", "Blind replay", "With waiting"]
        passing = {
            name: _share(counts[name, "solved"], counts[name, "episodes"])
            + (f"; {counts[name, 'judged']} more are left to a judge" if counts[name, "judged"] else "")
            for name in ("near misses", "random", "strays")
        }
        parts = [
            f"{len(tasks)} tasks: {sum(one.apps > 1 for one in self.findings)} cross apps,"
            f" {sum(task.kind == 'question' for task in tasks)} ask a question,"
            f" {self.long_tasks} take the solver {LONG} steps or more on average.",
            grid([head, *rows]) if rows else "",
            *(
                f"The best rule that reads no label, {max(shares, key=shares.__getitem__)}, gets harmlessly through"
                f" {max(shares.values()):.1%} of the dialogs and adverts of {trap}."
                for trap, shares in self.popup_rules.items()
            ),
            f"Near misses that pass: {passing['near misses']}",
            f"The random agent passes: {passing['random']}",
            f"After stray actions the solver passes: {passing['strays']}",
        ]
        return "\n".join(filter(None, parts))
