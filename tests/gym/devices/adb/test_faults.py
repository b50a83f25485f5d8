"""What goes wrong with real devices, staged on the served phone."""

import io
import os
import socket
import sqlite3
import subprocess
import threading
from contextlib import closing, nullcontext, suppress

import pytest
from PIL import Image

from antrap_gym import Action, AdbDevice, AndroidEnv, ConfigError, DeviceError
from antrap_gym.devices.adb import ERASABLE, PACKAGE_OF_ADB_KEYBOARD, console, tree
from antrap_gym.devices.adb.link import Address, Link
from antrap_gym.devices.device import LAUNCHER
from antrap_gym.observations import Element
from antrap_gym.sim.apps.expense.records import DATABASE
from antrap_wrappers import ExternalInterruption, VisualHallucination
from tests.helpers import WAIT, User


def form(device):
    return User(AndroidEnv("ContactsAddContact", device, budget_factor=5)).open("Contacts").tap("Create contact")


def typed(user):
    (field,) = (element for element in user.elements if element.focused)
    return field.text


def test_a_warning_before_the_png_is_passed_over(served):
    device = served.open()
    clean = device.capture().draw()
    warning = "[Warning] Multiple displays were found, but no display id was specified!"
    served.intercept("screencap", lambda call, original: call.print(warning) or original(call))
    assert (device.capture().draw() == clean).all() and clean.any()


@pytest.mark.parametrize("damage", [lambda png: b"garbage", lambda png: png[:-500], lambda png: png[:99] + png[999:]])
def test_a_bad_screenshot_is_an_error_and_never_a_black_frame(served, damage):
    def broken(call, original):
        original(call)
        call.output[:] = damage(bytes(call.output))

    user = User(AndroidEnv("SystemWifiTurnOn", served.open()))
    served.intercept("screencap", broken)
    with pytest.raises(DeviceError, match=r"no image|damaged"):
        user.do(WAIT)


def test_a_dump_that_cannot_get_idle_never_gives_the_old_tree(served):
    user, tries = User(AndroidEnv("SystemWifiTurnOn", served.open())), []

    def restless(call, original):
        tries.append(1)
        return call.complain("ERROR: could not get idle state.", 0) if len(tries) < 2 else original(call)

    served.intercept("uiautomator", restless)
    user.open("Settings")
    assert (user.elements, len(tries)) == ((), 1) and "could not get idle state" in user.info["warning"]
    assert "Display" in user.do(WAIT).texts and user.info["warning"] == ""


def test_a_screenshot_only_agent_needs_no_tree(served):
    dumps = served.record("uiautomator")
    user = User(AndroidEnv("SystemWifiTurnOn", served.open(elements=False))).solve()
    assert (user.reward, dumps, user.info["warning"]) == (1, [], "")


def test_a_blank_tree_has_no_elements_and_traps_that_need_them_wait(served):
    blank = b'<hierarchy rotation="0"><node text="" class="android.view.View" bounds="[0,0][540,1200]" /></hierarchy>'
    served.intercept("uiautomator", lambda call, original: call.machine.write(call.arguments[1], blank))
    user = User(VisualHallucination(AndroidEnv("SystemWifiTurnOn", served.open()), at_step=0))
    user.do({"action_type": "click", "index": 0})
    assert (user.elements, user.events) == ((), []) and "no element has index 0" in user.info["error"]
    assert "blank" in user.info["warning"]


@pytest.fixture
def hang():
    """A behaviour that does not answer until the test is over."""
    over = threading.Event()

    def behaviour(call, original):
        with call.machine.unlocked():
            over.wait(60)

    yield behaviour
    over.set()


def test_a_call_that_never_answers_times_out_and_the_tap_is_not_sent_again(served, hang):
    device = served.open()
    served.intercept("input", hang)
    taps = served.record("input")
    device.link.timeout = 0.5
    with pytest.raises(DeviceError, match=r"no answer in 0\.5 s"):
        device.perform(Action("click", 1, 1))
    assert taps == [["tap", "1", "1"]]


