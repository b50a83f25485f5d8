"""The people who appear on the sites."""

from random import Random
from typing import Any, NamedTuple

from antrap_gym.data import table
from antrap_gym.seeding import generator


def words() -> Any:
    return table("antrap_gym.sim.apps.browser")


def chance(host: str, edition: int) -> Random:
    return generator("web", host, edition)


class Person(NamedTuple):
    first: str
    last: str
    email: str
    phone: str

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}"


def draw_numbers(rng: Random, count: int) -> list[str]:
    areas = words()["areas"]
    return [f"{areas[number // 100]}-555-01{number % 100:02}" for number in rng.sample(range(100 * len(areas)), count)]


def draw_people(rng: Random, count: int) -> list[Person]:
    """No two share any part of their name, or a number."""
    names = zip(rng.sample(words()["first"], count), rng.sample(words()["last"], count), strict=True)
    return [
        Person(first, last, f"{first}.{last}@example.{rng.choice(('com', 'org', 'net'))}".lower(), phone)
        for (first, last), phone in zip(names, draw_numbers(rng, count), strict=True)
    ]
