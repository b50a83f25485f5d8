"""Tasks grouped by capability level, by category and by novelty, for a report's breakdowns."""

from collections.abc import Mapping

from antrap_gym.catalog.android_world.venus import SUITES as VENUS_SUITES
from antrap_gym.catalog.capabilities import Levels
from antrap_gym.conditions.held_out import NOVELTIES
from antrap_gym.runs.records import RunHeader

_BANDS = {"1": (1,), "2": (2,), "3": (3,), "4": (4,), "1-2": (1, 2), "3-4": (3, 4)}

Groups = Mapping[str, frozenset[str]]


def levels_note(suite: str) -> str:
    source = "those that the tasks' authors gave" if suite in VENUS_SUITES else "model-labelled"
    return f"The levels are {source}, on VenusBench-Mobile's five scales."


def grouped(header: RunHeader) -> dict[str, Groups]:
    """The run's tasks by level, such as "memory 3-4", by category and by novelty. No group is empty."""
    tasks = frozenset(header["config"]["tasks"])
    levels, categories = header.get("task_levels", {}), header.get("task_categories", {})
    by_level = {
        f"{dimension} {band}": tasks.intersection(task for task, own in levels.items() if own[number] in members)
        for number, dimension in enumerate(Levels._fields)
        for band, members in _BANDS.items()
    }
    by_category = {
        name: tasks.intersection(task for task, own in categories.items() if own == name)
        for name in sorted({*categories.values()})
    }
    novelties = header.get("task_novelties", {})
    by_novelty = {name: tasks.intersection(t for t, own in novelties.items() if own == name) for name in NOVELTIES}
    kinds = {"level": by_level, "category": by_category, "novelty": by_novelty}
    return {kind: {name: members for name, members in groups.items() if members} for kind, groups in kinds.items()}
