"""Stops a run in which nearly no reply of a served model can be read. That is a fault of the set-up, not a score."""

import threading
from collections import Counter
from collections.abc import Callable
from typing import Self

from antrap_gym.errors import ConfigError, short_repr
from antrap_gym.evaluation.attempt import AttemptOutput
from antrap_gym.runs.records import JsonObject, TurnRecord, was_played

NEARLY_ALL = 0.8
ENOUGH_REPLIES = 30
ENOUGH_EPISODES = 40
"""Unreadable episodes in a row that stop a run that began well. A model may be stuck on one task, which has 33."""
_ENOUGH_AT_THE_END = 5


class ReplyCheck:
    """Passes episodes on to `keep`, and raises `ConfigError` once nearly all replies are unreadable.

    Episodes of such replies are held back until a better one follows. So none of them is stored if the run stops, and
    none lowers the score once the server is mended and the run is resumed.
    """

    def __init__(self, keep: Callable[[AttemptOutput], None]) -> None:
        self._keep, self._lock, self._stopped = keep, threading.Lock(), False
        self._held: list[AttemptOutput] = []
        self._all_replies, self._held_replies = Counter[str](), Counter[str]()

    def __enter__(self) -> Self:
        return self

    def __call__(self, played: AttemptOutput) -> None:
        with self._lock:
            if self._stopped:
                return
            if (line := played.line)["outcome"] == "error" or not was_played(line):
                self._keep(played)
                return
            self._held.append(played)
            self._all_replies.update(line["replies"])
            self._held_replies.update(line["replies"])
            if not _is_unreadable(self._held_replies):
                self._release()
            elif len(self._held) >= ENOUGH_EPISODES or self._should_stop(ENOUGH_REPLIES):
                raise self._stop()

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with self._lock:
            if not kind and self._should_stop(_ENOUGH_AT_THE_END):
                raise self._stop()
            if not self._stopped and not (kind and _is_unreadable(self._all_replies)):
                self._release()

    def _should_stop(self, enough: int) -> bool:
        return self._held_replies["count"] >= enough and _is_unreadable(self._all_replies)

    def _release(self) -> None:
        held, self._held, self._held_replies = self._held, [], Counter()
        for played in held:
            self._keep(played)

    def _stop(self) -> ConfigError:
        self._stopped = True
        turns = [turn for played in self._held for turn in played.turns["turns"]]
        unread = [turn for turn in turns if turn["action"]["action_type"] == "invalid"]
        ((cause, _),) = Counter(map(_cause, unread)).most_common(1)
        example = next(turn for turn in unread if _cause(turn) == cause)
        call = _last_call(example)
        said = short_repr(call.get("reasoning") or call["text"], 160)
        return ConfigError(
            f"{len(unread)} of the last {self._held_replies['count']} replies had no action that could be read."
            f" Most {cause}. One was {said} ({example['error'][:160]})."
            " Those episodes are not stored. To score such replies as the model's failures, add --allow-unreadable"
        )


def _is_unreadable(replies: Counter[str]) -> bool:
    return replies["parse_failure"] >= NEARLY_ALL * replies["count"] > 0


def _last_call(turn: TurnRecord) -> JsonObject:
    """The turn's last model call. In a planner's step, that is the one that could not be read."""
    call: JsonObject = turn.get("model_calls", [turn])[-1]
    return call


def _cause(turn: TurnRecord) -> str:
    call = _last_call(turn)
    prefix = "grounder-" if call.get("role") == "grounder" else ""
    if call.get("cut_off"):
        return f"were cut off: raise --{prefix}max-tokens, or the server's context length"
    if call["text"].strip():
        flags = "--grounder-coordinates and --grounder-prompt-file" if prefix else "--agent and --prompt-file"
        return f"are in another format: check that {flags} suit this model"
    if call.get("reasoning"):
        return (
            "came as reasoning_content alone, which is never acted on:"
            " serve a model that does not think without --reasoning-parser"
        )
    return "were empty: check the server's chat template and tool parser"
