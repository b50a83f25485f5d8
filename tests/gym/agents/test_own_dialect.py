"""A user's own dialect, and a prompt file that lays out the whole request."""

import json
import sys
from pathlib import Path

import pytest

from antrap_gym import AndroidEnv, ConfigError
from antrap_gym.agents import Episode
from antrap_gym.agents.conversation import Conversation, Prompting
from antrap_gym.agents.messages import Picture
from tests.gym.agents.test_model_episodes import PIXELS, Twin
from tests.model_server import GIVE_UP, WAIT, ModelServer

EPISODE = ["--tasks", "MarkorCreateNote", "--attempts", 1, "--max-pixels", PIXELS, "--out", "run"]
WORDS = """
from antrap_gym import Action
from antrap_gym.agents.dialects import *

class Words(Dialect):
    images, grid = 0, 100

    def __init__(self):
        self.heard = []

    def parse(self, text, geometry, repairs):
        self.heard.append(text)
        if not text.startswith("tap "):
            raise UnreadableError("say tap X Y")
        return Action("click", *geometry.to_screen(*map(int, text.split()[1:])))

    def messages(self, parts):
        return [Message("user", f"{parts.goal} {self.heard}")]

class Mute(Dialect):
    pass

def giving(messages):
    return type("Giving", (Qwen3Vl,), {"messages": lambda self, parts: messages(parts)})

Text = giving(lambda parts: "Go.")
Unasked = giving(lambda parts: [Message("user", ["a"]), Message("system", ["b"]), Message("user", ["c"])])
Missing = giving(lambda parts: [Message("user", ["a", None])])
Shown = giving(lambda parts: [Message("system", parts.screen), Message("user", ["a"])])
Twice = giving(lambda parts: [Message("user", parts.screen * 2)])
"""


@pytest.fixture
def words(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("words.py").write_text(WORDS)
    yield
    sys.modules.pop("words", None)


@pytest.mark.parametrize("name", ["my_method:LastSteps", "last_steps"])
def test_the_guides_dialect_solves_a_trapped_episode_with_its_own_requests(antrap, own_method, name):
    condition = {"name": "false", "traps": [{"visual_hallucination": {"at_step": 1, "budget_factor": 2}}]}
    twin = Twin(name, "MarkorCreateNote", condition)
    with ModelServer(twin) as server:
        model = ["--agent", name, "--model", "m", "--base-url", server.url]
        antrap("eval", *model, *EPISODE, "--traps", json.dumps(condition))
    assert json.loads(Path("run/episodes.jsonl").read_text())["outcome"] == "success" and twin.false
    assert [request.images for request in server.requests] == twin.expected
    last = server.requests[-1]
    assert [message["role"] for message in last.body["messages"]] == ["system", "user"]
    assert last.text.count("\nStep ") == 3 and "Before your last action:" in last.text


def test_a_run_knows_when_its_dialect_was_edited(antrap, own_method):
    with ModelServer(GIVE_UP) as server:
        command = ["eval", "--agent", "my_method:LastSteps", "--model", "m", "--base-url", server.url, *EPISODE]
        antrap(*command, "--traps", "none,loop")
        Path("run/episodes.jsonl").write_text("")
        own_method.write_text(own_method.read_text().replace("Now:", "Here:"))
        assert "has changed since it was imported" in antrap(*command, "--traps", "none,loop", status=2).err
        del sys.modules["my_method"]
        assert "my_method.py has changed" in antrap(*command, "--traps", "none,loop", status=2).err


def test_a_new_format_is_read_and_its_notes_stay_in_their_episode(words):
    prompting, episode = Prompting(dialect="words:Words").resolved(), Episode(AndroidEnv(goal="Go.", pixels=False))
    conversation = Conversation(prompting)
    assert conversation.read("tap 50 10", episode.context).action.point == (540, 240)
    fork = conversation.fork()
    assert conversation.read("dunno", episode.context).action.text == "say tap X Y"
    said = [one.request(episode.context)[0].parts for one in (conversation, fork, Conversation(prompting))]
    assert said == [("Go. ['tap 50 10', 'dunno']",), ("Go. ['tap 50 10']",), ("Go. []",)]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Mute", "needs a method parse"),
        ("giving", "is not a subclass"),
        ("Wordz", "Did you mean Words"),
        ("Text", "must return a list of Message"),
        ("Unasked", "any system message first"),
        ("Missing", "not None"),
        ("Shown", "pictures only to the user"),
        ("Twice", "at most its number of images, 1, and sends 2"),
    ],
)
def test_a_dialect_that_cannot_work_is_refused(words, name, message):
    with pytest.raises(ConfigError, match=message):
        conversation = Conversation(Prompting.parse({"dialect": f"words:{name}"}, ""))
        conversation.request(Episode(AndroidEnv(goal="Go.", scale=0.25)).context)


