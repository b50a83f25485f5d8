"""Trains and tests one cell, in a process of its own: `python -m antrap_training.sweep.worker SWEEP CELL_FILE`."""

import gc
import os
import signal
import sys
import threading
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from filelock import FileLock

from antrap_gym.agents.clients.client import Client
from antrap_gym.errors import AnTrapError
from antrap_gym.evaluation import agent_spec
from antrap_gym.evaluation.agent_spec import AgentSpec
from antrap_gym.evaluation.api import evaluate
from antrap_gym.evaluation.config import EvalConfig
from antrap_gym.runs.reader import Run
from antrap_training.experiment import Experiment
from antrap_training.run import parse_experiment, train
from antrap_training.sweep.cells import BASE, Cell, CellFolder
from antrap_training.sweep.identity import check_files
from antrap_training.sweep.serving import served
from antrap_training.verl.experiment import VerlExperiment


def _experiment(cell: Cell, values: dict[str, Any], name: str) -> Experiment:
    return parse_experiment(values | {"accept_changes": cell.accept_changes}, name)


def _local(cell_folder: CellFolder) -> str:
    cell = cell_folder.cell
    cell_folder.base.parent.mkdir(exist_ok=True)
    # Whichever cell comes first imitates, once for all that start from the same policy.
    with FileLock(f"{cell_folder.base}.lock"):
        policy = train(_experiment(cell, cell.base_experiment, cell.base), cell_folder.base).policy
    if cell.condition != BASE:
        values = cell.experiment | {"init": policy, "imitation": {}}  # The base has done the imitating.
        policy = train(_experiment(cell, values, cell.name), cell_folder.train).policy
    return str(policy)


def _verl(cell_folder: CellFolder, experiment: VerlExperiment, settings: EvalConfig, stack: ExitStack) -> AgentSpec:
    from antrap_training.verl import launch

    cell, dialect = cell_folder.cell, experiment.prompting.dialect
    cell_folder.base.parent.mkdir(exist_ok=True)
    with FileLock(f"{cell_folder.base}.lock"):
        start = cell.base_experiment | {"accept_changes": cell.accept_changes}
        model = launch.untrained(VerlExperiment.parse(start, cell.base), cell_folder.base)
    if cell.condition != BASE:
        imitated = Path(model) if experiment.first_imitates else None
        model = str(launch.train(experiment, cell_folder.train, imitated).policy)
    service = settings.service(dialect, model, "http://127.0.0.1")
    url = stack.enter_context(served(cell.server, service))
    service = settings.service(dialect, model, url)
    client = stack.enter_context(closing(Client(service)))
    # The base is prompted as the trained models are, or the comparison would include the prompt.
    agent = agent_spec.model_spec(client, settings.prompting(dialect, experiment.prompting))
    if popups := settings.popup_service(service):
        return agent_spec.with_popups_by(stack.enter_context(closing(Client(popups))), agent)
    return agent


def work(cell_folder: CellFolder) -> None:
    cell = cell_folder.cell
    experiment = _experiment(cell, cell.experiment, cell.name)
    options = cell.test | {"accept_changes": cell.accept_changes, "name": cell.name, "out": cell_folder.test}
    check_files(cell)
    with ExitStack() as stack:
        agent: AgentSpec | str
        if isinstance(experiment, VerlExperiment):
            agent = _verl(cell_folder, experiment, EvalConfig.parse(options, "test"), stack)
        else:
            agent = _local(cell_folder)
        gc.freeze()  # Or each full collection during the test would go through all of torch.
        evaluate(agent=agent, **options)
    counts = Run.load(cell_folder.test).condition_counts.values()
    if errors := sum(counted.outcomes["error"] for counted in counts):
        raise AnTrapError(f"{errors} episodes ended in an error: {max(counted.fault for counted in counts)}")
    cell_folder.done.touch()


def _end_with_the_sweep() -> None:
    """Kill this process and all that it started when the sweep, which holds the other end of stdin, dies."""
    os.read(0, 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def main(sweep: str, spec: str) -> None:
    threading.Thread(target=_end_with_the_sweep, daemon=True).start()
    cell_folder = CellFolder(Path(sweep), Cell.model_validate_json(Path(spec).read_bytes()))
    try:
        work(cell_folder)
    except Exception as error:
        fault = str(error) if isinstance(error, AnTrapError) else f"{type(error).__name__}: {error}"
        cell_folder.failure.write_text(" ".join(fault.split())[:500], encoding="utf-8", errors="replace")
        raise


if __name__ == "__main__":
    main(*sys.argv[1:])
