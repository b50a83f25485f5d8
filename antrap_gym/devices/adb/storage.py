"""`Storage` over adb."""

import posixpath
import re
import shlex
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from antrap_gym.devices.adb import system
from antrap_gym.devices.adb.link import Link, wait_until
from antrap_gym.devices.storage import FileInfo, Namespace, Row, Storage, T, Value
from antrap_gym.errors import DeviceError

_STAGING = "/data/local/tmp/antrap-upload"
_SWITCH_SECONDS = 10
_RADIOS = ("wifi_on", "bluetooth_on", "airplane_mode_on")
_APP_DATA = re.compile(r"/data/data/([\w.]+)(?=/)")
PROVIDER_FAULT = b"Error while accessing provider"

# Android's services own these settings, and writing the value alone switches nothing.
# Key: the command, and its last word for each value.
_ON_OFF = {"1": "enable", "0": "disable"}
SWITCHES = {
    "wifi_on": ("svc wifi", _ON_OFF),
    "bluetooth_on": ("svc bluetooth", _ON_OFF),
    "mobile_data": ("svc data", _ON_OFF),
    "airplane_mode_on": ("cmd connectivity airplane-mode", _ON_OFF),
    "ui_night_mode": ("cmd uimode night", {"2": "yes", "1": "no"}),
    "zen_mode": ("cmd notification set_dnd", {"1": "priority", "0": "off"}),
    "location_mode": ("cmd location set-location-enabled", {"3": "true", "0": "false"}),
}


def hand_to_app(folder: str) -> str:
    """The command, as in AndroidWorld, after which an app can use the files that root has made in its folder."""
    return f"restorecon -RD {folder} && chmod -R 777 {folder}"


class _NotMadeError(DeviceError):
    """A database, or a table of it, is not there."""


def _binding(column: str, value: Value) -> str:
    if value is None:
        return f"{column}:n:"
    if isinstance(value, str):
        return f"{column}:s:" + re.sub(r"([\\:])", r"\\\1", value)
    return f"{column}:{'l' if isinstance(value, int) else 'd'}:{value}"


