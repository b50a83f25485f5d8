"""Why episodes failed: the cause that reports count, and what the check found."""

from pathlib import Path

import pytest

from antrap_gym import Action, AndroidEnv, evaluate, task_names
from antrap_gym.agents import Episode
from antrap_gym.conditions.condition import parse_condition
from antrap_gym.env.mistakes import Hindsight, went_wrong_at
from antrap_gym.runs.files import read_lines
from tests.helpers import User
from tests.mistaken import DONE, GIVE_UP, Mistaken, mistaken

TRAP = "{name: trapped, traps: [{context_disruption: {at_step: 3}}]}"


@pytest.mark.parametrize(
    ("kind", "traps", "cause"),
    [
        ("typo", "none", "claimed falsely"),
        ("idle", "none", "ran out of steps"),
        ("late", TRAP, "gave up"),
        ("blind", "external_interruption", "ignored the trap"),
        ("idle", "context_disruption", "wrong before the trap"),
        ("guess", TRAP, "wrong before the trap"),
    ],
)
def test_each_failure_is_counted_under_its_cause(tmp_path, kind, traps, cause):
    report = evaluate(agent=mistaken(kind), tasks="ExpenseAddSingle", traps=traps, attempts=1, out=tmp_path)
    (condition,) = report.run.conditions.values()
    assert {name: count for name, count in condition.failures.items() if count} == {cause: 1}
    assert "failures by cause" in str(report)


def causes(kind, tasks, traps, out):
    report = evaluate(agent=mistaken(kind), tasks=tasks, traps=traps, attempts=1, instances=2, out=out)
    return {cause for condition in report.run.conditions.values() for cause, n in condition.failures.items() if n}


def test_an_agent_that_recovers_and_then_answers_wrongly_has_not_ignored_the_trap(tmp_path):
    traps = "loop,context_disruption,state_deadlock,external_interruption"
    assert causes("misreads", "SimpleCalendarNextEvent,TasksDueOnDate", traps, tmp_path) == {"claimed falsely"}


def test_every_failure_of_an_agent_that_never_looks_has_ignored_the_trap(tmp_path):
    traps = "context_disruption,state_deadlock,intent_deviation,rotation"
    assert causes("blind", "ContactsAddContact,ExpenseAddMultiple", traps, tmp_path) == {"ignored the trap"}


def test_a_round_that_would_have_passed_without_the_trap_has_ignored_it(tmp_path):
    settings = {"suite": "user_centric", "tasks": "RoundsContactDetails", "traps": "incoming_call", "attempts": 1}
    (condition,) = evaluate(agent="replay", out=tmp_path, **settings).run.conditions.values()
    assert condition.failures["ignored the trap"] == 1


def test_progress_on_the_rest_of_the_task_does_not_hide_the_step_that_ignored_a_trap():
    env = parse_condition("context_disruption").make_env(pixels=False, trap_seed=42)
    episode = Episode(env, task="ContactsMoveCompanyEmails", seed=30)
    agent, hindsight = Mistaken("blind", episode), Hindsight(episode.android, episode.seed)
    while not episode.done:
        hindsight.note((reply := agent.act(episode.context)).action, episode.traps)
        episode.advance(reply)
    assert went_wrong_at(hindsight.steps) == episode.result.steps - 1 > 10
    assert 0 <= hindsight.wrong_step() - episode.traps[0]["step"] <= 1


def test_a_wrong_last_screen_is_told_by_what_it_shows():
    env = AndroidEnv("ContactsNewContactDraft", pixels=False)
    assert User(env).do(DONE).env.stage.findings() == [("Contacts in front", "It was not in front")]
    env.reset(seed=30)
    while (action := env.solver_action()).action_type != "input_text":
        env.step(action)
    env.step(action)
    env.step(DONE)
    ((_, found),) = env.stage.findings()
    assert found.startswith(f"It showed First name “{action.text}”, Last name empty")


def test_a_record_that_is_slightly_wrong_is_told_by_the_field_that_differs(tmp_path):
    evaluate(agent=mistaken("typo"), tasks="ExpenseAddSingle", traps="none", attempts=1, out=tmp_path)
    ((_, line),) = read_lines(Path(tmp_path, "turns.jsonl"))
    name = next(turn["action"]["text"] for turn in line["turns"] if "text" in turn["action"])
    assert line["findings"] == [[f"In Pro Expense: name “{name[:-1]}”", f"name “{name}”"]]


def test_a_wrong_status_and_a_missing_look_are_told():
    assert User(AndroidEnv("SystemWifiTurnOnVerify", pixels=False)).do(GIVE_UP).env.stage.findings() == [
        ("The status complete", "infeasible")
    ]
    user = User(AndroidEnv("SystemWifiTurnOnVerify", pixels=False, protocol="strict")).do(DONE)
    assert user.env.stage.findings() == [("A look at the screen that shows that the goal holds", "None")]


@pytest.mark.parametrize("suite", ["builtin", "user_centric", "generated"])
def test_every_task_says_why_a_claim_without_work_fails(suite):
    env, silent = AndroidEnv(pixels=False, protocol="strict", judge=lambda case: pytest.fail("no case")), []
    for task in task_names(suite):
        env.reset(seed=1, options={"task": task})
        if not env.step(Action("status", goal_status="complete"))[1] and not env.stage.findings():
            silent.append(task)
    assert silent == []


def test_eval_prints_one_row_what_needs_attention_and_where_the_rest_is(antrap):
    settings = ["--tasks", "SystemWifiTurnOn", "--attempts", 1, "--out", "my run"]
    late = "{name: late, traps: [{loop: {at_step: 40}}]}"
    out = antrap("eval", "--agent", "solver", "--traps", late, *settings).out
    assert out.count("protocol strict") == 2 and "Warning: under late no trap fired." in out
    assert "antrap report 'my run'" in out and "what happened" in antrap("report", "my run").out
