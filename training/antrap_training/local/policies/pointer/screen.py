"""A screen as items, each with the places at which the goal speaks of it. A set of the goal's tokens is a bit mask."""

import re
from collections.abc import Sequence
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from antrap_gym.adapters.words import places, words
from antrap_gym.observations import Element, area, contains, control_at, controls
from antrap_gym.sim.tasks.replies.question import stem
from antrap_gym.ui.dates import MONTHS

LONGEST_GOAL = 128
"""The tokens of a goal that are read."""
_MONTHS = {month.casefold(): month[:3].casefold() for month in MONTHS}
_COMMON = frozenset(["the", "and", "for", "with", "that", "app"])
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


@lru_cache(maxsize=16_384)
def stems(text: str) -> tuple[str, ...]:
    return tuple(_MONTHS.get(word) or stem(word) for word in words(text))


def last_number(text: str) -> float | None:
    found = _NUMBER.findall(text)
    return float(found[-1]) if found else None


class GoalText:
    def __init__(self, text: str) -> None:
        self.text, self.spans = text, places(text)[:LONGEST_GOAL] or ((0, 0),)
        self.number = last_number(text)
        self._stems, self._places = stems(text)[:LONGEST_GOAL], dict[str, list[int]]()
        for place, word in enumerate(self._stems):
            self._places.setdefault(word, []).append(place)

    def phrase(self, text: str) -> int:
        """The tokens that are covered where the whole text occurs."""
        own = stems(text)
        starts = (s for s in self._places.get(own[0], ()) if self._stems[s : s + len(own)] == own) if own else ()
        return reduce(or_, (((1 << len(own)) - 1) << start for start in starts), 0)

    def shared(self, text: str) -> int:
        """The tokens that are telling words of the text."""
        telling = (word for word in stems(text) if len(word) > 2 and word not in _COMMON)
        return reduce(or_, (1 << place for word in telling for place in self._places.get(word, ())), 0)


goal_text = lru_cache(maxsize=256)(GoalText)


class Item(NamedTuple):
    """A control with the plain texts that lie on it, or any other element."""

    element: Element
    title: str
    details: tuple[str, ...]
    """Its other texts, cut at each "·". For a text field, what it holds."""
    named: int
    """Where the goal has the title."""
    shared: int
    mentioned: int
    """Where the goal has one of the details."""
    number: float | None
    context: "Item | None"
    """The control that it lies in, or else the last plain text before it."""

    @property
    def is_plain(self) -> bool:
        return not (self.element.clickable or self.element.editable or self.element.scrollable)

    @property
    def is_row(self) -> bool:
        return bool(self.details) and self.element.clickable and not self.element.editable


def _grouped(elements: Sequence[Element]) -> list[tuple[Element, list[str]]]:
    holders, found = controls(elements), dict[int, tuple[Element, list[str]]]()
    for element in elements:
        plain = not (element.clickable or element.editable or element.scrollable)
        owner = (control_at(holders, element.center) if plain else None) or element
        texts = found.setdefault(id(owner), (owner, []))[1]
        texts += [text for text in (element.description, element.text) if text or element.editable]
    return list(found.values())


@lru_cache(maxsize=1024)
def items_of(goal: GoalText, elements: tuple[Element, ...]) -> tuple[Item, ...]:
    items: list[Item] = []
    heading: Item | None = None
    row: Item | None = None
    for element, texts in _grouped(elements):
        title, *rest = texts or [""]
        details = tuple(part.strip() for text in rest for part in text.split("·") if part.strip())
        inside = (
            row and area(element.bounds) < area(row.element.bounds) and contains(row.element.bounds, element.center)
        )
        number = last_number(details[-1]) if details else None
        # A row such as "Connected devices" may name only in its summary what the goal is about.
        wording = title if element.editable or number is not None else " ".join((title, *details))
        matches = goal.phrase(title), goal.shared(wording), reduce(or_, map(goal.phrase, details), 0)
        items.append(item := Item(element, title, details, *matches, number, row if inside else heading))
        heading, row = item if item.is_plain else heading, item if element.clickable and not inside else row
    return tuple(items)
