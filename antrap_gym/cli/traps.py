"""`antrap traps`"""

import inspect
from pathlib import Path
from typing import Annotated

import typer

from antrap_gym.env.taxonomy import MIXED, class_name, layer_of, trap_name, trap_names, wrapper_class
from antrap_gym.env.trap import Schedule
from antrap_gym.errors import ConfigError
from antrap_gym.report.formats import grid
from antrap_gym.tools import trap_picture


def _summary(name: str) -> str:
    return (inspect.getdoc(wrapper_class(name)) or "").partition("\n")[0]


def _arguments(name: str) -> str:
    wrapper = wrapper_class(name)
    rows = [
        [key, "all ten" if key == "traps" else repr(field.default), field.description or ""]
        for key, field in {**wrapper.Effect.model_fields, **Schedule.model_fields}.items()
    ]
    table = grid([["Argument", "Default", "Meaning"], *rows], left=3)
    return f"AnTrap/{class_name(trap_name(name))}-v0: {_summary(name)}\n\n{table}"


def traps(
    name: Annotated[str | None, typer.Argument(help="Show this trap's arguments.")] = None,
    picture: Annotated[Path | None, typer.Option(help="Draw the ten traps into this PNG file.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Test the named trap, as check_trap() does.")] = False,
) -> None:
    """List the traps, show the arguments of one or check it, or draw them all."""
    if picture:
        if picture.suffix.lower() != ".png" or not picture.parent.is_dir():
            raise ConfigError(f"--picture must be a .png file in a folder that exists, not {picture}")
        trap_picture.picture().save(picture, optimize=True)
        print(f"Wrote {picture}")
    elif check:
        from antrap_wrappers import check_trap

        if not name:
            raise ConfigError("name the trap to check")
        checked = check_trap(name)
        print(f"It passes: fired in {checked.fired} of {checked.episodes} episodes, withheld {checked.withheld} times.")
    elif name:
        print(_arguments(name))
    else:
        rows = [
            [trap, "" if trap == MIXED else layer_of(trap), wrapper_class(trap).__name__, _summary(trap)]
            for trap in trap_names()
        ]
        print(grid([["Trap", "Layer", "Wrapper", "Effect"], *rows], left=4))
