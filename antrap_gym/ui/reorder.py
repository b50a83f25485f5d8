"""The handle by which a row is dragged to another place in its list."""

from collections.abc import Callable
from dataclasses import dataclass

from antrap_gym.observations import Element, Point
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.scene import Target


@dataclass
class DragHandle(Widget):
    """A handle for dragging a row. A tap on it goes to the row."""

    description: str
    on_move: Callable[[int], object]
    """The drag handler. It gets the number of rows moved down."""
    WIDTH = 32
    HEIGHT = 72
    """The height of a row."""

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        pitch = self.HEIGHT * out.density

        def drag(start: Point, end: Point) -> None:
            if rows := round((end[1] - start[1]) / pitch):
                self.on_move(rows)

        out.icon("drag_vertical", x + 12, y + h / 2, "outline")
        if bounds := out.visible((x - 8, y, w + 8, h)):
            out.scene.elements.append(Element("", self.description, bounds))
            out.scene.targets.append(Target(bounds, drag=drag))
