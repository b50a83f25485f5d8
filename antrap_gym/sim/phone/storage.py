"""The phone's storage, all in memory. Files never change in place, so a fork copies one dictionary."""

import posixpath
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, Self

from antrap_gym.devices.copying import shallow
from antrap_gym.devices.storage import NOW_SECONDS, SDCARD, FileInfo, Namespace, Row, Storage, T, Value
from antrap_gym.errors import DeviceError
from antrap_gym.sim.phone import databases

SCRATCH = "/data/local/tmp"
"""The folder in which adb's users keep their own files."""
_MOST_READINGS = 1024


@dataclass(frozen=True)
class Provider:
    """A content URI, served from a table or view of a database."""

    uri: str
    database: str
    table: str


class _Entry(NamedTuple):
    data: bytes | None
    """None for a folder."""
    modified: int


_Lookup = Callable[["MemoryStorage", Any], Any]
_Inputs = dict[tuple[_Lookup, Any], Any]
"""Each lookup that a reader made, with its key, and what it found."""


class _CachedReading(NamedTuple):
    """What a reader returned, with the clock and the lookups that it depends on."""

    value: Any
    now: int
    inputs: _Inputs


@lru_cache(maxsize=4096)
def canonical(path: str) -> str:
    path = posixpath.normpath("/" + path.lstrip("/"))
    return SDCARD + path.removeprefix("/sdcard") if f"{path}/".startswith("/sdcard/") else path


def _where(condition: str) -> str:
    return f" WHERE {condition}" if condition else ""


