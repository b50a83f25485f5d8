"""Expenses, in the real app's database and table."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property

from antrap_gym.devices.storage import NOW_MS
from antrap_gym.sim.phone.tables import Cells, Table

DATABASE = "/data/data/com.arduia.expense/databases/accounting.db"
CATEGORIES = {
    1: "Others",
    2: "Income",
    3: "Food",
    4: "Housing",
    5: "Social",
    6: "Entertainment",
    7: "Transportation",
    8: "Clothes",
    9: "Health Care",
    10: "Education",
    11: "Donation",
}
OTHERS, INCOME = 1, 2
DAY = 86_400_000


@dataclass(frozen=True)
class Expense:
    """A record of Pro Expense."""

    name: str
    cents: int
    category: int
    note: str = ""
    created: int = NOW_MS
    """Milliseconds since 1970."""
    id: int = 0
    """Given by the database."""

    described_by = "name", "amount", "category_name", "note", "day"

    @cached_property
    def day(self) -> date:
        return date(1970, 1, 1) + timedelta(self.created // DAY)

    @property
    def amount(self) -> str:
        return f"{self.cents / 100:.2f}"

    @property
    def category_name(self) -> str:
        return CATEGORIES.get(self.category, CATEGORIES[OTHERS])

    @cached_property
    def essence(self) -> tuple[str, int, int, str, int]:
        return self.name.strip(), self.cents, self.category, self.note.strip(), self.created // DAY


def money(cents: int) -> str:
    return f"${cents / 100:,.2f}"


def parse_cents(text: str) -> int | None:
    """None unless the text is an amount above zero, below a billion, and of whole cents."""
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{0,2})?|\.[0-9]{1,2}", text):
        return None
    return int(Decimal(text) * 100) or None


def _expense(row: Cells) -> Expense:
    return Expense(
        row["name"] or "", row["amount"], row["category"], row["note"] or "", row["created_date"], row["expense_id"]
    )


def _cells(expense: Expense) -> Cells:
    return {
        "name": expense.name,
        "amount": expense.cents,
        "category": expense.category,
        "note": expense.note,
        "created_date": expense.created,
        "modified_date": NOW_MS if expense.id else expense.created,
    }


TABLE = Table(
    DATABASE,
    "expense",
    "expense_id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, name TEXT, amount INTEGER NOT NULL,"
    " category INTEGER NOT NULL, note TEXT, created_date INTEGER NOT NULL, modified_date INTEGER NOT NULL",
    _expense,
    _cells,
    order="created_date DESC, expense_id DESC",
)
