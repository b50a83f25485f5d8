"""Tasks in Simple Draw Pro."""

from itertools import product
from random import Random

from antrap_gym.data import table
from antrap_gym.devices.storage import NOW
from antrap_gym.sim.apps.draw.judging import crossed, drawn_anew, joined, judged
from antrap_gym.sim.apps.draw.records import COLORS, DOWNLOAD, FORMATS, PICTURES, encode
from antrap_gym.sim.apps.draw.skills import JUDGED, STORE, Sketch
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import adding
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.canvas import Drawing, Stroke

TASKS = TaskList()

_SMALL, _MEDIUM = (60, 90), (240, 360)
_INKS = ("Red", "Green", "Blue", "Purple", "Brown")
_BLACK = COLORS["Black"]


def draw_pictures(rng: Random, spare: int) -> tuple[list[File], list[str]]:
    """Doodles and folders, and `spare` names without an extension that none of them has."""
    words = table(__package__)
    stems = ["_".join(pair) for pair in rng.sample(list(product(words["first"], words["second"])), spare + 5)]
    present = [File(f"{PICTURES}/{name}", None) for name in rng.sample(words["folders"], rng.randint(0, 2))]
    for stem in stems[spare + rng.randint(0, 2) :]:
        spots = [(rng.random(), rng.random()) for _ in range(4)]
        strokes = tuple(Stroke(spots[n], spots[n + 1], COLORS[rng.choice(_INKS)], 0.06) for n in range(3))
        folder, age = rng.choice((PICTURES, PICTURES, DOWNLOAD)), 60 * rng.randint(60, 60_000)
        present.append(
            File(f"{folder}/{stem}.png", encode(Drawing(strokes), "png", _SMALL), int(NOW.timestamp()) - age)
        )
    return present, stems[:spare]


def _sketch(name: str, drawing: Drawing, source: File | None = None) -> Sketch:
    return Sketch(f"{PICTURES}/{name}", encode(drawing, name.rpartition(".")[2], _MEDIUM), 0, drawing, source)


@TASKS.define("SimpleDrawProCreateDrawing", "add", budget=20, version=2)
def create_drawing(rng: Random) -> Instance:
    present, (stem,) = draw_pictures(rng, 1)
    line = Stroke((0.2, rng.uniform(0.2, 0.8)), (0.8, rng.uniform(0.2, 0.8)), _BLACK)
    new = _sketch(f"{stem}.{rng.choice(FORMATS)}", Drawing((line,)))
    template = "In Simple Draw Pro, draw anything that is not blank, and save it as {file} in the folder Pictures."
    return Instance(Goal(template, file=new.name), adding(STORE, present, new, loosely=drawn_anew(present)))


@TASKS.define("SimpleDrawProDrawCross", "add", budget=34, version=2)
def draw_cross(rng: Random) -> Instance:
    present, (stem,) = draw_pictures(rng, 1)
    names = rng.choice(("Yellow", "Pink", "Cyan", "Gray", "Orange")), *rng.sample(_INKS, 2)
    ground, across, down = (COLORS[name] for name in names)
    lines = Stroke((0.15, 0.5), (0.85, 0.5), across), Stroke((0.5, 0.25), (0.5, 0.75), down)
    new = _sketch(f"{stem}.png", Drawing(lines, ground))
    template = (
        "In Simple Draw Pro, make the background {ground}, and draw a plus sign on it and nothing else: a horizontal"
        " line in {across} crossed by a vertical line in {down}, each at least half as long as the canvas is wide."
        " Save it as {file} in the folder Pictures."
    )
    goal = Goal(template, ground=names[0].lower(), across=names[1].lower(), down=names[2].lower(), file=new.name)
    return Instance(goal, adding(JUDGED, present, new, loosely=judged(crossed, ground, across, down)))


def _dots(rng: Random) -> tuple[Stroke, ...]:
    """Five dots from the smallest to the largest, each in a cell of its own."""
    cells = rng.sample(list(product((0.25, 0.75), (1 / 6, 0.5, 5 / 6))), 5)
    spots = [(x + rng.uniform(-0.05, 0.05), y + rng.uniform(-0.03, 0.03)) for x, y in cells]
    colors = rng.sample(("Red", "Orange", "Yellow", "Green", "Cyan", "Blue", "Purple", "Pink"), 5)
    widths = (0.12, 0.2, 0.22, 0.24, 0.34)
    return tuple(Stroke(at, at, COLORS[name], width) for at, name, width in zip(spots, colors, widths, strict=True))


@TASKS.define("SimpleDrawProJoinDots", "edit", budget=24, needs_pixels=True)
def join_dots(rng: Random) -> Instance:
    present, (stem, new_stem) = draw_pictures(rng, 2)
    dots, original = _dots(rng), int(NOW.timestamp()) - 60 * rng.randint(60, 6000)
    picture = encode(Drawing(dots), "png", _MEDIUM)
    source = File(f"{DOWNLOAD}/{stem}.png", picture, original)
    namesake = File(f"{PICTURES}/{stem}.png", encode(Drawing(_dots(rng)), "png", _MEDIUM), original - 86_400)
    line = Stroke(dots[0].start, dots[-1].start, _BLACK)
    new = _sketch(f"{new_stem}.png", Drawing((line,), picture=picture), source)
    template = (
        "In Simple Draw Pro, open {source} from the folder Download. Draw one straight black line from the smallest"
        " dot to the largest, and save the result as {file} in the folder Pictures."
    )
    return Instance(
        Goal(template, source=source.name, file=new.name),
        adding(JUDGED, [source, namesake, *present], new, loosely=judged(joined, picture, (dots[0], dots[-1]))),
    )
