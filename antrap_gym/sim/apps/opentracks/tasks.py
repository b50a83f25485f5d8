"""Tasks in OpenTracks."""

from dataclasses import replace
from decimal import Decimal
from random import Random

from antrap_gym.sim.apps.opentracks.logbook import ACTIVITIES, DAYS, WORDS, day_of, describe, draw_tracks
from antrap_gym.sim.apps.opentracks.records import IMPERIAL, MILE, Track
from antrap_gym.sim.apps.opentracks.skills import STORE, rows, statistics
from antrap_gym.sim.tasks.answers import Answer, Items, Number, Phrase
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Change, deleting, keeping, updating
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.dates import long_weekday_date

TASKS = TaskList()

_MONDAY = 6
"""The days from Monday to today, a Sunday."""
_WEEK = f"this week (from {long_weekday_date(day_of(_MONDAY))} to today)"
_IN_METERS = "Go by the metric figures, and answer with the number of meters alone."


def _question(goal: str, tracks: list[Track], oldest: int, answer: Answer) -> Instance:
    """One that the rows of the last `oldest` days answer."""
    return Instance(goal, keeping(STORE, tracks), facts=rows(tracks, day_of(oldest)), answer=answer)


def _draw_period(rng: Random, count: int, oldest: int = _MONDAY, newest: int = 0) -> tuple[list[Track], list[Track]]:
    """All tracks, and the `count` of one activity within a period. The days next to it have that activity too."""
    activity, period = rng.choice(ACTIVITIES), range(newest, oldest + 1)
    inside, beside = rng.sample([*period, *period], count), [ago for ago in (oldest + 1, newest - 1) if ago >= 0]
    planned = [(activity, ago) for ago in (*inside, *beside)]
    tracks = draw_tracks(rng, rng.randint(16, 22), planned, lambda other, ago: other != activity or ago not in period)
    return tracks, tracks[:count]


@TASKS.define("SportsTrackerActivitiesOnDate", "question", budget=12)
def activities_on_date(rng: Random) -> Instance:
    ago, done = rng.randrange(1, DAYS - 1), rng.sample(ACTIVITIES, rng.randint(2, 3))
    neighbours = zip(rng.sample([a for a in ACTIVITIES if a not in done], 2), (ago - 1, ago + 1), strict=True)
    planned = [*((activity, ago) for activity in done), *neighbours]
    tracks = draw_tracks(rng, rng.randint(16, 22), planned, lambda _, other: other != ago)
    template = (
        "Which types of activity did I record in OpenTracks on {day:long_weekday}? Answer with the types alone,"
        " divided by commas."
    )
    return _question(Goal(template, day=day_of(ago)), tracks, ago, Items(done, ACTIVITIES))


@TASKS.define("SportsTrackerActivitiesCountForWeek", "question", budget=10)
def count_for_week(rng: Random) -> Instance:
    tracks, counted = _draw_period(rng, rng.randint(1, 6))
    goal = f"How many {counted[0].activity} tracks did I record in OpenTracks {_WEEK}? Answer with the number alone."
    return _question(goal, tracks, _MONDAY, Number(len(counted)))


