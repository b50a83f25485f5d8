"""The `mobile_use` tool call of Qwen3-VL and GUI-Owl, which the paper also gives Claude and Gemini; and MAI-UI's."""

import json
import re
from collections.abc import Iterator
from typing import Any

from antrap_gym.actions import OPPOSITE, TOUCHES, Action
from antrap_gym.agents.dialects.base import Dialect
from antrap_gym.agents.dialects.loose_json import find_objects
from antrap_gym.agents.dialects.reading import (
    Arguments,
    Geometry,
    UnreadableError,
    WrittenCall,
    choose,
    keycode,
    kind_of,
)
from antrap_gym.agents.messages import QWEN_3_SIZING, Sizing
from antrap_gym.data import table
from antrap_gym.errors import short_repr

_TOOL = "mobile_use"
_MARKER = re.compile(r"<tool_call>[\s`\"']*+(?:json\s*+)?\Z")
_WRAPPED = re.compile(r"\s*+</tool_call>")
_TOUCHES = {"click": "click", "long_press": "long_press", "double_click": "double_tap"}
_OWN = (*_TOUCHES, "swipe", "drag", "type", "answer", "open", "key", "system_button", "wait", "terminate")
_START, _END = ("coordinate", "start_coordinate"), ("coordinate2", "end_coordinate")
# Qwen describes Menu as the list of apps in the background.
_BUTTONS = {"back": "KEYCODE_BACK", "home": "KEYCODE_HOME", "menu": "KEYCODE_APP_SWITCH", "enter": "KEYCODE_ENTER"}
_STATUSES = {"success": "complete", "failure": "infeasible", "fail": "infeasible"}


class Qwen3Vl(Dialect):
    """Qwen3-VL's dialect, which the others here vary."""

    prompt_name, sizing = "grid", QWEN_3_SIZING
    grid: int | None = 999
    summary = r'^Action:[ "]*+([^\n]*?)"?(?:$|<tool_call>)'
    layout = "Action: {thought}\n{call}"
    """The template of a reply."""

    _drag = ("swipe", "coordinate", "coordinate2")
    _failure = "failure"
    _titles_buttons = True

    @property
    def prompt(self) -> str:
        tool = json.dumps(table(__package__, "prompts.yaml")["tool"])
        return super().prompt.replace("{tool}", tool)

    def _find_calls(self, text: str) -> Iterator[WrittenCall]:
        return find_objects(text, ("arguments", "action"), _MARKER)

    def _has_tags(self, text: str, call: WrittenCall) -> bool:
        return text[: call.start].rstrip().endswith("<tool_call>") and bool(_WRAPPED.match(text, call.end))

    def _call_text(self, arguments: dict[str, Any]) -> str | None:
        return json.dumps({"name": _TOOL, "arguments": arguments}, ensure_ascii=False)

    def parse(self, text: str, geometry: Geometry, repairs: list[str]) -> Action:
        call = choose(text, self._find_calls(text), repairs)
        if not self._has_tags(text, call):
            repairs.append("tool_call tags")
        arguments = Arguments(_unpack(call.value or {}, repairs), geometry, repairs)
        action = self._action(kind_of(arguments.text("action"), _OWN, repairs), arguments)
        arguments.flag_unused("name", "time")
        return action

    def _action(self, kind: str, arguments: Arguments) -> Action:
        if action := arguments.common_action(kind, _START, _END, "text"):
            return action
        match kind:
            case "answer":
                return Action("answer", text=arguments.text("text"))
            case "open_app":
                return Action("open_app", app_name=arguments.text("text", "app_name"))
            case "key":
                return Action.pressing(keycode(arguments.text("text", "key")))
            case "system_button":
                return Action.pressing(arguments.word("button", _BUTTONS))
            case "terminate":
                said = arguments.text("text") if arguments.has("text") else None
                return Action("status", goal_status=arguments.word("status", _STATUSES), text=said)
        raise UnreadableError(f"{self.name} has no action {short_repr(kind)}")

    def format(self, action: Action, geometry: Geometry, thought: str) -> str | None:
        if (arguments := self._arguments(action, geometry)) is None or (call := self._call_text(arguments)) is None:
            return None
        return self.layout.format(thought=thought, call=f"<tool_call>\n{call}\n</tool_call>")

    def _arguments(self, action: Action, geometry: Geometry) -> dict[str, Any] | None:
        kind = action.action_type
        if kind in TOUCHES and action.point:
            name = next(name for name, meaning in _TOUCHES.items() if meaning == kind)
            return {"action": name, "coordinate": geometry.from_screen(action.point)}
        if path := action.path(geometry.screen):
            name, start, end = self._drag
            return {"action": name, start: geometry.from_screen(path[0]), end: geometry.from_screen(path[1])}
        if key := action.key:
            if button := next((name for name, meaning in _BUTTONS.items() if meaning == key), None):
                return {"action": "system_button", "button": button.title() if self._titles_buttons else button}
            return {"action": "key", "text": key.removeprefix("KEYCODE_").lower()}
        if kind == "status":
            status = "success" if action.goal_status == "complete" else self._failure
            return None if action.text else {"action": "terminate", "status": status}
        if kind == "wait":
            return {"action": "wait"}
        name = {"input_text": "type", "answer": "answer", "open_app": "open"}[kind]
        return {"action": name, "text": action.app_name if kind == "open_app" else action.text}


