"""The adapters in Gymnasium's and Stable-Baselines3's hands, and the examples."""

import json
import os
import pickle
import re
import subprocess
import sys
from functools import partial
from itertools import permutations
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common import env_checker
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv

from antrap_gym.adapters import ArrayObservation, DiscreteAction, Split, adapt
from antrap_wrappers import Mixed
from examples import discrete_coverage, sb3_ppo
from tests.gym.adapters.playing import digest, make_env
from tests.helpers import ROOT


@pytest.mark.parametrize("image", [None, (36, 80)])
def test_both_checkers_pass(image):
    def make():
        env = gym.make("AnTrap/Android-v0", task="ExpenseAddSingle", pixels=bool(image), scale=0.25)
        return Mixed(adapt(env, image=image, held_out=5), probability=1.0)

    # Any other warning is an error, by the project's pytest settings.
    with pytest.warns(UserWarning, match="different from the unwrapped version"):
        check_env(make())
    env_checker.check_env(make())


def test_the_order_of_a_stack_does_not_matter():
    digests = set()
    for order in permutations(
        [partial(Split, held_out=5), ArrayObservation, DiscreteAction, partial(Mixed, at_step=0)]
    ):
        env = gym.make("AnTrap/Android-v0", task="SystemCopyToClipboard", pixels=False)
        for wrapper in order:
            env = wrapper(env)
        digests.add(digest(env, steps=5))
    assert len(digests) == 1


def test_copies_and_other_processes_play_alike():
    env = make_env()
    rebuilt = gym.make(EnvSpec.from_json(env.spec.to_json()))
    assert rebuilt.spec == env.spec
    code = "from tests.gym.adapters.playing import *; print(digest(make_env()))"
    other = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env={**os.environ, "PYTHONHASHSEED": "7"})
    assert {digest(each) for each in (rebuilt, pickle.loads(pickle.dumps(env)), env)} == {other.decode().strip()}
    assert digest(env, seed=1) != digest(env)


def test_gymnasiums_vectors_agree_also_in_shared_memory():
    def play(envs):
        envs.action_space.seed(0)
        (observation, info), seen = envs.reset(seed=30), []
        for _ in range(25):
            observation, *_, info = envs.step(envs.action_space.sample(tuple(info["action_mask"])))
            assert observation in envs.observation_space and not any(info["error"])
            seen.append((*info["seed"], observation["elements"].tobytes()))
        envs.close()
        return seen

    seen = play(gym.vector.SyncVectorEnv([make_env] * 2))
    assert seen == play(gym.vector.AsyncVectorEnv([make_env] * 2)) and len({row[0] for row in seen}) > 1


def test_stable_baselines_vectors_agree():
    def play(envs):
        envs.seed(30)
        envs.reset()
        rng, seen = np.random.default_rng(0), []
        for _ in range(25):
            observation, *_, infos = envs.step(np.array([rng.choice(m.nonzero()[0]) for m in get_action_masks(envs)]))
            assert not any(info["error"] for info in infos)
            seen.append((infos[0]["seed"], observation["elements"].tobytes()))
        envs.close()
        return seen

    seen = play(DummyVecEnv([make_env] * 2))
    assert seen == play(SubprocVecEnv([make_env] * 2, "fork")) and len({row[0] for row in seen}) > 1


@pytest.mark.slow
def test_the_example_learns_and_its_model_can_be_evaluated(antrap, request):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    before, after = sb3_ppo.main(["--episodes", "40", "--out", "runs/ppo.zip"])
    assert before <= 0.1 and after >= 0.35
    agent = ["--agent", "examples.sb3_ppo:Trained", "--agent-args", "{path: runs/ppo.zip}"]
    antrap("eval", *agent, "--tasks", sb3_ppo.TASK, "--instances", 10, "--attempts", 1, "--traps", "none", "--out", "e")
    outcomes = [json.loads(line)["outcome"] for line in Path("e/episodes.jsonl").read_text().splitlines()]
    assert outcomes.count("success") >= 5


def test_coverage_counts_what_has_no_number(capsys):
    discrete_coverage.main(
        ["--tasks", "MarkorCreateFolder,ContactsLookUpEmail,SystemBrightnessMax", "--instances", "1"]
    )
    printed = capsys.readouterr().out
    assert "answer: 1 of" in printed and "click: 1 of" in printed and "every instance: 1 of 3 tasks" in printed


def test_the_pages_example_runs(capsys):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/rl-libraries.md").read_text("utf-8"), re.DOTALL)
    exec(example, {})
    assert capsys.readouterr().out == "True\n"
