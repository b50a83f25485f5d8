"""Reply parsing that all dialects share: telling the intended call from those in a thought, and reading values.

Nothing here evaluates text, and every pass over a reply is linear.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from antrap_gym.actions import DIRECTIONS, TOUCHES, Action, on_screen
from antrap_gym.errors import AnTrapError, short_repr
from antrap_gym.observations import Point, Size

MAX_CALLS = 64
"""The most candidate calls that are examined, since each may be read to the reply's end."""

_TAG = re.compile(r"<(/?)(think|thinking|reasoning|conclusion)>")
_OPENING = re.compile(r"\s*+<(think|thinking|reasoning)>")
_THOUGHT = re.compile(r"[\s*`]*+(?:Thought|Reason|Reflection|Action_Summary)\b")
_HEADING = re.compile(r"^[ \t*`]*+Action\**+[ \t]*+:", re.MULTILINE)
_LINE_START = re.compile(r"(?:\A|\n|>)[ \t*`\"']*+(?:Action[* ]*+:[ \t*`]*+)?(?:json|python)?[ \t]*+\Z")
_WORDS = re.compile(r"(?:</tool_call>|\W)*+\w")
_WORDS_ON_THE_LINE = re.compile(r"(?:</tool_call>|[^\w\n<])*+\w")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "\\": "\\", "/": "/", '"': '"', "'": "'"}
_POINT_MARKS = re.compile(r"<\|box_(?:start|end)\|>|</?(?:point|bbox)>|[\[\](),]")
# The names that models have for one action, from other dialects and from the desktop. The first is ours.
_NAMES = (
    "click tap left_click left_single single_click",
    "double_tap double_click left_double",
    "long_press long_click long_tap",
    "swipe drag left_click_drag",
    "input_text type type_text",
    "open_app open launch launch_app",
    "navigate_back press_back back go_back",
    "navigate_home press_home home go_home",
    "keyboard_enter press_enter enter",
    "key hotkey press_key",
)
_KINDS = {name.replace("_", ""): names.split()[0] for names in _NAMES for name in names.split()}
NUMBER = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")


class UnreadableError(AnTrapError):
    """The reply holds no action. The message is the reason that the `invalid` action carries."""


class NumberText(str):
    """A number as it was written, so that 12.50 can still be typed as 12.50."""


class WrittenCall(NamedTuple):
    """Something in a reply that looks like a call."""

    start: int
    end: int
    value: dict[str, Any] | None
    """None if it is broken."""
    announced: bool
    """It follows the dialect's marker, such as `Action:`."""
    repairs: tuple[str, ...] = ()


def unescape(text: str) -> str:
    """Undo JSON's and Python's common escapes. Any other backslash stays, as in a Windows path."""
    plain = _ESCAPE.sub(lambda m: chr(int(m[1][1:], 16)) if len(m[1]) > 1 else _ESCAPED.get(m[1], m[0]), text)
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")  # Joins surrogate pairs.


def without_stray_quote(text: str, quote: str) -> str:
    """A string's contents, less a doubled opening or closing quote that has no partner within it.

    >>> [without_stray_quote(text, '"') for text in ('six."', '"six', 'say "hi"')]
    ['six.', 'six', 'say "hi"']
    """
    if quote not in (text[:1], text[-1:]):
        return text
    bare = _ESCAPE.sub(lambda escape: "x" * len(escape[0]), text)
    if bare.endswith(quote) and not re.search(rf"(?<![\w{quote}]){quote}[^{quote}]", bare.rstrip(quote)):
        return text[: len(bare.rstrip(quote))]
    if bare.startswith(quote) and not re.search(rf"{quote}(?!\w)", bare.lstrip(quote)):
        return text[len(bare) - len(bare.lstrip(quote)) :]
    return text


def kind_of(name: str, own: Collection[str], repairs: list[str]) -> str:
    """Our name for an action, or else its own in lower case. Any name outside the dialect's `own` is a repair."""
    if name not in own:
        repairs.append("name of the action")
    return _KINDS.get(re.sub(r"[\s_-]", "", folded := name.strip().lower()), folded)


def has_closed_a_thought(text: str) -> bool:
    return any(tag[1] for tag in _TAG.finditer(text))


