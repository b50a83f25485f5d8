"""Tasks in Markor."""

from dataclasses import replace
from itertools import product
from random import Random

from antrap_gym.data import table
from antrap_gym.devices.storage import NOW
from antrap_gym.sim.apps.markor.records import Note, join
from antrap_gym.sim.apps.markor.screens import stamp
from antrap_gym.sim.apps.markor.skills import STORE
from antrap_gym.sim.tasks.answers import Number
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Change, Fact, adding, deleting, editing, keeping
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()


def _line(rng: Random) -> str:
    words = table(__package__)
    return " ".join(rng.choice(words[part]) for part in ("actions", "people", "times"))


def draw_notes(rng: Random, count: int) -> list[Note]:
    """Notes at the top of the notebook. No two share a name, a text or a minute of last change."""
    words = table(__package__)
    names = rng.sample(list(product(words["first"], words["second"])), count)
    lines = rng.sample(list(product(words["actions"], words["people"])), count)
    return [
        Note(
            f"{'_'.join(name)}{rng.choice(('.md', '.md', '.txt'))}",
            f"{' '.join(line)} {rng.choice(words['times'])}",
            int(NOW.timestamp()) - 60 * minutes,
        )
        for name, line, minutes in zip(names, lines, rng.sample(range(60, 60_000), count), strict=True)
    ]


def _folders(rng: Random, count: int) -> list[Note]:
    return [Note(name, None) for name in rng.sample(table(__package__)["folders"], count)]


def draw_notebook(rng: Random, special: int) -> tuple[list[Note], list[Note]]:
    """A notebook's folders and notes, and `special` more notes for the task to use as it likes."""
    notes = draw_notes(rng, rng.randint(3, 9) + special)
    return _folders(rng, rng.randint(0, 2)) + notes[special:], notes[:special]


def contents(note: Note) -> Fact:
    return Fact(STORE, note, note.name, note.text or "")


@TASKS.define("MarkorCreateNote", "add", budget=16)
def create_note(rng: Random) -> Instance:
    present, (new,) = draw_notebook(rng, 1)
    goal = Goal('In Markor, make a note named {file} that says "{text}".', file=new.name, text=new.text)
    return Instance(goal, adding(STORE, present, new))


@TASKS.define("MarkorCreateFolder", "add", budget=10)
def create_folder(rng: Random) -> Instance:
    present, _ = draw_notebook(rng, 0)
    new = Note(f"{_folders(rng, 1)[0].name}_{rng.randint(1990, 2023)}", None)
    return Instance(f"In Markor, make a folder named {new.name}.", adding(STORE, present, new))


@TASKS.define("MarkorEditNote", "edit", budget=14)
def edit_note(rng: Random) -> Instance:
    others, (old, spare) = draw_notebook(rng, 2)
    where, text = rng.choice((("first", f"{spare.text}\n{old.text}"), ("last", f"{old.text}\n{spare.text}")))
    goal = Goal('In Markor, add "{text}" to {file} as a new {end} line.', text=spare.text, file=old.name, end=where)
    return Instance(goal, editing(STORE, [old, *others], old, replace(old, text=text)), facts=[contents(old)])


@TASKS.define("MarkorRenameNote", "edit", budget=14)
def rename_note(rng: Random) -> Instance:
    others, (old, spare) = draw_notebook(rng, 2)
    goal = f"In Markor, rename {old.name} to {spare.name}."
    return Instance(goal, editing(STORE, [old, *others], old, replace(old, path=spare.path)))


@TASKS.define("MarkorMoveNote", "edit", budget=16)
def move_note(rng: Random) -> Instance:
    folders, notes = _folders(rng, rng.randint(3, 4)), draw_notes(rng, rng.randint(7, 11))
    source, destination = (folder.path for folder in folders[:2])
    homes = [source, source, destination, *rng.choices(["", *(f.path for f in folders)], k=len(notes) - 3)]
    notes = [replace(note, path=join(home, note.name)) for note, home in zip(notes, homes, strict=True)]
    old = notes[0]
    template = "In Markor, move {file} out of the folder {source} and into the folder {target}."
    goal = Goal(template, file=old.name, source=source, target=destination)
    return Instance(goal, editing(STORE, folders + notes, old, replace(old, path=join(destination, old.name))))