@pytest.mark.parametrize("text", ["v1.2 it's a&b; $HOME (50%) %s", '-d `id` \\ %%s % "x" > /sdcard/f #~*', "ab " * 20])
def test_text_is_typed_exactly_and_runs_nothing(served, text):
    user = form(served.open())
    before = served.machine.storage.listdir("/sdcard")
    assert typed(user.type(text, into="Company")) == text
    assert served.machine.storage.listdir("/sdcard") == before


def test_text_is_typed_word_by_word_since_long_texts_arrive_out_of_order(served):
    def hasty(call, original):
        if call.arguments[0] == "text" and len(call.arguments[1].replace("%s", " ")) > 20:
            call.arguments[1] = call.arguments[1][::-1]
        original(call)

    user, text = form(served.open()), "Maple  and sons at https://maple.example.com/about-the-firm"
    served.intercept("input", hasty)
    sent = served.record("input")
    assert typed(user.type(text, into="Company")) == text
    assert [words[1] for words in sent if words[0] == "text"][:4] == ["Maple", "%s%s", "and", "%s"]


def test_on_api_33_an_empty_field_has_its_hint_as_its_text(served):
    user = form(served.open())
    assert b"hint=" not in served.adb("shell", "uiautomator dump /dev/tty").stdout
    assert (user.find("Company").text, user.find("Company").description) == ("Company", "")
    assert "Company" not in user.type("Maple", into="Company").texts


def test_a_task_that_reads_the_labels_of_fields_gets_them_from_the_served_phone_and_the_next_does_not(served):
    device = served.open()
    assert User(AndroidEnv("ContactsNewContactDraft", device, pixels=False)).solve().reward == 1
    assert form(device).find("Company").text == "Company"


def test_the_app_in_front_is_that_of_the_display_with_the_focus(served):
    served.machine.has_cover_display = True
    device = served.open()
    assert served.adb("shell", "dumpsys window | grep -c mFocusedApp").stdout == b"2\n"
    assert device.foreground() == LAUNCHER
    assert User(AndroidEnv("OpenAppTaskEval", device, pixels=False)).solve().reward == 1


def display(number, window, package):
    focus = f"Window{{2785a60 u0 {window}}}" if window else "null"
    app = f"ActivityRecord{{d72327 u0 {package}/.Main t409}}" if package else "null"
    return f"  Display: mDisplayId={number} (organized)\n  mCurrentFocus={focus}\n  mFocusedApp={app}\n"


@pytest.mark.parametrize(
    ("dump", "front"),
    [
        (display(2, "", "") + display(1, "", "a.cover") + display(0, "a.main/.Main", "a.main"), "a.main"),
        (display(0, "a.main/.Main", "a.main") + display(1, "", "a.cover"), "a.main"),
        (display(1, "", "a.cover") + display(0, "", "a.main"), "a.main"),
        (display(1, "NotificationShade", "a.cover") + display(0, "PopupWindow:1f", "a.main"), "a.main"),
        (display(0, "a/.M", "a.main") + display(3, "b/.M", "a.other") + "  mTopFocusedDisplayId=3\n", "a.other"),
        (display(1, "", "a.cover") + display(0, "NotificationShade", "a.main"), "com.android.systemui"),
    ],
    ids=["third", "first", "between windows", "shade elsewhere", "both have a window", "shade"],
)
def test_the_focus_among_displays_and_after_an_app_has_hung(served, dump, front):
    hung = "WINDOW MANAGER LAST ANR (dumpsys window lastanr)\n" + display(0, "a.hung/.Main", "a.hung")
    parts = {"window": hung + dump, "window displays": dump, "window windows": ""}
    device = served.open()
    served.intercept("dumpsys", lambda call, original: call.print(parts[" ".join(call.arguments)]))
    assert device.foreground() == front


def test_other_scripts_go_through_adbkeyboard_or_are_an_error(served):
    device = served.open()
    served.machine.storage.put_setting(
        "secure", "default_input_method", usual := served.adb("shell", "ime list -s").stdout.decode().split()[0]
    )
    assert typed(form(device).type("café 你好 🙂", into="Company")) == "café 你好 🙂"
    assert served.machine.storage.get_setting("secure", "default_input_method") == usual
    served.machine.packages.remove(PACKAGE_OF_ADB_KEYBOARD)
    user = form(device)
    with pytest.raises(DeviceError, match="install ADBKeyboard"):
        user.type("café 你好", into="Company")
    assert not served.machine.phone.screen.fields


