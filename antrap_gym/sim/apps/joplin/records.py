"""Notes and notebooks, in the real app's database and tables."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Any, TypeVar

from antrap_gym.devices.storage import NOW_MS, Storage, Value
from antrap_gym.sim.phone.tables import create_tables

DATABASE = "/data/data/net.cozic.joplin/databases/joplin.sqlite"


@dataclass(frozen=True)
class Notebook:
    title: str
    parent: str = ""
    """The title of the notebook that holds it. Only the real app nests them."""
    id: str = ""

    @cached_property
    def essence(self) -> tuple[object, ...]:
        return "notebook", _tidy(self.title), _tidy(self.parent)


@dataclass(frozen=True)
class Note:
    title: str
    notebook: str
    """Its title."""
    body: str = ""
    todo: bool = False
    done: bool = False
    alarm: int = 0
    """Milliseconds since 1970, as is `updated`. Only the real app sets one."""
    updated: int = NOW_MS
    id: str = ""

    @cached_property
    def essence(self) -> tuple[object, ...]:
        return _tidy(self.title), _tidy(self.notebook), plain_lines(self.body), self.todo, self.done, self.alarm


Item = Note | Notebook
_I = TypeVar("_I", Note, Notebook)


def _tidy(text: str) -> str:
    return " ".join(text.split())


def plain_lines(body: str) -> tuple[str, ...]:
    """The lines that are not blank, with one spelling for the bullets and ticks that Markdown draws alike."""
    lines = (re.sub(r"^[*+] ", "- ", _tidy(line)) for line in body.split("\n"))
    return tuple(line.replace("- [X]", "- [x]", 1) for line in lines if line)


def _columns(text: str, integer: str, numeric: str = "") -> str:
    kinds = (
        (text, "TEXT NOT NULL DEFAULT ''"),
        (integer, "INT NOT NULL DEFAULT 0"),
        (numeric, "NUMERIC NOT NULL DEFAULT 0"),
    )
    return ", ".join(f"`{name}` {kind}" for names, kind in kinds for name in names.split())


_SYNCED_TEXTS = "title parent_id encryption_cipher_text share_id master_key_id user_data"
_SYNCED_INTEGERS = "created_time updated_time user_created_time user_updated_time encryption_applied is_shared"
_TABLES = {
    "folders": "id TEXT PRIMARY KEY, " + _columns(f"{_SYNCED_TEXTS} icon", _SYNCED_INTEGERS),
    "notes": "id TEXT PRIMARY KEY, markup_language INT NOT NULL DEFAULT 1, "
    + _columns(
        f"{_SYNCED_TEXTS} body author source_url source source_application application_data conflict_original_id",
        f"{_SYNCED_INTEGERS} is_conflict is_todo todo_due todo_completed",
        "latitude longitude altitude order",
    ),
    # The real app searches this copy.
    "notes_normalized": "id TEXT NOT NULL, "
    + _columns(
        "title body parent_id source_url",
        "user_created_time user_updated_time is_todo todo_completed todo_due",
        "latitude longitude altitude",
    ),
}


def install(storage: Storage) -> None:
    create_tables(storage, DATABASE, _TABLES)


def _read_notebooks(storage: Storage) -> tuple[Notebook, ...]:
    rows: Sequence[Any] = storage.query(
        DATABASE,
        "SELECT f.title, IFNULL(p.title, ''), f.id FROM folders f LEFT JOIN folders p ON p.id = f.parent_id"
        " ORDER BY f.title COLLATE NOCASE, f.id",
    )
    return tuple(Notebook(*row) for row in rows)


@lru_cache(maxsize=1024)
def _note(row: tuple[Any, ...]) -> Note:
    title, notebook, body, todo, completed, *rest = row
    return Note(title, notebook, body, bool(todo), bool(todo and completed), *rest)


def _read_notes(storage: Storage) -> tuple[Note, ...]:
    sql = (
        "SELECT n.title, IFNULL(f.title, ''), body, is_todo, todo_completed, todo_due, n.user_updated_time, n.id"
        " FROM notes n LEFT JOIN folders f ON f.id = n.parent_id ORDER BY n.user_updated_time DESC, n.title, n.id"
    )
    return tuple(map(_note, storage.query(DATABASE, sql)))


def notebooks(storage: Storage) -> Sequence[Notebook]:
    """By title."""
    return storage.cached(_read_notebooks)


def notes(storage: Storage) -> Sequence[Note]:
    """The last changed first."""
    return storage.cached(_read_notes)


def load(storage: Storage) -> Sequence[Item]:
    return (*notebooks(storage), *notes(storage))


def _identified(items: Iterable[_I], others: Iterable[Item]) -> list[_I]:
    """Each with an id. A new one follows from those in use, since the phone has no randomness."""
    items = list(items)
    if all(item.id for item in items):
        return items
    used = " ".join(item.id for item in (*others, *items))
    return [
        item if item.id else replace(item, id=sha256(f"{type(item).__name__} {n} {used}".encode()).hexdigest()[:32])
        for n, item in enumerate(items)
    ]


def _put(storage: Storage, table: str, rows: Sequence[Mapping[str, Value]], *, keyed: bool = True) -> None:
    """Insert rows. In a `keyed` table one that is there is updated, and keeps its times of creation."""
    if rows:
        names = list(rows[0])
        sql = f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
        updates = ", ".join(f"{name} = excluded.{name}" for name in names if "created" not in name)
        upsert = f" ON CONFLICT (id) DO UPDATE SET {updates}" if keyed else ""
        storage.execute(DATABASE, sql + upsert, [list(row.values()) for row in rows])


def _times(moment: int, prefix: str = "") -> dict[str, Value]:
    return {f"{prefix}created_time": moment, f"{prefix}updated_time": moment}


def _put_notebooks(storage: Storage, books: Sequence[Notebook], among: Iterable[Notebook]) -> None:
    ids, times = {book.title: book.id for book in among}, _times(NOW_MS) | _times(NOW_MS, "user_")
    rows = [{"id": b.id, "title": b.title, "parent_id": ids.get(b.parent, ""), **times} for b in books]
    _put(storage, "folders", rows)


def _put_notes(storage: Storage, written: Sequence[Note], books: Iterable[Notebook]) -> None:
    ids = {book.title: book.id for book in books}
    rows, searchable = [], []
    for note in written:
        shared: dict[str, Value] = {
            "id": note.id,
            "parent_id": ids.get(note.notebook, ""),
            "is_todo": int(note.todo),
            "todo_completed": note.updated if note.done else 0,
            "todo_due": note.alarm,
            **_times(note.updated, "user_"),
        }
        rows.append({**shared, "title": note.title, "body": note.body, **_times(note.updated)})
        searchable.append({**shared, "title": note.title.lower(), "body": note.body.lower()})
    _put(storage, "notes", rows)
    _put(storage, "notes_normalized", searchable, keyed=False)


def _remove(storage: Storage, table: str, items: Sequence[Item]) -> None:
    if items:
        storage.execute(DATABASE, f"DELETE FROM {table} WHERE id = ?", [(item.id,) for item in items])


def save(storage: Storage, changed: Iterable[Note]) -> list[Note]:
    """Add those with no id, and overwrite the others. They come back with their ids."""
    saved, books = _identified(changed, notes(storage)), notebooks(storage)
    _remove(storage, "notes_normalized", saved)
    _put_notes(storage, saved, books)
    return saved


def save_notebook(storage: Storage, book: Notebook) -> None:
    books = notebooks(storage)
    _put_notebooks(storage, _identified([book], books), books)


def delete(storage: Storage, doomed: Sequence[Note]) -> None:
    for table in ("notes", "notes_normalized"):
        _remove(storage, table, doomed)


def delete_notebook(storage: Storage, title: str) -> None:
    """With all its notes."""
    delete(storage, [note for note in notes(storage) if note.notebook == title])
    _remove(storage, "folders", [book for book in notebooks(storage) if book.title == title])


def with_notebooks(items: Sequence[Item]) -> list[Item]:
    """The notebooks, including each that a note names, and then the notes."""
    books = [item for item in items if isinstance(item, Notebook)]
    held = [item for item in items if isinstance(item, Note)]
    named = sorted({note.notebook for note in held} - {book.title for book in books})
    return [*books, *(Notebook(title, id=sha256(title.encode()).hexdigest()[:32]) for title in named), *held]


def plant(storage: Storage, items: Sequence[Item]) -> None:
    items = with_notebooks(items)
    books = _identified((item for item in items if isinstance(item, Notebook)), ())
    for table in _TABLES:
        storage.execute(DATABASE, f"DELETE FROM {table}")
    _put_notebooks(storage, books, books)
    _put_notes(storage, _identified((item for item in items if isinstance(item, Note)), ()), books)
