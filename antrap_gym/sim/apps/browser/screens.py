"""Chrome's toolbar, menu and own pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from antrap_gym.devices.storage import Storage
from antrap_gym.observations import Element
from antrap_gym.sim.apps.browser import forms, library, records, sheets, web
from antrap_gym.sim.apps.browser.library import UNREADABLE, favicon
from antrap_gym.sim.apps.browser.pages import host_of, link_key
from antrap_gym.sim.apps.browser.records import BOOKMARKS, HISTORY, Bookmark
from antrap_gym.sim.apps.browser.render import render
from antrap_gym.sim.apps.browser.widgets import Rule
from antrap_gym.sim.apps.browser.window import ADDRESS, Entry, Tab, Window
from antrap_gym.sim.phone.app import App, Screen, System
from antrap_gym.ui import fonts
from antrap_gym.ui.basic import Box, Column, Gap, Icon, Row, Scroll, Text, grid
from antrap_gym.ui.controls import Button, IconButton
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.material import ListItem, Scaffold, heading
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.scene import Handler, Target
from antrap_gym.ui.theme import BODY, CAPTION, HEADLINE, SMALL, Style

_HINT = "Search or type web address"


@dataclass
class _Omnibox(Widget):
    """The address bar at rest. As in Chrome, a tap empties it for typing."""

    url: str
    on_tap: Handler
    HEIGHT = 48

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        with out.surface((x, y + 4, w, 40), "container_high", 20):
            out.icon("lock" if host_of(self.url) in web.SITES else "magnify", x + 20, y + 24, "on_surface_variant", 16)
            text = fonts.ellipsize(self.url or _HINT, SMALL, w - 48)
            out.text(text, x + 36, y + 24, SMALL, "on_surface" if self.url else "on_surface_variant")
        if bounds := out.visible((x, y, w, h)):
            out.scene.elements.append(Element(self.url, _HINT, bounds, True, True))
            out.scene.targets.append(Target(bounds, ADDRESS, self.on_tap))


@dataclass
class _TabCount(Widget):
    count: int
    on_tap: Handler
    WIDTH = HEIGHT = 48

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.fill((x + 13, y + 13, 22, 22), "on_surface_variant", 5, stroke=2)
        out.text(str(min(self.count, 99)), x + 24, y + 24, Style(12, 16, 700), "on_surface_variant", align=0.5)
        out.control((x, y, w, h), "Tabs", self.on_tap, text=str(self.count), description="Switch or close tabs")


@dataclass
class _Menu(Modal):
    rows: Sequence[Widget]
    dims = False

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        content = Scroll(*self.rows, name="dialog")
        rect = (x + w - 248, y + 4, 240, min(content.height(240) + 8, h - 8))
        with out.surface(rect, "container_high", 12, floating=True):
            content.place(out, *rect)


@dataclass(kw_only=True)
class Browser(Window):
    def build(self, system: System) -> Widget:
        if self.page != "web":
            return library.tabs(self, system) if self.page == "tabs" else library.listing(self, system)
        if self.editing:
            field = Box(TextField(self, ADDRESS, _HINT, kind="bare"), fill="container_high", radius=24)
            return Scaffold(Box(field, (8, 4)), Scroll(*self._suggestions(system)))
        bar = Row(
            IconButton("home_outline", "Home page", partial(self.go, system, web.NEW_TAB)),
            _Omnibox(self.url, partial(self.focus_on, ADDRESS)).grow(),
            _TabCount(len(self.tabs), partial(self.show, "tabs")),
            IconButton("dots_vertical", "More options", partial(self.open, "menu")),
        )
        page = self.shown(system)
        body = render(self, system, page) if page else self._failure() if self.url else self._start(system)
        return Scaffold(Column(Box(bar, (0, 4)), Rule()), body)

    def submit(self, system: System) -> None:
        if self.editing and (typed := self.fields.get(ADDRESS, "").strip()):
            self.go(system, web.address(typed))
        else:
            self.keyboard = False

    def _suggestions(self, system: System) -> list[Widget]:
        typed = self.fields.get(ADDRESS, "").strip()
        known = {page.url: page.title for table in (HISTORY, BOOKMARKS) for page in table.load(system.storage)}
        found = [(url, title) for url, title in known.items() if typed.lower() in f"{url} {title}".lower()][:5]
        return [
            ListItem(title, url, leading=favicon(url, 28), on_tap=partial(self.go, system, url))
            for url, title in [*([(web.address(typed), typed[:200])] if typed else ()), *found]
        ]

    def _start(self, system: System) -> Widget:
        def tile(host: str) -> Widget:
            content = Column(favicon(host, 52), Text(host.partition(".")[0].capitalize(), CAPTION, align=0.5), gap=8)
            return Box(content, (0, 8), on_tap=partial(self.go, system, host), description=host, key=link_key(host))

        first = records.edition(system.storage)
        tiles = [tile(web.LISTED[(first + 3 * n) % len(web.LISTED)].host) for n in range(4)]
        box = Row(Icon("magnify"), Text(_HINT, BODY, "on_surface_variant").grow(), gap=12)
        return Scroll(
            Gap(56),
            Icon("web", "primary", 88),
            Box(Box(box, (16, 16), fill="container_high", radius=28, on_tap=partial(self.focus_on, ADDRESS)), (16, 28)),
            heading("Shortcuts"),
            *grid(4, tiles, 8),
            name="web",
        )

    def _failure(self) -> Widget:
        if self.url.startswith(UNREADABLE):
            title, code = "This file can’t be shown", "ERR_NOT_IMPLEMENTED"
            why = "This browser does not run the HTML or scripts of files."
        else:
            title, code = "No internet", "ERR_INTERNET_DISCONNECTED"
            why = f"{host_of(self.url)} could not be reached."
        content = Column(
            Row(Icon("web_off", "outline", 64)),
            Text(title, HEADLINE),
            Text(why, BODY, "on_surface_variant", wrap=True),
            Text(code, CAPTION, "on_surface_variant"),
            Row(Button("Reload", self.reload, "filled", "Try again")),
            gap=16,
        )
        return Scroll(Box(content, (24, 72)), name="web")

    def _menu(self, system: System) -> Modal:
        page = self.shown(system)
        bookmark = next((mark for mark in BOOKMARKS.load(system.storage) if mark.url == self.url), None)

        def star() -> None:
            if bookmark:
                library.edit_bookmark(self, bookmark)
            elif self.url:
                BOOKMARKS.insert(system.storage, [Bookmark(page.title if page else self.url, self.url)])
                system.say("Bookmarked")

        def closing(act: Handler) -> Handler:
            return partial(self._closing, lambda _: act(), None)

        buttons = (
            IconButton("arrow_left", "Go back", closing(partial(self.step, -1))),
            IconButton("arrow_right", "Go forward", closing(partial(self.step, 1))),
            IconButton("star", "Edit bookmark", closing(star), "primary")
            if bookmark
            else IconButton("star_outline", "Bookmark this page", closing(star)),
            IconButton("refresh", "Reload", closing(self.reload)),
        )
        items: tuple[tuple[str, str, Handler], ...] = (
            ("New tab", "plus_box_outline", self.new_tab),
            ("History", "history", partial(self.show, "history")),
            ("Downloads", "download", partial(self.show, "downloads")),
            ("Bookmarks", "star", partial(self.show, "bookmarks")),
        )
        rows = (ListItem(label, leading=Icon(icon), on_tap=closing(act), key=label) for label, icon, act in items)
        return _Menu([Box(Row(*(button.grow() for button in buttons)), (0, 4)), Rule(), *rows])

    def modal(self, system: System) -> Modal | None:
        if self.dialog == "menu":
            return self._menu(system)
        if self.dialog == "again":
            return sheets.again_dialog(self, system)
        in_form = self.dialog in ("select", "date", "cancel")
        return forms.form_dialog(self, system) if in_form else library.library_dialog(self, system)


def _viewer(storage: Storage, path: str) -> Screen | None:
    return Browser(tabs=[Tab((Entry(url),))]) if (url := library.file_url(storage, path)) else None


APP = App(
    "Chrome",
    "com.android.chrome/com.google.android.apps.chrome.Main",
    "web",
    258,
    Browser,
    records.install,
    aliases=("Google Chrome", "browser"),
    viewer=_viewer,
)
