"""Three small games. No page links to them: a task gives a file that leads there."""

from collections.abc import Iterator
from itertools import product

from antrap_gym.sim.apps.browser.pages import Maze, Multiply, Page, Paint, Site
from antrap_gym.sim.apps.browser.sites.people import chance

HOST = "play.example.net"
MAZE, MULTIPLY, PAINT = (f"{HOST}/{path}" for path in ("maze", "numbers", "colors"))
_COLORS = (
    (230, 25, 45), (250, 140, 20), (255, 230, 30), (150, 230, 60), (20, 130, 60), (50, 225, 230),
    (30, 110, 245), (15, 25, 120), (140, 40, 190), (250, 150, 205), (125, 70, 30), (150, 150, 150),
)  # fmt: skip


def _pages(edition: int) -> Iterator[Page]:
    rng, inner = chance(HOST, edition), list(product(range(4), range(4)))[1:-1]
    while (0, 0) not in (maze := Maze(4, tuple(rng.sample(inner, 5)))).distances():
        pass
    yield Page(MAZE, "Maze", (maze,))
    yield Page(MULTIPLY, "Numbers", (Multiply(tuple(rng.randint(2, 9) for _ in range(5))),))
    yield Page(PAINT, "Colors", (Paint(tuple(rng.sample(_COLORS, 3)), tuple(rng.sample(_COLORS, len(_COLORS)))),))


SITE = Site(HOST, "Pocket Puzzles", "puzzle", 350, _pages)
