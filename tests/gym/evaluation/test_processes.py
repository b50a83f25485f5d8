"""Many workers that wait for a model are spread over processes, and that changes no result."""

import subprocess
import sys
from pathlib import Path

import pytest

from antrap_gym.runs.reader import Run
from tests.model_server import GIVE_UP, WAIT, ModelServer, Raw

pytestmark = pytest.mark.slow

SCRIPT = """
import sys
import antrap_gym
from antrap_gym.evaluation import attempt, runner

print("started")  # It has no guard, so a worker that imported it would print this again.
runner.processes_for = lambda workers: int(sys.argv[2])
attempt.AttemptRunner.__call__ = attempt.AttemptRunner.__call__ if sys.argv[2] == "1" else None  # Only in this process.
antrap_gym.evaluate(
    agent="qwen3_vl", model="m", base_url=sys.argv[1], tasks="SystemWifiTurnOn,MarkorCreateNote",
    traps="none,external_interruption", attempts=2, workers=8, out=sys.argv[2],
)
"""


def evaluate(server, processes, folder):
    (folder / "script.py").write_text(SCRIPT)
    command = [sys.executable, "script.py", server.url, str(processes)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_two_processes_store_what_one_does(tmp_path):
    def stored(folder):
        lines = [sorted((folder / name).read_text().splitlines()) for name in ("episodes.jsonl", "turns.jsonl")]
        return lines, {path.name: path.read_bytes() for path in Path(folder, "frames").iterdir()}

    with ModelServer(lambda request: WAIT if len(request.images) < 3 else GIVE_UP, root="org/weights") as server:
        assert [evaluate(server, processes, tmp_path).stdout for processes in (1, 2)] == ["started\n"] * 2
    assert stored(tmp_path / "1") == stored(tmp_path / "2")
    assert [episode["served_from"] for episode in Run.load(tmp_path / "2").episodes()] == [{"m": ["org/weights"]}] * 8


def test_an_error_in_a_process_stops_the_run_with_its_message(tmp_path):
    with ModelServer(Raw(401, "no such key")) as server:
        assert "ConfigError: check the key" in evaluate(server, 2, tmp_path).stderr
