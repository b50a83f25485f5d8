"""How the solver works Pro Expense."""

from antrap_gym.actions import Action
from antrap_gym.sim.apps.expense import records
from antrap_gym.sim.apps.expense.entry import Detail, Entry
from antrap_gym.sim.apps.expense.records import Expense
from antrap_gym.sim.apps.expense.screens import APP, Logs, row_key
from antrap_gym.sim.tasks.pilot import Pilot
from antrap_gym.sim.tasks.store import ListStore


class Expenses(ListStore[Expense]):
    app, page, form, selecting = APP, Detail, Entry, Logs
    to_list, to_add = ("More",), ("Add expense",)
    load = staticmethod(records.TABLE.load)
    plant = staticmethod(records.TABLE.plant)
    row_key = staticmethod(row_key)

    def related(self, stored: Expense, wanted: Expense) -> bool:
        return stored.name == wanted.name or stored.cents == wanted.cents

    def complete(self, pilot: Pilot, form: Entry, wanted: Expense) -> Action:
        if form.dialog:
            return pilot.pick_date(wanted.day)
        draft = form.draft
        rest = (
            wanted.category_name if draft.category != wanted.category else "date" if draft.day != wanted.day else "Save"
        )
        return (
            pilot.fill("name", wanted.name)
            or (pilot.fill("amount", wanted.amount) if draft.cents != wanted.cents else None)
            or pilot.fill("note", wanted.note)
            or pilot.tap(rest)
        )


STORE = Expenses()
