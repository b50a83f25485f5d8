"""Playlists and the playing queue, in the real app's databases; the state of the player; exported playlists."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from zlib import crc32

from antrap_gym.devices.storage import NOW, SDCARD, Storage, Value
from antrap_gym.sim.apps.retro.songs import FOLDER, Song, songs_at
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.files import File, absolute
from antrap_gym.sim.phone.playlists import Playlist, PlaylistStorage
from antrap_gym.sim.phone.tables import create_tables

_DATA = "/data/data/code.name.monkey.retromusic"
PLAYLIST_DATABASE = f"{_DATA}/databases/playlist.db"
QUEUE_DATABASE = f"{_DATA}/databases/music_playback_state.db"
_PLAYBACK = f"{_DATA}/files/playback.json"
QUEUE_NAME, FAVORITES = "Playing queue", "Favorites"
EXPORT_FOLDERS = ("Documents", "Download", FOLDER)

_PLAYLIST_TABLES = {
    "PlaylistEntity": "playlist_id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, playlist_name TEXT NOT NULL",
    "SongEntity": "song_key INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, playlist_creator_id INTEGER NOT NULL,"
    " id INTEGER NOT NULL, title TEXT NOT NULL, track_number INTEGER NOT NULL, year INTEGER NOT NULL,"
    " duration INTEGER NOT NULL, data TEXT NOT NULL, date_modified INTEGER NOT NULL, album_id INTEGER NOT NULL,"
    " album_name TEXT NOT NULL, artist_id INTEGER NOT NULL, artist_name TEXT NOT NULL, composer TEXT,"
    " album_artist TEXT",
}
_QUEUE_TABLES = {
    "playing_queue": "_id INT NOT NULL, title TEXT NOT NULL, track INT NOT NULL, year INT NOT NULL,"
    " duration LONG NOT NULL, _data TEXT NOT NULL, date_modified LONG NOT NULL, album_id INT NOT NULL,"
    " album TEXT NOT NULL, artist_id INT NOT NULL, artist TEXT NOT NULL, composer TEXT, album_artist TEXT"
}


def _cells(song: Song) -> list[Value]:
    """Both tables describe a song by the same thirteen columns. Checksums stand in for the media store's ids."""
    own, album, artist = (crc32(name.encode()) for name in (song.path, song.album, song.artist))
    file = absolute(song.path), int(NOW.timestamp())
    return [own, song.title, song.track, song.year, song.millis, *file, album, song.album, artist, song.artist, "", ""]


_MARKS = ", ".join("?" * 13)


def _relative(path: str) -> str:
    return path.removeprefix(f"{SDCARD}/")


class _Playlists(PlaylistStorage):
    """A playlist holds a song at most once."""

    def read(self, storage: Storage) -> Sequence[Playlist]:
        rows = storage.query(PLAYLIST_DATABASE, "SELECT playlist_creator_id, data FROM SongEntity ORDER BY song_key")
        names = "SELECT playlist_id, playlist_name FROM PlaylistEntity ORDER BY playlist_name COLLATE NOCASE"
        return tuple(
            Playlist(name, tuple(_relative(path) for owner, path in rows if owner == number), number)
            for number, name in storage.query(PLAYLIST_DATABASE, names)
        )

    def write(self, storage: Storage, playlists: Sequence[Playlist]) -> None:
        rows = [[p.id, *_cells(song)] for p in playlists for song in songs_at(storage, dict.fromkeys(p.paths))]
        self.delete(storage, [playlist.id for playlist in playlists])
        names = [(playlist.id, playlist.name) for playlist in playlists]
        storage.execute(PLAYLIST_DATABASE, "INSERT INTO PlaylistEntity VALUES (?, ?)", names)
        storage.execute(PLAYLIST_DATABASE, f"INSERT INTO SongEntity VALUES (NULL, ?, {_MARKS})", rows)

    def delete(self, storage: Storage, ids: Sequence[int]) -> None:
        for table, column in (("PlaylistEntity", "playlist_id"), ("SongEntity", "playlist_creator_id")):
            storage.execute(PLAYLIST_DATABASE, f"DELETE FROM {table} WHERE {column} = ?", [(id_,) for id_ in ids])


