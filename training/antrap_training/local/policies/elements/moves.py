"""The policy's moves, and their translation to and from actions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from antrap_gym.actions import Action
from antrap_gym.observations import Element
from antrap_training.local.policies.elements.features import Features, spans

GESTURES = (
    Action("click"),
    Action("long_press"),
    Action("input_text", clear_text=True),
    Action("scroll", direction="down"),
    Action("scroll", direction="up"),
)
"""The actions on an item. Scrolling down drags upward from it, which also dismisses a banner."""
TYPING = 2


class ElementsMove(NamedTuple):
    """A choice among the plain actions and then item × gesture; for typing, also a span of the goal's tokens."""

    choice: int
    start: int = -1
    end: int = -1


def allowed(element: Element) -> tuple[bool, ...]:
    """Which gestures make sense on an item."""
    draggable = not (element.clickable or element.editable)
    return element.clickable, element.clickable, element.editable, draggable, element.scrollable


class Moves:
    def __init__(self, apps: Sequence[str]) -> None:
        self.plain = (
            Action("status", goal_status="complete"),
            *(Action(kind) for kind in ("navigate_back", "navigate_home", "keyboard_enter", "wait")),
            *(Action("open_app", app_name=app) for app in apps),
        )

    def item_to_type_in(self, choice: int) -> int | None:
        item, gesture = divmod(choice - len(self.plain), len(GESTURES))
        return item if item >= 0 and gesture == TYPING else None

    def action(self, move: ElementsMove, features: Features) -> Action:
        if move.choice < len(self.plain):
            return self.plain[move.choice]
        item, gesture = divmod(move.choice - len(self.plain), len(GESTURES))
        action = GESTURES[gesture].at(features.elements[item].center)
        if gesture != TYPING:
            return action
        tokens = spans(features.goal_text)
        return replace(action, text=features.goal_text[tokens[move.start][0] : tokens[move.end][1]])

    def move(self, action: Action, features: Features) -> ElementsMove | None:
        """The move that does `action`; None if the policy has none, as for an answer or a slider."""
        if action in self.plain:
            return ElementsMove(self.plain.index(action))
        bare = replace(action, x=None, y=None, text=None)
        if bare not in GESTURES:
            return None
        gesture = GESTURES.index(bare)
        for item, element in enumerate(features.elements):
            hit = element.scrollable if action.direction else element.center == action.point
            if hit and allowed(element)[gesture]:
                choice = len(self.plain) + item * len(GESTURES) + gesture
                if gesture != TYPING:
                    return ElementsMove(choice)
                span = _span(action.text or "", features.goal_text)
                return span and ElementsMove(choice, *span)
        return None


def _span(text: str, goal: str) -> tuple[int, int] | None:
    tokens = spans(goal)
    ends = {end: number for number, (_, end) in enumerate(tokens)}
    for number, (start, _) in enumerate(tokens):
        if text and goal.startswith(text, start) and start + len(text) in ends:
            return number, ends[start + len(text)]
    return None
