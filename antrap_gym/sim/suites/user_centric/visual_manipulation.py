"""Draw shapes, and ring, erase or colour an object in a picture. All but one are checked from the pixels by rule."""

from itertools import product
from random import Random

import numpy as np

from antrap_gym.data import table
from antrap_gym.devices.device import Device
from antrap_gym.sim.apps.draw.records import COLORS
from antrap_gym.sim.suites.user_centric import easel, ink
from antrap_gym.sim.suites.user_centric.easel import INKS, SHAPES, Thing, around, corners, drawing_task, lines
from antrap_gym.sim.suites.user_centric.ink import HEIGHT, WIDTH
from antrap_gym.sim.tasks.instance import Claim, Instance
from antrap_gym.sim.tasks.judging import Case
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.canvas import Stroke
from antrap_gym.ui.pictures import decode

TASKS = TaskList()

_BLACK, _GRAY = COLORS["Black"], COLORS["Gray"]


def _draw_things(rng: Random, count: int, kinds: list[tuple[int, int]]) -> list[Thing]:
    """An object for each of `kinds`, which numbers its colour and its shape among `count` of each."""
    colors, shapes = rng.sample(INKS, count), rng.sample(list(SHAPES), count)
    places = easel.draw_places(rng, len(kinds))
    return [Thing(colors[color], shapes[shape], at) for (color, shape), at in zip(kinds, places, strict=True)]


def _dot(at: complex, color: str, diameter: float) -> list[Stroke]:
    return lines([at, at], COLORS[color], diameter / WIDTH)


@TASKS.define("DrawPolygon", "add", budget=36, version=2)
def polygon(rng: Random) -> Instance:
    name, color, half = rng.choice(list(ink.POLYGONS)), rng.choice(INKS), rng.choice(("upper", "lower"))
    center = complex(WIDTH / 2, HEIGHT * (0.25 if half == "upper" else 0.75))
    points = easel.regular(ink.POLYGONS[name][0], center, 180 if name == "square" else 155)
    strokes, box = lines([*points, points[0]], COLORS[color]), around(center, WIDTH / 2, HEIGHT / 4)
    request = (
        f"In the {half} half of the white canvas, draw the closed {color.lower()} outline of a"
        f" {'regular ' if len(points) > 4 else ''}{name}, at least half as wide as the canvas, and nothing else."
    )
    return drawing_task(rng, request, b"", strokes, ink.outlined, COLORS[color], name, box)


@TASKS.define("DrawRingRoundObject", "edit", budget=40, needs_pixels=True)
def ring_object(rng: Random) -> Instance:
    """Other objects have the target's colour, and others its shape."""
    things = _draw_things(rng, 3, [(0, 0), (0, 1), (0, 2), (1, 0), (2, 0), (1, 1)])
    picture, ring = easel.picture_of(things), corners(around(things[0].center, 68, 68))
    strokes = lines([*ring, ring[0]], _BLACK)
    request = (
        f"Ring the {things[0].name}, and no other object, with one closed black line that does not touch it. The line"
        " may have corners."
    )
    return drawing_task(rng, request, picture, strokes, ink.ringed, picture, _BLACK, things[0].box)


@TASKS.define("DrawEraseOddOneOut", "edit", budget=44, needs_pixels=True)
def erase_odd_one(rng: Random) -> Instance:
    """Five objects: two pairs, and one that has the colour of the one pair and the shape of the other."""
    things = _draw_things(rng, 2, [(0, 1), (0, 0), (0, 0), (1, 1), (1, 1)])
    picture, box = easel.picture_of(things), things[0].box
    request = "Every object but one has an exact twin. Erase all of that one, and leave the rest as it is."
    return drawing_task(rng, request, picture, easel.hatching(box, None), ink.erased, picture, box)


