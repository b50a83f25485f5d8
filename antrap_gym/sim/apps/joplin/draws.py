"""What tasks about notes are made of: drawn records, their wording in a goal, and the facts of reading them."""

from collections.abc import Iterable, Sequence
from functools import partial
from random import Random

from antrap_gym.data import table
from antrap_gym.devices.storage import NOW_MS
from antrap_gym.sim.apps.joplin import markdown
from antrap_gym.sim.apps.joplin.note import box_text
from antrap_gym.sim.apps.joplin.records import Note
from antrap_gym.sim.apps.joplin.screens import APP
from antrap_gym.sim.apps.joplin.skills import to_any_row, to_line, to_result, to_row
from antrap_gym.sim.tasks.shapes import Look

NOTEBOOKS = ("Personal", "Work", "Home", "Travel", "Garden")


def draw_note(rng: Random, title: str, notebook: str, body: str = "", todo: bool = False, done: bool = False) -> Note:
    """This note as one that is there already: with an id, and last changed within the past month."""
    updated = NOW_MS - 1000 * rng.randint(3_600, 2_500_000)
    return Note(title, notebook, body, todo, done, updated=updated, id=f"{rng.getrandbits(128):032x}")


def draw_notes(rng: Random, count: int, notebooks: Sequence[str] = NOTEBOOKS) -> list[Note]:
    """Plain notes with different titles, of which each of `NOTEBOOKS` has six."""
    pool = [(title, book, body) for book in notebooks for title, body in table(__package__)["notes"][book].items()]
    return [draw_note(rng, *entry) for entry in rng.sample(pool, count)]


def draw_todos(rng: Random, count: int, notebooks: Sequence[str] = NOTEBOOKS, done: float = 0.35) -> list[Note]:
    """As `draw_notes`, of to-dos with no body. About the share `done` are completed."""
    pool = [(title, book) for book in notebooks for title in table(__package__)["todos"][book]]
    return [draw_note(rng, title, book, "", True, rng.random() < done) for title, book in rng.sample(pool, count)]


def draw_mixed(rng: Random, count: int, notebooks: Sequence[str] = NOTEBOOKS) -> list[Note]:
    """About a third are to-dos."""
    return draw_notes(rng, count - count // 3, notebooks) + draw_todos(rng, count // 3, notebooks)


def in_order(notes: Iterable[Note]) -> list[Note]:
    """As a list first shows them."""
    return sorted(notes, key=lambda note: (note.done or not note.todo, -note.updated))


def describe(note: Note) -> str:
    """All that must be entered of a new note whose body is at most one line."""
    body = f'the body "{note.body}"' if note.body else "no body"
    return f'a {"to-do" if note.todo else "note"} titled "{note.title}" in the notebook "{note.notebook}", with {body}'


def rows(notes: Iterable[Note]) -> list[Look]:
    """The row of each in any list, from the top: its title, and its checkbox if it has one."""
    return [Look(APP, partial(to_any_row, n), n.title, box_text(n) if n.todo else "") for n in in_order(notes)]


def notebook_rows(notes: Iterable[Note], notebook: str) -> list[Look]:
    """Every row of one notebook, under its name."""
    return [Look(APP, partial(to_row, n), notebook, n.title) for n in in_order(notes) if n.notebook == notebook]


def results(query: str, notes: Iterable[Note]) -> list[Look]:
    """The rows that a search for some words of a body finds."""
    return [Look(APP, partial(to_result, query, n), query, n.title) for n in in_order(notes) if query in n.body]


def contents(note: Note) -> list[Look]:
    """Every line of the body as the viewer draws it, so it may be longer than a screen."""
    lines = (line for line in markdown.parse(note.body) if line.kind != "blank")
    return [Look(APP, partial(to_line, note, number), note.title, line.text) for number, line in enumerate(lines)]
