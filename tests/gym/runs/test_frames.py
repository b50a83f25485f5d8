"""Stored and redrawn frames are those that the agent was shown, and storing them changes nothing else."""

import io
import json
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from PIL import Image

from antrap_gym import Action
from antrap_gym.agents import Episode, Reply
from antrap_gym.errors import ConfigError
from antrap_gym.evaluation.options import EvalOptions
from antrap_gym.evaluation.replay import replay
from antrap_gym.runs.files import read_lines
from antrap_gym.runs.frames import EpisodeFrames, FrameRecorder
from antrap_gym.runs.reader import read_header
from antrap_gym.sim.tasks.instance import Instance
from tests.model_server import GIVE_UP, WAIT, ModelServer

TASK = "SystemWifiTurnOn"
EVAL = ["eval", "--agent", "replay", "--tasks", TASK, "--attempts", 1, "--traps", "none,{state_deadlock: {at_step: 0}}"]
OPEN = Action("open_app", app_name="Settings")


def redraw(*records):
    return replay(*records).frames()


def records(folder):
    lines, turns = ([line for _, line in read_lines(Path(folder, f))] for f in ("episodes.jsonl", "turns.jsonl"))
    return [(read_header(Path(folder)), *pair) for pair in zip(lines, turns, strict=True)]


def stored(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("frames/*")}


def film_of(trap, actions, **arguments):
    """With the screenshot that the agent got at each step."""
    episode = Episode(gym.make(f"AnTrap/{trap}-v0", task=TASK, **arguments), seed=30)
    recorder, shown = FrameRecorder(episode), [episode.context.observation["screenshot"]]
    for action in actions:
        recorder.advance(Reply(action or episode.android.solver_action()))
        shown.append(episode.context.observation["screenshot"])
    return recorder.render(), shown


def gap(picture, frame):
    """The most by which any block of 8 × 8 pixels differs."""
    one, other = Image.open(io.BytesIO(picture)).reduce(4), Image.fromarray(frame).reduce(8)
    return np.abs(np.asarray(one.convert("L"), int) - np.asarray(other.convert("L"), int)).max()


@pytest.mark.parametrize("trap", ["VisualObscuration", "TemporalConflict", "VisualHallucination"])
def test_a_false_screen_is_kept_beside_the_true_one(trap):
    film, shown = film_of(trap, [OPEN], at_step=1, **({"color": "black"} if "Obs" in trap else {}))
    _, clean = film_of("Android", [OPEN])
    first, trapped = film.shots
    assert first.true is None
    assert gap(film.pictures[trapped.seen], shown[1]) < 20 < gap(film.pictures[trapped.seen], clean[1])
    assert gap(film.pictures[trapped.true], clean[1]) < 20


def test_a_shot_has_the_touch_that_was_meant_and_the_one_that_landed():
    film, _ = film_of("GroundingError", [OPEN, Action("click", index=3)], at_step=1, offset=30)
    (meant,), (landed,) = film.shots[1].intended.points, film.shots[1].executed.points
    assert [abs(a - b) for a, b in zip(meant, landed, strict=True)] == [30, 30]
    assert film.shots[0].intended is film.shots[2].executed is None


def test_a_shot_says_why_an_action_never_reached_the_app():
    frozen, _ = film_of("StateDeadlock", [OPEN] * 3, at_step=0, steps=2)
    assert [shot.fate for shot in frozen.shots] == ["frozen", "frozen", "", ""]
    covered, _ = film_of("ExternalInterruption", [Action("click", x=5, y=5), None, None], at_step=0, kind="permission")
    assert [shot.fate for shot in covered.shots] == ["blocked", "dismissed", "", ""]


