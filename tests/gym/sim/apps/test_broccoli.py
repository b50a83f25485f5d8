"""Broccoli off the solver's path."""

import pytest

from antrap_gym.sim.apps.broccoli import records
from tests.helpers import BACK, DONE, User


def find(user, recipe):
    return user.open("Broccoli").tap("Search").type(recipe.title.upper()).tap(recipe.title)


def test_a_recipe_needs_a_title():
    user = User("RecipeAddSingleRecipe").open("Broccoli").tap("New recipe")
    before = user.storage.revision
    user.type(" ", into="Title").type("Boil", into="Directions").tap("Save")
    assert user.storage.revision == before and "Enter a title" in user.texts


@pytest.mark.parametrize(("divider", "reward"), [("\n", 1), (",", 1), (" ", 0)])
def test_ingredients_may_be_divided_by_lines_or_commas(divider, reward):
    user = User("RecipeAddSingleRecipe").solve(8)
    (new,) = user.stage.instance.changes[0].new
    user.type(new.ingredients.replace(", ", divider), into="Ingredients", clear=True)
    assert user.tap("Save").do(DONE).reward == reward


@pytest.mark.parametrize(("button", "reward"), [("Cancel", 0), ("Delete", 1)])
def test_a_recipe_that_was_searched_for_is_deleted_once_confirmed(button, reward):
    user = User("RecipeDeleteSingleWithRecipeWithNoise")
    change = user.stage.instance.changes[0]
    (doomed,) = set(change.before) - set(change.after)
    assert find(user, doomed).tap("More options", "Delete", button).do(DONE).reward == reward


def test_either_copy_may_go_but_no_lookalike():
    user = User("RecipeDeleteDuplicateRecipes3")
    stored = records.TABLE.load(user.storage)
    alike = [recipe for recipe in stored if sum(other.title == recipe.title for other in stored) > 1]
    rewards = []
    for recipe in alike:
        twin = user.env.fork()
        records.TABLE.delete(twin.stage.device.storage, [recipe.id])
        rewards.append(twin.step(DONE)[1])
    assert sorted(rewards) == [0, 0, 0, 1, 1]


def test_the_cooking_assistant_scales_amounts_and_stores_nothing():
    user = User("RecipeScaleIngredients")
    recipe, before = user.stage.instance.changes[0].before[0], user.storage.revision
    grams, rest = records.lines(recipe.ingredients)[0].split(" ", 1)
    assert f"{2 * int(grams)} {rest}" in find(user, recipe).tap("Cooking assistant", "Double").texts
    assert "Step 1 of 3" in user.tap("Next").texts
    assert user.do(BACK).storage.revision == before
