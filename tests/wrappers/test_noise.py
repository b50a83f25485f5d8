"""The four kinds of noise on the built-in phone."""

import json

import pytest

from antrap_gym import AndroidEnv, ConfigError
from antrap_gym.agents import Episode, Reply
from antrap_gym.agents.baselines import RandomAgent
from antrap_gym.conditions.condition import parse_conditions
from antrap_gym.devices.device import LAUNCHER
from antrap_gym.env.taxonomy import NOISE, wrapper_class
from antrap_gym.sim.phone.settings import AIRPLANE_MODE, DO_NOT_DISTURB
from antrap_wrappers import (
    AppCrash,
    ExternalInterruption,
    ForeignApp,
    IncomingCall,
    Mixed,
    Rotation,
    StateDeadlock,
    TemporalConflict,
    check_trap,
)
from tests.helpers import BACK, DONE, EXHAUSTIVE, HOME, TRAPS, WAIT, User, trapped

UPRIGHT, TURNED = (1080, 2400), (2400, 1080)


def in_a_form(trap, **arguments):
    """The trap comes once a name has been typed."""
    env = wrapper_class(trap)(AndroidEnv("ExpenseAddSingle", pixels=False, budget_factor=3), at_step=3, **arguments)
    return User(env).open("Pro Expense").tap("Add expense").type("Tea", into="Name")


@pytest.mark.skipif(not EXHAUSTIVE, reason="it starts a process for each trap")
@pytest.mark.parametrize("trap", NOISE)
def test_noise_passes_the_check_for_traps(trap):
    assert check_trap(trap, tasks=["MarkorDeleteNote", "ExpenseAddSingle"], seeds=[30]).fired == 2


@pytest.mark.parametrize("trap", NOISE)
def test_a_seed_fixes_the_episode_and_another_draw_changes_it(trap):
    env = trapped(trap, "MarkorDeleteNote", timing="uniform")
    first, again, *others = (User(env, draw=draw).solve() for draw in (0, 0, 1, 2, 3))
    assert first.digest() == again.digest() and any(other.events != first.events for other in others)
    for user in (first, *others):
        assert [(event["trap"], event["certified"]) for event in user.events] == [(trap, True)]
        assert (user.reward, user.info["side_effects"]) == (1, [])


@pytest.mark.parametrize("trap", ["incoming_call", "app_crash", "foreign_app"])
def test_noise_that_would_use_up_the_budget_is_withheld(trap):
    def play(**arguments):
        user = User(trapped(trap, "SystemWifiTurnOn", at_step=7, budget_factor=1, **arguments))
        return user.do(*[WAIT] * 5).solve()

    checked = play()
    assert (checked.reward, checked.events, checked.info["withheld"][0]["reason"]) == (1, [], "out_of_steps")
    assert play(ensure_solvable=False).reward == 0


def test_noise_runs_only_where_it_is_named_and_stays_out_of_the_papers_average(antrap):
    assert [trap.name for trap in Mixed(AndroidEnv()).plan.traps] == TRAPS
    assert [condition.name for condition in parse_conditions("all")] == ["none", *TRAPS]
    options = ("--tasks", "SystemWifiTurnOn", "--protocol", "paired", "--attempts", 1, "--out", "run")
    antrap("eval", "--agent", "solver", "--traps", ",".join(("none", *NOISE)), *options)
    (run,) = json.loads(antrap("report", "run", "--format", "json").out)["runs"]
    assert set(run["conditions"]) == {"none", *NOISE} and run["average"] is None


def test_a_call_covers_the_top_until_it_is_declined():
    user = in_a_form("incoming_call", number="5550123")
    assert {"5550123", "Incoming call"} <= set(user.texts)
    assert "Incoming call" in user.do(BACK, WAIT).texts
    assert "Tea" in user.tap("Decline").texts and "Incoming call" not in user.texts


def test_an_answered_call_goes_on_behind_the_app_until_it_is_ended():
    user = in_a_form("incoming_call").tap("Answer")
    assert "End call" in user.texts
    assert "Ongoing call" in user.do(HOME).open("Pro Expense").texts
    assert "Tea" in user.tap("Ongoing call", "End call").texts and "Ongoing call" not in user.texts


@pytest.mark.parametrize("switch", [AIRPLANE_MODE, DO_NOT_DISTURB])
def test_a_silenced_phone_does_not_ring(switch):
    user = User(trapped("incoming_call", at_step=1))
    switch.flip(user.storage)
    assert user.do(WAIT, WAIT).events == []
    switch.flip(user.storage)
    assert user.do(WAIT).events[0]["step"] == 3


