"""A report on one or more runs, in any format."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from antrap_gym.errors import short_repr, unknown_name_error
from antrap_gym.report import device_comparison, formats, tables
from antrap_gym.report.comparability import alike_groups, check_shards, instances, on_shared_instances, shared_traps
from antrap_gym.report.metrics import figures, gains
from antrap_gym.runs.files import Record
from antrap_gym.runs.reader import Run
from antrap_gym.runs.statistics import Estimate

FORMAT = 1
"""Of the JSON report."""


def compare(runs: Sequence[Run], *, allow_different: bool = False, apart: bool = False) -> Record:
    """Each run's figures on the instances that all have, and what each gains over the first.

    With `apart`, runs that differ in what they measure or in their instances form groups, each compared by itself.
    With `allow_different`, all are one group, and each has all its instances.
    """
    for run in () if allow_different else runs:
        check_shards(run)
    groups = [list(runs)] if allow_different or not apart else alike_groups(runs)
    names = Counter(run.config["agent"]["name"] for run in runs)
    described, comparisons = list[Record](), list[Record]()
    for number, whole in enumerate(groups):
        group = whole if allow_different else on_shared_instances(whole)
        averaged, first = shared_traps(group), len(described)
        for run, uncut in zip(group, whole, strict=True):
            one: Record = {**figures(run, averaged), "group": number}
            described.append(one)
            one["name"] += f" ({one['folders'][0]})" * (names[one["name"]] > 1)
            one["coverage"] += _ground_notes(run, uncut, group)
            if run is not group[0]:
                gained = gains(group[0], run)
                comparisons.append({"base": described[first]["name"], "run": one["name"], "conditions": gained})
    return {"format": FORMAT, "runs": described, "comparisons": comparisons}


def _ground_notes(run: Run, uncut: Run, group: Sequence[Run]) -> list[str]:
    def size(of: Run) -> int:
        return len(of.config["tasks"]) * len(of.seeds)

    if run is not uncut:
        return [f"Its figures are on the {size(run)} of its {size(uncut)} instances that all these runs have."]
    if len(set(map(instances, group))) > 1:
        own = f"{short_repr(run.config['tasks'], 200)}, with seeds {run.seeds[0]} to {run.seeds[-1]}"
        return [f"Warning: these runs are on different instances. This one has {own}."]
    return []


def _data(value: Any) -> Any:
    if isinstance(value, Estimate):
        return value._asdict()
    if isinstance(value, dict):
        return {key: _data(item) for key, item in value.items()}
    return list(map(_data, value)) if isinstance(value, list) else value


def _columns(values: Record, prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in values.items():
        if key in ("fired", "withheld"):
            yield key, sum(sum(count.values()) if isinstance(count, dict) else count for count in value.values())
        elif isinstance(value, dict):
            yield from _columns(value, f"{prefix}{key.replace(' ', '_')}_")
        elif isinstance(value, Estimate):
            yield from zip((prefix + key, f"{prefix}{key}_low", f"{prefix}{key}_high"), value, strict=True)
        else:
            yield prefix + key, value


def _csv(report: Record) -> str:
    """A row for each run and condition."""
    if "across" in report:
        return device_comparison.spreadsheet(report)
    rows: list[Record] = []
    for run in report["runs"]:
        about = {"agent": run["name"]} | {key: run[key] for key in ("suite", "device", "protocol", "attempts")}
        about["complete"] = int(run["complete"])
        about |= {"judge": run["judge"], "tasks_passed_over": len(run["passed_over"])}
        more = {"group": run["group"], "tasks": run["tasks"], "warnings": " ".join(run["identity_notes"])}
        published = run["published"]["pass_at_k"] if run["published"] else {}
        for name, condition in run["conditions"].items():
            theirs = {"published_pass_at_k": published.get(name)} if published else {}
            rows.append({**about, "condition": name, **dict(_columns(condition)), **theirs, **more})
    return formats.spreadsheet(rows)


def _of_runs(report: Record) -> list[formats.ReportTable]:
    made, comparisons = [], iter(report["comparisons"])
    for _, members in groupby(report["runs"], itemgetter("group")):
        runs = list(members)
        made += [tables.table_3(runs), *(tables.gains(next(comparisons), run) for run in runs[1:])]
    return made + [table for run in report["runs"] for table in (*tables.details(run), *tables.breakdowns(run))]


def _tables(write: Callable[[formats.ReportTable], str], head: str = "") -> Callable[[Record], str]:
    def render(report: Record) -> str:
        return head + "\n\n".join(
            map(write, device_comparison.tables(report) if "across" in report else _of_runs(report))
        )

    return render


_WRITERS: dict[str, Callable[[Record], str]] = {
    "table": _tables(formats.plain),
    "md": _tables(formats.markdown),
    "csv": _csv,
    "json": lambda report: json.dumps(_data(report), indent=2),
    "latex": _tables(formats.latex, formats.LATEX_HEAD),
}


def writer(name: str) -> Callable[[Record], str]:
    if write := _WRITERS.get({"markdown": "md", "tex": "latex"}.get(name.lower(), name.lower())):
        return write
    raise unknown_name_error("format", name, _WRITERS)
