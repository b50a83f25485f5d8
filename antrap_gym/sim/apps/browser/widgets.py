"""Widgets that only web pages have."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import groupby

from antrap_gym.observations import Element, Point
from antrap_gym.sim.apps.browser.pages import LINK, Paragraph, link_key
from antrap_gym.ui import fonts, paint
from antrap_gym.ui.basic import Box
from antrap_gym.ui.controls import Slider
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import Style, Theme

_PROSE = Style(16, 30)
_HAIR = 0.75
"""Between runs of text, which are drawn apart and would otherwise share a column of pixels."""


def padded(child: Widget, above: float = 6, key: str = "") -> Widget:
    return Box(child, (16, above), key=key)


@dataclass
class Themed(Widget):
    """Gives the theme's roles a site's own hue."""

    child: Widget
    hue: int

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        inner = Layout(out.scene.size, out.density, Theme(self.hue, out.theme.dark), out.state, out.skin)
        inner.scene, inner.clip = out.scene, out.clip
        with inner.surface((x, y, w, h), "surface"):
            self.child.place(inner, x, y, w, h)


@dataclass
class Walled(Widget):
    """A page that is dimmed and out of reach behind a banner. The browser's own controls still work."""

    page: Widget
    banner: Widget

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        scrollers, targets = len(out.scene.scrollers), len(out.scene.targets)
        self.page.place(out, x, y, w, h)
        del out.scene.scrollers[scrollers:], out.scene.targets[targets:]
        out.cover((x, y, w, h))
        out.scene.ops.append((paint.scrim, out.pixels((x, y, w, h))))
        height = min(self.banner.height(w), h)
        self.banner.place(out, x, y + h - height, w, height)


@dataclass
class WebButton(Widget):
    """Squarer than an app's. Its key is its label, unless it is given another."""

    label: str
    on_tap: Handler
    filled: bool = True
    key: str = ""

    STYLE = Style(15, 20, 500)
    HEIGHT = 48

    def __post_init__(self) -> None:
        self.key = self.key or self.label

    def width(self) -> float:
        return max(48, fonts.measure(self.label, self.STYLE) + 32)

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.fill((x, y + 3, w, h - 6), "primary", 4, stroke=0 if self.filled else 1)
        ink, ground = ("on_primary", "primary") if self.filled else ("primary", "")
        out.text(self.label, x + w / 2, y + h / 2, self.STYLE, ink, align=0.5, on=ground)
        out.control((x, y, w, h), self.key, self.on_tap, text=self.label)


class Rule(Widget):
    HEIGHT = 1

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.fill((x, y, w, 1), "outline_variant")


class PageSlider(Slider):
    """A drag up or down scrolls the page, as in a browser, and leaves the value alone."""

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        super().place(out, x, y, w, h)
        if (target := out.scene.find(self.key)) and (slide := target.drag):
            scroll = out.scene.scrollers[-1].move

            def drag(start: Point, end: Point) -> object:
                return (
                    scroll(start[1] - end[1]) if abs(end[1] - start[1]) > abs(end[0] - start[0]) else slide(start, end)
                )

            target.drag = drag


def _runs(paragraph: Paragraph, width: float) -> Iterator[tuple[int, float, str, str]]:
    parts = LINK.split(paragraph.markup)
    urls = [parts[n + 1] if n % 3 else "" for n, part in enumerate(parts) if n % 3 < 2 for _ in part]
    # Spaces that do not break keep each link on one line.
    glued = "".join(
        "\u00a0" if url and letter == " " else letter for letter, url in zip(paragraph.text, urls, strict=True)
    )
    for row, (start, line) in enumerate(fonts.wrap(glued, _PROSE, width)):
        offsets, at = fonts.offsets(line, _PROSE), 0
        for run, (url, letters) in enumerate(groupby(urls[start : start + len(line)])):
            end = at + len(list(letters))
            yield row, offsets[at] + run * _HAIR, paragraph.text[start + at : start + end], url
            at = end


@lru_cache(maxsize=256)
def _set(paragraph: Paragraph, width: float) -> Sequence[tuple[int, float, str, str]]:
    """Each run of plain or linked words: its line, where it starts, its text and its address."""
    return tuple(_runs(paragraph, width))


@dataclass
class Prose(Widget):
    """Running text with links in it."""

    paragraph: Paragraph
    go: Callable[[str], object]

    def has(self, key: str) -> bool:
        return any(key == link_key(url) for _, url in LINK.findall(self.paragraph.markup))

    def height(self, width: float) -> float:
        return (_set(self.paragraph, width)[-1][0] + 1) * _PROSE.line

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        if bounds := out.visible((x, y, w, h), 0.7 * min(h, 4 * _PROSE.line)):
            out.scene.elements.append(Element(self.paragraph.text, "", bounds))
        for row, left, text, url in _set(self.paragraph, w):
            top, length = y + row * _PROSE.line, fonts.measure(text, _PROSE)
            if text.strip():
                out.text(text, x + left, top + _PROSE.line / 2, _PROSE, "primary" if url else "on_surface")
            if url:
                out.fill((x + left, top + 24, length, 1), "primary")
                out.control((x + left, top, length, _PROSE.line), link_key(url), partial(self.go, url), text=text)
