"""A lenient parser for calls that look like Python's, such as `click(point='1 2')`. Nothing is evaluated."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from antrap_gym.agents.dialects.reading import MAX_CALLS, WrittenCall, unescape, without_stray_quote

_KEY = re.compile(r"[\s,]*+(\w++)\s*+=\s*+")
_CLOSE = re.compile(r"[\s,]*+\)")
_TRIPLE = re.compile(r"""('{3}|"{3})(.*?)\1(?=\s*+\))""", re.DOTALL)
_ARGUMENT = re.compile(r"""\w=['"]""")
# A point whose quotes are missing is whole only if its own bracket or tag is closed.
_BARE = re.compile(
    r"""(['"]?)((?:<\|box_start\|>)?(?:[(\[]|<point>)[\d\s,.-]*+(?:[)\]]|</point>)(?:<\|box_end\|>)?|[\w.]++(?=\s*+[,)]))"""
)
_PROSE = re.compile(r"[^\w<]*+(?=\w)")


def quote(text: str, mark: str = "'") -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark).replace("\n", "\\n") + mark


class CallParser:
    """Finds calls whose arguments all have keywords and are in quotes.

    `head` matches up to a call's parenthesis: group 1 is the dialect's marker, if it is there, and group 2 the name.
    Without the marker only the names in `known` count. `texts` names the arguments that hold free text, and `closing`
    is a pattern for the tags that may follow a call.
    """

    def __init__(self, head: str, known: Collection[str], texts: Collection[str], closing: str = "(?!)") -> None:
        self._head, self._known, self._texts = re.compile(head, re.MULTILINE), known, texts
        rest, line_end = rf"[\s`]*+(?:\Z|{closing})", rf"[ \t\r`]*+(?:$|{closing})"
        self._rest = re.compile(rest)
        self._quoted = re.compile(
            rf"""(['"])((?:(?!\1)[^\\]|\\.)*+)\1(?=\s*+(?:\)|,\s*+(?:\w++\s*+=|\))|{rest}))""", re.DOTALL
        )
        self._inner_quotes = re.compile(
            rf"""(['"])((?:[^\\]|\\.)*?)\1(?=[ \t]*+\){line_end})""", re.DOTALL | re.MULTILINE
        )
        self._unclosed = re.compile(rf"""(['"])((?:[^\\\n]|\\.)*?)(?=\){line_end})""", re.MULTILINE)

    def _misquoted_text(self, text: str, at: int) -> re.Match[str] | None:
        """Match a badly quoted string, unless it may have been cut off or have swallowed another argument."""
        if found := _TRIPLE.match(text, at):
            return found
        if (found := self._inner_quotes.match(text, at)) and not _ARGUMENT.search(found[2]):
            return found
        found = self._unclosed.match(text, at)
        balanced = found and found[2].count("(") == found[2].count(")") and not _ARGUMENT.search(found[2])
        return found if balanced else None

    def _may_be_bare(self, key: str, value: re.Match[str]) -> bool:
        return key == "time"

    def _call(self, text: str, head: re.Match[str]) -> WrittenCall:
        at, values, repairs = head.end(), dict[str, Any](), list[str]()
        broken = WrittenCall(head.start(2), at, None, bool(head[1]))
        while len(values) < 8 and (key := _KEY.match(text, at)):
            if not (value := self._quoted.match(text, key.end())):
                if not (value := (self._misquoted_text if key[1] in self._texts else _BARE.match)(text, key.end())):
                    return broken
                repairs += [] if self._may_be_bare(key[1], value) else ["quotes or escapes"]
            if key[1] in values:
                return broken
            written = without_stray_quote(value[2], value[1]) if len(value[1]) == 1 else value[2]
            at, values[key[1]] = value.end(), unescape(written)
        if close := _CLOSE.match(text, at):
            at = close.end()
        elif values and self._rest.match(text, at):
            repairs.append("closing parenthesis missing")
        else:
            return broken
        return broken._replace(end=at, value={"name": head[2], "arguments": values}, repairs=tuple(repairs))

    def find(self, text: str) -> Iterator[WrittenCall]:
        at = 0
        while head := self._head.search(text, at):
            at = head.end()
            if head[1] or head[2] in self._known:
                yield (call := self._call(text, head))
                at = call.end


class TaggedCallParser(CallParser):
    """Finds calls that stand between tags, as in `<action>Click(box=(1,2))</action>`, with points not in quotes.

    Models also leave out all tags, and nothing then sets their thought apart. So a call with no tag counts only if it
    begins a line or a sentence, and no prose follows it.
    """

    def __init__(self, tag: str, known: Collection[str], texts: Collection[str]) -> None:
        untagged = r"(?:^(?:Action:)?|(?<=[.!>\u3002\uff01])(?<!\d\.))[ \t`]*+"
        head = rf"(?:(<{tag}>[\s`]*+(?:python\s++)?)|{untagged})([A-Za-z_]++)\("
        super().__init__(head, known, texts, rf"</{tag}>|<conclusion>|<\|end_of_box\|>")
        self._opening, self._closing = f"<{tag}>", re.compile(rf"[\s`]*+</{tag}>")

    def _may_be_bare(self, key: str, value: re.Match[str]) -> bool:
        return not value[1] and value[2][0] in "([0123456789"

    def find(self, text: str) -> Iterator[WrittenCall]:
        made: list[WrittenCall] = []
        for call in reversed(list(islice(super().find(text), MAX_CALLS))):
            if call.announced:
                end = closing.end() if (closing := self._closing.match(text, call.end)) else call.end
                made.append(call._replace(start=text.rfind(self._opening, 0, call.start), end=end))
            elif not (prose := call.value and _PROSE.match(text, call.end)) or (made and made[-1].start == prose.end()):
                made.append(call)
        yield from reversed(made)
