"""An episode over adb starts the same, whatever came before it."""

import numpy as np
import pytest

from antrap_gym import Action, AndroidEnv, DeviceError
from antrap_gym.catalog.installed import APPS, TASKS
from antrap_gym.devices.adb import SNAPSHOTS, preparation
from antrap_gym.errors import UnsupportedError
from antrap_gym.sim.apps.expense import records as expense
from antrap_gym.sim.apps.opentracks import records as opentracks
from antrap_gym.sim.apps.recorder import records as recorder
from antrap_gym.sim.apps.settings.records import SCREEN_TIMEOUT, SETTINGS
from tests.helpers import User

RECORDER_PREFERENCES = f"/data/data/{recorder.PACKAGE}/shared_prefs/{recorder.PACKAGE}.data.PrefsImpl.xml"


@pytest.mark.parametrize("erase", [True, False])
def test_touches_are_not_drawn_after_a_reset(served, erase):
    def is_clean():
        device.perform(Action("click", 5, 600))
        return np.array_equal(device.capture().draw(), served.machine.phone.capture().draw())

    device = served.open(elements=False)
    served.adb("shell", "settings put system pointer_location 1; settings put system show_touches 1")
    assert not is_clean() and tuple(device.capture().draw()[900, 5]) == (0, 0, 255)
    device.reset(0, erase=erase)
    assert is_clean() and served.machine.storage.get_setting("system", "show_touches") == "0"


def test_every_app_and_setting_of_the_phone_is_restored_over_adb():
    assert {app.package for app in APPS if app.name != "Clipper"} == set(preparation.snapshot_packages())
    usual = {(one.namespace, one.key): one.default for one in SETTINGS.values() if one is not SCREEN_TIMEOUT}
    assert usual.items() <= preparation.start_settings().items()


def test_the_settings_that_a_task_drew_or_an_agent_changed_are_put_back(served):
    env, storage = AndroidEnv(device=served.open(elements=False), pixels=False), served.machine.storage

    def start(task):
        env.reset(seed=1, options={"task": task})
        return {key: setting.get(storage) for key, setting in SETTINGS.items()}, served.machine.phone.size

    clean = start("MarkorDeleteNote")
    assert start("SystemWifiTurnOff") != clean
    changes = "cmd connectivity airplane-mode enable; cmd uimode night yes; settings put system user_rotation 1"
    served.adb("shell", changes)
    assert start("MarkorDeleteNote") == clean


def test_apps_start_from_their_snapshots(served):
    device, storage = served.open(), served.machine.storage
    storage.write(f"{SNAPSHOTS}/net.gsantner.markor/shared_prefs/app.xml", b"welcomed")
    assert User(AndroidEnv("AudioRecorderRecordWav", device, pixels=False)).solve().reward == 1
    opentracks.set_units(storage, opentracks.IMPERIAL)
    storage.write(hidden := "/data/data/net.gsantner.markor/.draft", b"")
    assert recorder.settings(storage).format == "wav"
    relabelled = served.record("restorecon")
    device.reset(0)
    assert (recorder.settings(storage), opentracks.units(storage)) == (recorder.Settings(), opentracks.METRIC)
    assert storage.read("/data/data/net.gsantner.markor/shared_prefs/app.xml") == b"welcomed"
    assert storage.stat(hidden) is None and ["-RD", "/data/data/net.gsantner.markor"] in relabelled


def test_an_app_without_a_snapshot_keeps_starting_as_it_was_first_found(served):
    device, storage = served.open(), served.machine.storage
    storage.remove("/data/data/android_world")
    recorder.save_settings(storage, found := recorder.Settings("3gp"))
    device.reset(0)
    recorder.save_settings(storage, recorder.Settings("wav"))
    device.reset(0)
    assert recorder.settings(storage) == found


def test_a_snapshot_that_is_not_restored_is_an_error(served):
    def full(call, original):
        return call.complain("cp: No space left on device") if "joplin" in call.arguments[1] else original(call)

    served.intercept("cp", full)
    with pytest.raises(DeviceError, match="No space left"):
        served.open().reset(0)


@pytest.mark.parametrize("has_file", [False, True])
def test_an_app_whose_snapshot_lacks_its_tables_is_opened_to_make_them(served, has_file):
    storage, saved = served.machine.storage, expense.DATABASE.replace("/data/data", SNAPSHOTS)
    storage.execute(saved, "DROP TABLE expense") if has_file else storage.remove(saved)
    user = User(AndroidEnv("ExpenseDeleteSingle", served.open(), pixels=False))
    assert served.machine.phone.recent() == [] and user.solve().reward == 1


def test_audio_recorder_has_no_lost_records_and_no_welcome_screens(served):
    storage, saved = served.machine.storage, recorder.DATABASE.replace("/data/data", SNAPSHOTS)
    for table in ("records", "trash"):
        storage.execute(saved, f"CREATE TABLE {table} AS SELECT 'gone.m4a' AS path")
    relabelled = served.record("restorecon")
    AndroidEnv("AudioRecorderRecordAudio", served.open()).reset(seed=1)
    assert not storage.query(recorder.DATABASE, "SELECT * FROM records UNION SELECT * FROM trash")
    assert b'name="is_first_run" value="false"' in storage.read(RECORDER_PREFERENCES)
    assert relabelled[-1] == ["-RD", f"/data/data/{recorder.PACKAGE}"], "the app can read the file that root made"


def test_tasks_that_the_real_apps_would_fail_are_for_the_phone_only(served):
    unfit = {"ExpenseAddBackdated", "SystemApplyChecklist", "SystemMatchSwitches"}
    unfit |= {task.name for task in TASKS if "OpenTracks" in task.apps}
    assert {task.devices for task in TASKS if task.name in unfit} == {("phone",)}
    served.machine.properties["ro.hardware"] = "ranchu"
    with pytest.raises(UnsupportedError, match="built-in phone only"):
        AndroidEnv("SportsTrackerActivitiesOnDate", served.open(still=0, erase_data=True)).reset()
