"""GELab-Zero: a thought, and then `key:value` fields with tabs between them. Values have no quotes or escapes."""

import re
from typing import ClassVar

from antrap_gym.actions import OPPOSITE, Action
from antrap_gym.agents.dialects.action_table import TableDialect
from antrap_gym.agents.dialects.reading import Arguments, Geometry, UnreadableError
from antrap_gym.agents.messages import QWEN_3_SIZING

# The model misspells its tags, and the makers' parser allows for that.
_OPEN, _CLOSE = (rf"(?i:<\s*+{slash}\s*+th?ink(?:ing)?\s*+>)" for slash in ("", "/"))
_THOUGHTS = re.compile(rf"\s*+{_CLOSE}?.*?{_CLOSE}(?:\s*+{_OPEN}.*?{_CLOSE})*+\s*+", re.DOTALL)
_OPENING = re.compile(_OPEN)
_FIELD = re.compile(r"(\A|\t) *+(\w++) *+:")
_LOOSE_FIELD = re.compile(
    r"(\A|\t|(?:\n|\\t)(?= *+(?:explain|action|point[12]?|value|return|direction|key|summary) *+:)) *+(\w++) *+:"
)
_NOTES = ("explain", "summary", "verify", "note")


def _fields(text: str, repairs: list[str]) -> dict[str, str]:
    """The fields of the first action that follows the thought."""
    thoughts = _THOUGHTS.match(text)
    text = text[thoughts.end() :] if thoughts else text.lstrip()
    if _OPENING.match(text) if thoughts else _OPENING.search(text):
        raise UnreadableError("the reply holds no action: its thought never ends")
    # Where the tabs are in place, a line that looks like a field is text to type.
    pieces = (_FIELD if "\taction:" in text and "\tsummary:" in text else _LOOSE_FIELD).split(text)
    fields: dict[str, str] = {}
    for separator, key, value in zip(pieces[1::3], map(str.lower, pieces[2::3]), pieces[3::3], strict=True):
        if key == "action" and key in fields:
            repairs.append("first of several calls")
            break
        if key in fields and key not in _NOTES:
            raise UnreadableError("the call is malformed: it has a field twice")
        repairs += ["separator of fields"] if fields and separator != "\t" else []
        fields[key] = value.strip()
    if "action" not in fields:
        raise UnreadableError("the reply holds no action")
    return {key: value for key, value in fields.items() if key not in _NOTES}


class Gelab(TableDialect):
    """GELab-Zero's dialect, checked against stepfun-ai/gelab-zero at 19465cf.

    - `BACK`, `HOME`, `HOT_KEY` and `SCROLL` are in the makers' executor but not in their prompt. All are read, and our
      prompt lists the first two. `INFO`, a question to the user, is invalid.
    - A newline in typed text is kept, where the makers type a space. `AWAKE` does not stop the app first.
    - The history lists every step's `summary`, where the makers send only the last.
    - Nothing marks the end of a value, so a reply that ran into the limit on tokens is invalid. `parse_reply` cannot
      know of that limit, and reads `point:500,25` as it stands.
    """

    prompt_name, sizing, grid = "gelab", QWEN_3_SIZING, 1000
    summary = r"\A.*(?:^|\t) *+summary:([^\t]*+)"
    actions: ClassVar = {
        "CLICK": ("click", "point"),
        "LONGPRESS": ("long_press", "point"),
        "SLIDE": ("swipe", "point1", "point2"),
        "SCROLL": ("scroll", "point"),
        "TYPE": ("input_text", "value"),
        "AWAKE": ("open_app", "value"),
        "WAIT": ("wait",),
        "BACK": ("navigate_back",),
        "HOME": ("navigate_home",),
        "ENTER": ("keyboard_enter",),  # Ours.
        "HOT_KEY": ("key", "key"),
        "COMPLETE": ("complete", "return"),
        "ABORT": ("infeasible", "value"),
    }
    prompt_is_system = False
    has_answer = False
    closes_calls = False

    def parse(self, text: str, geometry: Geometry, repairs: list[str]) -> Action:
        fields = _fields(text, repairs)
        name = fields.pop("action")
        # The makers' harness does not tap the point of a TYPE. For the other two, the value is a number of seconds.
        fields.pop({"TYPE": "point", "WAIT": "value", "LONGPRESS": "value"}.get(name, ""), None)
        return self._action(name, fields, geometry, repairs)

    def _meant(self, arguments: Arguments, meaning: str, *names: str) -> Action:
        if meaning != "scroll":
            return super()._meant(arguments, meaning, *names)
        # In the makers' harness up and down name the side to reveal, but left and right are the finger's.
        word = arguments.direction()
        return arguments.aimed(Action(meaning, direction=OPPOSITE[word] if word in ("left", "right") else word), *names)

    def format(self, action: Action, geometry: Geometry, thought: str) -> str | None:
        if not (call := self._call(action, geometry)):
            return None
        values = {"action": call[0]} | {
            key: v if isinstance(v, str) else f"{v[0]},{v[1]}" for key, v in call[1].items()
        }
        values |= {"value": "1"} if call[0] == "WAIT" else {}
        if any(value != value.strip() or "\t" in value for value in values.values()):
            return None
        fields = "\t".join(f"{key}:{value}" for key, value in values.items())
        return f"<THINK> {thought} </THINK>\nexplain:{thought}\t{fields}\tsummary:{thought}"
