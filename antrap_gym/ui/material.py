"""The parts that a page is made of: app bars, list rows, a navigation bar and the scaffold around them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from itertools import groupby
from operator import attrgetter

from antrap_gym.ui.basic import Box, Column, Gap, Icon, Row, Scroll, Text, Turning
from antrap_gym.ui.controls import Fab, IconButton, Switch
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import BODY, LABEL, SMALL, TITLE, Color, Style

FAB_CLEARANCE = 88
"""The gap that lets the last row of a list scroll clear of the floating button."""


class AppBar(Widget):
    """A page's top bar. On the fills "brand" and "toolbar", its title and icon buttons get the matching colour."""

    HEIGHT = 64

    def __init__(
        self,
        navigation: Widget | None,
        title: str | Widget,
        *actions: Widget | None,
        fill: Color = "surface",
        ink: Color = "on_surface",
    ) -> None:
        if fill in ("brand", "toolbar"):
            ink = f"on_{fill}"
            for button in (navigation, *actions):
                if isinstance(button, IconButton):
                    button.color = ink
        heading = Box(Text(title, TITLE, ink), (4, 0)) if isinstance(title, str) else title
        self.body = Box(Row(navigation or Gap(8), heading.grow(), *actions), (4, 0), fill=fill)

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        self.body.place(out, x, y, w, h)


@dataclass
class ListItem(Widget):
    """A row of one or two lines. `checked` is its reported state: that of its switch, or being selected."""

    title: str
    subtitle: str = ""
    _: KW_ONLY
    leading: Widget | None = None
    trailing: Widget | None = None
    on_tap: Handler | None = None
    on_hold: Handler | None = None
    checked: bool | None = None
    highlight: bool = False
    style: Style = BODY
    margin: float = 16
    key: str = ""

    def parts(self) -> Sequence[Widget | None]:
        return self.leading, self.trailing

    def height(self, width: float) -> float:
        return self.style.line + (48 if self.subtitle else 32)

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        if self.on_tap:
            out.control((x, y, w, h), self.key, self.on_tap, hold=self.on_hold, checked=self.checked)
        with out.highlight((x, y, w, h), self.highlight):
            self._content(out, x + self.margin, y, w - 2 * self.margin, h)

    def _content(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        if self.leading:
            side = self.leading.width()
            self.leading.place(out, x, y, side, h)
            x, w = x + side + 16, w - side - 16
        side = min(self.trailing.width(), w / 2) if self.trailing else -16
        top = y + (h - self.style.line - (SMALL.line if self.subtitle else 0)) / 2
        out.label(self.title, x, top, w - side - 16, self.style, "on_surface")
        if self.subtitle:
            out.label(self.subtitle, x, top + self.style.line, w - side - 16, SMALL, "on_surface_variant")
        if self.trailing:
            self.trailing.place(out, x + w - side, y, side, h)


@dataclass
class AnyOrder(Widget):
    """A column or list in which each run of `ListItem`s has the order of the layout's skin, as a menu may."""

    content: Widget

    def __post_init__(self) -> None:
        self.flex = self.content.flex

    def height(self, width: float) -> float:
        return self.content.height(width)

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        self._arrange(self.content, out)
        self.content.place(out, x, y, w, h)

    def _arrange(self, widget: Widget, out: Layout) -> None:
        if out.skin.order and isinstance(widget, Column | Scroll):
            runs = groupby(widget.children, lambda child: isinstance(child, ListItem))
            title = attrgetter("title")
            widget.children = [one for rows, run in runs for one in (out.skin.arranged(run, title) if rows else run)]
            for child in widget.children:
                self._arrange(child, out)


def radio_item(label: str, chosen: bool, on_tap: Handler) -> Widget:
    mark = Icon("radiobox_marked", "primary") if chosen else Icon("radiobox_blank")
    return ListItem(label, leading=mark, on_tap=on_tap, checked=chosen, margin=24, key=label)


def switch_item(title: str, on: bool, on_tap: Handler, leading: Widget | None = None, key: str = "") -> Widget:
    return ListItem(title, leading=leading, trailing=Switch(on), on_tap=on_tap, checked=on, key=key)


def heading(text: str, margin: float = 16) -> Widget:
    return Box(Text(text, LABEL, "primary"), (margin, 12))


def properties(values: Mapping[str, str], pad: tuple[float, float] = (0, 6)) -> list[Widget]:
    """A row for each value that is not empty, with its name above it."""
    return [
        Box(Column(Text(name, SMALL, "on_surface_variant"), Text(value, wrap=True)), pad)
        for name, value in values.items()
        if value
    ]


def empty_state(icon: str, text: str) -> Widget:
    words = Text(text, BODY, "outline", align=0.5)
    return Turning(Column(Gap(120), Icon(icon, "outline_variant", 96), Gap(16), words), words)


@dataclass
class Tab(Widget):
    """One destination of a navigation bar."""

    icon: str
    label: str
    selected: bool
    on_tap: Handler
    HEIGHT = 76

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.control((x, y, w, h), self.label, self.on_tap, checked=self.selected)
        pill = "secondary_container" if self.selected else ""
        if pill:
            out.fill((x + w / 2 - 32, y + 12, 64, 32), pill, 16)
        out.icon(self.icon, x + w / 2, y + 28, "on_surface" if pill else "on_surface_variant", on=pill)
        out.label(self.label, x, y + 48, w, Style(12, 16, 500), "on_surface", align=0.5)


@dataclass
class TopTab(Widget):
    """A label that is underlined while it is selected."""

    label: str
    selected: bool
    on_tap: Handler
    ink: Color = "primary"
    HEIGHT = 48

    def __post_init__(self) -> None:
        self.key = self.label

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.control((x, y, w, h), self.label, self.on_tap, checked=self.selected)
        out.label(self.label, x, y + 14, w, LABEL if self.selected else SMALL, self.ink, align=0.5)
        if self.selected:
            out.fill((x + 12, y + h - 3, w - 24, 3), self.ink)


def tab_bar(
    labels: Sequence[str],
    chosen: str,
    on_choose: Callable[[str], object],
    fill: Color = "surface",
    ink: Color = "primary",
) -> Widget:
    tabs = (TopTab(label, label == chosen, partial(on_choose, label), ink).grow() for label in labels)
    return Box(Row(*tabs), fill=fill)


def navigation_bar(*tabs: Tab) -> Widget:
    return Box(Row(*(tab.grow() for tab in tabs)), fill="container")


@dataclass
class Scaffold(Widget):
    """A page: a bar, a body, and perhaps a floating button and a bottom bar. It shows the snackbar."""

    bar: Widget
    body: Widget
    _: KW_ONLY
    fab: Fab | None = None
    bottom: Widget | None = None

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        Column(self.bar, self.body.grow(), self.bottom).place(out, x, y, w, h)
        edge = y + h - (self.bottom.height(w) if self.bottom else 0)
        if out.state.snackbar:
            edge -= 56
            with out.surface((x + 12, edge, w - 24, 48), "inverse_surface", 4, floating=True):
                out.label(out.state.snackbar, x + 28, edge + 14, w - 56, SMALL, "on_inverse_surface")
        if self.fab:
            self.fab.place(out, x + w - 72, edge - 72, 56, 56)
