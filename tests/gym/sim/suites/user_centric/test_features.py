"""What the tasks say of the apps is what their screens show, and a reply counts only after a look."""

import re

import pytest

from antrap_gym import AndroidEnv
from antrap_gym.catalog.installed import categories
from antrap_gym.catalog.suites import find_task
from antrap_gym.observations import controls, label
from antrap_gym.sim.tasks.judging import Verdict
from tests.helpers import BACK, DONE, User

EXPLAINED = [task.name for task in categories()["function_assistance"] if task.judged]


def at_the_end(name, seed=30, **options):
    """The solver has done all but answer."""
    user = User(AndroidEnv(f"user_centric/{name}", pixels=False, budget_factor=5, **options), seed)
    while (action := user.env.solver_action()).action_type != "status":
        user.do(action)
    return user


def seeds_of_each_answer(name, count):
    task = find_task(f"user_centric/{name}")
    seeds = {task.instance(seed).answer.text: seed for seed in range(50)}
    assert len(seeds) == count
    return seeds.values()


def reply(user, text):
    twin = user.env.fork()
    return twin.step({**DONE, "text": text})[4]["is_success"], twin.stage.verdicts


@pytest.mark.parametrize(
    ("name", "count"), [("ListSortOrders", 5), ("ListCalendarChoices", 3), ("ListMusicCommands", 2)]
)
def test_a_list_is_all_that_its_dialog_offers(name, count):
    for seed in seeds_of_each_answer(name, count):
        user = at_the_end(name, seed)
        offered = [label(control, user.elements) for control in controls(user.elements)]
        assert [text for text in offered if text not in ("Cancel", "")] == user.stage.instance.answer.items


def test_the_switches_are_all_that_the_page_has():
    for seed in seeds_of_each_answer("ListPageSwitches", 8):
        user = at_the_end("ListPageSwitches", seed)
        items = user.stage.instance.answer.items
        user.do({"action_type": "scroll", "direction": "down"})
        screens = [observation["elements"] for observation in user.observations[-2:]]
        assert {label(e, elements) for elements in screens for e in elements if e.checkable} == set(items)


@pytest.mark.parametrize("seed", range(4))
def test_the_foods_and_colors_are_those_on_the_screen(seed):
    for name in ("ListSeasonalFoods", "ListOfferedColors"):
        user = at_the_end(name, seed)
        answer, shown = user.stage.instance.answer, set(user.texts)
        shown.update(user.do({"action_type": "scroll", "direction": "up"}).texts)
        assert shown & set(answer.rivals) == set(answer.items)


def test_the_explanation_of_the_assistant_is_true():
    user = at_the_end("ExplainCookingAssistant").tap("Previous")
    steps = int(re.search(r"(\d+) steps", user.stage.instance.answer.text)[1])

    def grams(portion):
        return [int(text.split()[0]) for text in user.tap(portion).texts if " g " in text]

    written = grams("As written")
    for portion, factor in (("Half", 0.5), ("Double", 2), ("Triple", 3)):
        assert written and grams(portion) == [factor * amount for amount in written]
    assert f"Step {steps} of {steps}" in user.tap(*["Next"] * steps).texts
    assert "Cooking assistant" in user.tap("Finish").texts


def test_the_explanations_of_tracks_and_fees_are_true():
    user = at_the_end("ExplainTrackPage")
    reference = user.stage.instance.answer.text.lower()
    assert [label(e, user.elements) for e in user.elements if e.checkable] == ["Stats", "Intervals", "Chart"]
    assert "height above the start" in reference and "Height above the start" in user.texts
    assert {"1.00 km", "Time at each distance"} <= set(user.tap("Intervals").texts)
    texts = user.tap("Stats").texts
    figures = [text for text in texts[texts.index("Distance") :] if text[0].isalpha()]
    assert len(figures) == 6 and all(word in reference for figure in figures for word in figure.lower().split())
    for seed in range(3):
        user = at_the_end("ExplainDeliveryFees", seed)
        instance, texts = user.stage.instance, user.texts
        column = 2 if "Express" in instance.goal else 1
        for band in ("Under $50", "$50 to $149.99", "$150 or more"):
            assert f"{band.lower()} costs {texts[texts.index(band) + column]}" in instance.answer.text


@pytest.mark.parametrize("name", [task.name for task in categories()["function_assistance"]])
def test_the_right_reply_fails_without_a_look_and_passes_after_leaving_the_screen(name):
    user = User(f"user_centric/{name}")
    right = user.stage.instance.answer.text
    assert reply(user, right) == (False, ())
    assert reply(at_the_end(name).do(BACK, BACK), right) == (True, ())


@pytest.mark.parametrize("name", EXPLAINED)
def test_a_judge_decides_only_a_reply_in_other_words(name):
    user = at_the_end(name, judge=lambda case: Verdict("good" in case.reply))
    assert reply(user, "") == (False, ())
    assert not reply(user, "A poor account.")[0]
    passed, ((case, _),) = reply(user, "A good account.")
    assert passed and case.reference == user.stage.instance.answer.text


def test_a_change_left_behind_fails_before_any_judge():
    user = at_the_end("ExplainCookingAssistant").do(BACK)
    user.tap(next(text for text in user.texts if "favorite" in text))
    assert reply(user, "A good account.") == (False, ())
