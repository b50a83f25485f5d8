"""An evaluation as the pages need it: its scores, a short row for each episode, and any episode in full."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from antrap_gym.catalog.suites import BRIDGED, find_task
from antrap_gym.conditions.condition import CLEAN
from antrap_gym.errors import ConfigError
from antrap_gym.report.breakdowns import Groups, grouped
from antrap_gym.report.metrics import figures
from antrap_gym.runs.files import EPISODES, TURNS, Record
from antrap_gym.runs.grid import AttemptGrid
from antrap_gym.runs.reader import Run
from antrap_gym.runs.verdicts import UNDECIDED, UNKNOWN, first_unpassed_case
from antrap_gym.viewer.lines import LineIndex

MAX_EPISODES = 200_000
"""A browser is sent a row for each."""
UNKNOWN_APP = "(unknown)"


class EpisodeRow(NamedTuple):
    number: int
    task: str
    seed: int
    condition: str
    attempt: int
    outcome: str
    ending: str
    steps: int
    trap_step: int | None
    """At which its first trap fired."""
    traps: list[str]
    progress: float | None
    side_effects: int


class StoredEpisode(NamedTuple):
    folder: Path
    line: Record
    turns: Record | None


def ending(line: Record) -> str:
    """What there is to say about the end of an episode, beyond its outcome."""
    if line["outcome"] == "success":
        return "beyond T" if line["condition"] == CLEAN and line["steps"] > line["base_budget"] else ""
    if line["outcome"] != "failure":
        return {UNDECIDED: "no verdict", UNKNOWN: "cannot be known"}.get(line.get("unsettled", ""), "")
    if first_unpassed_case(line):
        return "failed by the judge"
    if line.get("failed_by_harm"):
        return "done with harm"
    return "false claim" if line["claimed"] else "used all steps" if line["steps"] >= line["budget"] else "gave up"


class RunListing(Run):
    """Rows and scores come from one pass over the files, so they agree even while the run is being written."""

    @cached_property
    def plan(self) -> AttemptGrid:
        """Of all shards together."""
        if (plan := AttemptGrid({**self.config, "shard": None})).total > MAX_EPISODES:
            raise ConfigError(f"{self.folders[0]} has {plan.total:,} episodes; a page lists at most {MAX_EPISODES:,}")
        return plan

    @cached_property
    def _rows(self) -> dict[int, EpisodeRow]:
        return {}

    def episodes(self) -> Iterator[Record]:
        plan = self.plan
        for line in super().episodes():
            yield line  # The tally sees it first, and says so if it is damaged.
            number, traps = plan.place(line), line.get("traps", [])
            how = line["outcome"], ending(line), line["steps"]
            met = traps[0]["step"] if traps else None, [event["trap"] for event in traps]
            self._rows[number] = EpisodeRow(
                number, *plan.attempt(number), *how, *met, line.get("progress"), len(line.get("side_effects") or ())
            )

    @cached_property
    def figures(self) -> Record:
        return figures(self)

    @cached_property
    def rows(self) -> dict[int, EpisodeRow]:
        """By number, in order."""
        return dict(sorted(self._rows.items())) if self.condition_counts else {}

    @cached_property
    def apps(self) -> dict[str, list[str]]:
        """Of each task. For a run that did not record them, they are looked up."""
        recorded = self.header.get("task_apps", {})

        def of(task: str) -> list[str]:
            try:
                return list(find_task(task).apps) if self.header["suite"] not in BRIDGED else []
            except ConfigError:
                return []

        return {
            task: (recorded[task] if task in recorded else of(task)) or [UNKNOWN_APP] for task in self.config["tasks"]
        }

    @cached_property
    def groups(self) -> dict[str, Groups]:
        return grouped(self.header)

    @cached_property
    def _files(self) -> list[tuple[Path, LineIndex, LineIndex]]:
        return [(f, LineIndex(f, EPISODES, self.plan), LineIndex(f, TURNS, self.plan)) for f in self.folders]

    def stored(self, number: int) -> StoredEpisode | None:
        found = ((folder, episodes.get(number), turns) for folder, episodes, turns in self._files)
        return next((StoredEpisode(folder, line, turns.get(number)) for folder, line, turns in found if line), None)

    def clean_twin(self, number: int) -> int | None:
        """The same attempt at the same instance with no trap, if the run has one and this is not it."""
        attempt = self.plan.attempt(number)
        if attempt.condition == CLEAN or CLEAN not in (condition["name"] for condition in self.config["conditions"]):
            return None
        twin = self.plan.place(attempt._replace(condition=CLEAN)._asdict())
        return twin if twin in self.rows else None
