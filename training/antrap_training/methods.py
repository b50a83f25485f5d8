"""The settings of each way to train: imitation, corrections and GRPO."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from antrap_gym.catalog.own_code import is_name
from antrap_gym.conditions.condition import CLEAN, parse_condition
from antrap_gym.errors import unknown_name_error
from antrap_gym.options import Options

TRAJECTORY, GIGPO, STEPS_TO_GO = "trajectory", "gigpo", "steps_to_go"
_USUAL_REFILL = 3
ConditionJson = Annotated[Any, AfterValidator(lambda trap: parse_condition(trap).to_json())]


class Imitation(Options):
    steps: int = Field(default=900, ge=1, le=10_000_000)
    """Optimizer steps of AdamW. verl imitates only if some key of `imitation` is given."""
    batch_size: int = Field(default=64, ge=1, le=65_536)
    """Examples in each optimizer step."""
    learning_rate: float = Field(default=3e-3, gt=0, le=1)
    """The peak of a one-cycle schedule, or in verl of a warm-up and a cosine."""
    word_dropout: float = Field(default=0.0, ge=0, le=1)
    """The share of examples that lose some words of the screen and of past actions, so as not to memorise them."""
    trap: ConditionJson = Field(default=CLEAN, validate_default=True)
    """The condition under which the solver demonstrates."""
    demos: Path | None = None
    """A folder written by `antrap demos`, to learn from in place of demonstrations on the pool."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.demos and parse_condition(self.trap).traps:
            raise ValueError("give either trap or demos, not both")
        return self


class Adaptive(Options):
    memory: int = Field(default=20, ge=1, le=1_000_000)
    """Each group moves its subcategory's estimate, which starts at 0.5, by 1 / `memory` of the way to 1 or 0."""
    floor: float = Field(default=0.2, gt=0, le=1)
    """The least fraction of its weight in the condition that a subcategory keeps."""


class Grpo(Options):
    iterations: int | None = Field(default=75, ge=0, le=10_000_000)
    """The number of batches. `null` takes back a file's value."""
    steps: int | None = Field(default=None, ge=1, le=10**10)
    """A budget of environment steps, in place of `iterations`. The iteration that reaches it is the last."""
    groups: int = Field(default=16, ge=1, le=65_536)
    """Task instances in each iteration."""
    group_size: int = Field(default=8, ge=2, le=1024)
    """G: rollouts of each instance."""
    updates: int = Field(default=2, ge=1, le=1024)
    """Optimizer steps in each iteration, each on its share of the groups."""
    clip: float = Field(default=0.2, gt=0, lt=1)
    """The clipping range of the probability ratio."""
    learning_rate: float = Field(default=5e-4, gt=0, le=1)
    """The learning rate."""
    gradient_clip: float = Field(default=1.0, gt=0)
    """The largest norm of a gradient."""
    branch: bool = False
    """Share one episode in a group until a trap fires, and train on the rollouts that continue from there."""
    adaptive: Adaptive | None = None
    """Draw the subcategories of `mixed` by how often their groups have a signal."""
    advantage: str = TRAJECTORY
    """trajectory, gigpo, steps_to_go or module:function."""
    discount: float = Field(default=0.95, gt=0, le=1)
    """The discount for each step in gigpo's returns."""
    step_weight: float = Field(default=1.0, gt=0, le=1e6)
    """The weight of a step's own term, in gigpo and steps_to_go."""
    refill: int = Field(default=0, ge=0, le=100)
    """The most further batches that an iteration plays to replace groups without a signal. `true` means 3."""

    @field_validator("advantage")
    @classmethod
    def _advantage(cls, name: str) -> str:
        if name not in (TRAJECTORY, GIGPO, STEPS_TO_GO) and not is_name(name):
            raise unknown_name_error("advantage", name, [TRAJECTORY, GIGPO, STEPS_TO_GO, "module:function"])
        return name

    @field_validator("refill", mode="before")
    @classmethod
    def _refill(cls, given: object) -> object:
        return (_USUAL_REFILL if given else 0) if isinstance(given, bool) else given

    @model_validator(mode="after")
    def _no_unused_setting(self) -> Self:
        for key, users in (("discount", [GIGPO]), ("step_weight", [GIGPO, STEPS_TO_GO])):
            if self.advantage not in users and getattr(self, key) != Grpo.model_fields[key].default:
                raise ValueError(f"{key} is for the advantage {' or '.join(users)}, not {self.advantage}")
        return self

    @model_validator(mode="before")
    @classmethod
    def _no_default_beside_a_budget(cls, given: Any) -> Any:
        return {"iterations": None, **given} if isinstance(given, dict) and given.get("steps") is not None else given

    @field_validator("adaptive", mode="before")
    @classmethod
    def _adaptive(cls, given: object) -> object:
        if isinstance(given, bool):
            return Adaptive() if given else None
        if not isinstance(given, dict | Adaptive | None):
            raise ValueError(f"give true, false, or its settings ({', '.join(Adaptive.model_fields)})")
        return Adaptive.parse(given, "") if isinstance(given, dict) else given

    @model_validator(mode="after")
    def _one_limit(self) -> Self:
        if (self.iterations is None) == (self.steps is None):
            raise ValueError("give exactly one of iterations and steps; grpo.iterations=null takes back a file's")
        return self


class Corrections(Options):
    """Imitation of the policy's own successes, and of the solver from where its failures went wrong."""

    steps: int = Field(default=50_000, ge=1, le=10**10)
    """A budget of environment steps: the policy's, and the solver's once it has taken over."""
    episodes: int = Field(default=128, ge=1, le=65_536)
    """Episodes in each round."""
    updates: int = Field(default=24, ge=1, le=100_000)
    """Optimizer steps in each round, on batches drawn from that round's examples."""
    batch_size: int = Field(default=64, ge=1, le=65_536)
    """Examples in each optimizer step."""
    learning_rate: float = Field(default=1e-3, gt=0, le=1)
    """The learning rate, which falls linearly to 0 over the budget."""
    word_dropout: float = Field(default=0.0, ge=0, le=1)
    """As in imitation."""


class RolloutSample(Options):
    every: int = Field(default=10, ge=0)
    """Rollouts are stored at every so many iterations, from the first on. With 0, none are."""
    groups: int = Field(default=1, ge=1)
    """How many of such an iteration's groups are stored, whatever their outcomes."""
