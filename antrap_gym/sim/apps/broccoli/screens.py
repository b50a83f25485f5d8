"""Broccoli's cards with their drawer and search, and the seasonal calendar."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from antrap_gym.data import table
from antrap_gym.devices.storage import NOW
from antrap_gym.sim.apps.broccoli import records
from antrap_gym.sim.apps.broccoli.recipe import Editor, Page, look, toolbar
from antrap_gym.sim.apps.broccoli.records import Recipe
from antrap_gym.sim.phone.app import App, ListScreen, System
from antrap_gym.ui.basic import Box, Column, Gap, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import Fab, IconButton
from antrap_gym.ui.dates import MONTHS
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.material import FAB_CLEARANCE, AppBar, ListItem, Scaffold, empty_state
from antrap_gym.ui.modals import Drawer, Modal
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import HEADLINE, SMALL, SUBTITLE, TITLE

ALL, FAVORITES, SEASONS = "All recipes", "Favorites", "Seasonal calendar"
SEARCH_HINT = "Search recipes"
_PAGES = {ALL: "book_open_variant", FAVORITES: "heart", SEASONS: "calendar_month"}
_ORDERS: dict[str, Callable[[Recipe], int | str]] = {
    "Title": lambda recipe: recipe.title.casefold(),
    "Newest first": lambda recipe: -recipe.id,
    "Favorites first": lambda recipe: not recipe.favorite,
}


def row_key(recipe_id: int) -> str:
    return f"recipe {recipe_id}"


@dataclass
class _Card(Widget):
    recipe: Recipe
    on_tap: Handler
    key: str = ""
    HEIGHT = 80

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        recipe, (icon, fill, ink) = self.recipe, look(self.recipe)
        out.control(card := (x + 10, y + 4, w - 20, h - 8), self.key, self.on_tap)
        with out.surface(card, "container", 12):
            out.fill((x + 16, y + 10, 60, 60), fill, 8)
            out.icon(icon, x + 46, y + 40, ink, 32, on=fill)
            out.label(recipe.title, x + 88, y + (17 if recipe.description else 28), w - 138, SUBTITLE, "on_surface")
            out.label(recipe.description, x + 88, y + 43, w - 106, SMALL, "on_surface_variant")
            if recipe.favorite:
                out.icon("heart", x + w - 32, y + 28, "error", 20)
                out.control((x + w - 44, y + 16, 24, 24), "", None, description="Favorite")


@dataclass(kw_only=True)
class Book(ListScreen[int]):
    """As in the real app, cards cannot be selected: a recipe is deleted from its own page."""

    page: str = ALL
    order: str = "Title"
    month: int = NOW.month

    status_bar = "brand"

    def leave(self, system: System) -> None:
        if self.page == ALL:
            system.pop()
        else:
            self._turn_to(ALL)

    def end_search(self) -> None:
        super().end_search()
        self.scrolled.clear()

    def _turn_to(self, page: str) -> None:
        self.page = page
        self.close()
        self.end_search()

    def build(self, system: System) -> Widget:
        menu = IconButton("menu", "Open navigation drawer", partial(self.open, "drawer"))
        if self.page == SEASONS:
            return Scaffold(toolbar(menu, SEASONS), self._seasons())
        cards = [
            _Card(recipe, partial(self._show, system, recipe.id), row_key(recipe.id))
            for recipe in sorted(records.TABLE.load(system.storage), key=_ORDERS[self.order])
            if (recipe.favorite or self.page == ALL) and self.matches(*recipe.searched)
        ]
        body = Scroll(Gap(4), *cards, Gap(FAB_CLEARANCE)) if cards else empty_state("pot_steam", "No recipes")
        if self.searching:
            field = Box(TextField(self, "search", SEARCH_HINT, kind="bare"), fill="surface", radius=24)
            return Scaffold(AppBar(self.up(system), Box(field, (8, 8)), fill="brand"), body)
        search = IconButton("magnify", "Search", self.search)
        sort = IconButton("sort", "Sort", partial(self.open, "sort"))
        add = Fab("plus", "New recipe", lambda: system.push(Editor()), "brand", "on_brand", 28)
        return Scaffold(toolbar(menu, self.page, search, sort), body, fab=add)

    def _show(self, system: System, recipe_id: int) -> None:
        system.push(Page(record_id=recipe_id))

    def _seasons(self) -> Widget:
        def turn(months: int) -> None:
            self.month = (self.month + months - 1) % 12 + 1

        def find(food: str) -> None:
            self._turn_to(ALL)
            self.searching, self.fields["search"] = True, food

        header = Row(
            IconButton("chevron_left", "Previous month", partial(turn, -1)),
            Text(MONTHS[self.month - 1], TITLE, align=0.5).grow(),
            IconButton("chevron_right", "Next month", partial(turn, 1)),
        )
        rows = (
            ListItem(
                food.capitalize(),
                f"{MONTHS[first - 1]} to {MONTHS[last - 1]}",
                leading=Icon("sprout", "primary"),
                on_tap=partial(find, food),
            )
            for food, (first, last) in table(__package__)["seasons"].items()
            if (self.month - first) % 12 <= (last - first) % 12
        )
        return Scroll(Box(header, (8, 8)), *rows)

    def modal(self, system: System) -> Modal:
        if self.dialog == "sort":
            return self.choose("Sort by", list(_ORDERS), self.order, partial(self.set_listing, "order"))
        rows = (
            ListItem(
                page, leading=Icon(icon), on_tap=partial(self._turn_to, page), highlight=page == self.page, key=page
            )
            for page, icon in _PAGES.items()
        )
        title = Box(Row(Icon("tree", "primary", 40), Text("Broccoli", HEADLINE), gap=12), (16, 28))
        return Drawer(Column(title, *rows))


APP = App(
    "Broccoli",
    "com.flauschcode.broccoli/com.flauschcode.broccoli.MainActivity",
    "pot_steam",
    140,
    Book,
    records.TABLE.install,
    aliases=("Broccoli recipe app", "Broccoli app"),
)