class AdbStorage:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._settings: dict[str, dict[str, str]] | None = None

    def cached(self, read: Callable[[Storage], T]) -> T:
        """`read(self)`, uncached since apps may write at any time. Within the call, settings are listed once."""
        self._settings = {}
        try:
            return read(self)
        finally:
            self._settings = None

    def stat(self, path: str) -> FileInfo | None:
        return self._link.stat(path)

    def listdir(self, path: str) -> Sequence[FileInfo]:
        return self._link.listdir(path)

    def read(self, path: str) -> bytes:
        return self._link.pull(path)

    def write(self, path: str, data: bytes, modified: int | None = None) -> None:
        # Written through the old file, which so keeps its owner and its security label. A push would replace it.
        self._link.push(_STAGING, data)
        target, folder = shlex.quote(path), shlex.quote(posixpath.dirname(path))
        dated = "" if modified is None else f" && touch -m -d @{modified:d} {target}"
        owner = _APP_DATA.match(path)
        handed = f" && {hand_to_app(owner[0])}" if owner and not self.stat(path) else ""
        self._link.shell(f"mkdir -p {folder} && cat {_STAGING} > {target} && rm {_STAGING}{dated}{handed}")

    def mkdir(self, path: str) -> None:
        self._link.shell(["mkdir", "-p", path])

    def move(self, source: str, destination: str) -> None:
        if self.stat(destination):
            raise DeviceError(f"cannot move {source} to {destination}")
        self.mkdir(posixpath.dirname(destination))
        self._link.shell(["mv", source, destination])

    def remove(self, path: str) -> None:
        self._link.shell(["rm", "-rf", path])

    @contextmanager
    def _copy(self, database: str, *, create: bool = False) -> Iterator[tuple[sqlite3.Connection, Path]]:
        """A copy on the host, with its write-ahead log: an app's latest changes are only there."""
        folder, name = posixpath.split(database)
        present = {entry.name for entry in self.listdir(folder)}
        if name not in present and (not create or database.startswith("/data/data/")):
            raise _NotMadeError(f"{database} is not there: check that its app makes it, and that adb runs as root")
        with TemporaryDirectory() as temporary:
            for suffix in ("", "-wal"):
                if name + suffix in present:
                    Path(temporary, "db" + suffix).write_bytes(self.read(database + suffix))
            try:
                with closing(sqlite3.connect(file := Path(temporary, "db"))) as connection:
                    connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
                    yield connection, file
            except (sqlite3.Error, OverflowError) as error:
                kind = _NotMadeError if "no such table" in str(error) else DeviceError
                raise kind(f"sqlite: {error}") from error

    def query(self, database: str, sql: str, parameters: Sequence[Value] = ()) -> Sequence[Row]:
        with self._copy(database) as (connection, _):
            return tuple(connection.execute(sql, parameters))

    def execute(self, database: str, sql: str, rows: Sequence[Sequence[Value]] = ((),)) -> None:
        package = owner[1] if (owner := _APP_DATA.match(database)) else ""
        try:
            self._execute(package, database, sql, rows)
        except _NotMadeError:
            if package not in (apps := system.Apps(self._link)).components:
                raise
            # An app's snapshot may be from before it made its database.
            self._link.shell(apps.start_command(package))
            self._await_tables(database, sql, rows)
            self._execute(package, database, sql, rows)

    def _await_tables(self, database: str, sql: str, rows: Sequence[Sequence[Value]]) -> None:
        """Wait until the statement works on a copy, or time runs out."""
        deadline = time.monotonic() + self._link.timeout
        while time.monotonic() < deadline:
            with suppress(DeviceError), self._copy(database) as (connection, _):
                connection.executemany(sql, rows)
                return
            time.sleep(0.2)

    def _execute(self, package: str, database: str, sql: str, rows: Sequence[Sequence[Value]]) -> None:
        if package:
            self._link.shell(["am", "force-stop", package])
        with self._copy(database, create=True) as (connection, file):
            for parameters in rows:
                connection.execute(sql, parameters)
            connection.commit()
            connection.close()  # This folds the log into the file.
            self.write(database, file.read_bytes())
        self._link.shell(["rm", "-f", *(database + suffix for suffix in ("-wal", "-shm", "-journal"))])

    def get_setting(self, namespace: Namespace, key: str) -> str | None:
        if self._settings is None:
            value = self._link.shell(["settings", "get", namespace, key]).removesuffix("\n")
        else:
            if namespace not in self._settings:
                listing = self._link.shell(["settings", "list", namespace])
                self._settings[namespace] = dict(re.findall(r"^([^=\n]+)=(.*)$", listing, re.MULTILINE))
            value = self._settings[namespace].get(key, "null")
        return None if value == "null" else value

    def put_setting(self, namespace: Namespace, key: str, value: str) -> None:
        command, words = SWITCHES.get(key, ("", {}))
        if value in words and (before := self.get_setting(namespace, key)) != value:
            self._link.shell(f"{command} {words[value]}")
            # The service stores the value when it has switched. One that never stored any is not waited for.
            seconds = 0 if before is None else _SWITCH_SECONDS
            wait_until(lambda: self.get_setting(namespace, key) != before, seconds, 0.1)
            if key in _RADIOS and before is not None and self.get_setting(namespace, key) == before:
                raise DeviceError(f"{command} {words[value]} did not take effect in {_SWITCH_SECONDS} s")
        self._link.shell(["settings", "put", namespace, key, value])

    def _content(self, verb: str, uri: str, where: str, values: Mapping[str, Value], *more: str) -> str:
        bindings = (word for column, value in values.items() for word in ("--bind", _binding(column, value)))
        condition = ("--where", where) if where else ()
        output = self._link.run(["content", verb, "--uri", uri, *bindings, *more, *condition])
        # The command's exit status is 0 whatever happens.
        if output.status or PROVIDER_FAULT in output.stderr or (verb != "query" and output.stdout):
            raise DeviceError(f"content {verb} on {uri} failed: {output.complaint}")
        return output.stdout.decode(errors="replace")

    def content_query(self, uri: str, columns: Sequence[str], where: str = "") -> Sequence[Row]:
        text = self._content("query", uri, where, {}, "--projection", ":".join(columns)).removesuffix("\n")
        if text == "No result found.":
            return ()
        # Values are printed without quoting, so only the names of the columns divide them.
        pattern = re.compile(", ".join(f"{re.escape(column)}=(.*?)" for column in columns), re.DOTALL)
        before, *lines = re.split(rf"(?:^|\n)Row: \d+ (?={re.escape(columns[0])}=)", text)
        matches = [match for line in lines if (match := pattern.fullmatch(line))]
        if before or not lines or len(matches) != len(lines):
            raise DeviceError(f"content query on {uri} gave {text[:200]!r}")
        return tuple(tuple(None if value == "NULL" else value for value in match.groups()) for match in matches)

    def content_insert(self, uri: str, rows: Sequence[Mapping[str, Value]]) -> None:
        for row in rows:
            self._content("insert", uri, "", row)

    def content_update(self, uri: str, values: Mapping[str, Value], where: str = "") -> None:
        self._content("update", uri, where, values)

    def content_delete(self, uri: str, where: str = "") -> None:
        self._content("delete", uri, where, {})
