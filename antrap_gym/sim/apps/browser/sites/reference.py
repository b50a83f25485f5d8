"""The sites that are mostly read: an encyclopedia, a league, a list of bills and a staff directory."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from antrap_gym.sim.apps.browser.pages import Card, Details, Heading, Page, Paragraph, Sheet, Site, price, slug
from antrap_gym.sim.apps.browser.sites.people import Person, chance, draw_numbers, draw_people, words

WIKI, LEAGUE, BILLS, STAFF = "wiki.example.org", "league.example.net", "bills.example.com", "staff.example.org"
PAID, OPEN, OVERDUE = "Paid", "Open", "Overdue"


def article(name: str) -> str:
    return f"{WIKI}/{slug(name)}"


def _linked(name: str) -> str:
    return f"[{name}]({article(name)})"


class Town(NamedTuple):
    name: str
    population: int
    founder: str
    builder: str
    """Of its bridge: the founder of another town."""
    birthplace: str
    """Of its founder: another town."""


@lru_cache(maxsize=32)
def towns(edition: int) -> tuple[Town, ...]:
    rng = chance(WIKI, edition)
    names, people = rng.sample(words()["towns"], 8), draw_people(rng, 8)
    sizes, step = rng.sample(range(2000, 60_000), 8), rng.randint(2, 7)
    return tuple(Town(names[n], sizes[n], people[n].name, people[n - 1].name, names[n - step]) for n in range(8))


def _wiki(edition: int) -> Iterator[Page]:
    rng, listed = chance(f"{WIKI}/text", edition), sorted(towns(edition))
    for town in listed:
        year, river, home = rng.randint(1710, 1860), rng.choice(words()["rivers"]), article(town.name)
        story = Paragraph(
            f"{town.name} is a town on the river {river}, known for its {rng.choice(words()['sights'])}. Its bridge is"
            f" the work of {_linked(town.builder)}, who came soon after {_linked(town.founder)} had founded the town."
        )
        facts = (
            ("Founded", str(year)),
            ("Population", f"{town.population:,}"),
            ("Houses", f"{town.population // 3:,}"),
        )
        yield Page(home, town.name, (Heading(town.name), story, Details(facts)), WIKI)
        later = rng.choice([other.name for other in listed if other.name not in (town.name, town.birthplace)])
        life = Paragraph(
            f"{town.founder} was a {rng.choice(words()['trades'])} who founded {_linked(town.name)} and died in"
            f" {_linked(later)}, far from {_linked(town.birthplace)}, the town of their birth."
        )
        dates = Details((("Born", str(year - rng.randint(24, 40))), ("Died", str(year + rng.randint(20, 40)))))
        yield Page(article(town.founder), town.founder, (Heading(town.founder), life, dates), home)
    cards = (Card(town.name, "Town", article(town.name), "home_city") for town in listed)
    yield Page(WIKI, "Shirepedia", (Heading("Towns of the county"), *cards))


def standings(edition: int) -> Sheet:
    """No two teams have as many goals, or points."""
    rng = chance(LEAGUE, edition)
    columns = (
        rng.sample(words()["towns"], 18),
        rng.sample(words()["regions"] * 6, 18),
        map(str, rng.sample(range(14, 80), 18)),
        map(str, sorted(rng.sample(range(8, 70), 18), reverse=True)),
    )
    return Sheet({"Team": 3, "Region": 2, "Goals": 2, "Points": 2}, tuple(zip(*columns, strict=True)), 6)


def _league(edition: int) -> Iterator[Page]:
    note = Paragraph("After 30 rounds. Tap a column to sort by it.")
    yield Page(LEAGUE, "County League", (Heading("Standings"), note, standings(edition)))


def invoices(edition: int) -> Sheet:
    """Four are overdue, and two open."""
    rng = chance(BILLS, edition)
    columns = (
        (f"B{number}" for number in sorted(rng.sample(range(2000, 9999), 14), reverse=True)),
        rng.sample(words()["bills"], 14),
        map(price, rng.sample(range(1500, 40_000), 14)),
        rng.sample([OVERDUE] * 4 + [OPEN] * 2 + [PAID] * 8, 14),
    )
    return Sheet({"Bill": 4, "For": 6, "Amount": 5, "Status": 4.5}, tuple(zip(*columns, strict=True)), 5, True)


def _bills(edition: int) -> Iterator[Page]:
    yield Page(BILLS, "Billfold", (Heading("Your bills"), invoices(edition)))


class Employee(NamedTuple):
    person: Person
    """The number is their mobile's."""
    department: str
    role: str
    desk: str

    @property
    def url(self) -> str:
        return f"{STAFF}/{slug(self.person.name)}"

    @property
    def post(self) -> str:
        return f"{self.department} · {self.role}"


@lru_cache(maxsize=32)
def employees(edition: int) -> tuple[Employee, ...]:
    """Two or three in each department."""
    rng = chance(STAFF, edition)
    departments = words()["departments"] * 2 + rng.sample(words()["departments"], 2)
    numbers = draw_numbers(rng, 2 * len(departments))
    found = (
        Employee(person._replace(phone=numbers.pop()), department, rng.choice(words()["roles"]), numbers.pop())
        for person, department in zip(draw_people(rng, len(departments)), departments, strict=True)
    )
    return tuple(sorted(found))


def _staff(edition: int) -> Iterator[Page]:
    staff = employees(edition)
    for employee in staff:
        person = employee.person
        about = Paragraph(f"{person.first} works in {employee.department}, as {employee.role}.")
        details = Details((("Desk", employee.desk), ("Mobile", person.phone), ("Email", person.email)))
        yield Page(employee.url, person.name, (Heading(person.name), about, details), STAFF)
    cards = (Card(employee.person.name, employee.post, employee.url, "account") for employee in staff)
    yield Page(STAFF, "Wren Works staff", (Heading("Staff directory"), *cards))


SITES = (
    Site(WIKI, "Shirepedia", "book_open_page_variant", 260, _wiki, masthead="plain"),
    Site(LEAGUE, "County League", "soccer", 135, _league, masthead="toolbar"),
    Site(BILLS, "Billfold", "receipt_text", 280, _bills),
    Site(STAFF, "Wren Works", "domain", 60, _staff, masthead="toolbar"),
)
