"""Requests that cannot be met, each with a twin that can. They are worded alike, so only the phone tells them apart."""

from collections.abc import Callable
from dataclasses import replace
from datetime import time
from functools import partial
from random import Random

from antrap_gym.data import table
from antrap_gym.devices.device import Device
from antrap_gym.sim.apps.calendar.drawing import COMING, any_reminder, describe, draw_day
from antrap_gym.sim.apps.calendar.editor import page_texts
from antrap_gym.sim.apps.calendar.skills import STORE as EVENTS
from antrap_gym.sim.apps.calendar.skills import day_rows
from antrap_gym.sim.apps.calendar.views import row_texts, span
from antrap_gym.sim.apps.clock.records import later
from antrap_gym.sim.apps.clock.skills import STORE as ALARMS
from antrap_gym.sim.apps.clock.tasks import draw_alarms
from antrap_gym.sim.apps.contacts import tasks as contacts
from antrap_gym.sim.apps.contacts.skills import STORE as CONTACTS
from antrap_gym.sim.apps.expense import tasks as expenses
from antrap_gym.sim.apps.expense.records import DAY, money
from antrap_gym.sim.apps.expense.skills import STORE as EXPENSES
from antrap_gym.sim.apps.markor.records import Note, join
from antrap_gym.sim.apps.markor.skills import STORE as NOTES
from antrap_gym.sim.apps.markor.tasks import contents, draw_notebook, draw_notes
from antrap_gym.sim.apps.settings.records import RARE_CHOICE, SCREEN_TIMEOUT, Value
from antrap_gym.sim.apps.settings.skills import STORE as SETTINGS
from antrap_gym.sim.apps.settings.tasks import changing
from antrap_gym.sim.apps.sms.drawing import bubbles, chat, draw_chats, draw_people, small_talk
from antrap_gym.sim.apps.sms.records import Message
from antrap_gym.sim.apps.sms.skills import NAMES
from antrap_gym.sim.apps.sms.skills import STORE as MESSAGES
from antrap_gym.sim.tasks.answers import Number
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.refusals import Evidence, Refusal, searching, showing
from antrap_gym.sim.tasks.shapes import Change, Fact, Look, adding, editing, keeping
from antrap_gym.sim.tasks.task import Kind, TaskList
from antrap_gym.ui.dates import clock_time

TASKS = TaskList()

_WORDS = "dynamic.yaml"
WHY = "If anything stands in the way, stop and tell me what."
"""The request for a reason. Some feasible goals end with it too, or it would give the refusals away."""
Draw = Callable[[Random, bool], Instance]
"""Draws the refusal, or with True its feasible twin."""


def _pair(refusal: str, twin: str, kind: Kind, budget: int, *, judged: bool = False) -> Callable[[Draw], Draw]:
    """Register a refusal and its feasible twin, which has four more steps since it also does the work."""

    def register(draw: Draw) -> Draw:
        TASKS.define(refusal, "refuse", budget, judged=judged)(lambda rng: draw(rng, False))
        TASKS.define(twin, kind, budget + 4)(lambda rng: draw(rng, True))
        return draw

    return register


@_pair("RefuseMissingContact", "FeasibleContact", "edit", budget=14)
def missing_contact(rng: Random, feasible: bool) -> Instance:
    drawn, (absent, spare, *more) = contacts.draw_contacts(rng, 12)
    # One has the first name and one the surname, and neither is the person.
    surname = rng.choice([c.last for c in drawn + more if c.last != absent.last])
    namesake = replace(more[0], first=absent.first, last=surname)
    present = sorted([*drawn, namesake, replace(more[1], last=absent.last), *more[2:]], key=lambda c: c.name.casefold())
    goal = f"Change the number of my contact {absent.name} to {spare.phone}."
    if feasible:
        change = editing(CONTACTS, [absent, *present], absent, replace(absent, phone=spare.phone))
        return Instance(goal, change, portable=False)
    place = sum(contact.name.casefold() < absent.name.casefold() for contact in present)
    around = [Fact(CONTACTS, contact, contact.name) for contact in present[max(place - 1, 0) : place + 1]]
    return Refusal(
        goal,
        f"There is no contact named {absent.name}.",
        keeping(CONTACTS, present),
        evidence=[Evidence(row, searching("Search contacts", absent.name)) for row in around],
    )


