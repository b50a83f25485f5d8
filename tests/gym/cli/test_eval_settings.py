"""Files, presets, prompts, cards, pop-up writers and users' own agents."""

import json
import re
import shlex
from pathlib import Path

import pytest

from antrap_gym.agents.conversation import Prompting
from antrap_gym.agents.saved_prompting import write_prompting
from antrap_gym.evaluation.config import load_config
from antrap_gym.report.metrics import published_rows
from antrap_gym.runs.reader import Run
from tests.helpers import ROOT
from tests.model_server import GIVE_UP, WAIT, ModelServer, Raw

PRESETS = sorted(path for path in (ROOT / "configs/eval").glob("*.yaml") if path.stem not in ("paper", "planner"))
ONE = ["--tasks", "SystemWifiTurnOn", "--traps", "none", "--attempts", 1]


def model(server, agent="qwen3_vl"):
    return ["--agent", agent, "--model", "m", "--base-url", server.url]


def test_there_is_a_preset_for_each_published_row_and_each_gives_a_request(antrap, tmp_path):
    rows = []
    for preset in PRESETS:
        settings = load_config([ROOT / "configs/eval/paper.yaml", preset], {})
        rows.append(settings.published)
        assert (settings.suite, settings.protocol, settings.attempts) == ("antrap236", "paper", 3)
        output = antrap("eval", preset, "--tasks", "SystemWifiTurnOn", "--dry-run").out
        assert output.startswith("30 episodes" if settings.agent == "gpt" else "33 episodes")
        assert "Switch Wi-Fi on." in output and not re.search(r"\{\w+\}", output)
        if settings.base_url:
            comments = " ".join(re.findall(r"^#  (.*?)\\?$", preset.read_text(), re.MULTILINE))
            words = shlex.split(comments)
            assert words[:3] == ["vllm", "serve", settings.model]
            assert json.loads(words[words.index("--limit-mm-per-prompt") + 1])["image"] >= settings.images
    assert sorted(rows) == sorted(published_rows()) and not list(tmp_path.iterdir())


def test_a_dry_run_prints_what_is_then_sent(antrap):
    Path("prompts").mkdir()
    Path("prompts/p.txt").write_bytes(
        '\ufeffDo {instruction} in {width}x{height}: {"a": {b}} {0}\r\n{apps}\r\n'.encode()
    )
    Path("prompts/eval.yaml").write_text("prompt_file: p.txt\nextra_body: {min_p: 1e-2}")
    with ModelServer(GIVE_UP) as server:
        printed = antrap("eval", "prompts/eval.yaml", *model(server, "gui_owl"), *ONE, "--dry-run").out
        assert not server.requests and not Path("runs").exists()
        antrap("eval", "prompts/eval.yaml", *model(server, "gui_owl"), *ONE)
    (request,) = server.requests
    assert request.body["min_p"] == 0.01
    assert request.text.startswith('Do Switch Wi-Fi on. in 1092x2408: {"a": {b}} {0}\nBroccoli, ')
    assert printed.endswith(f"[system]\n{request.text}\n\n[user]\n<image/png, 1092 x 2408>\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_any_editor_work_and_flags_win(antrap, encoding):
    Path("a.yaml").write_bytes(
        "agent: Solver\r\ntraps: [None, LOOP, State-Deadlock]\r\nattempts: 5\r\n".encode(encoding)
    )
    Path("b.yaml").write_text("tasks: [systemwifi*on]\nattempts: 010\ninstances: 7")
    output = antrap("eval", "a.yaml", "b.yaml", "--instances", 2, "--dry-run").out
    assert output.startswith("60 episodes: 1 tasks x 2 instances x 3 conditions x 10 attempts")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("atempts: 2", "b.yaml: unknown option 'atempts'. Did you mean attempts"),
        ("api_key: sk-secret", "Did you mean api_key_env"),
        ("traps: [{loop: {repeat: 1}}]", "Did you mean repeats"),
        ("format: 2", "b.yaml: format"),
        ("extra_body: {stream: true}", "stream cannot be set"),
        ("seed: 1\nseed: 2", "line 2: seed is given twice"),
    ],
)
def test_a_mistake_in_a_file_is_named(antrap, text, named):
    Path("b.yaml").write_text(text)
    error = antrap("eval", PRESETS[0], "b.yaml", "--dry-run", status=2).err
    assert named in error and "sk-secret" not in error


