"""The tasks in their variants, and the screens on a phone's side."""

import pytest
from PIL import Image

from antrap_gym import AndroidEnv
from antrap_gym.tools.audit import legibility
from antrap_gym.tools.audit.trials import audit
from tests.helpers import DONE, WAIT, User, some_tasks

QUICK = "--seeds", 1, "--traps", "none"


@pytest.mark.parametrize(
    ("variant", "task"),
    [
        *((variant, task) for variant in ("dark", "tablet") for task in some_tasks(purpose=variant, count=6)),
        # A canvas and a grid of cards, which must not grow with the screen's width.
        ("tablet", "BrowserDraw"),
        ("tablet", "VlcCreateTwoPlaylists"),
        ("chinese", "SimpleCalendarAddOneEvent"),
        ("reworded", "ExpenseAddSingle"),
    ],
)
def test_a_task_passes_its_audit(variant, task):
    assert audit(task, [30], [], variant).faults == []


@pytest.mark.parametrize("variant", ["dark", "tablet"])
@pytest.mark.parametrize(("task", "words"), [("VagueHardOnTheEyes", "in bed"), ("VagueAnnoyance", "sideways")])
def test_a_variant_is_no_remedy_for_a_complaint_about_the_screen(variant, task, words):
    env = AndroidEnv(f"user_centric/{task}", pixels=False, variant=variant)
    seed = next(seed for seed in range(500) if words in env.reset(seed=seed)[0]["goal"])
    assert User(env, seed).do(DONE).reward == 0 and User(env, seed).solve().reward == 1


def test_the_command_checks_and_draws_the_variant(antrap):
    out = antrap("check", "SystemCopyToClipboard", *QUICK, "--variant", "dark", "--sheets", "s", "--turned").out
    with Image.open(out.partition(" screens in ")[2].split()[0].rstrip(",")) as sheet:
        assert sheet.width % 808 == 0 and sheet.convert("L").resize((1, 1)).getpixel((0, 0)) < 80
    out = antrap("check", "SystemWifiTurnOn,ContactsAddFavorite", *QUICK, "--variant", "chinese").out
    assert "1 tasks have no other wording" in out and "1 tasks: " in out


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["--variant", "drak"], "Did you mean dark"),
        (["--variant", "chinese"], "not written"),
        (["--turned"], "--sheets"),
    ],
)
def test_a_mistake_is_refused(antrap, arguments, told):
    assert told in antrap("check", "ContactsAddFavorite", *arguments, status=2).err


def test_a_long_menu_scrolls_on_a_phones_side():
    user = User("FilesRenameByDate")
    while "Rename" not in user.texts:
        user.do(user.env.solver_action())
    user.stage.device.rotate()
    assert user.do(WAIT).solve().reward == 1


def test_the_recorder_shows_its_time_on_a_phones_side():
    phone = User("AudioRecorderRecordAudio").open("Audio Recorder").stage.device
    phone.rotate()
    assert {"0:00", "Ready"} <= {line.text for line in legibility.lines(phone.scene)}
