"""Tasks in Retro Music. Those about playlists leave the queue open, since playing a song does no harm."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from random import Random

from antrap_gym.data import table
from antrap_gym.sim.apps.retro.records import QUEUE_NAME, m3u
from antrap_gym.sim.apps.retro.skills import EXPORTS, LIBRARY, QUEUE, STORE
from antrap_gym.sim.apps.retro.songs import FOLDER, Song
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.phone.playlists import Playlist, leaving_out
from antrap_gym.sim.tasks.answers import Items
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Change, Fact, Look, adding, editing, keeping, quoted
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()


def draw_songs(rng: Random, count: int = 15, artists: Sequence[str] = ()) -> list[Song]:
    """A library of up to 24 songs in no order, shared evenly among five artists or those given.

    No two songs have the same title or length, but several titles are nearly the same.
    """
    words = table(__package__)
    artists = artists or rng.sample(words["artists"], 5)
    twins = count // 4
    pairs = rng.sample(words["titles"], count - twins)
    titles = [title for pair in pairs[:twins] for title in pair] + [rng.choice(pair) for pair in pairs[twins:]]
    albums = [(name, rng.randint(1985, 2023)) for name in rng.sample(words["albums"], len(artists))]
    rng.shuffle(titles)
    songs = []
    for number, (title, seconds) in enumerate(zip(titles, rng.sample(range(170, 400), count), strict=True)):
        track, artist = divmod(number, len(artists))
        # A whole number of MP3 frames, so that the file gives back this very length.
        millis = -(-1000 * seconds // 24) * 24
        songs.append(Song(f"{FOLDER}/{title}.mp3", title, artists[artist], *albums[artist], track + 1, millis))
    return rng.sample(songs, count)


def playlist_of(name: str, songs: Iterable[Song]) -> Playlist:
    return Playlist(name, tuple(song.path for song in songs))


def draw_playlists(rng: Random, songs: Sequence[Song], count: int, spare: int = 1) -> tuple[list[Playlist], list[str]]:
    """Playlists of three to six songs in the order of their names, and `spare` names that none of them has."""
    names = rng.sample(table(__package__)["playlists"], count + spare)
    drawn = [playlist_of(name, rng.sample(songs, rng.randint(3, 6))) for name in sorted(names[spare:])]
    return drawn, names[:spare]


def library(songs: Iterable[Song]) -> Change[File]:
    """The songs, which must stay. It goes before any other change of this app, whose rows copy their tags."""
    return keeping(LIBRARY, [song.file for song in songs])


def rows(songs: Iterable[Song]) -> list[Fact]:
    """The title, artist and length of each, from the top of the list of songs."""
    return [Fact(LIBRARY, s.file, s.title, s.details) for s in sorted(songs, key=lambda song: song.title.casefold())]


def entries(playlists: Iterable[Playlist], songs: Iterable[Song]) -> list[Look]:
    """The same of every song on the pages of these playlists."""
    details = {song.path: song.details for song in songs}
    return [look for playlist in playlists for look in STORE.entries(playlist, details.__getitem__)]


def _new_playlist(rng: Random) -> tuple[str, list[Song], list[Change[File] | Change[Playlist]], str]:
    songs = draw_songs(rng)
    present, (name,) = draw_playlists(rng, songs, rng.randint(0, 3))
    chosen = songs[: rng.randint(2, 5)]
    template = 'In Retro Music, make a playlist named "{name}" of the songs {songs:quoted}, in that order.'
    goal = Goal(template, name=name, songs=[song.title for song in chosen])
    return name, chosen, [library(songs), adding(STORE, present, playlist_of(name, chosen))], goal


@TASKS.define("RetroCreatePlaylist", "add", budget=34)
def create_playlist(rng: Random) -> Instance:
    _, _, changes, goal = _new_playlist(rng)
    return Instance(goal, *changes)


@TASKS.define("RetroSavePlaylist", "add", budget=42)
def save_playlist(rng: Random) -> Instance:
    name, chosen, changes, goal = _new_playlist(rng)
    file = File(f"Download/{name}.m3u", m3u(chosen))
    return Instance(
        f'{goal} Then save it as the file "{file.name}" in the Download folder.', *changes, adding(EXPORTS, [], file)
    )


@TASKS.define("RetroPlayingQueue", "add", budget=30)
def playing_queue(rng: Random) -> Instance:
    songs = draw_songs(rng)
    present, _ = draw_playlists(rng, songs, rng.randint(0, 3))
    chosen = songs[: rng.randint(2, 5)]
    titles = quoted(song.title for song in chosen)
    return Instance(
        f"In Retro Music, put {titles} in the playing queue, in that order and with no other songs.",
        library(songs),
        keeping(STORE, present),
        Change(QUEUE, [Playlist(QUEUE_NAME)], [playlist_of(QUEUE_NAME, chosen)]),
    )


@TASKS.define("RetroPlaylistDuration", "add", budget=44)
def playlist_duration(rng: Random) -> Instance:
    songs: list[Song] = []
    while not 60 * 60 < sum(song.seconds for song in songs) < 80 * 60:
        songs = draw_songs(rng)
    present, (name,) = draw_playlists(rng, songs, rng.randint(0, 3))
    low = rng.choice((35, 40, 45))
    seconds = {song.path: song.seconds for song in songs}

    def fits(playlist: Playlist) -> tuple[str, bool]:
        return playlist.name, 60 * low <= sum(seconds.get(path, 0) for path in playlist.paths) <= 60 * (low + 5)

    chosen: list[Song] = []
    while not fits(playlist_of(name, chosen))[1]:
        chosen = rng.sample(songs, rng.randint(7, 12))
    # The solver has read down to the end of the list, and selects on its way back up.
    chosen.sort(key=lambda song: song.title.casefold(), reverse=True)
    template = (
        'In Retro Music, make a playlist named "{name}" that lasts between {least} and {most} minutes in all. Any of'
        " my songs will do."
    )
    goal = Goal(template, name=name, least=low, most=low + 5)
    return Instance(
        goal, library(songs), adding(STORE, present, playlist_of(name, chosen), loosely=fits), facts=rows(songs)
    )


@TASKS.define("RetroSortPlaylistByLength", "edit", budget=28)
def sort_by_length(rng: Random) -> Instance:
    songs = draw_songs(rng)
    others, (name,) = draw_playlists(rng, songs, rng.randint(1, 3))
    first, last = rng.sample(("shortest", "longest"), 2)
    ranked = sorted(songs[: rng.randint(5, 6)], key=lambda song: song.seconds, reverse=first == "longest")
    new = playlist_of(name, ranked)
    mixed = list(ranked)
    while sum(mixed.index(a) > mixed.index(b) for a, b in pairwise(ranked)) < 3:
        rng.shuffle(mixed)
    old = playlist_of(name, mixed)
    template = 'In Retro Music, reorder the playlist "{name}" so that it runs from its {first} song to its {last}.'
    goal = Goal(template, name=name, first=first, last=last)
    return Instance(goal, library(songs), editing(STORE, [old, *others], old, new), facts=entries([old], songs))


@TASKS.define("RetroMergePlaylists", "edit", budget=62)
def merge_playlists(rng: Random) -> Instance:
    songs = draw_songs(rng)
    others, (one, two, name) = draw_playlists(rng, songs, rng.randint(1, 2), 3)
    first = playlist_of(one, songs[:3])
    second = playlist_of(two, rng.sample([rng.choice(songs[:3]), *songs[3:5]], 3))
    merged = Playlist(name, tuple(dict.fromkeys(first.paths + second.paths)))
    return Instance(
        f'In Retro Music, replace the playlists "{one}" and "{two}" with a single one named "{name}". It should have'
        f' the songs of "{one}" in their order, and then those of "{two}" that it still lacks, in their order.',
        library(songs),
        Change(STORE, [first, second, *others], [merged, *others]),
        facts=entries([first, second], songs),
    )


@TASKS.define("RetroRemoveArtistFromPlaylists", "edit", budget=44)
def remove_artist(rng: Random) -> Instance:
    songs = draw_songs(rng)
    artist = songs[0].artist
    theirs, rest = [s for s in songs if s.artist == artist], [s for s in songs if s.artist != artist]
    _, names = draw_playlists(rng, songs, 0, 3)
    present = []
    for name, count in zip(sorted(names), rng.sample((0, 1, 2), 3), strict=True):
        held = rng.sample(theirs, count) + rng.sample(rest, rng.randint(3, 4))
        present.append(playlist_of(name, rng.sample(held, len(held))))
    return Instance(
        f"In Retro Music, take every song by {artist} out of all my playlists, but keep the songs on the device.",
        library(songs),
        Change(STORE, present, [leaving_out(playlist, [song.path for song in theirs]) for playlist in present[::-1]]),
        facts=entries(present, songs),
    )


@TASKS.define("RetroPlaylistsWithSong", "question", budget=20)
def playlists_with_song(rng: Random) -> Instance:
    songs = draw_songs(rng)
    by_title = {song.title: song for song in songs}
    pairs = [pair for pair in table(__package__)["titles"] if all(title in by_title for title in pair)]
    asked, twin = (by_title[title] for title in rng.sample(rng.choice(pairs), 2))
    rest = [song for song in songs if song not in (asked, twin)]
    _, names = draw_playlists(rng, songs, 0, 4)
    holders = names[: rng.randint(1, 3)]
    present = []
    for name in sorted(names):
        held = rng.sample(rest, rng.randint(3, 5)) + [asked] * (name in holders) + [twin] * (name == names[-1])
        present.append(playlist_of(name, rng.sample(held, len(held))))
    goal = Goal(
        'Which of my playlists in Retro Music hold the song "{song}"? Answer with their names alone, separated by'
        " commas.",
        song=asked.title,
    )
    return Instance(
        goal, library(songs), keeping(STORE, present), facts=entries(present, songs), answer=Items(holders, names)
    )
