"""An experiment's options: the tasks, the traps and the training. Defaults are here, not in the files."""

import math
from collections.abc import Sequence
from operator import not_
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from antrap_gym.catalog.devices import PHONE
from antrap_gym.catalog.own_code import is_name
from antrap_gym.catalog.suites import DEFAULT_SUITE, SuiteNames, check_suite, find_task, select_tasks, task_names
from antrap_gym.conditions.condition import CLEAN, Condition, parse_condition
from antrap_gym.conditions.held_out import ANY_APP, HELD_OUT, without_subject
from antrap_gym.devices.device import name_key
from antrap_gym.env.protocols import STRICT, ProtocolName
from antrap_gym.errors import unknown_name_error
from antrap_gym.options import Options
from antrap_gym.seeding import generator
from antrap_gym.sim.generated import GENERATED
from antrap_gym.sim.generated.instances import GeneratedTask
from antrap_gym.sim.generated.schema import subjects
from antrap_training.methods import STEPS_TO_GO, ConditionJson, Corrections, Grpo, Imitation, RolloutSample
from antrap_training.mix import Mix, parse_mix
from antrap_training.rewards import BINARY, parse_reward

DEFAULT_TASKS = (
    "ContactsAddContact",
    "ContactsAddFavorite",
    "ExpenseAddSingle",
    "ExpenseDeleteMultiple",
    "MarkorCreateNote",
    "MarkorDeleteNote",
    "SystemScreenTimeoutSet",
    "SystemWifiTurnOn",
)
"""Two tasks of each app, all solvable by a policy that can type only spans of its goal."""

ELEMENTS, POINTER = "elements", "pointer"


class Architecture(Options):
    kind: str = ELEMENTS
    """The class of the policy: elements, pointer or your own. Outside the suite builtin it is pointer by default."""
    width: int = Field(default=48, ge=8, le=1024)
    """The transformer's width."""
    layers: int = Field(default=2, ge=1, le=24)
    """Its number of layers."""
    heads: int = Field(default=4, ge=1, le=64)
    """Its number of attention heads."""
    history: int = Field(default=3, ge=0, le=50)
    """How many of its own last actions the policy sees."""

    @model_validator(mode="after")
    def _divisible(self) -> Self:
        if self.width % self.heads:
            raise ValueError(f"width ({self.width}) must be a multiple of heads ({self.heads})")
        return self


class Generated(Options):
    """Which generated apps are trained on."""

    apps: int | None = Field(default=None, ge=1, le=100_000)
    """The number of generated apps to train on. By default every instance has its own."""
    held_out_subjects: tuple[str, ...] = ()
    """The subjects that no app in training has."""

    @field_validator("held_out_subjects", mode="before")
    @classmethod
    def _subjects(cls, given: Any) -> object:
        if not is_patterns(given):
            return given
        names = {name.strip().casefold() for name in _listed(given)}
        for name in sorted(names - subjects().keys()):
            raise unknown_name_error("subject", name, subjects())
        if 2 * len(names) > len(subjects()):
            raise ValueError(f"hold out at most half of the {len(subjects())} subjects")
        return sorted(names)


def _listed(patterns: str | Sequence[str]) -> Sequence[str]:
    return patterns.split(",") if isinstance(patterns, str) else patterns


def _using(apps: Sequence[str], tasks: Sequence[str]) -> set[str]:
    """The tasks that use any of these apps, or that draw which app they use."""
    return {task for task in tasks if apps and {*apps, ANY_APP}.intersection(find_task(task).apps)}


def is_patterns(value: object) -> bool:
    return isinstance(value, str) or (isinstance(value, list | tuple) and all(isinstance(v, str) for v in value))


