"""Made-up tracks for tasks, and how a goal words one.

Times are whole minutes and distances whole tens of meters, so the figures on the screens are exact.
"""

from collections.abc import Callable, Sequence
from datetime import date, time, timedelta
from random import Random

from antrap_gym.data import table
from antrap_gym.devices.storage import NOW
from antrap_gym.sim.apps.opentracks.records import Track
from antrap_gym.ui.dates import long_weekday_date, seconds_of

WORDS = table(__package__)
ACTIVITIES: list[str] = list(WORDS["speeds"])
DAYS = 18
"""Tracks are from today or fewer than so many days ago."""
_HOURS = (6, 9, 12, 15, 18)
"""A track starts in one of these hours and is over before the next, so none overlap or pass midnight."""
_SLOTS = [(ago, hour) for ago in range(DAYS) for hour in _HOURS if ago or hour + 3 <= NOW.hour]


def day_of(ago: int) -> date:
    return NOW.date() - timedelta(ago)


def describe(track: Track) -> str:
    return f'the {track.activity} track "{track.name}" of {long_weekday_date(track.day)}'


def draw_tracks(
    rng: Random,
    count: int,
    planned: Sequence[tuple[str, int]] = (),
    allowed: Callable[[str, int], bool] = lambda activity, ago: True,
) -> list[Track]:
    """`count` tracks, no two with the same name or length of time.

    The first have the `planned` activities and numbers of days ago, at most three a day; the rest, any `allowed` ones.
    """
    slots, spots = rng.sample(_SLOTS, len(_SLOTS)), []
    for activity, ago in planned:
        slots.remove(slot := next(slot for slot in slots if slot[0] == ago))
        spots.append((activity, *slot))
    for ago, hour in slots:
        if len(spots) < count and (fitting := [activity for activity in ACTIVITIES if allowed(activity, ago)]):
            spots.append((rng.choice(fitting), ago, hour))
    names = rng.sample(WORDS["names"], count)
    lengths, gains = rng.sample(range(20, 125), count), rng.sample(range(5, 125), count)
    tracks = []
    for (activity, ago, hour), name, minutes, gain in zip(spots, names, lengths, gains, strict=True):
        meters = round(rng.uniform(*WORDS["speeds"][activity]) * minutes / 0.6) * 10
        start = seconds_of(day_of(ago), time(hour, rng.randrange(55)))
        hilly = WORDS["hilliness"].get(activity, 0)
        description, loss = rng.choice(WORDS["descriptions"]), rng.randrange(5, 125)
        tracks.append(Track(name, activity, description, start, 60 * minutes, meters, hilly * gain, hilly * loss))
    return tracks