class _Queue(PlaylistStorage):
    """Always one playlist, which may be empty."""

    def read(self, storage: Storage) -> Sequence[Playlist]:
        rows = storage.query(QUEUE_DATABASE, "SELECT _data FROM playing_queue ORDER BY rowid")
        return (Playlist(QUEUE_NAME, tuple(_relative(path) for (path,) in rows)),)

    def write(self, storage: Storage, playlists: Sequence[Playlist]) -> None:
        """The player stays with its song, if that is still there."""
        state, playing = playback(storage), current(storage)
        paths = [path for playlist in playlists for path in playlist.paths]
        rows = [_cells(song) for song in songs_at(storage, paths)]
        self.delete(storage, ())
        storage.execute(QUEUE_DATABASE, f"INSERT INTO playing_queue VALUES ({_MARKS})", rows)
        places = [place for place, path in enumerate(paths) if playing and path == playing.path]
        place = min(places, key=lambda place: abs(place - state.place), default=0)
        set_playback(storage, replace(state, place=place) if places else Playback(repeat=state.repeat))

    def delete(self, storage: Storage, ids: Sequence[int]) -> None:
        storage.execute(QUEUE_DATABASE, "DELETE FROM playing_queue")


PLAYLISTS: PlaylistStorage = _Playlists()
QUEUE: PlaylistStorage = _Queue()


def queued(storage: Storage) -> tuple[str, ...]:
    return QUEUE.load(storage)[0].paths


def set_queue(storage: Storage, paths: Sequence[str]) -> None:
    QUEUE.write(storage, [Playlist(QUEUE_NAME, tuple(paths))])


@dataclass(frozen=True)
class Playback:
    place: int = 0
    """In the queue."""
    second: int = 0
    playing: bool = False
    repeat: bool = False


def _read_playback(storage: Storage) -> Playback:
    try:
        return Playback(**json.loads(storage.read(_PLAYBACK))) if storage.stat(_PLAYBACK) else Playback()
    except (ValueError, TypeError):
        return Playback()


def playback(storage: Storage) -> Playback:
    return storage.cached(_read_playback)


def set_playback(storage: Storage, state: Playback) -> None:
    storage.write(_PLAYBACK, json.dumps(asdict(state)).encode())


def current(storage: Storage) -> Song | None:
    paths = queued(storage)
    return songs_at(storage, [paths[min(playback(storage).place, len(paths) - 1)]])[0] if paths else None


def play(storage: Storage, paths: Sequence[str], place: int = 0) -> None:
    """These songs replace the queue."""
    if tuple(paths) != queued(storage):
        set_queue(storage, paths)
    set_playback(storage, Playback(place, 0, True, playback(storage).repeat))


def m3u(songs: Sequence[Song]) -> bytes:
    """As the real app writes it, with lengths in milliseconds."""
    entries = (f"\n#EXTINF:{song.millis},{song.artist} - {song.title}\n{absolute(song.path)}" for song in songs)
    return f"#EXTM3U{''.join(entries)}".encode()


def _read_exports(storage: Storage) -> tuple[File, ...]:
    return tuple(
        File(f"{folder}/{entry.name}", storage.read(absolute(f"{folder}/{entry.name}")), entry.modified)
        for folder in EXPORT_FOLDERS
        for entry in storage.listdir(absolute(folder))
        if entry.name.endswith(".m3u") and not entry.is_folder
    )


def exports(storage: Storage) -> Sequence[File]:
    return storage.cached(_read_exports)


def export(storage: Storage, playlist: Playlist, folder: str, name: str) -> str:
    """Write the playlist's file, over an earlier one of that name; or say why not."""
    fault = files.name_fault(storage, absolute(folder), name := name.removesuffix(".m3u") + ".m3u")
    if name == ".m3u":
        return "Enter a name"
    if (found := storage.stat(absolute(folder))) and not found.is_folder:
        return f"{folder} is not a folder"
    if fault and not any(file.path == f"{folder}/{name}" for file in exports(storage)):
        return fault
    files.save(storage, File(f"{folder}/{name}", m3u(songs_at(storage, playlist.paths))))
    return ""


def install(storage: Storage) -> None:
    create_tables(storage, PLAYLIST_DATABASE, _PLAYLIST_TABLES)
    create_tables(storage, QUEUE_DATABASE, _QUEUE_TABLES)
    for folder in EXPORT_FOLDERS:
        if not storage.stat(absolute(folder)):
            storage.mkdir(absolute(folder))
