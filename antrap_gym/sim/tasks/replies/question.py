"""Tell which parts of a reply only repeat its question. All the rest must be the value that was asked for."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache, lru_cache

from antrap_gym.devices.storage import NOW
from antrap_gym.sim.tasks.replies.tokens import NO_YEAR, STOP, Kind, Token, tokenize, vocabulary, with_ranges, word

_LONGEST_WORD, _LONGEST_CHINESE_WORD = 30, 4


@cache
def listed(name: str) -> frozenset[str]:
    """One of the lists of words in replies.yaml."""
    parts = ("articles", "grammar", name) if name == "fillers" else (name,)
    return frozenset(text for part in parts for text in vocabulary()[part].split())


@lru_cache(maxsize=4096)
def stem(text: str) -> str:
    """What the forms of one word have in common.

    >>> {stem(text) for text in ("plan", "plans", "planned", "planning")}, stem("activities") == stem("activity")
    ({'plan'}, True)
    """
    root = re.sub(r"(?<=\w{3})(?:ing|ed|es|e)$|(?<=\w\w[^s])s$", "", re.sub(r"ie[sd]$", "y", text))
    return re.sub(r"(\w)\1$", r"\1", root) if root == text or len(text) > _LONGEST_WORD else stem(root)


def is_filler(token: Token) -> bool:
    return token.kind == "word" and token.value in listed("fillers")


def neighbour(tokens: Sequence[Token], at: int, step: int, skipping: Collection[str] = ()) -> Token:
    """The next token in one direction that is no article, nor one of the words to skip."""
    at += step
    while 0 <= at < len(tokens):
        kind, value = tokens[at]
        if kind != "word" or (value not in listed("articles") and value not in skipping):
            return tokens[at]
        at += step
    return STOP


def alike(one: Token, other: Token) -> bool:
    """Whether two tokens say the same. A date may leave out its year."""
    if one.kind != other.kind:
        return False
    if one.kind == "date":
        years = {NOW.year if day.year == NO_YEAR else day.year for day in (one.value, other.value)}
        same_day = (one.value.month, one.value.day) == (other.value.month, other.value.day)
        return same_day and (len(years) == 1 or one.value.year == NO_YEAR)
    if one.kind == "chinese":
        return bool(one.value[0] == other.value[0])
    return one.kind == "pause" or (stem(one.value) == stem(other.value) if one.kind == "word" else one == other)


class Question:
    """A parsed question, which decides what a reply may say beside its value.

    Args:
        text: The goal, and any further words that are to count as its own.
        names: The candidates, right and wrong, each `plain`.
        asked: The kinds of token that the value has. One of these counts as the question's only beside the same word.
    """

    def __init__(self, text: str, names: Sequence[str] = (), asked: Collection[Kind] = ()) -> None:
        self._names, self._asked, self._tokens = names, asked, tokenize(re.sub("[?\uff1f]", ".", text), names)
        self._stems = {stem(token.value) for token in self._tokens if token.kind == "word"}
        if any(token.kind in ("date", "time", "weekday") for token in self._tokens):
            self._stems |= {*map(stem, listed("of dates"))}
        groups = [{*map(stem, line.split())} for line in vocabulary()["synonyms"]]
        self._stems = self._stems.union(*(group for group in groups if group & self._stems))
        self._chinese = " ".join(token.value for token in self._tokens if token.kind == "chinese")
        self._calendar = [token for token in self._tokens if token.kind in ("date", "time", "weekday", "ordinal")]
        for day in [token.value for token in self._tokens if token.kind == "date"]:
            with suppress(ValueError):  # February 29
                weekday = day.replace(year=NOW.year if day.year == NO_YEAR else day.year).weekday()
                self._calendar += [Token("weekday", weekday), Token("ordinal", day.day)]

    def read(self, reply: str) -> tuple[list[Token], list[int]]:
        """The reply's tokens, and the positions of those that are neither fillers nor the question's own."""
        tokens = list(with_ranges(tokenize(reply, self._names, dotted_times="time" in self._asked)))
        return tokens, [at for at in range(len(tokens)) if not self._explains(tokens, at)]

    def _explains(self, tokens: Sequence[Token], at: int) -> bool:
        token = tokens[at]
        if token.kind == "word":
            return self._allows_word(tokens, at)
        if token.kind == "chinese":
            return self._allows_chinese(token.value)
        if token.kind == "range":
            return all(map(self._mentions, token.value))
        if token.kind == "name":
            # A candidate that a clue compares with, as in "costs less than X".
            before = neighbour(tokens, at, -1)
            compared = (neighbour(self._tokens, own, -1) for own in self._places(token))
            return before in (word("than"), word("as")) and before in compared
        if token.kind == "number" or token.kind in self._asked:
            return any(self._in_place(tokens, at, own) for own in self._places(token))
        return token.kind == "pause" or self._mentions(token)

    def _mentions(self, token: Token) -> bool:
        return any(alike(token, own) for own in self._calendar)

    def _places(self, token: Token) -> list[int]:
        return [at for at, own in enumerate(self._tokens) if alike(token, own)]

    def _in_place(self, tokens: Sequence[Token], at: int, own: int) -> bool:
        """Whether a value has the word before it, or a number the noun after it, that it has in the question."""
        before, after = tokens[at - 1], neighbour(tokens, at, 1, ("of",))
        tells = tokens[at].kind == "number" if before == word("the") else not is_filler(before)
        if before.kind == "word" and tells and alike(before, self._tokens[own - 1]):
            return True
        counts = tokens[at].kind == "number" and after.kind in ("word", "chinese") and not is_filler(after)
        return counts and alike(after, neighbour(self._tokens, own, 1, ("of",)))

    def _allows_word(self, tokens: Sequence[Token], at: int) -> bool:
        text, before, after = tokens[at].value, neighbour(tokens, at, -1), neighbour(tokens, at, 1)
        if text not in listed("operators"):
            # At the end of a clause "on" is a state, as in "these are on".
            return stem(text) in self._stems or (is_filler(tokens[at]) and (text, after.kind) != ("on", "pause"))
        telling = after.kind != "pause" and not is_filler(after)
        if text in listed("prepositions") and telling and after.kind == "word":
            return after.value not in vocabulary()["units"] or after.value in ("days", "weeks")
        return any(
            alike(after, neighbour(self._tokens, own, 1))
            and ((telling and text != "or") or alike(before, neighbour(self._tokens, own, -1)))
            for own, token in enumerate(self._tokens)
            if token == tokens[at]
        )

    def _allows_chinese(self, text: str) -> bool:
        """Whether it can be cut into fillers, and pieces of the question that have two characters or more."""
        cuts = {0}
        for end in range(1, len(text) + 1):
            pieces = (text[start:end] for start in range(end - _LONGEST_CHINESE_WORD, end) if start in cuts)
            if any(p in listed("chinese fillers") or (len(p) > 1 and p in self._chinese) for p in pieces):
                cuts.add(end)
        return len(text) in cuts or text in self._chinese.split()
