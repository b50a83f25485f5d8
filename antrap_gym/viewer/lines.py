"""Finds one attempt's line in a run's file, which may be growing, or be sorted at any moment."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from antrap_gym.runs.grid import AttemptGrid
from antrap_gym.runs.records import JsonObject
from antrap_gym.viewer.folders import inside

_AFTER_THE_KEY = b', "task_version": '
_FAULTS = (ValueError, LookupError, TypeError, RecursionError)


class LineIndex:
    def __init__(self, folder: Path, name: str, grid: AttemptGrid) -> None:
        """`grid` is that of the whole run, so a line's place in it is the attempt's number."""
        self._folder, self._path, self._grid = folder, folder / name, grid
        self._offsets: dict[int, int] = {}
        self._stamp: object = None

    def _number(self, line: bytes) -> int:
        # A line begins with its key, and the replies after that are most of the file.
        head, found, _ = line.partition(_AFTER_THE_KEY)
        try:
            return self._grid.place(json.loads(head + b"}" if found else line))
        except _FAULTS:
            return self._grid.place(json.loads(line))

    def _index(self, file: BinaryIO) -> None:
        self._offsets, offset = {}, 0
        for line in file:
            with suppress(*_FAULTS):  # Of two lines for one attempt, the first is left from a run that was killed.
                self._offsets[self._number(line)] = offset
            offset += len(line)

    def get(self, number: int) -> JsonObject | None:
        if not inside(self._folder, self._path).exists():
            return None
        with self._path.open("rb") as file:
            status = os.fstat(file.fileno())
            if self._stamp != (now := (status.st_ino, status.st_size, status.st_mtime_ns)):
                self._index(file)
                self._stamp = now
            try:
                file.seek(self._offsets[number])
                record: JsonObject = json.loads(file.readline())
                return record if self._grid.place(record) == number else None
            except _FAULTS:
                return None
