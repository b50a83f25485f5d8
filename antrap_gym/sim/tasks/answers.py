"""The right reply to a question, compared by its type.

Beside the value a reply may hold wrappers, fillers and the question's own words. Any other word fails it.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import groupby, pairwise, takewhile
from types import NoneType

from antrap_gym.sim.tasks.replies.question import Question, alike, is_filler, listed, neighbour, stem
from antrap_gym.sim.tasks.replies.tokens import COMMA, DASH, STOP, Token, plain, tokenize, vocabulary, word
from antrap_gym.ui.dates import clock_time, short_date

_NO, _NOT = word("no"), word("not")


@dataclass(frozen=True)
class Answer(ABC):
    also: str = field(default="", kw_only=True)
    """Further words that a right reply may hold, as if the question had them."""

    @property
    @abstractmethod
    def text(self) -> str:
        """The reply that the solver gives."""

    def accepts(self, reply: str, question: str = "") -> bool:
        return plain(reply) == plain(self.text) or self._accepts(reply, f"{question}\n{self.also}")

    @abstractmethod
    def _accepts(self, reply: str, question: str) -> bool: ...

    @abstractmethod
    def near_misses(self) -> Sequence[str]:
        """Wrong replies that come close. `antrap check` tries them."""


def _are_texts(given: object) -> bool:
    return isinstance(given, Collection) and not isinstance(given, str) and all(isinstance(one, str) for one in given)


def _once_a_sentence(tokens: Sequence[Token], places: Sequence[int]) -> bool:
    """Whether a value is given, and at most repeated in another sentence: "3 and 3" may mean 6."""
    return bool(places) and all(STOP in tokens[one:other] for one, other in pairwise(places))


def _lists_other_words(tokens: Sequence[Token]) -> bool:
    """Whether bare words stand as an entry beside a name. "Name, Amount" has two, though "amount" is a filler."""
    kept = (token for token in tokens if token != DASH and token.kind != "number")
    entries = [[*entry] for divides, entry in groupby(kept, lambda t: t in (COMMA, STOP, word("and"))) if not divides]

    def bare(entry: Sequence[Token]) -> bool:
        return all(token.kind == "word" and token.value not in listed("grammar") for token in entry)

    return any(
        (one[-1].kind == "name" and bare(other)) or (bare(one) and [token.kind for token in other] == ["name"])
        for one, other in pairwise(entries)
    )


def _says_none(tokens: Sequence[Token], rest: Sequence[int]) -> bool:
    """Whether a reply means zero, as "none", "0", "no events" and "not any" do. A bare "no" may come first."""

    def means_zero(at: int) -> bool:
        following = [t.value for t in takewhile(lambda t: t.kind == "word", tokens[at + 1 : at + 5])]
        if tokens[at] == _NOT:
            return bool({"any", "anything"} & {*following})
        if tokens[at] == _NO:
            nouns = list(takewhile(lambda text: text not in listed("fillers"), following))
            return any(noun in listed("countable") or (noun.endswith("s") and noun != stem(noun)) for noun in nouns)
        return tokens[at] in (word("none"), word("nothing"), Token("number", 0))

    rest = rest[1:] if tokens and tokens[0] == _NO and tokens[1].kind == "pause" else rest
    return bool(rest) and all(map(means_zero, rest))


@dataclass(frozen=True)
class Number(Answer):
    """A numeric answer, in digits or words. `unit` is one of those in replies.yaml, or empty for a count.

    >>> asked = "How many events are on October 5?"
    >>> [Number(3).accepts(r, asked) for r in ("three", "There are 3 events on Oct 5.", "Anything but 3", "3 hours")]
    [True, True, False, False]
    """

    value: int | Decimal
    unit: str = ""
    ordinal: bool = field(default=False, kw_only=True)
    """Whether it is a rank, so that "3rd" is accepted for 3."""

    def __post_init__(self) -> None:
        units = vocabulary()["units"]
        if not isinstance(self.value, int | Decimal) or self.unit not in ("", *units):
            raise ValueError(f"a Number takes an int or Decimal, and no unit or one of {', '.join(units)}")

    @property
    def text(self) -> str:
        return str(self.value)

    def _accepts(self, reply: str, question: str) -> bool:
        tokens, rest = Question(f"{question}\n{self.unit}", asked=["ordinal"] if self.ordinal else []).read(reply)
        if not self.value and all(tokens[at].kind == "word" for at in rest):
            return _says_none(tokens, rest)
        others = {word(unit) for unit in vocabulary()["units"] if unit != self.unit}
        currencies = others & {word("dollars"), word("euros"), word("pounds")}
        for at in rest:
            if tokens[at] not in (Token("number", self.value), self.ordinal and Token("ordinal", self.value)):
                return False
            if tokens[at + 1 + (tokens[at + 1] == DASH)] in others or tokens[at - 1] in currencies:
                return False
        return _once_a_sentence(tokens, rest)

    def near_misses(self) -> Sequence[str]:
        value, other = self.value, "miles" if self.unit == "hours" else "hours"
        return str(value + 1), str(value - 1), f"1{value}", f"{value}, {value + 1}", f"not {value}", f"{value} {other}"


@dataclass(frozen=True)
class When(Answer):
    """A date, a time of day, or both, in any usual notation. A date's year may be left out.

    >>> [When(date(2023, 10, 5)).accepts(reply) for reply in ("2023-10-05", "Thursday, October 5th", "October")]
    [True, True, False]
    >>> [When(at=time(14, 0)).accepts(reply) for reply in ("14.00", "It is at 2 pm", "2:00")]
    [True, True, False]
    """

    day: date | None = None
    at: time | None = None

    def __post_init__(self) -> None:
        if (type(self.day), type(self.at)) not in ((date, time), (date, NoneType), (NoneType, time)):
            raise ValueError("a When takes a date, a time as `at`, or both")

    @property
    def text(self) -> str:
        return " ".join([*([short_date(self.day)] if self.day else ()), *([clock_time(self.at)] if self.at else ())])

    def _accepts(self, reply: str, question: str) -> bool:
        needed = [token for token in (Token("date", self.day), Token("time", self.at)) if token.value]
        allowed = [*needed, Token("weekday", self.day.weekday())] if self.day else needed
        tokens, rest = Question(question, asked=[token.kind for token in allowed]).read(reply)
        given = [tokens[at] for at in rest]
        only_right = all(any(alike(token, right) for right in allowed) for token in given)
        return only_right and {token.kind for token in given} >= {token.kind for token in needed}

    def near_misses(self) -> Sequence[str]:
        moment = datetime.combine(self.day or date(2000, 1, 1), self.at or time())
        steps = [timedelta(1)] if self.day else []
        steps += [timedelta(minutes=30), timedelta(hours=12)] if self.at else []
        others = [When(self.day and (moment + s).date(), self.at and (moment + s).time()).text for s in steps]
        return *others, f"{self.text}, {others[0]}", f"{others[0]} or {self.text}"


@dataclass(frozen=True)
class Phrase(Answer):
    """A text answer, in any letter case. `rivals` are the other candidates on the screens.

    >>> [Phrase("Paid by card").accepts(reply) for reply in ('It says "paid by card."', "Paid by card or in cash")]
    [True, False]
    """

    words: str
    rivals: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not _are_texts([self.words]) or not _are_texts(self.rivals):
            raise ValueError("a Phrase takes a text, and a list of texts as its rivals")

    @property
    def text(self) -> str:
        return self.words

    def _accepts(self, reply: str, question: str) -> bool:
        tokens, rest = Question(question, [*map(plain, (self.words, *self.rivals))]).read(reply)
        only_right = all(tokens[at] == Token("name", plain(self.words)) for at in rest)
        return only_right and _once_a_sentence(tokens, rest) and not _lists_other_words(tokens)

    def near_misses(self) -> Sequence[str]:
        rivals = [rival for rival in self.rivals if rival != self.words] or ["something else"]
        return *rivals, ", ".join([self.words, *rivals]), f"1{self.words}", self.words[:-2]


@dataclass(frozen=True)
class Items(Answer):
    """A list answer: each item once, in any order unless `ordered`. With no items, the reply must mean "none".

    >>> [Items(["Tea, hot", "Jam"]).accepts(reply) for reply in ("1. jam 2. tea, hot", "Jam", "Tea, hot, Jam, Ham")]
    [True, False, False]
    """

    items: Sequence[str]
    rivals: Sequence[str] = ()
    ordered: bool = False

    def __post_init__(self) -> None:
        if not _are_texts(self.items) or not _are_texts(self.rivals):
            raise ValueError("Items takes a list of texts, and another as their rivals")

    @property
    def text(self) -> str:
        return ", ".join(self.items) or "none"

    def _accepts(self, reply: str, question: str) -> bool:
        tokens, rest = Question(question, [*map(plain, (*self.items, *self.rivals))]).read(reply)
        if not self.items:
            return _says_none(tokens, rest)
        if _lists_other_words(tokens):
            return False
        given: list[str] = []
        for at in rest:
            numbers_one = tokens[at] == Token("number", len(given) + 1) and tokens[at + 1].kind == "pause"
            counts_all = tokens[at] == Token("number", len(self.items)) and not given
            if tokens[at].kind == "name":
                given.append(tokens[at].value)
            elif not counts_all and not (numbers_one and at + 2 in rest):
                return False
        wanted = [*map(plain, self.items)]
        return given == wanted if self.ordered else sorted(given) == sorted(wanted)

    def near_misses(self) -> Sequence[str]:
        items, rivals = list(self.items), [rival for rival in self.rivals if rival not in self.items] or ["another"]
        wrong = [items + rivals, items + rivals[:1], items[1:] + rivals[:1], *([items[1:]] if items else ())]
        wrong += [items[::-1]] if self.ordered and items != items[::-1] else []
        return [", ".join(names) for names in wrong]


@dataclass(frozen=True)
class YesNo(Answer):
    """A yes or no answer, which a reply must not contradict. `if_yes` and `if_no` are other phrases for each.

    >>> answer = YesNo(False, if_yes=["locked"], if_no=["open"])
    >>> [answer.accepts(reply) for reply in ("No, it is not.", "It is open", "No, it is locked", "No idea")]
    [True, True, False, False]
    """

    value: bool
    if_yes: Sequence[str] = ()
    if_no: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.value not in (True, False) or not _are_texts(self.if_yes) or not _are_texts(self.if_no):
            raise ValueError("a YesNo takes True or False, and lists of texts as if_yes and if_no")

    @property
    def text(self) -> str:
        return "yes" if self.value else "no"

    def _accepts(self, reply: str, question: str) -> bool:
        sides = {Token("name", plain(p)): says for says in (True, False) for p in (self.if_no, self.if_yes)[says]}
        tokens, rest = Question(question, [side.value for side in sides]).read(reply)
        sides |= {word("yes"): True, word("true"): True, word("false"): False}
        if any(tokens[at] not in (*sides, _NO, _NOT) for at in rest):
            return False
        clauses = (list(clause) for pause, clause in groupby(tokens, lambda token: token.kind == "pause") if not pause)
        return {says for clause in clauses for says in self._statements(clause, sides)} == {self.value}

    def _statements(self, clause: Sequence[Token], sides: dict[Token, bool]) -> Iterator[bool | None]:
        """Each yes or no that a clause amounts to. None is a denial of something else, as in "it is not there"."""
        details = [token for token in tokenize(self.also) if token.kind == "word"]
        denied = spoken = False
        for at, token in enumerate(clause):
            after = neighbour(clause, at, 1, ("been", "marked", "as"))
            if token in sides:
                yield sides[token] != denied
                denied, spoken = False, spoken or token.kind == "name"
            elif token == _NO and (after == STOP or is_filler(after)):
                yield False
            elif token in (_NO, _NOT):
                spoken = True
                if clause[at - 1] != word("or") and not any(alike(after, detail) for detail in details):
                    denied = after != STOP
                    yield from [] if denied else [False]
        has_phrases = self.if_yes or self.if_no
        if denied:
            yield None if has_phrases else False
        # With no phrases to go by, whatever a clause affirms is taken for what was asked.
        verbs = [word(verb) for verb in ("is", "are", "was", "were", "has", "have", "does", "do", "did")]
        if not spoken and any(token in verbs for token in (clause[-1:] if has_phrases else clause)):
            yield True

    def near_misses(self) -> Sequence[str]:
        contrary = [f"{self.text}, it is {phrase}" for phrase in (self.if_no if self.value else self.if_yes)]
        return YesNo(not self.value).text, "yes, no", "no, yes", "yes or no", *contrary
