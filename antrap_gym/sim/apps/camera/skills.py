"""How the solver works the camera."""

from collections.abc import Sequence

from antrap_gym.actions import Action
from antrap_gym.sim.apps.camera import records
from antrap_gym.sim.apps.camera.records import CHOICES, Setup
from antrap_gym.sim.apps.camera.screens import APP, Filmstrip, Viewfinder, delete_key
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.tasks.filing import FileStore
from antrap_gym.sim.tasks.pilot import BACK, Pilot, StuckError


class Shots(FileStore):
    app, can_copy, folders = APP, False, ("DCIM", "Movies", "Pictures")

    def show(self, pilot: Pilot, record: File) -> Action:
        if record.path not in (shot.path for shot in records.shots(pilot.storage)):
            raise StuckError(f"the filmstrip does not show {record.name}")
        return pilot.tap(delete_key(record.path), "strip", "shutter")

    def create(self, pilot: Pilot, wanted: File) -> Action:
        if not (setup := Setup.of(wanted)):
            return super().create(pilot, wanted)
        if not isinstance(screen := pilot.screen, Viewfinder):
            return BACK
        wrong = [name for name in CHOICES if getattr(setup, name) != getattr(screen.setup, name)]
        return pilot.tap(*[setup.mode] * (setup.mode != screen.setup.mode), *wrong, "shutter")

    def remove(self, pilot: Pilot, doomed: Sequence[File]) -> Action:
        if isinstance(screen := pilot.screen, Filmstrip) and screen.dialog and screen.doomed == doomed[0].path:
            return pilot.tap("confirm")
        return self.show(pilot, doomed[0])


class _OwnShots(Shots):
    """For tasks that need what only our camera has: its note of the settings, or planted files in its filmstrip."""

    portable = False


STORE, OWN_STORE = Shots(), _OwnShots()
