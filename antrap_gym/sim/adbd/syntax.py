"""Parses the part of the shell's language that adb scripts use.

Quoting, variables, command substitution, redirections, pipes, lists, groups, `if` and `for`. The shell
parsers that exist for Python drop or misread escaped spaces, which is how text is typed over adb.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

MAX_DEPTH = 40
_OPERATOR = re.compile(r"&&|\|\||[;&|()\n]")
_REDIRECT = re.compile(r"([0-2]?)(>>|>&|>|<(?!<))")
_BLANK = re.compile(r"(?:[ \t\r]|\\\n)*(?:#[^\n]*)?")
_PLAIN = re.compile(r"[^ \t\r\n;&|()<>'\"\\$`]+")
_QUOTED = re.compile(r"[^\"\\$`]+")
_VARIABLE = re.compile(r"\$(?:\{(\w+|\?)\}|([A-Za-z_]\w*|[?$#\d]))")
_KEYWORD = re.compile(r"(if|then|elif|else|fi|for|in|do|done|while|until|case|[{}!])(?=[\s;&|()<>]|$)")
_ENDS = ("then", "elif", "else", "fi", "do", "done", "}")


class ShellSyntaxError(Exception):
    pass


class Variable(NamedTuple):
    name: str


class Part(NamedTuple):
    content: "str | Variable | Script"
    quoted: bool


Word = list[Part]


class Redirect(NamedTuple):
    descriptor: int
    operator: str
    target: Word


@dataclass
class Simple:
    words: list[Word]


@dataclass
class Conditional:
    branches: list[tuple["Script", "Script"]]
    otherwise: "Script | None"


@dataclass
class ForLoop:
    variable: str
    values: list[Word]
    body: "Script"


class Command(NamedTuple):
    body: "Simple | Conditional | ForLoop | Script"
    redirects: list[Redirect]


class Pipeline(NamedTuple):
    after: str
    """The operator before it: ";", "&&" or "||"."""
    negated: bool
    commands: list[Command]


@dataclass
class Script:
    pipelines: list[Pipeline] = field(default_factory=list)
    subshell: bool = False


def parse(text: str, depth: int = 0) -> Script:
    parser = _ShellParser(text, depth)
    script = parser.script()
    if parser.position < len(text):
        raise parser.unexpected()
    return script


class _ShellParser:
    def __init__(self, text: str, depth: int) -> None:
        self.text, self.position, self.depth = text, 0, depth

    def unexpected(self) -> ShellSyntaxError:
        rest = self.text[self.position :].split(None, 1)
        return ShellSyntaxError(f"syntax error: unexpected {repr(rest[0][:20]) if rest else 'end of input'}")

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.position):
            self.position = match.end()
        return match

    def _peek(self) -> str:
        """The operator or keyword that comes next, if one does."""
        self._match(_BLANK)
        match = _OPERATOR.match(self.text, self.position) or _KEYWORD.match(self.text, self.position)
        return match[0] if match else ""

    def _take(self, *tokens: str) -> str:
        token = self._peek()
        if token not in tokens:
            return ""
        self.position += len(token)
        return token

    def _expect(self, token: str) -> None:
        if not self._take(token):
            raise self.unexpected()

    def _skip(self, tokens: Sequence[str] = ("\n",)) -> None:
        while self._take(*tokens):
            pass

    def script(self, closer: str = "") -> Script:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ShellSyntaxError("syntax error: nested too deeply")
        script, after = Script(subshell=closer == ")"), ";"
        while True:
            self._skip()
            if after == ";" and (self._peek() in (*_ENDS, ")") or self.position == len(self.text)):
                break
            negated, commands = bool(self._take("!")), [self._command()]
            while self._take("|"):
                self._skip()
                commands.append(self._command())
            script.pipelines.append(Pipeline(after, negated, commands))
            # A command sent to the background just runs in its turn.
            if not (operator := self._take("&&", "||", ";", "&", "\n")):
                break
            after = operator if len(operator) == 2 else ";"
        if closer:
            self._expect(closer)
        self.depth -= 1
        return script

    def _command(self) -> Command:
        body: Simple | Conditional | ForLoop | Script
        if opener := self._take("(", "{"):
            body = self.script(")" if opener == "(" else "}")
        elif self._take("if"):
            branches = [(self.script("then"), self.script())]
            while self._take("elif"):
                branches.append((self.script("then"), self.script()))
            body = Conditional(branches, self.script() if self._take("else") else None)
            self._expect("fi")
        elif self._take("for"):
            self._peek()
            name = self._match(_PLAIN)
            self._expect("in")
            values = self._words([])
            self._skip((";", "\n"))
            self._expect("do")
            body = ForLoop(name[0] if name else "", values, self.script("done"))
        elif self._peek():
            raise self.unexpected()
        else:
            redirects: list[Redirect] = []
            if not (words := self._words(redirects)) and not redirects:
                raise self.unexpected()
            return Command(Simple(words), redirects)
        redirects = []
        while self._redirect(redirects):
            pass
        return Command(body, redirects)

    def _redirect(self, redirects: list[Redirect]) -> bool:
        self._peek()
        if not (match := self._match(_REDIRECT)):
            return False
        self._peek()
        if not (target := self._word()):
            raise self.unexpected()
        redirects.append(Redirect(int(match[1] or match[2] != "<"), match[2], target))
        return True

    def _words(self, redirects: list[Redirect]) -> list[Word]:
        words: list[Word] = []
        while True:
            if not self._redirect(redirects):
                if not (word := self._word()):
                    return words
                words.append(word)

    def _until(self, closer: str) -> str:
        end = self.text.find(closer, self.position + 1)
        if end < 0:
            raise ShellSyntaxError("no closing quote")
        content, self.position = self.text[self.position + 1 : end], end + 1
        return content

    def _word(self) -> Word:
        parts: Word = []
        quoted = False
        while self.position < len(self.text):
            character = self.text[self.position]
            if match := self._match(_QUOTED if quoted else _PLAIN):
                parts.append(Part(match[0], quoted))
            elif character == '"':
                self.position += 1
                quoted = not quoted
                parts.append(Part("", True))
            elif character == "'":
                parts.append(Part(self._until("'"), True))
            elif character == "\\":
                escaped = self.text[self.position + 1 : self.position + 2]
                self.position += 1 + len(escaped)
                kept = not escaped or (quoted and escaped not in '$`"\\\n')
                parts.append(Part("\\" + escaped if kept else escaped.strip("\n"), True))
            elif character in "$`":
                parts.append(self._expansion(quoted))
            else:
                break
        if quoted:
            raise ShellSyntaxError("no closing quote")
        return parts

    def _expansion(self, quoted: bool) -> Part:
        if self.text[self.position] == "`":
            return Part(parse(self._until("`"), self.depth), quoted)
        if match := self._match(_VARIABLE):
            return Part(Variable(match[1] or match[2]), quoted)
        if self.text.startswith(("$((", "${"), self.position):
            raise self.unexpected()
        if self.text.startswith("$(", self.position):
            self.position += 2
            return Part(self.script(")"), quoted)
        self.position += 1
        return Part("$", True)
