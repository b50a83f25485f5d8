"""Named sets of tasks, and finding tasks by name or pattern."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache, partial
from itertools import chain
from typing import Annotated, Protocol

from pydantic import BeforeValidator

from antrap_gym.catalog import plugins
from antrap_gym.catalog.android_world import tasks as android_world
from antrap_gym.catalog.android_world import venus
from antrap_gym.catalog.installed import TASKS, categories
from antrap_gym.data import table
from antrap_gym.errors import ConfigError, unknown_name_error
from antrap_gym.sim.generated import GENERATED
from antrap_gym.sim.tasks.task import EMULATOR, PHONE, BuiltinTask, Task, TaskList

_log = logging.getLogger(__name__)

DEFAULT_SUITE = "builtin"
USER_CENTRIC = "user_centric"
_PAPER = "antrap236"


def paper_names(part: str | None = None) -> list[str]:
    """The task names of the paper's suite, or of its part "android_world" or "added", without prefix."""
    parts = table(android_world.__package__, f"{_PAPER}.yaml")
    return sorted(name for key in ([part] if part else parts) for name in parts[key])


class Suite(Protocol):
    needs_adb: bool

    def names(self) -> list[str]:
        """Its installed tasks, in alphabetical order."""

    def find(self, name: str) -> Task: ...

    def can_score(self, name: str) -> bool:
        """Whether the task can be scored. If not, `find` raises with the reason."""
        return True

    def completeness(self) -> str:
        """How much of the suite was found, if that depends on what is installed."""
        return ""


class _BuiltinSuite(Suite):
    needs_adb = False

    def __init__(self, tasks: Iterable[BuiltinTask], prefix: str = "") -> None:
        self.tasks: dict[str, BuiltinTask] = {}
        for task in sorted(tasks, key=lambda task: task.name):
            if (name := prefix + task.name) in self.tasks:
                raise ConfigError(f"two tasks are named {name}")
            self.tasks[name] = replace(task, name=name) if prefix else task

    def names(self) -> list[str]:
        return list(self.tasks)

    def find(self, name: str) -> Task:
        if name not in self.tasks:
            raise unknown_name_error("task", name, self.tasks)
        return self.tasks[name]


@dataclass
class _AndroidWorldSuite(Suite):
    name: str
    needs_adb = True

    def names(self) -> list[str]:
        wanted = {android_world.PREFIX + name for name in paper_names()}
        return sorted(name for name in android_world.installed_names() if self.name != _PAPER or name in wanted)

    def find(self, name: str) -> Task:
        if name not in android_world.installed_names():
            raise unknown_name_error("task", name, android_world.installed_names())
        return android_world.AndroidWorldTask(name)

    def completeness(self) -> str:
        found = len(self.names())
        if self.name == _PAPER:
            return f"found {found} of the {len(paper_names())} tasks that the paper's code registers"
        return f"found {found} of its {whole} tasks" if found < (whole := len(paper_names(self.name))) else ""


@dataclass
class _VenusSuite(Suite):
    name: str
    needs_adb = True

    def names(self) -> list[str]:
        return venus.names(self.name)

    def find(self, name: str) -> Task:
        return venus.find(name)

    def can_score(self, name: str) -> bool:
        return not venus.refusal(name)

    def completeness(self) -> str:
        return f"{len(task_names(self.name))} of the fork's {len(self.names())} tasks can be scored"


@dataclass
class _JoinedSuite(Suite):
    parts: Sequence[Suite]

    def __post_init__(self) -> None:
        self.needs_adb = any(part.needs_adb for part in self.parts)

    def names(self) -> list[str]:
        return sorted({name for part in self.parts for name in part.names()})

    def find(self, name: str) -> Task:
        return find_task(name)

    def can_score(self, name: str) -> bool:
        return find_suite(suite_of(name)).can_score(name)

    def completeness(self) -> str:
        return "; ".join(filter(None, (part.completeness() for part in self.parts)))


@cache
def _generated(subject: str = "") -> Suite:
    # Imported here, so that a program that uses only the built-in suite starts sooner.
    from antrap_gym.sim.generated import questions
    from antrap_gym.sim.generated import tasks as changes
    from antrap_gym.sim.generated.instances import GeneratedTask
    from antrap_gym.sim.generated.schema import subjects

    if subject and subject not in subjects():
        raise unknown_name_error("subject", subject, subjects())
    tasks = (GeneratedTask(**vars(task), subject=subject) for task in (*changes.TASKS, *questions.TASKS))
    return _BuiltinSuite(tasks, f"{GENERATED}.{subject}/" if subject else f"{GENERATED}/")


