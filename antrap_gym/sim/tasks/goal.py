"""A goal's text, filled in from a template."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from string import Formatter
from typing import Any, Self

from antrap_gym.sim.tasks.shapes import listing
from antrap_gym.ui.dates import clock_time, long_date, long_weekday_date, short_date


@dataclass(frozen=True)
class GoalFormatter(Formatter):
    """Fills in a goal's template in one language. `{day:short}` names one of `formats`; `join` formats a list."""

    formats: Mapping[str, Callable[[Any], str]]
    join: Callable[[list[str]], str]

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, list | tuple):
            return self.join([self.format_field(item, format_spec) for item in value])
        return self.formats[format_spec](value) if format_spec in self.formats else format(value, format_spec)


_DATES = {"short": short_date, "long": long_date, "long_weekday": long_weekday_date}
ENGLISH = GoalFormatter({**_DATES, "clock": clock_time, "quoted": '"{}"'.format}, listing)


class Goal(str):
    """A goal's English text, which keeps its template and fields so that it can be put in other words.

    >>> Goal("Move {files:quoted} to {folder}.", files=["a.md", "b.md"], folder="Work")
    'Move "a.md" and "b.md" to Work.'
    """

    template: str
    fields: dict[str, object]

    def __new__(cls, template: str, /, **fields: object) -> Self:
        goal = super().__new__(cls, ENGLISH.format(template, **fields))
        goal.template, goal.fields = template, fields
        return goal

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, object]]:
        # By default a copy is built from the text, whose braces would be read as fields.
        return (self.template,), self.fields