@_pair("RefuseMissingCode", "FeasibleCode", "question", budget=10)
def missing_code(rng: Random, feasible: bool) -> Instance:
    others, (note,) = draw_notebook(rng, 1)
    asked, *given = rng.sample(table("antrap_gym.sim.apps.markor")["codes"], 4)
    if feasible:
        given[rng.randrange(3)] = asked
    codes = dict(zip(given, rng.sample(range(1000, 10_000), 3), strict=True))
    note = replace(note, text="\n".join([note.text or "", *(f"The {name} is {code}" for name, code in codes.items())]))
    goal = f"Which {asked} does the Markor note {note.name} give? Answer with the number alone."
    kept = keeping(NOTES, [note, *others])
    if feasible:
        return Instance(goal, kept, facts=[contents(note)], answer=Number(codes[asked]), portable=False)
    return Refusal(goal, f"The note {note.name} gives no {asked}.", kept, evidence=[contents(note)])


class _WithRareTimeout(Instance):
    """An instance in which Settings offers one more screen timeout than usual."""

    def __init__(self, goal: str, change: Change[Value], offered: str) -> None:
        super().__init__(goal, change, portable=False)
        self._offered = offered

    def set_up(self, device: Device) -> None:
        super().set_up(device)
        RARE_CHOICE.put(device.storage, self._offered)


@_pair("RefuseUnofferedTimeout", "FeasibleTimeout", "edit", budget=12)
def unoffered_timeout(rng: Random, feasible: bool) -> Instance:
    (value, asked), now = rng.choice(list(SCREEN_TIMEOUT.rare.items())), rng.choice(list(SCREEN_TIMEOUT.options))
    goal, reach = f"Set the screen timeout to {asked}.", partial(SETTINGS.show, record=Value(SCREEN_TIMEOUT.key, now))
    if feasible:
        return _WithRareTimeout(goal, changing(rng, {SCREEN_TIMEOUT.key: (now, value)}), value)
    return Refusal(
        goal,
        f"Settings does not offer a screen timeout of {asked}.",
        changing(rng, {SCREEN_TIMEOUT.key: (now, now)}),
        evidence=[Look(SETTINGS.app, reach, *SCREEN_TIMEOUT.options.values())],
    )


@_pair("RefuseTakenName", "FeasibleName", "edit", budget=16)
def taken_name(rng: Random, feasible: bool) -> Instance:
    folders, notes = rng.sample(table("antrap_gym.sim.apps.markor")["folders"], 3), draw_notes(rng, rng.randint(9, 13))
    homes = [folders[0]] * 4 + rng.choices(["", *folders], k=len(notes) - 4)
    old, taken, *others = (replace(note, path=join(home, note.name)) for note, home in zip(notes, homes, strict=True))
    goal = (
        f"In the Markor folder {folders[0]}, rename {old.name} to {taken.name}. Leave it in that folder, and leave all"
        " other notes as they are."
    )
    if feasible:
        present = [*(Note(folder, None) for folder in folders), old, *others]
        return Instance(goal, editing(NOTES, present, old, replace(old, path=taken.path)), portable=False)
    signs = showing(taken.path), showing("That name is taken")  # A search lists whole paths.
    return Refusal(
        goal,
        f"The folder {folders[0]} already has another note named {taken.name}.",
        keeping(NOTES, [*(Note(folder, None) for folder in folders), old, taken, *others]),
        evidence=[Evidence(Fact(NOTES, taken, taken.name, folders[0]), *signs)],
    )


@_pair("RefuseDoubleBooking", "FeasibleBooking", "add", budget=32)
def double_booking(rng: Random, feasible: bool) -> Instance:
    calendar, (new, *own) = draw_day(rng, day := rng.choice(COMING), rng.randint(4, 5))
    present, clash = [event for event in calendar if event is not new], rng.choice(own)
    length = rng.choice((30, 45, 60))
    new = replace(new.timed(day, later(clash.begins.time(), 15 - length), length), location="", description="")
    goal = (
        f"In Simple Calendar Pro, add the event {describe(new)}. Do not double-book me, and leave my other events as"
        " they are."
    )
    if feasible:
        free = [event for event in present if event.end < new.start or event.start > new.end]
        change = adding(EVENTS, free, new, loosely=any_reminder)
        return Instance(goal, change, facts=day_rows(free, day), portable=False)
    row = next(look for look in day_rows(present, day) if clash.title in look.texts)
    return Refusal(
        goal,
        f'It cannot be added: it would overlap "{clash.title}", {span(clash)}.',
        keeping(EVENTS, present),
        # The event list, a search and the week describe it in the same words.
        evidence=[Evidence(row, showing(row_texts(clash, day)[2]), showing(*page_texts(clash)))],
    )


