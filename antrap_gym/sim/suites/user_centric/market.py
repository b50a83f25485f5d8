"""App Market: a catalogue of invented apps with a wishlist. The tasks that need it install it."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from random import Random
from typing import Any

from antrap_gym.actions import Action
from antrap_gym.data import table
from antrap_gym.sim.phone.app import App, RecordScreen, Screen, System
from antrap_gym.sim.phone.tables import Table
from antrap_gym.sim.tasks.pilot import Pilot
from antrap_gym.sim.tasks.shapes import Fact, Look
from antrap_gym.sim.tasks.store import Store
from antrap_gym.ui.basic import Badge, Box, Column, Divider, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import Button
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold, empty_state, properties, tab_bar
from antrap_gym.ui.theme import HEADLINE, SMALL

_PER_CATEGORY = 6


def words() -> Any:
    return table(__package__, "market.yaml")


@dataclass(frozen=True)
class Listing:
    name: str
    category: str
    developer: str
    rating: int
    """In tenths of a star."""
    megabytes: int
    released: int
    permissions: str
    ads: bool
    wished: bool = False
    id: int = 0

    @property
    def essence(self) -> tuple[object, ...]:
        return tuple(_cells(self).values())

    @property
    def byline(self) -> str:
        return f"{self.developer} · {self.rating / 10} stars"

    @property
    def details(self) -> dict[str, str]:
        return {
            "Download size": f"{self.megabytes} MB",
            "Released": str(self.released),
            "Permissions": self.permissions,
            "Advertising": "Contains ads" if self.ads else "No ads",
        }


def _cells(listing: Listing) -> dict[str, Any]:
    return {name: value for name, value in vars(listing).items() if name != "id"}


TABLE: Table[Listing] = Table(
    "/data/data/org.example.market/databases/market.db",
    "listings",
    "id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, category TEXT, developer TEXT, rating INTEGER,"
    " megabytes INTEGER, released INTEGER, permissions TEXT, ads INTEGER, wished INTEGER",
    lambda row: Listing(**{**row, "ads": bool(row["ads"]), "wished": bool(row["wished"])}),
    _cells,
    order="name",
)


def draw_listings(rng: Random) -> list[Listing]:
    """Random listings, in the order shown. No two have the same name or size."""
    categories = [category for category in words()["categories"] for _ in range(_PER_CATEGORY)]
    names = rng.sample([" ".join(parts) for parts in product(words()["first"], words()["second"])], len(categories))
    drawn = [
        Listing(
            name,
            category,
            rng.choice(words()["developers"]),
            rng.randint(28, 49),
            size,
            rng.randint(2014, 2023),
            ", ".join(sorted(rng.sample(list(words()["permissions"]), rng.randint(1, 3)))),
            rng.random() < 0.5,
        )
        for name, category, size in zip(names, categories, rng.sample(range(8, 160), len(names)), strict=True)
    ]
    return sorted(drawn, key=lambda listing: (categories.index(listing.category), listing.name))


def _icon(listing: Listing, size: float) -> Widget:
    return Badge("primary_container", "on_primary_container", letter=listing.name[0], size=size)


@dataclass(kw_only=True)
class ListingPage(RecordScreen):
    def build(self, system: System) -> Widget:
        bar = AppBar(self.up(system), "About this app")
        if not (listing := TABLE.find(system.storage, self.record_id)):
            return Scaffold(bar, empty_state("store", "It is no longer offered"))
        toggle = partial(TABLE.save, system.storage, [replace(listing, wished=not listing.wished)])
        about = Column(Text(listing.name, HEADLINE), Text(listing.byline, SMALL, "on_surface_variant"))
        wish = Button("Remove from wishlist" if listing.wished else "Add to wishlist", toggle, "tonal", "wish")
        return Scaffold(
            bar,
            Scroll(
                Box(Row(_icon(listing, 64), about.grow(), gap=16), (20, 12)),
                Box(Row(wish), (20, 4)),
                *properties({"Category": listing.category}, (20, 8)),
                Box(Column(*properties(listing.details, (20, 8))), key="details"),
            ),
        )


@dataclass(kw_only=True)
class Shelves(Screen):
    page: str = "Finance"

    def build(self, system: System) -> Widget:
        rows = (
            ListItem(
                listing.name,
                listing.byline,
                leading=_icon(listing, 44),
                trailing=Icon("bookmark", "primary") if listing.wished else None,
                on_tap=partial(system.push, ListingPage(record_id=listing.id)),
                key=f"listing {listing.id}",
            )
            for listing in TABLE.load(system.storage)
            if listing.category == self.page
        )
        tabs = tab_bar(list(words()["categories"]), self.page, partial(setattr, self, "page"))
        return Scaffold(Column(AppBar(None, "App Market"), tabs, Divider()), Scroll(*rows, name=self.page))


class Listings(Store[Listing]):
    app = App("App Market", "org.example.market/.Main", "store", 175, Shelves, TABLE.install)
    portable = False
    load = staticmethod(TABLE.load)
    plant = staticmethod(TABLE.plant)

    def related(self, stored: Listing, wanted: Listing) -> bool:
        return stored.name == wanted.name

    def _on_page(self, pilot: Pilot, listing: Listing, key: str) -> Action:
        if isinstance(pilot.screen, ListingPage) and pilot.screen.record_id == listing.id:
            return pilot.tap(key)
        return pilot.tap(f"listing {listing.id}", listing.category)

    def show(self, pilot: Pilot, record: Listing) -> Action:
        return self._on_page(pilot, record, "details")

    def edit(self, pilot: Pilot, stored: Listing, wanted: Listing) -> Action:
        return self._on_page(pilot, stored, "wish")


STORE = Listings()


def row(listing: Listing) -> Look:
    return Fact(STORE, listing, listing.name, listing.byline)


def page(listing: Listing) -> Look:
    return Fact(STORE, listing, *listing.details.values())
