"""What tasks on the web are put together from."""

from collections.abc import Sequence
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

from antrap_gym.devices.storage import NOW
from antrap_gym.sim.apps.browser.moves import reading
from antrap_gym.sim.apps.browser.pages import NO, YES, Product, link_key, price
from antrap_gym.sim.apps.browser.records import Answers, Edition, Submission
from antrap_gym.sim.apps.browser.sites import reference, services, shop
from antrap_gym.sim.apps.browser.sites.people import Person, words
from antrap_gym.sim.apps.browser.skills import EDITIONS
from antrap_gym.sim.tasks.shapes import Change, Look, keeping
from antrap_gym.ui.dates import short_date


def draw_web(rng: Random) -> tuple[int, Change[Edition]]:
    """An edition of the web, and the change that plants it. Every task on the web needs that change."""
    edition = rng.randrange(1, 10**9)
    return edition, keeping(EDITIONS, [Edition(edition)])


def identity(person: Person) -> Answers:
    return ("Full name", person.name), ("Email", person.email), ("Phone", person.phone)


class Stay(NamedTuple):
    room: str
    arrival: date
    nights: int
    breakfast: bool

    def booking(self, guest: Person) -> Submission:
        details = ("Room", self.room), ("Arrival", short_date(self.arrival)), ("Nights", str(self.nights))
        return Submission(services.BOOK, (*identity(guest), *details, ("Breakfast", YES if self.breakfast else NO)))


def draw_stays(rng: Random, count: int) -> list[Stay]:
    """Of this month and the next. No two have the same room or arrival."""
    rooms, days = rng.sample(words()["rooms"], count), rng.sample(range(2, 46), count)
    return [
        Stay(room, NOW.date() + timedelta(day), rng.randint(2, 6), rng.random() < 0.5)
        for room, day in zip(rooms, days, strict=True)
    ]


def offers(products: Sequence[Product]) -> list[Look]:
    """The price and stock of each."""
    return [reading(shop.aisle(p.category), link_key(p.url), p.name, price(p.cents), p.stock) for p in products]


def directory(edition: int) -> list[Look]:
    """Everyone's post."""
    return [reading(reference.STAFF, link_key(e.url), e.person.name, e.post) for e in reference.employees(edition)]


def profile(employee: reference.Employee) -> Look:
    return reading(employee.url, "details", employee.person.name, employee.person.phone, employee.person.email)
