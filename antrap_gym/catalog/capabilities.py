"""What each task demands on VenusBench-Mobile's five scales. The rubric is in capabilities.yaml."""

from typing import NamedTuple

from antrap_gym.catalog.android_world import venus
from antrap_gym.catalog.android_world.tasks import PREFIX
from antrap_gym.catalog.suites import paper_names
from antrap_gym.data import table

__all__ = ["Levels", "levels"]


class Levels(NamedTuple):
    """A task's capability levels, 1 to 4. Model-labelled, except that VenusBench-Mobile's tasks have its authors'."""

    perception: int
    understanding: int
    decision: int
    action: int
    memory: int


def levels(task_name: str) -> Levels | None:
    """A task's levels, or None. An AndroidWorld task takes those of its built-in counterpart.

    >>> levels("MarkorMergeNotes")
    Levels(perception=1, understanding=2, decision=2, action=2, memory=3)
    """
    if task_name.startswith(venus.PREFIX):
        return Levels(*theirs) if (theirs := venus.levels_of(task_name)) else None
    name = task_name.removeprefix(PREFIX)
    # The paper's fork adds tasks of its own, and one that happens to share a name with ours is no counterpart.
    if name != task_name and name not in paper_names("android_world"):
        return None
    labels = table(__package__, "capabilities.yaml").get(name)
    return Levels(*labels) if labels else None
