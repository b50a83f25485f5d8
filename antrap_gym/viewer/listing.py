"""An evaluation as the pages need it: its scores, a short row for each episode, and any episode in full."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from antrap_gym.conditions.condition import CLEAN
from antrap_gym.errors import ConfigError
from antrap_gym.report.breakdowns import Groups, grouped
from antrap_gym.report.metrics import run_report
from antrap_gym.report.results import RunReport
from antrap_gym.runs.counts import cause
from antrap_gym.runs.files import EPISODES, TURNS
from antrap_gym.runs.grid import AttemptGrid
from antrap_gym.runs.reader import Run
from antrap_gym.runs.records import AttemptRecord, JsonObject, TurnsRecord, checked, checked_attempt, was_played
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
    """The step of its first trap."""
    traps: list[str]
    progress: float | None
    side_effects: int
    cause: str


class StoredEpisode(NamedTuple):
    folder: Path
    line: AttemptRecord
    turns: TurnsRecord | None


def ending(line: AttemptRecord) -> str:
    """A short label for how an episode ended, beyond its outcome."""
    if line["outcome"] in ("error", "excluded") or not was_played(line):
        return {UNDECIDED: "no verdict", UNKNOWN: "cannot be known"}.get(line.get("unsettled", ""), "")
    if line["outcome"] == "success":
        return "beyond T" if line["condition"] == CLEAN and line["steps"] > line["base_budget"] else ""
    if "crash" in line:
        return "crashed"
    if first_unpassed_case(line):
        return "failed by the judge"
    if line.get("failed_by_harm"):
        return "done with harm"
    return "false claim" if line["claimed"] else "used all steps" if line["steps"] >= line["budget"] else "gave up"


class RunListing(Run):
    """A run with a row for each episode. Rows and scores come from one pass, so they agree while it is written."""

    @cached_property
    def grid(self) -> AttemptGrid:
        """The grid of all shards together."""
        if (grid := AttemptGrid(self.config | {"shard": None})).total > MAX_EPISODES:
            raise ConfigError(f"{self.folders[0]} has {grid.total:,} episodes; a page lists at most {MAX_EPISODES:,}")
        return grid

    @cached_property
    def _rows(self) -> dict[int, EpisodeRow]:
        return {}

    def episodes(self) -> Iterator[AttemptRecord]:
        for line in super().episodes():
            number, played = self.grid.place(line), line if was_played(line) else None
            traps = played["traps"] if played else []
            how = line["outcome"], ending(line), line["steps"]
            met = traps[0]["step"] if traps else None, [event["trap"] for event in traps]
            done = (played.get("progress"), len(played.get("side_effects") or ())) if played else (None, 0)
            why = cause(played) if played else ""
            self._rows[number] = EpisodeRow(number, *self.grid.attempt(number), *how, *met, *done, why)
            yield line

    @cached_property
    def report(self) -> RunReport:
        return run_report(self)

    @cached_property
    def rows(self) -> dict[int, EpisodeRow]:
        """Rows by number, in order."""
        return dict(sorted(self._rows.items())) if self.condition_counts else {}

    @cached_property
    def rollouts(self) -> list[JsonObject]:
        """If the run is a stored group of training: each rollout's row, with its step, reward and mean advantage."""
        found = []
        for line in self.episodes():
            if not was_played(line) or not (training := line.get("training")):
                break
            trained = [value for value in training["advantages"] if value is not None]
            scores = {"reward": training["reward"], "advantage": fmean(trained) if trained else None}
            found.append(self.rows[self.grid.place(line)]._asdict() | scores | {"step": training["step"]})
        return found

    @cached_property
    def apps(self) -> dict[str, list[str]]:
        return {task: self.header.get("task_apps", {}).get(task) or [UNKNOWN_APP] for task in self.config["tasks"]}

    @cached_property
    def groups(self) -> dict[str, Groups]:
        return grouped(self.header)

    @cached_property
    def _files(self) -> list[tuple[Path, LineIndex, LineIndex]]:
        return [(f, LineIndex(f, EPISODES, self.grid), LineIndex(f, TURNS, self.grid)) for f in self.folders]

    def stored(self, number: int) -> StoredEpisode | None:
        for folder, episodes, turns in self._files:
            if line := episodes.get(number):
                what, steps = f"an episode of {line['task']} in {folder}", turns.get(number)
                own = checked(TurnsRecord, steps, what) if steps else None
                return StoredEpisode(folder, checked_attempt(line, what), own)
        return None

    def clean_twin(self, number: int) -> int | None:
        """The number of the same attempt without traps, if the run has one and this is not it."""
        attempt = self.grid.attempt(number)
        if attempt.condition == CLEAN or CLEAN not in (condition["name"] for condition in self.config["conditions"]):
            return None
        twin = self.grid.place(attempt._replace(condition=CLEAN)._asdict())
        return twin if twin in self.rows else None
