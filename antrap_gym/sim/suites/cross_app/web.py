"""Tasks that carry data between the web and an app."""

from dataclasses import replace
from random import Random

from antrap_gym.sim.apps.browser.moves import table_rows
from antrap_gym.sim.apps.browser.parts import directory, draw_stays, draw_web, profile
from antrap_gym.sim.apps.browser.records import Line
from antrap_gym.sim.apps.browser.sites import reference, services, shop
from antrap_gym.sim.apps.browser.sites.people import Person, words
from antrap_gym.sim.apps.browser.skills import CART
from antrap_gym.sim.apps.browser.skills import STORE as SUBMISSIONS
from antrap_gym.sim.apps.contacts.records import Contact
from antrap_gym.sim.apps.contacts.skills import STORE as CONTACTS
from antrap_gym.sim.apps.contacts.tasks import draw_contacts
from antrap_gym.sim.apps.expense.records import CATEGORIES, Expense, parse_cents
from antrap_gym.sim.apps.expense.skills import STORE as EXPENSES
from antrap_gym.sim.apps.expense.tasks import draw_with_new
from antrap_gym.sim.apps.markor.skills import STORE as NOTES
from antrap_gym.sim.apps.markor.tasks import contents, draw_notebook
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Fact, adding, keeping
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()


@TASKS.define("ContactsAddFromWebDirectory", "transfer", budget=46)
def contacts_from_directory(rng: Random) -> Instance:
    edition, web = draw_web(rng)
    present, _ = draw_contacts(rng, 0)
    teams = ([e for e in reference.employees(edition) if e.department == name] for name in words()["departments"])
    team = rng.choice([team for team in teams if len(team) == 2])
    new = [Contact(e.person.first, e.person.last, e.person.phone, e.person.email) for e in team]
    return Instance(
        f"In Chrome, find everyone in the {team[0].department} department at {reference.STAFF}. Add each to my"
        " contacts with just their name, mobile number and email.",
        web,
        adding(CONTACTS, present, *new),
        facts=[*directory(edition), *map(profile, team)],
    )


@TASKS.define("ExpenseAddFromWebBills", "transfer", budget=36)
def expenses_from_bills(rng: Random) -> Instance:
    edition, web = draw_web(rng)
    present, _ = draw_with_new(rng, 0)
    sheet, category = reference.invoices(edition), rng.choice((1, 4))
    new = [
        Expense(what, parse_cents(amount.removeprefix("$")) or 0, category)
        for _, what, amount, status in sheet.rows
        if status == reference.OPEN
    ]
    return Instance(
        f"In Chrome, {reference.BILLS} lists my bills. Add each one whose status is {reference.OPEN} to Pro Expense,"
        f' named as in the column "For", with its amount, the category {CATEGORIES[category]},'
        " today's date and no note.",
        web,
        adding(EXPENSES, present, *new),
        facts=table_rows(reference.BILLS, sheet),
    )


@TASKS.define("BrowserCartFromMarkor", "transfer", budget=48)
def cart_from_note(rng: Random) -> Instance:
    edition, web = draw_web(rng)
    others, (note,) = draw_notebook(rng, 1)
    listed = [(p, rng.randint(1, 3)) for p in rng.sample([p for p in shop.products(edition) if p.in_stock], 5)]
    wanted = rng.sample(listed, 3)
    lines = (f"- [{' ' if (p, count) in wanted else 'x'}] {count} x {p.name} ({p.category})" for p, count in listed)
    note = replace(note, text="\n".join(lines))
    wanted.sort(key=lambda item: item[0].category)
    return Instance(
        f"The Markor note {note.name} is a shopping list. In Chrome, put what is not ticked off yet into the cart at"
        f" {shop.HOST}, in the listed quantities. Do not place the order.",
        web,
        keeping(NOTES, [note, *others]),
        keeping(SUBMISSIONS, []),
        adding(CART, [], *(Line(product.name, count) for product, count in wanted)),
        facts=[contents(note)],
    )


@TASKS.define("BrowserBookRoomForContact", "transfer", budget=44)
def book_for_contact(rng: Random) -> Instance:
    _, web = draw_web(rng)
    others, (contact, relative) = draw_contacts(rng, 2)
    (stay,), guest = draw_stays(rng, 1), Person(contact.first, contact.last, contact.email, contact.phone)
    meal = "with breakfast" if stay.breakfast else "without breakfast"
    template = (
        'At {site} in Chrome, book the room "{stay.room}" for {stay.nights} nights from {stay.arrival:short}, {meal}.'
        " Book it in the name of my contact {person}, with the email and phone number that Contacts has for them."
    )
    return Instance(
        Goal(template, site=services.HOTEL, stay=stay, meal=meal, person=contact.name),
        web,
        keeping(CONTACTS, [contact, replace(relative, last=contact.last), *others]),
        adding(SUBMISSIONS, [], stay.booking(guest)),
        facts=[Fact(CONTACTS, contact, contact.name, contact.email, contact.phone)],
    )
