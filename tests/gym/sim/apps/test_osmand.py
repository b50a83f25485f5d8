"""OsmAnd off the solver's path."""

import pytest

from antrap_gym.sim.apps.osmand import records
from antrap_gym.sim.apps.osmand.places import PLACES, Point, search, spot
from antrap_gym.sim.apps.osmand.records import Favorite
from tests.helpers import BACK, DONE, User


def go_to(user, name):
    return user.tap("Search").type(f"{name}, Liechtenstein" if name in PLACES else name).tap(name)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("schaan, liechtenstein", ["Schaan", "Schaanwald"]),
        ("Schonberg", ["Schönberg"]),
        ("47.2398 9.5263", ["Ruggell"]),
        ("-33.5,151", ["-33.5000, 151.0000"]),
        ("91, 9", []),
        ("Schaan, France", []),
    ],
)
def test_search(query, found):
    assert [spot(point) for point in search(query)] == found


def test_a_favorite_may_have_any_name_and_group_but_a_marker_is_none():
    user = User("OsmAndFavorite").open("OsmAnd")
    go_to(user, spot(user.stage.instance.changes[0].new[0].point)).tap("Add marker")
    assert user.env.fork().step(DONE)[1] == 0
    user.tap("Add favorite").type("", into="Name", clear=True).tap("Save")
    assert "Enter a name" in user.texts
    assert user.type("<A & B>", into="Name").tap("Work", "Save").do(DONE).reward == 1


def test_a_damaged_file_or_an_odd_character_loses_no_other_favorite():
    storage = User("OsmAndFavorite").storage
    records.put_favorites(storage, [Favorite("a\x00\ud800b", Point(1, 2))])
    storage.write(f"{records.FAVORITES}/favorites-Work.gpx", b"<gpx")
    assert [favorite.name for favorite in records.favorites(storage)] == ["ab"]


@pytest.mark.parametrize(("step", "reward"), [(1, 1), (-1, 0)])
def test_a_route_may_start_from_a_sheet_and_its_order_counts(step, reward):
    user = User("OsmAndTrack").open("OsmAnd")
    change = user.stage.instance.changes[0]
    first, *rest = change.new[0].stops[::step]
    assert "Add at least two points" in go_to(user, first).tap("Route from here", "Done").texts
    for name in rest:
        go_to(user, name).tap("Add point")
    assert "That name is taken" in user.tap("Done").type(change.before[0].name).tap("Save").texts
    assert user.type(change.new[0].name, clear=True).tap("Save").do(DONE).reward == reward


def test_the_map_follows_the_finger_and_a_route_is_dropped_only_when_confirmed():
    user = User("OsmAndTrack").open("OsmAnd")
    x, y = user.find("Vaduz").center
    moved = user.swipe(500, 1000, 400, 1300).find("Vaduz").center
    assert moved == pytest.approx((x - 100, y + 300), abs=2)
    user.tap("Vaduz", "Route from here").do(BACK).tap("Cancel")
    assert "1. Vaduz" in user.texts and "Menu" in user.do(BACK).tap("Leave").texts
