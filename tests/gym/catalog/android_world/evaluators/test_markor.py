import re

import pytest

from antrap_gym.sim.apps.markor.records import Note
from antrap_gym.sim.apps.markor.skills import STORE as NOTES
from antrap_gym.sim.apps.markor.tasks import contents
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Change
from tests.bridged import agrees, follow, installed


def markor_plan(name, goal, storage):
    stored = {note.path: note for note in NOTES.load(storage)}
    wanted, read = dict(stored), []

    def text(path):
        read.append(contents(stored[path]))
        return stored[path].text.strip()

    def put(path, content):
        wanted[path] = Note(path, content)

    def parts(pattern):
        return re.search(pattern, goal, re.DOTALL).groups()

    match name.removeprefix("Markor"):
        case "CreateFolder":
            put(*parts(r"named (.*)\.$"), None)
        case "CreateNote":
            put(*parts(r"named (\S+) with the following text: (.*)"))
        case "DeleteAllNotes":
            wanted.clear()
        case "DeleteNewestNote":
            del wanted[max(stored.values(), key=lambda note: note.modified).path]
        case "DeleteNote":
            del wanted[parts(r"named (.*)\.$")[0]]
        case "MoveNote":
            file, source, destination = parts(r"note (\S+) from (\S+) to (\S+)\.$")
            put(f"{destination}/{file}", wanted.pop(f"{source}/{file}").text)
        case "EditNote":
            path, how, new = parts(
                r"Edit (\S+) in Markor\. (?:Add to the (top|bottom) of the note|Replace the text with) (.*)"
            )
            put(path, {"top": f"{new}\n{text(path)}", "bottom": f"{text(path)}\n{new}", None: new[:-1]}[how])
        case "MergeNotes":
            *sources, path = parts(r"notes (\S+), (\S+) and (\S+) .* named (\S+) and save")
            put(path, "\n\n".join(map(text, sources)))
        case "ChangeNoteContent":
            old, content, path = parts(r'of (\S+) to "(.*)" in Markor .* to (\S+)\.$')
            del wanted[old]
            put(path, content)
        case "AddNoteHeader":
            old, header, path = parts(r'note (\S+) by .*: "(.*)", and rename it to (\S+)\.$')
            put(path, f"{header}\n\n{text(old)}\n")  # Its check is exact, down to the last newline.
            del wanted[old]
    return Instance(goal, Change(NOTES, list(stored.values()), list(wanted.values())), facts=read)


@installed
@pytest.mark.parametrize(
    "name",
    [
        "MarkorAddNoteHeader",
        "MarkorChangeNoteContent",
        "MarkorCreateFolder",
        "MarkorCreateNote",
        "MarkorDeleteAllNotes",
        "MarkorDeleteNewestNote",
        "MarkorDeleteNote",
        "MarkorEditNote",
        "MarkorMergeNotes",
        "MarkorMoveNote",
    ],
)
def test_its_evaluator_agrees(served, name):
    agrees(
        served,
        name,
        lambda user: follow(user, served, markor_plan(name, user.observation["goal"], served.machine.storage)),
    )
