"""Tasks in Joplin."""

from dataclasses import replace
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
    results,
    rows,
)
from antrap_gym.sim.apps.joplin.questions import QUESTIONS, bullets, draw_minutes
from antrap_gym.sim.apps.joplin.records import Note, Notebook, with_notebooks
from antrap_gym.sim.apps.joplin.skills import STORE
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Change, adding, editing
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList(QUESTIONS)


@TASKS.define("NotesCreateChecklist", "add", budget=18)
def create_checklist(rng: Random) -> Instance:
    words, present = table(__package__), draw_mixed(rng, rng.randint(9, 15))
    items = rng.sample(words["packing"], rng.randint(3, 4))
    new = Note(rng.choice(words["checklists"]), rng.choice(present).notebook, bullets(items, "- [ ]"))
    template = (
        'In the Joplin notebook "{notebook}", create a note (not a to-do) titled "{title}". Its body must be just a'
        ' Markdown checklist, with a line "- [ ] item" for each of {items:quoted}, in that order.'
    )
    goal = Goal(template, notebook=new.notebook, title=new.title, items=items)
    return Instance(goal, adding(STORE, with_notebooks(present), new))


@TASKS.define("NotesTickPackedItems", "edit", budget=22)
def tick_packed(rng: Random) -> Instance:
    words = table(__package__)
    items, title = rng.sample(words["packing"], 9), rng.choice(words["checklists"])
    shuffled, count = rng.sample(items, len(items)), rng.randint(2, 4)
    ticked, packed, wanting = shuffled[:2], shuffled[2 : 2 + count], shuffled[-3:]

    def checklist(done: list[str]) -> str:
        return "\n".join(f"- [{'x' if item in done else ' '}] {item}" for item in items)

    # One of those in the bag is ticked already, so tapping each of them would undo it.
    sections = [f"## In the bag\n{bullets(sorted([*packed, ticked[0]]))}", f"## Still to buy\n{bullets(wanting)}"]
    progress = draw_note(rng, "Packing progress", "Personal", "\n\n".join(rng.sample(sections, 2)))
    old = draw_note(rng, title, "Travel", checklist(ticked))
    present = with_notebooks([progress, old, *draw_mixed(rng, rng.randint(8, 13))])
    return Instance(
        f'In Joplin, make sure that each item under "In the bag" in the note "{progress.title}" is ticked in the'
        f' checklist of the note "{title}". Leave the other items as they are.',
        editing(STORE, present, old, replace(old, body=checklist(ticked + packed))),
        facts=[*contents(progress), *contents(old)],
    )


@TASKS.define("NotesArchiveCompleted", "edit", budget=38)
def archive_completed(rng: Random) -> Instance:
    count, name = rng.randint(4, 6), rng.choice(("Archive", "Finished", "Done in October", "Old business"))
    todos = [replace(todo, done=n < count) for n, todo in enumerate(draw_todos(rng, count + rng.randint(3, 5)))]
    present = with_notebooks(notes := todos + draw_notes(rng, rng.randint(8, 12)))
    after = [replace(i, notebook=name) if isinstance(i, Note) and i.done else i for i in present]
    template = 'In Joplin, create a top-level notebook "{name}" and move every completed to-do of any notebook into it.'
    return Instance(Goal(template, name=name), Change(STORE, present, [Notebook(name), *after]), facts=rows(notes))


@TASKS.define("NotesFileInbox", "edit", budget=50)
def file_inbox(rng: Random) -> Instance:
    others = [note for book in NOTEBOOKS for note in draw_notes(rng, 3, [book])]
    picked = in_order(others.pop(3 * n) for n in sorted(rng.sample(range(len(NOTEBOOKS)), 4), reverse=True))
    # A title does not tell where its note goes.
    filed = [replace(n, notebook=(b := rng.choice(NOTEBOOKS)), body=f"{n.body}\n\nFile under: {b}") for n in picked]
    inbox = [replace(note, notebook="Inbox") for note in filed]
    return Instance(
        'In Joplin, the last line of each note in the notebook "Inbox" names the notebook that it belongs in. Move'
        ' each note there without changing its text, and then delete "Inbox".',
        Change(STORE, with_notebooks(others + inbox), with_notebooks(others + filed)),
        # The solver moves a note from its page, and so sees each last line without a round of reading first.
        facts=notebook_rows(inbox, "Inbox"),
    )


@TASKS.define("NotesActionItemsToTodos", "add", budget=40)
def action_items(rng: Random) -> Instance:
    words = table(__package__)
    person, alike = words["people"][index := rng.randrange(len(words["people"]))], words["people"][index ^ 1]
    third, actions = words["people"][(index + 2) % len(words["people"])], rng.sample(words["actions"], 9)
    assigned = list(zip(rng.sample([person] * 3 + [alike] * 2 + [third], 6), actions, strict=False))
    elsewhere = zip((person, third, person), actions[6:], strict=True)
    minutes, other = (
        draw_minutes(rng, title, "Action items", bullets(f"{who}: {what}" for who, what in pairs))
        for title, pairs in zip(rng.sample(words["meetings"], 2), (assigned, elsewhere), strict=True)
    )
    notes = draw_mixed(rng, rng.randint(8, 12))
    notebook = rng.choice(notes).notebook
    new = [Note(what, notebook, todo=True) for who, what in assigned if who == person]
    return Instance(
        f'The Joplin note "{minutes.title}" lists action items. For each of {person}\'s, create a to-do in the notebook'
        f' "{notebook}", with the words after the colon as its title and with no body.',
        adding(STORE, with_notebooks([minutes, other, *notes]), *new),
        facts=contents(minutes),
    )


@TASKS.define("NotesReplacePhoneNumber", "edit", budget=46)
def replace_number(rng: Random) -> Instance:
    a, b, c = rng.sample("0123456789", 3)
    old, alike, new = f"555-01{a}{b}", f"555-01{b}{a}", f"555-01{c}{a}"
    chosen, count = rng.sample(sorted(table(__package__)["calling"].items()), 6), rng.randint(3, 4)
    calling = [
        draw_note(rng, title, notebook, body.format(old if number < count else alike))
        for number, (title, (notebook, body)) in enumerate(chosen)
    ]
    present = with_notebooks(in_order(calling + draw_mixed(rng, rng.randint(8, 12))))
    after = [replace(item, body=item.body.replace(old, new)) if isinstance(item, Note) else item for item in present]
    template = "In Joplin, replace the phone number {old} with {new} in every note that has it. Change nothing else."
    return Instance(Goal(template, old=old, new=new), Change(STORE, present, after), facts=results(old, calling))
