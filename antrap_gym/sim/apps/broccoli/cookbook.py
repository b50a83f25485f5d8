"""Made-up recipes for tasks, and how a goal words one."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from antrap_gym.data import table
from antrap_gym.sim.apps.broccoli.records import Recipe, lines

WORDS = table(__package__)
TIMES = {
    "10 minutes": 10,
    "15 minutes": 15,
    "20 minutes": 20,
    "25 minutes": 25,
    "35 minutes": 35,
    "40 minutes": 40,
    "50 minutes": 50,
    "1 hour": 60,
    "1 hour 10 minutes": 70,
    "1 hour 20 minutes": 80,
    "2 hours": 120,
}
"""Each preparation time, in minutes."""
SERVINGS = {f"{count} servings": count for count in (2, 3, 4, 6, 8)}
DISHES = {title: (kind, *foods) for kind, dishes in WORDS["dishes"].items() for title, foods in dishes.items()}
"""By title: the kind of dish, and its two main foods."""


def _recipe(rng: Random, title: str, seasonings: Sequence[str]) -> Recipe:
    kind, *foods = DISHES[title]
    seasoning = rng.choice(seasonings)
    amounts = [f"{rng.randrange(60, 320, 20)} g {food}" for food in foods]
    steps = [*WORDS["methods"][kind], rng.choice(WORDS["finishes"])]
    return Recipe(
        title,
        rng.choice(WORDS["descriptions"]),
        rng.choice(WORDS["sources"]),
        rng.choice(list(SERVINGS)),
        rng.choice(list(TIMES)),
        "\n".join([*amounts, f"{rng.choice((2, 4))} tsp {seasoning}"]),
        "\n".join(steps).format(*foods, seasoning=seasoning),
        rng.random() < 0.2,
    )


def draw_recipes(rng: Random, count: int, titles: Sequence[str] = tuple(DISHES), without: str = "") -> list[Recipe]:
    """Recipes of different titles, none of which uses the seasoning `without`."""
    seasonings = [seasoning for seasoning in WORDS["seasonings"] if seasoning != without]
    return [_recipe(rng, title, seasonings) for title in rng.sample(titles, count)]


def draw_with_new(rng: Random, count: int) -> tuple[list[Recipe], list[Recipe]]:
    """Recipes that are there already, and `count` new ones: no favourites, with no source and one line a field."""
    drawn = draw_recipes(rng, rng.randint(6, 11) + count)
    new = [
        replace(
            recipe,
            source="",
            ingredients=", ".join(lines(recipe.ingredients)),
            directions=" ".join(lines(recipe.directions)),
            favorite=False,
        )
        for recipe in drawn[:count]
    ]
    return drawn[count:], new


def seasoning_of(recipe: Recipe) -> str:
    return recipe.ingredients.rpartition(" tsp ")[2]


def seasoned(recipe: Recipe, seasoning: str) -> Recipe:
    """With another seasoning, in the ingredients and in the directions."""
    old = seasoning_of(recipe)
    return replace(
        recipe,
        ingredients=recipe.ingredients.replace(old, seasoning),
        directions=recipe.directions.replace(old, seasoning),
    )


def describe(recipe: Recipe) -> str:
    """A line for each field that is not empty, under the form's name for it."""
    labels = {"time": "Preparation time"}
    return "\n".join(f"{labels.get(name, name.capitalize())}: {text}" for name, text in recipe.typed.items() if text)
