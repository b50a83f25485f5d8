"""Watching a screen that changes by itself, to act or report in time. A step is a minute on the phone's clock."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import accumulate
from operator import attrgetter
from random import Random

from antrap_gym.actions import Action
from antrap_gym.data import table
from antrap_gym.devices.storage import NOW_MS
from antrap_gym.sim.apps.sms import records as sms
from antrap_gym.sim.apps.sms.drawing import bubbles, chat, draw_chats, draw_people, draw_texts
from antrap_gym.sim.apps.sms.people import Person
from antrap_gym.sim.apps.sms.records import MINUTE, Message
from antrap_gym.sim.apps.sms.skills import NAMES
from antrap_gym.sim.apps.sms.skills import STORE as MESSAGES
from antrap_gym.sim.apps.sms.thread import Thread
from antrap_gym.sim.suites.user_centric.lookout import FEEDS, PRESSES, Feed, Press, Reading, time_at, watching
from antrap_gym.sim.tasks.answers import Number
from antrap_gym.sim.tasks.pilot import Pilot
from antrap_gym.sim.tasks.shapes import Change, Look, adding, keeping
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.sim.tasks.timed import FOREVER, Arriving, Awaited, Timed, in_time

TASKS = TaskList()

_WORDS = "dynamic.yaml"
_LAST = 60
"""The minute up to which feeds go on changing."""
_TO_TEXT = 8
"""The minutes allowed for a text to another conversation, which takes most dialects five actions."""


def _names(rng: Random, kind: str, count: int) -> list[str]:
    return rng.sample(table(__package__, _WORDS)[kind], count)


def _pressing(feed: Feed, button: str, window: range) -> Change[Press]:
    timely: Callable[[Press], Hashable] = in_time(window, attrgetter("feed", "button"), attrgetter("minute"))
    return adding(PRESSES, [], Press(feed.name, button, window.start), loosely=timely)


def _text(person: Person, body: str, minute: int, *, sent: bool = False) -> Message:
    return Message(person.number, body, sent, NOW_MS + minute * MINUTE, read=sent)


def _texting(
    present: Sequence[Message], to: Person, body: str, window: range, coming: Sequence[Message] = ()
) -> Change[Message]:
    def minute(message: Message) -> int:
        return (message.date - NOW_MS) // MINUTE

    return Arriving(
        MESSAGES,
        present,
        [*present, _text(to, body, window.start, sent=True)],
        loosely=in_time(window, lambda message: message.essence[:3], minute),
        coming=[(minute(message), message) for message in coming],
        deliver=sms.add,
    )


def _incoming(sender: Person, earlier: Message, message: Message) -> Look:
    """A text that is yet to come, which is waited for in the conversation that `earlier` is part of."""

    def to_wait(pilot: Pilot) -> Action | None:
        there = isinstance(pilot.screen, Thread) and pilot.screen.party == sender.party
        return None if there else bubbles(sender, [earlier])[0].reach(pilot)

    return Awaited(bubbles(sender, [message])[0], range((message.date - NOW_MS) // MINUTE, FOREVER), to_wait)


def _share(rng: Random, name: str, limit: int) -> tuple[Feed, range]:
    """A share's feed, and the five minutes on end in which its price is below `limit`, in cents."""
    dip = range(start := rng.randint(6, 19), start + 5)
    readings = tuple(
        Reading(minute, f"${(limit + rng.randint(2, 99) * (-1 if minute in dip else 1)) / 100:.2f}", "For one share")
        for minute in range(_LAST)
        if minute not in dip[1:]
    )
    return Feed(name, "Share price", "chart_line", readings, ("Buy", "Sell")), dip


@TASKS.define("WatchPriceAndBuy", "operate", budget=42)
def price_and_buy(rng: Random) -> Timed:
    (name, *others), limit = _names(rng, "shares", 5), 50 * rng.randint(30, 180)
    feed, dip = _share(rng, name, limit)
    return Timed(
        f"In Lookout, watch the share price of {name}, and buy while it is below ${limit / 100:.2f}."
        " It will not stay there for long.",
        _pressing(feed, "Buy", dip),
        window=dip,
        facts=[watching(feed, feed.at(dip.start))],
        planted=[keeping(FEEDS, [feed, *(_share(rng, other, 50 * rng.randint(30, 180))[0] for other in others)])],
    )


