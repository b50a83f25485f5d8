"""The tolerances of the drawing tasks: an unsteady hand passes, and wrong or scribbled work fails."""

from random import Random

import numpy as np
import pytest

from antrap_gym import AndroidEnv
from antrap_gym.catalog.suites import find_task
from antrap_gym.sim.apps.draw.records import COLORS, encode
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.suites.user_centric.easel import around, corners, hatching, lines, regular
from antrap_gym.sim.suites.user_centric.ink import HEIGHT, WIDTH, outlined
from antrap_gym.sim.tasks.judging import Verdict
from antrap_gym.ui.canvas import Drawing
from antrap_gym.ui.pictures import decode
from tests.helpers import EXHAUSTIVE, User

SEEDS = range(40 if EXHAUSTIVE else 2)
LINES = ["DrawPolygon", "DrawRingRoundObject", "DrawMirrorImage", "DrawWayPastWalls"]
AREAS = ["DrawEraseOddOneOut", "DrawColorInBox"]
BLACK, RED = COLORS["Black"], COLORS["Red"]


class Work:
    """One instance's check, for any strokes on its picture."""

    def __init__(self, name, seed):
        (self.change,) = find_task(f"user_centric/{name}").instance(seed).changes
        (self.sketch,) = self.change.new
        self.strokes, self.rng = list(self.sketch.drawing.strokes), Random(seed)
        self.color = self.strokes[0].color
        self.points = np.array([complex(x * WIDTH, y * HEIGHT) for s in self.strokes for x, y in s[:2]])
        self.box = self.points.real.min(), self.points.imag.min(), self.points.real.max(), self.points.imag.max()
        self.center = complex(sum(self.box[::2]), sum(self.box[1::2])) / 2

    def passes(self, strokes, **others):
        drawing = self.sketch.drawing._replace(strokes=tuple(strokes), **others)
        return self.change.loosely(File(self.sketch.path, encode(drawing, "png"))).right

    def moved(self, shift, width=None):
        """`shift` gives each end's error in pixels of the sheet."""

        def spot(at):
            error = shift()
            return at[0] + error.real / WIDTH, at[1] + error.imag / HEIGHT

        return [s._replace(start=spot(s.start), end=spot(s.end), width=width or s.width) for s in self.strokes]

    def shaken(self, most, width=None):
        return self.moved(lambda: complex(self.rng.uniform(-most, most), self.rng.uniform(-most, most)), width)

    def scribble(self, count=25):
        left, top, right, bottom = self.box
        points = [complex(self.rng.uniform(left, right), self.rng.uniform(top, bottom)) for _ in range(count)]
        return lines(points, self.color)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", LINES)
def test_lines_may_be_unsteady_and_of_any_brush_but_not_unfinished_or_scribbled(name, seed):
    work = Work(name, seed)
    # Each end of each swipe is off by itself, by up to 12 pixels of a phone's screen either way.
    assert all(work.passes(work.shaken(6, width)) for width in (0.008, 0.021, 0.06))
    assert not work.passes(work.strokes[:1] + work.strokes[2:])
    assert not work.passes(work.scribble())
    assert not work.passes(work.strokes + work.scribble())
    assert not work.passes(s._replace(color=COLORS["Brown"]) for s in work.strokes)
    assert not work.passes(hatching((0, 0, WIDTH, HEIGHT), work.color))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", AREAS)
def test_an_area_may_be_overrun_a_little_but_not_left_half_done(name, seed):
    work = Work(name, seed)
    assert work.passes(work.shaken(5) + work.shaken(5) + work.shaken(5))
    assert not work.passes(work.strokes[:1] + work.strokes[2:])
    assert not work.passes(s._replace(width=0.021) for s in work.strokes)
    assert not work.passes(hatching((0, 0, WIDTH, HEIGHT), work.color))
    assert not work.passes(work.strokes, picture=b"")


def neighbour(work):
    """The step to the middle of some other object."""
    y, x = (np.asarray(decode(work.sketch.drawing.picture)).min(axis=2) < 255).nonzero()
    points = 2 * (x + 1j * y)
    far = points[abs(points - work.center) > 130]
    return far[abs(far - far[0]) < 110].mean() - work.center


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", ["DrawRingRoundObject", *AREAS])
def test_work_on_another_object_fails_with_or_without_the_right_one(name, seed):
    work = Work(name, seed)
    step = neighbour(work)
    assert not work.passes(other := work.moved(lambda: step))
    assert not work.passes(work.strokes + other)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_ring_may_have_any_shape_but_must_clear_its_object_and_leave_out_the_rest(seed):
    work = Work("DrawRingRoundObject", seed)

    def ring(points):
        return work.passes(lines([*points, points[0]], BLACK))

    assert ring(regular(8, work.center, 70)) and ring(regular(5, work.center, 85))
    assert ring(corners(around(work.center, 95, 95)))
    assert not ring(regular(8, work.center, 20))
    assert not ring(corners((15, 15, WIDTH - 15, HEIGHT - 15)))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_copy_is_no_mirror_image_and_a_straight_way_hits_a_wall(seed):
    work = Work("DrawMirrorImage", seed)
    assert not work.passes(lines([WIDTH - point.conjugate() for point in (*work.points[::2], work.points[-1])], BLACK))
    assert not work.passes(work.moved(lambda: 60j))
    work = Work("DrawWayPastWalls", seed)
    assert not work.passes(lines([work.points[0], work.points[-1]], BLACK))


def test_polygons_are_told_apart_at_any_tilt_and_must_be_large_and_in_their_half():
    counts, center = {"triangle": 3, "square": 4, "pentagon": 5, "hexagon": 6}, complex(240, 180)

    def taken_for(points):
        image = Drawing(tuple(lines([*points, points[0]], RED))).image((WIDTH, HEIGHT))
        return [name for name in counts if outlined(image, RED, name, (0, 0, WIDTH, HEIGHT / 2))]

    for name, count in counts.items():
        assert taken_for([center + corner * 1j**0.3 for corner in regular(count, 0, 160)]) == [name]
    assert not taken_for(regular(24, center, 165))
    assert not taken_for(corners(around(center, 200, 100)))
    assert not taken_for([40 + 320j, 440 + 320j, 440 + 150j, 240 + 40j, 40 + 150j])
    assert not taken_for([20 + 180j, 120 + 110j, 360 + 110j, 460 + 180j, 360 + 250j, 120 + 250j])
    assert not taken_for(regular(3, center, 90))
    assert not taken_for(regular(3, center + 200j, 160))


def test_only_a_drawing_of_some_size_reaches_the_judge_who_is_shown_it():
    work = Work("DrawSubject", 0)
    assert not work.passes([]) and not work.passes([], ground=RED) and not work.passes(work.strokes[:1])
    for passed in (True, False):
        env = AndroidEnv("user_centric/DrawSubject", pixels=False, judge=lambda case, passed=passed: Verdict(passed))
        user = User(env).solve()
        ((case, _),) = user.stage.verdicts
        assert user.info["is_success"] is passed
        assert case.kind == "drawing" and case.reference in case.goal
        assert case.pictures[-1].shape == (HEIGHT, WIDTH, 3) and (case.pictures[-1] == 0).any()
