"""Plays one attempt under a protocol, and words its record."""

import logging
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

from antrap_gym.actions import Action
from antrap_gym.agents import Episode, Reply
from antrap_gym.agents.clients.backends import token_count
from antrap_gym.catalog.devices import PHONE, open_device
from antrap_gym.catalog.pool import DevicePool
from antrap_gym.catalog.suites import find_task
from antrap_gym.conditions.condition import Condition
from antrap_gym.devices.device import Device
from antrap_gym.env.protocols import RULES
from antrap_gym.errors import AnTrapError, CannotTypeError, ConfigError, DeviceError, ModelError, brief
from antrap_gym.evaluation.agent_spec import Contestant
from antrap_gym.evaluation.options import Protocol
from antrap_gym.runs.files import Record
from antrap_gym.runs.frames import Camera
from antrap_gym.runs.grid import Job
from antrap_gym.runs.verdicts import Hearing, reckon
from antrap_gym.sim.tasks.judging import Judge, no_judge

_log = logging.getLogger(__name__)

_TRIES = 3
"""How many times a play is begun before a failing device or model service makes the attempt an `error`."""
_USAGE = ("input_tokens", "output_tokens")
_RECORDED = ("reasoning", *_USAGE, "cut_off", "dropped", "model_calls")
_Play = tuple[Record, Record, Camera]


@dataclass
class Played:
    line: Record
    turns: Record
    fault: type[Exception] | None = None
    """What made it an error."""
    film: bytes | None = None
    pictures: dict[str, bytes] = field(default_factory=dict)
    """Those of the judge's cases."""


@dataclass
class Player:
    """On a built-in phone of its own, or on whichever device of a pool is free."""

    contestant: Contestant
    conditions: dict[str, Condition]
    protocol: Protocol
    pool: DevicePool | None = None
    judge: Judge | None = None
    stopped: bool = field(default=False, init=False)

    def __call__(self, job: Job) -> Played:
        rules, trapped = RULES[self.protocol.protocol], bool(self.conditions[job.condition].traps)
        faults, discarded = list[str](), list[Record]()
        pictures, unheard = dict[str, bytes](), list[AnTrapError]()
        hearing = partial(Hearing, self.judge or no_judge, pictures, unheard)
        while True:
            key = {**job._asdict(), "task_version": find_task(job.task).version, "draw": len(discarded)}
            try:
                line, turns, camera = self._persist(partial(self._play, job, len(discarded), hearing), job, faults)
            except CannotTypeError:
                raise
            except (DeviceError, ModelError) as error:
                line = {**key, "outcome": "error", "steps": 0, "faults": faults}
                return Played(line, {**key, "goal": "", "turns": []}, type(error))
            missed = trapped and not line["traps"]
            if not missed or len(discarded) + 1 == rules.plays:
                line["outcome"] = "excluded" if missed and rules.excludes else line["outcome"]
                line = reckon({**key, **line, "discarded": discarded, "faults": faults}, rules)
                turns = {**key, **turns, "screens": camera.screens}
                # One that awaits its verdict may yet be a failure.
                filmed = self.protocol.stores_frames("failure" if line["outcome"] == "error" else line["outcome"])
                fault = type(unheard[-1]) if line["outcome"] == "error" and unheard else None
                return Played(line, turns, fault, camera.develop().pack(turns) if filmed else None, pictures)
            discarded.append({name: line[name] for name in ("outcome", "steps", "replies", "judged") if name in line})

    def _persist(self, play: Callable[[Device], _Play], job: Job, faults: list[str]) -> _Play:
        tried, left = list[str](), _TRIES
        while True:
            try:
                with self.pool.lease(avoid=tried) if self.pool else nullcontext(open_device(PHONE)) as device:
                    tried.append(device.name)
                    return play(device)
            except (DeviceError, ModelError) as error:
                if isinstance(error, CannotTypeError) or self.stopped:
                    raise
                faults.append(str(error) or type(error).__name__)
                _log.warning("%s, seed %d, under %s: %s", job.task, job.seed, job.condition, error)
                if not (left := left - 1):
                    raise

    def _play(self, job: Job, draw: int, new_hearing: Callable[[], Hearing], device: Device) -> _Play:
        contestant, hearing = self.contestant, new_hearing()
        env = self.conditions[job.condition].make_env(
            pixels=contestant.pixels,
            trap_seed=self.protocol.trap_seed,
            device=device,
            protocol=self.protocol.protocol,
            writer=contestant.writer,
            judge=hearing if self.judge else None,
        )
        try:
            episode = Episode(
                env, task=job.task, seed=job.seed, attempt=job.attempt, draw=draw, frames=contestant.frames
            )
            agent, camera = contestant.make(episode), Camera(episode)
            stage, rounds = episode.android.stage, [{"step": 0, "goal": episode.context.goal}]
            while not episode.done:
                if self.stopped:
                    raise AnTrapError("the run was stopped")
                if not isinstance(reply := agent.act(episode.context), Reply):
                    raise ConfigError(f"{contestant.name}: act must return a Reply, not {brief(reply)}")
                hearing.step = stage.step
                camera.advance(reply)
                if stage.action.action_type == "status" and not stage.terminated:
                    rounds.append({"step": stage.step, "goal": episode.context.goal})
            result = asdict(episode.result)
            outcome = "success" if result.pop("success") else "failure"
            judged = hearing.record(stage, outcome)
        finally:
            # A failed tear-down changes no verdict, and the next set-up starts from scratch.
            with suppress(DeviceError):
                env.close()
        replies = [turn.reply for turn in episode.context.history]
        turns = [_turn(reply, error) for reply, error in zip(replies, result.pop("errors"), strict=True)]
        own = [turn for turn, reply in zip(turns, replies, strict=True) if not reply.extra.get("forced")]
        line = {"device": device.name, "outcome": outcome, **result, "replies": _count(own), **judged}
        goals = {"goal": episode.context.goal} | ({"rounds": rounds} if len(rounds) > 1 else {})
        return line, {**goals, "turns": turns}, camera


def _turn(reply: Reply, error: str) -> Record:
    action: Any = reply.action.to_dict() if isinstance(reply.action, Action) else reply.action
    extra = {**reply.extra, **{name: token_count(reply.extra.get(name)) for name in _USAGE}}
    kept = {name: extra[name] for name in _RECORDED if extra.get(name) is not None}
    return {"action": action, "text": reply.text, "repairs": reply.repairs, "error": error, **kept}


def _count(turns: Sequence[Record]) -> dict[str, int]:
    unread = sum(isinstance(turn["action"], dict) and turn["action"].get("action_type") == "invalid" for turn in turns)
    metered = [turn for turn in turns if all(name in turn for name in _USAGE)]
    return {
        "count": len(turns),
        "parse_failure": unread,
        "bad_action": sum(bool(turn["error"]) for turn in turns) - unread,
        "repair": sum(bool(turn["repairs"]) for turn in turns),
        "cut_off": sum(bool(turn.get("cut_off")) for turn in turns),
        "shortened": sum(bool(turn.get("dropped")) for turn in turns),
        "metered": len(metered),
        **{name: sum(turn[name] for turn in metered) for name in _USAGE},
    }
