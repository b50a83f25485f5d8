"""A sweep's plots."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.transforms import offset_copy

from antrap_gym.conditions.condition import CLEAN
from antrap_gym.runs.statistics import Estimate
from antrap_training.sweep.cells import BASE
from antrap_training.sweep.config import as_text
from antrap_training.sweep.grid import label
from antrap_training.sweep.report.results import Results, SweepRow
from antrap_training.sweep.report.tables import is_clear, is_general, layer_scores, short, starred, worst_test

_COLORS = {"Base": "#8c8c8c", "+Orig": "#56b4e9", "+Mixed": "#009e73", "+Trap": "#d55e00"}


def _figure(results: Results, title: str, width: float, height: float) -> Figure:
    figure = Figure((width, height), layout="constrained")
    figure.suptitle(fill(title, int(10 * width)), fontsize=12)
    unfinished = f"; {len(results.unfinished)} cells are not finished" if results.unfinished else ""
    figure.supxlabel(fill(results.caption + unfinished, int(16 * width)), fontsize=8, color="#555555")
    return figure


def _points(estimates: Sequence[Estimate | None]) -> tuple[Any, Any]:
    """Heights and error bars, in percent."""
    value, low, high = 100 * np.array([estimate or [math.nan] * 3 for estimate in estimates]).T
    return value, [np.maximum(value - low, 0), np.maximum(high - value, 0)]


def _layers(results: Results, settings: Mapping[str, Any]) -> Figure | None:
    if not (bars := layer_scores(results, settings)):
        return None
    figure = _figure(results, label("Success by layer, with 95% intervals over seeds and tasks", settings), 7.5, 4.2)
    axes, names = figure.subplots(), list(next(iter(bars.values())))
    for number, name in enumerate(names):
        heights, errors = _points([layer[name] for layer in bars.values()])
        at = np.arange(len(bars)) + (number - (len(names) - 1) / 2) * 0.8 / len(names)
        axes.bar(at, heights, 0.8 / len(names), yerr=errors, capsize=2, label=name, color=_COLORS[name])
    axes.set_xticks(range(len(bars)), [layer.title() for layer in bars])
    axes.set(ylim=(0, 100), ylabel=f"{results.metric} (%)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False)
    return figure


def _own_test(results: Results, row: SweepRow) -> str | None:
    """The test of the row's only trap, with its settings if they were tested; or of the one trap that it lacks."""
    if len(row.kinds) == 1:
        return row.condition if row.condition in results.tests else min(row.kinds)
    reference = results.reference(row)
    lacking = reference.kinds - row.kinds if reference and row.kinds else frozenset()
    return min(lacking) if len(lacking) == 1 else None


def _transfer(results: Results) -> Figure | None:
    rows, tests = [row for row in results.rows if results.reference(row) not in (None, row)], results.tests
    if not rows:
        return None
    gains = [[results.gain([(row, test)], results.reference(row)) for test in tests] for row in rows]
    values = np.array([_points(line)[0] for line in gains])
    title = (
        f"Points gained over {results.plan.reference} ({results.metric}). Bold with *: the 95% interval leaves out 0."
        " Framed: trained under this trap alone, or the one trap that was left out."
    )
    width = 2.5 + 0.6 * len(tests) + 0.07 * max(len(row.label) for row in rows)
    figure = _figure(results, title, max(width, 6), 2.4 + 0.36 * len(rows) + 0.05 * max(len(short(t)) for t in tests))
    axes, limit = figure.subplots(), max(5.0, np.abs(np.nan_to_num(values)).max())
    figure.colorbar(axes.imshow(values, cmap="RdBu", vmin=-limit, vmax=limit, aspect="auto"), label="points")
    axes.set_xticks(range(len(tests)), list(map(short, tests)), rotation=35, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(rows)), [row.label for row in rows])
    axes.set(xlabel="Tested under", ylabel="Trained under")
    for y, row in enumerate(rows):
        own = _own_test(results, row)
        for x, (test, gain) in enumerate(zip(tests, gains[y], strict=True)):
            ink = "white" if abs(values[y, x]) > 0.6 * limit else "black"
            weight = "bold" if is_clear(gain) else "normal"
            axes.text(x, y, starred(gain), ha="center", va="center", color=ink, size=8, weight=weight)
            if test == own:
                axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, fill=False, linewidth=1.5))
    return figure


