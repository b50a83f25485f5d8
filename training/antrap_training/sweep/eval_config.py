"""A sweep's `test` section: the keys of `antrap eval`, the same for every cell."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

from antrap_gym.catalog.devices import PHONE
from antrap_gym.catalog.pool import check_erasing_is_named
from antrap_gym.catalog.suites import check_suite, find_task, select_tasks, suite_of
from antrap_gym.conditions.condition import Condition, crossed, given_to_any, parse_conditions
from antrap_gym.conditions.held_out import TASK_SEED
from antrap_gym.env.taxonomy import wrapper_class
from antrap_gym.errors import ConfigError, short_repr, unknown_name_error
from antrap_gym.evaluation.config import MODEL_KEYS, EvalConfig
from antrap_gym.evaluation.runner import MAX_EPISODES
from antrap_gym.options import read_text
from antrap_gym.sim.generated import GENERATED
from antrap_training.experiment import Experiment
from antrap_training.mix import Mix
from antrap_training.sweep.cells import UNNAMED_TEST_PROTOCOL
from antrap_training.verl.experiment import VerlExperiment

_SET_BY_THE_SWEEP = (
    "agent",
    "agent_args",
    "agent_command",
    "agent_looks",
    "name",
    "published",
    "out",
    "shard",
    "model",
    "base_url",
    "accept_changes",
)
_FREE = {
    *("workers", "erase_data", "frames", "device"),
    *("timeout", "retries", "backoff", "api_key_env", "allow_unreadable"),
}


def in_order(arguments: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """The trap arguments, with those that choose the traps of `mixed` first, so that the others apply to them."""
    return sorted(arguments.items(), key=lambda argument: argument[0] not in ("traps", "without"))


def taken_by_none(key: str, conditions: Sequence[Condition | Mix]) -> ConfigError:
    kinds = sorted({kind for condition in conditions for kind in (*condition.kinds, *dict(condition.traps))})
    names = (name for kind in kinds for name in wrapper_class(kind).option_names())
    return unknown_name_error("argument of these traps", key, names)


def with_arguments(conditions: Sequence[Condition], arguments: object) -> list[Condition]:
    """The conditions under their own names, with each argument given to every trap that takes it."""
    if not isinstance(arguments, Mapping):
        raise ConfigError(f"write trap arguments as {{name: value}}, not {short_repr(arguments)}")
    for key, value in in_order(arguments):
        if not (changed := given_to_any(conditions, key, value)):
            raise taken_by_none(key, conditions)
        conditions = changed
    return list(conditions)


def _check_agent(settings: EvalConfig, experiment: Experiment) -> None:
    """Check the agent's settings as a cell's test will, as far as that needs no model."""
    own = None
    if isinstance(experiment, VerlExperiment):
        dialect = experiment.prompting.dialect
        own = settings.service(dialect, "model", "http://127.0.0.1")
        settings.prompting(dialect, None)
    elif unused := next(iter(settings.given(MODEL_KEYS - {"temperature"})), None):
        raise ConfigError(f"{unused} is for a served model; put it under when.verl.test")
    settings.popup_service(own)


def _usual_tasks(experiment: Experiment, suite_is_given: bool) -> dict[str, Any]:
    """What is held out, if anything is: tasks, and the generated tasks on each held-out subject.

    In another suite than the experiment's, those are the tasks of the same names.
    """
    suites = [f"{GENERATED}.{subject}" for subject in experiment.generated.held_out_subjects]
    tasks = [*experiment.held_out_tasks, *(f"{suite}/*" for suite in suites)] or experiment.tasks
    patterns = [("" if suite_is_given else f"{suite_of(task)}/") + task.rpartition("/")[2] for task in tasks]
    return {"suite": ",".join([experiment.suite, *suites]), "tasks": patterns}


def resolve(written: Mapping[str, Any], experiment: Experiment) -> tuple[dict[str, Any], str]:
    """The settings with their tasks and conditions spelt out, and a key that changes when their results would."""
    if taken := next((key for key in _SET_BY_THE_SWEEP if key in written), None):
        raise ConfigError(f"{taken} is set by the sweep, for each cell")
    usual = _usual_tasks(experiment, "suite" in written)
    usual |= experiment.model_dump(include={"device", "erase_data"})
    given = usual | dict(written)
    arguments = given.pop("trap_arguments", {})
    settings = EvalConfig.parse(given, "")
    if judging := next((key for key in written if key.startswith("judge_") or key == "rules_only"), None):
        raise ConfigError(f"a sweep has no judge, so it takes no {judging}; use antrap eval on what it has trained")
    _check_agent(settings, experiment)
    check_suite(settings.suite, settings.device)
    check_erasing_is_named(settings.device, settings.erase_data)
    if isinstance(experiment, VerlExperiment):
        check_erasing_is_named(experiment.device, experiment.erase_data)
    tasks = select_tasks(settings.tasks, settings.suite, device=settings.device)
    conditions = crossed(with_arguments(parse_conditions(settings.traps), arguments), settings.variants)
    if judged := [task for task in tasks if find_task(task).judged]:
        raise ConfigError(f"a sweep has no judge, and one is needed for {short_repr(judged, 200)}; choose other tasks")
    for condition in conditions:
        # Its tables average over conditions, so all must have the same tasks.
        condition.check_fit(tasks)
    if settings.variants:
        settings = settings.model_copy(update={"variants": ()})  # They are among the conditions now.
    if (total := len(tasks) * len(conditions) * settings.instances * settings.attempts) > MAX_EPISODES:
        raise ConfigError(f"instances: that is {total:,} episodes; a run holds at most {MAX_EPISODES:,}")
    spelt = {"tasks": tasks, "traps": [condition.to_json() for condition in conditions]}
    named = {} if settings.protocol == UNNAMED_TEST_PROTOCOL else {"protocol": settings.protocol}
    identity = [
        settings.model_dump(mode="json", exclude={*_FREE, *spelt, "protocol"}, exclude_defaults=True) | spelt | named,
        [find_task(task).version for task in tasks],
        settings.device == PHONE,
        settings.prompt_file and read_text(settings.prompt_file),
    ]
    key = sha256(json.dumps(identity, sort_keys=True, default=str).encode()).hexdigest()[:8]
    return settings.model_dump(mode="json", exclude_unset=True) | spelt | {"protocol": settings.protocol}, key


def check_unseen(test: Mapping[str, Any], experiment: Experiment) -> None:
    seeds, kept = EvalConfig.parse(test, "eval").seeds, range(TASK_SEED, TASK_SEED + experiment.held_out)
    if seeds[0] not in kept or seeds[-1] not in kept:
        raise ConfigError(
            f"seed and instances give the seeds {seeds[0]} to {seeds[-1]}, but training keeps clear only of"
            f" {kept[0]} to {kept[-1]}; raise train.held_out"
        )
