"""AutoGLM-Phone: a thought, and then `do(action=...)` or `finish(message=...)`, with or without tags."""

from typing import ClassVar

from antrap_gym.actions import Action
from antrap_gym.agents.dialects.action_table import TableDialect
from antrap_gym.agents.dialects.python_calls import TaggedCallParser, quote
from antrap_gym.agents.dialects.reading import Arguments, Geometry, choose
from antrap_gym.agents.messages import Sizing

_CALLS = TaggedCallParser("answer", ("do", "finish"), ("text", "message", "app", "instruction"))


class AutoGlm(TableDialect):
    """AutoGLM-Phone's dialect, checked against zai-org/Open-AutoGLM at 6b18d7b.

    - A call with no tags counts only if it begins a line or a sentence and no prose follows it. The makers' parser
      takes any `finish(message=` in a reply, and also finishes on a reply that it cannot read.
    - `Take_over` ends the task as infeasible, since no person is there to take over. `Interact` is invalid, and a tap
      with a `message` needs no confirmation.
    - Escapes are undone in typed and final text, where the makers' parser keeps the backslash.
    - The makers also tell the model the date and the name of the app in front. We send neither.
    """

    prompt_name, sizing, grid = "autoglm", Sizing(28, 3136, 5_000_000), 1000
    actions: ClassVar = {
        "Tap": ("click", "element"),
        "Long Press": ("long_press", "element"),
        "Double Tap": ("double_tap", "element"),
        "Swipe": ("swipe", "start", "end"),
        "Type": ("input_text", "text"),
        "Type_Name": ("input_text", "text"),
        "Launch": ("open_app", "app"),
        "Back": ("navigate_back",),
        "Home": ("navigate_home",),
        "Enter": ("keyboard_enter",),  # Ours: a typed newline would clear the field first.
        "Wait": ("wait",),
        # The makers' harness does nothing for these two, and goes on to the next screenshot.
        "Note": ("wait",),
        "Call_API": ("wait",),
        "finish": ("complete", "message"),
        "Take_over": ("infeasible", "message"),
    }
    harmless = ("duration", "message", "instruction")
    aim = ("element",)
    has_answer = False
    typing_clears = True
    keeps_thinking = True
    dropped_screen = "(This screenshot is no longer shown.)"

    def recall(self, text: str) -> str:
        """The reply with its tags restored: the model often leaves them out, and its makers put them back."""
        call = None if "<answer>" in text else next(_CALLS.find(text), None)
        if not (call and call.value) or "think>" in text:
            return text
        return f"<think>{text[: call.start].strip()}</think><answer>{text[call.start : call.end]}</answer>"

    def parse(self, text: str, geometry: Geometry, repairs: list[str]) -> Action:
        call = choose(text, _CALLS.find(text), repairs).value or {}
        name, values = call["name"], call["arguments"]
        if name == "do":
            name = Arguments(values, geometry, repairs).text("action")
            del values["action"]
        elif name != "finish":
            repairs.append("action as the call's name")
        return self._action(name, values, geometry, repairs)

    def format(self, action: Action, geometry: Geometry, thought: str) -> str | None:
        if not (call := self._call(action, geometry)):
            return None
        name, values = call
        function, values = (name, values) if name == "finish" else ("do", {"action": name} | values)
        values |= {"duration": "1 seconds"} if name == "Wait" else {}
        written = (
            key + "=" + (quote(v, '"') if isinstance(v, str) else f"[{v[0]},{v[1]}]") for key, v in values.items()
        )
        return f"<think>{thought}</think>\n<answer>{function}({', '.join(written)})</answer>"
