"""UI-TARS: a thought, and then a call that looks like Python's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from antrap_gym.actions import Action
from antrap_gym.agents.dialects.base import Dialect
from antrap_gym.agents.dialects.reading import (
    Arguments,
    Geometry,
    UnreadableError,
    WrittenCall,
    choose,
    keycode,
    kind_of,
    unescape,
    without_stray_quote,
)
from antrap_gym.errors import short_repr
from antrap_gym.observations import Point

_CALL = re.compile(r"(?:(\bAction\**+[ \t]*+[:：][\s*`]*+(?:python\s++)?)|^[ \t`]*+)([A-Za-z_]++)\(", re.MULTILINE)  # noqa: RUF001
_KEY = re.compile(r"[\s,]*+(\w++)\s*+=\s*+")
_CLOSE = re.compile(r"[\s,]*+\)")
_REST = re.compile(r"[\s`]*+\Z")
_QUOTED = re.compile(r"""(['"])((?:(?!\1)[^\\]|\\.)*+)\1(?=\s*+(?:\)|,\s*+(?:\w++\s*+=|\))|[`\s]*+\Z))""", re.DOTALL)
_TRIPLE = re.compile(r"""('{3}|"{3})(.*?)\1(?=\s*+\))""", re.DOTALL)
_INNER_QUOTES = re.compile(r"""(['"])((?:[^\\]|\\.)*?)\1(?=[ \t]*+\)[ \t\r`]*+$)""", re.DOTALL | re.MULTILINE)
_UNCLOSED = re.compile(r"""(['"])((?:[^\\\n]|\\.)*?)(?=\)[ \t\r`]*+$)""", re.MULTILINE)
_ARGUMENT = re.compile(r"""\w=['"]""")
# A point whose quotes are missing is whole only if its own bracket or tag is closed.
_BARE = re.compile(
    r"""(['"]?)((?:<\|box_start\|>)?(?:[(\[]|<point>)[\d\s,.-]*+(?:[)\]]|</point>)(?:<\|box_end\|>)?|[\w.]++(?=\s*+[,)]))"""
)
_BARE_BOX = re.compile(r"(_box=')(\(\d++,\s*+\d++\))'")
_TEXTS = ("content", "app_name")
_TOUCHES = {"click": "click", "long_press": "long_press", "left_double": "double_tap"}
_PLAIN = {
    "press_home": Action("navigate_home"),
    "press_back": Action("navigate_back"),
    "press_enter": Action("keyboard_enter"),
    "wait": Action("wait"),
}
_ENDINGS = {"finished": "complete", "call_user": "infeasible"}
_OWN = {*_TOUCHES, *_PLAIN, *_ENDINGS, "type", "scroll", "drag", "open_app", "hotkey"}
_KNOWN = {*_OWN, "tap", "left_click", "left_single", "double_click", "swipe"}
"""The names that count as a call even without `Action:` before them."""
_START = ("point", "start_box", "start_point")
_END = ("end_point", "end_box")


def _misquoted_text(text: str, at: int) -> re.Match[str] | None:
    """Match a badly quoted string, unless it may have been cut off or have swallowed another argument."""
    if found := _TRIPLE.match(text, at):
        return found
    if (found := _INNER_QUOTES.match(text, at)) and not _ARGUMENT.search(found[2]):
        return found
    found = _UNCLOSED.match(text, at)
    return found if found and found[2].count("(") == found[2].count(")") and not _ARGUMENT.search(found[2]) else None


def _call(text: str, head: re.Match[str]) -> WrittenCall:
    at, values, repairs = head.end(), dict[str, Any](), list[str]()
    broken = WrittenCall(head.start(2), at, None, bool(head[1]))
    while len(values) < 8 and (key := _KEY.match(text, at)):
        if not (value := _QUOTED.match(text, key.end())):
            if not (value := _misquoted_text(text, key.end()) if key[1] in _TEXTS else _BARE.match(text, key.end())):
                return broken
            repairs += [] if key[1] == "time" else ["quotes or escapes"]
        if key[1] in values:
            return broken
        written = without_stray_quote(value[2], value[1]) if len(value[1]) == 1 else value[2]
        at, values[key[1]] = value.end(), unescape(written)
    if close := _CLOSE.match(text, at):
        at = close.end()
    elif values and _REST.match(text, at):
        repairs.append("closing parenthesis missing")
    else:
        return broken
    repairs += [] if head[1] else ["Action: missing"]
    return broken._replace(end=at, value={"name": head[2], "arguments": values}, repairs=tuple(repairs))


def _find_calls(text: str) -> Iterator[WrittenCall]:
    at = 0
    while head := _CALL.search(text, at):
        at = head.end()
        if head[1] or head[2] in _KNOWN:
            yield (call := _call(text, head))
            at = call.end


def _quote(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"


@dataclass(frozen=True)
class UiTars(Dialect):
    boxes: bool = False
    """Points are written as the first version's boxes. Both ways are read."""

    prompt_is_system: ClassVar = False
    has_answer: ClassVar = False

    def recall(self, text: str) -> str:
        """The reply with its box tokens restored: servers strip them, and the model expects them."""
        return _BARE_BOX.sub(r"\1<|box_start|>\2<|box_end|>'", text)

    def _read(self, text: str, geometry: Geometry, repairs: list[str]) -> Action:
        call = choose(text, _find_calls(text), repairs).value or {}
        arguments = Arguments(call["arguments"], geometry, repairs, quoted=True)
        action = self._action(kind_of(call["name"], _OWN, repairs), arguments)
        arguments.flag_unused("time")
        return action

    def _action(self, kind: str, arguments: Arguments) -> Action:
        if action := arguments.common_action(kind, _START, _END, "content"):
            return action
        match kind:
            case "open_app":
                return Action("open_app", app_name=arguments.text("app_name", "content"))
            case "key" if len(arguments.text("key").split()) == 1:
                return Action.pressing(keycode(arguments.text("key")))
            case _ if kind in _ENDINGS:
                if arguments.values and "content" not in arguments.values:
                    arguments.repairs.append("name of the argument")
                answer = arguments.text("content", *arguments.values) if arguments.values else ""
                return Action("status", goal_status=_ENDINGS[kind], text=answer or None)
        raise UnreadableError(f"{self.name} has no action {short_repr(kind)} on a phone")

    def _point(self, name: str, point: Point, geometry: Geometry) -> str:
        x, y = geometry.from_screen(point)
        if self.boxes:
            return f"{'end' if name == 'end_point' else 'start'}_box='<|box_start|>({x},{y})<|box_end|>'"
        return f"{name}='<point>{x} {y}</point>'"

    def _write(self, action: Action, geometry: Geometry, thought: str) -> str | None:
        kind, point, path = action.action_type, action.point, action.path(geometry.screen)
        if plain := next((name for name, meaning in _PLAIN.items() if meaning == action), None):
            call = f"{plain}()"
        elif path and (self.boxes or kind == "swipe"):
            ends = self._point("start_point", path[0], geometry), self._point("end_point", path[1], geometry)
            call = f"{'scroll' if self.boxes else 'drag'}({', '.join(ends)})"
        elif path:
            aim = f"{self._point('point', point, geometry)}, " if point else ""
            call = f"scroll({aim}direction='{action.direction}')"
        elif point:
            name = next(name for name, meaning in _TOUCHES.items() if meaning == kind)
            call = f"{name}({self._point('point', point, geometry)})"
        elif action.keycode:
            call = f"hotkey(key='{action.keycode.removeprefix('KEYCODE_').lower()}')"
        elif kind == "open_app":
            call = f"open_app(app_name={_quote(action.app_name or '')})"
        elif action.goal_status == "infeasible":
            call = f"call_user(content={_quote(action.text)})" if action.text else "call_user()"
        elif kind == "input_text" or action.goal_status == "complete":
            call = f"{'type' if kind == 'input_text' else 'finished'}(content={_quote(action.text or '')})"
        else:
            return None
        return f"Thought: {thought}\nAction: {call}"
