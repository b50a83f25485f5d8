"""Whole trapped episodes through the vendors' SDKs, against a server that voices the solver."""

import json
from itertools import pairwise
from pathlib import Path

import pytest

from antrap_gym import AndroidEnv
from antrap_gym.agents import Episode
from antrap_gym.agents.conversation import Conversation, Prompting
from antrap_gym.agents.dialects import DIALECTS
from antrap_gym.agents.dialects.base import PastStep, RequestParts
from antrap_gym.agents.marks import marked
from antrap_gym.agents.messages import Picture
from antrap_gym.agents.solver_as_model import SolverAsModel
from antrap_gym.conditions.condition import parse_condition
from antrap_gym.runs.reader import Run
from tests.helpers import some_tasks
from tests.model_server import ModelServer

PIXELS = 60_000


class Twin:
    """Plays the same episode on a phone of its own, and notes which frames each request should have held."""

    def __init__(self, dialect, task, condition):
        env = parse_condition(condition).make_env(pixels=True, trap_seed=42)
        self.prompting = Prompting(dialect=dialect, max_pixels=PIXELS)
        self.episode = Episode(env, task=task, seed=30)
        self.voice, self.reader = SolverAsModel(self.episode, self.prompting), Conversation(self.prompting)
        self.true, self.false, self.expected, self.said = [], [], [], []

    def encode(self, frame):
        return Picture.encode(frame, self.prompting.sizing.fit((1080, 2400))).data

    def __call__(self, request):
        stage, context, dialect = self.episode.android.stage, self.episode.context, self.reader.dialect
        now = [self.encode(stage.shown.draw())]
        now += [self.encode(marked(stage.shown.draw(), stage.shown.elements))] if dialect.marks else []
        self.expected.append((self.true + now)[-dialect.images :])
        self.true.append(self.encode(stage.view.draw()) if stage.illusion else now[0])
        self.false += now[:1] if stage.illusion else []
        self.said.append(text := self.voice.say(context).replace("Use ", f"Move {stage.step}: "))
        self.episode.advance(self.reader.read(text, context))
        return text


OTHERS = ["external_interruption", "visual_obscuration", "state_deadlock", "context_disruption", "loop"]
ACTIONS = ["grounding_error", "type_mismatch", "intent_deviation"]
ALWAYS = {"budget_factor": 2, "ensure_effect": False}
WITH_IMAGES = [name for name, dialect in DIALECTS.items() if dialect.needs_pixels]


@pytest.mark.parametrize(("number", "dialect"), list(enumerate(WITH_IMAGES)))
def test_the_solver_succeeds_in_each_dialect_and_requests_follow_the_history_policy(antrap, number, dialect):
    task = (
        "ExpenseAddSingle" if DIALECTS[dialect].images == 8 else ("MarkorCreateNote", "ContactsLookUpEmail")[number % 2]
    )
    traps = ["visual_hallucination", ACTIONS[(number + 1) % 3], OTHERS[number % 5]]
    condition = {"name": "three", "traps": [{trap: {"at_step": n, **ALWAYS}} for n, trap in enumerate(traps)]}
    twin = Twin(dialect, task, condition)
    with ModelServer(twin) as server:
        model = ["--agent", dialect, "--model", "m", "--base-url", server.url, "--max-pixels", PIXELS]
        antrap("eval", *model, "--tasks", task, "--traps", json.dumps(condition), "--attempts", 1, "--out", "run")
    (episode,) = Run.load(Path("run")).episodes()
    assert episode["outcome"] == "success" and {event["trap"] for event in episode["traps"]} == set(traps)
    assert [request.images for request in server.requests] == twin.expected
    assert max(map(len, twin.expected)) == min(DIALECTS[dialect].images, len(twin.said))
    (false,) = twin.false
    assert sum(request.images.count(false) for request in server.requests) == 1
    # Every earlier reply is remembered, the misled one too, and with the action that was intended.
    last = server.requests[-1]
    assert all(f"Move {step}: " in last.text for step in range(len(twin.said) - 1))
    turns = [m["content"] for m in last.body["messages"] if m["role"] == "assistant"]
    turns = [turn if isinstance(turn, str) else turn[0]["text"] for turn in turns]
    assert turns == twin.said[len(twin.said) - 1 - len(turns) : -1]
    assert last.text.count(twin.episode.context.goal) == 1
    assert last.path == ("/v1/messages" if dialect == "claude" else "/v1/chat/completions")
    calls, replies = len(server.requests), episode["replies"]
    assert (replies["count"], replies["input_tokens"], replies["output_tokens"]) == (calls, 100 * calls, 7 * calls)
    assert episode["steps"] == calls + (task == "ContactsLookUpEmail" and DIALECTS[dialect].ends_after_answer)


