"""Text fields. Their values, the focus and the cursor live in the screen's `UiState`."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from antrap_gym.observations import Element, Point, intersect
from antrap_gym.ui import fonts
from antrap_gym.ui.layout import INHERIT, Layout, Widget
from antrap_gym.ui.scene import FieldRules, Scene, Target, UiState
from antrap_gym.ui.theme import BODY, CAPTION

DECIMAL = "0123456789."
PHONE = "0123456789+-() .*#"
_PAD = 16


@dataclass
class TextField(Widget):
    """A text field: outlined with a floating label, bare with one line, or a bare page of many lines.

    A tap places the cursor. A long press selects the word under it, if any, and brings up Cut, Copy and Paste.
    So does a double tap on a word.
    """

    state: UiState
    key: str = ""
    label: str = ""
    _: KW_ONLY
    kind: Literal["outlined", "bare", "page"] = "outlined"
    characters: str = ""
    error: str = ""

    @property
    def value(self) -> str:
        return self.state.fields.get(self.key, "")

    def _lines(self, width: float) -> tuple[tuple[int, str], ...]:
        """The lines to show. A single line that is too long shows the part that has the cursor."""
        if self.kind == "page":
            return fonts.wrap(self.value, BODY, width - 2 * _PAD)
        start = 0
        if self.state.focus == self.key:
            ends = fonts.offsets(self.value[: self.state.cursor], BODY)
            start = bisect_left(ends, ends[-1] - (width - 2 * _PAD))
        return ((start, self.value[start : start + 300]),)

    def height(self, width: float) -> float:
        if self.kind == "page":
            return len(self._lines(width)) * BODY.line + 2 * _PAD
        return 48 if self.kind == "bare" else 68 + (16 if self.error else 0)

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        state, focused = self.state, self.state.focus == self.key
        area = (x, y, w, h - (16 if self.error else 0))
        if self.kind == "outlined":
            y, h = y + 8, 56
            self._outline(out, x, y, w, focused)
        top = y + (_PAD if self.kind == "page" else (h - BODY.line) / 2)
        if not self.value and not (focused and self.kind == "outlined"):
            out.text(self.label, x + _PAD, top + BODY.line / 2, BODY, "on_surface_variant")
        lines = self._lines(w)
        outer, out.clip = out.clip, intersect(out.clip, out.pixels((x, y, w - _PAD + 2, h)))
        self._write(out, lines, x + _PAD, top, focused)
        out.clip = outer
        density, style = out.density, out.skin.sized(BODY)

        def touch(point: Point) -> bool:
            """Place the cursor, and return whether the point lies on the text."""
            row = int((point[1] / density - top) // BODY.line) if self.kind == "page" else 0
            if row >= len(lines):
                state.focus_on(self.key)
                return False
            start, line = lines[max(row, 0)]
            gaps = [abs(x + _PAD + offset - point[0] / density) for offset in fonts.offsets(line, style)]
            state.focus_on(self.key, start + gaps.index(min(gaps)))
            return point[0] / density <= x + _PAD + fonts.measure(line, style)

        def select_word(point: Point) -> None:
            for word in re.finditer(r"\w+", self.value) if touch(point) else ():
                if word.start() <= state.cursor <= word.end():
                    (state.anchor, state.cursor), state.text_toolbar = word.span(), True
                    break

        def hold(point: Point) -> None:
            select_word(point)
            state.text_toolbar = True

        if focused:
            out.scene.rules = FieldRules(self.kind == "page", self.characters)
        if bounds := out.visible(area):
            out.scene.elements.append(Element(self.value, self.label, bounds, True, True, focused=focused))
            out.scene.targets.append(Target(bounds, self.key, touch=touch, hold_at=hold, second_tap=select_word))

    def _outline(self, out: Layout, x: float, y: float, w: float, focused: bool) -> None:
        color = "error" if self.error else "primary" if focused else "outline"
        out.fill((x, y, w, 56), color, 4, stroke=2 if focused else 1)
        if self.value or focused:
            gap = fonts.measure(self.label, out.skin.sized(CAPTION)) + 8
            out.fill((x + 12, y - 1, gap, 4), out.ground or "surface")
            out.text(self.label, x + _PAD, y, CAPTION, "on_surface_variant" if color == "outline" else color)
        if self.error:
            out.label(self.error, x + _PAD, y + 60, w - _PAD, CAPTION, "error")

    def _write(self, out: Layout, lines: tuple[tuple[int, str], ...], x: float, top: float, focused: bool) -> None:
        first, last = self.state.text_span if focused else (-1, -1)
        caret, style = None, out.skin.sized(BODY)
        for row, (start, line) in enumerate(lines):
            y = top + row * BODY.line
            if not -BODY.line < y < out.height:
                continue
            marked = False
            if first <= start + len(line) and last >= start:
                left, right = (x + fonts.measure(line[: max(end - start, 0)], style) for end in (first, last))
                if marked := left < right:
                    out.fill((left, y, right - left, BODY.line), "primary_container")
                if first == last or not caret:
                    caret = (left + right) / 2, y
            out.text(line, x, y + BODY.line / 2, BODY, "on_surface", on=None if marked else INHERIT)
        if caret and first == last:
            out.fill((*caret, 2, BODY.line), "primary")
        if focused:
            out.scene.caret = caret or (x, top)


def _field_keys(widget: object) -> Iterator[str]:
    if isinstance(widget, TextField):
        yield widget.key
    for part in widget.parts() if isinstance(widget, Widget) else ():
        yield from _field_keys(part)


def field_after(scene: Scene, key: str) -> str | None:
    """The text field that follows this one in its form, on the screen or not."""
    for scroller in scene.scrollers:
        if key in (keys := [one for row, _, _ in scroller.rows for one in _field_keys(row)])[:-1]:
            return keys[keys.index(key) + 1]
    return None
