"""The form that adds or edits a record, as a full page, a wizard or a sheet; and the checkout."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from antrap_gym.sim.generated.records import AppRecord, Field, RecordKind
from antrap_gym.sim.generated.screens.base import NEXT, PREVIOUS, SAVE, AppScreen, wide_button
from antrap_gym.sim.generated.screens.fields import FieldScreen
from antrap_gym.sim.phone.app import Screen, System
from antrap_gym.ui.basic import Box, Column, Flow, Gap, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import Button, Chip, IconButton, Meter
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.material import ListItem, Scaffold, heading
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import HEADLINE, SMALL, TITLE

_FIELDS_A_STEP = 3


@dataclass
class _BottomSheet(Widget):
    behind: Widget
    content: Widget
    dismiss: Handler

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        self.behind.place(out, x, y, w, h)
        out.modal(self.dismiss)
        height = min(self.content.height(w), h - 24)
        with out.surface((x, y + h - height, w, out.height), "container", 24, floating=True):
            self.content.place(out, x, y + h - height, w, height)


@dataclass(kw_only=True)
class Form(FieldScreen):
    """Its `fields` hold every value, by label."""

    step: int = 0
    behind: Screen | None = None
    """A copy of the screen that a sheet lies over."""

    @classmethod
    def over(cls, screen: AppScreen, kind: RecordKind, entry: AppRecord) -> "Form":
        values = {field.label: value for field, value in zip(kind.fields, entry.values, strict=True)}
        form = cls(schema=screen.schema, kind=kind, record_id=entry.id, fields=values)
        form.behind = screen.fork() if form.style == "sheet" else None
        return form

    @property
    def style(self) -> str:
        return "checkout" if self.kind is self.schema.history else self.schema.structure.form

    @property
    def saves_on_leaving(self) -> bool:
        return self.style == "full" and self.schema.structure.save == "leaving"

    @property
    def entry(self) -> AppRecord:
        return AppRecord(tuple(field.cleaned(self.fields[field.label]) for field in self.kind.fields), self.record_id)

    def step_of(self, field: Field) -> int:
        return self.kind.fields.index(field) // _FIELDS_A_STEP if self.style == "wizard" else 0

    @property
    def last_step(self) -> int:
        return self.step_of(self.kind.fields[-1])

    def get(self, system: System, field: Field) -> str:
        return self.fields[field.label]

    def put(self, system: System, field: Field, value: str) -> None:
        self.fields[field.label] = value

    def _store(self, system: System) -> None:
        self.schema.save(system.storage, self.kind, self.entry)
        system.pop()
        system.say(self.word("paid" if self.style == "checkout" else "saved"))

    def _save(self, system: System) -> None:
        if not self.entry.title:
            self._go(0)
            self.fault = "This cannot be empty"
        elif self.schema.structure.save == "confirmed" and self.style != "checkout":
            self.open(SAVE)
        else:
            self._store(system)

    def _go(self, step: int) -> None:
        self.blur()
        self.set_listing("step", step)

    def back(self, system: System) -> None:
        if self.saves_on_leaving and self.entry.title:
            self._store(system)
        else:
            system.pop()

    def _control(self, system: System, field: Field) -> Widget:
        if field.is_typed:
            error = self.fault if field.type == "title" and not self.entry.title else ""
            return Box(self.text_field(field, field.label, error), (16, 0))
        if field.type == "flag":
            return self.switch(system, field)
        if field.type == "choice" and self.schema.structure.choice == "chips":
            put = partial(self.put, system, field)
            chips = (Chip(option, option == self.get(system, field), partial(put, option)) for option in field.options)
            return Column(heading(field.label), Box(Flow(*chips, gap=8), (16, 0)))
        mark, pick = Icon("calendar" if field.type == "date" else "menu_down"), partial(self.pick, system, field)
        return ListItem(field.label, self.displayed(system, field), trailing=mark, on_tap=pick, key=field.label)

    def _controls(self, system: System, fields: Sequence[Field]) -> list[Widget]:
        return [self._control(system, field) for field in fields if self.step_of(field) == self.step]

    def _checkout(self, system: System) -> Widget:
        summary = Column(Text(self.entry.title, HEADLINE, wrap=True), Text(self.word("warning"), SMALL, wrap=True))
        card = Box(Box(summary, (16, 16), fill="container", radius=self.schema.looks.radius), (16, 12))
        pay = wide_button(self.word("pay"), partial(self._save, system), SAVE)
        body = Scroll(card, *self._controls(system, self.kind.fields[1:]))
        return Scaffold(self.bar(self.up(system), self.schema.checkout), body, bottom=pay)

    def _wizard_buttons(self, save: Handler) -> Widget:
        earlier = Button(self.word("previous"), partial(self._go, self.step - 1), key=PREVIOUS) if self.step else None
        later = Button(self.word("next"), partial(self._go, self.step + 1), "filled", NEXT)
        last = Button(self.word("save"), save, "filled", SAVE)
        return Box(Row(earlier, Gap().grow(), last if self.step == self.last_step else later), (16, 8))

    def build(self, system: System) -> Widget:
        if self.style == "checkout":
            return self._checkout(system)
        title, how = f"{'Edit' if self.record_id else 'New'} {self.kind.noun}", self.schema.structure.save
        controls, save = self._controls(system, self.kind.fields), partial(self._save, system)
        if self.behind:
            close, button = IconButton("close", "Close", system.pop), Button(self.word("save"), save, "filled", SAVE)
            top = Box(Row(close, Text(title, TITLE).grow(), button, gap=4), (12, 12))
            return _BottomSheet(self.behind.build(system), Column(top, Scroll(*controls, name="form")), system.pop)
        action = bottom = first = None
        if self.style == "wizard":
            steps = Text(f"Step {self.step + 1} of {self.last_step + 1}", SMALL, "on_surface_variant")
            first = Box(Column(steps, Meter((self.step + 1) / (self.last_step + 1)), gap=8), (16, 12))
            bottom = self._wizard_buttons(save)
        elif how == "leaving":
            first = Box(Text(self.word("autosave"), SMALL, "on_surface_variant"), (16, 8))
        elif how == "bottom":
            bottom = wide_button(self.word("save"), save, SAVE)
        else:
            action = self.icon_action("check", SAVE, save) if how == "icon" else self.text_action(SAVE, save)
        return Scaffold(self.bar(self.up(system), title, action), Scroll(first, *controls, Gap(8)), bottom=bottom)

    def modal(self, system: System) -> Modal:
        if self.dialog != SAVE:
            return self.picker(system)
        store = partial(self._store, system)
        return self.question(self.word("save question"), self.entry.title, self.word("accept"), store)