@TASKS.define("MarkorDeleteNote", "delete", budget=12)
def delete_note(rng: Random) -> Instance:
    others, (doomed,) = draw_notebook(rng, 1)
    goal = f"In Markor, delete the note {doomed.name}."
    return Instance(goal, deleting(STORE, [doomed, *others], lambda note: note is doomed))


@TASKS.define("MarkorDeleteNewestNote", "delete", budget=14)
def delete_newest(rng: Random) -> Instance:
    present = draw_notes(rng, rng.randint(4, 11))
    newest = max(present, key=lambda note: note.modified)
    goal = "In Markor, delete the note that was changed most recently."
    dates = [Fact(STORE, note, note.name, stamp(note.modified)) for note in sorted(present, key=lambda n: n.name)]
    return Instance(goal, deleting(STORE, present, lambda note: note is newest), facts=dates)


@TASKS.define("MarkorDeleteAllNotes", "delete", budget=20)
def delete_all(rng: Random) -> Instance:
    present = draw_notes(rng, rng.randint(3, 6))
    return Instance("In Markor, delete every note.", deleting(STORE, present, lambda note: True))


@TASKS.define("MarkorChangeNoteContent", "edit", budget=30)
def change_content(rng: Random) -> Instance:
    others, (old, new) = draw_notebook(rng, 2)
    goal = f'In Markor, replace the text of {old.name} with "{new.text}", and rename the note to {new.name}.'
    return Instance(goal, editing(STORE, [old, *others], old, new))


@TASKS.define("MarkorAddNoteHeader", "edit", budget=32)
def add_header(rng: Random) -> Instance:
    others, (old, new) = draw_notebook(rng, 2)
    return Instance(
        f'In Markor, put the line "{new.text}" and then one empty line above the text of {old.name},'
        f" and rename the note to {new.name}.",
        editing(STORE, [old, *others], old, replace(new, text=f"{new.text}\n\n{old.text}")),
        facts=[contents(old)],
    )


@TASKS.define("MarkorMergeNotes", "transfer", budget=36, version=2)
def merge_notes(rng: Random) -> Instance:
    others, (new, *sources) = draw_notebook(rng, 4)
    template = (
        "In Markor, make a note named {file} of three lines: the texts of {sources}, in that order. Keep those three"
        " as they are."
    )
    return Instance(
        Goal(template, file=new.name, sources=[note.name for note in sources]),
        adding(STORE, [*sources, *others], replace(new, text="\n".join(note.text or "" for note in sources))),
        facts=[contents(note) for note in sources],
    )


@TASKS.define("MarkorFileByType", "edit", budget=36)
def file_by_type(rng: Random) -> Instance:
    home, *folders = _folders(rng, rng.randint(1, 3))
    notes = draw_notes(rng, rng.randint(6, 8))
    notes = [replace(n, path=n.path.partition(".")[0] + (".txt" if i < 3 else ".md")) for i, n in enumerate(notes)]
    moved = [replace(note, path=join(home.path, note.path)) for note in notes[:3]]
    return Instance(
        f"In Markor, make a folder named {home.name} at the top of the notebook, and move all .txt notes into it.",
        Change(STORE, [*folders, *notes], [home, *folders, *moved, *notes[3:]]),
        facts=[Fact(STORE, note, note.name) for note in sorted(notes, key=lambda note: note.name)],
    )


@TASKS.define("MarkorLookUpCode", "question", budget=10)
def look_up_code(rng: Random) -> Instance:
    others, (note,) = draw_notebook(rng, 1)
    codes = dict(zip(rng.sample(table(__package__)["codes"], 3), rng.sample(range(1000, 10_000), 3), strict=True))
    note = replace(note, text="\n".join([_line(rng), *(f"The {name} is {code}" for name, code in codes.items())]))
    asked = rng.choice(list(codes))
    template = "Which {code} does the Markor note {file} give? Answer with the number alone."
    goal = Goal(template, code=asked, file=note.name)
    return Instance(goal, keeping(STORE, [note, *others]), facts=[contents(note)], answer=Number(codes[asked]))
