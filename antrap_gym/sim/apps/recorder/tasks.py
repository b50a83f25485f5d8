"""Tasks in Audio Recorder."""

from collections.abc import Callable, Hashable, Sequence
from random import Random

from antrap_gym.data import table
from antrap_gym.sim.apps.recorder import records
from antrap_gym.sim.apps.recorder.records import CHOICES, Settings, path_of
from antrap_gym.sim.apps.recorder.skills import LISTED, STORE
from antrap_gym.sim.phone import clips
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.tasks.filing import draw_times, filing
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Fact
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.dates import duration

TASKS = TaskList()


def draw_names(rng: Random, count: int) -> list[str]:
    return rng.sample(table(__package__)["topics"], count)


def draw_recordings(rng: Random, names: Sequence[str], lengths: Sequence[int] = ()) -> list[File]:
    """Each of another day, and unless the seconds are given, of another length."""
    lengths = lengths or rng.sample(range(11, 400), len(names))
    return [
        File(path_of(name), clips.mp4(seconds, name, 60 * seconds), modified)
        for name, seconds, modified in zip(names, lengths, draw_times(rng, len(names)), strict=True)
    ]


def rows(held: Sequence[File]) -> list[Fact]:
    """Every row of the list, from the top."""
    return [Fact(LISTED, file, *records.row_texts(file)) for file in sorted(held, key=lambda file: -file.modified)]


def planned(name: str, settings: Settings = Settings()) -> File:  # noqa: B008
    """A recording that a task asks for."""
    return File(path_of(name, settings.format), settings.sound())


def is_finished(file: File) -> bool:
    """The real app makes the file when it starts to record, and writes the length into it when it stops."""
    return file.kind == "audio" and clips.length(file.data or b"") is not None


def any_fresh(present: Sequence[File], *, named: bool) -> Callable[[File], Hashable]:
    """What is compared of a recording whose format is left open: that it is finished, and no earlier one renamed."""
    old = {file.essence[1] for file in present}
    return lambda file: (file.stem if named else "", is_finished(file), file.essence[1] in old)


@TASKS.define("AudioRecorderRecordAudio", "add", budget=10)
def record(rng: Random) -> Instance:
    present = draw_recordings(rng, draw_names(rng, rng.randint(1, 5)))
    goal = "In Audio Recorder, make one new recording and keep it. Any name and length will do."
    return Instance(goal, filing(STORE, present, added=[planned("New")], loosely=any_fresh(present, named=False)))


@TASKS.define("AudioRecorderRecordAudioWithFileName", "add", budget=12)
def record_named(rng: Random) -> Instance:
    topic, *others = draw_names(rng, rng.randint(2, 6))
    name = f"{topic} {rng.randint(2, 99)}"
    present = draw_recordings(rng, others)
    template = 'In Audio Recorder, make one new recording, of any length, and save it under the name "{name}".'
    goal = Goal(template, name=name)
    return Instance(goal, filing(STORE, present, added=[planned(name)], loosely=any_fresh(present, named=True)))


@TASKS.define("AudioRecorderRecordWav", "add", budget=22)
def record_wav(rng: Random) -> Instance:
    name, *others = draw_names(rng, rng.randint(2, 6))
    settings = Settings("wav", rng.choice(("8000", "16000", "32000", "48000")), rng.choice("112"))
    return Instance(
        f'In Audio Recorder, make one new recording named "{name}", of any length, in the Wav format at a'
        f" sample rate of {CHOICES['rate'][settings.rate]}, in {CHOICES['channels'][settings.channels].lower()}.",
        filing(
            STORE,
            draw_recordings(rng, others),
            added=[planned(name, settings)],
            loosely=lambda file: (file.name, clips.wav_format(file.data or b"")),
        ),
    )


@TASKS.define("AudioRecorderDeleteShort", "delete", budget=24)
def delete_short(rng: Random) -> Instance:
    limit, count = rng.choice((20, 30, 45)), rng.randint(2, 4)
    # One is just over the limit, and one would be under it but for its minutes.
    lengths = [*rng.sample(range(11, limit), count), limit + rng.randint(1, 3), 60 + rng.randint(1, limit - 1)]
    lengths += rng.sample(range(110, 400), rng.randint(4, 8))
    present = draw_recordings(rng, draw_names(rng, len(lengths)), lengths)
    template = "In Audio Recorder, delete every recording that is shorter than {seconds} seconds ({length})."
    goal = Goal(template, seconds=limit, length=duration(limit))
    return Instance(goal, filing(LISTED, present, deleted=present[:count]), facts=rows(present))


@TASKS.define("AudioRecorderKeepLongestTakes", "edit", budget=46)
def keep_longest_takes(rng: Random) -> Instance:
    topics = draw_names(rng, 3)
    takes = [f"{topic} take {number}" for topic in topics for number in range(1, rng.randint(3, 4) + 1)]
    present = draw_recordings(rng, takes)
    groups = {
        topic: sorted((file for file in present if file.stem.startswith(topic)), key=records.seconds)
        for topic in topics[:2]
    }
    template = (
        'Audio Recorder has several takes of "{one}" and "{two}". For each of the two, keep only the longest take, and'
        ' rename it so that the two that remain are called just "{one}" and "{two}". Leave the other recordings alone.'
    )
    return Instance(
        Goal(template, one=topics[0], two=topics[1]),
        filing(
            LISTED,
            present,
            moved=[(group[-1], path_of(topic)) for topic, group in groups.items()],
            deleted=[file for group in groups.values() for file in group[:-1]],
        ),
        facts=rows(present),
    )
