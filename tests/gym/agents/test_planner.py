"""The planner and the grounder, each behind its own server and reached through the vendors' SDKs."""

import io
import json
import re
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from types import SimpleNamespace

import gymnasium as gym
import pytest
from PIL import Image

from antrap_gym import Action, AndroidEnv
from antrap_gym.agents import Episode, Reply
from antrap_gym.agents.clients.client import Client
from antrap_gym.agents.clients.service import Service
from antrap_gym.agents.messages import Picture
from antrap_gym.agents.planner.agent import FRAMES, PlannerAgent, PlannerModels
from antrap_gym.agents.planner.grounding import Grounding
from antrap_gym.agents.planner.prompting import Planning, ringed
from antrap_gym.conditions.condition import parse_condition
from antrap_gym.runs.files import read_lines
from antrap_gym.viewer.episodes import page
from antrap_gym.viewer.listing import RunListing
from tests.helpers import ROOT
from tests.model_server import ModelServer, Raw, chat

EXAMPLE = ROOT / "configs/eval/planner.yaml"
PIXELS = 20_000
PLANNING = Planning(max_pixels=PIXELS)
TOO_LONG = Raw(400, {"error": {"message": "This model's maximum context length is 32768 tokens."}})


def says(action_type, reason="Go on.", **fields):
    return f"Reason: {reason}\nAction: {json.dumps({'action_type': action_type, **fields})}"


TAP, WAIT, GIVE_UP = says("click", element="the clock"), says("wait"), says("status", goal_status="infeasible")


@pytest.fixture
def play(antrap, monkeypatch):
    """One episode. Each model is a list of its server's answers."""
    monkeypatch.delenv("GROUNDER_API_KEY", raising=False)

    def run(plans, places, *more, status=0):
        with ModelServer(*plans) as planner, ModelServer(*places, root="weights") as grounder:
            models = ["--agent", "planner", "--model", "m", "--base-url", planner.url, "--max-pixels", PIXELS]
            models += ["--grounder-model", "m", "--grounder-base-url", grounder.url, "--grounder-max-pixels", PIXELS]
            size = ["--tasks", "SystemWifiTurnOn", "--traps", "none", "--attempts", 1, "--retries", 0, "--out", "run"]
            printed = antrap("eval", *models, "--grounder-coordinates", "grid", *size, *more, status=status)
        episodes, turns = ([line for _, line in read_lines(Path("run", f"{n}.jsonl"))] for n in ("episodes", "turns"))
        return SimpleNamespace(
            planner=planner.requests,
            grounder=grounder.requests,
            printed=printed,
            episode=episodes and episodes[-1],
            turns=turns and turns[-1]["turns"],
        )

    return run


def name(*images):
    return "note-" + sha256(b"".join(images)).hexdigest()[:8]


class Twin:
    """Voices the solver as both models, on a phone of its own. A note is a digest of the screens that it was of."""

    def __init__(self, task, condition, grounding, spoil):
        self.episode = Episode(parse_condition(condition).make_env(pixels=True, trap_seed=42), task=task, seed=30)
        self.grounding, self.spoil, self.size = grounding, spoil, grounding.sizing.fit((1080, 2400))
        self.shown, self.true, self.before, self.actions, self.places, self.searched = [], [], [], [], {}, []

    def plan(self, request):
        if len(request.images) == 2:
            return name(*request.images)
        stage, action = self.episode.android.stage, self.episode.android.solver_action()
        fields = {key: value for key, value in action.to_dict().items() if key not in ("x", "y", "x2", "y2")}
        points = action.path(stage.size) if action.action_type == "swipe" else [action.point] * bool(action.point)
        for key, point in zip(("element", "to_element"), points, strict=False):
            fields[key] = f"thing-{len(self.places)}"
            self.places[fields[key]] = self.box(*point)
        text, spoil = says(**fields), self.spoil[0] if self.spoil and points and stage.step > 3 else None
        if spoil:
            action, self.spoil = Action("invalid"), self.spoil[1:]
            text = text[:-4] if spoil == "planner" else text
            self.places[fields["element"]] = "I see no such thing."
        self.searched += [Picture.encode(stage.shown.draw(), self.size).data] * len(points) * (spoil != "planner")
        self.shown.append(PLANNING.encode(stage.shown.draw()).data)
        self.true.append(PLANNING.encode(stage.view.draw()).data if stage.illusion else self.shown[-1])
        self.before.append(PLANNING.encode(ringed(stage.view.draw(), action)).data if action.point else self.true[-1])
        self.actions.append(action)
        self.episode.advance(Reply(action))
        return text

    def box(self, x, y):
        across, down = self.size if self.grounding.coordinates == "pixels" else (1000, 1000)
        corners = [((x + d) / 1080 * across, (y + d) / 2400 * down) for d in (-9, 9)]
        return str([n for corner in corners for n in (corner[::-1] if "yx" in self.grounding.coordinates else corner)])

    def ground(self, request):
        return self.places[re.search(r"thing-\d+", request.text)[0]]


