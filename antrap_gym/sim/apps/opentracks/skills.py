"""How the solver works OpenTracks, and what it can be asked to read there."""

from collections.abc import Sequence
from datetime import date

from antrap_gym.actions import Action
from antrap_gym.sim.apps.opentracks import records
from antrap_gym.sim.apps.opentracks.records import METRIC, Track, Units
from antrap_gym.sim.apps.opentracks.screens import APP, TrackList, row_key, row_texts
from antrap_gym.sim.apps.opentracks.track import TrackForm, TrackPage, figures
from antrap_gym.sim.tasks.pilot import Pilot, StuckError
from antrap_gym.sim.tasks.shapes import Fact, Look
from antrap_gym.sim.tasks.store import ListStore


class Tracks(ListStore[Track]):
    app, page, form, selecting = APP, TrackPage, TrackForm, TrackList
    # The real app's list shows a track's type only as an icon, and starts in miles. Tasks read both from our list.
    portable = False
    to_edit, to_delete = ("Edit", "More options"), ("confirm", "Delete", "More options")
    load = staticmethod(records.TABLE.load)
    plant = staticmethod(records.TABLE.plant)
    row_key = staticmethod(row_key)

    def related(self, stored: Track, wanted: Track) -> bool:
        return (stored.start, stored.seconds) == (wanted.start, wanted.seconds)

    def add(self, pilot: Pilot, record: Track) -> Action:
        raise StuckError("a recording cannot be made again")

    def complete(self, pilot: Pilot, form: TrackForm, wanted: Track) -> Action:
        return pilot.fill_all(TrackForm.of(wanted).fields.items()) or pilot.tap("Save")


STORE = Tracks()


class _Reading(Fact):
    """Figures on a track's row or on its first tab, which read so only in the given units."""

    def __init__(self, track: Track, units: Units, *texts: str) -> None:
        super().__init__(STORE, track, *texts)
        self.units = units

    def _show(self, pilot: Pilot) -> Action:
        if records.units(pilot.storage) is not self.units:
            return pilot.tap(self.units.name, "units", "Settings")
        return super()._show(pilot)


def rows(tracks: Sequence[Track], since: date = date.min) -> list[Look]:
    """The rows from the top, down to the first that is older than `since`."""
    listed = sorted(tracks, key=lambda track: -track.start)
    count = sum(track.day >= since for track in listed) + 1
    return [_Reading(track, METRIC, *row_texts(track)) for track in listed[:count]]


def statistics(track: Track, units: Units = METRIC) -> Look:
    """The first tab of a track's page."""
    return _Reading(track, units, track.name, track.activity, *figures(track, units).values())
