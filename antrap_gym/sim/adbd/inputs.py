"""Commands that touch and type: `input`, `ime`, ADBKeyboard's broadcasts, and YADB."""

import base64
import re
from collections.abc import Mapping
from functools import cache

from antrap_gym.actions import Action, on_screen
from antrap_gym.data import table
from antrap_gym.devices.adb import ADB_KEYBOARD, PACKAGE_OF_ADB_KEYBOARD
from antrap_gym.sim.adbd.machine import STOCK_KEYBOARD, CommandCall, CommandError, Machine, command
from antrap_gym.sim.phone import clipboard

_LONG_PRESS_MS, _SLOP_DP = 400, 8
_SOURCES = ("touchscreen", "keyboard", "touchpad", "mouse", "dpad", "stylus")
_WITH_CTRL = {"KEYCODE_X": clipboard.CUT, "KEYCODE_C": clipboard.COPY, "KEYCODE_V": clipboard.PASTE}
_CLEAR = Action("input_text", text="", clear_text=True)


@cache
def _keys(kind: str) -> dict[int, str]:
    found: dict[int, str] = table(__package__, "keys.yaml")[kind]
    letters = {7 + n: str(n) for n in range(10)} | {29 + n: chr(ord("A") + n) for n in range(26)}
    return found | (letters if kind == "handled" else {})


def _key(word: str) -> str:
    if not word.isdecimal():
        return f"KEYCODE_{word.removeprefix('KEYCODE_')}"
    if not (name := (_keys("handled") | _keys("ignored")).get(int(word))):
        raise CommandError(f"input: the key {word} is not known to this phone")
    return f"KEYCODE_{name}"


def _press(call: CommandCall, key: str) -> None:
    # The screen is always on. Android, too, exits with 0 for any name of a key.
    if key == "KEYCODE_WAKEUP":
        return
    if key.removeprefix("KEYCODE_") not in _keys("handled").values() and not call.machine.has_real_keys:
        call.complain(f"input: {key} has no effect on this phone", 0)
    call.machine.perform(Action.pressing(key))


def _swipe(machine: Machine, words: list[str]) -> None:
    x, y, x2, y2 = (int(float(word)) for word in words[:4])
    start, machine.last_touch = on_screen((x, y), machine.size), (x2, y2)
    if max(abs(x2 - x), abs(y2 - y)) >= _SLOP_DP * machine.density:
        machine.perform(Action("swipe", *start, x2, y2))
    else:
        machine.perform(
            Action("long_press" if int(words[4] if words[4:] else 300) >= _LONG_PRESS_MS else "click", *start)
        )


@command("input")
def send_input(call: CommandCall) -> None:
    machine, words = call.machine, call.arguments[call.arguments[0] in _SOURCES :]
    if words[0] == "-d" and words[1] != "0":
        raise CommandError(f"input: there is no display {words[1]}")
    match words[2:] if words[0] == "-d" else words:
        case ["text", text, *rest]:
            if not re.fullmatch(r"[ -~\n\t]*", text):
                # Android has no key events for other characters, and fails like this.
                reason = "java.lang.NullPointerException: Attempt to get length of null array"
                raise CommandError(f"\nException occurred while executing 'text':\n{reason}", 255)
            if rest:
                call.complain("input: as on Android, only the first word is typed; write %s for a space", 0)
            machine.perform(Action("input_text", text=text.replace("%s", " ")))
        case ["keyevent", *rest]:
            for key in [_key(word) for word in rest if not word.startswith("--")]:
                _press(call, key)
        case ["keycombination", *rest]:
            match [_key(word) for word in (rest[2:] if rest[:1] == ["-t"] else rest)]:
                case ["KEYCODE_CTRL_LEFT" | "KEYCODE_CTRL_RIGHT", "KEYCODE_A"]:
                    machine.select_all()
                case ["KEYCODE_CTRL_LEFT" | "KEYCODE_CTRL_RIGHT", letter] if letter in _WITH_CTRL:
                    machine.perform(Action("key", keycode=_WITH_CTRL[letter]))
                case _:
                    raise CommandError("input: the only combinations here are Ctrl with A, C, V or X")
        case ["tap", x, y, *_]:
            machine.last_touch = point = int(float(x)), int(float(y))
            machine.perform(Action("click", *point))
        case ["swipe" | "draganddrop", *rest]:
            _swipe(machine, rest)
        case other:
            raise CommandError(f"Unknown command: {' '.join(other)}", 255)


def to_adb_keyboard(call: CommandCall, action: str, extras: Mapping[str, str]) -> None:
    """Carry out one of ADBKeyboard's broadcasts."""
    machine = call.machine
    if machine.keyboard != ADB_KEYBOARD:
        raise CommandError(f"am: nothing receives {action} until: ime set {ADB_KEYBOARD}")
    match action:
        case "ADB_INPUT_TEXT" | "ADB_INPUT_B64":
            message = extras.get("msg", "")
            data = base64.b64decode(message) if "B64" in action else message.encode(errors="replace")
            machine.perform(Action("input_text", text=data.decode(errors="replace")))
        case "ADB_INPUT_CHARS":
            machine.perform(Action("input_text", text="".join(chr(int(code)) for code in extras["chars"].split(","))))
        case "ADB_CLEAR_TEXT":
            machine.perform(_CLEAR)
        case "ADB_INPUT_CODE":
            _press(call, _key(extras["code"]))
        case "ADB_EDITOR_CODE":
            machine.perform(Action("keyboard_enter"))
        case _:
            raise CommandError(f"am: ADBKeyboard has no action {action}")


@command("app_process")
def yadb(call: CommandCall) -> None:
    """Type and touch as YADB does. No other Java program can be run."""
    main = next((n for n, word in enumerate(call.arguments) if word == "com.ysbing.yadb.Main"), len(call.arguments))
    match call.arguments[main + 1 :]:
        case ["-keyboard", *words]:
            call.machine.perform(Action("input_text", text=" ".join(words).replace("\\n", "\n")))
        case ["-keyboardClear"]:
            call.machine.perform(_CLEAR)
        case ["-touch", x, y, milliseconds]:
            _swipe(call.machine, [x, y, x, y, milliseconds])
        case _:
            raise CommandError(
                "app_process: this phone runs no Java, apart from YADB's -keyboard, -keyboardClear, -touch"
            )


@command("ime")
def input_method(call: CommandCall) -> None:
    machine = call.machine
    methods = [STOCK_KEYBOARD, ADB_KEYBOARD] if PACKAGE_OF_ADB_KEYBOARD in machine.packages else [STOCK_KEYBOARD]
    match call.arguments:
        case ["list", *flags]:
            call.print(*(methods if "-s" in flags else (f"{name}:\n  mId={name}" for name in methods)))
        case ["reset", *_]:
            machine.keyboard = STOCK_KEYBOARD
        case ["set" | "enable" | "disable", name] if name not in methods:
            raise CommandError(f"Unknown input method {name} cannot be selected for user #0", 255)
        case ["set", name]:
            machine.keyboard = name
            call.print(f"Input method {name} selected for user #0")
        case ["enable" | "disable" as verb, name]:
            machine.keyboard = STOCK_KEYBOARD if (verb, name) == ("disable", machine.keyboard) else machine.keyboard
            call.print(f"Input method {name}: now {verb}d for user #0")
        case other:
            raise CommandError(f"Unknown command: {' '.join(other)}", 255)
