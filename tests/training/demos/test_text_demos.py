"""Demonstrations for a text-only model."""

import pytest

from antrap_gym.agents.conversation import Prompting
from antrap_gym.conditions.condition import parse_condition
from antrap_training.demos.recording import record
from antrap_training.demos.specs import DemoSpec
from antrap_training.instances import PoolInstance
from tests.helpers import TRAPS
from tests.training.demos.checks import replay

ELEMENTS = Prompting(dialect="elements")


def spec(task, trap="none"):
    return DemoSpec(PoolInstance(task, 1_000_000, ""), parse_condition(trap), "paired", 0)


@pytest.mark.parametrize("trap", TRAPS)
def test_targets_aim_by_index_and_their_rationales_are_true(trap):
    shown = record(spec("ContactsLookUpEmail", trap), ELEMENTS)
    assert shown.fault is None and [event["trap"] for event in shown.result.traps] == [trap]
    assert not any(message.pictures for step in shown.steps for message in step.request)
    assert not any(step.reply.action.point for step in shown.steps if step.role == "target")
    assert replay(shown, ELEMENTS)


def test_a_banner_is_pushed_away_by_its_index():
    banner = {"external_interruption": {"at_step": 2, "kind": "top_banner"}}
    step = record(spec("ContactsAddContact", banner), ELEMENTS).steps[2]
    assert step.role == "target" and f"\n{step.reply.action.index} (Notification)" in step.request[-1].text


@pytest.mark.parametrize(
    ("task", "fault"), [("GalleryReceiptTotal", "needs_pixels"), ("SystemBrightnessMax", "no_such_action")]
)
def test_what_the_list_cannot_teach_is_dropped(task, fault):
    assert record(spec(task), ELEMENTS).fault == fault


def test_no_past_screen_counts_as_remembered(monkeypatch):
    windows = []
    monkeypatch.setattr("antrap_training.demos.memory.KnownTexts.supports", lambda *given: windows.append(given[-1]))
    record(spec("ContactsLookUpEmail"), ELEMENTS)
    assert len(windows) > 2 and set(windows) == {0}