def after_opening_thought(text: str) -> str:
    opening = _OPENING.match(text)
    end = text.find(closing := f"</{opening[1]}>") if opening else -1
    return text[end + len(closing) :] if end >= 0 else text


def _outside_thought_blocks(text: str, calls: list[WrittenCall]) -> list[WrittenCall]:
    """The calls outside blocks of thought. A tag within a call is text to type."""
    outside: list[WrittenCall] = []
    waiting: list[WrittenCall] = []
    later, opened, inside_until = calls[::-1], "", 0
    for tag in _TAG.finditer(text):
        while later and later[-1].start < tag.start():
            waiting.append(call := later.pop())
            inside_until = call.end if call.value is not None else inside_until
        # A conclusion shows that the thinking before it had ended, even if its closing tag is missing.
        if tag.start() < inside_until or (opened and not tag[1] and (opened, tag[2]) != ("thinking", "conclusion")):
            continue
        # A closing tag may stand alone, since a thinking model's template opens the block for it.
        if not tag[1] or (tag[2] == "conclusion" and not opened):
            outside += waiting
        waiting, opened = [], "" if tag[1] else tag[2]
    waiting += later[::-1]
    if opened == "think" or (opened and waiting and _WORDS.match(text, waiting[-1].end)):
        waiting = []  # It was cut off while thinking.
    return outside + waiting


def _outside_prose_thought(text: str, calls: list[WrittenCall]) -> list[WrittenCall]:
    """The calls outside a prose thought, which runs up to a line that starts with `Action:`."""
    headings = (found.start() for found in islice(_HEADING.finditer(text), MAX_CALLS))
    heading = next((at for at in headings if not any(call.start < at < call.end for call in calls)), None)
    if heading is not None and (below := [call for call in calls if call.start > heading]):
        return [call for call in below if call.value is None or not _is_in_a_sentence(text, call)] or below
    in_thought = heading is not None or _THOUGHT.match(text)
    loose = [call for call in calls if in_thought and not call.announced and not _starts_its_line(text, call)]
    return [call for call in calls if call not in loose and not _is_in_a_sentence(text, call)]


def _starts_its_line(text: str, call: WrittenCall) -> bool:
    before = text[max(0, call.start - 60) : call.start]
    tag = before.rfind("<tool_call>")
    return bool(_LINE_START.search(before[:tag] if call.announced and tag >= 0 else before))


def _is_in_a_sentence(text: str, call: WrittenCall) -> bool:
    return bool(_WORDS_ON_THE_LINE.match(text, call.end)) and not _starts_its_line(text, call)


def choose(text: str, found: Iterator[WrittenCall], repairs: list[str]) -> WrittenCall:
    """The first call that the reply makes, as opposed to one that it mentions."""
    made = _outside_prose_thought(text, _outside_thought_blocks(text, list(islice(found, MAX_CALLS))))
    made = made[next((number for number, call in enumerate(made) if call.announced), 0) :]
    if not made:
        raise UnreadableError("the reply holds no action")
    first = made[0]
    if first.value is None:
        raise UnreadableError(f"the call is malformed or cut off: {short_repr(text[first.start : first.start + 80])}")
    repairs += first.repairs
    if len(made) > 1:
        repairs.append("first of several calls")
    return first


class Geometry(NamedTuple):
    """The mapping from a dialect's coordinates to the screen."""

    screen: Size
    extent: Size
    """The values that stand for the screen's width and height."""
    name: str
    slack: int = 0
    """How far beyond the extent a value may lie."""

    def to_screen(self, x: float, y: float) -> Point:
        if not (0 <= x <= self.extent[0] + self.slack and 0 <= y <= self.extent[1] + self.slack):
            raise UnreadableError(f"the point ({x:g}, {y:g}) is outside {self.name}")
        (width, height), (across, down) = self.screen, self.extent
        return on_screen((round(x / across * width), round(y / down * height)), self.screen)

    def from_screen(self, point: Point) -> Point:
        (width, height), (across, down) = self.screen, self.extent
        return round(point[0] / width * across), round(point[1] / height * down)


