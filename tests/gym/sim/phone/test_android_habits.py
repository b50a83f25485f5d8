"""What a person expects of Android's forms and pickers."""

from datetime import date

from antrap_gym import Action, AndroidEnv
from tests.helpers import User

ENTER, BACK = Action("keyboard_enter"), Action("navigate_back")


def in_app(task, app):
    return User(AndroidEnv(task, pixels=False, budget_factor=10)).open(app)


def focused(user):
    return next(element for element in user.elements if element.focused)


def typing(text):
    return Action("input_text", text=text)


def test_enter_goes_through_a_forms_fields():
    user = in_app("ContactsAddContact", "Contacts").tap("Create contact").tap("First name")
    assert focused(user.do(typing("Ann")).do(ENTER)).description == "Last name"
    user.do(typing("Lee\nAcme"))
    assert [element.text for element in user.elements if element.editable][:3] == ["Ann", "Lee", "Acme"]


def test_a_double_tap_selects_a_word():
    user = in_app("ContactsAddContact", "Contacts").tap("Create contact").tap("First name").do(typing("Annabel Marie"))
    left, top, _, bottom = focused(user).bounds
    user.do(Action("double_tap", x=left + 100, y=(top + bottom) // 2)).do(typing("Jo"))
    assert focused(user).text == "Jo Marie"


def solved_until(task, label):
    user = User(AndroidEnv(task, pixels=False, budget_factor=10))
    while not any(label in (element.text, element.description) for element in user.elements):
        user.do(user.env.solver_action())
    return user


def test_the_chosen_day_outlives_a_look_at_another_month():
    user = solved_until("ExpenseAddSingle", "Save")
    user.env.stage.device.screen.ask_date("date", date(2023, 10, 15))
    user.do(Action("wait"))
    user.tap("17").tap("Next month")
    assert not any(element.checked for element in user.elements)
    assert [element.text for element in user.tap("Previous month").elements if element.checked] == ["17"]


def test_a_drag_on_the_dial_sets_the_time():
    user = solved_until("SimpleCalendarAddOneEvent", "3 hours")
    start, (x, y) = user.find("0 hours").center, user.find("3 hours").center
    user.do(Action("swipe", *start, x + 20, y + 20))
    assert user.env.stage.device.screen.picked_time.hour == 3


def test_leaving_a_filled_recipe_asks_first_and_the_solver_gets_out():
    user = in_app("RecipeDeleteSingleRecipe", "Broccoli").tap("New recipe").do(BACK)
    assert "Discard" not in user.texts
    user.tap("New recipe").tap("Source").do(typing("A book")).do(BACK).do(BACK)
    assert "Discard your changes?" in user.texts and user.solve().reward == 1
