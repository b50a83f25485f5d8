"""Runs with a judge: what is kept, what a failure costs, and judging again."""

import json
import shutil
from pathlib import Path

import pytest

from antrap_gym.cli.view import open_index
from antrap_gym.env.protocols import RULES
from antrap_gym.evaluation.attempt import AttemptRunner
from antrap_gym.runs.files import read_lines
from antrap_gym.runs.verdicts import counted_traps, resolve_outcome
from antrap_gym.viewer.episodes import page
from tests.judged_suite import flags, judge_server
from tests.model_server import ModelServer, Raw

pytestmark = pytest.mark.usefixtures("judged_suite")
EVAL = "eval", "--suite", "say", "--traps", "none", "--attempts", 1
SOLVER = *EVAL, "--agent", "solver"
ALL_PASS = dict.fromkeys(("Look", "Plain", "Rounds", "Word"), "success")


def outcomes(folder):
    lines = (line for _, line in read_lines(Path(folder, "episodes.jsonl")))
    return {line["task"].removeprefix("say/"): line.get("unsettled") or line["outcome"] for line in lines}


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def page_of(folder, number):
    library = open_index([Path(folder)], allow_different=False)
    return page(library.listing(next(iter(library.runs))), number)[0]


def forbid_playing(monkeypatch):
    monkeypatch.setattr(AttemptRunner, "__call__", lambda self, job: pytest.fail(f"{job} was played again"))


def test_without_a_judge_patterns_pass_over_judged_tasks_and_a_name_is_refused(antrap, caplog):
    warning = "3 tasks need a judge, and are left out"
    assert warning in antrap(*SOLVER, "--out", "a").out and warning in caplog.text
    assert outcomes("a") == {"Plain": "success"} and warning in antrap("report", "a", "--format", "latex").out
    for tasks in ("*,word", "Wo*"):
        assert "must judge ['say/Word']" in antrap(*SOLVER, "--tasks", tasks, "--out", "b", status=2).err
    assert "--judge-base-url" in antrap(*SOLVER, "--judge-model", "m", status=2).err
    with judge_server() as server:
        assert "nothing to judge" in antrap("judge", "a", "--out", "b", *flags(server), status=2).err
    assert not Path("b").exists()


def test_a_run_of_rules_only_says_so_and_can_be_judged_later(antrap, monkeypatch):
    assert "upper bounds" in antrap(*EVAL, "--agent", "replay", "--rules-only", "--out", "a").out
    assert outcomes("a") == ALL_PASS and page_of("a", 3)["cases"][0]["verdict"] == "not asked"
    before = contents("a")
    forbid_playing(monkeypatch)
    with judge_server(fails=("first", "the home screen")) as server:
        told = antrap("judge", "a", "--out", "b", "--workers", 2, *flags(server)).out
        assert "must lie outside" in antrap("judge", "a", "--out", "a/b", *flags(server), status=2).err
        assert "judge was 'm' and is now 'n'" in antrap("judge", "a", "--out", "b", *flags(server, "n"), status=2).err
    assert outcomes("b") == ALL_PASS | {"Look": "failure", "Rounds": "failure"} and contents("a") == before
    assert "2 were: success; and are now: failure" in told and "upper bounds" not in told
    assert len(server.requests) == 3, "a round after the one that fails is not judged"
    assert "judge (rules only and m)" in antrap("report", "a", "b", status=2).err

    shown = page_of("b", 2)
    assert "The replay matches the record" in shown["source"] and shown["ending"] == "failed by the judge"
    assert shown["rounds"] == [{"step": 0, "goal": "Say <b>first</b>."}, {"step": 1, "goal": "Say <b>second</b>."}]
    assert [(case["step"], case["verdict"]) for case in shown["cases"]] == [(0, "fail"), (1, "no verdict")]