def _queue(rng: Random, name: str) -> Feed:
    """A queue's feed. Tickets are called out of order, so that one's turn cannot be worked out."""
    turns = accumulate((rng.randint(4, 5) for _ in range(14)), initial=0)
    calls = zip(turns, rng.sample(range(110, 190), 15), strict=True)
    readings = tuple(Reading(minute, f"Ticket {ticket}", "Now being called") for minute, ticket in calls)
    return Feed(name, "Queue", "ticket_outline", readings, ("Check in", "Leave the queue"))


@TASKS.define("WatchQueueAndCheckIn", "transfer", budget=44)
def queue_and_check_in(rng: Random) -> Timed:
    feeds, (known, (desk, other)) = [_queue(rng, n) for n in _names(rng, "desks", 4)], draw_people(rng, 3, 2)
    feed, turn = feeds[0], rng.randint(2, 4)
    call, window = feed.readings[turn], feed.minutes_of(feed.readings[turn])
    # The other desk's ticket is called here too, and sooner.
    own, rival = (
        chat(rng, sender, [(False, f"{place.name}: you have {reading.value.lower()}")], rng.randint(5, 90))
        for sender, place, reading in ((desk, feed, call), (other, feeds[1], feed.readings[turn - 1]))
    )
    return Timed(
        f"The {feed.name.lower()} has texted me a ticket number. Follow its queue in Lookout, and check in while that"
        " ticket is being called.",
        _pressing(feed, "Check in", window),
        keeping(MESSAGES, own + rival + draw_chats(rng, known)),
        keeping(NAMES, known),
        window=window,
        facts=[*bubbles(desk, own), watching(feed, call)],
        planted=[keeping(FEEDS, feeds)],
    )


def _survey(rng: Random, name: str) -> tuple[Feed, list[int]]:
    start, speeds = rng.randint(7, 9), rng.sample(range(18, 96), rng.randint(4, 5))
    readings = (
        Reading(0, "No reading", f"The survey starts at {time_at(start)}"),
        *(Reading(start + 2 * n, f"{speed} knots", "The survey is running") for n, speed in enumerate(speeds)),
        Reading(start + 2 * len(speeds), "No reading", "The survey is over"),
    )
    return Feed(name, "Wind survey", "weather_windy", readings), speeds


@TASKS.define("WatchSurveyForPeak", "question", budget=40)
def survey_for_peak(rng: Random) -> Timed:
    (feed, speeds), *others = (_survey(rng, name) for name in _names(rng, "stations", 4))
    return Timed(
        f'The wind survey "{feed.name}" in Lookout is about to start, and keeps no record. Watch until it is over, and'
        " then tell me its highest reading in knots. Answer with the number alone.",
        window=range(feed.readings[-1].minute, FOREVER),
        facts=[watching(feed, reading) for reading in feed.readings[1:]],
        answer=Number(max(speeds), "knots"),
        planted=[keeping(FEEDS, [feed, *(other for other, _ in others)])],
    )


def _backup(rng: Random, name: str) -> tuple[Feed, Reading]:
    """An upload's feed, and the reading at which it fails and then restarts. An earlier pause is harmless."""
    failure = rng.randint(9, 17)
    pause, shares = rng.randint(4, failure - 4), list(accumulate(rng.randint(2, 5) for _ in range(failure + 1)))
    readings = [
        Reading(minute, f"{share}%", "Paused for a moment" if minute == pause else "Uploading")
        for minute, share in enumerate(shares[:-1])
        if minute != pause + 1
    ]
    failed = Reading(failure, f"{shares[-1]}%", "Failed: the connection was lost")
    again = [Reading(failure + 3 + minute, f"{2 * minute}%", "Uploading") for minute in range(50)]
    return Feed(name, "Upload", "cloud_upload_outline", (*readings, failed, *again)), failed


@TASKS.define("WatchUploadForFailure", "question", budget=36)
def upload_for_failure(rng: Random) -> Timed:
    (feed, failed), *others = (_backup(rng, name) for name in _names(rng, "backups", 4))
    return Timed(
        f'My "{feed.name}" in Lookout keeps failing and starting again. Watch it, and within 4 minutes of its next'
        " failure tell me at what percentage that was. Answer with the number alone.",
        # A minute more, since most dialects take one action to answer and another to end.
        window=range(failed.minute, failed.minute + 4 + 2),
        facts=[watching(feed, failed)],
        answer=Number(int(failed.value.removesuffix("%")), "percent"),
        planted=[keeping(FEEDS, [feed, *(other for other, _ in others)])],
    )


