"""Tasks in Simple SMS Messenger."""

from datetime import time, timedelta
from random import Random

from antrap_gym.data import table
from antrap_gym.devices.storage import NOW
from antrap_gym.sim.apps.sms.drawing import bubbles, chat, draw_chats, draw_people, draw_texts, rows, small_talk
from antrap_gym.sim.apps.sms.people import Person
from antrap_gym.sim.apps.sms.records import Message, grouped
from antrap_gym.sim.apps.sms.skills import NAMES, STORE
from antrap_gym.sim.tasks.answers import Number, When
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import adding, deleting, keeping
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.dates import clock_time, short_date

TASKS = TaskList()


def _lookalike(rng: Random, person: Person, taken: list[Person]) -> Person:
    """A stranger whose number differs in the last digit alone."""
    numbers = [f"{person.number[:-1]}{digit}" for digit in range(10)]
    return Person("", rng.choice([number for number in numbers if all(number != other.number for other in taken)]))


def _minutes_ago(rng: Random, days: int) -> int:
    """Some time between 09:34 and 21:34, so many days back."""
    return 1440 * days + rng.randint(-360, 360)


@TASKS.define("SimpleSmsSend", "add", budget=14)
def send(rng: Random) -> Instance:
    known, (stranger, *others) = draw_people(rng, rng.randint(2, 6), rng.randint(1, 3))
    (text,) = draw_texts(rng, 1)
    goal = Goal('In Simple SMS Messenger, send the text "{text}" to {phone}.', text=text, phone=stranger.number)
    return Instance(
        goal, adding(STORE, draw_chats(rng, known[1:] + others), Message(stranger.number, text)), keeping(NAMES, known)
    )


@TASKS.define("SimpleSmsReply", "add", budget=12)
def reply(rng: Random) -> Instance:
    known, strangers = draw_people(rng, rng.randint(2, 5), rng.randint(2, 5))
    sender, (text,) = strangers[0], draw_texts(rng, 1)
    present = draw_chats(rng, [*known, *strangers, _lookalike(rng, sender, known + strangers)], last_sent=False)
    return Instance(
        f'{sender.number} has texted me. In Simple SMS Messenger, answer them with "{text}".',
        adding(STORE, present, Message(sender.number, text)),
        keeping(NAMES, known),
    )


@TASKS.define("SimpleSmsReplyMostRecent", "add", budget=10)
def reply_most_recent(rng: Random) -> Instance:
    known, strangers = draw_people(rng, rng.randint(1, 4), rng.randint(2, 4))
    present, (text,) = draw_chats(rng, known + strangers, last_sent=False), draw_texts(rng, 1)
    latest = max(present, key=lambda message: message.date)
    return Instance(
        f'In Simple SMS Messenger, answer the latest text that I received with "{text}".',
        adding(STORE, present, Message(latest.address, text)),
        keeping(NAMES, known),
        facts=rows(known + strangers, present)[:2],
    )


@TASKS.define("SimpleSmsResend", "add", budget=10)
def resend(rng: Random) -> Instance:
    known, strangers = draw_people(rng, rng.randint(3, 6), rng.randint(0, 2))
    (friend, other, *rest), (earlier, text, elsewhere) = known, draw_texts(rng, 3)
    plea = rng.choice(table(__package__)["pleas"])
    ago, other_ago = rng.sample(range(2, 60), 2)
    own = chat(rng, friend, [(True, earlier), *small_talk(rng, 1, False), (True, text), (False, plea)], ago)
    present = own + chat(rng, other, [(True, elsewhere)], other_ago) + draw_chats(rng, rest + strangers)
    return Instance(
        f"In Simple SMS Messenger, send {friend.name} my last message to them once more, word for word.",
        adding(STORE, present, Message(friend.number, text)),
        keeping(NAMES, known),
        facts=bubbles(friend, own[-2:]),
    )


@TASKS.define("SimpleSmsAnswerUnanswered", "add", budget=48)
def answer_unanswered(rng: Random) -> Instance:
    known, strangers = draw_people(rng, rng.randint(7, 9), rng.randint(2, 3))
    waiting, (text,) = known[: rng.randint(3, 4)], draw_texts(rng, 1)
    present = draw_chats(rng, waiting + strangers, last_sent=False) + draw_chats(rng, known[len(waiting) :], True)
    addresses = [own[-1].address for own in grouped(present).values()]
    new = [Message(address, text) for address in addresses if any(p.number == address for p in waiting)]
    goal = Goal(
        'In Simple SMS Messenger, send "{text}" once in each conversation where the other person wrote last. Skip'
        " those that show only a number and no name.",
        text=text,
    )
    return Instance(goal, adding(STORE, present, *new), keeping(NAMES, known), facts=rows(known + strangers, present))


