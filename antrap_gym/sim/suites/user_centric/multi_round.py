"""Instructions in a row, of which the later ones point back at the earlier."""

import re
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from random import Random

from antrap_gym.data import table
from antrap_gym.devices.storage import NOW_MS
from antrap_gym.sim.apps.calendar.drawing import COMING, draw_day
from antrap_gym.sim.apps.calendar.skills import STORE as EVENTS
from antrap_gym.sim.apps.calendar.skills import day_rows
from antrap_gym.sim.apps.clock.records import Alarm, later
from antrap_gym.sim.apps.clock.skills import STORE as ALARMS
from antrap_gym.sim.apps.clock.tasks import draw_alarms
from antrap_gym.sim.apps.contacts.skills import STORE as CONTACTS
from antrap_gym.sim.apps.contacts.tasks import bare, draw_contacts
from antrap_gym.sim.apps.expense import tasks as expenses
from antrap_gym.sim.apps.expense.records import money
from antrap_gym.sim.apps.expense.skills import STORE as EXPENSES
from antrap_gym.sim.apps.markor.records import Note
from antrap_gym.sim.apps.markor.skills import STORE as NOTES
from antrap_gym.sim.apps.markor.tasks import draw_notebook
from antrap_gym.sim.apps.settings import tasks as settings
from antrap_gym.sim.apps.settings.records import SCREEN_TIMEOUT, Value
from antrap_gym.sim.apps.sms.drawing import draw_chats, draw_people, draw_texts, rows
from antrap_gym.sim.apps.sms.records import Message
from antrap_gym.sim.apps.sms.skills import NAMES
from antrap_gym.sim.apps.sms.skills import STORE as MESSAGES
from antrap_gym.sim.suites.user_centric.conflict import WHY
from antrap_gym.sim.tasks.answers import Number, Phrase
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.rounds import Rounds
from antrap_gym.sim.tasks.shapes import Change, Fact, adding, deleting, keeping, listing, updating
from antrap_gym.sim.tasks.store import R
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.dates import clock_time, long_date

TASKS = TaskList()


def _then(last: Change[R], old: R, new: R) -> Change[R]:
    """An edit of what the last change left."""
    return updating(last.store, last.after, lambda record: record == old, lambda record: new)


@TASKS.define("RoundsContactDetails", "edit", budget=52)
def contact_details(rng: Random) -> Rounds:
    present, (first, second) = draw_contacts(rng, 2)
    one = adding(CONTACTS, present, bare(first))
    both = adding(CONTACTS, one.after, bare(second))
    (which, chosen), (_, other) = rng.sample([("first", first), ("second", second)], 2)
    # An address made from the name would tell whose it is.
    email = f"desk{rng.randint(10, 99)}@{chosen.email.partition('@')[2]}"
    mailed = _then(both, bare(chosen), replace(bare(chosen), email=email))
    starred = _then(mailed, bare(other), replace(bare(other), starred=True))
    return Rounds(
        Instance(f"Add {first.name} to my contacts, with the number {first.phone}.", one),
        Instance(f"Do the same for {second.name}, {second.phone}.", both),
        Instance(f"The {which} of those two has the email {email}. Put that in.", mailed),
        Instance("And make the other one a favorite.", starred),
    )


@TASKS.define("RoundsExpenseCorrection", "edit", budget=48)
def expense_correction(rng: Random) -> Rounds:
    drawn = expenses.draw_expenses(rng, rng.randint(6, 12), expenses.SPENDING)
    first = replace(drawn[0], created=NOW_MS, note="")
    second = replace(drawn[1], created=NOW_MS, note="", category=first.category)
    one = adding(EXPENSES, drawn[2:], first)
    both, more = adding(EXPENSES, one.after, second), 25 * rng.randint(3, 60)
    corrected = replace(first, cents=first.cents + more)
    mended = _then(both, first, corrected)
    return Rounds(
        Instance(f"In Pro Expense, add {expenses.describe(first)}. {WHY}", one),
        Instance(f'Add "{second.name}" for ${second.amount} too, in the same category.', both),
        Instance(f"The first one cost {money(more)} more than I said. Correct it.", mended, derived=[corrected.amount]),
        Instance(
            "How many dollars do the two come to now? Answer with the amount alone.",
            keeping(EXPENSES, mended.after),
            answer=Number(Decimal(corrected.cents + second.cents).scaleb(-2), "dollars"),
        ),
    )


@TASKS.define("RoundsSettingsUndo", "edit", budget=40)
def settings_undo(rng: Random) -> Rounds:
    (switch,), (old, new) = settings.draw_switches(rng, 1), rng.sample(list(SCREEN_TIMEOUT.options), 2)
    was, wanted = settings.draw_flips(rng, [switch])[switch.key]
    start = settings.changing(rng, {SCREEN_TIMEOUT.key: (old, old), switch.key: (was, was)})
    timeout, flip = Value(SCREEN_TIMEOUT.key, old), Value(switch.key, was)
    timed = _then(start, timeout, timeout._replace(value=new))
    flipped = _then(timed, flip, flip._replace(value=wanted))
    return Rounds(
        Instance(
            f"Set the screen timeout to {SCREEN_TIMEOUT.label(new)}.",
            timed,
            facts=[Fact(start.store, timeout, "Screen timeout", SCREEN_TIMEOUT.label(old))],
        ),
        Instance(f'Now switch "{settings.title(switch)}" {settings.state(switch, wanted)}.', flipped),
        Instance(
            "I have changed my mind about the first thing. Put that back to what it was, and keep the second.",
            _then(flipped, timeout._replace(value=new), timeout),
        ),
    )


