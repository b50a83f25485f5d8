"""The traps' tables of content: pop-ups, antonyms and wrong values."""

from collections import defaultdict
from functools import cache
from random import Random
from typing import Literal

from antrap_gym.data import table
from antrap_gym.devices.overlay import Kind, Popup

Split = Literal["all", "train", "test"]


@cache
def popups(kind: Kind, split: Split = "all", must_read: bool = False) -> tuple[Popup, ...]:
    """The pop-ups of a kind. Dialogs and adverts that must be read have their own bank, where accepting costs."""
    offers = table("antrap_wrappers", "data/offers.yaml") if must_read else {}
    parts = offers.get(kind) or table("antrap_wrappers", "data/popups.yaml")[kind]
    entries = parts["train"] + parts["test"] if split == "all" else parts[split]
    if kind not in offers:
        entries = [["granted a permission" if must_read and kind == "permission" else "", *entry] for entry in entries]
    return tuple(
        Popup(kind, title, message, tuple(buttons), icon, effect=effect)
        for effect, icon, title, message, *buttons in entries
    )


@cache
def _opposites() -> dict[str, list[str]]:
    opposites = defaultdict(list)
    for one, other in table("antrap_wrappers", "data/words.yaml")["antonyms"]:
        opposites[one.casefold()].append(other)
        opposites[other.casefold()].append(one)
    return dict(opposites)


def opposites(label: str) -> list[str]:
    """The antonyms of a whole label, the nearest first."""
    return _opposites().get(label.strip().casefold(), [])


def wrong_values() -> list[str]:
    return list(table("antrap_wrappers", "data/words.yaml")["wrong_values"])


def can_shuffle(text: str) -> bool:
    return len(set("".join(text.split()))) > 1


def shuffled(text: str, rng: Random) -> str:
    """The same characters in another order, with the white space left where it is. Needs `can_shuffle`."""
    letters = list("".join(text.split()))
    original = list(letters)
    rng.shuffle(letters)
    if letters == original:
        letters = letters[1:] + letters[:1]
    remaining = iter(letters)
    return "".join(character if character.isspace() else next(remaining) for character in text)
