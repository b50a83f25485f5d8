"""`antrap view`"""

import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from antrap_gym.viewer.folders import Readers
from antrap_gym.viewer.run_index import RunIndex

Port = Annotated[int | None, typer.Option(min=0, max=65_535, help="On 127.0.0.1; 0 takes a free one.")]
AllowDifferent = Annotated[
    bool, typer.Option("--allow-different", help="Put unlike runs in one table, each with all its instances.")
]


def open_index(folders: Sequence[Path], allow_different: bool) -> RunIndex:
    from antrap_training import curves
    from antrap_training.sweep.report import page

    return RunIndex(folders, Readers(curves.page, page.cells, page.page), allow_different=allow_different)


def view(
    folders: Annotated[list[Path], typer.Argument(help="Evaluations, training runs or sweeps, or folders of them.")],
    port: Port = None,
    allow_different: AllowDifferent = False,
) -> None:
    """Browse runs and their episodes, finished or not, and tag steps, until Ctrl-C. It prints the address to open."""
    from antrap_gym.viewer.live import viewer
    from antrap_gym.viewer.server import serving

    index = open_index(folders, allow_different)
    index.overview()  # Runs that cannot be compared are refused here, and not in the browser.
    with serving(viewer(index), port, usual=8470) as address, suppress(KeyboardInterrupt):
        print(f"Open {address}", flush=True)
        threading.Event().wait()