@TASKS.define("DrawColorInBox", "edit", budget=48, needs_pixels=True)
def color_in_box(rng: Random) -> Instance:
    widths, color = [22, 36, 52, 70], rng.choice(INKS)
    boxes = [around(at, width, 36) for at, width in zip(easel.draw_places(rng, 4), widths, strict=True)]
    outlines = (s for box in boxes for s in lines([*corners(box), corners(box)[0]], _BLACK, 0.01))
    picture = easel.picture_of(strokes=outlines)
    rank, place = rng.choice((("narrowest", 0), ("second narrowest", 1), ("second widest", 2), ("widest", 3)))
    strokes = easel.hatching(boxes[place], COLORS[color])
    request = f"Color all of the {rank} box in {color.lower()}, and nothing else. You may go over its own outline."
    return drawing_task(rng, request, picture, strokes, ink.filled, picture, COLORS[color], boxes[place])


@TASKS.define("DrawMirrorImage", "edit", budget=40, needs_pixels=True)
def mirror_image(rng: Random) -> Instance:
    """The figure starts and ends on the axis, and turns at dots of a grid."""
    axis, step, side = WIDTH / 2, 60, rng.choice((-1, 1))
    levels = sorted(rng.sample(range(2, 11), 5))
    reaches = [0, *rng.sample((1, 2, 3), 3), 0]
    given, mirrored = (
        [complex(axis + way * step * reach, step * level) for reach, level in zip(reaches, levels, strict=True)]
        for way in (side, -side)
    )
    grid = (s for x, y in product(range(1, 8), range(1, 12)) for s in _dot(step * complex(x, y), "Gray", 8))
    fold = lines([complex(axis, 0), complex(axis, HEIGHT)], _GRAY, 0.005)
    picture, strokes = easel.picture_of(strokes=[*grid, *fold, *lines(given, COLORS["Blue"])]), lines(mirrored, _BLACK)
    request = "In black, draw the mirror image of the blue line on the other side of the gray axis."
    return drawing_task(rng, request, picture, strokes, ink.traced, picture, tuple(strokes))


@TASKS.define("DrawWayPastWalls", "edit", budget=44, needs_pixels=True)
def way_past_walls(rng: Random) -> Instance:
    """Three walls across the sheet. Each has one opening, which is never above the next."""
    first = rng.randrange(3)
    columns = [first, second := (first + rng.randint(1, 2)) % 3, (second + rng.randint(1, 2)) % 3]
    gaps = [90 + 150 * column + rng.randint(-15, 15) for column in columns]
    walls, way = [], [complex(rng.randint(70, 410), 60)]
    for gap, y in zip(gaps, (190, 360, 530), strict=True):
        for start, end in ((0, gap - 55), (gap + 55, WIDTH)):
            walls += lines([complex(start, y), complex(end, y)], _GRAY, 0.04)
        way += [complex(gap, y - 50), complex(gap, y + 50)]
    way.append(complex(rng.randint(70, 410), 660))
    picture = easel.picture_of(strokes=[*walls, *_dot(way[0], "Green", 50), *_dot(way[-1], "Red", 50)])
    strokes = lines(way, _BLACK)
    request = (
        "Draw one unbroken black line from the green dot to the red one, without detours and without touching a gray"
        " wall."
    )
    return drawing_task(rng, request, picture, strokes, ink.routed, picture, _GRAY, tuple(strokes), 25)


class _FreeDrawing(Instance):
    """Once the rules have found a drawing in the right file, a judge says whether it shows the subject."""

    def __init__(self, plain: Instance, subject: str) -> None:
        super().__init__(plain.goal, *plain.changes)
        self.path, self.subject = plain.changes[0].after[-1].path, subject

    def case(self, device: Device, claim: Claim) -> Case | None:
        saved = next(file for file in easel.STORE.load(device.storage) if file.path == self.path)
        return Case("drawing", self.goal, self.subject, pictures=(np.asarray(decode(saved.data or b"")),))


@TASKS.define("DrawSubject", "add", budget=44, judged=True)
def subject(rng: Random) -> Instance:
    sketches = table(__package__, "sketches.yaml")
    name = rng.choice(list(sketches))
    strokes = (s for line in sketches[name] for s in lines([complex(x * WIDTH, y * HEIGHT) for x, y in line], _BLACK))
    request = f"Draw {name}, large enough to fill much of the canvas."
    return _FreeDrawing(drawing_task(rng, request, b"", strokes, ink.pictured), name)
