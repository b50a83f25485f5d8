"""Scores by capability level and category, and token cost."""

import csv
import io
import json
import re
from pathlib import Path

from antrap_gym.catalog.capabilities import levels
from antrap_gym.cli.view import open_index
from tests.made_up_runs import write

MARKS = {"none": "SSS SFF FFF FFF", "loop": "sFF XXX FFE SSX"}
LABELS = {
    "task_levels": {"a": [1, 1, 1, 1, 1], "b": [2, 1, 1, 1, 4], "c": [3, 1, 1, 1, 4]},
    "task_categories": {"a": "vague", "c": "vague", "d": "=odd"},
}


def test_every_format_breaks_scores_down_by_the_recorded_labels(antrap):
    write("run", MARKS, **LABELS)
    none, loop = json.loads(antrap("report", "run", "--format", "json").out)["runs"][0]["conditions"].values()
    shown = {label: (f["instances"], f["pass_at_k"]["value"]) for label, f in none["by_level"].items()}
    assert [shown[f"perception {band}"] for band in ("1", "3", "1-2", "3-4")] == [(1, 1), (1, 0), (2, 1), (1, 0)]
    assert shown["memory 3-4"] == (2, 1 / 2) and "perception 4" not in shown
    assert loop["by_level"]["perception 2"]["pass_at_k"] is None, "an instance with no attempt has no score"

    for name in ("table", "md", "latex"):
        text = antrap("report", "run", "--format", name).out
        assert re.search(r"memory 3-4\W+2\W+50\.0 .*\W0\.0 ", text) and re.search(r"vague\W+2\W+50\.0 ", text)
        assert "model-labelled" in text and "1 tasks have no level" in text
    row = next(csv.DictReader(io.StringIO(antrap("report", "run", "--format", "csv").out)))
    assert (row["by_level_memory_3-4_pass_at_k"], row["by_category_vague_mean"]) == ("0.5", "0.5")
    page = (library := open_index([Path("run")], allow_different=False)).run(next(iter(library.runs)))
    cells = {row["label"]: row["cells"][0]["values"]["pass_at_k"][0] for row in page["breakdowns"]["category"]["rows"]}
    assert cells == {"=odd": 0, "vague": 1 / 2} and "model-labelled" in page["breakdowns"]["level"]["notes"][0]


def test_venusbench_mobiles_own_levels_are_credited_to_its_authors(antrap):
    write("run", MARKS, suite="venusbench", **LABELS)
    assert "authors gave" in (told := antrap("report", "run").out) and "model-labelled" not in told


def test_cost_keeps_scored_plays_apart_from_the_rest(antrap):
    write("run", MARKS)
    (run,) = json.loads(antrap("report", "run", "--format", "json").out)["runs"]
    loop = run["conditions"]["loop"]  # 7 scored, 4 excluded and 1 discarded, of 50 tokens in 5 steps each
    assert [loop[f"output_tokens{key}"] for key in ("", "_per_step", "_of_all_plays")] == [350, 10, 600]
    assert re.search(r"all conditions +95 +950 +10\.0 +1200", antrap("report", "run").out)


def test_a_run_records_its_labels_and_has_no_cost_without_a_model(antrap):
    antrap("eval", "--agent", "solver", "--tasks", "SystemWifiTurnOn", "--traps", "none", "--out", "run")
    told = antrap("report", "run").out
    header = json.loads(Path("run/run.json").read_text())
    assert header["task_levels"] == {"SystemWifiTurnOn": list(levels("SystemWifiTurnOn"))}
    assert "by capability level" in told and "cost in output tokens" not in told
    assert json.loads(antrap("report", "run", "--format", "json").out)["runs"][0]["cost"]["output_tokens"] is None
