"""The small text tools that adb scripts put in their pipes."""

import base64
import re
import time

from antrap_gym.sim.adbd.machine import CommandCall, command

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "a": "\a", "b": "\b", "f": "\f", "v": "\v"}
_LONGEST_SLEEP = 60


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[0]), text)


def _input(call: CommandCall, paths: list[str]) -> bytes:
    return b"".join(map(call.machine.read, paths)) if paths else call.read_input()


def _lines(call: CommandCall, paths: list[str]) -> list[str]:
    text = _input(call, paths).decode(errors="surrogateescape")
    return text.removesuffix("\n").split("\n") if text else []


@command("true", ":", "false", "sync")
def nothing(call: CommandCall) -> None:
    call.status = int(call.name == "false")


@command("echo")
def echo(call: CommandCall) -> None:
    """Print the arguments. As on Android, backslash escapes are read unless -E is given."""
    words, flags = list(call.arguments), ""
    while words and re.fullmatch("-[neE]+", words[0]):
        flags += words.pop(0)
    text = " ".join(words) if "E" in flags else _unescape(" ".join(words))
    call.output += (text if "n" in flags else text + "\n").encode(errors="surrogateescape")


@command("printf")
def printf(call: CommandCall) -> None:
    template, *values = call.arguments
    text = re.sub("%[sd%]", lambda m: "%" if m[0] == "%%" else values.pop(0) if values else "", _unescape(template))
    call.output += text.encode(errors="surrogateescape")


@command("grep")
def grep(call: CommandCall) -> None:
    options, rest = call.options("EFcioqve:m:")
    pattern = options["e"] if "e" in options else rest.pop(0)
    if "F" in options:
        pattern = re.escape(pattern)
    elif "E" not in options:
        # In a basic expression these characters are special only when they are escaped.
        pattern = re.sub(r"(\\?)([|(){}+?])", lambda match: match[2] if match[1] else "\\" + match[2], pattern)
    expression = re.compile(pattern, re.IGNORECASE if "i" in options else 0)
    lines = [line for line in _lines(call, rest) if bool(expression.search(line)) != ("v" in options)]
    lines = lines[: int(options["m"])] if "m" in options else lines
    call.status = int(not lines)
    if "c" in options:
        call.print(len(lines))
    elif "q" not in options:
        call.print(*([match[0] for line in lines for match in expression.finditer(line)] if "o" in options else lines))


@command("head", "tail")
def head(call: CommandCall) -> None:
    call.arguments = [re.sub(r"^-(\d+)$", r"-n\1", argument) for argument in call.arguments]
    options, paths = call.options("n:")
    lines, count = _lines(call, paths), int(options.get("n", 10))
    call.print(*(lines[:count] if call.name == "head" else lines[max(0, len(lines) - count) :]))


@command("sort")
def sort(call: CommandCall) -> None:
    options, paths = call.options("ru")
    lines = _lines(call, paths)
    call.print(*sorted(set(lines) if "u" in options else lines, reverse="r" in options))


@command("wc")
def count(call: CommandCall) -> None:
    options, paths = call.options("clw")
    data = _input(call, paths)
    counts = {"l": data.count(b"\n"), "w": len(data.split()), "c": len(data)}
    call.print(" ".join([*(str(n) for flag, n in counts.items() if flag in options or not options), *paths]))


@command("base64")
def encode(call: CommandCall) -> None:
    options, paths = call.options("d")
    call.output += (base64.decodebytes if "d" in options else base64.encodebytes)(_input(call, paths))


@command("sleep")
def sleep(call: CommandCall) -> None:
    seconds = min(float(call.arguments[0]), _LONGEST_SLEEP)
    with call.machine.unlocked():
        time.sleep(seconds)
