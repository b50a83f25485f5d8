"""Run cells on this machine or as Ray tasks. Any number of jobs may work on one folder at once."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from functools import partial
from importlib.util import find_spec
from multiprocessing.pool import ThreadPool
from pathlib import Path

from antrap_gym.errors import ConfigError, install_command
from antrap_gym.runs import files
from antrap_training.demos.folder import read_specs
from antrap_training.experiment import Architecture, LocalExperiment
from antrap_training.private_ray import private
from antrap_training.run import parse_experiment
from antrap_training.sweep.cells import Cell, CellFolder, CellStatus, SweepPlan
from antrap_training.sweep.config import TASK_KEYS, under
from antrap_training.verl.experiment import VerlExperiment

_LOCK_TIMEOUT = 1.0
"""Seconds to wait for a cell's lock, which a status check holds briefly."""


def require(extra: str, *modules: str) -> None:
    if missing := next((module for module in modules if not find_spec(module)), None):
        raise ConfigError(f"this needs {missing}; run: {install_command(extra)}")


def check_trainer(plan: SweepPlan, folder: Path) -> None:
    """Run the checks of the cells that need the trainer to be installed."""
    if plan.trainer == "local":
        require("train", "torch", "safetensors")
        from antrap_training.local import checkpoint, policies, unsolvable

        for start in {cell.experiment["init"] for cell in plan.cells if cell.experiment.get("init")}:
            with under("train.init"):
                checkpoint.load(Path(start))
        for demos in {cell.experiment.get("imitation", {}).get("demos") for cell in plan.cells} - {None}:
            with under("imitation.demos"):
                read_specs(Path(demos))
        # A cell's own warning goes only to its log, and knows nothing of the test.
        cells = {str([cell.experiment.get(key) for key in (*TASK_KEYS, "policy")]): cell for cell in plan.cells}
        tasks: dict[str, set[str]] = {}
        for local in (LocalExperiment.parse(cell.experiment, cell.name) for cell in cells.values()):
            tasks.setdefault(local.policy.kind, set(plan.cells[0].test["tasks"])).update(local.tasks)
        for kind, names in tasks.items():
            unsolvable.warn_of_unsolvable(policies.new_policy(Architecture(kind=kind)), names)
        return
    from antrap_training.verl import launch

    for cell in {str(cell.settings): cell for cell in plan.cells}.values():
        experiment = parse_experiment(cell.experiment, cell.name)
        assert isinstance(experiment, VerlExperiment)
        with under(f"train, for {cell.name}"):
            launch.describe(experiment, CellFolder(folder, cell).train)


def check_sharing(plan: SweepPlan, *, jobs: int, ray: str | None, gpus: float) -> None:
    """Refuse to run verl's cells if they would compete for GPUs or a cluster, or have no server."""
    server, experiment = plan.cells[-1].server, parse_experiment(plan.cells[-1].experiment, "train")
    if not isinstance(experiment, VerlExperiment):
        return
    if not server.url and not shutil.which(server.command[0]):
        raise ConfigError(f"server.command: there is no program {server.command[0]}")
    if ray and experiment.cluster:
        raise ConfigError("with train.cluster each cell takes that cluster by itself, so leave out --ray")
    if experiment.hardware != "cpu" and not (gpus if ray else jobs == 1):
        raise ConfigError("cells side by side need GPUs of their own: give --ray with --gpus, or use a job array")


def run_cell(folder: Path, cell: Cell, directory: Path) -> tuple[Cell, CellStatus]:
    """Run a cell, unless it is done or another job has it. Its relative paths start from `directory`."""
    cell_folder = CellFolder(folder, cell)
    with cell_folder.held(_LOCK_TIMEOUT) as ours:
        if ours and not cell_folder.done.exists():
            cell_folder.failure.unlink(missing_ok=True)
            files.replace_file(cell_folder.spec, [cell.model_dump_json(indent=2).encode()])
            status = _work(folder, cell_folder, directory)
            if not cell_folder.done.exists() and not cell_folder.failure.exists():
                cell_folder.failure.write_text(f"its process ended with status {status}", encoding="utf-8")
    return cell, cell_folder.status()


def _work(folder: Path, cell_folder: CellFolder, directory: Path) -> int:
    # A process of its own frees the GPUs and Ray, and lets a cell crash without the rest.
    command = [sys.executable, "-P", "-m", "antrap_training.sweep.worker", str(folder), str(cell_folder.spec)]
    start = partial(subprocess.Popen, command, cwd=directory, stdin=subprocess.PIPE, process_group=0)
    with cell_folder.log.open("ab") as log, start(stdout=log, stderr=log) as process:
        try:
            return process.wait()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)  # Whatever it left behind, such as a model server.


def here(folder: Path, cells: Sequence[Cell], jobs: int) -> Iterator[tuple[Cell, CellStatus]]:
    # Its threads are daemons, so Ctrl-C ends this process at once, and the workers then end themselves.
    with ThreadPool(jobs) as pool:
        yield from pool.imap_unordered(lambda cell: run_cell(folder, cell, Path.cwd()), cells)


def on_ray(
    folder: Path, cells: Sequence[Cell], address: str, jobs: int | None, gpus: float
) -> Iterator[tuple[Cell, CellStatus]]:
    require("ray", "ray")
    import ray

    local = {"include_dashboard": False, "num_cpus": jobs, "object_store_memory": 2**27} if address == "local" else {}
    try:
        with private() if local else nullcontext():
            ray.init(address=address, logging_level="ERROR", **local)
        if gpus and not any(node["Resources"].get("GPU", 0) >= gpus for node in ray.nodes()):
            raise ConfigError(f"no node of the Ray cluster has {gpus:g} GPUs; see --gpus")
        task = ray.remote(num_cpus=1, num_gpus=gpus)(run_cell)
        waiting, running = list(cells), dict[object, Cell]()
        while waiting or running:
            while waiting and len(running) < (jobs or len(cells)):
                running[task.remote(folder, waiting[0], Path.cwd())] = waiting[0]
                del waiting[0]
            (finished,), _ = ray.wait(list(running))
            cell = running.pop(finished)
            try:
                yield ray.get(finished)
            except ray.exceptions.RayError as error:
                yield cell, CellStatus("failed", str(error).strip().rpartition("\n")[2])
    except ConnectionError as error:
        raise ConfigError(f"cannot join the Ray cluster {address}: {error}") from None
    finally:
        ray.shutdown()
