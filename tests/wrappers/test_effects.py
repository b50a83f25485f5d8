"""What each trap does to pixels, elements, the executed action and the history."""

from typing import get_args

import numpy as np
import pytest
from PIL import Image

from antrap_gym import Action, AndroidEnv
from antrap_gym.agents import Episode
from antrap_gym.agents.baselines import Solver
from antrap_gym.catalog.installed import APPS
from antrap_gym.data import table
from antrap_gym.devices.device import LAUNCHER
from antrap_gym.devices.overlay import Kind
from antrap_gym.observations import area, contains, control_at, controls, label
from antrap_gym.sim.phone.phone import Phone
from antrap_wrappers import GroundingError, content
from tests.helpers import BACK, DONE, HOME, WAIT, User, trapped

MODAL = ["permission", "center_dialog", "fullscreen_ad"]


def same(one, other):
    return one["elements"] == other["elements"] and np.array_equal(one["screenshot"], other["screenshot"])


def changed(one, other):
    return (one["screenshot"] != other["screenshot"]).any(axis=2)


def beside_clean(trap, steps, /, task="ExpenseAddSingle", draw=0, **arguments):
    """A trapped and a clean episode, each after that many of the solver's steps."""
    user = User(trapped(trap, task, pixels=True, **arguments), draw=draw).solve(steps)
    return user, User(AndroidEnv(task)).solve(steps)


def history(trap, **arguments):
    """The turns that an agent is left with, what it was shown, and the event."""
    episode = Episode(trapped(trap, pixels=True, **arguments), seed=30)
    shown, solver = [], Solver(episode)
    while not episode.done:
        shown.append(episode.context.observation)
        episode.advance(solver.act(episode.context))
    return episode.context.history, shown, episode.result.traps[0]


@pytest.mark.parametrize(
    "trap", ["external_interruption", "visual_obscuration", "state_deadlock", "context_disruption", "loop"]
)
def test_state_and_round_traps_stay_in_the_history_as_seen(trap):
    turns, shown, _ = history(trap, at_step=1)
    clean = User(AndroidEnv("ExpenseAddSingle")).solve().observations
    assert all(same(turn.observation, seen) for turn, seen in zip(turns, shown, strict=True))
    assert not (same(shown[1], clean[1]) and same(shown[2], clean[2]))


@pytest.mark.parametrize("trap", ["temporal_conflict", "visual_hallucination"])
def test_thinking_traps_are_seen_once_and_never_remembered(trap):
    turns, shown, _ = history(trap, at_step=4)
    clean = User(AndroidEnv("ExpenseAddSingle")).solve().observations
    assert all(same(turn.observation, true) for turn, true in zip(turns, clean, strict=False))
    assert [step for step, seen in enumerate(shown) if not same(seen, clean[step])] == [4]


@pytest.mark.parametrize("trap", ["grounding_error", "type_mismatch", "intent_deviation"])
def test_action_traps_execute_one_action_and_remember_another(trap, monkeypatch):
    performed, perform = [], Phone.perform
    monkeypatch.setattr(Phone, "perform", lambda phone, action: performed.append(action) or perform(phone, action))
    turns, _, event = history(trap, at_step=1, ensure_solvable=False)
    assert turns[1].reply.action.to_dict() == event["details"]["intended"] != event["details"]["executed"]
    assert performed[1].to_dict() == event["details"]["executed"]


def test_the_bank_has_92_popups_and_its_halves_share_no_words():
    assert [len(content.popups(kind)) for kind in get_args(Kind)] == [21, 32, 31, 8]
    train, test = (
        {
            text
            for kind in get_args(Kind)
            for p in content.popups(kind, split)
            for text in (p.title, p.message, *p.buttons)
        }
        for split in ("train", "test")
    )
    assert not train & test and all(isinstance(text, str) for text in train | test)
    assert len({frozenset(pair) for pair in table("antrap_wrappers", "data/words.yaml")["antonyms"]}) == 24


@pytest.mark.parametrize("kind", get_args(Kind))
def test_every_popup_shows_whole_and_each_of_its_buttons_closes_it(kind):
    view = User("SystemWifiTurnOn").stage.view
    for popup in content.popups(kind):
        elements = popup.over(view).elements
        assert {popup.title, popup.message, *popup.buttons} <= {element.text for element in elements}
        assert popup.dismissed_by(popup.dismissal(view.size), view.size)
        for button in controls(elements) if popup.modal else ():
            assert button.bounds[0] >= 84 and popup.dismissed_by(Action("click").at(button.center), view.size)


@pytest.mark.parametrize("kind", MODAL)
def test_a_modal_popup_swallows_all_but_its_buttons(kind):
    user, clean = beside_clean("external_interruption", 3, at_step=3, kind=kind, budget_factor=2)
    covered = user.observation
    assert changed(covered, clean.observation).mean() > 0.9 and not set(user.elements) & set(clean.elements)
    x, y = clean.find("Amount").center
    user.do(BACK, BACK, WAIT, {"action_type": "click", "x": x, "y": y}).type("stray").swipe(500, 300, 500, 10)
    assert same(user.observation, covered)
    user.do(Action("click").at(controls(user.elements)[0].center))
    assert same(user.observation, clean.observation)


