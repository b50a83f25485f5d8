"""The sites that are mostly forms: an event, a hotel and a newspaper."""

from collections.abc import Iterator

from antrap_gym.sim.apps.browser.pages import Card, Details, Field, Form, Heading, Hero, Page, Paragraph, Receipts, Site
from antrap_gym.sim.apps.browser.sites.people import chance, words

EVENTS, HOTEL, NEWS = "events.example.org", "hotel.example.net", "news.example.com"
REGISTER, REGISTRATIONS = f"{EVENTS}/register", f"{EVENTS}/registrations"
BOOK, BOOKINGS, REVIEW, REVIEWS = (f"{HOTEL}/{path}" for path in ("book", "bookings", "review", "reviews"))
NEWSLETTERS = f"{NEWS}/newsletters"
TICKETS, MEALS = ("Standard", "Student", "Supporter"), ("Anything", "Vegetarian", "Vegan", "Gluten-free")
ASPECTS, TRIPS = ("Cleanliness", "Comfort", "Service"), ("Business", "Holiday", "Family visit")
DAILY, WEEKLY, MONTHLY = "Sent daily", "Sent weekly", "Sent monthly"
_CONTACT = Field("Full name"), Field("Email", "email"), Field("Phone", "phone")


def event(edition: int) -> tuple[str, tuple[str, ...]]:
    """Its name and its workshops."""
    rng = chance(EVENTS, edition)
    return rng.choice(words()["events"]), tuple(sorted(rng.sample(words()["workshops"], 5)))


def _events(edition: int) -> Iterator[Page]:
    name, workshops = event(edition)
    steps = (
        _CONTACT,
        (Field("Ticket", "radio", TICKETS), Field("Workshop", "select", workshops), Field("Meal", "select", MEALS)),
        (
            Field("Parking space", "check", hint="Free, next to the hall", required=False),
            Field("Offers from partners", "check", hint="About one email a month", required=False),
            Field("I accept the terms", "check", hint="Needed to register"),
        ),
    )
    home = (
        Hero("ticket_confirmation", name, "Two days of talks and workshops."),
        Details((("When", "Nov 18 and 19, 2023"), ("Where", "The Old Tram Depot"))),
        Paragraph(f"Places are limited, so [register now]({REGISTER}). Workshops: {', '.join(workshops)}."),
    )
    yield Page(EVENTS, name, home)
    yield Page(REGISTER, "Register", (Heading(f"Register for {name}"), Form(steps, "Send registration", REGISTRATIONS)))
    yield Page(REGISTRATIONS, "Registrations", (Heading("Your registrations"), Receipts(REGISTER, "registration")))


def _hotel(edition: int) -> Iterator[Page]:
    stay = (
        *_CONTACT,
        Field("Room", "select", tuple(words()["rooms"])),
        Field("Arrival", "date"),
        Field("Nights", "select", tuple("123456")),
        Field("Breakfast", "check", hint="Served from 7 to 10", required=False),
    )
    review = (*(Field(name, "slider") for name in ASPECTS), Field("Kind of trip", "radio", TRIPS), Field("Comment"))
    home = (
        Hero("waves", "Wake up by the sea", "Twenty rooms, a minute from the beach."),
        Card("Book a room", "Pay when you arrive", BOOK, "bed"),
        Card("Review your stay", "It takes a minute", REVIEW, "star"),
        Card("Your reviews", "Read or withdraw them", REVIEWS, "comment_text"),
    )
    rule = Paragraph(f"A booking cannot be changed. Cancel it, free of charge, and [book again]({BOOK}).")
    yield Page(HOTEL, "Hotel Marram", home)
    yield Page(BOOK, "Book a room", (Heading("Book a room"), Form((stay,), "Book now", BOOKINGS)))
    yield Page(BOOKINGS, "Your bookings", (Heading("Your bookings"), rule, Receipts(BOOK, "booking")))
    yield Page(
        REVIEW, "Review your stay", (Heading("Review your stay"), Form((review,), "Send review", REVIEWS)), HOTEL
    )
    yield Page(REVIEWS, "Your reviews", (Heading("Your reviews"), Receipts(REVIEW, "review")), HOTEL)


def newsletters(edition: int) -> tuple[Field, ...]:
    rng = chance(NEWSLETTERS, edition)
    rhythms = rng.sample([DAILY] * 4 + [WEEKLY] * 3 + [MONTHLY] * 2, 9)
    names = rng.sample(words()["newsletters"], 9)
    return tuple(Field(name, "check", hint=hint, required=False) for name, hint in zip(names, rhythms, strict=True))


def _news(edition: int) -> Iterator[Page]:
    rng, cards = chance(NEWS, edition), []
    for number, headline in enumerate(words()["headlines"], 1):
        title, url = headline.format(town := rng.choice(words()["towns"])), f"{NEWS}/story-{number}"
        story = Paragraph(
            f"About {10 * rng.randint(8, 60)} people met in {town} on Saturday to mark the news. The council will"
            f" say more next week. Get stories like this in our [newsletters]({NEWSLETTERS})."
        )
        cards.append(Card(title, f"{number + 1} hours ago", url, "newspaper"))
        yield Page(url, title, (Heading(title), story), NEWS)
    yield Page(NEWS, "The County Post", (Heading("Top stories"), *cards))
    form = Form((newsletters(edition),), "Save choices")
    yield Page(NEWSLETTERS, "Newsletters", (Heading("Your newsletters"), Paragraph("Tick those that you want."), form))


SITES = (
    Site(
        EVENTS,
        "Gather",
        "ticket_confirmation",
        310,
        _events,
        menu=(("Register", REGISTER), ("Registrations", REGISTRATIONS)),
    ),
    Site(
        HOTEL, "Hotel Marram", "waves", 205, _hotel, masthead="toolbar", menu=(("Book", BOOK), ("Bookings", BOOKINGS))
    ),
    Site(
        NEWS,
        "The County Post",
        "newspaper",
        25,
        _news,
        masthead="plain",
        menu=(("Newsletters", NEWSLETTERS),),
        asks_consent=True,
    ),
)
