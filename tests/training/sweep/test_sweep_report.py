"""A sweep's report, against a case whose figures are worked out beside it."""

import csv
import json
import math
from pathlib import Path
from random import Random

import pytest
from PIL import Image

from antrap_training.sweep.cells import CellFolder, settle
from antrap_training.sweep.grid import load_sweep
from antrap_training.sweep.report.plots import plots
from antrap_training.sweep.report.results import Results
from antrap_training.sweep.report.statistics import over_seeds_and_tasks
from antrap_training.sweep.report.tables import tables
from tests.made_up_runs import write

SWEEP = """
conditions:
  - none
  - loop
  - state_deadlock
  - {name: mixed, traps: [{mixed: {traps: [loop, state_deadlock]}}]}
  - {name: "=$only loop", traps: [{mixed: {traps: [loop]}}]}
seeds: [0, 1]
test: {traps: [none, loop, state_deadlock]}
metric: mean
reference: mixed
"""
# For each seed, how many of the 3 attempts at each of 4 tasks succeed under none, loop and state_deadlock.
PASSED = {
    "base": ["3333 0011 1111", "3330 0000 1111"],
    "none": ["3333 0011 1112", "3333 0001 1111"],
    "loop": ["3333 3322 0000", "3300 3311 1111"],
    "state_deadlock": ["3333 0000 1112", "3333 0000 1111"],
    "mixed": ["3333 2211 2222", "3333 1111 3333"],
    "=$only loop": ["3333 3333 1111", "3333 3333 1122"],
}


def finish(place, marks, steps, traps):
    write(place.test, marks)
    place.train.mkdir(parents=True)
    summary = {"format": 1, "policy": "final", "exposure": {"episodes": 100, "steps": steps, "traps": traps}}
    (place.train / "summary.json").write_text(json.dumps(summary))
    place.spec.write_text(place.cell.model_dump_json())
    place.done.touch()


def make(text=SWEEP, unfinished=()):
    Path("s.yaml").write_text(text)
    settle(plan := load_sweep(Path("s.yaml")), Path("out"))
    for cell in plan.cells:
        if cell.name in unfinished:
            continue
        place, counts = CellFolder(Path("out"), cell), PASSED[cell.condition][cell.seed].split()
        marks = [" ".join(("S" * int(n)).ljust(3, "F") for n in tasks) for tasks in counts]
        steps, traps = (
            1000 * (1 + (cell.condition == "loop")) + 10 * cell.seed,
            {"loop": 90} if "loop" in cell.kinds else {},
        )
        finish(place, dict(zip(("none", "loop", "state_deadlock"), marks, strict=True)), steps, traps)
    return {table.title.split()[0].strip(",:"): table for table in tables(Results(Path("out")))}


def points(table):
    """Each row without its intervals, by its first cell."""
    return {row[0]: [cell.split(" [")[0] for cell in row[1:]] for row in table.rows[1:]}


def share(successes):
    """Of the 24 attempts of two seeds."""
    return f"{100 * successes / 24:.1f}"


def test_the_tables(antrap):
    made = make()
    assert points(made["Specialists"]) == {
        # The specialists' mean is (18 + 24) / 2 = 21.
        "none, within T": ["-", share(21), share(24) + "†", share(21), "0.0", share(-3)],
        "state_deadlock": ["round", share(8), share(9), share(9), share(1), "0.0"],
        "loop": ["round", share(2), share(3), share(18) + "†", share(16), share(15)],
    }
    assert points(made["Layers"]) == {"round": [share(5), share(6), share(15), share(13.5)]}
    assert points(made["Mixed"])["loop"] == ["round", share(2), share(10), share(8)]
    assert points(made["Transfer"])["loop"] == ["2", share(18), share(18), share(4), share(11)]
    assert points(made["The"])["base"] == ["2", share(-3), share(-8), share(-12), share(-10)]
    assert points(made["Each"])["=$only loop"] == ["St.DL.", share(8), share(10), share(20), share(2), share(10)]
    assert points(made["What"])["loop"] == ["100", "2005", "0.90", "90"]
    notes = " ".join(made["What"].notes)
    assert "mixed never met state_deadlock" in notes and "environment steps over the median: loop 2.00." in notes


def test_a_row_that_branches_is_not_said_to_meet_fewer_traps_an_episode(antrap, monkeypatch):
    monkeypatch.setitem(PASSED, "branched", PASSED["loop"])
    table = make(SWEEP + "rows: {branched: {trap: loop, grpo.branch: true}}")["What"]
    assert points(table)["branched"] == ["100", "1005", "-", "90"]
    assert "first trap once, though each of its episodes meets it: branched." in " ".join(table.notes)


