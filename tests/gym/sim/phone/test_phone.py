from dataclasses import replace

import numpy as np
import pytest

from antrap_gym import AndroidEnv
from antrap_gym.catalog.installed import APPS
from antrap_gym.devices.device import LAUNCHER
from antrap_gym.sim.phone.phone import Phone
from tests.helpers import BACK, HOME, WAIT, User


def form():
    return User("ContactsAddContact").open("Contacts").tap("Create contact")


def test_back_closes_the_keyboard_then_the_dialog_then_the_app():
    user = User("MarkorCreateNote").open("Markor").tap("Create a new file or folder")
    raised = user.find("OK").bounds
    assert user.do(BACK).find("OK").bounds[1] > raised[1]
    assert "OK" not in user.do(BACK).texts and "Files" in user.texts
    assert user.do(BACK).stage.device.foreground() == LAUNCHER


def test_home_keeps_a_form_and_back_drops_it():
    user = form().type("Ada", into="First name")
    assert "Ada" in user.do(HOME).open("contacts").texts
    assert "Ada" not in user.do(BACK).tap("Create contact").texts


def test_nothing_behind_a_dialog_is_listed_or_touched():
    user = User("SystemScreenTimeoutSet").open("Settings").tap("Display")
    x, y = user.find("Adaptive brightness").center
    before = user.storage.revision
    assert "Adaptive brightness" not in user.tap("Screen timeout").texts
    user.do({"action_type": "click", "x": 20, "y": y})
    assert user.find("Adaptive brightness").center == (x, y) and user.storage.revision == before


def test_recents_switch_between_apps_and_close_them():
    user = form().type("Ada", into="First name").open("Markor").key("APP_SWITCH")
    user.swipe(200, 1200, 900, 1200).tap("Contacts")
    assert "Ada" in user.texts
    user.key("APP_SWITCH").swipe(540, 1400, 540, 400).open("Contacts")
    assert "Search contacts" in user.texts
    assert "No recent items" in user.key("APP_SWITCH").tap("Clear all").key("APP_SWITCH").texts


def test_the_launcher_opens_apps_by_icon_and_by_search():
    user = User("SystemWifiTurnOn").tap("Markor")
    assert user.stage.device.foreground() == "net.gsantner.markor"
    user.do(HOME).swipe(540, 1500, 540, 500).type("exp", into="Search apps")
    assert "Markor" not in user.texts
    assert user.do({"action_type": "keyboard_enter"}).stage.device.foreground() == "com.arduia.expense"


def test_the_shade_is_another_way_to_do_a_task():
    user = User("SystemWifiTurnOn").open("Markor").swipe(540, 10, 540, 900).tap("Wi-Fi").do(BACK)
    assert user.stage.device.foreground() == "net.gsantner.markor"
    assert user.solve(1).reward == 1


def test_edge_swipes_are_back_and_home():
    user = form().swipe(5, 1200, 500, 1200)
    assert "Search contacts" in user.texts
    assert user.swipe(540, 2390, 540, 1500).stage.device.foreground() == LAUNCHER


def test_the_keyboard_covers_the_lower_screen_and_its_keys_type():
    user = User("ExpenseDeleteMultiple").open("Contacts").tap("Create contact", "First name")
    assert max(element.bounds[3] for element in user.elements) < 1650
    shift, q, delete = (80, 2080), (60, 1790), (1000, 2080)
    user.do(*({"action_type": "click", "x": x, "y": y} for x, y in (shift, q, q, q, delete)))
    assert user.find("First name").text == "Qq"


def test_typing_follows_the_cursor_and_the_selection():
    user = form().type("unheard")
    assert "unheard" not in user.texts
    user.type("da", into="First name").key("MOVE_HOME").type("A")
    assert user.find("First name").text == "Ada"
    assert user.hold("First name").tap("Select all").type("Bo").find("First name").text == "Bo"
    assert user.type("", clear=True).find("First name").text == ""
    assert user.type("+1 two 3", into="Phone").find("Phone").text == "+1  3"


def test_a_double_tap_is_two_taps():
    user = User("SystemWifiTurnOn").open("Settings").tap("Network & internet", "Internet")
    before = user.storage.revision
    user.tap("Wi-Fi", kind="double_tap")
    assert user.storage.revision == before + 2 and user.storage.get_setting("global", "wifi_on") == "0"


def test_text_that_the_font_lacks_is_kept_exactly():
    text = 'café 你好 🙂 it\'s "a"; DROP TABLE data;--'
    user = User(AndroidEnv("ContactsAddContact")).open("Contacts").tap("Create contact")
    assert text in user.type(text, into="First name").tap("Save").texts


def test_seeds_vary_the_looks_and_dark_mode_darkens():
    users = [User(AndroidEnv("SystemWifiTurnOn"), seed) for seed in range(8)]
    assert len({tuple(user.texts) for user in users}) == 8
    assert len({user.observation["screenshot"][600, 5].tobytes() for user in users}) > 3
    user = users[0].open("Settings").tap("Display")
    assert user.observation["screenshot"].mean() > 200 > 60 > user.tap("Dark theme").observation["screenshot"].mean()


def test_the_screen_follows_an_outside_write():
    user = User("MarkorCreateNote").open("Markor")
    user.storage.write("/sdcard/Documents/Markor/aaa.md", b"")
    assert "aaa.md" in user.do(WAIT).texts


@pytest.mark.parametrize("task", ["ExpenseAddSingle", "MarkorMoveNote", "SystemBrightnessMax"])
def test_a_phone_of_another_size_works(task):
    env = AndroidEnv(task, device=Phone(APPS, (720, 1600), 1.75))
    user = User(env).solve()
    assert user.reward == 1 and user.observation in env.observation_space
    assert user.observation["screenshot"].shape == (1600, 720, 3)


def test_every_pixel_is_drawn(monkeypatch):
    """Frames start as uninitialised memory, so a gap would show whatever was there before."""
    user = User("MarkorRenameNote").key("APP_SWITCH").swipe(540, 10, 540, 900).solve()
    for view in user.stage.past:
        frames = []
        for junk in (0, 255):
            monkeypatch.setattr(np, "empty", lambda shape, dtype, junk=junk: np.full(shape, junk, dtype))
            frames.append(view.draw())
        assert np.array_equal(*frames)


@pytest.mark.parametrize("task", ["ContactsAddContact", "ExpenseAddSingle"])
def test_a_text_of_many_lines_is_typed_whole_with_few_layouts(task, monkeypatch):
    user = User(task)
    while (action := user.env.solver_action()).action_type != "input_text":
        user.do(action)
    layouts, reveal = [], Phone._reveal_focus
    monkeypatch.setattr(Phone, "_reveal_focus", lambda phone: layouts.append(1) or reveal(phone))
    user.do(replace(action, text="a\n" * 4999))
    typed = "".join(user.env.stage.device.screen.fields.values())  # Each Enter has gone to the next field.
    assert user.info["error"] == "" and 4998 <= typed.count("a") <= 4999 and len(layouts) < 60  # Amount takes none.
