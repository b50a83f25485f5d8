"""Drawing people and conversations for tasks, and the facts of reading them."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from random import Random

from antrap_gym.actions import Action
from antrap_gym.data import table
from antrap_gym.devices.storage import NOW_MS
from antrap_gym.sim.apps.sms import people, records
from antrap_gym.sim.apps.sms.people import Person
from antrap_gym.sim.apps.sms.records import MINUTE, Message
from antrap_gym.sim.apps.sms.screens import APP
from antrap_gym.sim.apps.sms.skills import STORE
from antrap_gym.sim.apps.sms.thread import SEND
from antrap_gym.sim.tasks.pilot import Pilot, StuckError
from antrap_gym.sim.tasks.shapes import Fact, Look

Line = tuple[bool, str]
"""Whether a message was sent, and its text."""


def draw_people(rng: Random, named: int, strangers: int = 0) -> tuple[list[Person], list[Person]]:
    """Contacts, and people who have only a number. Their area codes are none that the Contacts app draws."""
    words = table(__package__)
    picks = rng.sample(range(100 * len(words["areas"])), named + strangers)
    numbers = [f"+1{words['areas'][pick // 100]}55501{pick % 100:02}" for pick in picks]
    names = [f"{first} {rng.choice(words['last'])}" for first in rng.sample(words["first"], named)]
    return list(map(Person, names, numbers)), [Person("", number) for number in numbers[named:]]


def draw_texts(rng: Random, count: int) -> list[str]:
    """Messages to send. They differ from one another and from all small talk."""
    words = table(__package__)
    return [" ".join(parts) for parts in rng.sample(list(product(words["openings"], words["endings"])), count)]


def small_talk(rng: Random, count: int, last_sent: bool | None = None) -> list[Line]:
    """Lines that say nothing that any task asks about."""
    ways = [rng.random() < 0.5 for _ in range(count)]
    if count and last_sent is not None:
        ways[-1] = last_sent
    return list(zip(ways, rng.sample(table(__package__)["talk"], count), strict=True))


def chat(rng: Random, person: Person, lines: Sequence[Line], ago: int) -> list[Message]:
    """A conversation that ended so many minutes ago. Its messages lie up to ten minutes apart."""
    messages: list[Message] = []
    unread = rng.random() < 0.4
    for sent, body in reversed(lines):
        unread &= not sent
        messages.insert(0, Message(person.number, body, sent, NOW_MS - ago * MINUTE, not unread))
        ago += rng.randint(1, 10)
    return messages


def draw_chats(rng: Random, parties: Sequence[Person], last_sent: bool | None = None) -> list[Message]:
    """Small talk with each of these, which ended between three hours and two weeks ago."""
    endings = rng.sample(range(180, 20_000, 7), len(parties))
    return [
        message
        for person, ago in zip(parties, endings, strict=True)
        for message in chat(rng, person, small_talk(rng, rng.randint(1, 3), last_sent), ago)
    ]


def _towards(person: Person, message: Message, pilot: Pilot) -> Action:
    if people.at(pilot.storage, message.address).title != person.title:
        raise StuckError("a contact was changed before their messages were read")
    return Fact(STORE, message).reach(pilot)


def bubbles(person: Person, messages: Sequence[Message]) -> list[Look]:
    """These messages of one conversation, each whole in its bubble, from the latest back."""
    latest_first = sorted(messages, key=lambda message: -message.date)
    return [Look(APP, partial(_towards, person, m), person.title, m.stamp, m.body, SEND) for m in latest_first]


def rows(parties: Sequence[Person], messages: Sequence[Message]) -> list[Look]:
    """The name and time of every row of the list of conversations, from the top."""
    by_party = {person.party: person for person in parties}
    lasts = [(by_party[party], own[-1]) for party, own in records.grouped(messages).items()]
    return [Look(APP, partial(_towards, person, last), person.title, last.stamp) for person, last in lasts]
