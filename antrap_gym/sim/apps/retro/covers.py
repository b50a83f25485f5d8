"""Cover art, drawn from a name."""

from dataclasses import dataclass
from zlib import crc32

from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.theme import tone

_MOTIFS = "album waves weather_night flower_tulip pine_tree guitar_electric sail_boat bird piano cassette flare feather"
_COLORS = [(tone(0.42 + 0.07 * (n % 3), 0.11, 30 * n), tone(0.88, 0.09, 30 * n + 60)) for n in range(12)]
_LOOKS = [(motif, *colors) for motif in _MOTIFS.split() for colors in _COLORS]


@dataclass
class Cover(Widget):
    """The largest square that fits, unless it is given a side."""

    name: str
    side: float = 0
    icon: str = ""
    round: bool = False

    def width(self) -> float:
        return self.side

    def height(self, width: float) -> float:
        return self.side or width

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        if (side := self.side or min(w, h)) < 8:
            return
        motif, fill, ink = _LOOKS[crc32(self.name.encode()) % len(_LOOKS)]
        x, y = x + w / 2, y + h / 2
        out.fill((x - side / 2, y - side / 2, side, side), fill, side / 2 if self.round else min(side / 6, 16))
        out.icon(self.icon or motif, x, y, ink, 0.56 * side, on=fill)