class MemoryStorage:
    """Implements `Storage`."""

    def __init__(self, providers: Sequence[Provider] = ()) -> None:
        self._providers = {provider.uri: provider for provider in providers}
        self._entries = {"/": _Entry(None, NOW_SECONDS)}
        self._settings: dict[tuple[str, str], str] = {}
        self._valid: dict[Callable[[Storage], Any], _CachedReading] = {}
        """The readings that are known to hold, until the next write."""
        self._latest: dict[Callable[[Storage], Any], _CachedReading] = {}
        """Each reader's latest reading, in this storage or in any fork that shares an origin with it."""
        self._inputs: _Inputs | None = None
        """Where lookups are noted. Only the copy that a reader is given has it."""
        self._children: dict[str, list[str]] = {}
        """The paths in each folder, in order. It is filled when needed, and replaced when stale, so forks share it."""
        self.now = NOW_SECONDS
        """The phone's clock, in seconds since 1970. It stands still until it is set."""
        self.revision = 0
        """Rises with every write."""

    def fork(self) -> Self:
        twin = shallow(self)
        twin._entries, twin._settings, twin._valid = dict(self._entries), dict(self._settings), dict(self._valid)
        return twin

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_valid": {}, "_latest": {}}

    def serve(self, providers: Sequence[Provider]) -> None:
        self._providers = {**self._providers, **{provider.uri: provider for provider in providers}}

    def _changed(self) -> None:
        self.revision += 1
        self._valid.clear()

    def set_clock(self, seconds: int) -> None:
        self.now = seconds
        self._changed()

    def cached(self, read: Callable[[Storage], T]) -> T:
        """`read(self)`. It is called again only once something that it looked up has changed."""
        reading = self._valid.get(read) or self._valid.setdefault(read, self._reading(read))
        if self._inputs is not None:
            self._inputs.update(reading.inputs)
        value: T = reading.value
        return value

    def _reading(self, read: Callable[[Storage], Any]) -> _CachedReading:
        last = self._latest.get(read)
        if last and last.now == self.now and all(get(self, key) == found for (get, key), found in last.inputs.items()):
            return last
        if len(self._latest) >= _MOST_READINGS:  # Each generated app brings its own readers.
            self._latest.clear()
        # The reader gets a copy to note its lookups in, since forks in other threads may read the same storage.
        watched = shallow(self)
        watched._inputs = inputs = _Inputs()
        try:
            self._latest[read] = reading = _CachedReading(read(watched), self.now, inputs)
        except Exception:
            if self._inputs is not None:  # An outer reader may catch the error, and so depend on these too.
                self._inputs.update(inputs)
            raise
        return reading

    def _look_up(self, get: Callable[["MemoryStorage", Any], T], key: object) -> T:
        """Every method that reads goes through this, so that `cached` knows what a reading depends on."""
        found = get(self, key)
        if self._inputs is not None:
            self._inputs[get, key] = found
        return found

    def _entry(self, path: str) -> _Entry | None:
        return self._entries.get(path)

    def _names(self, folder: str) -> Sequence[str]:
        if not self._children:
            children = dict[str, list[str]]()
            for child in sorted(self._entries)[1:]:
                children.setdefault(child.rpartition("/")[0] or "/", []).append(child)
            self._children.update(children)
        return self._children.get(folder, ())

    def _setting(self, key: tuple[str, str]) -> str | None:
        return self._settings.get(key)

    def _namespace(self, namespace: str) -> dict[str, str]:
        return {key: value for (space, key), value in self._settings.items() if space == namespace}

    def _provider(self, uri: str) -> Provider | None:
        return self._providers.get(uri)

    def stat(self, path: str) -> FileInfo | None:
        if (entry := self._look_up(MemoryStorage._entry, path := canonical(path))) is None:
            return None
        return FileInfo(path.rpartition("/")[2], entry.data is None, len(entry.data or b""), entry.modified)

    def _beneath(self, path: str) -> list[str]:
        prefix = path.rstrip("/") + "/"
        return [other for other in self._entries if other.startswith(prefix) and other != path]

    def listdir(self, path: str) -> list[FileInfo]:
        return list(filter(None, map(self.stat, self._look_up(MemoryStorage._names, canonical(path)))))

    def contents(self, without: str) -> Hashable:
        """The settings, and the files outside one folder."""
        files = frozenset(item for item in self._entries.items() if not item[0].startswith(without))
        return self.now, frozenset(self._settings.items()), files

    def holds_the_same(self, other: "MemoryStorage") -> bool:
        return (self.now, self._settings, self._entries) == (other.now, other._settings, other._entries)

    def read(self, path: str) -> bytes:
        entry = self._look_up(MemoryStorage._entry, canonical(path))
        if entry is None or entry.data is None:
            raise DeviceError(f"{path}: {'Is a directory' if entry else 'No such file or directory'}")
        return entry.data

    def write(self, path: str, data: bytes, modified: int | None = None) -> None:
        path = canonical(path)
        if (entry := self._entries.get(path)) and entry.data is None:
            raise DeviceError(f"{path}: Is a directory")
        self.mkdir(posixpath.dirname(path))
        self._children = self._children if entry else {}
        self._entries[path] = _Entry(data, self.now if modified is None else modified)
        self._changed()

    def mkdir(self, path: str) -> None:
        path = canonical(path)
        if (entry := self._entries.get(path)) is None:
            self.mkdir(posixpath.dirname(path))
            self._entries[path], self._children = _Entry(None, self.now), {}
            self._changed()
        elif entry.data is not None:
            raise DeviceError(f"{path}: Not a directory")

    def move(self, source: str, destination: str) -> None:
        source, destination = canonical(source), canonical(destination)
        if source not in self._entries:
            raise DeviceError(f"{source}: No such file or directory")
        if destination in self._entries or destination.startswith(source.rstrip("/") + "/"):
            raise DeviceError(f"cannot move {source} to {destination}")
        self.mkdir(posixpath.dirname(destination))
        for path in [source, *self._beneath(source)]:
            self._entries[destination + path.removeprefix(source)] = self._entries.pop(path)
        self._children = {}
        self._changed()

    def remove(self, path: str) -> None:
        path = canonical(path)
        for descendant in self._beneath(path):
            del self._entries[descendant]
        if path != "/":
            self._entries.pop(path, None)
        self._children = {}
        self._changed()

    def query(self, database: str, sql: str, parameters: Sequence[Value] = ()) -> Sequence[Row]:
        return databases.query(self.read(database), sql, tuple(parameters))

    def execute(self, database: str, sql: str, rows: Sequence[Sequence[Value]] = ((),)) -> None:
        image = self.read(database) if self.stat(database) else b""
        if len(rows) == 1 and not rows[0] and re.fullmatch(r"DELETE FROM \w+", sql):
            self.write(database, databases.emptied(image, sql))
        else:
            self.write(database, databases.executed(image, sql, rows))

    def get_setting(self, namespace: Namespace, key: str) -> str | None:
        return self._look_up(MemoryStorage._setting, (namespace, key))

    def put_setting(self, namespace: Namespace, key: str, value: str) -> None:
        self._settings[namespace, key] = value
        self._changed()

    def settings(self, namespace: Namespace) -> dict[str, str]:
        return dict(self._look_up(MemoryStorage._namespace, namespace))

    def delete_setting(self, namespace: Namespace, key: str) -> None:
        self._settings.pop((namespace, key), None)
        self._changed()

    def provider(self, uri: str) -> Provider:
        if (provider := self._look_up(MemoryStorage._provider, uri.rstrip("/"))) is None:
            raise DeviceError(f"no content provider serves {uri}")
        return provider

    def content_query(self, uri: str, columns: Sequence[str], where: str = "") -> Sequence[Row]:
        provider = self.provider(uri)
        return self.query(provider.database, f"SELECT {', '.join(columns)} FROM {provider.table}{_where(where)}")

    def content_insert(self, uri: str, rows: Sequence[Mapping[str, Value]]) -> None:
        provider = self.provider(uri)
        if columns := list(dict.fromkeys(column for row in rows for column in row)):
            sql = f"INSERT INTO {provider.table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
            self.execute(provider.database, sql, [[row.get(column) for column in columns] for row in rows])

    def content_update(self, uri: str, values: Mapping[str, Value], where: str = "") -> None:
        provider = self.provider(uri)
        sql = f"UPDATE {provider.table} SET {', '.join(f'{column} = ?' for column in values)}{_where(where)}"
        self.execute(provider.database, sql, [list(values.values())])

    def content_delete(self, uri: str, where: str = "") -> None:
        provider = self.provider(uri)
        self.execute(provider.database, f"DELETE FROM {provider.table}{_where(where)}")
