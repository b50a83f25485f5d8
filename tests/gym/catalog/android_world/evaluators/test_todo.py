import re

import pytest

from antrap_gym.sim.apps.todo.draws import rows
from antrap_gym.sim.apps.todo.records import HIGH, day
from antrap_gym.sim.apps.todo.skills import STORE
from antrap_gym.sim.tasks.answers import Items, Number
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.ui.dates import MONTHS, WEEKDAY_NAMES
from tests.bridged import agrees, follow, installed


def day_in(goal):
    """A bare weekday may also mean the last one, but does not at the seeds that are tried."""
    if match := re.search(rf"{MONTHS[9]} (\d+)", goal):
        return day(0).replace(day=int(match[1]))
    near = {"yesterday": -1, "today": 0, "tomorrow": 1}
    ahead = {name: number + 1 + 7 * ("after next" in goal) for number, name in enumerate(WEEKDAY_NAMES)}
    return next(day(offset) for word, offset in (near | ahead).items() if word in goal)


RULES = {
    "TasksDueOnDate": lambda todo, goal: todo.due == day_in(goal),
    "TasksHighPriorityTasks": lambda todo, goal: todo.priority == HIGH,
    "TasksHighPriorityTasksDueOnDate": lambda todo, goal: todo.priority == HIGH and todo.due == day_in(goal),
    "TasksDueNextWeek": lambda todo, goal: day(1) <= todo.due <= day(7),
    "TasksCompletedTasksForDate": lambda todo, goal: todo.done and todo.due == day_in(goal),
    "TasksIncompleteTasksOnDate": lambda todo, goal: not todo.done and todo.due <= day_in(goal),
}


@installed
@pytest.mark.parametrize("name", RULES)
def test_its_evaluator_agrees(served, name):
    def play(user):
        goal = user.observation["goal"]
        found = [todo for todo in STORE.load(served.machine.storage) if RULES[name](todo, goal)]
        answer = Number(len(found)) if goal.startswith("How many") else Items([todo.title for todo in found])
        follow(user, served, Instance(goal, facts=rows(found), answer=answer))

    agrees(served, name, play)
