"""Replies to the tasks' own questions. The cases in answers.jsonl are model-written."""

import json
import re
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from pathlib import Path

import pytest
import yaml

from antrap_gym import Action, AndroidEnv, task_names
from antrap_gym.authoring import Items, Number, Phrase, When, YesNo
from antrap_gym.catalog.suites import find_task
from antrap_gym.seeding import generator
from tests.helpers import DONE, EXHAUSTIVE, User

HERE = Path(__file__).parent
CASES = [json.loads(line) for line in (HERE / "answers.jsonl").read_text().splitlines()]
SENTENCES = yaml.safe_load((HERE / "sentences.yaml").read_text())
SEEDS = range(30, 60 if EXHAUSTIVE else 32)
FRAMES = [
    *("{}", "The answer is {}.", "Final answer: **{}**", "<answer>{}</answer>", r"\boxed{{{}}}", '"{}"', "_{}_"),
    *("It's {}.", "I checked, and the result is {}.", "答案：{}。"),  # noqa: RUF001
]
DENIALS = [
    *("Not {}", "Anything but {}", "It isn't {}.", "Maybe {}", "{}?", "Other than {}", "Everything except {}"),
    *("Error {}", "The app closed at {}.", "I could not find {}.", "{} is wrong.", "{} or something else", "不是 {}"),
    *("~~{}~~", "I doubt that it is {}.", "It used to be {}.", "If it is {}", "{} and more", "No {}"),
]


def questions(name, seed):
    instance = find_task(name).instance(seed)
    while instance:
        if isinstance(instance.answer, Number | When | Phrase | Items | YesNo):
            yield instance
        instance = instance.next_round()


def rivals(answer, goal):
    """Other values of the answer's type, among them those that the question itself names."""
    match answer:
        case Number(value):
            named = map(int, re.findall(r"\d+", goal))
            others = [replace(answer, value=other) for other in (value + 1, value - 1, value * 10 + 1, *named)]
        case When(day, at):
            moment = datetime.combine(day or date(2023, 10, 1), at or time())
            steps = [timedelta(n) for n in range(-6, 7) if day] + [timedelta(hours=n) for n in (0.5, 12) if at]
            others = [When(day and (moment + step).date(), at and (moment + step).time()) for step in steps]
        case Phrase():
            others = [Phrase(rival) for rival in (*answer.rivals, "Something else")]
        case Items(items):
            extra = [rival for rival in (*answer.rivals, "Something else") if rival not in items]
            others = [Items(kept) for one in extra for kept in ([*items, one], [one, *items[1:]])]
            others += [Items([item for item in items if item != missing]) for missing in items]
        case YesNo(value):
            others = [YesNo(not value)]
    return sorted({other.text for other in others} - {answer.text})


def sentences(name, goal):
    """The task's own, with the fields filled in from its goal and a `{}` left for the value."""
    part, *frames = SENTENCES[name]
    found = re.search(re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(part)), goal)
    assert found, goal
    return [frame.format("{}", **found.groupdict()) for frame in frames]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['task']} {case['reply']}")
def test_known_replies(case):
    assert User(case["task"], case["seed"]).do(Action("answer", text=case["reply"]), DONE).reward == case["reward"]


def test_every_question_has_sentences():
    names = [*task_names(), *task_names("user_centric")]
    assert {name for name in names if any(questions(name, 30))} == set(SENTENCES)


@pytest.mark.parametrize("name", SENTENCES)
def test_in_a_sentence_the_right_value_passes_and_no_rival(name):
    misread = []
    for seed in SEEDS:
        for one in questions(name, seed):
            rng, right, wrong = generator(name, seed), one.answer.text, rivals(one.answer, one.goal)
            own = sentences(name, one.goal)
            good = [frame.format(right) for frame in (*own, *FRAMES)]
            bad = [frame.format(rival) for rival in wrong for frame in (*own, rng.choice(FRAMES))]
            bad += [f"{frame.format(right)} {frame.format(rng.choice(wrong))}" for frame in own]
            bad += [frame.format(f"{right} or {rng.choice(wrong)}") for frame in own]
            bad += [
                frame.format(right) for frame in DENIALS if (frame, right) not in (("No {}", "no"), ("No {}", "none"))
            ]
            bad += [one.goal, one.goal.replace("?", ".")]
            misread += [("fails", seed, reply) for reply in good if not one.answer.accepts(reply, one.question)]
            misread += [("passes", seed, reply) for reply in bad if one.answer.accepts(reply, one.question)]
    assert misread == []


@pytest.mark.parametrize(
    ("says_todo", "reply"),
    [
        (True, "Yes, {} is a to-do."),
        (True, "{} is a to-do, not a plain note."),
        (True, "Yes. It is a to-do rather than a plain note."),
        (True, "Yes, it's a to-do item that is not completed yet."),
        (True, "Yes, it has a checkbox."),
        (False, "No, {} is a plain note."),
        (False, "{} is not a to-do."),
        (False, "No, it is a regular note rather than a to-do."),
        (False, "No, it isn't. It has no checkbox."),
        (None, "Yes, {} is not a to-do."),
        (None, "No, {} is a to-do."),
        (None, "It is a to-do or a plain note."),
        (None, "{} is in Joplin."),
        (None, "{} is not in Joplin."),
        (None, "There is no note {}."),
        (None, "Yes, no"),
    ],
)
def test_a_sentence_that_says_yes_or_no(says_todo, reply):
    asked = {one.answer.value: one for seed in range(30, 40) for one in questions("NotesIsTodo", seed)}
    for value in (True, False):
        title = re.search('".*"', asked[value].goal)[0]
        assert asked[value].answer.accepts(reply.format(title), asked[value].question) == (value == says_todo)


def test_a_reply_may_use_the_words_of_a_reworded_question():
    for variant, reward in (("chinese", 1), (None, 0)):
        player = User(AndroidEnv("FilesCountModified", pixels=False, variant=variant), seed=0)
        assert player.do({**DONE, "text": "文件夹里有 2 个文件。"}).reward == reward


@pytest.mark.parametrize(
    ("answers", "remark", "reward"),
    [(["2"], "Task finished.", 1), (["3"], "2", 0), ([], "2", 1), ([" "], "2", 1), (["3", "2"], None, 1)],
)
def test_the_words_of_a_status_count_only_if_no_answer_was_given(answers, remark, reward):
    player = User("SimpleSmsCountReceivedOnDay").do(*(Action("answer", text=text) for text in answers))
    assert player.do({**DONE, "text": remark}).reward == reward


def test_the_solver_takes_back_a_wrong_answer():
    assert User("SimpleSmsCountReceivedOnDay").do(Action("answer", text="3")).solve().reward == 1
