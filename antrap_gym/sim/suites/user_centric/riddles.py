"""Sets of clues that exactly one record fits, and of which none can be spared."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from random import Random
from typing import Generic, TypeVar

from antrap_gym.sim.tasks.shapes import listing

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Clue(Generic[T]):
    text: str
    """The clue's words, which follow "It"."""
    holds: Callable[[T], bool]
    listed: bool = False
    """Whether a list tells if it holds, with no need to open each record."""


@dataclass(frozen=True)
class Riddle(Generic[T]):
    clues: Sequence[Clue[T]]
    solution: T
    shortlist: Sequence[T]
    """The records that fit the listed clues."""

    @property
    def text(self) -> str:
        return f"It {listing(clue.text for clue in self.clues)}."


def either(holds: Callable[[T], bool], yes: str, no: str, *, listed: bool = False) -> list[Clue[T]]:
    """A clue and its opposite."""
    return [Clue(yes, holds, listed), Clue(no, lambda record: not holds(record), listed)]


def beyond(
    figure: Callable[[T], float], limit: float, below: str, above: str, *, listed: bool = False
) -> list[Clue[T]]:
    """Two clues: strictly under a limit, and strictly over it."""
    return [
        Clue(below, lambda record: figure(record) < limit, listed),
        Clue(above, lambda record: figure(record) > limit, listed),
    ]


def pose(
    rng: Random, records: Sequence[T], topics: Sequence[Sequence[Clue[T]]], opened: range = range(3, 7)
) -> Riddle[T] | None:
    """Three or four clues, each on another topic, with a shortlist whose length is among `opened`; None if none are.

    Each record that some clues single out is as likely as the next to be the solution.
    """
    everyone = frozenset(range(len(records)))
    fits = {clue: frozenset(n for n in everyone if clue.holds(records[n])) for topic in topics for clue in topic}

    def fitting(clues: Iterable[Clue[T]]) -> frozenset[int]:
        return everyone.intersection(*(fits[clue] for clue in clues))

    found: dict[int, list[Riddle[T]]] = {}
    for chosen in (*combinations(topics, 3), *combinations(topics, 4)):
        for clues in product(*chosen):
            left = fitting(clues)
            if len(left) == 1 and all(fitting(fewer) != left for fewer in combinations(clues, len(clues) - 1)):
                shortlist = [records[n] for n in sorted(fitting(clue for clue in clues if clue.listed))]
                if len(shortlist) in opened:
                    found.setdefault(min(left), []).append(Riddle(clues, records[min(left)], shortlist))
    if not found:
        return None
    riddle = rng.choice(rng.choice(list(found.values())))
    return replace(riddle, clues=rng.sample(riddle.clues, len(riddle.clues)))
