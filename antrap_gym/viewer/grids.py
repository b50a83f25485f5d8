"""Heat maps. A cell leads to the episodes that match the `filter` of its row and that of its column."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from antrap_gym.conditions.condition import CLEAN
from antrap_gym.env.taxonomy import SUBCATEGORIES
from antrap_gym.report import tables
from antrap_gym.report.metrics import average, drops, summary
from antrap_gym.runs.files import Record
from antrap_gym.runs.statistics import Attempts, of_tasks
from antrap_gym.viewer.listing import EpisodeRow, RunListing

_METRICS = ("pass_at_k", "mean", "all_pass")
_SCORED = ("success", "failure")
_STEP_BANDS = (*((step, step) for step in range(10)), (10, 14), (15, 19), (20, 29), (30, 49), (50, None))


def column(condition: str) -> Record:
    filtered = {"title": condition, "filter": {"condition": [condition]}}
    if condition == CLEAN:
        return {**filtered, "label": "Clean", "group": "", "title": "No trap, with the traps' extended budget"}
    if known := SUBCATEGORIES.get(condition):
        return {**filtered, "label": known.abbreviation, "group": known.layer}
    return {**filtered, "label": condition, "group": ""}


def _scored(figures: Record | None, mark: str = "") -> Record | None:
    if not figures or not figures["instances"]:
        return None
    values = {metric: figures[metric] for metric in _METRICS} | {"drop": figures.get("drop", {}).get("pass_at_k")}
    return {"values": values, "instances": figures["instances"], "mark": mark}


def _score_rows(key: str, run: Record, others: Sequence[str]) -> Iterable[Record]:
    conditions, tuned = run["conditions"], set(run["with_arguments"]) & set(SUBCATEGORIES)
    means = {metric: average(conditions, run["averaged"], metric) for metric in _METRICS}
    cells = [
        _scored(conditions.get(CLEAN, {}).get("within_base_budget")),
        *(_scored(conditions.get(name), "*" * (name in tuned)) for name in SUBCATEGORIES),
        {"values": means} if run["average"] else None,
        *(_scored(conditions.get(name)) for name in others),
    ]
    note = f"k = {run['attempts']}" + f", incomplete: {run['episodes']:,} of {run['planned']:,}" * (not run["complete"])
    yield {"label": run["name"], "note": note, "filter": {"run": [key]}, "cells": cells}
    if published := run["published"]:
        theirs = [None if s is None else {"values": {"pass_at_k": [s]}} for s in published["pass_at_k"].values()]
        label = f"{published['model']}, as published"
        yield {"label": label, "note": "k = 3", "filter": None, "cells": [*theirs, *[None] * len(others)]}


def scores(runs: Mapping[str, Record]) -> Record:
    """The paper's Table 3, from the figures of each run by its id. Other conditions follow its columns."""
    others = list(
        dict.fromkeys(name for run in runs.values() for name in run["conditions"] if name not in SUBCATEGORIES)
    )
    columns = [
        {**column(CLEAN), "label": "Orig", "title": "No trap, within the plain budget of T steps"},
        *map(column, SUBCATEGORIES),
        {
            "label": "Avg",
            "group": "",
            "title": "The mean of the traps that all these runs have",
            "filter": {"condition": [*SUBCATEGORIES]},
        },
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


def _grid(run: RunListing, rows: list[Record], *remarks: str) -> Record:
    tuned = set(run.figures["with_arguments"]) & set(SUBCATEGORIES)
    columns = [
        {**column(name), "label": column(name)["label"] + "*" * (name in tuned)} for name in run.condition_counts
    ]
    notes = [*remarks, *["* With arguments other than the paper's."] * bool(tuned)]
    return {"caption": tables.caption(run.figures), "notes": notes, "columns": columns, "rows": rows}


def by_app(key: str, run: RunListing) -> Record:
    tasks = defaultdict(set)
    for task, apps in run.apps.items():
        for app in apps:
            tasks[app].add(task)
    rows = _by_group(key, run, "app", dict(sorted(tasks.items())))
    return _grid(run, rows, "A task that uses several apps counts for each.")


def by_label(key: str, run: RunListing, kind: str) -> Record:
    """By capability level, or by category."""
    return _grid(run, _by_group(key, run, kind, run.groups[kind]), *tables.group_notes(run.figures, kind))


def _by_group(key: str, run: RunListing, field: str, groups: Mapping[str, Collection[str]]) -> list[Record]:
    def part(condition: str, of: Collection[str]) -> Attempts:
        return of_tasks(run.condition_counts[condition].passed, of) if condition in run.condition_counts else {}

    def cell(condition: str, of: Collection[str]) -> Record | None:
        own = part(condition, of)
        return _scored(summary(own) | ({"drop": drops(part(CLEAN, of), own)} if condition != CLEAN else {}))

    return [
        {
            "label": label,
            "note": f"{len(tasks)} task" + "s" * (len(tasks) > 1),
            "filter": {"run": [key], field: [label]},
            "cells": [cell(condition, tasks) for condition in run.condition_counts],
        }
        for label, tasks in groups.items()
    ]


def _counted(
    key: str, run: RunListing, field: str, labels: Iterable[str], label_of: Callable[[EpisodeRow], str]
) -> list[Record]:
    """Cells of successes out of scored attempts. Attempts at one instance are not independent, so no interval."""
    passed, scored = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for row in run.rows.values():
        if row.outcome in _SCORED:
            scored[place := (label_of(row), row.condition)] += 1
            passed[place] += row.outcome == "success"
    rows: list[Record] = []
    for label in labels:
        places = [(label, condition) for condition in run.condition_counts]
        cells = [{"passed": passed[place], "of": scored[place]} if scored[place] else None for place in places]
        if any(cells):
            rows.append({"label": label, "filter": {"run": [key], field: [label], "outcome": _SCORED}, "cells": cells})
    return rows


def by_task(key: str, run: RunListing) -> Record:
    rows = _counted(key, run, "task", run.config["tasks"], lambda row: row.task)
    return _grid(run, rows, "Successes out of the attempts that were scored.")


def _band(low: int, high: int | None) -> str:
    return f"{low}-" if high is None else str(low) if low == high else f"{low}-{high}"


def _band_of(row: EpisodeRow) -> str:
    if (step := row.trap_step) is None:
        return "none"
    return next(_band(low, high) for low, high in _STEP_BANDS if high is None or step <= high)


def by_step(key: str, run: RunListing) -> Record:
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
