"""Runs one attempt under a protocol, and builds its record."""

import logging
from collections.abc import Callable
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import cast

from antrap_gym.agents import Agent, Episode, Reply
from antrap_gym.agents.command.agent import CommandAgent
from antrap_gym.catalog.devices import PHONE, open_device
from antrap_gym.catalog.pool import DevicePool
from antrap_gym.catalog.suites import find_task
from antrap_gym.conditions.condition import Condition
from antrap_gym.devices.device import Device, Introspection
from antrap_gym.env.mistakes import Hindsight
from antrap_gym.env.protocols import RULES
from antrap_gym.errors import (
    AgentCrashError,
    AnTrapError,
    CannotTypeError,
    ConfigError,
    DeviceError,
    ModelError,
    short_repr,
)
from antrap_gym.evaluation.agent_spec import AgentSpec
from antrap_gym.evaluation.options import EvalOptions
from antrap_gym.runs.dependencies import Dependencies
from antrap_gym.runs.frames import FrameRecorder
from antrap_gym.runs.grid import Attempt
from antrap_gym.runs.recorder import EpisodeRecorder
from antrap_gym.runs.records import (
    AttemptRecord,
    EpisodeRecord,
    JsonObject,
    PlayRecord,
    TurnsRecord,
)
from antrap_gym.runs.verdicts import RecordingJudge, resolve_outcome
from antrap_gym.sim.tasks.judging import Judge, no_judge

_log = logging.getLogger(__name__)

_TRIES = 3
"""How many times a play is begun before a failing device or model service makes the attempt an `error`, or a crashing
agent makes it a failure."""
_Play = tuple[JsonObject, JsonObject, FrameRecorder]


@dataclass
class AttemptOutput:
    line: AttemptRecord
    turns: TurnsRecord
    fault: type[Exception] | None = None
    """The exception that made it an error."""
    frames: bytes | None = None
    pictures: dict[str, bytes] = field(default_factory=dict)
    """The pictures of the judge's cases."""
    dependencies: Dependencies = field(default_factory=Dependencies)
    """What a user's agent has read, for the run's identity."""


@dataclass
class AttemptRunner:
    """Runs attempts on a new built-in phone, or on a free device of a pool."""

    agent: AgentSpec
    conditions: dict[str, Condition]
    options: EvalOptions
    pool: DevicePool | None = None
    judge: Judge | None = None
    stopped: bool = field(default=False, init=False)

    def __call__(self, attempt: Attempt) -> AttemptOutput:
        rules, trapped = RULES[self.options.protocol], bool(self.conditions[attempt.condition].traps)
        faults, discarded = list[str](), list[JsonObject]()
        pictures, judge_faults = dict[str, bytes](), list[AnTrapError]()
        recording_judge = partial(RecordingJudge, self.judge or no_judge, pictures, judge_faults)
        while True:
            key = {**attempt._asdict(), "task_version": find_task(attempt.task).version, "draw": len(discarded)}
            play_on = partial(self._play, attempt, len(discarded), recording_judge)
            try:
                play, steps, recorder = self._retried(play_on, attempt, faults)
            except CannotTypeError:
                raise
            except (DeviceError, ModelError) as error:
                failed = cast(AttemptRecord, {**key, "outcome": "error", "steps": 0, "faults": faults})
                return AttemptOutput(failed, cast(TurnsRecord, {**key, "goal": "", "turns": []}), type(error))
            missed = trapped and not play["traps"]
            if not missed or len(discarded) + 1 == rules.plays:
                break
            discarded.append({name: play[name] for name in PlayRecord.__annotations__ if name in play})
        play["outcome"] = "excluded" if missed and rules.excludes else play["outcome"]
        line = resolve_outcome(cast(EpisodeRecord, {**key, **play, "discarded": discarded, "faults": faults}), rules)
        turns = cast(TurnsRecord, {**key, **steps})
        is_error = line["outcome"] == "error"  # It awaits its verdict, and may yet be a failure.
        keeps_frames = self.options.stores_frames("failure" if is_error else line["outcome"])
        fault = type(judge_faults[-1]) if is_error and judge_faults else None
        return AttemptOutput(line, turns, fault, recorder.render().pack(turns) if keeps_frames else None, pictures)

    def _retried(self, play: Callable[[Device, bool], _Play], attempt: Attempt, faults: list[str]) -> _Play:
        tried, crashes, outages = list[str](), 0, 0
        while True:
            try:
                with self.pool.lease(avoid=tried) if self.pool else nullcontext(open_device(PHONE)) as device:
                    tried.append(device.name)
                    return play(device, crashes == _TRIES - 1)  # The last crash is scored, and not raised.
            except (DeviceError, ModelError) as error:
                if isinstance(error, CannotTypeError) or self.stopped:
                    raise
                faults.append(str(error) or type(error).__name__)
                _log.warning("%s, seed %d, under %s: %s", attempt.task, attempt.seed, attempt.condition, error)
                if isinstance(error, AgentCrashError):
                    crashes += 1
                elif (outages := outages + 1) == _TRIES:
                    raise

    def _reply(self, player: Agent, episode: Episode) -> Reply:
        device, agent = episode.android.stage.device, self.agent
        digest = device.state_digest if isinstance(device, Introspection) and not agent.free_to_replay else str
        before, reply = digest(), player.act(episode.context)
        if not isinstance(reply, Reply):
            raise ConfigError(f"{agent.name}: act must return a Reply, not {short_repr(reply)}")
        if digest() != before:
            raise ModelError(
                f"the phone changed while {agent.name} chose its action, where no trap can act."
                " An agent that uses adb itself needs antrap eval --agent-command"
            )
        return reply

    def _play(
        self, attempt: Attempt, draw: int, new_judge: Callable[[], RecordingJudge], device: Device, keeps_crash: bool
    ) -> _Play:
        agent, recording_judge, crash = self.agent, new_judge(), dict[str, str]()
        env = self.conditions[attempt.condition].make_env(
            pixels=agent.pixels,
            trap_seed=self.options.trap_seed,
            device=device,
            protocol=self.options.protocol,
            writer=agent.writer,
            judge=recording_judge if self.judge else None,
        )
        try:
            episode = Episode(
                env, task=attempt.task, seed=attempt.seed, attempt=attempt.attempt, draw=draw, frames=agent.frames
            )
            recorder = EpisodeRecorder(episode, stores_frames=self.options.frames == "all")
            player, stage = agent.make(episode), episode.android.stage
            is_traced = episode.android.plans and stage.can_simulate
            hindsight = Hindsight(episode.android, episode.seed) if is_traced else None
            with closing(player) if isinstance(player, CommandAgent) else nullcontext():
                while not episode.done:
                    if self.stopped:
                        raise AnTrapError("the run was stopped")
                    recording_judge.step = stage.step
                    try:
                        reply = self._reply(player, episode)
                        if hindsight:
                            hindsight.note(reply.action, episode.traps)
                        recorder.advance(reply)
                    except AgentCrashError as error:
                        if not keeps_crash:
                            raise
                        episode.stop()
                        crash["crash"] = str(error)
            line, turns = recorder.records()
            if hindsight and line["outcome"] == "failure":
                line["went_wrong"] = hindsight.went_wrong()
            return line | crash | recording_judge.record(stage, line["outcome"]), turns, recorder.frames
        finally:
            # A failed tear-down changes no verdict, and the next set-up starts from scratch.
            with suppress(DeviceError):
                env.close()