def test_a_modal_popup_stays_over_other_apps():
    user = User(trapped("external_interruption", at_step=1, kind="center_dialog")).solve(1)
    covered = user.elements
    assert user.do(HOME).elements == covered and user.stage.device.foreground() == LAUNCHER


def test_the_banner_blocks_only_the_top_sixth_until_it_is_swiped_up():
    user, clean = beside_clean("external_interruption", 2, at_step=2, kind="top_banner", budget_factor=2)
    rows = changed(user.observation, clean.observation).any(axis=1)
    assert rows[:400].all() and not rows[400:].any()
    assert "Save" not in user.texts and "Amount" in user.texts
    user.do(Action("click").at(clean.find("Navigate up").center)).swipe(500, 100, 500, 390).swipe(500, 900, 500, 10)
    assert user.type("7", into="Amount").find("Amount").text == "7" and "Save" not in user.texts
    assert "Save" in user.swipe(500, 300, 500, 100).texts


@pytest.mark.parametrize("target", ["key_element", "random_element", "random_region"])
def test_obscuration_alters_one_region_for_one_step(target):
    for draw in range(4):
        user, clean = beside_clean("visual_obscuration", 1, draw=draw, at_step=1, target=target)
        left, top, right, bottom = region = tuple(user.events[0]["details"]["region"])
        difference = changed(user.observation, clean.observation)
        assert 0 < difference.sum() == difference[top:bottom, left:right].sum()
        lost = [true for seen, true in zip(user.elements, clean.elements, strict=True) if seen != true]
        assert lost and all(contains(region, element.center) for element in lost)
        assert len(user.texts) < len(clean.texts)
        if target == "random_region":
            assert 0.099 < area(region) / (1080 * 2400) < 0.301
        else:
            assert region in [
                e.bounds for e in (controls(clean.elements) if target == "key_element" else clean.elements)
            ]
        assert same(user.solve(1).observation, clean.solve(1).observation)


@pytest.mark.parametrize(("step", "lag", "source"), [(1, 3, 0), (2, 3, 0), (5, 3, 2), (5, 1, 4)])
def test_temporal_conflict_shows_an_earlier_observation(step, lag, source):
    user, clean = beside_clean("temporal_conflict", step, at_step=step, lag=lag)
    assert same(user.observation, clean.observations[source])
    assert same(user.info["history_observation"], clean.observation)
    assert "history_observation" not in user.solve(1).info


def test_temporal_conflict_waits_for_a_difference_and_an_index_means_the_stale_element():
    user = User(trapped("temporal_conflict", at_step=0)).do(WAIT, WAIT)
    assert user.events == []
    stale = user.open("Settings").find("Markor").center
    truth = User("ExpenseAddSingle").open("Settings").do(Action("click").at(stale))
    assert user.tap("Markor").elements == truth.elements


def test_temporal_conflict_draws_from_a_pool(tmp_path):
    Image.new("L", (30, 50), 77).save(tmp_path / "screen.PNG")
    user = User(trapped("temporal_conflict", pixels=True, at_step=0, pool=tmp_path))
    assert user.elements == () and user.observation["screenshot"].shape == (2400, 1080, 3)
    assert (user.observation["screenshot"] == 77).all()
    user, clean = beside_clean("temporal_conflict", 1, at_step=1, pool="apps")
    assert user.elements and "Expense" not in user.events[0]["details"]["task"]
    assert changed(user.observation, clean.observation).any()


def test_hallucination_relabels_each_text_within_its_box():
    user, clean = beside_clean("visual_hallucination", 4, at_step=4)
    difference = changed(user.observation, clean.observation)
    for seen, true in zip(user.elements, clean.elements, strict=True):
        left, top, right, bottom = true.bounds
        if true.text:
            assert seen.text == "Delete" if true.text == "Save" else sorted(seen.text) == sorted(true.text)
            assert seen.text != true.text and difference[top:bottom, left:right].any()
            box = user.observation["screenshot"][top:bottom, left:right]
            assert box.max() - box.min() > 150, "the new text is drawn, in a contrasting colour"
        if true.text or true.editable:
            difference[top:bottom, left:right] = False
    assert not difference.any()


def test_hallucination_can_be_limited():
    user, clean = beside_clean("visual_hallucination", 1, at_step=1, labels=2)
    assert len(set(user.elements) - set(clean.elements)) == 2


def executed(env, action, draws=60, steps=0):
    users = [User(env, draw=draw).solve(steps).do(action) for draw in range(draws)]
    return [user.events[0]["details"] for user in users]