def test_an_unfinished_cell_leaves_its_seed_out_of_both_sides(antrap):
    made = make(unfinished=["loop,seed=1"])
    assert points(made["Specialists"])["loop"][1:4] == [share(2), share(3), "83.3†"]
    assert points(made["Specialists"])["loop"][4] == f"{100 * (10 - 2) / 12:.1f}"
    assert "1 of 12 cells are not finished" in " ".join(made["Each"].notes)


def test_a_given_model_is_the_base_of_every_seed_and_cannot_be_swapped(antrap):
    made = make(SWEEP + "trainer: verl\ntrain: {model: ui_tars_1_5_7b}")
    # The one base has 2 of 12 under loop, which counts as 4 of 24 against mixed's 10.
    assert (points(made["The"])["base"][2], points(made["Mixed"])["loop"][3]) == (share(-6), share(6))
    assert (
        "was run with model"
        in antrap("sweep", "s.yaml", "train.model=gui_owl_7b", "--out", "out", "--dry-run", status=2).err
    )
    assert (
        "(pass@3, %)"
        in antrap("sweep", "s.yaml", "metric=pass_at_k", "train.hardware=2x8", "--out", "out", "--report").out
    )


def test_tasks_that_were_not_trained_on_are_reported_apart(antrap):
    tasks = ["SystemWifiTurnOn", "SystemWifiTurnOff", "MarkorCreateNote", "MarkorDeleteNote"]
    Path("s.yaml").write_text(
        f"conditions: [none]\nrows: {{blind: {{trap: none, policy.history: 0}}}}\nmetric: mean\n"
        f"train: {{tasks: {tasks}, held_out_tasks: ['Markor*']}}\n"
        f"test: {{tasks: {tasks}, traps: [none, loop, type_mismatch]}}"
    )
    settle(plan := load_sweep(Path("s.yaml")), Path("out"))
    for cell, looped in zip(plan.cells, ["SSF FFF", "SSS SFF", "SSS FFF", "SSF SSF"], strict=True):
        place = CellFolder(Path("out"), cell)
        marks = {"none": "SSS SSS SFF FFF", "loop": f"{looped} FFF FFF", "type_mismatch": "SSS SSF FFF FFF"}
        write(place.test, marks, tasks=tasks)
        place.train.mkdir(parents=True)
        exposure = {"episodes": 1, "steps": 1, "traps": {}}
        (place.train / "summary.json").write_text(json.dumps({"format": 1, "policy": "final", "exposure": exposure}))
        place.spec.write_text(cell.model_dump_json())
        place.done.touch()
    made = tables(Results(Path("out")))
    assert points(made[0]) == {
        "base": ["100.0", "83.3", "33.3", "Loop", "-66.7"],
        "base, policy.history=0": ["100.0", "83.3", "66.7", "Loop", "-33.3"],
        "none": ["100.0", "83.3", "50.0", "Loop", "-50.0"],
        "blind": ["100.0", "83.3", "66.7", "Loop", "-33.3"],
    }
    assert "tasks: 2 (unseen instances)" in made[0].title and points(made[2])["base, policy.history=0"][2] == "33.3"
    assert "tasks: 2 (unseen tasks in unseen apps)" in made[3].title and points(made[3])["blind"][1:3] == [
        "16.7",
        "0.0",
    ]
    antrap("sweep", "out", "--report")
    lines = list(csv.DictReader(Path("out/report/scores.csv").read_text().splitlines()))
    assert len({(line["trained_under"], line["tested_under"], line["tasks"]) for line in lines}) == len(lines) == 32


def test_a_curve_has_no_point_at_which_its_row_was_not_trained(antrap):
    Path("s.yaml").write_text(
        "conditions: [none]\nrows: {blind: {trap: none, policy.history: 0, policy.layers: 2}}\n"
        "settings: {policy.layers: [1, 2]}\ntrain: {tasks: SystemWifiTurnOn}\ntest: {traps: none}"
    )
    settle(plan := load_sweep(Path("s.yaml")), Path("out"))
    for cell in plan.cells:
        place = CellFolder(Path("out"), cell)
        write(place.test, {"none": "SSF"}, tasks=["SystemWifiTurnOn"])
        place.train.mkdir(parents=True)
        exposure = {"episodes": 1, "steps": 1, "traps": {}}
        (place.train / "summary.json").write_text(json.dumps({"format": 1, "policy": "final", "exposure": exposure}))
        place.spec.write_text(cell.model_dump_json())
        place.done.touch()
    curves = dict(plots(Results(Path("out"))))["curve-policy.layers"].axes[0].containers
    drawn = {curve.get_label(): [not math.isnan(y) for y in curve[0].get_ydata()] for curve in curves}
    both, second = [True, True], [False, True]
    assert drawn == {"base": both, "none": both, "base, policy.history=0": second, "blind": second}


