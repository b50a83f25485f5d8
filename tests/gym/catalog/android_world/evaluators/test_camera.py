import pytest

from tests.bridged import agrees, installed

TAPS = {"CameraTakePhoto": ["Take photo"], "CameraTakeVideo": ["Video", "Start recording", "Stop recording"]}


@installed
@pytest.mark.parametrize("name", TAPS)
def test_its_evaluator_agrees(served, name):
    agrees(served, name, lambda user: user.open("Camera").tap(*TAPS[name]))
