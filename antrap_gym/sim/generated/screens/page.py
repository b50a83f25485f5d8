"""The page of one record. In some apps its fields are edited in place, as the settings always are."""

from dataclasses import dataclass
from functools import partial

from antrap_gym.sim.generated.records import NO, YES, AppRecord, Field
from antrap_gym.sim.generated.screens.base import CHECKOUT, DELETE, EDIT, FLAG, MORE, wide_button
from antrap_gym.sim.generated.screens.fields import FieldScreen
from antrap_gym.sim.generated.screens.form import Form
from antrap_gym.sim.generated.screens.rows import ColorBlock
from antrap_gym.sim.phone.app import System
from antrap_gym.ui.basic import Box, Column, Divider, Gap, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import Button, Fab, IconButton
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import FAB_CLEARANCE, ListItem, Scaffold, heading
from antrap_gym.ui.modals import Menu, Modal
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import SMALL

TYPED = "typed"
"""The key of the text field in the dialog of one value."""


@dataclass(kw_only=True)
class InPlaceScreen(FieldScreen):
    """A screen on which a change to a field is stored at once."""

    def entry(self, system: System) -> AppRecord:
        return self.kind.find(system.storage, self.record_id) or self.kind.new({})

    def get(self, system: System, field: Field) -> str:
        return self.kind.value(self.entry(system), field)

    def put(self, system: System, field: Field, value: str) -> None:
        if value or field.type != "title":
            self.schema.save(system.storage, self.kind, self.kind.changed(self.entry(system), {field: value}))

    def editable(self, system: System, field: Field) -> Widget:
        if field.type == "flag":
            return self.switch(system, field)
        typing = partial(self.open, field.label, typed=self.get(system, field))
        edit = typing if field.is_typed else partial(self.pick, system, field)
        mark = Icon("pencil_outline", size=18)
        return ListItem(field.label, self.displayed(system, field), trailing=mark, on_tap=edit, key=field.label)

    def editor(self, system: System) -> Modal:
        if not (field := self.kind.labelled(self.dialog)).is_typed:
            return self.picker(system)
        put = partial(self.put, system, field, field.cleaned(self.fields[TYPED]))
        return self.question(field.label, [self.text_field(field, TYPED)], self.word("accept"), put)


@dataclass(kw_only=True)
class RecordPage(InPlaceScreen):
    def _delete(self, system: System) -> None:
        self.schema.delete(system.storage, self.kind, [self.record_id])
        system.pop()
        system.say(self.word("deleted"))

    def _commands(self, system: System) -> dict[str, tuple[str, Handler]]:
        """Editing and deleting, by key, each with where the app has it."""
        structure = self.schema.structure
        edit = partial(self._edit, system)
        commands = {DELETE: (str(structure.delete), partial(self.ask_to_delete, partial(self._delete, system)))}
        return {**({} if structure.form == "in_place" else {EDIT: (structure.edit, edit)}), **commands}

    def _edit(self, system: System) -> None:
        system.push(Form.over(self, self.kind, self.entry(system)))

    def _fact(self, system: System, field: Field) -> Widget:
        label, value = Text(field.label, SMALL, "on_surface_variant"), Text(self.displayed(system, field), wrap=True)
        if self.schema.looks.page == "table":
            return Box(Column(Row(label.grow(2), value.grow(4)), Divider(), gap=8), (16, 6), key=field.label)
        if self.schema.looks.page == "card":
            card = Box(Column(label, value), (12, 6), fill="container", radius=self.schema.looks.radius / 2)
            return Box(card, (12, 3), key=field.label)
        return Box(Column(label, value), (16, 8), key=field.label)

    def _buttons(self, system: System) -> Widget | None:
        """The row of buttons above a record's fields: one for its flag, and those that no task needs."""
        if self.kind is not self.schema.records or self.schema.structure.quick_flag != "page":
            return None
        flag = self.kind.field("flag")
        on = self.get(system, flag) == YES
        label, flip = (
            f"{'Unmark' if on else 'Mark'} as {flag.label.lower()}",
            partial(self.put, system, flag, NO if on else YES),
        )
        others = (IconButton(e.icon, e.label, partial(system.say, e.message)) for e in self.schema.record_extras)
        return Box(Row(Button(label, flip, "tonal", FLAG), Gap().grow(), *others), (12, 0))

    def _menu(self, system: System) -> dict[str, Handler]:
        listed = {self.word(key): act for key, (place, act) in self._commands(system).items() if place == "menu"}
        return self.extras(system, self.schema.record_extras) | listed

    def _linked(self, system: System, group: AppRecord) -> list[Widget]:
        kind = self.schema.records
        own = [entry for entry in kind.load(system.storage) if kind.value(entry, kind.field("link")) == group.title]
        titles = (Box(Text(entry.title, wrap=True), (16, 8)) for entry in own)
        return [heading(kind.section), *titles] if own else []

    def build(self, system: System) -> Widget:
        schema, entry, commands = self.schema, self.entry(system), self._commands(system)
        icons, fab, actions = {EDIT: "pencil", DELETE: "delete_outline"}, None, list[Widget]()
        for key, (place, act) in commands.items():
            if place == "fab":
                fab = Fab("pencil", self.word(key), act, radius=schema.looks.radius, key=key)
            elif place in ("icon", "text"):
                actions.append(
                    self.icon_action(icons[key], key, act) if place == "icon" else self.text_action(key, act)
                )
        if self._menu(system) and len(actions) < 2:
            actions.append(self.icon_action("dots_vertical", MORE, partial(self.open, MORE)))
        if schema.structure.form == "in_place":
            rows = [self.editable(system, field) for field in self.kind.fields]
        else:
            picture = Box(ColorBlock("brand", self.kind.icon, (0, 96), schema.looks.radius), (12, 8))
            rows = [picture if schema.looks.leading in ("tile", "icon") else Gap(8)]
            rows += [self._fact(system, field) for field in self.kind.fields]
        bottom = None
        if self.kind is schema.records:
            purchase = schema.history.new({schema.history.fields[0]: entry.title})
            bottom = wide_button(
                schema.checkout, lambda: system.push(Form.over(self, schema.history, purchase)), CHECKOUT
            )
        else:
            rows += self._linked(system, entry)
        bar = self.bar(self.up(system), entry.title, *actions, small=True)
        return Scaffold(
            bar, Scroll(self._buttons(system), *rows, Gap(FAB_CLEARANCE if fab else 0)), fab=fab, bottom=bottom
        )

    def modal(self, system: System) -> Modal:
        if self.dialog == MORE:
            return Menu(self._menu(system), self.close)
        return self.delete_dialog(partial(self._delete, system)) if self.dialog == DELETE else self.editor(system)
