import sqlite3
from contextlib import closing

import pytest

from antrap_gym import DeviceError
from antrap_gym.sim.phone.storage import MemoryStorage
from tests.helpers import User


def test_files_and_folders():
    storage = MemoryStorage()
    storage.write("/sdcard/a/b/c.txt", b"hi", modified=5)
    storage.write("/sdcard/ab", b"")
    storage.move("/storage/emulated/0/a", "/sdcard/z")
    assert [entry.name for entry in storage.listdir("/sdcard")] == ["ab", "z"]
    assert storage.stat("/sdcard/z/b/../b/c.txt") == ("c.txt", False, 2, 5)
    storage.remove("/sdcard/z")
    assert storage.stat("/sdcard/z/b/c.txt") is None


@pytest.mark.parametrize(
    "call",
    [
        lambda storage: storage.read("/missing"),
        lambda storage: storage.read("/folder"),
        lambda storage: storage.write("/folder", b""),
        lambda storage: storage.write("/folder/file/deeper", b""),
        lambda storage: storage.move("/folder", "/folder/inside"),
        lambda storage: storage.query("/folder/file", "SELECT * FROM t"),
        lambda storage: storage.content_query("content://nothing", ["_id"]),
    ],
)
def test_a_failure_is_a_device_error(call):
    storage = MemoryStorage()
    storage.write("/folder/file", b"no database")
    with pytest.raises(DeviceError):
        call(storage)


def test_sql_cannot_reach_the_hosts_files(tmp_path):
    storage = MemoryStorage()
    storage.execute("/db", "CREATE TABLE t (x)")
    for sql in (f"ATTACH '{tmp_path}/a.db' AS a", f"VACUUM INTO '{tmp_path}/b.db'"):
        with pytest.raises(DeviceError):
            storage.execute("/db", sql)
    assert not list(tmp_path.iterdir())


def test_a_failed_transaction_changes_nothing_and_a_fork_is_independent():
    storage = MemoryStorage()
    storage.execute("/db", "CREATE TABLE t (x UNIQUE)")
    twin = storage.fork()
    twin.execute("/db", "INSERT INTO t VALUES (?)", [(1,)])
    twin.put_setting("global", "k", "v")
    with pytest.raises(DeviceError):
        storage.execute("/db", "INSERT INTO t VALUES (?)", [(2,), (2,)])
    assert (storage.query("/db", "SELECT x FROM t"), twin.query("/db", "SELECT x FROM t")) == ((), ((1,),))
    assert storage.get_setting("global", "k") is None


def test_an_expense_lies_in_the_real_apps_database(tmp_path):
    user = User("ExpenseAddSingle").open("Pro Expense").tap("Add expense")
    user.type("Tea", into="Name").type("4.35", into="Amount").tap("Food", "Save")
    (tmp_path / "db").write_bytes(user.storage.read("/data/data/com.arduia.expense/databases/accounting.db"))
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        sql = "SELECT amount, category, note, created_date, modified_date FROM expense WHERE name = 'Tea'"
        assert database.execute(sql).fetchall() == [(435, 3, "", 1697384040000, 1697384040000)]


def test_a_contact_is_served_by_androids_provider():
    user = User("ContactsAddContact").open("Contacts").tap("Create contact")
    user.type("Al", into="First name").type("Bo", into="Last name").type("555 0100", into="Phone").tap("Save")
    assert ("Al Bo", "555 0100") in user.storage.content_query("content://contacts/phones/", ["display_name", "number"])


def test_airplane_mode_suspends_the_radios_and_restores_them():
    user = User("TurnOffWifiAndTurnOnBluetooth").open("Settings").tap("Network & internet")

    def radios():
        return [user.storage.get_setting("global", key) for key in ("airplane_mode_on", "wifi_on", "bluetooth_on")]

    assert user.tap("Airplane mode") and radios() == ["1", "3", "0"]
    assert user.tap("Airplane mode") and radios() == ["0", "1", "0"]
