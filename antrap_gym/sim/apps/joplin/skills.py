"""How the solver works Joplin."""

from collections.abc import Sequence
from dataclasses import replace

from antrap_gym.actions import Action
from antrap_gym.sim.apps.joplin import markdown, records
from antrap_gym.sim.apps.joplin.note import MOVE, NotePage, box_text, conversion
from antrap_gym.sim.apps.joplin.records import Item, Note, Notebook, plain_lines
from antrap_gym.sim.apps.joplin.screens import APP, SHOW_COMPLETED, Notes, notebook_key
from antrap_gym.sim.apps.joplin.widgets import box_key, row_key
from antrap_gym.sim.tasks.pilot import BACK, Pilot, StuckError
from antrap_gym.sim.tasks.store import Store


def _leave(pilot: Pilot) -> Action:
    """The arrow needs no BACK for the keyboard first."""
    return pilot.tap("Navigate up")


def _sidebar(pilot: Pilot) -> Action | None:
    return None if pilot.screen.dialog == "sidebar" else pilot.tap("Show sidebar", "Navigate up")


def _browse(pilot: Pilot, notebook: str) -> Action | None:
    """Get to the list of a notebook, or for "" that of all notes. A dialog may still be open."""
    screen = pilot.screen
    if isinstance(screen, Notes) and not (screen.selected or screen.searching) and screen.notebook == notebook:
        return None
    return _sidebar(pilot) or pilot.tap(notebook_key(notebook))


def _uncover(pilot: Pilot, note: Note, notebook: str = "") -> Action | None:
    """Get to a list that has the note's row, with nothing selected: this one if it does, else that of `notebook`."""
    screen = pilot.screen
    if not isinstance(screen, Notes) or screen.selected:
        return _leave(pilot)
    if pilot.offers(row_key(note.id)):
        return None
    if note.done and not screen.completed:
        return pilot.tap(SHOW_COMPLETED, "Sort notes by")
    return BACK if screen.dialog not in ("", "sidebar") else _browse(pilot, notebook) or BACK


def _open(pilot: Pilot, note: Note) -> Action | None:
    if isinstance(screen := pilot.screen, NotePage) and screen.note.id == note.id:
        return None if screen.note.essence == note.essence else _leave(pilot)
    return _uncover(pilot, note) or pilot.tap(row_key(note.id))


def _texts(note: Note) -> list[str]:
    return [note.title, *(line.text for line in markdown.parse(note.body) if line.kind != "blank")]


def _stored(pilot: Pilot, note: Note) -> Note:
    """The note as it is stored. Even a stray space would keep its texts from ever being seen."""
    for stored in records.notes(pilot.storage):
        if stored.essence == note.essence and _texts(stored) == _texts(note):
            return stored
    raise StuckError("a note was changed before it was read")


def to_any_row(note: Note, pilot: Pilot) -> Action:
    """Towards the note's row in whichever list has it."""
    return STORE.show(pilot, _stored(pilot, note))


def to_row(note: Note, pilot: Pilot) -> Action:
    """Towards the note's row in the list of its own notebook."""
    note = _stored(pilot, note)
    return _browse(pilot, note.notebook) or _uncover(pilot, note, note.notebook) or pilot.tap(row_key(note.id))


def to_result(query: str, note: Note, pilot: Pilot) -> Action:
    """Towards the note's row among the results of a search."""
    screen, note = pilot.screen, _stored(pilot, note)
    if not isinstance(screen, Notes) or screen.selected or not screen.searching:
        return pilot.tap("Search", "Navigate up")
    if screen.fields.get("search") == query:
        return pilot.tap(row_key(note.id))
    return pilot.fill("search", query) or BACK


def to_line(note: Note, number: int, pilot: Pilot) -> Action:
    """Towards the viewer, scrolled to one of the lines that are not blank."""
    note = _stored(pilot, note)
    lines = [line for line in markdown.parse(note.body) if line.kind != "blank"]
    return _open(pilot, note) or pilot.tap(markdown.line_key(lines[number]))


def _name_notebook(pilot: Pilot, title: str) -> Action:
    return pilot.fill("name", title) or pilot.tap("confirm")


def _have_notebook(pilot: Pilot, title: str) -> Action | None:
    if any(book.title == title for book in records.notebooks(pilot.storage)):
        return None
    if pilot.screen.dialog == "new notebook":
        return _name_notebook(pilot, title)
    return _sidebar(pilot) or pilot.tap("New Notebook")


def _notebook_dialog(pilot: Pilot, book: Notebook, verb: str) -> Action | None:
    """Open the dialog that edits or deletes a notebook."""
    if isinstance(screen := pilot.screen, Notes) and screen.target == book.title:
        if screen.dialog == f"{verb.lower()} notebook":
            return None
        if screen.dialog == "notebook":
            return pilot.tap(verb)
    return _sidebar(pilot) or pilot.hold(notebook_key(book.title))


def _select(pilot: Pilot, notes: Sequence[Note]) -> Action | None:
    screen = pilot.screen
    if not isinstance(screen, Notes):
        return _leave(pilot)
    uncover = None if screen.selected else _uncover(pilot, notes[0])
    return uncover or pilot.select(screen, [note.id for note in notes], row_key)


