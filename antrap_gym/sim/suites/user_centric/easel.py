"""Pictures of simple objects, and the solver's work on them in Simple Draw Pro."""

import io
from cmath import exp, pi
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise, product
from random import Random
from typing import NamedTuple

from PIL import ImageDraw

from antrap_gym.actions import Action
from antrap_gym.devices.storage import NOW_SECONDS
from antrap_gym.sim.apps.draw.judging import Verdict, judged
from antrap_gym.sim.apps.draw.records import COLORS, DOWNLOAD, PICTURES, encode
from antrap_gym.sim.apps.draw.screens import Easel
from antrap_gym.sim.apps.draw.skills import JudgedDrawings, Sketch
from antrap_gym.sim.apps.draw.tasks import draw_pictures
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.suites.user_centric.ink import HEIGHT, WIDTH, Box
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.pilot import BACK, Pilot
from antrap_gym.sim.tasks.shapes import adding
from antrap_gym.sim.tasks.strokes import on_course, trace
from antrap_gym.ui.canvas import Drawing, Stroke
from antrap_gym.ui.controls import Slider
from antrap_gym.ui.theme import RGB, WHITE

BROAD = 0.06
"""The width of the thickest brush."""
INKS = ("Red", "Green", "Blue", "Orange", "Purple")
RADIUS = 42
"""The radius of an object."""
_HALF = WIDTH // 2, HEIGHT // 2


def regular(count: int, center: complex, radius: float) -> list[complex]:
    """The corners of a polygon that stands on a side."""
    return [center + radius * 1j * exp(2j * pi * (corner + 0.5) / count) for corner in range(count)]


SHAPES = {
    "circle": regular(40, 0, 0.9),
    "square": regular(4, 0, 1.15),
    "triangle": regular(3, 0.2j, 1.1),
    "star": [-1j * exp(0.2j * pi * corner) * (0.45 if corner % 2 else 1) for corner in range(10)],
}


class Thing(NamedTuple):
    color: str
    shape: str
    center: complex

    @property
    def name(self) -> str:
        return f"{self.color.lower()} {self.shape}"

    @property
    def box(self) -> Box:
        return around(self.center, RADIUS + 3, RADIUS + 3)


def around(center: complex, across: float, down: float) -> Box:
    return center.real - across, center.imag - down, center.real + across, center.imag + down


def corners(box: Box) -> list[complex]:
    left, top, right, bottom = box
    return [complex(left, top), complex(right, top), complex(right, bottom), complex(left, bottom)]


def draw_places(rng: Random, count: int) -> list[complex]:
    """Up to six centres of objects, with room for a line between any two and along the sheet's edge."""
    cells = rng.sample(list(product((130, 350), (130, 360, 590))), count)
    return [complex(x + rng.randint(-18, 18), y + rng.randint(-22, 22)) for x, y in cells]


def lines(points: Sequence[complex], color: RGB | None, width: float = 0.02) -> list[Stroke]:
    spots = [(point.real / WIDTH, point.imag / HEIGHT) for point in points]
    return [Stroke(start, end, color, width) for start, end in pairwise(spots)]


def hatching(box: Box, color: RGB | None) -> list[Stroke]:
    """Level strokes of the thickest brush that cover a box."""
    left, top, right, bottom = box
    brush = BROAD * WIDTH
    count = -int((top - bottom) // (brush - 3))
    levels = (top + brush / 2 - 1 + (bottom - top - brush + 2) * row / (count - 1) for row in range(count))
    return [lines([complex(left + 4, y), complex(right - 4, y)], color, BROAD)[0] for y in levels]


def picture_of(things: Iterable[Thing] = (), strokes: Iterable[Stroke] = ()) -> bytes:
    image = Drawing(tuple(strokes)).image(_HALF)
    pen = ImageDraw.Draw(image)
    for thing in things:
        points = ((thing.center + RADIUS * corner) / 2 for corner in SHAPES[thing.shape])
        pen.polygon([(point.real, point.imag) for point in points], COLORS[thing.color])
    image.save(buffer := io.BytesIO(), "PNG", compress_level=1)
    return buffer.getvalue()


def _thicken(pilot: Pilot) -> Action:
    for slider in pilot.elements:
        if slider.description.startswith("Brush size"):
            left, _, right, _ = slider.bounds
            return Action("click", x=round(right - (right - left) * Slider.INSET / 2), y=slider.center[1])
    return BACK


class _Drawings(JudgedDrawings):
    """The store of drawings, with the thickest brush and the eraser added to the solver's skills."""

    def add(self, pilot: Pilot, record: File) -> Action:
        screen = pilot.screen
        assert isinstance(screen, Easel)
        if isinstance(record, Sketch) and screen.page == "canvas" and not screen.dialog:
            made, wanted = screen.drawing, record.drawing
            begun = made[1:] == wanted[1:] and on_course(made.strokes, wanted.strokes)
            if begun and len(made.strokes) < len(wanted.strokes):
                stroke = wanted.strokes[len(made.strokes)]
                if stroke.width == BROAD and screen.size < 1:
                    return _thicken(pilot)
                if stroke.color is None:
                    return trace(pilot, stroke) if screen.erasing else pilot.tap("Eraser")
        return super().add(pilot, record)


STORE = _Drawings()


def drawing_task(
    rng: Random, request: str, picture: bytes, strokes: Iterable[Stroke], test: Callable[..., bool], *arguments: object
) -> Instance:
    """An instance that any saved image passes if `test` accepts it. The solver draws `strokes`, on any `picture`."""
    present, (old, new) = draw_pictures(rng, 2)
    source = File(f"{DOWNLOAD}/{old}.png", picture, NOW_SECONDS - 60 * rng.randint(60, 6000)) if picture else None
    drawing = Drawing(tuple(strokes), WHITE, picture)
    sketch = Sketch(f"{PICTURES}/{new}.png", encode(drawing, "png", _HALF), 0, drawing, source)

    def verdict(file: File) -> Verdict:
        # Were the wanted sketch tested too, its failing would make it the equal of any wrong picture.
        return Verdict(file.path, True) if file is sketch else judged(test, *arguments)(file)

    opening = f"In Simple Draw Pro, open {old}.png from the folder Download." if source else "Open Simple Draw Pro."
    goal = f"{opening} {request} Save the result as {sketch.name} in the folder Pictures."
    return Instance(goal, adding(STORE, [*filter(None, [source]), *present], sketch, loosely=verdict))
