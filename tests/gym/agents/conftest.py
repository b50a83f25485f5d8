from pathlib import Path
from types import SimpleNamespace

import pytest

from antrap_gym.runs.files import read_lines
from tests.model_server import ModelServer


@pytest.fixture
def play(antrap):
    """One clean episode against a server with these answers."""

    def run(*answers, agent="gui_owl_1_5", status=0, more=()):
        with ModelServer(*answers) as server:
            model = ["--agent", agent, "--model", "m", "--base-url", server.url, "--max-pixels", 20_000]
            size = ["--tasks", "SystemWifiTurnOn", "--traps", "none", "--attempts", 1, "--backoff", 0, "--retries", 1]
            printed = antrap("eval", *model, *size, "--out", "run", *more, status=status)
        episodes, turns = ([line for _, line in read_lines(Path("run", f"{n}.jsonl"))] for n in ("episodes", "turns"))
        return SimpleNamespace(
            requests=server.requests, printed=printed, episodes=episodes, turns=turns and turns[0]["turns"]
        )

    return run
