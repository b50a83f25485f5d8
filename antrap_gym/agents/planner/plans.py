"""Parses the planner's replies: actions whose targets are descriptions, and notes on past steps."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from antrap_gym.actions import TOUCHES, Action, invalid, resolve
from antrap_gym.agents.clients.backends import Completion
from antrap_gym.agents.conversation import RAN_OUT, is_unfinished
from antrap_gym.agents.dialects.base import MAX_REPLY
from antrap_gym.agents.dialects.loose_json import ACTION_MARKER, find_objects
from antrap_gym.agents.dialects.reading import Arguments, Geometry, UnreadableError, after_opening_thought, choose
from antrap_gym.agents.messages import encodable
from antrap_gym.observations import DEFAULT_SIZE, Point

MAX_TARGET = 1000
MAX_NOTE = 4000

_HEADING = re.compile(r"\A[\s*]*+Reason\**+:\**+")
_THOUGHT = re.compile(r"<(/?)(?:think|thinking|grounding_think|reasoning)>")
_ALIASES = {"tap": "click", "type": "input_text"}
_TARGETS = ("element", "to_element")
_AIM = ("x", "y", "x2", "y2", "index")
_NEEDED = {**dict.fromkeys(TOUCHES, _TARGETS[:1]), "swipe": _TARGETS}
_OPTIONAL = dict.fromkeys(("input_text", "scroll"), _TARGETS[:1])
_UNUSED = Geometry(DEFAULT_SIZE, DEFAULT_SIZE, "the screen")
"""`Arguments` takes a geometry, although a plan has no points."""


@dataclass(frozen=True)
class PlannedAction:
    action: Action
    """Validated, but without coordinates."""
    targets: tuple[str, ...] = ()
    reason: str = ""
    repairs: tuple[str, ...] = ()

    def aimed(self, points: Sequence[Point]) -> Action:
        action = self.action.at(points[0]) if points else self.action
        return replace(action, x2=points[1][0], y2=points[1][1]) if len(points) > 1 else action

    def __str__(self) -> str:
        """The action as the planner writes it."""
        return json.dumps(self.action.to_dict() | dict(zip(_TARGETS, self.targets, strict=False)), ensure_ascii=False)


def without_thoughts(text: str) -> str:
    """What follows the last block of thought, up to any that is left open.

    >>> without_thoughts("Perhaps [1, 2].</think>[3, 4]"), without_thoughts("<think>Perhaps [1, 2].")
    ('[3, 4]', '')
    """
    start = max((tag.end() for tag in _THOUGHT.finditer(text) if tag[1]), default=0)
    opened = _THOUGHT.search(text, start)
    return text[start : opened.start() if opened else None]


def _one_line(text: str) -> str:
    return " ".join(encodable(text).split())


def read_note(said: Completion) -> str:
    """The model's note on a step, or empty."""
    if is_unfinished(said.text, said.reasoning, cut_off=said.cut_off):
        return ""
    return _one_line(without_thoughts(said.text))[:MAX_NOTE]


def read_plan(said: Completion) -> PlannedAction:
    """Parse the planner's reply. One with no action gives `invalid`; it never raises.

    >>> print(read_plan(Completion("Reason: Save it.\\nAction: {'action_type': 'tap', 'element': 'the tick'}")))
    {"action_type": "click", "element": "the tick"}
    """
    if is_unfinished(said.text, said.reasoning, cut_off=said.cut_off):
        return PlannedAction(invalid(RAN_OUT))
    if len(said.text) > MAX_REPLY:
        return PlannedAction(invalid(f"the reply is longer than {MAX_REPLY:,} characters"))
    text, repairs = after_opening_thought(said.text), list[str]()
    try:
        call = choose(text, find_objects(text, ("action_type",), ACTION_MARKER), repairs)
        action, targets = _action(Arguments(call.value or {}, _UNUSED, repairs))
    except UnreadableError as error:
        return PlannedAction(invalid(str(error)))
    before = text[: call.start]
    if not before.rstrip().endswith("Action:"):
        repairs.append("not straight after Action:")
    reason = _HEADING.sub("", ACTION_MARKER.sub("", without_thoughts(before)))
    return PlannedAction(action, targets, _one_line(reason)[:MAX_NOTE], tuple(repairs))


def _action(given: Arguments) -> tuple[Action, tuple[str, ...]]:
    written = given.text("action_type")
    if (kind := _ALIASES.get(folded := written.strip().lower(), folded)) != written:
        given.repairs.append("name of the action")
    values = {"action_type": kind, "clear_text": given.values.get("clear_text")}
    values |= {name: given.text(name) for name in ("text", "app_name", "keycode") if given.has(name)}
    values |= {name: given.text(name).lower() for name in ("direction", "goal_status") if given.has(name)}
    # It is checked at a stand-in point, so that the grounder is not asked about an action that could not run.
    action = resolve(values | {"x": 0, "y": 0, "x2": 0, "y2": 0}, None, DEFAULT_SIZE)
    if action.action_type == "invalid":
        raise UnreadableError(action.text)
    return replace(action, x=None, y=None, x2=None, y2=None), _targets(kind, given)


def _targets(kind: str, given: Arguments) -> tuple[str, ...]:
    names = (_NEEDED | _OPTIONAL).get(kind, ())
    targets = tuple(words for name in names if given.has(name) and (words := _one_line(given.text(name))))
    if len(targets) < len(names) and (kind in _NEEDED or given.has(*_AIM)):
        raise UnreadableError(f"{kind} needs {' and '.join(names)}, in words")
    if any(len(target) > MAX_TARGET for target in targets):
        raise UnreadableError(f"an element is described in more than {MAX_TARGET:,} characters")
    given.repairs += ["coordinates ignored"] if targets and given.has(*_AIM) else []
    return targets
