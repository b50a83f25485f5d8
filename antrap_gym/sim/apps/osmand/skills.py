"""How the solver works OsmAnd, and what it can be asked to read there."""

from collections.abc import Sequence

from antrap_gym.actions import Action
from antrap_gym.sim.apps.osmand import records
from antrap_gym.sim.apps.osmand.lists import (
    ACTIVE,
    FAVORITES,
    HISTORY,
    MARKERS,
    TRACKS,
    FavoriteForm,
    Markers,
    MyPlaces,
    TrackPage,
    favorite_texts,
    stop_texts,
)
from antrap_gym.sim.apps.osmand.places import Point, away, spot, unaccented
from antrap_gym.sim.apps.osmand.records import Favorite, Marker, Track
from antrap_gym.sim.apps.osmand.screens import APP, Map
from antrap_gym.sim.tasks.pilot import BACK, Pilot
from antrap_gym.sim.tasks.shapes import Fact
from antrap_gym.sim.tasks.store import Store


def _to_map(pilot: Pilot) -> Action | None:
    """Get to a map on which no route is being planned."""
    if not isinstance(screen := pilot.screen, Map):
        return BACK
    if screen.planning:
        return pilot.tap("confirm") if screen.dialog == "discard" else BACK
    return None


def _to_tab(pilot: Pilot, kind: type[MyPlaces | Markers], page: str) -> Action | None:
    if isinstance(screen := pilot.screen, kind):
        return None if screen.page == page else pilot.tap(page)
    return _to_map(pilot) or pilot.tap("My Places" if kind is MyPlaces else MARKERS, "Menu")


def _search(pilot: Pilot, screen: Map, point: Point) -> Action:
    if not screen.searching:
        return pilot.tap("Search")
    queries = (f"{point.lat}, {point.lon}", unaccented(spot(point)))
    return pilot.fill("search", next(filter(pilot.knows, queries), spot(point))) or pilot.tap(f"result {spot(point)}")


def _on_sheet(pilot: Pilot, point: Point, *buttons: str) -> Action:
    """Open the sheet of a point, and tap one of these there."""
    if action := _to_map(pilot):
        return action
    screen = pilot.screen
    assert isinstance(screen, Map)
    if screen.chosen and spot(screen.chosen) == spot(point) and not screen.searching:
        return pilot.tap(*buttons)
    return _search(pilot, screen, point)


def _saw(pilot: Pilot, *texts: str) -> bool:
    return any(seen_screen.texts.issuperset(texts) for seen_screen in pilot.seen)


class Favorites(Store[Favorite]):
    # The real app holds them in memory and in backup files too, and puts back from there what was replaced.
    app, portable = APP, False
    load = staticmethod(records.favorites)
    plant = staticmethod(records.put_favorites)

    def related(self, stored: Favorite, wanted: Favorite) -> bool:
        return spot(stored.point) == spot(wanted.point)

    def recalls(self, pilot: Pilot, record: Favorite) -> bool:
        return _saw(pilot, *favorite_texts(record))

    def show(self, pilot: Pilot, record: Favorite) -> Action:
        return _to_tab(pilot, MyPlaces, FAVORITES) or pilot.tap(f"favorite {record.id}")

    def _complete(self, pilot: Pilot, form: FavoriteForm, wanted: Favorite) -> Action:
        fields = FavoriteForm.of(wanted).fields.items()
        return pilot.fill_all(fields) or pilot.tap("Save" if form.group == wanted.group else wanted.group)

    def add(self, pilot: Pilot, record: Favorite) -> Action:
        form = pilot.screen
        if isinstance(form, FavoriteForm) and not form.record_id and spot(form.point) == spot(record.point):
            return self._complete(pilot, form, record)
        return _on_sheet(pilot, record.point, "Add favorite")

    def edit(self, pilot: Pilot, stored: Favorite, wanted: Favorite) -> Action:
        if isinstance(form := pilot.screen, FavoriteForm) and form.record_id == stored.id:
            return self._complete(pilot, form, wanted)
        return self.show(pilot, stored)

    def delete(self, pilot: Pilot, doomed: Sequence[Favorite]) -> Action:
        if isinstance(form := pilot.screen, FavoriteForm) and form.record_id in [favorite.id for favorite in doomed]:
            return pilot.tap("confirm", "Delete")
        return self.show(pilot, doomed[0])


