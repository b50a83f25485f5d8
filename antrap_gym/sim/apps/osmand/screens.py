"""OsmAnd's map, with its search, the sheet of a chosen place, and planning a route."""

from dataclasses import dataclass, field
from functools import partial

from antrap_gym.devices.storage import NOW
from antrap_gym.sim.apps.osmand import places, records
from antrap_gym.sim.apps.osmand.chart import ZOOMS, Camera, Chart, Pin
from antrap_gym.sim.apps.osmand.lists import (
    FLAG,
    MARKERS,
    FavoriteForm,
    Markers,
    MyPlaces,
    favorite_texts,
    group_color,
    toolbar,
)
from antrap_gym.sim.apps.osmand.places import COUNTRY, HERE, Point, away, coordinates, length, place_at, spot
from antrap_gym.sim.apps.osmand.records import Favorite, Marker, Track
from antrap_gym.sim.phone.app import App, ListScreen, Screen, System
from antrap_gym.ui.basic import Box, Column, Divider, Gap, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import Button, IconButton
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import ListItem, Scaffold, empty_state, switch_item
from antrap_gym.ui.modals import Drawer, Modal
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import HEADLINE, LABEL, SMALL, SUBTITLE, TITLE

_ICONS = {"Peak": "image_filter_hdr", "Town": "city", "Village": "home_group"}
_LISTED_STOPS = 6


def _kind(point: Point) -> str:
    return f"{place.kind}, {COUNTRY}" if (place := place_at(point)) else "Location"


def _action(icon: str, label: str, on_tap: Handler) -> Widget:
    face = Column(Icon(icon, "primary"), Text(label, LABEL, "primary", align=0.5), gap=4)
    return Box(face, (0, 10), on_tap=on_tap, key=label).grow()


def _show_on_map(system: System, point: Point) -> None:
    system.push(Map(camera=Camera(point, 2), chosen=point))


