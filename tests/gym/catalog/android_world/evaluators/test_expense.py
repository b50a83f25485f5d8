import csv
import re
from dataclasses import replace
from decimal import Decimal

import pytest

from antrap_gym.sim.apps.expense.records import CATEGORIES, Expense
from antrap_gym.sim.apps.expense.skills import STORE as EXPENSES
from antrap_gym.sim.apps.markor.skills import STORE as NOTES
from antrap_gym.sim.apps.markor.tasks import contents
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import adding, deleting
from tests.bridged import agrees, follow, installed

# An amount of $12.5 is typed as 12.50, which the solver would not take for something that it was shown.
CENTS = [f"{cents:02}" for cents in range(100)]


def expenses_in(text):
    """AndroidWorld lists them either as a table or in blocks."""
    if "|" in text:
        rows = list(csv.DictReader(text[text.index("name|") :].splitlines(), delimiter="|"))
    else:
        keys = ("name", "amount_dollars", "category_name", "note")
        blocks = re.findall(r"Expense: (.*)\n amount_dollars: (.*)\n category_name: (.*)\n note: (.*)", text)
        rows = [dict(zip(keys, block, strict=True)) for block in blocks]
    ids = {name: number for number, name in CATEGORIES.items()}
    return [
        Expense(r["name"], int(Decimal(r["amount_dollars"][1:]) * 100), ids[r["category_name"]], r["note"])
        for r in rows
    ]


def expense_plan(name, goal, storage):
    stored = EXPENSES.load(storage)
    if "Duplicates" in name:
        first = {expense.essence: expense for expense in stored}
        return Instance(goal, deleting(EXPENSES, stored, lambda expense: first[expense.essence] is not expense))
    if "Delete" in name:
        names = goal.partition(": ")[2].removesuffix(".").split(", ")
        return Instance(goal, deleting(EXPENSES, stored, lambda expense: expense.name in names))
    if "Markor" not in name:
        return Instance(goal, adding(EXPENSES, stored, *expenses_in(goal)), derived=CENTS)
    (note,) = NOTES.load(storage)
    marked = [expense for expense in expenses_in(note.text) if expense.note.endswith(". Reimbursable.")]
    new = [replace(expense, note=expense.note.removesuffix(". Reimbursable.")) for expense in marked]
    return Instance(goal, adding(EXPENSES, stored, *new), facts=[contents(note)], derived=CENTS)


@installed
@pytest.mark.parametrize(
    "name",
    [
        "ExpenseAddMultiple",
        "ExpenseAddMultipleFromMarkor",
        "ExpenseAddSingle",
        "ExpenseDeleteDuplicates",
        "ExpenseDeleteDuplicates2",
        "ExpenseDeleteMultiple",
        "ExpenseDeleteMultiple2",
        "ExpenseDeleteSingle",
    ],
)
def test_its_evaluator_agrees(served, name):
    agrees(
        served,
        name,
        lambda user: follow(user, served, expense_plan(name, user.observation["goal"], served.machine.storage)),
    )