_DEFAULT = _BuiltinSuite(TASKS)
_OURS: dict[str, Callable[[], Suite]] = {
    DEFAULT_SUITE: lambda: _DEFAULT,
    USER_CENTRIC: cache(lambda: _BuiltinSuite(chain(*categories().values()), f"{USER_CENTRIC}/")),
    GENERATED: _generated,
    **{name: partial(_AndroidWorldSuite, name) for name in ("android_world", _PAPER)},
    **{name: partial(_VenusSuite, name) for name in venus.SUITES},
}


@cache
def _of_package(name: str) -> Suite:
    others = plugins.registered("suite", tuple(_OURS))
    if name not in others:
        raise unknown_name_error("suite", name, (*_OURS, *others))
    if not isinstance(tasks := plugins.load("suite", others[name]), TaskList) or not tasks:
        raise ConfigError(f"{others[name][0].value} must be a TaskList with at least one task")
    return _BuiltinSuite(tasks, f"{name}/")


def find_suite(name: object) -> Suite:
    """A suite, or several with commas between. `generated.pets` is the generated suite on that one subject."""
    if not isinstance(name, str):
        raise unknown_name_error("suite", name, _OURS)
    if "," in name:
        return _JoinedSuite([find_suite(part.strip()) for part in name.split(",")])
    if name in _OURS:
        return _OURS[name]()
    family, _, subject = name.partition(".")
    return _generated(subject) if family == GENERATED and subject else _of_package(name)


def _joined(names: object) -> object:
    listed = names.split(",") if isinstance(names, str) else names
    if not isinstance(listed, list | tuple) or not all(isinstance(name, str) for name in listed):
        return names
    return ",".join(dict.fromkeys(name.strip() for name in listed))


SuiteNames = Annotated[str, BeforeValidator(_joined)]
"""The type of an option that takes a suite or a list of them. A list becomes one text with commas."""


def suite_of(task: str) -> str:
    return task.rpartition("/")[0] or DEFAULT_SUITE


def category_of(name: str) -> str:
    """The category of a user-centred or VenusBench-Mobile task, or the fixed subject of a generated one; else empty."""
    if name.startswith(f"{GENERATED}."):
        return suite_of(name).partition(".")[2]
    if suite_of(name) == USER_CENTRIC:
        return next((c for c, tasks in categories().items() if name in (f"{USER_CENTRIC}/{t.name}" for t in tasks)), "")
    return venus.category_of(name)


def task_names(suite: str = DEFAULT_SUITE) -> list[str]:
    """The names of a suite's tasks, in alphabetical order. A bridged suite lists only those that can run.

    >>> "SystemWifiTurnOn" in task_names()
    True
    """
    found = find_suite(suite)
    return list(filter(found.can_score, found.names()))


def unsolved_names() -> list[str]:
    """The built-in tasks whose goal does not hold from the start."""
    return [name for name, task in _DEFAULT.tasks.items() if not task.satisfied]


def find_task(name: object) -> Task:
    if not isinstance(name, str):
        raise unknown_name_error("task", name, _DEFAULT.tasks)
    return find_suite(suite_of(name)).find(name)


def check_suite(suite: str, device: str) -> None:
    if device == PHONE and find_suite(suite).needs_adb:
        raise ConfigError(f"the suite {suite} runs through adb: give a device, such as adb:all")


def select_tasks(
    patterns: str | Iterable[str], suite: str = DEFAULT_SUITE, *, device: str = PHONE, training: bool = False
) -> list[str]:
    """The tasks that match names or shell patterns, in any letter case. Each pattern must match something.

    Among several suites, a pattern such as `builtin/*` keeps to one.
    A pattern skips the tasks that an emulator cannot run, unless `device` is the built-in phone; and for
    `training`, those that are satisfied from the start or need a judge.
    """
    names, can_score = find_suite(suite).names(), find_suite(suite).can_score
    chosen, matched = set[str](), set[str]()
    for pattern in patterns.split(",") if isinstance(patterns, str) else patterns:
        prefix, _, shape = pattern.strip().casefold().rpartition("/")
        shape, within = "*" if shape == "all" else shape, (n for n in names if prefix in ("", suite_of(n).casefold()))
        if not (found := [name for name in within if fnmatchcase(name.rpartition("/")[2].casefold(), shape)]):
            raise unknown_name_error("task", pattern, names)
        found = list(filter(can_score, found)) or [find_task(found[0]).name]  # That raises with the reason.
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
