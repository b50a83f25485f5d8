"""Observations, screen elements and their geometry."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray

__all__ = ["Element", "Observation"]

Frame = NDArray[np.uint8]
Bounds = tuple[int, int, int, int]
"""Left, top, right and bottom in pixels. The right and bottom edges lie outside."""
Point = tuple[int, int]
Size = tuple[int, int]
"""Width and height in pixels."""

DEFAULT_SIZE: Size = (1080, 2400)
PIXEL_6_DENSITY = 2.625


@dataclass(frozen=True, slots=True)
class Element:
    """A visible node of the accessibility tree.

    As on Android, a list row is a clickable element with no text, and its lines are elements of their
    own inside it. A text field has its value as `text` and its label as `description`.
    """

    text: str
    description: str
    bounds: Bounds
    clickable: bool = False
    editable: bool = False
    scrollable: bool = False
    checked: bool = False
    checkable: bool = False
    focused: bool = False

    @property
    def center(self) -> Point:
        return center(self.bounds)


class Observation(TypedDict):
    """What an agent is shown: the goal, the visible elements and the screenshot."""

    goal: str
    elements: tuple[Element, ...]
    screenshot: NotRequired[Frame]


@dataclass(frozen=True, slots=True)
class View:
    """One captured screen. Pixels are made on demand, so keeping or ignoring a view costs nothing."""

    elements: tuple[Element, ...]
    size: Size
    draw: Callable[[], Frame]
    """Returns a new array at each call, always with the same pixels."""
    warning: str = ""
    """Why there are no elements, if the device could not give them."""
    package: str = ""
    """The app in front, if the device reported it with the screen."""

    def edited(self, elements: Iterable[Element], edit: Callable[[Frame], object]) -> "View":
        """This view with other elements, and with `edit` applied in place to its pixels."""
        return View(tuple(elements), self.size, _Edited(self.draw, edit), self.warning, self.package)


@dataclass(frozen=True, slots=True)
class _Edited:
    draw: Callable[[], Frame]
    edit: Callable[[Frame], object]

    def __call__(self) -> Frame:
        frame = self.draw()
        self.edit(frame)
        return frame


def center(bounds: Bounds) -> Point:
    return (bounds[0] + bounds[2]) // 2, (bounds[1] + bounds[3]) // 2


def area(bounds: Bounds) -> int:
    return max(0, bounds[2] - bounds[0]) * max(0, bounds[3] - bounds[1])


def contains(bounds: Bounds, point: Point) -> bool:
    return bounds[0] <= point[0] < bounds[2] and bounds[1] <= point[1] < bounds[3]


def intersect(a: Bounds, b: Bounds) -> Bounds:
    # Called hundreds of times a step, and this is three times as fast as max() and min().
    return (
        a[0] if a[0] > b[0] else b[0],
        a[1] if a[1] > b[1] else b[1],
        a[2] if a[2] < b[2] else b[2],
        a[3] if a[3] < b[3] else b[3],
    )


def rescale(element: Element, source: Size, target: Size) -> Element:
    """The element with its bounds scaled to another screen size."""
    left, top, right, bottom = (
        edge * to // of for edge, to, of in zip(element.bounds, target * 2, source * 2, strict=True)
    )
    return replace(element, bounds=(left, top, right, bottom))


def controls(elements: Iterable[Element]) -> list[Element]:
    return [element for element in elements if element.clickable or element.editable]


def control_at(elements: Iterable[Element], point: Point) -> Element | None:
    """The smallest control under `point`."""
    hits = (control for control in controls(elements) if contains(control.bounds, point))
    return min(hits, key=lambda control: area(control.bounds), default=None)


def label(control: Element, elements: Iterable[Element]) -> str:
    """A control's label: its text or description, or else the first text inside it."""
    inside = (e.text for e in elements if e.text and contains(control.bounds, e.center))
    return control.text or control.description or next(inside, "")


def scaled(scale: float, size: Size = DEFAULT_SIZE, density: float = PIXEL_6_DENSITY) -> tuple[Size, float]:
    """The size and density of a screen with fewer pixels. In dp it is as wide, and as high to half a pixel."""
    width = round(scale * size[0])
    share = width / size[0]
    return (width, round(share * size[1])), share * density
