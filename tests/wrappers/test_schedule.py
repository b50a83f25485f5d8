"""When traps fire."""

from collections import Counter
from itertools import permutations

import pytest

from antrap_gym import AndroidEnv
from antrap_gym.catalog.installed import APPS
from antrap_gym.env.taxonomy import wrapper_class
from antrap_gym.sim.phone.phone import Phone
from antrap_wrappers import GroundingError, Loop, Mixed, StateDeadlock, VisualHallucination
from tests.helpers import TRAPS, WAIT, User, trapped

# The 99.9% points of the chi-squared distribution, by degrees of freedom. The draws are seeded, so no test is flaky.
CHI_SQUARED = {1: 10.83, 2: 13.82, 3: 16.27, 4: 18.47, 8: 26.12, 9: 27.88}


def assert_distributed(observed, shares):
    counts = Counter(observed)
    assert set(counts) == set(shares)
    expected = {value: share * counts.total() for value, share in shares.items()}
    assert sum((counts[value] - n) ** 2 / n for value, n in expected.items()) < CHI_SQUARED[len(shares) - 1]


def steps(user):
    return [event["step"] for event in user.events]


def idle(env, **options):
    user = User(env, **options)
    while not user.done:
        user.do(WAIT)
    return user


def test_the_default_schedule_is_geometric_and_ends_with_the_window():
    env = trapped("visual_hallucination", "SystemWifiTurnOn")
    fired = [tuple(steps(idle(env, draw=draw))) for draw in range(1000)]
    assert_distributed(fired, {(): 0.84**8, **{(step,): 0.16 * 0.84**step for step in range(8)}})


def test_uniform_timing_is_even_over_the_steps_of_the_clean_path_that_apply():
    path = User("ExpenseAddSingle").solve().actions
    touches = [step for step, action in enumerate(path) if action.action_type == "click"]
    env = trapped("grounding_error", timing="uniform", ensure_solvable=False)
    fired = [tuple(steps(User(env, draw=draw).solve())) for draw in range(200)]
    assert_distributed(fired, {(step,): 1 / len(touches) for step in touches})


def test_uniform_timing_draws_several_different_steps():
    env = trapped("visual_obscuration", timing="uniform", max_traps=3)
    assert all(len(set(steps(User(env, draw=draw).solve()))) == 3 for draw in range(20))


def test_a_device_that_cannot_fork_gets_unchecked_traps_in_the_first_half():
    class Unforkable(Phone):
        can_fork = False

    env = VisualHallucination(AndroidEnv("SystemWifiTurnOn", Unforkable(APPS), pixels=False), timing="uniform")
    events = [event for draw in range(100) for event in idle(env, draw=draw).events]
    assert_distributed([event["step"] for event in events], dict.fromkeys(range(5), 0.2))
    assert not any(event["certified"] for event in events)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"probability": 1, "max_traps": 99}, list(range(8))),
        ({"probability": 1, "max_traps": 99, "window": 1, "budget_factor": 1}, list(range(10))),
        ({"probability": 1, "max_traps": 2}, [0, 1]),
        ({"probability": 1, "max_traps": 0}, []),
        ({"at_step": 7}, [7]),
        ({"at_step": 8}, []),
    ],
)
def test_window_and_cap(arguments, expected):
    assert steps(idle(trapped("visual_hallucination", "SystemWifiTurnOn", **arguments))) == expected


def test_none_starts_on_the_last_observation():
    assert User(trapped("visual_hallucination", "SystemWifiTurnOn", at_step=5)).solve().events == []


def test_one_starts_in_a_step_and_none_in_a_deadlock():
    env = VisualHallucination(
        StateDeadlock(AndroidEnv("ExpenseAddSingle", pixels=False), at_step=1, steps=3), at_step=2
    )
    events = User(GroundingError(env, at_step=1)).solve().events
    assert [(event["trap"], event["step"]) for event in events] == [
        ("grounding_error", 1),
        ("visual_hallucination", 2),
        ("state_deadlock", 3),
    ]
    assert steps(User(env).solve()) == [1, 5]


