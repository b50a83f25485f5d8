"""Retro Music off the solver's path."""

from random import Random

import pytest

from antrap_gym.sim.apps.retro import records
from antrap_gym.sim.apps.retro.songs import library, songs_at
from antrap_gym.sim.apps.retro.tasks import draw_songs
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.playlists import Playlist
from tests.helpers import BACK, DONE, User


def wanted(user, change=1):
    (playlist,) = user.stage.instance.changes[change].new
    return playlist, songs_at(user.storage, playlist.paths)


def from_menu(user, song, *taps):
    user.tap("Search").type(song.title).tap(f"More options for {song.title}", *taps)
    return user.tap("Navigate up")


def test_tags_and_lengths_are_read_from_the_files():
    storage, songs = User("SystemWifiTurnOn").storage, draw_songs(Random(0))
    for file in (*(song.file for song in songs), files.File("Music/junk.mp3", b"not music")):
        files.save(storage, file)
    assert set(library(storage).values()) - set(songs) == set(songs_at(storage, ["Music/junk.mp3"]))
    assert library(storage)["Music/junk.mp3"].details == "Unknown artist · 0:00"


@pytest.mark.parametrize("in_order", [True, False])
def test_a_playlist_may_be_filled_song_by_song(in_order):
    user = User("RetroCreatePlaylist").open("Retro Music")
    playlist, songs = wanted(user)
    user.tap("Playlists", "New playlist").type(playlist.name).tap("Create", "Songs")
    for song in (songs if in_order else songs[::-1]) * 2:
        from_menu(user, song, "Add to playlist", playlist.name)
    assert user.tap("Shuffle all").do(DONE).reward == in_order


def test_playing_a_song_is_no_side_effect():
    user = User("RetroCreatePlaylist").open("Retro Music").tap("Shuffle all").solve()
    assert records.queued(user.storage)
    assert (user.reward, user.info["side_effects"]) == (1, [])


def test_a_name_must_be_given_and_free():
    user = User("RetroMergePlaylists").open("Retro Music").tap("Playlists", "New playlist", "Create")
    before = records.PLAYLISTS.load(user.storage)
    assert "This cannot be empty" in user.texts
    assert "That playlist already exists" in user.type(before[0].name).tap("Create").texts
    assert records.PLAYLISTS.load(user.storage) == before


def test_any_playlist_within_the_range_passes():
    user = User("RetroPlaylistDuration")
    name, low = wanted(user)[0].name, int(user.observation["goal"].split("between ")[1][:2])
    songs = sorted(library(user.storage).values(), key=lambda song: song.seconds)
    verdicts = []
    for count in range(1, len(songs)):
        twin = user.env.fork()
        records.PLAYLISTS.save(twin.stage.device.storage, Playlist(name, tuple(song.path for song in songs[:count])))
        verdicts.append(twin.step(DONE)[1])
        assert verdicts[-1] == (60 * low <= sum(song.seconds for song in songs[:count]) <= 60 * low + 300)
    assert any(verdicts)


def test_rows_can_be_dragged_into_order():
    user = User("RetroSortPlaylistByLength").open("Retro Music")
    playlist, songs = wanted(user)
    user.tap("Playlists", playlist.name)
    for place, song in enumerate(songs):
        grips = [element for element in user.elements if element.description.startswith("Drag")]
        (grip,) = (grip for grip in grips if song.title in grip.description)
        if grip is not grips[place]:
            user.swipe(*grip.center, *grips[place].center)
    assert user.do(DONE).reward == 1


def test_playing_a_song_replaces_the_queue_and_the_solver_mends_that():
    user = (
        User("RetroPlayingQueue")
        .open("Retro Music")
        .tap(next(iter(library(User("RetroPlayingQueue").storage).values())).title)
    )
    assert records.queued(user.storage) == tuple(library(user.storage))
    assert user.solve(25).reward == 1


def test_a_playlist_must_be_saved_in_the_right_folder_under_a_proper_name():
    user = User("RetroSavePlaylist")
    while "File name" not in user.texts:
        user.solve(1)
    name = wanted(user)[0].name
    assert "That name has a forbidden character" in user.type("../x", "File name", clear=True).tap("Save").texts
    user.type(name, clear=True).do(BACK).tap("Save")
    assert user.storage.read(files.absolute(f"Music/{name}.m3u")).startswith(b"#EXTM3U\n#EXTINF:")
    assert user.do(DONE).reward == 0


def test_deleting_a_song_is_not_taking_it_out_of_playlists():
    user = User("RetroRemoveArtistFromPlaylists").open("Retro Music")
    for song in library(user.storage).values():
        if song.artist in user.observation["goal"]:
            from_menu(user, song, "Delete from device", "Delete")
    assert user.stage.instance.changes[1].done(user.storage) and user.do(DONE).reward == 0
