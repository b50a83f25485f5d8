"""The counterparts of AndroidWorld's three browser tasks. Each starts from an HTML file among the downloads."""

from math import prod
from random import Random

from antrap_gym.actions import Action
from antrap_gym.devices.storage import NOW_SECONDS
from antrap_gym.sim.apps.browser import web
from antrap_gym.sim.apps.browser.moves import from_menu, visit, window_of
from antrap_gym.sim.apps.browser.pages import Multiply
from antrap_gym.sim.apps.browser.parts import draw_web
from antrap_gym.sim.apps.browser.records import DOWNLOAD, Submission, sent
from antrap_gym.sim.apps.browser.screens import APP
from antrap_gym.sim.apps.browser.sites import arcade
from antrap_gym.sim.apps.browser.sites.people import words
from antrap_gym.sim.apps.browser.skills import DOWNLOADS, STORE
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.pilot import Pilot, StuckError
from antrap_gym.sim.tasks.shapes import Look, adding, keeping
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()


def _number(game: Multiply, place: int) -> Look:
    def reach(pilot: Pilot) -> Action:
        if sent(pilot.storage, arcade.MULTIPLY):
            raise StuckError("the game is over, and shows its numbers no more")
        missed = window_of(pilot).number("place") > place
        return visit(pilot, arcade.MULTIPLY) or (from_menu(pilot, "Reload") if missed else pilot.tap("Continue"))

    return Look(APP, reach, game.caption(place), str(game.numbers[place]))


def _puzzle(rng: Random, url: str, what: str) -> Instance:
    edition, planted = draw_web(rng)
    name, *others = rng.sample(words()["files"], rng.randint(2, 4))
    contents = {f"{name}.html": web.shortcut(url), f"{name}.txt": b"Notes on the puzzle"}
    contents |= {f"{other}.html": web.shortcut(rng.choice(web.LISTED).host) for other in others}
    present = [
        File(f"{DOWNLOAD}/{file}", data, NOW_SECONDS - rng.randint(600, 10**6)) for file, data in contents.items()
    ]
    game = (page := web.find(edition, url)) and page.find(Multiply)
    return Instance(
        Goal("Open the file {file}, which is in Downloads, with Chrome. " + what, file=f"{name}.html"),
        planted,
        adding(STORE, [], Submission(url)),
        keeping(DOWNLOADS, present),
        facts=[_number(game, place) for place in range(len(game.numbers))] if game else (),
        derived=[str(prod(game.numbers))] if game else (),
    )


@TASKS.define("BrowserMaze", "operate", budget=24)
def maze(rng: Random) -> Instance:
    return _puzzle(rng, arcade.MAZE, "Use the buttons to steer the X round the walls to the bottom right square.")


@TASKS.define("BrowserMultiply", "operate", budget=24)
def multiply(rng: Random) -> Instance:
    return _puzzle(
        rng, arcade.MULTIPLY, "It shows five numbers, one at a time. Go through them, and submit their product."
    )


@TASKS.define("BrowserDraw", "operate", budget=24, needs_pixels=True)
def draw(rng: Random) -> Instance:
    what = "Draw a picture in which the three colors at the top of the page can be seen, use no others, and submit it."
    return _puzzle(rng, arcade.PAINT, what)
