"""Reading what the planner and the grounder say."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antrap_gym import Action
from antrap_gym.agents.clients.backends import Completion
from antrap_gym.agents.dialects.reading import UnreadableError
from antrap_gym.agents.planner.grounding import Grounding
from antrap_gym.agents.planner.plans import read_note, read_plan


def ground(coordinates, text, screen=(1080, 2400), **more):
    grounding, repairs = Grounding(coordinates=coordinates), []
    geometry = grounding.geometry(screen, grounding.sizing.fit(screen))
    return grounding.read(Completion(text, **more), geometry, repairs), repairs


@pytest.mark.parametrize(
    ("coordinates", "text"),
    [
        ("pixels", "[173,1706,373,1906]"),
        ("pixels", "(273,1806)"),
        ("pixels", "Thought: Not (5, 5).\nAction: click(start_box='<|box_start|>(273,1806)<|box_end|>')"),
        ("pixels", "click(point='<point>273 1806</point>')"),
        ("pixels", '{"action": "click_absolute", "x": 273, "y": 1806}'),
        ("grid", "[250, 750]"),
        ("grid", " 250, 750\n"),
        ("grid", "[200, 700], [300, 800]"),
        ("grid", "[[200, 700, 300, 800]]"),
        ("grid", "<|object_ref_start|>cell (1, 2)<|object_ref_end|><|box_start|>(200,700),(300,800)<|box_end|>"),
        ("grid", '```json\n[{"label": "cell (1, 2)", "bbox_2d": [200, 700, 300, 800]}]\n```'),
        ("grid", '<grounding_think>Or [1, 2]?</grounding_think><answer>{"coordinate": [250,750]}</answer>'),
        ("grid", "Or [1, 2]?</think>It is at [250, 750]."),
        ("grid_yx", '[{"box_2d": [700, 200, 800, 300], "label": "Save"}]'),
        ("grid_yx", '{"point": [750, 250]}'),
        ("grid_yx", '{"x": 250, "y": 750}'),
        ("fraction", "pyautogui.click(x=0.25, y=0.75)"),
        ("fraction", "[0.2, 0.7, 0.3, 0.8]"),
    ],
)
def test_each_way_of_giving_a_place_is_read(coordinates, text):
    assert ground(coordinates, text) == ((270, 1800), [])


def test_places_follow_the_screen_and_the_first_of_several_counts():
    assert ground("pixels", "[2408, 273]", screen=(2400, 1080)) == ((2399, 270), [])
    assert ground("grid", "[250, 750]\n[300, 800]") == ((270, 1800), ["first of several places"])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no box or point"),
        ("[200, 700, 300", "no box or point"),
        ("(200,700),(3", "no box or point"),
        ("[1, 2, 3]", "no box or point"),
        ("[(1, 2), (3, 4), (5, 6)]", "no box or point"),
        ("[200 + 50, 750]", "no box or point"),
        ("[__import__('os').getpid() % 9, 750]", "no box or point"),
        ('{"x": 200, "y": 700, "width": 100, "height": 100}', "no box or point"),
        ("<think>Perhaps [250, 750]", "no box or point"),
        ("[-1,-1]", "no such thing"),
        ("[273, 1806]", "outside the range from 0 to 1000"),
        ("[1e999, 1]", "outside"),
        ("[0.25, 0.75]", "fractions"),
        ("[200, 700, 100, 100]", "ends before it begins"),
        pytest.param("[1, " * 500_000, "longer than", id="endless"),
    ],
)
def test_what_leaves_doubt_is_no_place(text, reason):
    with pytest.raises(UnreadableError, match=reason):
        ground("grid", text)


def test_a_reply_that_was_cut_off_is_neither_acted_on_nor_kept():
    with pytest.raises(UnreadableError, match="limit on tokens"):
        ground("grid", "Perhaps [250, 750], or", cut_off=True)
    said = Completion('Action: {"action_type": "wait"}\nOr rather', cut_off=True)
    assert (read_plan(said).action.action_type, read_note(said)) == ("invalid", "")
    assert read_note(Completion("<think>Hm.</think>It\nworked \ud800")) == "It worked ?"


@pytest.mark.parametrize(
    ("call", "action", "repairs"),
    [
        ('"click", "element": "a"', Action("click", 1, 2), ()),
        ('"Tap", "element": "a", "x": 9, "y": 9', Action("click", 1, 2), ("name of the action", "coordinates ignored")),
        ('"swipe", "element": "a", "to_element": "b"', Action("swipe", 1, 2, 3, 4), ()),
        ('"scroll", "direction": "down", "element": ""', Action("scroll", direction="down"), ()),
        ('"scroll", "direction": "Up", "element": "a"', Action("scroll", 1, 2, direction="up"), ()),
        ('"input_text", "text": 12.50, "element": "a"', Action("input_text", 1, 2, text="12.50"), ("number for text",)),
        ('"navigate_back", "element": "a"', Action("navigate_back"), ()),
    ],
)
def test_a_plan_is_an_action_that_lacks_only_its_points(call, action, repairs):
    plan = read_plan(Completion(f'<think>Hm.</think>Reason: Go\non.\nAction: {{"action_type": {call}}}'))
    assert (plan.aimed([(1, 2), (3, 4)][: len(plan.targets)]), plan.reason, plan.repairs) == (action, "Go on.", repairs)


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ('"click"}', "click needs element"),
        ('"click", "x": 5, "y": 5}', "click needs element"),
        ('"input_text", "text": "a", "index": 3}', "input_text needs element"),
        ('"swipe", "element": "a"}', "needs element and to_element"),
        ('"click", "element": [5, 5]}', "must be text"),
        ('"click", "element": "the Sa', "malformed or cut off"),
        ('"click", "element": "a" * 2}', "malformed or cut off"),
        ('"scroll", "element": "a"}', "scroll needs direction"),
        ('"pinch", "element": "a"}', "unknown action_type"),
        pytest.param(f'"click", "element": "{"a" * 1001}"}}', "more than 1,000", id="long"),
    ],
)
def test_a_bad_plan_is_invalid_and_asks_nothing_of_the_grounder(call, reason):
    plan = read_plan(Completion(f'Reason: Go.\nAction: {{"action_type": {call}'))
    assert (plan.action.action_type, plan.targets) == ("invalid", ()) and reason in plan.action.text


PIECES = [*"[](),.-e \n}", "5", "999", "x=", "y=", "<point>", "</", "<think>", "</think>", "Action:", '"a"', "\ud800"]
PIECES += ['{"action_type": "click"', ', "element": ', "[5, 5]"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_gives_a_point_on_the_screen_or_a_reason(text):
    str(read_plan(Completion(text))).encode()
    try:
        (x, y), _ = ground("grid", text)
    except UnreadableError as error:
        assert str(error).encode()
    else:
        assert 0 <= x < 1080 and 0 <= y < 2400
