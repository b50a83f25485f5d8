"""Runs a parsed script against a served phone. A pipeline's commands run one after another."""

import glob
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from fnmatch import fnmatchcase
from typing import NamedTuple

from antrap_gym.sim.adbd import syntax
from antrap_gym.sim.adbd.machine import MAX_BYTES, CommandCall, CommandError, Machine
from antrap_gym.sim.adbd.syntax import Command, Conditional, ForLoop, Script, Simple, Variable, Word

SH = "/system/bin/sh"
MAX_COMMANDS = 20_000
"""The most commands that one request may run."""
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


class Streams(NamedTuple):
    read: Callable[[], bytes]
    output: bytearray
    errors: bytearray


class _ExitError(Exception):
    """Ends the innermost shell."""


class _LimitError(Exception):
    """Ends the whole request."""


def _once(data: bytes) -> Callable[[], bytes]:
    pending = [data]
    return lambda: pending.pop() if pending else b""


class Shell:
    """A shell whose working directory is always /. The caller holds the machine's lock."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._variables = {"HOME": "/", "EXTERNAL_STORAGE": "/sdcard", "TMPDIR": "/data/local/tmp"}
        self.status, self.exited = 0, False

    def run(self, text: str, streams: Streams) -> int:
        self._budget, self._depth = MAX_COMMANDS, 0
        try:
            self._source(text, streams)
        except _ExitError:
            self.exited = True
        except _LimitError as reason:
            self._complain(streams, str(reason))
        return self.status

    def _complain(self, streams: Streams, message: str, status: int = 1) -> None:
        streams.errors.extend(f"{SH}: {message}\n".encode(errors="surrogateescape"))
        self.status = status

    @contextmanager
    def _subshell(self) -> Iterator[None]:
        outer = dict(self._variables), self._depth
        with suppress(_ExitError):
            yield
        self._variables, self._depth = outer

    def _source(self, text: str, streams: Streams) -> None:
        try:
            self._script(syntax.parse(text), streams)
        except syntax.ShellSyntaxError as error:
            self._complain(streams, str(error))

    def _script(self, script: Script, streams: Streams) -> None:
        self._depth += 1
        if self._depth > syntax.MAX_DEPTH:
            raise _LimitError("nested too deeply")
        for after, negated, commands in script.pipelines:
            if after == ("||" if self.status == 0 else "&&"):
                continue
            read = streams.read
            for command in commands[:-1]:
                self._command(command, Streams(read, piped := bytearray(), streams.errors))
                read = _once(bytes(piped))
            self._command(commands[-1], streams._replace(read=read))
            self.status = int(not self.status) if negated else self.status
        self._depth -= 1

    def _command(self, command: Command, streams: Streams) -> None:
        self._budget -= 1
        if self._budget < 0 or max(len(streams.output), len(streams.errors)) > MAX_BYTES:
            raise _LimitError("too many commands, or too much output")
        read, sinks, files = streams.read, {1: streams.output, 2: streams.errors}, []
        try:
            for descriptor, operator, word in command.redirects:
                path = " ".join(self._expand(word, streams))
                if operator == "<":
                    read = _once(self._machine.read(path))
                elif operator == ">&" or path in ("/dev/stdout", "/dev/stderr"):
                    sinks[descriptor] = sinks[2 if path in ("2", "/dev/stderr") else 1]
                else:
                    kept = self._machine.read(path) if operator == ">>" and self._machine.find(path) else b""
                    self._machine.write(path, kept)
                    sinks[descriptor] = bytearray(kept)
                    files.append((path, sinks[descriptor]))
            self._body(command, Streams(read, sinks[1], sinks[2]))
            for path, content in files:
                self._machine.write(path, bytes(content))
        except OSError as error:
            self._complain(streams, f"can't create {error.filename}: {error.strerror}")

    def _body(self, command: Command, streams: Streams) -> None:
        match command.body:
            case Script() as script:
                with self._subshell() if script.subshell else nullcontext():
                    self._script(script, streams)
            case Simple(words):
                self._simple(words, streams)
            case ForLoop(variable, values, body):
                for value in [value for word in values for value in self._expand(word, streams)]:
                    self._variables[variable] = value
                    self._script(body, streams)
            case Conditional(branches, otherwise):
                for condition, body in branches:
                    self._script(condition, streams)
                    if self.status == 0:
                        self._script(body, streams)
                        return
                self.status = 0
                self._script(otherwise or Script(), streams)

    def _simple(self, words: list[Word], streams: Streams) -> None:
        arguments: list[str] = []
        for word in words:
            first, quoted = word[0]
            if not arguments and not quoted and isinstance(first, str) and _ASSIGNMENT.match(first):
                (assignment,) = self._expand([part._replace(quoted=True) for part in word], streams)
                name, _, value = assignment.partition("=")
                self._variables[name] = value
            else:
                arguments += self._expand(word, streams)
        self._call(arguments, streams)

    def _call(self, arguments: list[str], streams: Streams) -> None:
        while arguments[:1] in (["toybox"], ["exec"]):
            arguments = arguments[1:]
        name, *rest = arguments or ["true"]
        name = name.removeprefix("/system/bin/")
        if name == "exit":
            self.status = int(rest[0][-9:]) % 256 if rest and rest[0].isdecimal() else self.status
            raise _ExitError
        if name == "sh" and rest[:1] == ["-c"]:
            with self._subshell():
                self._source("".join(rest[1:2]), streams)
        elif name == "export":
            self._variables.update(pair.partition("=")[::2] for pair in rest if "=" in pair)
        elif program := self._machine.commands.get(name):
            call = CommandCall(self._machine, name, rest, *streams)
            try:
                self._machine.check(name, rest)
                with call.trying():
                    program(call)
            except CommandError as error:
                call.complain(str(error), error.status)
            except (ValueError, IndexError, KeyError, OverflowError, re.error):
                # Commands unpack and convert their arguments freely, and this is their usage error.
                call.complain(f"{name}: Invalid arguments: {' '.join(rest)[:200]}")
            self.status = call.status
            self._machine.refresh_display()
        else:
            self._complain(streams, f"{name}: inaccessible or not found", 127)

    def _expand(self, word: Word, streams: Streams) -> list[str]:
        """Substitute, split at white space and match file names, each only where it is not quoted."""
        fields: list[list[tuple[str, bool]]] = [[]]
        size = 0
        for content, quoted in word:
            if isinstance(content, Script):
                captured = bytearray()
                with self._subshell():
                    self._script(content, streams._replace(output=captured))
                text = captured.decode(errors="surrogateescape").rstrip("\n")
            elif isinstance(content, Variable):
                text = str(self.status) if content.name == "?" else self._variables.get(content.name, "")
            else:
                text = content
            if (size := size + len(text)) > MAX_BYTES // 16:
                raise _LimitError("Argument list too long")
            for number, piece in enumerate([text] if quoted or isinstance(content, str) else re.split(r"\s+", text)):
                if number:
                    fields.append([])
                if piece or quoted:
                    fields[-1].append((piece, quoted))
        return [path for pieces in fields if pieces for path in self._glob(pieces)]

    def _glob(self, pieces: list[tuple[str, bool]]) -> list[str]:
        literal = "".join(text for text, _ in pieces)
        if not any(not quoted and re.search(r"[*?]|\[.+]", text) for text, quoted in pieces):
            return [literal]
        pattern = "".join(glob.escape(text) if quoted else text for text, quoted in pieces)
        paths = ["/" if pattern.startswith("/") else ""]
        for segment in filter(None, pattern.split("/")):
            if not re.search(r"[*?\[]", segment):
                paths = [f"{path}{segment}/" for path in paths]
                continue
            paths = [
                f"{path}{entry.name}/"
                for path in paths
                for entry in self._machine.storage.listdir(path)
                if fnmatchcase(entry.name, segment) and (segment[0] == "." or entry.name[0] != ".")
            ]
        return [path.rstrip("/") for path in paths if self._machine.find(path)] or [literal]
