"""A screen that shows the fields of a record as controls: a form, or a page that is edited in place."""

from dataclasses import dataclass
from datetime import date
from functools import partial

from antrap_gym.sim.generated.records import MONEY, NO, YES, Field
from antrap_gym.sim.generated.screens.base import AppScreen
from antrap_gym.sim.phone.app import System
from antrap_gym.ui.fields import DECIMAL, TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import switch_item
from antrap_gym.ui.modals import Modal


@dataclass(kw_only=True)
class FieldScreen(AppScreen):
    """A field's control has its label as its key, and so has the dialog that it opens."""

    record_id: int = 0

    def get(self, system: System, field: Field) -> str:
        raise NotImplementedError

    def put(self, system: System, field: Field, value: str) -> None:
        raise NotImplementedError

    def text_field(self, field: Field, key: str, error: str = "") -> Widget:
        digits = "" if field.type != "number" else DECIMAL if field.unit == MONEY else DECIMAL.removesuffix(".")
        return TextField(self, key, field.label, characters=digits, error=error)

    def switch(self, system: System, field: Field) -> Widget:
        on = self.get(system, field) == YES
        return switch_item(field.label, on, partial(self.put, system, field, NO if on else YES), key=field.label)

    def displayed(self, system: System, field: Field) -> str:
        return field.shown(self.get(system, field)) or self.word("none")

    def pick(self, system: System, field: Field) -> None:
        """Open the dialog of a choice, a link or a date."""
        if field.type == "date":
            self.ask_date(field.label, date.fromisoformat(self.get(system, field)))
        else:
            self.open(field.label)

    def picker(self, system: System) -> Modal:
        field, none = self.kind.labelled(self.dialog), self.word("none")
        if field.type == "date":
            return self.date_dialog(lambda day: self.put(system, field, day.isoformat()))
        choices, chosen = self.schema.choices(system.storage, field), self.displayed(system, field)
        return self.choose(
            field.label, choices, chosen, lambda one: self.put(system, field, "" if one == none else one)
        )
