"""Names and other texts, from the patterns in words.yaml and Faker's lists."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from random import Random
from string import ascii_uppercase
from typing import Any

from antrap_gym.data import table

LONGEST = 20
"""The most characters in a title, so that every layout shows it whole."""
_PLACE = re.compile(r"\{(\w+)\}|[#?]")


def words() -> Any:
    return table(__package__, "words.yaml")


def _short(texts: Sequence[str], most: int) -> list[str]:
    return [text for text in texts if len(text) <= most and re.fullmatch("[A-Z][a-z]+( [A-Za-z]+)?", text)]


@cache
def _lists() -> dict[str, Sequence[str]]:
    # Faker's own methods take a hundred times as long as a choice from its lists, and importing it takes 0.1 s.
    from faker.providers.address.en_US import Provider as Addresses
    from faker.providers.color import Provider as Colors
    from faker.providers.job.en_US import Provider as Jobs
    from faker.providers.person.en_US import Provider as People

    # Faker writes McDonald and O'Brien with one capital.
    last = [name for name in _short(list(People.last_names), 9) if not name.startswith(("Mc", "O"))]
    return {
        "first": _short(list(People.first_names), 9),
        "last": last,
        "login": [name.lower() for name in last if len(name) <= 6],
        "color": _short(list(Colors.all_colors), 8),
        "job": _short(list(Jobs.jobs), LONGEST),
        "country": _short(list(Addresses.countries), 14),
        "state": Addresses.states,
        "town": Addresses.city_suffixes,
        "quarter": Addresses.city_prefixes,
        "#": "123456789",
        "?": ascii_uppercase,
        **words()["lists"],
        **words()["patterns"],
    }


def fill(pattern: str, rng: Random, own: Mapping[str, Sequence[str]] | None = None) -> str:
    """A text of this pattern. `own` has further lists.

    >>> fill("{item} ##", Random(0), {"item": ["Room"]})
    'Room 71'
    """

    def drawn(match: re.Match[str]) -> str:
        name = match[1] or match[0]
        return fill(rng.choice(own[name] if own and name in own else _lists()[name]), rng)

    return _PLACE.sub(drawn, pattern)


def with_articles(text: str) -> str:
    """
    >>> with_articles("add a invoice and a pet")
    'add an invoice and a pet'
    """
    return re.sub(r"\ba (?=[aeio])", "an ", text)


def distinct(pattern: str, count: int, rng: Random, own: Mapping[str, Sequence[str]] | None = None) -> list[str]:
    """Short texts of this pattern, none of which is part of another, so that a goal or an answer names only one."""
    texts: list[str] = []
    while len(texts) < count:
        text = fill(pattern, rng, own)
        if len(text) <= LONGEST and not any(text in other or other in text for other in texts):
            texts.append(text)
    return texts
