"""What a web page is declared with. An address has no scheme, and is in lower case."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Literal, NamedTuple, TypeVar

from antrap_gym.ui.theme import RGB

YES, NO = "Yes", "No"
LINK = re.compile(r"\[(.*?)\]\((.*?)\)")
Cell = tuple[int, int]
"""A row and a column."""


def slug(name: str) -> str:
    return re.sub(r"\W+", "-", name.lower())


def host_of(url: str) -> str:
    return url.partition("/")[0]


def link_key(url: str) -> str:
    return f"link {url}"


def price(cents: int) -> str:
    return f"${cents / 100:,.2f}"


class Block:
    """One part of a page."""


@dataclass(frozen=True)
class Heading(Block):
    text: str


@dataclass(frozen=True)
class Hero(Block):
    icon: str
    title: str
    text: str


@dataclass(frozen=True)
class Paragraph(Block):
    markup: str
    """Text with links written as [words](address)."""

    @property
    def text(self) -> str:
        return LINK.sub(r"\1", self.markup)


@dataclass(frozen=True)
class Card(Block):
    """A link with a line of detail."""

    title: str
    detail: str
    url: str
    icon: str


@dataclass(frozen=True)
class Details(Block):
    pairs: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Sheet(Block):
    """A table that sorts by a tap on a column's name. The first cell names its row."""

    columns: Mapping[str, float]
    """Each with its share of the width."""
    rows: tuple[tuple[str, ...], ...]
    page_size: int = 100
    downloads: bool = False
    """Whether each row can be downloaded as a text file."""

    def file_of(self, row: tuple[str, ...]) -> tuple[str, bytes]:
        return f"{row[0]}.txt", "\n".join(
            f"{name}: {cell}" for name, cell in zip(self.columns, row, strict=True)
        ).encode()


class Field(NamedTuple):
    label: str
    kind: Literal["text", "email", "phone", "select", "radio", "check", "slider", "date"] = "text"
    options: tuple[str, ...] = ()
    hint: str = ""
    """The small print under a box."""
    required: bool = True

    @property
    def default(self) -> str:
        return {"check": NO, "slider": "5"}.get(self.kind, "")


@dataclass(frozen=True)
class Form(Block):
    steps: tuple[tuple[Field, ...], ...]
    button: str
    receipts: str = ""
    """The page that lists what was sent. Without one the form holds settings, which each sending replaces."""
    takes_cart: bool = False

    @property
    def fields(self) -> list[Field]:
        return [field for step in self.steps for field in step]


@dataclass(frozen=True)
class Receipts(Block):
    """What was sent with the form at `url`, each with a button that cancels it."""

    url: str
    noun: str


@dataclass(frozen=True)
class Product(Block):
    """As a block, the offer on its own page."""

    name: str
    category: str
    cents: int
    icon: str
    in_stock: bool
    url: str

    @property
    def stock(self) -> str:
        return "In stock" if self.in_stock else "Sold out"


@dataclass(frozen=True)
class Shelf(Block):
    products: tuple[Product, ...]


@dataclass(frozen=True)
class Basket(Block):
    products: tuple[Product, ...]
    checkout: str


class Game(Block):
    """Winning it is stored as a submission with no answers."""


@dataclass(frozen=True)
class Maze(Game):
    side: int
    walls: tuple[Cell, ...]

    def moves(self, cell: Cell) -> dict[str, Cell]:
        row, column = cell
        near = {
            "Up": (row - 1, column),
            "Down": (row + 1, column),
            "Left": (row, column - 1),
            "Right": (row, column + 1),
        }
        return {way: to for way, to in near.items() if min(to) >= 0 and max(to) < self.side and to not in self.walls}

    def distances(self) -> dict[Cell, int]:
        """To the bottom right, from each cell that leads there."""
        queue = [(self.side - 1, self.side - 1)]
        found = {queue[0]: 0}
        for cell in queue:
            for other in self.moves(cell).values():
                if other not in found:
                    found[other] = found[cell] + 1
                    queue.append(other)
        return found


@dataclass(frozen=True)
class Multiply(Game):
    numbers: tuple[int, ...]

    def caption(self, place: int) -> str:
        return f"Number {place + 1} of {len(self.numbers)}"


@dataclass(frozen=True)
class Paint(Game):
    wanted: tuple[RGB, ...]
    palette: tuple[RGB, ...]


B = TypeVar("B", bound=Block)


@dataclass(frozen=True)
class Page:
    url: str
    title: str
    blocks: tuple[Block, ...]
    parent: str = ""
    """A page that links here, if the site's menu does not."""

    def find(self, kind: type[B]) -> B | None:
        return next((block for block in self.blocks if isinstance(block, kind)), None)


@dataclass(frozen=True, eq=False)
class Site:
    host: str
    name: str
    icon: str
    hue: int
    pages: Callable[[int], Iterable[Page]]
    """Of an edition."""
    _: KW_ONLY
    masthead: Literal["brand", "toolbar", "plain"] = "brand"
    menu: tuple[tuple[str, str], ...] = ()
    """Labels with their addresses."""
    asks_consent: bool = False
