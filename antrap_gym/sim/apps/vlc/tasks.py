"""Tasks in VLC."""

from collections.abc import Iterable, Sequence
from random import Random

from antrap_gym.data import table
from antrap_gym.sim.apps.vlc.footage import LOOKS, video
from antrap_gym.sim.apps.vlc.media import name_of, probe
from antrap_gym.sim.apps.vlc.player import SKIP
from antrap_gym.sim.apps.vlc.records import FOLDER
from antrap_gym.sim.apps.vlc.skills import STORE, VIDEOS, Moment
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.phone.playlists import Playlist
from antrap_gym.sim.tasks.answers import Number
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Fact, Look, adding, deleting, editing, keeping, listing
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()


def draw_names(rng: Random, count: int) -> list[str]:
    """File names on few subjects, so that they are much alike. None is part of another."""
    words = table(__package__)
    subjects = rng.sample(words["subjects"], 1 + count // 4)
    numbers = rng.sample(range(10, 100), 3)
    names = [f"{subject}_{n}_{version}.avi" for subject in subjects for n in numbers for version in words["versions"]]
    return rng.sample(names, count)


def draw_videos(rng: Random, folders: Sequence[str]) -> list[File]:
    """A video for each entry of `folders`, in that folder. No two have the same name or length."""
    drawn = zip(folders, draw_names(rng, len(folders)), rng.sample(range(15, 150), len(folders)), strict=True)
    return [video(f"{folder}/{name}", rng.randrange(LOOKS), seconds) for folder, name, seconds in drawn]


def captioned(rng: Random, path: str, captions: Sequence[str]) -> File:
    """A video that shows each caption in turn, for as long as a skip of the player lasts."""
    return video(path, rng.randrange(LOOKS), SKIP, captions)


def playlist_of(name: str, videos: Iterable[File]) -> Playlist:
    return Playlist(name, tuple(file.path for file in videos))


def draw_playlists(rng: Random, videos: Sequence[File], count: int, spare: int = 1) -> tuple[list[Playlist], list[str]]:
    """Playlists of two to four videos in the order of their names, and `spare` names that none of them has."""
    names = rng.sample(table(__package__)["playlists"], count + spare)
    return [playlist_of(name, rng.sample(videos, rng.randint(2, 4))) for name in sorted(names[spare:])], names[:spare]


def rows(videos: Iterable[File]) -> list[Fact]:
    """The name and length of each, in its folder in Browse."""
    ordered = sorted(videos, key=lambda file: file.path)
    return [Fact(VIDEOS, file, name_of(file.folder), file.name, probe(file).details) for file in ordered]


def scenes(file: File) -> list[Look]:
    """Each caption of a `captioned` video, in the player. They are no elements, so give them as `derived`."""
    media = probe(file)
    return [Moment(media, range(start, start + SKIP)) for start in range(0, media.seconds, SKIP)]


def _describe(name: str, videos: Iterable[File]) -> str:
    return f'"{name}" of {listing(file.name for file in videos)}'


@TASKS.define("VlcCreatePlaylist", "add", budget=28)
def create_playlist(rng: Random) -> Instance:
    count = rng.randint(2, 5)
    videos = draw_videos(rng, [FOLDER] * (count + rng.randint(4, 6)))
    present, (name,) = draw_playlists(rng, videos, rng.randint(0, 2))
    template = 'In VLC, make a playlist named "{name}" of {files}, in that order. The files are in the folder {folder}.'
    goal = Goal(template, name=name, files=[file.name for file in videos[:count]], folder=FOLDER)
    return Instance(goal, keeping(VIDEOS, videos), adding(STORE, present, playlist_of(name, videos[:count])))


@TASKS.define("VlcCreateTwoPlaylists", "add", budget=58)
def create_two_playlists(rng: Random) -> Instance:
    videos = draw_videos(rng, [FOLDER] * rng.randint(12, 14))
    present, (one, two) = draw_playlists(rng, videos, rng.randint(0, 2), 2)
    first, second = videos[: rng.randint(2, 5)], videos[-rng.randint(2, 5) :]
    return Instance(
        f"In VLC, make two playlists from the files in the folder {FOLDER}, each in the order given:"
        f" one named {_describe(one, first)}; and one named {_describe(two, second)}.",
        keeping(VIDEOS, videos),
        adding(STORE, present, playlist_of(one, first), playlist_of(two, second)),
    )


@TASKS.define("VlcRemoveRepeatsFromPlaylist", "edit", budget=22)
def remove_repeats(rng: Random) -> Instance:
    videos = draw_videos(rng, [FOLDER] * rng.randint(8, 10))
    others, (name,) = draw_playlists(rng, videos, rng.randint(1, 2))
    once = videos[: rng.randint(5, 6)]
    held = list(once)
    for file in rng.sample(once[:-1], rng.randint(2, 3)):
        # Never right after the first, so that it matters which of the two goes.
        held.insert(rng.randint(held.index(file) + 2, len(held)), file)
    old = playlist_of(name, held)
    return Instance(
        f'Some videos appear twice in my VLC playlist "{name}". Take the later entry of each out of the playlist,'
        " and leave the rest in their order.",
        keeping(VIDEOS, videos),
        editing(STORE, [old, *others], old, playlist_of(name, once)),
        facts=STORE.entries(old),
    )


@TASKS.define("VlcDeleteVideosInNoPlaylist", "delete", budget=38)
def delete_unlisted(rng: Random) -> Instance:
    folder, elsewhere = rng.sample((FOLDER, "Download", "Movies"), 2)
    videos = draw_videos(rng, [folder] * 8 + [elsewhere] * 3)
    count = rng.randint(2, 4)
    doomed, listed = videos[:count], videos[count:-2]
    rng.shuffle(listed)
    names = sorted(rng.sample(table(__package__)["playlists"], 3))
    present = [
        playlist_of(name, dict.fromkeys([*listed[number::3], *rng.sample(listed, 2)]))
        for number, name in enumerate(names)
    ]
    template = "In VLC, delete from the device every video in the folder {folder} that is in none of my playlists."
    return Instance(
        Goal(template, folder=folder),
        deleting(VIDEOS, videos, doomed.__contains__),
        keeping(STORE, present),
        facts=[*(look for playlist in present for look in STORE.entries(playlist)), *rows(videos[:8])],
    )


@TASKS.define("VlcFolderRunningTime", "question", budget=14)
def folder_running_time(rng: Random) -> Instance:
    folder, *others = rng.sample((FOLDER, "Download", "Movies"), 3)
    count = rng.randint(3, 5)
    videos = draw_videos(rng, [folder] * count + others * rng.randint(2, 3))
    return Instance(
        Goal(
            "According to VLC, how many seconds do the videos in the folder {folder} last in all? Answer with the"
            " number alone.",
            folder=folder,
        ),
        keeping(VIDEOS, videos),
        facts=rows(videos[:count]),
        answer=Number(sum(probe(file).seconds for file in videos[:count]), "seconds"),
    )
