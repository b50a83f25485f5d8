"""Clock off the solver's path."""

from dataclasses import replace

import pytest

from antrap_gym.catalog.suites import find_task
from antrap_gym.sim.apps.clock import records, skills
from antrap_gym.sim.apps.clock.records import Timer
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Change
from antrap_gym.ui.dates import clock_time
from tests.helpers import DONE, HOME, User


@pytest.mark.parametrize(
    ("taps", "reward"),
    [((), 1), (("Start",), 0), (("Start", "Pause"), 1), (("Reset",), 0), (("Start", "Lap", "Pause"), 0)],
)
def test_the_stopwatch_must_end_paused_with_its_laps(taps, reward):
    assert User("ClockStopWatchPausedVerify").open("Clock").tap("Stopwatch", *taps).do(DONE).reward == reward


def test_the_stopwatch_runs_on_behind_the_home_screen():
    assert User("ClockStopWatchRunning").open("Clock").tap("Stopwatch", "Start").do(HOME, DONE).reward == 1


@pytest.mark.parametrize(("taps", "reward"), [(("Clock", "Timer"), 1), (("Backspace",), 0), (("Start",), 0)])
def test_a_timer_must_stay_keyed_in(taps, reward):
    entry = User("ClockTimerEntry").solve().actions[:-1]
    assert User("ClockTimerEntry").do(*entry).tap(*taps).do(DONE).reward == reward


def test_the_keypad_takes_six_digits_and_no_leading_zeros():
    user = User("ClockTimerEntry").open("Clock").tap("Timer", "00", "0")
    assert "Start" not in user.texts
    assert "12h 34m 50s" in user.tap(*"12345", "00", "7").texts


def test_a_deleted_alarm_can_be_brought_back():
    user = User("ClockStopWatchPausedVerify").open("Clock").tap("Alarm")
    first = records.ALARMS.load(user.storage)[0]
    user.tap(first.label, "Delete")
    assert first.label not in user.texts
    assert user.tap("Undo").do(DONE).reward == 1


def test_setting_an_alarms_time_switches_it_on():
    user = User("ClockDeleteIdleAlarms")
    off = replace(records.ALARMS.load(user.storage)[0], enabled=False)
    records.ALARMS.plant(user.storage, [off])
    user.open("Clock").tap("Alarm", clock_time(off.at), "OK")
    assert records.ALARMS.load(user.storage)[0].enabled


def test_a_city_is_added_only_once():
    user = User("ClockReplaceWorldClock").open("Clock")
    before = records.CITIES.load(user.storage)
    user.tap("Add city").type(before[0].name.lower()).tap(before[0].name)
    assert records.CITIES.load(user.storage) == before


def test_the_skills_start_label_and_pause_timers():
    user = User("ClockTimerEntry")
    plan = Instance("Tea and Rice", Change(skills.TIMERS, [], [Timer(180, "Tea"), Timer(3725, "Rice", False)]))
    for _ in range(25):
        if (action := plan.solve(user.stage.device.inspect(), user.stage.seen)).reaches_device:
            user.do(action)
    assert plan.check(user.stage.device, "")


def test_the_nearest_city_is_also_nearest_by_the_time_of_day():
    for seed in range(100):
        instance = find_task("ClockReplaceWorldClock").instance(seed)
        (change,) = instance.changes
        anchor = next(city for city in change.before if f"from {city.name}." in instance.goal)
        gaps = {city: (city.offset - anchor.offset) % 1440 for city in change.before if city != anchor}
        first, second, *_ = sorted((min(gap, 1440 - gap), city in change.after) for city, gap in gaps.items())
        assert first[0] < second[0] and not first[1]
