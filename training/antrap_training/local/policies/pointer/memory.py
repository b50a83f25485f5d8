"""What the policy keeps of an episode: what it has done, the rows that it has passed, and texts that it may need."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce
from itertools import pairwise
from operator import or_
from typing import NamedTuple

from antrap_gym.actions import Action
from antrap_gym.agents import Turn
from antrap_gym.observations import Element, control_at
from antrap_training.local.policies.pointer.screen import GoalText, Item, items_of

_MOST_NOTES = 6


class Note(NamedTuple):
    """A text that stood beside a label which the goal names, and that the goal itself lacks."""

    label: int
    subject: int
    """All that the goal named on that screen."""


class RememberedStep(NamedTuple):
    action: Action
    target: Item | None
    screen: int


@dataclass(frozen=True)
class Memory:
    steps: tuple[RememberedStep, ...] = ()
    rows: Mapping[str, Item] = field(default_factory=dict)
    """By title, the one seen last at the end."""
    notes: Mapping[str, Note] = field(default_factory=dict)
    shown: int = 0
    """The goal's tokens that a title has had."""
    touched: int = 0
    typed: int = 0
    opened: int = 0

    def seeing(self, goal: GoalText, items: Sequence[Item]) -> "Memory":
        rows = {item.title: item for item in items if item.is_row}
        named = reduce(or_, (item.named for item in items), 0)
        labelled = [(item, item.details[0]) for item in items if item.named and len(item.details) == 1]
        labelled += [(one, two.title) for one, two in pairwise(items) if one.named and one.is_plain and two.is_plain]
        notes = {text: Note(label.named, named) for label, text in labelled if not goal.phrase(text)}
        # A text keeps the place where it was first read, also once it has been typed elsewhere.
        notes = {**self.notes, **{text: note for text, note in notes.items() if text not in self.notes}}
        earlier = {title: row for title, row in self.rows.items() if title not in rows}
        kept = dict(list(notes.items())[-_MOST_NOTES:])
        return replace(self, rows=earlier | rows, notes=kept, shown=self.shown | named)

    def doing(self, goal: GoalText, action: Action, elements: tuple[Element, ...]) -> "Memory":
        moves_list = action.direction in ("up", "down")
        aimed = control_at(elements, action.point) if action.point and not moves_list else None
        target = next((item for item in items_of(goal, elements) if item.element == aimed), None)
        return replace(
            self,
            steps=(*self.steps, RememberedStep(action, target, hash(elements))),
            touched=self.touched | (target.named if target else 0),
            typed=self.typed | goal.phrase(action.text or ""),
            opened=goal.phrase(action.app_name) if action.app_name else self.opened,
        )

    def comparable_rows(self) -> list[Item]:
        """The rows with a number of the same form as the last one's: those that the goal names, if it names several."""
        numbered = [
            (re.sub(r"[\d.]", "", row.details[-1]), row) for row in self.rows.values() if row.number is not None
        ]
        alike = [row for form, row in numbered if form == numbered[-1][0]]
        return named if len(named := [row for row in alike if row.named]) > 1 else alike


class _History:
    """Turns as the key of a cache. A turn is the last of only one history, which its forks share."""

    def __init__(self, turns: tuple[Turn, ...]) -> None:
        self.turns = turns

    def __hash__(self) -> int:
        return id(self.turns[-1])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _History) and self.turns[-1] is other.turns[-1]


@lru_cache(maxsize=1024)
def _after(goal: GoalText, history: _History) -> Memory:
    *_, turn = turns = history.turns
    elements = turn.observation["elements"]
    return recalled(goal, turns[:-1]).seeing(goal, items_of(goal, elements)).doing(goal, turn.reply.action, elements)


def recalled(goal: GoalText, turns: tuple[Turn, ...]) -> Memory:
    return _after(goal, _History(turns)) if turns else Memory()