class Experiment(Options):
    """The keys that both trainers take."""

    format: Literal[1] = 1
    """The file's format."""
    trainer: str
    """local or verl."""
    suite: SuiteNames = DEFAULT_SUITE
    """The suite in which `tasks` are looked for, or a list of suites."""
    tasks: tuple[str, ...] = Field(default=("all",), validate_default=True)
    """Task names or patterns. With the suite builtin, the local trainer takes the demo's eight by default."""
    held_out_apps: tuple[str, ...] = Field(default=(), exclude_if=not_)
    """Apps that are never trained on. Every task that uses one joins `held_out_tasks`."""
    held_out_tasks: tuple[str, ...] = Field(default=(), validate_default=True)
    """The `tasks` that are never trained on: names, patterns, or the share to hold out."""
    generated: Generated = Field(default=Generated(), exclude_if=lambda own: not (own.apps or own.held_out_subjects))
    trap: ConditionJson = Field(default=CLEAN, validate_default=True)
    """The condition that GRPO trains under."""
    mix: Annotated[Any, AfterValidator(lambda mix: None if mix is None else parse_mix(mix).to_json())] = Field(
        default=None, exclude_if=not_
    )
    """In place of `trap`: conditions with weights, from which each group draws one."""
    protocol: ProtocolName = STRICT
    """The protocol that times and sets the traps. A rollout in which no trap fired is not replayed."""
    seed: int = Field(default=0, ge=0, le=2**31)
    """The seed of the pool, its order, the traps, the sampling and any new weights."""
    pool_size: int = Field(default=600, ge=1, le=100_000)
    """The number of task instances to train on."""
    held_out: int = Field(default=HELD_OUT, ge=1, le=10_000)
    """The number of test seeds of each task, from 30 on, whose instances are kept out of the pool."""
    reward: Annotated[Any, AfterValidator(parse_reward)] = BINARY
    """binary, weights of built-in terms, or module:function."""
    grpo: Grpo = Grpo()
    store_rollouts: RolloutSample = RolloutSample()
    accept_changes: bool = Field(default=False, exclude=True)
    """Resume a run that other code or versions began. It is not stored with the experiment."""

    @field_validator("suite")
    @classmethod
    def _suite(cls, suite: str) -> str:
        task_names(suite)
        return suite

    @field_validator("tasks", mode="before")
    @classmethod
    def _tasks(cls, tasks: Any, info: ValidationInfo) -> object:
        suite = info.data.get("suite", DEFAULT_SUITE)
        return select_tasks(tasks, suite, training=True) if is_patterns(tasks) else tasks

    @field_validator("held_out_apps", mode="before")
    @classmethod
    def _held_out_apps(cls, given: Any, info: ValidationInfo) -> object:
        if not given or not is_patterns(given):
            return given
        used = {app for task in info.data.get("tasks", ()) for app in find_task(task).apps} - {ANY_APP, GENERATED}
        known = {name_key(app): app for app in sorted(used)}
        for name in _listed(given):
            if name_key(name) not in known:
                raise unknown_name_error("app of these tasks", name, known.values())
        return sorted({known[name_key(name)] for name in _listed(given)})

    @field_validator("held_out_tasks")
    @classmethod
    def _with_those_implied(cls, chosen: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        """Add the tasks of the held-out apps, and a generated task on each subject if it is held out on all."""
        tasks = info.data.get("tasks", ())
        same = (task for task in tasks if without_subject(task) in chosen)
        return tuple(sorted(_using(info.data.get("held_out_apps", ()), tasks).union(chosen, same)))

    @field_validator("held_out_tasks", mode="before")
    @classmethod
    def _held_out_tasks(cls, chosen: Any, info: ValidationInfo) -> object:
        tasks = info.data.get("tasks", ())
        if isinstance(chosen, int | float):
            if not 0 <= chosen < 1:
                raise ValueError(f"a share must be at least 0 and below 1, not {chosen}")
            # The experiment's seed is not used, so that the runs of one study hold out the same tasks.
            order = sorted(tasks, key=lambda task: generator("split", task).random())
            return sorted(order[: math.ceil(round(chosen * len(tasks), 6))])
        if not chosen or not is_patterns(chosen):
            return chosen
        found = set[str]()
        for pattern in _listed(chosen):
            if not (matches := set(select_tasks(pattern, info.data.get("suite", DEFAULT_SUITE))) & set(tasks)):
                raise ValueError(f"{pattern} is not among tasks")
            found |= matches
        return sorted(found)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.trained_tasks:
            raise ValueError("held_out_tasks leaves no task to train on")
        if self.mix and self.condition != Condition(CLEAN):
            raise ValueError("give either trap or mix, not both")
        for condition in self.conditions.conditions:
            condition.check_fit(self.trained_tasks)
            if self.grpo.branch and not condition.traps:
                raise ValueError(f"grpo.branch needs a trap to branch at, and the condition {condition.name} has none")
        self._check_generated()
        if self.pool_size < len(self.trained_tasks):
            raise ValueError(f"pool_size must be at least the number of tasks ({len(self.trained_tasks)})")
        if self.grpo.adaptive and self.mix:
            raise ValueError("grpo.adaptive weights the subcategories of trap=mixed, and cannot be used with mix")
        if self.grpo.adaptive and len(self.condition.mixture) < 2:
            raise ValueError(
                f"grpo.adaptive has nothing to weight in the condition {self.condition.name}:"
                " it needs one mixed, with at least two subcategories"
            )
        return self

    def _check_generated(self) -> None:
        tasks = [task for task in map(find_task, self.trained_tasks) if isinstance(task, GeneratedTask)]
        if not tasks and (self.generated.apps or self.generated.held_out_subjects):
            raise ValueError(f"{GENERATED} does nothing, since no task of that suite is trained on")
        if both := sorted({task.subject for task in tasks}.intersection(self.generated.held_out_subjects)):
            raise ValueError(f"the suite {GENERATED}.{both[0]} is trained on, and so its subject cannot be held out")
        if (apps := self.generated.apps) and len({task.subject for task in tasks}) > 1:
            raise ValueError("generated.apps counts the apps of one generated suite, and several are trained on")
        if apps and apps > (room := self.pool_size // len(self.trained_tasks) * len(tasks)):
            raise ValueError(f"the pool has about {room} generated instances, too few for {apps} apps; raise pool_size")

    @property
    def conditions(self) -> Mix:
        """What GRPO trains under: `mix`, or else `trap` alone."""
        return parse_mix(self.mix or [self.trap])

    @property
    def measures_steps_to_go(self) -> bool:
        return self.grpo.advantage == STEPS_TO_GO or is_name(self.grpo.advantage) or is_name(self.reward)

    @property
    def condition(self) -> Condition:
        return parse_condition(self.trap)

    @property
    def trained_tasks(self) -> list[str]:
        return [task for task in self.tasks if task not in self.held_out_tasks]


class LocalExperiment(Experiment):
    trainer: Literal["local"] = "local"
    pool_size: int = Field(default=1200, ge=1, le=100_000)
    init: Path | None = None
    """A checkpoint to start from, instead of imitating."""
    policy: Architecture = Architecture()
    imitation: Imitation = Imitation()
    corrections: Corrections | None = None
    """A phase between imitation and GRPO."""

    @model_validator(mode="before")
    @classmethod
    def _defaults_of_the_suite(cls, given: Any) -> Any:
        """The built-in suite has a few tasks for `elements`. Any other has apps that only `pointer` can open."""
        if not isinstance(given, dict):
            return given
        if given.get("suite", DEFAULT_SUITE) in (DEFAULT_SUITE, [DEFAULT_SUITE]):
            return {"tasks": DEFAULT_TASKS, **given}
        policy = given.get("policy", {})
        return (
            given
            if given.get("init") or not isinstance(policy, dict)
            else given | {"policy": {"kind": POINTER, **policy}}
        )

    @model_validator(mode="after")
    def _one_start(self) -> Self:
        check_suite(self.suite, PHONE)
        if self.init and (self.imitation.demos or parse_condition(self.imitation.trap).traps):
            key = "demos" if self.imitation.demos else "trap"
            raise ValueError(f"give either init or imitation.{key}, not both: a run with init does not imitate")
        return self
