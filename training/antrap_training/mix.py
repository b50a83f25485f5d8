"""The conditions that a trainer draws from, one for each group."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

from pydantic import Field

from antrap_gym.conditions.condition import Condition, Entry, given_to_any, parse_condition
from antrap_gym.errors import ConfigError, short_repr
from antrap_gym.options import Options

WEIGHT = "weight"


@dataclass(frozen=True)
class Mix:
    conditions: tuple[Condition, ...]
    weights: tuple[float, ...]

    @property
    def name(self) -> str:
        return ", ".join(condition.name for condition in self.conditions)

    @property
    def traps(self) -> tuple[Entry, ...]:
        return tuple(trap for condition in self.conditions for trap in condition.traps)

    @property
    def kinds(self) -> set[str]:
        return {kind for condition in self.conditions for kind in condition.kinds}

    def draw(self, rng: Random) -> Condition:
        return rng.choices(self.conditions, self.weights)[0] if len(self.conditions) > 1 else self.conditions[0]

    def given(self, key: str, value: object) -> "Mix | None":
        """A copy with this argument for each trap that takes it; None if none does."""
        changed = given_to_any(self.conditions, key, value)
        return Mix(tuple(changed), self.weights) if changed else None

    def to_json(self) -> list[dict[str, Any]]:
        """The form that `parse_mix` reads back."""
        return [c.to_json() | {WEIGHT: weight} for c, weight in zip(self.conditions, self.weights, strict=True)]


class _Weighted(Options):
    weight: float = Field(gt=0)


def _weighted(entry: object) -> tuple[object, object]:
    if isinstance(entry, Mapping) and WEIGHT in entry:
        return {key: value for key, value in entry.items() if key != WEIGHT}, entry[WEIGHT]
    return entry, 1


def parse_mix(written: object) -> Mix:
    """Read `{condition: weight}`, or a list of conditions that may each have a `weight`."""
    if not isinstance(written, Mapping | list | tuple) or not written:
        raise ConfigError(f"write {{none: 1, mixed: 2}}, or a list of conditions; not {short_repr(written)}")
    conditions, weights = list[Condition](), list[float]()
    for entry, weight in written.items() if isinstance(written, Mapping) else map(_weighted, written):
        if (condition := parse_condition(entry)).name in (other.name for other in conditions):
            raise ConfigError(f"the condition {condition.name} is given twice")
        conditions.append(condition)
        weights.append(_Weighted.parse({WEIGHT: weight}, condition.name).weight)
    return Mix(tuple(conditions), tuple(weights))
