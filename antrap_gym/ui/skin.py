"""Other looks for the same screens: the variant `restyled`."""

from collections.abc import Callable, Iterable
from random import Random
from typing import NamedTuple, Self, TypeVar

from xxhash import xxh3_64_intdigest

from antrap_gym.ui.theme import Style, Theme

T = TypeVar("T")


class Skin(NamedTuple):
    """The defaults change nothing."""

    hue_shift: int = 0
    chroma: float = 1
    dark: bool = False
    zoom: float = 1
    """A factor on the display's density."""
    type_size: float = 1
    """A factor on the size of text within its place. Widgets are measured without it, so it is at most 1."""
    order: int = 0
    """The seed of the order of menus and settings; 0 keeps their own."""

    @classmethod
    def draw(cls, rng: Random) -> Self:
        colors = rng.randrange(360), rng.choice((0.3, 0.6, 1, 1.3, 1.6)), rng.random() < 0.4
        return cls(*colors, rng.randint(82, 102) / 100, rng.randint(85, 100) / 100, rng.randrange(1, 2**31))

    def theme(self, usual: Theme) -> Theme:
        return Theme((usual.hue + self.hue_shift) % 360, usual.dark or self.dark, usual.chroma * self.chroma)

    def sized(self, style: Style) -> Style:
        return style if self.type_size == 1 else style._replace(size=style.size * self.type_size)

    def arranged(self, entries: Iterable[T], name: Callable[[T], str]) -> list[T]:
        """The entries of a menu. Two of them keep their order whatever others it has."""
        if not self.order:
            return list(entries)
        return sorted(entries, key=lambda entry: xxh3_64_intdigest(name(entry).encode(), self.order))


PLAIN = Skin()
