"""OpenTracks off the solver's path."""

import re
from decimal import Decimal

import pytest

from antrap_gym.catalog.suites import find_task
from antrap_gym.sim.apps.opentracks import records
from antrap_gym.sim.apps.opentracks.screens import row_texts
from tests.helpers import BACK, DONE, User


@pytest.mark.parametrize("seed", range(10))
def test_the_figures_in_the_rows_are_exact(seed):
    for track in find_task("SportsTrackerLongestDistanceActivity").instance(seed).changes[0].before:
        number, unit = re.search(r"([\d.]+) (k?m)$", row_texts(track)[1]).groups()
        assert Decimal(number) * (1000 if unit == "km" else 1) == track.meters and track.seconds % 60 == 0


def test_the_units_change_what_is_shown_and_fail_no_task():
    user = User("SportsTrackerTotalDistanceForCategoryOverInterval").open("OpenTracks")
    user.tap("Settings", "Preferred units", "Imperial (mi, ft)").do(BACK)
    assert any(text.endswith(" mi") for text in user.texts) and not any(text.endswith(" km") for text in user.texts)
    assert user.solve().reward == 1


def test_a_track_needs_a_name():
    user = User("SportsTrackerNumberSessions").open("OpenTracks")
    before = records.TABLE.load(user.storage)
    user.hold(before[0].name).tap("Edit").type(" ", into="Name", clear=True).tap("Save")
    assert "Enter a name" in user.texts and records.TABLE.load(user.storage) == before


def test_an_activity_may_be_picked_or_typed_in_capitals():
    user = User("SportsTrackerFixActivityType").open("OpenTracks")
    first, second = user.stage.instance.changes[0].new
    user.tap("Search OpenTracks").type(first.name.lower()).tap(first.name, "More options", "Edit")
    user.tap("Choose activity type", first.activity, "Save").do(BACK)
    user.type(second.name.lower(), into="Search tracks", clear=True).tap(second.name, "More options", "Edit")
    user.type(second.activity.upper(), into="Activity type", clear=True).tap("Save")
    assert user.do(DONE).reward == 1


def test_a_stray_recording_fails_a_question_until_it_is_deleted():
    user = User("SportsTrackerActivityDuration").open("OpenTracks").tap("Record", "Stop and save")
    assert user.env.fork().step({**DONE, "text": user.stage.instance.answer.text})[1] == 0
    assert user.solve().reward == 1
