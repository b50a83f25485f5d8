"""What every page of files has: rows, menus and dialogs; and the page of a playlist."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.apps.vlc import records
from antrap_gym.sim.apps.vlc.cards import Still
from antrap_gym.sim.apps.vlc.media import Media, media_at, name_of
from antrap_gym.sim.apps.vlc.player import play
from antrap_gym.sim.phone.app import System
from antrap_gym.sim.phone.playlists import MediaScreen, Playlist, counted, file_key, playlist_key
from antrap_gym.ui.action_sheet import ActionSheet, SheetAction
from antrap_gym.ui.basic import Box, Column, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import Button, IconButton
from antrap_gym.ui.dates import duration
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold, empty_state, heading
from antrap_gym.ui.modals import Modal, dialog
from antrap_gym.ui.theme import SMALL, SUBTITLE


def summary(storage: Storage, playlist: Playlist) -> str:
    seconds = sum(media.seconds for media in media_at(storage, playlist.paths))
    return f"{counted(len(playlist.paths), 'item')} · {duration(seconds)}"


@dataclass(kw_only=True)
class MediaList(MediaScreen):
    shelf = records.PLAYLISTS

    def row(self, system: System, media: Media) -> Widget:
        item = ListItem(
            media.name,
            media.details,
            leading=Still(media, side=64),
            trailing=self.file_menu(media.path, media.name),
            on_tap=partial(play, system, (media.path,)),
            margin=12,
            key=file_key(media.path),
        )
        return self.selectable(media.path, item)

    def media_bar(self, system: System) -> Widget:
        """The app bar while files are selected."""

        def play_selected() -> None:
            play(system, tuple(self.selected))
            self.selected.clear()

        return self.selection_bar(
            IconButton("play", "Play", play_selected),
            IconButton("playlist_plus", "Add to playlist", partial(self.ask, "add", self.selected)),
            IconButton("delete_outline", "Delete from device", partial(self.ask, "erase", self.selected)),
            fill="primary_container",
        )

    def ask(self, dialog: str, paths: Sequence[str], place: int = 0) -> None:
        self.fields["name"] = ""
        super().ask(dialog, paths, place)

    def modal(self, system: System) -> Modal | None:
        if self.dialog == "add":
            return self._add(system)
        if self.dialog == "file":
            return self._file_menu(system)
        if self.dialog == "information":
            return self._information(*media_at(system.storage, self.subject))
        if self.dialog == "playlist" and (playlist := self.shelf.find(system.storage, self.playlist_id)):
            playing = [
                SheetAction("play", "Play", partial(play, system, playlist.paths)),
                SheetAction("playlist_plus", "Add to playlist", partial(self.ask, "add", playlist.paths)),
            ]
            commands = playing * bool(playlist.paths) + self.playlist_commands(playlist)
            return ActionSheet(playlist.name, commands, self.close)
        return super().modal(system)

    def _file_menu(self, system: System) -> Modal:
        storage = system.storage
        commands = [
            SheetAction("play", "Play", partial(play, system, tuple(self.subject))),
            SheetAction("playlist_plus", "Add to playlist", partial(self.ask, "add", self.subject)),
            SheetAction("information_outline", "Information", partial(self.open, "information")),
            *self.moves(storage),
            SheetAction("playlist_minus", "Remove from playlist", partial(self.move, storage, self.place, None))
            if self.shown(storage)
            else SheetAction("delete_outline", "Delete from device", partial(self.open, "erase")),
        ]
        return ActionSheet(name_of(self.subject[0]), commands, self.close)

    def _information(self, media: Media) -> Modal:
        lines = (f"File: {media.path}", f"Length: {duration(media.seconds)}", f"Size: {media.size:,} bytes")
        rows = [Box(Text(line, SMALL, wrap=True), (0, 4)) for line in lines]
        return dialog("Information", rows, Button("OK", self.close))

    def _add(self, system: System) -> Modal:
        def create() -> None:
            name = self.fields["name"].strip()
            self.fault = (self.create(system, name) or "") if name else "This cannot be empty"

        rows = [
            ListItem(
                playlist.name,
                leading=Icon("playlist_play", "primary"),
                on_tap=partial(self.add_to, system, playlist),
                margin=24,
                key=playlist_key(playlist.id),
            )
            for playlist in self.shelf.load(system.storage)
        ]
        field = Box(TextField(self, "name", "New playlist name", error=self.fault), (24, 0))
        return dialog(
            f"Add {counted(len(self.subject), 'item')} to a playlist",
            [field, *([heading("Or choose one", 24)] if rows else ()), *rows],
            Button("Cancel", self.close),
            Button("Create", create, key="confirm"),
            pad=0,
        )


@dataclass(kw_only=True)
class PlaylistPage(MediaList):
    record_id: int

    def shown(self, storage: Storage) -> Playlist | None:
        return self.shelf.find(storage, self.record_id)

    def build(self, system: System) -> Widget:
        storage = system.storage
        if not (playlist := self.shown(storage)):
            return Scaffold(AppBar(self.up(system), "Playlist"), empty_state("playlist_remove", "It was deleted"))
        bar = AppBar(self.up(system), playlist.name, self.playlist_menu(playlist))
        if not (items := media_at(storage, playlist.paths)):
            return Scaffold(bar, empty_state("traffic_cone", "This playlist is empty"))
        rows = (
            ListItem(
                media.name,
                media.details,
                leading=Row(self.handle(storage, media.name, place, len(items)), Still(media, side=64)),
                trailing=self.file_menu(media.path, media.name, place),
                on_tap=partial(play, system, playlist.paths, place),
                on_hold=partial(self.ask, "file", [media.path], place),
                margin=12,
            )
            for place, media in enumerate(items)
        )
        start = Button("Play all", partial(play, system, playlist.paths), "filled")
        head = Box(Row(Text(summary(storage, playlist), SUBTITLE).grow(), start), (16, 8), fill="container")
        return Scaffold(bar, Column(head, Scroll(*rows)))
