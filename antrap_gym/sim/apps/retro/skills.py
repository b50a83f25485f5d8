"""How the solver works Retro Music.

No store is portable: the real app lists what Android's media store has scanned and refers to songs by its ids, and
`Storage` can neither start a scan nor plant those ids.
"""

from collections.abc import Sequence

from antrap_gym.actions import Action
from antrap_gym.sim.apps.retro import records
from antrap_gym.sim.apps.retro.player import CLEAR, DEQUEUE, NOW_PLAYING
from antrap_gym.sim.apps.retro.screens import APP, PLAYLISTS, SONGS, Library
from antrap_gym.sim.apps.retro.songlist import ENQUEUE, EXPORT, SongList
from antrap_gym.sim.apps.retro.songs import song_files, songs_at, stem
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.phone.playlists import Playlist, file_key, menu_key
from antrap_gym.sim.tasks.pilot import BACK, Pilot, StuckError
from antrap_gym.sim.tasks.playlists import MediaStore, PlaylistStore, surplus


def _tab(pilot: Pilot, page: str) -> Action | None:
    screen = pilot.screen
    if not isinstance(screen, Library) or screen.searching:
        return BACK
    return None if screen.page == page else pilot.tap(page)


class Playlists(PlaylistStore):
    app, shelf, portable = APP, records.PLAYLISTS, False

    def title(self, path: str) -> str:
        return stem(path)

    def to_files(self, pilot: Pilot, path: str) -> Action | None:
        return _tab(pilot, SONGS)

    def to_playlists(self, pilot: Pilot) -> Action | None:
        return _tab(pilot, PLAYLISTS)


class PlayingQueue(Playlists):
    """Its one record is the playlist named `records.QUEUE_NAME`."""

    shelf, to_remove = records.QUEUE, DEQUEUE
    watched = False  # Merely playing a song fills it.

    def approach(self, pilot: Pilot, playlist: Playlist) -> Action:
        if not playlist.paths:
            raise StuckError("an empty queue has no page")
        return pilot.tap(records.QUEUE_NAME, NOW_PLAYING)

    def append(self, pilot: Pilot, playlist: Playlist, paths: Sequence[str]) -> Action:
        return self.select(pilot, paths) or pilot.tap(ENQUEUE)

    def edit(self, pilot: Pilot, stored: Playlist, wanted: Playlist) -> Action:
        # A tap on a song queues the whole library, and then it is quicker to begin again.
        if len(surplus(stored.paths, wanted.paths)) > 2:
            return self.visit(pilot, stored) or pilot.tap(CLEAR)
        return super().edit(pilot, stored, wanted)


class Songs(MediaStore):
    app, playlists, portable = APP, Playlists, False
    load = staticmethod(song_files)

    def show(self, pilot: Pilot, record: File) -> Action:
        # The row itself would play the song.
        return _tab(pilot, SONGS) or pilot.tap(menu_key(file_key(record.path)))


class Exports(MediaStore):
    """The M3U files in the folders that a playlist can be saved to."""

    app, portable = APP, False
    load = staticmethod(records.exports)

    def show(self, pilot: Pilot, record: File) -> Action:
        raise StuckError("Retro Music does not list the files that it saved")

    def add(self, pilot: Pilot, record: File) -> Action:
        storage, screen = pilot.storage, pilot.screen
        sources = [p for p in STORE.load(storage) if records.m3u(songs_at(storage, p.paths)) == record.data]
        if not sources:
            raise StuckError("no playlist has the songs of this file")
        if action := STORE.ask(pilot, sources[0], EXPORT, "export"):
            return action
        assert isinstance(screen, SongList)
        return pilot.fill("name", record.name) or pilot.tap(
            "confirm" if screen.folder == record.folder else record.folder
        )

    def edit(self, pilot: Pilot, stored: File, wanted: File) -> Action:
        return self.add(pilot, wanted)

    def delete(self, pilot: Pilot, doomed: Sequence[File]) -> Action:
        raise StuckError("Retro Music cannot delete the files that it saved")


STORE, QUEUE, LIBRARY, EXPORTS = Playlists(), PlayingQueue(), Songs(), Exports()
