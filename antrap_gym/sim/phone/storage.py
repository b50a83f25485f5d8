"""The phone's storage, all in memory.

A database is a file that holds real SQLite bytes. Files never change in place, so a fork copies one
dictionary, and a query's result can be cached by the database's bytes.
"""

import posixpath
import re
import sqlite3
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, Self

from antrap_gym.devices.copying import shallow
from antrap_gym.devices.storage import NOW_SECONDS, SDCARD, FileInfo, Namespace, Row, Storage, T, Value
from antrap_gym.errors import DeviceError

SCRATCH = "/data/local/tmp"
"""The folder in which adb's users keep their own files."""
_MAX_INSTRUCTIONS = 20_000_000
"""A statement that runs longer is interrupted, so an endless query cannot hang the phone."""
_UNREAD: Any = object()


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


@lru_cache(maxsize=4096)
def canonical(path: str) -> str:
    path = posixpath.normpath("/" + path.lstrip("/"))
    return SDCARD + path.removeprefix("/sdcard") if f"{path}/".startswith("/sdcard/") else path


@contextmanager
def connect(image: bytes) -> Iterator[sqlite3.Connection]:
    """A database in memory, from the bytes of its file."""
    try:
        with closing(sqlite3.connect(":memory:")) as connection:
            # ATTACH and VACUUM INTO would open files of the host.
            connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
            connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2**26)
            connection.set_progress_handler(lambda: True, _MAX_INSTRUCTIONS)
            if image:
                # SQLite cannot open a file in write-ahead mode from memory, so its header is set to the plain mode.
                connection.deserialize(image[:18] + b"\1\1" + image[20:] if image[18:20] == b"\2\2" else image)
            yield connection
    except (sqlite3.Error, OverflowError) as error:
        raise DeviceError(f"sqlite: {error}") from error


@lru_cache(maxsize=256)
def _query(image: bytes, sql: str, parameters: tuple[Value, ...]) -> tuple[Row, ...]:
    with connect(image) as connection:
        return tuple(connection.execute(sql, parameters))


def _executed(image: bytes, sql: str, rows: Sequence[Sequence[Value]] = ((),)) -> bytes:
    with connect(image) as connection:
        for parameters in rows:
            connection.execute(sql, parameters)
        connection.commit()
        return connection.serialize()


_emptied = lru_cache(maxsize=64)(_executed)
"""A cached `_executed`: every set-up empties tables of the same factory image."""


def _where(condition: str) -> str:
    return f" WHERE {condition}" if condition else ""


class MemoryStorage:
    """Implements `Storage`."""

    def __init__(self, providers: Sequence[Provider] = ()) -> None:
        self._providers = {provider.uri: provider for provider in providers}
        self._entries = {"/": _Entry(None, NOW_SECONDS)}
        self._settings: dict[tuple[str, str], str] = {}
        self._cache: dict[Callable[[Storage], Any], Any] = {}
        self._children: dict[str, list[str]] | None = None
        """The paths in each folder, in order. It is made when needed and never changed, so forks share it."""
        self.now = NOW_SECONDS
        """The phone's clock, in seconds since 1970. It stands still until it is set."""
        self.revision = 0
        """Rises with every write."""

    def fork(self) -> Self:
        twin = shallow(self)
        twin._entries, twin._settings, twin._cache = dict(self._entries), dict(self._settings), dict(self._cache)
        return twin

    def serve(self, providers: Sequence[Provider]) -> None:
        self._providers = {**self._providers, **{provider.uri: provider for provider in providers}}

    def _changed(self) -> None:
        self.revision += 1
        self._cache.clear()

    def set_clock(self, seconds: int) -> None:
        self.now = seconds
        self._changed()

    def cached(self, read: Callable[[Storage], T]) -> T:
        value: T = self._cache.get(read, _UNREAD)
        if value is _UNREAD:
            value = self._cache[read] = read(self)
        return value

    def _info(self, path: str) -> FileInfo:
        data, modified = self._entries[path]
        return FileInfo(path.rpartition("/")[2], data is None, len(data or b""), modified)

    def stat(self, path: str) -> FileInfo | None:
        return self._info(path) if (path := canonical(path)) in self._entries else None

    def _beneath(self, path: str) -> list[str]:
        prefix = path.rstrip("/") + "/"
        return [other for other in self._entries if other.startswith(prefix) and other != path]

    def listdir(self, path: str) -> list[FileInfo]:
        if self._children is None:
            self._children = {}
            for child in sorted(self._entries)[1:]:
                self._children.setdefault(child.rpartition("/")[0] or "/", []).append(child)
        return [self._info(child) for child in self._children.get(canonical(path), ())]

    def changes_since(self, earlier: "MemoryStorage") -> tuple[set[str], bool]:
        """The paths that changed since an earlier fork, and whether any setting does."""
        paths = {path for path, entry in self._entries.items() if earlier._entries.get(path) != entry}
        return paths | (earlier._entries.keys() - self._entries.keys()), self._settings != earlier._settings

    def contents(self, without: str) -> Hashable:
        """The settings, and the files outside one folder."""
        files = frozenset(item for item in self._entries.items() if not item[0].startswith(without))
        return self.now, frozenset(self._settings.items()), files

    def holds_the_same(self, other: "MemoryStorage") -> bool:
        return (self.now, self._settings, self._entries) == (other.now, other._settings, other._entries)

    def read(self, path: str) -> bytes:
        entry = self._entries.get(canonical(path))
        if entry is None or entry.data is None:
            raise DeviceError(f"{path}: {'Is a directory' if entry else 'No such file or directory'}")
        return entry.data

    def write(self, path: str, data: bytes, modified: int | None = None) -> None:
        path = canonical(path)
        if (entry := self._entries.get(path)) and entry.data is None:
            raise DeviceError(f"{path}: Is a directory")
        self.mkdir(posixpath.dirname(path))
        self._children = self._children if entry else None
        self._entries[path] = _Entry(data, self.now if modified is None else modified)
        self._changed()

    def mkdir(self, path: str) -> None:
        path = canonical(path)
        if (entry := self._entries.get(path)) is None:
            self.mkdir(posixpath.dirname(path))
            self._entries[path], self._children = _Entry(None, self.now), None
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
        self._children = None
        self._changed()

    def remove(self, path: str) -> None:
        path = canonical(path)
        for descendant in self._beneath(path):
            del self._entries[descendant]
        if path != "/":
            self._entries.pop(path, None)
        self._children = None
        self._changed()

    def query(self, database: str, sql: str, parameters: Sequence[Value] = ()) -> Sequence[Row]:
        return _query(self.read(database), sql, tuple(parameters))

    def execute(self, database: str, sql: str, rows: Sequence[Sequence[Value]] = ((),)) -> None:
        image = self.read(database) if self.stat(database) else b""
        if len(rows) == 1 and not rows[0] and re.fullmatch(r"DELETE FROM \w+", sql):
            self.write(database, _emptied(image, sql))
        else:
            self.write(database, _executed(image, sql, rows))

    def get_setting(self, namespace: Namespace, key: str) -> str | None:
        return self._settings.get((namespace, key))

    def put_setting(self, namespace: Namespace, key: str, value: str) -> None:
        self._settings[namespace, key] = value
        self._changed()

    def settings(self, namespace: Namespace) -> dict[str, str]:
        return {key: value for (space, key), value in self._settings.items() if space == namespace}

    def delete_setting(self, namespace: Namespace, key: str) -> None:
        self._settings.pop((namespace, key), None)
        self._changed()

    def provider(self, uri: str) -> Provider:
        if (provider := self._providers.get(uri.rstrip("/"))) is None:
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
