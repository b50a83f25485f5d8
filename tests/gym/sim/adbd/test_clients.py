"""What popular adb clients send, against the served phone and against an episode's endpoint."""

import re
from contextlib import ExitStack

import adbutils
import numpy as np
import pytest

from antrap_gym.catalog.installed import APPS
from antrap_gym.devices.adb import ADB_KEYBOARD
from antrap_gym.sim.adbd.host import SERIAL, HostServer
from antrap_gym.sim.adbd.machine import STOCK_KEYBOARD, Machine
from antrap_gym.sim.phone.phone import Phone

YADB = "app_process -Djava.class.path=/data/local/tmp/yadb /data/local/tmp com.ysbing.yadb.Main"
KEYBOARD = "settings get secure default_input_method"


@pytest.fixture
def machine():
    return Machine(Phone(APPS, (540, 1200), 2.625 / 2))


@pytest.fixture
def device(machine):
    with ExitStack() as stack:
        yield adbutils.AdbClient("127.0.0.1", stack.enter_context(HostServer(machine)).port).device(SERIAL)


@pytest.mark.parametrize(
    ("command", "pattern"),
    [
        ("dumpsys SurfaceFlinger --display-id", r"Display \d+ "),
        ("dumpsys display", r"(?s)orientation=0.*mScreenState=ON"),
        ("dumpsys power", "mHoldingDisplaySuspendBlocker=true"),
        (
            "cmd package query-activities -a android.intent.action.MAIN -c android.intent.category.LAUNCHER"
            " | grep -c packageName=",
            "^21$",
        ),
        ("am start -a android.intent.action.VIEW -d https://example.com; dumpsys window", "mCurrentFocus.*chrome"),
        (
            "content insert --uri content://settings/system --bind name:s:user_rotation --bind value:i:1;"
            " settings get system user_rotation",
            "^1$",
        ),
        (KEYBOARD, f"^{STOCK_KEYBOARD}$"),
        (
            f"ime set {ADB_KEYBOARD} >/dev/null; ime disable {ADB_KEYBOARD} >/dev/null; {KEYBOARD}",
            f"^{STOCK_KEYBOARD}$",
        ),
        ("pm list packages -3 | grep -cE ':(android|com.android.systemui|net.gsantner.markor)$'", "^1$"),
        ("pm list packages -s", "package:android"),
    ],
)
def test_a_command_prints_what_its_clients_look_for(device, command, pattern):
    assert re.search(pattern, device.shell(command))


@pytest.mark.parametrize(
    ("command", "held"),
    [
        (f"{YADB} -keyboard soup", "abcsoup"),
        (f"{YADB} -keyboardClear", ""),
        ("am broadcast -a ADB_INPUT_CODE --ei code 67", "ab"),
        ("am broadcast -a ADB_INPUT_CHARS --eia chars 233,33", "abcé!"),
        ("input -d 0 keyevent 67 29", "aba"),
    ],
)
def test_each_way_of_typing_reaches_the_field(device, machine, command, held):
    device.shell(f"am start -a android.intent.action.INSERT -t vnd.android.cursor.dir/contact; ime set {ADB_KEYBOARD}")
    device.click(*next(element for element in machine.phone.capture().elements if element.editable).center)
    device.send_keys("abc")
    assert device.shell2(command).returncode == 0
    assert next(element for element in machine.phone.capture().elements if element.focused).text == held
    assert 'resource-id="com.google.android.contacts:id/first_name"' in device.dump_hierarchy()


@pytest.mark.parametrize(
    "command",
    [
        *("input pinch 1 2", "input keyevent 9999", "input keyevent FLY", "input keyevent TAB", "input text a b"),
        *("input keycombination 113 54", "input -d 2 tap 1 1", "screencap -p -d 7", "ime switch", "dumpsys wifi"),
        *("am broadcast -a com.example.PING", "am broadcast -a ADB_INPUT_TEXT --es msg a", "pm list packages -x"),
        *("app_process / com.android.uiautomator.Main", "content call --uri content://sms", "pm install a.apk"),
    ],
)
def test_nothing_unknown_succeeds_silently(device, command):
    assert device.shell(f"{command} 2>&1 >/dev/null")


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # adbutils leaves the socket of `framebuffer` open.
def test_adbutils_screen_calls_work(device, machine):
    frame = machine.phone.capture().draw()
    for image in (device.screenshot(error_ok=False), device.screenshot(0, error_ok=False), device.framebuffer()):
        assert np.array_equal(np.asarray(image.convert("RGB")), frame)
    assert (device.window_size(), device.rotation(), device.is_screen_on()) == ((540, 1200), 0, True)
    assert (device.get_state(), device.battery().level, device.prop.model) == ("device", 100, "AnTrap_phone")
    device.app_start("net.gsantner.markor")
    assert device.app_current().package == "net.gsantner.markor"
    assert device.app_info("net.gsantner.markor").version_name == "1.0"
    device.swipe(0.5, 0.001, 0.5, 0.5)
    assert machine.foreground == "com.android.systemui"
    device.keyevent("HOME")
    device.open_browser("example.com")
    assert device.app_current().package == "com.android.chrome"
