"""What was saved: My Places with its favourites and tracks, the markers, and the pages of single ones."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from antrap_gym.sim.apps.osmand import records
from antrap_gym.sim.apps.osmand.chart import Camera, Chart, Pin
from antrap_gym.sim.apps.osmand.places import Point, away, coordinates, length, place_at, spot
from antrap_gym.sim.apps.osmand.records import GROUPS, Favorite, Marker, Track
from antrap_gym.sim.phone.app import FormScreen, Screen, System
from antrap_gym.ui.basic import Badge, Box, Column, Flow, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import Button, Chip, IconButton
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold, empty_state, heading, tab_bar
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.theme import SMALL, WHITE, Color, tone

FAVORITES, TRACKS, ACTIVE, HISTORY = "Favorites", "Tracks", "Active", "History"
MARKERS = "Map markers"
FLAG = tone(0.55, 0.19, 28)
_GROUP_COLORS = {group: tone(0.62, 0.15, hue) for group, hue in zip(GROUPS, (75, 340, 150, 260), strict=True)}
ShowOnMap = Callable[[System, Point], object]


def group_color(group: str) -> Color:
    return _GROUP_COLORS.get(group, "outline")


def favorite_texts(favorite: Favorite) -> tuple[str, str]:
    return favorite.name, f"{favorite.group} · {spot(favorite.point)} · {away(favorite.point)}"


def stop_texts(track: Track) -> list[str]:
    return [f"{number}. {name}" for number, name in enumerate(track.stops, 1)]


def toolbar(screen: Screen, system: System, title: str, *actions: Widget | None) -> Widget:
    return AppBar(screen.up(system), title, *actions, fill="brand")


@dataclass(kw_only=True)
class _Tabbed(Screen):
    page: str
    show_on_map: ShowOnMap

    status_bar = "brand"

    def scaffold(self, bar: Widget, tabs: tuple[str, str], rows: list[Widget], icon: str) -> Widget:
        head = Column(bar, tab_bar(tabs, self.page, partial(setattr, self, "page"), "brand", "on_brand"))
        return Scaffold(head, Scroll(*rows, name=self.page) if rows else empty_state(icon, "Nothing here yet"))


@dataclass(kw_only=True)
class MyPlaces(_Tabbed):
    page: str = FAVORITES

    def build(self, system: System) -> Widget:
        def favorite_row(favorite: Favorite) -> Widget:
            name, key = f"Edit {favorite.name}", f"favorite {favorite.id}"
            edit = IconButton("pencil_outline", name, lambda: system.push(FavoriteForm.of(favorite)), key=key)
            return ListItem(
                *favorite_texts(favorite),
                leading=Badge(group_color(favorite.group), WHITE, icon="star", size=32),
                trailing=edit,
                on_tap=partial(self.show_on_map, system, favorite.point),
            )

        def track_row(track: Track) -> Widget:
            return ListItem(
                track.name,
                f"{length(track.points)} · {len(track.stops)} points",
                leading=Icon("map_marker_path", "primary", 32),
                on_tap=lambda: system.push(TrackPage(name=track.name)),
                key=f"track {track.name}",
            )

        if self.page == FAVORITES:
            rows, icon = list(map(favorite_row, records.favorites(system.storage))), "star_outline"
        else:
            rows, icon = list(map(track_row, records.tracks(system.storage))), "map_marker_path"
        return self.scaffold(toolbar(self, system, "My Places"), (FAVORITES, TRACKS), rows, icon)


@dataclass(kw_only=True)
class Markers(_Tabbed):
    page: str = ACTIVE
    doomed: int = 0

    def build(self, system: System) -> Widget:
        def ask(marker: Marker) -> None:
            self.doomed = marker.id
            self.open("delete")

        def row(marker: Marker) -> Widget:
            name, switch = spot(marker.point), partial(records.set_active, system.storage, marker.id, not marker.active)
            icon, verb = ("check", "Mark passed") if marker.active else ("backup_restore", "Make active")
            delete = IconButton("delete_outline", f"Delete: {name}", partial(ask, marker), key=f"delete {marker.id}")
            return ListItem(
                name,
                away(marker.point),
                leading=Icon("flag", FLAG if marker.active else "outline", 28),
                trailing=Row(
                    IconButton(icon, f"{verb}: {name}", switch, key=f"switch {marker.id}"),
                    None if marker.active else delete,
                ),
                on_tap=partial(self.show_on_map, system, marker.point),
                key=f"marker {marker.id}",
            )

        rows = [row(marker) for marker in records.markers(system.storage) if marker.active == (self.page == ACTIVE)]
        return self.scaffold(toolbar(self, system, MARKERS), (ACTIVE, HISTORY), rows, "flag_outline")

    def modal(self, system: System) -> Modal:
        kept = [marker for marker in records.markers(system.storage) if marker.id != self.doomed]
        delete = partial(records.put_markers, system.storage, kept)
        return self.confirm("Delete this marker?", "It will be gone from the history.", "Delete", delete)


@dataclass(kw_only=True)
class FavoriteForm(FormScreen):
    point: Point
    group: str = GROUPS[0]
    tried: bool = False

    status_bar = "brand"

    @classmethod
    def of(cls, favorite: Favorite) -> "FavoriteForm":
        fields = {"name": favorite.name, "description": favorite.description}
        return cls(record_id=favorite.id, point=favorite.point, group=favorite.group, fields=fields)

    def _leave(self, system: System, message: str, *instead: Favorite) -> None:
        others = [favorite for favorite in records.favorites(system.storage) if favorite.id != self.record_id]
        records.put_favorites(system.storage, [*others, *instead])
        system.pop()
        system.say(message)

    def build(self, system: System) -> Widget:
        name, description = self.fields["name"].strip(), self.fields["description"].strip()

        def save() -> None:
            self.tried = True
            if name:
                self._leave(system, "Favorite saved", Favorite(name, self.point, self.group, description))

        where = place.name if (place := place_at(self.point)) else "Location"
        chips = (Chip(group, group == self.group, partial(setattr, self, "group", group)) for group in GROUPS)
        delete = IconButton("delete", "Delete", partial(self.open, "delete"), "on_brand") if self.record_id else None
        buttons = Row(Button("Cancel", system.pop, "tonal").grow(), Button("Save", save, "filled").grow(), gap=12)
        return Scaffold(
            toolbar(self, system, "Edit favorite" if self.record_id else "Add favorite", delete),
            Scroll(
                ListItem(where, coordinates(self.point), leading=Icon("star", group_color(self.group))),
                Box(TextField(self, "name", "Name", error="Enter a name" if self.tried and not name else ""), (16, 0)),
                Box(TextField(self, "description", "Description"), (16, 0)),
                heading("Group"),
                Box(Flow(*chips, gap=8), (16, 0)),
            ),
            bottom=Box(buttons, (16, 8)),
        )

    def modal(self, system: System) -> Modal:
        delete = partial(self._leave, system, "Favorite deleted")
        return self.confirm("Delete this favorite?", "This cannot be undone.", "Delete", delete)


@dataclass(kw_only=True)
class TrackPage(Screen):
    name: str

    status_bar = "brand"

    def build(self, system: System) -> Widget:
        if not (track := next((track for track in records.tracks(system.storage) if track.name == self.name), None)):
            return Scaffold(toolbar(self, system, "Track"), empty_state("map_marker_path", "It was deleted"))
        bar = toolbar(
            self,
            system,
            track.name,
            IconButton("rename", "Rename", partial(self.open, "rename", name=track.name), "on_brand"),
            IconButton("delete", "Delete", partial(self.open, "delete"), "on_brand"),
        )
        start = [Pin(point, "flag", FLAG) for point in track.points[:1]]
        return Scaffold(
            bar,
            Scroll(
                Chart(Camera.around(track.points, 300), route=track.points, pins=start),
                Box(Text(f"Distance: {length(track.points)}", SMALL, "on_surface_variant"), (16, 12)),
                *(ListItem(text, leading=Icon("circle_medium", "primary")) for text in stop_texts(track)),
            ),
        )

    def modal(self, system: System) -> Modal:
        def rename(name: str) -> str:
            if name == self.name:
                return ""
            if not (fault := records.track_name_fault(system.storage, name)):
                if system.storage.stat(path := records.track_path(self.name)):
                    system.storage.move(path, records.track_path(name))
                self.name = name
            return fault

        def delete() -> None:
            system.storage.remove(records.track_path(self.name))
            system.pop()
            system.say("Track deleted")

        if self.dialog == "rename":
            return self.prompt("Rename track", "File name", rename)
        return self.confirm("Delete this track?", "This cannot be undone.", "Delete", delete)
