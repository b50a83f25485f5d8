"""Audio Recorder, off the solver's path."""

import pytest

from antrap_gym.sim.apps.recorder import records
from antrap_gym.sim.phone import clips
from tests.helpers import BACK, DONE, User


@pytest.mark.parametrize(
    ("taps", "reward"),
    [
        (["Record", "Pause", "Resume", "Stop", "Cancel"], 1),
        (["Record", "Discard", "Discard", "Record", "Stop", "Save"], 1),
        (["Record", "Pause"], 0),
        (["Record", "Stop", "Save", "Record", "Stop", "Save"], 0),
    ],
)
def test_one_finished_recording_passes(taps, reward):
    assert User("AudioRecorderRecordAudio").open("Audio Recorder").tap(*taps).do(DONE).reward == reward


@pytest.mark.parametrize(
    ("task", "reward"), [("AudioRecorderRecordAudioWithFileName", 1), ("AudioRecorderRecordWav", 0)]
)
def test_the_format_counts_only_if_the_goal_states_it(task, reward):
    user = User(task).open("Audio Recorder").tap("Settings", "Wav").do(BACK).tap("Record", "Stop", "Save")
    name = user.observation["goal"].split('"')[1]
    user.tap("Records list", "More options for Record-1", "Rename").type(name, clear=True).tap("Save")
    assert user.do(DONE).reward == reward


def test_an_earlier_recording_under_the_new_name_is_no_progress():
    user = User("AudioRecorderRecordAudioWithFileName")
    records.rename(user.storage, records.load(user.storage)[0].path, user.observation["goal"].split('"')[1])
    assert user.do(DONE).info["progress"] == 0


def test_renaming_never_overwrites():
    user = User("AudioRecorderRecordAudio").open("Audio Recorder")
    old = records.load(user.storage)[0]
    user.tap("Record", "Stop").type(old.stem, clear=True).tap("Save")
    assert "That name is taken" in user.texts and old in records.load(user.storage)


def test_a_clip_states_its_length_and_a_broken_one_none():
    assert (clips.length(clips.mp4(75)), clips.length(clips.wav(2, 8000, 1))) == (75, 2)
    assert [clips.length(data) for data in (b"", b"words", clips.mp4(75)[:40], clips.wav(2, 8000, 1)[:30])] == [
        None
    ] * 4
