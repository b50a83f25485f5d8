"""VLC's main page, with its five destinations."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.apps.vlc import records
from antrap_gym.sim.apps.vlc.cards import ORANGE, Card
from antrap_gym.sim.apps.vlc.lists import MediaList, PlaylistPage, summary
from antrap_gym.sim.apps.vlc.media import Media, folders, is_video, library, media_at, name_of
from antrap_gym.sim.apps.vlc.player import play, viewer
from antrap_gym.sim.phone.app import App, System
from antrap_gym.sim.phone.files import within
from antrap_gym.sim.phone.playlists import Playlist, counted, file_key, playlist_key
from antrap_gym.ui.basic import Badge, Box, Gap, Icon, Row, Scroll, Text, Tiles
from antrap_gym.ui.controls import Button, IconButton
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold, Tab, empty_state, heading, navigation_bar, switch_item
from antrap_gym.ui.modals import Modal, dialog
from antrap_gym.ui.theme import LABEL, SMALL, TITLE

VIDEO, AUDIO, BROWSE, PLAYLISTS, MORE = "Video", "Audio", "Browse", "Playlists", "More"
STORAGE = "Internal memory"
_TABS = {VIDEO: "movie", AUDIO: "music_note", BROWSE: "folder", PLAYLISTS: "playlist_play", MORE: "dots_horizontal"}
_ORDERS: dict[str, Callable[[Media], int | str]] = {
    "Name": lambda media: media.name.casefold(),
    "Length": lambda media: -media.seconds,
    "Size": lambda media: -media.size,
}
_FAVORITES = ("Download", "Movies", "Music")


def folder_key(path: str) -> str:
    return f"folder {path}"


def _parent(path: str) -> str:
    return path.rpartition("/")[0]


@dataclass(kw_only=True)
class Main(MediaList):
    page: str = VIDEO
    folder: str | None = None
    """Where Browse is: empty for the top of shared storage, and None for its own first page."""
    order: str = "Name"
    as_list: bool = False

    gesture_bar = "container"

    def files(self, storage: Storage) -> Sequence[str]:
        known = library(storage)
        if self.page == MORE:
            return [path for path in records.history(storage) if path in known]
        if self.page == BROWSE:
            paths = [path for path in known if _parent(path) == self.folder]
        else:
            paths = [path for path in known if self.page == (VIDEO if is_video(path) else AUDIO)]
        listed = sorted(media_at(storage, paths), key=_ORDERS[self.order])
        return [media.path for media in listed if self.matches(media.name, media.artist)]

    def _go(self, page: str, folder: str | None = None) -> None:
        self.page, self.folder = page, folder
        self.scrolled.clear()
        self.selected.clear()
        self.end_search()

    def leave(self, system: System) -> None:
        if self.folder is None:
            system.pop()
        else:
            self._go(BROWSE, _parent(self.folder) if self.folder else None)

    def build(self, system: System) -> Widget:
        storage = system.storage
        items = media_at(storage, self.files(storage))
        rows: list[Widget]
        if self.page == VIDEO and not self.as_list:
            rows = [Tiles(2, [self._card(system, media) for media in items], 10)] if items else []
        elif self.page == PLAYLISTS:
            rows = [self._playlist(system, p) for p in self.shelf.load(storage) if self.matches(p.name)]
        else:
            above = self._folders(storage) if self.page == BROWSE else self._more() if self.page == MORE else []
            rows = [*above, *(self.row(system, media) for media in items)]
        nothing = "No playlists" if self.page == PLAYLISTS else "No media found"
        tabs = navigation_bar(*(Tab(icon, p, p == self.page, partial(self._go, p)) for p, icon in _TABS.items()))
        body = Scroll(*rows) if rows else empty_state("traffic_cone", nothing)
        return Scaffold(self._bar(system, items), body, bottom=None if self.keyboard else tabs)

    def _card(self, system: System, media: Media) -> Widget:
        toggle, chosen = partial(self.toggle, media.path), media.path in self.selected
        return Card(
            media,
            on_tap=toggle if self.selected else partial(play, system, (media.path,)),
            on_hold=toggle,
            menu=self.file_menu(media.path, media.name),
            mark=self.ordinal(media.path) if chosen else None,
            checked=chosen if self.selected else None,
            key=file_key(media.path),
        )

    def _playlist(self, system: System, playlist: Playlist) -> Widget:
        return ListItem(
            playlist.name,
            summary(system.storage, playlist),
            leading=Badge("primary_container", "primary", icon="playlist_play", size=48),
            trailing=self.playlist_menu(playlist),
            on_tap=lambda: system.push(PlaylistPage(record_id=playlist.id)),
            key=playlist_key(playlist.id),
        )

    def _folders(self, storage: Storage) -> list[Widget]:
        def row(path: str) -> Widget:
            return ListItem(
                name_of(path) or STORAGE,
                counted(sum(within(other, path) for other in library(storage)), "media file"),
                leading=Box(Icon("folder" if path else "cellphone", ORANGE, 36), (14, 0)),
                on_tap=partial(self._go, BROWSE, path),
                margin=12,
                key=folder_key(path),
            )

        found = folders(storage)
        if self.folder is None:
            return [heading("Favorites"), *(row(f) for f in _FAVORITES if f in found), heading("Storages"), row("")]
        inside = [row(path) for path in found if _parent(path) == self.folder and self.matches(name_of(path))]
        trail = Text(" > ".join([STORAGE, *filter(None, self.folder.split("/"))]), SMALL, "on_surface_variant")
        return [Box(trail, (16, 8), fill="container"), *inside]

    def _more(self) -> list[Widget]:
        switch = partial(setattr, self, "as_list", not self.as_list)
        clear = Button("Clear history", partial(self.open, "history"))
        return [
            heading("Settings"),
            switch_item("Show videos in a list", self.as_list, switch),
            ListItem("Sort by", self.order, on_tap=partial(self.open, "sort")),
            ListItem("About", on_tap=partial(self.open, "about")),
            Box(Row(Text("History", LABEL, "primary").grow(), clear), (16, 0)),
        ]

    def _bar(self, system: System, items: Sequence[Media]) -> Widget:
        if self.selected:
            return self.media_bar(system)
        if self.searching:
            return self.search_bar(system, "Search")
        listing = self.page in (VIDEO, AUDIO) or self.folder is not None
        paths = tuple(media.path for media in items)
        actions = (
            IconButton("magnify", "Search", self.search) if listing or self.page == PLAYLISTS else None,
            IconButton("sort", "Sort by", partial(self.open, "sort")) if listing else None,
            IconButton("play_circle_outline", "Play all", partial(play, system, paths)) if listing and paths else None,
            IconButton("plus", "New playlist", partial(self.ask, "new", ())) if self.page == PLAYLISTS else None,
        )
        if self.folder is not None:
            return AppBar(self.up(system), name_of(self.folder) or STORAGE, *actions)
        return AppBar(None, Row(Icon("traffic_cone", ORANGE, 32), Gap(12), Text("VLC", TITLE).grow()), *actions)

    def modal(self, system: System) -> Modal | None:
        def clear() -> None:
            records.clear_history(system.storage)
            self.selected.clear()

        if self.dialog == "sort":
            return self.choose("Sort by", list(_ORDERS), self.order, partial(self.set_listing, "order"))
        if self.dialog == "history":
            return self.confirm("Clear the history?", "No files will be deleted.", "Clear", clear)
        if self.dialog == "about":
            return dialog("VLC", "Plays the videos and music on this phone.", Button("OK", self.close))
        return super().modal(system)


APP = App(
    "VLC",
    "org.videolan.vlc/.gui.MainActivity",
    "traffic_cone",
    52,
    Main,
    records.install,
    aliases=("VLC player",),
    viewer=viewer,
)
