"""The dialect `elements`: no image in a request, and no frame drawn."""

import json
from pathlib import Path

import pytest

from antrap_gym import AndroidEnv, ConfigError
from antrap_gym.agents import Episode, parse_reply
from antrap_gym.agents.conversation import Conversation, Prompting
from antrap_gym.agents.marks import compact_listing
from antrap_gym.agents.saved_prompting import read_prompting, write_prompting
from antrap_gym.agents.solver_as_model import SolverAsModel
from antrap_gym.cli import main
from antrap_gym.conditions.condition import parse_condition
from antrap_gym.observations import Element
from antrap_gym.runs.reader import Run
from tests.model_server import ModelServer

ELEMENTS = Prompting(dialect="elements")
UNSERVED = ["--model", "m", "--base-url", "http://127.0.0.1:8000/v1", "--dry-run"]


class Twin:
    """Plays the same episode without pixels, and replies as the solver."""

    def __init__(self, task, condition):
        self.episode = Episode(parse_condition(condition).make_env(pixels=False, trap_seed=42), task=task, seed=30)
        self.voice, self.reader, self.expected = SolverAsModel(self.episode, ELEMENTS), Conversation(ELEMENTS), []

    def __call__(self, request=None):
        context = self.episode.context
        self.expected.append(self.reader.request(context))
        text = self.voice.say(context)
        self.episode.advance(self.reader.read(text, context))
        return text


def test_a_resolved_prompting_has_no_images_and_survives_the_card(tmp_path):
    resolved = ELEMENTS.resolved()
    assert resolved.images == 0 and not resolved.needs_pixels and Prompting(dialect="gpt").needs_pixels
    assert "infeasible" in resolved.prompt
    assert Prompting.parse(resolved.model_dump(), "") == resolved
    assert Prompting(dialect="elements", min_pixels=50_000, max_pixels=2000).resolved() == resolved
    write_prompting(tmp_path, ELEMENTS)
    assert read_prompting(tmp_path) == resolved


@pytest.mark.parametrize(
    ("dialect", "images", "message"),
    [("elements", 1, "elements is text only"), ("android_world", 0, "use the dialect elements")],
)
def test_the_number_of_images_must_fit_the_dialect(dialect, images, message):
    with pytest.raises(ConfigError, match=message):
        Prompting.parse({"dialect": dialect, "images": images}, "")


def test_an_elements_words_cannot_pass_for_another_line():
    box = (0, 0, 9, 9)
    elements = [Element('a"\n1 "b', "c\n2", box, checkable=True, checked=True), Element("", "", box, scrollable=True)]
    assert compact_listing(elements).splitlines()[1:] == [r'0 "a\"\n1 \"b" (c\n2) checkable checked', "1 scrollable"]


def test_a_request_is_two_texts_and_the_solver_aims_by_index():
    twin = Twin("ExpenseAddSingle", "none")
    while not twin.episode.done:
        twin()
    history, (system, user) = twin.episode.context.history, twin.expected[-1]
    assert twin.episode.result.success
    assert not any(turn.reply.action.point or turn.reply.repairs for turn in history)
    assert (system.role, system.parts, user.role, user.parts) == ("system", (system.text,), "user", (user.text,))
    task, past, screen = user.text.split("\n\n")
    assert task == f"Task: {twin.episode.context.goal}" and len(past.splitlines()) == len(history)
    assert screen == compact_listing(history[-1].observation["elements"])


def test_history_is_dropped_a_step_at_a_time():
    twin = Twin("ExpenseAddSingle", "none")
    twin(), twin()
    texts = [twin.reader.request(twin.episode.context, drop)[-1].text for drop in range(3)]
    assert [text.count("\nStep ") for text in texts] == [2, 1, 0]
    assert twin.reader.request(twin.episode.context, 3) is None


def test_coordinates_count_as_a_repair():
    reply = parse_reply("elements", 'Action: {"action_type": "click", "x": 5, "y": 6}')
    assert (reply.action.point, reply.repairs) == ((5, 6), ("coordinates for an index",))


@pytest.mark.parametrize("trap", ["visual_obscuration", "visual_hallucination", "temporal_conflict"])
def test_a_visual_trap_changes_the_request(trap):
    clean, trapped = Twin("ExpenseAddSingle", "none"), Twin("ExpenseAddSingle", {trap: {"at_step": 2}})
    for _ in range(3):
        clean(), trapped()
    assert [one == other for one, other in zip(clean.expected, trapped.expected, strict=True)] == [True, True, False]


def test_an_evaluation_sends_only_text_and_draws_nothing(antrap, monkeypatch):
    observed, step = [], AndroidEnv.step
    monkeypatch.setattr(AndroidEnv, "step", lambda *arguments: observed.append(step(*arguments)) or observed[-1])
    traps = ["visual_hallucination", "intent_deviation", "external_interruption"]
    condition = {"name": "three", "traps": [{trap: {"at_step": n, "budget_factor": 2}} for n, trap in enumerate(traps)]}
    twin = Twin("ExpenseAddSingle", condition)
    with ModelServer(twin) as server:
        model = ["--agent", "elements", "--model", "m", "--base-url", server.url, "--attempts", 1]
        antrap("eval", *model, "--tasks", "ExpenseAddSingle", "--traps", json.dumps(condition), "--out", "run")
    (episode,) = Run.load(Path("run")).episodes()
    assert episode["outcome"] == "success" and {event["trap"] for event in episode["traps"]} == set(traps)
    sent = [[message["content"] for message in request.body["messages"]] for request in server.requests]
    assert sent == [[message.text for message in request] for request in twin.expected]
    assert observed and not any("screenshot" in observation for observation, *_ in observed)


def test_the_report_says_how_many_tasks_need_a_screenshot(antrap, capsys):
    with ModelServer(lambda request: 'Action: {"action_type": "status", "goal_status": "infeasible"}') as server:
        model = ["--agent", "elements", "--model", "m", "--base-url", server.url, "--attempts", 1]
        antrap("eval", *model, "--tasks", "GalleryReceiptTotal,SystemWifiTurnOn", "--traps", "none", "--out", "run")
    assert main(["report", "run"]) == 0
    assert "1 tasks can be solved only from screenshots" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--no-elements"], "acts on elements"), (["--traps", "grounding_error"], "names elements and does not aim")],
)
def test_what_has_no_meaning_without_a_screenshot_is_refused(capsys, flags, message):
    assert main(["eval", "--agent", "elements", *UNSERVED, "--tasks", "SystemWifiTurnOn", *flags]) == 2
    assert message in capsys.readouterr().err


def test_a_dry_run_takes_the_dialect_from_a_models_card(tmp_path, capsys, caplog):
    write_prompting(tmp_path, Prompting(dialect="elements", prompt="As trained."))
    episodes = ["--tasks", "SystemWifiTurnOn", "--traps", "none"]
    assert main(["eval", "--agent", str(tmp_path), *UNSERVED, *episodes, "--max-pixels", "2000"]) == 0
    shown = capsys.readouterr()
    assert "[system]\nAs trained." in shown.out and "Elements on the screen:\n0 " in shown.out
    assert "<image" not in shown.out and "Warning" not in shown.err + caplog.text
