"""Joins the adb commands of one typing into one step: a tap on a field, emptying it, and the text in any pieces."""

from collections.abc import Sequence

from antrap_gym.actions import Action
from antrap_gym.observations import Element, control_at
from antrap_gym.sim.phone.keyboard import CHARACTERS

SELECT_ALL = Action("key", keycode="SELECT_ALL")
"""Ctrl+A, for which there is no action. It counts only through the typing or deleting that follows."""
_DELETES = ("KEYCODE_DEL", "KEYCODE_FORWARD_DEL")
_EDITS = (*_DELETES, "KEYCODE_MOVE_HOME", "KEYCODE_MOVE_END", SELECT_ALL.keycode)
_UNKNOWN_LENGTH = 20
"""Without elements, so many deletions are taken to empty the field."""


def _text(action: Action) -> str:
    return action.text or CHARACTERS.get(action.key or "", "\n" if action.key == "KEYCODE_ENTER" else "")


def _is_edit(action: Action) -> bool:
    return action.key in _EDITS or bool(action.clear_text)


def begins(action: Action, elements: Sequence[Element]) -> bool:
    """Whether an action may be the first of a typing."""
    if action.action_type == "click" and action.point:
        return bool((control := control_at(elements, action.point)) and control.editable)
    return _is_edit(action) or (action.key != "KEYCODE_ENTER" and bool(_text(action)))


def continues(run: Sequence[Action], action: Action) -> bool:
    """Whether an action belongs to the typing so far. Edits come before the text, and Enter only after some."""
    if any(map(_text, run)):
        return bool(_text(action))
    return action.action_type != "click" and begins(action, ())


def steps_of(run: Sequence[Action], elements: Sequence[Element]) -> list[Action]:
    """The steps that do what a run of actions does: one, unless it deletes only a part of the field's text."""
    aim, text, edits = run[0].point, "".join(map(_text, run)), list(filter(_is_edit, run))
    field = control_at(elements, aim) if aim else next((e for e in elements if e.editable and e.focused), None)
    deleted = sum(edit.key in _DELETES for edit in edits)
    length = len(field.text) if field else 0 if elements else _UNKNOWN_LENGTH
    replaces = SELECT_ALL in edits and bool(deleted or text)
    clears = replaces or any(edit.clear_text for edit in edits) or deleted >= max(length, 1)
    if clears or (text and not edits):
        typing = Action("input_text", text=text, clear_text=clears or None)
        return [typing.at(aim) if aim else typing]
    keys = [edit for edit in edits if edit != SELECT_ALL]
    return [*(run[:1] if aim else ()), *keys, *([Action("input_text", text=text)] if text else ())]
