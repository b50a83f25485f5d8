"""The reworded and Chinese goals: every goal fits, and nothing that the task needs is lost on the way."""

import copy
import pickle
import re
from difflib import SequenceMatcher
from string import Formatter

import cloudpickle
import pytest
from dateutil import parser

from antrap_gym import AndroidEnv, ConfigError, task_names
from antrap_gym.catalog.installed import APPS
from antrap_gym.catalog.suites import find_task
from antrap_gym.catalog.wordings import WORDINGS, reword, worded_tasks
from antrap_gym.data import table
from antrap_gym.seeding import generator
from antrap_gym.sim.tasks.answers import Items, Number, Phrase, When, YesNo
from antrap_gym.sim.tasks.goal import ENGLISH, Goal
from antrap_gym.ui.dates import MONTHS, WEEKDAY_NAMES
from tests.helpers import EXHAUSTIVE, User

SEEDS = range(100 if EXHAUSTIVE else 8)
FORMS = table("antrap_gym.catalog", "wordings.yaml")["tasks"]
ADD_LINE = Goal(FORMS["MarkorEditNote"][0]["goal"], text="{end} on May 4", file="a.md", end="first")
MONTH = "|".join(f"{month}|{month[:3]}" for month in MONTHS)
DATE = re.compile(rf"\b(?:{MONTH}) \d\d?\b(?:, \d{{4}})?")
QUOTED = re.compile(r'"([^"]+)"')
# Capitalised in English, but neither typed nor looked for.
PROSE = {"I", *WEEKDAY_NAMES, *MONTHS}
# Prose in these goals, which some record happens to hold too.
CHANCE = {
    "ClockStopWatchRunning": {"running"},
    "RecipeQuickestFavorite": {"4 servings", "6 servings"},
    **{name: {"off"} for name in ("SystemApplyChecklist", "SystemBluetoothTurnOff")},
    **{name: {"notebook"} for name in ("NotesArchiveCompleted", "NotesCreateChecklist", "NotesMeetingsAttended")},
}


def has(text, value):
    return re.search(rf"(?<![A-Za-z0-9]){re.escape(value)}(?![A-Za-z0-9])", text)


def stated_values(goal):
    """Read off the goal without its template: quotations, proper names, and whatever has a digit or a dot in it."""
    rest = DATE.sub("", QUOTED.sub("_", goal))
    names = re.findall(r"(?<![.?] )(?<= )[A-Z][\w-]*(?: [A-Z][\w-]*)*", rest)
    codes = re.findall(r"[\w+@/.:-]*(?:\d|[./]\w)[\w@/.:-]*(?<![.:])", rest)
    return {*QUOTED.findall(goal), *names, *codes} - PROSE


def stored_texts(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple | list | frozenset):
        for part in value:
            yield from stored_texts(part)


def stored_values(instance):
    """What the goal quotes of the records and of the facts. Switches store digits, which it does not quote."""
    records = [record.essence for change in instance.changes for record in (*change.before, *change.new)]
    texts = set(stored_texts([records, [fact.texts for fact in instance.facts]]))
    goal = DATE.sub("", instance.goal)
    return {text for text in texts if len(text) > 2 and text in goal and has(goal, text)} - PROSE


@pytest.mark.parametrize("name", worded_tasks())
def test_every_goal_fits_and_keeps_its_values(name):
    for instance in map(find_task(name).instance, SEEDS):
        goal = instance.goal
        reworded, chinese = (reword(name, goal, wording) for wording in WORDINGS)
        values = stated_values(goal) | (stored_values(instance) - CHANCE.get(name, set()))
        for text in (reworded, chinese):
            assert [value for value in values if not has(text, value)] == [], text

        assert set(re.findall(r"\d+", reworded)) == set(re.findall(r"\d+", goal))
        # A recipe's own lines follow the request.
        request = QUOTED.sub("", goal.partition("\n")[0])
        for date in DATE.findall(request):
            day = parser.parse(date)
            assert has(reworded, date)
            assert has(chinese, f"{day.year} 年 " * ("," in date) + f"{day.month} 月 {day.day} 日")
        for english, number in zip(WEEKDAY_NAMES, "一二三四五六日", strict=True):
            assert chinese.count(f"星期{number}") == request.count(english)

        # The Chinese has no English word that the goal lacks, and no English prose outside the values.
        assert set(re.findall("[A-Za-z]+", chinese)) <= set(re.findall("[A-Za-z]+", goal))
        chinese = re.sub("“.*?”", " ", chinese)
        for value in sorted(values, key=len, reverse=True):
            chinese = chinese.replace(value, " ")
        prose = ("and", "the", "of", "on", "off", "with", "minutes", "hours", *PROSE)
        assert not any(has(chinese.partition("\n")[0], word) for word in prose), chinese


