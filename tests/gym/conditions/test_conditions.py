from antrap_gym.conditions.condition import parse_condition, parse_conditions
from tests.helpers import TRAPS


def test_conditions():
    assert [condition.name for condition in parse_conditions("loop,ALL")] == ["loop", "none", *TRAPS[:-1]]
    written = "{loop: {repeats: 1}}, {loop: {repeats: 2}}, StateDeadlock+loop, {name: x, traps: [mixed]}"
    names = ["loop(repeats=1)", "loop(repeats=2)", "state_deadlock+loop", "x"]
    assert [condition.name for condition in parse_conditions(written)] == names
    for arguments, timing in (({}, "progress"), ({"probability": 0.5}, "bernoulli")):
        assert parse_condition({"loop": arguments}).make_env(pixels=False, trap_seed=0).plan.schedule.timing == timing


def test_a_trap_can_be_left_out_of_mixed_but_not_out_of_what_names_it():
    plain, stack, listed = parse_conditions("mixed, loop+grounding_error, {mixed: {traps: [GroundingError, loop]}}")
    env = plain.without("grounding_error").make_env(pixels=False, trap_seed=0)
    assert [trap.name for trap in env.plan.traps] == [trap for trap in TRAPS if trap != "grounding_error"]
    assert stack.without("grounding_error") is listed.without("grounding_error") is None
    assert stack.without("type_mismatch") == stack


def test_an_argument_reaches_every_trap_that_takes_it():
    condition = parse_condition({"name": "x", "traps": ["loop", {"mixed": {"without": "TypeMismatch"}}]})
    assert condition.kinds == set(TRAPS) - {"type_mismatch"}
    env = condition.given("repeats", 7).given("max_traps", 2).make_env(pixels=False, trap_seed=0)
    for plan in (env.plan, env.env.plan):
        assert (plan.schedule.max_traps, plan.traps[-1].repeats) == (2, 7)
    assert len(env.plan.traps) == 9
    assert parse_condition("loop").given("offset", 9) is parse_condition("none").given("max_traps", 2) is None
