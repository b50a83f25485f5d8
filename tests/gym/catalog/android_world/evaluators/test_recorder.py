import pytest

from tests.bridged import agrees, installed


def record(user):
    user.open("Audio Recorder").tap("Record", "Stop")
    for name in user.observation["goal"].split('"')[1:2]:
        user.type(name, clear=True)
    user.tap("Save")


@installed
@pytest.mark.parametrize("name", ["AudioRecorderRecordAudio", "AudioRecorderRecordAudioWithFileName"])
def test_its_evaluator_agrees(served, name):
    agrees(served, name, record)
