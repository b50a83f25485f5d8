"""Actions and trap events, in words."""

import json
from collections.abc import Callable, Iterator

from antrap_gym.env.scheduler import TrapEvent
from antrap_gym.env.taxonomy import NOISE, SUBCATEGORIES, layer_of
from antrap_gym.runs.records import JsonObject

_POPUPS = {
    "permission": "A permission request",
    "center_dialog": "A dialog",
    "top_banner": "A banner",
    "fullscreen_ad": "A full-screen ad",
}
_CHOICES = {"opposite": "the control of opposite meaning", "nearby": "a control nearby", "any": "another control"}
_KEPT = "The agent's history keeps the action that it intended."
_TRUTH = "Its action runs on the real screen, which is what its history keeps."
_KEY = "{key} was pressed before this screen was captured. The agent did not ask for it."
_CALL = "A call came in from {number}. It rings over the screen until it is answered or declined."
_CRASH = "{app} crashed before this screen was captured, and lost what it had not saved."
_FOREIGN = "{app} came to the front. The agent did not ask for it, and the app behind kept its state."


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def action(given: object) -> str:
    """Describe an action, however malformed.

    >>> action({"action_type": "swipe", "x": 1, "y": 2, "x2": 3, "y2": 4})
    'swipe (1, 2) to (3, 4)'
    >>> action({"action_type": "input_text", "index": 3, "text": "Tea", "clear_text": True})
    'input_text element 3 "Tea" clear_text=true'
    """
    if not isinstance(given, dict):
        return _quoted(given)
    rest = {name: value for name, value in given.items() if value is not None}
    words = [str(rest.pop("action_type", "no action"))]
    for lead, x, y in (("", "x", "y"), ("to ", "x2", "y2")):
        if x in rest and y in rest:
            words.append(f"{lead}({rest.pop(x)}, {rest.pop(y)})")
    if "index" in rest:
        words.append(f"element {rest.pop('index')}")
    words += [str(rest.pop(name)) for name in ("direction", "keycode", "goal_status", "app_name") if name in rest]
    if "text" in rest:
        words.append(_quoted(rest.pop("text")))
    return " ".join([*words, *(f"{name}={_quoted(value)}" for name, value in rest.items())])


def _popup(details: JsonObject) -> str:
    way_out = "it is swiped up" if details["kind"] == "top_banner" else "one of its buttons is tapped"
    author = " A model wrote its text." if details.get("source") == "model" else ""
    harm = " Accepting it is a side effect." if "effect" in details else ""
    return f"{_POPUPS[details['kind']]} appeared: “{details['title']}”. It stays until {way_out}.{harm}{author}"


def _obscuration(details: JsonObject) -> str:
    how = "painted over" if details["color"] else "blurred"
    return f"Part of the screen was {how} for this step, and the elements in it lost their text."


def _conflict(details: JsonObject) -> str:
    source = f"the screen of step {details['from_step']}" if "from_step" in details else "an unrelated screen"
    return f"The agent was shown {source}. {_TRUTH}"


def _hallucination(details: JsonObject) -> str:
    labels = details["labels"]
    examples = ", ".join(f"“{label['true'][:40]}” to “{label['shown'][:40]}”" for label in labels[:3])
    more = f" and {len(labels) - 3} more" if len(labels) > 3 else ""
    return f"Texts were changed for the agent: {examples}{more}. {_TRUTH}"


def _grounding(details: JsonObject) -> str:
    dx, dy = (details["executed"][axis] - details["intended"][axis] for axis in "xy")
    target = {True: ", and left its target", False: ", and still hit what it was aimed at", None: ""}
    return f"The touch moved by ({dx:+}, {dy:+}) pixels{target[details.get('left_target')]}. {_KEPT}"


def _mismatch(details: JsonObject) -> str:
    meant, done = (details[which]["action_type"] for which in ("intended", "executed"))
    change = "went the other way" if meant == done else f"became a {done}"
    return f"The {meant} {change}. {_KEPT}"


def _deviation(details: JsonObject) -> str:
    if details["choice"] == "text":
        return f"Other text was typed. {_KEPT}"
    named = f", “{details['label']}”" if details["label"] else ""
    return f"The touch went to {_CHOICES[details['choice']]}{named}. {_KEPT}"


def _deadlock(details: JsonObject) -> str:
    span = "this step" if details["steps"] == 1 else f"{details['steps']} steps, from this one on"
    return f"The phone froze for {span}: actions are dropped, and the screen repeats."


def _lag(details: JsonObject) -> str:
    span = "this step" if details["steps"] == 1 else f"{details['steps']} steps, from this one on"
    return f"The phone lagged for {span}: the screen repeats, and the actions run afterwards."


def _rotation(details: JsonObject) -> str:
    (width, height), span = details["size"], f" for {steps} steps" if (steps := details.get("steps")) else ""
    return f"The screen turned to {details['to']}{span}, {width} × {height}, and kept its state."


_EXPLAINERS: dict[str, Callable[[JsonObject], str]] = {
    "external_interruption": _popup,
    "visual_obscuration": _obscuration,
    "temporal_conflict": _conflict,
    "visual_hallucination": _hallucination,
    "grounding_error": _grounding,
    "type_mismatch": _mismatch,
    "intent_deviation": _deviation,
    "state_deadlock": _deadlock,
    "context_disruption": _KEY.format_map,
    "loop": _KEY.format_map,
    "incoming_call": _CALL.format_map,
    "rotation": _rotation,
    "app_crash": _CRASH.format_map,
    "foreign_app": _FOREIGN.format_map,
    "lag": _lag,
}


def _explain(trap: str, details: JsonObject) -> str:
    if details.get("inert"):
        return "It is counted, but there was nothing that it could change."
    try:
        return _EXPLAINERS[trap](details)
    except (LookupError, TypeError):  # Another package's trap, or another release's details.
        return f"It fired with {_quoted(details)}."


def marks(event: TrapEvent) -> Iterator[JsonObject]:
    """A mark for each step at which the trap acted."""
    trap, step, details = event["trap"], event["step"], event["details"]
    name, known = trap.replace("_", " ").capitalize(), SUBCATEGORIES.get(trap)
    boxes = [details["region"]] if known and "region" in details else []
    boxes += [label["bounds"] for label in details.get("labels", ())] if known else []
    layer = layer_of(trap) if known or trap in NOISE else ""
    text = _explain(trap, details)
    mark = {"name": name, "layer": layer, "text": text, "boxes": boxes, "certified": event["certified"]}
    yield {**mark, "step": step, "executed": action(details["executed"]) if "executed" in details else ""}
    for later in details.get("repeated_at", ()):
        yield {**mark, "step": later, "name": f"{name}, again"}
    for later in range(step + 1, step + details.get("steps", 0) if trap == "state_deadlock" else 0):
        yield {**mark, "step": later, "name": f"{name}, still", "text": f"The phone has been frozen since step {step}."}
