"""The tasks of VenusBench-Mobile's fork of AndroidWorld, behind our `Task` interface."""

import re
import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from antrap_gym.catalog.android_world import workers
from antrap_gym.catalog.android_world.tasks import BridgedTask
from antrap_gym.catalog.android_world.venus_episode import VenusEpisode, notes
from antrap_gym.errors import ConfigError, unknown_name_error
from antrap_gym.sim.tasks.instance import TaskInstance

PREFIX = "venusbench/"
SUITES = ("venusbench", "venusbench_stability")
_WORDING = re.compile("(CHS|ENGVariation|Variation)$")


@cache
def _survey() -> dict[str, dict[str, Any]]:
    if not workers.is_venus():
        raise ConfigError(
            "VenusBench-Mobile's fork of AndroidWorld is not installed; clone it and install it with pip install -e"
            " (see docs/android-world.md)"
        )
    return {PREFIX + name: about for name, about in workers.call("survey").items()}


def names(suite: str) -> list[str]:
    """A suite's task names, refused ones included. The second suite has the reworded tasks and their originals."""
    reworded = {name for name in _survey() if _WORDING.search(name)}
    if suite == SUITES[0]:
        return sorted({*_survey()} - reworded)
    return sorted(reworded | {_WORDING.sub("", name) for name in reworded})


def refusal(name: str) -> str:
    """Why the task cannot be scored correctly on this host, or empty."""
    about, bare = _survey()[name], name.removeprefix(PREFIX)
    if reason := notes()["refused"].get(bare):
        return str(reason)
    if (program := notes()["programs"].get(bare)) and not shutil.which(program):
        return f"its evaluator needs {program}, which is not installed"
    lacking = [folder for folder in about["folders"] if not any(map(Path.is_file, Path(folder).rglob("*")))]
    lacking += [page for page in about["pages"].values() if not Path(page).is_file()]
    return f"it needs {lacking[0]}, which is missing or empty" if lacking else ""


def category_of(name: str) -> str:
    categories: dict[str, str] = notes()["categories"]
    return next((category for start, category in categories.items() if name.startswith(PREFIX + start)), "")


def levels_of(name: str) -> Sequence[int] | None:
    """A task's levels as its authors labelled them in the fork's metadata."""
    return _survey().get(name, {}).get("levels") if workers.is_venus() else None


class VenusTask(BridgedTask):
    kind, satisfied = "venusbench", False

    @property
    def judged(self) -> bool:
        return bool(_survey()[self.name]["judged"])

    @property
    def difficulty(self) -> str:
        return str(_survey()[self.name]["difficulty"])

    def instance(self, seed: int) -> TaskInstance:
        return VenusEpisode(self.name.removeprefix(PREFIX), seed, _survey()[self.name])


def find(name: str) -> VenusTask:
    if name not in _survey():
        raise unknown_name_error("task", name, _survey())
    if reason := refusal(name):
        raise ConfigError(f"{name} is refused: {reason}")
    return VenusTask(name)
