"""Writes an evaluation's folder so that it can be stopped at any moment, and resumed."""

import logging
import shutil
import threading
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from antrap_gym.errors import AnTrapError, ConfigError
from antrap_gym.runs import files, verdicts
from antrap_gym.runs.files import CASES, EPISODES, FRAMES, HEADER, TURNS
from antrap_gym.runs.frames import frames_path
from antrap_gym.runs.grid import Attempt, AttemptGrid
from antrap_gym.runs.identity import IN_IDENTITY, Identity, admit, differences, find, identities, with_identities
from antrap_gym.runs.reader import Run, attempt_records, placed_lines, read_header
from antrap_gym.runs.records import AttemptRecord, RunHeader, TurnsRecord

_log = logging.getLogger(__name__)
_ABSENT = -1


class RunWriter:
    """Appends attempts to a run. One is finished once it is in episodes.jsonl, written after its turns and frames."""

    def __init__(self, folder: Path, header: RunHeader, number: int) -> None:
        """`number` is the index of the present identity in the header."""
        self._folder, self._grid, self._lock = folder, AttemptGrid(header["config"]), threading.Lock()
        self._header, self._identities, self._number = header, identities(header), number
        self._open = True
        self._offsets = self.tidy(keep_errors=False)
        self.missing = self._offsets.count(_ABSENT)
        """How many attempts were left when it was opened."""

    @property
    def identity(self) -> Identity:
        return self._identities[self._number]

    def revise(self, identity: Identity) -> None:
        """Update the present identity with new entries."""
        with self._lock:
            if self._open and identity != self.identity:
                self._identities[self._number] = identity
                files.write_json(self._folder / HEADER, with_identities(self._header, self._identities))

    def change(self, identity: Identity) -> None:
        """Go on under another identity."""
        with self._lock:
            self._identities, self._number = admit(self._identities, identity, self._folder, accept=True)
            if self._open:
                files.write_json(self._folder / HEADER, with_identities(self._header, self._identities))

    def pending(self) -> Iterator[Attempt]:
        todo = zip(self._grid.numbers, self._offsets, strict=True)
        return (self._grid.attempt(number) for number, offset in todo if offset == _ABSENT)

    def add(self, line: AttemptRecord, turns: TurnsRecord, frames: bytes | None, pictures: Mapping[str, bytes]) -> None:
        with self._lock:
            if self._open:
                self._open = False  # If this write is torn, nothing may follow it.
                try:
                    self._keep(frames, frames_path(self._folder, self._grid.numbers[self._grid.place(line)]))
                    verdicts.keep_pictures(self._folder, pictures)
                    files.append(self._folder / TURNS, turns)
                    files.append(self._folder / EPISODES, line | {"identity": self._number})
                except OSError as error:
                    fault = f"cannot write to {self._folder}: {error.strerror}"
                    raise AnTrapError(f"{fault}. Finished episodes are kept, and the same command resumes") from None
                self._open = True

    def _keep(self, frames: bytes | None, path: Path) -> None:
        if frames is None:
            path.unlink(missing_ok=True)  # A run that was killed may have left that of an earlier play.
        else:
            path.parent.mkdir(exist_ok=True)
            files.replace_file(path, [frames])

    def close(self) -> None:
        with self._lock:
            self._open = False

    def tidy(self, *, keep_errors: bool) -> "array[int]":
        """Sort both files in the grid's order, without torn lines. Returns each attempt's offset."""
        episodes, turns = (array("q", [_ABSENT]) * len(self._grid.numbers) for _ in range(2))
        for place, offset, line in attempt_records(self._folder, self._grid):
            kept = keep_errors or line["outcome"] != "error" or verdicts.awaits_verdict(line)
            episodes[place] = offset if kept else _ABSENT
        for place, offset, _ in placed_lines(self._folder / TURNS, self._grid):
            turns[place] = _ABSENT if episodes[place] == _ABSENT else offset
        _rewrite(self._folder / EPISODES, episodes)
        _rewrite(self._folder / TURNS, turns)
        return episodes


def _rewrite(path: Path, offsets: "array[int]") -> None:
    """Make the file hold the lines at these offsets, in this order. If only its tail must go, no space is needed."""
    with path.open("a+b") as file:

        def lines() -> Iterator[tuple[int, bytes]]:
            for offset in offsets:
                if offset != _ABSENT:
                    file.seek(offset)
                    yield offset, file.readline()

        end = 0
        for offset, line in lines():
            if offset != end or not line.endswith(b"\n"):
                files.replace_file(path, (line.rstrip() + b"\n" for _, line in lines()))
                return
            end += len(line)
        file.truncate(end)


Identify = Callable[[Sequence[Identity]], Identity]
"""Returns the present identity, given the stored ones, whose files it must digest too."""


def folder_for(name: str, identify: Identify, *, accept: bool) -> Path:
    """runs/NAME, or runs/NAME-2 and so on where those hold the results of something else.

    An unfinished run of the same agent is returned, so that the user is told why it cannot be resumed.
    """
    folders = (Path("runs", f"{name}-{number}" if number > 1 else name) for number in count(1))
    cut_off = None
    while ((folder := next(folders)) / HEADER).exists():
        now = identify(known := identities((run := Run.load(folder)).header))
        if find(known, now) is not None:
            return folder
        is_edited = any(now.files[path] != digest for path, digest in known[-1].files.items())
        cut_off = folder if (accept or not is_edited) and not run.is_finished() else None
    return cut_off or folder


def _resume(folder: Path, header: RunHeader, identify: Identify, accept: bool) -> tuple[RunHeader, int]:
    """The stored header, with the present identity in it, and that one's number."""
    earlier = read_header(folder)
    if changed := differences(earlier, header, ignore=IN_IDENTITY):
        raise ConfigError(f"{folder} holds a run with another configuration: {changed}. Choose another --out")
    known = identities(earlier)
    admitted, number = admit(known, now := identify(known), folder, accept=accept)
    if len(admitted) > len(known) and Run(earlier, (folder,)).is_finished():
        change = known[-1].differences(now)
        _log.warning("Warning: %s is finished, so all its scores are from before this: %s", folder, change)
        return earlier, len(known) - 1
    if admitted != known:
        files.write_json(folder / HEADER, earlier := with_identities(earlier, admitted))
    return earlier, number


@contextmanager
def open_writer(
    folder: Path, header: RunHeader, identify: Identify, judge_pending: Callable[[], None], *, accept: bool
) -> Iterator[RunWriter]:
    """Begin a run, or go on with the same one. With `accept`, its identity may have changed.

    Episodes that ended in an error are left to be played again, except those that only await a verdict.
    `judge_pending` is called first, to get those.
    """
    with files.hold(folder, f"another process is writing to {folder}; give each shard its own --out"):
        if (folder / HEADER).exists():
            header, number = _resume(folder, header, identify, accept)
            judge_pending()
        else:
            files.start_run(folder, with_identities(header, [identify(())]))
            header, number = read_header(folder), 0
        writer = RunWriter(folder, header, number)
        try:
            yield writer
        except Exception:
            writer.close()
            # With nothing to keep, a misspelt model must not bind the folder to itself.
            if not (folder / EPISODES).stat().st_size:
                for name in (TURNS, EPISODES, HEADER):
                    (folder / name).unlink()
                for name in (FRAMES, CASES):
                    shutil.rmtree(folder / name, ignore_errors=True)
            raise
        finally:
            writer.close()
        writer.tidy(keep_errors=True)
