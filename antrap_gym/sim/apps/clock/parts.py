"""The round buttons and cards that all of Clock's tabs are made of."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

from antrap_gym.ui.basic import LOW_SCREEN, SquareWidget
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import Color, Style

LARGE = 88
CLEARANCE = LARGE + 32
"""The gap that lets the last row of a list scroll clear of the buttons."""
_BUTTONS_WIDTH = 312


@dataclass
class Round(SquareWidget):
    """A disc with an icon or a text. Its key is by default its description, or else its text."""

    description: str
    on_tap: Handler
    _: KW_ONLY
    icon: str = ""
    text: str = ""
    size: float = 60
    colors: tuple[Color, Color] = ("secondary_container", "on_surface")
    checked: bool | None = None
    floating: bool = False
    key: str = ""

    def __post_init__(self) -> None:
        self.key = self.key or self.description or self.text

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        size, (fill, ink), x, y = self.size, self.colors, x + w / 2, y + h / 2
        rect = (x - size / 2, y - size / 2, size, size)
        with out.surface(rect, fill, size / 2, floating=self.floating):
            if self.icon:
                out.icon(self.icon, x, y, ink, max(24, size / 3))
            else:
                out.text(self.text, x, y, Style(round(0.38 * size), size), ink, align=0.5)
        out.control(rect, self.key, self.on_tap, text=self.text, description=self.description, checked=self.checked)


def main_button(icon: str, description: str, on_tap: Handler) -> Round:
    return Round(description, on_tap, icon=icon, size=LARGE, colors=("primary", "on_primary"))


@dataclass
class Deck(Widget):
    """A tab's body, with its main button floating at the bottom and perhaps one to either side."""

    body: Widget
    main: Round | None
    left: Round | None = None
    right: Round | None = None

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        # On a phone's side they would hide most of it, and stand to its right.
        beside = _BUTTONS_WIDTH if out.height < LOW_SCREEN else 0
        self.body.place(out, x, y, w - beside, h)
        x, w = (x + w - beside, beside) if beside else (x, w)
        for side, button in enumerate((self.left, self.main, self.right), -1):
            if button:
                button.floating = True
                button.place(out, x + 112 * side, y + h - LARGE - 16, w, LARGE)


@dataclass
class Card(Widget):
    """A rounded card, or half of one. A card that is too tall to scroll into view whole is two rows of its list."""

    child: Widget
    half: Literal["", "upper", "lower"] = ""
    on_tap: Handler | None = None
    key: str = ""

    def parts(self) -> tuple[Widget]:
        return (self.child,)

    @property
    def _margins(self) -> tuple[int, int]:
        return 4 * (self.half != "lower"), 4 * (self.half != "upper")

    def height(self, width: float) -> float:
        return self.child.height(width - 64) + 3 * sum(self._margins)

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        above, below = self._margins
        rect = (x + 16, y + above, w - 32, h - above - below)
        if self.on_tap:
            out.control(rect, self.key, self.on_tap)
        with out.surface(rect, "container", 24):
            if self.half:
                out.fill((x + 16, y if below else y + h - 26, w - 32, 26), "container")
            self.child.place(out, x + 32, y + 3 * above, w - 64, h - 3 * (above + below))
