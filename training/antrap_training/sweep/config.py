"""A sweep file, and the rows that it asks for: each a condition with one combination of settings."""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import product
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, field_validator

from antrap_gym.conditions.condition import CLEAN, Condition, parse_condition, parse_conditions
from antrap_gym.env.taxonomy import MIXED, SUBCATEGORIES
from antrap_gym.errors import ConfigError, unknown_name_error
from antrap_gym.options import Options
from antrap_training.mix import Mix, parse_mix
from antrap_training.sweep import eval_config
from antrap_training.sweep.cells import BASE, Metric, ServerConfig

MAX_CELLS = 10_000
TRAP = "trap."
_OWN_KEYS = {"trap": "conditions", "mix": "rows", "seed": "seeds", "trainer": "trainer"}
TASK_KEYS = ("tasks", "held_out_tasks", "held_out_apps", "suite", "generated", "generated.held_out_subjects")


class SweepFile(Options):
    format: Literal[1] = 1
    """The file's format."""
    trainer: Literal["local", "verl"] = "local"
    """local or verl."""
    conditions: Any
    """The conditions to train under. The row `base`, the policy before GRPO, is always added."""
    rows: dict[str, dict[str, Any]] = Field(default_factory=dict)
    """Further trainings by name, each with its `trap` or `mix` and its own keys of `train`."""
    trap_arguments: dict[str, Any] = Field(default_factory=dict)
    """Arguments for every trap that takes them, also within `mixed`, `mix` and `imitation.trap`."""
    settings: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(default_factory=dict)
    """Lists of values to cross. A key is one of `train`, or `trap.` and a trap's argument."""
    seeds: tuple[Annotated[int, Field(ge=0, le=2**31)], ...] = Field(default=(0,), min_length=1)
    """The seeds of training."""
    train: dict[str, Any] = Field(default_factory=dict)
    """The keys of an experiment."""
    test: dict[str, Any] = Field(default_factory=dict)
    """The keys of `antrap eval`, and `trap_arguments`. By default it tests the held-out tasks, or else all."""
    server: ServerConfig = ServerConfig()
    metric: Metric = "pass_at_k"
    """pass_at_k, or mean, which tells more where pass@3 is near 100."""
    reference: str = BASE
    """The row that the transfer matrix subtracts."""
    when: dict[Literal["local", "verl"], dict[str, Any]] = Field(default_factory=dict)
    """`local` and `verl`, each with keys that apply only with that trainer."""

    @field_validator("seeds")
    @classmethod
    def _distinct(cls, seeds: tuple[int, ...]) -> tuple[int, ...]:
        if len(set(seeds)) < len(seeds):
            raise ValueError("a seed is given twice")
        return seeds


class SweepCondition(NamedTuple):
    name: str
    condition: Condition | Mix
    settings: dict[str, Any]
    """Its values of the swept settings."""
    own: dict[str, Any]
    """The keys of `train` that it alone has."""


@contextmanager
def under(key: str) -> Iterator[None]:
    try:
        yield
    except ConfigError as error:
        raise ConfigError(f"{key}: {error}") from None


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), default=str)


def _check_keys(sweep: SweepFile) -> None:
    for section, keys in (("train", sweep.train), ("settings", sweep.settings)):
        for key in keys.keys() & _OWN_KEYS.keys():
            raise ConfigError(f"{section}.{key}: a sweep says that under {_OWN_KEYS[key]}")
    for key, values in sweep.settings.items():
        if len(set(map(as_text, values))) < len(values):
            raise ConfigError(f"settings.{key}: a value is given twice")
        if key.startswith("imitation") and sweep.train.get("init"):
            raise ConfigError(f"settings.{key} does nothing beside train.init, which takes the place of imitation")
        if key.startswith("verl.") and key.endswith("model.path"):
            raise ConfigError(f"settings.{key}: sweep the key model instead, so that each has its own base")
    if "tasks" not in sweep.test and (swept := sweep.settings.keys() & TASK_KEYS):
        raise ConfigError(f"test.tasks is missing: with {min(swept)} swept, the cells would not share a test")


