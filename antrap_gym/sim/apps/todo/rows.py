"""How the list orders and groups to-dos, and draws one."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, time
from functools import lru_cache
from typing import Any, NamedTuple

from antrap_gym.devices.storage import TODAY
from antrap_gym.sim.apps.todo.records import NONE, PRIORITIES, Todo
from antrap_gym.ui import fonts
from antrap_gym.ui.basic import Text
from antrap_gym.ui.controls import Checkbox
from antrap_gym.ui.dates import clock_time, short_date, weekday_date
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import BODY, LABEL, RGB, SMALL

COLORS: tuple[RGB, ...] = ((229, 57, 53), (245, 176, 0), (33, 150, 243), (158, 158, 158))
"""By priority."""
COMPLETED = "Completed"
_LEFT = 56
_LONGEST_WRAPPED = 90


@lru_cache(maxsize=256)
def day_text(day: date) -> str:
    return weekday_date(day) if day.year == TODAY.year else short_date(day)


def due_text(todo: Todo) -> str:
    return f"{day_text(todo.due)} {clock_time(todo.at) if todo.at else ''}".strip() if todo.due else ""


def priority_text(priority: int) -> str:
    return "No priority" if priority == NONE else f"{PRIORITIES[priority]} priority"


def box_text(todo: Todo) -> str:
    """What the element of its checkbox says, where the eye has the colour."""
    return f"{priority_text(todo.priority)}: {todo.title}"


def row_key(todo_id: int) -> str:
    return f"task {todo_id}"


def box_key(todo_id: int) -> str:
    return f"box {todo_id}"


def _due_group(todo: Todo) -> str:
    if not todo.due:
        return "No due date"
    if todo.due < TODAY:
        return "Overdue"
    return "Due " + {0: "today", 1: "tomorrow"}.get((todo.due - TODAY).days, day_text(todo.due))


def _by_due(todo: Todo) -> tuple[date, time, int, str]:
    return todo.due or date.max, todo.at or time.max, todo.priority, todo.title


class Order(NamedTuple):
    key: Callable[[Todo], Any]
    heading: Callable[[Todo], str] = lambda todo: ""

    def group(self, todo: Todo) -> str:
        return COMPLETED if todo.done else self.heading(todo)

    def place(self, todo: Todo) -> tuple[bool, Any]:
        return todo.done, self.key(todo)


BY_DUE = "By due date"
ORDERS = {
    BY_DUE: Order(_by_due, _due_group),
    "By priority": Order(lambda todo: (todo.priority, _by_due(todo)), lambda todo: priority_text(todo.priority)),
    "By title": Order(lambda todo: todo.title.casefold()),
    "By creation time": Order(lambda todo: -todo.created),
}


@dataclass
class Heading(Widget):
    """A tap folds its group away."""

    text: str
    folded: bool
    on_tap: Handler
    HEIGHT = 40

    def __post_init__(self) -> None:
        self.key = f"group {self.text}"

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.control((x, y, w, h), self.key, self.on_tap, description=f"{'Expand' if self.folded else 'Collapse'} group")
        out.fill((x, y, w, 1), "container_highest")
        out.label(self.text, x + 16, y + 12, w - 72, LABEL, "error" if self.text == "Overdue" else "primary")
        out.icon("chevron_down" if self.folded else "chevron_up", x + w - 28, y + 22, "outline", 20)


@dataclass
class TodoRow(Widget):
    todo: Todo
    on_tap: Handler
    on_hold: Handler
    on_tick: Handler
    selected: bool | None
    """None while nothing is being selected."""

    def has(self, key: str) -> bool:
        return key in (row_key(self.todo.id), box_key(self.todo.id))

    def height(self, width: float) -> float:
        return _sizes(self.todo, width)[1] + (SMALL.line if self.todo.notes else 0) + 28

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.control((x, y, w, h), row_key(self.todo.id), self.on_tap, hold=self.on_hold, checked=self.selected)
        with out.highlight((x, y, w, h), self.selected):
            self._content(out, x, y, w)

    def _content(self, out: Layout, x: float, y: float, w: float) -> None:
        todo, (room, tall) = self.todo, _sizes(self.todo, w)
        box = Checkbox(box_text(todo), todo.done, self.on_tick, color=COLORS[todo.priority], key=box_key(todo.id))
        box.place(out, x + 4, y + 2, 48, 48)
        if todo.repeat and not todo.done:
            out.icon("repeat", x + 28, y + 26, COLORS[todo.priority], 12)
        title = Text(todo.title, BODY, "outline" if todo.done else "on_surface", wrap=tall > BODY.line)
        title.place(out, x + _LEFT, y + 14, room, tall)
        ink = "error" if todo.overdue else "on_surface_variant"
        out.label(due_text(todo), x + _LEFT, y + 16, w - _LEFT - 16, SMALL, ink, align=1)
        out.label(todo.notes, x + _LEFT, y + 14 + tall, w - _LEFT - 16, SMALL, "on_surface_variant")


@lru_cache(maxsize=512)
def _sizes(todo: Todo, width: float) -> tuple[float, float]:
    """The width and height of the title, which wraps beside the due date."""
    room = width - _LEFT - 28 - fonts.measure(due_text(todo), SMALL)
    return room, BODY.line * (len(fonts.wrap(todo.title, BODY, room)) if len(todo.title) <= _LONGEST_WRAPPED else 1)