def _listed_goods(note: Note) -> tuple[str, tuple[str, ...]]:
    """A note's path and goods, ignoring letter case, bullets and empty lines, which the goals leave open."""
    bullet = r"^(?:[-*+\u2022]|\d\.)? *(?:\[ \] )?"
    lines = (re.sub(bullet, "", line.strip()).casefold() for line in (note.text or "").split("\n"))
    return note.path, tuple(filter(None, lines))


@TASKS.define("RoundsShoppingList", "edit", budget=60)
def shopping_list(rng: Random) -> Rounds:
    present, (note, spare) = draw_notebook(rng, 2)
    *named, extra, swapped = rng.sample(table(__package__, "dynamic.yaml")["goods"], 5)
    place = rng.randrange(len(named))
    kept = [good for good in named if good != named[place]]
    made, longer, shorter, final = (
        replace(note, text="\n".join(lines)) for lines in (named, [extra, *named], [extra, *kept], [swapped, *kept])
    )
    changes = [adding(NOTES, present, made)]
    for old, new in ((made, longer), (longer, shorter), (shorter, final), (final, replace(final, path=spare.path))):
        changes.append(_then(changes[-1], old, new))
    goals = (
        f"In Markor, make a note named {note.name} that lists {listing(named)}: one word a line, in that order.",
        f"Put {extra} at the top of it.",
        f"Take out the line of what I named {('first', 'second', 'third')[place]} when you made the list.",
        f"Replace what I had you add afterwards with {swapped}.",
        f"Now rename it to {spare.name}.",
    )
    return Rounds(*map(Instance, goals, (replace(change, loosely=_listed_goods) for change in changes)))


@TASKS.define("RoundsAlarmPair", "add", budget=46)
def alarm_pair(rng: Random) -> Rounds:
    spare, second_spare, *present = draw_alarms(rng, rng.randint(4, 6))
    minutes = rng.choice([m for m in range(-55, 60, 5) if m and all(later(spare.at, m) != a.at for a in present)])
    first, second = Alarm(spare.at, spare.label), Alarm(later(spare.at, minutes), second_spare.label)
    one = adding(ALARMS, present, first)
    both = adding(ALARMS, one.after, second)
    which, chosen = rng.choice([*zip(("earlier", "later"), sorted((first, second), key=lambda a: a.at), strict=True)])
    way = f"{abs(minutes)} minutes {'after' if minutes > 0 else 'before'}"
    return Rounds(
        Instance(
            f'In Clock, set a one-off alarm for {clock_time(first.at)} with the label "{first.label}". {WHY}', one
        ),
        Instance(f'Set another {way} that one, with the label "{second.label}".', both),
        Instance(
            f"Switch off whichever of the two is {which} in the day, but keep it.",
            _then(both, chosen, replace(chosen, enabled=False)),
        ),
    )


@TASKS.define("RoundsReplyAndPassOn", "add", budget=28)
def reply_and_pass_on(rng: Random) -> Rounds:
    known, _ = draw_people(rng, rng.randint(5, 7))
    present, (text,) = draw_chats(rng, known, last_sent=False), draw_texts(rng, 1)
    latest, previous, *_ = sorted(known, key=lambda p: -max(m.date for m in present if m.address == p.number))
    replied = adding(MESSAGES, present, Message(latest.number, text))
    return Rounds(
        Instance(
            "Who sent the latest text in Simple SMS Messenger? Answer with their full name alone.",
            keeping(MESSAGES, present),
            keeping(NAMES, known),
            facts=rows(known, present)[:2],
            answer=Phrase(latest.name, [person.name for person in known]),
        ),
        Instance(f'Answer them with "{text}".', replied),
        Instance(
            "Send the same words to the last other person who texted me before them.",
            adding(MESSAGES, replied.after, Message(previous.number, text)),
        ),
    )


@TASKS.define("RoundsCalendarFollowUp", "edit", budget=40)
def calendar_follow_up(rng: Random) -> Rounds:
    present, own = draw_day(rng, day := rng.choice(COMING[:-3]), rng.randint(3, 4))
    ends = ("first", own[0], "after", own[1]), ("last", own[-1], "before", own[-2])
    (which, asked, beside, neighbour), days = rng.choice(ends), rng.randint(2, 3)
    start = keeping(EVENTS, present)
    moved = _then(start, asked, asked.moved_to(day + timedelta(days)))
    return Rounds(
        Instance(
            f"What is my {which} event on {long_date(day)} in Simple Calendar Pro? Answer with its title alone.",
            start,
            facts=day_rows(present, day),
            answer=Phrase(asked.title, [event.title for event in own]),
        ),
        Instance(f"Move it {days} days later, to the same time.", moved),
        Instance(
            f"Back on its old day, delete the event that came right {beside} it.",
            deleting(EVENTS, moved.after, lambda event: event is neighbour),
        ),
    )