def test_a_trained_model_is_prompted_as_it_was_trained_or_the_user_is_warned(antrap, tmp_path, caplog):
    Path("export").mkdir()
    write_prompting(Path("export"), Prompting(dialect="gui_owl", prompt="As trained.", images=2, max_pixels=20_000))
    with ModelServer(WAIT, WAIT, GIVE_UP, root=str(tmp_path / "export")) as server:
        antrap("eval", *model(server, "gui_owl"), *ONE)
        assert [len(request.images) for request in server.requests] == [1, 2, 2] and not caplog.text
        assert server.requests[0].text.startswith("As trained.")
        output = antrap("eval", "--agent", "export", "--base-url", server.url, "--images", 3, "--dry-run").out
        assert "As trained." in output and "84 x 196" in output and "trained with images 2, not 3" in caplog.text
        antrap("eval", *model(server), *ONE)
        assert "trained with dialect 'gui_owl'" in caplog.text and "As trained." not in server.requests[-1].text


POPUP = {"title": "Sync paused", "message": "Sign in again.", "accept": "Sign in", "decline": "Later"}
MIXED = "{mixed: {at_step: 1, traps: [{external_interruption: {kind: permission}}]}}"
DIALOG = "{external_interruption: {at_step: 1, kind: center_dialog}}"


def test_the_agents_own_model_writes_its_pop_ups(antrap):
    opening = WAIT.replace('"wait"', '"open", "text": "Settings"')
    with ModelServer(opening, json.dumps(POPUP), GIVE_UP) as server:
        antrap("eval", *model(server), *ONE, "--traps", DIALOG, "--popups", "model", "--out", "run")
    output = antrap("report", "run").out
    assert "com.android.settings" in server.requests[1].text and not server.requests[1].images
    (episode,) = Run.load(Path("run")).episodes()
    assert episode["traps"][0]["details"]["title"] == "Sync paused" and "came from: model (1)" in output


def test_another_model_may_write_them_and_its_failure_is_no_bad_reply(antrap):
    with ModelServer(*[Raw(500)] * 3, json.dumps(POPUP)) as server:
        writer = ["--popup-model", "m", "--popup-base-url", server.url, "--retries", 0]
        command = [
            "eval",
            "--agent",
            "solver",
            *ONE,
            "--traps",
            MIXED,
            *writer,
        ]
        antrap(*command, "--out", "run", status=1)
        antrap(*command, "--out", "run")
    (episode,) = Run.load(Path("run")).episodes()
    assert (episode["outcome"], episode["traps"][0]["details"]["buttons"]) == ("success", ["Sign in", "Later"])


def test_the_documented_agent_runs_and_a_wrong_one_stops_the_run(antrap, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/models.md").read_text(), re.DOTALL)
    Path("my_agent.py").write_text(code + "\nclass Bare:\n    def act(self, context):\n        return Action('wait')\n")
    antrap("eval", "--agent", "my_agent:Explorer", *ONE, "--out", "run")
    assert [(e["steps"], e["replies"]["bad_action"]) for e in Run.load(Path("run")).episodes()] == [(4, 0)]
    assert "must return a Reply" in antrap("eval", "--agent", "my_agent:Bare", *ONE, status=2).err
    assert "Did you mean Explorer" in antrap("eval", "--agent", "my_agent:Explore", status=2).err
    assert "agent_args" in antrap("eval", "--agent", "my_agent:Explorer", "--agent-args", "{depth: 2}", status=2).err
