"""Chinese in a reply, put into the punctuation and the English words that the answer checks know.

Other words stay as they are. A reply without Chinese is not changed.
"""

import re

from antrap_gym.data import table
from antrap_gym.ui.dates import MONTHS, WEEKDAYS

HAN = "\u4e00-\u9fff"
_MARKS = {
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # The full-width forms of ASCII
    ord("。"): ".",
    ord("、"): ",",
    **dict.fromkeys(map(ord, "「」『』《》【】"), '"'),
}
# After a mark that ends a clause, unless a quote closes there or it parts the thousands of a number.
_NEEDS_SPACE = re.compile(r"(?<=[。、\uff0c\uff1b\uff01\uff1f])(?![\u201d」』》】\"*]+$)(?!(?<=\d\uff0c)\d{3}(?!\d))")
_DIGITS = {**{digit: value for value, digit in enumerate("零一二三四五六七八九")}, "两": 2}
_PLACES = {"十": 10, "百": 100, "千": 1000}
_SIGNS = "".join((*_DIGITS, *_PLACES))
_AFTER_NUMERAL = (
    "个条项件次张首位人名份篇本封场圈种款段万亿年月日号天周星点小分秒米公英美欧元块磅克毫杯汤茶兆字或和到至多"
)
# Within a word such as 三明治 (sandwich) or 十分抱歉 (very sorry) it is no number.
_NUMERAL = re.compile(f"(?!十分(?!钟)[{HAN}])[{''.join(_DIGITS)}十][{_SIGNS}]*+(?=[{_AFTER_NUMERAL}]|[^{HAN}]|$)")
# Within a sentence 一 is mostly "a", unless it follows a word such as 有 (there are).
_ARTICLE = re.compile(
    f"(?<=[{HAN}])(?<![{_SIGNS}有共是为第和与及或者月点])一(?=[{HAN}])(?![{_SIGNS}万亿点月分秒小公米美])"
)
_DATE = re.compile(r"(?:(\d{4}) ?年 ?)?(?<!\d)(1[0-2]|0?[1-9]) ?月 ?(\d\d?) ?[日号]")
_TIME = re.compile(
    r"(?:(上午|早[上晨]|凌晨)|(中午|下午|傍晚|晚上))? ?"
    r"(?<![\d:])(\d\d?) ?(?:点[钟整]? ?(?:(半)|(\d\d?) ?分?)?|:(\d\d))(?![\d:])"
)


def punctuate(text: str) -> str:
    """The text with ASCII marks and digits, and a space between Chinese and all else to mark word boundaries.

    >>> punctuate("Tea和Jam、Ham。").split()
    ['Tea', '和', 'Jam,', 'Ham.']
    """
    if text.isascii():
        return text
    text = _NEEDS_SPACE.sub(" ", text).translate(_MARKS)
    return re.sub(f"(?<=[{HAN}])(?=[a-zA-Z0-9])|(?<=[a-zA-Z0-9])(?=[{HAN}])", " ", text)


def _value(match: re.Match[str]) -> str:
    """A Chinese numeral in digits. Adjacent digits stay alternatives: 三四 is "three or four"."""
    numbers, digit = [0], None
    for sign in match[0]:
        if sign in _PLACES:
            numbers[-1] += (digit or 1) * _PLACES[sign]
        elif digit:
            numbers[-1:] = numbers[-1] + digit, 0
        digit = _DIGITS.get(sign)
    # 三百五 is short for 350.
    numbers[-1] += (digit or 0) * _PLACES.get(match[0][-2:-1], 10) // 10
    return f" {' or '.join(map(str, numbers))} "


def _time(match: re.Match[str]) -> str:
    morning, later, hour, half, *minutes = match.groups()
    before_noon = morning or (later, int(hour)) in (("中午", 11), ("晚上", 12))
    suffix = "" if int(hour) > 12 else " am" if before_noon else " pm" if later else ""
    return f" {hour}:{30 if half else int(minutes[0] or minutes[1] or 0):02}{suffix} "


def gloss(text: str) -> str:
    """The text with numerals, dates, units, hedges and denials in English. Apply `punctuate` first.

    >>> gloss("一共不到三小时"), gloss("10 月 5 日下午 2 点半")
    ('total not 3 hours', 'october 5 2:30 pm')
    """
    if not re.search(f"[{HAN}]", text):
        return text
    words = table(__package__, "chinese.yaml")
    text = re.sub("(?:星期|周|礼拜)([一二三四五六日天])", lambda day: f" {WEEKDAYS[_DIGITS.get(day[1], 0) - 1]} ", text)
    for english, pattern in words["before numerals"].items():
        text = re.sub(pattern, f" {english} ", text)
    text = _tidy(_NUMERAL.sub(_value, _ARTICLE.sub(" a ", text)))
    text = re.sub(r"第 ?(\d+)", r" \1th ", text)
    text = _DATE.sub(lambda day: f" {MONTHS[int(day[2]) - 1]} {day[3]} {day[1] or ''} ", text)
    text = _TIME.sub(_time, text)
    for english, pattern in words["after numerals"].items():
        text = re.sub(pattern, f" {english} ", text)
    return _tidy(text).casefold()


def _tidy(text: str) -> str:
    return " ".join(text.split())
