"""Locate a page, or gather and compare facts that lie on many screens."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from random import Random

from antrap_gym.actions import Action
from antrap_gym.observations import Element
from antrap_gym.sim.apps.browser.moves import table_rows, visit
from antrap_gym.sim.apps.browser.pages import Details, Paragraph
from antrap_gym.sim.apps.browser.parts import draw_web, offers
from antrap_gym.sim.apps.browser.sites import shop
from antrap_gym.sim.apps.browser.sites.people import words
from antrap_gym.sim.apps.browser.sites.reference import LEAGUE, WIKI, article, standings, towns
from antrap_gym.sim.apps.browser.sites.services import NEWS
from antrap_gym.sim.apps.browser.skills import CART
from antrap_gym.sim.apps.browser.skills import STORE as SUBMISSIONS
from antrap_gym.sim.apps.opentracks.logbook import DAYS, WORDS, draw_tracks
from antrap_gym.sim.apps.opentracks.records import Track
from antrap_gym.sim.apps.opentracks.skills import STORE as TRACKS
from antrap_gym.sim.apps.opentracks.skills import rows, statistics
from antrap_gym.sim.apps.opentracks.track import CHART, INTERVALS, TrackPage
from antrap_gym.sim.apps.settings.records import ITEMS
from antrap_gym.sim.apps.settings.tasks import changing, title
from antrap_gym.sim.suites.user_centric import looks
from antrap_gym.sim.tasks.answers import Items, Number
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.pilot import Pilot, SeenScreen
from antrap_gym.sim.tasks.shapes import Ending, Look, keeping, quoted
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()

_TAB_HEADINGS = {INTERVALS: "Time at each distance", CHART: "Height above the start"}


def _founded(edition: int) -> dict[str, int]:
    """Each town's year of founding, in the order of the encyclopedia's list."""
    pages = {town.name: looks.block(edition, article(town.name), Details) for town in sorted(towns(edition))}
    return {name: int(dict(details.pairs)["Founded"]) for name, details in pages.items()}


def _every_town(edition: int) -> list[Look]:
    return [looks.town_figures(edition, town.name) for town in sorted(towns(edition))]


def _shows(wanted: Sequence[str], elements: Sequence[Element]) -> bool:
    return SeenScreen(tuple(elements)).texts.issuperset(wanted)


@TASKS.define("LocateBridgeBuilder", "operate", budget=48)
def bridge_builder(rng: Random) -> Instance:
    edition, planted = draw_web(rng)
    years = _founded(edition)
    if len(set(years.values())) < len(years):
        return bridge_builder(rng)
    rank, place = rng.choice((("oldest", 0), ("second oldest", 1), ("second youngest", -2), ("youngest", -1)))
    town = sorted(towns(edition), key=lambda town: years[town.name])[place]
    url = article(town.builder)
    # The button is there only while the address bar is at rest, and so names the page.
    shows = partial(_shows, [url, "Home page"])
    return Instance(
        f"Of the towns at {WIKI} in Chrome, take the {rank}. Open the article about the person who built its bridge,"
        " and leave it on the screen.",
        planted,
        facts=[*_every_town(edition), looks.story(edition, article(town.name))],
        ending=Ending(planted.store.app, shows, lambda pilot: visit(pilot, url) or pilot.tap("paragraph")),
    )


@TASKS.define("LocateTrackTab", "operate", budget=44)
def track_tab(rng: Random) -> Instance:
    activity, count = rng.choice(list(WORDS["hilliness"])), rng.randint(4, 5)
    planned = [(activity, ago) for ago in rng.sample(range(1, DAYS), count)]
    tracks = draw_tracks(rng, 16, planned, lambda other, _: other != activity)
    # Each one's loss less its gain. The second track is a decoy, with a large loss.
    drops = sorted(rng.sample(range(-40, 160, 10), count), reverse=True)
    gains = [rng.randint(50, 200), rng.randint(420, 500), *rng.sample(range(50, 400), count - 2)]
    tracks[:count] = [
        replace(track, gain=gain, loss=gain + drop)
        for track, gain, drop in zip(tracks[:count], gains, [drops[0] + 50, *drops[1:]], strict=True)
    ]
    tab, wanted = rng.choice(list(_TAB_HEADINGS)), tracks[0]

    def reach(pilot: Pilot) -> Action:
        stored: Track = looks.first_stored(pilot, TRACKS, lambda track: track.essence == wanted.essence)
        there = isinstance(pilot.screen, TrackPage) and pilot.screen.record_id == stored.id
        return pilot.tap(tab) if there else TRACKS.show(pilot, stored)

    return Instance(
        f"In OpenTracks, find the {activity} track that ended the furthest below the height at which it started. Leave"
        f" its tab {tab} on the screen, and change nothing.",
        keeping(TRACKS, tracks),
        facts=[*rows(tracks), *map(statistics, sorted(tracks[:count], key=lambda track: track.start))],
        ending=Ending(TRACKS.app, partial(_shows, [wanted.name, _TAB_HEADINGS[tab]]), reach),
        portable=False,
    )


@TASKS.define("GatherOldTownsPopulation", "question", budget=44)
def old_towns_population(rng: Random) -> Instance:
    edition, planted = draw_web(rng)
    years = _founded(edition)
    limit = rng.choice(sorted(years.values())[2:6]) + 1
    return Instance(
        f"According to {WIKI} in Chrome, how many people live in all the towns that were founded before {limit}, taken"
        " together? Answer with the number alone.",
        planted,
        facts=_every_town(edition),
        answer=Number(sum(town.population for town in towns(edition) if years[town.name] < limit)),
    )


@TASKS.define("GatherLeagueTownsGoals", "question", budget=48)
def league_towns_goals(rng: Random) -> Instance:
    edition, planted = draw_web(rng)
    goals = {name: int(scored) for name, _, scored, _ in standings(edition).rows}
    playing = [town for town in sorted(towns(edition)) if town.name in goals]
    largest = rng.random() < 0.5
    chosen = sorted(playing, key=lambda town: town.population, reverse=largest)[:3]
    return Instance(
        f"In Chrome, some of the towns at {WIKI} have a team of the same name at {LEAGUE}. Of those towns, take the"
        f" three with the {'most' if largest else 'fewest'} inhabitants. How many goals have their teams scored"
        " together? Answer with the number alone.",
        planted,
        facts=[
            *table_rows(LEAGUE, standings(edition)),
            *looks.town_list(edition),
            *(looks.town_figures(edition, town.name) for town in playing),
        ],
        answer=Number(sum(goals[town.name] for town in chosen)),
    )


@TASKS.define("GatherCheapestOfEachAisle", "question", budget=28)
def cheapest_of_each_aisle(rng: Random) -> Instance:
    edition, planted = draw_web(rng)
    products = shop.products(edition)
    cents = sum(min(p.cents for p in products if p.category == name and p.in_stock) for name in words()["products"])
    return Instance(
        f"From each department of {shop.HOST} in Chrome I want the one cheapest thing that is in stock. What would they"
        " cost together, without delivery? Leave the cart empty and order nothing. Answer with the amount in dollars"
        " alone.",
        planted,
        keeping(CART, []),
        keeping(SUBMISSIONS, []),
        facts=offers(products),
        answer=Number(Decimal(cents).scaleb(-2), "dollars"),
    )


@TASKS.define("CompareNewsCrowds", "question", budget=28)
def news_crowds(rng: Random) -> Instance:
    edition, planted = draw_web(rng)
    urls = [f"{NEWS}/story-{number}" for number in range(1, len(words()["headlines"]) + 1)]
    crowds = [int(re.findall(r"\d+", looks.block(edition, url, Paragraph).text)[0]) for url in urls]
    return Instance(
        f"Each top story at {NEWS} in Chrome tells of a gathering. Going by the figures given, by how many people did"
        " the largest exceed the smallest? Answer with the number alone.",
        planted,
        facts=[looks.story(edition, url) for url in urls],
        answer=Number(max(crowds) - min(crowds)),
    )


@TASKS.define("GatherSwitchStates", "question", budget=22)
def switch_states(rng: Random) -> Instance:
    pages = rng.sample([path for path in ITEMS if len(path) == 1 and len(looks.switches_of(path)) > 2], 4)
    switches = [switch for page in pages for switch in looks.switches_of(page)]
    planted, on = changing(rng, {}), rng.random() < 0.5
    values = dict(planted.before)
    return Instance(
        f"Go through the pages {quoted(page[0] for page in pages)} of Settings. Which of their switches are"
        f" {'on' if on else 'off'}? Change nothing, and answer with the names alone, divided by commas.",
        replace(planted, stated=()),
        facts=looks.switch_rows(switches),
        answer=Items([title(s) for s in switches if (values[s.key] == s.on) == on], list(map(title, switches))),
        portable=False,
    )