@dataclass(kw_only=True)
class Map(ListScreen[int]):
    camera: Camera = field(default_factory=Camera)
    chosen: Point | None = None
    """The point whose sheet is open."""
    planning: bool = False
    route: list[Point] = field(default_factory=list)
    shows_favorites: bool = True

    status_bar = "brand"

    @property
    def page(self) -> str:
        return "plan" if self.planning else "place" if self.chosen else "map"

    def leave(self, system: System) -> None:
        if self.route:
            self.open("discard")
        elif self.planning or self.chosen:
            self._reset()
        else:
            system.pop()

    def _reset(self) -> None:
        self.planning, self.chosen, self.route = False, None, []

    def _pan(self, point: Point) -> None:
        self.camera = self.camera._replace(center=point)

    def _pick(self, point: Point) -> None:
        """While planning, the crosshair is moved there instead."""
        self.end_search()
        self._pan(point)
        self.chosen = None if self.planning else point

    def _zoom(self, levels: int) -> None:
        self.camera = self.camera._replace(zoom=min(max(self.camera.zoom + levels, 0), len(ZOOMS) - 1))

    def _plan(self, *start: Point) -> None:
        self.close()
        self.planning, self.chosen, self.route = True, None, list(start)

    def build(self, system: System) -> Widget:
        if self.searching:
            return Scaffold(self.search_bar(system, "Place or coordinates", "container"), self._results(system))
        pins = [Pin(marker.point, "flag", FLAG) for marker in records.markers(system.storage) if marker.active]
        if self.shows_favorites:
            pins[:0] = [Pin(f.point, "star_circle", group_color(f.group)) for f in records.favorites(system.storage)]
        pins += [Pin(point, "circle_medium", "primary") for point in self.route]
        buttons = [
            (IconButton("magnify", "Search", self.search), 12, 12),
            (IconButton("plus", "Zoom in", partial(self._zoom, 1)), -60, -120),
            (IconButton("minus", "Zoom out", partial(self._zoom, -1)), -60, -64),
            (IconButton("crosshairs_gps", "My position", partial(self._pan, HERE), "primary"), -116, -64),
        ]
        bar: Widget = Gap()
        bottom = None
        if self.planning:
            pins.append(Pin(self.camera.center, "crosshairs", "on_surface"))
            bar = toolbar(self, system, "Plan a route", Button("Done", partial(self._finish, system), "tonal"), Gap(12))
            bottom = self._planner()
        elif self.chosen:
            pins.append(Pin(self.chosen, "map_marker", "primary"))
            bottom = self._sheet(system, self.chosen)
        else:
            buttons.append((IconButton("menu", "Menu", partial(self.open, "drawer")), 12, -64))
        chart = Chart(self.camera, pins=pins, route=self.route, on_pan=self._pan, on_pick=self._pick, buttons=buttons)
        return Scaffold(bar, chart, bottom=bottom)

    def _results(self, system: System) -> Widget:
        query = self.fields.get("search", "")
        rows = [
            ListItem(
                spot(point),
                _kind(point),
                leading=Icon(_ICONS.get(place.kind if (place := place_at(point)) else "", "map_marker_outline")),
                trailing=Text(away(point), SMALL, "on_surface_variant"),
                on_tap=partial(self._pick, point),
                key=f"result {spot(point)}",
            )
            for point in places.search(query)
        ]
        rows += [
            ListItem(
                *favorite_texts(f), leading=Icon("star", group_color(f.group)), on_tap=partial(self._pick, f.point)
            )
            for f in records.favorites(system.storage)
            if query.strip() and self.matches(f.name)
        ]
        return (
            Scroll(*rows, name=f"results {len(rows)}") if rows else empty_state("map_search_outline", "Nothing found")
        )

    def _sheet(self, system: System, point: Point) -> Widget:
        storage, name = system.storage, spot(point)
        favorite = next((f for f in records.favorites(storage) if spot(f.point) == name), None)
        marker = next((m for m in records.markers(storage) if m.essence == (name, True)), None)

        def mark() -> None:
            if marker:
                records.set_active(storage, marker.id, False)
            else:
                records.put_markers(storage, [*records.markers(storage), Marker(point)])
            system.say("Marker moved to the history" if marker else "Marker added")

        def edit() -> None:
            system.push(FavoriteForm.of(favorite or Favorite(name, point)))

        title, subtitle = favorite_texts(favorite) if favorite else (name, f"{_kind(point)} · {away(point)}")
        about = Column(
            Text(title, TITLE),
            Text(subtitle, SMALL, "on_surface_variant"),
            Text(favorite.description, SMALL) if favorite and favorite.description else None,
            Text(coordinates(point), SMALL, "on_surface_variant") if place_at(point) else None,
            gap=2,
        )
        actions = Row(
            _action(*(("star", "Edit favorite") if favorite else ("star_outline", "Add favorite")), edit),
            _action(*(("check", "Mark passed") if marker else ("flag_outline", "Add marker")), mark),
            _action("map_marker_path", "Route from here", partial(self._plan, point)),
        )
        return Column(Box(Row(about.grow(), IconButton("close", "Close", self._reset)), (16, 12)), Divider(), actions)

    def _planner(self) -> Widget:
        def add() -> None:
            if not self.route or spot(self.route[-1]) != spot(self.camera.center):
                self.route.append(self.camera.center)

        stops = [f"{number}. {spot(point)}" for number, point in enumerate(self.route, 1)][-_LISTED_STOPS:]
        buttons = Row(
            IconButton("undo", "Undo", self.route.pop) if self.route else None,
            Text(f"At {spot(self.camera.center)}", SMALL, "on_surface_variant").grow(),
            Button("Add point", add, "filled"),
            gap=8,
        )
        summary = Text(f"{length(self.route)} · Points: {len(self.route)}", SUBTITLE)
        return Box(Column(summary, Text("   ".join(stops), SMALL, wrap=True), buttons, gap=6), (16, 10))

    def _finish(self, system: System) -> None:
        if len(self.route) < 2:
            system.say("Add at least two points")
        else:
            self.open("save", name=f"{NOW:%Y-%m-%d_%H-%M}")
            self.focus_on("name", select=True)

    def modal(self, system: System) -> Modal:
        def save(name: str) -> str:
            if not (fault := records.track_name_fault(system.storage, name)):
                records.save_track(system.storage, Track(name, tuple(self.route)))
                self._reset()
                system.say("Track saved")
            return fault

        def go(screen: Screen) -> None:
            self.close()
            system.push(screen)

        def search() -> None:
            self.close()
            self.search()

        def switch() -> None:
            self.shows_favorites = not self.shows_favorites

        if self.dialog == "save":
            return self.prompt("Save as a new track", "File name", save, "Save")
        if self.dialog == "discard":
            return self.confirm("Leave without saving?", "The points of this route will be lost.", "Leave", self._reset)
        items: list[tuple[str, str, Handler]] = [
            ("flag", MARKERS, partial(go, Markers(show_on_map=_show_on_map))),
            ("star", "My Places", partial(go, MyPlaces(show_on_map=_show_on_map))),
            ("magnify", "Search", search),
            ("ruler", "Plan a route", self._plan),
        ]
        return Drawer(
            Scroll(
                Box(Row(Icon("map_marker_circle", "primary", 40), Text("OsmAnd", HEADLINE), gap=12), (16, 24)),
                *(ListItem(label, leading=Icon(icon), on_tap=act, key=label) for icon, label, act in items),
                Divider(),
                switch_item("Favorites on the map", self.shows_favorites, switch, Icon("layers")),
                name="dialog",
            )
        )


APP = App("OsmAnd", "net.osmand/net.osmand.plus.activities.MapActivity", "map_marker_circle", 75, Map, records.install)
