"""Simple Draw Pro off the solver's path."""

import pytest

from antrap_gym.sim.apps.draw.records import COLORS, load
from antrap_gym.sim.tasks.shapes import without
from tests.helpers import DONE, User

NAMES = {color: name for name, color in COLORS.items()}


def start(task, seed=30):
    user = User(task, seed).open("Simple Draw Pro")
    return user, user.stage.instance.changes[0].new[0]


def stroke(user, *shares):
    left, top, right, bottom = user.find("Canvas").bounds
    x, y, x2, y2 = shares
    width, height = right - left, bottom - top
    user.swipe(left + x * width, top + y * height, left + x2 * width, top + y2 * height)


def save(user, name, extension=None):
    user.tap("Save").type(name[:-4]).tap(extension or name[-4:], "OK", "sdk_gphone_x86_64", "Pictures")
    return user.type(name, into="File name", clear=True).tap("Save")


@pytest.mark.parametrize(
    ("across", "down", "reward"),
    [
        ([(0.9, 0.33, 0.3, 0.37)], [(0.55, 0.1, 0.6, 0.6)], 1),
        ([(0.1, 0.5, 0.5, 0.5), (0.5, 0.5, 0.9, 0.5)], [(0.5, 0.1, 0.5, 0.9)], 1),
        ([(0.5, 0.1, 0.5, 0.9)], [(0.1, 0.5, 0.9, 0.5)], 0),
        ([(0.1, 0.1, 0.9, 0.1)], [(0.5, 0.3, 0.5, 0.9)], 0),
        ([(0.1, 0.22, 0.9, 0.22)], [(0.5, 0.2, 0.5, 0.8)], 0),
        ([(0.1, 0.78, 0.9, 0.78)], [(0.13, 0.2, 0.13, 0.8)], 0),
        ([(0.1, 0.35, 0.9, 0.35)], [(0.35, 0.2, 0.35, 0.8)], 1),
        ([(0.4, 0.5, 0.6, 0.5)], [(0.5, 0.1, 0.5, 0.9)], 0),
        ([(0.1, 0.5, 0.9, 0.5), (0.1, 0.95, 0.4, 0.95)], [(0.5, 0.2, 0.5, 0.8)], 0),
    ],
)
def test_a_cross_is_judged_by_its_pixels(across, down, reward):
    user, wanted = start("SimpleDrawProDrawCross")
    for line, strokes in zip(wanted.drawing.strokes[::-1], (down, across), strict=True):
        user.tap("Change color", NAMES[line.color])
        for shares in strokes:
            stroke(user, *shares)
    user.tap("More options", "Background color", NAMES[wanted.drawing.ground])
    assert save(user, wanted.name).do(DONE).reward == reward


@pytest.mark.parametrize(("reach", "opened", "reward"), [(0.97, True, 1), (0.6, True, 0), (1, False, 0)])
def test_a_line_must_reach_both_dots_of_the_picture(reach, opened, reward):
    user, wanted = start("SimpleDrawProJoinDots")
    if opened:
        user.tap("More options", "Open file", wanted.source.name)
    left, top, _, bottom = next(e.bounds for e in user.elements if e.description.startswith("Brush size"))
    user.do({"action_type": "click", "x": left + 2, "y": (top + bottom) // 2})
    (x, y), (x2, y2), *_ = wanted.drawing.strokes[0]
    stroke(user, x + 0.03, y, x + reach * (x2 - x), y + reach * (y2 - y))
    assert save(user, wanted.name).do(DONE).reward == reward


def test_a_blank_sheet_is_no_drawing_until_it_is_overwritten():
    user, wanted = start("SimpleDrawProCreateDrawing")
    stroke(user, 0.2, 0.2, 0.8, 0.8)
    assert save(user.tap("Undo"), wanted.name).env.fork().step(DONE)[1] == 0
    assert save(user.tap("Redo"), wanted.name).tap("Overwrite").do(DONE).reward == 1


@pytest.mark.parametrize(("seed", "extension"), [(32, "jpg"), (34, "png")])
def test_an_earlier_picture_is_no_drawing_until_it_is_drawn_on(seed, extension):
    user, wanted = start("SimpleDrawProCreateDrawing", seed)
    earlier = next(file for file in load(user.storage) if file.folder == "Download")
    assert wanted.suffix == extension
    assert save(user.tap("More options", "Open file", earlier.name), wanted.name).env.fork().step(DONE)[1] == 0
    stroke(user, 0.2, 0.2, 0.8, 0.8)
    assert save(user, wanted.name).tap("Overwrite").do(DONE).reward == 1


def test_a_drawing_is_no_photo():
    assert save(User("CameraTakePhoto").open("Simple Draw Pro"), "photo.jpg").do(DONE).reward == 0


def test_a_bad_name_is_refused():
    user, _ = start("SimpleDrawProCreateDrawing")
    assert "That name has a forbidden character" in save(user, "../up.png").texts
    assert not without(load(user.storage), user.stage.instance.changes[0].before)
