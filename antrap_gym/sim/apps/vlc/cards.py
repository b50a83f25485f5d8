"""A video's picture, and its card in the grid."""

from dataclasses import KW_ONLY, dataclass

from antrap_gym.observations import Element
from antrap_gym.sim.apps.vlc.media import Media, is_video
from antrap_gym.ui import fonts
from antrap_gym.ui.dates import duration
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.pictures import ImageView
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import CAPTION, RGB, SMALL, WHITE

ORANGE: RGB = (255, 136, 0)
BLACK: RGB = (0, 0, 0)
_SLATE: RGB = (48, 48, 54)
_ASPECT = 9 / 16


@dataclass
class Still(Widget):
    """The frame at a second, as large as fits; or a placeholder for a sound, or a video that we cannot decode."""

    media: Media
    second: int = 0
    side: float = 0
    """Its width in a row."""

    def width(self) -> float:
        return self.side

    def height(self, width: float) -> float:
        return _ASPECT * (self.side or width)

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        if (width := min(w, h / _ASPECT)) < 16:
            return
        height = _ASPECT * width
        x, y = x + (w - width) / 2, y + (h - height) / 2
        if frame := self.media.frame(self.second):
            ImageView(frame).place(out, x, y, width, height)
        else:
            out.fill((x, y, width, height), _SLATE)
            icon = "traffic_cone" if is_video(self.media.path) else "music_note"
            out.icon(icon, x + width / 2, y + height / 2, ORANGE, min(0.6 * height, 96), on=_SLATE)


@dataclass
class Card(Widget):
    """The name gets two lines, since those of video files are long and differ at their ends."""

    media: Media
    _: KW_ONLY
    on_tap: Handler
    on_hold: Handler
    menu: Widget | None
    mark: Widget | None
    """Drawn over the picture of a selected video."""
    checked: bool | None
    key: str = ""

    def parts(self) -> tuple[Widget | None]:
        return (self.menu,)

    def height(self, width: float) -> float:
        return _ASPECT * width + 48

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.control((x, y, w, h), self.key, self.on_tap, hold=self.on_hold, checked=self.checked)
        low, name, room = y + _ASPECT * w, self.media.name, w - 32
        Still(self.media).place(out, x, y, w, low - y)
        length = duration(self.media.seconds)
        width = fonts.measure(length, CAPTION) + 12
        with out.surface((x + w - width, low - 22, width, 22), BLACK):
            out.label(length, x + w - width + 6, low - 19, width, CAPTION, WHITE)
        if self.mark:
            out.fill((x, y, w, low - y), ORANGE, stroke=4, on=None)
            with out.surface((x, y, 48, 48), ORANGE):
                self.mark.place(out, x, y, 48, 48)
        lines = fonts.wrap(name, SMALL, room)
        shown = [lines[0][1], fonts.ellipsize(name[lines[1][0] :], SMALL, room)] if lines[1:] else [name]
        for number, line in enumerate(shown):
            out.text(line, x, low + 6 + (number + 0.5) * SMALL.line, SMALL, "on_surface")
        if bounds := out.visible((x, low + 6, room, len(shown) * SMALL.line), (len(shown) - 0.3) * SMALL.line):
            out.scene.elements.append(Element(name, "", bounds))
        if self.menu:
            self.menu.place(out, x + w - 38, low, 44, 48)
