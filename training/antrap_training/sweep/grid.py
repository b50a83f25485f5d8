"""Expand a sweep file into its cells, and check them all before anything is trained."""

import re
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from copy import deepcopy
from functools import partial
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import Any, Literal

from antrap_gym.conditions.condition import CLEAN, Condition, parse_condition
from antrap_gym.errors import ConfigError, short_repr
from antrap_gym.options import read_yaml
from antrap_training.demos.folder import read_conditions
from antrap_training.experiment import Experiment
from antrap_training.mix import Mix
from antrap_training.run import check_functions, parse_experiment, put, read_override
from antrap_training.sweep import eval_config
from antrap_training.sweep.cells import BASE, Cell, SweepPlan
from antrap_training.sweep.config import TRAP, SweepFile, as_text, rows, under
from antrap_training.verl.experiment import VerlExperiment

_AFTER_THE_BASE = (TRAP, "reward", "corrections", "grpo.", "store_rollouts", "verl.")


def _merged(values: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    both = {key for key in over if isinstance(over[key], dict) and isinstance(values.get(key), dict)}
    return {**values, **over, **{key: _merged(values[key], over[key]) for key in both}}


def label(condition: str, settings: Mapping[str, Any]) -> str:
    return ", ".join([condition, *(f"{key.removeprefix(TRAP)}={as_text(value)}" for key, value in settings.items())])


def _folder_name(condition: str, settings: Mapping[str, Any], seed: int) -> str:
    text = label(condition, settings).replace(", ", ",")
    safe = re.sub(r"[^a-z0-9_.=,+-]+", "-", text).strip("-.")[:80]
    return f"{safe}{'' if safe == text else '-' + sha256(ascii(text).encode()).hexdigest()[:6]},seed={seed}"


def _experiment(sweep: SweepFile, trap: Condition | Mix, settings: Mapping[str, Any], seed: int) -> Experiment:
    values = deepcopy(sweep.train)
    for key, value in settings.items():
        if not key.startswith(TRAP):
            put(values, key, deepcopy(value))
    if isinstance(imitation := values.get("imitation"), dict) and "trap" in imitation:
        # Or the demonstrations would show what `texts: train` keeps for the test.
        with under("imitation.trap"):
            shown = parse_condition(imitation["trap"])
            for key, value in eval_config.in_order(sweep.trap_arguments):
                shown = shown.given(key, value) or shown
        imitation["trap"] = shown.to_json()
    owner = "train" + "".join(f", with settings.{key}" for key in sweep.settings if not key.startswith(TRAP))
    own = {"trainer": sweep.trainer, "mix" if isinstance(trap, Mix) else "trap": trap.to_json(), "seed": seed}
    return parse_experiment(values | own, owner)


def _check_popups(sweep: SweepFile, experiment: Experiment) -> None:
    """A folder of demonstrations was recorded beforehand, so `trap_arguments` cannot change its pop-ups."""
    imitation, wanted = vars(experiment)["imitation"], sweep.trap_arguments.get("texts", "all")
    if not imitation or not imitation.demos or wanted == "all":
        return
    if others := {texts for shown in read_conditions(imitation.demos) for texts in shown.popup_texts} - {wanted}:
        raise ConfigError(
            f"{imitation.demos} shows pop-ups with texts: {min(others)}, and trap_arguments has texts: {wanted};"
            f" record it with antrap demos --texts {wanted}"
        )


def _values(experiment: Experiment) -> dict[str, Any]:
    return experiment.model_dump(mode="json", exclude_unset=True) | {"protocol": experiment.protocol}


def _expand(sweep: SweepFile, name: str) -> SweepPlan:
    bases, trained = dict[str, Cell](), dict[str, Cell]()
    test: tuple[dict[str, Any], str] | None = None
    for (row, condition, settings, keys), seed in product(rows(sweep), sweep.seeds):
        with under(f"rows.{row}") if keys else nullcontext():
            check_functions(experiment := _experiment(sweep, condition, settings | keys, seed))
            _check_popups(sweep, experiment)
        with under("test"):
            test = test or eval_config.resolve(sweep.test, experiment)
            eval_config.check_unseen(test[0], experiment)
        before = {key: value for key, value in (settings | keys).items() if not key.startswith(_AFTER_THE_BASE)}
        # A model that is given is the same under every seed. One that is made here, by imitation, is not.
        given = isinstance(experiment, VerlExperiment) and not experiment.first_imitates
        base_seed = sweep.seeds[0] if given else seed
        start = _values(_experiment(sweep, Condition(CLEAN), before, base_seed))
        if sweep.trainer == "local":
            start = {k: v for k, v in start.items() if not k.startswith(_AFTER_THE_BASE)} | {"grpo": {"iterations": 0}}
        base = _folder_name(BASE, before, base_seed)
        new_cell = partial(Cell, base=base, base_experiment=start, test=test[0], test_key=test[1], server=sweep.server)
        bases[base] = new_cell(name=base, condition=BASE, kinds=(), settings=before, seed=base_seed, experiment=start)
        own: dict[str, Any] = {"condition": row, "kinds": sorted(condition.kinds), "experiment": _values(experiment)}
        cell = new_cell(name=_folder_name(row, settings, seed), settings=settings, seed=seed, **own)
        trained[cell.name] = cell
    chosen = sweep.model_dump(mode="json", include={"trainer", "metric", "reference", "settings"})
    return SweepPlan(name=name, cells=(*bases.values(), *trained.values()), **chosen)


def _overridden(values: Mapping[str, Any], overrides: Sequence[str]) -> dict[str, Any]:
    values = deepcopy(dict(values))
    for name, value in map(read_override, overrides):
        section, _, key = name.partition(".")
        inside = values.setdefault(section, {}) if key else None
        if section == "settings" and isinstance(inside, dict):
            inside[key] = value
        elif isinstance(inside, dict):
            put(inside, key, value)
        else:
            put(values, name, value)
    return values


def load_sweep(path: Path, overrides: Sequence[str] = ()) -> SweepPlan:
    """The plan of a sweep file. Overrides such as `trainer=verl` or `train.grpo.iterations=5` win over the file."""
    written = read_yaml(path)
    chosen = SweepFile.parse(_overridden(written, overrides), str(path))

    def plan(trainer: Literal["local", "verl"], changes: Sequence[str]) -> SweepPlan:
        if nested := chosen.when.get(trainer, {}).keys() & {"trainer", "when"}:
            raise ConfigError(f"when.{trainer} cannot hold {short_repr(min(nested))}")
        values = _overridden(_merged(written, chosen.when.get(trainer, {})), changes) | {"trainer": trainer}
        return _expand(SweepFile.parse(values, f"when.{trainer}"), path.stem)

    with under(str(path)):
        result = plan(chosen.trainer, overrides)
        for other in chosen.when.keys() - {chosen.trainer}:
            with under(f"with trainer {other}"):
                plan(other, ())
    return result