def test_a_verdict_that_ended_an_episode_and_now_passes_is_known_only_in_the_last_round(antrap):
    with judge_server(fails=("first", "apple")) as strict, judge_server() as mild:
        antrap(*SOLVER, *flags(strict, "strict"), "--out", "a")
        assert outcomes("a") == ALL_PASS | {"Rounds": "failure", "Word": "failure"}
        assert "judge was 'strict'" in antrap(*SOLVER, *flags(mild), "--out", "a", status=2).err
        assert "cannot be known" in antrap("judge", "a", "--out", "b", *flags(mild)).out
        assert outcomes("b") == ALL_PASS | {"Rounds": "unknown"}
        assert [r.body["messages"] for r in mild.requests] == [r.body["messages"] for r in strict.requests]
        assert all(page_of("b", number)["shots"] for number in (2, 3))
        antrap(*SOLVER, *flags(mild), "--out", "b")
        assert outcomes("b") == ALL_PASS and len(mild.requests) == 3 + 2

        next(Path("a/cases").iterdir()).write_bytes(b"")
        assert "missing or was changed" in antrap("judge", "a", "--out", "c", *flags(mild), status=2).err
        shutil.rmtree("a/cases")
        Path("a/cases").symlink_to(Path("b/cases").resolve())
        assert "is a link" in antrap("judge", "a", "--out", "d", *flags(mild), status=2).err


def test_a_failed_judge_is_an_error_that_is_mended_without_playing_again(antrap, monkeypatch):
    with judge_server(garbles=("first", "apple")) as server:
        assert "2 errors await a verdict" in antrap(*SOLVER, *flags(server), "--workers", 2, "--out", "a").out
    (figures,) = json.loads(antrap("report", "a", "--format", "json").out)["runs"][0]["conditions"].values()
    assert (figures["errors"], figures["instances"]) == (2, 2) and page_of("a", 2)["shots"]
    forbid_playing(monkeypatch)
    with ModelServer(Raw(503)) as down:
        antrap(*SOLVER, *flags(down), "--out", "a")
        assert "3 attempts have no verdict" in antrap("judge", "a", "--out", "b", *flags(down), status=1).err
    assert outcomes("a") == ALL_PASS | {"Rounds": "undecided", "Word": "undecided"}
    with judge_server(fails=("apple",)) as server:
        told = antrap(*SOLVER, *flags(server), "--out", "a").out
        assert len(server.requests) == 2 and "Warning" not in told and "after a fault" not in told
        antrap("judge", "a", "--out", "b", *flags(server))
    assert outcomes("a") == outcomes("b") == ALL_PASS | {"Word": "failure"}


def test_a_wrong_key_stops_the_run_and_the_episode_is_kept(antrap, monkeypatch):
    monkeypatch.setenv("JUDGE_API_KEY", "secret")
    with ModelServer(Raw(401, "not secret")) as server:
        assert "check the key (JUDGE_API_KEY)" in antrap(*SOLVER, *flags(server), "--out", "a", status=2).err
    assert outcomes("a") == {"Look": "undecided"} and not any(b"secret" in data for data in contents("a").values())


def test_a_new_verdict_reaches_discarded_plays_and_traps_that_came_after_it():
    def play(passed, if_passed, **rest):
        case = {"step": 3, "passed": passed, "reason": ""}
        return {"outcome": "success", "judged": {"if_passed": if_passed, "cases": [case]}, **rest}

    excluded = {"outcome": "excluded", "faults": [], "traps": [], "discarded": [play(None, "success")]}
    waiting = resolve_outcome(excluded, RULES["paper"])
    assert waiting["outcome"] == "error"
    settled = resolve_outcome(waiting | {"discarded": [play(False, "success")]}, RULES["paper"])
    assert (settled["outcome"], settled["discarded"][0]["outcome"], settled["faults"]) == ("excluded", "failure", [])

    early, late = (play(False, "success", faults=[], discarded=[], traps=[{"step": step}]) for step in (3, 4))
    assert (
        resolve_outcome(early, RULES["paper"])["outcome"]
        == resolve_outcome(late, RULES["paired"])["outcome"]
        == "failure"
    )
    assert resolve_outcome(late, RULES["paper"])["unsettled"] == "unknown" and not counted_traps(late)
