"""A sweep as data for the HTML report: the tables and pictures of its own report, and a heat map."""

import io
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from antrap_gym.runs.records import JsonObject
from antrap_gym.viewer.episodes import data_url
from antrap_gym.viewer.folders import SweepCell
from antrap_gym.viewer.grids import column
from antrap_training.sweep.cells import CellFolder, SweepPlan
from antrap_training.sweep.dispatch import require
from antrap_training.sweep.grid import label


def cells(folder: Path) -> list[SweepCell]:
    cell_folders = (CellFolder(folder, cell) for cell in SweepPlan.load(folder).cells)
    return [SweepCell(each.cell.name, each.train, each.test, each.done.exists()) for each in cell_folders]


def page(folder: Path, finished: Mapping[str, str]) -> JsonObject:
    """The data of a sweep's page. `finished` has the id of each finished cell's evaluation."""
    if not finished:
        return {"name": SweepPlan.load(folder).name, "scores": None, "tables": [], "pictures": []}
    require("sweep", "matplotlib", "scipy")
    import matplotlib

    from antrap_training.sweep.report.plots import plots
    from antrap_training.sweep.report.results import Results
    from antrap_training.sweep.report.tables import tables

    results, pictures, runs = Results(folder), [], defaultdict[str, list[str]](list)
    with matplotlib.rc_context({"text.parse_math": False}):
        for _, figure in plots(results):
            figure.savefig(file := io.BytesIO(), format="png", dpi=130)
            pictures.append({"title": figure.get_suptitle(), "url": data_url(file.getvalue(), "png")})
    for cell in results.plan.cells:
        runs[label(cell.condition, cell.settings)] += [finished[cell.name]] if cell.name in finished else []
    rows = [
        {
            "label": row.label,
            "note": "1 seed" if len(row.scores) == 1 else f"{len(row.scores)} seeds",
            "filter": {"run": runs[row.label]},
            "cells": [{"values": {"only": s}} if (s := results.score([(row, t)])) else None for t in results.tests],
        }
        for row in results.rows
    ]
    scores = {
        "caption": f"{results.metric} (%) of each training under each test: {results.caption}",
        "notes": ["Intervals are 95%, over training seeds and tasks."],
        "columns": list(map(column, results.tests)),
        "rows": rows,
    }
    made = [table._asdict() for table in tables(results)]
    return {"name": results.plan.name, "scores": scores, "tables": made, "pictures": pictures}
