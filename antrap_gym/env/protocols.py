"""The protocols: the defaults that each gives the trap wrappers, and how often an evaluation plays an attempt."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Final, Literal

from antrap_gym.errors import ConfigError

ProtocolName = Literal["strict", "paired", "paper", "released"]
STRICT: Final = "strict"
TIMING = {"timing", "at_step", "probability"}


@dataclass(frozen=True)
class ProtocolRules:
    plays: int
    """An attempt is played until a trap fires, at most so many times."""
    excludes: bool = False
    """An attempt that never met a trap is left out, and not scored by its last play."""
    schedule: Mapping[str, Any] = field(default_factory=dict)
    schedules: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    effects: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def arguments(self, trap: str, given: Mapping[str, Any]) -> dict[str, Any]:
        """A wrapper's arguments over this protocol's defaults. Any timing argument drops all default timing."""
        defaults = {**self.schedule, **self.schedules.get(trap, {}), **self.effects.get(trap, {})}
        replaced = set() if TIMING.isdisjoint(given) else TIMING
        return {name: value for name, value in defaults.items() if name not in replaced} | dict(given)


RULES: dict[ProtocolName, ProtocolRules] = {
    STRICT: ProtocolRules(
        plays=1,
        schedule={"timing": "progress", "ensure_effect": True},
        effects={
            "external_interruption": {"must_read": True},
            "visual_obscuration": {"target": "next_step"},
            "temporal_conflict": {"same_app": True},
            "visual_hallucination": {"plausible": True},
            "grounding_error": {"offset": None},
        },
    ),
    "paired": ProtocolRules(plays=1, schedule={"timing": "uniform"}),
    "paper": ProtocolRules(plays=10, excludes=True),
    "released": ProtocolRules(
        plays=10,
        schedule={"count_inert": True, "ensure_solvable": False},
        schedules={"loop": {"at_step": 2}},
        effects={
            "visual_obscuration": {"target": "random_element"},
            "temporal_conflict": {"full_lag": True},
            "visual_hallucination": {"labels": (1, 2)},
            "grounding_error": {"swipes": False},
            "type_mismatch": {"swipes": False},
            "context_disruption": {"key": "HOME"},
            "loop": {"repeats": 1},
        },
    ),
}

RETRY_BIAS = (
    "Warning: this protocol retries an attempt until a trap fires. That selects long episodes and biases the drops,"
    " even for a trap that does nothing. The protocols strict and paired do not retry."
)


def known_protocol(name: str) -> ProtocolName:
    """Check a name from a stored run, which a later release may have written."""
    if name not in RULES:
        raise ConfigError(f"this release does not know the protocol {name}")
    return name


def is_retried(protocol: str) -> bool:
    return any(rules.plays > 1 for name, rules in RULES.items() if name == protocol)
