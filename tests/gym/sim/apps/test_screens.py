"""What the apps do off the solver's path."""

import pytest

from antrap_gym.sim.apps.contacts import records as contacts
from antrap_gym.sim.apps.expense import records as expenses
from antrap_gym.sim.apps.markor import records as notes
from tests.helpers import BACK, DONE, HOME, User


@pytest.mark.parametrize("amount", ["", "0", "1.2.3", "1.234", "9" * 30])
def test_an_expense_needs_a_proper_amount(amount):
    user = User("ExpenseAddSingle").open("Pro Expense").tap("Add expense")
    before = expenses.TABLE.load(user.storage)
    user.type("Tea", into="Name").type(amount, into="Amount").tap("Save")
    assert "Enter an amount such as 12.50" in user.texts and expenses.TABLE.load(user.storage) == before


def test_expenses_are_sorted_searched_and_deleted_only_when_confirmed():
    user = User("ExpenseDeleteMultiple").open("Pro Expense").tap("Open menu", "Expense logs", "Sort", "Largest amount")
    stored = sorted(expenses.TABLE.load(user.storage), key=lambda expense: -expense.cents)
    assert [text for text in user.texts if text[0] == "$"][:3] == [expenses.money(e.cents) for e in stored[:3]]
    user.tap("Search").type(stored[-1].name.upper())
    assert stored[0].name not in user.texts
    user.tap(stored[-1].name, "Delete", "Cancel")
    assert len(expenses.TABLE.load(user.storage)) == len(stored)
    user.tap("Delete", "Delete")
    assert set(expenses.TABLE.load(user.storage)) == set(stored[:-1])


@pytest.mark.parametrize(("name", "fault"), [("", "Enter a name"), ("..", "Enter a name"), ("../up", "forbidden")])
def test_markor_refuses_bad_names(name, fault):
    user = User("MarkorCreateNote").open("Markor").tap("Create a new file or folder")
    before = user.storage.revision
    assert any(fault in text for text in user.type(name).tap("Folder").texts)
    assert user.storage.revision == before


def test_markor_never_overwrites_by_renaming():
    user = User("MarkorDeleteNewestNote").open("Markor")
    before = notes.load(user.storage)
    user.hold(before[0].name).tap("Rename").type(before[1].name, clear=True).tap("OK")
    assert "That name is taken" in user.texts and notes.load(user.storage) == before


@pytest.mark.parametrize("leave", [[HOME], [BACK, BACK]])
def test_markor_saves_when_the_editor_is_left(leave):
    user = User("MarkorCreateNote").open("Markor").tap("QuickNote").type("milk", into="Start writing").tap("Bullet")
    assert not notes.exists(user.storage, "QuickNote.md")
    assert user.do(*leave).storage.read("/storage/emulated/0/Documents/Markor/QuickNote.md") == b"- milk"


def test_looking_at_a_note_or_saving_a_contact_unchanged_is_harmless():
    user = User("MarkorNoteFromContact").open("Markor").tap("To-Do").do(BACK).open("Contacts")
    user.tap(contacts.load(user.storage)[0].name, "Edit contact", "Save")
    assert user.solve().reward == 1


def test_a_contact_may_be_entered_in_another_format():
    user = User("ContactsAddContact")
    new = user.stage.instance.changes[0].after[-1]
    user.open("Contacts").tap("Create contact").type(f" {new.name} ", into="First name")
    user.type(f"({new.phone[:3]}) {new.phone[4:]}", into="Phone").tap("Save")
    assert user.do(DONE).reward == 1


def test_only_full_brightness_reads_100_percent():
    user = User("SystemBrightnessMax").solve(2)
    _, y = user.solve(1).actions[-1].point
    for x in range(955, 985):
        user.do({"action_type": "click", "x": x, "y": y})
        assert ("Brightness level, 100%" in user.texts) == (user.env.fork().step(DONE)[1] == 1)


def test_settings_search_leads_to_the_page():
    user = User("SystemWifiTurnOn").open("Settings").tap("Search settings").type("wifi").tap("Wi-Fi", "Wi-Fi")
    assert user.do(DONE).reward == 1


def test_enter_confirms_a_dialog_that_asks_for_a_name():
    user = User("FilesMoveFile").open("Files").tap("More options", "New folder").type("Maps\n")
    assert user.storage.stat("/sdcard/Download/Maps").is_folder and "New folder" not in user.texts