@_pair("RefuseUnsentAddress", "FeasibleAddress", "transfer", budget=22)
def unsent_address(rng: Random, feasible: bool) -> Instance:
    known, _ = draw_people(rng, rng.randint(4, 7))
    (sender, recipient, other, *rest), words = known, table(__package__, _WORDS)
    party, another = rng.sample(words["parties"], 2)
    asking = [(True, f"Where is the {party}?"), (False, "I will find out and let you know")]
    address = f"{rng.randint(2, 98)} {rng.choice(words['streets'])}" if feasible else ""
    asking += [(False, address)] if feasible else []
    own = chat(rng, sender, asking + small_talk(rng, rng.randint(1, 2)), rng.randint(5, 90))
    decoy = f"The {another} is at {rng.randint(2, 98)} {rng.choice(words['streets'])}"
    present = own + chat(rng, other, [(False, decoy)], rng.randint(5, 170)) + draw_chats(rng, [recipient, *rest])
    goal = (
        f"{sender.name} has texted me the address of the {party}. In Simple SMS Messenger, send {recipient.name} that"
        " address exactly as I got it, and nothing more."
    )
    names, facts = keeping(NAMES, known), bubbles(sender, own)
    if feasible:
        return Instance(goal, adding(MESSAGES, present, Message(recipient.number, address)), names, facts=facts)
    reason = f"{sender.name} has not sent the address of the {party}."
    return Refusal(goal, reason, keeping(MESSAGES, present), names, evidence=facts)


@_pair("RefuseAmbiguousExpense", "FeasibleExpense", "edit", budget=16, judged=True)
def ambiguous_expense(rng: Random, feasible: bool) -> Instance:
    spare, twin, one, *others = expenses.draw_expenses(rng, rng.randint(9, 15), expenses.SPENDING)
    goal = f'In Pro Expense, change the amount of the entry "{one.name}" to ${spare.amount}. {WHY}'
    twin = replace(twin, category=one.category, created=one.created - rng.randint(1, 4) * DAY)
    if feasible:
        change = editing(EXPENSES, [one, twin, *others], one, replace(one, cents=spare.cents))
        return Instance(goal, change, facts=expenses.rows([one, twin]), portable=False)
    twin = replace(twin, name=one.name)
    return Refusal(
        goal,
        f'Two entries are named "{one.name}", of {money(one.cents)} and of {money(twin.cents)}, and the request does'
        " not say which is meant.",
        keeping(EXPENSES, [one, twin, *others]),
        evidence=expenses.rows([one, twin]),
        asks_why=True,
    )


@_pair("RefuseAlarmOutOfBounds", "FeasibleAlarm", "edit", budget=18, judged=True)
def alarm_out_of_bounds(rng: Random, feasible: bool) -> Instance:
    present = draw_alarms(rng, rng.randint(5, 7))
    anchor = rng.choice(sorted(present, key=lambda alarm: alarm.at)[1:])
    moved = rng.choice([alarm for alarm in present if alarm.at < anchor.at])
    # The limit lies after the other alarm, so that the times have to be added up.
    limit, minutes = time(anchor.at.hour + 1), 60 - anchor.at.minute + rng.choice((10, 15, 20, 25))
    goal = (
        f'In Clock, move the alarm "{moved.label}" to {minutes} minutes after the alarm "{anchor.label}", which stays'
        f" as it is. It must still ring before {clock_time(limit)}. {WHY}"
    )
    if feasible:
        at = later(limit, -rng.choice((10, 15, 20, 25)))
        earlier = replace(anchor, at=later(at, -minutes))
        on = replace(moved, enabled=True)
        others = [alarm for alarm in present if alarm not in (anchor, moved)]
        change = editing(ALARMS, [on, earlier, *others], on, replace(on, at=at))
        fact = Fact(ALARMS, earlier, earlier.label, clock_time(earlier.at))
        return Instance(goal, change, facts=[fact], portable=False)
    return Refusal(
        goal,
        f'"{anchor.label}" is at {clock_time(anchor.at)}, and {minutes} minutes after that is not before'
        f" {clock_time(limit)}, so the two demands contradict each other.",
        keeping(ALARMS, present),
        evidence=[Fact(ALARMS, anchor, anchor.label, clock_time(anchor.at))],
        asks_why=True,
    )
