"""Simple Gallery Pro off the solver's path, and the pictures that tasks make."""

import pytest

from antrap_gym.sim.apps.gallery import records
from antrap_gym.sim.phone import images
from antrap_gym.sim.phone.files import File
from antrap_gym.ui.pictures import decode
from tests.helpers import DONE, User


@pytest.mark.parametrize(("how", "reward"), [("Copy to", 1), ("Move to", 0)])
def test_the_viewer_copies_and_moves(how, reward):
    user = User("SaveCopyOfReceiptTaskEval").open("Gallery")
    (new,) = user.stage.instance.changes[0].new
    user.tap("DCIM", new.name, "More options", how, "Other folder", "Download", "OK")
    assert user.do(DONE).reward == reward


def test_the_viewer_goes_on_by_a_swipe_or_a_deletion():
    user = User("GalleryReceiptTotal").open("Gallery").tap("Receipts")
    first, second, third, *_ = records.ordered(records.media(user.storage, "Pictures/Receipts"))
    assert second.name in user.tap(first.name).swipe(900, 1200, 200, 1200).texts
    assert third.name in user.tap("Delete", "Yes").texts
    assert first.name in user.swipe(200, 1200, 900, 1200).texts


def test_no_element_tells_what_a_picture_says():
    user = User("GalleryReceiptTotal").solve()
    shown = " ".join(text for seen_screen in user.stage.seen for text in seen_screen.texts)
    assert user.reward == 1 and user.stage.instance.answer.text not in shown


def test_a_picture_cannot_be_renamed_out_of_sight():
    user = User("GalleryRenameOldest").open("Gallery").tap("Camera")
    (photo,) = records.media(user.storage, "DCIM/Camera")
    user.hold(photo.name).tap("More options", "Rename").type("plain", clear=True).tap("OK")
    assert "End the name with .jpg" in user.texts


def test_every_scene_is_an_image_of_its_own():
    drawn = [images.scene(subject, look) for subject in images.SUBJECTS for look in range(images.LOOKS)]
    assert len({decode(data).tobytes() for data in drawn}) == len(drawn)


@pytest.mark.parametrize("png", [False, True])
def test_another_encoding_is_another_file_with_the_same_fingerprint(png):
    data = images.page("Shop", "Tea\t$1.00", "word " * 60, png=png)
    one, other = File("a", data).essence, File("a", data + b"\0").essence
    assert decode(data) and one != other and repr(one) == repr(other)
    assert repr(one) != repr(File("a", images.page("Shop", "Tea\t$2.00", png=png)).essence)