@dataclass
class Arguments:
    """A call's arguments. Each getter takes the proper name first, and then others that models use."""

    values: Mapping[str, Any]
    geometry: Geometry
    repairs: list[str]
    quoted: bool = False
    """The dialect writes a point as one string."""
    _used: set[str] = field(default_factory=set)

    def has(self, *names: str) -> bool:
        """Whether one of these is filled in. Some models write every argument, and leave the needless ones empty."""
        return any(self.values.get(name) not in (None, "", []) for name in names)

    def flag_unused(self, *harmless: str) -> None:
        """Count it as a repair if the action leaves out something that the call said."""
        if self.has(*(self.values.keys() - self._used - {*harmless})):
            self.repairs.append("argument ignored")

    def _get(self, names: tuple[str, ...]) -> object:
        for name in sorted(names, key=lambda name: not self.has(name)):
            if (value := self.values.get(name)) is not None:
                self._used.add(name)
                return value
        raise UnreadableError(f"the action needs {names[0]}")

    def text(self, *names: str) -> str:
        if not isinstance(value := self._get(names), str):
            raise UnreadableError(f"{names[0]} must be text, not {short_repr(value)}")
        if isinstance(value, NumberText):
            self.repairs.append("number for text")
        return str(value)

    def word(self, name: str, meanings: Mapping[str, str]) -> str:
        """The meaning of an argument that is one of a few words, in any letter case."""
        if (meaning := meanings.get((word := self.text(name)).strip().lower())) is None:
            raise UnreadableError(f"{name} must be one of {', '.join(meanings)}, not {short_repr(word)}")
        return meaning

    def direction(self) -> str:
        return self.word("direction", {word: word for word in DIRECTIONS})

    def aimed(self, action: Action, *names: str) -> Action:
        """The action at the point that one of `names` gives, if any does."""
        return action.at(self.point(*names)) if self.has(*names) else action

    def common_action(self, kind: str, start: tuple[str, ...], end: tuple[str, ...], text: str) -> Action | None:
        """The action, if it is of a kind that dialects read alike. `start`, `end` and `text` name its arguments."""
        if kind in ("navigate_back", "navigate_home", "keyboard_enter", "wait"):
            return Action(kind)
        if kind in TOUCHES:
            return Action(kind).at(self.point(*start))
        if kind == "swipe" or (kind == "scroll" and self.has(*end)):
            return Action("swipe", *self.point(*start), *self.point(*end))
        if kind == "scroll":
            return self.aimed(Action(kind, direction=self.direction()), *start)
        return self.aimed(Action(kind, text=self.text(text)), *start) if kind == "input_text" else None

    def _number(self, value: object, name: str) -> float:
        if not isinstance(value, str) or not NUMBER.fullmatch(value.strip()):
            raise UnreadableError(f"{name} must be given in numbers, not {short_repr(value)}")
        if not isinstance(value, NumberText):
            self.repairs.append("number in quotes")
        return float(value)

    def number(self, name: str) -> float:
        return self._number(self._get((name,)), name)

    def point(self, *names: str) -> Point:
        """Two numbers, or the centre of a box of four."""
        value = self._get(names)
        if isinstance(value, str):
            words = _POINT_MARKS.sub(" ", value).split(maxsplit=4)
            value = [NumberText(word) for word in words] if self.quoted else words
        if isinstance(value, list) and value and all(isinstance(corner, list) for corner in value):
            value = [number for corner in value for number in corner]
            self.repairs.append("nested point")
        if not isinstance(value, list) or len(value) not in (2, 4):
            raise UnreadableError(f"{names[0]} must be two numbers, not {short_repr(value)}")
        numbers = [self._number(number, names[0]) for number in value]
        if len(numbers) == 2:
            return self.geometry.to_screen(*numbers)
        self.repairs.append("box for a point")
        (left, top), (right, bottom) = self.geometry.to_screen(*numbers[:2]), self.geometry.to_screen(*numbers[2:])
        return (left + right) // 2, (top + bottom) // 2


def keycode(name: str) -> str:
    """Android's name for a key.

    >>> keycode("volume up"), keycode("KEYCODE_TAB"), keycode("backspace")
    ('KEYCODE_VOLUME_UP', 'KEYCODE_TAB', 'KEYCODE_DEL')
    """
    key = "_".join(name.upper().split()).removeprefix("KEYCODE_")
    return "KEYCODE_" + {"BACKSPACE": "DEL", "ESC": "ESCAPE", "RETURN": "ENTER"}.get(key, key)
