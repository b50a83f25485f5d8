"""A run on the phone paired with one through adb."""

import csv
import json
from pathlib import Path
from statistics import correlation

import pytest

from tests.made_up_runs import write

PHONE = {"none": "SSS SSF FFF SSS", "loop": "SFF FFF FFF SSS"}
ADB = {"none": "SSF FFF FFF EEE", "loop": "FFF FFF SFF SSS"}
ACROSS = ("--across", "devices")


@pytest.fixture(autouse=True)
def _phone(antrap):
    write("phone", PHONE)


def test_tasks_are_paired_and_an_unscored_one_leaves_both_sides(antrap):
    write("adb", ADB, device="adb:all")
    clean, loop = json.loads(antrap("report", "adb", "phone", *ACROSS, "--format", "json").out)["conditions"].values()
    assert clean["tasks"]["b"] == {"phone": pytest.approx(2 / 3), "adb": 0} and list(clean["tasks"]) == ["a", "b", "c"]
    values = [clean[key]["value"] for key in ("phone", "adb", "difference", "agreement")]
    assert values == pytest.approx([5 / 9, 2 / 9, -3 / 9, 2 / 3])
    assert clean["correlation"] == pytest.approx(correlation([3, 2, 0], [2, 0, 0]))
    assert [drop["value"] for drop in loop["drop"].values()] == pytest.approx([4 / 9, 1 / 9]) and len(
        loop["tasks"]
    ) == 4
    assert "66.7 / 0.0" in antrap("report", "phone", "adb", *ACROSS).out
    assert len(list(csv.DictReader(antrap("report", "phone", "adb", *ACROSS, "--format", "csv").out.splitlines()))) == 7


def test_androidworlds_tasks_are_paired_with_their_counterparts_by_name(antrap):
    write("adb", ADB, device="adb:all", suite="android_world")
    for file in Path("adb").iterdir():
        text = file.read_text()
        for task in "abcd":
            text = text.replace(f'"{task}"', f'"android_world/{task}"')
        file.write_text(text)
    out = antrap("report", "phone", "adb", *ACROSS).out
    assert "paired by name" in out and "66.7 / 0.0" in out


@pytest.mark.parametrize(
    ("header", "fault"),
    [
        ({"device": "phone"}, "one run on the built-in phone and one through adb"),
        ({"name": "other"}, "the agent was agent and is now other"),
        ({"protocol": "paired"}, "protocol was 'paper'"),
        ({"version": 2}, "task_versions.a was 1"),
    ],
)
def test_what_is_no_pair_is_refused(antrap, header, fault):
    write("other", ADB, **{"device": "adb:all", **header})
    assert fault in antrap("report", "phone", "other", *ACROSS, status=2).err