@pytest.mark.parametrize("name", worded_tasks() if EXHAUSTIVE else generator("wordings").sample(worded_tasks(), 15))
def test_what_the_solver_types_from_the_goal_is_in_each_wording(name):
    user = User(AndroidEnv(name, pixels=False)).solve()
    goal = user.stage.instance.goal
    typed = [action.text for action in user.actions if action.action_type == "input_text"]
    taken = [line for text in typed for line in text.split("\n") if line and has(goal, line)]
    assert user.reward == 1
    assert all(has(reword(name, goal, wording), line) for wording in WORDINGS for line in taken)


def test_they_cover_every_app_kind_and_difficulty():
    tasks, everything = (list(map(find_task, names)) for names in (worded_tasks(), task_names()))
    assert len(tasks) >= 60
    assert {task.apps[0] for task in tasks if len(task.apps) == 1} == {app.name for app in APPS}
    for feature in ("kind", "difficulty"):
        for value in {getattr(task, feature) for task in everything}:
            assert sum(getattr(task, feature) == value for task in tasks) >= 5


def test_each_wording_uses_every_field_and_the_english_is_not_a_light_edit():
    def fields(template):
        return {
            (name, spec if spec in ENGLISH.formats else "") for _, name, spec, _ in Formatter().parse(template) if name
        }

    def words(template):
        return re.findall(r"\w+", re.sub(r"\{.*?\}", "", template).lower())

    for name, forms in FORMS.items():
        for form in forms:
            assert fields(form["goal"]) == fields(form["reworded"]) == fields(form["chinese"]), name
            assert SequenceMatcher(None, words(form["goal"]), words(form["reworded"])).ratio() < 0.6, name


def test_a_chinese_question_asks_for_what_the_check_can_read():
    # The checks know no translated titles, and only the usual Chinese ways to write a number or a time.
    asks = {
        Number: "阿拉伯数字",
        Items: "英文原文.用英文逗号",
        Phrase: "英文原文|邮箱地址",
        YesNo: "yes 或 no",
        When: "格式",
    }
    questions = [task for task in map(find_task, worded_tasks()) if task.kind == "question"]
    for task in questions:
        instance = task.instance(0)
        assert re.search(asks[type(instance.answer)], reword(task.name, instance.goal, "chinese")), task.name
    assert {type(task.instance(0).answer) for task in questions} == set(asks)


def test_prose_is_translated_and_values_are_not():
    recipes = Goal("In Broccoli, delete the recipes {titles:quoted}.", titles=["A and b", "C, d"])
    assert "“A and b”、“C, d”" in reword("RecipeDeleteMultipleRecipes", recipes, "chinese")
    assert re.search("“{end} on May 4”.作为第一行", reword("MarkorEditNote", ADD_LINE, "chinese"))


def test_a_word_that_has_no_translation_is_refused():
    with pytest.raises(ConfigError, match="no match for 'second'"):
        reword("MarkorEditNote", Goal(ADD_LINE.template, text="x", file="a.md", end="second"), "chinese")


def test_a_copied_goal_keeps_its_template_and_fields():
    for twin in (copy.deepcopy(ADD_LINE), *(pickle.loads(module.dumps(ADD_LINE)) for module in (pickle, cloudpickle))):
        assert (twin, twin.template, twin.fields) == (ADD_LINE, ADD_LINE.template, ADD_LINE.fields)


@pytest.mark.parametrize("wording", WORDINGS)
@pytest.mark.parametrize(
    ("name", "goal"),
    [
        ("SystemWifiTurnOn", "Switch Wi-Fi off."),
        ("SystemWifiTurnOn", "Switch Wi-Fi on. Then open Clock."),
        ("ContactsDeleteCompany", Goal("Delete all my contacts who work at {company} and have no email.", company="A")),
        ("MarkorEditNote", ADD_LINE + " Then open Clock."),
        ("MarkorEditNote", ADD_LINE.template),
    ],
)
def test_a_goal_that_has_changed_is_refused(name, goal, wording):
    with pytest.raises(ConfigError, match=f"the goal of {name} does not fit"):
        reword(name, goal, wording)


def test_an_unknown_task_or_wording_is_refused():
    with pytest.raises(ConfigError, match="Did you mean chinese"):
        reword("SystemWifiTurnOn", "Switch Wi-Fi on.", "chines")
    with pytest.raises(ConfigError, match="has no other wordings"):
        reword("android_world/SystemWifiTurnOn", "Turn wifi on.", "chinese")
