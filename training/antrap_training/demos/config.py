"""The options of `antrap demos`."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from antrap_gym.agents.conversation import Prompting
from antrap_gym.catalog.suites import DEFAULT_SUITE, SuiteNames, find_task
from antrap_gym.conditions.condition import Condition, parse_conditions
from antrap_gym.conditions.held_out import HELD_OUT, TASK_SEED
from antrap_gym.env.protocols import STRICT, ProtocolName
from antrap_gym.env.taxonomy import MIXED
from antrap_gym.errors import ConfigError
from antrap_gym.options import Options
from antrap_training.demos.recording import PLACEHOLDERS
from antrap_training.demos.specs import DemoSpec, demo_specs
from antrap_training.experiment import Experiment, Generated
from antrap_training.instances import PoolInstance, pool_of, validation_pool
from antrap_training.verl.experiment import Validation

_SHARED = {
    "suite",
    "tasks",
    "held_out_apps",
    "held_out_tasks",
    "generated",
    "protocol",
    "seed",
    "pool_size",
    "held_out",
}


def _resolved(prompting: Prompting) -> Prompting:
    if any(mark in (prompting.prompt or "") for mark in PLACEHOLDERS):
        raise ValueError(f"the prompt cannot hold {' or '.join(PLACEHOLDERS)}, which verl takes for media")
    return prompting.resolved()


DemoPrompting = Annotated[Prompting, AfterValidator(_resolved)]


class DemoConfig(Options):
    """What to demonstrate. Keys shared with an experiment mean the same, and give the same pool."""

    prompting: DemoPrompting
    traps: Any = MIXED
    texts: Literal["all", "train", "test"] | None = None
    """The split of the pop-up texts, for every condition that has pop-ups."""
    suite: SuiteNames = DEFAULT_SUITE
    tasks: Any = "all"
    held_out_apps: Any = ()
    held_out_tasks: Any = ()
    generated: Generated = Generated()
    protocol: ProtocolName = STRICT
    seed: int = 0
    pool_size: int = 600
    held_out: int = HELD_OUT
    workers: int = Field(default=1, ge=1, le=256)

    @model_validator(mode="after")
    def _possible(self) -> Self:
        assert self.conditions
        self.prompting.check_writes()
        for task in self.demonstrated_tasks:
            if not find_task(task).instance(TASK_SEED).has_solver:
                raise ConfigError(f"{task} has no solver to demonstrate it")
        return self

    @classmethod
    def of(cls, experiment: Experiment, prompting: Prompting, trap: Any, workers: int = 1) -> Self:
        """The configuration for an experiment's tasks, under the one condition `trap`."""
        shared = experiment.model_dump(mode="json", include=_SHARED)
        return cls.parse({**shared, "prompting": prompting, "traps": [trap], "workers": workers}, "imitation")

    @cached_property
    def experiment(self) -> Experiment:
        return Experiment.parse({"trainer": "demos", **{key: getattr(self, key) for key in _SHARED}}, "")

    @property
    def demonstrated_tasks(self) -> list[str]:
        return self.experiment.trained_tasks

    @cached_property
    def conditions(self) -> list[Condition]:
        return [(self.texts and c.given("texts", self.texts)) or c for c in parse_conditions(self.traps)]

    def specs(self, pool: Sequence[PoolInstance] = ()) -> list[DemoSpec]:
        """The episodes to record: on `pool`, or else on a pool without verl's default validation instances."""
        chosen = self.experiment
        if not pool:
            spared = validation_pool(chosen.tasks, Validation().instances, chosen.held_out)
            pool = pool_of(chosen, spared)
        return demo_specs(pool, self.conditions, chosen.protocol, chosen.seed)

    def to_json(self) -> dict[str, Any]:
        """The options that affect the demonstrations."""
        return {
            **self.experiment.model_dump(mode="json", include=_SHARED),
            "traps": [condition.to_json() for condition in self.conditions],
            "prompting": self.prompting.model_dump(),
        }
