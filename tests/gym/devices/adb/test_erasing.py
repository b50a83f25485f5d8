"""Only the served phone, or a device that its user has given up, is ever erased."""

from contextlib import closing
from unittest.mock import Mock

import pytest

from antrap_gym import AndroidEnv, ConfigError, DeviceError, DevicePool
from antrap_gym.catalog.android_world import tasks
from antrap_gym.catalog.android_world.venus_episode import VenusEpisode
from antrap_gym.catalog.pool import NoDeviceError
from antrap_gym.cli import main
from antrap_gym.devices.adb import ERASABLE
from antrap_training.experiment import LocalExperiment
from antrap_training.sweep import eval_config
from tests.helpers import DONE, User

NOTE = "/sdcard/Documents/Markor/mine.md"


class Own:
    """A device with somebody's note on it."""

    def __init__(self, served, hardware="ranchu"):
        self.served, self.address, self.storage = served, served.address, served.machine.storage
        served.machine.properties["ro.hardware"] = hardware
        self.storage.write(NOTE, b"precious")
        self._before = self.storage.fork()

    @property
    def untouched(self):
        return self.storage.holds_the_same(self._before) and not self.served.machine.root


@pytest.mark.parametrize("hardware", ["ranchu", "oriole"])
def test_a_device_is_erased_only_once_it_is_given_up_and_until_the_mark_is_removed(served, hardware):
    own = Own(served, hardware)
    own.storage.now = 5
    with closing(served.open(still=0)) as device:
        with pytest.raises(ConfigError, match="erase_data"):
            AndroidEnv("MarkorCreateNote", device).reset()
        user = User(AndroidEnv(goal="Read my note", device=device)).open("Markor").tap("mine.md")
        assert "precious" in user.texts and user.do(DONE).reward == 0
    assert (served.machine.root, own.storage.now) == (False, 5)
    with closing(served.open(still=0, erase_data=True)) as device:
        AndroidEnv(goal="Look around", device=device).reset()
        assert own.storage.stat(ERASABLE) is None and own.storage.stat(NOTE)
        AndroidEnv("MarkorCreateNote", device).reset()
    assert own.storage.stat(NOTE) is None
    env = AndroidEnv("MarkorCreateNote", served.open(still=0))
    env.reset()
    served.adb("shell", "rm", ERASABLE)
    with pytest.raises(ConfigError, match="erase_data"):
        env.reset()


def test_eval_on_all_leaves_a_developers_emulator_and_handset_alone(serve, tmp_path, capsys):
    emulator, handset = Own(serve()), Own(serve(), "oriole")
    run = ["eval", "--agent", "random", "--tasks", "FilesDeleteFile", "--traps", "none", "--attempts", "1"]
    run += ["--no-elements", "--out", str(tmp_path / "run"), "--device"]
    assert main([*run, "adb:all"]) == 1 and "--erase-data" in capsys.readouterr().err
    assert main([*run, emulator.address]) == 2 and "--erase-data" in capsys.readouterr().err
    serve(size=(270, 600))
    assert main([*run, "adb:all"]) == 0
    assert emulator.untouched and handset.untouched


def test_play_and_doctor_leave_a_developers_emulator_alone(served, antrap):
    own = Own(served)
    assert "--erase-data" in antrap("play", "--tasks", "FilesDeleteFile", "--device", "adb:all", status=1).err
    assert "left out, since tasks would erase" in antrap("doctor").out
    assert own.untouched


@pytest.mark.parametrize("named", [False, True])
def test_a_pool_gives_up_no_emulator_that_is_started_later(serve, named):
    first = Own(serve())
    with DevicePool(first.address if named else "adb:all", erase_data=True, still=0, wait=0.1, rest=0.05) as pool:
        with pool.lease() as device:
            device.reset(0)
        later = Own(serve())
        pool.discover()
        first.storage.remove("/data/local/tmp")  # Another emulator takes the first one's serial.
        with pytest.raises(NoDeviceError, match="not been given up"):
            pool.lease().__enter__()
        assert later.untouched and first.storage.stat(ERASABLE) is None


def test_a_pool_gives_up_its_spares_too_and_no_device_that_is_not_named(serve, caplog):
    used, spare, other = (Own(serve()) for _ in range(3))
    DevicePool([used.address, spare.address], erase_data=True).close()
    assert used.storage.stat(ERASABLE) and spare.storage.stat(ERASABLE) and other.untouched
    assert caplog.text.count("from now on") == 2


@pytest.mark.parametrize("device", ["adb:all", "adb:emulator-5554, adb://127.0.0.1:5038/all"])
def test_a_sweep_cannot_give_up_whatever_is_attached_when_a_cell_is_tested(device):
    with pytest.raises(ConfigError, match="attached while this runs"):
        eval_config.resolve({"device": device, "erase_data": True}, LocalExperiment())


def test_a_pool_uses_a_device_that_was_given_up_before(served):
    Own(served).storage.write(ERASABLE, b"")
    with DevicePool("adb:all", still=0) as pool, pool.lease() as device:
        device.reset(0)
    assert served.machine.root


@pytest.mark.parametrize("suite", ["android_world", "venusbench"])
def test_bridged_tasks_need_the_mark_too(served, monkeypatch, suite):
    monkeypatch.setattr(tasks, "describe", lambda name, seed: {"goal": "", "apps": []})
    monkeypatch.setattr(tasks.workers, "take", Mock(side_effect=DeviceError("its set-up began")))
    about = {"calls": False, "texts": False}
    task = tasks.BridgedInstance("Any", 30) if suite == "android_world" else VenusEpisode("Any", 30, about)
    own, device = Own(served), served.open(still=0)
    for attempt in (lambda: device.reset(30, erase=task.erases), lambda: task.set_up(device)):
        with pytest.raises(ConfigError, match="not been given up"):
            attempt()
    own.storage.write(ERASABLE, b"")
    with pytest.raises(DeviceError, match="its set-up began"):
        task.set_up(device)
