"""UI-Venus-1.5: a thought, a call that looks like Python's, and a conclusion, each between tags."""

from typing import ClassVar

from antrap_gym.actions import Action
from antrap_gym.agents.dialects.action_table import TableDialect
from antrap_gym.agents.dialects.base import PastStep
from antrap_gym.agents.dialects.python_calls import TaggedCallParser, quote
from antrap_gym.agents.dialects.reading import Geometry, choose
from antrap_gym.agents.messages import QWEN_3_SIZING

_ACTIONS = {
    "Click": ("click", "box"),
    "LongPress": ("long_press", "box"),
    "DoubleClick": ("double_tap", "box"),
    # A direction with no points is not read: nothing of the makers' says which way it goes.
    "Scroll": ("swipe", "start", "end"),
    "Drag": ("swipe", "start", "end"),
    "Type": ("input_text", "content"),
    "Launch": ("open_app", "app"),
    "Wait": ("wait",),
    "PressBack": ("navigate_back",),
    "PressHome": ("navigate_home",),
    "PressEnter": ("keyboard_enter",),
    "PressRecent": ("KEYCODE_APP_SWITCH",),
    "CallUser": ("answer", "content"),
    "Finished": ("complete", "content"),
    "GiveUp": ("infeasible", "content"),  # Ours, since CallUser is how the model answers.
}
_CALLS = TaggedCallParser("action", _ACTIONS, ("content", "app"))
_MAX_THOUGHT = 800


class UiVenus(TableDialect):
    """UI-Venus-1.5's dialect, checked against inclusionAI/UI-Venus at c3a1442.

    - As in the makers' phone prompt, the model answers with `CallUser` and then sends `Finished`. Their device
      framework instead stops at `CallUser`, without counting a success.
    - The scale is that of `Venus_framework`. Their `models/navigation` script takes the numbers for pixels.
    - Parentheses and `|` are typed as they are, where their framework makes them full-width.
    - `DoubleClick` is read although the prompt does not list it, so demonstrations may use it.
    """

    prompt_name, sizing, grid = "ui_venus", QWEN_3_SIZING, 1000
    summary = r"(.*?)(?:<conclusion>|\Z)"
    actions: ClassVar = _ACTIONS
    aim = ("box",)
    prompt_is_system = False
    typing_clears = True
    keeps_thinking = True

    def parse(self, text: str, geometry: Geometry, repairs: list[str]) -> Action:
        found = choose(text, _CALLS.find(text), repairs)
        repairs += [] if found.announced else ["action tags"]
        call = found.value or {}
        return self._action(call["name"], call["arguments"], geometry, repairs)

    def summarize(self, step: PastStep) -> str:
        """The thought and the call. A long thought is shortened first, so that the call stays."""
        thought, closing, rest = step.text.partition("</think>")
        return super().summarize(step._replace(text=thought[:_MAX_THOUGHT] + closing + rest) if closing else step)

    def format(self, action: Action, geometry: Geometry, thought: str) -> str | None:
        if not (call := self._call(action, geometry)):
            return None
        values = (f"{key}={quote(v) if isinstance(v, str) else f'({v[0]},{v[1]})'}" for key, v in call[1].items())
        written = f"{call[0]}({', '.join(values)})"
        return f"<think>{thought}</think>\n<action>{written}</action>\n<conclusion>{thought}</conclusion>"
