"""What tasks about to-dos are made of: drawn records, and the facts of reading them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, time
from functools import partial
from random import Random

from antrap_gym.data import table
from antrap_gym.devices.storage import NOW_MS, TODAY
from antrap_gym.sim.apps.todo.editor import NOTES
from antrap_gym.sim.apps.todo.records import Todo, day
from antrap_gym.sim.apps.todo.rows import BY_DUE, ORDERS, box_text, due_text
from antrap_gym.sim.apps.todo.screens import APP
from antrap_gym.sim.apps.todo.skills import to_read
from antrap_gym.sim.tasks.shapes import Look

_MINUTE = 60_000


def draw_todos(rng: Random, count: int, days: Sequence[int] = range(-6, 15), done: float = 0.25) -> list[Todo]:
    """To-dos with different titles, due on `days` from today. About the share `done` are completed."""
    words, todos = table(__package__), []
    for title, age in zip(rng.sample(words["titles"], count), rng.sample(range(22_000, 60_000), count), strict=True):
        due = day(rng.choice(days))
        # One due today has no time, so whether it is overdue is never in doubt.
        at = time(rng.randint(8, 19), rng.choice((0, 30))) if due != TODAY and rng.random() < 0.3 else None
        notes = rng.choice(words["notes"]) if rng.random() < 0.4 else ""
        todo = Todo(title, rng.randrange(4), due, at, notes, rng.random() < done, created=NOW_MS - age * _MINUTE)
        todos.append(replace(todo, finished=NOW_MS - rng.randint(60, 9_000) * _MINUTE) if todo.done else todo)
    return todos


def in_order(todos: Iterable[Todo]) -> list[Todo]:
    """As the list first shows them."""
    return sorted(todos, key=ORDERS[BY_DUE].place)


def rows(todos: Iterable[Todo]) -> list[Look]:
    """The row of each, from the top: title, priority, due date, and a description of one line."""
    return [
        Look(
            APP,
            partial(to_read, todo),
            todo.title,
            box_text(todo),
            due_text(todo),
            "" if "\n" in todo.notes else todo.notes,
        )
        for todo in in_order(todos)
    ]


def open_rows(todos: Iterable[Todo], until: date = date.max) -> list[Look]:
    """The rows of the open ones that are due by a day, and the next row, which shows that there are no more."""
    listed = in_order(todos)
    return rows(listed[: 1 + sum(not todo.done and (todo.due or date.max) <= until for todo in listed)])


def page(todo: Todo) -> Look:
    """Its own page, which has the whole description."""
    return Look(APP, partial(to_read, todo), todo.title, todo.notes, NOTES)