def test_demonstrations_need_a_dialect_that_writes(antrap, words):
    assert "needs a method format" in antrap("demos", "--dialect", "words:Words", status=2).err


def test_a_prompt_file_lays_out_the_users_turn(tmp_path):
    text = "\ufeffBe {good}.\r\n{user} \r\nQuery: {goal}\r\nSo far: {history}.\r\n{screen}Go on."
    (tmp_path / "prompt.txt").write_text(text, newline="")
    prompting = Prompting(dialect="qwen3_vl", prompt_file=tmp_path / "prompt.txt", images=2, max_pixels=PIXELS)
    episode, conversation = Episode(AndroidEnv(goal="Type {screen}.", scale=0.25)), Conversation(prompting)
    for word in ("One", "Two"):
        episode.advance(conversation.read(f"Action: {word}\n{WAIT}", episode.context))
    system, user = conversation.request(episode.context)
    assert system == ("system", ("Be {good}.",)) and not prompting.may_hold_replies
    shown = [None if isinstance(part, Picture) else part for part in user.parts]
    assert shown == ["Query: Type {screen}.\nSo far: Step 1: One\n", None, "Step 2: Two.\n", None, "Go on."]
    assert conversation.request(episode.context, drop=2)[1].parts[0].endswith("So far: Step 2: Two.\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{goal} {screen}", "needs a line that holds only {user}"),
        ("{user}\n{goal}", "{screen} once"),
        ("{user}\n{screen}", "where the task goes"),
        ("{history}\n{user}\n{goal} {screen}", "belong below"),
    ],
)
def test_a_prompt_file_that_would_lose_a_part_of_the_request_is_refused(antrap, text, message):
    Path("prompt.txt").write_text(text)
    model = ["--agent", "qwen3_vl", "--model", "m", "--base-url", "http://127.0.0.1:9/v1", "--dry-run"]
    assert message in antrap("eval", *model, "--prompt-file", "prompt.txt", status=2).err


def test_an_agents_own_extra_is_stored_as_it_was_at_each_step(antrap, words):
    Path("words.py").write_text("""
import numpy as np
from antrap_gym import Action
from antrap_gym.agents import Reply

class Noting:
    pixels = False

    def __init__(self):
        self.notes = []

    def act(self, context):
        self.notes.append(len(self.notes))
        extra = {"notes": self.notes, "ids": np.arange(2), "frame": np.zeros((2400, 1080)), "by": {(1, 2): np.nan}}
        return Reply(Action("status", goal_status="infeasible") if context.history else Action("wait"), extra=extra)
""")
    antrap("eval", "--agent", "words:Noting", *EPISODE[:4], "--traps", "none", "--out", "run")
    first, second = (turn["extra"] for turn in json.loads(Path("run/turns.jsonl").read_text())["turns"])
    assert (first["notes"], second["notes"], first["ids"], list(first["by"])) == ([0], [0, 1], [0, 1], ["1,2"])
    assert first["frame"] == "(not stored: an array of (2400, 1080))"
