"""Recorded tracks, in the real app's database and table, and the units that they are shown in."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.phone.preferences import Preferences
from antrap_gym.sim.phone.tables import Cells, Table
from antrap_gym.ui.dates import moment_of

_HOME = "/data/data/de.dennisguse.opentracks"
DATABASE = f"{_HOME}/databases/database.db"
_PREFERENCES = Preferences("de.dennisguse.opentracks", "de.dennisguse.opentracks_preferences")
MILE, FOOT = 1609.344, 0.3048


@dataclass(frozen=True)
class Track:
    name: str
    activity: str
    description: str
    start: int
    """Seconds since 1970."""
    seconds: int = 0
    meters: float = 0
    gain: float = 0
    """The meters climbed."""
    loss: float = 0
    id: int = 0
    """Given by the database."""

    described_by = "name", "activity", "description", "moment", "seconds", "meters"

    @cached_property
    def moment(self) -> datetime:
        return moment_of(self.start)

    @property
    def day(self) -> date:
        return self.moment.date()

    @property
    def speed(self) -> float:
        """In meters a second."""
        return self.meters / self.seconds if self.seconds else 0

    @cached_property
    def essence(self) -> tuple[str | float, ...]:
        texts = (" ".join(text.split()) for text in (self.name, self.activity.casefold(), self.description))
        return *texts, self.start, self.seconds, *map(round, (self.meters, self.gain, self.loss))


@dataclass(frozen=True)
class Units:
    name: str
    long: str
    long_meters: float
    short: str
    short_meters: float
    per_hour: str

    def distance(self, meters: float) -> str:
        if meters < self.long_meters / 2:
            return self.height(meters)
        return f"{meters / self.long_meters:.2f} {self.long}"

    def height(self, meters: float) -> str:
        return f"{meters / self.short_meters:.0f} {self.short}"

    def speed(self, meters_a_second: float) -> str:
        return f"{meters_a_second * 3600 / self.long_meters:.1f} {self.per_hour}"


METRIC = Units("Metric (km, m)", "km", 1000, "m", 1, "km/h")
IMPERIAL = Units("Imperial (mi, ft)", "mi", MILE, "ft", FOOT, "mph")


def units(storage: Storage) -> Units:
    return IMPERIAL if _PREFERENCES.load(storage).get("statsUnits", "").startswith("IMPERIAL") else METRIC


def set_units(storage: Storage, chosen: Units) -> None:
    _PREFERENCES.update(storage, {"statsUnits": "METRIC" if chosen is METRIC else "IMPERIAL"})


def _track(row: Cells) -> Track:
    name, activity, description = (row[column] or "" for column in ("name", "category", "description"))
    start, seconds = ((row[column] or 0) // 1000 for column in ("starttime", "totaltime"))
    meters, gain, loss = (row[column] or 0 for column in ("totaldistance", "elevationgain", "elevationloss"))
    return Track(name, activity, description, start, seconds, meters, gain, loss, row["_id"])


def _cells(track: Track) -> Cells:
    """A track has no pauses, so each time and speed is the same as its "moving" one."""
    return {
        "name": track.name,
        "description": track.description,
        "category": track.activity,
        "activity_type": track.activity,
        "starttime": 1000 * track.start,
        "starttime_offset": 0,
        "stoptime": 1000 * (track.start + track.seconds),
        "numpoints": 0,
        "totaldistance": track.meters,
        **dict.fromkeys(("totaltime", "movingtime"), 1000 * track.seconds),
        **dict.fromkeys(("avgspeed", "avgmovingspeed", "maxspeed"), track.speed),
        "elevationgain": track.gain,
        "elevationloss": track.loss,
    }


TABLE = Table(
    DATABASE,
    "tracks",
    "_id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, description TEXT, category TEXT, starttime INTEGER,"
    " stoptime INTEGER, numpoints INTEGER, totaldistance FLOAT, totaltime INTEGER, movingtime INTEGER, avgspeed FLOAT,"
    " avgmovingspeed FLOAT, maxspeed FLOAT, minelevation FLOAT, maxelevation FLOAT, elevationgain FLOAT, icon TEXT,"
    " uuid BLOB, elevationloss FLOAT, starttime_offset INTEGER, activity_type TEXT",
    _track,
    _cells,
    order="starttime DESC, _id DESC",
)
