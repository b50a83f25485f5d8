"""Simple Calendar off the solver's path."""

from dataclasses import replace
from datetime import date, time

import pytest

from antrap_gym.sim.apps.calendar.records import DAY, MONTH, TABLE, WEEK, Event, schedule
from antrap_gym.sim.apps.calendar.skills import STORE
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Change, without
from antrap_gym.ui.dates import seconds_of
from tests.helpers import BACK, DONE, User

APP = "Simple Calendar Pro"
YOGA = Event("Yoga", 0, 0).timed(date(2023, 10, 10), time(9), 60)


def with_events(*events):
    user = User("SimpleCalendarAddOneEvent")
    TABLE.plant(user.storage, events)
    return user.open(APP)


def october(user):
    days = schedule(TABLE.load(user.storage), date(2023, 10, 1), date(2023, 10, 31))
    return [(day.day, one.event.title) for day, found in days.items() for one in found]


def test_an_event_needs_a_title_and_cannot_end_before_it_starts():
    user = with_events().tap("New Event", "Save")
    assert "Title cannot be empty" in user.texts
    user.type("Tea", into="Title").tap("End time", "9 hours", "OK", "Save")
    assert "The event cannot end earlier than it starts" in user.texts and not TABLE.load(user.storage)


@pytest.mark.parametrize(
    ("scope", "titles"),
    [("Only this occurrence", "Yoga Gym Yoga Yoga"), ("This and future occurrences", "Yoga Gym Gym Gym")],
)
def test_part_of_a_series_is_changed(scope, titles):
    user = with_events(YOGA.repeating(WEEK)).tap("Tue, Oct 17, 1 event", "Yoga")
    user.type("Gym", into="Title", clear=True).tap("Save", scope)
    assert october(user) == list(zip((10, 17, 24, 31), titles.split(), strict=True))


def test_a_monthly_event_passes_over_short_months_and_midnight_ends_a_day():
    monthly = YOGA.timed(date(2023, 10, 31), time(23), 60).repeating(MONTH)
    assert list(schedule((monthly,), date(2023, 10, 1), date(2024, 1, 2))) == [date(2023, 10, 31), date(2023, 12, 31)]


@pytest.mark.parametrize("scope", ["This and future occurrences", "All occurrences"])
def test_deleting_more_than_the_one_occurrence_fails(scope):
    assert User("SimpleCalendarSkipOccurrence").solve(4).tap(scope).do(DONE).reward == 0


def test_a_new_event_may_have_any_reminder_but_not_repeat():
    for taps, reward in ((("10 minutes before", "No reminder"), 1), (("No repetition", "Daily"), 0)):
        user = User("SimpleCalendarAddOneEvent").solve()
        user = User("SimpleCalendarAddOneEvent").do(*user.actions[:-2])
        assert user.tap(*taps, "Save").do(DONE).reward == reward


def test_an_event_may_be_found_by_search_and_deleted_from_its_form():
    user = User("SimpleCalendarDeleteEventsOnRelativeDay").open(APP)
    change = user.stage.instance.changes[0]
    for event in without(change.before, change.after):
        user.tap("Search").type(event.title.upper()).tap(event.title, "Delete", "Yes").do(BACK)
    assert user.do(DONE).reward == 1


def test_a_swipe_turns_the_month():
    assert "November 2023" in with_events().swipe(900, 1200, 200, 1200).texts


@pytest.mark.parametrize(
    "wanted",
    [
        replace(YOGA.repeating(WEEK), rule=0b10010, until=seconds_of(date(2023, 11, 10)) + DAY - 1),
        replace(YOGA.moved_to(date(2023, 11, 11)), all_day=True, reminders=(60, 1440)),
        YOGA.timed(date(2023, 10, 20), time(23, 30), 90),
    ],
)
def test_the_skills_make_any_event_and_remove_it_again(wanted):
    user = with_events()
    for before, after in (([], [wanted]), ([wanted], [])):
        plan = Instance("Yoga, 1 hour before and 1 day before", Change(STORE, before, after))
        for _ in range(30):
            if (action := plan.solve(user.stage.device.inspect(), user.stage.seen)).reaches_device:
                user.do(action)
        assert plan.check(user.stage.device, "")