@TASKS.define("SportsTrackerActivityDuration", "question", budget=10)
def activity_duration(rng: Random) -> Instance:
    ago, (activity, other) = rng.randrange(1, 12), rng.sample(ACTIVITIES, 2)
    planned = [(activity, ago), (other, ago), (activity, ago + rng.choice((-1, 1)))]
    tracks = draw_tracks(rng, rng.randint(16, 22), planned, lambda *spot: spot != planned[0])
    goal = (
        f"According to OpenTracks, how long did my {activity} on {long_weekday_date(day_of(ago))} take?"
        " Answer with the number of minutes alone."
    )
    return _question(goal, tracks, ago, Number(tracks[0].seconds // 60, "minutes"))


@TASKS.define("SportsTrackerLongestDistanceActivity", "question", budget=10)
def longest_distance(rng: Random) -> Instance:
    tracks, counted = _draw_period(rng, rng.randint(2, 4))
    longest, earlier = round(max(track.meters for track in counted)), tracks[len(counted)]
    # The one of the Sunday before is longer still.
    tracks[len(counted)] = replace(earlier, meters=max(earlier.meters, longest + 10 * rng.randint(5, 60)))
    goal = f"In OpenTracks, what distance did the farthest of my {earlier.activity} tracks {_WEEK} cover? {_IN_METERS}"
    return _question(goal, tracks, _MONDAY, Number(longest, "meters"))


@TASKS.define("SportsTrackerTotalDurationForCategoryThisWeek", "question", budget=10)
def total_duration(rng: Random) -> Instance:
    tracks, counted = _draw_period(rng, rng.randint(2, 3))
    goal = (
        f"According to OpenTracks, how much time did I spend {counted[0].activity} {_WEEK} in all?"
        " Answer with the number of minutes alone."
    )
    return _question(goal, tracks, _MONDAY, Number(sum(track.seconds for track in counted) // 60, "minutes"))


@TASKS.define("SportsTrackerTotalDistanceForCategoryOverInterval", "question", budget=12)
def total_distance(rng: Random) -> Instance:
    newest = rng.randint(1, 7)
    oldest = newest + rng.randint(3, 8)
    tracks, counted = _draw_period(rng, rng.randint(2, 3), oldest, newest)
    template = (
        "In OpenTracks, what distance do my {activity} tracks add up to from {start:long_weekday} to"
        " {end:long_weekday}, both days included? " + _IN_METERS
    )
    goal = Goal(template, activity=counted[0].activity, start=day_of(oldest), end=day_of(newest))
    return _question(goal, tracks, oldest, Number(round(sum(track.meters for track in counted)), "meters"))


def _draw_activity(rng: Random, activity: str, count: int) -> tuple[list[Track], list[Track]]:
    """All tracks, and the only `count` of an activity, newest first."""
    planned = [(activity, ago) for ago in sorted(rng.sample(range(DAYS), count))]
    tracks = draw_tracks(rng, rng.randint(11, 15), planned, lambda other, _: other != activity)
    return tracks, tracks[:count]


@TASKS.define("SportsTrackerGreatestClimb", "question", budget=28)
def greatest_climb(rng: Random) -> Instance:
    activity = rng.choice(list(WORDS["hilliness"]))
    tracks, rivals = _draw_activity(rng, activity, rng.randint(3, 4))
    highest = max(rivals, key=lambda track: track.gain)
    return Instance(
        f"Which of my {activity} tracks in OpenTracks has the greatest elevation gain? Answer with its name alone.",
        keeping(STORE, tracks),
        facts=[*rows(tracks), *map(statistics, reversed(rivals))],
        answer=Phrase(highest.name, [track.name for track in tracks]),
    )


@TASKS.define("SportsTrackerDistanceInMiles", "question", budget=20)
def distance_in_miles(rng: Random) -> Instance:
    drawn, *others = draw_tracks(rng, rng.randint(12, 18))
    # It lies close to a hundredth of a mile, so converting the metric figure gives the same answer.
    miles = Decimal(max(round(100 * drawn.meters / MILE), 60)).scaleb(-2)
    track = replace(drawn, meters=round(float(miles) * MILE / 10) * 10)
    return Instance(
        f"In OpenTracks, how many miles long is {describe(track)}? Answer with the number alone, to two decimals.",
        keeping(STORE, [track, *others]),
        facts=[statistics(track, IMPERIAL)],
        answer=Number(miles, "miles"),
    )


@TASKS.define("SportsTrackerDeleteFalseStarts", "delete", budget=30)
def delete_false_starts(rng: Random) -> Instance:
    tracks, count = draw_tracks(rng, rng.randint(13, 19)), rng.randint(2, 4)
    minutes, meters = rng.choice((5, 8, 10)), rng.choice((300, 400))
    # Two more meet only one of the conditions.
    for place, (brief, short) in enumerate([*[(True, True)] * count, (True, False), (False, True)]):
        seconds = 60 * (rng.randrange(2, minutes) if brief else rng.randint(minutes + 1, 2 * minutes))
        length = rng.randrange(20, meters, 10) if short else rng.randrange(meters + 20, 2 * meters, 10)
        tracks[place] = replace(tracks[place], seconds=seconds, meters=length, gain=0, loss=0)
    template = "In OpenTracks, delete every track that is both shorter than {meters} meters and under {time} minutes."
    goal = Goal(template, meters=meters, time=minutes)
    return Instance(goal, deleting(STORE, tracks, tracks[:count].__contains__), facts=rows(tracks))


@TASKS.define("SportsTrackerFixActivityType", "edit", budget=56)
def fix_activity_type(rng: Random) -> Instance:
    given, true, limit = rng.choice(WORDS["mistakes"])
    tracks, suspects = _draw_activity(rng, given, 4)
    for place in rng.sample(range(4), 2):
        kilometers = rng.uniform(*WORDS["speeds"][true]) * tracks[place].seconds / 3600
        tracks[place] = suspects[place] = replace(tracks[place], meters=round(100 * kilometers) * 10)
    template = (
        "Some tracks in OpenTracks are wrongly marked as {wrong}. Of the {wrong} tracks, change the activity type of"
        " those with an average speed above {speed} km/h to {right}."
    )
    return Instance(
        Goal(template, wrong=given, speed=limit, right=true),
        updating(STORE, tracks, lambda t: t in suspects and 3.6 * t.speed > limit, lambda t: replace(t, activity=true)),
        facts=[*rows(tracks), *map(statistics, reversed(suspects))],
    )


@TASKS.define("SportsTrackerNumberSessions", "edit", budget=48)
def number_sessions(rng: Random) -> Instance:
    activity, series = rng.choice(ACTIVITIES), rng.choice(WORDS["series"])
    tracks, sessions = _draw_activity(rng, activity, 3)
    renamed = [replace(track, name=f"{series} {len(sessions) - place}") for place, track in enumerate(sessions)]
    return Instance(
        f'In OpenTracks, rename all my {activity} tracks in the order in which I did them: the earliest "{series} 1",'
        f' the next "{series} 2", and so on.',
        Change(STORE, tracks, [*reversed(renamed), *tracks[len(sessions) :]]),
        facts=rows(tracks),
        derived=[track.name for track in renamed],
    )
