"""SQL on a database that is held as the bytes of its file. Bytes never change, so results can be cached by them."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache

from antrap_gym.devices.storage import Row, Value
from antrap_gym.errors import DeviceError

_MAX_INSTRUCTIONS = 20_000_000
"""A statement that runs longer is interrupted, so an endless query cannot hang the phone."""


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
def query(image: bytes, sql: str, parameters: tuple[Value, ...]) -> tuple[Row, ...]:
    with connect(image) as connection:
        return tuple(connection.execute(sql, parameters))


def executed(image: bytes, sql: str, rows: Sequence[Sequence[Value]] = ((),)) -> bytes:
    with connect(image) as connection:
        for parameters in rows:
            connection.execute(sql, parameters)
        connection.commit()
        return connection.serialize()


emptied = lru_cache(maxsize=64)(executed)
"""A cached `executed`: every set-up empties tables of the same factory image."""
