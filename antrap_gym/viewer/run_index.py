"""Every page's data, for the static site and the server alike. A folder is read again only once it has changed."""

from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from antrap_gym.errors import ConfigError
from antrap_gym.report import tables
from antrap_gym.report.build import compare, run_groups
from antrap_gym.runs.files import EPISODES, HEADER, ROLLOUTS, SWEEP
from antrap_gym.runs.identity import fingerprint
from antrap_gym.runs.reader import Run, are_named, load_runs
from antrap_gym.runs.records import JsonObject
from antrap_gym.viewer import grids, tags
from antrap_gym.viewer.folders import Found, Readers, SweepCell, find, inside, stamp
from antrap_gym.viewer.listing import EpisodeRow, RunListing

T = TypeVar("T")


def _new_id(taken: Iterable[str], *parts: str) -> str:
    """A run's id. It depends on neither the folder's location nor what else is shown, so links can be shared."""
    key, taken = sha256(ascii(parts).encode()).hexdigest()[:10], set(taken)
    while key in taken:
        key += "x"
    return key


def _watched(folders: Iterable[Path]) -> tuple[object, ...]:
    return stamp(*(inside(folder, folder / name) for folder in folders for name in (HEADER, EPISODES)))


def _contents(folder: Path) -> tuple[object, ...]:
    return stamp(*(inside(folder, path) for path in sorted(folder.glob("*.json*"))))


class RunIndex:
    """The runs, training runs and sweeps under some paths. Not thread-safe."""

    def __init__(self, paths: Sequence[Path], readers: Readers, *, allow_different: bool = False) -> None:
        self._paths, self._readers, self._allow_different = paths, readers, allow_different
        self._cache: dict[tuple[str, str], tuple[object, Any]] = {}
        self._index(find(paths))

    def refresh(self) -> list[Path]:
        """Look again for runs, since a sweep gains cells and a folder shards. Returns the paths that have gone."""
        gone = [path for path in self._paths if not path.exists()]
        self._index(find([path for path in self._paths if path not in gone] or gone))
        return gone

    def _index(self, found: Found) -> None:
        runs, trainings = dict[str, Run](), dict[str, Path]()
        sweeps: dict[str, tuple[Path, list[JsonObject]]] = {}
        groups: dict[str, list[str]] = {}

        def add_run(run: Run, name: str) -> str:
            runs[key := _new_id(runs, fingerprint(run.header, ignore=["shard"]), name)] = run
            return key

        def add_training(folder: Path, name: str) -> str:
            trainings[key := _new_id(trainings, name)] = folder
            stored = (inside(folder, path.parent) for path in sorted(folder.glob(f"{ROLLOUTS}/[!.]*/{HEADER}")))
            groups[key] = [add_run(Run.load(group), f"{name}/{group.name}") for group in stored]
            return key

        def add_cell(sweep: Path, cell: SweepCell) -> JsonObject:
            train, test = (inside(sweep, folder / HEADER).exists() for folder in (cell.train, cell.test))
            return {
                "name": cell.name,
                "done": cell.done,
                "training": add_training(cell.train, cell.name) if train else None,
                "run": add_run(Run.load(cell.test), cell.name) if test else None,
            }

        own_runs = load_runs(found.evaluations) if found.evaluations else []
        compared = [add_run(run, "" if run.config["shard"] else run.folders[0].resolve().name) for run in own_runs]
        own_trainings = [add_training(folder, folder.resolve().name) for folder in found.trainings]
        for folder in found.sweeps:
            cells = [add_cell(folder, cell) for cell in self._readers.cells(folder)]
            sweeps[_new_id(sweeps, folder.resolve().name)] = folder, cells
        self.runs, self.trainings, self.sweeps = runs, trainings, sweeps
        self._compared, self._own_trainings, self._stored_groups = compared, own_trainings, groups

    def stamp(self) -> str:
        """A digest that changes when a score or a curve may have."""
        runs = [_watched(run.folders) for run in self.runs.values()]
        everything = runs, list(map(_contents, self.trainings.values())), self.sweeps
        return sha256(ascii(everything).encode()).hexdigest()[:16]

    def _kept(self, kind: str, key: str, version: object, make: Callable[[], T]) -> T:
        if (kind, key) not in self._cache or self._cache[kind, key][0] != version:
            self._cache[kind, key] = version, make()
        kept: T = self._cache[kind, key][1]
        return kept

    def listing(self, key: str) -> RunListing:
        if not (run := self.runs.get(key)):
            raise ConfigError("that run is not among those shown here")
        return self._kept("run", key, _watched(run.folders), lambda: RunListing(run.header, run.folders))

    def overview(self) -> JsonObject:
        listings = list(map(self.listing, self._compared))
        report = compare(listings, allow_different=self._allow_different, apart=not are_named(self._paths))
        by_name = {run.name: run for run in report.runs}
        differences = [tables.gains(gain, by_name[gain.run]) for gain in report.comparisons]
        key_of = {str(run.folders[0]): key for key, run in zip(self._compared, listings, strict=True)}
        groups = [{key_of[run.folders[0]]: run for run in runs} for runs in run_groups(report)]
        return {
            "runs": [{"id": key, "name": run.name} for runs in groups for key, run in runs.items()],
            "scores": list(map(grids.scores, groups)),
            "tables": [table._asdict() for table in differences],
            "trainings": self._own_trainings,
            "sweeps": list(self.sweeps),
            "tagging": {"choices": tags.CHOICES, "note": tags.MAX_NOTE, "author": tags.MAX_AUTHOR},
        }

    def run(self, key: str) -> JsonObject:
        run = self.listing(key)
        name = run.report.name
        namesakes = sum(other.config["agent"]["name"] == name for other in self.runs.values())
        return {
            "id": key,
            "name": f"{name} ({run.folders[0]})" if namesakes > 1 else name,
            "caption": tables.caption(run.report),
            "scores": grids.scores({key: run.report}),
            "breakdowns": {
                "app": grids.by_app(key, run),
                "task": grids.by_task(key, run),
                "step": grids.by_step(key, run),
                **{kind: grids.by_label(key, run, kind) for kind, groups in run.groups.items() if groups},
            },
            "tables": [table._asdict() for table in tables.details(run.report)],
            "conditions": list(run.condition_counts),
            "apps": list(run.apps.items()),
            "groups": {
                kind: [(task, [name for name in groups if task in groups[name]]) for task in run.config["tasks"]]
                for kind, groups in run.groups.items()
            },
            "fields": EpisodeRow._fields,
            "rows": list(run.rows.values()),
        }

    def training(self, key: str) -> JsonObject:
        if not (folder := self.trainings.get(key)):
            raise ConfigError("that training run is not among those shown here")
        page = self._kept("training", key, _contents(folder), lambda: self._readers.training(folder))
        return page | {
            "groups": [{"run": run, "rollouts": self.listing(run).rollouts} for run in self._stored_groups[key]]
        }

    def sweep(self, key: str) -> JsonObject:
        if key not in self.sweeps:
            raise ConfigError("that sweep is not among those shown here")
        folder, cells = self.sweeps[key]
        done = {cell["name"]: cell["run"] for cell in cells if cell["done"] and cell["run"]}
        version = stamp(folder / SWEEP), done, [_watched(self.runs[run].folders) for run in done.values()]
        return {**self._kept("sweep", key, version, lambda: self._readers.sweep(folder, done)), "cells": cells}
