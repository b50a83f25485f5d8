"""Exact text input over adb."""

import base64
import re
import shlex
import time
from collections.abc import Iterator

from antrap_gym.devices.adb import ADB_KEYBOARD
from antrap_gym.devices.adb.link import Link

_PIECE = 200
"""Characters in one call: few enough to type well within its timeout."""
_WORD = re.compile(r" {1,20}|[^ ]{1,20}")
"""What one `input text` types. The characters of a long text can arrive out of order."""


def is_plain(text: str) -> bool:
    """Whether `input text` has key events for all of it."""
    return bool(re.fullmatch(r"[ -~\n]*", text))


def _key_commands(line: str) -> Iterator[str]:
    # `input text` turns "%s" into a space and has no escape for it, so a literal one is sent in two halves.
    for part in re.split(r"(?<=%)(?=s)", line):
        for word in _WORD.findall(part):
            yield "input text " + shlex.quote(word.replace(" ", "%s"))


def _broadcasts(line: str) -> Iterator[str]:
    for start in range(0, len(line), _PIECE):
        piece = base64.b64encode(line[start : start + _PIECE].encode()).decode()
        yield f"am broadcast -a ADB_INPUT_B64 --es msg {piece}"


def type_text(link: Link, text: str, pause: float) -> None:
    """Type text, with a newline as Enter. Text that is not plain switches to ADBKeyboard temporarily."""
    plain = is_plain(text)
    usual = "" if plain else link.shell("settings get secure default_input_method").strip()
    if not plain and usual != ADB_KEYBOARD:
        link.shell(f"ime enable {ADB_KEYBOARD} && ime set {ADB_KEYBOARD}")
        time.sleep(pause)  # Until it is bound to the field, it drops what it is sent.
    try:
        for number, line in enumerate(text.split("\n")):
            commands = list(_key_commands(line) if plain else _broadcasts(line))
            for command in ["input keyevent KEYCODE_ENTER", *commands] if number else commands:
                link.shell(command)
    finally:
        if not plain and usual != ADB_KEYBOARD and "/" in usual:
            link.shell(["ime", "set", usual])


def clear(link: Link, sdk: int, longest: int) -> None:
    """Empty the focused field. Before Android 13 `input` cannot press Ctrl+A, so it deletes one by one."""
    if sdk >= 33:
        link.shell("input keycombination KEYCODE_CTRL_LEFT KEYCODE_A && input keyevent KEYCODE_DEL")
    else:
        for _ in range(0, longest, _PIECE // 2):
            link.shell("input keyevent" + " 67 112" * (_PIECE // 2))
