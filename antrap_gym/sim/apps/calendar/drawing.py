"""Random events, and their wording in goals."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from datetime import date, time, timedelta
from random import Random

from antrap_gym.data import table
from antrap_gym.devices.storage import TODAY
from antrap_gym.sim.apps.calendar.records import Event, days_from
from antrap_gym.ui.dates import WEEKDAY_NAMES, clock_time, long_date

DAYS = list(days_from(date(2023, 10, 2), date(2023, 11, 4)))
COMING = [TODAY + timedelta(ahead) for ahead in range(1, 16)]
"""From tomorrow, a Monday, to October 30."""
SLOTS = range(7, 23, 2)
"""The hours at which the two-hour slots of a day begin. A drawn event has one to itself."""


def other_days(*days: date) -> list[date]:
    return [day for day in DAYS if day not in days]


def draw_groups(rng: Random, *groups: tuple[int, Sequence[date]], without: str = "") -> list[list[Event]]:
    """For each count and choice of days, so many events, in order of time. No two of any share a title or overlap.

    No title names the person `without`.
    """
    words = table(__package__)
    meetings = [f"{what} with {who}" for what in words["activities"] for who in words["people"] if who != without]
    titles = rng.sample(words["titles"] + rng.sample(meetings, 16), sum(count for count, _ in groups))
    taken: list[tuple[date, int]] = []
    drawn = []
    for count, days in groups:
        slots = sorted(rng.sample([(day, hour) for day in days for hour in SLOTS if (day, hour) not in taken], count))
        taken += slots
        drawn.append(
            [
                Event(titles.pop(), 0, 0, rng.choice(words["locations"]), rng.choice(words["descriptions"])).timed(
                    day, time(hour, rng.choice((0, 0, 15, 30))), rng.choice((15, 30, 45, 60, 75))
                )
                for day, hour in slots
            ]
        )
    return drawn


def draw_events(rng: Random, count: int, days: Sequence[date] = DAYS) -> list[Event]:
    return draw_groups(rng, (count, days))[0]


def draw_day(rng: Random, day: date, count: int) -> tuple[list[Event], list[Event]]:
    """A calendar whose days on either side of `day` have events too, and the `count` events that it has on that day."""
    before, after = day - timedelta(1), day + timedelta(1)
    own, *rest = draw_groups(rng, (count, [day]), (1, [before]), (1, [after]), (rng.randint(10, 16), other_days(day)))
    return joined(own, *rest), own


def draw_with_new(rng: Random, count: int, days: Sequence[date] = COMING) -> tuple[list[Event], list[Event]]:
    """Events that are there already, and `count` new ones that have no location."""
    new, present = draw_groups(rng, (count, days), (rng.randint(5, 16), DAYS))
    return present, [replace(event, location="") for event in new]


def joined(*groups: Iterable[Event]) -> list[Event]:
    return sorted((event for group in groups for event in group), key=lambda event: event.start)


def any_reminder(event: Event) -> Hashable:
    """For `loosely`. The real form starts with the reminders last used, so a goal that names none leaves them open."""
    return replace(event, reminders=()).essence


def coming(day: date) -> str:
    """One of the six days after today, by its weekday."""
    return f"this coming {WEEKDAY_NAMES[day.weekday()]}"


def describe(event: Event, when: str = "") -> str:
    """Its texts, start and length. `when` words the day, if that is not to be its date."""
    texts = [f'the {name} "{text}"' for name in ("location", "description") if (text := getattr(event, name))]
    start = f"{when or f'on {long_date(event.day)}'} at {clock_time(event.begins)}"
    return f'"{event.title}" {start}, lasting {event.minutes} minutes' + f", with {' and '.join(texts)}" * bool(texts)
