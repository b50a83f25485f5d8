"""Reports, against cases whose figures are worked out beside them."""

import csv
import io
import json
import re
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest

from antrap_gym.report.metrics import published_rows
from antrap_gym.runs.files import append
from tests.made_up_runs import write

CASE = {
    "none": "SFF LLF FFF SSL",
    "{name: loop, traps: [{loop: {repeats: 1}}]}": "FFF FlL SEE xxx",
    "state_deadlock": "SSS SSS SSS FFF",
    "visual_obscuration": "SSS SSS FFF FFF",
}


def test_every_figure(antrap):
    write("run", CASE)
    (run,) = json.loads(antrap("report", "run", "--format", "json").out)["runs"]
    clean, loop = run["conditions"]["none"], run["conditions"]["loop"]

    def values(figures):
        return [figures[name]["value"] for name in ("pass_at_k", "mean", "all_pass") if name in figures]

    assert values(clean) == pytest.approx([3 / 4, (1 / 3 + 2 / 3 + 0 + 1) / 4, 1 / 4])
    assert values(clean["within_base_budget"]) == pytest.approx([2 / 4, (1 / 3 + 2 / 3) / 4, 0])
    # Task d has only excluded attempts, so it leaves both sides; c has one attempt that is no error.
    assert values(loop) == pytest.approx([2 / 3, (0 + 2 / 3 + 1) / 3, 1 / 3])
    assert values(loop["drop"]) == pytest.approx([(1 + 0 - 1) / 3, (1 / 3 + 0 - 1) / 3])
    assert values(loop["drop_from_base_budget"]) == pytest.approx([(1 - 1 - 1) / 3, (1 / 3 - 2 / 3 - 1) / 3])
    assert values(loop["first_plays"]) == pytest.approx([2 / 4, (0 + 1 / 3 + 1 + 0) / 4, 1 / 4])
    # Of those, only a and b were ever solved clean, and b took 11 steps either way.
    assert (loop["recovery"]["rate"]["value"], loop["recovery"]["extra_steps"]) == pytest.approx((1 / 3, 0))
    assert run["conditions"]["state_deadlock"]["recovery"]["extra_steps"] == (0 - 3) / 2
    expected = {
        "instances": 3,
        "episodes": 12,
        "errors": 2,
        "excluded": 3,
        "trapped": 7,
        "false_claims": 4,
        "fired": {"loop": {"2": 3, "3": 2, "4": 2}},
        "first_draws": 7 * 2 + 1,
        "withheld": {"irreversible": 1},
        "plays_per_attempt": 14 / 10,
        "tokens": 14 * 550,
        "parse_failure_rate": 0.1,
        "input_tokens_per_step": 100,
    }
    assert {key: loop[key] for key in expected} == expected
    layers = {layer: mean and mean["value"] for layer, mean in run["layers"].items()}
    assert layers == pytest.approx({"state": 1 / 2, "thinking": None, "action": None, "round": (2 / 3 + 3 / 4) / 2})
    assert run["average"]["value"] == pytest.approx((2 / 3 + 3 / 4 + 1 / 2) / 3)


def test_every_format_has_the_same_row(antrap):
    write("run", CASE)
    row = ["agent", "50.0", "-", "50.0", *"-----", "75.0", "-", "*66.7", "63.9"]
    table, markdown, latex, sheet = (
        antrap("report", "run", "--format", f).out for f in ("table", "md", "latex", "csv")
    )
    assert table.splitlines()[3].split() == row and "agent is incomplete" in table
    assert f"| {' | '.join(row)} |".replace("*", r"\*") in markdown
    assert " & ".join(row).replace("*", "{*}") + r" \\" in latex
    rows = {row["condition"]: row for row in csv.DictReader(io.StringIO(sheet))}
    assert float(rows["loop"]["pass_at_k"]) == pytest.approx(2 / 3) and float(rows["loop"]["drop_mean"]) < 0
    assert rows["loop"]["complete"] == "0"
    assert float(rows["none"]["within_base_budget_pass_at_k"]) == 0.5
    assert all("builtin" in text and "paper" in text for text in (table, markdown, latex, sheet))


def test_text_stays_text(antrap):
    name = '=HYPERLINK("x",1)\n\\input{/etc/passwd} 5% & [a](b) _c_ | <b>'
    write("run", CASE, name=name)
    table, markdown, latex, sheet = (
        antrap("report", "run", "--format", f).out for f in ("table", "md", "latex", "csv")
    )
    assert "\x1b" not in table + markdown + latex + sheet
    assert {row["agent"] for row in csv.DictReader(io.StringIO(sheet))} == {"'" + name.replace("\n", " ")}
    assert r"\textbackslash{}input\{/etc/passwd\} 5\% \& {[}a{]}(b) \_c\_ \textbar{}" in latex
    assert r"\input" not in latex and not re.search(r"(?<!\\)[$_]", latex)
    assert r"5% \& [a]\(b) \_c\_ \| \<b\>" in markdown and "<b>" not in markdown


def test_runs_are_compared_on_the_instances_and_traps_that_they_share(antrap):
    write("one", CASE)
    write("two", {"none": "SSS SSS SFF EEE", "loop": "SSS SSS SSS SSS"})
    report = json.loads(antrap("report", "one", "two", "--format", "json").out)
    assert [run["name"] for run in report["runs"]] == ["agent (one)", "agent (two)"]
    ((name, gain),) = report["comparisons"][0]["conditions"].items()
    assert (name, gain["mean"]["value"]) == ("none", pytest.approx((2 / 3 + 1 / 3 + 1 / 3) / 3))
    assert "agent (two) less agent (one)" in antrap("report", "one", "two").out


@pytest.mark.parametrize(
    "other", [{"protocol": "paired"}, {"suite": "antrap236"}, {"device": "adb:all"}, {"version": 2}]
)
def test_unlike_runs_are_compared_only_when_the_user_says_so(antrap, other):
    write("one", CASE)
    write("two", CASE, **other)
    assert next(iter(other)) in antrap("report", "one", "two", status=2).err
    assert "agent (two)" in antrap("report", "one", "two", "--allow-different").out


def test_pass_at_k_is_not_subtracted_from_pass_at_another_k(antrap):
    write("one", CASE)
    write("two", CASE)
    path = Path("two/run.json")
    path.write_text(path.read_text().replace('"attempts": 3', '"attempts": 5'))
    gain = json.loads(antrap("report", "one", "two", "--format", "json").out)["comparisons"][0]["conditions"]["none"]
    assert (gain["pass_at_k"], gain["mean"]["value"]) == (None, 0)


def test_the_published_row_stands_only_beside_the_papers_suite(antrap):
    write("ours", CASE, published="GPT-5.4")
    write("theirs", CASE, published="GPT-5.4", suite="antrap236")
    assert "published" not in antrap("report", "ours").out
    row = "GPT-5.4, as published 65.3 55.1 53.8 57.6 64.8 - 61.9 61.9 50.0 52.5 51.7 56.6"
    assert antrap("report", "theirs").out.splitlines()[4].split() == row.split()


def test_the_published_rows_add_up():
    assert len(published_rows()) == 16
    for _, *traps, average in published_rows().values():
        assert len(traps) == 10 and fmean(filter(None, traps)) == pytest.approx(average, abs=0.11)


def test_numpys_numbers_are_recorded_as_numbers(tmp_path):
    append(tmp_path / "turns.jsonl", {"x": np.int64(500), "y": np.float32(2.5), "odd": {1}})
    assert json.loads((tmp_path / "turns.jsonl").read_text()) == {"x": 500, "y": 2.5, "odd": "{1}"}
