"""An agent's context as one sequence of tokens: the goal's words, the state, past actions, apps, items and notes.

Nothing else goes in: not the task's name, nor `info`. A token is a bag of hashed words, flags, and links to the goal's
tokens that it matches. The links are what carries over to an app whose words are all new. Names and values
have links but no words, since with them the policy learns its episodes by heart.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import attrgetter, or_
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from antrap_gym.agents import Context
from antrap_gym.observations import Element, Size
from antrap_training.local.policies.pointer.memory import Memory, recalled
from antrap_training.local.policies.pointer.screen import LONGEST_GOAL, GoalText, Item, goal_text, items_of, stems

VOCABULARY, BAG, FLAGS, LINKS = 16_384, 6, 32, 4
KINDS = GOAL, STATE, ACTION, APP, ITEM, NOTE = range(6)
_AMOUNT = re.compile(r"\$?(\d+(?:\.\d+)?)(?: [a-z]+)?")


class InputToken(NamedTuple):
    kind: int
    words: Sequence[int]
    flags: Sequence[float]
    links: tuple[int, int, int, int] = (0, 0, 0, 0)
    """Where the goal has its title, its words, its details, and its context."""
    texts: tuple[str, ...] = ()
    """Up to two texts that can be typed or answered from it; for an app, its name. The state has the empty text."""
    element: Element | None = None


@dataclass(frozen=True)
class TokenArrays:
    goal: GoalText
    kinds: NDArray[np.uint8]
    words: NDArray[np.int16]
    """[n, BAG], padded with 0."""
    flags: NDArray[np.float16]
    links: NDArray[np.uint8]
    """[n, LINKS, bytes]: bit masks over the goal's tokens."""
    texts: tuple[tuple[str, ...], ...]
    elements: tuple[Element | None, ...]

    @classmethod
    def of(cls, goal: GoalText, tokens: Sequence[InputToken]) -> "TokenArrays":
        kinds, bags, values, links, texts, elements = zip(*tokens, strict=True)
        words = np.array([(*bag, *[0] * BAG)[:BAG] for bag in bags], np.int16)
        flags = np.array([(*own, *[0] * (FLAGS - len(own))) for own in values], np.float16)
        masks = b"".join(mask.to_bytes(LONGEST_GOAL // 8, "little") for own in links for mask in own)
        packed = np.frombuffer(masks, np.uint8).reshape(len(tokens), LINKS, -1)
        return cls(goal, np.array(kinds, np.uint8), words, flags, packed, texts, elements)


@lru_cache(maxsize=16_384)
def _bag(text: str, role: str = "") -> tuple[int, ...]:
    # Numbers are all one word, so that none is learned by heart.
    return tuple(1 + crc32((role + re.sub(r"\d+", "0", word)).encode()) % (VOCABULARY - 1) for word in stems(text))


def _any(masks: Iterator[int]) -> int:
    return reduce(or_, masks, 0)


@lru_cache(maxsize=256)
def _goal_words(goal: GoalText) -> Sequence[tuple[tuple[int, ...], tuple[float, ...]]]:
    found = []
    for start, end in goal.spans:
        word, joined = goal.text[start:end], start > 0 and not goal.text[start - 1].isspace()
        quoted = word != '"' and goal.text.count('"', 0, start) % 2
        shape = word.isdigit(), word[:1].isupper(), not word.isalnum(), quoted, joined
        begins_sentence = not start or goal.text[start - 2] in ".?"
        found.append((() if quoted or (word[:1].isupper() and not begins_sentence) else _bag(word), shape))
    return found


def _goal_tokens(goal: GoalText, items: Sequence[Item], memory: Memory, apps: int) -> Iterator[InputToken]:
    fields, checked = [item for item in items if item.element.editable], [i for i in items if i.element.checked]
    masks = (
        *(apps, memory.opened, memory.shown, memory.touched, memory.typed),
        *(_any(item.named for item in some) for some in (items, fields, checked)),
        *(_any(item.mentioned for item in some) for some in (items, fields)),
        _any(item.named for item in items if item.is_plain),
        _any(item.named for item in items if item.mentioned),
    )
    for place, (words, shape) in enumerate(_goal_words(goal)):
        yield InputToken(GOAL, words, (*shape, *[mask >> place & 1 for mask in masks]))


def _wording(item: Item) -> str:
    """The item's title, unless that is likely a name or a value."""
    if item.title in ("Yes", "No"):
        return item.title
    is_name = item.title.istitle() and (item.is_plain or " " in item.title)
    is_value = item.number is not None or item.element.checkable or (item.named and item.is_plain)
    return "" if is_name or is_value or item.element.editable else item.title


def _criteria(goal: GoalText, row: Item) -> tuple[bool, bool, bool]:
    """Whether a row has a value of the goal, and whether its number is above or below the goal's."""
    gap = 0 if row.number is None or goal.number is None or not row.is_row else row.number - goal.number
    return bool(row.mentioned), gap > 0, gap < 0


def _state_token(goal: GoalText, items: Sequence[Item], memory: Memory, screen: int) -> InputToken:
    visible, handled = {item.title for item in items}, {step.target.title for step in memory.steps if step.target}
    passed = [row for row in memory.rows.values() if row.title not in visible and row.title not in handled]
    waiting = map(any, zip((False,) * 3, *(_criteria(goal, row) for row in passed), strict=True))
    visits = sum(step.screen == screen for step in memory.steps)
    flags = (*waiting, any(row.named for row in passed), visits > 0, visits > 1, not memory.steps, bool(memory.notes))
    return InputToken(STATE, (), flags, texts=("",))


def _action_tokens(goal: GoalText, memory: Memory, screen: int, history: int) -> Iterator[InputToken]:
    after = screen
    for age, (action, target, before) in enumerate(memory.steps[: -history - 1 : -1]):
        kind = _bag(f"{action.action_type} {action.direction or ''}", "action ")
        words = (*kind, *_bag(_wording(target) if target else "", "target "))
        text = goal.phrase(action.text or action.app_name or "")
        links = (target.named, target.shared, text or target.mentioned, 0) if target else (0, 0, text, 0)
        flags = (before == after, before == screen, *map(bool, links), bool(target and target.element.checked))
        yield InputToken(ACTION, words, (*flags, *(age == older for older in range(8))), links)
        after = before


def _item_tokens(
    goal: GoalText, items: Sequence[Item], memory: Memory, screen: int, size: Size
) -> Iterator[InputToken]:
    handled = {step.target.title for step in memory.steps if step.target}
    here = {step.target.title for step in memory.steps if step.target and step.screen == screen}
    last = memory.steps[-1].target if memory.steps else None
    for item in items:
        element, title, details, named, shared, mentioned, _, context = item
        (left, top, right, bottom), around = element.bounds, context.named | context.mentioned if context else 0
        # The space below a list's last row tells that it has been scrolled to its end.
        ends = (i.element.bounds[3] for i in items if i is not item and top <= i.element.center[1] < bottom)
        flags = (
            *(element.clickable, element.editable, element.scrollable, element.checkable, element.checked),
            *(element.focused, bool(details), bool(named), bool(around), bool(context and context.mentioned)),
            *(*_criteria(goal, item), min(shared.bit_count() / max(len(stems(title)), 1), 1)),
            *(left / size[0], top / size[1], (right - left) / size[0], (bottom - top) / size[1]),
            *(title in handled, title in here, bool(last and last.title == title), bool(named & memory.touched)),
            *(title in memory.notes, any(text in memory.notes for text in details), bool(mentioned & memory.typed)),
            element.scrollable and bottom - max(ends, default=top) > size[1] / 40,
            *(bool(context and context.is_row), bool(context and context.title in handled), bool(element.description)),
        )
        links = named, shared, mentioned, around
        yield InputToken(ITEM, _bag(_wording(item)), flags, links, (title, *details[:1]), element)


def _note_tokens(goal: GoalText, memory: Memory) -> Iterator[InputToken]:
    """The texts that were read, and for a question what follows from the rows: counts and extremes."""
    handled = {step.target.title for step in memory.steps if step.target}
    for age, (text, note) in enumerate(reversed([*memory.notes.items()])):
        amount = _AMOUNT.fullmatch(text)
        flags, texts = (
            (1, 0, 0, 0, age == 0, text in handled, bool(amount)),
            (text, *(amount.groups() if amount else ())),
        )
        yield InputToken(NOTE, (), flags, (0, note.label, note.subject, note.label), texts)
    if "?" not in goal.text:
        return
    mentions = [row.mentioned for row in memory.rows.values() if row.mentioned]
    for mask in list(dict.fromkeys(mentions))[-2:]:
        yield InputToken(NOTE, (), (0, 1), (0, 0, mask, 0), (str(mentions.count(mask)),))
    for highest, choose in enumerate((min, max) if (rows := memory.comparable_rows()) else ()):
        row = choose(rows, key=attrgetter("number"))
        yield InputToken(NOTE, (), (0, 0, not highest, highest), (row.named, 0, 0, 0), (row.title,))


def tokenize(context: Context, history: int) -> TokenArrays:
    goal, elements = goal_text(context.goal), context.observation["elements"]
    items, screen = items_of(goal, elements), hash(elements)
    memory = recalled(goal, context.history if history else ()).seeing(goal, items)
    apps = [(name, mask) for name in context.apps if (mask := goal.phrase(name))]
    tokens = [
        *_goal_tokens(goal, items, memory, _any(mask for _, mask in apps)),
        _state_token(goal, items, memory, screen),
        *_action_tokens(goal, memory, screen, history),
        *(
            InputToken(APP, (), (mask == memory.opened, name in goal.text), (mask, 0, 0, 0), (name,))
            for name, mask in apps
        ),
        *_item_tokens(goal, items, memory, screen, context.screen),
        *_note_tokens(goal, memory),
    ]
    return TokenArrays.of(goal, tokens)
