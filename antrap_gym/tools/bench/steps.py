"""Steps, forks and resets, in milliseconds and in copies of one frame."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean
from time import perf_counter
from typing import TypeVar

from antrap_gym.env.android import AndroidEnv
from antrap_gym.progress_bars import track
from antrap_gym.tools.bench.workload import Measurement, Workload

T = TypeVar("T")

COPY, STEP = "copy of one frame", "step"
_HALF, _BLIND = ", scale=0.5", ", pixels=False"
_TARGETS = {
    COPY: "",
    STEP: "4 or fewer",
    STEP + _HALF: "less than full size",
    STEP + _BLIND: "0.5 or fewer",
    "fork": "1 or fewer",
    "reset": "5 or fewer",
    "reset" + _BLIND: "5 or fewer",
    "solver's choice": "",
}


def _timings(workload: Workload) -> dict[str, list[float]]:
    """The seconds that each operation took, over solver episodes of every task in each round."""
    times = dict[str, list[float]]()

    def timed(name: str, operation: Callable[[], T]) -> T:
        start = perf_counter()
        value = operation()
        times.setdefault(name, []).append(perf_counter() - start)
        return value

    def play(env: AndroidEnv, mode: str) -> None:
        for task in workload.tasks:
            _, info = timed("reset" + mode, partial(env.reset, seed=next(workload.seeds), options={"task": task}))
            while "is_success" not in info:
                action = timed("solver's choice", env.solver_action) if mode == _BLIND else env.solver_action()
                observation, *_, info = timed(STEP + mode, partial(env.step, action))
                if mode == _BLIND:
                    timed("fork", env.fork)
                elif not mode:
                    timed(COPY, observation["screenshot"].copy)

    envs = {"": AndroidEnv(), _BLIND: AndroidEnv(pixels=False), _HALF: AndroidEnv(scale=0.5)}
    for mode, env in track(envs.items(), "Timing solver episodes"):
        kept = dict(times)
        if mode != _BLIND:
            play(env, mode)  # Fonts and glyphs of a size are loaded once in a process's life.
        for name in times.keys() - kept.keys():
            del times[name]
        for _ in range(workload.rounds):
            play(env, mode)
    return times


def measure(workload: Workload) -> Iterator[Measurement]:
    times = _timings(workload)
    unit = fmean(times[COPY])
    for name, target in _TARGETS.items():
        mean = fmean(times[name])
        basis = f"{1000 * mean:.3f} ms, mean of {len(times[name])}"
        yield Measurement(name, f"{mean / unit:.2f} copies", target, basis)