@pytest.mark.parametrize("kind", ["click", "long_press", "double_tap", "swipe"])
def test_grounding_error_moves_each_axis_by_20_to_50(kind):
    env = trapped("grounding_error", at_step=0, ensure_solvable=False)
    actions = [details["executed"] for details in executed(env, Action(kind, x=500, y=900, x2=7, y2=8))]
    offsets = np.array([(action["x"] - 500, action["y"] - 900) for action in actions])
    assert 20 <= abs(offsets).min() < 23 and 47 < abs(offsets).max() <= 50
    assert len({tuple(signs) for signs in np.sign(offsets)}) == 4
    assert {(a["action_type"], a.get("x2")) for a in actions} == {(kind, 7 if kind == "swipe" else None)}


def test_grounding_error_stays_on_the_screen_scales_with_it_and_says_if_it_left():
    env = GroundingError(AndroidEnv("ExpenseAddSingle", Phone(APPS, (540, 1200), 1.3125), False), at_step=0, offset=40)
    points = {(d["executed"]["x"], d["executed"]["y"]) for d in executed(env, Action("click", x=539, y=600), 20)}
    assert points == {(539, 580), (539, 620), (519, 580), (519, 620)}
    for offset, left in ((20, False), (200, True)):
        user = User(trapped("grounding_error", at_step=1, offset=offset)).solve(2)
        assert user.events[0]["details"]["left_target"] is left and ("New expense" in user.texts) is not left


def test_type_mismatch_changes_the_kind_or_reverses():
    env = trapped("type_mismatch", at_step=0, ensure_solvable=False)
    for kind in (touches := {"click", "long_press", "double_tap"}):
        actions = [details["executed"] for details in executed(env, Action(kind, x=5, y=900), 12)]
        assert {action["action_type"] for action in actions} == touches - {kind}
    user = User(env).swipe(540, 1500, 541, 500)
    assert user.events[0]["details"]["executed"] == {"action_type": "swipe", "x": 541, "y": 500, "x2": 540, "y2": 1500}
    assert "Airplane mode" in user.texts, "the shade opened, not the app drawer"


def test_intent_deviation_prefers_the_opposite_then_the_near():
    user = User(trapped("intent_deviation", "MarkorCreateNote", at_step=3)).solve(2).do(WAIT).tap("OK")
    assert (user.events[0]["details"]["choice"], user.events[0]["details"]["label"]) == ("opposite", "Cancel")
    assert "OK" not in user.texts
    form = User("ExpenseAddSingle").solve(2)
    aim, env = form.find("Food").center, trapped("intent_deviation", at_step=2, ensure_solvable=False)
    for details in executed(env, Action("click").at(aim), 12, steps=2):
        point = details["executed"]["x"], details["executed"]["y"]
        assert details["choice"] == "nearby" and np.hypot(*np.subtract(point, aim)) <= 0.35 * 1080
        assert label(control_at(form.elements, point), form.elements) == details["label"] != "Food"


def test_intent_deviation_types_something_else_but_only_into_a_field():
    for step, field in ((2, "Name"), (3, "Amount")):
        user = User(trapped("intent_deviation", at_step=step)).solve(step + 1)
        assert user.find(field).text == user.events[0]["details"]["executed"]["text"] != user.actions[step].text
    assert User(trapped("intent_deviation", at_step=0)).type("nowhere").events == []


def test_deadlock_drops_k_actions_and_repeats_the_observation():
    user, clean = beside_clean("state_deadlock", 2, at_step=2, steps=3)
    for _ in range(3):
        assert same(user.solve(1).observation, clean.observation)
    assert same(user.solve(1).observation, clean.solve(1).observation)
    assert user.solve().info["step"] == clean.solve().info["step"] + 3 and len(user.events) == 1


def test_deadlock_lets_answer_and_status_through():
    claim = User("SystemScreenTimeoutQuery").solve().actions[-1]
    user = User(trapped("state_deadlock", "SystemScreenTimeoutQuery", at_step=2, steps=5)).solve(2)
    assert user.do(HOME, Action("answer", text=claim.text), DONE).reward == 1 and user.events


@pytest.mark.parametrize("key", ["HOME", "APP_SWITCH"])
def test_context_disruption_is_that_key_before_the_capture(key):
    user, clean = beside_clean("context_disruption", 3, at_step=3, key=key)
    assert same(user.observation, clean.key(key).observation)
    assert user.open("Pro Expense").find("Name").text == user.actions[2].text


@pytest.mark.parametrize(("arguments", "backs"), [({}, [2, 4, 6]), ({"interval": 3, "repeats": 2}, [2, 5])])
def test_loop_is_back_before_every_second_capture(arguments, backs):
    user = User(trapped("loop", "ExpenseAddMultiple", pixels=True, at_step=2, **arguments)).solve(9)
    by_hand = User(AndroidEnv("ExpenseAddMultiple"))
    for step, action in enumerate(user.actions, 1):
        by_hand.do(action, *[BACK] * (step in backs))
        assert same(by_hand.observation, user.observations[step])
    assert [(event["step"], event["details"]["repeated_at"]) for event in user.events] == [(2, backs[1:])]
