"""What every page of songs has: rows, their menus, the selection bar and the dialogs behind them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from antrap_gym.devices.storage import Storage
from antrap_gym.seeding import generator
from antrap_gym.sim.apps.retro import records
from antrap_gym.sim.apps.retro.covers import Cover
from antrap_gym.sim.apps.retro.songs import FOLDER, Song, songs_at
from antrap_gym.sim.phone.app import System
from antrap_gym.sim.phone.playlists import MediaScreen, Playlist, counted, file_key, playlist_key
from antrap_gym.ui.action_sheet import ActionSheet, SheetAction
from antrap_gym.ui.basic import Box, Icon, Row, Text
from antrap_gym.ui.controls import Button, IconButton
from antrap_gym.ui.dates import duration
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import ListItem, heading, radio_item
from antrap_gym.ui.modals import Modal, dialog
from antrap_gym.ui.theme import SMALL

ENQUEUE, EXPORT = "Add to playing queue", "Save as file"


def summary(songs: Sequence[Song]) -> str:
    return f"{counted(len(songs), 'song')} · {duration(sum(song.millis for song in songs) // 1000)}"


def shuffled(paths: Sequence[str]) -> list[str]:
    return generator("shuffle", *paths).sample(list(paths), len(paths))


@dataclass(kw_only=True)
class SongList(MediaScreen):
    folder: str = FOLDER
    """Where the open dialog would save a playlist."""

    shelf = records.PLAYLISTS

    def rows(self, storage: Storage, paths: Sequence[str], *, movable: bool = False) -> list[ListItem]:
        """A tap on one plays them all, from there."""
        rows = []
        for place, song in enumerate(songs_at(storage, paths)):
            grip = self.handle(storage, song.title, place, len(paths)) if movable and not self.selected else None
            rows.append(
                ListItem(
                    song.title,
                    song.details,
                    leading=Row(grip, Cover(song.album, 48)),
                    trailing=self.file_menu(song.path, song.title, place if movable else None),
                    on_tap=partial(records.play, storage, paths, place),
                    margin=12,
                    key=file_key(song.path),
                )
            )
        return rows

    def selectable_rows(self, storage: Storage, *, movable: bool = False) -> list[ListItem]:
        paths = self.files(storage)
        return list(map(self.selectable, paths, self.rows(storage, paths, movable=movable)))

    def song_bar(self, system: System) -> Widget:
        """The app bar while songs are selected."""

        def select_all() -> None:
            self.selected += [path for path in self.files(system.storage) if path not in self.selected]

        remove = IconButton("playlist_minus", "Remove from playlist", partial(self.ask, "remove", self.selected))
        return self.selection_bar(
            IconButton("playlist_play", ENQUEUE, partial(self.enqueue, system, self.selected)),
            IconButton("playlist_plus", "Add to playlist", partial(self.ask, "add", self.selected)),
            remove
            if self.shown(system.storage)
            else IconButton("delete_outline", "Delete from device", partial(self.ask, "erase", self.selected)),
            IconButton("select_all", "Select all", select_all),
            fill="container",
        )

    def enqueue(self, system: System, paths: Sequence[str], *, next_up: bool = False) -> None:
        queue = records.queued(system.storage)
        place = records.playback(system.storage).place + 1 if next_up else len(queue)
        records.set_queue(system.storage, [*queue[:place], *paths, *queue[place:]])
        system.say(f"Added {counted(len(paths), 'song')} to the playing queue")
        self.selected.clear()

    def erase(self, system: System) -> None:
        records.QUEUE.forget(system.storage, self.subject)
        super().erase(system)

    def removal(self, storage: Storage) -> list[SheetAction]:
        """The command that takes a song off this page, if there is one."""
        return []

    def _sharing(self, system: System, paths: Sequence[str]) -> list[SheetAction]:
        return [
            SheetAction("skip_next_outline", "Play next", partial(self.enqueue, system, paths, next_up=True)),
            SheetAction("playlist_play", ENQUEUE, partial(self.enqueue, system, paths)),
            SheetAction("playlist_plus", "Add to playlist", partial(self.ask, "add", paths)),
        ]

    def modal(self, system: System) -> Modal | None:
        storage = system.storage
        if self.dialog == "add":
            return self._add(system)
        if self.dialog in ("file", "details"):
            (song,) = songs_at(storage, self.subject)
            return self._song_menu(system, song) if self.dialog == "file" else self._details(song)
        if self.dialog in ("playlist", "export") and (playlist := self.shelf.find(storage, self.playlist_id)):
            return (self._playlist_menu if self.dialog == "playlist" else self._export)(system, playlist)
        return super().modal(system)

    def _song_menu(self, system: System, song: Song) -> Modal:
        commands = [
            *self._sharing(system, [song.path]),
            *self.moves(system.storage),
            *self.removal(system.storage),
            SheetAction("information_outline", "Details", partial(self.open, "details")),
            SheetAction("delete_outline", "Delete from device", partial(self.open, "erase")),
        ]
        return ActionSheet(song.title, commands, self.close)

    def _details(self, song: Song) -> Modal:
        lines = {
            "Artist": song.artist,
            "Album": song.album,
            "Year": song.year or "Unknown",
            "Length": duration(song.seconds),
            "File": song.path,
        }
        rows = [Box(Text(f"{name}: {value}", SMALL, wrap=True), (0, 4)) for name, value in lines.items()]
        return dialog(song.title, rows, Button("OK", self.close))

    def _add(self, system: System) -> Modal:
        def row(name: str, icon: str, act: partial[None], key: str) -> Widget:
            return ListItem(name, leading=Icon(icon, "primary"), on_tap=act, margin=24, key=key)

        rows = [
            row(playlist.name, "playlist_music", partial(self.add_to, system, playlist), playlist_key(playlist.id))
            for playlist in self.shelf.load(system.storage)
        ]
        new = row("New playlist", "plus", partial(self.ask, "new", self.subject), "New playlist")
        return dialog("Add to playlist", [new, *rows], Button("Cancel", self.close), pad=0)

    def _playlist_menu(self, system: System, playlist: Playlist) -> Modal:
        def export() -> None:
            self.open("export")
            self.folder, self.fields["name"] = FOLDER, f"{playlist.name}.m3u"

        playing = [
            SheetAction("play", "Play", partial(records.play, system.storage, playlist.paths)),
            *self._sharing(system, playlist.paths),
            SheetAction("content_save_outline", EXPORT, export),
        ]
        return ActionSheet(playlist.name, playing * bool(playlist.paths) + self.playlist_commands(playlist), self.close)

    def _export(self, system: System, playlist: Playlist) -> Modal:
        def save() -> None:
            self.fault = records.export(system.storage, playlist, self.folder, self.fields["name"].strip())
            if not self.fault:
                self.close()
                system.say(f"Saved to {self.folder}")

        rows = [
            Box(TextField(self, "name", "File name", error=self.fault), (24, 0)),
            heading("Folder", 24),
            *(radio_item(f, f == self.folder, partial(setattr, self, "folder", f)) for f in records.EXPORT_FOLDERS),
        ]
        return dialog(EXPORT, rows, Button("Cancel", self.close), Button("Save", save, key="confirm"), pad=0)
