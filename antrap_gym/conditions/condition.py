"""A condition is a name, traps with their arguments, and perhaps a variant. Evaluation and training take the same."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import gymnasium as gym

from antrap_gym.catalog.devices import PHONE
from antrap_gym.catalog.suites import find_task
from antrap_gym.catalog.wordings import WORDINGS, worded_tasks
from antrap_gym.devices.device import Device
from antrap_gym.env.android import AndroidEnv
from antrap_gym.env.protocols import STRICT, ProtocolName
from antrap_gym.env.taxonomy import MIXED, SUBCATEGORIES, named_arguments, trap_name, wrapper_class
from antrap_gym.env.trap import TRAP_BUDGET_FACTOR, Trap
from antrap_gym.env.variants import VARIANTS
from antrap_gym.errors import ConfigError, short_repr, unknown_name_error
from antrap_gym.observations import Observation
from antrap_gym.options import parse_yaml
from antrap_gym.sim.tasks.judging import Judge
from antrap_gym.sim.tasks.task import EMULATOR

CLEAN = "none"
_ALL = "all"
_KEYS = ("name", "traps", "variant")

Entry = tuple[str, dict[str, Any]]
"""A trap's name and arguments."""


@dataclass(frozen=True)
class Condition:
    name: str
    traps: tuple[Entry, ...] = ()
    variant: str = field(default="", repr=False)

    def make_env(
        self,
        *,
        pixels: bool,
        trap_seed: int,
        device: str | Device = PHONE,
        protocol: ProtocolName = STRICT,
        writer: Callable[[str, int], str] | None = None,
        judge: Judge | None = None,
    ) -> gym.Env[Observation, Any]:
        """The clean condition gets the traps' extended budget."""
        factor, variant = 1.0 if self.traps else TRAP_BUDGET_FACTOR, self.variant or None
        env: gym.Env[Observation, Any] = AndroidEnv(
            device=device, pixels=pixels, budget_factor=factor, judge=judge, variant=variant, protocol=protocol
        )
        written = {"external_interruption": {"writer": writer}} if writer else {}
        for name, arguments in self.traps:
            given = {"trap_seed": trap_seed, **written.get(name, {}), **arguments}
            if name == MIXED:
                members = [{kind: {**written.get(kind, {}), **own}} for kind, own in _members(arguments)]
                given |= {"traps": members, "without": ()}
            env = wrapper_class(name)(env, **given)
        return env

    def without(self, trap: str) -> "Condition | None":
        """A copy whose plain `mixed` leaves out `trap`; None if the condition asks for it in any other way."""
        traps = []
        for name, arguments in self.traps:
            if name == MIXED and arguments.keys().isdisjoint(("traps", "weights")):
                kept = [kind for kind, _ in _members(arguments) if kind != trap]
                arguments = {**arguments, "without": [kind for kind in SUBCATEGORIES if kind not in kept]}
            if name == trap or (name == MIXED and trap in dict(_members(arguments))):
                return None
            traps.append((name, arguments))
        return replace(self, traps=tuple(traps))

    def varied(self, variant: str) -> "Condition":
        if self.variant:
            raise ConfigError(
                f"the condition {self.name} has a variant already, so it cannot be crossed with {variant}"
            )
        return Condition(variant if self.name == CLEAN else f"{self.name}+{variant}", self.traps, variant)

    def unfit(self, tasks: Sequence[str]) -> list[str]:
        """The tasks that lack this variant's wording."""
        worded = set(worded_tasks() if self.variant in WORDINGS else tasks)
        return [task for task in tasks if task not in worded]

    def check_fit(self, tasks: Sequence[str]) -> None:
        if unfit := self.unfit(tasks):
            raise ConfigError(
                f"the variant {self.variant} is not written for {short_repr(unfit, 200)}; choose other tasks"
            )

    def _possible(self) -> list[Trap]:
        return [trap for name, arguments in self.traps for trap, weight in _weighted(arguments, name) if weight]

    @property
    def kinds(self) -> set[str]:
        """The traps that can fire under it."""
        return {trap.name for trap in self._possible()}

    @property
    def popup_texts(self) -> set[str]:
        """The splits of the pop-up texts that it can show."""
        return {vars(trap)["texts"] for trap in self._possible() if trap.name == "external_interruption"}

    @property
    def mixture(self) -> dict[str, float]:
        """The share of each subcategory that its `mixed` can draw. Empty unless it has exactly one `mixed`."""
        mixed = [arguments for name, arguments in self.traps if name == MIXED]
        weighted = [(trap.name, weight) for trap, weight in _weighted(mixed[0])] if len(mixed) == 1 else []
        total = sum(weight for _, weight in weighted)
        return {kind: sum(w for k, w in weighted if k == kind) / total for kind, weight in weighted if weight}

    def drawing(self, kind: str) -> "Condition":
        """A copy whose `mixed` always draws this subcategory."""

        def narrowed(mixed: dict[str, Any]) -> dict[str, Any]:
            return {**mixed, "weights": [weight * (trap.name == kind) for trap, weight in _weighted(mixed)]}

        return replace(self, traps=tuple((name, narrowed(own) if name == MIXED else own) for name, own in self.traps))

    def given(self, key: str, value: object) -> "Condition | None":
        """A copy with this argument for each trap that takes it, also within `mixed`; None if none does."""

        def takers(traps: Sequence[Entry], options: Callable[[Any], Collection[str]]) -> list[int]:
            if any(key in own for _, own in traps):
                raise ConfigError(f"the condition {self.name} gives {key} itself")
            return [number for number, (name, _) in enumerate(traps) if key in options(wrapper_class(name))]

        traps, taken = list(self.traps), takers(self.traps, lambda wrapper: wrapper.option_names())
        changed = bool(taken)
        for number, (name, arguments) in enumerate(self.traps):
            members = _members(arguments) if name == MIXED else []
            if number in taken:
                traps[number] = name, {**arguments, key: value}
            elif inside := takers(members, lambda wrapper: wrapper.Effect.model_fields):
                listed = [{kind: own | ({key: value} if n in inside else {})} for n, (kind, own) in enumerate(members)]
                traps[number], changed = (name, {**arguments, "traps": listed, "without": []}), True
        return parse_condition(replace(self, traps=tuple(traps)).to_json()) if changed else None

    def to_json(self) -> dict[str, Any]:
        """The form that `parse_condition` reads back."""
        form = {"variant": self.variant} if self.variant else {}
        return {"name": self.name, "traps": [{name: arguments} for name, arguments in self.traps], **form}


