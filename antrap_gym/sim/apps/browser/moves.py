"""How the solver gets about the web, and what it must see there."""

from collections.abc import Iterable
from typing import cast

from antrap_gym.actions import Action
from antrap_gym.sim.apps.browser import records, sheets, web
from antrap_gym.sim.apps.browser.pages import Page, Sheet, host_of, link_key
from antrap_gym.sim.apps.browser.screens import APP
from antrap_gym.sim.apps.browser.sites import arcade
from antrap_gym.sim.apps.browser.window import ADDRESS, Window
from antrap_gym.sim.tasks.pilot import BACK, Pilot, StuckError
from antrap_gym.sim.tasks.shapes import Look


def window_of(pilot: Pilot) -> Window:
    return cast(Window, pilot.screen)


def page_at(pilot: Pilot, url: str) -> Page:
    if not (page := web.find(records.edition(pilot.storage), url)):
        raise StuckError(f"there is no page at {url}")
    return page


def is_at(pilot: Pilot, url: str) -> bool:
    window = window_of(pilot)
    return window.page == "web" and window.url == url and not window.editing


def from_menu(pilot: Pilot, item: str) -> Action:
    return pilot.tap(item, "More options")


def open_list(pilot: Pilot, page: str) -> Action | None:
    """Get to the whole of the bookmarks, history or downloads."""
    window = window_of(pilot)
    if window.page != page:
        return from_menu(pilot, page.capitalize())
    return BACK if window.searching else None


def _open_shortcut(pilot: Pilot, url: str) -> Action:
    for file in records.downloads(pilot.storage):
        if file.name.endswith(".html") and file.data == web.shortcut(url):
            return open_list(pilot, "downloads") or pilot.tap(f"file {file.path}")
    raise StuckError("the file that leads to the game is gone")


def visit(pilot: Pilot, url: str) -> Action | None:
    """Get to a page by the links that lead there, having typed at most the site's address."""
    window, host = window_of(pilot), host_of(url)
    if host_of(window.url) == host and pilot.offers("Reject all"):
        return pilot.tap("Reject all")
    if is_at(pilot, url):
        return None
    if host == arcade.HOST:
        return _open_shortcut(pilot, url)
    step = url
    while step and not pilot.offers(link_key(step)):
        step = page_at(pilot, step).parent or (host if step != host else "")
    if step:
        return pilot.tap(link_key(step))
    return pilot.fill(ADDRESS, host) or Action("keyboard_enter")


def turn_to(pilot: Pilot, url: str, sheet: Sheet, row: tuple[str, ...]) -> Action | None:
    """Get to the page of a table that has this row, however it is sorted."""
    if action := visit(pilot, url):
        return action
    page = sheets.ordered(window_of(pilot), sheet).index(row) // sheet.page_size
    return None if page == window_of(pilot).number("page") else pilot.tap(f"page {page}")


def reading(url: str, key: str, *texts: str) -> Look:
    """Texts in the part of a page that has this key: "paragraph", "details", a link's or a field's."""
    return Look(APP, lambda pilot: visit(pilot, url) or pilot.tap(key), *texts)


def table_rows(url: str, sheet: Sheet, rows: Iterable[tuple[str, ...]] = ()) -> list[Look]:
    """These rows of a table, or else all."""

    def look(row: tuple[str, ...]) -> Look:
        return Look(APP, lambda pilot: turn_to(pilot, url, sheet, row) or pilot.tap(f"row {row[0]}"), *row)

    return [look(row) for row in rows or sheet.rows]
