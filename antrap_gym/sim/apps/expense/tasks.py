"""Tasks in Pro Expense."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from random import Random

from antrap_gym.data import table
from antrap_gym.devices.storage import NOW_MS
from antrap_gym.sim.apps.expense.records import CATEGORIES, DAY, INCOME, Expense, money
from antrap_gym.sim.apps.expense.screens import row_texts
from antrap_gym.sim.apps.expense.skills import STORE
from antrap_gym.sim.tasks.answers import Number, Phrase
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Fact, adding, deleting, editing, keeping, updating
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()

SPENDING = [category for category in CATEGORIES if category != INCOME]
_ADD = 'In Pro Expense, add "{new.name}" for ${new.amount}, category {new.category_name}'


def draw_expenses(rng: Random, count: int, categories: Sequence[int] = tuple(CATEGORIES)) -> list[Expense]:
    """Expenses of the last two weeks, no two with the same name or amount."""
    words = table(__package__)
    names = rng.sample([(name, category) for category in categories for name in words["names"][category]], count)
    return [
        Expense(name, cents, category, rng.choice(words["notes"]), NOW_MS - 60_000 * rng.randint(60, 20_000))
        for (name, category), cents in zip(names, rng.sample(range(300, 40_000), count), strict=True)
    ]


def draw_with_new(rng: Random, count: int) -> tuple[list[Expense], list[Expense]]:
    """Expenses that are there already, and `count` new ones of today."""
    drawn = draw_expenses(rng, rng.randint(3, 12) + count)
    return drawn[count:], [replace(expense, created=NOW_MS) for expense in drawn[:count]]


def describe(expense: Expense) -> str:
    note = f', with the note "{expense.note}"' if expense.note else ""
    return f'"{expense.name}" for ${expense.amount}, category {expense.category_name}{note}'


def rows(expenses: Sequence[Expense]) -> list[Fact]:
    """Every row of the logs, from the top."""
    return [Fact(STORE, e, *row_texts(e)) for e in sorted(expenses, key=lambda expense: -expense.created)]


@TASKS.define("ExpenseAddSingle", "add", budget=16)
def add_single(rng: Random) -> Instance:
    present, (new,) = draw_with_new(rng, 1)
    return Instance(Goal(_ADD + ', with the note "{new.note}".', new=new), adding(STORE, present, new))


@TASKS.define("ExpenseAddMultiple", "add", budget=40, version=2)
def add_multiple(rng: Random) -> Instance:
    present, new = draw_with_new(rng, 3)
    goal = f"Add three entries to Pro Expense: {describe(new[0])}; {describe(new[1])}; and {describe(new[2])}."
    return Instance(goal, adding(STORE, present, *new))


@TASKS.define("ExpenseAddBackdated", "add", budget=26)
def add_backdated(rng: Random) -> Instance:
    present, (new,) = draw_with_new(rng, 1)
    new = replace(new, created=NOW_MS - rng.randint(1, 40) * DAY, note="")
    goal = Goal(_ADD + ", dated {new.day:short}.", new=new)
    # The real app stores the chosen date as modified_date, and the check reads created_date.
    return Instance(goal, adding(STORE, present, new), portable=False)


@TASKS.define("ExpenseEditAmount", "edit", budget=16)
def edit_amount(rng: Random) -> Instance:
    spare, *present = draw_expenses(rng, rng.randint(7, 15))
    old = rng.choice(present)
    goal = Goal('In Pro Expense, change the amount of "{name}" to ${amount}.', name=old.name, amount=spare.amount)
    return Instance(goal, editing(STORE, present, old, replace(old, cents=spare.cents)))


def _delete_named(rng: Random, total: int, count: int) -> Instance:
    present = draw_expenses(rng, total)
    doomed = rng.sample(present, count)
    template = "Remove these from Pro Expense: {names}." if count > 1 else "Remove this from Pro Expense: {names}."
    goal = Goal(template, names=[expense.name for expense in doomed])
    return Instance(goal, deleting(STORE, present, doomed.__contains__))


@TASKS.define("ExpenseDeleteSingle", "delete", budget=14)
def delete_single(rng: Random) -> Instance:
    return _delete_named(rng, rng.randint(3, 10), 1)


@TASKS.define("ExpenseDeleteMultiple", "delete", budget=20)
def delete_multiple(rng: Random) -> Instance:
    return _delete_named(rng, rng.randint(6, 14), 3)


@TASKS.define("ExpenseDeleteMultiple2", "delete", budget=36)
def delete_among_many(rng: Random) -> Instance:
    return _delete_named(rng, rng.randint(40, 50), 3)


def _delete_duplicate(rng: Random, total: int, lookalikes: int) -> Instance:
    present = draw_expenses(rng, total)
    twice, *alike = rng.sample(present, 1 + lookalikes)
    copy = replace(twice)
    # A second entry of the same name and day, but for another amount, is no duplicate.
    present += [copy, *(replace(expense, cents=expense.cents + rng.randint(100, 900)) for expense in alike)]
    goal = "One entry in Pro Expense was recorded twice, the same in every way. Remove one of the two."
    # A reader goes down the list until the pair turns up.
    read = rows([expense for expense in present if expense.created >= twice.created])
    return Instance(goal, deleting(STORE, present, lambda expense: expense is copy), facts=read)


@TASKS.define("ExpenseDeleteDuplicates", "delete", budget=16)
def delete_duplicate(rng: Random) -> Instance:
    return _delete_duplicate(rng, rng.randint(6, 11), 1)


@TASKS.define("ExpenseDeleteDuplicates2", "delete", budget=26)
def delete_duplicate_among_many(rng: Random) -> Instance:
    return _delete_duplicate(rng, rng.randint(30, 38), 4)


@TASKS.define("ExpenseDeleteCategoryOverAmount", "delete", budget=22)
def delete_over(rng: Random) -> Instance:
    category, *others = rng.sample(SPENDING, 5)
    limit = rng.choice((5_000, 10_000, 15_000, 20_000))
    over = rng.randint(1, 3)
    amounts = rng.sample(range(limit + 1, 40_000), over) + rng.sample(range(300, limit), 2)
    chosen = [replace(e, cents=c) for e, c in zip(draw_expenses(rng, over + 2, [category]), amounts, strict=True)]
    present = chosen + draw_expenses(rng, rng.randint(5, 9), others)
    goal = f"In Pro Expense, remove every {CATEGORIES[category]} expense of more than {money(limit)}."
    change = deleting(STORE, present, lambda expense: expense.category == category and expense.cents > limit)
    return Instance(goal, change, facts=rows(present))


@TASKS.define("ExpenseCategoryTotal", "question", budget=10, version=2)
def category_total(rng: Random) -> Instance:
    category, *others = rng.sample(SPENDING, 6)
    counted = draw_expenses(rng, rng.randint(2, 4), [category])
    present = counted + draw_expenses(rng, rng.randint(5, 10), others)
    return Instance(
        Goal(
            "According to Pro Expense, how many dollars went on the category {category} in all? Answer with the amount"
            " alone.",
            category=CATEGORIES[category],
        ),
        keeping(STORE, present),
        facts=rows(present),
        answer=Number(Decimal(sum(expense.cents for expense in counted)).scaleb(-2), "dollars"),
    )


@TASKS.define("ExpenseLargestNote", "question", budget=14)
def largest_note(rng: Random) -> Instance:
    present = draw_expenses(rng, rng.randint(7, 14), SPENDING)
    largest = max(present, key=lambda expense: expense.cents)
    return Instance(
        "What is the note on the largest expense in Pro Expense? Answer with its words alone.",
        keeping(STORE, present),
        facts=[*rows(present), Fact(STORE, largest, largest.name, largest.note)],
        answer=Phrase(largest.note, [expense.note for expense in present]),
    )


@TASKS.define("ExpenseRecategorize", "edit", budget=40)
def recategorize(rng: Random) -> Instance:
    wrong, right, *others = rng.sample(SPENDING, 6)
    present = draw_expenses(rng, 3, [wrong]) + draw_expenses(rng, rng.randint(4, 8), [right, *others])
    template = "In Pro Expense, move every expense of the category {old} to {new}."
    change = updating(STORE, present, lambda expense: expense.category == wrong, lambda e: replace(e, category=right))
    return Instance(Goal(template, old=CATEGORIES[wrong], new=CATEGORIES[right]), change, facts=rows(present))
