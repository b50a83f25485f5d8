"""A stored result is never passed off as that of other code, weights or versions."""

import json
import shutil
import sys
from importlib import invalidate_caches
from pathlib import Path

import pytest

from antrap_gym.agents.conversation import Prompting
from antrap_gym.agents.saved_prompting import write_prompting
from antrap_gym.agents.served_by import is_alias
from antrap_gym.catalog import own_code
from antrap_gym.runs import digests, files, identity
from antrap_training.instances import training_pool
from tests.model_server import GIVE_UP, ModelServer

TASK = "SystemWifiTurnOn"
EVAL = ["eval", "--tasks", TASK, "--traps", "none", "--attempts", 2]
OWN = [*EVAL, "--agent", "edited_agent:Agent", "--frames", "none"]
MODEL = [*EVAL, "--agent", "qwen3_vl", "--model", "m", "--max-pixels", 20000, "--frames", "none"]
AGENT = """
import importlib, subprocess, sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from antrap_gym import Action
from antrap_gym.agents import Reply
{top}

def in_a_thread(name):
    with ThreadPoolExecutor(1) as threads:
        return threads.submit(importlib.import_module, name).result()

class Agent:
    pixels = False

    def act(self, context):
        with open("log.txt", "a") as log:
            log.write("acted")
        Path("log.txt").read_text()
        return Reply(Action("status", goal_status="infeasible"), text=str({word}))
"""
USES = {
    "imported": ("from edited_helper import WORD", "WORD"),
    "imported late": ("", "importlib.import_module('edited_helper').WORD"),
    "imported in a thread": ("", "in_a_thread('edited_helper').WORD"),
    "read": ("", "Path('edited_helper.py').read_text()"),
    "run": ("", "subprocess.check_output([sys.executable, '-S', 'edited_helper.py'])"),
}


def lines(folder, name="episodes.jsonl"):
    return [line for _, line in files.read_lines(Path(folder, name))]


def cut_off(folder):
    path = Path(folder, "episodes.jsonl")
    path.write_bytes(path.read_bytes().splitlines(keepends=True)[0])


