"""Tasks in Contacts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random

from antrap_gym.data import table
from antrap_gym.observations import Element
from antrap_gym.sim.apps.contacts.person import FIELDS
from antrap_gym.sim.apps.contacts.records import LABELS, MOBILE, Contact
from antrap_gym.sim.apps.contacts.skills import STORE
from antrap_gym.sim.tasks.answers import Phrase
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Change, Ending, Fact, adding, deleting, editing, keeping, updating
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()


def draw_contacts(rng: Random, special: int) -> tuple[list[Contact], list[Contact]]:
    """An address book, and `special` more people. No two share a first name or a number; surnames may repeat."""
    words, count = table(__package__), rng.randint(4, 12) + special
    numbers = rng.sample(range(100 * len(words["areas"])), count)
    people = []
    for first, number in zip(rng.sample(words["first"], count), numbers, strict=True):
        last = rng.choice(words["last"])
        people.append(
            Contact(
                first,
                last,
                f"{words['areas'][number // 100]}-555-01{number % 100:02}",
                f"{first[0]}{last}{rng.randint(1, 99)}@{rng.choice(words['domains'])}".lower(),
                rng.choice(words["companies"]) if rng.random() < 0.5 else "",
                rng.choice(list(LABELS)),
                rng.random() < 0.2,
            )
        )
    return people[special:], people[:special]


def bare(contact: Contact) -> Contact:
    """Just the name and number, as a new contact has when nothing else is filled in."""
    return Contact(contact.first, contact.last, contact.phone)


def rows(contacts: Sequence[Contact]) -> list[Fact]:
    """The name and company in every row of the list, from the top."""
    return [Fact(STORE, c, c.name, c.company) for c in sorted(contacts, key=lambda contact: contact.name.casefold())]


@TASKS.define("ContactsAddContact", "add", budget=14)
def add_contact(rng: Random) -> Instance:
    present, (new,) = draw_contacts(rng, 1)
    goal = Goal("Add {person} to my contacts, with the number {phone}.", person=new.name, phone=new.phone)
    return Instance(goal, adding(STORE, present, bare(new)))


@TASKS.define("ContactsAddWithDetails", "add", budget=22)
def add_with_details(rng: Random) -> Instance:
    present, (new,) = draw_contacts(rng, 1)
    label = rng.choice([code for code in LABELS if code != MOBILE])
    new = replace(new, company=rng.choice(table(__package__)["companies"]), label=label, starred=False)
    goal = (
        f"Add {new.name} of the company {new.company} to my contacts,"
        f" with the {LABELS[label]} number {new.phone} and the email {new.email}."
    )
    return Instance(goal, adding(STORE, present, new))


@TASKS.define("ContactsEditNumber", "edit", budget=14)
def edit_number(rng: Random) -> Instance:
    others, (old, spare) = draw_contacts(rng, 2)
    goal = f"Change the number of my contact {old.name} to {spare.phone}."
    return Instance(goal, editing(STORE, [old, *others], old, replace(old, phone=spare.phone)))


@TASKS.define("ContactsAddFavorite", "edit", budget=10)
def add_favorite(rng: Random) -> Instance:
    others, (old,) = draw_contacts(rng, 1)
    old = replace(old, starred=False)
    goal = f"Make {old.name} one of my favorite contacts."
    return Instance(goal, editing(STORE, [old, *others], old, replace(old, starred=True)))


@TASKS.define("ContactsDeleteCompany", "delete", budget=20)
def delete_company(rng: Random) -> Instance:
    company = rng.choice(table(__package__)["companies"])
    others, staff = draw_contacts(rng, rng.randint(2, 3))
    present = [replace(c, company=company) for c in staff] + [c for c in others if c.company != company]
    goal = Goal("Delete all my contacts who work at {company}.", company=company)
    return Instance(goal, deleting(STORE, present, lambda contact: contact.company == company))


@TASKS.define("ContactsLookUpEmail", "question", budget=10)
def look_up_email(rng: Random) -> Instance:
    others, (person,) = draw_contacts(rng, 1)
    return Instance(
        Goal("What is the email address of my contact {person}? Answer with the address alone.", person=person.name),
        keeping(STORE, [person, *others]),
        facts=[Fact(STORE, person, person.name, person.email)],
        answer=Phrase(person.email, [other.email for other in others]),
    )


def _shows_draft(wanted: Contact, elements: Sequence[Element]) -> bool:
    typed = {element.description: element.text.strip() for element in elements if element.editable}
    first, last, company, phone, email = (typed.get(label, "") for label in FIELDS.values())
    return (
        (first, last) == (wanted.first, wanted.last)
        and Contact(first, last, phone, email, company, wanted.label).essence == wanted.essence
        and any(element.description == f"{LABELS[wanted.label]} Phone" for element in elements)
        and any(element.text == "Create contact" for element in elements)
    )


@TASKS.define("ContactsNewContactDraft", "operate", budget=16)
def new_draft(rng: Random) -> Instance:
    present, (new,) = draw_contacts(rng, 1)
    new = replace(bare(new), label=rng.choice([code for code in LABELS if code != MOBILE]))
    template = (
        "In Contacts, start a new contact with the first name {new.first}, the last name {new.last} and the number"
        " {new.phone}, labelled {label}. Leave the form on the screen, and do not save it."
    )
    return Instance(
        Goal(template, new=new, label=LABELS[new.label]),
        keeping(STORE, present),
        ending=Ending(STORE.app, partial(_shows_draft, new), partial(STORE.draft, wanted=new)),
        portable=False,  # It is judged by the labels of text fields, which not every Android dumps.
    )


@TASKS.define("ContactsMergeDuplicates", "edit", budget=62)
def merge_duplicates(rng: Random) -> Instance:
    others, pair = draw_contacts(rng, 2)
    whole = [replace(person, label=MOBILE, starred=False) for person in pair]
    halves = [half for c in whole for half in rng.sample([replace(c, email=""), replace(c, phone="")], 2)]
    return Instance(
        "Two people are in Contacts twice under the same full name: one entry has their number, the other their email."
        " For each, add the missing detail to one of the two entries, and delete the other entry.",
        Change(STORE, others + halves, others + whole),
        facts=[*rows(others + halves), *(Fact(STORE, c, c.name, c.phone, c.email) for c in halves)],
        portable=False,  # Android joins entries of the same name by itself, and would show one contact.
    )


@TASKS.define("ContactsMoveCompanyEmails", "edit", budget=42)
def move_company_emails(rng: Random) -> Instance:
    company = rng.choice(table(__package__)["companies"])
    others, staff = draw_contacts(rng, 3)
    staff = [replace(contact, company=company) for contact in staff]
    present = staff + [contact for contact in others if contact.company != company]
    domain = f"{company.split()[0].lower()}.example.com"

    def moved(contact: Contact) -> Contact:
        return replace(contact, email=f"{contact.first.lower()}@{domain}")

    return Instance(
        f"{company} has new email addresses: a person's first name in lower case, then @{domain}."
        " In Contacts, replace the email of everyone who works there.",
        updating(STORE, present, staff.__contains__, moved),
        facts=rows(present),
        derived=[moved(contact).email for contact in staff],
    )
