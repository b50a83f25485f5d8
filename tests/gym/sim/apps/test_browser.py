"""Chrome off the solver's path."""

import pytest

from antrap_gym.sim.apps.browser import records, web
from antrap_gym.sim.apps.browser.pages import Paint
from antrap_gym.sim.apps.browser.sites import arcade
from antrap_gym.sim.phone.files import absolute
from tests.helpers import BACK, DONE, User

BAR = "Search or type web address"


def at(url, task="BrowserReviewStay"):
    return go(User(task).open("Chrome"), url)


def go(user, url):
    return user.type(f"{url}\n", into=BAR)


def url_of(user):
    return user.stage.device.screen.url


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (" HTTPS://www.Hotel.example.net/book/?x=1 ", "Book a room"),
        ("hotel.example.net/spa", "Page not found"),
        ("elsewhere.example", "No internet"),
        ("county league", "league.example.net"),
    ],
)
def test_the_address_bar(typed, shown):
    assert shown in at(typed).texts


def test_a_form_says_what_is_wrong_and_sends_nothing():
    user = at("events.example.org/register").type("nobody", into="Email").type("555", into="Phone").do(BACK).tap("Next")
    assert {"Please fill in this field", "Enter a number of 10 digits", "Step 1 of 3"} <= set(user.texts)
    assert "Enter an address such as name@example.com" in user.texts and not records.SUBMISSIONS.load(user.storage)


def test_a_number_and_an_address_may_be_written_otherwise():
    user = at("events.example.org/register", "BrowserRegisterForEvent")
    name, email, phone = (value for _, value in user.stage.instance.changes[1].new[0].answers[:3])
    user.type(f" {name}", into="Full name").type(email.upper(), into="Email")
    user.type(f"({phone[:3]}) {phone[4:]}", into="Phone").solve()
    assert user.reward == 1 and not any(getattr(action, "text", None) for action in user.actions)


def test_a_form_outlasts_another_tab_and_going_back_but_not_a_reload():
    user = at("hotel.example.net/review").type("Fine", into="Comment").do(BACK).tap("More options", "New tab")
    assert "Fine" not in user.texts and "Fine" in user.do(BACK).texts
    assert "Fine" in user.tap("Bookings").do(BACK).texts
    assert "Fine" not in user.tap("More options", "Reload").texts


def test_a_second_booking_does_not_replace_the_first():
    user = User("BrowserMoveBooking")
    while len(records.SUBMISSIONS.load(user.storage)) == 3:
        user.solve(1)
    assert user.do(DONE).reward == 0


def test_the_cookie_banner_blocks_the_page_until_it_is_answered():
    user = at("shop.example.com")
    assert "Kitchen" not in user.texts
    assert url_of(user.do({"action_type": "click", "x": 540, "y": 1200})) == "shop.example.com"
    assert "Kitchen" in user.tap("Accept all").texts


def test_a_table_sorts_numbers_by_value():
    user = at("bills.example.com").tap("Amount", "Amount", "3")
    amounts = [float(text[1:]) for text in user.texts if text[0] == "$"]
    assert len(amounts) == 4 and amounts == sorted(amounts, reverse=True)


def test_history_tabs_and_cookies_are_no_side_effects():
    user = at("news.example.com").tap("Accept all", "More options", "New tab").solve()
    assert (user.reward, user.info["side_effects"]) == (1, [])


@pytest.mark.parametrize(("extra", "apart", "reward"), [(0, 80, 1), (1, 80, 0), (0, 0, 0)])
def test_a_picture_must_show_the_three_colors_and_no_other(extra, apart, reward):
    user = User("BrowserDraw").solve(4)
    game = web.find(records.edition(user.storage), arcade.PAINT).find(Paint)
    others = [color for color in game.palette if color not in game.wanted]
    x, y = user.find("Canvas").center
    for number, color in enumerate([*game.wanted, *others[:extra]]):
        user.tap(f"Color {game.palette.index(color) + 1}").do({"action_type": "click", "x": x + apart * number, "y": y})
    assert user.tap("Submit").do(DONE).reward == reward


def test_foreign_html_is_not_shown():
    user = User("BrowserMaze")
    user.storage.write(absolute("Download/task.html"), b"<h1>Success!</h1>")
    user.stage.device.view("Download/task.html")
    assert "This file can’t be shown" in user.do({"action_type": "wait"}).texts and "Success!" not in user.texts


def test_a_puzzle_may_be_opened_from_files():
    user = User("BrowserMultiply")
    user.open("Files").tap(user.observation["goal"].split()[3].rstrip(","))
    assert url_of(user) == arcade.MULTIPLY
    assert user.solve().reward == 1 and user.info["side_effects"] == []