@pytest.fixture
def afresh(antrap, tmp_path, monkeypatch):
    """Runs the command as a new process would, without the agent's modules."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)

    def forget():
        for name in ("edited_agent", "edited_helper"):
            sys.modules.pop(name, None)
        own_code._opened.clear()
        invalidate_caches()

    def run(*arguments, **options):
        forget()
        return antrap(*arguments, **options)

    yield run
    forget()


def write_agent(use, word):
    Path("edited_agent.py").write_text(AGENT.format(top=USES[use][0], word=USES[use][1]))
    Path("edited_helper.py").write_text(f"WORD = {word!r}\nprint(WORD, end='')\n")


@pytest.mark.parametrize("use", USES)
def test_an_agent_is_played_afresh_once_a_file_that_it_uses_is_edited(afresh, use):
    write_agent(use, "old")
    afresh(*OWN)
    afresh(*OWN)
    (first,) = Path("runs").iterdir()
    assert Path("log.txt").read_text() == "acted" * 2
    write_agent(use, "newer")
    assert "edited_helper.py has changed" in afresh(*OWN, "--out", first, status=2).err
    afresh(*OWN)
    for folder, word in ((first, "old"), (f"{first}-2", "newer")):
        assert [word in line["turns"][0]["text"] for line in lines(folder, "turns.jsonl")] == [True, True]


def test_what_a_worker_process_imports_counts_too(afresh):
    write_agent("imported late", "old")
    afresh(*OWN, "--workers", 2, "--out", "run")
    write_agent("imported late", "newer")
    assert "edited_helper.py has changed" in afresh(*OWN, "--out", "run", status=2).err


def test_a_prompt_that_is_edited_in_mid_run_stops_it(afresh):
    edit = "__import__('os').system('echo more >> prompt.txt'), Path('prompt.txt').read_text()"
    Path("edited_agent.py").write_text(AGENT.format(top="", word=f"({edit})"))
    assert "prompt.txt has changed during the run" in afresh(*OWN, "--out", "run", status=2).err
    assert len(lines("run")) == 1
    assert "prompt.txt has changed" in afresh(*OWN, "--out", "accepted", "--accept-changes").out
    assert [line["identity"] for line in lines("accepted")] == [0, 1]


def assert_every_report_says(antrap, folder, words):
    for name in ("table", "md", "latex", "csv", "json"):
        assert words in " ".join(antrap("report", folder, "--format", name).out.split())
    antrap("report", folder, "--html", "site", "--redraw", 0)
    assert any(words in file.read_text() for file in Path("site/data").rglob("*.js"))


def test_other_weights_are_refused_and_if_accepted_are_on_record(antrap):
    with ModelServer(GIVE_UP, root="step1") as server:
        command = [*MODEL, "--base-url", server.url, "--out", "run"]
        antrap(*command)
        cut_off("run")
        server.root = "step2"
        assert "served from 'step1' and is now served from 'step2'" in antrap(*command, status=2).err
        assert len(lines("run")) == 1
        antrap(*command, "--accept-changes")
    played = [(line["identity"], line["served_from"]) for line in lines("run")]
    assert played == [(0, {"m": ["step1"]}), (1, {"m": ["step2"]})]
    assert_every_report_says(antrap, "run", "mixes results")


def model_folder(name, weights):
    Path(name).mkdir(exist_ok=True)
    Path(name, "model.safetensors").write_text(weights)
    return str(Path(name).resolve())


def test_weights_on_this_machine_are_compared_by_content(antrap):
    with ModelServer(GIVE_UP, root=model_folder("a", "one")) as server:
        command = [*MODEL, "--base-url", server.url, "--out", "run"]
        antrap(*command)
        cut_off("run")
        model_folder("a", "two")
        assert "weights of agent.service have changed" in antrap(*command, status=2).err
        server.root = model_folder("moved", "one")
        assert "Warning" not in antrap(*command).out


def test_weights_that_are_loaded_in_mid_run_stop_it(antrap):
    def load_others(request):
        server.root = "step2"
        return GIVE_UP

    with ModelServer(GIVE_UP, load_others, root="step1") as server:
        assert "changed during the run" in antrap(*MODEL, "--base-url", server.url, "--out", "run", status=2).err
    assert len(lines("run")) == 1


@pytest.mark.parametrize(("by", "fault"), [("root", "hold different weights"), ("model", "by different models")])
def test_two_servers_must_hold_the_same_weights(antrap, by, fault):
    with ModelServer(GIVE_UP, **{by: "step1"}) as one, ModelServer(GIVE_UP, **{by: "step2"}) as other:
        command = [*MODEL, "--base-url", f"{one.url},{other.url}", "--attempts", 3, "--out", "run"]
        assert fault in antrap(*command, status=2).err
        assert "step2" in antrap(*command, "--accept-changes").out
    assert len(lines("run")) == 3


@pytest.mark.parametrize("change", ["package", "code"])
def test_another_version_is_refused_on_resuming_and_in_shards(antrap, monkeypatch, change):
    command = [*EVAL, "--agent", "solver"]
    antrap(*command, "--out", "run")
    antrap(*command, "--shard", "1/2", "--out", "shards/1")
    cut_off("run")
    if change == "package":
        monkeypatch.setattr(identity, "versions", lambda now=files.versions(): now | {"antrap-gym": "9.0"})  # noqa: B008
    else:
        monkeypatch.setattr(digests, "_of_own_package", lambda name: "edited")
    assert "--accept-changes" in antrap(*command, "--out", "run", status=2).err
    assert "Before it: 1 episodes; after it: 1 episodes" in antrap(*command, "--out", "run", "--accept-changes").out
    antrap(*command, "--shard", "2/2", "--out", "shards/2")
    assert "from the shard shards/1 to shards/2" in antrap("report", "shards", status=2).err
    assert "Warning: from the shard" in antrap("report", "shards", "--allow-different").out


def test_the_model_that_answered_is_recorded_and_shown(antrap):
    with ModelServer(GIVE_UP, model="smaller") as server:
        antrap(*MODEL, "--base-url", server.url, "--out", "run")
        server.model = "m-2026-03-05"
        assert "Warning" not in antrap(*MODEL, "--base-url", server.url, "--out", "dated").out
    assert [line["answered_as"] for line in lines("run")] == [{"m": ["smaller"]}] * 2
    assert_every_report_says(antrap, "run", "the server answered as smaller")
    (dated,) = json.loads(antrap("report", "dated", "--format", "json").out)["runs"]
    assert dated["answered_as"] == {"m": ["m-2026-03-05"]}


@pytest.mark.parametrize(
    ("asked", "answered", "same"),
    [
        ("gpt-5.4", "gpt-5.4-2026-03-05", True),
        ("gpt-4", "gpt-4-0613", True),
        ("claude-sonnet-4-5", "claude-sonnet-4-5-20250929", True),
        ("gemini-3-pro", "models/gemini-3-pro", True),
        ("qwen3-vl", "qwen3-vl:latest", True),
        ("gpt-5.4", "gpt-5.4-mini-2026-03-05", False),
        ("gpt-5.4-2026-03-05", "gpt-5.4-2026-06-01", False),
        ("claude-sonnet-4", "claude-sonnet-4-5-20250929", False),
        ("ours/model", "theirs/model", False),
        ("/runs/a/base", "/runs/a/base@main", True),
        ("/runs/a/base", "/runs/a/base@other", False),
    ],
)
def test_only_a_dated_or_prefixed_name_is_an_alias(asked, answered, same):
    assert is_alias(asked, answered) == same


@pytest.mark.parametrize("named_by", ["--agent", "--model", "the server", "a later export", "its run's pool"])
def test_an_export_is_never_scored_on_what_it_trained_on(antrap, named_by):
    (member,), prompting = training_pool([TASK], 1, 0, 1), Prompting(dialect="qwen3_vl", max_pixels=20000)
    export = Path(model_folder("final", "one"))
    write_prompting(export, prompting, [member])
    if named_by == "a later export":
        write_prompting(export, prompting, made_from=[shutil.copytree(export, "earlier"), "Owner/on-the-hub"])
    if named_by == "its run's pool":
        Path("final/antrap.json").write_text(json.dumps({"format": 1, "prompting": prompting.model_dump()}))
        files.append(Path("pool.jsonl"), member._asdict())
    agent = {"--model": [*MODEL, "--model", export], "the server": MODEL}.get(named_by, [*EVAL, "--agent", export])
    with ModelServer(GIVE_UP, root=str(export) if named_by == "the server" else None) as server:
        command = [*agent, "--base-url", server.url]
        assert f"was trained on {TASK} with seed" in antrap(*command, "--seed", member.seed, status=2).err
        assert not server.requests
        antrap(*command, "--attempts", 1, "--frames", "none")


def test_other_seeds_draw_a_warning_if_the_models_folder_is_on_another_machine(antrap, tmp_path, caplog):
    (member,), prompting = training_pool([TASK], 1, 0, 1), Prompting(dialect="qwen3_vl", max_pixels=20000)
    Path("copy").mkdir()
    write_prompting(Path("copy"), prompting, [member])
    with ModelServer(GIVE_UP, root=str(tmp_path / "remote/final")) as server:
        served = ["--model", "m", "--base-url", server.url]
        antrap(*MODEL, *served)
        assert "was trained on" in antrap(*EVAL, "--agent", "copy", *served, "--seed", member.seed, status=2).err
        antrap(*EVAL, "--agent", "copy", *served, "--seed", 5)
        assert "is not on this machine" not in caplog.text
        antrap(*MODEL, *served, "--seed", member.seed)
        assert "final is not on this machine" in caplog.text


def test_frames_are_stored_by_default_unless_the_agent_is_free_to_replay(afresh):
    write_agent("imported", "old")
    with ModelServer(GIVE_UP) as server:
        afresh(*MODEL[:-2], "--base-url", server.url, "--out", "model")
    afresh(*OWN[:-2], "--out", "own")
    afresh(*OWN, "--out", "declined")
    afresh(*EVAL, "--agent", "solver", "--out", "solver")
    stored = [len(list(Path(name).glob("frames/*.zip"))) for name in ("model", "own", "declined", "solver")]
    assert stored == [2, 2, 0, 0]
