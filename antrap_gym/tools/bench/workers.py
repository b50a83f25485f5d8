"""One evaluation of the solver, clean and under traps, with one worker and with two."""

from collections.abc import Iterator, Sequence
from concurrent.futures import wait
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from antrap_gym.evaluation.api import evaluate
from antrap_gym.tools.bench.workload import Measurement, Workload, fresh_process

_CONDITIONS = "none,grounding_error,context_disruption"


class _Timing(NamedTuple):
    episodes: int
    whole: float
    playing: float
    """Seconds from when the first episode was kept."""


def _evaluate(tasks: Sequence[str], instances: int, workers: int, folder: Path) -> int:
    size = {"attempts": 1, "instances": instances, "workers": workers}
    return evaluate(agent="solver", tasks=tasks, traps=_CONDITIONS, out=folder, **size).run.episodes


def _time(tasks: Sequence[str], instances: int, workers: int) -> _Timing:
    with ExitStack() as stack:
        folder, process = Path(stack.enter_context(TemporaryDirectory()), "run"), stack.enter_context(fresh_process())
        lines = folder / "episodes.jsonl"
        start = first = perf_counter()
        run = process.submit(_evaluate, tasks, instances, workers, folder)
        while not (lines.exists() and lines.stat().st_size) and not wait([run], 0.01).done:
            first = perf_counter()
        episodes, end = run.result(), perf_counter()
    return _Timing(episodes, end - start, end - first)


def measure(workload: Workload) -> Iterator[Measurement]:
    one, two = (_time(workload.tasks, 1 if workload.small else 4, workers) for workers in (1, 2))
    for name, alone, paired in (("playing", one.playing, two.playing), ("with start-up", one.whole, two.whole)):
        basis = f"{one.episodes} episodes in {alone:.1f} s and {paired:.1f} s"
        yield Measurement(f"2 workers against 1, {name}", f"{alone / paired:.2f} times", "1.7 or more", basis)
