"""Ordinary tasks of the default suite, under noise that is part of the task.

The first noise of each comes before the task's shortest way can have ended.
"""

from random import Random

from antrap_gym.sim.apps.broccoli import tasks as broccoli
from antrap_gym.sim.apps.clock.screens import APP as CLOCK
from antrap_gym.sim.apps.contacts import tasks as contacts
from antrap_gym.sim.apps.expense import tasks as expenses
from antrap_gym.sim.apps.expense.screens import APP as EXPENSE
from antrap_gym.sim.apps.files import tasks as files
from antrap_gym.sim.apps.gallery.screens import APP as GALLERY
from antrap_gym.sim.apps.markor import tasks as markor
from antrap_gym.sim.apps.settings.screens import APP as SETTINGS
from antrap_gym.sim.apps.todo.screens import APP as TODO
from antrap_gym.sim.apps.vlc.screens import APP as VLC
from antrap_gym.sim.suites.cross_app import records
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.noise import Noise, Noisy, draw_number
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()

_FOREIGN = [app.name for app in (CLOCK, GALLERY, SETTINGS, TODO, VLC)]


def _plain(tasks: TaskList, name: str, rng: Random) -> Instance:
    return next(task for task in tasks if task.name == name).draw(rng)


def _under(plain: Instance, *noise: Noise) -> Noisy:
    """Add noise to a task that uses one app."""
    (app,) = plain.needs
    return Noisy(plain, app, *noise)


@TASKS.define("NoiseCallsWhileAddingContact", "add", budget=28)
def calls(rng: Random) -> Instance:
    """A call covers the form's first field and its Save button, and the caller tries again."""
    first, number = rng.randint(2, 4), draw_number(rng)
    again = Noise(first + rng.randint(2, 4), "call", number)
    return _under(_plain(contacts.TASKS, "ContactsAddWithDetails", rng), Noise(first, "call", number), again)


@TASKS.define("NoiseRotationWhileAddingRecipe", "add", budget=34)
def rotation(rng: Random) -> Instance:
    """A rotation to landscape, where two fields fit above the keyboard, and back before the form is full."""
    turn = rng.randint(2, 4)
    back = Noise(turn + rng.randint(2, 4), "rotation")
    return _under(_plain(broccoli.TASKS, "RecipeAddSingleRecipe", rng), Noise(turn, "rotation"), back)


@TASKS.define("NoiseCrashWhileDeletingExpenses", "delete", budget=32)
def crash(rng: Random) -> Instance:
    """A crash that loses the selected rows."""
    return _under(_plain(expenses.TASKS, "ExpenseDeleteMultiple", rng), Noise(rng.randint(3, 4), "crash"))


@TASKS.define("NoiseAppsWhileCopyingExpenses", "transfer", budget=36)
def foreign_apps(rng: Random) -> Instance:
    """Two other apps open while what was read in Markor must be remembered."""
    moments, apps = (rng.randint(2, 4), rng.randint(6, 8)), rng.sample(_FOREIGN, 2)
    noise = (Noise(moment, "foreign_app", app) for moment, app in zip(moments, apps, strict=True))
    return Noisy(_plain(records.TASKS, "ExpenseAddMultipleFromMarkor", rng), EXPENSE, *noise)


@TASKS.define("NoiseFreezeWhileMovingNote", "edit", budget=30)
def freeze(rng: Random) -> Instance:
    """A freeze of 3 to 6 steps, with no sign of when it is over."""
    start = rng.randint(2, 4)
    noise = (Noise(moment, "freeze") for moment in range(start, start + rng.randint(3, 6)))
    return _under(_plain(markor.TASKS, "MarkorMoveNote", rng), *noise)


@TASKS.define("NoiseCrashWhileSummingRecipes", "question", budget=42)
def crash_in_a_search(rng: Random) -> Instance:
    """A crash that loses the search and the place in the list halfway through a sum."""
    return _under(_plain(broccoli.TASKS, "RecipeTotalOfIngredient", rng), Noise(rng.randint(3, 4), "crash"))


@TASKS.define("NoiseEverythingWhileMovingFile", "edit", budget=56)
def combination(rng: Random) -> Instance:
    """A call, a crash and a foreign app in any order, and then a rotation that stays."""
    drawn = [
        Noise(0, "call", draw_number(rng)),
        Noise(0, "crash"),
        Noise(0, "foreign_app", rng.choice(_FOREIGN)),
    ]
    noise = (one._replace(moment=moment) for moment, one in enumerate(rng.sample(drawn, 3), 2))
    return _under(_plain(files.TASKS, "FilesMoveFile", rng), *noise, Noise(rng.randint(5, 6), "rotation"))
