"""The model judge, which decides what a task's rules cannot."""

import json
import re
from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from typing import Any

from antrap_gym.agents.clients.backends import Completion
from antrap_gym.agents.clients.client import Client
from antrap_gym.agents.clients.service import Service
from antrap_gym.agents.messages import Message, Part, Sizing, encodable, fill
from antrap_gym.data import table
from antrap_gym.errors import ConfigError, ModelError, short_repr, unknown_name_error
from antrap_gym.sim.tasks.judging import OF_TEXT, Case, Verdict

__all__ = ["Case", "ModelJudge", "Verdict"]

TRIES = 3
"""How many times a judge is asked for a readable verdict."""
_SIZING = Sizing(max_pixels=1_300_000)
_MAX_REASON = 2000
# Angle brackets could close the case, or spell a chat template's own tokens. The rest are line breaks that JSON allows.
_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "<>\x85\u2028\u2029"}


def _prompts() -> Any:
    return table(__package__, "judge.yaml")


class ModelJudge:
    """The seven judges, for `AndroidEnv(judge=...)`. With no verdict it raises `ModelError`.

    Threads may share it, and it can be pickled.

    Args:
        model: Its name on the server. It must take images, unless only replies are judged.
        base_url: Its server, or several.
        service: `api`, `api_key_env`, `max_tokens`, `extra_body`, `send_seed`, `timeout`, `retries`, `backoff`.
    """

    def __init__(self, model: str, base_url: str | Sequence[str], **service: Any) -> None:
        given = {"model": model, "base_url": base_url, "temperature": 0, **service}
        self.client = Client(Service.parse(given, "the judge"), "judge-")

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self.client.service.model_dump()), ()

    def close(self) -> None:
        self.client.close()

    @property
    def method(self) -> dict[str, Any]:
        """The prompts and image size, for a run's identity."""
        return {"prompts": _prompts(), "max_pixels": _SIZING.max_pixels}

    def __call__(self, case: Case) -> Verdict:
        if case.kind in OF_TEXT and not case.reply.strip():
            return Verdict(False, "The agent gave no reply, so the model was not asked.")
        system, evidence = _system_and_evidence(case)
        code = _code(evidence)
        for tried in range(TRIES):
            # At temperature 0 the same request would only get the same answer.
            closing = "\n".join([*[_prompts()["again"]] * tried, fill(_prompts()["closing"], {"code": code})])
            answer = self.client.complete([system, Message("user", (*evidence, f"\n\n{closing}"))], seed=tried)
            if verdict := _read(answer, code):
                return verdict
        last = "ran into --judge-max-tokens" if answer.cut_off else f"ended {short_repr(answer.text[-150:], 200)}"
        if answer.reasoning and not answer.text.strip() and not answer.cut_off:
            last = "came as reasoning_content alone; check the server's --reasoning-parser"
        raise ModelError(f"the judge gave no readable verdict in {TRIES} answers; the last {last}")


def _system_and_evidence(case: Case) -> tuple[Message, list[Part]]:
    if not (kind := _prompts()["kinds"].get(case.kind)):
        raise unknown_name_error("kind of case", case.kind, _prompts()["kinds"])
    labels = kind.get("pictures", [])
    least = len(labels) - (case.kind == "edit")  # An edit can be judged by its reference, without the original.
    if not least <= len(case.pictures) <= len(labels):
        raise ConfigError(f"a case of {case.kind} has {len(labels)} pictures, not {len(case.pictures)}")
    texts = {"goal": case.goal, "reference": case.reference, "reply": case.reply}
    data = json.dumps({key: text for key, text in texts.items() if text}, ensure_ascii=False).translate(_ESCAPES)
    evidence: list[Part] = [f"<case>\n{encodable(data)}\n</case>"]
    for label, frame in zip(labels[len(labels) - len(case.pictures) :], case.pictures, strict=True):
        evidence += [f"\n{label}:", _SIZING.encode(frame)]
    return Message("system", (fill(_prompts()["system"], {"rule": kind["rule"]}),)), evidence


def _code(evidence: Sequence[Part]) -> str:
    """The code that a verdict must carry: a digest of all that the agent wrote and drew, so it cannot be forged."""
    return sha256(b"".join(p.encode() if isinstance(p, str) else p.data for p in evidence)).hexdigest()[:8]


def _read(answer: Completion, code: str) -> Verdict | None:
    """The verdict, if it is alone on the last line and there is no other outside the model's thought."""
    text = answer.text.rpartition("</think>")[2]
    reason, _, last = text.strip().rpartition("\n")
    found = re.fullmatch(rf"[\s*`]*verdict-{code}[*`]*:[\s*`]*(pass|fail)[\s*`.]*", last.lower())
    if answer.cut_off or not found or f"verdict-{code}" in reason.lower() or reason.startswith("<think>"):
        return None
    return Verdict(found[1] == "pass", encodable(reason.strip())[:_MAX_REASON])
