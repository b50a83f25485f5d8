import re

import pytest

from antrap_gym.catalog.suites import find_task
from antrap_gym.sim.apps.settings.records import Value
from antrap_gym.sim.apps.settings.skills import STORE as SETTINGS
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Change
from tests.bridged import agrees, follow, installed


def settings_plan(name, goal, storage):
    values = {"Off": "0", "On": "1", "Min": "1", "Max": "255"}
    keys = {"Wifi": "wifi_on", "Bluetooth": "bluetooth_on", "Brightness": "screen_brightness"}
    asked = zip(re.findall("|".join(keys), name), re.findall("|".join(values), name), strict=True)
    wanted, stored = {keys[key]: values[value] for key, value in asked}, SETTINGS.load(storage)
    return Instance(goal, Change(SETTINGS, stored, [Value(key, wanted.get(key, value)) for key, value in stored]))


@installed
@pytest.mark.parametrize(
    "name",
    [
        "SystemBluetoothTurnOff",
        "SystemBluetoothTurnOffVerify",
        "SystemBluetoothTurnOn",
        "SystemBluetoothTurnOnVerify",
        "SystemBrightnessMax",
        "SystemBrightnessMaxVerify",
        "SystemBrightnessMin",
        "SystemBrightnessMinVerify",
        "SystemWifiTurnOff",
        "SystemWifiTurnOffVerify",
        "SystemWifiTurnOn",
        "SystemWifiTurnOnVerify",
        "TurnOffWifiAndTurnOnBluetooth",
    ],
)
def test_its_evaluator_agrees(served, name):
    agrees(
        served,
        name,
        lambda user: follow(user, served, settings_plan(name, user.observation["goal"], served.machine.storage)),
    )


@installed
def test_wifi_and_an_app(served):
    def play(user):
        follow(user, served, settings_plan("WifiOn", goal := user.observation["goal"], served.machine.storage))
        user.open(*re.findall(r"open the (\w+) app", goal))

    task = find_task("android_world/TurnOnWifiAndOpenApp")
    agrees(
        served, "TurnOnWifiAndOpenApp", play, [s for s in range(30, 40) if "dialer" not in task.instance(s).goal][:3]
    )
