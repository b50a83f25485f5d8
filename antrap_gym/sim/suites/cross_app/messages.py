"""Tasks that carry data to and from text messages and the clipboard."""

from dataclasses import replace
from random import Random

from antrap_gym.data import table
from antrap_gym.devices.storage import NOW_MS
from antrap_gym.sim.apps.clipper.skills import STORE as CLIPBOARD
from antrap_gym.sim.apps.clipper.tasks import draw_clips
from antrap_gym.sim.apps.contacts import tasks as contacts
from antrap_gym.sim.apps.contacts.records import Contact
from antrap_gym.sim.apps.contacts.skills import STORE as CONTACTS
from antrap_gym.sim.apps.expense import tasks as expenses
from antrap_gym.sim.apps.expense.records import CATEGORIES, Expense
from antrap_gym.sim.apps.expense.skills import STORE as EXPENSES
from antrap_gym.sim.apps.markor.skills import STORE as NOTES
from antrap_gym.sim.apps.markor.tasks import draw_notebook
from antrap_gym.sim.apps.settings import tasks as settings
from antrap_gym.sim.apps.sms.drawing import bubbles, chat, draw_chats, draw_people, draw_texts, rows, small_talk
from antrap_gym.sim.apps.sms.people import Person
from antrap_gym.sim.apps.sms.records import Message, party_of
from antrap_gym.sim.apps.sms.skills import STORE as MESSAGES
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import adding, keeping
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()

_WORDS = "messages.yaml"


def _person(contact: Contact) -> Person:
    """A contact as an SMS correspondent, with the number in the network's format."""
    return Person(contact.name, f"+1{party_of(contact.phone)}")


def _stranger_and_chats(rng: Random) -> tuple[Person, list[Message]]:
    """Someone who has not been texted yet, and conversations with others."""
    _, (stranger, *others) = draw_people(rng, 0, rng.randint(3, 6))
    return stranger, draw_chats(rng, others)


@TASKS.define("SimpleSmsSendClipboardContent", "transfer", budget=16)
def send_clipboard(rng: Random) -> Instance:
    (stranger, present), (clip,) = _stranger_and_chats(rng), draw_clips(rng, 1)
    template = "In Simple SMS Messenger, text {phone} what is on the clipboard, and nothing more."
    sent = adding(MESSAGES, present, Message(stranger.number, clip.text))
    return Instance(Goal(template, phone=stranger.number), sent, planted=[keeping(CLIPBOARD, [clip])])


@TASKS.define("MarkorCreateNoteFromClipboard", "transfer", budget=20)
def note_from_clipboard(rng: Random) -> Instance:
    (present, (new,)), (clip,) = draw_notebook(rng, 1), draw_clips(rng, 1)
    goal = f"In Markor, make a note named {new.name}, paste the clipboard into it, and save it."
    return Instance(goal, adding(NOTES, present, replace(new, text=clip.text)), planted=[keeping(CLIPBOARD, [clip])])


@TASKS.define("MarkorCreateNoteAndSms", "transfer", budget=30)
def note_and_sms(rng: Random) -> Instance:
    (notes, (new,)), (stranger, present) = draw_notebook(rng, 1), _stranger_and_chats(rng)
    template = (
        'In Markor, make a note named {file} that says "{text}". Then send the same words to {phone} with Simple SMS'
        " Messenger."
    )
    goal = Goal(template, file=new.name, text=new.text, phone=stranger.number)
    sent = adding(MESSAGES, present, Message(stranger.number, new.text or ""))
    return Instance(goal, adding(NOTES, notes, new), sent)


@TASKS.define("SimpleSmsSendReceivedAddress", "transfer", budget=22)
def send_received_address(rng: Random) -> Instance:
    book, chosen = contacts.draw_contacts(rng, 3)
    (sender, recipient, other), words = map(_person, chosen), table(__package__, _WORDS)
    address, rival = (
        f"{rng.randint(2, 980)} {street}, {rng.choice(words['towns'])}" for street in rng.sample(words["streets"], 2)
    )
    own = chat(rng, sender, [(True, "Where is the party?"), (False, address)], rng.randint(1, 20))
    present = own + chat(rng, other, [(False, rival)], rng.randint(1, 60)) + draw_chats(rng, [*map(_person, book[:2])])
    return Instance(
        f"{sender.name} has just texted me the address of a party. In Simple SMS Messenger, send {recipient.name}"
        " that address exactly as I got it, and nothing more.",
        adding(MESSAGES, present, Message(recipient.number, address)),
        keeping(CONTACTS, book + chosen),
        facts=bubbles(sender, own[-1:]),
    )


@TASKS.define("SimpleSmsTextCompanyContacts", "transfer", budget=48)
def text_company(rng: Random) -> Instance:
    others, staff = contacts.draw_contacts(rng, 3)
    company, (text,) = rng.choice(table("antrap_gym.sim.apps.contacts")["companies"]), draw_texts(rng, 1)
    staff = [replace(contact, company=company) for contact in staff]
    book = staff + [contact for contact in others if contact.company != company]
    present = draw_chats(rng, [_person(contact) for contact in book[2:6]])
    return Instance(
        f'Find in Contacts everyone who works at {company}, and send each of them the text "{text}"'
        " with Simple SMS Messenger, one by one.",
        adding(MESSAGES, present, *(Message(_person(contact).number, text) for contact in staff)),
        keeping(CONTACTS, book),
        facts=contacts.rows(book),
    )


