"""Run folders: `run.json`, and files of JSON lines beside it."""

import json
import os
import platform
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from importlib.metadata import PackageNotFoundError, version
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from antrap_gym.catalog import plugins
from antrap_gym.errors import ConfigError
from antrap_gym.runs.records import JsonObject

FORMAT = 1
HEADER, EPISODES, TURNS = "run.json", "episodes.jsonl", "turns.jsonl"
FRAMES, CASES = "frames", "cases"
ROLLOUTS = "rollouts"
"""The folder of a training run that has an evaluation folder for each stored group."""
SWEEP = "sweep.json"
LOCK = ".lock"
_PART = ".part"
_PACKAGES = (
    "antrap-gym",
    "gymnasium",
    "numpy",
    "pillow",
    "torch",
    "openai",
    "anthropic",
    "verl",
    "vllm",
    "transformers",
)


def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for package in _PACKAGES:
        with suppress(PackageNotFoundError):
            found[package] = version(package)
    return found | plugins.versions()


def fresh_folder(kind: str, resumes: Callable[[Path], bool] = lambda folder: False) -> Path:
    """The first of runs/KIND-1, runs/KIND-2, ... that does not exist, or that holds work which this command resumes."""
    folders = (Path("runs", f"{kind}-{number}") for number in count(1))
    return next(folder for folder in folders if not folder.exists() or resumes(folder))


def find_folders(path: Path) -> Iterator[Path]:
    """The runs and sweeps at any depth in a folder, or the folder itself if it is one. Hidden folders are skipped."""
    if (path / HEADER).exists() or (path / SWEEP).exists():
        yield path
        return
    for inside in sorted(path.glob("[!.]*/")):
        # A link may stand for a run. Any other could lead in a circle.
        if os.access(inside, os.R_OK | os.X_OK) and (
            not inside.is_symlink() or (inside / HEADER).exists() or (inside / SWEEP).exists()
        ):
            yield from find_folders(inside)


def claim_folder(folder: Path) -> None:
    """Make a folder to write into. One that holds anything is refused, so no result is ever overwritten."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(path.name != LOCK and not path.name.endswith(f".json{_PART}") for path in folder.iterdir()):
            raise ConfigError(f"{folder} is not empty; choose another folder with --out")
    except OSError as error:
        raise ConfigError(f"cannot write to {folder}: {error.strerror}") from None


def hold(folder: Path, taken: str, marks: Iterable[str] = (HEADER,)) -> AbstractContextManager[object]:
    """Lock a folder that is new, empty or has one of the files `marks`. `taken` is the error if it is locked."""
    if not any((folder / name).exists() for name in marks):
        claim_folder(folder)
    try:
        return FileLock(folder / LOCK, timeout=0).acquire()
    except Timeout:
        raise ConfigError(taken) from None


def is_held(folder: Path) -> bool:
    try:
        with FileLock(folder / LOCK, timeout=0):
            return False
    except Timeout:
        return True


def replace_file(path: Path, chunks: Iterable[bytes]) -> None:
    """Replace a file atomically, even if the process dies or the disk fills."""
    part = path.with_name(path.name + _PART)
    try:
        with part.open("wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    replace_file(path, [json.dumps(content, indent=2, default=str).encode()])


def start_run(folder: Path, header: Mapping[str, Any]) -> None:
    claim_folder(folder)
    write_json(folder / HEADER, {"format": FORMAT, **header, "versions": versions()})


def _plain(value: object) -> object:
    """A JSON value for any object. NumPy's numbers stay numbers, which a replay needs."""
    return value.item() if isinstance(value, np.integer | np.bool_ | np.float16 | np.float32) else repr(value)


def append(path: Path, record: Mapping[str, Any]) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write(json.dumps(record, default=_plain) + "\n")


def read_lines(path: Path) -> Iterator[tuple[int, JsonObject]]:
    """Each record with its offset. A torn last line is no record; damage anywhere else is an error."""
    if not path.exists():
        return
    with path.open("rb") as file:
        offset, damaged = 0, 0
        for number, line in enumerate(file, 1):
            if damaged and line.strip():
                raise ConfigError(f"line {damaged} of {path} is damaged; delete that line, and resume the run")
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            if isinstance(record, dict):
                yield offset, record
            elif b"}\r{" in line:
                raise ConfigError(f"the lines of {path} end in CR alone; save it with LF or CRLF")
            elif line.strip():
                damaged = number
            if not line.endswith(b"\n"):
                return  # In a run in progress its rest may have come by now, and would look like another line.
            offset += len(line)