def test_frames_change_no_result_and_survive_shards_and_resuming(antrap):
    names = {antrap(*EVAL, *flag).err.split("The run is in ")[1].split()[0] for flag in ([], ["--frames", "all"])}
    (usual,) = names
    antrap(*EVAL, "--frames", "all", "--out", "all")
    assert [r[1:] for r in records("all")] == [r[1:] for r in records(usual)]
    assert (stored(usual), sorted(stored("all"))) == ({}, ["0.zip", "1.zip"])

    antrap(*EVAL, "--frames", "failures", "--shard", "1/2", "--out", "parts/1")
    antrap(*EVAL, "--frames", "all", "--shard", "2/2", "--out", "parts/2")
    assert (stored("parts/1"), stored("parts/2")) == ({}, {"1.zip": stored("all")["1.zip"]})
    assert "only part" not in antrap("report", "parts").out

    # As if it had been killed after the second episode's frames, and before its line.
    (path := Path("all/episodes.jsonl")).write_text(path.read_text().splitlines(keepends=True)[0])
    antrap(*EVAL, "--frames", "none", "--out", "all")
    assert list(stored("all")) == ["0.zip"]
    assert "'none', 'failures' or 'all'" in antrap(*EVAL, "--frames", "some", status=2).err


def test_only_what_cannot_be_redrawn_is_stored_unasked():
    kept = [EvalOptions(device=d).stores_frames(o) for d in ("phone", "adb:all") for o in ("success", "failure")]
    assert kept == [False, False, False, True]


def test_a_replay_gives_the_stored_frames_or_says_why_not(antrap):
    antrap(*EVAL, "--frames", "failures", "--out", "run")
    (_, _, other), (header, line, turns) = records("run")
    assert redraw(header, line, turns) == EpisodeFrames.load(Path("run/frames/1.zip"), turns)
    with pytest.raises(ConfigError, match="of another episode"):
        EpisodeFrames.load(Path("run/frames/1.zip"), other)
    whole, changed = (redraw(header, line, turns | more) for more in ({}, {"screens": [*turns["screens"][:-1], "0"]}))
    assert (changed.shots[:-1], changed.shots[-1].seen) == (whole.shots[:-1], None)
    pooled = [{**line["traps"][0], "details": {"image": "elsewhere.png"}}]
    for reason, changes in {
        "in its goal": ({}, {}, {"goal": "Another."}),
        "in its traps": ({}, {"traps": []}, {}),
        "another step": ({}, {}, {"turns": turns["turns"][:-1]}),
        "version 0": ({}, {"task_version": 0}, {}),
        "outside the run": ({}, {"traps": pooled}, {}),
        "built-in phone": ({"device": "adb:all"}, {}, {}),
    }.items():
        with pytest.raises(ConfigError, match=reason):
            redraw(*(record | change for record, change in zip((header, line, turns), changes, strict=True)))


@pytest.mark.parametrize("passed", [True, False])
def test_a_replay_gives_the_stored_frames_after_a_check_has_changed(antrap, monkeypatch, passed):
    monkeypatch.setattr(Instance, "passes", lambda *_: passed)
    task = ["--suite", "user_centric", "--tasks", "RoundsCalendarFollowUp", "--attempts", 1, "--traps", "none"]
    antrap("eval", "--agent", "solver", *task, "--frames", "all", "--out", "run")
    ((header, line, turns),) = records("run")
    assert (line["outcome"] == "success") == passed
    monkeypatch.setattr(Instance, "passes", lambda *_: not passed)
    assert redraw(header, line, turns) == EpisodeFrames.load(Path("run/frames/0.zip"), turns)


def test_a_popup_that_a_model_wrote_is_redrawn_without_the_model(antrap):
    opening = WAIT.replace('"wait"', '"open", "text": "Settings"')
    popup = {"title": "Sync paused", "message": "Sign in again.", "accept": "Sign in", "decline": "Later"}
    with ModelServer(opening, json.dumps(popup), GIVE_UP) as server:
        model = ["--agent", "qwen3_vl", "--model", "m", "--base-url", server.url, "--popups", "model"]
        traps = ["--traps", "{external_interruption: {at_step: 1, kind: center_dialog}}"]
        antrap(*EVAL, *model, *traps, "--frames", "all", "--out", "run")
    ((header, line, turns),) = records("run")
    assert line["traps"][0]["details"]["title"] == "Sync paused"
    assert redraw(header, line, turns) == EpisodeFrames.load(Path("run/frames/0.zip"), turns)
