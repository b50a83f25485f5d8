"""The solver's skills in the apps that keep playlists of files."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise, takewhile

from antrap_gym.actions import Action
from antrap_gym.devices.storage import Storage
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.phone.playlists import (
    TO_BOTTOM,
    TO_TOP,
    MediaScreen,
    Playlist,
    PlaylistStorage,
    file_key,
    handle_text,
    menu_key,
    playlist_key,
)
from antrap_gym.sim.tasks.pilot import BACK, Pilot, StuckError
from antrap_gym.sim.tasks.shapes import Look
from antrap_gym.sim.tasks.store import Store


def surplus(have: Sequence[str], wanted: Sequence[str]) -> list[int]:
    """The places of files that are not wanted, or that come more often than wanted."""
    return [place for place, path in enumerate(have) if have[: place + 1].count(path) > wanted.count(path)]


def next_move(have: Sequence[str], wanted: Sequence[str]) -> tuple[int, str]:
    """A place, and the end to send it to, so that the longest stretch of `wanted` that is in order grows.

    >>> next_move("bcda", "abcd"), next_move("dabc", "abcd")
    ((3, 'Move to top'), (0, 'Move to bottom'))
    """
    spare = dict(enumerate(have))
    places = []
    for path in wanted:
        places.append(place := next(place for place, other in spare.items() if other == path))
        del spare[place]
    starts = [0, *(n for n in range(1, len(places)) if places[n] < places[n - 1]), len(places)]
    start, end = max(pairwise(starts), key=lambda run: run[1] - run[0])
    return (places[start - 1], TO_TOP) if start else (places[end], TO_BOTTOM)


class PlaylistStore(Store[Playlist]):
    shelf: PlaylistStorage
    to_remove = "Remove from playlist"

    @abstractmethod
    def title(self, path: str) -> str:
        """The title in a planted file's row."""

    @abstractmethod
    def to_files(self, pilot: Pilot, path: str) -> Action | None:
        """Get to the unfiltered page that lists all files of this one's kind. A selection may stay."""

    @abstractmethod
    def to_playlists(self, pilot: Pilot) -> Action | None:
        """Get to the unfiltered list of playlists."""

    def load(self, storage: Storage) -> Sequence[Playlist]:
        return self.shelf.load(storage)

    def plant(self, storage: Storage, records: Sequence[Playlist]) -> None:
        self.shelf.plant(storage, records)

    def related(self, stored: Playlist, wanted: Playlist) -> bool:
        return stored.name == wanted.name or stored.paths == wanted.paths

    def entries(self, playlist: Playlist, details: Callable[[str], str] = lambda path: "") -> list[Look]:
        """Every row of a playlist's page, at its place. `details` gives a further text of a file's row."""
        looks = []
        for place, path in enumerate(playlist.paths):
            title, reach = self.title(path), partial(self._read, playlist, place)
            handle = handle_text(title, place, len(playlist.paths))
            looks.append(Look(self.app, reach, playlist.name, title, handle, details(path)))
        return looks

    def _read(self, playlist: Playlist, place: int, pilot: Pilot) -> Action:
        stored = next((other for other in self.load(pilot.storage) if other.essence == playlist.essence), None)
        if not stored or not pilot.storage.stat(files.absolute(playlist.paths[place])):
            raise StuckError("a playlist was changed before it was read")
        return self.visit(pilot, stored) or pilot.tap(menu_key(place))

    def recalls(self, pilot: Pilot, record: Playlist) -> bool:
        return all(look.among(pilot.seen) for look in self.entries(record))

    def visit(self, pilot: Pilot, playlist: Playlist) -> Action | None:
        """Get to the playlist's page, with nothing selected."""
        screen = pilot.screen
        if isinstance(screen, MediaScreen) and screen.shown(pilot.storage) == playlist:
            return BACK if screen.selected else None
        return self.approach(pilot, playlist)

    def approach(self, pilot: Pilot, playlist: Playlist) -> Action:
        return self.to_playlists(pilot) or pilot.tap(playlist_key(playlist.id))

    def show(self, pilot: Pilot, record: Playlist) -> Action:
        return self.visit(pilot, record) or BACK

    def select(self, pilot: Pilot, paths: Sequence[str]) -> Action | None:
        """Select these in this order; or if no page lists them all, as many of the first as one does."""
        screen = pilot.screen
        if not isinstance(screen, MediaScreen):
            return BACK
        listed = screen.files(pilot.storage)
        if screen.searching or not all(path in listed for path in paths):
            if action := self.to_files(pilot, paths[0]):
                return action
            if not (paths := list(takewhile(listed.__contains__, paths))):
                raise StuckError("a file is gone")
        # A file can be selected only once, so one that is wanted twice waits for the next round.
        paths = list(dict.fromkeys(paths))
        for place, path in enumerate(screen.selected):
            if paths[place : place + 1] != [path]:
                return pilot.tap(file_key(path)) if place else BACK
        if not (todo := paths[len(screen.selected) :]):
            return None
        return pilot.tap(file_key(todo[0])) if screen.selected else pilot.hold(file_key(todo[0]))

    def ask(self, pilot: Pilot, playlist: Playlist, command: str, dialog: str) -> Action | None:
        """Open a dialog from the playlist's menu."""
        screen, key = pilot.screen, menu_key(playlist_key(playlist.id))
        on_playlist = isinstance(screen, MediaScreen) and screen.playlist_id == playlist.id
        if on_playlist and screen.dialog in ("playlist", dialog):
            return None if screen.dialog == dialog else pilot.tap(command)
        return (None if pilot.offers(key) else self.to_playlists(pilot)) or pilot.tap(key)

    def add(self, pilot: Pilot, record: Playlist) -> Action:
        if action := self.select(pilot, record.paths) if record.paths else self.to_playlists(pilot):
            return action
        if pilot.screen.dialog in ("add", "new") and pilot.offers("name"):
            return pilot.fill("name", record.name) or pilot.tap("confirm")
        return pilot.tap("New playlist", "Add to playlist")

    def append(self, pilot: Pilot, playlist: Playlist, paths: Sequence[str]) -> Action:
        return self.select(pilot, paths) or pilot.tap(playlist_key(playlist.id), "Add to playlist")

    def edit(self, pilot: Pilot, stored: Playlist, wanted: Playlist) -> Action:
        # A name cannot be taken twice, so a playlist that has it already is the one to mend.
        stored = self.shelf.named(pilot.storage, wanted.name) or stored
        if stored.name != wanted.name:
            naming = self.ask(pilot, stored, "Rename", "rename")
            return naming or pilot.fill("name", wanted.name) or pilot.tap("confirm")
        if places := surplus(stored.paths, wanted.paths):
            return self._command(pilot, stored, places[0], self.to_remove)
        if places := surplus(wanted.paths, stored.paths):
            return self.append(pilot, stored, [wanted.paths[place] for place in places])
        return self._command(pilot, stored, *next_move(stored.paths, wanted.paths))

    def _command(self, pilot: Pilot, playlist: Playlist, place: int, command: str) -> Action:
        if action := self.visit(pilot, playlist):
            return action
        screen = pilot.screen
        assert isinstance(screen, MediaScreen)
        if not screen.dialog or screen.place != place:
            return pilot.tap(menu_key(place))
        return pilot.tap("confirm" if (screen.dialog, command) == ("remove", self.to_remove) else command)

    def delete(self, pilot: Pilot, doomed: Sequence[Playlist]) -> Action:
        return self.ask(pilot, doomed[0], "Delete", "delete") or pilot.tap("confirm")


class MediaStore(Store[File]):
    """The files that a player lists. It can delete them, but neither make nor change them."""

    unchecked = ("modified",)
    playlists: type[PlaylistStore]

    def plant(self, storage: Storage, records: Sequence[File]) -> None:
        for file in self.load(storage):
            storage.remove(files.absolute(file.path))
        for file in records:
            files.save(storage, file)

    def related(self, stored: File, wanted: File) -> bool:
        return stored.path == wanted.path

    def edit(self, pilot: Pilot, stored: File, wanted: File) -> Action:
        raise StuckError(f"{self.app.name} cannot change files")

    def delete(self, pilot: Pilot, doomed: Sequence[File]) -> Action:
        selecting = self.playlists().select(pilot, [file.path for file in doomed])
        return selecting or pilot.tap("confirm" if pilot.screen.dialog == "erase" else "Delete from device")
