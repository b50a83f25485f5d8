"""Retro Music's library, and the pages of an album, an artist and a playlist."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.apps.retro import records
from antrap_gym.sim.apps.retro.covers import Cover
from antrap_gym.sim.apps.retro.player import mini_player
from antrap_gym.sim.apps.retro.songlist import SongList, shuffled, summary
from antrap_gym.sim.apps.retro.songs import Song, library, songs_at
from antrap_gym.sim.phone.app import App, System
from antrap_gym.sim.phone.playlists import Playlist, counted, leaving_out, playlist_key
from antrap_gym.ui.action_sheet import SheetAction
from antrap_gym.ui.basic import Box, Column, Gap, Row, Scroll, Text, Tiles
from antrap_gym.ui.controls import Button, IconButton
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold, Tab, empty_state, navigation_bar
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.theme import CAPTION, LABEL, SMALL, SUBTITLE, Style

SONGS, ALBUMS, ARTISTS, PLAYLISTS = "Songs", "Albums", "Artists", "Playlists"
_TABS = {SONGS: "music_note", ALBUMS: "album", ARTISTS: "account_music", PLAYLISTS: "playlist_music"}
_ORDERS: dict[str, Callable[[Song], int | str]] = {
    "Title": lambda song: song.title.casefold(),
    "Artist": lambda song: song.artist.casefold(),
    "Album": lambda song: song.album.casefold(),
    "Year": lambda song: -song.year,
    "Length": lambda song: -song.millis,
}
_LOGO = Style(22, 28, 700)


def _groups(storage: Storage, page: str) -> dict[str, list[Song]]:
    """The songs of each album, or of each artist."""
    groups: dict[str, list[Song]] = {}
    for song in sorted(library(storage).values(), key=lambda song: (song.album, song.track)):
        groups.setdefault(song.album if page == ALBUMS else song.artist, []).append(song)
    return dict(sorted(groups.items(), key=lambda group: group[0].casefold()))


def _credit(songs: Sequence[Song]) -> str:
    """Of an album."""
    artist = songs[0].artist if all(song.artist == songs[0].artist for song in songs) else "Various artists"
    return f"{artist} · {songs[0].year}" if songs[0].year else artist


def _head(storage: Storage, cover: Widget, caption: str, paths: Sequence[str]) -> Widget:
    buttons = Row(
        Button("Play all", partial(records.play, storage, paths), "tonal"),
        Button("Shuffle", lambda: records.play(storage, shuffled(paths)), "filled"),
        gap=8,
    )
    lines = Column(
        Text(caption, SUBTITLE), Text(summary(songs_at(storage, paths)), SMALL, "on_surface_variant"), buttons
    )
    return Box(Row(cover, lines.grow(), gap=16), (16, 12))


@dataclass(kw_only=True)
class Library(SongList):
    page: str = SONGS
    order: str = "Title"

    gesture_bar = "container"

    def files(self, storage: Storage) -> Sequence[str]:
        songs = sorted(library(storage).values(), key=_ORDERS[self.order]) if self.page == SONGS else ()
        return [song.path for song in songs if self.matches(song.title, song.artist, song.album)]

    def _turn(self, page: str) -> None:
        self.page = page
        self.selected.clear()
        self.end_search()

    def build(self, system: System) -> Widget:
        storage = system.storage
        rows: Sequence[Widget]
        if self.page == SONGS:
            rows = self.selectable_rows(storage)
        elif self.page == PLAYLISTS:
            rows = [self._playlist(system, p) for p in self.shelf.load(storage) if self.matches(p.name)]
        else:
            tiles = [
                self._tile(system, *group) for group in _groups(storage, self.page).items() if self.matches(group[0])
            ]
            rows = [Tiles(2 if self.page == ALBUMS else 3, tiles, 12)] if tiles else []
        body = Scroll(*rows, name=self.page) if rows else empty_state(_TABS[self.page], f"No {self.page.lower()}")
        tabs = navigation_bar(*(Tab(icon, p, p == self.page, partial(self._turn, p)) for p, icon in _TABS.items()))
        return Scaffold(self._bar(system), body, bottom=None if self.keyboard else Column(mini_player(system), tabs))

    def _playlist(self, system: System, playlist: Playlist) -> Widget:
        return ListItem(
            playlist.name,
            summary(songs_at(system.storage, playlist.paths)),
            leading=Cover(playlist.name, 56, "playlist_music"),
            trailing=self.playlist_menu(playlist),
            on_tap=lambda: system.push(PlaylistPage(record_id=playlist.id)),
            margin=12,
            key=playlist_key(playlist.id),
        )

    def _tile(self, system: System, name: str, songs: Sequence[Song]) -> Widget:
        artist = self.page == ARTISTS
        caption = counted(len(songs), "song") if artist else _credit(songs)
        content = Column(
            Cover(name, icon="account_music", round=True) if artist else Cover(name),
            Gap(6),
            Text(name, LABEL, align=artist / 2),
            Text(caption, CAPTION, "on_surface_variant", align=artist / 2),
        )
        return Box(content, on_tap=lambda: system.push(Group(page=self.page, name=name)), key=f"group {name}")

    def _bar(self, system: System) -> Widget:
        if self.selected:
            return self.song_bar(system)
        if self.searching:
            return self.search_bar(system, f"Search {self.page.lower()}")
        actions = []
        if self.page == PLAYLISTS:
            actions.append(IconButton("plus", "New playlist", partial(self.ask, "new", ())))
        elif self.page == SONGS and (paths := self.files(system.storage)):
            actions.append(IconButton("shuffle", "Shuffle all", lambda: records.play(system.storage, shuffled(paths))))
            actions.append(IconButton("sort", "Sort order", partial(self.open, "sort")))
        logo = Row(Text("Retro", _LOGO), Text("Music", _LOGO, "primary").grow(), gap=6)
        return AppBar(IconButton("magnify", "Search", self.search), logo, *actions)

    def modal(self, system: System) -> Modal | None:
        if self.dialog == "sort":
            return self.choose("Sort order", list(_ORDERS), self.order, partial(self.set_listing, "order"))
        return super().modal(system)


@dataclass(kw_only=True)
class Group(SongList):
    """An album or an artist."""

    page: str
    name: str

    def files(self, storage: Storage) -> Sequence[str]:
        return [song.path for song in _groups(storage, self.page).get(self.name, ())]

    def build(self, system: System) -> Widget:
        storage = system.storage
        bar = self.song_bar(system) if self.selected else AppBar(self.up(system), self.name)
        if not (songs := songs_at(storage, paths := self.files(storage))):
            return Scaffold(bar, empty_state("music_note", "No songs"), bottom=mini_player(system))
        if self.page == ALBUMS:
            head = _head(storage, Cover(self.name, 104), _credit(songs), paths)
        else:
            albums = counted(len({song.album for song in songs}), "album")
            head = _head(storage, Cover(self.name, 104, "account_music", round=True), albums, paths)
        return Scaffold(bar, Scroll(head, *self.selectable_rows(storage)), bottom=mini_player(system))


@dataclass(kw_only=True)
class PlaylistPage(SongList):
    record_id: int

    def shown(self, storage: Storage) -> Playlist | None:
        return self.shelf.find(storage, self.record_id)

    def files(self, storage: Storage) -> Sequence[str]:
        return playlist.paths if (playlist := self.shown(storage)) else ()

    def removal(self, storage: Storage) -> list[SheetAction]:
        return [SheetAction("playlist_minus", "Remove from playlist", partial(self.open, "remove"))]

    def build(self, system: System) -> Widget:
        storage = system.storage
        if not (playlist := self.shown(storage)):
            return Scaffold(AppBar(self.up(system), "Playlist"), empty_state("playlist_remove", "It was deleted"))
        bar = AppBar(self.up(system), playlist.name, self.playlist_menu(playlist))
        head = _head(storage, Cover(playlist.name, 104, "playlist_music"), "Playlist", playlist.paths)
        rows = self.selectable_rows(storage, movable=True)
        body = Scroll(head, *rows) if rows else empty_state("music_note", "No songs")
        return Scaffold(self.song_bar(system) if self.selected else bar, body, bottom=mini_player(system))

    def modal(self, system: System) -> Modal | None:
        if self.dialog != "remove" or not (playlist := self.shown(system.storage)):
            return super().modal(system)

        def remove() -> None:
            self.shelf.save(system.storage, leaving_out(playlist, self.subject))
            self.selected.clear()

        titles = "\n".join(song.title for song in songs_at(system.storage, self.subject))
        return self.confirm("Remove from the playlist?", titles, "Remove", remove)


APP = App(
    "Retro Music",
    "code.name.monkey.retromusic/.activities.MainActivity",
    "music_circle",
    285,
    Library,
    records.install,
    aliases=("Retro",),
)
