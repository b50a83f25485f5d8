"""What the solver reads in the tasks that explore, browse or follow clues, and how it gets there."""

from collections.abc import Callable, Sequence
from functools import partial

from antrap_gym.actions import Action
from antrap_gym.sim.apps.broccoli import screens as broccoli
from antrap_gym.sim.apps.browser import web
from antrap_gym.sim.apps.browser.moves import reading
from antrap_gym.sim.apps.browser.pages import B, Details, Paragraph, link_key
from antrap_gym.sim.apps.browser.sites.reference import WIKI, article, towns
from antrap_gym.sim.apps.settings.records import PATHS, SETTINGS, Path, Value
from antrap_gym.sim.apps.settings.skills import STORE as SYSTEM
from antrap_gym.sim.phone.settings import Setting, Toggle
from antrap_gym.sim.tasks.pilot import Pilot, Seen, StuckError
from antrap_gym.sim.tasks.shapes import Look
from antrap_gym.sim.tasks.store import R, Store
from antrap_gym.ui.dates import MONTHS


def first_stored(pilot: Pilot, store: Store[R], where: Callable[[R], bool] = lambda record: True) -> R:
    for record in filter(where, store.load(pilot.storage)):
        return record
    raise StuckError("the record to look at is gone")


def switches_of(page: Path) -> list[Toggle]:
    """The switches on one page of Settings, without its subpages."""
    return [s for s in SETTINGS.values() if isinstance(s, Toggle) and PATHS[s.key][:-1] == page]


def switch_rows(settings: Sequence[Setting]) -> list[Look]:
    """A `Look` at each setting's row, whatever its value."""
    return [Look(SYSTEM.app, partial(SYSTEM.show, record=Value(s.key, "")), PATHS[s.key][-1]) for s in settings]


class InSeason(Look):
    """A food's row in Broccoli's seasonal calendar, under a month's name or scrolled on from there."""

    def __init__(self, food: str, month: int) -> None:
        super().__init__(broccoli.APP, self._show, food)
        self.month = month

    def among(self, seen: Seen) -> bool:
        shown = ""
        for seen_screen in seen:
            shown = next((name for name in MONTHS if name in seen_screen.texts), shown)
            if shown == MONTHS[self.month - 1] and self.texts <= seen_screen.texts:
                return True
        return False

    def _show(self, pilot: Pilot) -> Action:
        if not isinstance(screen := pilot.screen, broccoli.Book) or screen.page != broccoli.SEASONS or screen.dialog:
            return pilot.tap(broccoli.SEASONS, "Open navigation drawer")
        if screen.month != self.month:
            return pilot.tap("Next month" if (self.month - screen.month) % 12 <= 6 else "Previous month")
        return Action("scroll", direction="down")


def block(edition: int, url: str, kind: type[B]) -> B:
    """The first block of a kind on a web page."""
    found = (page := web.find(edition, url)) and page.find(kind)
    assert found
    return found


def story(edition: int, url: str) -> Look:
    return reading(url, "paragraph", block(edition, url, Paragraph).text)


def town_list(edition: int) -> list[Look]:
    """A `Look` at each town on the encyclopedia's front page."""
    return [reading(WIKI, link_key(article(town.name)), town.name, "Town") for town in sorted(towns(edition))]


def town_figures(edition: int, name: str) -> Look:
    pairs = block(edition, article(name), Details).pairs
    return reading(article(name), "details", *(value for _, value in pairs))
