"""A laid-out screen: the one source of its pixels, its elements and what a touch hits."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from antrap_gym.observations import Bounds, Element, Point, Size, View, contains
from antrap_gym.ui.paint import Op, render

Handler = Callable[[], object]


@dataclass(kw_only=True)
class UiState:
    """The state that widgets keep from one layout to the next, as plain data."""

    fields: dict[str, str] = field(default_factory=dict)
    scrolled: dict[str, float] = field(default_factory=dict)
    focus: str = ""
    cursor: int = 0
    anchor: int | None = None
    """The other end of the selection, if there is one. It lies before the cursor."""
    text_toolbar: bool = False
    """Whether Cut, Copy and Paste float over the focused field."""
    keyboard: bool = False
    snackbar: str = ""

    def focus_on(self, key: str, cursor: int | None = None, *, select: bool = False) -> None:
        """Put the cursor in a text field, at its end unless told otherwise, and raise the keyboard."""
        self.focus, self.keyboard, self.anchor = key, True, 0 if select else None
        self.cursor = len(self.fields.get(key, "")) if cursor is None else cursor

    def blur(self) -> None:
        self.focus, self.keyboard, self.anchor, self.text_toolbar = "", False, None, False

    def set_listing(self, name: str, value: object) -> None:
        """Set a field that decides what is listed, such as the sort order, and scroll every list to its top."""
        setattr(self, name, value)
        self.scrolled.clear()

    def select_all_text(self) -> None:
        self.anchor, self.cursor = 0, len(self.fields.get(self.focus, ""))

    @property
    def text_span(self) -> tuple[int, int]:
        """Where the selection starts and ends; with none, the cursor twice. An app may have shortened the text."""
        end = min(self.cursor, len(self.fields.get(self.focus, "")))
        return end if self.anchor is None else min(self.anchor, end), end

    @property
    def selected_text(self) -> str:
        return self.fields.get(self.focus, "")[slice(*self.text_span)]

    @property
    def all_selected(self) -> bool:
        return self.selected_text == self.fields.get(self.focus, "")


@dataclass(slots=True)
class Target:
    """An area that takes touches. A gesture that it does not handle goes to what lies beneath."""

    bounds: Bounds
    key: str = ""
    tap: Handler | None = None
    hold: Handler | None = None
    touch: Callable[[Point], object] | None = None
    """The handler of a tap whose position matters."""
    drag: Callable[[Point, Point], object] | None = None
    opaque: bool = False
    """Whether it blocks every gesture from what lies beneath."""
    hold_at: Callable[[Point], object] | None = None
    """The handler of a long press whose position matters."""
    second_tap: Callable[[Point], object] | None = None
    """The handler of a double tap's second half, if that is not one more tap."""


@dataclass(frozen=True, slots=True)
class FieldRules:
    """What the focused text field accepts."""

    multiline: bool = False
    characters: str = ""
    """The only characters allowed, or empty for any. If set, the keyboard is a number pad."""


class Keyed(Protocol):
    def has(self, key: str) -> bool: ...


@dataclass(slots=True)
class Scroller:
    """A scrolling list, with the top and bottom of every row, on the screen or not."""

    bounds: Bounds
    rows: list[tuple[Keyed, int, int]]
    move: Callable[[int], None]


@dataclass(slots=True)
class Scene:
    size: Size
    ops: list[Op] = field(default_factory=list)
    elements: list[Element] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    scrollers: list[Scroller] = field(default_factory=list)
    rules: FieldRules | None = None
    caret: tuple[float, float] = (0, 0)
    """The position in dp of the focused field's cursor or selection: its middle, and the top of its line."""

    def view(self, package: str = "") -> View:
        return View(tuple(self.elements), self.size, partial(render, self.ops, self.size), package=package)

    def pressed(self, point: Point) -> Target | None:
        """The target that a tap or long press at `point` hits."""
        for target in reversed(self.targets):
            if contains(target.bounds, point) and (target.tap or target.touch or target.opaque):
                return target
        return None

    def tap(self, point: Point) -> None:
        if target := self.pressed(point):
            if target.touch:
                target.touch(point)
            elif target.tap:
                target.tap()

    def tap_again(self, point: Point) -> None:
        if (target := self.pressed(point)) and target.second_tap:
            target.second_tap(point)
        else:
            self.tap(point)

    def hold(self, point: Point) -> None:
        """Long-press at `point`. As on Android, a target with no handler for that gets a tap."""
        if (target := self.pressed(point)) and target.hold_at:
            target.hold_at(point)
        elif target and target.hold:
            target.hold()
        else:
            self.tap(point)

    def drag(self, start: Point, end: Point) -> None:
        for target in reversed(self.targets):
            if contains(target.bounds, start) and (target.drag or target.opaque):
                if target.drag:
                    target.drag(start, end)
                return

    def find(self, key: str) -> Target | None:
        return next((target for target in self.targets if target.key == key), None)

    def locate(self, key: str) -> tuple[Scroller, int] | None:
        """The list with a row that holds `key`, and how many pixels it must scroll to show the whole row."""
        for scroller in self.scrollers:
            _, upper, _, lower = scroller.bounds
            for row, top, bottom in scroller.rows:
                if row.has(key):
                    if bottom - top > lower - upper and top < lower and bottom > upper:
                        return scroller, 0
                    return scroller, min(top - upper, 0) or max(bottom - lower, 0)
        return None
