"""Advances an episode, and builds the lines that a run stores of it."""

import json
from collections.abc import Sequence
from copy import copy
from dataclasses import asdict
from typing import Any, Self, cast

from pydantic_core import to_jsonable_python

from antrap_gym.actions import Action
from antrap_gym.agents import Episode, Reply
from antrap_gym.agents.clients.backends import token_count
from antrap_gym.errors import short_repr
from antrap_gym.runs.frames import FrameRecorder
from antrap_gym.runs.records import JsonObject, TurnRecord

MAX_EXTRA = 1_000_000
"""The most characters of JSON, or numbers of an array, that are stored of one value in a reply's `extra`."""
_MOST_FINDINGS = 12
_USAGE = ("input_tokens", "output_tokens")
_KNOWN = ("reasoning", *_USAGE, "cut_off", "dropped", "model_calls")


def _array_or_repr(value: Any) -> object:
    if not hasattr(value, "tolist") or not hasattr(value, "reshape"):
        return repr(value)
    return value.tolist() if len(value.reshape(-1)) <= MAX_EXTRA else f"(not stored: an array of {tuple(value.shape)})"


def _as_json(value: object) -> object:
    """A copy of an agent's own value as JSON data, since the agent may go on to change it."""
    try:
        data = to_jsonable_python(value, fallback=_array_or_repr, bytes_mode="base64")
        return data if len(json.dumps(data)) <= MAX_EXTRA else f"(not stored: over {MAX_EXTRA:,} characters)"
    except (ValueError, TypeError, RecursionError) as error:
        return f"(not stored: {short_repr(error)})"


def _turn(reply: Reply) -> JsonObject:
    action: Any = reply.action.to_dict() if isinstance(reply.action, Action) else reply.action
    extra = {**reply.extra, **{name: token_count(reply.extra.get(name)) for name in _USAGE}}
    turn = {"action": action, "text": reply.text, "repairs": reply.repairs, "error": ""}
    turn |= {name: extra[name] for name in _KNOWN if extra.get(name) is not None}
    own = {str(name): _as_json(value) for name, value in extra.items() if name not in _KNOWN}
    return turn | ({"extra": own} if own else {})


def _count(turns: Sequence[TurnRecord]) -> dict[str, int]:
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
        "input_tokens": sum(turn["input_tokens"] for turn in metered),
        "output_tokens": sum(turn["output_tokens"] for turn in metered),
    }


class EpisodeRecorder:
    def __init__(self, episode: Episode, *, stores_frames: bool = False) -> None:
        self._episode, self.frames = episode, FrameRecorder(episode, eager=stores_frames)
        self._rounds, self._turns = [{"step": 0, "goal": episode.context.goal}], list[JsonObject]()

    def advance(self, reply: Reply) -> None:
        self._turns = [*self._turns, _turn(reply)]
        self.frames.advance(reply)
        if (stage := self._episode.android.stage).action.action_type == "status" and not stage.terminated:
            self._rounds = [*self._rounds, {"step": stage.step, "goal": self._episode.context.goal}]

    def following(self, fork: Episode) -> Self:
        """A recorder that goes on with a fork of this one's episode."""
        twin = copy(self)
        twin._episode, twin.frames = fork, self.frames.following(fork)
        return twin

    def records(self) -> tuple[JsonObject, JsonObject]:
        """A finished episode's fields for `episodes.jsonl` and for `turns.jsonl`."""
        episode, result = self._episode, asdict(self._episode.result)
        turns = [cast(TurnRecord, t | {"error": e}) for t, e in zip(self._turns, result.pop("errors"), strict=True)]
        replies = _count([turn for turn in turns if not turn.get("extra", {}).get("forced")])
        outcome = "success" if result.pop("success") else "failure"
        line = {"device": episode.android.stage.device.name, "outcome": outcome, **result, "replies": replies}
        goals = {"goal": episode.context.goal} | ({"rounds": self._rounds} if len(self._rounds) > 1 else {})
        found = episode.android.stage.findings()[:_MOST_FINDINGS] if outcome == "failure" else []
        findings = {"findings": list(map(list, found))} if found else {}
        return line, {**goals, "turns": turns, "screens": self.frames.screens, **findings}
