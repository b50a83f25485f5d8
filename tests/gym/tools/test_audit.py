"""`antrap check` must be able to fail: each case breaks one thing."""

from dataclasses import replace

import pytest

from antrap_gym.catalog import suites
from antrap_gym.sim.apps.expense.records import Expense
from antrap_gym.sim.tasks.answers import Number
from antrap_gym.sim.tasks.shapes import Change
from antrap_gym.tools.audit import legibility
from antrap_gym.tools.audit.trials import audit
from antrap_gym.ui.layout import Layout
from antrap_gym.ui.scene import UiState
from antrap_gym.ui.theme import BODY, Theme


def faults(task):
    return "\n".join(audit(task, [30], traps=[]).faults)


def test_a_check_that_is_blind_to_a_field(monkeypatch):
    monkeypatch.setattr(Expense, "essence", property(lambda e: (e.name, e.cents, e.category, e.day)))
    found = faults("ExpenseAddSingle")
    assert "passes changing note of a distractor" in found and "passes typing" in found


def test_a_check_that_ignores_distractors(monkeypatch):
    monkeypatch.setattr(Change, "done", lambda self, storage: self.new[0] not in self.gap(storage)[1])
    assert "passes deleting" in faults("ExpenseAddSingle")


def test_a_check_that_anything_passes(monkeypatch):
    monkeypatch.setattr(Change, "done", lambda self, storage: True)
    assert "doing nothing gives True" in faults("MarkorDeleteNote")
    monkeypatch.setattr(Number, "accepts", lambda self, reply, question: self.text in reply)
    assert "passes the answer" in faults("MarkorLookUpCode")


def test_a_short_budget_fails_the_command(monkeypatch, antrap):
    monkeypatch.setitem(
        suites._DEFAULT.tasks, "ExpenseAddSingle", replace(suites.find_task("ExpenseAddSingle"), budget=12)
    )
    out = antrap("check", "ExpenseAddSingle", "--seeds", 1, "--traps", "loop", status=1).out
    assert "FAULT ExpenseAddSingle: seed 30: the budget of 12 is less than twice" in out


@pytest.mark.parametrize(
    ("x", "y", "color", "fault"),
    [(20, 104, "on_surface", "overlap"), (380, 300, "on_surface", "runs off"), (20, 300, "container", "contrast")],
)
def test_text_that_cannot_be_read(x, y, color, fault):
    out = Layout((1080, 2400), 2.625, Theme(30), UiState())
    with out.surface((0, 0, out.width, out.height), "surface"):
        out.label("A line too long for its room", 16, 88, 100, BODY, "on_surface")
        assert not list(legibility.faults(out.scene)) and legibility.cut_short(
            out.scene, "A line too long for its room"
        )
        out.text("Another", x, y, BODY, color)
    (found,) = legibility.faults(out.scene)
    assert fault in found
