"""Playlists, and the selection and dialogs that edit them, for the music and video players."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import ClassVar

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.phone.app import ListScreen, System
from antrap_gym.sim.phone.files import absolute
from antrap_gym.ui.action_sheet import SheetAction
from antrap_gym.ui.basic import Badge, Box
from antrap_gym.ui.controls import IconButton
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import ListItem
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.reorder import DragHandle

TO_TOP, TO_BOTTOM = "Move to top", "Move to bottom"


@dataclass(frozen=True)
class Playlist:
    name: str
    paths: tuple[str, ...] = ()
    """Relative to shared storage, in playing order."""
    id: int = 0

    @property
    def essence(self) -> tuple[str, tuple[str, ...]]:
        return self.name.strip(), self.paths


class PlaylistStorage(ABC):
    """Where an app keeps its playlists."""

    @abstractmethod
    def read(self, storage: Storage) -> Sequence[Playlist]: ...

    @abstractmethod
    def write(self, storage: Storage, playlists: Sequence[Playlist]) -> None:
        """Add or overwrite playlists, which must have ids."""

    @abstractmethod
    def delete(self, storage: Storage, ids: Sequence[int]) -> None: ...

    def load(self, storage: Storage) -> Sequence[Playlist]:
        return storage.cached(self.read)

    def find(self, storage: Storage, playlist_id: int) -> Playlist | None:
        return next((playlist for playlist in self.load(storage) if playlist.id == playlist_id), None)

    def named(self, storage: Storage, name: str) -> Playlist | None:
        return next((playlist for playlist in self.load(storage) if playlist.name == name), None)

    def save(self, storage: Storage, playlist: Playlist) -> None:
        spare = 1 + max((other.id for other in self.load(storage)), default=0)
        self.write(storage, [replace(playlist, id=playlist.id or spare)])

    def plant(self, storage: Storage, playlists: Sequence[Playlist]) -> None:
        if stored := self.load(storage):
            self.delete(storage, [playlist.id for playlist in stored])
        self.write(storage, [replace(playlist, id=number) for number, playlist in enumerate(playlists, 1)])

    def forget(self, storage: Storage, paths: Collection[str]) -> None:
        """Take files out of every playlist."""
        if holders := [playlist for playlist in self.load(storage) if any(path in paths for path in playlist.paths)]:
            self.write(storage, [leaving_out(playlist, paths) for playlist in holders])


def leaving_out(playlist: Playlist, paths: Collection[str]) -> Playlist:
    return replace(playlist, paths=tuple(path for path in playlist.paths if path not in paths))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def file_key(path: str) -> str:
    return f"file {path}"


def playlist_key(playlist_id: int) -> str:
    return f"playlist {playlist_id}"


def menu_key(of: str | int) -> str:
    """The key of a row's menu button, from the row's key or its index in a playlist."""
    return f"menu {of}"


def handle_text(title: str, place: int, count: int) -> str:
    return f"Drag to reorder {title}, {place + 1} of {count}"


@dataclass(kw_only=True)
class MediaScreen(ListScreen[str]):
    """A page of files or playlists. Files are added to a playlist in the order in which they were selected.

    The app supplies the dialogs "file" and "playlist", which are menus, and "add".
    """

    subject: list[str] = field(default_factory=list)
    """The files that the open dialog is about."""
    place: int = 0
    """The row of the shown playlist that the open dialog is about."""
    playlist_id: int = 0
    """The playlist that the open dialog is about."""

    shelf: ClassVar[PlaylistStorage]

    def files(self, storage: Storage) -> Sequence[str]:
        """The paths that can be selected here."""
        return ()

    def shown(self, storage: Storage) -> Playlist | None:
        """The playlist that this screen shows."""
        return None

    def store(self, storage: Storage, playlist: Playlist) -> None:
        """Save a change to the shown playlist."""
        self.shelf.save(storage, playlist)

    def ask(self, dialog: str, paths: Sequence[str], place: int = 0) -> None:
        self.subject, self.place = list(paths), place
        self.open(dialog, **({"name": ""} if dialog == "new" else {}))

    def search(self) -> None:
        self.scrolled.clear()
        super().search()

    def selectable(self, item: str, row: ListItem) -> ListItem:
        room = row.leading.width() if row.leading else 40
        if super().selectable(item, row).checked:
            row.leading = Box(self.ordinal(item), ((room - 40) / 2, 0))
        return row

    def ordinal(self, path: str) -> Widget:
        """A badge with a file's number in the selection."""
        return Badge("primary", "on_primary", letter=str(self.selected.index(path) + 1))

    def file_menu(self, path: str, title: str, place: int | None = None) -> Widget | None:
        if self.selected:
            return None
        key = menu_key(file_key(path) if place is None else place)
        ask = partial(self.ask, "file", [path], place or 0)
        return IconButton("dots_vertical", f"More options for {title}", ask, key=key)

    def playlist_menu(self, playlist: Playlist) -> Widget:
        def ask() -> None:
            self.playlist_id = playlist.id
            self.open("playlist")

        key = menu_key(playlist_key(playlist.id))
        return IconButton("dots_vertical", f"More options for {playlist.name}", ask, key=key)

    def handle(self, storage: Storage, title: str, place: int, count: int) -> Widget:
        return DragHandle(handle_text(title, place, count), lambda rows: self.move(storage, place, place + rows))

    def move(self, storage: Storage, place: int, to: int | None) -> None:
        """Move a row of the shown playlist, or with None take it out."""
        if (playlist := self.shown(storage)) and place < len(playlist.paths):
            paths = list(playlist.paths)
            path = paths.pop(place)
            if to is not None:
                paths.insert(max(to, 0), path)
            self.store(storage, replace(playlist, paths=tuple(paths)))

    def moves(self, storage: Storage) -> list[SheetAction]:
        """The menu items that move a row of the playlist."""
        if not (playlist := self.shown(storage)):
            return []
        place, last = self.place, len(playlist.paths) - 1
        up = [("arrow_collapse_up", TO_TOP, 0), ("arrow_up", "Move up", place - 1)]
        down = [("arrow_down", "Move down", place + 1), ("arrow_collapse_down", TO_BOTTOM, last)]
        offered = (up if place > 0 else []) + (down if place < last else [])
        return [SheetAction(icon, label, partial(self.move, storage, place, to)) for icon, label, to in offered]

    def playlist_commands(self, playlist: Playlist) -> list[SheetAction]:
        return [
            SheetAction("pencil_outline", "Rename", partial(self.open, "rename", name=playlist.name)),
            SheetAction("delete_outline", "Delete", partial(self.open, "delete")),
        ]

    def add_to(self, system: System, playlist: Playlist) -> None:
        self.shelf.save(system.storage, replace(playlist, paths=(*playlist.paths, *self.subject)))
        system.say(f"Added to {playlist.name}" if self.subject else "Playlist created")
        self.selected.clear()
        self.close()

    def create(self, system: System, name: str) -> str | None:
        """Make a playlist of the dialog's files, or return an error."""
        if self.shelf.named(system.storage, name):
            return "That playlist already exists"
        self.add_to(system, Playlist(name))
        return None

    def erase(self, system: System) -> None:
        for path in self.subject:
            system.storage.remove(absolute(path))
        self.shelf.forget(system.storage, self.subject)
        system.say(f"{counted(len(self.subject), 'file')} deleted")
        self.selected.clear()

    def modal(self, system: System) -> Modal | None:
        storage = system.storage
        if self.dialog == "new":
            return self.prompt("New playlist", "Playlist name", partial(self.create, system), "Create")
        if self.dialog == "erase":
            names = "\n".join(path.rpartition("/")[2] for path in self.subject)
            return self.confirm("Delete from the device?", names, "Delete", partial(self.erase, system))
        if not (playlist := self.shelf.find(storage, self.playlist_id)):
            return None

        def rename(name: str) -> str | None:
            if name != playlist.name and self.shelf.named(storage, name):
                return "That playlist already exists"
            self.shelf.save(storage, replace(playlist, name=name))
            return None

        def delete() -> None:
            if self.shown(storage) == playlist:
                system.pop()
            self.shelf.delete(storage, [playlist.id])
            system.say("Playlist deleted")

        if self.dialog == "rename":
            return self.prompt("Rename playlist", "Playlist name", rename, "Rename")
        return self.confirm("Delete playlist?", f"{playlist.name} will be deleted. Its files stay.", "Delete", delete)