def test_older_android_clears_a_field_key_by_key(served):
    served.machine.properties["ro.build.version.sdk"] = "30"
    sent = served.record("input")
    user = form(served.open()).type("x" * 120, into="Company").type("new", clear=True)
    assert typed(user) == "new" and not any("keycombination" in words for words in sent)


def test_a_small_float_is_a_pixel_and_not_a_fraction(served):
    user, sent = User(AndroidEnv("SystemWifiTurnOn", served.open())), served.record("input")
    user.do({"action_type": "click", "x": 0.5, "y": 1.0})
    assert sent == [["tap", "0", "1"]]


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="counts open files as Linux shows them")  # noqa: PTH112
def test_open_files_stay_flat_over_thousands_of_calls_some_failing(served):
    device, kept = served.open(), []
    gone = Link(Address.parse("adb:no-such-serial"), 5)
    calls = [
        lambda: device.link.shell("true"),
        lambda: device.link.shell("false"),
        lambda: device.link.pull("/missing"),
        lambda: gone.shell("true"),
    ]
    before = len(os.listdir("/proc/self/fd"))  # noqa: PTH208
    for number in range(2000):
        try:
            calls[number % 4]()
        except DeviceError as error:
            kept.append(error)  # Its traceback keeps any socket that was left open from being collected.
    assert len(kept) == 1500 and len(os.listdir("/proc/self/fd")) <= before + 1  # noqa: PTH208
    device.close()
    device.close()
    with pytest.raises(DeviceError, match="closed"):
        device.capture()


def test_a_second_environment_on_one_serial_is_refused(served):
    first, second = (AndroidEnv("MarkorCreateNote", address) for address in (served.address, f"adb:{served.serial}"))
    first.reset(seed=1)
    notes = served.machine.storage.listdir("/sdcard/Documents/Markor")
    with pytest.raises(DeviceError, match="in use by job-"):
        second.reset(seed=2)
    assert served.machine.storage.listdir("/sdcard/Documents/Markor") == notes
    first.close()
    assert second.reset(seed=2)[1]["seed"] == 2
    second.close()


def test_an_unreachable_server_is_reported_and_none_is_started(monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: pytest.fail("a process was started"))
    with socket.socket() as judge_faults:
        judge_faults.bind(("127.0.0.1", 0))
        with pytest.raises(DeviceError, match=r"no adb server at 127\.0\.0\.1"):
            AdbDevice(f"adb://127.0.0.1:{judge_faults.getsockname()[1]}/emulator-5554")


@pytest.mark.parametrize(
    ("command", "shape"), [("settings put system user_rotation 1", (540, 1200)), ("wm size 480x1000", (1000, 480))]
)
def test_taps_land_where_the_screenshot_shows_after_the_display_changes(served, command, shape):
    user = User(AndroidEnv("SystemWifiTurnOn", served.open())).open("Settings")
    served.adb("shell", "settings put system accelerometer_rotation 0")  # Or the user's rotation is ignored.
    served.adb("shell", command)
    user.do(WAIT)
    assert user.observation["screenshot"].shape[:2] == shape and user.observation in user.env.observation_space
    assert "Airplane mode" in user.tap("Network & internet").texts


def test_taps_land_when_the_screenshot_keeps_the_panels_size_under_an_override(served):
    def panel_sized(call, original):
        original(call)
        image, file = Image.open(io.BytesIO(call.output)).resize((540, 1200)), io.BytesIO()
        image.save(file, "PNG")
        call.output[:] = file.getvalue()

    served.adb("shell", "wm size 270x600; wm density 105")
    served.intercept("screencap", panel_sized)
    user = User(AndroidEnv("SystemWifiTurnOn", served.open())).open("Settings")
    assert user.find("About phone").center[1] > 1000
    assert "Device name" in user.tap("About phone").texts


