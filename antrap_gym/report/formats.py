"""Reports as plain text, Markdown, LaTeX, CSV and JSON. Whatever a cell holds stays text."""

import csv
import io
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any, NamedTuple

from rich.cells import cell_len

from antrap_gym.errors import unknown_name_error
from antrap_gym.runs.statistics import Estimate

LATEX_HEAD = "% \\usepackage{booktabs,adjustbox}\n"
_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # After a row's end these would be its arguments.
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_MARKDOWN = re.compile(r"[\\`*<>|&$~#]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(:]")


class ReportTable(NamedTuple):
    title: str
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()
    heads: int = 1
    """How many of the rows are headings."""


def _line(text: str) -> str:
    """The text without line breaks or control characters."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def grid(rows: Sequence[Sequence[str]], left: int = 1) -> str:
    """Aligned columns, the first `left` of them flush left. Nothing is cut or wrapped to fit a terminal."""
    rows = [list(map(_line, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def pad(number: int, cell: str) -> str:
        gap = " " * (widths[number] - cell_len(cell))
        return cell + gap if number < left else gap + cell

    return "\n".join("  ".join(pad(*cell) for cell in enumerate(row)).rstrip() for row in rows)


def plain(table: ReportTable) -> str:
    return "\n".join([_line(table.title), grid(table.rows), *map(_line, table.notes)])


def markdown(table: ReportTable, left: int = 1) -> str:
    def text(cell: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", _line(cell)).strip()

    head, *body = ("| " + " | ".join(map(text, row)) + " |" for row in table.rows[table.heads - 1 :])
    rule = "|" + ":--|" * left + "--:|" * (len(table.rows[0]) - left)
    return "\n\n".join([f"### {text(table.title)}", "\n".join([head, rule, *body]), *map(text, table.notes)])


def latex(table: ReportTable) -> str:
    def text(cell: str) -> str:
        return "".join(_LATEX.get(character, character) for character in _line(cell))

    rows = [" & ".join(map(text, row)) + r" \\" for row in table.rows]
    lines = [
        r"\begin{table}[htbp]\centering",
        rf"\caption{{{text(table.title)}}}",
        r"\begin{adjustbox}{max width=\linewidth}",
        rf"\begin{{tabular}}{{l{'r' * (len(table.rows[0]) - 1)}}}",
        *(r"\toprule", *rows[: table.heads], r"\midrule", *rows[table.heads :], r"\bottomrule"),
        r"\end{tabular}\end{adjustbox}",
        *(rf"\par{{\footnotesize {text(note)}}}" for note in table.notes),
        r"\end{table}",
    ]
    return "\n".join(lines)


def spreadsheet(rows: Sequence[Mapping[str, object]]) -> str:
    """CSV. Text that a spreadsheet would take for a formula gets an apostrophe in front."""

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        text = _line(value)
        return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text

    file = io.StringIO()
    # All text is quoted, so that a program that splits at semicolons cannot find a formula inside it.
    columns = list(dict.fromkeys(key for row in rows for key in row))
    writer = csv.DictWriter(file, columns, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows({key: cell(value) for key, value in row.items()} for row in rows)
    return file.getvalue().rstrip("\n")


def as_data(value: Any) -> Any:
    """Convert the types of `results.py` to JSON data."""
    if isinstance(value, Estimate):
        return value._asdict()
    if is_dataclass(value):
        absent = {f.name for f in fields(value) if f.default is None and getattr(value, f.name) is None}
        value = {f.name: getattr(value, f.name) for f in fields(value) if f.name not in absent}
    if isinstance(value, dict):
        return {key: as_data(item) for key, item in value.items()}
    return list(map(as_data, value)) if isinstance(value, list) else value


def format_name(written: str) -> str:
    name, known = written.lower(), ("table", "md", "csv", "json", "latex")
    if (name := {"markdown": "md", "tex": "latex"}.get(name, name)) not in known:
        raise unknown_name_error("format", written, known)
    return name


def render(format: str, tables: Sequence[ReportTable], rows: Sequence[Mapping[str, object]], data: object) -> str:
    """Write a report's `rows` as CSV, its `data` as JSON, or its `tables` in any other format."""
    if (name := format_name(format)) == "csv":
        return spreadsheet(rows)
    if name == "json":
        return json.dumps(as_data(data), indent=2)
    if name == "latex":
        return LATEX_HEAD + "\n\n".join(map(latex, tables))
    return "\n\n".join(map(markdown if name == "md" else plain, tables))
