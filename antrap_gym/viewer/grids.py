"""Heat maps. A cell leads to the episodes that match the `filter` of its row and that of its column."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from antrap_gym.conditions.condition import CLEAN
from antrap_gym.env.taxonomy import SUBCATEGORIES
from antrap_gym.report import tables
from antrap_gym.report.metrics import average, drops, summary
from antrap_gym.report.results import Difference, RunReport, Summary
from antrap_gym.runs.records import JsonObject
from antrap_gym.runs.statistics import Attempts, of_tasks
from antrap_gym.viewer.listing import EpisodeRow, RunListing

_METRICS = ("pass_at_k", "mean", "all_pass")
_SCORED = ("success", "failure")
_STEP_BANDS = (*((step, step) for step in range(10)), (10, 14), (15, 19), (20, 29), (30, 49), (50, None))


def column(condition: str) -> JsonObject:
    filtered = {"title": condition, "filter": {"condition": [condition]}}
    if condition == CLEAN:
        return {**filtered, "label": "Clean", "group": "", "title": "No trap, with the traps' extended budget"}
    if known := SUBCATEGORIES.get(condition):
        return {**filtered, "label": known.abbreviation, "group": known.layer}
    return {**filtered, "label": condition, "group": ""}


def _scored(scores: Summary | None, drop: Difference | None, mark: str = "") -> JsonObject | None:
    if not scores or not scores.instances:
        return None
    values = {metric: getattr(scores, metric) for metric in _METRICS} | {"drop": drop and drop.pass_at_k}
    return {"values": values, "instances": scores.instances, "mark": mark}


def _score_rows(key: str, run: RunReport, others: Sequence[str]) -> Iterable[JsonObject]:
    def cell(name: str, scores: Summary | None) -> JsonObject | None:
        return _scored(scores, run.conditions[name].drop if scores else None, tables.star(run, name))

    means = {metric: average(run.conditions, run.averaged, metric) for metric in _METRICS}
    cells = [
        *(cell(name, scores) for name, scores in tables.table_3_scores(run).items()),
        {"values": means} if run.average else None,
        *(cell(name, run.conditions.get(name)) for name in others),
    ]
    note, errors = f"k = {run.attempts}", sum(condition.errors for condition in run.conditions.values())
    note += f", incomplete: {run.episodes:,} of {run.planned:,}" if run.episodes < run.planned else ""
    note += f", {errors:,} of {run.episodes:,} ended in an error" if errors else ""
    yield {"label": run.name, "note": note, "filter": {"run": [key]}, "cells": cells}
    if published := run.published:
        theirs = [None if s is None else {"values": {"pass_at_k": [s]}} for s in published.pass_at_k.values()]
        label = f"{published.model}, as published"
        yield {"label": label, "note": "k = 3", "filter": None, "cells": [*theirs, *[None] * len(others)]}


def scores(runs: Mapping[str, RunReport]) -> JsonObject:
    """The paper's Table 3, from the figures of each run by its id. Other conditions follow its columns."""
    others = list(dict.fromkeys(name for run in runs.values() for name in run.conditions if name not in SUBCATEGORIES))
    about_average = "The mean of the traps that all these runs have"
    columns = [
        {**column(CLEAN), "label": "Orig", "title": "No trap, within the plain budget of T steps"},
        *map(column, SUBCATEGORIES),
        {"label": "Avg", "group": "", "title": about_average, "filter": {"condition": [*SUBCATEGORIES]}},
        *map(column, others),
    ]
    table = tables.table_3(list(runs.values()))
    # The table's own title names pass@k, and here the reader chooses the metric.
    captions = set(map(tables.caption, runs.values()))
    return {
        "caption": captions.pop() if len(captions) == 1 else "These runs differ, as noted below",
        "notes": table.notes,
        "columns": columns,
        "rows": [row for key, run in runs.items() for row in _score_rows(key, run, others)],
    }


def _grid(run: RunListing, rows: list[JsonObject], *remarks: str) -> JsonObject:
    report = run.report
    columns = [
        column(name) | {"label": column(name)["label"] + tables.star(report, name)} for name in report.conditions
    ]
    notes = [*remarks, *tables.star_notes(report)]
    return {"caption": tables.caption(run.report), "notes": notes, "columns": columns, "rows": rows}


def by_app(key: str, run: RunListing) -> JsonObject:
    tasks = defaultdict(set)
    for task, apps in run.apps.items():
        for app in apps:
            tasks[app].add(task)
    rows = _by_group(key, run, "app", dict(sorted(tasks.items())))
    return _grid(run, rows, "A task that uses several apps counts for each.")


def by_label(key: str, run: RunListing, kind: str) -> JsonObject:
    """The heat map by level or category."""
    return _grid(run, _by_group(key, run, kind, run.groups[kind]), *tables.group_notes(run.report, kind))


def _by_group(key: str, run: RunListing, field: str, groups: Mapping[str, Collection[str]]) -> list[JsonObject]:
    def part(condition: str, of: Collection[str]) -> Attempts:
        return of_tasks(run.condition_counts[condition].passed, of) if condition in run.condition_counts else {}

    def cell(condition: str, of: Collection[str]) -> JsonObject | None:
        own = part(condition, of)
        return _scored(summary(own), None if condition == CLEAN else drops(part(CLEAN, of), own))

    return [
        {
            "label": label,
            "note": f"{len(tasks)} {'tasks' if len(tasks) > 1 else 'task'}",
            "filter": {"run": [key], field: [label]},
            "cells": [cell(condition, tasks) for condition in run.condition_counts],
        }
        for label, tasks in groups.items()
    ]


def _counted(
    key: str, run: RunListing, field: str, labels: Iterable[str], label_of: Callable[[EpisodeRow], str]
) -> list[JsonObject]:
    """Cells of successes out of scored attempts. Attempts at one instance are not independent, so no interval."""
    passed, scored = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for row in run.rows.values():
        if row.outcome in _SCORED:
            scored[place := (label_of(row), row.condition)] += 1
            passed[place] += row.outcome == "success"
    rows: list[JsonObject] = []
    for label in labels:
        places = [(label, condition) for condition in run.condition_counts]
        cells = [{"passed": passed[place], "of": scored[place]} if scored[place] else None for place in places]
        if any(cells):
            rows.append({"label": label, "filter": {"run": [key], field: [label], "outcome": _SCORED}, "cells": cells})
    return rows


def by_task(key: str, run: RunListing) -> JsonObject:
    rows = _counted(key, run, "task", run.config["tasks"], lambda row: row.task)
    return _grid(run, rows, "Successes out of the attempts that were scored.")


def _band(low: int, high: int | None) -> str:
    return f"{low}-" if high is None else str(low) if low == high else f"{low}-{high}"


def _band_of(row: EpisodeRow) -> str:
    if (step := row.trap_step) is None:
        return "none"
    return next(_band(low, high) for low, high in _STEP_BANDS if high is None or step <= high)


def by_step(key: str, run: RunListing) -> JsonObject:
    rows = _counted(key, run, "fired", [*(_band(*band) for band in _STEP_BANDS), "none"], _band_of)
    for row in rows:
        band = row["label"]
        row["label"] = (
            "No trap fired" if band == "none" else f"Step {band[:-1]} on" if band[-1] == "-" else f"Step {band}"
        )
    note = (
        "Successes out of the attempts that were scored, by the step of their first trap. Only long episodes can meet"
        " a late trap, so rows hold different tasks, and a trend is not the effect of timing alone."
    )
    return _grid(run, rows, note)
