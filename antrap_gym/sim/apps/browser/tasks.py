"""Tasks in Chrome."""

from datetime import time, timedelta
from random import Random

from antrap_gym.devices.storage import NOW, NOW_SECONDS
from antrap_gym.sim.apps.browser import puzzles, questions, web
from antrap_gym.sim.apps.browser.forms import receipt_lines
from antrap_gym.sim.apps.browser.library import visit_line
from antrap_gym.sim.apps.browser.moves import reading, table_rows
from antrap_gym.sim.apps.browser.pages import NO, YES, Paragraph
from antrap_gym.sim.apps.browser.parts import draw_stays, draw_web, identity, offers
from antrap_gym.sim.apps.browser.records import DOWNLOAD, Bookmark, Line, Submission, Visit
from antrap_gym.sim.apps.browser.sites import reference, services, shop
from antrap_gym.sim.apps.browser.sites.people import draw_people, words
from antrap_gym.sim.apps.browser.sites.reference import BILLS, OVERDUE, WIKI, article
from antrap_gym.sim.apps.browser.sites.services import EVENTS, HOTEL, NEWS, NEWSLETTERS
from antrap_gym.sim.apps.browser.skills import BOOKMARKS, CART, DOWNLOADS, STORE, EarlierVisits
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Change, Fact, adding, deleting, editing, keeping
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.dates import seconds_of, short_date

TASKS = TaskList([*puzzles.TASKS, *questions.TASKS])

_HISTORY = EarlierVisits()


@TASKS.define("BrowserRegisterForEvent", "add", budget=38)
def register(rng: Random) -> Instance:
    edition, planted = draw_web(rng)
    (person,), (event, workshops) = draw_people(rng, 1), services.event(edition)
    ticket, workshop, meal = (rng.choice(options) for options in (services.TICKETS, workshops, services.MEALS[1:]))
    parking = rng.random() < 0.5
    choices = {
        "Ticket": ticket,
        "Workshop": workshop,
        "Meal": meal,
        "Parking space": YES if parking else NO,
        "Offers from partners": NO if parking else YES,
        "I accept the terms": YES,
    }
    extras = "a parking space but no offers from partners" if parking else "offers from partners but no parking space"
    return Instance(
        f"In Chrome, register {person.name} for {event} at {EVENTS}, with the email {person.email} and the phone"
        f" {person.phone}. Take a {ticket} ticket, the {workshop} workshop and the {meal} meal, ask for {extras},"
        " and accept the terms.",
        planted,
        adding(STORE, [], Submission(services.REGISTER, (*identity(person), *choices.items()))),
    )


@TASKS.define("BrowserPlaceOrder", "add", budget=44)
def place_order(rng: Random) -> Instance:
    edition, planted = draw_web(rng)
    goods, (person,) = shop.products(edition), draw_people(rng, 1)
    category = rng.choice(goods).category
    shelf = [product for product in goods if product.category == category]
    cheapest = min((product for product in shelf if product.in_stock), key=lambda product: product.cents)
    kept, stale = rng.sample([product for product in goods if product.in_stock and product not in shelf], 2)
    cart = rng.sample([Line(kept.name, 1), Line(stale.name, rng.randint(1, 2))], 2)
    wanted = Line(cheapest.name, rng.randint(2, 3)), Line(kept.name, 2)
    street, speed = f"{rng.randint(2, 180)} {rng.choice(words()['streets'])}", rng.choice(shop.SPEEDS)
    answers = ("Full name", person.name), ("Street address", street), ("Delivery", speed), *shop.items(wanted)
    template = (
        "At {site} in Chrome, place one order for {count} of the cheapest {cheap.category} product that is in stock and"
        ' 2 of "{kept.name}" ({kept.category}). Order nothing else, whatever is in the cart. It goes to {to.name} at'
        ' "{street}", by {speed} delivery. Leave the cart empty.'
    )
    count = wanted[0].quantity
    return Instance(
        Goal(template, site=shop.HOST, count=count, cheap=cheapest, kept=kept, to=person, street=street, speed=speed),
        planted,
        adding(STORE, [], Submission(shop.CHECKOUT, answers)),
        Change(CART, cart, []),
        facts=offers(shelf),
    )


@TASKS.define("BrowserMoveBooking", "edit", budget=50)
def move_booking(rng: Random) -> Instance:
    _, planted = draw_web(rng)
    (guest, other), (stay, second, third, spare) = draw_people(rng, 2), draw_stays(rng, 4)
    old = stay.booking(guest)
    present = rng.sample([old, second.booking(guest), third._replace(arrival=stay.arrival).booking(other)], 3)
    return Instance(
        f"At {HOTEL} in Chrome, {guest.name} has a booking that starts on {short_date(stay.arrival)}. Replace it with"
        f" one that starts on {short_date(spare.arrival)} and is the same in every other way.",
        planted,
        editing(STORE, present, old, stay._replace(arrival=spare.arrival).booking(guest)),
        facts=[Fact(STORE, old, *receipt_lines(old))],
    )


