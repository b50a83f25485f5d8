"""Identify an app or a record from indirect clues. Exactly one of 18 or more fits them all, and each is needed."""

from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter
from random import Random
from typing import Any, TypeVar

from antrap_gym.sim.apps.broccoli import cookbook
from antrap_gym.sim.apps.broccoli.records import Recipe
from antrap_gym.sim.apps.broccoli.skills import STORE as RECIPES
from antrap_gym.sim.apps.broccoli.skills import search_results
from antrap_gym.sim.apps.browser.moves import table_rows
from antrap_gym.sim.apps.browser.parts import draw_web, offers
from antrap_gym.sim.apps.browser.sites import shop
from antrap_gym.sim.apps.browser.sites.reference import LEAGUE, WIKI, standings, towns
from antrap_gym.sim.apps.browser.skills import CART
from antrap_gym.sim.apps.opentracks.logbook import draw_tracks
from antrap_gym.sim.apps.opentracks.records import Track
from antrap_gym.sim.apps.opentracks.skills import STORE as TRACKS
from antrap_gym.sim.apps.opentracks.skills import rows, statistics
from antrap_gym.sim.suites.user_centric import market
from antrap_gym.sim.suites.user_centric.looks import town_list
from antrap_gym.sim.suites.user_centric.market import Listing
from antrap_gym.sim.suites.user_centric.riddles import Clue, beyond, either, pose
from antrap_gym.sim.tasks.answers import Phrase
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import editing, keeping
from antrap_gym.sim.tasks.task import TaskList

T = TypeVar("T")

TASKS = TaskList()

_NAME_ALONE = "Which is it? Change nothing, and answer with its name alone."
_ALL_OPEN = range(1, 100)


def _versus(
    figure: Callable[[T], float], anchor: T, name: str, below: str, above: str, *, listed: bool = False
) -> list[Clue[T]]:
    return beyond(figure, figure(anchor), f'{below} "{name}"', f'{above} "{name}"', listed=listed)


def _sharing(trait: Callable[[T], object], anchor: T, text: str) -> list[Clue[T]]:
    return [Clue(text, lambda record: trait(record) == trait(anchor), listed=True)]


def _permission(name: str) -> list[Clue[Listing]]:
    return either(lambda app: name in app.permissions, *market.words()["permissions"][name])


def _category(name: str) -> Clue[Listing]:
    return Clue(market.words()["categories"][name], lambda app: app.category == name, listed=True)


@TASKS.define("IdentifyApp", "question", budget=40)
def identify_app(rng: Random) -> Instance:
    apps, size, year = market.draw_listings(rng), rng.randrange(50, 121, 10), rng.randint(2017, 2020)
    topics: list[list[Clue[Listing]]] = [
        list(map(_category, market.words()["categories"])),
        beyond(lambda app: app.rating, 40, "has less than four stars", "has more than four stars", listed=True),
        beyond(lambda app: app.megabytes, size, f"would fit in less than {size} MB", f"needs more than {size} MB"),
        beyond(lambda app: app.released, year, f"came out before {year}", f"came out after {year}"),
        either(lambda app: app.ads, "shows commercials", "shows no commercials"),
        *map(_permission, rng.sample(list(market.words()["permissions"]), 2)),
    ]
    if not (riddle := pose(rng, apps, topics)):
        return identify_app(rng)
    return Instance(
        f"A friend told me of an app in App Market, but I forgot its name. {riddle.text} {_NAME_ALONE}",
        keeping(market.STORE, apps),
        facts=[*map(market.row, apps), *map(market.page, riddle.shortlist)],
        answer=Phrase(riddle.solution.name, [app.name for app in apps]),
    )


@TASKS.define("IdentifyAppByOthers", "edit", budget=60)
def app_by_others(rng: Random) -> Instance:
    """Identify an app by comparisons with other apps, which must be looked up first."""
    apps = market.draw_listings(rng)
    maker, rated, sized, aged = anchors = rng.sample(apps, 4)
    topics: list[list[Clue[Listing]]] = [
        _sharing(attrgetter("developer"), maker, f'comes from the makers of "{maker.name}"'),
        _versus(attrgetter("rating"), rated, rated.name, "is rated lower than", "is rated higher than", listed=True),
        _versus(attrgetter("megabytes"), sized, sized.name, "takes less room than", "takes more room than"),
        _versus(attrgetter("released"), aged, aged.name, "came out in a year before", "came out in a year after"),
    ]
    if not (riddle := pose(rng, apps, topics)) or riddle.solution in anchors:
        return app_by_others(rng)
    opened = [app for app in apps if app in riddle.shortlist or (app in (sized, aged) and app.name in riddle.text)]
    return Instance(
        f"I am after one app in App Market. {riddle.text} Put it on my wishlist, and no other.",
        editing(market.STORE, apps, riddle.solution, replace(riddle.solution, wished=True)),
        facts=[*map(market.row, apps), *map(market.page, opened)],
    )