@TASKS.define("SimpleSmsSendExpenseTotal", "transfer", budget=20)
def send_expense_total(rng: Random) -> Instance:
    category, *others = rng.sample(expenses.SPENDING, 6)
    counted = expenses.draw_expenses(rng, rng.randint(2, 3), [category])
    logged = counted + expenses.draw_expenses(rng, rng.randint(5, 9), others)
    _, (asker, *strangers) = draw_people(rng, 0, rng.randint(3, 5))
    rival = chat(rng, strangers[0], [(False, f"What did you spend on {CATEGORIES[others[0]]}?")], rng.randint(5, 170))
    own = chat(rng, asker, [(False, f"How much went on {CATEGORIES[category]} in all?")], rng.randint(5, 170))
    total = Expense("", sum(expense.cents for expense in counted), category).amount
    return Instance(
        Goal(
            "In Simple SMS Messenger, {phone} asks about one category of my spending. Add it up in Pro Expense, and"
            " reply with the total alone: two decimals, and no currency sign or commas.",
            phone=asker.number,
        ),
        adding(MESSAGES, own + rival + draw_chats(rng, strangers[1:]), Message(asker.number, total)),
        keeping(EXPENSES, logged),
        facts=[*bubbles(asker, own), *expenses.rows(logged)],
        derived=[total],
    )


@TASKS.define("ExpenseAddFromSms", "transfer", budget=40)
def expenses_from_texts(rng: Random) -> Instance:
    drawn = expenses.draw_expenses(rng, rng.randint(9, 14), expenses.SPENDING)
    logged, (old, declined, *new) = drawn[5:], [replace(e, note="", created=NOW_MS) for e in drawn[:5]]
    _, (bank, *strangers) = draw_people(rng, 0, rng.randint(3, 5))

    def alert(expense: Expense) -> tuple[bool, str]:
        verdict = "Declined" if expense is declined else "Approved"
        return False, f"{verdict}: ${expense.amount} by card\nItem: {expense.name}\nCategory: {expense.category_name}"

    today = rng.sample([declined, *new], 4)
    own = chat(rng, bank, [alert(old)], rng.randint(1100, 1700))
    own += chat(rng, bank, [alert(expense) for expense in today], rng.randint(10, 170))
    return Instance(
        f"My bank texts me from {bank.number}; see Simple SMS Messenger. Add each payment that it approved today to"
        " Pro Expense, with its item as the name, its amount and its category, and no note.",
        keeping(MESSAGES, own + draw_chats(rng, strangers)),
        adding(EXPENSES, logged, *new),
        facts=bubbles(bank, own),
    )


@TASKS.define("ContactsAddFromSms", "transfer", budget=40)
def contacts_from_texts(rng: Random) -> Instance:
    book, _ = contacts.draw_contacts(rng, 0)
    named, _ = draw_people(rng, 3)
    words = table(__package__, _WORDS)
    # The third asks for someone by name, and does not say who is writing.
    openings = [*rng.sample(words["greetings"], 2), rng.choice(words["wrong numbers"])]
    strangers, present, facts = [Person("", person.number) for person in named], [], []
    for stranger, person, opening in zip(strangers, named, openings, strict=True):
        lines = [(False, opening.format(person.name)), *small_talk(rng, 1, False)]
        present += (own := chat(rng, stranger, lines, rng.randint(10, 4000)))
        facts += bubbles(stranger, own)
    known = [_person(contact) for contact in book[:3]]
    present += draw_chats(rng, known)
    new = [Contact(name.split()[0], name.split()[1], number) for name, number in named[:2]]
    return Instance(
        "In Simple SMS Messenger, some people who are not in Contacts have texted me and given their own name."
        " Add each to Contacts, with just that name and the number that they wrote from.",
        keeping(MESSAGES, present),
        adding(CONTACTS, book, *new),
        facts=[*rows(strangers + known, present), *facts],
    )


@TASKS.define("SystemSettingsFromSms", "transfer", budget=36)
def settings_from_texts(rng: Random) -> Instance:
    book, (helper,) = contacts.draw_contacts(rng, 1)
    switches, sender = settings.draw_switches(rng, 5), _person(helper)
    changes = settings.draw_flips(rng, switches)
    lines = [(False, f'Turn "{settings.title(s)}" {settings.state(s, changes[s.key][1])}') for s in switches]
    withdrawn = rng.choice(switches[:-1])
    lines.append((False, f'Sorry, forget what I said about "{settings.title(withdrawn)}". Leave that as it was'))
    change = settings.changing(rng, {**changes, withdrawn.key: (changes[withdrawn.key][0],) * 2})
    own = chat(rng, sender, [(True, "What should I change on my phone?"), *lines], rng.randint(5, 170))
    template = "In Simple SMS Messenger, {who} has told me what to change in Settings. Read it all, and do as they say."
    return Instance(
        Goal(template, who=helper.name),
        keeping(MESSAGES, own + draw_chats(rng, [_person(contact) for contact in book[:3]])),
        keeping(CONTACTS, [helper, *book]),
        replace(change, stated=()),  # No text says how the withdrawn switch stood.
        facts=bubbles(sender, own),
    )
