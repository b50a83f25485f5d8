"""What Joplin does off the solver's path."""

import pytest

from antrap_gym.sim.apps.joplin import records
from antrap_gym.sim.apps.joplin.records import Note
from tests.helpers import BACK, DONE, User


def with_notes(*notes):
    user = User("NotesCreateChecklist")
    records.plant(user.storage, notes)
    return user.open("Joplin")


@pytest.mark.parametrize(("mark", "reward"), [("* [ ]", 1), ("- [x]", 0), ("-", 0)])
def test_a_note_is_saved_as_it_is_typed_and_may_be_made_from_all_notes(mark, reward):
    user = User("NotesCreateChecklist").open("Joplin").tap("Add new", "New note")
    (new,) = user.stage.instance.changes[0].new
    user.tap("Move to notebook", new.notebook).type(new.title, into="Add title")
    assert user.type(new.body.replace("- [ ]", mark) + "\n", into="Add body").do(DONE).reward == reward


def test_an_empty_new_note_is_dropped_and_a_note_needs_a_notebook():
    user = with_notes(Note("Kept", "Home")).tap("Add new", "New to-do").type("a").key("DEL").do(BACK, BACK)
    assert [note.title for note in records.notes(user.storage)] == ["Kept"]
    assert "Create a notebook first" in with_notes().tap("Add new", "New note").texts


def test_the_viewer_draws_markdown_and_its_boxes_change_the_body():
    user = with_notes(Note("Trip", "Home", "# Bags\n- **two** cases\n- [ ] Map\n- [X] Hat")).tap("Trip")
    assert {"Bags", "two cases", "Map"} <= set(user.texts)
    for index in [n for n, element in enumerate(user.elements) if element.checkable]:
        user.do({"action_type": "click", "index": index})
    assert records.notes(user.storage)[0].body.endswith("- [x] Map\n- [ ] Hat")


def test_notebooks_keep_their_notes_when_renamed_and_take_them_when_deleted():
    user = with_notes(Note("Kept", "Home"), Note("Lost", "Work")).tap("Show sidebar").hold("Home").tap("Edit")
    assert "That title is taken" in user.type("Work", clear=True).tap("Save").texts
    user.type("House", clear=True).tap("Save", "Show sidebar").hold("Work").tap("Delete", "Delete")
    assert [(note.title, note.notebook) for note in records.notes(user.storage)] == [("Kept", "House")]
    assert user.storage.query(records.DATABASE, "SELECT title FROM notes_normalized") == (("kept",),)


def test_deleting_the_inbox_before_its_notes_are_filed_fails():
    user = User("NotesFileInbox").open("Joplin").tap("Show sidebar").hold("Inbox").tap("Delete", "Delete")
    assert user.do(DONE).reward == 0


def test_the_solver_copes_with_hidden_to_dos_and_a_renamed_notebook():
    user = User("NotesArchiveCompleted").open("Joplin").tap("Sort notes by", "Show completed to-dos")
    assert user.solve(40).reward == 1
    user = User("NotesCreateChecklist").open("Joplin").tap("Show sidebar")
    title = records.notebooks(user.storage)[0].title
    user.tap(title, "Show sidebar").hold(title).tap("Edit").type("2").tap("Save")
    assert user.solve(40).reward == 1


def test_the_solver_does_not_wait_for_a_title_that_a_stray_space_has_changed():
    user = User("NotesMeetingAttendeeCount").open("Joplin").tap("Search")
    title = user.observation["goal"].split('"')[1]
    user.type(title.lower()).tap(title)
    unseen = User("NotesMeetingAttendeeCount")
    records.save(unseen.storage, [user.type(" ", into="Add title").stage.device.screen.note])
    assert user.solve(20).reward == 1 and unseen.solve(20).done
