"""File commands, with the output of Android's toybox. The phone keeps no owners or modes, and shows fixed ones."""

import errno
import posixpath
from collections.abc import Iterator
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from itertools import takewhile

from antrap_gym.devices.storage import FileInfo
from antrap_gym.sim.adbd.machine import CommandCall, CommandError, Machine, command, fault
from antrap_gym.sim.phone.storage import canonical


def _walk(machine: Machine, path: str, depth: int = 0) -> Iterator[tuple[str, FileInfo, int]]:
    yield path, (info := machine.stat(path)), depth
    for entry in machine.storage.listdir(path) if info.is_folder else ():
        if machine.find(child := posixpath.join(path, entry.name)):
            yield from _walk(machine, child, depth + 1)


def _long(info: FileInfo, full_time: bool, width: int) -> str:
    moment = datetime.fromtimestamp(info.modified, UTC)
    time = f"{moment:%Y-%m-%d %H:%M:%S}.000000000 +0000" if full_time else f"{moment:%Y-%m-%d %H:%M}"
    mode, size = ("drwxrwx--- 2", 4096) if info.is_folder else ("-rw-rw---- 1", info.size)
    return f"{mode} root everybody {size:>{width}} {time} {info.name}"


@command("ls")
def ls(call: CommandCall) -> None:
    options, paths = call.options("1Aadlrtu", ["full-time"])
    full_time = "full-time" in options or sum(a.count("l") for a in call.arguments if a[:1] == "-") > 1
    for path in paths or ["/"]:
        with call.trying():
            entries = [call.machine.stat(path)._replace(name=path)]
            if listed := entries[0].is_folder and "d" not in options:
                inside = call.machine.storage.listdir(path)
                dots = [entries[0]._replace(name=name) for name in (".", "..") if "a" in options]
                entries = dots + [e for e in inside if e.name[0] != "." or options.keys() & {"a", "A"}]
                if len(paths) > 1:
                    call.print(f"{path}:")
            if "t" in options:
                entries.sort(key=lambda entry: -entry.modified)
            if "r" in options:
                entries.reverse()
            if "l" in options or full_time:
                if listed:
                    call.print(f"total {sum(4 * max(1, -(-entry.size // 4096)) for entry in entries)}")
                width = max((len(str(4096 if entry.is_folder else entry.size)) for entry in entries), default=1)
                call.print(*(_long(entry, full_time, width) for entry in entries))
            else:
                call.print(*(entry.name for entry in entries))


@command("cat")
def cat(call: CommandCall) -> None:
    for path in call.options("")[1] or ["-"]:
        with call.trying():
            call.output += call.read_input() if path == "-" else call.machine.read(path)


@command("mkdir")
def mkdir(call: CommandCall) -> None:
    options, paths = call.options("pm:")
    for path in paths:
        with call.trying():
            if "p" not in options:
                if call.machine.find(path):
                    raise fault(errno.EEXIST, f"'{path}'")
                if not call.machine.storage.stat(posixpath.dirname(canonical(path))):
                    raise fault(errno.ENOENT, f"'{path}'")
            call.machine.storage.mkdir(call.machine.allowed(path))


@command("rm", "rmdir")
def rm(call: CommandCall) -> None:
    options, paths = call.options("fRr")
    for path in paths:
        with call.trying():
            if "f" in options and not call.machine.storage.stat(call.machine.allowed(path)):
                continue
            is_folder = call.machine.stat(path).is_folder
            if canonical(path) == "/":
                raise CommandError("rm: rm /. if you mean it")
            if call.name == "rmdir" and (not is_folder or call.machine.storage.listdir(path)):
                raise fault(errno.ENOTEMPTY if is_folder else errno.ENOTDIR, path)
            if call.name == "rm" and is_folder and not options.keys() & {"r", "R"}:
                raise fault(errno.EISDIR, path)
            call.machine.storage.remove(path)


@command("cp", "mv")
def copy(call: CommandCall) -> None:
    machine = call.machine
    options, (*sources, destination) = call.options("afpRr")
    into = machine.find(destination)
    for source in sources:
        with call.trying():
            info = machine.stat(source)
            name = posixpath.basename(source.rstrip("/"))
            target = posixpath.join(destination, name) if into and into.is_folder else destination
            if canonical(target) == canonical(source):
                raise CommandError(f"{call.name}: '{target}' is '{source}'")
            if call.name == "mv":
                machine.stat(posixpath.dirname(canonical(machine.allowed(target))))
                if (old := machine.find(target)) and not old.is_folder and not info.is_folder:
                    machine.storage.remove(target)
                machine.storage.move(source, target)
            elif info.is_folder and not options.keys() & {"a", "r", "R"}:
                call.complain(f"cp: Skipped dir '{source}'")
            else:
                for path, entry, _ in list(_walk(machine, source)):
                    new = posixpath.join(target, path.removeprefix(source).lstrip("/"))
                    if entry.is_folder:
                        machine.storage.mkdir(machine.allowed(new))
                    else:
                        machine.write(new, machine.read(path), entry.modified if options.keys() & {"a", "p"} else None)


