"""What a task may do besides setting up and checking: rounds, timed events, dropped actions and judges."""

import pytest

from antrap_gym import Action, AndroidEnv, ConfigError, ModelError
from antrap_gym.agents import Episode, Reply
from antrap_gym.agents.conversation import Conversation, Prompting
from antrap_gym.errors import NoEpisodeError
from antrap_gym.sim.tasks.instance import TaskInstance
from antrap_gym.sim.tasks.judging import Case, Verdict
from antrap_gym.sim.tasks.task import FreeTask
from tests.helpers import DONE, WAIT

OPEN = {"action_type": "open_app", "app_name": "Settings"}


class Echo(TaskInstance):
    """Each word of the goal is a round, which passes if it is said back."""

    def __init__(self, words):
        super().__init__(words[0])
        self.rest, self.ticks = words[1:], []

    def check(self, device, reply):
        return reply == self.goal

    def case(self, device, claim):
        return Case("same_facts", self.goal, reply=claim.reply) if self.goal == "judged" else None

    def next_round(self):
        return Echo(self.rest) if self.rest else None

    def admits(self, device, step):
        return step != 0

    def tick(self, device, step):
        self.ticks.append(step)


@pytest.fixture
def started(monkeypatch):
    monkeypatch.setattr(FreeTask, "instance", lambda self, seed: Echo(self.goal.split()))

    def start(goal, **options):
        (env := AndroidEnv(goal=goal, pixels=False, **options)).reset(seed=0)
        return env

    return start


def say(env, text):
    observation, reward, terminated, _, info = env.step(
        {"action_type": "status", "goal_status": "complete", "text": text}
    )
    return observation["goal"], reward, terminated, info.get("is_success")


def test_a_round_that_passes_brings_the_next_and_only_the_last_is_rewarded(started):
    env = started("one two two")
    assert say(env.fork(), "two") == ("one", 0.0, True, False)
    assert [say(env, "one"), say(env, "two")] == [("two", 0.0, False, None)] * 2
    assert env.fork().step(DONE)[1:3] == (0.0, True), "an earlier round's answer does not count again"
    assert say(env, "two") == ("two", 1.0, True, True)


def test_a_task_may_drop_an_action_and_is_told_of_each_step(started):
    env = started("one")
    fronts = [env.step(action) and env.stage.device.foreground() for action in (OPEN, WAIT, OPEN)]
    assert [front == "com.android.settings" for front in fronts] == [False, False, True]
    assert env.stage.instance.ticks == [1, 2, 3]


@pytest.mark.parametrize("passed", [True, False])
def test_a_judge_is_asked_only_once_the_rules_have_passed(started, passed):
    cases = []
    env = started("judged", judge=lambda case: cases.append(case) or Verdict(passed))
    assert say(env.fork(), "wrong")[1] == 0 and not cases
    assert say(env, "judged")[1] == passed and env.stage.verdicts == ((cases[0], Verdict(passed)),)


def test_a_judge_that_fails_or_is_missing_is_never_a_reward(started):
    def failing(case):
        raise ModelError("no verdict")

    for options, error in (({"judge": failing}, ModelError), ({}, ConfigError)):
        with pytest.raises(error):
            say(env := started("judged", **options), "judged")
        with pytest.raises(NoEpisodeError):
            env.step(DONE)


def test_a_model_is_reminded_of_earlier_rounds(started):
    episode, conversation = Episode(AndroidEnv(goal="apples pears")), Conversation(Prompting(dialect="qwen3_vl"))
    assert "instruction, done" not in repr(conversation.request(episode.context))
    episode.advance(Reply(Action("status", goal_status="complete", text="apples")))
    assert "done at step 1: apples\\nPresent instruction: pears" in repr(conversation.request(episode.context))
