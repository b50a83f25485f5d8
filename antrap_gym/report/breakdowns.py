"""Tasks grouped by capability level and by category, for a report's breakdowns."""

from collections.abc import Mapping, Sequence

from antrap_gym.catalog.android_world.venus import SUITES as VENUS_SUITES
from antrap_gym.catalog.capabilities import Levels, levels
from antrap_gym.catalog.suites import category_of
from antrap_gym.errors import ConfigError
from antrap_gym.runs.files import HEADER, Record

_BANDS = {"1": (1,), "2": (2,), "3": (3,), "4": (4,), "1-2": (1, 2), "3-4": (3, 4)}

Groups = Mapping[str, frozenset[str]]


def levels_note(suite: str) -> str:
    source = "those that the tasks' authors gave" if suite in VENUS_SUITES else "model-labelled"
    return f"The levels are {source}, on VenusBench-Mobile's five scales."


def labels(tasks: Sequence[str]) -> Record:
    """For a run's header, so that its report needs no suite to be installed."""
    return {
        "task_levels": {task: list(found) for task in tasks if (found := levels(task))},
        "task_categories": {task: name for task in tasks if (name := category_of(task))},
    }


def grouped(header: Record) -> dict[str, Groups]:
    """The tasks of each level, such as "memory 3-4", and of each category. No group is empty.

    For a run that recorded no labels, today's are looked up.
    """
    known = header if "task_levels" in header else labels(header["config"]["tasks"])
    try:
        own = {task: Levels(*found) for task, found in known["task_levels"].items()}
        by_level = {
            f"{dimension} {band}": frozenset(task for task in own if getattr(own[task], dimension) in members)
            for dimension in Levels._fields
            for band, members in _BANDS.items()
        }
        of = known["task_categories"]
        by_category = {str(name): frozenset(task for task in of if of[task] == name) for name in sorted({*of.values()})}
    except (LookupError, TypeError, AttributeError) as error:
        raise ConfigError(f"the labels of the tasks in {HEADER} are damaged: {error!r}") from None
    return {"level": {name: tasks for name, tasks in by_level.items() if tasks}, "category": by_category}
