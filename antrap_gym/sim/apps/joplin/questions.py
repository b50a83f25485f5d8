"""Questions about the notes in Joplin."""

from collections.abc import Iterable
from random import Random

from antrap_gym.data import table
from antrap_gym.sim.apps.joplin.draws import (
    NOTEBOOKS,
    contents,
    draw_mixed,
    draw_note,
    draw_notes,
    draw_todos,
    in_order,
    notebook_rows,
    rows,
)
from antrap_gym.sim.apps.joplin.records import Note, with_notebooks
from antrap_gym.sim.apps.joplin.skills import STORE
from antrap_gym.sim.tasks.answers import Answer, Items, Number, Phrase, YesNo
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Look, keeping
from antrap_gym.sim.tasks.task import TaskList

QUESTIONS = TaskList()


def bullets(lines: Iterable[str], mark: str = "-") -> str:
    return "\n".join(f"{mark} {line}" for line in lines)


def draw_minutes(rng: Random, title: str, heading: str, section: str) -> Note:
    """The note of a meeting, which has this section below what was discussed."""
    topics = bullets(rng.sample(table(__package__)["topics"], 2))
    return draw_note(rng, title, "Meetings", f"## Discussion\n{topics}\n\n## {heading}\n{section}")


def _asking(goal: str, present: list[Note], facts: list[Look], answer: Answer) -> Instance:
    return Instance(goal, keeping(STORE, with_notebooks(present)), facts=facts, answer=answer)


@QUESTIONS.define("NotesRecipeIngredientCount", "question", budget=12)
def ingredient_quantity(rng: Random) -> Instance:
    words = table(__package__)
    # Every recipe has the same ingredients, in amounts of its own.
    kinds = rng.sample(words["ingredients"], 3)
    recipes, amounts = [], {}
    for title in rng.sample(words["recipes"], 7):
        amounts = {name: a for names, some in kinds for name, a in zip(names, rng.sample(some, 2), strict=True)}
        listed = bullets(f"{amounts[name]} {name}" for name in rng.sample(list(amounts), len(amounts)))
        method = f"1. Mix everything with {rng.randint(2, 3)} eggs.\n2. Bake for {rng.randrange(20, 55, 5)} minutes."
        recipes.append(draw_note(rng, title, "Recipes", f"## Ingredients\n{listed}\n\n## Method\n{method}"))
    name = rng.choice(list(amounts))
    return _asking(
        f'In Joplin, what quantity of {name} does the recipe "{recipes[-1].title}" need? Answer with the amount and'
        " its unit alone, exactly as the recipe writes them.",
        recipes + draw_mixed(rng, rng.randint(12, 16)),
        contents(recipes[-1]),
        Phrase(amounts[name], list(amounts.values())),
    )


@QUESTIONS.define("NotesMeetingAttendeeCount", "question", budget=12)
def attendee_count(rng: Random) -> Instance:
    words, counts = table(__package__), rng.sample(range(8, 60), 6)
    meetings = []
    for title, present in zip(rng.sample(words["meetings"], len(counts)), counts, strict=True):
        absent = rng.randint(2, 7)
        section = rng.choice(words["attendance"]).format(invited=present + absent, present=present, absent=absent)
        meetings.append(draw_minutes(rng, title, "Attendance", section))
    return _asking(
        f'According to its note in Joplin, how many people attended the meeting "{meetings[0].title}"?'
        " Answer with the number"
        " alone.",
        meetings + draw_mixed(rng, rng.randint(13, 17)),
        contents(meetings[0]),
        Number(counts[0]),
    )


@QUESTIONS.define("NotesIsTodo", "question", budget=10)
def is_todo(rng: Random) -> Instance:
    # Either kind of title goes with either kind of note, so the goal gives nothing away.
    drawn = draw_notes(rng, rng.randint(9, 12)) + draw_todos(rng, rng.randint(9, 12))
    kinds = rng.choices(((False, False), (True, False), (True, True)), (3, 2, 1), k=len(drawn))
    present = [draw_note(rng, n.title, n.notebook, n.body, *kind) for n, kind in zip(drawn, kinds, strict=True)]
    asked = rng.choice(present)
    template = 'In Joplin, is "{title}" a to-do (completed or not) rather than a plain note? Answer yes or no.'
    answer = YesNo(
        asked.todo,
        if_yes=["to-do", "todo", "to do", "to-do note", "待办", "待办事项"],
        if_no=["a note", *(f"{kind} note" for kind in ("plain", "regular", "ordinary", "normal")), "笔记", "普通笔记"],
        also="note item task completed done open checked unchecked ticked checkbox box due date alarm indeed",
    )
    return _asking(Goal(template, title=asked.title), present, rows([asked]), answer)


@QUESTIONS.define("NotesTodoItemCount", "question", budget=10)
def todo_count(rng: Random) -> Instance:
    notebook, *others = rng.sample(NOTEBOOKS, len(NOTEBOOKS))
    counted = draw_todos(rng, rng.randint(1, 6), [notebook])
    present = counted + draw_notes(rng, rng.randint(3, 6), [notebook]) + draw_mixed(rng, rng.randint(9, 13), others)
    goal = f'How many to-dos, completed or not, are in the Joplin notebook "{notebook}"? Answer with the number alone.'
    return _asking(goal, present, notebook_rows(present, notebook), Number(len(counted)))


@QUESTIONS.define("NotesMeetingsAttended", "question", budget=36)
def meetings_attended(rng: Random) -> Instance:
    words = table(__package__)
    person, alike = words["people"][index := rng.randrange(len(words["people"]))], words["people"][index ^ 1]
    rest = [name for name in words["people"] if name not in (person, alike)]
    titles, count = rng.sample(words["meetings"], rng.randint(6, 7)), rng.randint(2, 4)
    meetings = []
    for number, title in enumerate(titles):
        # Every note names the person, so a search does not tell them apart.
        here, away = (person, alike) if number < count else (alike, person)
        excused, *came = rng.sample(rest, 4)
        present, absent = ", ".join(sorted([here, *came])), ", ".join(sorted([away, excused]))
        meetings.append(draw_minutes(rng, title, "Attendance", f"Present: {present}\nAbsent: {absent}"))
    return _asking(
        Goal(
            'At which of the meetings in the Joplin notebook "Meetings" was {person} present? Answer with the titles'
            " of the notes alone, separated by commas.",
            person=person,
        ),
        meetings + draw_mixed(rng, rng.randint(6, 10)),
        [*notebook_rows(meetings, "Meetings"), *(look for note in in_order(meetings) for look in contents(note))],
        Items(titles[:count], titles),
    )
