"""What the pages are given, and the static site."""

import json
import shutil
from pathlib import Path

import pytest

from antrap_gym.runs.files import append, start_run
from antrap_gym.viewer import wording
from tests.made_up_runs import line, write

MARKS = {"none": "SSS SLF LFF FFF", "loop": "SFF XXX FFE SSX", "mixed": "SSS SSS FFF FFF"}


def cells(grid, metric=None):
    def value(cell):
        return cell and (cell["values"][metric][0] if metric else f"{cell['passed']}/{cell['of']}")

    heads = [column["label"] for column in grid["columns"]]
    return {row["label"]: dict(zip(heads, map(value, row["cells"]), strict=True)) for row in grid["rows"]}


def test_the_heat_maps_hold_the_figures_of_the_printed_report(antrap, visit):
    write("made", MARKS, task_apps={"a": ["One"], "b": ["One"], "c": ["One", "Two"]})
    visitor = visit("made")
    scores, breakdowns = visitor.get("overview")["scores"][0], visitor.get(f"run/{visitor.run}")["breakdowns"]
    shown = {name: share for name, share in cells(scores, "pass_at_k")["agent"].items() if share is not None}
    assert shown == {"Orig": 2 / 4, "Loop": 2 / 3, "Avg": 2 / 3, "Clean": 3 / 4, "mixed": 2 / 4}
    printed = json.loads(antrap("report", "made", "--format", "json").out)["runs"][0]["conditions"]["loop"]
    loop = scores["rows"][0]["cells"][10]["values"]
    assert [loop["mean"], loop["drop"]] == [list(e.values()) for e in (printed["mean"], printed["drop"]["pass_at_k"])]
    assert scores["rows"][0]["note"] == "k = 3, 1 of 36 ended in an error"

    by_app = {app: row["Loop"] for app, row in cells(breakdowns["app"], "pass_at_k").items()}
    assert by_app == {"(unknown)": 1, "One": 1 / 2, "Two": 0}
    assert [row["Loop"] for row in cells(breakdowns["task"]).values()] == ["1/3", None, "0/2", "2/2"]
    by_step = {step: row["Loop"] for step, row in cells(breakdowns["step"]).items()}
    assert by_step == {"Step 2": "2/3", "Step 3": "1/3", "Step 4": "0/1", "No trap fired": None}


def test_a_published_row_stands_under_its_columns_and_leads_nowhere(visit):
    write("made", MARKS, published="GPT-5.4", suite="antrap236")
    scores = visit("made").get("overview")["scores"][0]
    theirs = cells(scores, "pass_at_k")["GPT-5.4, as published"]
    assert [theirs[name] for name in ("Orig", "Grd.E.", "Loop", "Avg", "Clean")] == [0.653, None, 0.517, 0.566, None]
    assert scores["rows"][1]["filter"] is None


def test_a_run_is_followed_as_it_is_written(visit):
    write("made", MARKS)
    *done, last = (path := Path("made/episodes.jsonl")).read_text().splitlines(keepends=True)
    path.write_text("".join(done) + last[:50])
    visitor = visit("made")
    before = visitor.get("stamp")
    assert len(visitor.get(f"run/{visitor.run}")["rows"]) == 35
    assert "no episode 35" in visitor.get(f"episode/{visitor.run}/35", 400)["fault"]
    path.write_text(last + "".join(reversed(done)))
    assert visitor.get("stamp") != before
    assert len(visitor.get(f"run/{visitor.run}")["rows"]) == 36
    episode = visitor.get(f"episode/{visitor.run}/35")
    assert [episode[key] for key in ("task", "condition", "attempt", "clean")] == ["d", "mixed", 2, 29]


def test_shards_are_one_run_whose_links_do_not_depend_on_which_have_begun(antrap, visit):
    settings = ["eval", "--agent", "solver", "--tasks", "SystemWifiTurnOn", "--traps", "none,loop", "--attempts", 1]
    antrap(*settings, "--shard", "2/2", "--out", "parts/2")
    visitor = visit("parts")
    assert visitor.get(f"episode/{visitor.run}/1")["clean"] is None
    antrap(*settings, "--shard", "1/2", "--out", "parts/1")
    visitor.get("stamp")
    assert visitor.get(f"episode/{visitor.run}/1")["clean"] == 0
    visitor.post("add", {"number": 1, "step": 0, "subcategory": "loop"})
    assert list(Path("parts").glob("*/tags.jsonl")) == [Path("parts/2/tags.jsonl")]


