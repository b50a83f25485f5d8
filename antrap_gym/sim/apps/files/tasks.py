"""Tasks in Files."""

import posixpath
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from random import Random

from antrap_gym.data import table
from antrap_gym.devices.storage import NOW
from antrap_gym.sim.apps.files import records
from antrap_gym.sim.apps.files.screens import APP
from antrap_gym.sim.apps.files.skills import STORE, search
from antrap_gym.sim.phone.files import File, within
from antrap_gym.sim.tasks.answers import Number, Phrase
from antrap_gym.sim.tasks.filing import draw_photos, draw_times, filing, into, placed
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Fact, Look
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.dates import MONTHS, moment_of

TASKS = TaskList()


def draw_documents(rng: Random, count: int, folder: str, suffixes: Sequence[str] = ()) -> list[File]:
    """Up to 30 files. No two of one draw share a stem, a day or a size in whole kilobytes."""
    words = table(__package__)
    drawn = []
    for stem, modified, size in zip(
        rng.sample(words["stems"], count), draw_times(rng, count), rng.sample(range(2, 40), count), strict=True
    ):
        name = f"{stem}_{rng.choice(words['marks'])}.{rng.choice(suffixes or words['suffixes'])}"
        data = f"{name} {modified}\n".encode().ljust(1000 * size + rng.randint(0, 800))
        drawn.append(File(posixpath.join(folder, name), data, modified))
    return drawn


def draw_subfolders(rng: Random, count: int, parent: str = "Documents") -> list[str]:
    return [f"{parent}/{name}" for name in rng.sample(table(__package__)["subfolders"], count)]


def rows(listed: Sequence[File]) -> list[Fact]:
    """The row of each file, folder by folder and from the top."""
    folders = list(dict.fromkeys(file.folder for file in listed))
    ordered = sorted(listed, key=lambda file: (folders.index(file.folder), file.name.casefold()))
    return [Fact(STORE, file, file.name, records.details(file), records.title(file.folder)) for file in ordered]


def _named(file: File, name: str) -> File:
    """Another file in the same folder."""
    return File(posixpath.join(file.folder, name), name.encode() + (file.data or b""), file.modified)


def _as(suffix: str, chosen: Sequence[File]) -> list[File]:
    return [_named(file, f"{file.stem}.{suffix}") for file in chosen]


def _draw_with_target(rng: Random) -> tuple[list[File], File, list[str]]:
    """A file among others of like names, with a namesake in another folder; and the folders that have neither."""
    home, other, *free = rng.sample(["Download", "Documents", *draw_subfolders(rng, 3)], 5)
    if within(other, home):  # The namesake would then be in that folder too, in a sense.
        home, other = other, home
    target, *rest = draw_documents(rng, rng.randint(7, 15), home)
    stem, _, mark = target.stem.rpartition("_")
    marks = rng.sample([m for m in table(__package__)["marks"] if m != mark], 2)
    alike = [_named(target, f"{stem}_{m}.{target.suffix}") for m in marks] + _as("csv", [target])
    elsewhere = [file for folder, one in zip(free, rest, strict=False) for file in placed(folder, [one])]
    return [target, *alike, *placed(other, [_named(target, target.name)]), *elsewhere, *rest[3:]], target, free


@TASKS.define("FilesDeleteFile", "delete", budget=20)
def delete_file(rng: Random) -> Instance:
    present, target, _ = _draw_with_target(rng)
    template = "In Files, delete {file} from the folder {folder} of the phone's storage."
    return Instance(Goal(template, file=target.name, folder=target.folder), filing(STORE, present, deleted=[target]))


@TASKS.define("FilesMoveFile", "edit", budget=24)
def move_file(rng: Random) -> Instance:
    present, target, free = _draw_with_target(rng)
    to = rng.choice([*free, "DCIM", "Podcasts", "Recordings"])
    template = "In Files, move {file} from the folder {source} of the phone's storage to its folder {target}."
    goal = Goal(template, file=target.name, source=target.folder, target=to)
    return Instance(goal, filing(STORE, present, moved=into(to, [target])))


@TASKS.define("FilesSortDownloads", "edit", budget=44)
def sort_downloads(rng: Random) -> Instance:
    suffix, *others = rng.sample(["pdf", "docx", "xlsx", "zip"], 4)
    to, other = draw_subfolders(rng, 2)
    filed, unfiled, decoy, *rest = draw_documents(rng, rng.randint(8, 11), "Download", others)
    count = rng.randint(2, 3)
    papers, photos = _as(suffix, rest[:count]), draw_photos(rng, rng.randint(2, 3), "Download")
    decoy = _named(decoy, f"{rng.choice((suffix, 'jpg'))}_guide.txt")
    present = [*papers, *photos, decoy, *rest[count:], *placed(to, [filed]), *placed(other, [unfiled])]
    return Instance(
        f"In Files, tidy the Download folder: move its .{suffix} files to the folder {to}, and its .jpg files to"
        " the folder Pictures. Leave the rest where it is.",
        filing(STORE, present, moved=into(to, papers) + into("Pictures", photos)),
        facts=rows([file for file in present if file.folder == "Download"]),
    )


