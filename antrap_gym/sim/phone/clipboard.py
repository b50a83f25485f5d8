"""The clipboard, and the toolbar that floats over a text field after a long press."""

from collections.abc import Callable
from functools import partial

from antrap_gym.devices.storage import Storage
from antrap_gym.ui import fonts
from antrap_gym.ui.layout import Layout
from antrap_gym.ui.scene import Target, UiState
from antrap_gym.ui.theme import BODY, LABEL

PATH = "/data/system/clipboard"
"""The clipboard's file. Android keeps it in memory, but a file forks and tasks can read it."""
_LONGEST = 100_000
"""The most characters kept, since each copy and paste can double a text."""

TOOLBAR = "text toolbar"
CUT, COPY, PASTE, SELECT_ALL = "KEYCODE_CUT", "KEYCODE_COPY", "KEYCODE_PASTE", "select all text"
"""The keys of the toolbar's buttons, which no app's own Copy or Paste can be mistaken for."""
LABELS = {CUT: "Cut", COPY: "Copy", PASTE: "Paste", SELECT_ALL: "Select all"}
_HEIGHT, _MARGIN = 48, 8


def get(storage: Storage) -> str:
    entry = storage.stat(PATH)
    return storage.read(PATH).decode(errors="replace") if entry and not entry.is_folder else ""


def put(storage: Storage, text: str) -> None:
    storage.remove(PATH)
    storage.write(PATH, text[:_LONGEST].encode(errors="replace"))


def place_toolbar(
    out: Layout, state: UiState, storage: Storage, top: float, bottom: float, on_key: Callable[[str], None]
) -> None:
    """Place the toolbar above the selection, or below if there is no room, with only the buttons that apply."""
    offered = {
        CUT: state.selected_text,
        COPY: state.selected_text,
        PASTE: get(storage),
        SELECT_ALL: state.fields.get(state.focus) and not state.all_selected,
    }
    widths = {key: fonts.measure(LABELS[key], LABEL) + 32 for key, useful in offered.items() if useful}
    if not widths:
        return
    (middle, line), width = out.scene.caret, sum(widths.values())
    x = max(min(middle - width / 2, out.width - width - _MARGIN), _MARGIN)
    above = line - _HEIGHT - _MARGIN
    y = max(min(above if above >= top else line + BODY.line + 2 * _MARGIN, bottom - _HEIGHT - _MARGIN), top)
    # On Android it is a window of its own, so the elements beneath it stay listed.
    out.scene.targets.append(Target(out.pixels(rect := (x, y, width, _HEIGHT)), TOOLBAR, opaque=True))
    out.fill(rect, "container_highest", _HEIGHT / 2, on=None)
    for key, span in widths.items():
        out.text(LABELS[key], x + span / 2, y + _HEIGHT / 2, LABEL, "on_surface", align=0.5, on="container_highest")
        out.control((x, y, span, _HEIGHT), key, partial(on_key, key), text=LABELS[key])
        x += span