def test_an_inert_trap_waits_unless_it_is_told_to_count():
    waiting, counted = (User(trapped("grounding_error", at_step=2, count_inert=flag)).solve() for flag in (False, True))
    assert steps(waiting) == [5] and waiting.actions[2].action_type == "input_text"
    assert (steps(counted), counted.events[0]["details"]) == ([2], {"inert": True})
    assert counted.observations == User("ExpenseAddSingle").solve().observations


@pytest.mark.parametrize("trap", [*TRAPS, "mixed"])
def test_with_no_trap_firing_the_episode_is_the_bare_one(trap):
    bare = User(AndroidEnv("MarkorEditNote")).solve()
    assert User(trapped(trap, "MarkorEditNote", pixels=True, probability=0)).solve().digest() == bare.digest()


@pytest.mark.parametrize("trap", TRAPS)
def test_traps_act_alike_without_pixels(trap):
    drawn, blind = (User(trapped(trap, pixels=flag, probability=0.5, max_traps=3)).solve() for flag in (True, False))
    assert drawn.events == blind.events != []
    assert [o["elements"] for o in drawn.observations] == [o["elements"] for o in blind.observations]


@pytest.mark.parametrize("first", range(len(TRAPS)))
def test_a_stack_gives_the_same_episode_in_any_order(first):
    stack = [(TRAPS[(first + gap) % 10], {"probability": chance}) for gap, chance in ((0, 0.3), (0, 0.4), (3, 0.5))]
    digests = set()
    for order in permutations(stack):
        env = AndroidEnv("ExpenseAddBackdated")
        for name, arguments in order:
            env = wrapper_class(name)(env, **arguments)
        user = User(env).solve()
        digests.add(user.digest())
    assert len(digests) == 1 and len(user.events) >= 2


def test_attempt_draw_and_trap_seed_change_the_traps_but_not_the_task():
    users = [
        User(trapped("external_interruption", at_step=0), **options) for options in ({}, {"attempt": 1}, {"draw": 1})
    ]
    users.append(User(trapped("external_interruption", at_step=0, trap_seed=1)))
    assert len({repr(user.events) for user in users}) == 4
    assert len({user.stage.instance.fingerprint for user in users}) == 1


def test_mixed_is_even_although_some_traps_apply_less_often():
    env = trapped("mixed", "ContactsAddFavorite", timing="uniform", ensure_solvable=False)
    fired = [event["trap"] for draw in range(300) for event in User(env, draw=draw).solve().events]
    assert len(fired) == 300
    assert_distributed(fired, dict.fromkeys(TRAPS, 0.1))


def test_mixed_follows_its_weights_and_draws_for_each_event():
    traps = ["visual_obscuration", Loop, {"Visual-Hallucination": {"labels": 1}}]
    env = Mixed(
        AndroidEnv("SystemWifiTurnOn", pixels=False), traps=traps, weights=[3, 0, 1], probability=1, max_traps=8
    )
    episodes = [[event["trap"] for event in idle(env, draw=draw).events] for draw in range(40)]
    assert_distributed(sum(episodes, []), {"visual_obscuration": 0.75, "visual_hallucination": 0.25})  # noqa: RUF017
    assert sum(len(set(episode)) == 2 for episode in episodes) > 25


@pytest.mark.parametrize(
    ("trap", "key", "values"),
    [
        ("external_interruption", "kind", ["permission", "center_dialog", "top_banner", "fullscreen_ad"]),
        ("visual_obscuration", "target", ["key_element", "random_element", "random_region"]),
        ("state_deadlock", "steps", [1, 2, 3, 4]),
        ("context_disruption", "key", ["HOME", "APP_SWITCH"]),
    ],
)
def test_parameters_are_drawn_evenly(trap, key, values):
    env = trapped(trap, at_step=1, ensure_solvable=False)
    drawn = [User(env, draw=draw).solve(2).events[0]["details"][key] for draw in range(160)]
    assert_distributed(drawn, dict.fromkeys(values, 1 / len(values)))
