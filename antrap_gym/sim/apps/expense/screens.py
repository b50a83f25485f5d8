"""Pro Expense's lists: the home page with its drawer, the logs and the statistics."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from antrap_gym.devices.storage import NOW
from antrap_gym.sim.apps.expense import records
from antrap_gym.sim.apps.expense.entry import Detail, Entry, badge
from antrap_gym.sim.apps.expense.records import CATEGORIES, INCOME, Expense, money
from antrap_gym.sim.phone.app import App, ListScreen, Screen, System
from antrap_gym.ui.basic import Box, Column, Gap, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import Button, Fab, IconButton, Meter
from antrap_gym.ui.dates import WEEKDAYS, short_date
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.material import FAB_CLEARANCE, AppBar, ListItem, Scaffold, empty_state
from antrap_gym.ui.modals import Drawer, Modal
from antrap_gym.ui.theme import CAPTION, HEADLINE, SMALL, SUBTITLE, TITLE

_RECENT = 4
_ORDERS: dict[str, Callable[[Expense], float | str]] = {
    "Newest first": lambda expense: -expense.created,
    "Oldest first": lambda expense: expense.created,
    "Largest amount": lambda expense: -expense.cents,
    "Name": lambda expense: expense.name.casefold(),
}


def row_key(expense_id: int) -> str:
    return f"expense {expense_id}"


def row_texts(expense: Expense) -> tuple[str, str, str]:
    return expense.name, f"{expense.category_name} · {short_date(expense.day)}", money(expense.cents)


def _row(system: System, expense: Expense) -> ListItem:
    name, details, amount = row_texts(expense)
    return ListItem(
        name,
        details,
        leading=badge(expense.category),
        trailing=Text(amount, SUBTITLE, "primary" if expense.category == INCOME else "on_surface"),
        on_tap=lambda: system.push(Detail(record_id=expense.id)),
        key=row_key(expense.id),
    )


def _add_button(system: System) -> Fab:
    return Fab("plus", "Add expense", lambda: system.push(Entry()), "primary", "on_primary", 28)


def _spent(expenses: Iterable[Expense]) -> int:
    return sum(expense.cents for expense in expenses if expense.category != INCOME)


@dataclass
class _Week(Widget):
    """Bars of what was spent on each of the last seven days."""

    expenses: Sequence[Expense]
    HEIGHT = 96

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        days = [NOW.date() - timedelta(ago) for ago in range(6, -1, -1)]
        sums = [_spent(expense for expense in self.expenses if expense.day == day) for day in days]
        for number, (day, cents) in enumerate(zip(days, sums, strict=True)):
            middle, bar = x + (number + 0.5) * w / 7, 6 + 66 * cents / max(*sums, 1)
            out.fill((middle - 9, y + 72 - bar, 18, bar), "primary" if cents else "outline_variant", 3)
            out.text(WEEKDAYS[day.weekday()], middle, y + 88, CAPTION, "on_surface_variant", align=0.5)


@dataclass(kw_only=True)
class Home(Screen):
    def build(self, system: System) -> Widget:
        expenses = records.TABLE.load(system.storage)
        income = sum(expense.cents for expense in expenses if expense.category == INCOME)
        totals = (
            Column(Text(name, SMALL, "on_surface_variant"), Text(money(cents), HEADLINE)).grow()
            for name, cents in (("Total spent", _spent(expenses)), ("Total income", income))
        )
        card = Box(Column(Row(*totals), _Week(expenses), gap=16), (20, 16), fill="container", radius=24)
        more = Button("More", lambda: system.push(Logs()))
        body = Scroll(
            Box(card, (16, 8)),
            Box(Row(Text("Recent", SUBTITLE).grow(), more), (16, 0)),
            *(_row(system, expense) for expense in expenses[:_RECENT]),
            Gap(FAB_CLEARANCE),
        )
        menu = IconButton("menu", "Open menu", partial(self.open, "drawer"))
        return Scaffold(AppBar(menu, "Pro Expense"), body, fab=_add_button(system))

    def modal(self, system: System) -> Modal:
        def go(screen: Callable[[], Screen]) -> None:
            self.close()
            system.push(screen())

        return Drawer(
            Column(
                Box(Row(Icon("wallet", "primary", 32), Text("Pro Expense", TITLE), gap=12), (16, 24)),
                ListItem("Home", leading=Icon("home"), on_tap=self.close, highlight=True),
                ListItem("Expense logs", leading=Icon("format_list_bulleted"), on_tap=partial(go, Logs), key="More"),
                ListItem("Statistics", leading=Icon("chart_bar"), on_tap=partial(go, Statistics)),
            )
        )


@dataclass(kw_only=True)
class Logs(ListScreen[int]):
    order: str = "Newest first"

    def build(self, system: System) -> Widget:
        rows = [
            self.selectable(expense.id, _row(system, expense))
            for expense in sorted(records.TABLE.load(system.storage), key=_ORDERS[self.order])
            if self.matches(expense.name, expense.category_name, expense.note)
        ]
        body = Scroll(*rows, Gap(FAB_CLEARANCE)) if rows else empty_state("receipt_text", "No expenses")
        return Scaffold(self._bar(system), body, fab=None if self.selected or self.searching else _add_button(system))

    def _bar(self, system: System) -> Widget:
        if self.selected:
            return self.selection_bar(IconButton("delete_outline", "Delete", partial(self.open, "delete")))
        if self.searching:
            return self.search_bar(system, "Search expenses")
        sort = IconButton("sort", "Sort", partial(self.open, "sort"))
        return AppBar(self.up(system), "Expense logs", IconButton("magnify", "Search", self.search), sort)

    def modal(self, system: System) -> Modal:
        def delete() -> None:
            records.TABLE.delete(system.storage, self.selected)
            system.say(f"{len(self.selected)} deleted")
            self.selected.clear()

        if self.dialog == "sort":
            return self.choose("Sort by", list(_ORDERS), self.order, partial(self.set_listing, "order"))
        return self.confirm("Delete the selected expenses?", "This cannot be undone.", "Delete", delete)


@dataclass(kw_only=True)
class Statistics(Screen):
    def build(self, system: System) -> Widget:
        counts = Counter(expense.category for expense in records.TABLE.load(system.storage))
        rows = []
        for category, count in counts.most_common():
            share = count / counts.total()
            label = Row(Text(CATEGORIES.get(category, "")).grow(), Text(f"{share:.0%}", SMALL))
            rows.append(Box(Row(badge(category), Column(label, Meter(share), gap=6).grow(), gap=16), (16, 12)))
        caption = Box(Text("Share of entries, by category", SMALL, "on_surface_variant"), (16, 8))
        return Scaffold(AppBar(self.up(system), "Statistics"), Scroll(caption, *rows))


APP = App("Pro Expense", "com.arduia.expense/.ui.MainActivity", "wallet", 165, Home, records.TABLE.install)