def _members(mixed: Mapping[str, Any]) -> list[Entry]:
    """The traps from which `mixed` draws, given its arguments."""
    chosen = {key: mixed[key] for key in mixed.keys() & {"traps", "without"}}
    return list(wrapper_class(MIXED).Effect.parse(chosen, "Mixed").members)


def _weighted(arguments: Mapping[str, Any], name: str = MIXED) -> list[tuple[Trap, float]]:
    plan = wrapper_class(name)(AndroidEnv(), **arguments).plan
    return list(zip(plan.traps, plan.weights, strict=True))


def reads_elements(conditions: Iterable[Condition], tasks: Iterable[str]) -> bool:
    """Whether a trap reads the element tree, or a task's verdict may depend on what the screens showed.

    It is decided for a whole run, so that a clean episode's steps take as long as a trapped one's.
    """
    kinds = {kind for condition in conditions for kind in condition.kinds}
    return any(wrapper_class(kind).Effect.reads_elements for kind in kinds) or any(
        task.satisfied or task.judged or EMULATOR not in task.devices for task in map(find_task, tasks)
    )


def parse_condition(written: object) -> Condition:
    """Read one condition, and check its traps' arguments.

    >>> [parse_condition(c).name for c in ("None", "loop+Mixed", {"loop": {"repeats": 2}}, "dark+loop")]
    ['none', 'loop+mixed', 'loop(repeats=2)', 'loop+dark']
    >>> parse_condition({"name": "far", "traps": [{"grounding_error": {"offset": [60, 120]}}]})
    Condition(name='far', traps=(('grounding_error', {'offset': [60, 120]}),))
    """
    name, entries, variants = None, written, []
    if isinstance(written, Mapping) and ("traps" in written or "variant" in written):
        for key in written:
            if key not in _KEYS:
                raise unknown_name_error("key of a condition", key, _KEYS)
        name, entries = written.get("name"), written.get("traps", [])
        if (given := written.get("variant")) is not None:
            if str(given).strip().casefold() not in VARIANTS:
                raise unknown_name_error("variant", given, VARIANTS)
            variants.append(given.strip().casefold())
    if isinstance(entries, str):
        is_clean = "+" not in entries and trap_name(entries, (CLEAN, *VARIANTS)) == CLEAN
        entries = [] if is_clean else entries.split("+")
    listed = entries if isinstance(entries, list | tuple) else [entries]
    listed = [trap_name(entry, VARIANTS) if isinstance(entry, str) else entry for entry in listed]
    if len(variants := variants + [entry for entry in listed if entry in VARIANTS]) > 1:
        raise ConfigError(f"a condition has at most one variant, not {' and '.join(variants)}")
    traps, variant = tuple(named_arguments(entry) for entry in listed if entry not in VARIANTS), "".join(variants)
    Condition("", traps, variant).make_env(pixels=False, trap_seed=0, protocol="paper")
    plain = "+".join([*(_describe(*trap) for trap in traps), *variants]) or CLEAN
    if name is None:
        return Condition(plain, traps, variant)
    if not isinstance(name, str) or not name.isprintable() or not name.strip():
        raise ConfigError(f"a condition's name must be one line of text, not {short_repr(name)}")
    # These names are the columns of the paper's table, so nothing else may pass for them.
    bare = "+".join([*(trap for trap, _ in traps), *variants]) or CLEAN
    if name in (CLEAN, MIXED, *SUBCATEGORIES, *VARIANTS) and name != bare:
        raise ConfigError(f"the condition {plain} cannot be named {name}: that name has a meaning of its own")
    return Condition(name, traps, variant)


