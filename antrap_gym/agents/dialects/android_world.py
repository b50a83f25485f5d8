"""AndroidWorld's JSON actions, in device pixels or by an element's index."""

import json
from typing import Any

from antrap_gym.actions import ACTION_TYPES, Action, resolve
from antrap_gym.agents.dialects.base import Dialect
from antrap_gym.agents.dialects.loose_json import ACTION_MARKER, find_objects
from antrap_gym.agents.dialects.reading import Arguments, Geometry, choose, kind_of
from antrap_gym.observations import Size


class AndroidWorld(Dialect):
    """AndroidWorld's JSON actions, with a screenshot and a list of elements."""

    prompt_name, summary = "android_world", r"(?:Reason:)?(.*)"
    lists_elements = True
    aims_typing = True

    def geometry(self, screen: Size, image: Size) -> Geometry:
        name = f"the {screen[0]} x {screen[1]} pixels of the screen, in which {self.name} counts"
        return Geometry(screen, screen, name)

    def parse(self, text: str, geometry: Geometry, repairs: list[str]) -> Action:
        call = choose(text, find_objects(text, ("action_type",), ACTION_MARKER), repairs)
        if not text[: call.start].rstrip().endswith("Action:"):
            repairs.append("not straight after Action:")
        given = Arguments(call.value or {}, geometry, repairs)
        kind = kind_of(given.text("action_type"), ACTION_TYPES, repairs)
        action: dict[str, Any] = {"action_type": kind, "clear_text": given.values.get("clear_text")}
        action |= {name: given.text(name) for name in ("app_name", "keycode") if given.has(name)}
        action |= {"text": given.text("text")} if given.values.get("text") is not None else {}
        action |= {name: given.text(name).lower() for name in ("direction", "goal_status") if given.has(name)}
        action |= {"index": given.number("index")} if given.has("index") else {}
        for x, y in (("x", "y"), ("x2", "y2")):
            if given.has(x, y):
                action[x], action[y] = geometry.to_screen(given.number(x), given.number(y))
                repairs += ["coordinates for an index"] if self.aims_by_index else []
        if kind == "scroll" and "x2" in action:
            action["action_type"] = "swipe"
            repairs.append("name of the action")
        given.flag_unused("clear_text")
        edge_to_edge = kind == "swipe" and "x2" not in action
        read = _edge_to_edge(given) if edge_to_edge else resolve(action, None, geometry.screen)
        kept = ("action_type", "direction") if edge_to_edge else read.to_dict()
        if given.has(*(action.keys() - {*kept, "clear_text"})):
            repairs.append("argument ignored")
        return read

    def format(self, action: Action, geometry: Geometry, thought: str) -> str:
        return f"Reason: {thought}\nAction: {json.dumps(action.to_dict(), ensure_ascii=False)}"


class Gpt(AndroidWorld):
    """AndroidWorld's actions by index, with a marked copy of the screenshot.

    The paper's code makes a second call at each step to summarise it. Here the history is the replies themselves.
    """

    prompt_name, images, marks = "gpt", 8, True


class Elements(AndroidWorld):
    """AndroidWorld's actions by index for a text-only model, with a list of elements and no image."""

    prompt_name, images = "elements", 0


def _edge_to_edge(given: Arguments) -> Action:
    """AndroidWorld's `swipe`. Up and down are the finger's direction, but left and right are the side revealed."""
    right, bottom = (side - 1 for side in given.geometry.screen)
    paths = {
        "down": (right // 2, 0, right // 2, bottom),
        "up": (right // 2, bottom, right // 2, 0),
        "left": (0, bottom // 2, right, bottom // 2),
        "right": (right, bottom // 2, 0, bottom // 2),
    }
    return Action("swipe", *paths[given.direction()])