def test_the_files(antrap):
    make(SWEEP + "settings: {trap.repeats: [1, 3]}")
    assert "Transfer" in antrap("sweep", "out", "--report").out
    pictures = {"layers-1", "layers-2", "transfer", "worst", "curve-trap.repeats"}
    texts = {"report.md", "report.tex", "scores.csv", "exposure.csv"}
    report = Path("out/report")
    assert {path.name for path in report.iterdir()} == texts | {
        f"{p}.{kind}" for p in pictures for kind in ("png", "pdf")
    }
    for name in pictures:
        with Image.open(report / f"{name}.png") as image:
            assert len(image.getcolors(2**24)) > 200
    rows = list(csv.DictReader((report / "scores.csv").read_text().splitlines()))
    found = {(row["trained_under"], row["trap.repeats"], row["tested_under"]): row for row in rows}
    row = found["'=$only loop", "3", "loop"]
    assert [float(row[key]) for key in ("score", "over_base", "over_reference")] == pytest.approx([1, 22 / 24, 14 / 24])
    assert r"=\$only loop" in (report / "report.tex").read_text()


def test_an_interval():
    # Seeds have the means 0.4, 0.5 and 0.6, and tasks 0.2, 0.4, 0.6 and 0.8. Student's t is from a printed table.
    sheets = [
        [{(task, i): mean + shift for task, mean in zip("abcd", (0.2, 0.4, 0.6, 0.8), strict=True) for i in range(50)}]
        for shift in (-0.1, 0, 0.1)
    ]
    half = math.hypot(4.303 * 0.1 / math.sqrt(3), 3.182 * math.sqrt(0.2 / 3) / 2)
    assert over_seeds_and_tasks(sheets) == pytest.approx((0.5, 0.5 - half, 0.5 + half), abs=1e-3)
    # With no spread at all it is Wilson's, here for 20 of 20.
    assert over_seeds_and_tasks([[{("a", i): 1.0 for i in range(20)}]] * 2) == pytest.approx((1, 0.8389, 1), abs=1e-4)


def test_intervals_cover_the_truth_when_seeds_and_tasks_both_vary():
    rng, covered = Random(0), 0
    for _ in range(300):
        tasks = {str(task): rng.gauss(0, 0.1) for task in range(8)}
        seeds = [rng.gauss(0.5, 0.1) for _ in range(3)]
        sheets = [
            [{(t, i): float(rng.random() < seed + ease) for t, ease in tasks.items() for i in range(5)}]
            for seed in seeds
        ]
        _, low, high = over_seeds_and_tasks(sheets)
        covered += low <= 0.5 <= high
    assert covered >= 0.94 * 300


def test_the_transfer_picture_frames_each_rows_own_test(antrap):
    far = "{loop: {repeats: 5}}"
    lacking = "{name: lacking, traps: [{mixed: {traps: [state_deadlock, type_mismatch]}}]}"
    whole = "{name: mixed, traps: [{mixed: {traps: [loop, state_deadlock, type_mismatch]}}]}"
    Path("s.yaml").write_text(
        f"conditions: [loop, {far}, {lacking}, {whole}]\ntest: {{traps: [none, loop, {far}]}}\nreference: mixed"
    )
    settle(plan := load_sweep(Path("s.yaml")), Path("out"))
    for cell in plan.cells:
        finish(CellFolder(Path("out"), cell), dict.fromkeys(("none", "loop", far), "SSF SFF SSS FFF"), 1, {})
    axes = dict(plots(Results(Path("out"))))["transfer"].axes[0]
    rows, tests = ([tick.get_text() for tick in axis.get_ticklabels()] for axis in (axes.yaxis, axes.xaxis))
    framed = {rows[round(y)]: tests[round(x)] for x, y in (patch.get_center() for patch in axes.patches)}
    assert framed == {"loop": "Loop", "loop(repeats=5)": "loop(repeats=5)", "lacking": "Loop"}
