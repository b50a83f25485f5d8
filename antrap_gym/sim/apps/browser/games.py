"""The games' pages."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from math import prod

from antrap_gym.sim.apps.browser import records
from antrap_gym.sim.apps.browser.pages import Cell, Game, Maze, Multiply, Paint
from antrap_gym.sim.apps.browser.records import SUBMISSIONS, Submission
from antrap_gym.sim.apps.browser.widgets import WebButton, padded
from antrap_gym.sim.apps.browser.window import Window
from antrap_gym.sim.phone.app import System
from antrap_gym.ui.basic import Box, Gap, Icon, Row, Text, Tiles, centered
from antrap_gym.ui.canvas import Canvas, Drawing, Spot, Stroke, Swatch
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.theme import BODY, HEADLINE, RGB, WHITE, Style

PRODUCT = "Product"
_INK, _EXIT = (20, 20, 20), (110, 205, 130)


def color_key(game: Paint, color: RGB) -> str:
    return f"Color {game.palette.index(color) + 1}"


def position(window: Window) -> Cell:
    return window.number("row"), window.number("column")


def brush(window: Window, game: Paint) -> RGB:
    return (_INK, *game.palette)[window.number("color")]


def _judge(window: Window, system: System, won: bool) -> None:
    window.blur()
    if won:
        SUBMISSIONS.insert(system.storage, [Submission(window.url)])
    else:
        system.say("That is not right. Try again.")


@dataclass
class _Square(Widget):
    description: str
    color: RGB
    letter: str

    def height(self, width: float) -> float:
        return min(width, 84)

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.fill((x, y, w, h), "outline")
        out.fill((x + 1, y + 1, w - 2, h - 2), self.color)
        out.text(self.letter, x + w / 2, y + h / 2, Style(40, 48, 500), _INK, align=0.5, on=self.color)
        out.control((x, y, w, h), "", None, text=self.letter, description=self.description)


def _maze(window: Window, system: System, maze: Maze) -> Iterator[Widget]:
    here, goal = position(window), (maze.side - 1, maze.side - 1)

    def move(way: str) -> None:
        row, column = maze.moves(here).get(way, here)
        window.set_number("row", row)
        window.set_number("column", column)
        if (row, column) == goal:
            _judge(window, system, True)

    def square(cell: Cell) -> Widget:
        what, color = ("wall", _INK) if cell in maze.walls else ("exit", _EXIT) if cell == goal else ("free", WHITE)
        return _Square(f"Row {cell[0] + 1}, column {cell[1] + 1}: {what}", color, "X" * (cell == here)).grow()

    yield Gap(24)
    for row in range(maze.side):
        yield Box(Row(*(square((row, column)) for column in range(maze.side))), (38, 0))
    yield padded(
        Row(*(WebButton(way, partial(move, way)).grow() for way in ("Up", "Down", "Left", "Right")), gap=8), 24
    )


def _multiply(window: Window, system: System, game: Multiply) -> Iterator[Widget]:
    yield Gap(32)
    if (place := window.number("place")) < len(game.numbers):
        yield Text(game.caption(place), BODY, "on_surface_variant", align=0.5)
        yield Text(str(game.numbers[place]), Style(96, 140, 500), align=0.5)
        yield centered(WebButton("Continue", partial(window.set_number, "place", place + 1)))
    else:
        right = window.fields.get(PRODUCT, "").lstrip("0") == str(prod(game.numbers))
        yield padded(TextField(window, PRODUCT, "Product of the numbers", characters="0123456789"))
        yield padded(WebButton("Submit", partial(_judge, window, system, right)))


def _paint(window: Window, system: System, game: Paint) -> Iterator[Widget]:
    drawing, chosen = Drawing(window.strokes), brush(window, game)

    def stroke(start: Spot, end: Spot) -> None:
        window.strokes += (Stroke(start, end, chosen),)

    def submit() -> None:
        visible = {color for _, color in drawing.image((300, 210)).getcolors() or ()}
        _judge(window, system, visible - {WHITE} == set(game.wanted))

    def pot(number: int, color: RGB) -> Widget:
        pick = partial(window.set_number, "color", number)
        return Swatch(color, color_key(game, color), pick, chosen=color == chosen, radius=0)

    wanted = (Swatch(color, "Color to use", radius=0) for color in game.wanted)
    yield padded(centered(Row(Text("Use these:"), *wanted, gap=8)), 12)
    yield Box(Canvas(drawing, stroke, aspect=0.7), (24, 8))
    yield Tiles(6, [pot(number, color) for number, color in enumerate(game.palette, 1)], 8)
    clear = WebButton("Clear", partial(setattr, window, "strokes", ()), filled=False)
    yield padded(Row(clear.grow(), WebButton("Submit", submit).grow(), gap=12), 12)


def game_rows(window: Window, system: System, game: Game) -> Iterator[Widget]:
    # Not "Success!": AndroidWorld passes its own browser tasks on seeing that word anywhere in Chrome.
    if records.sent(system.storage, window.url):
        yield from (Gap(80), Icon("trophy", "primary", 96), padded(Text("Puzzle solved", HEADLINE, align=0.5)))
    elif isinstance(game, Maze):
        yield from _maze(window, system, game)
    elif isinstance(game, Multiply):
        yield from _multiply(window, system, game)
    elif isinstance(game, Paint):
        yield from _paint(window, system, game)
