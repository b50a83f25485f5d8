"""Questions that the sites answer."""

from decimal import Decimal
from random import Random

from antrap_gym.sim.apps.browser import web
from antrap_gym.sim.apps.browser.moves import reading, table_rows
from antrap_gym.sim.apps.browser.pages import Paragraph, Sheet
from antrap_gym.sim.apps.browser.parts import draw_web, offers
from antrap_gym.sim.apps.browser.sites import reference, shop
from antrap_gym.sim.apps.browser.sites.people import words
from antrap_gym.sim.apps.browser.sites.reference import LEAGUE, WIKI, article
from antrap_gym.sim.apps.browser.skills import CART, STORE
from antrap_gym.sim.tasks.answers import Number, Phrase
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Look, keeping
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()


def _story(edition: int, url: str) -> Look:
    paragraph = (page := web.find(edition, url)) and page.find(Paragraph)
    assert paragraph
    return reading(url, "paragraph", paragraph.text)


@TASKS.define("BrowserFollowLinks", "question", budget=16)
def follow_links(rng: Random) -> Instance:
    edition, planted = draw_web(rng)
    town = rng.choice(reference.towns(edition))
    home = next(other for other in reference.towns(edition) if other.name == town.birthplace)
    template = (
        "In Chrome, look up {town} at {site}. What is the population of the town in which its founder was born? Answer"
        " with the number alone."
    )
    return Instance(
        Goal(template, town=town.name, site=WIKI),
        planted,
        facts=[
            _story(edition, article(town.name)),
            _story(edition, article(town.founder)),
            reading(article(home.name), "details", home.name, f"{home.population:,}"),
        ],
        answer=Number(home.population),
    )


@TASKS.define("BrowserTopOfRegion", "question", budget=14)
def top_of_region(rng: Random) -> Instance:
    edition, planted = draw_web(rng)
    sheet, most = reference.standings(edition), rng.random() < 0.5
    ranked = sorted(sheet.rows, key=lambda row: int(row[2]), reverse=most)
    # The first of all teams is of another region.
    region = rng.choice([name for name in words()["regions"] if name != ranked[0][1]])
    template = (
        "In the standings at {site} in Chrome, which team of the {region} region has the {extreme} goals? Answer with"
        " its name alone."
    )
    return Instance(
        Goal(template, site=LEAGUE, region=region, extreme="most" if most else "fewest"),
        planted,
        facts=table_rows(LEAGUE, sheet),
        answer=Phrase(next(row[0] for row in ranked if row[1] == region), [row[0] for row in ranked]),
    )


@TASKS.define("BrowserCostWithDelivery", "question", budget=20)
def cost_with_delivery(rng: Random) -> Instance:
    edition, planted = draw_web(rng)
    stocked = [product for product in shop.products(edition) if product.in_stock]
    one = rng.choice(stocked)
    other = rng.choice([product for product in stocked if product.category != one.category])
    count, speed = rng.randint(2, 4), rng.randrange(len(shop.SPEEDS))
    goods = count * one.cents + other.cents
    band = [name for name, start in shop.BANDS.items() if goods >= start][-1]
    sheet = (page := web.find(edition, shop.DELIVERY)) and page.find(Sheet)
    assert sheet
    return Instance(
        f'At {shop.HOST} in Chrome, what would one order of {count} of "{one.name}" ({one.category}) and 1 of'
        f' "{other.name}" ({other.category}) cost with {shop.SPEEDS[speed]} delivery? Leave the cart empty and order'
        " nothing. Answer with the amount in dollars alone.",
        planted,
        keeping(CART, []),
        keeping(STORE, []),
        facts=[*offers([one, other]), *table_rows(shop.DELIVERY, sheet)],
        answer=Number(Decimal(goods + shop.fees(edition)[band][speed]).scaleb(-2), "dollars"),
    )
