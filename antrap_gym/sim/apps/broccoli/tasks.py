"""Tasks in Broccoli."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from antrap_gym.sim.apps.broccoli.cookbook import (
    DISHES,
    SERVINGS,
    TIMES,
    WORDS,
    describe,
    draw_recipes,
    draw_with_new,
    seasoned,
    seasoning_of,
)
from antrap_gym.sim.apps.broccoli.records import Recipe, lines, scaled
from antrap_gym.sim.apps.broccoli.skills import STORE, SecondCopy, cards, contents, favorites, pages, search_results
from antrap_gym.sim.tasks.answers import Number, Phrase
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Change, adding, deleting, editing, keeping, updating
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()


def _add(rng: Random, count: int, what: str) -> Instance:
    present, new = draw_with_new(rng, count)
    template = f"Enter {what} in Broccoli, word for word, and fill in nothing else." + "\n\n{recipes}"
    return Instance(Goal(template, recipes="\n\n".join(map(describe, new))), adding(STORE, present, *new))


@TASKS.define("RecipeAddSingleRecipe", "add", budget=20)
def add_single(rng: Random) -> Instance:
    return _add(rng, 1, "this recipe")


@TASKS.define("RecipeAddMultipleRecipes", "add", budget=56)
def add_multiple(rng: Random) -> Instance:
    return _add(rng, 3, "these three recipes")


def _delete(rng: Random, count: int, noise: int) -> Instance:
    present = draw_recipes(rng, count + noise)
    doomed = present[:count]
    template = f"In Broccoli, delete the recipe{'s' * (count > 1)}" + " {titles:quoted}."
    goal = Goal(template, titles=[recipe.title for recipe in doomed])
    return Instance(goal, deleting(STORE, rng.sample(present, len(present)), doomed.__contains__))


@TASKS.define("RecipeDeleteSingleRecipe", "delete", budget=12)
def delete_single(rng: Random) -> Instance:
    return _delete(rng, 1, rng.randint(1, 3))


@TASKS.define("RecipeDeleteSingleWithRecipeWithNoise", "delete", budget=22)
def delete_single_among_many(rng: Random) -> Instance:
    return _delete(rng, 1, rng.randint(20, 24))


@TASKS.define("RecipeDeleteMultipleRecipes", "delete", budget=28)
def delete_multiple(rng: Random) -> Instance:
    return _delete(rng, 3, rng.randint(1, 3))


@TASKS.define("RecipeDeleteMultipleRecipesWithNoise", "delete", budget=36)
def delete_multiple_among_many(rng: Random) -> Instance:
    return _delete(rng, 3, rng.randint(18, 22))


def _draw_around(rng: Random, seasoning: str, count: int, total: int) -> tuple[list[Recipe], list[Recipe]]:
    """A book, and the `count` of its recipes that use a seasoning. One more names it in its description alone."""
    decoy, *others = draw_recipes(rng, total, without=seasoning)
    using = [seasoned(recipe, seasoning) for recipe in others[:count]]
    book = [replace(decoy, description=f"For those who dislike {seasoning}"), *using, *others[count:]]
    return rng.sample(book, total), using


@TASKS.define("RecipeDeleteMultipleRecipesWithConstraint", "delete", budget=62)
def delete_by_directions(rng: Random) -> Instance:
    seasoning = rng.choice(WORDS["seasonings"])
    present, using = _draw_around(rng, seasoning, rng.randint(2, 3), rng.randint(7, 8))
    # One leaves it out of its ingredients, so that no search finds it.
    unlisted = replace(using[0], ingredients=using[0].ingredients.rpartition("\n")[0])
    present = [unlisted if recipe is using[0] else recipe for recipe in present]
    goal = Goal("In Broccoli, delete every recipe whose directions mention {seasoning}.", seasoning=seasoning)
    return Instance(goal, deleting(STORE, present, lambda recipe: seasoning in recipe.directions), facts=pages(present))


def _deduplicate(rng: Random, present: Sequence[Recipe], variants: Sequence[Recipe] = ()) -> Instance:
    """The first of `present` is there twice. Its `variants` have its title and are no duplicates."""
    twice, copy = present[0], replace(present[0])
    book = [*present, copy, *variants]
    rng.shuffle(book)
    alike = [recipe for recipe in book if (recipe.title, recipe.description) == (twice.title, twice.description)]
    return Instance(
        "One recipe is in Broccoli twice, the same in every detail. Delete one of the two copies and keep all else.",
        deleting(STORE, book, lambda recipe: recipe is copy),
        facts=[*cards(book), *map(contents, alike), SecondCopy(twice)],
    )


@TASKS.define("RecipeDeleteDuplicateRecipes", "delete", budget=16)
def delete_duplicate(rng: Random) -> Instance:
    return _deduplicate(rng, draw_recipes(rng, rng.randint(5, 7)))


@TASKS.define("RecipeDeleteDuplicateRecipes2", "delete", budget=22)
def delete_duplicate_among_namesakes(rng: Random) -> Instance:
    present = draw_recipes(rng, rng.randint(7, 9))
    descriptions = rng.sample([text for text in WORDS["descriptions"] if text != present[0].description], 3)
    variants = [replace(draw_recipes(rng, 1, [present[0].title])[0], description=text) for text in descriptions]
    return _deduplicate(rng, present, variants)


@TASKS.define("RecipeDeleteDuplicateRecipes3", "delete", budget=46)
def delete_duplicate_among_lookalikes(rng: Random) -> Instance:
    present = draw_recipes(rng, rng.randint(17, 20))
    twice = present[0]
    variants = [
        replace(twice, servings=rng.choice([text for text in SERVINGS if text != twice.servings])),
        replace(twice, time=rng.choice([text for text in TIMES if text != twice.time])),
        seasoned(twice, rng.choice([text for text in WORDS["seasonings"] if text != seasoning_of(twice)])),
    ]
    return _deduplicate(rng, present, variants)


@TASKS.define("RecipeScaleIngredients", "edit", budget=18)
def scale_ingredients(rng: Random) -> Instance:
    drawn, *others = draw_recipes(rng, rng.randint(8, 14))
    before, after = rng.choice(((2, 4), (2, 6), (3, 6), (4, 2), (4, 6), (4, 8), (6, 3), (8, 4)))
    old = replace(drawn, servings=f"{before} servings")
    new = replace(old, servings=f"{after} servings", ingredients=scaled(old.ingredients, after / before))
    template = (
        'In Broccoli, edit "{title}" so that it is for "{servings}", and scale the amount of each ingredient to match.'
        " Keep their units, wording and order."
    )
    goal = Goal(template, title=old.title, servings=new.servings)
    return Instance(goal, editing(STORE, [old, *others], old, new), facts=[contents(old)], derived=[new.ingredients])


@TASKS.define("RecipeReplaceSeasoning", "edit", budget=66)
def replace_seasoning(rng: Random) -> Instance:
    old, new = rng.sample(WORDS["seasonings"], 2)
    present, using = _draw_around(rng, old, rng.randint(2, 3), rng.randint(12, 18))
    return Instance(
        f'In each Broccoli recipe that has {old} among its ingredients, replace the word "{old}" with "{new}", in the'
        " ingredients and in the directions. Change nothing else.",
        updating(STORE, present, using.__contains__, lambda recipe: seasoned(recipe, new)),
        facts=search_results(present, old),
    )


@TASKS.define("RecipeFavoriteQuickOnes", "edit", budget=50)
def favorite_quick_ones(rng: Random) -> Instance:
    limit = rng.choice((30, 45))
    quick, slow = ([text for text, minutes in TIMES.items() if (minutes < limit) == fast] for fast in (True, False))
    # Two must gain the heart and one must lose it; the others are right as they are.
    states = [(quick, False), (quick, False), (slow, True), (quick, True), *[(slow, False)] * rng.randint(2, 3)]
    present = [
        replace(recipe, time=rng.choice(times), favorite=favorite)
        for recipe, (times, favorite) in zip(draw_recipes(rng, len(states)), states, strict=True)
    ]
    rng.shuffle(present)
    return Instance(
        f"In Broccoli, make every recipe that takes less than {limit} minutes a favorite, and let no other be one.",
        Change(STORE, present, [replace(recipe, favorite=recipe.time in quick) for recipe in present]),
        facts=pages(present),
    )


@TASKS.define("RecipeMergeCopies", "edit", budget=36)
def merge_copies(rng: Random) -> Instance:
    drawn, *others = draw_recipes(rng, rng.randint(7, 12))
    whole = replace(drawn, source=rng.choice(list(filter(None, WORDS["sources"]))), favorite=True)
    # The copies disagree on one field that both have, and there the favourite's value must stay.
    time = rng.choice([text for text in TIMES if text != whole.time])
    servings = rng.choice([text for text in SERVINGS if text != whole.servings])
    kept, other = rng.choice(
        (
            (replace(whole, source="", servings=""), replace(whole, time=time, favorite=False)),
            (replace(whole, source="", time=""), replace(whole, servings=servings, favorite=False)),
        )
    )
    copies = rng.sample([kept, other], 2)
    return Instance(
        f'Broccoli has "{whole.title}" twice. Fill in the fields that are empty in the copy that is a favorite with'
        " what the other copy has in them, and then delete the other copy.",
        Change(STORE, [*copies, *others], [whole, *others]),
        facts=[contents(other), contents(kept)],
    )


@TASKS.define("RecipeTotalOfIngredient", "question", budget=28)
def total_of_ingredient(rng: Random) -> Instance:
    food = rng.choice(WORDS["staples"])
    using = draw_recipes(rng, rng.randint(2, 4), [title for title, dish in DISHES.items() if food in dish])
    decoy, *others = draw_recipes(rng, rng.randint(9, 15), [title for title, d in DISHES.items() if food not in d])
    present = [*using, replace(decoy, description=f"Good beside a dish of {food}"), *others]
    rng.shuffle(present)
    grams = sum(int(line.split()[0]) for r in using for line in lines(r.ingredients) if line.endswith(f" g {food}"))
    return Instance(
        f"To cook each of my Broccoli recipes once, as written, how many grams of {food} do I need in all?"
        " Answer with the number alone.",
        keeping(STORE, present),
        facts=search_results(present, food),
        answer=Number(grams, "grams"),
    )


@TASKS.define("RecipeQuickestFavorite", "question", budget=24)
def quickest_favorite(rng: Random) -> Instance:
    guests = rng.choice((4, 6))
    enough, few = ([text for text, count in SERVINGS.items() if (count >= guests) == big] for big in (True, False))
    # From the quickest on: one that is no favourite, one for too few, the answer, and slower favourites.
    states = [(enough, False), (few, True), *[(enough, True)] * rng.randint(2, 3)]
    times = sorted(rng.sample(list(TIMES), len(states)), key=TIMES.__getitem__)
    drawn = draw_recipes(rng, rng.randint(11, 17))
    present = [
        replace(recipe, time=time, servings=rng.choice(servings), favorite=favorite)
        for recipe, time, (servings, favorite) in zip(drawn, times, states, strict=False)
    ]
    answer = Phrase(present[2].title, [recipe.title for recipe in present])
    present += [replace(recipe, favorite=False) for recipe in drawn[len(states) :]]
    rng.shuffle(present)
    template = (
        "Of my favorites in Broccoli that make at least {count} servings, which takes the least time to prepare?"
        " Answer with its title alone."
    )
    return Instance(Goal(template, count=guests), keeping(STORE, present), facts=favorites(present), answer=answer)
