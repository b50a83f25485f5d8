import re
from datetime import timedelta

import pytest
from dateutil import parser

from antrap_gym.devices.storage import NOW
from antrap_gym.sim.apps.opentracks.records import METRIC
from antrap_gym.sim.apps.opentracks.skills import STORE as TRACKS
from antrap_gym.sim.apps.opentracks.skills import rows
from antrap_gym.sim.tasks.answers import Phrase
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.ui.dates import WEEKDAY_NAMES
from tests.bridged import agrees, follow, installed

QUESTIONS = {
    "ActivitiesOnDate": r"did I do (?P<first>.*) in the",
    "ActivitiesCountForWeek": r"How many (?P<activity>.*) activities",
    "ActivityDuration": r"was my (?P<activity>.*) activity (?P<first>.*) in the",
    "LongestDistanceActivity": r"in a (?P<activity>.*) activity",
    "TotalDurationForCategoryThisWeek": r"duration of (?P<activity>.*) activities",
    "TotalDistanceForCategoryOverInterval": r"for (?P<activity>.*) activities .* from (?P<first>.*) to (?P<last>.*)\?",
}


def day_of(words):
    recent = [NOW.date() - timedelta(ago) for ago in range(8)]
    named = {"today": recent[0], "yesterday": recent[1]} | {WEEKDAY_NAMES[day.weekday()]: day for day in recent[1:]}
    return named.get(words) or parser.parse(words, default=NOW).date()


def shown_meters(track):
    number, unit = METRIC.distance(track.meters).split()
    return round(float(number) * (1000 if unit == "km" else 1))


def track_plan(name, goal, storage):
    asked, stored = re.search(QUESTIONS[name], goal).groupdict(), TRACKS.load(storage)
    first = day_of(asked.get("first", "Monday"))
    last = day_of(asked.get("last", asked.get("first", "today")))
    tracks = [t for t in stored if first <= t.day <= last and t.activity == asked.get("activity", t.activity)]
    if "OnDate" in name:
        answer = ", ".join(track.activity for track in tracks)
    elif "Distance" in name:
        answer = (max if "Longest" in name else sum)(map(shown_meters, tracks))
    else:
        answer = len(tracks) if "Count" in name else sum(track.seconds for track in tracks) // 60
    return Instance(goal, facts=rows(stored, first), answer=Phrase(str(answer)))


@installed
@pytest.mark.parametrize("name", QUESTIONS)
def test_its_evaluator_agrees(served, name):
    agrees(
        served,
        f"SportsTracker{name}",
        lambda user: follow(user, served, track_plan(name, user.observation["goal"], served.machine.storage)),
    )
