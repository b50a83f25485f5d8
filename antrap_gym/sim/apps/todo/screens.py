"""The list of to-dos, with its bottom app bar and its drawer of filters."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from typing import Any

from antrap_gym.devices.storage import NOW_MS, TODAY
from antrap_gym.sim.apps.todo import records
from antrap_gym.sim.apps.todo.editor import Editor
from antrap_gym.sim.apps.todo.records import PRIORITIES, Todo
from antrap_gym.sim.apps.todo.rows import BY_DUE, ORDERS, Heading, TodoRow
from antrap_gym.sim.phone.app import App, ListScreen, System
from antrap_gym.ui.basic import Box, Column, Gap, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import IconButton
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold, empty_state, heading
from antrap_gym.ui.modals import Drawer, Menu, Modal
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import SMALL, TITLE

ALL, CREATE = "My Tasks", "Create new task"
_FILTERS: dict[str, tuple[str, Callable[[Todo], bool]]] = {
    ALL: ("inbox_outline", lambda todo: True),
    "Today": ("calendar_today", lambda todo: todo.due == TODAY),
    "Overdue": ("clock_alert_outline", lambda todo: todo.overdue),
    "Repeating": ("repeat", lambda todo: bool(todo.repeat)),
    "No due date": ("calendar_remove_outline", lambda todo: not todo.due),
}
_BAR = 76


class _BottomMenu(Menu):
    """It opens upward from the bottom app bar."""

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        super().place(out, x, y + h - _BAR - 56 * len(self.items) - 72, 316, h)


@dataclass(kw_only=True)
class Home(ListScreen[int]):
    page: str = ALL
    order: str = BY_DUE
    show_completed: bool = True
    folded: list[str] = field(default_factory=list)

    gesture_bar = "container"

    def leave(self, system: System) -> None:
        if self.page == ALL:
            system.pop()
        else:
            self._set("page", ALL)

    def _set(self, name: str, value: object) -> None:
        self.set_listing(name, value)
        self.close()

    def _fold(self, group: str) -> None:
        self.folded = [name for name in self.folded if name != group] if group in self.folded else [*self.folded, group]

    def _listed(self, system: System) -> list[Todo]:
        """A search covers every to-do, whatever the filter."""
        todos, passes = records.load(system.storage), _FILTERS[self.page][1]
        if self.searching:
            return [todo for todo in todos if self.matches(todo.title, todo.notes)]
        return [todo for todo in todos if passes(todo) and (self.show_completed or not todo.done)]

    def _rows(self, system: System) -> Iterator[Widget]:
        def tick(todo: Todo) -> None:
            records.save(system.storage, [after := records.ticked(todo)])
            if not todo.done:
                system.say(f"{'Completed' if after.done else 'Rescheduled'}: {todo.title}")

        def edit(todo: Todo) -> None:
            system.push(Editor.of(todo))

        order = ORDERS[self.order]
        for group, todos in groupby(sorted(self._listed(system), key=order.place), order.group):
            if group:
                yield Heading(group, group in self.folded, partial(self._fold, group))
            for todo in () if group in self.folded else todos:
                select = partial(self.toggle, todo.id)
                if self.selected:
                    yield TodoRow(todo, select, select, select, todo.id in self.selected)
                else:
                    yield TodoRow(todo, partial(edit, todo), select, partial(tick, todo), None)

    def build(self, system: System) -> Widget:
        rows = list(self._rows(system))
        body = Scroll(*rows, Gap(8)) if rows else empty_state("inbox_outline", "There are no tasks here")
        if self.selected:
            bar = self.selection_bar(
                IconButton("calendar_clock_outline", "Reschedule", partial(self.ask_date, "reschedule", TODAY)),
                IconButton("flag_outline", "Set priority", partial(self.open, "priority")),
                IconButton("delete_outline", "Delete", partial(self.open, "delete")),
                IconButton("dots_vertical", "More actions", partial(self.open, "actions")),
            )
            return Scaffold(bar, body)
        if self.searching:
            return Scaffold(self.search_bar(system, "Search tasks"), body)
        return Scaffold(AppBar(None, self.page), body, bottom=self._bottom_bar(system))

    def _bottom_bar(self, system: System) -> Widget:
        def create() -> None:
            system.push(Editor.of(Todo("", due=TODAY if self.page == "Today" else None)))

        plus = Icon("plus", "on_primary")
        buttons = Row(
            IconButton("menu", "Open drawer", partial(self.open, "drawer")),
            IconButton("magnify", "Search", self.search),
            IconButton("swap_vertical", "Sort", partial(self.open, "sort")),
            IconButton("dots_vertical", "More options", partial(self.open, "options")),
            Gap().grow(),
            Box(plus, (16, 16), fill="primary", radius=16, on_tap=create, description=CREATE, key=CREATE),
            Gap(12),
        )
        return Box(buttons, (4, (_BAR - 56) / 2), fill="container")

    def modal(self, system: System) -> Modal:
        def clear() -> None:
            records.delete(system.storage, [todo.id for todo in completed])
            system.say(f"{len(completed)} deleted")

        if self.dialog == "drawer":
            return self._drawer(system)
        if self.dialog == "sort":
            return self.choose("Sort", list(ORDERS), self.order, partial(self._set, "order"))
        if self.dialog == "options":
            shown = self.show_completed
            items: dict[str, Handler] = {
                "Hide completed" if shown else "Show completed": partial(setattr, self, "show_completed", not shown),
                "Clear completed": partial(self.open, "clear"),
                "Expand all": self.folded.clear,
            }
            return _BottomMenu(items, self.close)
        if self.dialog == "clear":
            completed = [todo for todo in records.load(system.storage) if todo.done and _FILTERS[self.page][1](todo)]
            return self.confirm("Clear completed tasks?", f"{len(completed)} will be deleted.", "Delete", clear)
        return self._selection_modal(system)

    def _selection_modal(self, system: System) -> Modal:
        def change(said: str, **values: Any) -> None:
            chosen = [todo for todo in records.load(system.storage) if todo.id in self.selected]
            records.save(system.storage, [replace(todo, **values) for todo in chosen])
            system.say(f"{len(chosen)} {said}")
            self.selected.clear()

        def select_all() -> None:
            self.selected = [todo.id for todo in self._listed(system)]

        if self.dialog == "reschedule":
            return self.date_dialog(lambda day: change("rescheduled", due=day))
        if self.dialog == "priority":
            return self.choose("Priority", PRIORITIES, "", lambda name: change("set", priority=PRIORITIES.index(name)))
        if self.dialog == "actions":
            duplicate = partial(change, "duplicated", id=0, done=False, created=NOW_MS)
            return Menu({"Select all": select_all, "Duplicate": duplicate}, self.close)
        delete = partial(change, "deleted", deleted=True)
        return self.confirm("Delete the selected tasks?", "This cannot be undone.", "Delete", delete)

    def _drawer(self, system: System) -> Modal:
        waiting = [todo for todo in records.load(system.storage) if not todo.done]
        first, *filters = (
            ListItem(
                name,
                leading=Icon(icon),
                trailing=Text(str(sum(map(passes, waiting))), SMALL, "on_surface_variant"),
                on_tap=partial(self._set, "page", name),
                highlight=name == self.page,
            )
            for name, (icon, passes) in _FILTERS.items()
        )
        title = Box(Row(Icon("check_circle", "primary", 32), Text("Tasks", TITLE), gap=12), (16, 24))
        return Drawer(Column(title, Scroll(first, heading("Filters"), *filters, name="dialog")))


APP = App("Tasks", "org.tasks/com.todoroo.astrid.activity.MainActivity", "check_bold", 248, Home, records.TABLE.install)
