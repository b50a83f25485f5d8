"""Favourites and tracks, which are GPX files in the real app's folder, and markers, which are in its database."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from html import escape
from itertools import groupby
from xml.etree import ElementTree

from antrap_gym.devices.storage import NOW, Storage
from antrap_gym.sim.apps.osmand.places import Point, spot
from antrap_gym.sim.phone import files

ROOT = "/data/media/0/Android/data/net.osmand/files"
FAVORITES, TRACKS = f"{ROOT}/favorites", f"{ROOT}/tracks"
DATABASE = "/data/data/net.osmand/databases/map_markers_db"
GROUPS = ("Favorites", "Friends", "Holiday", "Work")
"""The first is the default, which has no name in the file."""

_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_MARKERS = (
    "CREATE TABLE map_markers (marker_id TEXT PRIMARY KEY, marker_lat double, marker_lon double,"
    " marker_description TEXT, marker_active int, marker_added long, marker_visited long, group_name TEXT,"
    " group_key TEXT, marker_color int, marker_next_key TEXT, marker_disabled int, marker_selected int,"
    " marker_map_object_name TEXT)"
)
_INSERT_MARKER = (
    "INSERT INTO map_markers (marker_id, marker_lat, marker_lon, marker_description, marker_active, marker_added,"
    " marker_visited, marker_color, marker_next_key, marker_disabled, marker_selected)"
    " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0)"
)


@dataclass(frozen=True)
class Favorite:
    name: str
    point: Point
    group: str = GROUPS[0]
    description: str = ""
    id: int = 0
    """Its place among those that were loaded, from 1."""

    @cached_property
    def essence(self) -> tuple[str, str, str, str]:
        return " ".join(self.name.split()), spot(self.point), self.group, " ".join(self.description.split())


@dataclass(frozen=True)
class Marker:
    point: Point
    active: bool = True
    """False once it is passed, and in the history."""
    id: int = 0

    @cached_property
    def essence(self) -> tuple[str, bool]:
        return spot(self.point), self.active


@dataclass(frozen=True)
class Track:
    name: str
    """That of its file, less ".gpx"."""
    points: tuple[Point, ...]

    @cached_property
    def stops(self) -> tuple[str, ...]:
        """A point that was added twice running does not change the way."""
        return tuple(name for name, _ in groupby(map(spot, self.points)))

    @property
    def essence(self) -> tuple[str, tuple[str, ...]]:
        return " ".join(self.name.split()), self.stops


def _gpx(body: str) -> bytes:
    head = '<?xml version="1.0" encoding="UTF-8"?>\n<gpx version="1.1" creator="OsmAnd"'
    return _NOT_XML.sub("", f'{head} xmlns="http://www.topografix.com/GPX/1/1">\n{body}</gpx>\n').encode()


def _element(tag: str, point: Point, **texts: str) -> str:
    inner = "".join(f"<{name}>{escape(text, quote=False)}</{name}>" for name, text in texts.items() if text)
    return f'<{tag} lat="{point.lat:.7f}" lon="{point.lon:.7f}">{inner}</{tag}>\n'


@lru_cache(maxsize=128)
def _points(data: bytes, tag: str) -> tuple[tuple[Point, str, str, str], ...]:
    """Each with its name, type and description. A damaged file has none."""
    try:
        found = tuple(
            (
                Point(float(element.attrib["lat"]), float(element.attrib["lon"])),
                element.findtext("{*}name", ""),
                element.findtext("{*}type", ""),
                element.findtext("{*}desc", ""),
            )
            for element in ElementTree.fromstring(data).iterfind(f".//{{*}}{tag}")
        )
    except (ElementTree.ParseError, LookupError, ValueError):
        return ()
    return found if all(abs(point.lat) <= 90 and abs(point.lon) <= 180 for point, *_ in found) else ()


def _gpx_files(storage: Storage, folder: str) -> Iterator[tuple[str, bytes]]:
    for entry in storage.listdir(folder):
        if entry.name.endswith(".gpx") and not entry.is_folder:
            yield entry.name.removesuffix(".gpx"), storage.read(f"{folder}/{entry.name}")


def _favorites(storage: Storage) -> tuple[Favorite, ...]:
    found = [
        (name, point, group or GROUPS[0], description)
        for _, data in _gpx_files(storage, FAVORITES)
        for point, name, group, description in _points(data, "wpt")
    ]
    found.sort(key=lambda row: (row[2] != GROUPS[0], row[2], row[0].casefold()))
    return tuple(Favorite(*row, number) for number, row in enumerate(found, 1))


def favorites(storage: Storage) -> Sequence[Favorite]:
    """By group, and then by name."""
    return storage.cached(_favorites)


def put_favorites(storage: Storage, kept: Sequence[Favorite]) -> None:
    """Make these the only ones. Each of our groups but the default has a file of its own."""
    bodies = {"favorites": ""}
    for favorite in kept:
        group = "" if favorite.group == GROUPS[0] else favorite.group
        name = f"favorites-{group}" if group in GROUPS else "favorites"
        waypoint = _element("wpt", favorite.point, name=favorite.name, desc=favorite.description, type=group)
        bodies[name] = bodies.get(name, "") + waypoint
    storage.remove(FAVORITES)
    for name, body in bodies.items():
        storage.write(f"{FAVORITES}/{name}.gpx", _gpx(body))


def _markers(storage: Storage) -> tuple[Marker, ...]:
    rows = storage.query(DATABASE, "SELECT marker_lat, marker_lon, marker_active FROM map_markers ORDER BY rowid")
    return tuple(Marker(Point(lat or 0, lon or 0), on == 1, number) for number, (lat, lon, on) in enumerate(rows, 1))


def markers(storage: Storage) -> Sequence[Marker]:
    return storage.cached(_markers)


def put_markers(storage: Storage, kept: Sequence[Marker]) -> None:
    """Make these the only ones. The real app keeps the active ones in order by letting each name the next."""
    now, rows, following = 1000 * int(NOW.timestamp()), [], "tail_next"
    for number, marker in reversed(list(enumerate(kept))):
        key, name, on = f"{now}{number}", f"location#{spot(marker.point)}", int(marker.active)
        rows.append(
            (key, *marker.point, name, on, now, 0 if on else now, number % 7, following if on else "history_next")
        )
        following = key if on else following
    storage.execute(DATABASE, "DELETE FROM map_markers")
    storage.execute(DATABASE, _INSERT_MARKER, rows[::-1])


def set_active(storage: Storage, marker_id: int, active: bool) -> None:
    put_markers(storage, [Marker(m.point, active) if m.id == marker_id else m for m in markers(storage)])


def _tracks(storage: Storage) -> tuple[Track, ...]:
    found = _gpx_files(storage, TRACKS)
    return tuple(Track(name, tuple(row[0] for row in _points(data, "trkpt"))) for name, data in found)


def tracks(storage: Storage) -> Sequence[Track]:
    return storage.cached(_tracks)


def track_path(name: str) -> str:
    return f"{TRACKS}/{name}.gpx"


def track_name_fault(storage: Storage, name: str) -> str:
    return files.name_fault(storage, TRACKS, f"{name}.gpx")


def save_track(storage: Storage, track: Track) -> None:
    points = "".join(_element("trkpt", point) for point in track.points)
    storage.write(track_path(track.name), _gpx(f"<trk><trkseg>\n{points}</trkseg></trk>\n"))


def put_tracks(storage: Storage, kept: Sequence[Track]) -> None:
    storage.remove(TRACKS)
    storage.mkdir(TRACKS)
    for track in kept:
        save_track(storage, track)


def install(storage: Storage) -> None:
    storage.mkdir(FAVORITES)
    storage.mkdir(TRACKS)
    if not (
        storage.stat(DATABASE) and storage.query(DATABASE, "SELECT 1 FROM sqlite_master WHERE name = 'map_markers'")
    ):
        storage.execute(DATABASE, _MARKERS)
