"""Questions about the to-dos in Tasks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from antrap_gym.sim.apps.todo.draws import draw_todos, in_order, open_rows, rows
from antrap_gym.sim.apps.todo.records import HIGH, LOW, MEDIUM, NONE, Todo, day
from antrap_gym.sim.apps.todo.skills import STORE
from antrap_gym.sim.tasks.answers import Items, Number
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Look, keeping
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.dates import short_date

QUESTIONS = TaskList()
_TITLES = " Answer with the titles alone, separated by commas."


def _titles(goal: str, present: Sequence[Todo], where: Callable[[Todo], bool], facts: Sequence[Look]) -> Instance:
    answer = Items([todo.title for todo in in_order(present) if where(todo)], [todo.title for todo in present])
    return Instance(goal, keeping(STORE, present), facts=facts, answer=answer)


def _around(rng: Random, offset: int, count: int) -> tuple[list[Todo], list[Todo]]:
    """`count` open to-dos that are due on a day, and others of which none is, but two are due a day off it."""
    drawn = draw_todos(rng, rng.randint(14, 18) + count, [other for other in range(-6, 15) if other != offset])
    offsets = [offset] * count + [offset - 1, offset + 1]
    placed = [replace(todo, due=day(n), at=None, done=False) for todo, n in zip(drawn, offsets, strict=False)]
    return placed[:count], placed[count:] + drawn[count + 2 :]


@QUESTIONS.define("TasksDueOnDate", "question", budget=10)
def due_on_date(rng: Random) -> Instance:
    # None of that day is completed, so it does not matter whether those would count.
    due, others = _around(rng, offset := rng.randint(0, 13), rng.randint(2, 4))
    goal = f"In the Tasks app, which tasks are due on {short_date(day(offset))}?" + _TITLES
    return _titles(goal, others + due, due.__contains__, open_rows(others + due, day(offset)))


@QUESTIONS.define("TasksHighPriorityTasks", "question", budget=12)
def high_priority(rng: Random) -> Instance:
    drawn, count = draw_todos(rng, rng.randint(16, 21)), rng.randint(1, 3)
    high = [replace(todo, priority=HIGH, done=False) for todo in drawn[:count]]
    present = [replace(todo, priority=rng.choice((MEDIUM, LOW, NONE))) for todo in drawn[count:]] + high
    goal = "Which tasks have high priority in the Tasks app?" + _TITLES
    return _titles(goal, present, high.__contains__, rows(present))


@QUESTIONS.define("TasksHighPriorityTasksDueOnDate", "question", budget=10)
def high_priority_on_date(rng: Random) -> Instance:
    due, others = _around(rng, offset := rng.randint(0, 13), rng.randint(3, 4))
    high = [replace(todo, priority=HIGH) for todo in due[: rng.randint(1, 2)]]
    lesser = [replace(todo, priority=rng.choice((MEDIUM, MEDIUM, LOW, NONE))) for todo in due[len(high) :]]
    present = [*(replace(todo, priority=HIGH) for todo in others[:2]), *others[2:], *lesser, *high]
    template = "In the Tasks app, which of the tasks due on {day:short} have high priority?" + _TITLES
    return _titles(Goal(template, day=day(offset)), present, high.__contains__, open_rows(present, day(offset)))


@QUESTIONS.define("TasksDueNextWeek", "question", budget=10)
def due_next_week(rng: Random) -> Instance:
    count = rng.randint(3, 9)
    drawn = draw_todos(rng, count + rng.randint(11, 14), [*range(-6, 1), *range(8, 15)])
    # Both ends of the week are taken, and so are the days just outside it.
    offsets = [0, 8, 1, 7, *rng.choices(range(1, 8), k=count - 2)]
    placed = [replace(todo, due=day(n), at=None, done=False) for todo, n in zip(drawn, offsets, strict=False)]
    present = placed + drawn[len(placed) :]
    return Instance(
        f"How many tasks in the Tasks app are due next week, from Monday, {short_date(day(1))} to Sunday,"
        f" {short_date(day(7))}? Answer with the number alone.",
        keeping(STORE, present),
        facts=open_rows(present, day(7)),
        answer=Number(count),
    )


@QUESTIONS.define("TasksCompletedTasksForDate", "question", budget=12)
def completed_for_date(rng: Random) -> Instance:
    due, others = _around(rng, offset := rng.randint(-5, 6), rng.randint(3, 5))
    done = [replace(todo, done=True) for todo in due[: rng.randint(2, len(due) - 1)]]
    present = [*(replace(todo, done=True) for todo in others[:2]), *others[2:], *due[len(done) :], *done]
    goal = f"In the Tasks app, which of the tasks with the due date {short_date(day(offset))} are completed?" + _TITLES
    return _titles(goal, present, done.__contains__, rows(todo for todo in present if todo.done))


@QUESTIONS.define("TasksIncompleteTasksOnDate", "question", budget=10)
def incomplete_by_date(rng: Random) -> Instance:
    due, others = _around(rng, offset := rng.randint(0, 9), rng.randint(2, 3))
    last, spared = day(offset), rng.sample(others, 3)
    early = [todo for todo in others if todo.due and todo.due < last and todo not in spared]
    present = [replace(todo, done=True) if todo in early or todo is due[0] else todo for todo in others + due]
    return _titles(
        f"In the Tasks app, which tasks are not completed and are due on or before {short_date(last)},"
        " counting overdue ones?" + _TITLES,
        present,
        lambda todo: not todo.done and todo.due is not None and todo.due <= last,
        open_rows(present, last),
    )
