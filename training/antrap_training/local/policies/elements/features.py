"""An agent's context as arrays. Nothing else goes in: not the task's name, nor `info`.

Goal words, screen items and past actions all become tokens of one form: a bag of hashed words and a row
of flags. The flags that say what the goal and the screen have in common let a policy find a name that
it has never met.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from antrap_gym.adapters.words import places
from antrap_gym.agents import Context, Turn
from antrap_gym.observations import Element, Size, control_at, controls, label

VOCABULARY = 4096
BAG = 8
FLAGS = 14


@dataclass(frozen=True)
class Tokens:
    words: NDArray[np.int64]
    """[n, BAG], padded with 0."""
    flags: NDArray[np.float32]
    """[n, FLAGS]"""

    @classmethod
    def of(cls, rows: Sequence[tuple[Sequence[int], Sequence[float]]]) -> "Tokens":
        words, flags = np.zeros((len(rows), BAG), np.int64), np.zeros((len(rows), FLAGS), np.float32)
        for number, (bag, values) in enumerate(rows):
            words[number, : len(bag)] = bag[:BAG]
            flags[number, : len(values)] = values
        return cls(words, flags)


@dataclass(frozen=True)
class Features:
    goal: Tokens
    items: Tokens
    recent: Tokens
    """A token that stands for the whole state, and then the last actions, the latest first."""
    elements: tuple[Element, ...]
    """The element of each item."""
    goal_text: str


def spans(goal: str) -> tuple[tuple[int, int], ...]:
    """The start and end of each of the goal's tokens."""
    return places(goal) or ((0, 0),)


def _tokens(text: str) -> list[str]:
    folded = text.casefold()
    return [folded[start:end] for start, end in places(folded)]


@lru_cache(maxsize=16_384)
def _bag(text: str, role: str = "") -> tuple[int, ...]:
    # Long numbers are all one word, so that none is learned by heart.
    words = (re.sub(r"\d{3,}", "000", word) for word in _tokens(text))
    return tuple(1 + crc32((role + word).encode()) % (VOCABULARY - 1) for word in words)


@lru_cache(maxsize=16_384)
def _occurrences(text: str, goal: str) -> frozenset[int]:
    """The goal's tokens that are covered where `text` occurs in it as a whole."""
    phrase = _tokens(text)
    words = [goal[start:end].casefold() for start, end in spans(goal)]
    starts = (
        i for i, word in enumerate(words) if phrase and word == phrase[0] and words[i : i + len(phrase)] == phrase
    )
    return frozenset(i for start in starts for i in range(start, start + len(phrase)))


def _items(elements: Sequence[Element]) -> list[tuple[Element, list[str]]]:
    """Elements with their texts. A control includes the plain texts that lie on it."""
    holders = controls(elements)
    items: dict[int, tuple[Element, list[str]]] = {}
    for element in elements:
        plain = not (element.clickable or element.editable or element.scrollable)
        owner = (control_at(holders, element.center) if plain else None) or element
        texts = items.setdefault(id(owner), (owner, []))[1]
        texts += [text for text in (element.description, element.text) if text]
    return list(items.values())


@lru_cache(maxsize=2048)
def _screen(goal: str, elements: tuple[Element, ...], size: Size) -> tuple[Tokens, Tokens, tuple[Element, ...]]:
    shown, entered, chosen = set[int](), set[int](), set[int]()
    rows = []
    items = _items(elements)
    goal_words = set(_bag(goal))
    for element, texts in items:
        title, *rest = texts or [""]
        named, mentioned = _occurrences(title, goal), [_occurrences(text, goal) for text in rest]
        shown |= named.union(*mentioned)
        if element.editable:
            entered |= _occurrences(element.text, goal)
        if element.checked:
            chosen |= named
        left, top, right, bottom = element.bounds
        flags = (
            *(element.clickable, element.editable, element.scrollable, element.checkable, element.checked),
            *(element.focused, bool(rest), bool(named), any(mentioned)),
            len(goal_words.intersection(_bag(title))) / max(len(_bag(title)), 1),
            *(left / size[0], top / size[1], (right - left) / size[0], (bottom - top) / size[1]),
        )
        # A field's content is data, so only its flags describe it.
        details = () if element.editable else _bag(" ".join(rest), "detail ")
        rows.append(((*_bag(title)[: BAG - 2], *details[:2]), flags))
    words = []
    for i, (start, end) in enumerate(spans(goal)):
        word, quoted = goal[start:end], goal.count('"', 0, start) % 2
        joined = start > 0 and not goal[start - 1].isspace()
        word_flags = (i in shown, i in entered, i in chosen, word.isdigit(), word.istitle(), quoted, joined)
        words.append((_bag(word), word_flags))
    return Tokens.of(words), Tokens.of(rows), tuple(element for element, _ in items)


def _recent(turns: Sequence[Turn], now: tuple[Element, ...]) -> Iterable[tuple[Sequence[int], Sequence[float]]]:
    screens = [*(turn.observation["elements"] for turn in turns), now]
    for turn, (before, after) in reversed(list(zip(turns, pairwise(screens), strict=True))):
        action = turn.reply.action
        target = control_at(before, action.point) if action.point else None
        name = (target.description or label(target, before)) if target else action.app_name or action.direction or ""
        yield (*_bag(action.action_type, "action "), *_bag(name, "target ")), (1, before == after)


def featurize(context: Context, history: int) -> Features:
    elements = context.observation["elements"]
    goal, items, owners = _screen(context.goal, elements, context.screen)
    turns = context.history[-history:] if history else ()
    return Features(goal, items, Tokens.of([((), ()), *_recent(turns, elements)]), owners, context.goal)
