"""How the solver works VLC.

Neither store is portable. The real app lists files only after a scan of its own, and its database has triggers,
full-text indexes and a collation that plain SQL cannot keep up.
"""

from antrap_gym.actions import Action
from antrap_gym.sim.apps.vlc import records
from antrap_gym.sim.apps.vlc.media import Media, is_video, library, name_of, video_files
from antrap_gym.sim.apps.vlc.player import FORWARD, REWIND, Player, position
from antrap_gym.sim.apps.vlc.screens import APP, AUDIO, BROWSE, PLAYLISTS, VIDEO, Main, folder_key
from antrap_gym.sim.phone.files import File, within
from antrap_gym.sim.phone.playlists import file_key, menu_key
from antrap_gym.sim.tasks.pilot import BACK, Pilot, Seen, StuckError
from antrap_gym.sim.tasks.playlists import MediaStore, PlaylistStore
from antrap_gym.sim.tasks.shapes import Look


def _tab(pilot: Pilot, page: str) -> Action | None:
    screen = pilot.screen
    if not isinstance(screen, Main) or screen.searching:
        return BACK
    return None if screen.page == page else pilot.tap(page)


def browse(pilot: Pilot, folder: str) -> Action | None:
    """Get to a folder in Browse, with nothing selected."""
    if action := _tab(pilot, BROWSE):
        return action
    screen = pilot.screen
    assert isinstance(screen, Main)
    if screen.selected or not within(folder, screen.folder or ""):
        return BACK
    if screen.folder == folder:
        return None
    parts = folder.split("/")
    return pilot.tap(*(folder_key("/".join(parts[:depth])) for depth in range(len(parts), -1, -1)))


class Playlists(PlaylistStore):
    app, shelf, portable = APP, records.PLAYLISTS, False

    def title(self, path: str) -> str:
        return name_of(path)

    def to_files(self, pilot: Pilot, path: str) -> Action | None:
        return _tab(pilot, VIDEO if is_video(path) else AUDIO)

    def to_playlists(self, pilot: Pilot) -> Action | None:
        return _tab(pilot, PLAYLISTS)


class Videos(MediaStore):
    app, playlists, portable = APP, Playlists, False
    load = staticmethod(video_files)

    def show(self, pilot: Pilot, record: File) -> Action:
        """Its row in its folder."""
        return browse(pilot, record.folder) or pilot.tap(menu_key(file_key(record.path)))


class Moment(Look):
    """The player at any of these seconds of a video, which must be at least as many as a skip passes."""

    def __init__(self, media: Media, seconds: range) -> None:
        super().__init__(APP, self._seek, media.name)
        self.media, self.seconds = media, seconds
        self._positions = frozenset(position(second, media.seconds) for second in seconds)

    def among(self, seen: Seen) -> bool:
        return any(self.texts <= seen_screen.texts and self._positions & seen_screen.texts for seen_screen in seen)

    def _seek(self, pilot: Pilot) -> Action:
        screen, path = pilot.screen, self.media.path
        if library(pilot.storage).get(path) != self.media:
            raise StuckError("a video was changed before it was watched")
        if isinstance(screen, Player) and screen.path == path:
            return pilot.tap(FORWARD if screen.second < self.seconds.start else REWIND)
        if isinstance(screen, Main) and screen.selected:
            return BACK
        return _tab(pilot, VIDEO) or pilot.tap(file_key(path))


STORE, VIDEOS = Playlists(), Videos()
