import re
from datetime import time, timedelta

import pytest
from dateutil import parser

from antrap_gym.devices.storage import NOW_SECONDS, TODAY
from antrap_gym.sim.apps.calendar.records import DAY, WEEK, Event
from antrap_gym.sim.apps.calendar.skills import STORE, day_rows, details, list_rows, search_rows
from antrap_gym.sim.tasks.answers import Phrase
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import adding, deleting, keeping
from antrap_gym.ui.dates import WEEKDAY_NAMES, seconds_of
from tests.bridged import agrees, follow, installed


def day_in(goal):
    if match := re.search(r"2023-10-(\d+)|October (\d+)", goal):
        return TODAY.replace(day=int(match[1] or match[2]))
    for number, name in enumerate(WEEKDAY_NAMES):
        if name in goal:
            return TODAY + timedelta(1 + number + 7 * ("after next" in goal))
    return TODAY + timedelta(14 if "two weeks" in goal else "tomorrow" in goal)


def times_in(goal):
    found = re.findall(r"\b\d+(?::\d\d)?[ap]m|\b\d+:\d\d", goal)
    return [seconds_of(day_in(goal), parser.parse(text).time()) for text in found]


def change(name, goal, stored):
    day, hour = day_in(goal), re.search(r"at (\d+)h", goal)
    if name == "DeleteOneEvent":
        start, title = seconds_of(day, time(int(hour[1]))), goal.split("'")[1]
        return deleting(STORE, stored, lambda event: (event.start, event.title) == (start, title))
    if "Delete" in name:
        return deleting(STORE, stored, lambda event: event.day == day)
    title, description = re.findall(r" '(.*?)'(?= and the| starting|\. The event should|\.$)", goal)
    new = Event(title, 0, 0, description=description)
    new = new.timed(day, time(int(hour[1])), int(re.search(r"(\d+) min", goal)[1]))
    return adding(STORE, stored, new.repeating(DAY * ("recurs daily" in goal) + WEEK * ("recurs weekly" in goal)))


def question(name, goal, stored):
    """What must be looked at, and the answer."""
    if name == "LocationOfEvent":
        (event,) = (event for event in stored if f"my {event.title} event" in goal)
        return [details(event, event.title)], event.location
    if name == "NextMeetingWithPerson":
        person = re.search(r"with (\w+)", goal)[1]
        event = next(event for event in stored if person in event.title and event.start > NOW_SECONDS)
        return search_rows(stored, person), f"{event.begins:%B %d %Y %H:%M}"
    if name == "EventsInNextWeek":
        first, last = TODAY + timedelta(1), TODAY + timedelta(7)
        return list_rows(stored, first, last), ", ".join(e.title for e in stored if first <= e.day <= last)
    day, times = day_in(goal), times_in(goal)
    events = [event for event in stored if event.day == day]
    if name == "EventOnDateAtTime":
        events = [event for event in events if event.start <= times[0] < event.end]
    elif name == "EventsInTimeRange":
        events = [event for event in events if times[0] <= event.start <= times[1]]
    elif name in ("NextEvent", "FirstEventAfterStartTime"):
        events = [event for event in events if event.start >= (*times, NOW_SECONDS)[0]][:1]
    return day_rows(stored, day), ", ".join(event.title for event in events)


def plan(name, goal, stored):
    if name.startswith(("Add", "Delete")):
        return Instance(goal, change(name, goal, stored))
    facts, answer = question(name, goal, stored)
    return Instance(goal, keeping(STORE, stored), facts=facts, answer=Phrase(answer))


@installed
@pytest.mark.parametrize(
    "name",
    [
        "AddOneEvent",
        "AddOneEventInTwoWeeks",
        "AddOneEventRelativeDay",
        "AddOneEventTomorrow",
        "AddRepeatingEvent",
        "AnyEventsOnDate",
        "DeleteEvents",
        "DeleteEventsOnRelativeDay",
        "DeleteOneEvent",
        "EventOnDateAtTime",
        "EventsInNextWeek",
        "EventsInTimeRange",
        "EventsOnDate",
        "FirstEventAfterStartTime",
        "LocationOfEvent",
        "NextEvent",
        "NextMeetingWithPerson",
    ],
)
def test_its_evaluator_agrees(served, name):
    def play(user):
        follow(user, served, plan(name, user.observation["goal"], STORE.load(served.machine.storage)))

    agrees(served, f"SimpleCalendar{name}", play)
