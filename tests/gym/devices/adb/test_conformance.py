"""One suite for both devices, and every task and trap through adb."""

import numpy as np
import pytest

from antrap_gym import Action, AdbDevice, AndroidEnv, Device, DeviceError
from antrap_gym.catalog.installed import APPS
from antrap_gym.devices.device import LAUNCHER
from antrap_gym.env.taxonomy import wrapper_class
from antrap_gym.sim.apps.contacts import records as contacts
from antrap_gym.sim.apps.contacts.provider import RAW_CONTACTS
from antrap_gym.sim.apps.expense.records import DATABASE
from antrap_gym.sim.phone.phone import Phone
from tests.helpers import BACK, DONE, HOME, TRAPS, WAIT, User, some_tasks

AWKWARD = 'it\'s a&b; $HOME (50%) "q" \\n *'


def twin():
    return Phone(APPS, (540, 1200), 1.3125)


@pytest.fixture(params=["phone", "adb"])
def device(request, serve):
    opened = twin() if request.param == "phone" else serve().open()
    opened.reset(0)
    return opened


def test_apps_open_by_everyday_names(device):
    assert isinstance(device, Device) and sorted(device.app_names()) == sorted(app.name for app in APPS)
    assert [device.find_app(name) for name in ("the pro  EXPENSE app", "net.gsantner.markor", "Gmail", "com")] == [
        *("com.arduia.expense", "net.gsantner.markor", None, None)
    ]
    assert device.foreground() == LAUNCHER
    device.perform(Action("open_app", app_name="contacts"))
    assert device.foreground() == "com.google.android.contacts"
    device.perform(Action("swipe", 200, 2, 200, 600))
    assert device.foreground() == "com.android.systemui"


def test_reset_closes_apps(device):
    user = User(AndroidEnv("ContactsAddContact", device)).open("Contacts").tap("Create contact")
    assert "Search contacts" in User(user.env).open("Contacts").texts


def test_files(device):
    storage, path = device.storage, f"/sdcard/new folder/{AWKWARD}é.bin"
    data = bytes(range(256)) * 1000
    storage.write(path, data, modified=1_600_000_000)
    assert storage.read(path) == data and storage.stat(path) == (f"{AWKWARD}é.bin", False, len(data), 1_600_000_000)
    storage.write("/sdcard/new folder/empty", b"")
    assert storage.stat("/sdcard/new folder/empty").modified == 1_697_384_040
    storage.move("/sdcard/new folder", "/sdcard/a/b")
    storage.mkdir("/sdcard/a/b/sub")
    assert [entry[:2] for entry in storage.listdir("/storage/emulated/0/a/b")] == [
        *(("empty", False), (f"{AWKWARD}é.bin", False), ("sub", True))
    ]
    for fails in (lambda: storage.read(path), lambda: storage.move("/sdcard/a/b/empty", "/sdcard/a/b/sub")):
        with pytest.raises(DeviceError):
            fails()
    storage.remove("/sdcard/a")
    storage.remove("/sdcard/a")
    assert storage.stat("/sdcard/a") is None and not storage.listdir("/sdcard/a")


def test_databases(device):
    insert = "INSERT INTO expense VALUES (?, ?, 1, 1, ?, 0, 0)"
    device.storage.execute(DATABASE, insert, [(1, AWKWARD, None), (2, "你好\n", "")])
    with pytest.raises(DeviceError, match="UNIQUE"):
        device.storage.execute(DATABASE, insert, [(3, "", ""), (3, "", "")])
    rows = device.storage.query(DATABASE, "SELECT name, note FROM expense WHERE amount = ?", [1])
    assert rows == ((AWKWARD, None), ("你好\n", ""))
    with pytest.raises(DeviceError):
        device.storage.query("/data/data/com.arduia.expense/databases/other.db", "SELECT 1")


def test_settings(device):
    assert device.storage.get_setting("secure", "unheard_of") is None
    for namespace, key, value in (("global", "device_name", AWKWARD), ("global", "wifi_on", "0")):
        device.storage.put_setting(namespace, key, value)
        assert device.storage.get_setting(namespace, key) == value
        assert device.storage.cached(lambda storage, where=(namespace, key): storage.get_setting(*where)) == value


def test_content_providers(device):
    people = [contacts.Contact("A, b=c", AWKWARD, "1", company="x:y\\z"), contacts.Contact("Zoë", "", starred=True)]
    contacts.plant(device.storage, people)
    first, second = contacts.load(device.storage)
    assert (first.essence, second.essence) == tuple(person.essence for person in people)
    contacts.star(device.storage, first.id, True)
    contacts.delete(device.storage, [second.id])
    assert [contact.starred for contact in contacts.load(device.storage)] == [True]
    for uri, columns in (("content://nothing/here", ["_id"]), (RAW_CONTACTS, ["no_such_column"])):
        with pytest.raises(DeviceError):
            device.storage.content_query(uri, columns)


def test_every_kind_of_action_gives_the_same_screens_on_both(served):
    def play(device):
        user = (
            User(AndroidEnv("ExpenseDeleteMultiple", device, budget_factor=5), seed=0).open("Pro Expense").tap("More")
        )
        user.hold(user.texts[4]).do({"action_type": "scroll", "direction": "down"}).swipe(200, 400, 210, 700).do(BACK)
        if isinstance(device, AdbDevice):
            device.ask_for_hints()
        user.tap("Add expense").type("Tea\ntime", into="Name").key("DEL").type("9", into="Amount")
        user.type("café", into="Name", clear=True).do({"action_type": "keyboard_enter"}, WAIT)
        return user.tap("Food", kind="double_tap").key("APP_SWITCH").do(HOME).observations

    for direct, remote in zip(play(twin()), play(served.open()), strict=True):
        assert direct["elements"] == remote["elements"]
        assert np.array_equal(direct["screenshot"], remote["screenshot"])


@pytest.mark.slow
@pytest.mark.parametrize("share", range(6))
def test_tasks_are_solved_through_adb_and_judged_through_its_storage(served, share):
    """One device serves several tasks in turn, as an emulator does."""
    env = AndroidEnv(device=served.open(), pixels=False)
    for task in some_tasks(18, "adb")[share::6]:
        assert User(env, task=task).do(DONE).reward == 0
        assert User(env, task=task).solve().reward == 1, task


@pytest.mark.parametrize("trap", TRAPS)
def test_every_trap_fires_as_on_the_built_in_phone(served, trap):
    direct, remote = (
        User(wrapper_class(trap)(AndroidEnv("MarkorDeleteNote", device), at_step=2, **options), seed=0).solve()
        for device, options in ((twin(), {"ensure_solvable": False}), (served.open(), {}))
    )
    assert [(event["trap"], event["certified"]) for event in remote.events] == [(trap, False)]
    assert remote.reward == 1 and remote.digest() == direct.digest()


def test_at_full_size_by_address(serve):
    served = serve(size=(1080, 2400))
    env = AndroidEnv("SystemWifiTurnOn", f"adb:{served.serial}")
    user = User(env).open("Settings").tap("Network & internet", "Internet", "Wi-Fi").do(DONE)
    env.close()
    assert user.reward == 1 and user.observation in env.observation_space
