"""Files, off the solver's path."""

import pytest

from antrap_gym.catalog.installed import APPS
from antrap_gym.sim.apps.files.records import DEVICE
from antrap_gym.sim.apps.files.skills import STORE
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.files import File
from tests.helpers import BACK, DONE, User


def opened(*planted):
    user = User("FilesCountModified")
    STORE.plant(user.storage, planted)
    return user.open("Files")


def paths(user):
    return [file.path for file in STORE.load(user.storage)]


def test_a_copy_and_a_deletion_do_for_a_move_but_a_copy_alone_does_not():
    user = User("FilesMoveFile")
    (new,) = user.stage.instance.changes[0].new
    while "Move to…" not in user.solve(1).texts:
        pass
    user.tap("Copy to…", DEVICE, *new.folder.split("/"), "Copy")
    assert user.env.fork().step(DONE)[1] == 0
    assert user.hold(new.name).tap("Delete", "OK").do(DONE).reward == 1


def test_a_stray_copy_at_the_top_of_storage_fails_the_task():
    user = User("FilesDeleteFile")
    files.save(user.storage, File("stray.txt", b"x"))
    twin = user.env.fork()
    assert user.solve().reward == 1 and "stray.txt" not in paths(user)
    change = twin.stage.instance.changes[0]
    STORE.plant(twin.stage.device.storage, [*change.after, File("stray.txt", b"x")])
    assert twin.step(DONE)[1] == 0


@pytest.mark.parametrize(("name", "fault"), [("b.txt", "taken"), ("../a", "forbidden"), ("..", "Enter a name")])
def test_a_bad_name_is_refused(name, fault):
    user = opened(File("Download/a.txt", b"a"), File("Download/b.txt", b"b"))
    user.hold("a.txt").tap("More options", "Rename").type(name, clear=True).tap("OK")
    assert any(fault in text for text in user.texts) and paths(user) == ["Download/a.txt", "Download/b.txt"]


def test_nothing_is_overwritten_or_moved_into_itself():
    user = opened(File("Download/a.txt", b"new"), File("Download/In/a.txt", b"old"))
    user.hold("a.txt").tap("More options", "Move to…", "In", "Move")
    assert [file.data for file in STORE.load(user.storage)] == [None, b"new", b"old"]
    assert "A folder cannot go inside itself" in user.hold("In").tap("More options", "Move to…", "In", "Move").texts


def test_the_folders_that_apps_need_stay():
    user = opened().tap(DEVICE, "Documents").hold("Markor").tap("Delete", "OK")
    assert "That folder belongs to the system" in user.texts and user.storage.stat(files.absolute("Documents/Markor"))


def test_a_picture_opens_in_the_gallery_and_may_be_gone_on_return():
    user = opened(File("Download/a.jpg", b"no picture")).tap("a.jpg")
    assert "Full view of a.jpg" in user.texts
    assert "No items" in user.tap("Delete", "Yes").do(BACK).texts


def test_opening_an_app_changes_none_of_the_users_files():
    user = opened()
    for app in APPS:
        assert not paths(user.open(app.name)), app.name
