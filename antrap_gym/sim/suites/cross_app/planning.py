"""Tasks that join the calendar and the to-do lists with each other, and with alarms, people and money."""

from dataclasses import replace
from datetime import time, timedelta
from decimal import Decimal
from random import Random

from antrap_gym.devices.storage import NOW_MS, TODAY
from antrap_gym.sim.apps.calendar import drawing as calendar
from antrap_gym.sim.apps.calendar.records import Event
from antrap_gym.sim.apps.calendar.skills import STORE as EVENTS
from antrap_gym.sim.apps.calendar.skills import day_rows, details, search_rows
from antrap_gym.sim.apps.clock.records import Alarm, later
from antrap_gym.sim.apps.clock.skills import STORE as ALARMS
from antrap_gym.sim.apps.clock.tasks import draw_alarms
from antrap_gym.sim.apps.contacts.records import Contact
from antrap_gym.sim.apps.contacts.skills import STORE as CONTACTS
from antrap_gym.sim.apps.contacts.tasks import draw_contacts
from antrap_gym.sim.apps.expense import tasks as expenses
from antrap_gym.sim.apps.expense.records import DAY
from antrap_gym.sim.apps.expense.skills import STORE as EXPENSES
from antrap_gym.sim.apps.joplin import draws as joplin
from antrap_gym.sim.apps.joplin.records import with_notebooks
from antrap_gym.sim.apps.joplin.skills import STORE as JOPLIN
from antrap_gym.sim.apps.sms.drawing import draw_chats, draw_people
from antrap_gym.sim.apps.sms.records import Message
from antrap_gym.sim.apps.sms.skills import STORE as MESSAGES
from antrap_gym.sim.apps.todo import draws as todo
from antrap_gym.sim.apps.todo.records import HIGH, MEDIUM, Todo, day
from antrap_gym.sim.apps.todo.skills import STORE as TODOS
from antrap_gym.sim.tasks.answers import Number, Phrase
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Fact, adding, deleting, editing, keeping
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.dates import clock_time, long_date

TASKS = TaskList()


@TASKS.define("ClockAlarmBeforeFirstEvent", "transfer", budget=28)
def alarm_before_event(rng: Random) -> Instance:
    events, (first, *_) = calendar.draw_day(rng, tomorrow := TODAY + timedelta(1), 4)
    lead = rng.choice((20, 35, 45, 50))
    new = Alarm(later(first.begins.time(), -lead), first.title)
    present = [alarm for alarm in draw_alarms(rng, rng.randint(2, 4)) if alarm.at != new.at]
    goal = Goal(
        "In Clock, add an alarm for {minutes} minutes before my first event of tomorrow in Simple Calendar Pro. It"
        " does not repeat, and its label is the event's title.",
        minutes=lead,
    )
    return Instance(goal, keeping(EVENTS, events), adding(ALARMS, present, new), facts=day_rows(events, tomorrow))


@TASKS.define("TasksFromCalendarDay", "transfer", budget=38)
def todos_from_day(rng: Random) -> Instance:
    events, own = calendar.draw_day(rng, when := rng.choice(calendar.COMING[1:]), 2)
    new = [Todo(event.title, HIGH, when - timedelta(1)) for event in own]
    return Instance(
        Goal(
            "For each event on {day:long} in Simple Calendar Pro, create a task in the Tasks app with the event's"
            " title and high priority, due the day before the event with no time.",
            day=when,
        ),
        keeping(EVENTS, events),
        adding(TODOS, todo.draw_todos(rng, rng.randint(5, 9)), *new),
        facts=day_rows(events, when),
    )


@TASKS.define("SimpleCalendarBookUrgentTask", "transfer", budget=40)
def book_urgent(rng: Random) -> Instance:
    urgent, finished, *others = todo.draw_todos(rng, rng.randint(7, 10), range(1, 14))
    urgent = replace(urgent, priority=HIGH, done=False, at=time(rng.randint(8, 19), rng.choice((15, 30, 45))))
    lower = [replace(t, priority=max(t.priority, MEDIUM)) for t in others]
    present = [urgent, replace(finished, priority=HIGH, done=True), *lower]
    assert urgent.due and urgent.at
    new = Event(urgent.title, 0, 0).timed(urgent.due, urgent.at, minutes := rng.choice((20, 40, 50)))
    events = calendar.draw_events(rng, rng.randint(6, 12), calendar.other_days(urgent.due))
    return Instance(
        "One uncompleted task in the Tasks app has high priority. In Simple Calendar Pro, add an event with its title"
        f" that starts when it is due and lasts {minutes} minutes. Then mark the task as completed.",
        adding(EVENTS, events, new, loosely=calendar.any_reminder),
        editing(TODOS, present, urgent, replace(urgent, done=True)),
        facts=todo.rows([urgent]),
    )