def test_an_episode_says_where_its_screens_are_from(run, visit):
    visitor = visit(run)
    clean, trapped = (visitor.get(f"episode/{visitor.run}/{number}") for number in (0, 1))
    assert "redrawn" in clean["source"] and "stored" in trapped["source"]
    assert [(mark["step"], mark["name"]) for mark in trapped["marks"]] == [
        (1, "State deadlock"),
        (2, "State deadlock, still"),
    ]
    assert (trapped["ending"], trapped["clean"], trapped["progress"], trapped["side_effects"]) == (
        "false claim",
        0,
        0,
        [],
    )
    assert {shot["seen"] for shot in trapped["shots"]} == set(trapped["pictures"])

    (run / "frames/1.zip").write_text("torn")
    assert visitor.get(f"episode/{visitor.run}/1")["pictures"] == trapped["pictures"]
    (turns := run / "turns.jsonl").write_text(turns.read_text().replace('"screens": ["', '"screens": ["0'))
    partly = visitor.get(f"episode/{visitor.run}/1")
    assert partly["shots"][0]["seen"] is None and partly["source"].endswith("has changed since: 1.")
    assert set(partly["pictures"]) == set(trapped["pictures"]) - {trapped["shots"][0]["seen"]}
    turns.write_text(turns.read_text().replace('"goal": "', '"goal": "Do not '))
    lost = visitor.get(f"episode/{visitor.run}/1")
    assert (lost["shots"], lost["pictures"], lost["turns"]) == (None, {}, trapped["turns"])
    assert "1.zip is damaged" in lost["source"] and "differs from the record in its goal" in lost["source"]


def test_each_of_the_ten_traps_is_explained_in_words(antrap):
    antrap(
        "eval",
        "--agent",
        "solver",
        "--tasks",
        "ExpenseAddSingle",
        "--attempts",
        1,
        "--protocol",
        "paired",
        "--out",
        "r",
    )
    events = [
        event for text in Path("r/episodes.jsonl").read_text().splitlines() for event in json.loads(text)["traps"]
    ]
    texts = {next(wording.marks(event))["text"] for event in events}
    assert len(texts) == 10 and not any("It fired with" in text for text in texts)
    foreign = {"trap": "dropped_keys", "step": 1, "certified": True, "details": {"region": "all", "labels": 3}}
    assert [mark["text"] for mark in wording.marks(foreign)] == ['It fired with {"region": "all", "labels": 3}.']


def test_learning_curves_come_from_the_metrics(visit):
    start_run(Path("train"), {"kind": "training", "suite": "builtin", "device": "phone", "protocol": "paired"})
    for step, (success, loss) in enumerate([(0.25, 1.0), (0.5, float("nan"))]):
        figures = {"success": success, "loss": loss, "by_trap": {"loop": {"episodes": 2, "success": success / 2}}}
        append(Path("train/metrics.jsonl"), {"phase": "grpo", "step": step, **figures})
    append(Path("train/metrics.jsonl"), {"phase": "validation", "step": 1, "held_out_tasks": {"none": {"success": 1}}})
    visitor = visit("train")
    (key,) = visitor.get("overview")["trainings"]
    series = [one for chart in visitor.get(f"training/{key}")["charts"] for one in chart["series"]]
    assert {one["name"]: one["points"] for one in series} == {
        "all rollouts": [[0, 0.25], [1, 0.5]],
        "loop": [[0, 0.125], [1, 0.25]],
        "none": [[1, 1]],
        "loss": [[0, 1], [1, None]],
    }


