"""Questions about what is in Simple Calendar."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, time
from random import Random

from antrap_gym.data import table
from antrap_gym.devices.storage import TODAY
from antrap_gym.sim.apps.calendar.drawing import COMING, DAYS, SLOTS, draw_day, draw_groups, joined, other_days
from antrap_gym.sim.apps.calendar.records import Event
from antrap_gym.sim.apps.calendar.skills import STORE, day_rows, details, list_rows, search_rows
from antrap_gym.sim.tasks.answers import Answer, Items, Number, Phrase, When
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Look, keeping
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.dates import WEEKDAY_NAMES, clock_time, long_date

TASKS = TaskList()

_TITLE, _TITLES = "Answer with its title alone.", "Answer with their titles alone, separated by commas."
_WEEK = COMING[:7]
_THAT_WEEK = "from Monday, October 16 to Sunday, October 22"
_PAST = [day for day in DAYS if day < TODAY]


def _ask(goal: str, present: Sequence[Event], facts: Sequence[Look], answer: Answer) -> Instance:
    return Instance(goal, keeping(STORE, present), facts=facts, answer=answer)


def _title(event: Event, rivals: Sequence[Event]) -> Answer:
    return Phrase(event.title, [rival.title for rival in rivals])


def _titles(events: Sequence[Event], present: Sequence[Event], day: date) -> Answer:
    rivals = sorted(present, key=lambda event: abs(event.day - day))
    return Items([event.title for event in events], [rival.title for rival in rivals])


@TASKS.define("SimpleCalendarEventsOnDate", "question", budget=10)
def events_on_date(rng: Random) -> Instance:
    present, own = draw_day(rng, day := rng.choice(COMING), rng.randint(2, 3))
    goal = f"Which events does Simple Calendar Pro have on {long_date(day)}? {_TITLES}"
    return _ask(goal, present, day_rows(present, day), _titles(own, present, day))


@TASKS.define("SimpleCalendarAnyEventsOnDate", "question", budget=10)
def any_events(rng: Random) -> Instance:
    present, own = draw_day(rng, day := rng.choice(COMING[:6]), rng.choice((0, 1, 2, 3, 3, 3, 4, 4)))
    template = (
        "What, if anything, is planned for this coming {day} in Simple Calendar Pro? Answer with the titles alone,"
        ' separated by commas, or with "none".'
    )
    answer = replace(_titles(own, present, day), also=long_date(day))
    return _ask(Goal(template, day=WEEKDAY_NAMES[day.weekday()]), present, day_rows(present, day), answer)


@TASKS.define("SimpleCalendarEventOnDateAtTime", "question", budget=10)
def event_at_time(rng: Random) -> Instance:
    present, own = draw_day(rng, day := rng.choice(COMING), rng.randint(4, 6))
    event = rng.choice(own)
    goal = f"In Simple Calendar Pro, which event starts at {clock_time(event.begins)} on {long_date(day)}? {_TITLE}"
    return _ask(goal, present, day_rows(present, day), _title(event, own))


@TASKS.define("SimpleCalendarFirstEventAfterStartTime", "question", budget=10)
def first_after(rng: Random) -> Instance:
    present, own = draw_day(rng, day := rng.choice(COMING), rng.randint(4, 6))
    event = own[place := rng.randrange(1, len(own))]
    # It lies in the gap before the event, so nothing is under way or starts just then.
    after = clock_time(event.shifted(-rng.randrange(300, event.start - own[place - 1].end, 300)).begins)
    goal = f"In Simple Calendar Pro, which event is the first to start after {after} on {long_date(day)}? {_TITLE}"
    return _ask(goal, present, day_rows(present, day), _title(event, own))


@TASKS.define("SimpleCalendarEventsInTimeRange", "question", budget=10)
def events_in_range(rng: Random) -> Instance:
    calendar, own = draw_day(rng, day := rng.choice(COMING), rng.randint(5, 7))
    # The range runs from the start of one slot to the end of another, and no event touches either.
    own = [event if event.begins.minute else event.shifted(600) for event in own]
    first = rng.randint(1, len(own) - 3)
    within = own[first : rng.randint(first + 2, len(own) - 1)]
    start, end = within[0].begins.hour, within[-1].begins.hour + SLOTS.step
    present = joined(own, (event for event in calendar if event.day != day))
    when = f"between {start:02}:00 and {end:02}:00 on {long_date(day)}"
    goal = f"Which events does Simple Calendar Pro have {when}? {_TITLES}"
    return _ask(goal, present, day_rows(present, day), _titles(within, present, day))


@TASKS.define("SimpleCalendarNextEvent", "question", budget=10)
def next_event(rng: Random) -> Instance:
    today, rest = draw_groups(rng, (4, [TODAY]), (rng.randint(10, 16), other_days(TODAY)))
    over = rng.randint(1, 3)
    hours = sorted(rng.sample(range(7, 14, 2), over) + rng.sample(range(16, 23, 2), 4 - over))
    today = [e.timed(TODAY, time(hour, e.begins.minute), e.minutes) for e, hour in zip(today, hours, strict=True)]
    present = joined(today, rest)
    goal = f"Going by the phone's clock, which event in Simple Calendar Pro is the next to start? {_TITLE}"
    return _ask(goal, present, day_rows(present, TODAY), _title(today[over], today))


@TASKS.define("SimpleCalendarEventsInNextWeek", "question", budget=12)
def next_week(rng: Random) -> Instance:
    edges = (1, [TODAY]), (1, [COMING[7]])
    own, *rest = draw_groups(rng, (rng.randint(2, 4), _WEEK), *edges, (rng.randint(9, 14), other_days(TODAY, *_WEEK)))
    present = joined(own, *rest)
    goal = f"Which events does Simple Calendar Pro have next week, {_THAT_WEEK}? {_TITLES}"
    return _ask(goal, present, list_rows(present, _WEEK[0], _WEEK[-1]), _titles(own, present, _WEEK[3]))


def _with_person(rng: Random, past: int, future: int) -> tuple[str, list[Event], list[Event]]:
    """A person, a calendar, and its meetings with them that are still to come."""
    words = table(__package__)
    person = rng.choice(words["people"])
    over, due, rest = draw_groups(rng, (past, _PAST), (future, COMING), (rng.randint(10, 15), DAYS), without=person)
    meetings = [
        replace(event, title=f"{activity} with {person}")
        for event, activity in zip(over + due, rng.sample(words["activities"], past + future), strict=True)
    ]
    return person, joined(meetings, rest), meetings[past:]


@TASKS.define("SimpleCalendarNextMeetingWithPerson", "question", budget=10)
def next_meeting(rng: Random) -> Instance:
    person, present, (event, _) = _with_person(rng, rng.randint(1, 2), 2)
    goal = Goal(
        "According to Simple Calendar Pro, when does my next event with {person} start? Answer with the date and time"
        ' alone, in the form "March 4, 2021 18:05".',
        person=person,
    )
    return _ask(goal, present, search_rows(present, person), When(event.day, event.begins.time()))


@TASKS.define("SimpleCalendarLocationOfEvent", "question", budget=10)
def location_of(rng: Random) -> Instance:
    _, present, due = _with_person(rng, 1, 2)
    event = rng.choice(due)
    goal = f'Where does "{event.title}" take place, by Simple Calendar Pro? Answer with the location alone.'
    answer = Phrase(event.location, [other.location for other in present])
    return _ask(goal, present, [details(event, event.title)], answer)


@TASKS.define("SimpleCalendarTimeWithPerson", "question", budget=12)
def time_with_person(rng: Random) -> Instance:
    person, present, due = _with_person(rng, rng.randint(1, 2), rng.randint(3, 4))
    goal = (
        f"In Simple Calendar Pro, how many minutes do my events with {person} after today last in all?"
        " Answer with the number alone."
    )
    return _ask(goal, present, search_rows(present, person), Number(sum(event.minutes for event in due), "minutes"))


@TASKS.define("SimpleCalendarBusiestDay", "question", budget=14)
def busiest_day(rng: Random) -> Instance:
    busiest, crowded, *quiet = rng.sample(_WEEK, 4)
    # The day with the most events is not the busiest, and nor is the one with the longest.
    lengths = {
        busiest: rng.choice(((75, 75), (60, 75), (45, 45, 45), (30, 45, 60))),
        crowded: rng.choice(((15, 30, 30, 45), (15, 15, 30, 45), (30, 30, 30, 30))),
        quiet[0]: (90,),
        quiet[1]: rng.choice(((45, 60), (30, 75), (60,))),
    }
    *days, rest = draw_groups(
        rng,
        *((len(minutes), [day]) for day, minutes in lengths.items()),
        (rng.randint(6, 10), other_days(TODAY, *_WEEK)),
    )
    week = [
        replace(event, end=event.start + 60 * length)
        for events, minutes in zip(days, lengths.values(), strict=True)
        for event, length in zip(events, rng.sample(minutes, len(minutes)), strict=True)
    ]
    present = joined(week, rest)
    goal = (
        f"On which day {_THAT_WEEK} do the events in Simple Calendar Pro add up to the most time?"
        ' Answer with the date alone, in the form "March 4".'
    )
    return _ask(goal, present, list_rows(present, _WEEK[0], _WEEK[-1]), When(busiest))