def _listed(sweep: SweepFile) -> list[SweepCondition]:
    """What `conditions` and `rows` name, before it is crossed with the settings."""
    with under("conditions"):
        listed = [SweepCondition(condition.name, condition, {}, {}) for condition in parse_conditions(sweep.conditions)]
        if BASE in (row.name for row in listed):
            raise ConfigError(f"every sweep has the row {BASE} already, for the policy before GRPO")
    for name, keys in sweep.rows.items():
        with under(f"rows.{name}"):
            if not name.isprintable() or not name.strip() or "," in name:
                raise ConfigError("a row's name must be one line of text, with no comma")
            if name in (BASE, CLEAN, MIXED, *SUBCATEGORIES, *(row.name for row in listed)):
                raise ConfigError("that name is a condition's; choose another")
            if "trap" not in keys and "mix" not in keys:
                raise ConfigError("trap is missing: name the condition to train under, or give a mix")
            if "trap" in keys and "mix" in keys:
                raise ConfigError("give either trap or mix, not both")
            trained_under = "trap" if "trap" in keys else "mix"
            own = _dotted({key: value for key, value in keys.items() if key != trained_under})
            for key in own.keys() & {*_OWN_KEYS, *TASK_KEYS}:
                raise ConfigError(f"a row cannot have its own {key}")
            for key in own.keys() & sweep.settings.keys():
                if own[key] not in sweep.settings[key] or key.startswith(TRAP):
                    raise ConfigError(f"a row cannot have its own {key}, except as one of the values that are swept")
            if any(key.startswith("imitation") for key in own) and (sweep.train.get("init") or own.get("init")):
                raise ConfigError("imitation does nothing beside init, which takes its place")
            condition = parse_condition(keys["trap"]) if "trap" in keys else parse_mix(keys["mix"])
            listed.append(SweepCondition(name, condition, {}, own))
    return listed


def _dotted(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Sections as dotted keys. A reward, and anything deeper such as a condition, stays a value."""
    sections = {key: value for key, value in keys.items() if isinstance(value, dict)}
    plain = {key: value for key, value in keys.items() if key not in sections or "." in key or key == "reward"}
    return plain | {f"{key}.{k}": v for key in sections if key not in plain for k, v in sections[key].items()}


def rows(sweep: SweepFile) -> Iterator[SweepCondition]:
    """Each condition with each combination of settings, without the trap arguments that it does not take.

    A row that gives a swept setting itself has only that value of it.
    """
    _check_keys(sweep)
    listed = _listed(sweep)
    if (size := len(listed) * math.prod(map(len, sweep.settings.values())) * len(sweep.seeds)) > MAX_CELLS:
        raise ConfigError(f"settings: that is {size:,} cells; a sweep holds at most {MAX_CELLS:,}")
    if sweep.reference not in (names := [BASE, *(row.name for row in listed)]):
        raise ConfigError(f"reference: {unknown_name_error('condition', sweep.reference, names)}")
    places = dict.fromkeys(sweep.trap_arguments, "trap_arguments")
    places |= {key.removeprefix(TRAP): f"settings.{key}" for key in sweep.settings if key.startswith(TRAP)}
    untaken = set(places)
    for (name, condition, _, own), values in product(listed, product(*sweep.settings.values())):
        settings = dict(zip(sweep.settings, values, strict=True))
        if any(own.get(key, value) != value for key, value in settings.items()):
            continue
        swept = {key.removeprefix(TRAP): value for key, value in settings.items() if key.startswith(TRAP)}
        for key, value in eval_config.in_order(sweep.trap_arguments | swept):
            with under(places[key]):
                changed = condition.given(key, value)
            if changed is None:
                settings.pop(TRAP + key, None)
            else:
                condition = changed
                untaken.discard(key)
        _check_timing(condition, settings)
        yield SweepCondition(name, condition, settings, own)
    if untaken:
        conditions = [row.condition for row in listed]
        raise ConfigError(f"{places[min(untaken)]}: {eval_config.taken_by_none(min(untaken), conditions)}")


def _check_timing(condition: Condition | Mix, settings: Mapping[str, Any]) -> None:
    """Refuse to sweep an argument that another overrules: the rows would be one training under several names."""
    for _, own in condition.traps:
        fixed = own.get("at_step") is not None
        if f"{TRAP}probability" in settings and (fixed or own.get("timing") == "uniform"):
            raise ConfigError(f"settings.{TRAP}probability does nothing beside at_step or uniform timing")
        if f"{TRAP}timing" in settings and fixed:
            raise ConfigError(f"settings.{TRAP}timing does nothing beside at_step")
