"""Explore an app, and list what it offers or explain a feature."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

from antrap_gym.actions import Action
from antrap_gym.data import table
from antrap_gym.devices.storage import NOW
from antrap_gym.sim.apps.broccoli.cookbook import WORDS, draw_recipes
from antrap_gym.sim.apps.broccoli.recipe import Assistant, Page
from antrap_gym.sim.apps.broccoli.records import lines
from antrap_gym.sim.apps.broccoli.skills import STORE as RECIPES
from antrap_gym.sim.apps.browser.moves import table_rows
from antrap_gym.sim.apps.browser.pages import Sheet
from antrap_gym.sim.apps.browser.parts import draw_web
from antrap_gym.sim.apps.browser.sites import shop
from antrap_gym.sim.apps.browser.skills import CART
from antrap_gym.sim.apps.browser.skills import STORE as SUBMISSIONS
from antrap_gym.sim.apps.calendar.drawing import draw_events
from antrap_gym.sim.apps.calendar.skills import STORE as EVENTS
from antrap_gym.sim.apps.draw.records import COLORS
from antrap_gym.sim.apps.draw.skills import STORE as DRAWINGS
from antrap_gym.sim.apps.draw.tasks import draw_pictures
from antrap_gym.sim.apps.expense.skills import STORE as EXPENSES
from antrap_gym.sim.apps.expense.tasks import draw_expenses
from antrap_gym.sim.apps.markor.skills import STORE as NOTES
from antrap_gym.sim.apps.markor.tasks import draw_notes
from antrap_gym.sim.apps.opentracks.logbook import draw_tracks
from antrap_gym.sim.apps.opentracks.skills import STORE as TRACKS
from antrap_gym.sim.apps.opentracks.track import CHART, INTERVALS, STATS, TrackPage
from antrap_gym.sim.apps.retro.skills import LIBRARY
from antrap_gym.sim.apps.retro.skills import STORE as PLAYLISTS
from antrap_gym.sim.apps.retro.tasks import draw_playlists, draw_songs, library
from antrap_gym.sim.apps.settings.records import ITEMS, PATHS
from antrap_gym.sim.apps.settings.tasks import changing
from antrap_gym.sim.apps.todo.draws import draw_todos
from antrap_gym.sim.apps.todo.skills import STORE as TODOS
from antrap_gym.sim.phone.playlists import menu_key, playlist_key
from antrap_gym.sim.suites.user_centric.exploring import Explanation, Inquiry, along, entries
from antrap_gym.sim.suites.user_centric.looks import InSeason, block, first_stored, story, switch_rows, switches_of
from antrap_gym.sim.tasks.answers import Items
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.pilot import BACK, Pilot
from antrap_gym.sim.tasks.shapes import Change, Look, keeping, listing
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.dates import MONTHS

TASKS = TaskList()

_AS_LIST = "Look it up and change nothing. Answer with the app's own labels alone, divided by commas."
_IN_WORDS = "Change nothing, and answer in a few sentences."
_FILLED: dict[str, Callable[[Random], Change[Any]]] = {
    "Broccoli": lambda rng: keeping(RECIPES, draw_recipes(rng, 7)),
    "Markor": lambda rng: keeping(NOTES, draw_notes(rng, 6)),
    "Pro Expense": lambda rng: keeping(EXPENSES, draw_expenses(rng, 8)),
    "Retro Music": lambda rng: library(draw_songs(rng, 8)),
    "Tasks": lambda rng: keeping(TODOS, draw_todos(rng, 6)),
}


def _features() -> Any:
    return table(__package__, "features.yaml")


def _choices(question: str, kept: Change[Any], dialog: Any, others: Any) -> Instance:
    looks = entries(kept.store.app, along(dialog["route"]), dialog["labels"], dialog["title"])
    answer = Items(dialog["labels"], [label for other in others for label in other["labels"]])
    return Inquiry(f"{question} List every choice. {_AS_LIST}", kept, looks=looks, answer=answer)


@TASKS.define("ListSortOrders", "question", budget=16)
def sort_orders(rng: Random) -> Instance:
    dialogs = _features()["sort_orders"]
    app = rng.choice(list(dialogs))
    question = f"In which orders can {app} put my {dialogs[app]['things']}?"
    instance = _choices(question, _FILLED[app](rng), dialogs[app], dialogs.values())
    instance.apps = ("any",)  # A task's list of apps holds for every seed.
    return instance


@TASKS.define("ListCalendarChoices", "question", budget=16)
def calendar_choices(rng: Random) -> Instance:
    dialog = rng.choice(dialogs := _features()["calendar"])
    return _choices(dialog["question"], keeping(EVENTS, draw_events(rng, 6)), dialog, dialogs)


@TASKS.define("ListMusicCommands", "question", budget=16)
def music_commands(rng: Random) -> Instance:
    songs, menus = draw_songs(rng, 8), _features()["music"]
    playlists, _ = draw_playlists(rng, songs, 3)
    kind = rng.choice(list(menus))

    def opening(pilot: Pilot) -> Action:
        if kind == "song":
            return LIBRARY.show(pilot, first_stored(pilot, LIBRARY))
        playlist = first_stored(pilot, PLAYLISTS, lambda playlist: bool(playlist.paths))
        return PLAYLISTS.to_playlists(pilot) or pilot.tap(menu_key(playlist_key(playlist.id)))

    return Inquiry(
        f"In Retro Music's list of all {kind}s, each {kind} has a menu of its own. What is in it? {_AS_LIST}",
        library(songs),
        keeping(PLAYLISTS, playlists),
        looks=entries(LIBRARY.app, opening, menus[kind]),
        answer=Items(menus[kind], [label for menu in menus.values() for label in menu]),
    )


@TASKS.define("ListPageSwitches", "question", budget=16)
def page_switches(rng: Random) -> Instance:
    page = rng.choice([path for path in ITEMS if len(switches_of(path)) > 1])
    switches = switches_of(page)
    return Inquiry(
        f'What can I turn on or off with a switch on the page "{page[-1]}" of Settings? Leave out the pages beneath'
        f" it. {_AS_LIST}",
        changing(rng, {}),
        looks=switch_rows(switches),
        answer=Items([PATHS[switch.key][-1] for switch in switches], [path[-1] for path in ITEMS if path[:-1] == page]),
    )


@TASKS.define("ListSeasonalFoods", "question", budget=24)
def seasonal_foods(rng: Random) -> Instance:
    month = rng.choice([month for month in range(1, 13) if month != NOW.month])
    seasons = {food.capitalize(): months for food, months in WORDS["seasons"].items()}
    foods = [food for food, (first, last) in seasons.items() if (month - first) % 12 <= (last - first) % 12]
    return Inquiry(
        f"I am told that Broccoli knows which foods are in season. Which does it list for {MONTHS[month - 1]}?"
        f" {_AS_LIST}",
        keeping(RECIPES, draw_recipes(rng, 6)),
        looks=[InSeason(food, month) for food in foods],
        answer=Items(foods, list(seasons)),
    )


@TASKS.define("ListOfferedColors", "question", budget=12)
def offered_colors(rng: Random) -> Instance:
    offered = rng.sample(list(COLORS), rng.randint(2, 5))
    asked = sorted([*offered, *rng.sample(_features()["absent_colors"], 7 - len(offered))])
    return Inquiry(
        f"I would like to paint with {listing(name.lower() for name in asked)}. Which of these does the palette of"
        f" Simple Draw Pro have, by those very names? {_AS_LIST}",
        keeping(DRAWINGS, draw_pictures(rng, 0)[0]),
        looks=entries(DRAWINGS.app, lambda pilot: pilot.tap("Change color", "Cancel"), offered),
        answer=Items(offered, asked),
    )


@TASKS.define("ExplainCookingAssistant", "question", budget=20, judged=True)
def cooking_assistant(rng: Random) -> Instance:
    recipe = rng.choice(recipes := draw_recipes(rng, 7))
    steps = len(lines(recipe.directions))

    def reach(step: int, pilot: Pilot) -> Action:
        stored, screen = first_stored(pilot, RECIPES, lambda other: other.essence == recipe.essence), pilot.screen
        if isinstance(screen, Assistant):
            return BACK if screen.recipe != stored else pilot.tap("Next" if screen.step < step else "Previous")
        there = isinstance(screen, Page) and screen.record_id == stored.id
        return pilot.tap("Cooking assistant") if there else RECIPES.show(pilot, stored)

    return Inquiry(
        f'Go through Broccoli\'s cooking assistant for "{recipe.title}", and explain what it does for me and how I'
        f" work it. {_IN_WORDS}",
        keeping(RECIPES, recipes),
        looks=[
            Look(RECIPES.app, partial(reach, step), recipe.title, text)
            for step, text in enumerate(("As written", f"Step 1 of {steps}"))
        ],
        answer=Explanation(_features()["assistant"].format(steps=steps)),
    )


@TASKS.define("ExplainTrackPage", "question", budget=16, judged=True)
def track_page(rng: Random) -> Instance:
    def reach(tab: str, pilot: Pilot) -> Action:
        there = isinstance(pilot.screen, TrackPage)
        return pilot.tap(tab) if there else TRACKS.show(pilot, first_stored(pilot, TRACKS))

    marks = {STATS: "Average pace", INTERVALS: "Time at each distance", CHART: "Height above the start"}
    return Inquiry(
        f"What can OpenTracks tell me about a single track? Look at all of a track's page, and explain. {_IN_WORDS}",
        keeping(TRACKS, draw_tracks(rng, rng.randint(5, 9))),
        looks=[Look(TRACKS.app, partial(reach, tab), text) for tab, text in marks.items()],
        answer=Explanation(_features()["track_page"]),
    )


@TASKS.define("ExplainDeliveryFees", "question", budget=16, version=2, judged=True)
def delivery_fees(rng: Random) -> Instance:
    edition, planted = draw_web(rng)
    speed, sheet = rng.randrange(len(shop.SPEEDS)), block(edition, shop.DELIVERY, Sheet)
    fees = "; ".join(f"{band.lower()} costs {prices[speed]}" for band, *prices in sheet.rows)
    rule = story(edition, shop.DELIVERY)
    return Inquiry(
        f"How does {shop.HOST} in Chrome work out what I pay for {shop.SPEEDS[speed]} delivery? Give the rule and"
        f" each fee, and leave out tax and other kinds of delivery. {_IN_WORDS}",
        planted,
        keeping(CART, []),
        keeping(SUBMISSIONS, []),
        looks=[rule, *table_rows(shop.DELIVERY, sheet)],
        answer=Explanation(_features()["delivery"].format(speed=shop.SPEEDS[speed], fees=fees), "same_facts"),
    )
