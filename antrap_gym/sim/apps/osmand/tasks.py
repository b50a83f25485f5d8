"""Tasks in OsmAnd."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from antrap_gym.data import table
from antrap_gym.sim.apps.osmand.places import HERE, SURVEYED, Point, coordinates, kilometers, place_at, spot
from antrap_gym.sim.apps.osmand.records import GROUPS, Favorite, Marker, Track
from antrap_gym.sim.apps.osmand.skills import MARKER_STORE, STORE, TRACK_STORE, favorite_rows, marker_row, track_stops
from antrap_gym.sim.tasks.answers import Phrase
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import adding, keeping, updating
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()


def draw_points(rng: Random, count: int) -> list[Point]:
    """Different named places, of which there are twelve."""
    return [place.point for place in rng.sample(SURVEYED, count)]


def draw_nameless(rng: Random) -> Point:
    """A point near a place but not at any, with four decimals of which the last is no zero."""
    while True:
        near = draw_points(rng, 1)[0]
        steps = [round(degrees * 10_000) + rng.choice((-1, 1)) * rng.randint(30, 90) for degrees in near]
        if all(step % 10 for step in steps) and not place_at(point := Point(steps[0] / 10_000, steps[1] / 10_000)):
            return point


def draw_favorites(rng: Random, points: Sequence[Point]) -> list[Favorite]:
    """One at each point, no two with the same name."""
    words = table(__package__)
    return [
        Favorite(name, point, rng.choice(GROUPS), rng.choice(words["descriptions"]))
        for name, point in zip(rng.sample(words["favorites"], len(points)), points, strict=True)
    ]


def draw_tracks(rng: Random, count: int) -> list[Track]:
    """Tracks through three or four places. No two share a name, or the same places."""
    ways: dict[frozenset[Point], tuple[Point, ...]] = {}
    while len(ways) < count:
        way = tuple(draw_points(rng, rng.randint(3, 4)))
        ways[frozenset(way)] = way
    return list(map(Track, rng.sample(table(__package__)["tracks"], count), ways.values()))


def _draw_target(rng: Random) -> tuple[Point, list[Point]]:
    """A place or a nameless point, and some other places."""
    target, *others = draw_points(rng, rng.randint(3, 6))
    return rng.choice((target, draw_nameless(rng))), others


@TASKS.define("OsmAndFavorite", "add", budget=14)
def add_favorite(rng: Random) -> Instance:
    target, others = _draw_target(rng)
    new = Favorite(spot(target), target)
    where = f"{spot(target)}, Liechtenstein" if place_at(target) else f"the coordinates {coordinates(target)}"
    return Instance(
        f"In OsmAnd, save {where} as a favorite, under any name.",
        adding(STORE, draw_favorites(rng, others), new, loosely=lambda favorite: spot(favorite.point)),
    )


@TASKS.define("OsmAndMarker", "add", budget=12)
def add_marker(rng: Random) -> Instance:
    target, others = _draw_target(rng)
    present = [Marker(point, rng.random() < 0.7) for point in others]
    where = "{spot}, Liechtenstein." if place_at(target) else "the coordinates {spot}."
    goal = Goal("In OsmAnd, put a map marker at " + where, spot=spot(target))
    return Instance(goal, adding(MARKER_STORE, present, Marker(target)))


@TASKS.define("OsmAndTrack", "add", budget=48)
def add_track(rng: Random) -> Instance:
    new, *present = draw_tracks(rng, rng.randint(2, 4))
    template = (
        "In OsmAnd, plan a route whose points are {places} in Liechtenstein, in that order, and save it as a track"
        ' named "{name}".'
    )
    return Instance(Goal(template, places=new.stops, name=new.name), adding(TRACK_STORE, present, new))


@TASKS.define("OsmAndTrackWayBack", "transfer", budget=60)
def way_back(rng: Random) -> Instance:
    spare, *present = draw_tracks(rng, rng.randint(4, 6))
    there = rng.choice(present)
    template = (
        'In OsmAnd, save a new track named "{name}" that has the points of my track "{track}" in reverse order. Keep'
        " that track as it is."
    )
    goal = Goal(template, name=spare.name, track=there.name)
    return Instance(
        goal, adding(TRACK_STORE, present, Track(spare.name, there.points[::-1])), facts=[track_stops(there)]
    )


@TASKS.define("OsmAndPassMarkersOnTrack", "edit", budget=28)
def pass_markers(rng: Random) -> Instance:
    tracks = draw_tracks(rng, rng.randint(3, 5))
    track = rng.choice(tracks)
    visited = rng.sample(track.points, rng.randint(2, len(track.points) - 1))
    elsewhere = rng.sample([place.point for place in SURVEYED if place.point not in track.points], rng.randint(4, 6))
    active = [Marker(point) for point in (*visited, *elsewhere[1:])]
    rng.shuffle(active)
    present = [*active, Marker(elsewhere[0], active=False)]
    return Instance(
        f'In OsmAnd, mark as passed each map marker that stands at one of the points of my track "{track.name}".'
        " Leave the other markers as they are.",
        updating(MARKER_STORE, present, lambda m: m.point in visited, lambda m: replace(m, active=False)),
        keeping(TRACK_STORE, tracks),
        facts=[track_stops(track), *map(marker_row, active)],
    )


@TASKS.define("OsmAndFarthestFavorite", "question", budget=12)
def farthest_favorite(rng: Random) -> Instance:
    points = sorted(draw_points(rng, rng.randint(9, 12)), key=lambda point: -kilometers((HERE, point)))
    group, *other_groups = rng.sample(GROUPS[1:], 3)
    # The farthest of all is in another group.
    members = sorted(rng.sample(range(1, len(points)), rng.randint(3, 4)))
    present = [
        replace(favorite, group=group if place in members else rng.choice([GROUPS[0], *other_groups]))
        for place, favorite in enumerate(draw_favorites(rng, points))
    ]
    return Instance(
        Goal(
            "Which of my OsmAnd favorites in the group {group} is farthest from where I am? Answer with the name that"
            " I gave it, alone.",
            group=group,
        ),
        keeping(STORE, present),
        facts=favorite_rows(present),
        answer=Phrase(present[members[0]].name, [favorite.name for favorite in present]),
    )
