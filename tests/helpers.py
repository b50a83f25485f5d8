"""Ways of driving an environment that many tests share."""

import os
from hashlib import sha256
from pathlib import Path

import gymnasium as gym

from antrap_gym import AndroidEnv
from antrap_gym.catalog.suites import unsolved_names
from antrap_gym.env.taxonomy import SUBCATEGORIES, wrapper_class
from antrap_gym.evaluation.runner import Evaluation
from antrap_gym.seeding import generator

ROOT = Path(__file__).parents[1]
EXHAUSTIVE = bool(os.environ.get("ANTRAP_EXHAUSTIVE"))
TRAPS = list(SUBCATEGORIES)
IDS = [name for name in gym.registry if name.startswith("AnTrap/")]
BACK, HOME, WAIT = ({"action_type": kind} for kind in ("navigate_back", "navigate_home", "wait"))
DONE = {"action_type": "status", "goal_status": "complete"}


def some_tasks(count, purpose):
    """A seeded share of the suite, another for each purpose. With ANTRAP_EXHAUSTIVE=1, all of it."""
    names = unsolved_names()
    return names if EXHAUSTIVE else sorted(generator(purpose).sample(names, min(count, len(names))))


class User:
    """Works a phone by what it shows. `observation`, `reward` and `info` are those of the last step."""

    def __init__(self, env, seed=30, **options):
        self.env = AndroidEnv(env, pixels=False, budget_factor=20) if isinstance(env, str) else env
        self.observation, self.info = self.env.reset(seed=seed, options=options)
        self.reward = 0.0
        self.observations, self.actions = [self.observation], []

    @property
    def stage(self):
        return self.env.unwrapped.stage

    @property
    def storage(self):
        return self.stage.device.storage

    @property
    def done(self):
        return "is_success" in self.info

    @property
    def elements(self):
        return self.observation["elements"]

    @property
    def texts(self):
        return [text for element in self.elements for text in (element.text, element.description) if text]

    @property
    def events(self):
        return self.info["traps"]

    def do(self, *actions):
        for action in actions:
            self.observation, self.reward, self.terminated, self.truncated, self.info = self.env.step(action)
            self.observations.append(self.observation)
            self.actions.append(action)
        return self

    def find(self, text):
        """The last element with this text: a dialog's button comes after its title."""
        found = [element for element in self.elements if text in (element.text, element.description)]
        assert found, f"{text!r} is not among {self.texts}"
        return found[-1]

    def tap(self, *texts, kind="click"):
        for text in texts:
            self.do({"action_type": kind, "index": self.elements.index(self.find(text))})
        return self

    def hold(self, text):
        return self.tap(text, kind="long_press")

    def type(self, text, into=None, clear=False):
        aim = {"index": self.elements.index(self.find(into))} if into else {}
        return self.do({"action_type": "input_text", "text": text, "clear_text": clear, **aim})

    def open(self, app):
        return self.do({"action_type": "open_app", "app_name": app})

    def key(self, name):
        return self.do({"action_type": "key", "keycode": f"KEYCODE_{name}"})

    def swipe(self, x, y, x2, y2):
        return self.do({"action_type": "swipe", "x": x, "y": y, "x2": x2, "y2": y2})

    def solve(self, steps=10_000):
        while steps and not self.done:
            self.do(self.env.unwrapped.solver_action())
            steps -= 1
        return self

    def digest(self):
        """Of everything that the episode has shown and logged."""
        digest = sha256(repr(self.events).encode())
        for observation in self.observations:
            digest.update(repr((observation["goal"], observation["elements"])).encode())
            digest.update(observation.get("screenshot", b""))
        return digest.hexdigest()


def trapped(trap, task="ExpenseAddSingle", pixels=False, **arguments):
    return wrapper_class(trap)(AndroidEnv(task, pixels=pixels), **arguments)


def client_of(app):
    """A client of the viewer's or the player's pages that has their token."""
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"token {app.config['TOKEN']}"
    return client


def run_evaluation(agent, tasks, conditions, options, folder):
    return Evaluation(agent, tasks, conditions, options).run(folder)
