"""Split a reply or a question into words, numbers, dates, times and candidates' names."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from dateutil import parser
from text_to_num import alpha2digit

from antrap_gym.data import table
from antrap_gym.sim.tasks.replies.chinese import HAN, gloss, punctuate
from antrap_gym.ui.dates import MONTHS, WEEKDAY_NAMES, WEEKDAYS

Kind = Literal["word", "chinese", "name", "number", "ordinal", "date", "time", "weekday", "range", "pause", "other"]


class Token(NamedTuple):
    kind: Kind
    value: Any


STOP = Token("pause", ".")
"""The end of a sentence or a line."""
COMMA, DASH = Token("pause", ","), Token("pause", "-")
ASIDE = Token("pause", ":")
"""A colon, a bracket, or any other mark that divides words but not the entries of a list."""
NO_YEAR = 4
"""The year of a date that gives none. It has a February 29."""

_FIRST_NAME = 0xF0000
"""Each name stands in the text as one private-use character, from this one on, while the rest is respelled."""
_LOOKALIKES = str.maketrans("\u2018\u2019\u2010\u2011\u2013", "''---")
_MATH = re.compile(r"(?<!\\)\$\$?((?:\\.|[^$\\])*[^$\\\s])\$\$?(?!\d)")
_TAGS = "answer|final_answer|final|result|response|output|b|i|u|em|strong|code|p|span|ul|ol|li|br"
_WRAPPERS = re.compile(
    rf"</?(?:{_TAGS}) ?/?>|<\|(?:begin|end)_of_box\|>|\\(?:boxed|text|textbf|mathrm|mathbf)(?= ?{{)|\\[][(),; ]"
    r"|```(?:json|text)?|[*`\"\u201c\u201d\u00ab\u00bb{}]|(?<![^\W_])[_']+|[_']++(?![^\W_])"
)
_MONTHS = {name.lower(): month.lower() for month in MONTHS for name in (month, month[:3])} | {"sept": "september"}
_WEEKDAYS = {name.lower(): number % 7 for number, name in enumerate((*WEEKDAY_NAMES, *WEEKDAYS))}
_MONTH, _DAY = rf"(?:{'|'.join(_MONTHS)})\b\.?", r"\d\d?(?:st|nd|rd|th)?(?!\w|[.,:]\d| ?[ap]\.?m\b)"
_YEAR, _HALF = r"(?:,? \d{4}(?!:?\d))?", r"(?: ?(?P<half>[ap])\.?m\b)"
_TOKEN = (
    rf"(?P<date>{_MONTH} (?:the )?{_DAY}{_YEAR}|{_MONTH} \d\d?,\d{{4}}|\d\d?(?:st|nd|rd|th)? (?:of )?{_MONTH}{_YEAR}"
    rf"|\d{{4}}[-/]\d\d?[-/]\d\d?(?:t(?=\d))?|\d\d?-{_MONTH}-\d{{2,4}}|\d\d?\.\d\d?\.\d{{4}}|\d\d?/\d\d?(?:/\d{{2,4}})?)"
    r"|(?P<time>(?P<hour>\d\d?)(?:SEPARATOR(?P<minute>\d\d)(?::00)?(?!:?\d)(?: ?(?:h|hrs|hours)\b)?"
    rf"|(?= ?(?:oclock|[ap]\.?m)\b))(?: ?oclock)?{_HALF}?)"
    r"|(?P<ordinal>\d+)(?:st|nd|rd|th)\b"
    r"|(?P<number>(?:(?<!\w)-)?(?:(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<!\w)\.\d+))"
    rf"|(?P<chinese>[{HAN}]+)|(?P<word>[^\W\d_{HAN}][^\W{HAN}]*(?:[.@][^\W{HAN}]+)*|[$%¢€£])"
    r"|(?P<pause>[][().,;:!&#=\u2014\u2022]|(?<!\d)/|(?<=\w)-|-(?![$€£]))|\S"
)


def vocabulary() -> Any:
    return table(__package__, "replies.yaml")


def word(text: str) -> Token:
    return Token("word", text)


def plain(text: str) -> str:
    r"""The text in lower case, without wrappers, quotes and a closing full stop.

    >>> plain(r"$\boxed{\$1{,}250}$"), plain("<answer>_Coach's plan_.</answer>")
    ('$1,250', "coach's plan")
    """
    text = re.sub(r"(?<=\d)(?:[\u00a0\u2009\u202f]|\{,\}|\\,)(?=\d{3}(?!\d))", ",", text)
    text = _MATH.sub(r" \1 ", punctuate(text).casefold().translate(_LOOKALIKES))
    text = _WRAPPERS.sub(" ", re.sub(r"\\(?=[$%&_])", "", text))
    return "\n".join(" ".join(line.split()) for line in text.splitlines()).strip().rstrip(".! \n")


def _name_pattern(name: str) -> str:
    """A pattern that matches the name, but not as part of a longer word, number, file name or address."""
    inner = rf"[^\W{HAN}]"
    before = r"(?<![\w.-])" if name[0].isdigit() else rf"(?<!{inner})(?<!{inner}[-.@])"
    return before + r"\s+".join(map(re.escape, name.split())) + rf"(?![-.@]?{inner})"


@lru_cache(maxsize=4096)
def _usual_spelling(text: str) -> str:
    units = (unit for unit, spellings in vocabulary()["units"].items() if re.fullmatch(spellings, text))
    return next(units, _MONTHS.get(text, text))


def _token(match: re.Match[str]) -> Token:
    text = match[0]
    with suppress(ValueError, OverflowError):
        if match["date"]:
            day = re.sub(r"\bthe |t$(?<=\dt)", "", text).replace(",", ", ")
            return Token("date", parser.parse(day, default=datetime(NO_YEAR, 1, 1)).date())
        if match["time"]:
            hour, half = int(match["hour"]), match["half"]
            if half and hour <= 12:
                hour = hour % 12 + (12 if half == "p" else 0)
            if half != "a" or hour < 12:
                return Token("time", time(hour, int(match["minute"] or 0)))
    if match["ordinal"]:
        return Token("ordinal", Decimal(match["ordinal"]))
    if match["number"]:
        return Token("number", Decimal(text.replace(",", "")))
    if match["pause"]:
        return STOP if text in ".!" else DASH if text == "-" else COMMA if text in ",;&/\u2022" else ASIDE
    if text in _WEEKDAYS:
        return Token("weekday", _WEEKDAYS[text])
    if match["word"]:
        return word(_usual_spelling(text))
    return Token("chinese" if match["chinese"] else "other", text)


def tokenize(text: str, names: Sequence[str] = (), *, dotted_times: bool = False) -> list[Token]:
    """The tokens of a text. Of `names`, which are `plain`, the longest that fits is taken.

    With `dotted_times`, 16.00 is a time and no number.

    >>> [token.kind for token in tokenize("Tea break is on Oct 5th at 2 pm", ["tea", "tea break"])]
    ['name', 'word', 'word', 'date', 'word', 'time', 'pause']
    """
    text = re.sub(f"[{chr(_FIRST_NAME)}-\U0010ffff]", "\ufffd", plain(text))
    marks = {chr(_FIRST_NAME + n): name for n, name in enumerate(sorted(filter(None, names), key=len, reverse=True))}
    for mark, name in marks.items():
        if name.split()[0] in text:
            text = re.sub(_name_pattern(name), f" {mark} ", text)
    tokens: list[Token] = []
    for line in filter(None, text.splitlines()):
        line = gloss(" ".join(line.split()))
        for pattern, spelling in vocabulary()["spellings"].items():
            line = re.sub(pattern, spelling, line)
        pattern = _TOKEN.replace("SEPARATOR", "[:.h]" if dotted_times else ":")
        matches = re.finditer(pattern, alpha2digit(line, "en", 0.0))
        tokens += [Token("name", marks[m[0]]) if m[0] in marks else _token(m) for m in matches]
        tokens.append(STOP)
    return tokens


def with_ranges(tokens: Sequence[Token]) -> Iterator[Token]:
    """The tokens, with each range of dates or times as one. Its value is its two ends and any weekdays within it."""
    shape = "".join(map(_letter, tokens))
    at = 0
    for found in re.finditer(r"b(?:w,?)?d,?&(?:w,?)?d|bt&t|(?:w,?)?d,?-(?:w,?)?[dn]|t-t", shape):
        parts = [token for token in tokens[found.start() : found.end()] if token.kind not in ("word", "pause")]
        if parts[-1].kind in ("number", "ordinal"):  # As in "October 16-22".
            with suppress(ValueError, OverflowError):
                start: date = next(token.value for token in parts if token.kind == "date")
                parts[-1] = Token("date", start.replace(day=int(parts[-1].value)))
        yield from (*tokens[at : found.start()], Token("range", tuple(parts)))
        at = found.end()
    yield from tokens[at:]


def _letter(token: Token) -> str:
    if token.kind != "name" and token.value in ("-", "to", "through", "until", "到", "至"):
        return "-"
    kinds = {"date": "d", "time": "t", "weekday": "w", "number": "n", "ordinal": "n"}
    return kinds.get(token.kind) or {COMMA: ",", ASIDE: ",", word("between"): "b", word("and"): "&"}.get(token, " ")