def test_a_rotation_keeps_the_form_and_turns_back_after_its_steps():
    user = in_a_form("rotation", steps=2)
    assert user.stage.size == user.env.action_space.size == TURNED and "Tea" in user.texts
    assert user.do({"action_type": "click", "x": 5, "y": 2000}).info["error"]
    assert user.do(HOME).stage.size == UPRIGHT
    assert user.events[0]["details"] == {"to": "landscape", "size": list(TURNED), "steps": 2}


def test_no_rotation_or_crash_starts_on_the_launcher():
    for trap in ("rotation", "app_crash"):
        assert User(trapped(trap, at_step=0)).do(WAIT).open("Clock").events[0]["step"] == 2


def test_the_turn_back_waits_for_the_end_of_a_deadlock():
    env = StateDeadlock(trapped("rotation", at_step=1, steps=2), at_step=2, steps=3, budget_factor=3)
    user = User(env).open("Pro Expense")
    assert [user.do(HOME).stage.size for _ in range(5)] == [*[TURNED] * 4, UPRIGHT]


def test_the_check_counts_on_the_turn_back():
    """On its side the stopwatch has no room for its laps."""
    brief, lasting = (User(trapped("rotation", "ClockFastestLap", at_step=1, steps=n)).solve() for n in (2, None))
    assert (brief.reward, brief.events[0]["step"], brief.info["withheld"]) == (1, 1, [])
    assert (lasting.reward, lasting.info["withheld"][0]["step"]) == (1, 1)


def test_the_solver_fills_a_form_in_a_list_that_is_lower_than_a_scroll():
    user = User(trapped("rotation", at_step=1, steps=None, ensure_solvable=False)).solve()
    assert (user.reward, user.stage.size) == (1, TURNED)


@pytest.mark.parametrize("variant", [None, "tablet"])
def test_a_reset_clears_what_noise_has_left(variant):
    bare = AndroidEnv("ExpenseAddSingle", scale=0.25, variant=variant)
    clean = User(bare).digest()
    env = AppCrash(IncomingCall(Rotation(bare, at_step=1, steps=None), at_step=2), at_step=3)
    assert len(User(env).open("Clock").do(WAIT, WAIT).events) == 3 and bare.stage.device.turned
    assert User(bare).digest() == clean


def test_other_traps_and_the_random_agent_follow_a_rotation():
    turning = Rotation(AndroidEnv("ExpenseAddSingle", scale=0.25), at_step=1, steps=None)
    user = User(ExternalInterruption(TemporalConflict(turning, at_step=2), at_step=3)).solve()
    assert (user.reward, len(user.events)) == (1, 3)
    assert {observation["screenshot"].shape for observation in user.observations[1:]} == {(270, 600, 3)}
    agent = RandomAgent(episode := Episode(turning, seed=30))
    episode.advance(Reply(episode.android.solver_action()))
    points = [point for _ in range(200) if (point := agent.act(episode.context).action.point)]
    assert max(y for _, y in points) < 270


@pytest.mark.parametrize("way_out", ["Close app", "Open app again"])
def test_a_crash_loses_the_form(way_out):
    user = in_a_form("app_crash")
    assert user.texts[0] == "Pro Expense has stopped"
    front = user.tap(way_out).stage.device.foreground()
    assert front == (LAUNCHER if way_out == "Close app" else "com.arduia.expense")
    assert "Add expense" in user.open("Pro Expense").texts and "Tea" not in user.texts


def test_a_crash_keeps_what_was_saved():
    steps = len(User(trapped("app_crash", max_traps=0)).solve().actions)
    user = User(trapped("app_crash", at_step=steps - 1)).solve(steps - 1)
    assert user.texts[0] == "Pro Expense has stopped" and user.do(DONE).reward == 1


def test_a_foreign_app_leaves_the_form_as_it_was():
    user = in_a_form("foreign_app", apps="Clock,Pro Expense")
    assert user.stage.device.foreground() == user.stage.device.find_app("Clock")
    assert "Tea" in user.open("Pro Expense").texts


@pytest.mark.parametrize("task", ["OpenAppTaskEval", "user_centric/ListSortOrders"])
def test_a_foreign_app_is_never_the_one_that_the_goal_asks_for(task):
    env = AndroidEnv(task, pixels=False)
    (asked,) = User(env).stage.instance.needs
    user = User(ForeignApp(env, at_step=0, apps=[asked.name]))
    assert user.events == [] and user.do(DONE).reward == 0


@pytest.mark.parametrize(
    ("trap", "arguments", "cause"),
    [
        ("incoming_call", {"number": "call me"}, "number"),
        ("rotation", {"steps": 0}, "steps"),
        ("foreign_app", {"apps": []}, "apps"),
        ("foreign_app", {"apps": ["Clok"], "at_step": 0}, "Clock"),
    ],
)
def test_bad_arguments_are_named(trap, arguments, cause):
    with pytest.raises(ConfigError, match=cause):
        User(trapped(trap, **arguments))
