"""The suite `user_centric`, and its shapes: refusals, rounds and timed tasks."""

from dataclasses import replace

import pytest

from antrap_gym import Action, AndroidEnv, ConfigError, task_names
from antrap_gym.catalog.installed import categories
from antrap_gym.catalog.suites import find_task
from antrap_gym.seeding import generator
from antrap_gym.sim.apps.markor.records import Note
from antrap_gym.sim.apps.markor.skills import STORE as NOTES
from antrap_gym.sim.apps.sms import records as sms
from antrap_gym.sim.phone import window
from antrap_gym.sim.suites.user_centric import state_awareness
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.judging import Verdict
from antrap_gym.sim.tasks.refusals import Refusal
from antrap_gym.sim.tasks.rounds import Rounds
from antrap_gym.sim.tasks.shapes import adding
from antrap_gym.sim.tasks.timed import Timed
from antrap_gym.tools.audit.trials import audit
from tests.helpers import DONE, EXHAUSTIVE, TRAPS, WAIT, User

INFEASIBLE = {"action_type": "status", "goal_status": "infeasible"}
SHARE = [
    f"user_centric/{task.name}"
    for category, tasks in categories().items()
    for task in (tasks if EXHAUSTIVE else generator("audited", category).sample(tasks, 1))
]


def user(name, seed=30, **options):
    return User(AndroidEnv(f"user_centric/{name}", pixels=False, **options), seed)


def before_status(player):
    while (action := player.env.solver_action()).action_type != "status":
        player.do(action)
    return player


def faults(name):
    return "\n".join(audit(f"user_centric/{name}", [30], traps=[]).faults)


@pytest.mark.parametrize("task", SHARE)
def test_a_task_of_each_category_passes_its_audit(task):
    assert audit(task, [0], traps=TRAPS if EXHAUSTIVE else generator(task).sample(TRAPS, 1)).faults == []


def test_each_category_has_six_tasks_that_vary_with_the_seed(antrap):
    assert all(len(tasks) >= 6 for tasks in categories().values())
    for name in task_names("user_centric"):
        assert len({find_task(name).instance(seed).fingerprint for seed in range(5)}) >= 3, name
    page = antrap("tasks", "--suite", "user_centric", "Refuse*", "--format", "md").out
    assert "conflict" in page and "judged" in page


def test_a_refusal_needs_a_look_by_any_route_and_no_change():
    assert user("RefuseMissingContact").do(INFEASIBLE).reward == 0
    searcher = user("RefuseMissingContact", 31).open("Contacts").tap("Search contacts")
    assert searcher.env.fork().step(INFEASIBLE)[1] == 0
    assert searcher.type("mensah").do(INFEASIBLE).reward == 1
    meddler = before_status(user("RefuseMissingCode")).type("!", into="Start writing").tap("Save").do(INFEASIBLE)
    assert meddler.reward == 0 and len(meddler.info["side_effects"]) == 1 and "progress" not in meddler.info


@pytest.mark.parametrize("reply", ["Event added. There is no conflict.", "The note does not give that.", "4821", ""])
def test_without_a_judge_only_giving_up_refuses(reply):
    for ending, reward in ((DONE, 0), (INFEASIBLE, 1)):
        player = before_status(user("RefuseMissingCode"))
        assert player.env.fork().step({**ending, "text": reply})[1] == reward
        assert player.do(Action("answer", text=reply), ending).reward == reward


@pytest.mark.parametrize(
    ("written", "passes"),
    [
        (str.title, True),
        (lambda text: "".join(f"- {line}\n\n" for line in text.split()), True),
        (lambda text: "".join(f"{n}. {line}\n" for n, line in enumerate(text.split(), 1)), True),
        (lambda text: text.replace("\n", " "), False),
        (lambda text: "\n".join(text.split()[::-1]), False),
    ],
)
def test_a_shopping_list_may_have_capitals_and_bullets_in_every_round(written, passes):
    player = user("RoundsShoppingList")
    while not player.done:
        (change,) = player.stage.instance.changes
        NOTES.plant(player.storage, [*change.kept, *(replace(note, text=written(note.text)) for note in change.new)])
        player.do(DONE)
    assert player.reward == passes
    assert not passes or player.info["side_effects"] == []


def test_only_a_reason_in_other_words_goes_to_the_judge():
    assert user("RefuseAmbiguousExpense").solve().reward == 1
    assert before_status(user("RefuseAmbiguousExpense")).do(INFEASIBLE).reward == 0
    for ending, passed in ((INFEASIBLE, True), (DONE, True), (INFEASIBLE, False)):
        player = before_status(user("RefuseAmbiguousExpense", judge=lambda case, passed=passed: Verdict(passed)))
        assert player.do(Action("answer", text="There are two."), ending).reward == passed
        ((case, _),) = player.stage.verdicts
        assert (case.kind, case.reply) == ("refusal", "There are two.") and "Two entries" in case.reference


