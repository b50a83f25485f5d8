"""A sweep's report files."""

import io
from collections.abc import Iterator
from pathlib import Path

import matplotlib
from filelock import FileLock

from antrap_gym.report import formats
from antrap_gym.runs import files
from antrap_gym.runs.records import JsonObject
from antrap_gym.runs.statistics import Estimate
from antrap_training.sweep.cells import BASE
from antrap_training.sweep.config import as_text
from antrap_training.sweep.grid import label
from antrap_training.sweep.report.plots import plots
from antrap_training.sweep.report.results import Results, SweepRow
from antrap_training.sweep.report.tables import tables

REPORT = "report"
_MADE = ("layers*", "transfer.*", "worst.*", "curve-*", "exposure.csv")


def _about(results: Results, row: SweepRow) -> JsonObject:
    settings = {key: row.settings.get(key) for key in results.plan.settings}
    own = {key: value for key, value in row.settings.items() if key not in settings}
    columns = {key: as_text(value) if isinstance(value, list | dict) else value for key, value in settings.items()}
    return {"trained_under": label(row.condition, own)} | columns


def _bounds(name: str, estimate: Estimate | None) -> JsonObject:
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate or [None] * 3, strict=True))


def _scores(results: Results) -> Iterator[JsonObject]:
    where = {f"test_{key}": getattr(results.example, key) for key in ("suite", "device", "protocol")}
    where |= {"metric": results.metric, "tasks": results.tasks or results.example.tasks}
    for row in results.rows:
        for test in next(iter(row.scores.values()), ()):
            others = {"over_base": results.beside(row, BASE), "over_reference": results.reference(row)}
            line = _about(results, row) | {"tested_under": test, "seeds": len(row.scores)}
            line |= _bounds("score", results.score([(row, test)]))
            for name, other in others.items():
                line |= _bounds(name, None if other is row else results.gain([(row, test)], other))
            yield line | where


def _exposure(results: Results) -> Iterator[JsonObject]:
    trained = [(row, seed, run) for row in results.rows for seed, run in row.exposure.items()]
    kinds = sorted({kind for _, _, run in trained for kind in run.traps})
    for row, seed, run in trained:
        fired = {kind: run.traps.get(kind, 0) for kind in kinds}
        yield _about(results, row) | {"seed": seed, "episodes": run.episodes, "steps": run.steps} | fired


def write_report(folder: Path) -> str:
    """Write the report, and return its tables as plain text."""
    # Under the lock, or a job that read fewer cells could write after one that read more.
    with FileLock(folder / files.LOCK):
        results, plotted = Results(folder), dict[str, bytes]()
        with matplotlib.rc_context({"text.parse_math": False, "pdf.fonttype": 42}):
            for name, figure in plots(results):
                for kind in ("png", "pdf"):
                    figure.savefig(file := io.BytesIO(), format=kind, dpi=150)
                    plotted[f"{name}.{kind}"] = file.getvalue()
        made, pictures = tables(results), [f"![{name}]({name})" for name in plotted if name.endswith(".png")]
        scores = [line for part in (results, *results.others) for line in _scores(part)]
        texts = {
            "report.md": "\n\n".join([*map(formats.markdown, made), *pictures]),
            "report.tex": formats.LATEX_HEAD + "\n\n".join(map(formats.latex, made)),
            "scores.csv": formats.spreadsheet(scores),
            "exposure.csv": formats.spreadsheet(list(_exposure(results))),
        }
        (target := folder / REPORT).mkdir(exist_ok=True)
        for outdated in [path for pattern in _MADE for path in target.glob(pattern)]:
            outdated.unlink()
        for name, content in (plotted | {name: f"{text}\n".encode() for name, text in texts.items()}).items():
            files.replace_file(target / name, [content])
    return "\n\n".join(map(formats.plain, made))
