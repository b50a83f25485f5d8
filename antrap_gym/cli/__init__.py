"""The `antrap` command. Results go to stdout and progress to stderr; a user's mistake gets one line and exit 2."""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer

from antrap_gym.cli import (
    bench,
    check,
    configs,
    demo,
    demos,
    doctor,
    eval,
    export,
    judge,
    play,
    report,
    serve,
    sweep,
    tasks,
    train,
    traps,
    view,
)
from antrap_gym.errors import AnTrapError, ConfigError, one_line, unknown_name_error
from antrap_gym.options import expand_path

_COMMANDS: dict[str, Callable[..., None]] = {
    "demo": demo.demo,
    "tasks": tasks.tasks,
    "check": check.check,
    "traps": traps.traps,
    "eval": eval.evaluate,
    "judge": judge.judge,
    "report": report.report,
    "view": view.view,
    "play": play.play,
    "configs": configs.configs,
    "train": train.train,
    "demos": demos.demos,
    "export": export.export,
    "sweep": sweep.sweep,
    "serve": serve.serve,
    "serve-phone": serve.serve_phone,
    "doctor": doctor.doctor,
    "bench": bench.bench,
}

_INTERRUPTED = 130
_NO_ROOM = [os.strerror(number) for number in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]


def _with_paths_expanded(command: Callable[..., None]) -> Callable[..., None]:
    """Expand `~` in a command's paths, which a shell does not do in `--out=~/runs`."""

    def expanded(value: object) -> object:
        if isinstance(value, list):
            return list(map(expanded, value))
        return Path(expand_path(str(value))) if isinstance(value, Path) else value

    @wraps(command)
    def run(**arguments: Any) -> None:
        command(**{name: expanded(value) for name, value in arguments.items()})

    return run


app = typer.Typer(help="Test and train Android agents against runtime traps.", add_completion=False)
for _name, _command in _COMMANDS.items():
    app.command(_name)(_with_paths_expanded(_command))


@app.callback(invoke_without_command=True)
def _root(show: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    if show:
        print(f"antrap-gym {version('antrap-gym')}")
        raise typer.Exit


def _usage_fault(error: typer.TyperException) -> str:
    context, option = getattr(error, "ctx", None), getattr(error, "option_name", "")
    if context and type(error).__name__ == "NoSuchOption":
        flags = [flag for parameter in context.command.params for flag in parameter.opts if flag.startswith("--")]
        return str(unknown_name_error("option", option, [*flags, "--help"]))
    return error.format_message()


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__context__


def _explain(error: BaseException) -> tuple[str, int] | None:
    """An error's message and exit status; None for a bug, which keeps its traceback."""
    # Libraries wrap both of these in errors of their own: Ctrl-C within an import, and a write that fails.
    if any(isinstance(cause, KeyboardInterrupt) for cause in _causes(error)):
        return "interrupted", _INTERRUPTED
    if isinstance(error, typer.TyperException):
        return _usage_fault(error), 2
    if isinstance(error, AnTrapError):
        return str(error), 2 if isinstance(error, ConfigError) else 1
    if full := next((words for cause in _causes(error) for words in _NO_ROOM if words in str(cause)), None):
        return f"cannot write {getattr(error, 'filename', None) or 'a file'}: {full}. Make room, and run again", 1
    return (str(error), 1) if isinstance(error, OSError) else None


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # For a locale that cannot show a prompt or a name.
    try:
        if arguments[0] not in _COMMANDS and not arguments[0].startswith("-"):
            raise unknown_name_error("command", arguments[0], _COMMANDS)
        status: int = app(arguments, prog_name="antrap", standalone_mode=False) or 0
        if status == _INTERRUPTED:
            raise KeyboardInterrupt
        sys.stdout.flush()
    except BrokenPipeError:
        return 1
    except (Exception, KeyboardInterrupt) as error:
        if not (explained := _explain(error)):
            raise
        fault, status = explained
        print(f"antrap: {one_line(fault)}", file=sys.stderr)
    return status
