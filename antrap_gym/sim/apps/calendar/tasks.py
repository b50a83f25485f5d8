"""Tasks that change Simple Calendar. Its questions are added from `questions.py`."""

from dataclasses import replace
from datetime import date, time, timedelta
from random import Random

from antrap_gym.data import table
from antrap_gym.devices.storage import TODAY
from antrap_gym.sim.apps.calendar import questions
from antrap_gym.sim.apps.calendar.drawing import (
    COMING,
    DAYS,
    any_reminder,
    coming,
    describe,
    draw_day,
    draw_groups,
    draw_with_new,
    joined,
    other_days,
)
from antrap_gym.sim.apps.calendar.editor import reminder_name
from antrap_gym.sim.apps.calendar.records import DAY, WEEK, Event
from antrap_gym.sim.apps.calendar.skills import STORE, day_rows, search_rows
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import adding, deleting, editing, updating
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.dates import long_date

TASKS = TaskList(questions.TASKS)
_ADD_EVENT = (
    'In Simple Calendar Pro, add the event "{event.title}" on {event.day:long} at {event.begins:clock}, lasting'
    ' {event.minutes} minutes, with the description "{event.description}".'
)


def _add(rng: Random, day: date, when: str) -> Instance:
    present, (new,) = draw_with_new(rng, 1, [day])
    goal = f"In Simple Calendar Pro, add the event {describe(new, when)}."
    return Instance(goal, adding(STORE, present, new, loosely=any_reminder))


@TASKS.define("SimpleCalendarAddOneEvent", "add", budget=32)
def add_one(rng: Random) -> Instance:
    present, (new,) = draw_with_new(rng, 1, [rng.choice(COMING)])
    return Instance(Goal(_ADD_EVENT, event=new), adding(STORE, present, new, loosely=any_reminder))


@TASKS.define("SimpleCalendarAddOneEventRelativeDay", "add", budget=32)
def add_on_weekday(rng: Random) -> Instance:
    return _add(rng, day := rng.choice(COMING[:6]), coming(day))


@TASKS.define("SimpleCalendarAddOneEventTomorrow", "add", budget=32)
def add_tomorrow(rng: Random) -> Instance:
    return _add(rng, TODAY + timedelta(1), "tomorrow")


@TASKS.define("SimpleCalendarAddOneEventInTwoWeeks", "add", budget=32)
def add_in_two_weeks(rng: Random) -> Instance:
    return _add(rng, TODAY + timedelta(14), "exactly two weeks from today")


@TASKS.define("SimpleCalendarAddRepeatingEvent", "add", budget=36)
def add_repeating(rng: Random) -> Instance:
    present, (new,) = draw_with_new(rng, 1)
    often, interval = rng.choice((("daily", DAY), ("weekly", WEEK)))
    goal = Goal(_ADD_EVENT + " From then on it repeats {often}, with no end.", event=new, often=often)
    return Instance(goal, adding(STORE, present, new.repeating(interval), loosely=any_reminder))


def _clear(rng: Random, day: date, count: int, when: str) -> Instance:
    present, doomed = draw_day(rng, day, count)
    goal = f"In Simple Calendar Pro, delete every event {when}."
    return Instance(goal, deleting(STORE, present, doomed.__contains__), facts=day_rows(present, day))


@TASKS.define("SimpleCalendarDeleteEvents", "delete", budget=16)
def delete_on_date(rng: Random) -> Instance:
    return _clear(rng, day := rng.choice(COMING), 3, f"on {long_date(day)}")


@TASKS.define("SimpleCalendarDeleteEventsOnRelativeDay", "delete", budget=14)
def delete_on_weekday(rng: Random) -> Instance:
    return _clear(rng, day := rng.choice(COMING[:6]), 2, coming(day))


@TASKS.define("SimpleCalendarDeleteOneEvent", "delete", budget=12)
def delete_one(rng: Random) -> Instance:
    present, own = draw_day(rng, day := rng.choice(COMING), rng.randint(3, 4))
    doomed, later = rng.sample(own, 2)
    namesakes = later, rng.choice([event for event in present if event.day != day])
    present = [replace(event, title=doomed.title) if event in namesakes else event for event in present]
    template = 'In Simple Calendar Pro, delete the event "{event.title}" at {event.begins:clock} on {event.day:long}.'
    return Instance(Goal(template, event=doomed), deleting(STORE, present, lambda event: event is doomed))


