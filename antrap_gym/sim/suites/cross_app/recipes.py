"""Tasks that carry data to and from Broccoli."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import time
from random import Random

from antrap_gym.sim.apps.broccoli import cookbook
from antrap_gym.sim.apps.broccoli import skills as broccoli
from antrap_gym.sim.apps.broccoli.records import Recipe, lines
from antrap_gym.sim.apps.calendar import drawing as calendar
from antrap_gym.sim.apps.calendar.records import Event
from antrap_gym.sim.apps.calendar.skills import STORE as EVENTS
from antrap_gym.sim.apps.joplin import draws as joplin
from antrap_gym.sim.apps.joplin.records import Note, with_notebooks
from antrap_gym.sim.apps.joplin.skills import STORE as JOPLIN
from antrap_gym.sim.apps.markor.skills import STORE as MARKOR
from antrap_gym.sim.apps.markor.tasks import contents, draw_notebook
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import adding, keeping
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.dates import long_date

TASKS = TaskList()


def _from_markor(
    rng: Random, which: str, present: Sequence[Recipe], listed: Sequence[Recipe], new: Sequence[Recipe]
) -> Instance:
    others, (note,) = draw_notebook(rng, 1)
    note = replace(note, text="\n\n".join(map(cookbook.describe, listed)))
    return Instance(
        f"The Markor note {note.name} holds recipes. Enter {which} in Broccoli, word for word,"
        " and fill in nothing else.",
        keeping(MARKOR, [note, *others]),
        adding(broccoli.STORE, present, *new),
        facts=[contents(note)],
    )


def _brief(recipes: Sequence[Recipe]) -> list[Recipe]:
    """The recipes, shortened so that their note fits on one screen."""
    return [replace(recipe, description="", directions="") for recipe in recipes]


@TASKS.define("RecipeAddMultipleRecipesFromMarkor", "transfer", budget=52)
def recipes_from_markor(rng: Random) -> Instance:
    present, new = cookbook.draw_with_new(rng, 3)
    return _from_markor(rng, "all of them", present, _brief(new), _brief(new))


@TASKS.define("RecipeAddMultipleRecipesFromMarkor2", "transfer", budget=38)
def some_recipes_from_markor(rng: Random) -> Instance:
    present, drawn = cookbook.draw_with_new(rng, 4)
    wanted, *others = rng.sample(list(cookbook.TIMES), 3)
    times = rng.sample([wanted, wanted, *others], 4)
    listed = [replace(recipe, time=taken) for recipe, taken in zip(_brief(drawn), times, strict=True)]
    new = [recipe for recipe in listed if recipe.time == wanted]
    return _from_markor(rng, f"those whose preparation time is exactly {wanted}", present, listed, new)


@TASKS.define("NotesShoppingListFromRecipes", "transfer", budget=30)
def shopping_list(rng: Random) -> Instance:
    book, notes = cookbook.draw_recipes(rng, rng.randint(6, 9)), joplin.draw_mixed(rng, rng.randint(7, 10))
    first, second = rng.sample(book, 2)
    new = Note("Groceries", rng.choice(notes).notebook, "\n".join(lines(first.ingredients) + lines(second.ingredients)))
    return Instance(
        f'In Joplin, make a note titled "{new.title}" in the notebook "{new.notebook}". Its body is the ingredients of'
        f' the Broccoli recipe "{first.title}" and then those of "{second.title}": one on each line, in the order and'
        " the words of the recipes, with no bullets.",
        keeping(broccoli.STORE, book),
        adding(JOPLIN, with_notebooks(notes), new),
        facts=[broccoli.contents(first), broccoli.contents(second)],
    )


@TASKS.define("SimpleCalendarCookingSlot", "transfer", budget=38)
def cooking_slot(rng: Random) -> Instance:
    book, day, hour = cookbook.draw_recipes(rng, rng.randint(6, 10)), rng.choice(calendar.COMING), rng.randint(18, 20)
    recipe = rng.choice(book)
    minutes = cookbook.TIMES[recipe.time]
    new = Event(recipe.title, 0, 0).timed(day, time(hour), minutes).shifted(-60 * minutes)
    events = calendar.draw_events(rng, rng.randint(6, 12), calendar.other_days(day))
    return Instance(
        f'I want to serve the Broccoli recipe "{recipe.title}" at {hour}:00 on {long_date(day)}. In Simple'
        " Calendar Pro, add an event with the recipe's title that lasts its preparation time and ends just then.",
        keeping(broccoli.STORE, book),
        adding(EVENTS, events, new, loosely=calendar.any_reminder),
        facts=[broccoli.contents(recipe)],
    )
