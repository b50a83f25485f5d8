"""A run in which nearly no reply can be read stops, and keeps none of those episodes."""

from pathlib import Path

import pytest

from antrap_gym import ConfigError
from antrap_gym.evaluation.attempt import AttemptOutput
from antrap_gym.evaluation.reply_check import ENOUGH_EPISODES, ReplyCheck
from antrap_gym.runs.reader import Run
from tests.model_server import ModelServer, chat

GIVE_UP = 'Action: {"action_type": "status", "goal_status": "infeasible"}'


def command(server, attempts):
    model = ["--agent", "elements", "--model", "m", "--base-url", server.url, "--out", "run"]
    return ["eval", *model, "--tasks", "SystemWifiTurnOn", "--traps", "none", "--attempts", attempts]


def steps():
    return [episode["steps"] for episode in Run.load(Path("run")).episodes()]


@pytest.mark.parametrize(
    ("answer", "cause", "attempts"),
    [
        (chat(content=None, reasoning_content=GIVE_UP), "--reasoning-parser", 50),
        (chat("length", content="Let me think"), "--max-tokens", 50),
        ("click(5, 5)", "--agent and --prompt-file", 1),
        (chat(content=""), "were empty", 1),
    ],
)
def test_the_run_stops_early_with_the_cause_and_nothing_is_stored(antrap, answer, cause, attempts):
    with ModelServer(answer) as server:
        printed = antrap(*command(server, attempts), status=2)
    assert cause in printed.err and "--allow-unreadable" in printed.err and not printed.out
    assert len(server.requests) < 60 and not Path("run/run.json").exists()


def test_it_can_be_told_to_go_on_and_remains_the_same_run(antrap):
    with ModelServer(GIVE_UP, "What?") as server:
        antrap(*command(server, 3), status=2)
        assert steps() == [1]
        antrap(*command(server, 3), "--allow-unreadable")
    assert [count > 1 for count in steps()] == [False, True, True]


def episode(unread, read=0):
    turns = [{"action": {"action_type": "invalid"}, "text": "What?", "error": "no action"}] * unread
    return AttemptOutput(
        {"outcome": "failure", "replies": {"count": unread + read, "parse_failure": unread}}, {"turns": turns}
    )


def passed_on(episodes):
    kept = []
    try:
        with ReplyCheck(kept.append) as check:
            for played in episodes:
                check(played)
    except ConfigError:
        return "stopped", len(kept)
    return "finished", len(kept)


@pytest.mark.parametrize(
    ("episodes", "expected"),
    [
        ([episode(7, 8)] * 50, ("finished", 50)),
        ([episode(14, 1)] * 50, ("stopped", 0)),
        ([episode(15), *[episode(0, 9)] * 5], ("finished", 6)),
        ([*[episode(0, 9)] * 50, *[episode(15)] * 33], ("finished", 83)),
        ([*[episode(0, 9)] * 50, *[episode(15)] * ENOUGH_EPISODES], ("stopped", 50)),
    ],
    ids=["weak model", "nearly all", "bad start", "stuck on one task", "server changed midway"],
)
def test_only_a_lasting_fault_stops_a_run(episodes, expected):
    assert passed_on(episodes) == expected
