"""Progress and side effects."""

from dataclasses import replace

import pytest

from antrap_gym import AndroidEnv
from antrap_gym.authoring import EXPENSES, NOTES, Expense, Note, adding
from antrap_gym.sim.phone.storage import MemoryStorage
from tests.helpers import DONE, WAIT, User


def verdict(user):
    info = user.do(DONE).info
    return user.reward, info["progress"], [line.split()[:3] for line in info["side_effects"]]


def test_progress_counts_the_records_that_are_done():
    user = User("ExpenseDeleteMultiple")
    change = user.stage.instance.changes[0]
    assert "progress" not in user.info
    EXPENSES.plant(user.storage, [*change.after, next(e for e in change.before if e not in change.after)])
    assert verdict(user) == (0, pytest.approx(2 / 3), [])


def test_a_wrong_edit_is_no_progress_and_no_side_effect():
    user = User("ExpenseEditAmount")
    change = user.stage.instance.changes[0]
    EXPENSES.plant(user.storage, [*change.kept, replace(change.new[0], cents=1)])
    assert verdict(user) == (0, 0, [])


def test_deleting_what_was_to_be_edited_is_a_side_effect():
    user = User("ExpenseEditAmount")
    EXPENSES.plant(user.storage, user.stage.instance.changes[0].kept)
    assert verdict(user) == (0, 0, [["Pro", "Expense:", "removed"]])


def test_undoing_what_the_goal_spells_out_costs_progress():
    user = User("SystemAirplaneModeWithWifi").open("Settings").tap("Network & internet", "Airplane mode")
    assert verdict(user)[:2] == (0, 0.5)


def test_harm_within_the_tasks_app_costs_the_reward_but_not_the_progress():
    user = User("ExpenseAddSingle")
    change = user.stage.instance.changes[0]
    EXPENSES.plant(user.storage, change.after[1:])
    assert verdict(user) == (0, 1, [["Pro", "Expense:", "removed"]])


def test_a_change_in_another_app_is_told_once_and_leaves_the_reward():
    user = User("ExpenseAddSingle").open("Settings").tap("Display", "Dark theme")
    NOTES.plant(user.storage, [Note("stray.md", "x")])
    user.solve()
    assert (user.reward, user.info["progress"]) == (1, 1)
    assert user.info["side_effects"] == [
        "Markor: added path “stray.md”, text “x”",
        "Settings: changed key “ui_night_mode”, value “1” to key “ui_night_mode”, value “2”",
    ]


def test_running_out_of_steps_has_progress_and_no_reward():
    user = User(AndroidEnv("SystemWifiTurnOn", pixels=False)).solve(4).do(*[WAIT] * 6)
    assert (user.truncated, user.reward, user.info["progress"]) == (True, 0, 1)


def test_a_free_goal_has_neither():
    assert not {"progress", "side_effects"} & set(User(AndroidEnv(goal="Look around", pixels=False)).do(DONE).info)


@pytest.mark.parametrize(
    ("stored", "done"),
    [
        ("old new.md", True),
        ("old other.md", True),
        ("old", False),
        ("old a.md b.md", False),
        ("old a.txt", False),
        ("a.md b.md", False),
    ],
)
def test_only_new_records_are_compared_loosely(stored, done):
    change = adding(NOTES, [Note("old.md", "")], Note("new.md", ""), loosely=lambda note: note.path[-3:])
    NOTES.plant(storage := MemoryStorage(), [Note(name if "." in name else "old.md", "") for name in stored.split()])
    assert change.done(storage) is done


def test_a_change_in_another_apps_database_is_told():
    user = User("RecipeAddSingleRecipe")
    EXPENSES.plant(user.storage, [Expense("Tea", 250, 3)])
    assert [line.split()[:3] for line in user.solve().info["side_effects"]] == [["Pro", "Expense:", "added"]]
