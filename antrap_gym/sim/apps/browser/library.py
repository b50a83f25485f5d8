"""The browser's own lists: tabs, bookmarks, history and downloads."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from antrap_gym.devices.storage import NOW, Storage
from antrap_gym.sim.apps.browser import records, web
from antrap_gym.sim.apps.browser.pages import host_of, link_key
from antrap_gym.sim.apps.browser.records import BOOKMARKS, CONSENTS, HISTORY, Visit
from antrap_gym.sim.apps.browser.window import Window
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.app import System
from antrap_gym.ui.basic import Badge, Box, Column, Gap, Icon, Row, Scroll, Text, Tiles
from antrap_gym.ui.controls import Button, IconButton
from antrap_gym.ui.dates import clock_time, moment_of, short_date
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold, empty_state, heading
from antrap_gym.ui.modals import Modal, dialog
from antrap_gym.ui.theme import CAPTION, LABEL, SMALL, tone

UNREADABLE = "file:"
"""How the address of an HTML file starts, if it does not lead to one of our pages."""


def favicon(url: str, size: float = 40) -> Widget:
    if site := web.SITES.get(host_of(url)):
        return Badge(tone(0.92, 0.05, site.hue), tone(0.45, 0.12, site.hue), icon=site.icon, size=size)
    return Badge("container_highest", "on_surface_variant", icon="earth", size=size)


def file_url(storage: Storage, path: str) -> str:
    """The address at which a file of shared storage opens; empty unless it is HTML."""
    path = files.absolute(path)
    if not path.lower().endswith((".html", ".htm")) or not (info := storage.stat(path)) or info.is_folder:
        return ""
    return web.target(storage.read(path)) or f"{UNREADABLE}//{path}"


def visit_line(visit: Visit) -> str:
    return f"{clock_time(moment_of(visit.at))} · {host_of(visit.url)}"


def tabs(window: Window, system: System) -> Widget:
    def card(number: int, url: str) -> Widget:
        page, front = web.fetch(records.edition(system.storage), url), number == window.current
        title, ink = page.title if page else url or "New tab", "on_primary" if front else "on_surface"
        close = IconButton("close", f"Close {title} tab", partial(window.close_tab, number), ink)
        face = Column(favicon(url, 56), Text(host_of(url), CAPTION, align=0.5), gap=12)
        content = Column(
            Row(Gap(8), Text(title, LABEL, ink).grow(), close), Box(face, (4, 44), fill="surface", radius=8)
        )
        fill = "primary" if front else "container_highest"
        return Box(content, (4, 4), fill=fill, radius=12, on_tap=partial(window.switch, number), checked=front)

    bar = AppBar(window.up(system), "Tabs", IconButton("plus_box", "New tab", window.new_tab, "primary"))
    return Scaffold(bar, Scroll(Tiles(2, [card(n, tab.entry.url) for n, tab in enumerate(window.tabs)], 12)))


def _bookmarks(window: Window, system: System) -> Iterator[Widget]:
    for mark in BOOKMARKS.load(system.storage):
        if window.matches(mark.title, mark.url):
            ask = partial(edit_bookmark, window, mark)
            edit = IconButton("dots_vertical", f"Options for {mark.title}", ask, key=f"bookmark {mark.id}")
            visit = partial(window.go, system, mark.url)
            icon, key = favicon(mark.url), link_key(mark.url)
            yield ListItem(mark.title, mark.url, leading=icon, trailing=edit, on_tap=visit, on_hold=ask, key=key)


def edit_bookmark(window: Window, bookmark: records.Bookmark) -> None:
    window.ask("bookmark", bookmark.id)
    window.fields["name"] = bookmark.title


def _history(window: Window, system: System) -> Iterator[Widget]:
    visits = [visit for visit in HISTORY.load(system.storage) if window.matches(visit.title, visit.url)]
    if visits and not window.searching:
        yield Box(Row(Button("Clear browsing data…", partial(window.open, "clear"))), (4, 0))
    for day, group in groupby(visits[:100], lambda visit: visit.day):
        yield heading("Today - " * (day == NOW.date()) + short_date(day))
        for visit in group:
            remove = IconButton("close", f"Remove {visit.title}", partial(HISTORY.delete, system.storage, [visit.id]))
            go = partial(window.go, system, visit.url)
            icon, key = favicon(visit.url), link_key(visit.url)
            row = ListItem(visit.title, visit_line(visit), leading=icon, trailing=remove, on_tap=go, key=key)
            yield Box(row, key=f"visit {visit.id}")


def _downloads(window: Window, system: System) -> Iterator[Widget]:
    def open_file(path: str) -> None:
        if url := file_url(system.storage, path):
            window.new_tab(url)
        else:
            system.view(path)

    for file in sorted(records.downloads(system.storage), key=lambda file: -file.modified):
        if file.data is not None and window.matches(file.name):
            delete = partial(window.ask, "delete", file.path)
            yield ListItem(
                file.name,
                f"{len(file.data):,} B · {short_date(moment_of(file.modified).date())}",
                leading=Icon("web" if file.name.endswith(".html") else "file_document_outline", size=32),
                trailing=IconButton("delete_outline", f"Delete {file.name}", delete, key=f"delete {file.path}"),
                on_tap=partial(open_file, file.path),
                key=f"file {file.path}",
            )


_LISTS = {
    "bookmarks": (_bookmarks, "star_outline"),
    "history": (_history, "history"),
    "downloads": (_downloads, "download"),
}


def listing(window: Window, system: System) -> Widget:
    make, icon = _LISTS[window.page]
    rows = list(make(window, system))
    search = IconButton("magnify", "Search", window.search)
    close = IconButton("close", "Close", partial(window.show, "web"))
    bar = AppBar(None, window.page.capitalize(), search, close)
    body = Scroll(*rows) if rows else empty_state(icon, "Nothing here")
    return Scaffold(window.search_bar(system, f"Search {window.page}") if window.searching else bar, body)


def _bookmark_dialog(window: Window, system: System) -> Modal | None:
    if not (bookmark := BOOKMARKS.find(system.storage, int(window.subject))):
        return None

    def save() -> None:
        title = window.fields.get("name", "").strip()
        window.fault = "" if title else "Enter a name"
        if title:
            BOOKMARKS.save(system.storage, [replace(bookmark, title=title)])
            window.close()

    def delete() -> None:
        BOOKMARKS.delete(system.storage, [bookmark.id])
        window.close()
        system.say("Bookmark deleted")

    rows = [TextField(window, "name", "Name", error=window.fault), Text(bookmark.url, SMALL, "on_surface_variant")]
    return dialog("Edit bookmark", rows, Button("Delete", delete), Button("Cancel", window.close), Button("Save", save))


def library_dialog(window: Window, system: System) -> Modal | None:
    def clear() -> None:
        HISTORY.plant(system.storage, [])
        CONSENTS.plant(system.storage, [])

    if window.dialog == "bookmark":
        return _bookmark_dialog(window, system)
    if window.dialog == "clear":
        return window.confirm("Clear browsing data?", "All history and cookies will be removed.", "Clear data", clear)
    delete = partial(system.storage.remove, files.absolute(window.subject))
    return window.confirm("Delete this file?", posixpath.basename(window.subject), "Delete", delete)