def _worst(results: Results) -> Figure | None:
    rows = [row for row in results.rows if is_general(row) and worst_test(results, row)]
    traps = [test for test in results.tests if test != CLEAN]
    if len(rows) < 2 or CLEAN not in results.tests or len(traps) < 2:
        return None
    figure = _figure(results, "Each policy that is no specialist, with 95% intervals", 8, 1.8 + 0.45 * len(rows))
    axes = figure.subplots()
    series = {
        "No trap": ("+Orig", [[(row, CLEAN)] for row in rows]),
        "Mean of the traps": ("+Mixed", [[(row, test) for test in traps] for row in rows]),
        "Its worst trap": ("+Trap", [[(row, worst_test(results, row) or CLEAN)] for row in rows]),
    }
    for number, (name, (color, pairs)) in enumerate(series.items()):
        values, errors = _points([results.score(own) for own in pairs])
        at = np.arange(len(rows)) + 0.22 * (number - 1)
        axes.errorbar(values, at, xerr=errors, fmt="os^"[number], ms=5, lw=1, color=_COLORS[color], label=name)
    axes.set_yticks(range(len(rows)), [fill(row.label, 30) for row in rows])
    axes.set(xlim=(0, 101), ylim=(len(rows) - 0.5, -0.5), xlabel=f"{results.metric} (%)")
    axes.set_yticks(np.arange(len(rows) - 1) + 0.5, minor=True)
    axes.tick_params(axis="y", which="both", length=0)
    axes.grid(axis="y", which="minor", color="#e4e4e4")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
    return figure


def _curves(results: Results, key: str) -> Figure:
    values, tests = results.plan.settings[key], results.tests
    numeric = all(isinstance(value, int | float) and not isinstance(value, bool) for value in values)
    values = sorted(values) if numeric else values
    at = values if numeric else list(range(len(values)))
    lines: dict[str, list[SweepRow | None]] = {}
    for row in results.rows:
        others = {name: value for name, value in row.settings.items() if name != key}
        # A row that was trained at only some values must not borrow the others from a row without its own settings.
        found = (results.find(row.condition, others | {key: value}) for value in values)
        lines[label(row.condition, others)] = [r if r and others.keys() <= r.settings.keys() else None for r in found]
    columns = min(len(tests), 4)
    height = math.ceil(len(tests) / columns)
    title = f"{results.metric} (%) over {key}, with 95% intervals over seeds and tasks. Dashed rows lack that setting."
    figure = _figure(results, title, 3 + 2.8 * columns, 1.4 + 2.4 * height)
    panels = figure.subplots(height, columns, sharey=True, squeeze=False).flatten()
    for axes, test in zip(panels, tests, strict=False):
        for number, (name, rows) in enumerate(lines.items()):
            heights, errors = _points([results.score([(row, test)]) for row in rows])
            color = _COLORS["Base"] if name == BASE else f"C{number % 10}"
            if len(set(rows)) == 1:
                axes.axhline(heights[0], color=color, linestyle="--", linewidth=1, label=name)
            else:
                style = {"marker": "o", "markersize": 4, "linestyle": "-" if numeric else ":", "capsize": 2}
                # Lines are set a little apart, so that equal scores do not hide one another.
                apart = offset_copy(axes.transData, figure, x=3 * (number - (len(lines) - 1) / 2), units="points")
                axes.update_datalim([(min(at), 0), (max(at), 100)])
                axes.errorbar(at, heights, errors, color=color, label=name, transform=apart, **style)
        if numeric and min(values) > 0 and max(values) >= 20 * min(values):
            axes.set_xscale("log")
        axes.margins(x=0.12)
        axes.minorticks_off()
        axes.set_xticks(at, list(map(as_text, values)), rotation=0 if numeric else 25, fontsize=8)
        axes.set_title(fill(f"tested under {test}", 34), fontsize=9)
        axes.set(ylim=(0, 103), xlabel=key.removeprefix("trap."))
    for axes in panels[::columns]:
        axes.set_ylabel(f"{results.metric} (%)")
    for unused in panels[len(tests) :]:
        unused.set_visible(False)
    handles, labels = panels[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside right center", title="Trained under", frameon=False, fontsize=8)
    return figure


def plots(results: Results) -> Iterator[tuple[str, Figure]]:
    """Each figure with the stem of its file name."""
    several = len(results.combinations) > 1
    for number, settings in enumerate(results.combinations, 1):
        if figure := _layers(results, settings):
            yield f"layers-{number}" if several else "layers", figure
    if figure := _transfer(results):
        yield "transfer", figure
    if figure := _worst(results):
        yield "worst", figure
    for key, values in results.plan.settings.items():
        for number, part in enumerate((results, *results.others) if len(values) > 1 else (), 1):
            yield "curve-" + re.sub(r"[^\w.]", "-", key) + (f"-{number}" if number > 1 else ""), _curves(part, key)