def test_a_site_replaces_only_its_own_files(antrap, run):
    assert "Of 2 episodes, 1 have" in antrap("report", run, "--html", "site", "--redraw", 0).err
    assert "without them" in next(Path("site").glob("data/episode/*/0.js")).read_text()
    Path("site/CNAME").write_text("mine")
    assert antrap("report", run, "--html", "site").out == "site/index.html\n"
    assert "redrawn" in next(Path("site").glob("data/episode/*/0.js")).read_text()
    assert Path("site/CNAME").read_text() == "mine"
    before = sorted(run.rglob("*"))
    assert "no site of ours" in antrap("report", run, "--html", run, status=2).err
    assert sorted(run.rglob("*")) == before


@pytest.mark.parametrize("command", [["view"], ["report", "--html", "site"]])
def test_what_cannot_be_shown_is_refused_in_one_line_at_the_start(antrap, command):
    write("paper", MARKS)
    write("paired", MARKS, protocol="paired")
    write("broken", MARKS)
    append(Path("broken/episodes.jsonl"), line("loop", "z", 0, "S"))
    write("huge", MARKS)
    (header := Path("huge/run.json")).write_text(header.read_text().replace('"instances": 1', '"instances": 9000'))
    for folders, fault in {
        "nowhere": "there is no nowhere",
        "paper paired": "--allow-different",
        "broken": "record 37",
        "huge": "at most 200,000",
    }.items():
        assert fault in (err := antrap(*command, *folders.split(), status=2).err) and err.count("\n") == 1
    assert not Path("site").exists()


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("marker", [None, '{"format": 1}'], ids=["listed", "an early site"])
def test_what_was_added_to_a_site_stays_and_what_is_outdated_goes(antrap, run, marker):
    antrap("report", run, "--html", "site", "--redraw", 0)
    if marker:
        Path("site/antrap-site.json").write_text(marker)
    (old,) = Path("site/data/episode").iterdir()
    added = ["app/mine.js", "app/theme/mine.css", "app/.htaccess", "data/.notes", "data/copy.js", "data/run/a.csv"]
    for path in (Path("site", name) for name in added):
        path.parent.mkdir(exist_ok=True)
        shutil.copyfile("site/data/overview.js", path)
    Path("site/data/link").symlink_to(old.resolve().parent)
    raw = run.rename("site/data/raw")
    before = {path: data for path, data in contents("site").items() if raw in path.parents or str(path)[5:] in added}
    antrap("report", raw, "--html", "site", "--redraw", 0)
    assert contents("site").items() >= before.items() and len(before) > len(added)
    assert Path("site/data/link").is_symlink() and not old.exists()
    assert len(list(Path("site/data/episode").glob("*/*.js"))) == 2


@pytest.mark.parametrize("name", ["index.html", "app/base.css", "data/overview.js", "data/tags"])
def test_a_site_is_not_written_over_what_a_user_put_in_its_place(antrap, run, name):
    antrap("report", run, "--html", "site", "--redraw", 0)
    (path := Path("site", name)).rename("moved")
    path.write_text("mine")
    before = contents("site")
    assert f"{path} was added or edited" in antrap("report", run, "--html", "site", "--redraw", 0, status=2).err
    assert contents("site") == before
    path.unlink()
    antrap("report", run, "--html", "site", "--redraw", 0)
    assert path.exists()


def test_ctrl_c_while_the_files_are_moved_leaves_a_whole_site(antrap, run, monkeypatch):
    def files():
        return sorted(Path("site").glob("[!.]*/**/*"))

    def interrupted(path, target):
        if target.name == "overview.js":
            raise KeyboardInterrupt
        return move(path, target)

    antrap("report", run, "--html", "site")
    before, move = files(), Path.replace
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", interrupted)
        assert antrap("report", run, "--html", "site", status=130).err.endswith("antrap: interrupted\n")
    assert files() == before


def test_runs_of_one_agent_are_told_apart_on_every_page(visit):
    for folder in ("one", "two"):
        write(folder, MARKS)
    visitor = visit("one", "two")
    runs = visitor.get("overview")["runs"]
    assert [visitor.get(f"run/{run['id']}")["name"] for run in runs] == ["agent (one)", "agent (two)"]
