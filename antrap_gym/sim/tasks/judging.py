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
    """All that a judge is told."""

    kind: JudgeKind
    goal: str
    reference: str = ""
    """The right reply, or in words what the picture must show."""
    reply: str = ""
    """The agent's."""
    pictures: tuple[Frame, ...] = field(default=(), compare=False, repr=False)
    """The agent's result comes last. Before it is the right page for `same_page`, and the original for `edit`."""


class Verdict(NamedTuple):
    passed: bool
    reason: str = ""


Judge = Callable[[Case], Verdict]
"""It raises `ModelError` if it cannot give a verdict."""


def no_judge(case: Case) -> Verdict:
    raise ConfigError("this task leaves part of its verdict to a model: give the environment a judge")


def trusting(case: Case) -> Verdict:
    """For the solver's rehearsals, which ask only whether it gets to the end."""
    return Verdict(True)