def _unpack(call: dict[str, Any], repairs: list[str]) -> dict[str, Any]:
    """The arguments, wherever the model has put them."""
    name, arguments = call.get("name", _TOOL), call.get("arguments", call.get("parameters"))
    if isinstance(arguments, str):
        repairs.append("arguments as a string")
        arguments = choose(arguments, find_objects(arguments, ("action",)), repairs).value
    elif arguments is None:
        repairs.append("arguments not nested")
        arguments = call
    if not isinstance(arguments, dict):
        raise UnreadableError(f"arguments must be an object, not {short_repr(arguments)}")
    if name != _TOOL:
        if "action" in arguments and arguments["action"] != name:
            raise UnreadableError(f"there is no tool {short_repr(name)}")
        repairs.append("action as the tool's name")
        return {**arguments, "action": name}
    return arguments


class GuiOwl(Qwen3Vl):
    """GUI-Owl 7B's dialect."""

    prompt_name, grid, ends_after_answer = "gui_owl", None, True
    sizing = Sizing(28, 3136, 10_035_200)
    summary = r"<conclusion>(.*?)(?:</conclusion>|\Z)"
    layout = "<thinking>\n{thought}\n</thinking>\n{call}\n<conclusion>\n{thought}\n</conclusion>"


class GuiOwl15(Qwen3Vl):
    """GUI-Owl 1.5's dialect."""

    images, ends_after_answer = 5, True


class Claude(Qwen3Vl):
    """The `mobile_use` call for Claude, in pixels of the image."""

    prompt_name, images, grid, ends_after_answer = "claude", 8, None, True
    # Anthropic shrinks anything larger, and the model would then count in pixels that we do not know.
    sizing = Sizing(max_pixels=1_150_000, long_edge=1568)
    summary = r"<reasoning>(.*?)(?:</reasoning>|\Z)"
    layout = "<reasoning>\n{thought}\n</reasoning>\n{call}"


class Gemini(Qwen3Vl):
    """The `mobile_use` call for Gemini, on a grid of 0 to 999."""

    sizing, images, ends_after_answer = Sizing(), 8, True


class MaiUi(Qwen3Vl):
    """MAI-UI's dialect: `swipe` names the finger's direction, and `drag` gives a path."""

    prompt_name, images, summary = "mai_ui", 3, ""
    layout = "<thinking>\n{thought}\n</thinking>\n{call}"

    _drag = ("drag", "start_coordinate", "end_coordinate")
    _failure = "fail"
    _titles_buttons = False

    def _action(self, kind: str, arguments: Arguments) -> Action:
        if kind not in ("swipe", "scroll") or arguments.has(*_END):
            return super()._action(kind, arguments)
        if kind == "scroll":
            raise UnreadableError(f"{self.name} has no scroll, whose direction could mean either way: use swipe")
        return arguments.aimed(Action("scroll", direction=OPPOSITE[arguments.direction()]), *_START)

    def _arguments(self, action: Action, geometry: Geometry) -> dict[str, Any] | None:
        if not action.direction:
            return super()._arguments(action, geometry)
        aim = {"coordinate": geometry.from_screen(action.point)} if action.point else {}
        return {"action": "swipe", "direction": OPPOSITE[action.direction], **aim}
