import re

import pytest

from antrap_gym.sim.apps.osmand.places import PLACES, search, spot, unaccented
from antrap_gym.sim.apps.osmand.records import Favorite, Marker, Track
from antrap_gym.sim.apps.osmand.skills import MARKER_STORE, STORE, TRACK_STORE
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import adding
from tests.bridged import agrees, follow, installed


def map_plan(name, goal, storage):
    points = [PLACES[place].point for place in re.findall(r"(\w+), Liechtenstein", goal)]
    points = points or search(re.search("for (.*) in the", goal)[1])
    store, new = {
        "OsmAndFavorite": (STORE, Favorite(spot(points[0]), points[0])),
        "OsmAndMarker": (MARKER_STORE, Marker(points[0])),
        "OsmAndTrack": (TRACK_STORE, Track("waypoints", tuple(points))),
    }[name]
    # adb types only ASCII, and the search finds a name without its accents.
    return Instance(goal, adding(store, store.load(storage), new), derived=[unaccented(goal)])


@installed
@pytest.mark.parametrize("name", ["OsmAndFavorite", "OsmAndMarker", "OsmAndTrack"])
def test_its_evaluator_agrees(served, name):
    agrees(
        served,
        name,
        lambda user: follow(user, served, map_plan(name, user.observation["goal"], served.machine.storage)),
        range(30, 34),
    )
