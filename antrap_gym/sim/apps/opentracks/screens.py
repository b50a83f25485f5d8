"""OpenTracks' list of tracks with its bottom bar, the totals and the settings."""

from dataclasses import dataclass
from functools import lru_cache, partial

from antrap_gym.devices.storage import NOW
from antrap_gym.sim.apps.opentracks import records
from antrap_gym.sim.apps.opentracks.records import IMPERIAL, METRIC, Track, Units
from antrap_gym.sim.apps.opentracks.track import Recording, TrackForm, TrackPage, icon_of
from antrap_gym.sim.phone.app import App, ListScreen, Screen, System
from antrap_gym.ui.basic import Box, Gap, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import Chip, IconButton
from antrap_gym.ui.dates import clock_time, duration, weekday_date
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold, empty_state, heading
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.theme import BODY, CAPTION, SMALL, SUBTITLE

_PERIODS = {"All time": None, "Last 30 days": 30, "Last 7 days": 7}


def row_key(track_id: int) -> str:
    return f"track {track_id}"


@lru_cache(maxsize=512)
def row_texts(track: Track, units: Units = METRIC) -> tuple[str, str, str]:
    summary = " · ".join(filter(None, (track.activity, duration(track.seconds), units.distance(track.meters))))
    year = "" if track.day.year == NOW.year else f", {track.day.year}"
    return track.name, summary, f"{weekday_date(track.day)}{year}, {clock_time(track.moment)}"


@dataclass
class _TrackRow(ListItem):
    """A third line holds the description, and the start stands at the right of the first."""

    started: str = ""
    note: str = ""

    def height(self, width: float) -> float:
        return 80

    def _content(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        if self.leading:
            self.leading.place(out, x, y, 32, h)
        x, y, w = x + 46, y + (9 if self.note else 18), w - 46
        side = Text(self.started, CAPTION).width() + 1
        out.label(self.title, x, y, w - side - 8, SUBTITLE, "on_surface")
        out.label(self.started, x + w - side, y + 4, side, CAPTION, "on_surface_variant", align=1)
        out.label(self.subtitle, x, y + 23, w, SMALL, "on_surface")
        out.label(self.note, x, y + 44, w, CAPTION, "on_surface_variant")


_icon = lru_cache(maxsize=64)(icon_of)


@dataclass(kw_only=True)
class TrackList(ListScreen[int]):
    gesture_bar = "container"

    def end_search(self) -> None:
        super().end_search()
        self.scrolled.clear()

    def build(self, system: System) -> Widget:
        units = records.units(system.storage)

        def row(track: Track) -> Widget:
            name, summary, started = row_texts(track, units)
            item = _TrackRow(
                name,
                summary,
                started,
                track.description,
                leading=Icon(_icon(track.activity), "primary", 32),
                on_tap=lambda: system.push(TrackPage(record_id=track.id)),
                key=row_key(track.id),
            )
            return self.selectable(track.id, item)

        rows = [row(t) for t in records.TABLE.load(system.storage) if self.matches(t.name, t.activity, t.description)]
        body = Scroll(*rows) if rows else empty_state("map_marker_path", "No tracks")
        return Scaffold(self._bar(system), body, bottom=None if self.keyboard else self._bottom(system))

    def _bar(self, system: System) -> Widget:
        def edit() -> None:
            if track := records.TABLE.find(system.storage, self.selected.pop()):
                system.push(TrackForm.of(track))

        if self.selected:
            return self.selection_bar(
                IconButton("pencil_outline", "Edit", edit, key="edit selected") if len(self.selected) == 1 else None,
                IconButton("delete_outline", "Delete", partial(self.open, "delete")),
            )
        if self.searching:
            return self.search_bar(system, "Search tracks")
        hint = Row(Icon("magnify"), Text("Search OpenTracks", BODY, "on_surface_variant"), gap=16)
        return Box(Box(hint, (16, 12), fill="container_high", radius=24, on_tap=self.search, key="Search"), (16, 8))

    def _bottom(self, system: System) -> Widget:
        record = Box(
            Icon("record_circle", "on_brand", 28),
            (14, 14),
            fill="brand",
            radius=16,
            on_tap=lambda: system.push(Recording()),
            description="Record",
        )
        buttons = Row(
            IconButton("chart_bar", "Aggregated statistics", lambda: system.push(Totals())),
            IconButton("cog_outline", "Settings", lambda: system.push(Preferences())),
            Gap().grow(),
            record,
        )
        return Box(buttons, (12, 8), fill="container")

    def modal(self, system: System) -> Modal:
        def delete() -> None:
            records.TABLE.delete(system.storage, self.selected)
            system.say(f"{len(self.selected)} deleted")
            self.selected.clear()

        return self.confirm("Delete the selected tracks?", "They will be removed for good.", "Delete", delete)


@dataclass(kw_only=True)
class Totals(Screen):
    period: str = "All time"

    def build(self, system: System) -> Widget:
        units, days = records.units(system.storage), _PERIODS[self.period]
        groups: dict[str, list[Track]] = {}
        for track in records.TABLE.load(system.storage):
            if days is None or (NOW.date() - track.day).days < days:
                groups.setdefault(track.activity.casefold(), []).append(track)
        rows = (
            ListItem(
                f"{activity or 'unknown'} ({len(tracks)})",
                duration(sum(track.seconds for track in tracks)),
                leading=Icon(_icon(activity), "primary", 32),
                trailing=Text(units.distance(sum(track.meters for track in tracks)), SUBTITLE),
            )
            for activity, tracks in sorted(groups.items())
        )
        chips = (Chip(name, name == self.period, partial(setattr, self, "period", name)) for name in _PERIODS)
        return Scaffold(
            AppBar(self.up(system), "Aggregated statistics"), Scroll(Box(Row(*chips, gap=8), (16, 0)), *rows)
        )


@dataclass(kw_only=True)
class Preferences(Screen):
    def build(self, system: System) -> Widget:
        units, count = records.units(system.storage), len(records.TABLE.load(system.storage))
        ask = partial(self.open, "units")
        body = Scroll(
            heading("Defaults"),
            ListItem("Preferred units", units.name, leading=Icon("ruler"), on_tap=ask, key="units"),
            heading("About"),
            ListItem("Tracks on this phone", str(count), leading=Icon("database_outline")),
        )
        return Scaffold(AppBar(self.up(system), "Settings"), body)

    def modal(self, system: System) -> Modal:
        choices = {units.name: units for units in (METRIC, IMPERIAL)}
        chosen = records.units(system.storage).name
        return self.choose(
            "Preferred units", list(choices), chosen, lambda name: records.set_units(system.storage, choices[name])
        )


APP = App(
    "OpenTracks",
    "de.dennisguse.opentracks/de.dennisguse.opentracks.TrackListActivity",
    "run_fast",
    115,
    TrackList,
    records.TABLE.install,
    aliases=("Open Tracks Sports Tracker",),
)
