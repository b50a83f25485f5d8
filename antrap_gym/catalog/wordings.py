"""A task's goal in other English words, or in Chinese.

`wordings.yaml` has each goal as a template. A goal is matched against it, and its fields fill in another template. The
fields' patterns are narrow, so that a goal that has gained a clause is refused and not half translated.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from string import Formatter
from typing import Any

from antrap_gym.data import table
from antrap_gym.errors import ConfigError, short_repr, unknown_name_error
from antrap_gym.ui.dates import MONTHS, WEEKDAY_NAMES

WORDINGS = ("reworded", "chinese")


def _data() -> Any:
    return table(__package__, "wordings.yaml")


@dataclass(frozen=True)
class _Kind:
    """What a field may hold, and how that reads in Chinese."""

    pattern: str
    chinese: Callable[[str], str] = str

    def listed(self) -> "_Kind":
        """Of "a", "a and b" or "a, b and c"."""
        item = f"(?:{self.pattern})"
        return _Kind(
            f"{item}(?:(?:, {item})* and {item})?",
            lambda text: "、".join(map(self.chinese, re.findall(f"({item})(?:, | and |$)", text))),
        )


_MONTH_NUMBERS = {name: number for number, month in enumerate(MONTHS, 1) for name in (month, month[:3])}
_MONTH = "|".join(_MONTH_NUMBERS)


def _month(text: str) -> str:
    return f"{_MONTH_NUMBERS[text]} 月"


def _date(text: str) -> str:
    """From "Oct 9, 2023", "October 9, 2023" or "Monday, October 9"."""
    words = text.replace(",", "").split()
    weekday = _kind("weekday").chinese(words.pop(0)) if words[0] in WEEKDAY_NAMES else ""
    month, day, *year = words
    return " ".join([*(f"{number} 年" for number in year), _month(month), f"{day} 日{weekday}"])


_FORM_LINE = r"[A-Z][a-z ]*: .+"
_KINDS = {
    "word": _Kind(r'[^\s",]+'),  # a file, a folder, a site
    "text": _Kind(r'[^"\n]+'),
    "quoted": _Kind(r'"[^"\n]+"', lambda text: f"“{text[1:-1]}”"),
    "number": _Kind(r"\d+(?:[.:-]\d+)*"),  # also a time of day or a phone number
    "name": _Kind(r"[A-Z][\w'-]*(?: (?:& )?[A-Z][\w'-]*)*"),  # Bluefin Labs
    "label": _Kind(r"[A-Z][\w'-]*(?: (?!and\b)[\w'-]+)?"),  # Bus card
    "words": _Kind(r"[a-z]+(?: [a-z]+)?"),  # door code
    "option": _Kind(r"\d+ [a-z]+"),  # 30 seconds, as a row of Settings has it
    "form": _Kind(rf"{_FORM_LINE}(?:\n{_FORM_LINE})*"),  # lines of a form's label and its value
    "month": _Kind(_MONTH, _month),
    "date": _Kind(rf"(?:(?:{'|'.join(WEEKDAY_NAMES)}), )?(?:{_MONTH}) \d\d?(?:, \d{{4}})?", _date),
}


def _kind(name: str) -> _Kind:
    if name.endswith(" list"):
        return _kind(name.removesuffix(" list")).listed()
    if name in _KINDS:
        return _KINDS[name]
    vocabulary = _data()["vocabularies"][name]
    return _Kind("|".join(map(re.escape, vocabulary)), vocabulary.__getitem__)


@cache
def _compile(template: str) -> tuple[re.Pattern[str], dict[str, _Kind]]:
    pattern, kinds = "", dict[str, _Kind]()
    for literal, field, kind, _ in Formatter().parse(template):
        pattern += re.escape(literal)
        if field in kinds:
            pattern += f"(?P={field})"
        elif field:
            kinds[field] = _kind(kind or ("text" if literal.endswith('"') else "word"))
            pattern += f"(?P<{field}>{kinds[field].pattern})"
    return re.compile(pattern), kinds


def worded_tasks() -> list[str]:
    """The tasks that have both wordings, in alphabetical order."""
    return sorted(_data()["tasks"])


def reword(task_name: str, goal: str, wording: str) -> str:
    """The goal of one of a task's instances, in one of `WORDINGS`. A goal that does not fit is a `ConfigError`.

    >>> reword("SystemDeviceRename", 'Change the device name to "Spare Pixel 7".', "chinese")
    '把设备名称改为“Spare Pixel 7”。'
    """
    if wording not in WORDINGS:
        raise unknown_name_error("wording", wording, WORDINGS)
    if task_name not in _data()["tasks"]:
        raise ConfigError(f"the task {short_repr(task_name)} has no other wordings")
    for form in _data()["tasks"][task_name]:
        pattern, kinds = _compile(form["goal"])
        if match := pattern.fullmatch(goal):
            fields = match.groupdict()
            if wording == "chinese":
                fields = {field: kinds[field].chinese(text) for field, text in fields.items()}
            return str(form[wording].format_map(fields))
    raise ConfigError(f"the goal of {task_name} does not fit its template in wordings.yaml: {short_repr(goal, 300)}")
