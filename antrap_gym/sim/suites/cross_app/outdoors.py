"""Tasks that carry data to and from the map and the sports tracker."""

from dataclasses import replace
from random import Random

from antrap_gym.sim.apps.calendar import drawing as calendar
from antrap_gym.sim.apps.calendar.skills import STORE as EVENTS
from antrap_gym.sim.apps.calendar.skills import day_rows, details
from antrap_gym.sim.apps.markor.skills import STORE as NOTES
from antrap_gym.sim.apps.markor.tasks import draw_notebook
from antrap_gym.sim.apps.opentracks import logbook
from antrap_gym.sim.apps.opentracks import skills as opentracks
from antrap_gym.sim.apps.osmand.places import spot
from antrap_gym.sim.apps.osmand.records import Marker
from antrap_gym.sim.apps.osmand.skills import MARKER_STORE, marker_row
from antrap_gym.sim.apps.osmand.tasks import draw_points
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import adding, keeping
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.dates import long_date

TASKS = TaskList()


@TASKS.define("MarkorTrainingLog", "transfer", budget=22)
def training_log(rng: Random) -> Instance:
    activity, count = rng.choice(logbook.ACTIVITIES), rng.randint(3, 4)
    planned = [(activity, ago) for ago in rng.sample(range(logbook.DAYS), count)]
    tracks = logbook.draw_tracks(rng, rng.randint(10, 13), planned, lambda other, ago: other != activity)
    notes, (new,) = draw_notebook(rng, 1)
    names = [track.name for track in sorted(tracks[:count], key=lambda track: track.start)]
    return Instance(
        f"In Markor, make a note named {new.name} with the names of all my {activity} tracks in OpenTracks:"
        " one on each line, the oldest first, and nothing else.",
        keeping(opentracks.STORE, tracks),
        adding(NOTES, notes, replace(new, text="\n".join(names))),
        facts=opentracks.rows(tracks),
    )


@TASKS.define("OsmAndMarkersForDay", "transfer", budget=40)
def markers_for_day(rng: Random) -> Instance:
    events, own = calendar.draw_day(rng, day := rng.choice(calendar.COMING), 3)
    points = draw_points(rng, rng.randint(4, 6))
    trips = [replace(event, location=spot(point)) for event, point in zip(own, points, strict=False)]
    events = calendar.joined(trips, (event for event in events if event not in own))
    marked = [Marker(point) for point in (rng.choice(points[:3]), *points[3:])]
    return Instance(
        f"My events on {long_date(day)} in Simple Calendar Pro are at places in Liechtenstein. In OsmAnd, add"
        " a map marker at the location of each, unless that place has one already.",
        keeping(EVENTS, events),
        adding(MARKER_STORE, marked, *(Marker(point) for point in points[:3] if Marker(point) not in marked)),
        facts=[*day_rows(events, day), *map(details, trips), *map(marker_row, marked)],
    )
