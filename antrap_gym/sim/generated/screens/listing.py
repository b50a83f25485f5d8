"""A list of records, with whatever the app has of search, sorting, filters, pages, selection and swiping."""

from dataclasses import dataclass
from functools import partial
from itertools import groupby

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.generated.records import NO, YES, AppRecord
from antrap_gym.sim.generated.screens.base import DELETE, FILTER, NEXT, PREVIOUS
from antrap_gym.sim.generated.screens.page import InPlaceScreen, RecordPage
from antrap_gym.sim.generated.screens.rows import Swipeable, record_row
from antrap_gym.sim.phone.app import ListScreen, System
from antrap_gym.ui.basic import Box, Column, Divider, Flow, Gap, Icon, Row, Text, Tiles
from antrap_gym.ui.controls import Button, Checkbox, Chip
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import empty_state, heading
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.theme import BODY, SMALL

SORT = "sort"
_ROWS_A_PAGE = 5


def flag_key(record_id: int) -> str:
    return f"flag {record_id}"


@dataclass(kw_only=True)
class RecordList(ListScreen[int], InPlaceScreen):
    order: str = ""
    only: str = ""
    """The option that the list is filtered by."""
    page_number: int = 0
    swiped: int = 0

    @property
    def is_editable(self) -> bool:
        return self.kind in (self.schema.records, self.schema.groups)

    @property
    def doomed(self) -> list[int]:
        """The records that the dialog DELETE is about."""
        return self.selected or [self.swiped]

    def listed(self, storage: Storage) -> list[AppRecord]:
        """The records of all pages. A search looks through all, whatever the filter."""
        entries = self.schema.arranged(self.kind, self.kind.load(storage), self.order)
        if self.searching or not self.only:
            return [entry for entry in entries if self.matches(entry.title)]
        return [entry for entry in entries if self.kind.value(entry, self.kind.field("choice")) == self.only]

    def page_of(self, place: int) -> int:
        return max(place, 0) // _ROWS_A_PAGE if self.schema.structure.layout == "pages" else 0

    def shown_page(self, count: int) -> int:
        return min(self.page_number, self.page_of(count - 1))

    def _relist(self, name: str, value: object) -> None:
        self.page_number = 0
        self.set_listing(name, value)

    def _filter_by(self, option: str) -> None:
        self._relist("only", "" if option == self.word("all") else option)

    def open_page(self, system: System, entry: AppRecord) -> None:
        system.push(RecordPage(schema=self.schema, kind=self.kind, record_id=entry.id))

    def delete_doomed(self, system: System) -> None:
        self.schema.delete(system.storage, self.kind, self.doomed)
        self.selected.clear()
        system.say(self.word("deleted"))

    def _ask_about(self, entry: AppRecord) -> None:
        self.swiped = entry.id
        self.open(DELETE)

    def _checkbox(self, system: System, entry: AppRecord) -> Widget | None:
        if self.kind is not self.schema.records or self.schema.structure.quick_flag != "row":
            return None
        flag = self.kind.field("flag")
        on = self.kind.value(entry, flag) == YES

        def flip() -> None:
            self.kind.save(system.storage, self.kind.changed(entry, {flag: NO if on else YES}))

        return Gap(48) if self.selected else Checkbox(flag.label, on, flip, key=flag_key(entry.id))

    def row(self, system: System, entry: AppRecord) -> Widget:
        structure, on_tap = self.schema.structure, partial(self.open_page, system, entry) if self.is_editable else None
        box = record_row(self.schema, self.kind, entry, on_tap, self._checkbox(system, entry))
        if structure.delete == "selection" and self.is_editable:
            box.on_hold = partial(self.toggle, entry.id)
            if self.selected:
                box.on_tap, box.checked = box.on_hold, entry.id in self.selected
                box.fill = "outline_variant" if box.checked else box.fill
        swipes = structure.delete == "swipe" and self.is_editable
        row = Swipeable(box, partial(self._ask_about, entry)) if swipes else box
        if structure.layout == "cards":
            return Box(row, (12, 5))
        return Column(row, Divider()) if self.schema.looks.dividers and structure.layout != "grid" else row

    def _pager(self, count: int) -> Widget:
        page, last, turn = self.shown_page(count), self.page_of(count - 1), partial(self.set_listing, "page_number")
        earlier = Button(self.word("previous page"), partial(turn, page - 1), key=PREVIOUS) if page else None
        later = Button(self.word("next page"), partial(turn, page + 1), "tonal", NEXT) if page < last else None
        return Box(
            Row(Text(f"Page {page + 1} of {last + 1}", SMALL, wrap=True).grow(), earlier, later, Gap(64), gap=8),
            (16, 4),
        )

    def rows(self, system: System) -> list[Widget]:
        kind, structure, entries = self.kind, self.schema.structure, self.listed(system.storage)
        if not entries:
            return [empty_state(kind.icon, self.word("empty"))]
        page, rows = self.shown_page(len(entries)), list[Widget]()
        shown = [entry for place, entry in enumerate(entries) if self.page_of(place) == page]
        if structure.layout == "groups" and kind is self.schema.records:
            for name, own in groupby(shown, lambda entry: kind.value(entry, kind.field("link"))):
                rows += [heading(name or self.word("none")), *(self.row(system, entry) for entry in own)]
        else:
            rows = [self.row(system, entry) for entry in shown]
        rows = [Tiles(2, rows, 10)] if structure.layout == "grid" else rows
        if self.page_of(len(entries) - 1) and not self.selected:
            rows.append(self._pager(len(entries)))
        if shown[-1] is entries[-1]:
            rows.append(Box(Text(self.word("end", len(entries)), SMALL, "on_surface_variant", align=0.5), (16, 10)))
        return rows

    def tools(self) -> list[Widget]:
        """What stands above the rows: a search bar, a filter, and hints."""
        structure, tools = self.schema.structure, list[Widget]()
        # While rows are selected these do nothing, so that no selected row can be hidden.
        search, choose, ask = self.search, self._filter_by, partial(self.open, FILTER)
        if self.selected:
            search = choose = ask = lambda *_: None  # type: ignore[assignment]
        if structure.search == "bar":
            hint = Row(Icon("magnify"), Text(self.word("search"), BODY, "on_surface_variant").grow(), gap=12)
            tools.append(Box(Box(hint, (16, 12), fill="container_high", radius=24, on_tap=search), (12, 6)))
        if structure.filter and self.kind is self.schema.records:
            field, chosen = self.kind.field("choice"), self.only or self.word("all")
            chips = (Chip(one, one == chosen, partial(choose, one)) for one in (self.word("all"), *field.options))
            button = Button(f"{field.label}: {chosen}", ask, "tonal", FILTER)
            tools.append(Box(Flow(*chips, gap=8) if structure.filter == "chips" else Row(button), (12, 0)))
        hints = [self.word("swipe")] if structure.delete == "swipe" else []
        if structure.quick_flag == "row" and self.kind is self.schema.records:
            hints.append(f"A tick means: {self.kind.field('flag').label}")
        return tools + [Box(Text(hint, SMALL, "on_surface_variant"), (16, 4)) for hint in hints]

    def list_dialog(self, system: System) -> Modal:
        if self.dialog == DELETE:
            return self.delete_dialog(partial(self.delete_doomed, system))
        if self.dialog == FILTER:
            field, everything = self.kind.field("choice"), self.word("all")
            return self.choose(field.label, [everything, *field.options], self.only or everything, self._filter_by)
        orders = {"Oldest first": "added", "A to Z": "title", f"{self.kind.field('number').label}, falling": "number"}
        chosen = next(label for label, order in orders.items() if order == (self.order or self.schema.structure.order))
        return self.choose(self.word(SORT), list(orders), chosen, lambda label: self._relist("order", orders[label]))
