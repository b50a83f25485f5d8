"""A shop with a cart and a checkout."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from antrap_gym.sim.apps.browser.pages import (
    Basket,
    Card,
    Field,
    Form,
    Heading,
    Hero,
    Page,
    Paragraph,
    Product,
    Receipts,
    Sheet,
    Shelf,
    Site,
    price,
    slug,
)
from antrap_gym.sim.apps.browser.records import Answers, Line
from antrap_gym.sim.apps.browser.sites.people import chance, words

HOST = "shop.example.com"
CART, CHECKOUT, ORDERS, DELIVERY = (f"{HOST}/{path}" for path in ("cart", "checkout", "orders", "delivery"))
SPEEDS = ("Standard", "Express")
BANDS = {"Under $50": 0, "$50 to $149.99": 5000, "$150 or more": 15_000}
"""Of the value of the goods, each with where it starts in cents."""
ITEM = "Item"
FORM = Form(
    ((Field("Full name"), Field("Street address"), Field("Delivery", "radio", SPEEDS)),), "Place order", ORDERS, True
)
_ICONS = {"Kitchen": "pot_steam", "Garden": "flower", "Office": "desk_lamp", "Outdoor": "tent"}


def aisle(category: str) -> str:
    return f"{HOST}/{slug(category)}"


def items(lines: Iterable[Line]) -> Answers:
    """A cart as an order lists it."""
    return tuple((ITEM, f"{line.quantity} × {line.product}") for line in sorted(lines, key=lambda line: line.product))


@lru_cache(maxsize=32)
def products(edition: int) -> tuple[Product, ...]:
    """No two cost the same. In each category the cheapest may be sold out, and one other is."""
    rng, found = chance(HOST, edition), []
    prices = rng.sample(range(495, 7000, 10), 6 * len(_ICONS))
    for category, icons in words()["products"].items():
        offers = [(name, prices.pop()) for name in rng.sample(list(icons), 6)]
        gone = rng.choice(offers), min(offers, key=lambda offer: offer[1]) if rng.random() < 0.7 else None
        found += [
            Product(name, category, cents, icons[name], (name, cents) not in gone, f"{HOST}/{slug(name)}")
            for name, cents in offers
        ]
    return tuple(found)


def fees(edition: int) -> dict[str, tuple[int, int]]:
    """In cents, by band and then by speed."""
    cents = sorted(chance(DELIVERY, edition).sample(range(195, 1900, 25), 6), reverse=True)
    return {band: (cents[3 + place], cents[place]) for place, band in enumerate(BANDS)}


def _pages(edition: int) -> Iterator[Page]:
    goods = products(edition)
    aisles = (Card(name, "6 products", aisle(name), icon) for name, icon in _ICONS.items())
    yield Page(HOST, "Hazel Supply", (Hero("shopping", "Autumn is here", "Good things for home and trail."), *aisles))
    for category in _ICONS:
        shelf = Shelf(tuple(product for product in goods if product.category == category))
        yield Page(aisle(category), category, (Heading(category), shelf), HOST)
    for product in goods:
        more = Paragraph(f"Returns are free for 30 days. See more in [{product.category}]({aisle(product.category)}).")
        yield Page(product.url, product.name, (product, more), aisle(product.category))
    yield Page(CART, "Your cart", (Heading("Your cart"), Basket(goods, CHECKOUT)))
    yield Page(CHECKOUT, "Checkout", (Heading("Checkout"), Paragraph("You pay on delivery."), FORM), CART)
    yield Page(ORDERS, "Your orders", (Heading("Your orders"), Receipts(CHECKOUT, "order")))
    rows = tuple((band, *map(price, cents)) for band, cents in fees(edition).items())
    rule = Paragraph("One fee is charged for the whole order, by the value of its goods. All prices include tax.")
    sheet = Sheet({"Goods": 3, **dict.fromkeys(SPEEDS, 2)}, rows)
    yield Page(DELIVERY, "Delivery fees", (Heading("Delivery fees"), rule, sheet))


_MENU = (("Delivery", DELIVERY), ("Orders", ORDERS), ("Cart", CART))
SITE = Site(HOST, "Hazel Supply", "shopping", 150, _pages, menu=_MENU, asks_consent=True)
