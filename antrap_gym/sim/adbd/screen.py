"""Screen and input commands: `input`, `screencap`, `uiautomator`, `wm` and `ime`."""

import io
import math
import re
import struct
from functools import partial
from xml.sax.saxutils import escape

from PIL import Image, ImageDraw

from antrap_gym.actions import Action, on_screen
from antrap_gym.devices.adb import ADB_KEYBOARD, HINTS, PACKAGE_OF_ADB_KEYBOARD
from antrap_gym.observations import Element
from antrap_gym.sim.adbd.machine import CommandCall, CommandError, Machine, command
from antrap_gym.sim.phone import clipboard

STOCK_KEYBOARD = "com.google.android.inputmethod.latin/com.android.inputmethod.latin.LatinIME"
_LONG_PRESS_MS = 400
_SOURCES = ("touchscreen", "keyboard", "touchpad", "mouse", "dpad", "stylus")
_KEY_NUMBERS = {
    **{7 + digit: str(digit) for digit in range(10)},
    **{29 + number: chr(ord("A") + number) for number in range(26)},
    3: "HOME",
    4: "BACK",
    5: "CALL",
    6: "ENDCALL",
    21: "DPAD_LEFT",
    22: "DPAD_RIGHT",
    55: "COMMA",
    56: "PERIOD",
    62: "SPACE",
    66: "ENTER",
    67: "DEL",
    69: "MINUS",
    112: "FORWARD_DEL",
    113: "CTRL_LEFT",
    114: "CTRL_RIGHT",
    122: "MOVE_HOME",
    123: "MOVE_END",
    187: "APP_SWITCH",
    277: "CUT",
    278: "COPY",
    279: "PASTE",
}
_WITH_CTRL = {"KEYCODE_X": clipboard.CUT, "KEYCODE_C": clipboard.COPY, "KEYCODE_V": clipboard.PASTE}


def _key(word: str) -> str:
    name = _KEY_NUMBERS.get(int(word), "UNKNOWN") if word.isdecimal() else word.removeprefix("KEYCODE_")
    return f"KEYCODE_{name}"


@command("input")
def send_input(call: CommandCall) -> None:
    phone = call.machine.phone
    verb, *rest = call.arguments[1:] if call.arguments[0] in _SOURCES else call.arguments
    if verb == "text":
        if not re.fullmatch(r"[ -~\n\t]*", rest[0]):
            # Android has no key events for other characters, and fails like this.
            reason = "java.lang.NullPointerException: Attempt to get length of null array"
            raise CommandError(f"\nException occurred while executing 'text':\n{reason}", 255)
        phone.perform(Action("input_text", text=rest[0].replace("%s", " ")))
    elif verb == "keyevent":
        for word in rest:
            if not word.startswith("--"):
                phone.perform(Action("key", keycode=_key(word)))
    elif verb == "keycombination":
        match [_key(word) for word in (rest[2:] if rest[:1] == ["-t"] else rest)]:
            case ["KEYCODE_CTRL_LEFT" | "KEYCODE_CTRL_RIGHT", "KEYCODE_A"]:
                phone.select_all()
            case ["KEYCODE_CTRL_LEFT" | "KEYCODE_CTRL_RIGHT", letter] if letter in _WITH_CTRL:
                phone.perform(Action("key", keycode=_WITH_CTRL[letter]))
    elif verb == "tap":
        call.machine.last_touch = point = int(float(rest[0])), int(float(rest[1]))
        phone.perform(Action("click", *point))
    elif verb in ("swipe", "draganddrop"):
        x, y, x2, y2 = (int(float(word)) for word in rest[:4])
        held = math.dist((x, y), (x2, y2)) < 8 * phone.density and int(rest[4] if rest[4:] else 300) >= _LONG_PRESS_MS
        start, call.machine.last_touch = on_screen((x, y), phone.size), (x2, y2)
        phone.perform(Action("long_press", *start) if held else Action("swipe", *start, x2, y2))
    else:
        raise CommandError(f"Unknown command: {verb}", 0)


def _image(machine: Machine) -> Image.Image:
    image = Image.fromarray(machine.phone.capture().draw()).convert("RGBA")
    if machine.storage.get_setting("system", "pointer_location") not in (None, "0"):
        # Android's overlay: a bar of numbers along the top, and a cross through the last touch.
        pen, (x, y) = ImageDraw.Draw(image), machine.last_touch or (0, 0)
        if machine.last_touch:
            pen.line((x, 0, x, image.height), fill="blue")
            pen.line((0, y, image.width, y), fill="blue")
        pen.rectangle((0, 0, image.width, 14), fill="silver")
        pen.text((2, 1), f"P: 0 / {1 if machine.last_touch else 0}    X: {x:.1f}    Y: {y:.1f}", fill="black")
    return image


def _png(machine: Machine) -> bytes:
    # Each touch, and each change of a setting, makes a new scene.
    if machine.screenshot[0] is not (scene := machine.phone.scene):
        _image(machine).save(file := io.BytesIO(), "PNG", compress_level=1)
        machine.screenshot = scene, file.getvalue()
    return machine.screenshot[1]


