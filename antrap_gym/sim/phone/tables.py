"""A table of an app's SQLite database, read and written as records."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any, Generic, Protocol, TypeVar

from antrap_gym.devices.storage import Row, Storage

Cells = Mapping[str, Any]
"""One row, by the names of its columns."""


class _Identified(Protocol):
    @property
    def id(self) -> int: ...


R = TypeVar("R", bound=_Identified)


@dataclass(frozen=True, eq=False)
class Table(Generic[R]):
    """A table of records. Statements name their columns, so they also work on a real app's wider table."""

    database: str
    name: str
    columns: str
    """As in CREATE TABLE, with no table constraints. The first is the integer key, which is the record's `id`."""
    record: Callable[[Cells], R]
    cells: Callable[[R], Cells]
    """Maps a record to its row, without the key. On the real app it must cover each column with no default."""
    order: str = ""
    """As in ORDER BY; by default the key."""

    @cached_property
    def _names(self) -> list[str]:
        return [part.split()[0].strip('"`') for part in re.sub(r"\(.*?\)|'.*?'", "", self.columns).split(",")]

    def install(self, storage: Storage) -> None:
        create_tables(storage, self.database, {self.name: self.columns})

    def _read(self, storage: Storage) -> tuple[R, ...]:
        sql = f"SELECT {_listed(self._names)} FROM {self.name} ORDER BY {self.order or self._names[0]}"
        return _records(self, tuple(storage.query(self.database, sql)))

    def load(self, storage: Storage) -> Sequence[R]:
        return storage.cached(self._read)

    def find(self, storage: Storage, record_id: int) -> R | None:
        return next((record for record in self.load(storage) if record.id == record_id), None)

    def insert(self, storage: Storage, records: Iterable[R]) -> None:
        """Add records. An id of 0 becomes the next one."""
        rows = [{self._names[0]: record.id or None, **self.cells(record)} for record in records]
        for names, alike in groupby(rows, tuple):
            sql = f"INSERT INTO {self.name} ({_listed(names)}) VALUES ({', '.join('?' * len(names))})"
            storage.execute(self.database, sql, [list(row.values()) for row in alike])

    def save(self, storage: Storage, records: Iterable[R]) -> None:
        """Add the records with no id, and update the rest."""
        records = list(records)
        self.insert(storage, [record for record in records if not record.id])
        for record in (record for record in records if record.id):
            cells = self.cells(record)
            assignments = ", ".join(f"`{name}` = ?" for name in cells)
            sql = f"UPDATE {self.name} SET {assignments} WHERE {self._names[0]} = ?"
            storage.execute(self.database, sql, [[*cells.values(), record.id]])

    def delete(self, storage: Storage, ids: Iterable[int]) -> None:
        storage.execute(self.database, f"DELETE FROM {self.name} WHERE {self._names[0]} = ?", [(id_,) for id_ in ids])

    def plant(self, storage: Storage, records: Sequence[R]) -> None:
        """Replace all the records."""
        storage.execute(self.database, f"DELETE FROM {self.name}")
        self.insert(storage, records)


def create_tables(storage: Storage, database: str, tables: Mapping[str, str]) -> None:
    """Create the missing tables, given as columns by name."""
    present = storage.query(database, "SELECT name FROM sqlite_master") if storage.stat(database) else ()
    for name, columns in tables.items():
        if (name,) not in present:
            storage.execute(database, f"CREATE TABLE {name} ({columns})")


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


@lru_cache(maxsize=128)
def _records(table: Table[R], rows: tuple[Row, ...]) -> tuple[R, ...]:
    """The rows as immutable records, cached so that a write to another table does not rebuild them."""
    return tuple(table.record(dict(zip(table._names, row, strict=True))) for row in rows)