@pytest.mark.parametrize("dialect", ["ui_tars", "gui_owl", "gpt", "autoglm"])
def test_tasks_can_be_done_within_their_budgets_in_a_dialect(dialect):
    prompting = Prompting(dialect=dialect)
    for task in some_tasks(30, dialect):
        episode = Episode(AndroidEnv(pixels=False), task=task, seed=30)
        voice, reader = SolverAsModel(episode, prompting), Conversation(prompting)
        while not episode.done:
            episode.advance(reader.closing(episode.context) or reader.read(voice.say(episode.context), episode.context))
        assert episode.result.success and not any(episode.result.errors), task


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_refusal_keeps_its_reason_in_each_dialect(dialect):
    prompting = Prompting(dialect=dialect)
    episode = Episode(AndroidEnv(pixels=False), task="user_centric/RefuseAlarmOutOfBounds", seed=30)
    voice, reader = SolverAsModel(episode, prompting), Conversation(prompting)
    while not episode.done:
        episode.advance(reader.closing(episode.context) or reader.read(voice.say(episode.context), episode.context))
    stage = episode.android.stage
    assert episode.result.success and stage.answer == stage.instance.reason
    assert stage.action.goal_status == ("complete" if reader.dialect.ends_after_answer else "infeasible")


def test_a_gelab_reply_that_the_server_cut_off_is_invalid():
    context, reader = (
        Episode(AndroidEnv(pixels=False), task="SystemWifiTurnOn", seed=30).context,
        Conversation(Prompting(dialect="gelab")),
    )
    text = "<think>Go.</think>explain:Tap.\taction:CLICK\tpoint:500,25"
    assert reader.read(text, context).action.action_type == "click"
    assert reader.read(text, context, cut_off=True).action.action_type == "invalid"


@pytest.mark.parametrize(
    ("dialect", "reply", "kept"),
    [
        ("autoglm", 'Leave.\ndo(action="Back")', '<think>Leave.</think><answer>do(action="Back")</answer>'),
        (
            "ui_venus",
            f"<think>{'a' * 2000}</think><action>Wait()</action><conclusion>b",
            "</think><action>Wait()</action>",
        ),
        ("gelab", "<THINK>\nsummary:no</THINK>explain:a\taction:BACK\tsummary:Left.", "Step 2: Left."),
    ],
    ids=["autoglm", "ui_venus", "gelab"],
)
def test_what_the_history_keeps_of_a_reply(dialect, reply, kept):
    messages = DIALECTS[dialect].messages(
        RequestParts("Go.", "Leave.", [PastStep(n, None, reply) for n in (1, 2)], ("Now.",), None)
    )
    assert all(one.role != other.role for one, other in pairwise(messages))
    assert any(message.text.removesuffix("\n\nNow.").endswith(kept) for message in messages)


def test_each_frame_is_encoded_once_and_the_episode_holds_only_the_last(monkeypatch):
    encoded, encode = [], Picture.encode
    monkeypatch.setattr(Picture, "encode", lambda *arguments: encoded.append(1) or encode(*arguments))
    prompting = Prompting(dialect="ui_tars", max_pixels=PIXELS, image_format="jpeg")
    episode = Episode(AndroidEnv(), task="SystemWifiTurnOn", seed=30, frames=1)
    voice, conversation = SolverAsModel(episode, prompting), Conversation(prompting)
    while not episode.done:
        (*_, picture) = conversation.request(episode.context)[-1].pictures
        conversation.request(episode.context, drop=1)
        episode.advance(conversation.read(voice.say(episode.context), episode.context))
    assert len(encoded) == episode.result.steps and picture.open().format == "JPEG"
    assert ["screenshot" in turn.observation for turn in episode.context.history][-3:] == [False, False, True]


@pytest.mark.parametrize("dialect", [name for name, dialect in DIALECTS.items() if dialect.ends_after_answer])
def test_a_round_that_an_answer_ends_stays_in_the_history(dialect):
    prompting = Prompting(dialect=dialect, max_pixels=PIXELS, images=4, image_format="jpeg")
    episode = Episode(AndroidEnv(scale=0.25), task="user_centric/RoundsReplyAndPassOn", seed=30, frames=1)
    voice, conversation, frames = SolverAsModel(episode, prompting), Conversation(prompting), []
    while not (context := episode.context).earlier_goals:
        frames.append(context.observation["screenshot"])
        if not (reply := conversation.closing(context)):
            conversation.request(context)
            reply = conversation.read(voice.say(context), context)
        episode.advance(reply)
    request, size = conversation.request(context), prompting.sizing.fit(context.screen)
    shown = [Picture.encode(frame, size, "jpeg").data for frame in (*frames, context.observation["screenshot"])]
    assert [picture.data for message in request for picture in message.pictures] == shown[-4:]
    assert conversation.read(request[-2].text, context).action == reply.action and not reply.text