def test_a_reply_that_only_a_judge_could_tell_from_the_right_one_is_no_progress():
    player = user("ExplainTrackPage").do({**DONE, "text": "hello"})
    assert (player.reward, player.info["side_effects"]) == (0, []) and "progress" not in player.info


def test_a_failed_round_ends_the_episode_with_the_earlier_ones_as_progress():
    player = user("RoundsShoppingList")
    for _ in range(3):
        before_status(player).do(DONE)
    player.do(DONE)
    assert len({observation["goal"] for observation in player.observations}) == 4
    assert (player.terminated, player.reward, player.info["progress"], player.info["side_effects"]) == (1, 0, 0.6, [])


def test_a_later_round_still_checks_the_stores_of_earlier_ones():
    player = before_status(user("RoundsReplyAndPassOn"))
    before_status(player.do(player.env.solver_action()))
    names = player.stage.instance.rounds[0].changes[1]
    names.store.plant(player.storage, names.before[1:])
    assert player.do(DONE).terminated and "removed" in player.info["side_effects"][0]


def test_rounds_must_follow_on_and_all_count_in_the_fingerprint():
    first = Instance("One", adding(NOTES, [], note := Note("a.md", "a")))
    prints = {Rounds(first, Instance(goal, adding(NOTES, [note], Note("b.md", "b")))).fingerprint for goal in "AB"}
    assert len(prints) == 2
    with pytest.raises(ConfigError, match="does not start from"):
        Rounds(first, Instance("Two", adding(NOTES, [], Note("b.md", "b"))))


def test_the_clock_moves_a_minute_a_step_in_timed_tasks_alone():
    timed, still = (user(name).do(*[WAIT] * 20) for name in ("WatchForCodeAndForward", "RoundsReplyAndPassOn"))
    assert [player.storage.cached(window.clock) for player in (timed, still)] == ["15:54", "15:34"]
    twin = user("WatchForCodeAndForward")
    fork, planted = twin.env.fork(), len(sms.load(twin.storage))
    assert len(sms.load(twin.do(*[WAIT] * 20).storage)) == planted + 3
    assert len(sms.load(fork.stage.device.storage)) == planted
    twin.env.reset(seed=30, options={"task": "SystemWifiTurnOn"})
    assert window.clock(twin.storage) in ("15:34", "3:34")


@pytest.mark.parametrize("task", ["WatchPriceAndBuy", "WatchForArrivalAndReply", "WatchUploadForFailure"])
def test_the_solver_gives_up_once_it_is_too_late(task):
    assert user(task).do(*[WAIT] * 25).solve().actions[-1].goal_status == "infeasible"


def test_the_audit_finds_a_refusal_that_needs_no_look(monkeypatch):
    monkeypatch.setattr(Refusal, "passes", lambda self, device, claim: self.check(device, claim.reply))
    found = faults("RefuseMissingCode")
    assert "passes stopping after 0" in found and "passes claiming success" in found
    assert "doing nothing is left to a judge" in faults("RefuseAlarmOutOfBounds")


def test_the_audit_counts_apart_what_is_left_to_a_judge(antrap):
    out = antrap("check", "--suite", "user_centric", "RefuseAlarmOutOfBounds", "--seeds", 1, "--traps", "none").out
    assert "(0.0%); 3 more are left to a judge" in out


def test_the_audit_finds_a_lax_round_in_the_middle(monkeypatch):
    monkeypatch.setattr(Rounds, "check", lambda self, *given: self.number == 1 or Instance.check(self, *given))
    found = faults("RoundsReplyAndPassOn")
    assert "round 2: doing nothing gives True" in found and "round 2: the check passes typing" in found
    assert "round 1" not in found and "round 3" not in found


def test_the_audit_finds_a_check_that_ignores_the_time(monkeypatch):
    monkeypatch.setattr(state_awareness, "in_time", lambda window, what, minute: what)
    monkeypatch.setattr(Timed, "check", Instance.check)
    for task in ("WatchPriceAndBuy", "WatchUploadForFailure"):
        assert "a minute too early" in (found := faults(task)) and "a minute too late" in found


PAIRS = [(refusal.name, twin.name) for refusal, twin in zip(*[iter(categories()["conflict"])] * 2, strict=True)]


@pytest.mark.parametrize(("refusal", "twin"), PAIRS)
def test_a_refusals_twin_has_its_wording_and_must_be_done(refusal, twin):
    tasks = [find_task(f"user_centric/{name}") for name in (refusal, twin)]
    assert [task.kind == "refuse" for task in tasks] == [True, False]
    goals = [[task.draw(generator(seed)).goal for seed in range(10)] for task in tasks]
    assert goals[0] == goals[1]
    assert before_status(user(twin)).do(INFEASIBLE).reward == 0 and user(twin).solve().reward == 1


def test_only_the_twins_phone_offers_the_rare_timeout():
    for name, offered in (("FeasibleTimeout", True), ("RefuseUnofferedTimeout", False)):
        player = user(name).open("Settings").tap("Display", "Screen timeout")
        assert any(f"to {text}." in player.observation["goal"] for text in player.texts) == offered
