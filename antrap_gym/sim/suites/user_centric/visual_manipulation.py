"""Draw shapes, and ring, erase or colour an object in a picture. All but one are checked from the pixels by rule."""

from itertools import product
from random import Random

import numpy as np

from antrap_gym.data import table
from antrap_gym.devices.device import Device
from antrap_gym.sim.apps.draw.records import COLORS
from antrap_gym.sim.suites.user_centric import ink
from antrap_gym.sim.suites.user_centric.easel import (
    INKS,
    SHAPES,
    STORE,
    Commission,
    Thing,
    around,
    commission,
    corners,
    draw_places,
    hatching,
    lines,
    picture_of,
    regular,
)
from antrap_gym.sim.suites.user_centric.ink import HEIGHT, WIDTH
from antrap_gym.sim.tasks.judging import Case
from antrap_gym.sim.tasks.task import Claim, Instance, TaskList
from antrap_gym.ui.canvas import Stroke
from antrap_gym.ui.pictures import decode

TASKS = TaskList()

_BLACK, _GRAY = COLORS["Black"], COLORS["Gray"]


def _instance(work: Commission, request: str) -> Instance:
    return Instance(work.goal(request), work.change)


def _dot(at: complex, color: str, diameter: float) -> list[Stroke]:
    return lines([at, at], COLORS[color], diameter / WIDTH)


@TASKS.define("DrawPolygon", "add", budget=36, version=2)
def polygon(rng: Random) -> Instance:
    name, color, half = rng.choice(list(ink.POLYGONS)), rng.choice(INKS), rng.choice(("upper", "lower"))
    center = complex(WIDTH / 2, HEIGHT * (0.25 if half == "upper" else 0.75))
    points = regular(ink.POLYGONS[name][0], center, 180 if name == "square" else 155)
    strokes = lines([*points, points[0]], COLORS[color])
    work = commission(rng, b"", strokes, ink.outlined, COLORS[color], name, around(center, WIDTH / 2, HEIGHT / 4))
    return _instance(
        work,
        f"In the {half} half of the white canvas, draw the closed {color.lower()} outline of a"
        f" {'regular ' * (len(points) > 4)}{name}, at least half as wide as the canvas, and nothing else.",
    )


@TASKS.define("DrawRingRoundObject", "edit", budget=40, needs_pixels=True)
def ring_object(rng: Random) -> Instance:
    """Other objects have the target's colour, and others its shape."""
    colors, shapes = rng.sample(INKS, 3), rng.sample(list(SHAPES), 3)
    kinds = [(0, 0), (0, 1), (0, 2), (1, 0), (2, 0), (1, 1)]
    things = [Thing(colors[c], shapes[s], at) for (c, s), at in zip(kinds, draw_places(rng, 6), strict=True)]
    picture, ring = picture_of(things), corners(around(things[0].center, 68, 68))
    work = commission(rng, picture, lines([*ring, ring[0]], _BLACK), ink.ringed, picture, _BLACK, things[0].box)
    return _instance(
        work,
        f"Ring the {things[0].name}, and no other object, with one closed black line that does not touch it. The line"
        " may have corners.",
    )


@TASKS.define("DrawEraseOddOneOut", "edit", budget=44, needs_pixels=True)
def erase_odd_one(rng: Random) -> Instance:
    """Five objects: two pairs, and one that has the colour of the one pair and the shape of the other."""
    colors, shapes = rng.sample(INKS, 2), rng.sample(list(SHAPES), 2)
    kinds = [(0, 1), (0, 0), (0, 0), (1, 1), (1, 1)]
    things = [Thing(colors[c], shapes[s], at) for (c, s), at in zip(kinds, draw_places(rng, 5), strict=True)]
    picture = picture_of(things)
    work = commission(rng, picture, hatching(things[0].box, None), ink.erased, picture, things[0].box)
    return _instance(
        work, "Every object but one has an exact twin. Erase all of that one, and leave the rest as it is."
    )


@TASKS.define("DrawColorInBox", "edit", budget=48, needs_pixels=True)
def color_in_box(rng: Random) -> Instance:
    widths, color = [22, 36, 52, 70], rng.choice(INKS)
    boxes = [around(at, width, 36) for at, width in zip(draw_places(rng, 4), widths, strict=True)]
    picture = picture_of(strokes=(s for box in boxes for s in lines([*corners(box), corners(box)[0]], _BLACK, 0.01)))
    rank, place = rng.choice((("narrowest", 0), ("second narrowest", 1), ("second widest", 2), ("widest", 3)))
    strokes = hatching(boxes[place], COLORS[color])
    work = commission(rng, picture, strokes, ink.filled, picture, COLORS[color], boxes[place])
    return _instance(
        work, f"Color all of the {rank} box in {color.lower()}, and nothing else. You may go over its own outline."
    )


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
    picture, strokes = picture_of(strokes=[*grid, *fold, *lines(given, COLORS["Blue"])]), lines(mirrored, _BLACK)
    work = commission(rng, picture, strokes, ink.traced, picture, tuple(strokes))
    return _instance(work, "In black, draw the mirror image of the blue line on the other side of the gray axis.")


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
    picture = picture_of(strokes=[*walls, *_dot(way[0], "Green", 50), *_dot(way[-1], "Red", 50)])
    strokes = lines(way, _BLACK)
    work = commission(rng, picture, strokes, ink.routed, picture, _GRAY, tuple(strokes), 25)
    return _instance(
        work,
        "Draw one unbroken black line from the green dot to the red one, without detours and without touching a gray"
        " wall.",
    )


class _FreeDrawing(Instance):
    """Once the rules have found a drawing in the right file, a judge says whether it shows the subject."""

    def __init__(self, work: Commission, subject: str) -> None:
        super().__init__(work.goal(f"Draw {subject}, large enough to fill much of the canvas."), work.change)
        self.path, self.subject = work.path, subject

    def case(self, device: Device, claim: Claim) -> Case | None:
        saved = next(file for file in STORE.load(device.storage) if file.path == self.path)
        return Case("drawing", self.goal, self.subject, pictures=(np.asarray(decode(saved.data or b"")),))


@TASKS.define("DrawSubject", "add", budget=44, judged=True)
def subject(rng: Random) -> Instance:
    sketches = table(__package__, "sketches.yaml")
    name = rng.choice(list(sketches))
    strokes = (s for line in sketches[name] for s in lines([complex(x * WIDTH, y * HEIGHT) for x, y in line], _BLACK))
    return _FreeDrawing(commission(rng, b"", strokes, ink.pictured), name)
