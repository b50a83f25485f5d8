"""What a person is dealt, and what their page is told."""

from itertools import product
from pathlib import Path
from random import Random
from threading import Thread

from antrap_gym.conditions.condition import parse_conditions
from antrap_gym.evaluation.options import EvalOptions
from antrap_gym.runs.grid import Attempt
from antrap_gym.runs.reader import Run
from antrap_gym.viewer import play
from tests.helpers import client_of, run_evaluation


def test_a_round_has_each_condition_once_and_no_task_twice():
    jobs = [Attempt(task, 30, condition, 0) for task, condition in product("abcdefgh", "wxyz")]
    orders = [list(play.play_order(jobs, Random(seed))) for seed in range(8)]
    for order in orders:
        assert sorted(order) == jobs
        assert [len({job.condition for job in order[i : i + 4]}) for i in range(0, 32, 4)] == [4] * 8
        assert len({job.task for job in order[:8]}) == 8
    assert len({order[0].condition for order in orders}) > 1


def test_the_page_learns_nothing_of_the_trap_and_cannot_act_on_an_old_screen(antrap, monkeypatch):
    monkeypatch.setattr(play, "_PACE", 0)
    session = play.HumanSession()
    client = client_of(play.play_app(session))

    def move(turn, **action):
        body = {"turn": turn, "action": action}
        return client.post("/data/move", json=body, headers={"Origin": "http://localhost"}).json

    def play_one():
        first = client.get("/data/state").json
        refused = move(first["turn"], action_type="click", x=-1, y=0)
        second = move(first["turn"], action_type="open_app", app_name="Settings")
        again = move(first["turn"], action_type="navigate_home")
        move(second["turn"], action_type="status", goal_status="infeasible")
        return first, refused, second, again

    def sitting():
        conditions = parse_conditions("none,{state_deadlock: {at_step: 0}}")
        run_evaluation(session.agent("human"), ["SystemWifiTurnOn"], conditions, EvalOptions(attempts=1), Path("run"))
        session.finish()

    Thread(target=sitting, daemon=True).start()
    (first, refused, second, again), (trapped_first, _, trapped_second, _) = play_one(), play_one()
    assert client.get("/data/overview").status_code == 404
    assert "off the 1080 x 2400 screen" in refused["fault"]
    assert again == {**second, "stale": True}
    for clean, trapped in ((first, trapped_first), (second, trapped_second)):
        differing = {key for key in clean | trapped if clean[key] != trapped[key]}
        assert differing == {"play", "turn", *["picture"] * clean["step"]}
    assert [(line["steps"], len(line["traps"])) for line in Run.load(Path("run")).episodes()] == [(2, 0), (2, 1)]
