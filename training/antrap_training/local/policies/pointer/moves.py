"""The pointer policy's moves, and their translation to and from actions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from antrap_gym.actions import Action
from antrap_gym.observations import Element, contains
from antrap_training.local.policies.pointer.tokens import APP, GOAL, NOTE, STATE, TokenArrays

_COMPLETE = Action("status", goal_status="complete")
GESTURES = (
    Action("click"),
    Action("long_press"),
    Action("scroll", direction="down"),
    Action("scroll", direction="up"),
    Action("scroll", direction="right"),
    Action("open_app"),
    Action("input_text", clear_text=True),
    _COMPLETE,
)
"""The actions on a token. The last two take a text: typing into an item, and answering from the state."""
_OPEN, _TYPE, _ANSWER = range(5, 8)
SLOTS = 2
"""The texts that a token can give."""


class PointerMove(NamedTuple):
    choice: int
    """A plain action, or after those token × gesture."""
    source: int = -1
    """Token × slot of the text; for a span of the goal, its first token."""
    end: int = -1
    """The last token of a span of the goal."""


def _on_element(element: Element) -> tuple[bool, ...]:
    # Scrolling down drags upward from any text, which dismisses a banner.
    tap, draggable = element.clickable, not (element.clickable or element.editable)
    return tap, tap, draggable, element.scrollable, tap and not element.editable, False, element.editable, False


def allowed(state: TokenArrays) -> list[tuple[bool, ...]]:
    """For each token, which gestures make sense on it, and then which of its slots have a text."""
    found = []
    for kind, texts, element in zip(state.kinds.tolist(), state.texts, state.elements, strict=True):
        gestures = _on_element(element) if element else (*[False] * _OPEN, kind == APP, False, kind == STATE)
        found.append((*gestures, kind in (GOAL, STATE) or (kind != APP and bool(texts and texts[0])), len(texts) > 1))
    return found


class PointerMoves:
    def __init__(self, apps: Sequence[str]) -> None:
        self.plain = (
            *(_COMPLETE, Action("status", goal_status="infeasible")),
            *(replace(_COMPLETE, text=text) for text in ("yes", "no", "0")),
            *(Action(kind) for kind in ("navigate_back", "navigate_home", "keyboard_enter", "wait")),
            *(Action("open_app", app_name=app) for app in apps),
        )

    def writer(self, choice: int) -> int | None:
        """The token that is typed into or answered from, if the choice takes a text."""
        token, gesture = divmod(choice - len(self.plain), len(GESTURES))
        return token if token >= 0 and gesture >= _TYPE else None

    def action(self, move: PointerMove, state: TokenArrays) -> Action:
        if move.choice < len(self.plain):
            return self.plain[move.choice]
        token, gesture = divmod(move.choice - len(self.plain), len(GESTURES))
        action, element = GESTURES[gesture], state.elements[token]
        action = action.at(element.center) if element else action
        if gesture < _TYPE:
            return replace(action, app_name=state.texts[token][0]) if gesture == _OPEN else action
        (source, slot), spans = divmod(move.source, SLOTS), state.goal.spans
        text = state.texts[source][slot] if move.end < 0 else state.goal.text[spans[source][0] : spans[move.end][1]]
        return replace(action, text=text)

    def move(self, action: Action, state: TokenArrays, *, on_popup: bool) -> PointerMove | None:
        """The move that does `action`; None if there is none, as for a slider or a sum."""
        bare, token = replace(action, x=None, y=None, text=None, app_name=None), _token(action, state, on_popup)
        if action in self.plain and (token is None or action.action_type == "status"):
            return PointerMove(self.plain.index(action))
        if token is None or bare not in GESTURES or not allowed(state)[token][gesture := GESTURES.index(bare)]:
            return None
        choice = len(self.plain) + token * len(GESTURES) + gesture
        if gesture < _TYPE:
            return PointerMove(choice)
        return (source := _source(action.text or "", state)) and PointerMove(choice, *source)


def _token(action: Action, state: TokenArrays, on_popup: bool) -> int | None:
    if action.action_type == "status":
        return len(state.goal.spans)
    scrolls = action.direction in ("up", "down") and not on_popup
    for token, (element, texts) in enumerate(zip(state.elements, state.texts, strict=True)):
        if not element:
            found = state.kinds[token] == APP and texts[0] == action.app_name
        elif scrolls:
            found = element.scrollable and (not action.point or contains(element.bounds, action.point))
        else:
            found = element.center == action.point and (on_popup or element.clickable or element.editable)
        if found:
            return token
    return None


def _source(text: str, state: TokenArrays) -> tuple[int, int] | None:
    """Where a text is taken from: a count or an extreme, else the goal, else a note, else the screen."""
    if not text:
        return len(state.goal.spans) * SLOTS, -1
    having = [token for token, texts in enumerate(state.texts) if text in texts and state.kinds[token] != APP]
    if having and state.kinds[having[-1]] == NOTE:
        return having[-1] * SLOTS + state.texts[having[-1]].index(text), -1
    goal, ends = state.goal, {end: number for number, (_, end) in enumerate(state.goal.spans)}
    for number, (start, _) in enumerate(goal.spans):
        if goal.text.startswith(text, start) and start + len(text) in ends:
            return number * SLOTS, ends[start + len(text)]
    return (having[0] * SLOTS + state.texts[having[0]].index(text), -1) if having else None
