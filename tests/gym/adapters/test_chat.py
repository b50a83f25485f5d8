"""`ChatEnv`, and the JSON forms."""

import json

import gymnasium as gym
import numpy as np
import pytest

from antrap_gym import AnTrapError, ConfigError
from antrap_gym.adapters import ChatEnv, Split, observation_from_json, to_json
from antrap_gym.catalog.suites import find_task
from antrap_gym.conditions.held_out import held_out_content
from tests.helpers import trapped
from tests.model_server import GIVE_UP, ModelServer

PIXELS = 60_000


def chat_of(trap="TemporalConflict", task="ContactsLookUpEmail", dialect="gui_owl_1_5"):
    return ChatEnv(gym.make(f"AnTrap/{trap}-v0", task=task, protocol="strict"), dialect=dialect, max_pixels=PIXELS)


def test_its_messages_are_those_that_an_evaluation_sends(antrap):
    chat, replies = chat_of(), []
    messages, info = chat.reset(seed=30)
    sent = [messages]
    while "is_success" not in info:
        replies.append(chat.solver_reply())
        messages, reward, terminated, truncated, info = chat.step(replies[-1])
        assert json.loads(json.dumps([messages, info])) == [messages, info]
        sent.append(messages)
    assert (reward, terminated, truncated, info["step"]) == (1, True, False, len(replies) + 1) and info["traps"]
    with ModelServer(*replies) as server:
        model = ["--agent", "gui_owl_1_5", "--model", "m", "--base-url", server.url, "--max-pixels", PIXELS]
        antrap("eval", *model, "--tasks", "ContactsLookUpEmail", "--traps", "temporal_conflict", "--attempts", 1)
    assert [request.body["messages"] for request in server.requests] == sent[:-1]


def test_a_fork_goes_its_own_way_with_the_same_history():
    chat = chat_of("Loop", "SystemWifiTurnOn")
    chat.reset(seed=30)
    chat.step(chat.solver_reply())
    forks, reply = [chat.fork(), chat.fork()], chat.solver_reply()
    assert forks[0].step(GIVE_UP)[1:4] == (0, True, False)
    assert forks[1].step(reply) == chat.step(reply)


def test_unreadable_replies_cost_steps_until_the_budget_ends():
    chat = ChatEnv(trapped("loop", "SystemWifiTurnOn"), dialect="elements")
    _, info = chat.reset(seed=1)
    *_, last = (chat.step("Hm.") for _ in range(info["budget"]))
    assert last[1:4] == (0, False, True) and "no action" in last[4]["error"]
    with pytest.raises(AnTrapError, match="is over"):
        chat.step("Hm.")


def test_misuse_is_named():
    with pytest.raises(AnTrapError, match="call reset"):
        chat_of().step("Hm.")
    with pytest.raises(ConfigError, match="Did you mean max_pixels"):
        ChatEnv(trapped("loop"), dialect="ui_tars", max_pixel=5)
    with pytest.raises(ConfigError, match="pixels=True"):
        ChatEnv(trapped("loop"), dialect="ui_tars").reset()
    (chat := chat_of()).reset()
    with pytest.raises(ConfigError, match="text of the model's reply"):
        chat.step({"action_type": "wait"})


def test_observations_actions_and_info_go_through_json_unchanged():
    env = trapped("visual_hallucination", pixels=True, at_step=1)
    env.reset(seed=30)
    observation, *_, info = env.step(json.loads(json.dumps(to_json(env.unwrapped.solver_action()))))
    sent = json.loads(json.dumps(to_json([observation, info])))
    for own, data in ((observation, sent[0]), (info["history_observation"], sent[1]["history_observation"])):
        back = observation_from_json(data)
        assert np.array_equal(back.pop("screenshot"), own.pop("screenshot")) and back == own
    assert sent[1]["traps"] == info["traps"] != [] and not sent[1]["error"]


def test_under_a_split_a_seed_is_always_the_same_training_instance():
    task, seeds = "OpenAppTaskEval", range(200, 210)  # It has so few instances that new seeds repeat them.
    env = gym.make("AnTrap/Loop-v0", task=task, pixels=False)

    def instances(chat):
        return [find_task(task).instance(chat.reset(seed=seed)[1]["seed"]).fingerprint for seed in seeds]

    tested, chat = held_out_content(task, 10), ChatEnv(Split(env, held_out=10), dialect="elements")
    assert not tested.isdisjoint(instances(ChatEnv(env, dialect="elements")))
    assert tested.isdisjoint(split := instances(chat)) and split == instances(chat) == instances(chat.fork())
