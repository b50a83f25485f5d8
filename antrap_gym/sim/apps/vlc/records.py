"""Playlists and the history, in the tables of the real app's media library."""

from collections.abc import Iterable, Sequence
from urllib.parse import quote, unquote

from antrap_gym.devices.storage import NOW_SECONDS, SDCARD, Storage
from antrap_gym.sim.apps.vlc.media import is_video, media_at
from antrap_gym.sim.phone.files import absolute
from antrap_gym.sim.phone.playlists import Playlist, PlaylistStorage
from antrap_gym.sim.phone.tables import create_tables

DATABASE = "/data/data/org.videolan.vlc/app_db/vlc_media.db"
FOLDER = "VLCVideos"
"""Where AndroidWorld keeps its videos."""
_SCHEME = f"file://{SDCARD}/"
_TABLES = {
    "Media": "id_media INTEGER PRIMARY KEY AUTOINCREMENT, type INTEGER, duration INTEGER DEFAULT -1,"
    " play_count UNSIGNED INTEGER NOT NULL DEFAULT 0, last_played_date UNSIGNED INTEGER, title TEXT COLLATE NOCASE,"
    " filename TEXT, import_type UNSIGNED INTEGER NOT NULL",
    "File": "id_file INTEGER PRIMARY KEY AUTOINCREMENT, media_id UNSIGNED INT DEFAULT NULL, mrl TEXT",
    "Playlist": "id_playlist INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT COLLATE NOCASE,"
    " creation_date UNSIGNED INT NOT NULL",
    "PlaylistMediaRelation": "media_id INTEGER, playlist_id INTEGER, position INTEGER",
}
_LOCATED = "File JOIN Media ON id_media = File.media_id"


def _path(mrl: str) -> str:
    return unquote(mrl.removeprefix(_SCHEME))


def _media_ids(storage: Storage, paths: Iterable[str]) -> dict[str, int]:
    """A file gets its rows when it is first played or put in a playlist."""
    ids = {_path(mrl): number for mrl, number in storage.query(DATABASE, f"SELECT mrl, id_media FROM {_LOCATED}")}
    if new := media_at(storage, [path for path in dict.fromkeys(paths) if path not in ids]):
        # Either table may have been emptied from outside without the other.
        highest = "SELECT max(n) FROM (SELECT id_media AS n FROM Media UNION SELECT media_id FROM File UNION SELECT 0)"
        ids |= {media.path: n for n, media in enumerate(new, storage.query(DATABASE, highest)[0][0] + 1)}
        storage.execute(
            DATABASE,
            "INSERT INTO Media (id_media, type, duration, title, filename, import_type) VALUES (?, ?, ?, ?, ?, 0)",
            [(ids[m.path], 1 if is_video(m.path) else 2, 1000 * m.seconds, m.name, m.name) for m in new],
        )
        located = [(ids[media.path], _SCHEME + quote(media.path)) for media in new]
        storage.execute(DATABASE, "INSERT INTO File (media_id, mrl) VALUES (?, ?)", located)
    return ids


class _Playlists(PlaylistStorage):
    """A playlist may hold a file more than once."""

    def read(self, storage: Storage) -> Sequence[Playlist]:
        joined = f"{_LOCATED} JOIN PlaylistMediaRelation AS entry ON entry.media_id = id_media"
        rows = storage.query(DATABASE, f"SELECT playlist_id, mrl FROM {joined} ORDER BY position")
        return tuple(
            Playlist(name or "", tuple(_path(mrl) for owner, mrl in rows if owner == number), number)
            for number, name in storage.query(DATABASE, "SELECT id_playlist, name FROM Playlist ORDER BY name")
        )

    def write(self, storage: Storage, playlists: Sequence[Playlist]) -> None:
        ids = _media_ids(storage, (path for playlist in playlists for path in playlist.paths))
        self.delete(storage, [playlist.id for playlist in playlists])
        storage.execute(
            DATABASE, "INSERT INTO Playlist VALUES (?, ?, ?)", [(p.id, p.name, NOW_SECONDS) for p in playlists]
        )
        rows = [(ids[path], p.id, place) for p in playlists for place, path in enumerate(p.paths)]
        storage.execute(DATABASE, "INSERT INTO PlaylistMediaRelation VALUES (?, ?, ?)", rows)

    def delete(self, storage: Storage, ids: Sequence[int]) -> None:
        for table, column in (("Playlist", "id_playlist"), ("PlaylistMediaRelation", "playlist_id")):
            storage.execute(DATABASE, f"DELETE FROM {table} WHERE {column} = ?", [(id_,) for id_ in ids])


PLAYLISTS: PlaylistStorage = _Playlists()


def note_played(storage: Storage, path: str) -> None:
    """The clock stands still, so each playing is dated a second after the last."""
    later = f"(SELECT coalesce(max(last_played_date) + 1, {NOW_SECONDS}) FROM Media)"
    sql = f"UPDATE Media SET play_count = play_count + 1, last_played_date = {later} WHERE id_media = ?"
    storage.execute(DATABASE, sql, [(_media_ids(storage, [path])[path],)])


def history(storage: Storage) -> list[str]:
    """The latest first."""
    sql = f"SELECT mrl FROM {_LOCATED} WHERE play_count ORDER BY last_played_date DESC"
    return [_path(mrl) for (mrl,) in storage.query(DATABASE, sql)]


def clear_history(storage: Storage) -> None:
    storage.execute(DATABASE, "UPDATE Media SET play_count = 0, last_played_date = NULL")


def install(storage: Storage) -> None:
    create_tables(storage, DATABASE, _TABLES)
    if not storage.stat(absolute(FOLDER)):
        storage.mkdir(absolute(FOLDER))
