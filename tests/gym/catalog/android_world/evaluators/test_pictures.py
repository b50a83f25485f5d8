"""AndroidWorld's tasks that start from a picture.

A test cannot read one, so it takes the pictured values from the parameters that AndroidWorld draws for the task.
It still opens the picture in our gallery before it types them.
"""

import json
import os
import subprocess
import sys
from functools import cache

import pytest

from antrap_gym.sim.apps.broccoli.records import Recipe
from antrap_gym.sim.apps.broccoli.skills import STORE as RECIPES
from antrap_gym.sim.apps.expense.records import Expense
from antrap_gym.sim.apps.expense.skills import STORE as EXPENSES
from antrap_gym.sim.apps.gallery.skills import STORE as GALLERY
from antrap_gym.sim.apps.gallery.tasks import full_views
from antrap_gym.sim.apps.markor.records import Note
from antrap_gym.sim.apps.markor.skills import STORE as NOTES
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import adding
from antrap_gym.ui.pictures import decode
from tests.bridged import SEEDS, agrees, follow, installed

NAMES = ["ExpenseAddMultipleFromGallery", "MarkorTranscribeReceipt", "RecipeAddMultipleRecipesFromImage"]
DRAW = f"""
import json
from antrap_gym.catalog.android_world.worker import TaskWorker

worker = TaskWorker(None)
drawn = ((f"{{name}} {{seed}}", worker._instantiate(name, seed).params) for name in {NAMES} for seed in {SEEDS})
print(json.dumps({{key: params.get("text") or params["row_objects"] for key, params in drawn}}, default=vars))
"""


@cache
def pictured():
    """Drawn in a process of its own, as AndroidWorld seeds the global generator and sets the time zone."""
    environment = {**os.environ, "PYTHONHASHSEED": "0", "TZ": "UTC"}
    output = subprocess.run([sys.executable, "-c", DRAW], env=environment, capture_output=True, check=True).stdout
    return json.loads(output.splitlines()[-1])


def picture_plan(name, seed, goal, storage):
    values = pictured()[f"{name} {seed}"]
    (picture,) = [file for file in GALLERY.load(storage) if f" {file.name}" in goal]
    assert decode(picture.data)
    if "Markor" in name:
        store, new, typed = NOTES, [Note("receipt.md", values)], [values]
    elif "Expense" in name:
        store, new = EXPENSES, [Expense(row["name"], row["amount"], row["category"], row["note"]) for row in values]
        typed = [text for expense in new for text in (expense.name, expense.amount, expense.note)]
    else:
        keys = ("title", "description", "source", "servings", "preparationTime", "ingredients", "directions")
        store, new = RECIPES, [Recipe(*(row[key] for key in keys)) for row in values]
        typed = [text for recipe in new for text in recipe.typed.values()]
    return Instance(goal, adding(store, store.load(storage), *new), facts=full_views([picture]), derived=typed)


@installed
@pytest.mark.parametrize("name", NAMES)
def test_its_evaluator_agrees(served, name):
    def play(user):
        follow(user, served, picture_plan(name, user.info["seed"], user.observation["goal"], served.machine.storage))

    agrees(served, name, play)
