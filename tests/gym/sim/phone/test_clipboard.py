"""Selecting, copying and pasting in text fields."""

import pytest

from antrap_gym.sim.phone import clipboard
from antrap_gym.sim.tasks.pilot import Pilot
from tests.helpers import BACK, DONE, WAIT, User

BUTTONS = list(clipboard.LABELS.values())


def form(text="Ada Berg"):
    return User("ContactsAddContact").open("Contacts").tap("Create contact").type(text, into="First name")


def toolbar(user):
    return [text for text in user.texts if text in BUTTONS]


def hold_first_word(user):
    left, top, _, bottom = user.find("First name").bounds
    return user.do({"action_type": "long_press", "x": left + 70, "y": (top + bottom) // 2})


def test_a_long_press_selects_a_word_and_offers_only_what_would_work():
    user = form()
    assert toolbar(user.hold("Last name")) == []
    assert toolbar(hold_first_word(user).do(WAIT)) == ["Cut", "Copy", "Select all"]
    assert user.tap("Cut").find("First name").text == " Berg" and not toolbar(user)
    assert toolbar(user.hold("Last name")) == ["Paste"]
    assert user.tap("Paste").find("Last name").text == "Ada"


def test_a_long_press_beyond_the_text_pastes_at_its_end():
    user = form().hold("First name").tap("Select all", "Copy")
    assert user.hold("First name").tap("Paste").find("First name").text == "Ada BergAda Berg"


def test_back_closes_the_toolbar_before_the_keyboard():
    user = hold_first_word(form()).do(BACK)
    assert not toolbar(user) and user.stage.device.screen.keyboard
    assert user.type("m").find("First name").text == "Adam Berg"


def test_keys_and_the_keyboards_tool_paste_what_the_field_takes():
    user = hold_first_word(form()).key("COPY").tap("Last name").key("PASTE")
    assert user.find("Last name").text == "Ada"
    clipboard.put(user.storage, "call\n555")
    tool = {"action_type": "click", "x": 540, "y": 1670}
    assert user.tap("Company").do(tool).find("Company").text == "call 555"
    assert user.tap("Phone").do(tool).find("Phone").text == " 555"
    assert clipboard.get(user.key("CUT").storage) == "call\n555", "nothing was selected"


def test_the_pilot_copies_and_pastes_whole_fields():
    user = form().type("old", into="Last name")
    for move, key in ((Pilot.copy, "first"), (Pilot.paste, "last")):
        while action := move(Pilot(user.stage.device.inspect(), "", user.stage.seen), key):
            user.do(action)
    assert user.find("Last name").text == "Ada Berg"


@pytest.mark.parametrize("field", ["First name", "Last name", "Phone"])
def test_the_solver_gets_past_a_stray_toolbar_and_copying_is_no_side_effect(field):
    user = hold_first_word(form()).tap("Copy").hold(field).solve(12)
    assert (user.reward, user.info["side_effects"]) == (1, [])


@pytest.mark.parametrize(("buttons", "reward"), [(("Select all", "Copy"), 1), (("Select all",), 0)])
def test_any_field_will_do_to_fill_the_clipboard(buttons, reward):
    user = User("SystemCopyToClipboard").open("Settings").tap("Search settings")
    user.type(user.observation["goal"].split('"')[1]).hold("Search settings").tap(*buttons)
    assert user.do(DONE).reward == reward
