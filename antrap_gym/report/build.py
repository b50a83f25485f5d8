"""A report on one or more runs, in any format."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from textwrap import shorten

from antrap_gym.report import formats, tables
from antrap_gym.report.comparability import alike_groups, check_shards, instances, on_shared_instances, shared_traps
from antrap_gym.report.metrics import gains, run_report
from antrap_gym.report.results import Comparison, RunReport
from antrap_gym.runs.reader import Run
from antrap_gym.runs.records import JsonObject
from antrap_gym.runs.statistics import Estimate


@dataclass(frozen=True, kw_only=True)
class Report:
    """The results of one or more runs. `str(report)` is what `antrap report` prints."""

    format: int = 1
    """The version of the JSON form."""
    runs: list[RunReport]
    comparisons: list[Comparison]
    """Each run against the first of its group."""

    @property
    def run(self) -> RunReport:
        """The first run, which is the only one in a report from `evaluate`."""
        return self.runs[0]

    def render(self, format: str = "table") -> str:
        """Return the report as table, md, csv, json or latex."""
        return formats.render(format, _tables(self), _rows(self), self)

    def summary(self) -> str:
        """What `antrap eval` prints of the first run."""
        folders = shlex.join(self.run.folders)
        rest = f"All the tables: antrap report {folders}\nThe episodes:   antrap view {folders}"
        return "\n\n".join([*map(formats.plain, tables.headline(self.run)), rest])

    def __str__(self) -> str:
        return self.render()


def compare(runs: Sequence[Run], *, allow_different: bool = False, apart: bool = False) -> Report:
    """Each run's figures on the instances that all have, and what each gains over the first.

    With `apart`, runs that differ in what they measure or in their instances form groups, each compared by itself.
    With `allow_different`, all are one group, and each has all its instances.
    """
    for run in () if allow_different else runs:
        check_shards(run)
    groups = [list(runs)] if allow_different or not apart else alike_groups(runs)
    names = Counter(run.config["agent"]["name"] for run in runs)
    described, comparisons = list[RunReport](), list[Comparison]()
    for number, whole in enumerate(groups):
        group = whole if allow_different else on_shared_instances(whole)
        averaged, first = shared_traps(group), len(described)
        for run, uncut in zip(group, whole, strict=True):
            described.append(one := run_report(run, averaged))
            one.group = number
            one.name += f" ({one.folders[0]})" if names[one.name] > 1 else ""
            one.coverage += _instance_notes(run, uncut, group)
            if run is not group[0]:
                comparisons.append(Comparison(described[first].name, one.name, gains(group[0], run)))
    return Report(runs=described, comparisons=comparisons)


def _instance_notes(run: Run, uncut: Run, group: Sequence[Run]) -> list[str]:
    def size(of: Run) -> int:
        return len(of.config["tasks"]) * len(of.seeds)

    if run is not uncut:
        return [f"Its figures are on the {size(run)} of its {size(uncut)} instances that all these runs have."]
    if len(set(map(instances, group))) > 1:
        tasks = shorten(", ".join(run.config["tasks"]), 200, placeholder=" ...")
        own = f"{tasks}, with seeds {run.seeds[0]} to {run.seeds[-1]}"
        return [f"Warning: these runs are on different instances. This one has {own}."]
    return []


def _columns(values: JsonObject, prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in values.items():
        if key in ("fired", "withheld"):
            yield key, sum(sum(count.values()) if isinstance(count, dict) else count for count in value.values())
        elif isinstance(value, dict) and tuple(value) == Estimate._fields:
            yield from zip((prefix + key, f"{prefix}{key}_low", f"{prefix}{key}_high"), value.values(), strict=True)
        elif isinstance(value, dict):
            yield from _columns(value, f"{prefix}{key.replace(' ', '_')}_")
        else:
            yield prefix + key, value


def _rows(report: Report) -> list[JsonObject]:
    """The CSV form: a row for each run and condition."""
    rows = []
    for run in report.runs:
        about = {"agent": run.name} | {key: getattr(run, key) for key in ("suite", "device", "protocol", "attempts")}
        about |= {"complete": int(run.complete), "judge": run.judge, "tasks_passed_over": len(run.passed_over)}
        more = {"group": run.group, "tasks": run.tasks, "warnings": " ".join(run.identity_notes)}
        for name, condition in run.conditions.items():
            theirs = {"published_pass_at_k": run.published.pass_at_k.get(name)} if run.published else {}
            rows.append({**about, "condition": name, **dict(_columns(formats.as_data(condition))), **theirs, **more})
    return rows


def run_groups(report: Report) -> list[list[RunReport]]:
    """The runs that share a table, for each table."""
    return [list(runs) for _, runs in groupby(report.runs, attrgetter("group"))]


def _tables(report: Report) -> list[formats.ReportTable]:
    made, comparisons = [], iter(report.comparisons)
    for runs in run_groups(report):
        made += [tables.table_3(runs), *(tables.gains(next(comparisons), run) for run in runs[1:])]
    return made + [table for run in report.runs for table in (*tables.details(run), *tables.breakdowns(run))]
