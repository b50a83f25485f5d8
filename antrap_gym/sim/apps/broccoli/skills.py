"""How the solver works Broccoli, and what it can be asked to read there."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from antrap_gym.actions import Action
from antrap_gym.sim.apps.broccoli import records
from antrap_gym.sim.apps.broccoli.recipe import Editor, Page, page_texts
from antrap_gym.sim.apps.broccoli.records import Recipe
from antrap_gym.sim.apps.broccoli.screens import ALL, APP, FAVORITES, SEARCH_HINT, Book, row_key
from antrap_gym.sim.tasks.pilot import BACK, Pilot, Seen, StuckError
from antrap_gym.sim.tasks.shapes import Fact, Look
from antrap_gym.sim.tasks.store import ListStore


def _discard(pilot: Pilot) -> Action | None:
    return pilot.tap("confirm") if pilot.screen.dialog == "discard" else None


class Recipes(ListStore[Recipe]):
    app, page, form = APP, Page, Editor
    to_add, to_delete = ("New recipe",), ("confirm", "Delete", "More options")
    load = staticmethod(records.TABLE.load)
    plant = staticmethod(records.TABLE.plant)
    row_key = staticmethod(row_key)

    def related(self, stored: Recipe, wanted: Recipe) -> bool:
        return stored.title == wanted.title or replace(stored, title=wanted.title).essence == wanted.essence

    def recalls(self, pilot: Pilot, record: Recipe) -> bool:
        """Wherever the title stands, the heart does too."""
        return any(record.title in seen_screen.texts for seen_screen in pilot.seen)

    def show(self, pilot: Pilot, record: Recipe) -> Action:
        return _discard(pilot) or super().show(pilot, record)

    def add(self, pilot: Pilot, record: Recipe) -> Action:
        is_of_another = isinstance(pilot.screen, Editor) and pilot.screen.record_id
        return (_discard(pilot) if is_of_another else None) or super().add(pilot, record)

    def edit(self, pilot: Pilot, stored: Recipe, wanted: Recipe) -> Action:
        if replace(stored, favorite=wanted.favorite).essence != wanted.essence:
            return super().edit(pilot, stored, wanted)
        there = isinstance(pilot.screen, Page) and pilot.screen.record_id == stored.id
        return pilot.tap("favorite") if there else self.show(pilot, stored)

    def complete(self, pilot: Pilot, form: Editor, wanted: Recipe) -> Action:
        return BACK if form.dialog else pilot.fill_all(wanted.typed.items()) or pilot.tap("Save")


STORE = Recipes()


def cards(recipes: Sequence[Recipe]) -> list[Look]:
    """Every card of the list, from the top."""
    return [Fact(STORE, r, r.title, r.description) for r in sorted(recipes, key=lambda r: r.title.casefold())]


def contents(recipe: Recipe) -> Look:
    return Fact(STORE, recipe, *page_texts(recipe))


def pages(recipes: Sequence[Recipe]) -> list[Look]:
    """The page of each, in the order of the list."""
    return [contents(recipe) for recipe in sorted(recipes, key=lambda recipe: recipe.title.casefold())]


def search_results(recipes: Sequence[Recipe], word: str) -> list[Look]:
    """A search for a word in lower case, and the page of each recipe that it finds."""

    def reach(pilot: Pilot) -> Action:
        if not isinstance(screen := pilot.screen, Book) or screen.page != ALL:
            return _discard(pilot) or BACK
        # A search that differs only in white space is ended and made again.
        return (pilot.fill("search", word) or BACK) if screen.searching else pilot.tap("Search")

    found = [recipe for recipe in recipes if any(word in text.casefold() for text in recipe.searched)]
    return [Look(APP, reach, word, SEARCH_HINT), *pages(found)]


def _to_favorites(pilot: Pilot) -> Action:
    return _discard(pilot) or pilot.tap(FAVORITES, "Open navigation drawer")


def favorites(recipes: Sequence[Recipe]) -> list[Look]:
    """The list of favourites, and the page of each."""
    return [Look(APP, _to_favorites, FAVORITES, "New recipe"), *pages([r for r in recipes if r.favorite])]


class SecondCopy(Look):
    """The page of a recipe's exact copy. It looks like that of the first, so it counts once it was opened again."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(APP, self._show, *page_texts(recipe))
        self.recipe = recipe

    def among(self, seen: Seen) -> bool:
        return sum(shown for shown, _ in groupby(self.texts <= seen_screen.texts for seen_screen in seen)) > 1

    def _show(self, pilot: Pilot) -> Action:
        if not (copies := [r for r in STORE.load(pilot.storage) if r.essence == self.recipe.essence]):
            raise StuckError("both copies were changed before they were compared")
        return STORE.show(pilot, copies[-1])
