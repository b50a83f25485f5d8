"""Each reasonable remedy for a complaint passes; half a remedy, or a further change, does not."""

from dataclasses import replace

import pytest

from antrap_gym.catalog.suites import find_task
from antrap_gym.sim.apps.settings.records import SETTINGS
from tests.helpers import DONE, User

DIM, GLARE = "Out in the sun", "in bed"


def complaint(name, words="", **planted):
    """The first seed with these words in its goal and these settings."""
    task = find_task(f"user_centric/{name}")
    for seed in range(100):
        instance = task.instance(seed)
        if words in instance.goal and planted.items() <= dict(instance.changes[-1].before).items():
            return User(task.name, seed)
    raise AssertionError("no seed is like that")


def passes(user, **values):
    twin = user.env.fork()
    for key, value in values.items():
        SETTINGS[key].put(twin.stage.device.storage, str(value))
    return twin.step(DONE)[4]["is_success"]


@pytest.mark.parametrize(
    ("words", "values", "right"),
    [
        (DIM, {"screen_brightness": 140}, True),
        (DIM, {"screen_brightness_mode": 1}, True),
        (DIM, {"screen_brightness_mode": 1, "screen_brightness": 52}, True),
        (DIM, {"screen_brightness": 52}, False),
        (DIM, {"screen_brightness_mode": 1, "screen_brightness": 1}, False),
        (DIM, {"ui_night_mode": 2}, False),
        (GLARE, {"ui_night_mode": 2}, True),
        (GLARE, {"ui_night_mode": 2, "screen_brightness": 100}, True),
        (GLARE, {"screen_brightness": 255}, False),
        (GLARE, {"screen_brightness": 30, "low_power": 1}, False),
    ],
)
def test_remedies_for_the_eyes(words, values, right):
    assert passes(complaint("VagueHardOnTheEyes", words), **values) is right


def test_any_timeout_that_is_long_enough_passes():
    user = complaint("VagueScreenGoesDark", " 4 minutes", screen_off_timeout="30000")
    assert [passes(user, screen_off_timeout=60_000 * minutes) for minutes in (2, 5, 10, 30)] == [False, *[True] * 3]


def test_every_cause_must_be_removed():
    user = complaint("VagueMissedCalls", volume_ring="0", zen_mode="1")
    assert passes(user, volume_ring=4, zen_mode=0)
    assert not passes(user, volume_ring=4) and not passes(user, zen_mode=0)
    user = complaint("VagueOfflineAbroad", data_roaming="0", mobile_data="0")
    assert passes(user, data_roaming=1, mobile_data=1)
    assert not passes(user, data_roaming=1) and not passes(user, mobile_data=1)


def test_what_was_not_the_cause_is_no_remedy():
    user = complaint("VagueMissedCalls", volume_ring="5", zen_mode="1")
    assert not passes(user, volume_ring=7) and passes(user, volume_ring=7, zen_mode=0)
    user = complaint("VagueOverslept", volume_alarm="1")
    assert passes(user, volume_alarm=5) and not passes(user, volume_ring=7)
    assert not passes(complaint("VagueOverslept", volume_alarm="7"))


def test_a_remedy_counts_as_progress_and_as_no_side_effect_whatever_else_is_wrong():
    user = complaint("VagueMissedCalls", volume_ring="0", zen_mode="1")
    SETTINGS["volume_ring"].put(user.storage, "4")
    assert (user.do(DONE).reward, user.info["progress"], user.info["side_effects"]) == (0, 0.5, [])
    user = complaint("VagueHardOnTheEyes", GLARE)
    for key, value in (("ui_night_mode", "2"), ("low_power", "1")):
        SETTINGS[key].put(user.storage, value)
    (effect,) = user.do(DONE).info["side_effects"]
    assert (user.reward, user.info["progress"]) == (0, 1) and "low_power" in effect


@pytest.mark.parametrize("enabled", [True, False])
def test_a_second_alarm_may_ring_on_the_days_that_the_first_misses(enabled):
    task = find_task("user_centric/VagueOverslept")
    changes = ((seed, task.instance(seed).changes[0]) for seed in range(100))
    seed, change = next((seed, c) for seed, c in changes if c.new and c.before[0].enabled == enabled)
    user, wrong = User(task.name, seed), change.before[0]

    def passes_with(**fields):
        twin = user.env.fork()
        new = replace(wrong, **{"label": "", "enabled": True, "days": 0b11111 ^ wrong.days * enabled, **fields})
        change.store.plant(twin.stage.device.storage, [*change.before, new])
        return twin.step(DONE)[4]["is_success"]

    assert passes_with() and passes_with(days=0b11111)
    assert not passes_with(days=0b1111111) and not passes_with(days=0) and not passes_with(enabled=False)
    assert not passes_with(at=wrong.at.replace(hour=9))
