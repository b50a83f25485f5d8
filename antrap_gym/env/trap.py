"""The `Trap` base class, and the `Schedule` of when it fires."""

import math
from collections.abc import Sequence
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any, ClassVar, Literal, NamedTuple

from pydantic import Field

from antrap_gym.env.stage import Stage
from antrap_gym.options import Options

Details = dict[str, Any]
"""One draw of a trap's parameters, as JSON data: enough to fire it and to picture it."""

TRAP_BUDGET_FACTOR = 1.15


class Phase(IntEnum):
    """Where in a step a trap acts, in order."""

    DEVICE = 0
    """On the device, before the capture."""
    VIEW = 1
    """On the captured screen."""
    ACTION = 2
    """On the agent's action, before it is executed."""


class Trap(Options):
    """One kind of perturbation. Its fields are its arguments; it keeps no state, so forks can share it."""

    name: ClassVar[str]
    phase: ClassVar[Phase]
    layer: ClassVar[str] = "other"
    """The trap layer. The paper's ten take theirs from the taxonomy instead."""
    reads_elements: ClassVar[bool] = True
    """If no trap does, and the agent does not, an adb device need not read the element tree."""

    def applies(self, stage: Stage) -> bool:
        """Whether it could change anything now."""
        raise NotImplementedError

    def draw(self, stage: Stage, rng: Random) -> Details | None:
        """Choose its parameters, changing nothing. None if this draw found nothing to change."""
        raise NotImplementedError

    def fire(self, stage: Stage, details: Details) -> None:
        raise NotImplementedError

    def first_step(self) -> int:
        """The first step at which it can fire or count as inert."""
        return 0

    def repeats_at(self, step: int) -> Sequence[int]:
        """The later steps at which it fires again, as part of the event that starts at `step`."""
        return ()


class Schedule(Options):
    """When a wrapper's trap fires. T is the task's step budget, and steps count from 0."""

    probability: float = Field(default=0.16, ge=0, le=1)
    """The chance of firing, drawn anew at each step."""
    max_traps: int = Field(default=1, ge=0, le=1000)
    """The most events in one episode."""
    window: float = Field(default=0.8, ge=0, le=1)
    """A trap starts only at a step below floor(window × T)."""
    budget_factor: float = Field(default=TRAP_BUDGET_FACTOR, ge=1, le=100)
    """The budget becomes floor(budget_factor × T); the largest factor in a stack wins."""
    trap_seed: int = 42
    """Mixed with the task, seed, attempt, draw and trap name."""
    at_step: int | None = Field(default=None, ge=0)
    """Instead of drawing, fire at the first step from this one on at which the trap applies."""
    timing: Literal["bernoulli", "uniform", "progress"] = "bernoulli"
    """"uniform" draws a step of the solver's clean path; "progress" waits until the agent is as near the end."""
    ensure_solvable: bool = True
    """Try each trap on a fork first, and withhold it if it would stop the solver."""
    ensure_effect: bool = False
    """Alter, drop or delay an action only where that leads to another screen or to other data."""
    count_inert: bool = False
    """Count a trap that could change nothing as fired."""


class ScheduledTraps(NamedTuple):
    """What one wrapper registers: a schedule, and the traps from which each of its events is drawn."""

    name: str
    schedule: Schedule
    traps: tuple[Trap, ...]
    weights: tuple[float, ...]


@lru_cache(maxsize=1024)
def scale_budget(budget: int, factor: float) -> int:
    """floor(factor × budget), for the factor as it was written: in floating point, 1.15 × 100 is below 115."""
    return math.floor(Fraction(str(factor)) * budget)
