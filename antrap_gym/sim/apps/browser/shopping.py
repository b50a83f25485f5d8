"""A shop's shelves, offers and cart."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from antrap_gym.sim.apps.browser.pages import Basket, Product, Shelf, link_key, price
from antrap_gym.sim.apps.browser.records import CART, Line
from antrap_gym.sim.apps.browser.widgets import Rule, WebButton, padded
from antrap_gym.sim.apps.browser.window import Window
from antrap_gym.sim.phone.app import System
from antrap_gym.ui.basic import Box, Column, Icon, Row, Text, Tiles
from antrap_gym.ui.controls import IconButton
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.theme import BODY, HEADLINE, SMALL, SUBTITLE, TITLE

MOST = 20


def _photo(product: Product, size: float) -> Widget:
    return Box(Icon(product.icon, "primary", size), (8, size / 4), fill="primary_container")


def _stock(product: Product) -> Widget:
    return Text(product.stock, SMALL, "primary" if product.in_stock else "error")


def _stepper(name: str, quantity: int, change: Callable[[int], object]) -> Widget:
    return Row(
        IconButton("minus_box_outline", f"Fewer of {name}", partial(change, max(quantity - 1, 1))),
        Text(str(quantity), SUBTITLE),
        IconButton("plus_box_outline", f"More of {name}", partial(change, min(quantity + 1, MOST))),
    )


def line_text(line: Line) -> str:
    return f"{line.quantity} × {line.product}"


def shelf_rows(window: Window, system: System, shelf: Shelf) -> Iterator[Widget]:
    def tile(product: Product) -> Widget:
        facts = Column(Text(product.name), Row(Text(price(product.cents), SUBTITLE).grow(), _stock(product)))
        visit = partial(window.go, system, product.url)
        return Box(
            Column(_photo(product, 56), Box(facts, (10, 8))), fill="container", on_tap=visit, key=link_key(product.url)
        )

    yield Tiles(2, [tile(product) for product in shelf.products], 16)


def offer_rows(window: Window, system: System, product: Product) -> Iterator[Widget]:
    quantity = window.number("quantity") or 1

    def add() -> None:
        line = next((line for line in CART.load(system.storage) if line.product == product.name), Line(product.name, 0))
        CART.save(system.storage, [replace(line, quantity=min(line.quantity + quantity, MOST))])
        system.say("Added to your cart")

    yield padded(_photo(product, 120), 16)
    yield padded(Text(product.name, HEADLINE), 0)
    yield padded(Row(Text(price(product.cents), TITLE).grow(), _stock(product)))
    if product.in_stock:
        stepper = _stepper(product.name, quantity, partial(window.set_number, "quantity"))
        yield padded(Row(stepper, WebButton("Add to cart", add).grow(), gap=16))


def basket_rows(window: Window, system: System, basket: Basket) -> Iterator[Widget]:
    storage, prices = system.storage, {product.name: product.cents for product in basket.products}
    if not (lines := CART.load(storage)):
        yield padded(Text("Your cart is empty.", BODY, "on_surface_variant"))
        return

    def change(line: Line, quantity: int) -> None:
        CART.save(storage, [replace(line, quantity=quantity)])

    costs = [line.quantity * prices.get(line.product, 0) for line in lines]
    for line, cents in zip(lines, costs, strict=True):
        remove = IconButton("trash_can_outline", f"Remove {line.product}", partial(CART.delete, storage, [line.id]))
        about = Column(Text(line_text(line)), Text(price(cents), SMALL, "on_surface_variant"))
        yield padded(
            Row(about.grow(), _stepper(line.product, line.quantity, partial(change, line)), remove), key=line_text(line)
        )
        yield padded(Rule(), 0)
    yield padded(Row(Text("Goods, without delivery").grow(), Text(price(sum(costs)), TITLE)), 12)
    yield padded(
        WebButton("Go to checkout", partial(window.go, system, basket.checkout), key=link_key(basket.checkout))
    )
