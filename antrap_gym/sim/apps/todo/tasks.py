"""Tasks in the Tasks app."""

from dataclasses import replace
from datetime import time, timedelta
from random import Random

from antrap_gym.data import table
from antrap_gym.devices.storage import TODAY
from antrap_gym.sim.apps.todo.draws import draw_todos, in_order, open_rows, page, rows
from antrap_gym.sim.apps.todo.questions import QUESTIONS
from antrap_gym.sim.apps.todo.records import HIGH, LOW, MEDIUM, NONE, PRIORITIES, REPEATS, Todo, day
from antrap_gym.sim.apps.todo.skills import STORE
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Change, adding, deleting, editing, updating
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.dates import short_date

TASKS = TaskList(QUESTIONS)


@TASKS.define("TasksAddRepeating", "add", budget=36)
def add_repeating(rng: Random) -> Instance:
    spare, *present = draw_todos(rng, rng.randint(6, 14))
    new = Todo(
        spare.title,
        rng.choice((HIGH, MEDIUM, NONE)),
        day(rng.randint(1, 40)),
        time(rng.randint(7, 21), rng.choice((0, 15, 30, 45))),
        rng.choice(table(__package__)["notes"]),
        repeat=rng.choice(list(REPEATS)[1:]),
    )
    priority = "no" if new.priority == NONE else PRIORITIES[new.priority].lower()
    template = (
        'In the Tasks app, create the task "{new.title}" with {priority} priority, due {new.due:short} at'
        ' {new.at:clock}, repeating {often}, with the description "{new.notes}".'
    )
    goal = Goal(template, new=new, priority=priority, often=REPEATS[new.repeat].lower())
    return Instance(goal, adding(STORE, present, new))


@TASKS.define("TasksCompleteWaitingFor", "edit", budget=24)
def complete_waiting(rng: Random) -> Instance:
    words, drawn = table(__package__), draw_todos(rng, rng.randint(11, 15), done=0.15)
    # Names come in pairs that look alike.
    person, alike = words["people"][index := rng.randrange(len(words["people"]))], words["people"][index ^ 1]
    waiting = words["waiting"].format(person)
    notes = [waiting] * rng.randint(2, 3) + [words["waiting"].format(alike)] * 2
    notes += [mention.format(person) for mention in rng.sample(words["mentions"], 2)]
    marked = [replace(todo, notes=text, done=False) for todo, text in zip(drawn, notes, strict=False)]
    present = in_order(marked + drawn[len(marked) :])
    return Instance(
        f'In the Tasks app, mark as completed every task whose description is exactly "{waiting}".',
        updating(STORE, present, lambda todo: todo.notes == waiting, lambda todo: replace(todo, done=True)),
        facts=open_rows(present),
    )


@TASKS.define("TasksPostponeOverdue", "edit", budget=46)
def postpone_overdue(rng: Random) -> Instance:
    drawn, count, delay = draw_todos(rng, rng.randint(11, 15), range(15)), rng.randint(3, 4), rng.choice((7, 10, 14))
    past = [
        replace(todo, due=day(-ago), done=number >= count)
        for number, (todo, ago) in enumerate(zip(drawn, rng.sample(range(1, 7), count + 2), strict=False))
    ]
    today = replace(drawn[len(past)], due=TODAY, at=None, done=False)
    present = in_order([*past, today, *drawn[len(past) + 1 :]])

    def postponed(todo: Todo) -> Todo:
        return replace(todo, due=(todo.due or TODAY) + timedelta(delay))

    template = (
        "In the Tasks app, postpone every uncompleted task that was due before today, {today:short}, by {days} days"
        " from its own due date. Keep any due time as it is."
    )
    goal = Goal(template, today=TODAY, days=delay)
    return Instance(
        goal, updating(STORE, present, past[:count].__contains__, postponed), facts=open_rows(present, day(-1))
    )


@TASKS.define("TasksRaisePriorities", "edit", budget=42)
def raise_priorities(rng: Random) -> Instance:
    first = rng.randint(1, 6)
    span = range(first, first + rng.randint(3, 4))
    drawn = draw_todos(rng, rng.randint(14, 17), [offset for offset in range(-3, 15) if offset not in span])
    levels = [MEDIUM, LOW, NONE, *rng.choices((MEDIUM, LOW, NONE), k=rng.randint(1, 2))]
    offsets = [span[0], span[-1], *rng.choices(span, k=len(levels) - 2)]
    rng.shuffle(levels)

    def placed(offset: int, priority: int, done: bool = False) -> Todo:
        return replace(drawn.pop(), due=day(offset), at=None, priority=priority, done=done)

    raised = list(map(placed, offsets, levels))
    spared = [placed(span[1], HIGH), placed(span[1], LOW, True), placed(first - 1, LOW), placed(span.stop, MEDIUM)]
    present = in_order(raised + spared + drawn)
    return Instance(
        f"In the Tasks app, raise the priority of every uncompleted task due from {short_date(day(first))} through"
        f" {short_date(day(span[-1]))} by one level: none to low, low to medium, medium to high. High stays high.",
        updating(STORE, present, raised.__contains__, lambda todo: replace(todo, priority=todo.priority - 1)),
        facts=open_rows(present, day(span[-1])),
    )


