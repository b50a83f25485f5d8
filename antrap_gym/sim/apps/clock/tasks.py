"""Tasks in Clock."""

from dataclasses import replace
from datetime import time
from itertools import accumulate
from random import Random

from antrap_gym.data import table
from antrap_gym.sim.apps.clock.records import PAUSED, RUNNING, Alarm, City, Stopwatch, later, offsets
from antrap_gym.sim.apps.clock.skills import (
    CITIES,
    STOPWATCH,
    STORE,
    TIMERS,
    alarm_cards,
    city_rows,
    keyed_in,
    lap_rows,
)
from antrap_gym.sim.tasks.answers import Number
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Change, adding, deleting, editing, keeping, updating
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.dates import WEEKDAY_NAMES, clock_time

TASKS = TaskList()


def _days(rng: Random, count: int) -> int:
    return sum(1 << day for day in rng.sample(range(7), count))


def draw_alarms(rng: Random, count: int) -> list[Alarm]:
    """No two share a label or an hour."""
    labels, hours = rng.sample(table(__package__)["labels"], count), rng.sample(range(5, 23), count)
    return [
        Alarm(time(hour, rng.randrange(0, 60, 5)), label, _days(rng, rng.choice((0, 1, 2, 3, 5))), rng.random() < 0.6)
        for label, hour in zip(labels, hours, strict=True)
    ]


def draw_cities(rng: Random, count: int) -> list[City]:
    """No two have the same time."""
    zones = rng.sample(sorted(set(offsets().values())), count)
    return [City(rng.choice([name for name, offset in offsets().items() if offset == zone])) for zone in zones]


def _some_alarms(rng: Random) -> Change[Alarm]:
    return keeping(STORE, draw_alarms(rng, rng.randint(2, 4)))


@TASKS.define("ClockStopWatchRunning", "operate", budget=10)
def run_stopwatch(rng: Random) -> Instance:
    watch = rng.choice((Stopwatch(), Stopwatch(PAUSED, rng.randint(300, 50_000))))
    running = editing(STOPWATCH, [watch], watch, replace(watch, state=RUNNING))
    return Instance("In Clock, start the stopwatch and leave it running.", running, _some_alarms(rng))


@TASKS.define("ClockStopWatchPausedVerify", "operate", budget=10, satisfied=True)
def pause_stopwatch(rng: Random) -> Instance:
    splits = tuple(accumulate(rng.sample(range(2000, 9000), rng.randint(1, 3))))
    watch = Stopwatch(PAUSED, splits[-1] + rng.randint(100, 1900), splits)
    return Instance(
        "Make sure that the stopwatch in Clock is paused. Do not reset it.",
        keeping(STOPWATCH, [watch]),
        _some_alarms(rng),
        facts=(laps := lap_rows(watch)),
        displayed_by=lambda seen_screen: any(lap.among([seen_screen]) for lap in laps),
    )


@TASKS.define("ClockTimerEntry", "operate", budget=20)
def enter_timer(rng: Random) -> Instance:
    hours, minutes, seconds = rng.randint(2, 23), rng.randint(2, 59), rng.randint(2, 59)
    template = (
        "In Clock, key in a timer of {hours} hours, {minutes} minutes and {seconds} seconds. Leave it on the screen"
        " without starting it."
    )
    goal = Goal(template, hours=hours, minutes=minutes, seconds=seconds)
    return Instance(
        goal, keeping(TIMERS, []), _some_alarms(rng), ending=keyed_in(3600 * hours + 60 * minutes + seconds)
    )


@TASKS.define("ClockAddRepeatingAlarms", "add", budget=48)
def add_alarms(rng: Random) -> Instance:
    first, second, *present = draw_alarms(rng, rng.randint(4, 7))
    new = [replace(alarm, days=_days(rng, rng.randint(2, 3)), enabled=True) for alarm in (first, second)]
    days = [[WEEKDAY_NAMES[day] for day in alarm.weekdays] for alarm in new]
    template = (
        'In Clock, set an alarm for {one.at:clock} with the label "{one.label}" that repeats every {days[0]}; and an'
        ' alarm for {two.at:clock} with the label "{two.label}" that repeats every {days[1]}.'
    )
    return Instance(Goal(template, one=new[0], two=new[1], days=days), adding(STORE, present, *new))