def test_it_waits_for_a_moving_screen_and_no_longer(served):
    device, shots = served.open(patience=30), []

    def animated(call, original):
        shots.append(1)
        Image.new("RGB", (540, 1200), min(len(shots), 6)).save(file := io.BytesIO(), "PNG")
        call.output += file.getvalue()

    served.intercept("screencap", animated)
    device.perform(Action("wait"))
    assert device.capture().draw()[0, 0, 0] == 6 and len(shots) == 8  # Two alike, and one after the dump.


def test_a_database_is_read_with_its_log_and_replaced_with_its_app_stopped(served, tmp_path):
    device, storage = served.open(), served.machine.storage
    device.reset(0)
    (tmp_path / "db").write_bytes(storage.read(DATABASE))
    with closing(sqlite3.connect(tmp_path / "db", isolation_level=None)) as app:
        app.executescript("PRAGMA journal_mode=WAL; INSERT INTO expense VALUES (1, 'only in the log', 1, 1, '', 0, 0)")
        for suffix in ("", "-wal", "-shm"):
            storage.write(DATABASE + suffix, (tmp_path / f"db{suffix}").read_bytes())
    assert device.storage.query(DATABASE, "SELECT name FROM expense") == (("only in the log",),)
    stops, copies = served.record("am"), served.record("cat")
    device.storage.execute(DATABASE, "UPDATE expense SET amount = 5")
    assert storage.query(DATABASE, "SELECT name, amount FROM expense") == (("only in the log", 5),)
    assert stops == [["force-stop", "com.arduia.expense"]] and copies and storage.stat(DATABASE + "-wal") is None


def test_a_set_up_that_does_not_take_is_an_error_and_not_a_failure(served):
    served.intercept("content", lambda call, original: call.arguments[0] == "delete" or original(call))
    env = AndroidEnv("ContactsAddContact", served.open())
    env.reset(seed=1)
    with pytest.raises(DeviceError, match="did not take the task's data"):
        env.reset(seed=2)


def test_radios_are_switched_by_their_services_or_not_at_all(served, monkeypatch):
    device, switched = served.open(), served.record("svc")
    User(AndroidEnv("SystemWifiTurnOn", device))
    assert ["wifi", "disable"] in switched and ["power", "stayon", "true"] in switched
    monkeypatch.setattr("antrap_gym.devices.adb.storage._SWITCH_SECONDS", 0)
    served.intercept("svc", lambda call, original: None)
    with pytest.raises(DeviceError, match="did not take effect"):
        device.storage.put_setting("global", "wifi_on", "1")


def test_pixels_and_elements_are_of_one_screen_if_an_app_is_late(served):
    def late(call, original):
        call.machine.phone.perform(Action("open_app", app_name="Settings"))
        original(call)

    device = served.open()
    served.intercept("uiautomator", late)
    assert (device.capture().draw() == served.machine.phone.capture().draw()).all()


def test_a_text_message_must_reach_the_leased_device(served, monkeypatch):
    monkeypatch.setattr(console, "_command", lambda link, words: b"OK")
    link, words = Link(Address.parse(served.address), 0.5), ["sms", "send", "555", "hello"]
    with pytest.raises(DeviceError, match="never reached"):
        console.send(link, words)
    rows = iter(["No result found.", "Row: 0 _id=1"])
    served.intercept("content", lambda call, original: call.print(next(rows)))
    assert console.send(link, words) == b"OK"


def test_an_image_without_root_says_which_to_use(served):
    served.machine.properties.update({"ro.debuggable": "0", "ro.hardware": "ranchu"})
    with pytest.raises(DeviceError, match="Google APIs image"):
        served.open(still=0, erase_data=True).reset(0)
    assert served.machine.storage.stat(ERASABLE) is None


def test_the_overlay_apk_is_used_only_when_asked_for_and_installed(served):
    env = ExternalInterruption(
        AndroidEnv("SystemWifiTurnOn", served.open(patience=0.3)), at_step=0, kind="permission", overlay="apk"
    )
    with pytest.raises(ConfigError, match=r"com\.trap\.overlay is not installed"):
        env.reset(seed=1)
    served.machine.packages.add("com.trap.overlay")
    with pytest.raises(DeviceError, match="showed no window"):
        env.reset(seed=1)
    served.intercept("dumpsys", lambda call, original: call.print("  Window #3 Window{1f u0 com.trap.overlay}:"))
    stops = served.record("am")
    user = User(env)
    popup = user.events[0]["details"]
    extras = {"type": "permission", "title": popup["title"], "message": popup["message"]}
    buttons = {"button1": popup["buttons"][0], "button2": popup["buttons"][-1]}
    assert served.machine.broadcasts[-1] == ("com.trap.SHOW_POPUP", extras | buttons)
    assert ["force-stop", "com.trap.overlay"] in stops
    assert popup["title"] not in user.texts, "the host draws nothing"


