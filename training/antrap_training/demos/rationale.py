"""A step's rationale, built from the goal, the screens that were shown and the actions that were chosen."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from antrap_gym.actions import TOUCHES, Action
from antrap_gym.agents import Context
from antrap_gym.data import table
from antrap_gym.observations import Element, Observation, control_at, label
from antrap_training.demos.teacher import Choice

_LONGEST_QUOTE = 60


class Expectation(NamedTuple):
    """The screen that the last action leads to when nothing interferes."""

    elements: tuple[Element, ...]
    missing_app: str
    """The app that should be in front, if it is not."""


class PreviousStep(NamedTuple):
    shown: Observation
    choice: Choice
    expected: Expectation | None
    """None if the expectation was met, or if the present screen cannot tell."""


def _templates(section: str) -> dict[str, str]:
    found: dict[str, str] = table(__package__, "rationales.yaml")[section]
    return found


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_QUOTE else f"{line[: _LONGEST_QUOTE - 3]}..."


def _fill(section: str, name: str, /, **values: str) -> str:
    return _templates(section)[name].format(**{k: v if k == "last" else _short(v) for k, v in values.items()})


def _aimed(action: Action, elements: Sequence[Element]) -> Element | None:
    if action.point:
        return control_at(elements, action.point)
    return next((element for element in elements if element.focused), None)


def _name(action: Action, elements: Sequence[Element]) -> str:
    if not (control := _aimed(action, elements)):
        return ""
    return (control.description if control.editable else label(control, elements)).strip()


def _values(action: Action, elements: Sequence[Element]) -> dict[str, str]:
    return {
        "name": _name(action, elements),
        "text": action.text or "",
        "direction": action.direction or "",
        "app": action.app_name or "",
        "key": (action.keycode or "").removeprefix("KEYCODE_"),
    }


def _in_goal(text: str, goal: str) -> bool:
    return len(text) > 2 and bool(re.search(rf"(?<!\w){re.escape(text)}(?!\w)", goal))


def _next(choice: Choice, context: Context) -> str:
    action, elements = choice.action, context.observation["elements"]
    kind, values = action.action_type, _values(action, elements)
    names = [kind]
    if kind == "status":
        names = ["infeasible" if action.goal_status == "infeasible" else "answer" if action.text else "complete"]
    elif choice.motive == "popup":
        names = ["throw_off" if action.direction else "close"]
    elif kind == "input_text" and not action.text:
        names = ["clear"]
    elif kind in (*TOUCHES, "input_text"):
        control = _aimed(action, elements)
        variants = {
            "unnamed": not values["name"],
            "field": control and control.editable,
            "in_goal": _in_goal(action.text or values["name"], context.goal),
        }
        names = [*(f"{kind}_{variant}" for variant, holds in variants.items() if holds), kind]
    name = next((name for name in names if name in _templates("next")), None)
    return _fill("next", name, **values) if name else ""  # An agent may take actions that the solver never does.


def _recalled(last: PreviousStep) -> str:
    action = last.choice.action
    kind, values = action.action_type, _values(action, last.shown["elements"])
    known = kind in _templates("last") and (values["name"] if kind in TOUCHES else action.text != "")
    return _fill("last", kind if known else "other", **values)


def _same(one: Observation, other: Observation) -> bool:
    # A stroke on a canvas changes no element.
    return one["elements"] == other["elements"] and np.array_equal(one.get("screenshot", 0), other.get("screenshot", 0))


def _surprise(last: PreviousStep, expected: Expectation, now: Observation) -> str:
    if _same(last.shown, now):
        return _fill("amiss", "unchanged", last=_recalled(last))
    if expected.missing_app:
        return _fill("amiss", "outside", app=expected.missing_app)
    typed = last.choice.action.text
    focused = (e for e in expected.elements if e.editable and e.focused)
    filled = {e.description for e in focused if e.description and e.text == typed}
    for field in now["elements"]:
        if field.focused and field.description in filled and field.text and _short(field.text) != _short(typed or ""):
            return _fill("amiss", "mistyped", field=field.description, held=field.text, text=typed or "")
    foreseen = {element.text for element in expected.elements}
    if shown := next((e.text for e in now["elements"] if e.text.strip() and e.text not in foreseen), None):
        return _fill("amiss", "stray", shown=shown, last=_recalled(last))
    return _fill("amiss", "unexpected", last=_recalled(last))


def _amiss(choice: Choice, context: Context, last: PreviousStep | None) -> str:
    if choice.motive == "obscured":
        return _fill("amiss", "obscured")
    if choice.motive == "popup":
        title = next((element.text for element in context.observation["elements"] if element.text), "")
        kind = "popup" if title else "untitled_popup"
        return _fill("amiss", "banner" if choice.action.direction else kind, title=title)
    if not last or not choice.is_target:
        return ""
    if last.choice.motive == "misled":
        action = last.choice.action
        meant, hit = (_name(action, screen["elements"]) for screen in (last.shown, context.history[-1].observation))
        named = action.action_type in TOUCHES and meant and hit and meant != hit
        return _fill("amiss", "misaimed" if named else "misled", meant=meant, hit=hit)
    return _surprise(last, last.expected, context.observation) if last.expected else ""


def rationale(choice: Choice, context: Context, last: PreviousStep | None, notes: Iterable[str] = ()) -> str:
    """The rationale for a choice. `notes` are texts on this screen that a later step needs; they are quoted whole."""
    texts = ", ".join(f'"{" ".join(text.split())}"' for text in notes)
    note = str(table(__package__, "rationales.yaml")["note"]).format(texts=texts) if texts else ""
    return " ".join(filter(None, (_amiss(choice, context, last), note, _next(choice, context))))