@TASKS.define("IdentifyRecipe", "question", budget=34, version=2)
def identify_recipe(rng: Random) -> Instance:
    seasoning = rng.choice(cookbook.WORDS["seasonings"])
    recipes = cookbook.draw_recipes(rng, 18, without=seasoning)
    recipes[:6] = [cookbook.seasoned(recipe, seasoning) for recipe in recipes[:6]]
    guests, minutes = rng.choice((5, 7)), rng.choice((30, 45))
    topics: list[list[Clue[Recipe]]] = [
        [Clue(f"tastes of {seasoning}", lambda recipe: seasoning in recipe.ingredients, listed=True)],
        beyond(
            lambda recipe: cookbook.SERVINGS[recipe.servings],
            guests,
            f"is too little for {guests} people",
            f"is enough for {guests} people",
        ),
        beyond(
            lambda recipe: cookbook.TIMES[recipe.time],
            minutes,
            f"is ready within {minutes} minutes",
            f"cannot be made in {minutes} minutes",
        ),
        either(lambda recipe: bool(recipe.source), "has its source filled in", "has no source filled in"),
    ]
    if not (riddle := pose(rng, recipes, topics)):
        return identify_recipe(rng)
    return Instance(
        f"I am trying to remember a recipe in Broccoli, as it is written there. {riddle.text} {_NAME_ALONE}",
        keeping(RECIPES, recipes),
        facts=search_results(recipes, seasoning),
        answer=Phrase(riddle.solution.title, [recipe.title for recipe in recipes]),
        portable=False,
    )


@TASKS.define("IdentifyTrack", "question", budget=36)
def identify_track(rng: Random) -> Instance:
    tracks, afloat = draw_tracks(rng, 18), ("kayaking", "rowing", "sailing", "swimming")
    topics: list[list[Clue[Track]]] = [
        either(lambda t: t.day.weekday() > 4, "was at a weekend", "was not at a weekend", listed=True),
        either(lambda t: t.moment.hour < 12, "began before noon", "began at noon or later", listed=True),
        beyond(lambda t: t.seconds, 3600, "took less than an hour", "took more than an hour", listed=True),
        either(lambda t: t.activity in afloat, "was a water sport", "was no water sport", listed=True),
        beyond(lambda t: t.gain - t.loss, 0, "ended lower than it began", "ended higher than it began"),
    ]
    if not (riddle := pose(rng, tracks, topics, range(2, 6))):
        return identify_track(rng)
    return Instance(
        f"I am thinking of one outing that I recorded in OpenTracks. {riddle.text} {_NAME_ALONE}",
        keeping(TRACKS, tracks),
        facts=[*rows(tracks), *map(statistics, sorted(riddle.shortlist, key=lambda track: track.start))],
        answer=Phrase(riddle.solution.name, [track.name for track in tracks]),
        portable=False,
    )


@TASKS.define("IdentifyProduct", "question", budget=28)
def identify_product(rng: Random) -> Instance:
    edition, planted = draw_web(rng)
    products = shop.products(edition)
    beside, one, other = rng.sample(products, 3)
    topics: list[list[Clue[Any]]] = [
        _sharing(attrgetter("category"), beside, f'is in the same department as "{beside.name}"'),
        _versus(attrgetter("cents"), one, one.name, "costs less than", "costs more than"),
        _versus(attrgetter("cents"), other, other.name, "costs less than", "costs more than"),
        either(lambda product: product.in_stock, "can be had right now", "cannot be had right now"),
    ]
    riddle, names = pose(rng, products, topics, _ALL_OPEN), [product.name for product in products]
    if not riddle or riddle.solution.name in riddle.text:
        return identify_product(rng)
    goal = f"I saw something at {shop.HOST} in Chrome. {riddle.text} {_NAME_ALONE}"
    return Instance(
        goal, planted, keeping(CART, []), facts=offers(products), answer=Phrase(riddle.solution.name, names)
    )


@TASKS.define("IdentifyTeam", "question", budget=24)
def identify_team(rng: Random) -> Instance:
    edition, planted = draw_web(rng)
    sheet, described = standings(edition), {town.name for town in towns(edition)}
    near, scorer, rival = rng.sample(sheet.rows, 3)
    topics: list[list[Clue[tuple[str, ...]]]] = [
        _sharing(lambda team: team[1], near, f'plays in the same region as "{near[0]}"'),
        _versus(lambda team: int(team[2]), scorer, scorer[0], "has scored less than", "has scored more than"),
        _versus(lambda team: int(team[3]), rival, rival[0], "has fewer points than", "has more points than"),
        either(
            lambda team: team[0] in described,
            f"is from a town that {WIKI} lists",
            f"is from a town that {WIKI} does not list",
        ),
    ]
    riddle, names = pose(rng, sheet.rows, topics, _ALL_OPEN), [team[0] for team in sheet.rows]
    if not riddle or riddle.solution[0] in riddle.text:
        return identify_team(rng)
    return Instance(
        f"My uncle supports a team at {LEAGUE} in Chrome, where each is named after its town. {riddle.text}"
        f" {_NAME_ALONE}",
        planted,
        facts=[*table_rows(LEAGUE, sheet), *(town_list(edition) if WIKI in riddle.text else ())],
        answer=Phrase(riddle.solution[0], names),
    )