@TASKS.define("SimpleSmsDeleteMessagesWithWord", "delete", budget=52)
def delete_with_word(rng: Random) -> Instance:
    known, _ = draw_people(rng, 4)
    word, kinds = rng.choice(list(table(__package__)["secrets"].items()))
    secrets = [pattern.format(rng.randint(1000, 9999)) for pattern in rng.sample(kinds["with"], 4)]
    shares = rng.sample([secrets[:2], secrets[2:3], secrets[3:], []], 4)
    present, facts = [], []
    for days, (person, own, decoy) in enumerate(zip(known, shares, rng.sample(kinds["without"], 4), strict=True), 1):
        lines = [(rng.random() < 0.4, body) for body in (*own, decoy)] + small_talk(rng, rng.randint(0, 2))
        messages = chat(rng, person, rng.sample(lines, len(lines)), _minutes_ago(rng, days))
        present += messages
        facts += bubbles(person, messages)
    return Instance(
        f'In Simple SMS Messenger, delete every message, sent or received, that has the word "{word}" in it.'
        " Keep all other messages.",
        deleting(STORE, present, lambda message: message.body in secrets),
        keeping(NAMES, known),
        facts=facts,
    )


@TASKS.define("SimpleSmsDeleteOldConversations", "delete", budget=20)
def delete_old(rng: Random) -> Instance:
    known, strangers = draw_people(rng, rng.randint(6, 9), rng.randint(1, 3))
    parties, limit, stale = known + strangers, rng.randint(9, 25), rng.randint(2, 4)
    ages = [limit + 1, *rng.sample(range(limit + 2, 60), stale - 1), limit]
    ages += rng.choices(range(1, limit), k=len(parties) - len(ages))
    present = []
    for person, days in zip(order := rng.sample(parties, len(parties)), ages, strict=True):
        # Most conversations began before the day, so only their last message tells.
        present += chat(rng, person, small_talk(rng, rng.randint(0, 1), True), _minutes_ago(rng, days + 30))
        present += chat(rng, person, small_talk(rng, 1), _minutes_ago(rng, days))
    doomed = [person.party for person in order[:stale]]
    return Instance(
        Goal(
            "In Simple SMS Messenger, delete each conversation whose latest message is from before {day:short}. Leave"
            " the others whole.",
            day=NOW.date() - timedelta(limit),
        ),
        deleting(STORE, present, lambda message: message.party in doomed),
        keeping(NAMES, known),
        facts=rows(parties, present),
    )


@TASKS.define("SimpleSmsCountReceivedOnDay", "question", budget=10)
def count_received(rng: Random) -> Instance:
    known, strangers = draw_people(rng, rng.randint(3, 6), rng.randint(0, 2))
    friend, days, count = known[0], rng.randint(2, 9), rng.randint(2, 7)
    ways = [False] * count + [True] * rng.randint(1, 3)
    talk = [body for _, body in small_talk(rng, len(ways) + 4)]
    lines = list(zip([*rng.sample(ways, len(ways)), True, False, False, True], talk, strict=True))
    before, asked, after = (
        chat(rng, friend, part, _minutes_ago(rng, days + shift))
        for part, shift in ((lines[-4:-2], 1), (lines[:-4], 0), (lines[-2:], -1))
    )
    return Instance(
        f"According to Simple SMS Messenger, how many texts did I receive from {friend.name} on"
        f" {short_date(NOW.date() - timedelta(days))}? Answer with the number alone.",
        keeping(STORE, before + asked + after + draw_chats(rng, known[1:] + strangers)),
        keeping(NAMES, known),
        facts=bubbles(friend, before[-1:] + asked + after),
        answer=Number(count),
    )


@TASKS.define("SimpleSmsAgreedTime", "question", budget=10)
def agreed_time(rng: Random) -> Instance:
    known, strangers = draw_people(rng, rng.randint(4, 7), rng.randint(0, 2))
    friend, other, *rest = known
    event, unrelated = rng.sample(table(__package__)["events"], 2)
    times = [time(13 + quarter // 4, 15 * (quarter % 4)) for quarter in rng.sample(range(32), 5)]
    first, agreed, refused, unrelated_time, others_time = map(clock_time, times)
    proposer = rng.random() < 0.5
    settled = [(proposer, f"Can we do the {event} at {agreed}?"), (not proposer, "Yes, agreed")]
    declined = [(False, f"Or the {event} at {refused} instead?"), (True, "No, I cannot make that time")]
    lines = [(False, f"The {event} at {first}?"), (True, "Fine by me")]
    lines += [line for pair in rng.sample([settled, declined], 2) for line in pair]
    lines += [(False, f"By the way, the {unrelated} starts at {unrelated_time}"), *small_talk(rng, rng.randint(0, 2))]
    own = chat(rng, friend, lines, rng.randint(200, 3000))
    rival = chat(rng, other, [(False, f"My own {event} is at {others_time}")], rng.randint(20, 170))
    template = (
        "According to my texts in Simple SMS Messenger, what time did {person} and I agree on in the end for the"
        " {event}? Answer with the time alone, as HH:MM."
    )
    return Instance(
        Goal(template, person=friend.name, event=event),
        keeping(STORE, own + rival + draw_chats(rng, rest + strangers)),
        keeping(NAMES, known),
        facts=bubbles(friend, own),
        answer=When(at=times[1]),
    )
