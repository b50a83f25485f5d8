"""Recipes, in the real app's database and table."""

import re
from dataclasses import dataclass
from functools import cached_property

from antrap_gym.sim.phone.tables import Cells, Table

DATABASE = "/data/data/com.flauschcode.broccoli/databases/broccoli"
TEXTS = ("title", "description", "source", "servings", "time", "ingredients", "directions")
"""The fields that are typed, in the order of the form."""


@dataclass(frozen=True)
class Recipe:
    title: str
    description: str = ""
    source: str = ""
    servings: str = ""
    time: str = ""
    ingredients: str = ""
    directions: str = ""
    favorite: bool = False
    id: int = 0
    """Given by the database."""

    @property
    def typed(self) -> dict[str, str]:
        return {name: getattr(self, name) for name in TEXTS}

    @property
    def searched(self) -> tuple[str, ...]:
        """As in the real app, a search does not look at the directions."""
        return self.title, self.description, self.source, self.ingredients

    @cached_property
    def essence(self) -> tuple[str | bool, ...]:
        """Ingredients are the same whether commas or line breaks divide them."""
        listed = ", ".join(lines(self.ingredients.replace(",", "\n")))
        return *(" ".join(text.split()) for text in (self.typed | {"ingredients": listed}).values()), self.favorite


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def scaled(ingredients: str, factor: float) -> str:
    """With the amount at the start of each line multiplied."""
    amount = r"^[0-9]{1,5}(\.[0-9]{1,3})?(?![0-9/.,])"
    return re.sub(amount, lambda match: f"{float(match[0]) * factor:g}", ingredients, flags=re.MULTILINE)


_COLUMNS = {name: name for name in TEXTS} | {"time": "preparationTime"}


def _recipe(row: Cells) -> Recipe:
    texts = {name: row[column] or "" for name, column in _COLUMNS.items()}
    return Recipe(**texts, favorite=bool(row["favorite"]), id=row["recipeId"])


def _cells(recipe: Recipe) -> Cells:
    texts = {_COLUMNS[name]: text for name, text in recipe.typed.items()}
    return {**texts, "imageName": "", "favorite": int(recipe.favorite)}


TABLE = Table(
    DATABASE,
    "recipes",
    "recipeId INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, title TEXT, imageName TEXT, description TEXT, servings TEXT,"
    " preparationTime TEXT, source TEXT, ingredients TEXT, directions TEXT, favorite INTEGER NOT NULL",
    _recipe,
    _cells,
    order="title COLLATE NOCASE, recipeId",
)
