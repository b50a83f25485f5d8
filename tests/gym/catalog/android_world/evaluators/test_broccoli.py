import csv
import re

import pytest

from antrap_gym.sim.apps.broccoli.records import Recipe
from antrap_gym.sim.apps.broccoli.skills import STORE as RECIPES
from antrap_gym.sim.apps.markor.skills import STORE as NOTES
from antrap_gym.sim.apps.markor.tasks import contents
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import adding, deleting
from tests.bridged import SEEDS, agrees, follow, installed

KEYS = ("title", "description", "servings", "preparationTime", "ingredients", "directions")


def recipes_in(text):
    """AndroidWorld lists them either as a table or in blocks."""
    if "|" in text:
        rows = [
            [row[key] for key in KEYS]
            for row in csv.DictReader(text[text.index("title|") :].splitlines(), delimiter="|")
        ]
    else:
        rows = re.findall("Recipe: (.*)" + "".join(f"\n {key}: (.*)" for key in KEYS[1:]), text)
    return [Recipe(title, description, "", *rest) for title, description, *rest in rows]


def recipe_plan(name, goal, storage):
    stored = RECIPES.load(storage)
    if "Duplicate" in name:
        first = {recipe.essence: recipe for recipe in stored}
        return Instance(goal, deleting(RECIPES, stored, lambda recipe: first[recipe.essence] is not recipe))
    if "Constraint" in name:
        food = re.search("that use (.*) in the directions", goal)[1]
        return Instance(goal, deleting(RECIPES, stored, lambda recipe: food in recipe.directions.lower()))
    if "Delete" in name:
        titles = goal.partition(": ")[2].removesuffix(".").split(", ")
        return Instance(goal, deleting(RECIPES, stored, lambda recipe: recipe.title in titles))
    if "Markor" not in name:
        return Instance(goal, adding(RECIPES, stored, *recipes_in(goal)))
    (note,) = NOTES.load(storage)
    time = re.search("that take (.*) to prepare", goal)
    new = [recipe for recipe in recipes_in(note.text) if not time or recipe.time == time[1]]
    return Instance(goal, adding(RECIPES, stored, *new), facts=[contents(note)])


@installed
@pytest.mark.parametrize(
    "name",
    [
        "RecipeAddMultipleRecipes",
        "RecipeAddMultipleRecipesFromMarkor",
        "RecipeAddMultipleRecipesFromMarkor2",
        "RecipeAddSingleRecipe",
        "RecipeDeleteDuplicateRecipes",
        "RecipeDeleteDuplicateRecipes2",
        "RecipeDeleteDuplicateRecipes3",
        "RecipeDeleteMultipleRecipes",
        "RecipeDeleteMultipleRecipesWithConstraint",
        "RecipeDeleteMultipleRecipesWithNoise",
        "RecipeDeleteSingleRecipe",
        "RecipeDeleteSingleWithRecipeWithNoise",
    ],
)
def test_its_evaluator_agrees(served, name):
    agrees(
        served,
        name,
        lambda user: follow(user, served, recipe_plan(name, user.observation["goal"], served.machine.storage)),
        # At the usual seeds it draws a food that no recipe has, and then passes an agent that does nothing.
        (32, 33) if "Constraint" in name else SEEDS,
    )