@command("screencap")
def screencap(call: CommandCall) -> None:
    options, paths = call.options("pd:")
    if "p" in options or (paths and paths[0].endswith(".png")):
        data = _png(call.machine)
    else:
        # Width, height, the pixel format (RGBA_8888) and the colour space (sRGB).
        image = _image(call.machine)
        data = struct.pack("<4I", *image.size, 1, 1) + image.tobytes()
    if paths:
        call.machine.write(paths[0], data)
    else:
        call.output += data


def _widget_class(element: Element) -> str:
    if element.editable or element.scrollable or element.checkable:
        return "EditText" if element.editable else "ScrollView" if element.scrollable else "CompoundButton"
    if element.text:
        return "Button" if element.clickable else "TextView"
    return "ImageButton" if element.description and element.clickable else "FrameLayout"


def _node(index: int, element: Element, package: str, with_hint: bool) -> str:
    """An opening tag, less its last bracket, with the attributes in Android's order.

    An empty field has its hint as its text. Before API 36 nothing tells that from what was typed.
    """
    hint = element.description if element.editable else ""
    attributes: dict[str, object] = {
        "index": index,
        "text": element.text or hint,
        "resource-id": "",
        "class": f"android.widget.{_widget_class(element)}",
        "package": package,
        "content-desc": "" if hint else element.description,
        "checkable": element.checkable,
        "checked": element.checked,
        "clickable": element.clickable,
        "enabled": True,
        "focusable": element.clickable,
        "focused": element.focused,
        "scrollable": element.scrollable,
        "long-clickable": element.editable,
        "password": False,
        "selected": False,
        "bounds": "[{},{}][{},{}]".format(*element.bounds),
        **({"hint": hint} if with_hint else {}),
    }

    def written(value: object) -> str:
        text = str(value).lower() if isinstance(value, bool) else str(value)
        # Android puts a dot for each character that XML cannot hold.
        text = re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", ".", text)
        return escape(text, {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"})

    return "<node " + " ".join(f'{name}="{written(value)}"' for name, value in attributes.items())


@command("uiautomator")
def uiautomator(call: CommandCall) -> None:
    machine, phone = call.machine, call.machine.phone
    verb, *paths = call.options("", ["compressed"])[1]
    if verb != "dump":
        raise CommandError(f"Usage: uiautomator <subcommand> [options]\nunknown subcommand: {verb}")
    elements, package = phone.capture().elements, phone.foreground()
    node = partial(_node, package=package, with_hint=machine.storage.get_setting("global", HINTS) == "1")
    xml = (
        f"<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation=\"{machine.rotation}\">"
        f"{node(0, Element('', '', (0, 0, *phone.size)))}>"
        f"{''.join(node(index, element) + ' />' for index, element in enumerate(elements))}"
        "</node></hierarchy>"
    ).encode()
    path = paths[0] if paths else "/sdcard/window_dump.xml"
    if path in ("/dev/tty", "/dev/stdout"):
        call.output += xml
    else:
        machine.write(path, xml)
    call.print(f"UI hierchary dumped to: {path}")  # Android's own spelling.


@command("wm")
def window_manager(call: CommandCall) -> None:
    machine = call.machine
    match call.arguments:
        case ["size"]:
            call.print("Physical size: {}x{}".format(*machine.physical))
            if machine.override:
                call.print("Override size: {}x{}".format(*machine.override))
        case ["size", "reset"]:
            machine.override = None
        case ["size", size]:
            width, height = map(int, size.split("x"))
            # Android also keeps an override between 200 pixels and twice the panel.
            widest, tallest = (2 * side for side in machine.physical)
            machine.override = min(max(width, 200), widest), min(max(height, 200), tallest)
        case ["density"]:
            call.print(f"Physical density: {160 * machine.physical_density:.0f}")
            if machine.density != machine.physical_density:
                call.print(f"Override density: {160 * machine.density:.0f}")
        case ["density", dpi]:
            machine.density = machine.physical_density if dpi == "reset" else min(max(int(dpi), 72), 640) / 160
        case ["fixed-to-user-rotation"]:
            call.print(machine.fixed_to_user_rotation)
        case ["fixed-to-user-rotation", "enabled" | "disabled" | "default" as mode]:
            machine.fixed_to_user_rotation = mode
        case ["dismiss-keyguard"]:
            pass
        case _:
            raise CommandError(f"Unknown command: {' '.join(call.arguments)}", 255)


@command("ime")
def input_method(call: CommandCall) -> None:
    machine = call.machine
    methods = [STOCK_KEYBOARD, ADB_KEYBOARD] if PACKAGE_OF_ADB_KEYBOARD in machine.packages else [STOCK_KEYBOARD]
    verb, *rest = call.arguments
    if verb == "list":
        call.print(*methods)
    elif rest[0] not in methods:
        raise CommandError(f"Unknown input method {rest[0]} cannot be selected for user #0", 255)
    elif verb == "set":
        machine.storage.put_setting("secure", "default_input_method", rest[0])
        call.print(f"Input method {rest[0]} selected for user #0")
    else:
        call.print(f"Input method {rest[0]}: now {verb}d for user #0")
