"""How the solver works Clipper."""

from collections.abc import Sequence

from antrap_gym.actions import Action
from antrap_gym.sim.apps.clipper import records
from antrap_gym.sim.apps.clipper.records import Clip
from antrap_gym.sim.apps.clipper.screens import APP, SET
from antrap_gym.sim.tasks.pilot import BACK, Pilot
from antrap_gym.sim.tasks.store import Store


class Clipboard(Store[Clip]):
    app, portable = APP, False
    watched = False  # Copying is a fair means to any end.
    load = staticmethod(records.load)
    plant = staticmethod(records.plant)

    def related(self, stored: Clip, wanted: Clip) -> bool:
        return True

    def show(self, pilot: Pilot, record: Clip) -> Action:
        return BACK if pilot.screen.dialog or pilot.screen.keyboard else Action("scroll", direction="down")

    def add(self, pilot: Pilot, record: Clip) -> Action:
        return pilot.fill("text", record.text) or pilot.tap(SET)

    def edit(self, pilot: Pilot, stored: Clip, wanted: Clip) -> Action:
        return self.add(pilot, wanted)

    def delete(self, pilot: Pilot, doomed: Sequence[Clip]) -> Action:
        return pilot.tap("confirm", "Clear clipboard")


STORE = Clipboard()
