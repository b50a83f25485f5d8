"""VLC off the solver's path, and the tasks that join it and Retro Music with other apps."""

from dataclasses import replace

import pytest

from antrap_gym.sim.apps.markor import records as notes
from antrap_gym.sim.apps.retro import records as retro
from antrap_gym.sim.apps.vlc import avi, records
from antrap_gym.sim.apps.vlc.footage import SIZE, video
from antrap_gym.sim.apps.vlc.media import library, name_of, probe
from antrap_gym.sim.phone import files
from antrap_gym.ui.pictures import decode
from tests.helpers import BACK, DONE, User


def wanted(user):
    (record,) = user.stage.instance.changes[-1].new
    return record


def test_a_video_gives_back_its_length_and_scenes_and_a_broken_one_does_no_harm():
    file = video("Movies/a.avi", 0, 10, ["one", "two"])
    media = probe(file)
    assert media.seconds == 20 and media.frame(0) == media.frame(9) != media.frame(10) == media.frame(20)
    assert decode(media.frame(0)).size == SIZE
    assert all(avi.decode(file.data[:end]).millis <= 20_000 for end in range(12, len(file.data), 97))


@pytest.mark.parametrize("in_order", [True, False])
def test_a_playlist_may_be_filled_from_the_folder_file_by_file(in_order):
    user = User("VlcCreatePlaylist").open("VLC")
    playlist = wanted(user)
    user.tap("Playlists", "New playlist").type(playlist.name).tap("Create", "Browse", "Internal memory")
    user.do({"action_type": "scroll", "direction": "down"}).tap("VLCVideos")
    for name in map(name_of, playlist.paths if in_order else playlist.paths[::-1]):
        user.tap("Search").type(name).tap(f"More options for {name}", "Add to playlist", playlist.name, "Navigate up")
    assert user.do(DONE).reward == in_order


def test_a_new_playlist_needs_a_free_name():
    user = User("VlcRemoveRepeatsFromPlaylist").open("VLC")
    before = records.PLAYLISTS.load(user.storage)
    user.hold(min(map(name_of, library(user.storage)))).tap("Add to playlist", "Create")
    assert "This cannot be empty" in user.texts
    assert "That playlist already exists" in user.type(before[0].name, "New playlist name").tap("Create").texts
    assert records.PLAYLISTS.load(user.storage) == before


def test_keeping_the_later_of_two_entries_fails():
    user = User("VlcRemoveRepeatsFromPlaylist")
    old = records.PLAYLISTS.named(user.storage, wanted(user).name)
    records.PLAYLISTS.save(user.storage, replace(old, paths=tuple(dict.fromkeys(old.paths[::-1]))[::-1]))
    assert user.env.fork().step(DONE)[1] == 0


def test_the_player_skips_seeks_and_keeps_its_words_out_of_the_elements():
    user = User("MarkorTranscribeVideo").solve(1)
    while "Play" not in user.texts:
        user.solve(1)
    user.tap("Play", "Forward 10 seconds")
    assert any(text.startswith("0:15 / ") for text in user.texts)
    assert not any(word in text for word in wanted(user).text.split(", ") for text in user.texts)
    _, y = next(element for element in user.elements if element.description.startswith("Seek")).center
    assert "Replay" in user.do({"action_type": "click", "x": 1070, "y": y}).texts
    assert user.solve().reward == 1


@pytest.mark.parametrize(("glue", "step", "reward"), [(",", 1, 1), (" ", 1, 0), (", ", -1, 0)])
def test_a_transcript_needs_its_commas_and_order_but_no_spaces(glue, step, reward):
    user = User("MarkorTranscribeVideo")
    note = wanted(user)
    notes.save(user.storage, replace(note, text=glue.join(note.text.split(", ")[::step])))
    assert user.do(DONE).reward == reward


def test_other_apps_can_open_a_video_of_any_format():
    user = User("MarkorCreateNote").open("Markor")
    files.save(user.storage, files.File("Download/odd.mp4", b"no video"))
    user.stage.device.view("/sdcard/Download/odd.mp4")
    assert "No picture for this format" in user.do({"action_type": "wait"}).texts
    assert user.do(BACK).stage.device.foreground() == "net.gsantner.markor"


@pytest.mark.parametrize(("part", "reward"), [(slice(None, None, -1), 1), (slice(1, None), 0)])
def test_the_songs_of_favorites_may_come_in_any_order_but_must_all_come(part, reward):
    user = User("RetroPlaylistOfFavoriteContacts")
    retro.PLAYLISTS.save(user.storage, replace(wanted(user), paths=wanted(user).paths[part]))
    assert user.do(DONE).reward == reward