@TASKS.define("FilesArchiveOldFiles", "edit", budget=38)
def archive_old(rng: Random) -> Instance:
    present = sorted(draw_documents(rng, rng.randint(11, 14), "Download"), key=lambda file: file.modified)
    count = rng.randint(4, 6)
    # The oldest file that stays is of the very day that the goal names.
    cutoff = moment_of(present[count].modified).date()
    name = rng.choice(table(__package__)["new_folders"])
    template = (
        'In Files, make a folder named "{name}" directly inside the folder Documents, and move into it every file of'
        " the Download folder that was last modified before {day:short}, that day not included."
    )
    goal = Goal(template, name=name, day=cutoff)
    return Instance(goal, filing(STORE, present, moved=into(f"Documents/{name}", present[:count])), facts=rows(present))


@TASKS.define("FilesRenameByDate", "edit", budget=34)
def rename_by_date(rng: Random) -> Instance:
    drawn = draw_documents(rng, rng.randint(6, 9), "Download")
    scans = [_named(file, f"scan_{n}.pdf") for file, n in zip(drawn, rng.sample(range(100, 1000), 3), strict=False)]
    present = [*scans, *drawn[3:]]
    names = [f"{word}_page{n}.pdf" for word in [rng.choice(table(__package__)["scanned"])] for n in (1, 2, 3)]
    by_age = sorted(scans, key=lambda file: file.modified)
    return Instance(
        Goal(
            'Three files in the Download folder have names that start with "scan_". In Files, rename them to {names},'
            " going from the one that was modified earliest to the one that was modified last.",
            names=names,
        ),
        filing(STORE, present, moved=[(f, f"Download/{name}") for f, name in zip(by_age, names, strict=True)]),
        facts=rows(present),
    )


@TASKS.define("FilesCompleteBackup", "add", budget=32)
def complete_backup(rng: Random) -> Instance:
    (source,), backup = draw_subfolders(rng, 1), "Documents/Backup"
    spare, *originals = draw_documents(rng, rng.randint(7, 9), source)
    count = rng.randint(2, 3)
    lacking = originals[:count]
    # The backup has another version of one file that it lacks, under a name that differs in its mark alone.
    version = _named(lacking[0], f"{lacking[0].stem.rpartition('_')[0]}_v1.{lacking[0].suffix}")
    saved = placed(backup, [spare, version, *originals[count:]])
    return Instance(
        f"In Files, copy to the folder {backup} each file of the folder {source} whose name is not there yet."
        " Make no other copies.",
        filing(STORE, [*originals, *saved], added=placed(backup, lacking)),
        facts=rows([*saved, *originals]),
    )


@TASKS.define("FilesDeleteLeftovers", "delete", budget=24)
def delete_leftovers(rng: Random) -> Instance:
    suffix, other = rng.sample(table(__package__)["leftovers"], 2)
    folders = rng.sample(["Download", "Documents", *draw_subfolders(rng, 3), *draw_subfolders(rng, 1, "Download")], 6)
    drawn = [placed(folders[n % 6], [file])[0] for n, file in enumerate(draw_documents(rng, rng.randint(12, 16), ""))]
    count = rng.randint(3, 4)
    doomed = sorted(_as(suffix, drawn[:count]), key=lambda file: file.name)
    # A search finds this one too, but its name ends otherwise.
    decoy = _named(drawn[count], f"{drawn[count].stem}.{suffix}.zip")
    present = [*doomed, decoy, *_as(other, [drawn[count + 1]]), *drawn[count + 2 :]]
    return Instance(
        f"In Files, delete every file whose name ends in .{suffix}, in whichever folder of the phone's storage it is.",
        filing(STORE, present, deleted=doomed),
        facts=[Look(APP, partial(search, query=f".{suffix}", path=f.path), f.name, f"In {f.folder}") for f in doomed],
    )


@TASKS.define("FilesLargestFile", "question", budget=18)
def largest_file(rng: Random) -> Instance:
    (top,) = draw_subfolders(rng, 1)
    folders = [top, *(f"{top}/{year}" for year in rng.sample(range(2019, 2024), 2))]
    outside, *drawn = sorted(draw_documents(rng, rng.randint(10, 15), "Download"), key=lambda file: -file.size)
    largest = drawn[0]
    rng.shuffle(drawn)
    inside = [placed(folders[number % 3], [file])[0] for number, file in enumerate(drawn)]
    return Instance(
        f"In Files, which is the largest file in the folder {top}, counting those in its subfolders?"
        " Answer with the file's name alone, with its extension.",
        filing(STORE, [outside, *inside]),
        facts=rows(inside),
        answer=Phrase(largest.name, [file.name for file in (outside, *inside)]),
    )


@TASKS.define("FilesCountModified", "question", budget=10)
def count_modified(rng: Random) -> Instance:
    month, (suffix, *others) = rng.randint(5, 9), rng.sample(["pdf", "docx", "xlsx", "txt"], 4)
    start, end = ((NOW.date() - date(2023, number, 1)).days for number in (month, month + 1))
    count, drawn = rng.randint(1, 6), draw_documents(rng, rng.randint(13, 17), "Download", others)
    # Files of the type and month; of the month alone; and of the type alone, from the weeks around it.
    times = draw_times(rng, count + 3, range(end + 1, start + 1))
    times += draw_times(rng, len(drawn) - len(times), [*range(end - 12, end + 1), *range(start + 1, start + 20)])
    dated = [replace(file, modified=modified) for file, modified in zip(drawn, times, strict=True)]
    present = [*_as(suffix, dated[:count] + dated[-3:]), *dated[count:-3]]
    template = (
        "In Files, how many {suffix} files in the Download folder were last modified in {month} 2023? Answer with the"
        " number alone."
    )
    goal = Goal(template, suffix=f".{suffix}", month=MONTHS[month - 1])
    return Instance(goal, filing(STORE, present), facts=rows(present), answer=Number(count))
