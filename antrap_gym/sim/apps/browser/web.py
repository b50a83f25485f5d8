"""Finding the page at an address."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from antrap_gym.sim.apps.browser.pages import Block, Card, Heading, Page, Paragraph, Site, host_of
from antrap_gym.sim.apps.browser.sites import arcade, reference, services, shop

NEW_TAB = ""
NOT_FOUND = "Page not found"
LISTED = (shop.SITE, *services.SITES, *reference.SITES)
"""The sites that a search finds."""
_SEARCH = Site("search.example.com", "Search", "magnify", 255, lambda edition: (), masthead="plain")
SITES = {site.host: site for site in (*LISTED, arcade.SITE, _SEARCH)}
_QUERY = f"{_SEARCH.host}/?q="
_REDIRECT = re.compile(rb'<meta http-equiv="refresh" content="0; url=([^"]+)">')


def address(typed: str) -> str:
    """Where the address bar leads: to a search, unless the text looks like an address."""
    text = " ".join(typed.lower().split())[:200]
    url = re.sub(r"^(?:https?://)?(?:www\.)?", "", text)
    if url.startswith(_QUERY):
        return url
    return re.sub(r"/*(?:[?#].*)?$", "", url, count=1) if re.fullmatch(r"[\w-]+\.\S+", url) else _QUERY + text


def shortcut(url: str) -> bytes:
    """An HTML file that leads to an address."""
    return f'<!DOCTYPE html>\n<meta http-equiv="refresh" content="0; url=https://{url}">\n'.encode()


def target(html: bytes) -> str:
    """Where such a file leads; empty for any other HTML, which we cannot show."""
    return address(found[1].decode(errors="replace")) if (found := _REDIRECT.search(html[:500])) else ""


@lru_cache(maxsize=128)
def _pages(site: Site, edition: int) -> Mapping[str, Page]:
    return {page.url: page for page in site.pages(edition)}


def find(edition: int, url: str) -> Page | None:
    site = SITES.get(host_of(url))
    return _pages(site, edition).get(url) if site else None


def _results(edition: int, query: str) -> Iterator[Card]:
    for site in LISTED:
        for page in _pages(site, edition).values():
            text = f"{page.title} {page.url} {site.name}".lower()
            if query and all(word in text for word in query.split()):
                yield Card(page.title, page.url, page.url, site.icon)


@lru_cache(maxsize=64)
def fetch(edition: int, url: str) -> Page | None:
    """What the site answers; None if there is no such site."""
    if host_of(url) == _SEARCH.host:
        query = url.partition("?q=")[2]
        cards = sorted(_results(edition, query), key=lambda card: len(card.url))[:10]
        blocks: Sequence[Block] = cards or [Paragraph("Nothing was found. Type other words in the address bar.")]
        return Page(url, f"{query} - Search", (Heading(f'Results for "{query}"'), *blocks))
    if host_of(url) not in SITES:
        return None
    return find(edition, url) or Page(url, NOT_FOUND, (Heading(NOT_FOUND), Paragraph(f"There is nothing at {url}")))
