"""MarkorTranscribeVideo is left out: its words are in MPEG-4 video, of which our player shows no pictures."""

import re

import pytest

from antrap_gym.sim.apps.vlc.media import library
from antrap_gym.sim.apps.vlc.skills import STORE
from antrap_gym.sim.phone.playlists import Playlist
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import adding
from tests.bridged import agrees, follow, installed


def vlc_plan(goal, storage):
    paths = {media.name: media.path for media in library(storage).values() if 20 <= media.seconds <= 180}
    asked = re.findall(r'titled "(.*?)".*?in order: ((?:\w+\.mp4(?:, )?)+)', goal)
    new = [Playlist(name, tuple(paths[file] for file in names.split(", "))) for name, names in asked]
    return Instance(goal, adding(STORE, [], *new))


@installed
@pytest.mark.parametrize("name", ["VlcCreatePlaylist", "VlcCreateTwoPlaylists"])
def test_its_evaluator_agrees(served, name):
    # Each set-up encodes many megabytes of noise, so one seed must do.
    agrees(
        served,
        name,
        lambda user: follow(user, served, vlc_plan(user.observation["goal"], served.machine.storage)),
        seeds=(30,),
    )
