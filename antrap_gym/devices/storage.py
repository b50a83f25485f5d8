"""The interface to a device's stored data, limited to what adb offers. Tasks set up and check only through it."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

NOW = datetime(2023, 10, 15, 15, 34, tzinfo=UTC)
"""The time on every device, as in AndroidWorld."""
TODAY, NOW_SECONDS = NOW.date(), int(NOW.timestamp())
NOW_MS = 1000 * NOW_SECONDS

SDCARD = "/storage/emulated/0"

T = TypeVar("T")
Namespace = Literal["global", "secure", "system"]
Value = str | int | float | None
Row = tuple[Any, ...]


class FileInfo(NamedTuple):
    name: str
    is_folder: bool
    size: int
    modified: int
    """Seconds since 1970."""


class Storage(Protocol):
    """Files, SQLite databases, settings and content providers. A call that fails raises `DeviceError`."""

    def stat(self, path: str) -> FileInfo | None: ...

    def listdir(self, path: str) -> Sequence[FileInfo]:
        """A folder's entries, sorted by name; empty if there is no such folder."""

    def read(self, path: str) -> bytes: ...

    def write(self, path: str, data: bytes, modified: int | None = None) -> None:
        """Create or replace a file, and any folders above it."""

    def mkdir(self, path: str) -> None: ...

    def move(self, source: str, destination: str) -> None:
        """Rename a file or folder to a path that is not taken."""

    def remove(self, path: str) -> None:
        """Remove a file, or a folder and all within it, if it is there."""

    def query(self, database: str, sql: str, parameters: Sequence[Value] = ()) -> Sequence[Row]: ...

    def execute(self, database: str, sql: str, rows: Sequence[Sequence[Value]] = ((),)) -> None:
        """Run one statement for each row of parameters, as one transaction."""

    def get_setting(self, namespace: Namespace, key: str) -> str | None: ...

    def put_setting(self, namespace: Namespace, key: str, value: str) -> None: ...

    def content_query(self, uri: str, columns: Sequence[str], where: str = "") -> Sequence[Row]:
        """A provider's rows. Over adb, numbers are text."""

    def content_insert(self, uri: str, rows: Sequence[Mapping[str, Value]]) -> None: ...

    def content_update(self, uri: str, values: Mapping[str, Value], where: str = "") -> None: ...

    def content_delete(self, uri: str, where: str = "") -> None: ...

    def cached(self, read: Callable[["Storage"], T]) -> T:
        """`read(self)`, which may be cached. `read` must depend on the storage alone, and its result never change."""