class Flags(Store[Marker]):
    app = APP
    load = staticmethod(records.markers)
    plant = staticmethod(records.put_markers)

    def related(self, stored: Marker, wanted: Marker) -> bool:
        return spot(stored.point) == spot(wanted.point)

    def recalls(self, pilot: Pilot, record: Marker) -> bool:
        return _saw(pilot, *marker_row(record).texts) or _saw(pilot, spot(record.point), "Mark passed")

    def _tap(self, pilot: Pilot, marker: Marker, button: str) -> Action:
        return _to_tab(pilot, Markers, ACTIVE if marker.active else HISTORY) or pilot.tap(f"{button} {marker.id}")

    def show(self, pilot: Pilot, record: Marker) -> Action:
        return self._tap(pilot, record, "marker")

    def add(self, pilot: Pilot, record: Marker) -> Action:
        return _on_sheet(pilot, record.point, "Add marker", "Mark passed")

    def edit(self, pilot: Pilot, stored: Marker, wanted: Marker) -> Action:
        return self._tap(pilot, stored, "switch")

    def delete(self, pilot: Pilot, doomed: Sequence[Marker]) -> Action:
        """Only the history can be deleted from."""
        screen = pilot.screen
        if isinstance(screen, Markers) and screen.dialog and screen.doomed in [marker.id for marker in doomed]:
            return pilot.tap("confirm")
        first = max(doomed, key=lambda marker: marker.active)
        return self._tap(pilot, first, "switch" if first.active else "delete")


class Tracks(Store[Track]):
    # The real app may follow roads between the points, and so save many more of them.
    app, portable = APP, False
    load = staticmethod(records.tracks)
    plant = staticmethod(records.put_tracks)

    def related(self, stored: Track, wanted: Track) -> bool:
        return stored.name == wanted.name or stored.stops == wanted.stops

    def recalls(self, pilot: Pilot, record: Track) -> bool:
        return _saw(pilot, *stop_texts(record))

    def show(self, pilot: Pilot, record: Track) -> Action:
        return _to_tab(pilot, MyPlaces, TRACKS) or pilot.tap(f"track {record.name}")

    def _on_page(self, pilot: Pilot, track: Track, dialog: str, button: str) -> Action | None:
        if not (isinstance(screen := pilot.screen, TrackPage) and screen.name == track.name):
            return self.show(pilot, track)
        return None if screen.dialog == dialog else pilot.tap(button)

    def add(self, pilot: Pilot, record: Track) -> Action:
        if not isinstance(screen := pilot.screen, Map):
            return BACK
        if not screen.planning:
            return pilot.tap("Plan a route", "Menu")
        placed, stops = tuple(map(spot, screen.route)), record.stops
        if placed != stops[: len(placed)]:
            return pilot.tap("Undo")
        if placed == stops:
            if screen.dialog == "save":
                return pilot.fill("name", record.name) or pilot.tap("confirm")
            return pilot.tap("Done")
        if spot(screen.camera.center) == stops[len(placed)] and not screen.searching:
            return pilot.tap("Add point")
        return _search(pilot, screen, next(point for point in record.points if spot(point) == stops[len(placed)]))

    def edit(self, pilot: Pilot, stored: Track, wanted: Track) -> Action:
        """Points cannot be changed, so a track that has the name but goes another way is deleted."""
        if in_the_way := [track for track in self.load(pilot.storage) if track.name == wanted.name]:
            return self.delete(pilot, in_the_way)
        renaming = self._on_page(pilot, stored, "rename", "Rename")
        return renaming or pilot.fill("name", wanted.name) or pilot.tap("confirm")

    def delete(self, pilot: Pilot, doomed: Sequence[Track]) -> Action:
        return self._on_page(pilot, doomed[0], "delete", "Delete") or pilot.tap("confirm")


STORE, MARKER_STORE, TRACK_STORE = Favorites(), Flags(), Tracks()


def favorite_rows(favorites: Sequence[Favorite]) -> list[Fact]:
    """Every row of My Places, from the top: name, group, spot and distance."""
    listed = sorted(favorites, key=lambda favorite: (favorite.group, favorite.name.casefold()))
    return [Fact(STORE, favorite, *favorite_texts(favorite)) for favorite in listed]


def marker_row(marker: Marker) -> Fact:
    return Fact(MARKER_STORE, marker, MARKERS, spot(marker.point), away(marker.point))


def track_stops(track: Track) -> Fact:
    return Fact(TRACK_STORE, track, track.name, *stop_texts(track))