@TASKS.define("ClockShiftAlarmsOnDay", "edit", budget=36)
def shift_alarms(rng: Random) -> Instance:
    weekday, minutes = rng.randrange(1, 6), rng.choice((-35, -25, -20, 15, 25, 40))
    drawn, bit = draw_alarms(rng, rng.randint(6, 7)), 1 << weekday
    while any(later(one.at, minutes) == other.at for one in drawn for other in drawn):
        drawn = draw_alarms(rng, len(drawn))
    due = [replace(alarm, days=alarm.days | bit, enabled=True) for alarm in drawn[:3]]
    off = replace(drawn[3], days=drawn[3].days | bit, enabled=False)
    rest = [replace(alarm, days=alarm.days & ~bit or bit << 1, enabled=True) for alarm in drawn[4:]]
    present = sorted([*due, off, *rest], key=lambda alarm: alarm.at, reverse=True)
    template = (
        "In Clock, take every alarm that is switched on and has {day} among its days, and set it {minutes} minutes"
        " {way}. Change nothing else about them."
    )
    return Instance(
        Goal(template, day=WEEKDAY_NAMES[weekday], minutes=abs(minutes), way="later" if minutes > 0 else "earlier"),
        updating(STORE, present, due.__contains__, lambda alarm: replace(alarm, at=later(alarm.at, minutes))),
        facts=alarm_cards(present),
    )


@TASKS.define("ClockDeleteIdleAlarms", "delete", budget=32)
def delete_idle(rng: Random) -> Instance:
    once, weekly, *drawn = draw_alarms(rng, rng.randint(6, 8))
    count = rng.randint(2, 3)
    idle = [replace(alarm, days=0, enabled=False) for alarm in drawn[:count]]
    near = [replace(once, days=0, enabled=True), replace(weekly, days=_days(rng, 2), enabled=False)]
    present = idle + near + [replace(alarm, days=alarm.days or _days(rng, 1)) for alarm in drawn[count:]]
    return Instance(
        "In Clock, delete every alarm that is both switched off and not set to repeat on any day.",
        deleting(STORE, present, idle.__contains__),
        facts=alarm_cards(present),
    )


@TASKS.define("ClockAlarmForCityTime", "add", budget=22)
def alarm_for_city(rng: Random) -> Instance:
    (spare, *present), cities = draw_alarms(rng, rng.randint(3, 5)), draw_cities(rng, rng.randint(3, 5))
    city, new = rng.choice(cities), Alarm(spare.at, rng.choice(table(__package__)["calls"]))
    return Instance(
        f'In Clock, set an alarm with the label "{new.label}" that does not repeat, for the time on this phone at which'
        f" it is {clock_time(later(new.at, city.offset))} in {city.name}. That city is among the world clocks.",
        adding(STORE, present, new),
        keeping(CITIES, cities),
        facts=city_rows([city]),
    )


@TASKS.define("ClockReplaceWorldClock", "edit", budget=18, version=2)
def replace_city(rng: Random) -> Instance:
    while True:
        new, *present = draw_cities(rng, rng.randint(5, 7))
        anchor, doomed, *others = _nearest_first(rng.choice(present), present)
        # No other may be as near, even for one who compares the times of day and so takes 23 hours for one.
        least = abs(doomed.offset - anchor.offset)
        if all(least < abs(city.offset - anchor.offset) < 24 * 60 - least for city in others):
            break
    return Instance(
        f"Of the other world clocks now in Clock, remove the one with the smallest time difference from {anchor.name}."
        f" Then add {new.name}.",
        Change(CITIES, present, [*(city for city in present if city is not doomed), new]),
        facts=city_rows(present),
    )


def _nearest_first(anchor: City, cities: list[City]) -> list[City]:
    return sorted(cities, key=lambda city: abs(city.offset - anchor.offset))


@TASKS.define("ClockFastestLap", "question", budget=10)
def fastest_lap(rng: Random) -> Instance:
    laps = rng.sample(range(5200, 6900, 3), rng.randint(9, 13))
    watch = Stopwatch(PAUSED, sum(laps), tuple(accumulate(laps)))
    return Instance(
        "Which of the laps on the stopwatch in Clock was the fastest? Answer with its number alone.",
        keeping(STOPWATCH, [watch]),
        facts=lap_rows(watch),
        answer=Number(1 + laps.index(min(laps)), ordinal=True),
    )