@pytest.mark.parametrize(
    ("task", "traps", "api", "coordinates"),
    [
        ("ExpenseAddSingle", ["visual_hallucination", "grounding_error", "external_interruption"], "openai", "pixels"),
        ("MarkorCreateNote", ["temporal_conflict", "intent_deviation", "state_deadlock"], "anthropic", "grid_yx"),
    ],
)
def test_the_solver_succeeds_past_traps_and_bad_replies_and_its_history_is_of_true_frames(
    play, task, traps, api, coordinates
):
    condition = {"name": "t", "traps": [{trap: {"at_step": n, "budget_factor": 2}} for n, trap in enumerate(traps, 1)]}
    twin = Twin(task, condition, Grounding(coordinates=coordinates, max_pixels=PIXELS), ("planner", "grounder"))
    more = ["--tasks", task, "--traps", json.dumps(condition), "--api", api, "--grounder-coordinates", coordinates]
    run = play([twin.plan], [twin.ground], *more)
    assert run.episode["outcome"] == "success" and {event["trap"] for event in run.episode["traps"]} == set(traps)
    meant = [action.to_dict() for action in twin.actions]
    assert [{"action_type": "invalid"} if turn["error"] else turn["action"] for turn in run.turns] == meant
    assert run.planner[0].path == ("/v1/messages" if api == "anthropic" else "/v1/chat/completions")

    # Both models act on what is shown, and after its own step no note ends on the false frame.
    plans = [request for request in run.planner if len(request.images) == 1]
    assert [request.images[0] for request in plans] == twin.shown
    assert [request.images[0] for request in run.grounder] == twin.searched
    assert [n for n, frame in enumerate(twin.shown) if frame != twin.true[n]] == [1]
    assert not any(twin.shown[1] in request.images[1:] for request in run.planner[3:])
    # Only the newest note can end on a false frame. The ring is where the agent aimed, and not where a trap did.
    for step, request in enumerate(plans):
        after = [*twin.true[:step], twin.shown[step]]
        notes = [name(twin.before[n], after[n + 1]) for n in range(step) if meant[n]["action_type"] != "invalid"]
        assert re.findall(r"note-\w+", request.text) == notes
    assert plans[-1].text.count("Nothing was done") == 2 and "I see no such thing" in plans[-1].text

    calls, replies = len(run.planner) + len(run.grounder), run.episode["replies"]
    assert (replies["input_tokens"], replies["output_tokens"]) == (100 * calls, 7 * calls)
    assert (replies["count"], replies["metered"], replies["parse_failure"]) == (len(meant), len(meant), 2)
    roles = [call["role"] for turn in run.turns for call in turn["model_calls"]]
    assert (len(roles), roles.count("rewrite"), roles.count("grounder")) == (calls, 1, len(run.grounder))


