"""`antrap report`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from antrap_gym.cli.view import AllowDifferent, open_index
from antrap_gym.errors import ConfigError, unknown_name_error
from antrap_gym.report.build import compare
from antrap_gym.report.device_comparison import across_devices, render
from antrap_gym.report.formats import format_name
from antrap_gym.runs.reader import are_named, load_runs
from antrap_gym.viewer.site import INDEX, write_site

_REDRAW = 200


def report(
    folders: Annotated[list[Path], typer.Argument(help="Run folders, or folders with some inside. Shards are merged.")],
    format: Annotated[str, typer.Option(help="table, md, csv, json or latex.")] = "table",
    allow_different: AllowDifferent = False,
    across: Annotated[
        str | None, typer.Option(help="devices: pair one agent's run on the phone with its run through adb, by task.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(help="Write a static site into this folder. It also takes training runs and sweeps.")
    ] = None,
    redraw: Annotated[
        int | None,
        typer.Option(min=0, help=f"With --html: draw the screens of so many episodes that stored none: {_REDRAW}."),
    ] = None,
) -> None:
    """Set runs side by side, and give each one's figures."""
    format_name(format)
    if across not in (None, "devices"):
        raise unknown_name_error("value of --across", across, ["devices"])
    if html:
        if across or format != "table":
            raise ConfigError(f"--html does not go with {'--across' if across else '--format'}")
        written = write_site(open_index(folders, allow_different), html, _REDRAW if redraw is None else redraw)
        print(f"Of {written.episodes:,} episodes, {written.pictured:,} have their screens", file=sys.stderr)
        print(html / INDEX)
        return
    if redraw is not None:
        raise ConfigError("--redraw goes with --html")
    runs = load_runs(folders)
    if across:
        print(render(across_devices(runs, allow_different=allow_different), format))
        return
    print(compare(runs, allow_different=allow_different, apart=not are_named(folders)).render(format))
