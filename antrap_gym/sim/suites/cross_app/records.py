"""Tasks that carry data between Markor, Contacts and Pro Expense."""

from dataclasses import replace
from random import Random

from antrap_gym.sim.apps.contacts.skills import STORE as CONTACTS
from antrap_gym.sim.apps.contacts.tasks import bare, draw_contacts
from antrap_gym.sim.apps.expense.skills import STORE as EXPENSES
from antrap_gym.sim.apps.expense.tasks import draw_with_new
from antrap_gym.sim.apps.markor.skills import STORE as NOTES
from antrap_gym.sim.apps.markor.tasks import contents, draw_notebook
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Fact, adding, keeping
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()


@TASKS.define("ExpenseAddMultipleFromMarkor", "transfer", budget=30)
def expenses_from_note(rng: Random) -> Instance:
    present, listed = draw_with_new(rng, 5)
    listed = [replace(expense, note="") for expense in listed]
    new = rng.sample(listed, 2)
    others, (note,) = draw_notebook(rng, 1)
    lines = (f"{e.name}, ${e.amount}, {e.category_name}, {'to log' if e in new else 'ignore'}" for e in listed)
    note = replace(note, text="\n".join(lines))
    goal = Goal(
        'The Markor note {file} lists expenses. Add those marked "to log" to Pro Expense, with their name, amount and'
        " category and no note.",
        file=note.name,
    )
    return Instance(goal, keeping(NOTES, [note, *others]), adding(EXPENSES, present, *new), facts=[contents(note)])


@TASKS.define("ContactsAddFromMarkor", "transfer", budget=20)
def contact_from_note(rng: Random) -> Instance:
    present, listed = draw_contacts(rng, 3)
    new = rng.choice(listed)
    others, (note,) = draw_notebook(rng, 1)
    note = replace(note, text="\n".join(f"{person.name}: {person.phone}" for person in listed))
    return Instance(
        f"Add {new.name} to my contacts, with the number that the Markor note {note.name} gives for them.",
        keeping(NOTES, [note, *others]),
        adding(CONTACTS, present, bare(new)),
        facts=[contents(note)],
    )


@TASKS.define("MarkorNoteFromContact", "transfer", budget=22)
def note_from_contact(rng: Random) -> Instance:
    people, (person,) = draw_contacts(rng, 1)
    present, (new,) = draw_notebook(rng, 1)
    return Instance(
        f"In Markor, make a note named {new.name} that holds only the email address of my contact {person.name}.",
        keeping(CONTACTS, [person, *people]),
        adding(NOTES, present, replace(new, text=person.email)),
        facts=[Fact(CONTACTS, person, person.name, person.email)],
    )
