"""Draws an episode of the built-in phone again from its actions, and checks that it went as it was recorded."""

import json
from contextlib import closing
from dataclasses import asdict
from typing import NamedTuple

from antrap_gym.agents import Episode, Reply
from antrap_gym.catalog.devices import PHONE
from antrap_gym.catalog.suites import find_task
from antrap_gym.conditions.condition import parse_condition
from antrap_gym.env.mistakes import Hindsight
from antrap_gym.env.protocols import known_protocol
from antrap_gym.env.scheduler import TrapEvent
from antrap_gym.errors import ConfigError
from antrap_gym.runs.frames import EpisodeFrames, FrameRecorder
from antrap_gym.runs.records import EpisodeRecord, RunHeader, TurnsRecord, trap_attempt
from antrap_gym.sim.tasks.findings import Shortfall


class _RecordedPopupWriter:
    """Stands in for the model that wrote a run's pop-ups, and returns its recorded text for this step."""

    def __init__(self, events: list[TrapEvent]) -> None:
        self._written = {e["step"]: e["details"] for e in events if e["details"].get("source") == "model"}
        self.step = 0

    def __call__(self, prompt: str, seed: int) -> str:
        if not (popup := self._written.get(self.step)):
            return ""
        buttons = dict(zip(("accept", "decline"), popup["buttons"], strict=False))
        return json.dumps({"title": popup["title"], "message": popup["message"], **buttons})


def _check_possible(header: RunHeader, line: EpisodeRecord) -> None:
    if header["device"] != PHONE:
        raise ConfigError("only episodes of the built-in phone can be played again")
    if (version := find_task(line["task"]).version) != line.get("task_version"):
        raise ConfigError(f"it was played on version {line.get('task_version')} of its task, and this is {version}")
    # A run may come from anybody, and must not get to name a file that is then shown.
    if any("image" in event["details"] for event in line["traps"]):
        raise ConfigError("its trap showed an image from a folder outside the run")


class Replayed(NamedTuple):
    recorder: FrameRecorder
    changed: set[int]
    """The steps at which only the screen has changed, as the home screen does with each new app."""
    hindsight: Hindsight
    findings: list[Shortfall]

    def frames(self) -> EpisodeFrames:
        """Screens that have changed since are left blank."""
        return self.recorder.render().without(self.changed)


def replay(header: RunHeader, line: EpisodeRecord, turns: TurnsRecord) -> Replayed:
    """Replay an episode. Raises `ConfigError` if the replay differs from the record."""
    _check_possible(header, line)
    config, popups = header["config"], _RecordedPopupWriter(line["traps"])
    condition = parse_condition(next(c for c in config["conditions"] if c["name"] == line["condition"]))
    writer = popups if "popups" in config["agent"] else None
    protocol = known_protocol(header["protocol"])
    env = condition.make_env(pixels=False, trap_seed=config["trap_seed"], protocol=protocol, writer=writer)
    with closing(env):
        numbers = {"seed": line["seed"], "attempt": trap_attempt(line), "draw": line.get("draw", 0)}
        most = line["training"]["max_steps"] if "training" in line else None
        episode = Episode(env, task=line["task"], max_steps=most, **numbers)
        recorder, hindsight = FrameRecorder(episode), Hindsight(episode.android, episode.seed)
        for turn in turns["turns"]:
            if not episode.done:
                popups.step += 1
                # The verdicts are not made again: a `status` passed its round if the episode went on after it.
                episode.android.stage.recorded_verdict = popups.step < len(turns["turns"])
                hindsight.note(turn["action"], episode.traps)
                recorder.advance(Reply(turn["action"]))
        if "crash" in line:
            episode.stop()
        if not episode.done or len(episode.context.history) != len(turns["turns"]):
            raise ConfigError("a replay of its actions ends at another step")
        result = json.loads(json.dumps(asdict(episode.result), default=repr))
        findings = episode.android.stage.findings() if line["outcome"] == "failure" else []
    alike = {
        "goal": episode.context.goal == turns["goal"],
        "traps": result["traps"] == line["traps"],
        "bad actions": list(map(bool, result["errors"])) == [bool(turn["error"]) for turn in turns["turns"]],
    }
    if differing := [name for name, same in alike.items() if not same]:
        raise ConfigError(f"a replay of its actions differs from the record in its {' and '.join(differing)}")
    pairs = zip(recorder.screens, turns.get("screens", recorder.screens), strict=True)
    return Replayed(recorder, {step for step, (now, then) in enumerate(pairs) if now != then}, hindsight, findings)
