"""Named sets of tasks, and finding tasks by name or pattern."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache
from itertools import chain

from antrap_gym.catalog import plugins
from antrap_gym.catalog.android_world import tasks as android_world
from antrap_gym.catalog.android_world import venus
from antrap_gym.catalog.installed import CATEGORIES, TASKS
from antrap_gym.data import table
from antrap_gym.errors import ConfigError, unknown_name_error
from antrap_gym.sim.tasks.task import EMULATOR, PHONE, BuiltinTask, Task, TaskList

_log = logging.getLogger(__name__)

DEFAULT_SUITE = "builtin"
USER_CENTRIC = "user_centric"
BRIDGED = ("android_world", "antrap236", *venus.SUITES)
"""The suites of AndroidWorld's own tasks, and of its forks'."""

_PAPER = BRIDGED[1]
_OURS = (DEFAULT_SUITE, USER_CENTRIC, *BRIDGED)


def _by_name(tasks: Iterable[BuiltinTask]) -> dict[str, BuiltinTask]:
    found: dict[str, BuiltinTask] = {}
    for task in sorted(tasks, key=lambda task: task.name):
        if found.setdefault(task.name, task) is not task:
            raise ConfigError(f"two tasks are named {task.name}")
    return found


_TASKS = _by_name(TASKS)


def paper_names(part: str | None = None) -> list[str]:
    """Of the paper's suite, or of its part "android_world" or "added"; with no prefix."""
    parts = table(android_world.__package__, f"{_PAPER}.yaml")
    return sorted(name for key in ([part] if part else parts) for name in parts[key])


@cache
def _prefixed(suite: str) -> Mapping[str, BuiltinTask]:
    """A suite of the built-in phone other than the default one."""
    tasks = chain(*CATEGORIES.values()) if suite == USER_CENTRIC else _of_package(suite)
    return _by_name(replace(task, name=f"{suite}/{task.name}") for task in tasks)


def category_of(name: str) -> str:
    """Of a user-centred task or one of VenusBench-Mobile's own; empty for any other."""
    if name.startswith(venus.PREFIX):
        return venus.category_of(name)
    return next((c for c, tasks in CATEGORIES.items() if name in (f"{USER_CENTRIC}/{t.name}" for t in tasks)), "")


def _of_package(suite: str) -> TaskList:
    others = plugins.registered("suite", _OURS)
    if suite not in others:
        raise unknown_name_error("suite", suite, (*_OURS, *others))
    if not isinstance(tasks := plugins.load("suite", others[suite]), TaskList) or not tasks:
        raise ConfigError(f"{others[suite][0].value} must be a TaskList with at least one task")
    return tasks


def task_names(suite: str = DEFAULT_SUITE) -> list[str]:
    """The names of a suite's tasks, in alphabetical order. Of a bridged suite, those that are installed and can run.

    >>> "SystemWifiTurnOn" in task_names()
    True
    """
    if not isinstance(suite, str):
        raise unknown_name_error("suite", suite, _OURS)
    if suite not in BRIDGED:
        return list(_TASKS if suite == DEFAULT_SUITE else _prefixed(suite))
    if suite in venus.SUITES:
        return [name for name in venus.names(suite) if not venus.refusal(name)]
    wanted = {android_world.PREFIX + name for name in paper_names()}
    return sorted(name for name in android_world.installed_names() if suite != _PAPER or name in wanted)


def unsolved_names() -> list[str]:
    """The built-in tasks whose goal does not hold from the start."""
    return [name for name, task in _TASKS.items() if not task.satisfied]


def completeness(suite: str) -> str:
    """For a suite that depends on what is installed, how much of it was found."""
    if suite in venus.SUITES:
        return f"{len(task_names(suite))} of the fork's {len(venus.names(suite))} tasks can be scored"
    if suite == "android_world" and (found := len(task_names(suite))) < (whole := len(paper_names(suite))):
        return f"found {found} of its {whole} tasks"
    if suite != _PAPER:
        return ""
    return f"found {len(task_names(suite))} of the {len(paper_names())} tasks that the paper's code registers"


def find_task(name: object) -> Task:
    if not isinstance(name, str):
        raise unknown_name_error("task", name, _TASKS)
    if name.startswith(android_world.PREFIX):
        if name not in android_world.installed_names():
            raise unknown_name_error("task", name, android_world.installed_names())
        return android_world.AndroidWorldTask(name)
    if name.startswith(venus.PREFIX):
        return venus.find(name)
    suite, slash, _ = name.partition("/")
    tasks = _prefixed(suite) if slash and suite not in (DEFAULT_SUITE, *BRIDGED) else _TASKS
    if name not in tasks:
        raise unknown_name_error("task", name, tasks)
    return tasks[name]


def check_suite(suite: str, device: str) -> None:
    if device == PHONE and suite in BRIDGED:
        raise ConfigError(f"the suite {suite} runs through adb: give a device, such as adb:all")


def select_tasks(
    patterns: str | Iterable[str], suite: str = DEFAULT_SUITE, *, device: str = PHONE, training: bool = False
) -> list[str]:
    """The tasks that match names or shell patterns, in any letter case. Each pattern must match something.

    A pattern passes over the tasks that an emulator cannot run, unless `device` is the built-in phone; and for
    `training`, over those that are satisfied from the start or need a judge.
    """
    names = venus.names(suite) if suite in venus.SUITES else task_names(suite)
    chosen, matched = set[str](), set[str]()
    for pattern in patterns.split(",") if isinstance(patterns, str) else patterns:
        folded = pattern.strip().casefold().removeprefix("".join(names[0].rpartition("/")[:2]))
        shape = "*" if folded == "all" else folded
        if not (found := [name for name in names if fnmatchcase(name.rpartition("/")[2].casefold(), shape)]):
            raise unknown_name_error("task", pattern, names)
        if suite in venus.SUITES:
            # Where none is left, `find_task` raises with the reason.
            found = [name for name in found if not venus.refusal(name)] or [find_task(found[0]).name]
        if training and not (found := [name for name in found if not find_task(name).satisfied]):
            raise ConfigError(f"{pattern} is satisfied from the start, so it is kept out of training")
        if training and not (found := [name for name in found if not find_task(name).judged]):
            raise ConfigError(f"{pattern} needs a model judge, so it is kept out of training")
        matched.update(found)
        # A served phone can run them all, so a task that is asked for by name stays.
        by_name = not set(shape) & set("*?[")
        chosen.update(name for name in found if by_name or device == PHONE or EMULATOR in find_task(name).devices)
    if not chosen:
        raise ConfigError("those tasks run on the built-in phone only" if matched else "name at least one task")
    if left := len(matched - chosen):
        _log.warning("%d tasks run on the built-in phone only, and are left out", left)
    return sorted(chosen)