def _rewrite(pilot: Pilot, page: NotePage, body: str) -> Action:
    """Tick boxes in the viewer if that is all that differs, and else type the body anew."""
    if page.page == "edit":
        return pilot.fill("body", body) or BACK
    now, wanted = markdown.parse(page.note.body), markdown.parse(body)
    changed = [(a, b) for a, b in zip(now, wanted, strict=False) if a != b]
    if changed and len(now) == len(wanted) and all(a.kind == b.kind == "box" and a.text == b.text for a, b in changed):
        return pilot.tap(markdown.tick_key(changed[0][0]))
    return pilot.tap("Edit")


def _amend(pilot: Pilot, page: NotePage, wanted: Note) -> Action:
    note = page.note
    if note.todo != wanted.todo:
        return pilot.tap(conversion(note), "Actions")
    if note.done != wanted.done:
        return pilot.tap("done")
    if note.notebook != wanted.notebook:
        return pilot.tap(wanted.notebook if page.dialog == "move" else MOVE)
    if page.dialog:
        return BACK
    if plain_lines(note.body) != plain_lines(wanted.body):
        return _rewrite(pilot, page, wanted.body)
    if action := pilot.fill("title", wanted.title):
        return action
    raise StuckError("only the real app sets an alarm")


class Items(Store[Item]):
    """Notes and notebooks together. List a change's notebooks first, as `with_notebooks` does."""

    app, unchecked = APP, ("updated",)
    load = staticmethod(records.load)
    plant = staticmethod(records.plant)

    def related(self, stored: Item, wanted: Item) -> bool:
        return type(stored) is type(wanted) and (stored.title == wanted.title or stored.id == wanted.id != "")

    def recalls(self, pilot: Pilot, record: Item) -> bool:
        """Its notebook and its checkbox are picked, so each must be unharmed or have been seen."""
        if isinstance(record, Notebook):
            return True
        now = next((note for note in records.notes(pilot.storage) if note.id == record.id), None)
        sights, box = [seen_screen for seen_screen in pilot.seen if record.title in seen_screen.texts], box_text(record)
        placed = (now and now.notebook == record.notebook) or any(record.notebook in s.texts for s in sights)
        marked = (now and (now.todo, now.done) == (record.todo, record.done)) or any(
            seen_screen.shows_switch(box, record.done) if record.todo else box not in seen_screen.texts
            for seen_screen in sights
        )
        return bool(placed and marked)

    def show(self, pilot: Pilot, record: Item) -> Action:
        if isinstance(record, Notebook):
            return _browse(pilot, record.title) or BACK
        return _open(pilot, record) or _leave(pilot)

    def add(self, pilot: Pilot, record: Item) -> Action:
        """A note is stored as soon as it has a title, and `edit` does the rest."""
        if isinstance(record, Notebook):
            action = _have_notebook(pilot, record.title)
        elif isinstance(page := pilot.screen, NotePage) and not page.note.id:
            action = pilot.fill("title", record.title)
        else:
            button = "New to-do" if record.todo else "New note"
            there = _have_notebook(pilot, record.notebook) or _browse(pilot, record.notebook)
            action = there or pilot.tap(button, "Add new")
        if not action:
            raise StuckError(f"{record.title!r} cannot be added")
        return action

    def edit(self, pilot: Pilot, stored: Item, wanted: Item) -> Action:
        if isinstance(stored, Notebook):
            if stored.title == wanted.title:
                raise StuckError("only the real app nests notebooks")
            return _notebook_dialog(pilot, stored, "Edit") or _name_notebook(pilot, wanted.title)
        assert isinstance(wanted, Note)
        if action := _have_notebook(pilot, wanted.notebook):
            return action
        if isinstance(page := pilot.screen, NotePage) and not _open(pilot, stored):
            return _amend(pilot, page, wanted)
        if replace(stored, done=wanted.done).essence == wanted.essence:
            return _uncover(pilot, stored) or pilot.tap(box_key(stored.id))
        return self.show(pilot, stored)

    def close_gap(self, pilot: Pilot, extra: Sequence[Item], missing: Sequence[Item]) -> Action:
        """Notes that all go to one notebook go together, by selecting their rows."""
        books = {item.notebook for item in missing if isinstance(item, Note)}
        book, awaited = min(books, default=""), {item.essence for item in missing}
        notes = [n for n in extra if isinstance(n, Note) and replace(n, notebook=book).essence in awaited]
        if len(books) != 1 or len(notes) < 2:
            return super().close_gap(pilot, extra, missing)
        if action := _have_notebook(pilot, book) or _select(pilot, notes):
            return action
        if isinstance(screen := pilot.screen, Notes) and screen.dialog == "moving":
            return pilot.tap("confirm") if screen.target == book else BACK
        return pilot.tap(book if screen.dialog == "move" else MOVE)

    def delete(self, pilot: Pilot, doomed: Sequence[Item]) -> Action:
        if isinstance(doomed[0], Notebook):
            return _notebook_dialog(pilot, doomed[0], "Delete") or pilot.tap("confirm")
        notes = [item for item in doomed if isinstance(item, Note)]
        return _select(pilot, notes) or pilot.tap("confirm" if pilot.screen.dialog == "delete" else "Delete")


STORE = Items()
