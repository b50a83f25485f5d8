"""However a run is stopped or divided, it ends as an unbroken one does."""

import gc
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import tracemalloc
from contextlib import suppress
from pathlib import Path

import pytest
from filelock import FileLock

from antrap_gym.cli import main
from antrap_gym.runs.files import read_lines
from tests.processes import PROGRAM, is_running, wait_for

EVAL = ["eval", "--agent", "replay", "--tasks", "SystemWifiTurnOn,ContactsAddFavorite", "--traps", "none,loop,mixed"]
EVAL += ["--attempts", "2", "--instances", "2"]
FILES = ("episodes.jsonl", "turns.jsonl")


def contents(folder):
    return [(Path(folder) / name).read_bytes() for name in FILES]


def lines(folder):
    return [line for _, line in read_lines(Path(folder) / "episodes.jsonl")]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    assert main([*EVAL, "--out", str(folder)]) == 0
    return folder


def test_results_do_not_depend_on_the_workers(antrap, unbroken):
    antrap(*EVAL, "--workers", 2, "--out", "run")
    assert contents("run") == contents(unbroken)
    for episode, (_, turns) in zip(lines("run"), read_lines(Path("run/turns.jsonl")), strict=True):
        assert len(turns["turns"]) == episode["steps"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda episodes, turns: (episodes[:-40], turns),
        lambda episodes, turns: (episodes[:-1], turns[:-1]),
        lambda episodes, turns: (episodes[: episodes.index(b"\n", 3000) + 1], turns[:-40]),
        lambda episodes, turns: (episodes[:-40] + b"\0" * 99 + b"\n", turns),
        lambda episodes, turns: (b"".join(episodes.splitlines(keepends=True)[:0:-1]), turns),
        lambda episodes, turns: (b"", b""),
    ],
    ids=["torn", "no newline", "turns ahead", "zeros", "out of order", "empty"],
)
def test_a_torn_folder_can_be_reported_and_resumed(antrap, unbroken, damage):
    shutil.copytree(unbroken, "run")
    for name, content in zip(FILES, damage(*contents("run")), strict=True):
        Path("run", name).write_bytes(content)
    assert ("only part of the run" in antrap("report", "run").out) == (len(lines("run")) < 24)
    antrap(*EVAL, "--out", "run")
    assert contents("run") == contents(unbroken)


def test_damage_in_the_middle_is_named_and_nothing_is_touched(antrap, unbroken):
    shutil.copytree(unbroken, "run")
    path = Path("run/episodes.jsonl")
    path.write_bytes(damaged := path.read_bytes().replace(b"}\n", b"\n", 1))
    for command in ([*EVAL, "--out", "run"], ["report", "run"]):
        assert "line 1 of run/episodes.jsonl is damaged" in antrap(*command, status=2).err
    assert path.read_bytes() == damaged


STALLING = """
import os, time
from antrap_gym import Action
from antrap_gym.agents import Reply

class Agent:
    pixels = False

    def act(self, context):
        while os.path.exists("stall") and "Wi-Fi" in context.goal:
            open(f"worker-{os.getpid()}", "w").close()
            time.sleep(0.05)
        return Reply(Action("click", index=len(context.history)), text=context.goal)
"""


@pytest.mark.parametrize(
    ("send", "number", "status"), [(os.kill, signal.SIGKILL, -9), (os.killpg, signal.SIGINT, 130)], ids=["-9", "ctrl-c"]
)
def test_a_killed_run_keeps_what_it_finished_and_leaves_no_worker(antrap, tmp_path, monkeypatch, send, number, status):
    monkeypatch.syspath_prepend(tmp_path)
    Path("stalling.py").write_text(STALLING)
    Path("stall").touch()
    command = [*EVAL, "--agent", "stalling:Agent", "--protocol", "paired"]
    options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([*PROGRAM, *command, "--workers", "2", "--out", "run"], **options) as process:
        try:
            wait_for(lambda: len(list(tmp_path.glob("worker-*"))) == 2)
            assert "another process is writing" in antrap(*command, "--out", "run", status=2).err
            send(process.pid, number)
            assert process.wait(60) == status
            wait_for(lambda: not any(is_running(path.name[7:]) for path in tmp_path.glob("worker-*")))
            assert "Traceback" not in process.stderr.read()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert len(lines("run")) == 12
    Path("stall").unlink()
    antrap(*command, "--out", "run")
    antrap(*command, "--out", "whole")
    assert contents("run") == contents("whole")
    del sys.modules["stalling"]


