"""Tasks that end in whichever app the goal names."""

from random import Random
from typing import Any

from antrap_gym.sim.apps.camera.screens import APP as CAMERA
from antrap_gym.sim.apps.clock.screens import APP as CLOCK
from antrap_gym.sim.apps.contacts.screens import APP as CONTACTS
from antrap_gym.sim.apps.expense.screens import APP as EXPENSE
from antrap_gym.sim.apps.files.screens import APP as FILES
from antrap_gym.sim.apps.joplin.screens import APP as JOPLIN
from antrap_gym.sim.apps.markor.screens import APP as MARKOR
from antrap_gym.sim.apps.settings.tasks import changing
from antrap_gym.sim.apps.vlc.screens import APP as VLC
from antrap_gym.sim.phone.app import App
from antrap_gym.sim.phone.settings import WIFI
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Change, Ending
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()

_APPS = (CAMERA, CLOCK, CONTACTS, EXPENSE, FILES, JOPLIN, MARKOR, VLC)
_WORDINGS = (
    "open the {} app",
    "start {}",
    "bring up the {} app",
    "go to the {} app",
    "launch {}",
    "switch to the {} app",
)


def _opening(goal: str, app: App, *changes: Change[Any]) -> Instance:
    instance = Instance(goal, *changes, ending=Ending(app))
    instance.apps = (*instance.apps[:-1], "any")  # A task's list of apps holds for every seed.
    return instance


@TASKS.define("OpenAppTaskEval", "operate", budget=10)
def open_app(rng: Random) -> Instance:
    app = rng.choice(_APPS)
    request = rng.choice(_WORDINGS).format(app.name)
    return _opening(f"{request[0].upper()}{request[1:]}, and stay in it.", app)


@TASKS.define("TurnOnWifiAndOpenApp", "operate", budget=12)
def wifi_and_app(rng: Random) -> Instance:
    app = rng.choice(_APPS)
    goal = f"Switch Wi-Fi on. Then {rng.choice(_WORDINGS).format(app.name)}, and stay in it."
    return _opening(goal, app, changing(rng, {WIFI.key: (WIFI.off, WIFI.on)}))