@command("touch")
def touch(call: CommandCall) -> None:
    options, paths = call.options("acmd:")
    when = options.get("d")
    modified = None if when is None else int(when[1:]) if when[:1] == "@" else _seconds(when)
    if modified is not None and not 0 <= modified < 2**32:
        raise ValueError(when)
    for path in paths:
        with call.trying():
            if not (info := call.machine.find(path)) or not info.is_folder:
                call.machine.write(path, call.machine.read(path) if info else b"", modified)


def _seconds(text: str) -> int:
    moment = datetime.fromisoformat(text)
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


@command("chmod", "chown", "restorecon")
def change_ownership(call: CommandCall) -> None:
    paths = call.options("RDFfhv")[1]
    for path in paths if call.name == "restorecon" else paths[1:]:
        with call.trying():
            call.machine.stat(path)


@command("stat")
def stat(call: CommandCall) -> None:
    options, paths = call.options("Lc:")
    for path in paths:
        with call.trying():
            info, line = call.machine.stat(path), options.get("c", "  File: %n\n  Size: %s\t %F")
            kind = "directory" if info.is_folder else "regular file"
            for code, value in {"s": info.size, "Y": info.modified, "F": kind, "U": "root", "n": path}.items():
                line = line.replace(f"%{code}", str(value))
            call.print(line)


@command("find")
def find(call: CommandCall) -> None:
    roots = list(takewhile(lambda argument: not argument.startswith("-"), call.arguments))
    arguments = call.arguments[len(roots) :]
    alternatives: list[list[tuple[str, str]]] = [[]]
    flags = {"-mindepth": "0", "-maxdepth": "1000"}
    while arguments:
        if (test := arguments.pop(0)) == "-o":
            alternatives.append([])
        elif test in ("-delete", "-print", "-mindepth", "-maxdepth"):
            flags[test] = arguments.pop(0) if "depth" in test else ""
        elif test in ("-type", "-name", "-iname"):
            alternatives[-1].append((test, arguments.pop(0)))
        else:
            raise CommandError(f"find: bad arg '{test}'")

    def passes(test: str, value: str, info: FileInfo) -> bool:
        if test == "-type":
            return value == ("d" if info.is_folder else "f")
        return fnmatchcase(info.name, value) if test == "-name" else fnmatchcase(info.name.lower(), value.lower())

    for root in roots or ["."]:
        with call.trying():
            found = [
                path
                for path, info, depth in _walk(call.machine, root)
                if int(flags["-mindepth"]) <= depth <= int(flags["-maxdepth"])
                and any(all(passes(*test, info) for test in tests) for tests in alternatives)
            ]
            if "-delete" not in flags:
                call.print(*found)
                continue
            for path in reversed(found):
                if call.machine.storage.listdir(path):
                    raise fault(errno.ENOTEMPTY, path)
                call.machine.storage.remove(path)


@command("test", "[")
def test(call: CommandCall) -> None:
    arguments = call.arguments[:-1] if call.name == "[" else call.arguments
    negated = arguments[:1] == ["!"] and len(arguments) > 1
    match arguments[negated:]:
        case [] | [""]:
            true = False
        case [_]:
            true = True
        case [("-z" | "-n") as flag, text]:
            true = bool(text) == (flag == "-n")
        case [flag, path]:
            info = call.machine.find(path)
            kinds = info and {"-f": not info.is_folder, "-d": info.is_folder, "-s": info.size > 0}
            true = bool(kinds and {**kinds, "-e": True, "-r": True, "-w": True}[flag])
        case [left, ("=" | "==" | "!=") as operator, right]:
            true = (left == right) == (operator != "!=")
        case [left, operator, right]:
            gap = int(left) - int(right)
            holds = {"-eq": gap == 0, "-ne": gap != 0, "-lt": gap < 0, "-le": gap <= 0, "-gt": gap > 0, "-ge": gap >= 0}
            true = holds[operator]
        case _:
            raise CommandError(f"{call.name}: unexpected operator/operand", 2)
    call.status = int(true == negated)
