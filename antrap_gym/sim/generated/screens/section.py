"""An app's main screen: one of its sections, within tabs, a drawer or a bottom bar, or a page that leads to them."""

from dataclasses import dataclass
from functools import partial

from antrap_gym.sim.generated.records import RecordKind
from antrap_gym.sim.generated.schema import Schema
from antrap_gym.sim.generated.screens import decor
from antrap_gym.sim.generated.screens.base import ADD, DELETE, FILTER, MENU, MORE, wide_button
from antrap_gym.sim.generated.screens.form import Form
from antrap_gym.sim.generated.screens.listing import SORT, RecordList
from antrap_gym.sim.generated.screens.page import TYPED, RecordPage
from antrap_gym.sim.generated.screens.rows import record_row
from antrap_gym.sim.phone.app import App, System
from antrap_gym.ui.basic import Badge, Box, Column, Gap, Icon, Row, Scroll, Text, Tiles
from antrap_gym.ui.controls import Button, Fab
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import FAB_CLEARANCE, ListItem, Scaffold, Tab, navigation_bar, tab_bar
from antrap_gym.ui.modals import Drawer, Menu, Modal
from antrap_gym.ui.theme import SUBTITLE, TITLE


@dataclass(kw_only=True)
class Section(RecordList):
    is_hub: bool = False
    """Whether it is the page that leads to the sections."""
    record_id: int = 1
    """The one record of the settings."""

    @property
    def variant(self) -> str:
        return "hub" if self.is_hub else self.kind.plural

    def _go(self, system: System, kind: RecordKind) -> None:
        if self.is_hub:
            system.push(Section(schema=self.schema, kind=kind))
        else:
            vars(self).update(vars(Section(schema=self.schema, kind=kind)))

    def _add(self, system: System) -> None:
        if self.schema.structure.form == "in_place":
            self.open(ADD, typed="")
        else:
            system.push(Form.over(self, self.kind, self.kind.new({})))

    def _create(self, system: System) -> None:
        if title := self.fields[TYPED].strip():
            entry = self.kind.save(system.storage, self.kind.new({self.kind.fields[0]: title}))
            system.push(RecordPage(schema=self.schema, kind=self.kind, record_id=entry.id))

    def _fab(self, system: System) -> Fab:
        radius = self.schema.looks.radius
        return Fab("plus", self.word(ADD), partial(self._add, system), "primary", "on_primary", radius, key=ADD)

    def _more(self) -> Widget | None:
        return self.icon_action("dots_vertical", MORE, partial(self.open, MORE)) if self.schema.app_extras else None

    def _hub(self, system: System) -> Widget:
        """The sections as a list or as tiles. A dashboard has the latest records in place of their section."""
        schema, looks, entries = self.schema, self.schema.looks, list[Widget]()
        records, is_dashboard = schema.records.load(system.storage), schema.structure.navigation == "dashboard"
        for kind in schema.sections:
            badge, go = Badge("primary", "on_primary", icon=kind.icon, size=48), partial(self._go, system, kind)
            if is_dashboard and kind is schema.records:
                see_all = Button(self.word("see all"), go, key=kind.section)
                latest = (record_row(schema, kind, e, partial(self.open_page, system, e)) for e in records[:-3:-1])
                entries[:0] = (
                    Box(Row(Text(self.word("recent"), SUBTITLE).grow(), see_all), (16, 0)),
                    Tiles(1 + (schema.structure.layout == "grid"), list(latest), 8),
                )
            elif is_dashboard or looks.dividers:
                arrow = Icon("chevron_right")
                entries.append(ListItem(kind.section, leading=badge, trailing=arrow, on_tap=go, key=kind.section))
            else:
                face = Column(badge, Text(kind.section, SUBTITLE, align=0.5), gap=12)
                entries.append(Box(face, (8, 28), fill=looks.card, radius=looks.radius, on_tap=go, key=kind.section))
        listed = entries if is_dashboard or looks.dividers else [Tiles(2, entries, 12)]
        body = Scroll(decor.header(self, records), Gap(8), *listed, Gap(FAB_CLEARANCE if is_dashboard else 0))
        return Scaffold(
            self.bar(None, schema.name, self._more()), body, fab=self._fab(system) if is_dashboard else None
        )

    def _top(self, system: System) -> Widget:
        schema, structure = self.schema, self.schema.structure
        if self.selected:
            delete = partial(self.ask_to_delete, partial(self.delete_doomed, system))
            return self.selection_bar(self.icon_action("delete_outline", DELETE, delete), fill=self.status_bar)
        if self.searching:
            return self.search_bar(system, self.word("search"))
        searches, adds = self.is_editable and structure.search == "icon", self.is_editable and structure.add == "icon"
        sorts = structure.sort and self.kind is schema.records
        actions = (
            self.icon_action("magnify", "search", self.search) if searches else None,
            self.icon_action("sort", SORT, partial(self.open, SORT)) if sorts else None,
            self.icon_action("plus", ADD, partial(self._add, system)) if adds else None,
            None if searches and sorts and adds else self._more(),
        )
        drawer = self.icon_action("menu", MENU, partial(self.open, MENU)) if structure.navigation == "drawer" else None
        left = self.up(system) if structure.has_hub else drawer
        # With no tab to name the section, the bar does.
        named = left or schema.looks.bar_title == "section"
        bar = self.bar(left, self.kind.section if named else schema.name, *actions)
        if structure.navigation != "tabs":
            return bar
        kinds = {kind.section: kind for kind in schema.sections}
        tabs = tab_bar(list(kinds), self.kind.section, lambda s: self._go(system, kinds[s]), self.status_bar, self.ink)
        return Column(bar, tabs)

    def _body(self, system: System, add: Widget | None) -> Widget:
        kind = self.kind
        if kind is self.schema.settings:
            return Scroll(*(self.editable(system, field) for field in kind.fields))
        has_header = kind is self.schema.records and not self.schema.structure.has_hub
        above = [decor.header(self, kind.load(system.storage)) if has_header else None, Gap(4), *self.tools(), add]
        plain = self.searching or not self.is_editable
        return Scroll(*(() if plain else above), *self.rows(system), Gap(FAB_CLEARANCE))

    def build(self, system: System) -> Widget:
        schema, busy = self.schema, bool(self.selected or self.searching)
        if decor.is_first_run(self, system):
            return decor.first_run(self, system)
        if self.is_hub:
            return self._hub(system)
        place = schema.structure.add if self.is_editable and not busy else ""
        label, add = self.word(ADD), partial(self._add, system)
        fab = self._fab(system) if place == "fab" else None
        top = Box(Row(Button(label, add, "filled", ADD)), (12, 4)) if place == "top" else None
        bottom = [wide_button(label, add, ADD)] if place == "bottom" else []
        if schema.structure.navigation == "bottom_bar" and not busy:
            go = partial(self._go, system)
            bottom.append(
                navigation_bar(*(Tab(k.icon, k.section, k is self.kind, partial(go, k)) for k in schema.sections))
            )
        return Scaffold(self._top(system), self._body(system, top), fab=fab, bottom=Column(*bottom) if bottom else None)

    def _drawer(self, system: System) -> Modal:
        title = Row(Icon(self.schema.records.icon, "primary", 32), Text(self.schema.name, TITLE), gap=12)
        entries = (
            ListItem(
                k.section,
                leading=Icon(k.icon),
                on_tap=partial(self._go, system, k),
                highlight=k is self.kind,
                key=k.section,
            )
            for k in self.schema.sections
        )
        return Drawer(Column(Box(title, (16, 24)), *entries))

    def modal(self, system: System) -> Modal:
        if self.dialog == MENU:
            return self._drawer(system)
        if self.dialog == MORE:
            return Menu(self.extras(system, self.schema.app_extras), self.close)
        if self.dialog == ADD:
            field = self.text_field(self.kind.fields[0], TYPED)
            return self.question(f"New {self.kind.noun}", [field], self.word("accept"), partial(self._create, system))
        return self.list_dialog(system) if self.dialog in (DELETE, FILTER, SORT) else self.editor(system)


def app_of(schema: Schema) -> App:
    has_hub = schema.structure.has_hub
    start = partial(Section, schema=schema, kind=schema.records if has_hub else schema.sections[0], is_hub=has_hub)
    component, icon, chroma = f"{schema.package}/.MainActivity", schema.records.icon, schema.looks.chroma / 100
    return App(schema.name, component, icon, schema.hue, start, lambda storage: None, dark=schema.dark, chroma=chroma)
