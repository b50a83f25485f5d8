"""UI-TARS: a thought, and then a call that looks like Python's."""

import re
from collections.abc import Iterator

from antrap_gym.actions import Action
from antrap_gym.agents.dialects.base import Dialect
from antrap_gym.agents.dialects.python_calls import CallParser, quote
from antrap_gym.agents.dialects.reading import (
    Arguments,
    Geometry,
    UnreadableError,
    WrittenCall,
    choose,
    keycode,
    kind_of,
)
from antrap_gym.agents.messages import Sizing
from antrap_gym.errors import short_repr
from antrap_gym.observations import Point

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
_HEAD = r"(?:(\bAction\**+[ \t]*+[:：][\s*`]*+(?:python\s++)?)|^[ \t`]*+)([A-Za-z_]++)\("  # noqa: RUF001
_CALLS = CallParser(_HEAD, _KNOWN, _TEXTS)


def _find_calls(text: str) -> Iterator[WrittenCall]:
    for call in _CALLS.find(text):
        yield call if call.announced else call._replace(repairs=(*call.repairs, "Action: missing"))


class UiTars(Dialect):
    """UI-TARS 1.5's dialect. It answers with `finished(content)`, and gives up with `call_user()`.

    Our prompt does not list `wait()`, `press_enter()` or `hotkey()`. They are read, so demonstrations use them.
    """

    prompt_name, images = "ui_tars", 5
    sizing = Sizing(28, 78_400, 12_845_056)
    boxes = False
    """Points are written as the first version's boxes. Both ways are read."""

    prompt_is_system = False
    has_answer = False

    def recall(self, text: str) -> str:
        """The reply with its box tokens restored: servers strip them, and the model expects them."""
        return _BARE_BOX.sub(r"\1<|box_start|>\2<|box_end|>'", text)

    def parse(self, text: str, geometry: Geometry, repairs: list[str]) -> Action:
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

    def format(self, action: Action, geometry: Geometry, thought: str) -> str | None:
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
            call = f"open_app(app_name={quote(action.app_name or '')})"
        elif action.goal_status == "infeasible":
            call = f"call_user(content={quote(action.text)})" if action.text else "call_user()"
        elif kind == "input_text" or action.goal_status == "complete":
            call = f"{'type' if kind == 'input_text' else 'finished'}(content={quote(action.text or '')})"
        else:
            return None
        return f"Thought: {thought}\nAction: {call}"


class UiTarsV1(UiTars):
    """The first UI-TARS's dialect, with boxes on a grid of 0 to 1000."""

    prompt_name, grid, boxes = "ui_tars_v1", 1000, True
