"""The browser's state: its tabs, each with the pages that it has been through."""

from dataclasses import dataclass, field
from typing import NamedTuple

from antrap_gym.devices.storage import NOW_SECONDS
from antrap_gym.sim.apps.browser import records, web
from antrap_gym.sim.apps.browser.pages import Page
from antrap_gym.sim.apps.browser.records import HISTORY, Visit
from antrap_gym.sim.phone.app import ListScreen, System
from antrap_gym.ui.canvas import Stroke

ADDRESS = "address"


class Entry(NamedTuple):
    """A page as it was left."""

    url: str = web.NEW_TAB
    fields: tuple[tuple[str, str], ...] = ()
    strokes: tuple[Stroke, ...] = ()
    offset: float = 0


class Tab(NamedTuple):
    entries: tuple[Entry, ...] = (Entry(),)
    at: int = 0

    @property
    def entry(self) -> Entry:
        return self.entries[self.at]


@dataclass(kw_only=True)
class Window(ListScreen[int]):
    """The web page in front keeps its state in `fields`: a form's under its labels, the rest under names with "#"."""

    page: str = "web"
    """Or "tabs", "bookmarks", "history" or "downloads"."""
    tabs: list[Tab] = field(default_factory=lambda: [Tab()])
    current: int = 0
    strokes: tuple[Stroke, ...] = ()
    subject: str = ""
    """What the open dialog is about."""

    @property
    def tab(self) -> Tab:
        return self.tabs[self.current]

    @property
    def variant(self) -> str:
        """Each site's front page, and one page of each of its sections."""
        host, _, path = self.url.partition("?")[0].partition("/")
        if self.page == "web" and not self.dialog:
            return f"web {host} {path.rpartition('/')[0] or bool(path)}"
        return self.page

    @property
    def url(self) -> str:
        return self.tab.entry.url

    @property
    def editing(self) -> bool:
        return self.focus == ADDRESS

    def shown(self, system: System) -> Page | None:
        return web.fetch(records.edition(system.storage), self.url)

    def number(self, name: str) -> int:
        return int(self.fields.get(f"#{name}", 0))

    def set_number(self, name: str, value: int) -> None:
        self.fields[f"#{name}"] = str(value)

    def ask(self, name: str, subject: object) -> None:
        self.open(name)
        self.subject = str(subject)

    def show(self, page: str) -> None:
        self.page = page
        self.scrolled.pop("list", None)
        self.end_search()
        self.fields.pop(ADDRESS, None)

    def _turn(self, current: int, tab: Tab | None = None, at: int | None = None) -> None:
        """Put the page in front away, and bring out another: of a new tab if one is given."""
        self.show("web")
        entries = list(self.tab.entries)
        entries[self.tab.at] = Entry(self.url, tuple(self.fields.items()), self.strokes, self.scrolled.get("web", 0))
        self.tabs[self.current] = Tab(tuple(entries), self.tab.at if at is None else at)
        self.tabs += [tab] if tab else []
        self.current = current
        self._bring_out()

    def _bring_out(self) -> None:
        _, fields, self.strokes, self.scrolled["web"] = self.tab.entry
        self.fields = dict(fields)

    def go(self, system: System, url: str) -> None:
        if url == self.url:
            self.reload()
        else:
            self.tabs[self.current] = Tab((*self.tab.entries[: self.tab.at + 1], Entry(url)), self.tab.at)
            self.step(1)
        if page := self.shown(system):
            today = [visit.id for visit in HISTORY.load(system.storage) if (visit.url, visit.at) == (url, NOW_SECONDS)]
            if today:
                HISTORY.delete(system.storage, today)
            HISTORY.insert(system.storage, [Visit(page.title, url)])

    def step(self, by: int) -> None:
        if 0 <= self.tab.at + by < len(self.tab.entries):
            self._turn(self.current, at=self.tab.at + by)

    def reload(self) -> None:
        self.show("web")
        self.fields, self.strokes, self.scrolled["web"] = {}, (), 0

    def switch(self, number: int) -> None:
        self._turn(number)

    def new_tab(self, url: str = web.NEW_TAB) -> None:
        self._turn(len(self.tabs), Tab((Entry(url),)))

    def close_tab(self, number: int) -> None:
        was_in_front = number == self.current
        del self.tabs[number]
        self.tabs = self.tabs or [Tab()]
        self.current = max(self.current - (number <= self.current), 0)
        if was_in_front:
            self._bring_out()

    def leave(self, system: System) -> None:
        if self.page != "web" or self.editing:
            self.show("web")
        elif self.tab.at:
            self.step(-1)
        elif self.current:
            self.close_tab(self.current)
        else:
            system.pop()
