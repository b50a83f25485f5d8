"""`content` and `sqlite3`."""

import re
import sqlite3
from collections.abc import Iterator
from typing import cast, get_args

from antrap_gym.devices.storage import Namespace, Value
from antrap_gym.errors import DeviceError
from antrap_gym.sim.adbd.machine import CommandCall, CommandError, command
from antrap_gym.sim.phone.databases import connect

# Providers that Android has, and that hold nothing on this phone.
_EMPTY = ("content://media/", "content://call_log/")
_SETTINGS = "content://settings/"


def _binding(text: str) -> tuple[str, Value]:
    """Parse column:type:value. A backslash escapes a colon in the value."""
    column, kind, value = (re.sub(r"\\(.)", r"\1", part) for part in re.findall(r"(?:^|:)((?:\\.|[^:\\])*)", text))
    if kind in ("s", "n"):
        return column, value if kind == "s" else None
    return column, int(value == "true") if kind == "b" else {"i": int, "l": int, "f": float, "d": float}[kind](value)


@command("content")
def content(call: CommandCall) -> None:
    storage, (verb, *rest) = call.machine.storage, call.arguments
    pairs = list(zip(rest[::2], rest[1::2], strict=True))
    options, values = dict(pairs), dict(_binding(value) for flag, value in pairs if flag == "--bind")
    uri, where = options["--uri"].partition("?")[0], options.get("--where", "")
    try:
        if uri.startswith(_EMPTY) and verb in ("query", "delete"):
            if verb == "query":
                call.print("No result found.")
        elif uri.removeprefix(_SETTINGS) in get_args(Namespace) and verb == "insert":
            storage.put_setting(cast(Namespace, uri.removeprefix(_SETTINGS)), str(values["name"]), str(values["value"]))
        elif verb == "query":
            provider = storage.provider(uri)
            known = [row[1] for row in storage.query(provider.database, f"PRAGMA table_info({provider.table})")]
            columns = options["--projection"].split(":") if "--projection" in options else known
            order = f" ORDER BY {options['--sort']}" if "--sort" in options else ""
            rows = storage.content_query(uri, columns, f"({where or 1}){order}")
            for number, row in enumerate(rows):
                cells = (f"{name}={'NULL' if cell is None else cell}" for name, cell in zip(columns, row, strict=True))
                call.print(f"Row: {number} {', '.join(cells)}")
            if not rows:
                call.print("No result found.")
        elif verb == "insert":
            storage.content_insert(uri, [values])
        elif verb == "update":
            storage.content_update(uri, values, where)
        elif verb == "delete":
            storage.content_delete(uri, where)
        else:
            raise CommandError(f"[ERROR] Unsupported operation: {verb}")
    except DeviceError as error:
        # As on Android, the exit status stays 0.
        authority = uri.split("/")[2]
        call.complain(f"Error while accessing provider:{authority}\njava.lang.IllegalArgumentException: {error}", 0)


def _statements(script: str) -> Iterator[str]:
    pending = ""
    for piece in script.split(";"):
        if sqlite3.complete_statement(pending := f"{pending}{piece};"):
            yield pending
            pending = ""
    yield pending


_DOT_COMMANDS = {
    ".tables": "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite_%'",
    ".schema": "SELECT sql || ';' FROM sqlite_master WHERE sql IS NOT NULL",
}


@command("sqlite3")
def sqlite(call: CommandCall) -> None:
    machine, arguments, separator, header = call.machine, list(call.arguments), "|", False
    while arguments[0].startswith("-"):
        flag = arguments.pop(0).lstrip("-")
        if flag not in ("header", "noheader", "separator", "list", "batch"):
            raise CommandError(f"sqlite3: Error: unknown option: -{flag}")
        separator, header = arguments.pop(0) if flag == "separator" else separator, header or flag == "header"
    path, *scripts = arguments
    scripts = scripts or [call.read_input().decode(errors="replace")]
    statements = (sql for script in scripts for sql in _statements(_DOT_COMMANDS.get(script.strip(), script)))
    image = machine.read(path) if machine.storage.stat(machine.allowed(path)) else b""
    try:
        with connect(image) as database:
            database.isolation_level = None  # Each statement is committed, even if a later one fails.
            try:
                for statement in statements:
                    cursor = database.execute(statement)
                    for number, row in enumerate(cursor):
                        if header and not number:
                            call.print(separator.join(column[0] for column in cursor.description))
                        call.print(separator.join(_cell(value) for value in row))
            finally:
                database.rollback()
                if database.execute("PRAGMA page_count").fetchone()[0] and (after := database.serialize()) != image:
                    machine.write(path, after)
    except DeviceError as error:
        raise CommandError(f"Error: {str(error).removeprefix('sqlite: ')}") from None


def _cell(value: object) -> str:
    return "" if value is None else value.decode(errors="surrogateescape") if isinstance(value, bytes) else str(value)