@TASKS.define("BrowserReviewStay", "add", budget=26)
def review_stay(rng: Random) -> Instance:
    _, planted = draw_web(rng)
    scores = list(zip(services.ASPECTS, map(str, rng.sample((1, 2, 3, 4, 6, 7, 8, 9, 10), 3)), strict=True))
    trip, comment = rng.choice(services.TRIPS), rng.choice(words()["comments"])
    aspects, told = zip(*rng.sample(scores, 3), strict=True)
    template = (
        "In Chrome, send a review of my stay at {site}. Out of 10, give {scores[0]} for {aspects[0]}, {scores[1]} for"
        ' {aspects[1]} and {scores[2]} for {aspects[2]}. The kind of trip was {trip}, and the comment is "{comment}".'
    )
    return Instance(
        Goal(template, site=HOTEL, scores=told, aspects=aspects, trip=trip, comment=comment),
        planted,
        adding(STORE, [], Submission(services.REVIEW, (*scores, ("Kind of trip", trip), ("Comment", comment)))),
    )


@TASKS.define("BrowserUpdateNewsletters", "edit", budget=26)
def update_newsletters(rng: Random) -> Instance:
    edition, planted = draw_web(rng)
    fields = services.newsletters(edition)
    daily = [field for field in fields if field.hint == services.DAILY]
    new, *others = rng.sample([field for field in fields if field not in daily], 5)
    kept, dropped = others[: rng.randint(1, 3)], rng.sample(daily, rng.randint(2, 3))
    before, after = (
        Submission(NEWSLETTERS, tuple((field.label, YES if field in chosen else NO) for field in fields))
        for chosen in ([*kept, *dropped], [*kept, new])
    )
    return Instance(
        f"At {NEWS} in Chrome, stop every newsletter that is sent daily, and subscribe to {new.label}."
        " Leave the others as they are, and save.",
        planted,
        editing(STORE, [before], before, after),
        facts=[reading(NEWSLETTERS, field.label, field.label, field.hint) for field in fields],
    )


@TASKS.define("BrowserDownloadOverdueBills", "add", budget=30)
def download_overdue(rng: Random) -> Instance:
    edition, planted = draw_web(rng)
    sheet = reference.invoices(edition)

    def file(row: tuple[str, ...]) -> File:
        name, data = sheet.file_of(row)
        return File(f"{DOWNLOAD}/{name}", data, NOW_SECONDS - rng.randint(600, 10**6))

    overdue = [row for row in sheet.rows if row[3] == OVERDUE]
    have = [rng.choice(overdue), *rng.sample([row for row in sheet.rows if row not in overdue], 2)]
    present = [file(row) for row in have]
    return Instance(
        f"In Chrome, download each bill that {BILLS} lists as {OVERDUE}, unless it is in my downloads already.",
        planted,
        adding(DOWNLOADS, present, *(file(row) for row in reversed(overdue) if row not in have)),
        facts=[*(Fact(DOWNLOADS, file, file.name) for file in present), *table_rows(BILLS, sheet)],
    )


@TASKS.define("BrowserDeleteDeadBookmarks", "delete", budget=52)
def delete_dead_bookmarks(rng: Random) -> Instance:
    edition, planted = draw_web(rng)
    names, count = [town.name for town in reference.towns(edition)], rng.randint(1, 3)
    gone = rng.sample([name for name in words()["towns"] if name not in names], count)
    present = [Bookmark(name, article(name)) for name in rng.sample(gone + rng.sample(names, 5 - count), 5)]
    facts = []
    for bookmark in present:
        paragraph = (page := web.fetch(edition, bookmark.url)) and page.find(Paragraph)
        assert paragraph
        facts.append(Fact(BOOKMARKS, bookmark, paragraph.text))
    return Instance(
        f'Try each of my bookmarks in Chrome, and delete those that lead to "{web.NOT_FOUND}".',
        planted,
        deleting(BOOKMARKS, present, lambda bookmark: bookmark.title in gone),
        facts=facts,
    )


@TASKS.define("BrowserBookmarkFromHistory", "add", budget=26)
def bookmark_from_history(rng: Random) -> Instance:
    edition, planted = draw_web(rng)
    towns, staff = rng.sample(reference.towns(edition), 6), rng.sample(reference.employees(edition), 3)
    days = [NOW.date() - timedelta(ago) for ago in rng.sample(range(1, 12), 3)]
    visits: list[Visit] = []
    for number, day in enumerate(days):
        pages = [(town.name, article(town.name)) for town in towns[number::3]]
        pages.append((staff[number].person.name, staff[number].url))
        hours = sorted(rng.sample(range(8, 23), 3))
        visits += [
            Visit(*page, seconds_of(day, time(h, rng.randrange(60)))) for page, h in zip(pages, hours, strict=True)
        ]
    title = f"{rng.choice(('Trip', 'Essay', 'Walk', 'Quiz'))} {rng.choice(('idea', 'notes', 'reading'))}"
    present = [Bookmark(town.name, article(town.name)) for town in towns[1:3]]
    return Instance(
        f"In Chrome's history, find the last page of {WIKI} that I opened on {short_date(days[0])}."
        f' Bookmark it under the name "{title}".',
        planted,
        adding(BOOKMARKS, present, Bookmark(title, visits[1].url)),
        keeping(_HISTORY, visits),
        facts=[Fact(_HISTORY, visit, visit.title, visit_line(visit)) for visit in visits[2::-1]],
    )
