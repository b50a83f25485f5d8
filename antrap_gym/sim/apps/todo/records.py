"""To-dos, in the real app's database and table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, time, timedelta
from functools import cached_property

from dateutil.relativedelta import relativedelta

from antrap_gym.devices.storage import NOW, NOW_MS, TODAY, Storage
from antrap_gym.sim.phone.tables import Cells, Table
from antrap_gym.ui.dates import moment_of, seconds_of

DATABASE = "/data/data/org.tasks/databases/database"
PRIORITIES = ("High", "Medium", "Low", "None")
HIGH, MEDIUM, LOW, NONE = range(4)
REPEATS = {
    "": "Does not repeat",
    "FREQ=DAILY": "Every day",
    "FREQ=WEEKLY": "Every week",
    "FREQ=MONTHLY": "Every month",
    "FREQ=YEARLY": "Every year",
}

_PERIODS = {
    "FREQ=DAILY": relativedelta(days=1),
    "FREQ=WEEKLY": relativedelta(weeks=1),
    "FREQ=MONTHLY": relativedelta(months=1),
    "FREQ=YEARLY": relativedelta(years=1),
}


@dataclass(frozen=True)
class Todo:
    title: str
    priority: int = LOW
    due: date | None = None
    at: time | None = None
    """The time of day at which it is due, if it has one."""
    notes: str = ""
    done: bool = False
    start: date | None = None
    repeat: str = ""
    """An iCalendar rule, with its parts sorted and no interval of 1."""
    created: int = NOW_MS
    """Milliseconds since 1970, as is `finished`."""
    finished: int = NOW_MS
    deleted: bool = False
    id: int = 0

    described_by = "title", "priority_name", "due", "at", "notes", "done", "start", "repeat"

    @property
    def priority_name(self) -> str:
        return dict(enumerate(PRIORITIES)).get(self.priority, "")

    @cached_property
    def essence(self) -> tuple[object, ...]:
        title, notes = (" ".join(text.split()) for text in (self.title, self.notes))
        return title, self.priority, self.due, self.at, notes, self.done, self.start, self.repeat

    @property
    def overdue(self) -> bool:
        return not self.done and self.due is not None and (self.due, self.at or time.max) < (TODAY, NOW.time())


def day(offset: int) -> date:
    """The date so many days after today."""
    return TODAY + timedelta(offset)


def ticked(todo: Todo) -> Todo:
    """After a tap on its box. One that repeats stays open, and moves on to its next date."""
    if not todo.done and (period := _PERIODS.get(todo.repeat)):
        return replace(todo, due=(todo.due or TODAY) + period)
    return replace(todo, done=not todo.done, finished=NOW_MS)


def _todo(row: Cells) -> Todo:
    due, start = (moment_of(row[name] // 1000) if row[name] > 0 else None for name in ("dueDate", "hideUntil"))
    rule = (row["recurrence"] or "").removeprefix("RRULE:").split(";")
    return Todo(
        row["title"] or "",
        min(max(row["importance"], HIGH), NONE),
        due.date() if due else None,
        time(due.hour, due.minute) if due and row["dueDate"] % 60_000 else None,
        row["notes"] or "",
        row["completed"] > 0,
        start.date() if start else None,
        ";".join(sorted(part for part in rule if part not in ("", "INTERVAL=1"))),
        row["created"],
        row["completed"] or NOW_MS,
        row["deleted"] > 0,
        row["_id"],
    )


_UNUSED = ("estimatedSeconds", "elapsedSeconds", "timerStart", "notificationFlags", "lastNotified", "collapsed")


def _cells(todo: Todo) -> Cells:
    # The app marks a time of day by one second past the minute, and stores a bare date as noon.
    at = time(12) if todo.at is None else todo.at.replace(second=1)
    return {
        "title": todo.title,
        "importance": todo.priority,
        "dueDate": seconds_of(todo.due, at) * 1000 if todo.due else 0,
        "hideUntil": seconds_of(todo.start) * 1000 if todo.start else 0,
        "created": todo.created,
        "modified": NOW_MS if todo.id else todo.created,
        "completed": todo.finished if todo.done else 0,
        "deleted": NOW_MS if todo.deleted else 0,
        "notes": todo.notes or None,
        "recurrence": todo.repeat or None,
        "parent": 0,
        **dict.fromkeys(_UNUSED, 0),
    }


TABLE = Table(
    DATABASE,
    "tasks",
    "_id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, title TEXT, importance INTEGER NOT NULL, dueDate INTEGER NOT NULL,"
    " hideUntil INTEGER NOT NULL, created INTEGER NOT NULL, modified INTEGER NOT NULL, completed INTEGER NOT NULL,"
    " deleted INTEGER NOT NULL, notes TEXT, estimatedSeconds INTEGER NOT NULL, elapsedSeconds INTEGER NOT NULL,"
    " timerStart INTEGER NOT NULL, notificationFlags INTEGER NOT NULL, lastNotified INTEGER NOT NULL, recurrence TEXT,"
    " repeat_from INTEGER NOT NULL DEFAULT 0, calendarUri TEXT, remoteId TEXT, collapsed INTEGER NOT NULL,"
    " parent INTEGER NOT NULL, `order` INTEGER, read_only INTEGER NOT NULL DEFAULT 0",
    _todo,
    _cells,
)


def _read(storage: Storage) -> tuple[Todo, ...]:
    return tuple(todo for todo in TABLE.load(storage) if not todo.deleted)


def load(storage: Storage) -> Sequence[Todo]:
    """All but the deleted ones, whose rows the app only marks."""
    return storage.cached(_read)


def _identify(storage: Storage) -> None:
    """The real app ties tags and reminders to a unique remote id."""
    storage.execute(DATABASE, "UPDATE tasks SET remoteId = 1000000000000000 + _id WHERE remoteId IS NULL")


def save(storage: Storage, todos: Iterable[Todo]) -> None:
    todos = list(todos)
    TABLE.save(storage, todos)
    if not all(todo.id for todo in todos):
        _identify(storage)


def delete(storage: Storage, ids: Iterable[int]) -> None:
    storage.execute(DATABASE, "UPDATE tasks SET deleted = ? WHERE _id = ?", [(NOW_MS, id_) for id_ in ids])


def plant(storage: Storage, todos: Sequence[Todo]) -> None:
    TABLE.plant(storage, todos)
    _identify(storage)
