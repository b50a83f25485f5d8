"""Qwen3.5: the `mobile_use` call in XML, with a tag for each argument. Values have no quotes or escapes."""

import re
from collections.abc import Iterator
from heapq import merge
from itertools import islice
from typing import Any

from antrap_gym.agents.dialects.mobile_use import Qwen3Vl
from antrap_gym.agents.dialects.reading import MAX_CALLS, NUMBER, NumberText, WrittenCall

_FUNCTION = re.compile(r"""(<tool_call>\s*+)?<function *+= *+["']?(\w++)["']? *+>""")
_END = r"\s*+(?:(</function>)(\s*+</tool_call>)?|</tool_call>)"
# One line break on each side of a value is layout, and any other is text. A value never runs into the next one.
_PARAMETER = re.compile(
    r"""\s*+<parameter *+= *+["']?(\w++)["']? *+>((?>\r?\n|))((?:(?!<parameter\b).)*?)(?:\2|\n)?</parameter>"""
    rf"(?=\s*+<parameter\b|{_END})",
    re.DOTALL,
)
_CLOSE = re.compile(_END)
_POINT = re.compile(rf"\s*+[\[(]?\s*+({NUMBER.pattern})[\s,]++({NUMBER.pattern})\s*+[\])]?\s*+")


def _value(key: str, text: str) -> object:
    if key == "text":
        return text
    return [*map(NumberText, point.groups())] if (point := _POINT.fullmatch(text)) else text.strip().strip("\"'")


def _find_functions(text: str) -> Iterator[WrittenCall]:
    at = 0
    while head := _FUNCTION.search(text, at):
        at, values = head.end(), dict[str, Any]()
        while (parameter := _PARAMETER.match(text, at)) and parameter[1] not in values:
            at, values[parameter[1]] = parameter.end(), _value(parameter[1], parameter[3])
        # Without a closing tag, another argument may have been coming.
        if close := _CLOSE.match(text, at):
            at, repairs = close.end(), () if head[1] and close[2] else ("tool_call tags",)
            yield WrittenCall(head.start(), at, {"name": head[2], "arguments": values}, bool(head[1]), repairs)
        else:
            yield WrittenCall(head.start(), head.end(), None, bool(head[1]))


class Qwen35(Qwen3Vl):
    """Qwen3.5's dialect, which is Qwen3-VL's with the call in XML.

    QwenLM/Qwen3.5 has no phone agent. The XML follows other projects' copies of Qwen's chat template and of a desktop
    agent. The actions, the grid, the image size and the history are assumed to be those of Qwen3-VL.
    """

    prompt_name = "qwen3_5"

    def _find_calls(self, text: str) -> Iterator[WrittenCall]:
        """The calls in XML, and those in JSON, which is how a server's tool parser returns them."""
        found, end = (_find_functions(text), super()._find_calls(text)), 0
        for call in merge(*(islice(calls, MAX_CALLS) for calls in found), key=lambda call: call.start):
            if call.start >= end:  # One within another is text to type.
                yield call
                end = call.end

    def _has_tags(self, text: str, call: WrittenCall) -> bool:
        return text.startswith("<", call.start) or super()._has_tags(text, call)

    def _call_text(self, arguments: dict[str, Any]) -> str | None:
        values = {key: value if isinstance(value, str) else str(list(value)) for key, value in arguments.items()}
        parameters = "".join(f"<parameter={key}>\n{value}\n</parameter>\n" for key, value in values.items())
        written = f"<function=mobile_use>\n{parameters}</function>"
        read = (next(_find_functions(written)).value or {}).get("arguments")
        return written if read and read.get("text") == values.get("text") else None