def test_a_full_disk_loses_nothing(antrap, unbroken):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))

    full = subprocess.run([*PROGRAM, *EVAL, "--out", "run"], preexec_fn=limit, capture_output=True, text=True)
    assert full.returncode == 1 and "the same command resumes" in full.stderr and "Traceback" not in full.stderr
    assert 0 < len(kept := lines("run")) < 24 and kept == lines(unbroken)[: len(kept)]
    antrap(*EVAL, "--out", "run")
    assert contents("run") == contents(unbroken)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (["--attempts", "3"], "attempts was 2 and is now 3"),
        (["--protocol", "paired"], "protocol was 'strict' and is now 'paired'"),
        (["--tasks", "SystemWifiTurnOn"], "tasks lost ['ContactsAddFavorite']"),
        (["--traps", "none,{name: loop, traps: [{loop: {repeats: 1}}]},mixed"], "arguments.loop was"),
        (["--agent", "solver"], "agent.name was 'replay' and is now 'solver'"),
        (["--shard", "1/2"], "shard was None"),
    ],
)
def test_another_configuration_is_refused_and_the_difference_is_named(antrap, unbroken, change, named):
    before = contents(unbroken)
    assert named in antrap(*EVAL, *change, "--out", unbroken, status=2).err
    assert contents(unbroken) == before


def test_other_folders_are_left_alone(antrap, tmp_path):
    (tmp_path / "notes.txt").touch()
    assert "not empty" in antrap(*EVAL, "--out", ".", status=2).err
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
    (tmp_path / "run.json").write_text('{"format": 99}')
    assert "format" in antrap(*EVAL, "--out", ".", status=2).err
    with FileLock(tmp_path / ".lock"):
        assert "another process" in antrap(*EVAL, "--out", ".", status=2).err


def test_shards_merge_into_the_whole(antrap, unbroken):
    def report(*folders):
        (run,) = json.loads(antrap("report", *folders, "--format", "json").out)["runs"]
        return {**run, "folders": None}

    for part in range(3):
        antrap(*EVAL, "--shard", f"{part}/3", "--out", f"parts/{part}")
    assert report("parts") == report("parts/2", "parts/0", "parts/1", "parts/1") == report(unbroken)
    assert "only part of the run: 16 of 24" in report("parts/0", "parts/1")["notes"][0]
    antrap(*EVAL, "--shard", "3/3", "--out", "again")
    assert "overlap" in antrap("report", "parts", "again", status=2).err
    antrap(*EVAL, "--shard", "3/3", "--trap-seed", 1, "--out", "odd")
    assert "trap_seed was 42 and is now 1" in antrap("report", "parts/1", "parts/2", "odd", status=2).err


def test_a_finished_episode_leaves_nothing_in_memory(antrap, tmp_path, monkeypatch):
    """Each reply is a megabyte, so holding on to episodes, in the run or its report, would show."""
    monkeypatch.syspath_prepend(tmp_path)
    Path("wordy.py").write_text(
        "from antrap_gym import Action\nfrom antrap_gym.agents import Reply\n"
        "class Agent:\n    pixels = False\n"
        "    def act(self, context):\n        return Reply(Action('status', goal_status='complete'), 'x' * 10**6)\n"
    )
    command = ["eval", "--agent", "wordy:Agent", "--tasks", "SystemWifiTurnOn", "--traps", "none"]
    antrap(*command, "--attempts", 1)
    gc.collect()
    tracemalloc.start()
    try:
        antrap(*command, "--attempts", 40)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 12 * 10**6
