"""A lenient parser for the JSON that models write.

Repair libraries complete whatever is cut off, which would turn `[412, 9` into a tap. This repairs only what leaves
no doubt about a value, and records each repair.
"""

import re
from collections.abc import Collection, Iterator
from typing import Any

from antrap_gym.agents.dialects.reading import NUMBER, NumberText, WrittenCall, unescape, without_stray_quote

ACTION_MARKER = re.compile(r"\bAction\**+:[\s*`]*+(?:json\s*+)?\Z")
_MAX_VALUES = 100
_SPACE = re.compile(r"\s*+")
_START = re.compile(r"""\{\s*+["']?[ ]*+\w++[ ]*+["']?\s*+:""")
_WORD = re.compile(r"\w++")
# What may follow a call: a tag, a fence, the end, or a stray symbol where the closing tag should be.
_AFTER_CALL = r"</?(?:tool_call|conclusion)>|```|\Z|[\u2600-\u27bf\U0001f300-\U0001faff]\s*+(?:\Z|<)"
_END = re.compile(_AFTER_CALL)
# A quote ends its string only where the grammar can go on, so unescaped ones within are text.
_STRINGS = {
    q: re.compile(rf"{q}((?:[^{q}\\]++|\\.|{q}(?!\s*+(?:[,:}}\])]|{_AFTER_CALL})))*+){q}", re.DOTALL) for q in "\"'"
}
_PROPER_STRING = re.compile(r'"(?:[^"\\\x00-\x1f]++|\\["\\/bfnrtu])*+"')
_CONSTANTS = {"true": True, "false": False, "null": None, "True": True, "False": False, "None": None}


class _JsonParser:
    """Parses one value, and raises ValueError if it cannot."""

    def __init__(self, text: str, at: int) -> None:
        self.text, self.at, self.repairs, self._values = text, at, list[str](), 0
        self._inner_quotes = False

    def _peek(self) -> str:
        self._match(_SPACE)
        return self.text[self.at : self.at + 1]

    def _take(self, character: str) -> bool:
        if found := self._peek() == character:
            self.at += 1
        return found

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if not (match := pattern.match(self.text, self.at)):
            raise ValueError
        self.at = match.end()
        return match

    def value(self) -> Any:
        self._values += 1
        if self._values > _MAX_VALUES:
            raise ValueError
        if self._take("{"):
            return dict(self._member() for _ in self._items("}"))
        if self._take("["):
            return [self.value() for _ in self._items("]")]
        if self._take("("):
            self.repairs.append("Python syntax")
            return [self.value() for _ in self._items(")")]
        if (first := self._peek()) in _STRINGS:
            string = self._match(_STRINGS[first])
            if not _PROPER_STRING.fullmatch(string[0]):
                self.repairs.append("quotes or escapes")
            self._inner_quotes = first in string[1].replace("\\" + first, "")
            return unescape(without_stray_quote(string[1], first))
        if NUMBER.match(self.text, self.at):
            number = NumberText(self._match(NUMBER)[0])
            if self.at == len(self.text):
                raise ValueError  # More digits may have been coming.
            return number
        if (word := self._match(_WORD)[0]) not in _CONSTANTS:
            raise ValueError
        self.repairs += [] if word.islower() else ["Python syntax"]
        return _CONSTANTS[word]

    def _member(self) -> tuple[str, Any]:
        if self._peek() in _STRINGS:
            key = self.value()
        else:
            key = self._match(_WORD)[0]
            self.repairs.append("unquoted key")
        if not self._take(":"):
            raise ValueError
        if (name := key.strip().lower()) != key:
            self.repairs.append("spelling of a key")
        return name, self.value()

    def _items(self, closing: str) -> Iterator[None]:
        """Yield before each item of a list or object."""
        if self._take(closing):
            return
        while True:
            yield
            comma = self._take(",")
            if self._take(closing):
                self.repairs += ["trailing comma"] if comma else []
                return
            if not comma:
                # After text with bare quotes in it, the last of those may only have looked like its end.
                if closing != "}" or self._inner_quotes or not _END.match(self.text, self.at):
                    raise ValueError
                self.repairs.append("closing brace missing")
                return


def find_objects(text: str, keys: Collection[str], marker: re.Pattern[str] | None = None) -> Iterator[WrittenCall]:
    """The objects that have one of `keys` or follow `marker`, a pattern for the end of the text before them."""
    at = 0
    while start := _START.search(text, at):
        announced = bool(marker and marker.search(text[max(0, start.start() - 60) : start.start()]))
        parser = _JsonParser(text, start.start())
        try:
            value = parser.value()
        except ValueError:
            at = start.end()
            yield WrittenCall(start.start(), at, None, announced)
            continue
        at = parser.at
        if announced or any(key in value for key in keys):
            yield WrittenCall(start.start(), at, value, announced, tuple(parser.repairs))