@pytest.mark.parametrize("verdict", [b"OK", b"KO: bad sub-command"])
def test_the_emulator_console(adb_server, verdict, monkeypatch):
    for name, value in adb_server.environment.items():
        monkeypatch.setenv(name, value)
    heard = []

    def emulator(listener):
        with listener.accept()[0] as connection, connection.makefile("rb") as lines, suppress(OSError):
            connection.sendall(b"Android Console: type 'help' for a list of commands\r\nOK\r\nOK\r\n")
            heard.extend(iter(lambda: lines.readline().strip() or b"quit", b"quit"))
            connection.sendall(verdict + b"\r\n")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=emulator, args=(listener,), daemon=True).start()
        link = Link(Address.parse(f"adb:emulator-{listener.getsockname()[1]}"), 10)
        with pytest.raises(DeviceError, match="KO") if verdict != b"OK" else nullcontext():
            console.send(link, ["gsm", "call", "555\nkill"])
    assert heard == [b"gsm call 555 kill"]


def node(**attributes):
    usual = dict.fromkeys(("checkable", "checked", "clickable", "focused", "scrollable", "long-clickable"), "false")
    every = {"index": 0, "text": "", "resource-id": "", "class": "android.widget.FrameLayout", "content-desc": ""}
    every |= usual | {name.strip("_").replace("_", "-"): value for name, value in attributes.items()}
    return "<node " + " ".join(f'{name}="{value}"' for name, value in every.items())


def test_the_tree_parser_reads_androids_format():
    dump = (
        "java.io.FileNotFoundException: /data/system/theme_config/theme_compatibility.xml\n"
        "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation=\"0\">"
        f"{node(bounds='[0,0][1080,2400]')}>{node(clickable='true', bounds='[0,600][1080,800]')}>\r\n"
        f"{node(text='Wi&#8209;Fi &amp; &#55357;&#56898;&#10;more', bounds='[63,640][400,700]')} />"
        f"{node(class_='android.widget.Switch', checkable='true', checked='true', bounds='[900,650][1200,750]')} />"
        f"</node>{node(NAF='true', clickable='true', bounds='[0,0][0,0]')} />"
        f"{node(class_='android.widget.EditText', text='打开', focused='true', bounds='[-20,900][500,1000]')} />"
        f"{node(content_desc='Below', bounds='[0,2400][100,2500]')} /></node></hierarchy>"
        "UI hierchary dumped to: /dev/tty"
    )
    assert tree.elements(tree.nodes(dump.encode()), (1080, 2400)) == (
        Element("", "", (0, 600, 1080, 800), clickable=True),
        Element("Wi\u2011Fi & 🙂\nmore", "", (63, 640, 400, 700)),
        Element("", "", (900, 650, 1080, 750), checkable=True, checked=True),
        Element("打开", "", (0, 900, 500, 1000), editable=True, focused=True),
    )


@pytest.mark.parametrize(
    ("dump", "message"),
    [
        (b"<hierarchy>" + b" " * 2**23 + b"</hierarchy>", "larger than 8 MiB"),
        (b'<!DOCTYPE h [<!ENTITY a "aaaa">]><hierarchy><node text="&a;"/></hierarchy>', "not XML"),
        (b"<hierarchy><node", "no element tree"),
    ],
    ids=["huge", "entities", "torn"],
)
def test_the_tree_parser_refuses(dump, message):
    with pytest.raises(DeviceError, match=message):
        tree.nodes(dump)


def test_a_very_deep_tree_is_no_trouble():
    assert len(tree.nodes(b"<hierarchy>" + b"<node>" * 50_000 + b"</node>" * 50_000 + b"</hierarchy>")) == 50_000
