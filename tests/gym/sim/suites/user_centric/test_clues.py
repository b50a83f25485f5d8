"""The clues, read back from the words of the goal, fit one record of the phone, and none can be spared."""

import re
from collections import Counter

import pytest

from antrap_gym.catalog.suites import find_task
from antrap_gym.sim.apps.broccoli.skills import STORE as RECIPES
from antrap_gym.sim.apps.browser import records
from antrap_gym.sim.apps.browser.sites import reference, shop
from antrap_gym.sim.apps.opentracks.skills import STORE as TRACKS
from antrap_gym.sim.suites.user_centric import market
from tests.helpers import EXHAUSTIVE, User

SEEDS = range(300 if EXHAUSTIVE else 10)
ABOUT = {"money": "Finance", "keeping fit": "Health", "trips": "Travel", "studying": "Learning"}
ALLOWED = {"take pictures": "Camera", "know where": "Location", "listen": "Microphone", "read my": "Contacts"}


def sign(word):
    return -1 if word in ("less", "lower", "before", "fewer") else 1


def versus(figure):
    return lambda r, named, way, other: sign(way) * (figure(r) - figure(named[other])) > 0


def minutes(text):
    return sum(int(count) * (60 if unit == "h" else 1) for count, unit in re.findall(r"(\d+) ([hm])", text))


# By task: its records by name, and what each wording means for a record.
READINGS = {
    "IdentifyApp": (
        lambda storage: {app.name: app for app in market.STORE.load(storage)},
        {
            f"helps with ({'|'.join(ABOUT)})": lambda r, _, what: r.category == ABOUT[what],
            "(less|more) than four stars": lambda r, _, way: sign(way) * (r.rating - 40) > 0,
            r"(less|more) than (\d+) MB": lambda r, _, way, size: sign(way) * (r.megabytes - int(size)) > 0,
            r"came out (before|after) (\d+)": lambda r, _, way, year: sign(way) * (r.released - int(year)) > 0,
            "shows (no )?commercials": lambda r, _, no: r.ads != bool(no),
            f"may (not )?({'|'.join(ALLOWED)})": lambda r, _, no, what: (ALLOWED[what] in r.permissions) != bool(no),
        },
    ),
    "IdentifyAppByOthers": (
        lambda storage: {app.name: app for app in market.STORE.load(storage)},
        {
            'makers of "(.*?)"': lambda r, named, other: r.developer == named[other].developer,
            'rated (lower|higher) than "(.*?)"': versus(lambda r: r.rating),
            '(less|more) room than "(.*?)"': versus(lambda r: r.megabytes),
            'a year (before|after) "(.*?)"': versus(lambda r: r.released),
        },
    ),
    "IdentifyRecipe": (
        lambda storage: {recipe.title: recipe for recipe in RECIPES.load(storage)},
        {
            r"tastes of (\w+)": lambda r, _, word: word in r.ingredients + r.directions + r.title,
            r"(too little|enough) for (\d)": lambda r, _, way, n: (int(r.servings[0]) >= int(n)) == (way == "enough"),
            r"(within|made in) (\d+) min": lambda r, _, way, n: (minutes(r.time) <= int(n)) == (way == "within"),
            "(its|no) source": lambda r, _, way: bool(r.source) == (way == "its"),
        },
    ),
    "IdentifyTrack": (
        lambda storage: {track.name: track for track in TRACKS.load(storage)},
        {
            "(not )?at a weekend": lambda r, _, no: (r.day.isoweekday() in (6, 7)) != bool(no),
            "began (before|at) noon": lambda r, _, way: (r.moment.hour < 12) == (way == "before"),
            "(less|more) than an hour": lambda r, _, way: sign(way) * (r.seconds - 3600) > 0,
            "(a|no) water sport": lambda r, _, a: bool(re.match("kayak|row|sail|swim", r.activity)) == (a == "a"),
            "ended (lower|higher)": lambda r, _, way: sign(way) * (r.gain - r.loss) > 0,
        },
    ),
    "IdentifyProduct": (
        lambda storage: {product.name: product for product in shop.products(records.edition(storage))},
        {
            'department as "(.*?)"': lambda r, named, other: r.category == named[other].category,
            'costs (less|more) than "(.*?)"': versus(lambda r: r.cents),
            "can(not)? be had": lambda r, _, no: r.in_stock != bool(no),
        },
    ),
    "IdentifyTeam": (
        lambda storage: {
            row[0]: (*row, row[0] in [town.name for town in reference.towns(records.edition(storage))])
            for row in reference.standings(records.edition(storage)).rows
        },
        {
            'region as "(.*?)"': lambda r, named, other: r[1] == named[other][1],
            'scored (less|more) than "(.*?)"': versus(lambda r: int(r[2])),
            '(fewer|more) points than "(.*?)"': versus(lambda r: int(r[3])),
            "org (does not )?list": lambda r, _, no: r[4] != bool(no),
        },
    ),
}


@pytest.mark.parametrize("name", READINGS)
def test_one_record_fits_the_clues_and_each_clue_is_needed(name):
    (load, meanings), user = READINGS[name], User(f"user_centric/{name}")
    for seed in SEEDS:
        user = User(user.env, seed)
        instance, named = user.stage.instance, load(user.storage)
        fits = [
            {key for key, record in named.items() if meaning(record, named, *match.groups())}
            for wording, meaning in meanings.items()
            for match in re.finditer(wording, instance.goal)
        ]
        solution = instance.answer.text if instance.answer else instance.changes[0].new[0].name
        assert len(named) >= 18 and len(fits) in (3, 4), instance.goal
        assert set.intersection(*fits) == {solution} and solution not in instance.goal
        assert all(len(set.intersection(*fits[:n], *fits[n + 1 :])) > 1 for n in range(len(fits))), instance.goal


@pytest.mark.parametrize("name", [name for name in READINGS if name != "IdentifyAppByOthers"])
def test_no_fixed_guess_passes_often(name):
    count = 1000 if EXHAUSTIVE else 40
    answers = Counter(find_task(f"user_centric/{name}").instance(seed).answer.text for seed in range(count))
    assert max(answers.values()) <= 0.2 * count


def test_the_market_is_installed_only_for_its_tasks():
    user = User("user_centric/IdentifyApp")
    assert user.stage.device.find_app("App Market")
    assert not User(user.env, task="user_centric/IdentifyTeam").stage.device.find_app("App Market")
