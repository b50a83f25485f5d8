"""The on-screen keyboard, and what keys do to the focused text field.

As in a `uiautomator` dump, its keys are not elements; they can be tapped all the same.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Literal, NamedTuple

from antrap_gym.observations import Frame, Point, contains
from antrap_gym.ui.basic import LOW_SCREEN
from antrap_gym.ui.layout import Layout, Rect
from antrap_gym.ui.paint import render
from antrap_gym.ui.scene import FieldRules, Target, UiState
from antrap_gym.ui.theme import LABEL, TITLE, Theme

Mode = Literal["lower", "upper", "symbols", "numbers"]


class _Shape(NamedTuple):
    """The heights in dp of the toolbar, a row of keys, and the gesture bar's room."""

    tools: int
    row: int
    bottom: int

    @property
    def height(self) -> int:
        return self.tools + 4 * self.row + self.bottom


_TALL, _FLAT = _Shape(36, 56, 36), _Shape(0, 36, 16)
_LETTERS = ("q w e r t y u i o p", "a s d f g h j k l", "shift z x c v b n m delete", "?123 , space . enter")
_ROWS: dict[Mode, tuple[str, ...]] = {
    "lower": _LETTERS,
    "upper": tuple(" ".join(k.upper() if len(k) == 1 else k for k in row.split()) for row in _LETTERS),
    "symbols": ("1 2 3 4 5 6 7 8 9 0", "@ # $ _ & - + ( ) /", "= * \" ' : ; ! ? delete", "ABC , space . enter"),
    "numbers": ("1 2 3 -", "4 5 6 space", "7 8 9 delete", "+ 0 . enter"),
}
_WIDE = {"shift": 1.5, "delete": 1.5, "enter": 1.5, "?123": 1.5, "ABC": 1.5, "space": 5}
_ICONS = {"shift": "apple_keyboard_shift", "delete": "backspace_outline", "enter": "keyboard_return"}
_TOOLS = ("apps", "sticker_emoji", "clipboard_outline", "cog_outline", "microphone")

KEYCODES = {"delete": "KEYCODE_DEL", "enter": "KEYCODE_ENTER", "space": "KEYCODE_SPACE", "paste": "KEYCODE_PASTE"}
CHARACTERS = {
    **{f"KEYCODE_{c.upper()}": c for c in "abcdefghijklmnopqrstuvwxyz0123456789"},
    "KEYCODE_SPACE": " ",
    "KEYCODE_PERIOD": ".",
    "KEYCODE_COMMA": ",",
    "KEYCODE_MINUS": "-",
}


def next_mode(mode: Mode, key: str) -> Mode:
    if key == "?123":
        return "symbols"
    if key == "shift" and mode == "lower":
        return "upper"
    return "lower" if key == "ABC" or mode == "upper" else mode


def _shape(out: Layout) -> _Shape:
    return _FLAT if out.height < LOW_SCREEN else _TALL


def height(out: Layout) -> int:
    return _shape(out).height


def _keys(mode: Mode, shape: _Shape, width: float, top: float) -> list[tuple[str, Rect]]:
    keys: list[tuple[str, Rect]] = []
    for number, row in enumerate(_ROWS[mode]):
        spans = [width / 4 if mode == "numbers" else _WIDE.get(key, 1) * (width - 4) / 10 for key in row.split()]
        x = (width - sum(spans)) / 2
        for key, span in zip(row.split(), spans, strict=True):
            keys.append((key, (x, top + shape.tools + number * shape.row, span, shape.row)))
            x += span
    return keys


@lru_cache(maxsize=32)
def _picture(mode: Mode, shape: _Shape, pixels: int, density: float, theme: Theme) -> Frame:
    out = Layout((pixels, round(shape.height * density) + 1), density, theme, UiState())
    with out.surface((0, 0, out.width, out.height), "container"):
        for number, tool in enumerate(_TOOLS if shape.tools else ()):
            out.icon(tool, (number + 0.5) * out.width / len(_TOOLS), 20, "on_surface_variant", 20)
        for key, (x, y, w, h) in _keys(mode, shape, out.width, 0):
            plain = len(key) == 1 or key == "space"
            face = "container_highest" if theme.dark else "on_primary"
            fill = face if plain else "primary_container" if key == "enter" else "secondary_container"
            gap = 5 if shape.tools else 3
            with out.surface((x + 2.5, y + gap, w - 5, h - 2 * gap), fill, 6):
                if key in _ICONS:
                    out.icon(_ICONS[key], x + w / 2, y + h / 2, "on_surface")
                elif key != "space":
                    out.text(key, x + w / 2, y + h / 2, TITLE if plain else LABEL, "on_surface", align=0.5)
    return render(out.scene.ops, out.scene.size)


def place(out: Layout, mode: Mode, on_key: Callable[[str], None]) -> None:
    if out.scene.rules and out.scene.rules.characters:
        mode = "numbers"
    shape = _shape(out)
    top = out.height - shape.height

    def touch(point: Point) -> None:
        span = out.width / len(_TOOLS)
        paste = "paste", (_TOOLS.index("clipboard_outline") * span, top, span, shape.tools)
        for key, rect in (paste, *_keys(mode, shape, out.width, top)):
            if contains(out.pixels(rect), point):
                on_key(key)

    out.picture(0, top, partial(_picture, mode, shape, out.scene.size[0], out.density, out.theme))
    out.scene.targets.append(Target(out.pixels((0, top, out.width, shape.height)), touch=touch, opaque=True))


def insert(state: UiState, rules: FieldRules, text: str) -> None:
    """Type at the cursor, or over the selection."""
    if rules.characters:
        text = "".join(character for character in text if character in rules.characters)
    value, (start, end) = state.fields.get(state.focus, ""), state.text_span
    state.fields[state.focus] = value[:start] + text + value[end:]
    state.cursor, state.anchor = start + len(text), None


def edit(state: UiState, rules: FieldRules, keycode: str) -> None:
    """Apply a key other than Enter. Keys that do not edit text are ignored."""
    value, cursor = state.fields.get(state.focus, ""), state.cursor
    moves = {
        "KEYCODE_MOVE_HOME": value.rfind("\n", 0, cursor) + 1,
        "KEYCODE_MOVE_END": (value + "\n").find("\n", cursor),
        "KEYCODE_DPAD_LEFT": max(cursor - 1, 0),
        "KEYCODE_DPAD_RIGHT": min(cursor + 1, len(value)),
    }
    if keycode in moves:
        state.cursor, state.anchor = moves[keycode], None
    elif keycode in CHARACTERS:
        insert(state, rules, CHARACTERS[keycode])
    elif keycode in ("KEYCODE_DEL", "KEYCODE_FORWARD_DEL"):
        start = cursor - (keycode == "KEYCODE_DEL")
        if state.selected_text:
            insert(state, rules, "")
        elif start >= 0:
            state.fields[state.focus], state.cursor = value[:start] + value[start + 1 :], start
            state.anchor = None
