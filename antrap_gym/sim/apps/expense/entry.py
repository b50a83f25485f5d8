"""The screens of one expense: its details, and the form that adds or changes it."""

from dataclasses import dataclass
from datetime import date
from functools import partial

from antrap_gym.devices.storage import NOW_MS
from antrap_gym.sim.apps.expense import records
from antrap_gym.sim.apps.expense.records import CATEGORIES, DAY, Expense, money
from antrap_gym.sim.phone.app import FormScreen, RecordScreen, System
from antrap_gym.ui.basic import Badge, Box, Column, Flow, Gap, Icon, Scroll, Text, centered
from antrap_gym.ui.controls import Button, Chip, IconButton
from antrap_gym.ui.dates import short_date
from antrap_gym.ui.fields import DECIMAL, TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold, empty_state, heading
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.theme import DISPLAY, TITLE, tone

_ICONS = "shape cash_plus food home account_group movie_open bus tshirt_crew hospital_box school hand_heart"
_LOOKS = {
    category: (icon, tone(0.92, 0.05, 33 * category + 80), tone(0.45, 0.12, 33 * category + 80))
    for category, icon in zip(CATEGORIES, _ICONS.split(), strict=True)
}


def badge(category: int, size: float = 40) -> Widget:
    icon, fill, ink = _LOOKS.get(category, _LOOKS[records.OTHERS])
    return Badge(fill, ink, icon=icon, size=size)


@dataclass(kw_only=True)
class Detail(RecordScreen):
    def build(self, system: System) -> Widget:
        if not (expense := records.TABLE.find(system.storage, self.record_id)):
            return Scaffold(AppBar(self.up(system), "Expense"), empty_state("receipt_text", "It was deleted"))
        bar = AppBar(
            self.up(system),
            "Expense",
            IconButton("pencil_outline", "Edit", lambda: system.push(Entry.of(expense))),
            IconButton("delete_outline", "Delete", partial(self.open, "delete")),
        )
        summary = Column(
            centered(badge(expense.category, 72)),
            Text(expense.name, TITLE, wrap=True, align=0.5),
            Text(money(expense.cents), DISPLAY, "primary", align=0.5),
            gap=12,
        )
        return Scaffold(
            bar,
            Scroll(
                Box(Box(summary, (16, 24), fill="container", radius=24), (16, 8)),
                ListItem(expense.category_name, "Category", leading=Icon("tag_outline")),
                ListItem(short_date(expense.day), "Date", leading=Icon("calendar_outline")),
                ListItem(expense.note, "Note", leading=Icon("text")) if expense.note else None,
            ),
        )

    def modal(self, system: System) -> Modal:
        def delete() -> None:
            records.TABLE.delete(system.storage, [self.record_id])
            system.pop()
            system.say("Expense deleted")

        return self.confirm("Delete this expense?", "This cannot be undone.", "Delete", delete)


@dataclass(kw_only=True)
class Entry(FormScreen):
    category: int = records.OTHERS
    created: int = NOW_MS
    tried: bool = False

    @classmethod
    def of(cls, expense: Expense) -> "Entry":
        fields = {"name": expense.name, "amount": expense.amount, "note": expense.note}
        return cls(record_id=expense.id, category=expense.category, created=expense.created, fields=fields)

    @property
    def draft(self) -> Expense:
        name, amount, note = (self.fields.get(key, "").strip() for key in ("name", "amount", "note"))
        return Expense(name, records.parse_cents(amount) or 0, self.category, note, self.created, self.record_id)

    def build(self, system: System) -> Widget:
        draft = self.draft

        def save() -> None:
            self.tried = True
            if draft.name and draft.cents:
                records.TABLE.save(system.storage, [draft])
                system.pop()
                system.say("Expense saved")

        no_name = "Enter a name" if self.tried and not draft.name else ""
        no_amount = "Enter an amount such as 12.50" if self.tried and not draft.cents else ""
        chips = (
            Chip(name, category == self.category, partial(setattr, self, "category", category))
            for category, name in CATEGORIES.items()
        )
        title = "Edit expense" if self.record_id else "New expense"
        ask = partial(self.ask_date, "date", draft.day)
        return Scaffold(
            AppBar(self.up(system), title, Button("Save", save, "filled"), Gap(12)),
            Scroll(
                Box(TextField(self, "name", "Name", error=no_name), (16, 0)),
                Box(TextField(self, "amount", "Amount", characters=DECIMAL, error=no_amount), (16, 0)),
                Box(TextField(self, "note", "Note"), (16, 0)),
                heading("Category"),
                Box(Flow(*chips, gap=8), (16, 0)),
                ListItem(short_date(draft.day), "Date", leading=Icon("calendar_outline"), on_tap=ask, key="date"),
            ),
        )

    def modal(self, system: System) -> Modal:
        def accept(day: date) -> None:
            self.created += (day - self.draft.day).days * DAY

        return self.date_dialog(accept)
