"""The camera, off the solver's path."""

import pytest

from antrap_gym.sim.apps.camera.skills import STORE
from antrap_gym.sim.phone import files
from tests.helpers import DONE, HOME, User


@pytest.mark.parametrize(
    ("task", "taps", "reward"),
    [
        ("CameraTakePhoto", ["Switch to front camera", "Flash off", "Take photo"], 1),
        ("CameraTakePhoto", ["Take photo", "Take photo"], 0),
        ("CameraTakePhoto", ["Video", "Start recording", "Stop recording"], 0),
        ("CameraTakeVideo", ["Take photo"], 0),
        ("CameraTakeVideo", ["Video", "Start recording"], 0),
        ("CameraTakePhotoWithSettings", ["Take photo", "Timer off"], 0),
    ],
)
def test_only_the_one_shot_that_was_asked_for_passes(task, taps, reward):
    assert User(task).open("Camera").tap(*taps).do(DONE).reward == reward


def test_leaving_ends_and_keeps_a_video():
    assert User("CameraTakeVideo").open("Camera").tap("Video", "Start recording").do(HOME, DONE).reward == 1


def test_a_copy_of_an_old_shot_is_no_new_one():
    user = User("CameraTakePhoto")
    old = next(file for file in STORE.load(user.storage) if file.kind == "image")
    files.transfer(user.storage, [old.path], "Pictures", copying=True)
    assert user.do(DONE).reward == 0
