"""How the solver works Settings."""

from antrap_gym.actions import Action
from antrap_gym.sim.apps.settings import records
from antrap_gym.sim.apps.settings.records import PATHS, SETTINGS, Choice, Value
from antrap_gym.sim.apps.settings.screens import APP, Page
from antrap_gym.sim.phone.settings import Level, Toggle
from antrap_gym.sim.tasks.pilot import BACK, Pilot
from antrap_gym.sim.tasks.store import Store
from antrap_gym.ui.controls import Slider


def _reach(pilot: Pilot, key: str) -> Action | None:
    """Get to the page that has the setting, with no dialog open but its own."""
    *page, title = PATHS[key]
    here = list(pilot.screen.path) if isinstance(pilot.screen, Page) else []
    if here == page:
        return BACK if isinstance(pilot.screen, Page) and pilot.screen.dialog not in ("", title) else None
    return pilot.tap(page[len(here)]) if here == page[: len(here)] else BACK


class Settings(Store[Value]):
    app = APP
    load = staticmethod(records.load)
    plant = staticmethod(records.plant)

    def related(self, stored: Value, wanted: Value) -> bool:
        return stored.key == wanted.key

    def recalls(self, pilot: Pilot, record: Value) -> bool:
        setting, title = SETTINGS[record.key], PATHS[record.key][-1]
        if isinstance(setting, Toggle):
            return any(seen_screen.shows_switch(title, record.value == setting.on) for seen_screen in pilot.seen)
        if isinstance(setting, Level):
            # A slider shows whole percentages, which do not tell 255 levels apart.
            texts = {Slider.reading(title, setting.share(record.value))}
            return setting.high - setting.low <= 100 and any(texts <= seen_screen.texts for seen_screen in pilot.seen)
        texts = {title, setting.label(record.value) if isinstance(setting, Choice) else record.value}
        return any(texts <= seen_screen.texts for seen_screen in pilot.seen)

    def show(self, pilot: Pilot, record: Value) -> Action:
        return _reach(pilot, record.key) or pilot.tap(PATHS[record.key][-1])

    def edit(self, pilot: Pilot, stored: Value, wanted: Value) -> Action:
        setting, title = SETTINGS[wanted.key], PATHS[wanted.key][-1]
        if action := _reach(pilot, wanted.key):
            return action
        if isinstance(setting, Level):
            return pilot.slide(title, setting.share(wanted.value))
        if isinstance(setting, Toggle) or pilot.offers(title):
            return pilot.tap(title)
        if isinstance(setting, Choice):
            return pilot.tap(setting.label(wanted.value))
        return pilot.fill("value", wanted.value) or pilot.tap("OK")


STORE = Settings()
