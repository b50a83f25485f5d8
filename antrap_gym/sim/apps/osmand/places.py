"""Points on the earth, the named places among them, and searching for either."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from antrap_gym.data import table

COUNTRY = "Liechtenstein"
KM_A_DEGREE = 111.2
_NEAR = 0.001
"""A point within so many degrees of a place, about 100 meters, is at that place."""
_NUMBER = r"([-+]?[0-9]{1,3}(?:\.[0-9]{1,15})?)°?"


class Point(NamedTuple):
    lat: float
    lon: float


class Place(NamedTuple):
    name: str
    kind: str
    point: Point


def _listed(group: str) -> list[Place]:
    return [Place(name, kind, Point(*point)) for name, (kind, *point) in table(__package__)[group].items()]


SURVEYED = _listed("surveyed")
PLACES = {place.name: place for place in (*SURVEYED, *_listed("approximate"))}
HERE = Point(47.1412, 9.5187)
"""Where the phone is."""


def coordinates(point: Point) -> str:
    return f"{point.lat:.4f}, {point.lon:.4f}"


@lru_cache(maxsize=512)
def place_at(point: Point) -> Place | None:
    near = (p for p in PLACES.values() if max(abs(p.point.lat - point.lat), abs(p.point.lon - point.lon)) < _NEAR)
    return next(near, None)


def spot(point: Point) -> str:
    """What a point is called, which is also what checks compare: the name of its place, or its coordinates."""
    return place.name if (place := place_at(point)) else coordinates(point)


def kilometers(points: Sequence[Point]) -> float:
    """The length of the straight lines from each to the next."""
    return KM_A_DEGREE * sum(
        math.hypot(a.lat - b.lat, (a.lon - b.lon) * math.cos(math.radians((a.lat + b.lat) / 2)))
        for a, b in pairwise(points)
    )


def length(points: Sequence[Point]) -> str:
    return f"{kilometers(points):.2f} km"


@lru_cache(maxsize=512)
def away(point: Point) -> str:
    """How far its spot is from the phone."""
    return length((HERE, place.point if (place := place_at(point)) else point))


def unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def search(query: str) -> list[Point]:
    """The point with these coordinates, or the places whose names hold this text. The country may follow a name."""
    if match := re.fullmatch(rf"{_NUMBER}[,; ] *{_NUMBER}", query.strip()):
        point = Point(float(match[1]), float(match[2]))
        return [point] if abs(point.lat) <= 90 and abs(point.lon) <= 180 else []
    name, _, country = " ".join(unaccented(query).casefold().replace(",", " ").split()).partition(" ")
    if not COUNTRY.casefold().startswith(country):
        return []
    found = [place.point for place in PLACES.values() if name in unaccented(place.name).casefold()]
    return sorted(found, key=lambda point: kilometers((HERE, point)))
