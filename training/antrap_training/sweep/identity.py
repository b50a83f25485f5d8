"""Keeps a sweep's cells comparable: all are trained from the same files, by the same code and versions."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from antrap_gym.errors import ConfigError
from antrap_gym.options import read_versioned
from antrap_gym.runs import digests, files
from antrap_gym.runs.identity import Identity, admit, identities, picture_folders
from antrap_training import inputs
from antrap_training.sweep.cells import Cell, CellFolder, SweepPlan


def _releases(cell_folders: Iterable[CellFolder]) -> list[Identity]:
    """The different code and versions that these cells were trained and tested by."""
    found: list[Identity] = []
    runs = (run for cell_folder in cell_folders for run in (cell_folder.base, cell_folder.train, cell_folder.test))
    for folder in dict.fromkeys(runs):
        if (folder / files.HEADER).exists():
            for one in identities(read_versioned(folder / files.HEADER, files.FORMAT)):
                release = Identity(versions=one.versions, code=one.code)
                found += [release] if all(known.differences(release) for known in found) else []
    return found


def _files(cell: Cell) -> dict[str, str]:
    pictures = {folder: digests.of_path(Path(folder)) for folder in picture_folders(cell.test)}
    return inputs.digests_of(cell.experiment) | pictures


def _replaced(cell_folder: CellFolder) -> str | None:
    """A file that has changed since the cell was run with it."""
    if not cell_folder.is_begun():
        return None
    if before := cell_folder.stored().files:
        return inputs.changed(before, cell_folder.cell.files)
    # The first release kept no digests, but a run's base is a copy of its `init`.
    init, copy = cell_folder.cell.experiment.get("init"), cell_folder.base / inputs.BASE / inputs.WEIGHTS
    if init and copy.exists() and (start := inputs.checkpoint_folder(Path(init))):
        return init if digests.of_path(start / inputs.WEIGHTS) != digests.of_path(copy) else None
    return None


def admitted(plan: SweepPlan, folder: Path, *, accept: bool) -> SweepPlan:
    """The plan with each cell's file digests. Changed files are refused; changed code and versions need `accept`."""
    by_inputs = {_inputs_key(cell): cell for cell in plan.cells}
    about = {
        key: {"files": _files(cell), "inherited_tasks": tuple(sorted(inputs.tasks_seen(cell.experiment)))}
        for key, cell in by_inputs.items()
    }
    cell_folders = [CellFolder(folder, cell.model_copy(update=about[_inputs_key(cell)])) for cell in plan.cells]
    for cell_folder in cell_folders:
        if path := _replaced(cell_folder):
            raise ConfigError(
                f"{path} has changed since {cell_folder.folder} was run; choose another folder with --out"
            )
    known = _releases(cell_folders)
    if not all(cell_folder.done.exists() for cell_folder in cell_folders):
        known, _ = admit(known, Identity.now({}), folder, accept=accept)
    accepted = {"accept_changes": accept or len(known) > 1}
    cells = tuple(cell_folder.cell.model_copy(update=accepted) for cell_folder in cell_folders)
    return plan.model_copy(update={"cells": cells})


def _inputs_key(cell: Cell) -> str:
    return str(inputs.all_files(cell.experiment))


def check_files(cell: Cell) -> None:
    """Refuse a cell whose files were replaced while the sweep ran."""
    if path := inputs.changed(cell.files, _files(cell)):
        raise ConfigError(f"{path} has changed since the sweep began")


def notes(cell_folders: Iterable[CellFolder]) -> Iterator[str]:
    """Warnings that these cells were not all made by the same code and versions."""
    known = _releases(cell_folders)
    for other in known[1:]:
        yield f"Warning: this mixes results from before and after a change: {known[0].differences(other)}."
