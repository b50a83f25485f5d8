import re

import pytest

from antrap_gym.sim.apps.joplin import records
from antrap_gym.sim.apps.joplin.draws import contents, notebook_rows, rows
from antrap_gym.sim.tasks.answers import Number, Phrase
from antrap_gym.sim.tasks.instance import Instance
from tests.bridged import agrees, follow, installed


def plan(name, goal, notes):
    named = goal.split("'")[1]
    if name == "NotesTodoItemCount":
        count = sum(note.todo and note.notebook == named for note in notes)
        return Instance(goal, facts=notebook_rows(notes, named), answer=Number(count))
    (note,) = (note for note in notes if note.title == named)
    if name == "NotesIsTodo":
        return Instance(goal, facts=rows([note]), answer=Phrase(str(note.todo)))
    if name == "NotesMeetingAttendeeCount":
        pattern = r"(\d+) (?:participants|attendees|individuals|people)"
    else:
        pattern = rf"- (.+) {re.search('quantity of (.+) do I', goal)[1]}\n"
    return Instance(goal, facts=contents(note), answer=Phrase(re.search(pattern, note.body)[1]))


@installed
@pytest.mark.parametrize(
    "name", ["NotesIsTodo", "NotesMeetingAttendeeCount", "NotesRecipeIngredientCount", "NotesTodoItemCount"]
)
def test_its_evaluator_agrees(served, name):
    def play(user):
        follow(user, served, plan(name, user.observation["goal"], records.notes(served.machine.storage)))

    agrees(served, name, play)
