"""Mixed traps: the paper's Appendix D."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field, field_validator

from antrap_gym.env.taxonomy import MIXED, SUBCATEGORIES, named_arguments, trap_name, trap_names, wrapper_class
from antrap_gym.env.trap import Schedule, ScheduledTraps, Trap
from antrap_gym.errors import ConfigError, unknown_name_error
from antrap_gym.options import Options
from antrap_wrappers.base import TrapWrapper

_Weight = Annotated[float, Field(ge=0, le=1e9)]


class Mixed(TrapWrapper):
    """Each trap event is of a subcategory drawn for it. The event then waits for a step at which that applies.

    >>> from antrap_gym import AndroidEnv
    >>> env = Mixed(AndroidEnv("SystemWifiTurnOn"), traps=["loop", {"visual_hallucination": {"labels": 1}}],
    ...             weights=[0, 1], at_step=0)
    >>> env.reset(seed=30)[1]["traps"][0]["trap"]
    'visual_hallucination'
    """

    class Effect(Options):
        traps: tuple[Any, ...] = tuple(SUBCATEGORIES)
        """The subcategories to draw from: each a name, or {name: arguments}. By default all ten."""
        without: tuple[Any, ...] = ()
        """The subcategories to leave out."""
        weights: tuple[_Weight, ...] | dict[str, _Weight] | None = None
        """A weight for each, as a list or by name; by default equal."""

        @field_validator("traps", "without", mode="before")
        @classmethod
        def _names(cls, traps: object) -> object:
            entries = traps.split(",") if isinstance(traps, str) else traps
            if not isinstance(entries, list | tuple):
                return entries
            return [getattr(getattr(entry, "Effect", None), "name", entry) for entry in entries]

        @property
        def members(self) -> list[tuple[str, dict[str, Any]]]:
            listed, left_out = list(map(named_arguments, self.traps)), set(map(trap_name, self.without))
            if absent := sorted(left_out - {name for name, _ in listed}):
                raise ConfigError(f"Mixed: {absent[0]} is not among its traps, so it cannot be left out")
            return [member for member in listed if member[0] not in left_out]

    def _plan(self, schedule: Schedule, effect: Effect) -> ScheduledTraps:
        traps = tuple(_trap(name, {**self._rules.effects.get(name, {}), **own}) for name, own in effect.members)
        names = [trap.name for trap in traps]
        weights = [1.0] * len(traps) if effect.weights is None else effect.weights
        if isinstance(weights, Mapping):
            by_name = {trap_name(name): weight for name, weight in weights.items()}
            if set(by_name) != set(names):
                raise ConfigError(f"Mixed: weights must name exactly its traps: {', '.join(names)}")
            weights = [by_name[name] for name in names]
        if len(weights) != len(traps) or not sum(weights):
            raise ConfigError(f"Mixed: give at least one trap, and a weight for each ({len(traps)}), not all 0")
        return ScheduledTraps(MIXED, schedule, traps, tuple(weights))


def _trap(name: str, arguments: dict[str, Any]) -> Trap:
    if name == MIXED:
        raise unknown_name_error("subcategory", name, (other for other in trap_names() if other != MIXED))
    trap: Trap = wrapper_class(name).Effect.parse(arguments, f"Mixed: {name}")
    return trap
