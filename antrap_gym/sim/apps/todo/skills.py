"""How the solver works Tasks."""

from collections.abc import Sequence
from dataclasses import replace

from antrap_gym.actions import Action
from antrap_gym.sim.apps.todo import records
from antrap_gym.sim.apps.todo.editor import Editor
from antrap_gym.sim.apps.todo.records import REPEATS, Todo
from antrap_gym.sim.apps.todo.rows import ORDERS, box_key, box_text, due_text, priority_text, row_key
from antrap_gym.sim.apps.todo.screens import ALL, APP, CREATE, Home
from antrap_gym.sim.tasks.pilot import BACK, Pilot, StuckError
from antrap_gym.sim.tasks.store import Store


def _leave(pilot: Pilot) -> Action:
    """BACK alone would open and close the question about unsaved changes for ever."""
    return pilot.tap("confirm") if pilot.screen.dialog == "discard" else BACK


def _uncover(pilot: Pilot, todo: Todo) -> Action | None:
    """Get to a list that has the to-do's row, with nothing selected."""
    screen = pilot.screen
    if not isinstance(screen, Home) or screen.selected:
        return _leave(pilot)
    if pilot.offers(row_key(todo.id)):
        return None
    if screen.searching or screen.page != ALL:
        return BACK
    if todo.done and not screen.show_completed:
        return pilot.tap("Show completed", "More options")
    return pilot.tap(f"group {ORDERS[screen.order].group(todo)}")


def _complete(pilot: Pilot, form: Editor, wanted: Todo) -> Action:
    """Make the open form hold `wanted`, and save it."""
    draft = form.draft
    if wanted.repeat not in REPEATS:
        raise StuckError("the form has no such rule of repetition")
    if form.dialog in ("start", "due") and (day := getattr(wanted, form.dialog)):
        return pilot.pick_date(day)
    if form.dialog == "at" and wanted.at:
        return pilot.pick_time(wanted.at)
    if form.dialog:
        return pilot.tap(REPEATS[wanted.repeat])
    controls = (
        (draft.done != wanted.done, "Completed"),
        (draft.priority != wanted.priority, priority_text(wanted.priority)),
        (draft.start != wanted.start, "start date" if wanted.start else "Clear start date"),
        (draft.due != wanted.due, "due date" if wanted.due else "Clear due date"),
        (draft.at != wanted.at, "due time" if wanted.at else "Clear due time"),
        (draft.repeat != wanted.repeat, "repeat"),
    )
    typing = pilot.fill_all([("title", wanted.title), ("notes", wanted.notes)])
    return typing or pilot.tap(next((key for wrong, key in controls if wrong), "Save"))


class Todos(Store[Todo]):
    app, unchecked = APP, ("created", "finished")
    load = staticmethod(records.load)
    plant = staticmethod(records.plant)

    def related(self, stored: Todo, wanted: Todo) -> bool:
        return stored.title == wanted.title or stored.created == wanted.created

    def recalls(self, pilot: Pilot, record: Todo) -> bool:
        """Its row tells all but a start date and how it repeats."""
        box, texts = box_text(record), {record.title, due_text(record)} - {""}
        return not (record.start or record.repeat) and any(
            texts <= seen_screen.texts and seen_screen.shows_switch(box, record.done) for seen_screen in pilot.seen
        )

    def show(self, pilot: Pilot, record: Todo) -> Action:
        return _uncover(pilot, record) or pilot.tap(row_key(record.id))

    def add(self, pilot: Pilot, record: Todo) -> Action:
        if isinstance(form := pilot.screen, Editor):
            return _leave(pilot) if form.original.id else _complete(pilot, form, record)
        return pilot.tap(CREATE)

    def edit(self, pilot: Pilot, stored: Todo, wanted: Todo) -> Action:
        if isinstance(form := pilot.screen, Editor) and form.original.id == stored.id:
            return _complete(pilot, form, wanted)
        if replace(stored, done=wanted.done).essence == wanted.essence:
            return _uncover(pilot, stored) or pilot.tap(box_key(stored.id))
        return self.show(pilot, stored)

    def delete(self, pilot: Pilot, doomed: Sequence[Todo]) -> Action:
        screen, ids = pilot.screen, [todo.id for todo in doomed]
        if not isinstance(screen, Home):
            return _leave(pilot)
        if not screen.selected and (action := _uncover(pilot, doomed[0])):
            return action
        return pilot.select(screen, ids, row_key) or pilot.tap("confirm" if screen.dialog == "delete" else "Delete")


STORE = Todos()


def to_read(todo: Todo, pilot: Pilot) -> Action:
    """Towards its row and then its page. Even a stray space would keep its texts from ever being seen."""
    for stored in records.load(pilot.storage):
        if (stored.essence, stored.title, stored.notes) == (todo.essence, todo.title, todo.notes):
            return STORE.show(pilot, stored)
    raise StuckError("a task was changed before it was read")
