"""A task's goal in other English words, or in Chinese.

`wordings.yaml` is looked up by the goal's English template, and the goal's fields fill in the template that it gives.
"""

from datetime import date
from functools import cache
from typing import Any

from antrap_gym.data import table
from antrap_gym.errors import ConfigError, short_repr, unknown_name_error
from antrap_gym.sim.tasks.goal import ENGLISH, Goal, GoalFormatter
from antrap_gym.ui.dates import WEEKDAY_NAMES

WORDINGS = ("reworded", "chinese")


def _data() -> Any:
    return table(__package__, "wordings.yaml")


@cache
def _chinese() -> GoalFormatter:
    """The formatter of Chinese goals: the English formats, and one for each vocabulary."""
    words = {name: vocabulary.__getitem__ for name, vocabulary in _data()["vocabularies"].items()}

    def with_weekday(day: date) -> str:
        return f"{day.month} 月 {day.day} 日{words['weekday'](WEEKDAY_NAMES[day.weekday()])}"

    with_year = "{0.year} 年 {0.month} 月 {0.day} 日".format
    own = {"short": with_year, "long": with_year, "long_weekday": with_weekday, "quoted": "“{}”".format}
    return GoalFormatter({**ENGLISH.formats, **own, **words}, "、".join)


def worded_tasks() -> list[str]:
    """The tasks that have both wordings, in alphabetical order."""
    return sorted(_data()["tasks"])


def reword(task_name: str, goal: str, wording: str) -> str:
    """The goal of one of a task's instances, in one of `WORDINGS`. A goal that does not fit is a `ConfigError`.

    >>> reword("SystemDeviceRename", Goal('Change the device name to "{name}".', name="Spare Pixel 7"), "chinese")
    '把设备名称改为“Spare Pixel 7”。'
    """
    if wording not in WORDINGS:
        raise unknown_name_error("wording", wording, WORDINGS)
    if task_name not in _data()["tasks"]:
        raise ConfigError(f"the task {short_repr(task_name)} has no other wordings")
    template, fields = (goal.template, goal.fields) if isinstance(goal, Goal) else (goal, {})
    forms = {form["goal"]: form for form in _data()["tasks"][task_name]}
    try:
        return (_chinese() if wording == "chinese" else ENGLISH).format(forms[template][wording], **fields)
    except KeyError as error:  # the template, a field, or a word of a vocabulary
        missing = short_repr(error.args[0], 300)
        raise ConfigError(f"the goal of {task_name} does not fit wordings.yaml: no match for {missing}") from None
