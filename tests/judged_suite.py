"""A suite whose tasks leave their verdicts to a judge, and a judge for the test server."""

import json
import re
from dataclasses import replace

from antrap_gym import authoring as a
from antrap_gym.catalog.suites import find_task
from antrap_gym.sim.tasks.answers import Phrase
from antrap_gym.sim.tasks.judging import Case
from tests.model_server import ModelServer

TASKS = a.TaskList()


class Say(a.Instance):
    """A round for each word. The rules take any reply but "no"."""

    def __init__(self, *words):
        super().__init__(f"Say <b>{words[0]}</b>.", answer=Phrase(words[0]))
        self.words = words

    def check(self, device, reply):
        return reply != "no"

    def case(self, device, claim):
        if self.words[0] == "look":
            return Case("screen", self.goal, "the home screen", pictures=(device.capture().draw(),))
        return Case("same_facts", self.goal, self.words[0], claim.reply)

    def next_round(self):
        return Say(*self.words[1:]) if self.words[1:] else None


TASKS.define("Word", "question", 10, judged=True)(lambda rng: Say("apple"))
TASKS.define("Look", "question", 10, judged=True)(lambda rng: Say("look"))
TASKS.define("Rounds", "question", 10, judged=True)(lambda rng: Say("first", "second"))
TASKS.append(replace(find_task("SystemWifiTurnOn"), name="Plain"))


def case_of(request):
    return json.loads(re.search(r"<case>\n(.*)\n</case>", request.text)[1])


def verdict(word, reason="It <i>is</i> so."):
    """An answer for the server. `{code}` in it is the code that the request asks for."""
    return saying(f"{reason}\nverdict-{{code}}: {word}")


def saying(text):
    return lambda request: text.replace("{code}", re.findall(r"verdict-(\w+): pass", request.text)[-1])


def judge_server(fails=(), garbles=()):
    """It passes every case but those with these references."""

    def answer(request):
        reference = case_of(request)["reference"]
        return "yes" if reference in garbles else verdict("fail" if reference in fails else "pass")(request)

    return ModelServer(answer)


def flags(server, model="m"):
    return "--judge-model", model, "--judge-base-url", server.url, "--retries", 0
