"""A page as widgets: its site's masthead, its blocks, and perhaps a cookie banner."""

from collections.abc import Iterator
from functools import partial

from antrap_gym.sim.apps.browser import forms, games, pages, sheets, shopping, web
from antrap_gym.sim.apps.browser.pages import Block, Page, Site, host_of, link_key
from antrap_gym.sim.apps.browser.records import CART, CONSENTS, Consent
from antrap_gym.sim.apps.browser.sites import shop
from antrap_gym.sim.apps.browser.widgets import Prose, Rule, Themed, Walled, WebButton, padded
from antrap_gym.sim.apps.browser.window import Window
from antrap_gym.sim.phone.app import System
from antrap_gym.ui.basic import Box, Column, Gap, Icon, Row, Scroll, Text, centered
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.theme import CAPTION, LABEL, SMALL, SUBTITLE, Style

_WORDMARK, _HEADING = Style(22, 28, 700), Style(24, 32, 700)


def _masthead(window: Window, system: System, site: Site) -> Iterator[Widget]:
    def link(label: str, url: str) -> Widget:
        if url == shop.CART:
            label += f" ({sum(line.quantity for line in CART.load(system.storage))})"
        text = Text(label, LABEL, "on_surface" if url == window.url else "primary")
        return Box(text, (12, 14), on_tap=partial(window.go, system, url), key=link_key(url))

    plain = site.masthead == "plain"
    ink = "on_surface" if plain else f"on_{site.masthead}"
    mark = Row(Icon(site.icon, ink, 28), Text(site.name, _WORDMARK, ink), gap=10)
    yield Box(centered(mark) if plain else mark, (16, 14), fill=None if plain else site.masthead)
    if site in web.LISTED:
        menu = Row(*(link(*entry) for entry in (("Home", site.host), *site.menu)))
        yield Column(Rule(), centered(menu), Rule()) if plain else Box(menu, (4, 0), fill="container")


def _rows(window: Window, system: System, block: Block) -> Iterator[Widget]:
    match block:
        case pages.Heading(text):
            yield padded(Text(text, _HEADING, wrap=True), 12)
        case pages.Hero(icon, title, text):
            ink = "on_primary_container"
            words = Text(title, _HEADING, ink, wrap=True, align=0.5), Text(text, SMALL, ink, wrap=True, align=0.5)
            yield Box(Column(Icon(icon, "primary", 64), *words, gap=8), (24, 28), fill="primary_container")
            yield Gap(8)
        case pages.Paragraph():
            yield padded(Prose(block, partial(window.go, system)), key="paragraph")
        case pages.Card(title, detail, url, icon):
            about = Column(Text(title, SUBTITLE, "primary"), Text(detail, SMALL, "on_surface_variant"))
            row = Row(Icon(icon, "outline", 28), about.grow(), Icon("chevron_right", "outline"), gap=14)
            yield Box(
                Column(Box(row, (0, 10)), Rule()), (16, 0), on_tap=partial(window.go, system, url), key=link_key(url)
            )
        case pages.Details(pairs):
            lines = (
                Row(Text(name, LABEL, "on_surface_variant").grow(), Text(value).grow(2.5)) for name, value in pairs
            )
            yield padded(Box(Column(*lines, gap=10), (16, 14), fill="container"), 10, "details")
        case pages.Sheet():
            yield from sheets.sheet_rows(window, system, block)
        case pages.Form():
            yield from forms.form_rows(window, system, block)
        case pages.Receipts():
            yield from forms.receipt_rows(window, system, block)
        case pages.Shelf():
            yield from shopping.shelf_rows(window, system, block)
        case pages.Product():
            yield from shopping.offer_rows(window, system, block)
        case pages.Basket():
            yield from shopping.basket_rows(window, system, block)
        case pages.Game():
            yield from games.game_rows(window, system, block)


def _banner(system: System, site: Site) -> Widget:
    def reply(accepted: bool) -> None:
        CONSENTS.insert(system.storage, [Consent(site.host, accepted)])

    reject = WebButton("Reject all", partial(reply, False), filled=False)
    accept = WebButton("Accept all", partial(reply, True))
    content = Column(
        Row(Icon("cookie", "primary"), Text("We use cookies", SUBTITLE), gap=8),
        Text(
            f"{site.name} would like to store cookies, to count visits and choose what to show you.", SMALL, wrap=True
        ),
        Row(reject.grow(), accept.grow(), gap=12),
        gap=12,
    )
    return Box(content, (20, 20), fill="container_high")


def render(window: Window, system: System, page: Page) -> Widget:
    site = web.SITES[host_of(page.url)]
    body: Widget = Scroll(
        *_masthead(window, system, site),
        *(row for block in page.blocks for row in _rows(window, system, block)),
        Gap(16).grow(),
        Box(Text(f"© 2023 {site.name}", CAPTION, "on_surface_variant", align=0.5), (16, 20), fill="container"),
        name="web",
    )
    if site.asks_consent and all(consent.host != site.host for consent in CONSENTS.load(system.storage)):
        body = Walled(body, _banner(system, site))
    return Themed(body, site.hue)