def _describe(name: str, arguments: Mapping[str, Any]) -> str:
    values = (
        v if isinstance(v, str) else json.dumps(v, separators=(",", ":"), default=str) for v in arguments.values()
    )
    listed = ",".join(sorted(f"{key}={value}" for key, value in zip(arguments, values, strict=True)))
    return f"{name}({listed})" if listed else name


def parse_conditions(written: object) -> list[Condition]:
    """Read one condition, a list, or the inside of a YAML list. `all` is the clean one and the paper's ten."""
    entries = parse_yaml(f"[{written}]", "the list of traps") if isinstance(written, str) else written
    entries = [entries] if isinstance(entries, Mapping) and entries else entries
    if not isinstance(entries, list | tuple) or not entries:
        raise ConfigError(f"name at least one condition, such as {CLEAN}, loop or {_ALL}")
    conditions: dict[str, Condition] = {}
    for entry in entries:
        is_all = isinstance(entry, str) and "+" not in entry and trap_name(entry, (_ALL, CLEAN, *VARIANTS)) == _ALL
        for condition in map(parse_condition, (CLEAN, *SUBCATEGORIES) if is_all else [entry]):
            if conditions.setdefault(condition.name, condition) != condition:
                raise ConfigError(f"two different conditions are named {condition.name}")
    return list(conditions.values())


def given_to_any(conditions: Sequence[Condition], key: str, value: object) -> list[Condition] | None:
    """The conditions, with this argument for each trap that takes it; None if none does."""
    changed = [condition.given(key, value) for condition in conditions]
    return [new or old for new, old in zip(changed, conditions, strict=True)] if any(changed) else None


def drawn_condition(conditions: Iterable[Condition], name: str, kind: str) -> Condition:
    """The condition of this name. If a `kind` was drawn for its `mixed`, that is all that it draws."""
    condition = next(condition for condition in conditions if condition.name == name)
    return condition.drawing(kind) if kind else condition


def crossed(conditions: Sequence[Condition], variants: Sequence[str]) -> list[Condition]:
    """The conditions as they are, and then again in each variant."""
    every = [*conditions, *(condition.varied(variant) for variant in variants for condition in conditions)]
    names = [condition.name for condition in every]
    if twice := next((name for name in names if names.count(name) > 1), None) if variants else None:
        raise ConfigError(f"two different conditions are named {twice}")
    return every
