"""Runs are compared on what they share, and none is left out without a word."""

import json
from pathlib import Path

from antrap_gym.cli.view import open_index
from antrap_gym.runs.files import start_run
from tests.made_up_runs import write

ALL, HALF, NONE = "SSS SSS SSS SSS", "SSS SSS FFF FFF", "FFF FFF FFF FFF"


def reported(antrap, *arguments):
    return json.loads(antrap("report", *arguments, "--format", "json").out)["runs"]


def test_runs_with_different_tasks_are_scored_on_those_that_they_share(antrap):
    write("a", {"loop": HALF})
    write("b", {"loop": ALL}, "other", tasks="cdef")
    write("c", {"loop": ALL}, "third", tasks="wxyz")
    assert [(run["tasks"], run["average"]["value"]) for run in reported(antrap, "a", "b")] == [(2, 0), (2, 1)]
    assert "on the 2 of its 4 instances" in antrap("report", "a", "b").out
    assert "no task that all of a, b, c have" in antrap("report", "a", "b", "c", status=2).err
    assert "these runs are on different instances" in antrap("report", "a", "c", "--allow-different").out


def test_the_average_is_over_the_traps_that_all_have_and_says_so(antrap):
    write("a", {"loop": HALF})
    write("b", {"loop": ALL, "state_deadlock": NONE}, "other")
    write("c", {"state_deadlock": ALL}, "third")
    assert [(r["averaged"], r["average"]["value"]) for r in reported(antrap, "a", "b")] == [
        (["loop"], 0.5),
        (["loop"], 1),
    ]
    assert "Avg is over 1 of the 10 traps" in antrap("report", "a", "b").out
    assert "Avg is over 2 of the 10 traps" in antrap("report", "b").out
    assert [run["average"] for run in reported(antrap, "a", "b", "c")] == [None] * 3
    assert "There is no Avg" in antrap("report", "a", "b", "c").out


def test_runs_are_found_at_any_depth_and_unlike_ones_get_tables_of_their_own(antrap):
    write("runs/a", {"loop": HALF}, "mine")
    for name in ("base", "specialist"):
        write(f"runs/demo-1/{name}", {"loop": ALL}, name, protocol="paired")
    start_run(Path("runs/demo-1/train"), {"kind": "training"})
    Path("runs/circle").symlink_to(Path("runs").resolve())
    assert [(r["name"], r["group"]) for r in reported(antrap, "runs")] == [("mine", 0), ("base", 1), ("specialist", 1)]
    assert antrap("report", "runs").out.count("Success rate") == 2
    page = open_index([Path("runs")], allow_different=False).overview()
    assert [run["name"] for run in page["runs"]] == ["mine", "base", "specialist"]
    assert [[row["label"] for row in grid["rows"]] for grid in page["scores"]] == [["mine"], ["base", "specialist"]]
    assert len(page["tables"]) == 1


def test_a_run_has_the_same_average_in_the_viewer_as_in_the_terminal(antrap):
    write("runs/a", {"loop": HALF, "state_deadlock": ALL}, "first")
    write("runs/b", {"loop": ALL}, "other", protocol="paired")
    write("runs/c", {"loop": ALL, "state_deadlock": ALL}, "last")
    index = open_index([Path("runs")], allow_different=False)
    rows = [row for grid in index.overview()["scores"] for row in grid["rows"]]
    shown = {row["label"]: row["cells"][11]["values"]["pass_at_k"][0] for row in rows}
    assert shown == {run["name"]: run["average"]["value"] for run in reported(antrap, "runs")} and len(shown) == 3
    assert all(index.run(row["filter"]["run"][0])["name"] == row["label"] for row in rows)
