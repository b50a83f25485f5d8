"""The screens of one track: its page with three tabs, its form, and recording a new one."""

import math
from dataclasses import dataclass, replace
from functools import partial

from antrap_gym.data import table
from antrap_gym.devices.storage import NOW
from antrap_gym.sim.apps.opentracks import records
from antrap_gym.sim.apps.opentracks.records import Track, Units
from antrap_gym.sim.phone.app import FormScreen, RecordScreen, Screen, System
from antrap_gym.ui.basic import Box, Column, Divider, Icon, Row, Scroll, Text, grid
from antrap_gym.ui.controls import Button, Fab, IconButton
from antrap_gym.ui.dates import date_and_time, duration
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold, empty_state, heading, tab_bar
from antrap_gym.ui.modals import Menu, Modal
from antrap_gym.ui.theme import BODY, CAPTION, SMALL, SUBTITLE, Style

STATS, INTERVALS, CHART = TABS = ("Stats", "Intervals", "Chart")
_FIGURE = Style(30, 40, 500)
_COLUMNS, _MOST_INTERVALS = 72, 100


def icon_of(activity: str) -> str:
    """That of the first type that it names: "mountain biking" has the bicycle."""
    icons = table(__package__)["icons"]
    return next((icon for name, icon in icons.items() if name in activity.casefold().replace(" ", "")), "help_circle")


def figures(track: Track, units: Units) -> dict[str, str]:
    pace = f"{duration(round(units.long_meters / track.speed))} /{units.long}" if track.speed else "–"
    return {
        "Distance": units.distance(track.meters),
        "Total time": duration(track.seconds),
        "Average speed": units.speed(track.speed),
        "Average pace": pace,
        "Elevation gain": units.height(track.gain),
        "Elevation loss": units.height(track.loss),
    }


def _tiles(track: Track, units: Units) -> list[Widget]:
    faces = (
        Column(Text(name, SMALL, "on_surface_variant", align=0.5), Text(value, _FIGURE, align=0.5))
        for name, value in figures(track, units).items()
    )
    return grid(2, [Box(face, (4, 18), fill="container", radius=12) for face in faces], 12)


def _intervals(track: Track, units: Units) -> list[Widget]:
    """Only a track's totals are stored, so its intervals are even."""
    marks = [units.long_meters * n for n in range(1, min(math.ceil(track.meters / units.long_meters), _MOST_INTERVALS))]
    rows = [
        ListItem(units.distance(mark), trailing=Text(duration(round(mark / track.speed)), SUBTITLE))
        for mark in (*marks, track.meters)
        if track.speed
    ]
    return [heading("Time at each distance"), *rows]


@dataclass
class _Profile(Widget):
    """Height above the start, over distance: up by the gain, and then down by the loss."""

    track: Track
    units: Units
    HEIGHT = 380

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        track, left, length, top, span = self.track, x + 68, w - 92, y + 12, h - 72
        lowest = min(0, track.gain - track.loss)
        reach = max(track.gain - lowest, 4)
        for line in range(5):
            level = top + span * (1 - line / 4)
            out.fill((left, level, length, 1), "outline_variant")
            label = self.units.height(round(lowest + reach * line / 4))
            out.text(label, left - 8, level, CAPTION, "on_surface_variant", align=1)
        summit = min(max(track.gain / max(track.gain + track.loss, 1), 0.15), 0.85)
        last = top + span * (1 + lowest / reach)
        for column in range(_COLUMNS):
            along = column / (_COLUMNS - 1)
            rise, fall = (
                (1 - math.cos(math.pi * min(max(share, 0), 1))) / 2
                for share in (along / summit, (along - summit) / (1 - summit))
            )
            level = top + span * (1 - (track.gain * rise - track.loss * fall - lowest) / reach)
            start, width = left + length * column / _COLUMNS, length / _COLUMNS
            out.fill((start, level, width, top + span + 12 - level), "primary_container")
            out.fill((start, min(last, level) - 1, width, abs(level - last) + 2), "primary")
            last = level
        for share in (0, 0.5, 1):
            label = self.units.distance(share * track.meters)
            out.text(label, left + share * length, y + h - 32, CAPTION, "on_surface_variant", align=share)