@TASKS.define("SimpleCalendarMoveDayEvents", "edit", budget=36)
def move_day(rng: Random) -> Instance:
    source, target = rng.sample(COMING, 2)
    day, rest = draw_groups(rng, (5, [source]), (rng.randint(10, 15), other_days(source, target)))
    # No event may start at the very time that the goal names.
    hour = day[-3].begins.hour
    day[-3] = day[-3].shifted(600) if not day[-3].begins.minute else day[-3]
    present = joined(day, rest)
    template = (
        "In Simple Calendar Pro, move every event that starts after {time} on {source:long} to {target:long}. Keep"
        " their times and all their other details."
    )
    return Instance(
        Goal(template, time=f"{hour:02}:00", source=source, target=target),
        updating(STORE, present, day[-3:].__contains__, lambda event: event.moved_to(target)),
        facts=day_rows(present, source),
    )


def _in_a_row(events: list[Event], first: time, lengths: list[int], gaps: list[int]) -> list[Event]:
    """The events of a day with these lengths, each followed by its gap. Both are in minutes."""
    placed = []
    for event, length, gap in zip(events, lengths, gaps, strict=True):
        placed.append(event.timed(event.day, first, length))
        first = (placed[-1].ends + timedelta(minutes=gap)).time()
    return placed


@TASKS.define("SimpleCalendarResolveConflict", "edit", budget=18)
def resolve_conflict(rng: Random) -> Instance:
    calendar, own = draw_day(rng, day := rng.choice(COMING), 5)
    clash, overlap = rng.randrange(4), rng.choice((10, 15, 20, 30))
    gaps = [rng.choice((5, 15, 30, 60)) for _ in own]
    gaps[clash : clash + 2] = -overlap, overlap + rng.choice((15, 30))
    placed = _in_a_row(own, time(rng.randint(8, 10), rng.choice((0, 30))), rng.choices((45, 60, 75, 90), k=5), gaps)
    present, late = joined(placed, (event for event in calendar if event.day != day)), placed[clash + 1]
    goal = Goal(
        "Two events overlap on {day:long} in Simple Calendar Pro. Postpone the one that starts later, so that it"
        " begins exactly when the other ends and lasts as long as before.",
        day=day,
    )
    return Instance(goal, editing(STORE, present, late, late.shifted(60 * overlap)), facts=day_rows(present, day))


@TASKS.define("SimpleCalendarAddInFreeSlot", "add", budget=36)
def add_in_free_slot(rng: Random) -> Instance:
    calendar, (new, *own) = draw_day(rng, day := rng.choice(COMING), 6)
    length, free = rng.choice((45, 60, 75)), rng.randint(1, 3)
    gaps = [rng.choice((10, 15, 30)) if place < free else length + rng.choice((5, 15, 30)) for place in range(5)]
    placed = _in_a_row(own, time(8, rng.choice((30, 45))), rng.choices((45, 60, 75), k=5), gaps)
    present = joined(placed, (event for event in calendar if event.day != day))
    new = replace(
        new.timed(day, placed[free].ends.time(), length), description="", reminders=(rng.choice((5, 30, 60)),)
    )
    return Instance(
        f'In Simple Calendar Pro, book {length} minutes for "{new.title}" on {long_date(day)}, at the earliest time'
        " from 09:00 on at which it overlaps no other event. It may start the minute that another ends."
        f' Give it the location "{new.location}" and just one reminder, {reminder_name(new.reminders[0])}.',
        adding(STORE, present, new),
        facts=day_rows(present, day),
    )


@TASKS.define("SimpleCalendarSkipOccurrence", "delete", budget=12)
def skip_occurrence(rng: Random) -> Instance:
    day = rng.choice(COMING)
    (series, other), rest = draw_groups(rng, (2, [day]), (rng.randint(8, 14), other_days(day)))
    series, other = (
        event.shifted(-WEEK * rng.randint(1, 3)).repeating(WEEK) for event in rng.sample([series, other], 2)
    )
    return Instance(
        f'The weekly "{series.title}" is called off on {long_date(day)}. Take that one occurrence out of'
        " Simple Calendar Pro, and keep the rest of the series.",
        editing(STORE, joined([series, other], rest), series, series.skipping(day)),
    )


@TASKS.define("SimpleCalendarRelocateEvents", "edit", budget=38)
def relocate(rng: Random) -> Instance:
    old, new, *others = rng.sample(table(__package__)["locations"], 8)
    past = [day for day in DAYS if day < TODAY]
    due, over, (nearby,), rest = draw_groups(rng, (4, COMING), (1, past), (1, COMING), (rng.randint(8, 12), DAYS))
    due, over = ([replace(event, location=old) for event in group] for group in (due, over))
    rest = [
        replace(e, location=rng.choice(others)) for e in (replace(nearby, description=f"Not far from {old}"), *rest)
    ]
    present = joined(due, over, rest)
    return Instance(
        f'In Simple Calendar Pro, every event after today whose location is "{old}" moves to "{new}".'
        " Change the location of each, and leave past events as they are.",
        updating(STORE, present, due.__contains__, lambda event: replace(event, location=new)),
        facts=search_rows(present, old),
    )
