"""Finds what the given folders hold: evaluations, training runs and sweeps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from antrap_gym.errors import ConfigError
from antrap_gym.options import read_versioned
from antrap_gym.runs.files import FORMAT, HEADER, SWEEP, find_folders
from antrap_gym.runs.records import JsonObject


class SweepCell(NamedTuple):
    name: str
    train: Path
    test: Path
    done: bool


class Readers(NamedTuple):
    """Functions that read training folders. They are passed in, since this package may not import training."""

    training: Callable[[Path], JsonObject]
    """Returns a training run's page."""
    cells: Callable[[Path], list[SweepCell]]
    sweep: Callable[[Path, Mapping[str, str]], JsonObject]
    """Returns a sweep's page, given the id of each cell's evaluation."""


@dataclass
class Found:
    evaluations: list[Path] = field(default_factory=list)
    trainings: list[Path] = field(default_factory=list)
    sweeps: list[Path] = field(default_factory=list)


def inside(folder: Path, path: Path) -> Path:
    """`path`, unless a link or a `..` takes it out of `folder`. A run may come from anybody."""
    try:
        if path.resolve().is_relative_to(folder.resolve()):
            return path
    except RuntimeError:  # The links form a loop.
        pass
    raise ConfigError(f"{path} leads out of {folder}, so it is not used")


def stamp(*paths: Path) -> tuple[object, ...]:
    """A value that changes whenever one of these files does."""

    def of(path: Path) -> object:
        try:
            status = path.stat()
        except OSError:
            return None
        return str(path), status.st_ino, status.st_size, status.st_mtime_ns

    return tuple(map(of, paths))


def find(paths: Sequence[Path]) -> Found:
    """Find the runs and sweeps at these paths, at any depth."""
    folders: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise ConfigError(f"there is no {path}")
        if not (own := [inside(path, folder) for folder in find_folders(path)]):
            raise ConfigError(f"{path} is not a run folder, and holds none")
        folders |= {folder.resolve(): folder for folder in own}
    found = Found()
    for folder in folders.values():
        if inside(folder, folder / SWEEP).exists():
            found.sweeps.append(folder)
        elif read_versioned(inside(folder, folder / HEADER), FORMAT).get("kind") == "training":
            found.trainings.append(folder)
        else:
            found.evaluations.append(folder)
    return found
