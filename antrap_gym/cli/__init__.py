"""The `antrap` command. Results go to stdout and progress to stderr; a user's mistake gets one line and exit 2."""

import errno
import io
import os
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import wraps
from importlib.metadata import version
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any

import typer

from antrap_gym.errors import AnTrapError, ConfigError, one_line, unknown_name_error

_COMMANDS = {
    "demo": ("demo:demo", "Train a small policy and a specialist, and score both."),
    "tasks": ("tasks:tasks", "List the tasks."),
    "check": ("check:check", "Prove that tasks can be solved, and that shortcuts fail."),
    "traps": ("traps:traps", "List, check or draw the traps."),
    "eval": ("eval:evaluate", "Score an agent, clean and under traps."),
    "judge": ("judge:judge", "Judge a run's stored cases again."),
    "report": ("report:report", "Give the figures of runs, side by side."),
    "view": ("view:view", "Browse runs and their episodes."),
    "play": ("play:play", "Do tasks yourself in the browser."),
    "configs": ("configs:configs", "List, print or copy the shipped configurations."),
    "train": ("train:train", "Train with GRPO, locally or with verl."),
    "demos": ("demos:demos", "Record data for fine-tuning."),
    "export": ("export:export", "Turn a checkpoint into a model that vLLM serves."),
    "sweep": ("sweep:sweep", "Train and test a grid of conditions, settings and seeds."),
    "serve": ("serve:serve", "Serve episodes to OpenEnv's clients."),
    "serve-phone": ("serve:serve_phone", "Serve the built-in phone to adb."),
    "doctor": ("doctor:doctor", "Check adb, the devices, AndroidWorld and a model's server."),
    "bench": ("bench:bench", "Measure speed and memory."),
}
"""Each command's function, which is imported only to run it, and its line in the list."""

_INTERRUPTED = 130
_NO_ROOM = [os.strerror(number) for number in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]


def _with_paths_expanded(command: Callable[..., None]) -> Callable[..., None]:
    """Expand `~` in a command's paths, which a shell does not do in `--out=~/runs`."""
    from antrap_gym.options import expand_path  # It brings pydantic, which the list of commands does not need.

    def expanded(value: object) -> object:
        if isinstance(value, list):
            return list(map(expanded, value))
        return Path(expand_path(str(value))) if isinstance(value, Path) else value

    @wraps(command)
    def run(**arguments: Any) -> None:
        command(**{name: expanded(value) for name, value in arguments.items()})

    return run


def _root(show: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    if show:
        print(f"antrap-gym {version('antrap-gym')}")
        raise typer.Exit


def application(loaded: Collection[str] = _COMMANDS) -> typer.Typer:
    """The command line. Commands that are not `loaded` are only listed."""
    app = typer.Typer(help="Test and train Android agents against runtime traps.", add_completion=False)
    app.callback(invoke_without_command=True)(_root)
    for name, (function, summary) in _COMMANDS.items():
        command = _with_paths_expanded(resolve_name(f"{__name__}.{function}")) if name in loaded else lambda: None
        app.command(name, short_help=summary)(command)
    return app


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
        status: int = application(arguments)(arguments, prog_name="antrap", standalone_mode=False) or 0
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
