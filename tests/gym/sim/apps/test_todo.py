"""What Tasks does off the solver's path."""

from dataclasses import replace
from datetime import date, time

from antrap_gym.devices.storage import TODAY
from antrap_gym.sim.apps.todo import records
from antrap_gym.sim.apps.todo.records import HIGH, Todo
from antrap_gym.sim.apps.todo.rows import box_text
from antrap_gym.sim.tasks.shapes import without
from tests.helpers import BACK, DONE, User


def with_todos(*todos):
    user = User("TasksAddRepeating")
    records.plant(user.storage, todos)
    return user.open("Tasks")


def test_due_times_and_deletion_are_stored_as_the_real_app_stores_them():
    user = with_todos(Todo("Bare", due=date(2023, 10, 16)), Todo("Timed", due=date(2023, 10, 16), at=time(12)))
    user.tap("Bare", "Delete task", "Delete")
    rows = user.storage.query(records.DATABASE, "SELECT dueDate, deleted > 0, remoteId IS NULL FROM tasks")
    assert rows == ((1_697_457_600_000, 1, 0), (1_697_457_601_000, 0, 0))
    assert [todo.title for todo in records.load(user.storage)] == ["Timed"]


def test_a_task_needs_a_name_and_unsaved_changes_are_asked_about():
    user = with_todos().tap("Create new task", "Save")
    assert "Enter a task name" in user.texts
    user.type("Draft").do(BACK, BACK).tap("Discard")
    assert "My Tasks" in user.texts and not records.load(user.storage)


def test_ticking_a_repeating_task_moves_it_on():
    user = with_todos(Todo("Rent", HIGH, date(2023, 10, 31), repeat="FREQ=MONTHLY")).tap("High priority: Rent")
    assert [(todo.due, todo.done) for todo in records.load(user.storage)] == [(date(2023, 11, 30), False)]


def test_search_finds_what_a_filter_and_the_options_hide():
    user = with_todos(Todo("Old", notes="In the attic", done=True), Todo("New", due=TODAY))
    assert "Old" not in user.tap("More options", "Hide completed", "Open drawer", "Today").texts
    assert "Old" in user.tap("Search").type("ATTIC").texts and "New" not in user.texts


def test_clearing_all_completed_tasks_is_too_much():
    user = User("TasksDeleteOldCompleted").open("Tasks").tap("More options", "Clear completed", "Delete")
    assert user.do(DONE).reward == 0


def test_tasks_can_be_rescheduled_from_the_list():
    user = User("TasksPostponeOverdue").open("Tasks")
    change = user.stage.instance.changes[0]
    for todo in change.new:
        user.hold(todo.title).tap("Reschedule", str(todo.due.day), "OK")
    assert user.do(DONE).reward == 1


def test_the_solver_copes_with_hidden_and_folded_rows_and_an_unsaved_form():
    user = User("TasksDeleteOldCompleted").open("Tasks").tap("More options", "Hide completed", "Collapse group")
    assert user.tap("Create new task").type("Stray").solve(40).reward == 1


def test_the_solver_unticks_a_stray_tick_but_guesses_no_priority():
    user = User("TasksAddRepeating").open("Tasks")
    first = next(todo for todo in records.load(user.storage) if box_text(todo) in user.texts and not todo.done)
    assert without(records.load(user.tap(box_text(first)).storage), user.stage.instance.changes[0].before)
    assert user.solve(40).reward == 1
    unseen = User("TasksAddRepeating")
    records.save(unseen.storage, [replace(first, priority=(first.priority + 1) % 4)])
    assert unseen.solve(40).actions[-1].goal_status == "infeasible"