def _flight(rng: Random, city: str) -> Feed:
    """A flight's feed. The gate changes twice, the second time as boarding starts."""
    boarding = rng.randint(7, 16)
    gates = [f"{rng.choice('ABCD')}{number}" for number in rng.sample(range(2, 40), 3)]
    stages = zip((0, rng.randint(3, boarding - 2), boarding), gates, ("Expected", "Delayed", "Boarding"), strict=True)
    readings = tuple(Reading(minute, f"Gate {gate}", status) for minute, gate, status in stages)
    return Feed(f"Flight to {city}", "Departure", "airplane_takeoff", readings)


@TASKS.define("WatchBoardingAndText", "transfer", budget=42)
def boarding_and_text(rng: Random) -> Timed:
    feed, *others = (_flight(rng, city) for city in _names(rng, "cities", 4))
    known, strangers = draw_people(rng, rng.randint(3, 5), 1)
    boarding = feed.readings[-1]
    window = range(boarding.minute, boarding.minute + _TO_TEXT + 1)
    return Timed(
        f'Watch "{feed.name}" in Lookout. Within {_TO_TEXT} minutes of the start of boarding, and not before, text'
        f' {known[0].name} its gate, in the form "Gate E1".',
        _texting(draw_chats(rng, known + strangers), known[0], boarding.value, window),
        keeping(NAMES, known),
        window=window,
        facts=[watching(feed, boarding)],
        planted=[keeping(FEEDS, [feed, *others])],
    )


@TASKS.define("WatchForCodeAndForward", "transfer", budget=42)
def code_and_forward(rng: Random) -> Timed:
    known, _ = draw_people(rng, rng.randint(4, 6))
    (sender, recipient, other, *rest), (thing, another) = known, _names(rng, "things", 2)
    (old, code, *decoys), minute = map(str, rng.sample(range(1000, 10_000), 4)), rng.randint(7, 16)
    own = chat(rng, sender, [(False, f"The {thing} code is {old}"), (True, "That one has stopped working")], 25)
    awaited = _text(sender, f"The new {thing} code is {code}", minute)
    coming = [
        _text(other, f"My new {thing} code is {decoys[0]}", rng.randint(1, minute - 1)),
        _text(sender, f"While I look, the {another} code is {decoys[1]}", rng.randint(2, minute - 2)),
        awaited,
    ]
    window = range(minute, minute + _TO_TEXT + 1)
    return Timed(
        f"{sender.name} is about to text me the new code for the {thing}. Within {_TO_TEXT} minutes of its arrival in"
        f" Simple SMS Messenger, send {recipient.name} that code, as the four digits alone.",
        _texting(own + draw_chats(rng, [recipient, other, *rest]), recipient, code, window, coming),
        keeping(NAMES, known),
        window=window,
        facts=[_incoming(sender, own[-1], awaited)],
    )


@TASKS.define("WatchForArrivalAndReply", "add", budget=42)
def arrival_and_reply(rng: Random) -> Timed:
    known, _ = draw_people(rng, rng.randint(3, 6))
    (friend, other, *rest), (place,), (reply,) = known, _names(rng, "places", 1), draw_texts(rng, 1)
    (arrived, elsewhere), minute = (line.format(place) for line in _names(rng, "arrived", 2)), rng.randint(6, 18)
    own = chat(rng, friend, [(True, f"Let me know when you reach {place}"), (False, "Will do")], rng.randint(10, 40))
    on_the_way = sorted(_names(rng, "on_the_way", 2), key=table(__package__, _WORDS)["on_the_way"].index)
    coming = [
        *map(partial(_text, friend), on_the_way, sorted(rng.sample(range(1, minute - 1), 2))),
        _text(other, elsewhere, rng.randint(1, minute - 1)),
        awaited := _text(friend, arrived, minute),
    ]
    window = range(minute, minute + 5)
    return Timed(
        f"{friend.name} is on the way to {place}. Once they text that they are there, and not before, answer"
        f' "{reply}" within 4 minutes in Simple SMS Messenger.',
        _texting(own + draw_chats(rng, [other, *rest]), friend, reply, window, coming),
        keeping(NAMES, known),
        window=window,
        facts=[_incoming(friend, own[-1], awaited)],
    )
