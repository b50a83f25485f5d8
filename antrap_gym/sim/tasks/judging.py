"""What a task leaves to a model judge, once all of its rules have passed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from antrap_gym.errors import ConfigError
from antrap_gym.observations import Frame

JudgeKind = Literal["same_facts", "key_points", "refusal", "same_page", "screen", "drawing", "edit"]
OF_TEXT: tuple[JudgeKind, ...] = ("same_facts", "key_points", "refusal")


@dataclass(frozen=True)
class Case:
    """The input of a model judge."""

    kind: JudgeKind
    goal: str
    reference: str = ""
    """The right reply, or in words what the picture must show."""
    reply: str = ""
    """The agent's reply."""
    pictures: tuple[Frame, ...] = field(default=(), compare=False, repr=False)
    """The images: the right page for `same_page` or the original for `edit`, and last the agent's result."""


class Verdict(NamedTuple):
    """A judge's decision and its reason."""

    passed: bool
    reason: str = ""


Judge = Callable[[Case], Verdict]
"""A function that decides a case. It raises `ModelError` if it cannot."""


def no_judge(case: Case) -> Verdict:
    raise ConfigError("this task leaves part of its verdict to a model: give the environment a judge")


def trusting(case: Case) -> Verdict:
    """A judge that passes every case, for simulations that ask only whether the solver finishes."""
    return Verdict(True)
