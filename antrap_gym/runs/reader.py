"""Reads evaluations back, and merges shards. Episodes are streamed, so a run of any size can be read."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from antrap_gym.errors import ConfigError
from antrap_gym.options import read_versioned
from antrap_gym.runs.counts import ConditionCounts
from antrap_gym.runs.files import EPISODES, FORMAT, HEADER, SWEEP, find_folders, read_lines
from antrap_gym.runs.grid import AttemptGrid
from antrap_gym.runs.identity import IN_IDENTITY, Identity, differences, fingerprint, identities
from antrap_gym.runs.records import AttemptRecord, JsonObject, RunConfig, RunHeader, checked, checked_attempt

_log = logging.getLogger(__name__)


def read_header(folder: Path) -> RunHeader:
    stored, what = read_versioned(folder / HEADER, FORMAT), str(folder / HEADER)
    if stored.get("kind") != "evaluation":
        raise ConfigError(f"{folder} holds no evaluation")
    header = checked(RunHeader, stored, what)
    part, parts = header["config"]["shard"] or (1, 1)
    if "name" not in header["config"]["agent"] or not 1 <= part <= parts:
        raise ConfigError(f"{what} is damaged: it needs the agent's name, and a shard from 1 to their number")
    identities(header)
    return header


def placed_lines(path: Path, grid: AttemptGrid) -> Iterator[tuple[int, int, JsonObject]]:
    """Yield each line of a run's file, with its place in the grid and its offset."""
    for number, (offset, line) in enumerate(read_lines(path), 1):
        try:
            place = grid.place(line)
        except (KeyError, ValueError):
            raise ConfigError(f"record {number} of {path} is not an attempt of this run") from None
        yield place, offset, line


def attempt_records(folder: Path, grid: AttemptGrid) -> Iterator[tuple[int, int, AttemptRecord]]:
    """As `placed_lines` of `episodes.jsonl`, with each line validated."""
    for place, offset, line in placed_lines(folder / EPISODES, grid):
        yield place, offset, checked_attempt(line, f"an episode of {line['task']} in {folder}")


@dataclass(frozen=True)
class Run:
    """An evaluation: one folder, or those of its shards."""

    header: RunHeader
    folders: tuple[Path, ...]

    @classmethod
    def load(cls, folder: Path) -> "Run":
        return cls(read_header(folder), (folder,))

    @property
    def config(self) -> RunConfig:
        return self.header["config"]

    @property
    def planned(self) -> int:
        """The number of episodes in all shards."""
        return AttemptGrid(self.config).total

    @property
    def device_kinds(self) -> list[str]:
        return sorted(set().union(*(counted.device_kinds for counted in self.condition_counts.values())))

    @property
    def seeds(self) -> range:
        return range(self.config["seed"], self.config["seed"] + self.config["instances"])

    def within(self, tasks: Collection[str], seeds: range) -> "Run":
        """The same run, as if it had only these instances."""

        def kept(names: Sequence[str]) -> list[str]:
            return [task for task in names if task in tasks]

        header, config = self.header.copy(), self.config | {"seed": seeds.start, "instances": len(seeds)}
        config["tasks"], config["unworded"] = kept(config["tasks"]), kept(config.get("unworded", ()))
        header["config"], header["needs_pixels"] = config, kept(header.get("needs_pixels", ()))
        return Run(header, self.folders)

    def is_finished(self) -> bool:
        """Whether every attempt has a result. For a run in one folder only."""
        return sum(line["outcome"] != "error" for line in self.episodes()) == len(AttemptGrid(self.config).numbers)

    def identities(self) -> list[list[Identity]]:
        """Each folder's identities."""
        return [identities(read_header(folder)) for folder in self.folders]

    def episodes_by_identity(self) -> list[Counter[int]]:
        """For each folder, the episode counts by identity. The first release's lines name none."""
        return [Counter(line.get("identity", 0) for line in Run(self.header, (f,)).episodes()) for f in self.folders]

    def episodes(self) -> Iterator[AttemptRecord]:
        tasks, seeds = set(self.config["tasks"]), self.seeds
        for folder in self.folders:
            grid = AttemptGrid(read_header(folder)["config"])
            seen = bytearray(len(grid.numbers))
            for place, _, line in attempt_records(folder, grid):
                if seen[place]:
                    raise ConfigError(f"{folder / EPISODES} has two lines for {grid.attempt(grid.numbers[place])}")
                seen[place] = True
                if line["task"] in tasks and line["seed"] in seeds:
                    yield line

    @cached_property
    def condition_counts(self) -> dict[str, ConditionCounts]:
        """Counts by condition, in the run's order."""
        condition_counts = {condition["name"]: ConditionCounts() for condition in self.config["conditions"]}
        for episode in self.episodes():
            condition_counts[episode["condition"]].add(episode)
        return condition_counts


def _evaluations(path: Path) -> list[Path]:
    """The folder itself if it is a run, or else the evaluations at any depth inside it."""
    if (path / HEADER).exists():
        return [path]
    inside = []
    for folder in find_folders(path):
        if (folder / SWEEP).exists():
            _log.warning("%s is a sweep, and is left out; for its report: antrap sweep %s --report", folder, folder)
        elif read_versioned(folder / HEADER, FORMAT).get("kind") != "training":
            inside.append(folder)
    if not inside:
        raise ConfigError(f"{path} is not a run folder, and holds none" if path.exists() else f"there is no {path}")
    return inside


def are_named(paths: Sequence[Path]) -> bool:
    """Whether each path is itself a run. Such runs are meant to be compared; those in a folder may be unrelated."""
    return all((path / HEADER).exists() or (path / SWEEP).exists() for path in paths)


def load_runs(paths: Sequence[Path]) -> list[Run]:
    """The runs in these folders, with the shards of each merged into one."""
    folders = {folder.resolve(): folder for path in paths for folder in _evaluations(path)}
    groups: dict[object, list[Run]] = defaultdict(list)
    for run in map(Run.load, folders.values()):
        groups[run.config["agent"]["name"] if run.config["shard"] else run.folders].append(run)
    return [merged for group in groups.values() for merged in _merge(group)]


def _merge(shards: list[Run]) -> list[Run]:
    alike: dict[str, list[Run]] = defaultdict(list)
    for shard in shards:
        alike[fingerprint(shard.header, ignore=["shard", *IN_IDENTITY])].append(shard)
    merged = []
    for parts in alike.values():
        numbers = [tuple(part.config["shard"] or (1, 1)) for part in parts]
        if len(set(numbers)) < len(numbers) or len({of for _, of in numbers}) > 1:
            listed = ", ".join(f"{part.folders[0]} is {i}/{n}" for part, (i, n) in zip(parts, numbers, strict=True))
            raise ConfigError(f"these shards overlap: {listed}")
        # Shards of one agent that make no whole, beside others with other settings, were meant to be one run.
        if len(alike) > 1 and len(numbers) < numbers[0][1]:
            other = next(shard for shard in shards if shard not in parts)
            changed = differences(parts[0].header, other.header, ignore=["shard", *IN_IDENTITY])
            raise ConfigError(f"{parts[0].folders[0]} and {other.folders[0]} are not shards of one run: {changed}")
        merged.append(Run(parts[0].header, tuple(part.folders[0] for part in parts)))
    return merged