@TASKS.define("TasksSplitIntoSteps", "add", budget=62)
def split_into_steps(rng: Random) -> Instance:
    spare, *others = draw_todos(rng, rng.randint(6, 9))
    title, titles = rng.choice(sorted(table(__package__)["projects"].items()))
    priority, days = rng.choice((HIGH, MEDIUM, NONE)), sorted(map(day, rng.sample(range(1, 15), 3)))
    steps = [Todo(step, priority, due) for step, due in zip(rng.sample(titles, 3), days, strict=True)]
    notes = "\n".join(["Steps:", *(f"{step.title} - {short_date(due)}" for step, due in zip(steps, days, strict=True))])
    whole = Todo(title, priority, day(15), notes=notes, created=spare.created)
    return Instance(
        f'In the Tasks app, the description of "{title}" lists steps with dates. Create a task for each step, with'
        f' the step alone as its title, due on its date, and with the same priority as "{title}". Then delete'
        f' "{title}".',
        Change(STORE, [*others, whole], [*others, *steps]),
        facts=[page(whole)],
    )


@TASKS.define("TasksMergeDuplicates", "edit", budget=46)
def merge_duplicates(rng: Random) -> Instance:
    drawn = draw_todos(rng, rng.randint(8, 10), range(1, 12), done=0)
    *notes, stray = rng.sample(table(__package__)["notes"], 4)
    merged = in_order(replace(todo, notes=text) for todo, text in zip(drawn, notes, strict=False))
    dated = [replace(todo, notes="") for todo in merged]
    undated = [replace(todo, due=None, at=None, created=todo.created + 1) for todo in merged]
    others = [replace(drawn[3], due=None, at=None, notes=stray), *drawn[4:]]
    present = [*dated, *undated, *others]
    return Instance(
        "Some titles occur twice in the Tasks app: once with a due date, and once with a description but no date."
        " For each such pair, copy the description to the task with the date, and delete the other task.",
        Change(STORE, present, [*merged, *others]),
        facts=rows(present),
    )


@TASKS.define("TasksDeleteOldCompleted", "delete", budget=22)
def delete_old_completed(rng: Random) -> Instance:
    drawn, limit, count = draw_todos(rng, rng.randint(12, 15), range(15), 0), -rng.randint(3, 7), rng.randint(2, 4)
    offsets = [limit - 1, *rng.sample(range(limit - 7, limit - 1), count - 1), limit, rng.randint(limit + 1, 0)]
    done = [replace(drawn.pop(), due=day(offset), done=True) for offset in offsets]
    present = in_order([*done, replace(drawn.pop(), due=day(limit - 2)), *drawn])
    goal = Goal("In the Tasks app, delete the completed tasks whose due date is before {day:short}.", day=day(limit))
    return Instance(goal, deleting(STORE, present, done[:count].__contains__), facts=rows(done))


@TASKS.define("TasksResolveClash", "edit", budget=18)
def resolve_clash(rng: Random) -> Instance:
    drawn, (offset, *offsets) = draw_todos(rng, rng.randint(9, 12), done=0), rng.sample(range(1, 13), 4)
    # All others are due at different hours, apart from one that has the same time on another day.
    hour, *hours = rng.sample(range(7, 21), len(drawn))
    minute, (higher, lower) = rng.choice((0, 30)), sorted(rng.sample(range(4), 2))
    stays = replace(drawn.pop(), due=day(offset), at=time(hour, minute), priority=higher)
    moves = replace(drawn.pop(), due=stays.due, at=stays.at, priority=lower)
    present = [stays, moves, replace(drawn.pop(), due=day(offsets[0]), at=stays.at)]
    for todo, other in zip(drawn, hours, strict=False):
        present.append(replace(todo, due=day(rng.choice([offset, *offsets])), at=time(other, 30 - minute)))
    delay = rng.randint(1, 3)
    goal = Goal(
        "Two tasks in the Tasks app are due on the same day at the same time. Make the one with the lower priority due"
        " {delay} later on that day.",
        delay=("one hour", "two hours", "three hours")[delay - 1],
    )
    return Instance(
        goal, editing(STORE, present, moves, replace(moves, at=time(hour + delay, minute))), facts=rows(present)
    )
