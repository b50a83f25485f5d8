"""Tasks that join Retro Music and VLC with Markor, Contacts and each other."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from antrap_gym.actions import Action
from antrap_gym.data import table
from antrap_gym.sim.apps.contacts.records import Contact
from antrap_gym.sim.apps.contacts.skills import STORE as CONTACTS
from antrap_gym.sim.apps.contacts.tasks import draw_contacts
from antrap_gym.sim.apps.markor.records import Note
from antrap_gym.sim.apps.markor.skills import STORE as NOTES
from antrap_gym.sim.apps.markor.tasks import contents, draw_notebook
from antrap_gym.sim.apps.retro import tasks as retro
from antrap_gym.sim.apps.retro.records import QUEUE_NAME
from antrap_gym.sim.apps.retro.skills import QUEUE
from antrap_gym.sim.apps.retro.skills import STORE as RETRO_PLAYLISTS
from antrap_gym.sim.apps.vlc import tasks as vlc
from antrap_gym.sim.apps.vlc.footage import LOOKS, video
from antrap_gym.sim.apps.vlc.skills import STORE as VLC_PLAYLISTS
from antrap_gym.sim.apps.vlc.skills import VIDEOS
from antrap_gym.sim.phone.playlists import Playlist
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.pilot import BACK, Pilot, Seen, StuckError
from antrap_gym.sim.tasks.shapes import Change, Look, adding, keeping
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()


class _Favorites(Look):
    """The Favorites tab of Contacts. In the full list only a picture of a star marks them."""

    def __init__(self, people: Sequence[Contact]) -> None:
        super().__init__(CONTACTS.app, self._open, *(person.name for person in people if person.starred))

    def among(self, seen: Seen) -> bool:
        return any(self.texts <= screen.texts and screen.shows_switch("Favorites", True) for screen in seen)

    def _open(self, pilot: Pilot) -> Action:
        if self.texts - {person.name for person in CONTACTS.load(pilot.storage) if person.starred}:
            raise StuckError("a favorite was changed before it was read")
        return BACK if pilot.screen.fields.get("search") else pilot.tap("Favorites")


def _listed_words(note: Note) -> tuple[str, tuple[str, ...]]:
    return note.path, tuple(word.strip().casefold() for word in (note.text or "").split(","))


@TASKS.define("MarkorTranscribeVideo", "transfer", budget=30, needs_pixels=True)
def transcribe_video(rng: Random) -> Instance:
    paths = [f"Download/{name}" for name in vlc.draw_names(rng, rng.randint(6, 12))]
    count = rng.randint(2, 4)
    words = rng.sample(table(vlc.__package__)["captions"], count + len(paths) - 1)
    watched = vlc.captioned(rng, paths[0], words[:count])
    others = [
        video(path, rng.randrange(LOOKS), 10 * rng.randint(2, 4), [word])
        for path, word in zip(paths[1:], words[count:], strict=True)
    ]
    present, _ = draw_notebook(rng, 0)
    new = Note(f"{watched.name.removesuffix('.avi')}_words.txt", ", ".join(words[:count]))
    template = (
        "The video {video} in the Download folder shows a new word every ten seconds. Go through it in VLC, then make"
        " a note named {file} in Markor that holds only its words, in order and separated by commas."
    )
    return Instance(
        Goal(template, video=watched.name, file=new.name),
        keeping(VIDEOS, [watched, *others]),
        adding(NOTES, present, new, loosely=_listed_words),
        facts=vlc.scenes(watched),
        derived=words[:count],
    )


@TASKS.define("RetroQueueFromMarkorVotes", "transfer", budget=32)
def queue_from_votes(rng: Random) -> Instance:
    songs = retro.draw_songs(rng)
    others, (note,) = draw_notebook(rng, 1)
    count = rng.randint(4, 5)
    votes = list(zip(songs[:8], sorted(rng.sample(range(2, 30), 8), reverse=True), strict=True))
    note = replace(note, text="\n".join(f"{song.title}: {n} votes" for song, n in rng.sample(votes, len(votes))))
    return Instance(
        f"The Markor note {note.name} has my guests' votes for songs. Put the {count} songs with the most votes,"
        " and no others, in the playing queue of Retro Music, from the most votes to the fewest.",
        keeping(NOTES, [note, *others]),
        retro.library(songs),
        Change(QUEUE, [Playlist(QUEUE_NAME)], [retro.playlist_of(QUEUE_NAME, songs[:count])]),
        facts=[contents(note)],
    )


@TASKS.define("RetroPlaylistOfFavoriteContacts", "transfer", budget=42)
def playlist_of_favorites(rng: Random) -> Instance:
    others, musicians = draw_contacts(rng, 7)
    # Three are favorites, two are other contacts, and two are strangers.
    known = [replace(person, starred=number < 3) for number, person in enumerate(musicians[:5])]
    people = [*known, replace(others[0], starred=True), *others[1:4]]
    songs = retro.draw_songs(rng, rng.randint(14, 18), [person.name for person in rng.sample(musicians, 7)])
    present, (name,) = retro.draw_playlists(rng, songs, rng.randint(0, 2))
    chosen = [song for song in songs if song.artist in [person.name for person in known[:3]]]
    chosen.sort(key=lambda song: song.title.casefold(), reverse=True)
    new = retro.playlist_of(name, chosen)
    return Instance(
        f'Some of my favorites in Contacts are musicians. In Retro Music, make a playlist named "{name}" of all the'
        " songs whose artist is one of those favorites, in any order.",
        keeping(CONTACTS, people),
        retro.library(songs),
        adding(RETRO_PLAYLISTS, present, new, loosely=lambda playlist: (playlist.name, frozenset(playlist.paths))),
        facts=[_Favorites(people), *retro.rows(songs)],
    )


@TASKS.define("VlcPlaylistFromRetro", "transfer", budget=42)
def playlist_from_retro(rng: Random) -> Instance:
    songs = retro.draw_songs(rng)
    others, (name,) = retro.draw_playlists(rng, songs, rng.randint(1, 3))
    original = retro.playlist_of(name, songs[: rng.randint(5, 6)])
    videos = vlc.draw_videos(rng, ["Movies"] * rng.randint(4, 6))
    present, _ = vlc.draw_playlists(rng, videos, rng.randint(0, 2))
    return Instance(
        f'Give VLC a copy of my Retro Music playlist "{name}": the same name, and the same songs in the same order.',
        retro.library(songs),
        keeping(RETRO_PLAYLISTS, [original, *others]),
        keeping(VIDEOS, videos),
        adding(VLC_PLAYLISTS, present, original),
        facts=retro.entries([original], songs),
    )
