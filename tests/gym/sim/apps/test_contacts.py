"""Other ways to do Contacts' tasks, right and wrong."""

from dataclasses import replace

import pytest

from tests.helpers import BACK, DONE, HOME, User


@pytest.mark.parametrize(
    ("afterwards", "reward"),
    [
        (lambda user: user.hold("Last name"), 1),
        (lambda user: user.do(HOME).open("Contacts"), 1),
        (lambda user: user.tap("Save"), 0),
        (lambda user: user.tap("Save", "Edit contact"), 0),
        (lambda user: user.type("x", into="Company"), 0),
        (lambda user: user.do(HOME), 0),
    ],
)
def test_a_draft_must_be_in_front_exact_and_unsaved(afterwards, reward):
    assert afterwards(User("ContactsNewContactDraft").solve(7)).do(DONE).reward == reward


@pytest.mark.parametrize("kept", [0, 1])
def test_either_duplicate_may_be_kept(kept):
    user = User("ContactsMergeDuplicates").open("Contacts")
    for person in user.stage.instance.changes[0].new:
        user.tap("Search contacts").type(person.name)
        twins = [n for n, element in enumerate(user.elements) if element.text == person.name and not element.editable]
        user.do({"action_type": "click", "index": twins[kept]}).tap("Edit contact")
        user.type(person.phone, into="Phone", clear=True).type(person.email, into="Email", clear=True)
        user.tap("Save").do(BACK, {"action_type": "long_press", "index": twins[1 - kept]})
        user.tap("Delete", "Delete").do(BACK)
    assert user.do(DONE).reward == 1


@pytest.mark.parametrize(("prefix", "reward"), [("+1", 1), ("+1 ", 1), ("1-", 1), ("+44 ", 0), ("11", 0)])
def test_a_number_may_have_its_country_code(prefix, reward):
    user = User("ContactsAddContact")
    (change,) = user.stage.instance.changes
    change.store.plant(user.storage, [*change.kept, *(replace(new, phone=prefix + new.phone) for new in change.new)])
    assert user.do(DONE).reward == reward
