"""The paper's four layers and ten subcategories, in the order of its Table 3; and the names of all other traps."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from gymnasium.envs.registration import load_env_creator

from antrap_gym.catalog import plugins
from antrap_gym.errors import ConfigError, short_repr, unknown_name_error

MIXED = "mixed"


class Subcategory(NamedTuple):
    name: str
    layer: str
    abbreviation: str


SUBCATEGORIES = {
    subcategory.name: subcategory
    for subcategory in (
        Subcategory("external_interruption", "state", "Ext.I."),
        Subcategory("visual_obscuration", "state", "Vis.O."),
        Subcategory("temporal_conflict", "thinking", "Tmp.C."),
        Subcategory("visual_hallucination", "thinking", "Vis.H."),
        Subcategory("grounding_error", "action", "Grd.E."),
        Subcategory("type_mismatch", "action", "Typ.M."),
        Subcategory("intent_deviation", "action", "Int.D."),
        Subcategory("state_deadlock", "round", "St.DL."),
        Subcategory("context_disruption", "round", "Ctx.D."),
        Subcategory("loop", "round", "Loop"),
    )
}
LAYERS = {
    layer: [name for name, subcategory in SUBCATEGORIES.items() if subcategory.layer == layer]
    for layer in ("state", "thinking", "action", "round")
}
NOISE = ("incoming_call", "rotation", "app_crash", "foreign_app", "lag")
"""A layer of further traps, after VenusBench-Mobile. They run only where they are named."""
_BUILT_IN = (*SUBCATEGORIES, MIXED, *NOISE)


def trap_names() -> list[str]:
    """The names of the built-in traps, and then of plug-ins."""
    return [*_BUILT_IN, *plugins.registered("trap", _BUILT_IN)]


def layer_of(name: str) -> str:
    return SUBCATEGORIES[name].layer if name in SUBCATEGORIES else str(wrapper_class(name).Effect.layer)


def class_name(name: str) -> str:
    return name.title().replace("_", "")


def trap_name(name: object, also: tuple[str, ...] = ()) -> str:
    """The proper spelling of a trap's name, which may be written in any case and with or without underscores."""
    choices = (*also, *trap_names())
    for choice in choices:
        if isinstance(name, str) and name.strip().casefold().replace("-", "_") in (
            choice,
            choice.replace("_", ""),
        ):
            return choice
    raise unknown_name_error("trap", name, choices)


def wrapper_class(name: object) -> Any:
    """A trap's wrapper. It is found by a string because the wrappers import this package, not the reverse."""
    if (proper := trap_name(name)) in _BUILT_IN:
        return load_env_creator(f"antrap_wrappers:{class_name(proper)}")
    wrapper = plugins.load("trap", points := plugins.registered("trap", _BUILT_IN)[proper])
    if getattr(getattr(wrapper, "Effect", None), "name", None) != proper:
        raise ConfigError(f"{points[0].value} must be a TrapWrapper whose Effect has the name {proper!r}")
    return wrapper


def named_arguments(entry: object) -> tuple[str, dict[str, Any]]:
    """Read a trap as users write it: `loop`, or `{loop: {repeats: 2}}`."""
    if not isinstance(entry, Mapping):
        return trap_name(entry), {}
    if len(entry) == 1:
        ((name, arguments),) = entry.items()
        if arguments is None or (isinstance(arguments, Mapping) and all(isinstance(key, str) for key in arguments)):
            return trap_name(name), dict(arguments or {})
    raise ConfigError(f"write a trap as its name or as {{name: {{argument: value}}}}, not {short_repr(entry)}")