@TASKS.define("TasksMoveFromJoplin", "transfer", budget=38)
def move_from_joplin(rng: Random) -> Instance:
    book, *elsewhere = rng.sample(joplin.NOTEBOOKS, 3)
    finished, *moved = joplin.draw_todos(rng, 3, [book], done=0)
    notes = [replace(finished, done=True), *moved, *joplin.draw_notes(rng, 2, [book])]
    notes += joplin.draw_mixed(rng, 6, elsewhere)
    titles = {note.title for note in notes}
    present = [one for one in todo.draw_todos(rng, rng.randint(5, 9)) if one.title not in titles]
    return Instance(
        f'For each open to-do of the Joplin notebook "{book}", create a task in the Tasks app with the same title,'
        " medium priority and no due date. Then delete those to-dos from Joplin.",
        adding(TODOS, present, *(Todo(note.title, MEDIUM) for note in moved)),
        deleting(JOPLIN, with_notebooks(notes), moved.__contains__),
        facts=joplin.notebook_rows(notes, book),
    )


def _meeting(rng: Random) -> tuple[list[Event], Event, list[Contact], Contact]:
    """A calendar and one of a day's three meetings; an address book, and whom that meeting is with."""
    others, met = draw_contacts(rng, 3)
    events, own = calendar.draw_day(rng, rng.choice(calendar.COMING), 3)
    named = [replace(event, title=f"Meet {person.name}") for event, person in zip(own, met, strict=True)]
    which = rng.randrange(3)
    return calendar.joined(named, (e for e in events if e not in own)), named[which], [*met, *others], met[which]


@TASKS.define("ContactsEmailOfMeetingGuest", "question", budget=14)
def email_of_guest(rng: Random) -> Instance:
    events, meeting, people, guest = _meeting(rng)
    return Instance(
        Goal(
            "Simple Calendar Pro says whom I meet at {event.begins:clock} on {event.day:long}. What is that person's"
            " email address in Contacts? Answer with the address alone.",
            event=meeting,
        ),
        keeping(EVENTS, events),
        keeping(CONTACTS, people),
        facts=[*day_rows(events, meeting.day), Fact(CONTACTS, guest, guest.name, guest.email)],
        answer=Phrase(guest.email, [person.email for person in people]),
    )


@TASKS.define("SimpleSmsSendMeetingPlace", "transfer", budget=28)
def send_meeting_place(rng: Random) -> Instance:
    events, meeting, people, guest = _meeting(rng)
    chats = draw_chats(rng, draw_people(rng, 0, rng.randint(2, 5))[1])
    return Instance(
        f"Simple Calendar Pro says whom I meet at {clock_time(meeting.begins)} on {long_date(meeting.day)}."
        " They are in my contacts. With Simple SMS Messenger, text them the event's location and nothing more.",
        keeping(EVENTS, events),
        keeping(CONTACTS, people),
        adding(MESSAGES, chats, Message(guest.phone, meeting.location)),
        facts=[details(meeting), Fact(CONTACTS, guest, guest.name, guest.phone)],
    )


@TASKS.define("ExpenseTotalOnEventDay", "question", budget=18)
def total_on_event_day(rng: Random) -> Instance:
    ago, count = rng.randint(2, 11), rng.randint(2, 3)
    events, own = calendar.draw_day(rng, day(-ago), 2)
    event, drawn = rng.choice(own), expenses.draw_expenses(rng, count + rng.randint(6, 9), expenses.SPENDING)
    other_days = rng.choices([d for d in range(14) if d != ago], k=len(drawn) - count - 2)
    days = [ago] * count + [ago - 1, ago + 1] + other_days
    present = [
        replace(e, created=NOW_MS - back * DAY - 60_000 * n)
        for n, (e, back) in enumerate(zip(drawn, days, strict=True))
    ]
    return Instance(
        f'According to Pro Expense, how many dollars did I spend in all on the day of the event "{event.title}"'
        " in Simple Calendar Pro? Answer with the amount alone.",
        keeping(EVENTS, events),
        keeping(EXPENSES, present),
        facts=[*search_rows(events, event.title), *expenses.rows(present)],
        answer=Number(Decimal(sum(expense.cents for expense in present[:count])).scaleb(-2), "dollars"),
    )