@dataclass(kw_only=True)
class TrackPage(RecordScreen):
    page: str = STATS

    def build(self, system: System) -> Widget:
        if not (track := records.TABLE.find(system.storage, self.record_id)):
            return Scaffold(AppBar(self.up(system), "Track"), empty_state("map_marker_path", "It was deleted"))
        units = records.units(system.storage)
        if self.page == STATS:
            about = Column(
                Text(track.name, SUBTITLE, wrap=True),
                Text(track.activity, BODY, "primary", wrap=True),
                Text(date_and_time(track.moment), SMALL, "on_surface_variant"),
                Text(track.description, SMALL, "on_surface_variant", wrap=True) if track.description else None,
                gap=2,
            )
            header = Box(Row(Icon(icon_of(track.activity), "primary", 48), about.grow(), gap=16), (16, 16))
            rows = [header, *_tiles(track, units)]
        elif self.page == INTERVALS:
            rows = _intervals(track, units)
        else:
            rows = [heading("Height above the start"), _Profile(track, units)]
        bar = AppBar(
            self.up(system), track.name, IconButton("dots_vertical", "More options", partial(self.open, "menu"))
        )
        tabs = tab_bar(TABS, self.page, partial(setattr, self, "page"))
        return Scaffold(Column(bar, tabs, Divider()), Scroll(*rows, name=self.page))

    def modal(self, system: System) -> Modal:
        def edit() -> None:
            if track := records.TABLE.find(system.storage, self.record_id):
                system.push(TrackForm.of(track))

        def delete() -> None:
            records.TABLE.delete(system.storage, [self.record_id])
            system.pop()
            system.say("Track deleted")

        if self.dialog == "menu":
            return Menu({"Edit": edit, "Delete": partial(self.open, "delete")}, self.close)
        return self.confirm("Delete this track?", "It will be removed from the phone for good.", "Delete", delete)


@dataclass(kw_only=True)
class TrackForm(FormScreen):
    tried: bool = False

    @classmethod
    def of(cls, track: Track) -> "TrackForm":
        fields = {"name": track.name, "activity": track.activity, "description": track.description}
        return cls(record_id=track.id, fields=fields)

    def build(self, system: System) -> Widget:
        name, activity, description = (self.fields[key].strip() for key in ("name", "activity", "description"))

        def save() -> None:
            self.tried = True
            if name and (track := records.TABLE.find(system.storage, self.record_id)):
                changed = replace(track, name=name, activity=activity, description=description)
                records.TABLE.save(system.storage, [changed])
                system.pop()

        picker = IconButton(icon_of(activity), "Choose activity type", partial(self.open, "activity"), "primary")
        buttons = Row(Button("Cancel", system.pop, "tonal").grow(), Button("Save", save, "filled").grow(), gap=12)
        return Scaffold(
            AppBar(self.up(system), "Edit track"),
            Scroll(
                Box(TextField(self, "name", "Name", error="Enter a name" if self.tried and not name else ""), (16, 0)),
                Box(Row(TextField(self, "activity", "Activity type").grow(), picker, gap=8), (16, 0)),
                Box(TextField(self, "description", "Description"), (16, 0)),
            ),
            bottom=Box(buttons, (16, 8)),
        )

    def modal(self, system: System) -> Modal:
        choices = table(__package__)["speeds"]
        return self.choose("Activity type", list(choices), self.fields["activity"], self._take)

    def _take(self, activity: str) -> None:
        self.fields["activity"] = activity


@dataclass(kw_only=True)
class Recording(Screen):
    """The phone does not move and its clock stands still, so what it records is empty."""

    def build(self, system: System) -> Widget:
        track = Track(f"{NOW:%Y-%m-%dT%H:%M}Z", "unknown", "", int(NOW.timestamp()))

        def stop() -> None:
            records.TABLE.save(system.storage, [track])
            system.pop()
            system.say("Track saved")

        status = ListItem("Waiting for GPS", leading=Icon("crosshairs_question"))
        return Scaffold(
            AppBar(self.up(system), "Recording"),
            Scroll(status, *_tiles(track, records.units(system.storage))),
            fab=Fab("stop", "Stop and save", stop, "brand", "on_brand"),
        )
