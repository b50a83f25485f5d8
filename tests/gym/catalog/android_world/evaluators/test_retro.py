import re
from itertools import combinations

import pytest

from antrap_gym.sim.apps.retro.records import QUEUE_NAME, m3u
from antrap_gym.sim.apps.retro.skills import EXPORTS, QUEUE, STORE
from antrap_gym.sim.apps.retro.songs import library
from antrap_gym.sim.apps.retro.tasks import playlist_of
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Change, adding
from tests.bridged import agrees, follow, installed


def retro_plan(name, goal, storage):
    songs = {song.title: song for song in library(storage).values()}
    if name == "RetroPlayingQueue":
        chosen = [songs[title] for title in re.search("in order, (.*) to my", goal)[1].split(", ")]
        return Instance(goal, Change(QUEUE, QUEUE.load(storage), [playlist_of(QUEUE_NAME, chosen)]))
    playlist = re.search('"(.*)"', goal)[1]
    if name == "RetroPlaylistDuration":
        sets = (some for count in range(1, 16) for some in combinations(songs.values(), count))
        chosen = next(some for some in sets if 46 * 60 < sum(song.seconds for song in some) < 49 * 60)
    else:
        chosen = [songs[title] for title in re.search("in order: ([^.]*)", goal)[1].split(", ")]
    changes = [adding(STORE, [], playlist_of(playlist, chosen))]
    if name == "RetroSavePlaylist":
        changes.append(adding(EXPORTS, [], File(f"Download/{playlist}.m3u", m3u(chosen))))
    return Instance(goal, *changes)


@installed
@pytest.mark.parametrize(
    "name", ["RetroCreatePlaylist", "RetroPlayingQueue", "RetroPlaylistDuration", "RetroSavePlaylist"]
)
def test_its_evaluator_agrees(served, name):
    def play(user):
        # Its set-up empties the app's database folder, and the app makes the queue's table again when it starts.
        user.open("Retro Music")
        follow(user, served, retro_plan(name, user.observation["goal"], served.machine.storage))

    # Each set-up encodes an hour of MP3, so one seed must do.
    agrees(served, name, play, seeds=(30,))