def test_the_viewer_shows_what_each_model_said_and_a_swipe_takes_two_places(play):
    swipe = says("swipe", element="the {target} <b>\ud800", to_element="the top")
    thinking = chat(content="[500, 900]", reasoning="At the bottom.")
    run = play([swipe, "The drawer opened.", GIVE_UP], [thinking, "[500, 100]"])
    assert "screen: the {target} <b>?\n" in run.grounder[0].text and "screen: the top\n" in run.grounder[1].text
    assert run.turns[0]["action"] == {"action_type": "swipe", "x": 540, "y": 2160, "x2": 540, "y2": 240}
    before = Image.open(io.BytesIO(run.planner[1].images[0]))
    red, green, _ = before.getpixel((before.width // 2, before.height // 3))
    assert red > green + 50
    first, second = page(RunListing.load(Path("run")), 0, may_redraw=False)[0]["turns"]
    assert first["text"] == f"[Planner]\n{swipe}\n\n[Grounder]\n[500, 900]\n\n[Grounder]\n[500, 100]"
    assert (first["reasoning"], first["notes"]) == ("[Grounder]\nAt the bottom.", ["300 tokens in, 21 out."])
    assert second["text"] == f"[Summary of the last step]\nThe drawer opened.\n\n[Planner]\n{GIVE_UP}"


class Rounds(gym.Wrapper):
    """Each `status` but the last brings the next goal."""

    def __init__(self, env, goals):
        super().__init__(env)
        self.goals = list(goals)

    def reset(self, **arguments):
        observation, info = self.env.reset(**arguments)
        return observation | {"goal": self.goals[0]}, info

    def step(self, action):
        if action.action_type == "status" and len(self.goals) > 1:
            action, self.goals = Action("wait"), self.goals[1:]
        observation, *rest = self.env.step(action)
        return observation | {"goal": self.goals[0]}, *rest


def test_earlier_goals_stay_in_the_history_even_when_their_steps_must_go():
    episode = Episode(Rounds(AndroidEnv("SystemWifiTurnOn"), ["Tap it.", "Again.", "Again."]), frames=FRAMES)
    done = says("status", "All set.", goal_status="complete")
    answers = WAIT, "It is 15:34.", done, WAIT, "Still so.", done, TOO_LONG, done
    with ModelServer(*answers) as server, closing(Client(Service(model="m", base_url=server.url))) as client:
        episode.play(PlannerAgent(PlannerModels(client, PLANNING, client, Grounding(coordinates="grid")), episode))
    *_, summary, _, whole, shortened = (request.parts[1]["text"] for request in server.requests)
    wait, end = '{"action_type": "wait"}', '{"action_type": "status", "goal_status": "complete"} All set.'
    assert summary.startswith("Task: Again.\n")
    assert whole == (
        f"Earlier task: Tap it.\nStep 1: {wait} It is 15:34.\nStep 2: {end}\n\n"
        f"Earlier task: Again.\nStep 3: {wait} Still so.\nStep 4: {end}\n\nTask: Again.\n\nThe screen now:"
    )
    assert shortened == whole.replace(f"Step 1: {wait} It is 15:34.\n", "")
    assert episode.context.history[-1].reply.extra["dropped"] == 1


def test_a_missing_summary_leaves_the_reason_and_a_part_of_the_tokens_is_not_counted(play):
    silent = Raw(200, {"choices": [{"message": {"content": "[5, 5]"}, "finish_reason": "stop"}]})
    run = play([TAP, chat("length", content="Let me think"), GIVE_UP], [silent])
    assert 'Step 1: {"action_type": "click", "element": "the clock"} Go on.\n' in run.planner[-1].text
    counts = {"count": 2, "parse_failure": 0, "repair": 1, "cut_off": 1, "metered": 1, "input_tokens": 200}
    assert counts.items() <= run.episode["replies"].items()


@pytest.mark.parametrize(
    ("plans", "places"),
    [
        ([Raw(500)], ["[5, 5]"]),
        ([TAP], [Raw(503)]),
        ([TAP], [chat("content_filter")]),
        ([lambda request: Raw(500) if len(request.images) == 2 else WAIT], ["[5, 5]"]),
    ],
    ids=["planner", "grounder", "filter", "summary"],
)
def test_a_failing_service_is_an_error_which_resuming_plays_again(play, plans, places):
    assert play(plans, places, status=1).episode["outcome"] == "error"
    assert play([GIVE_UP], places).episode["outcome"] == "failure"


@pytest.mark.parametrize(
    ("plans", "place", "named"),
    [
        ([TAP], Raw(404), "check --grounder-model and --grounder-base-url"),
        ([TAP], TOO_LONG, "lower --grounder-max-pixels"),
        ([TOO_LONG], "", "for the planner is too long; lower --max-pixels"),
        ([WAIT, TOO_LONG], "", "for the summary is too long; lower --max-pixels"),
    ],
)
def test_a_refused_request_stops_the_run_and_names_the_flag(play, plans, place, named):
    run = play(plans, [place], status=2)
    assert named in run.printed.err and not run.episode


def test_each_model_gets_its_own_key_and_sampling(play, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-planner")
    own = ["--api-key-env", "OPENAI_API_KEY", "--temperature", 0.7, "--extra-body", "{top_k: 2}"]
    run = play([TAP, "Done.", GIVE_UP], ["[5, 5]"], *own)
    planner, grounder = run.planner[0], run.grounder[0]
    assert (planner.headers["authorization"], planner.body["temperature"]) == ("Bearer sk-planner", 0.7)
    assert (grounder.headers["authorization"], grounder.body["temperature"]) == ("Bearer none", 0)
    assert "top_k" not in grounder.body
    monkeypatch.setenv("GROUNDER_API_KEY", "sk-grounder")
    more = ["--grounder-api", "anthropic", "--grounder-extra-body", "{top_k: 3}", "--out", "other"]
    (grounder,) = play([TAP, "Done.", GIVE_UP], ["[5, 5]"], *more).grounder
    assert (grounder.path, grounder.body["top_k"]) == ("/v1/messages", 3) and "sk-grounder" in str(grounder.headers)
    assert not any("sk-" in path.read_text() for path in Path().glob("*/*.json*"))


def test_resuming_refuses_another_grounder_but_not_another_address(play):
    Path("g.txt").write_text("Where is {target}?")
    play([GIVE_UP], [""], "--name", "pair")
    assert not play([GIVE_UP], [""], "--name", "pair", "--timeout", 9).planner
    for flag, value, named in [
        ("--grounder-model", "other", "agent.grounder.model was 'm' and is now 'other'"),
        ("--grounder-coordinates", "grid_yx", "agent.grounding.coordinates"),
        ("--grounder-prompt-file", "g.txt", "agent.grounding.prompt"),
        ("--grounder-temperature", 1, "agent.grounder.temperature"),
        ("--summary-prompt-file", "g.txt", "agent.planning.summary_prompt"),
    ]:
        assert named in play([GIVE_UP], [""], "--name", "pair", flag, value, status=2).printed.err
    header = Path("run/run.json")
    header.write_text(header.read_text().replace('"weights"', '"older"'))
    assert "grounder was served from 'older'" in play([GIVE_UP], [""], "--name", "pair", status=2).printed.err


def test_a_dry_run_prints_what_is_then_sent(play):
    Path("prompts").mkdir()
    for stem, text in {"p": "Do {goal} {x}", "s": "Sum up.", "g": "{target} within {width}x{height}"}.items():
        Path(f"prompts/{stem}.txt").write_bytes(f"\ufeff{text}\r\n".encode())
    Path("prompts/e.yaml").write_text("prompt_file: p.txt\nsummary_prompt_file: s.txt\ngrounder_prompt_file: g.txt")
    plans = [says("click", "<its reason>", element="<the planner's words>"), "Done.", GIVE_UP]
    dry = play(plans, [""], "prompts/e.yaml", "--dry-run")
    assert not (dry.planner or dry.grounder or Path("run").exists())
    run = play(plans, ["[5, 5]"], "prompts/e.yaml")
    sent = [part["text"] for request in (*run.planner[:2], *run.grounder) for part in request.parts if "text" in part]
    assert {"Do Switch Wi-Fi on. {x}", "Sum up.", "<the planner's words> within 1000x1000"} <= set(sent)
    assert all(f"\n{text}\n" in dry.printed.out for text in sent)


def test_the_example_sizes_the_grounders_image_so_that_its_server_will_not(antrap):
    command = ["eval", EXAMPLE, "--tasks", "SystemWifiTurnOn", "--dry-run"]
    assert "<image/png, 1092 x 2408>" in antrap(*command).out
    assert "<image/png, 700 x 1568>" in antrap(*command, "--grounder-api", "anthropic").out


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("grounder_model:", "planner needs --grounder-model"),
        ("grounder_base_url:", "planner needs --grounder-base-url"),
        ("grounder_coordinates:", "one of pixels, grid, grid_yx, fraction"),
        ("grounder_coordinates: pixel", "Did you mean pixels"),
        ("grounder_prompt_file: b.yaml", "must hold {target}"),
        ("grounder_api_key_env: sk-secret", "the grounder: api_key_env: give the name of a variable"),
        ("images: 3", "--images is not for --agent planner"),
        ("agent: gemini", "--grounder-model is for --agent planner"),
        ("agent: planer", "Did you mean planner"),
    ],
)
def test_a_mistake_in_the_settings_is_named(antrap, text, named):
    Path("b.yaml").write_text(text)
    error = antrap("eval", EXAMPLE, "b.yaml", "--tasks", "SystemWifiTurnOn", "--dry-run", status=2).err
    assert named in error and "sk-secret" not in error
