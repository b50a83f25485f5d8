"""The memory of many live phones in one process, and whether it grows as they play."""

import gc
import mmap
from collections.abc import Iterator, Sequence
from itertools import count, cycle, islice
from pathlib import Path

from antrap_gym.env.android import AndroidEnv
from antrap_gym.progress_bars import track
from antrap_gym.tools.bench.workload import Measurement, Workload, fresh_process

_STATM = Path("/proc/self/statm")
_DRAWN = 50
"""The many phones render one step in this many."""
_READINGS = 4


def _resident() -> float:
    """Resident memory in MB."""
    gc.collect()
    return int(_STATM.read_text().split()[1]) * mmap.PAGESIZE / 1e6


def _readings(tasks: Sequence[str], seed: int, phones: int, steps: int) -> list[float]:
    """The memory with one phone, with all of them in mid-episode, and after each equal part of the steps."""
    episodes, clock = zip(cycle(tasks), count(seed)), count()

    def begin(env: AndroidEnv) -> AndroidEnv:
        task, seed = next(episodes)
        env.reset(seed=seed, options={"task": task})
        return env

    def new() -> AndroidEnv:
        return begin(AndroidEnv(pixels=False, render_mode="rgb_array"))

    def play(envs: Iterator[AndroidEnv], steps: int, drawn: int = _DRAWN) -> float:
        for env in islice(envs, steps):
            env.step(env.solver_action())
            if next(clock) % drawn == 0:
                env.render()
            if env.stage.done:
                begin(env)
        return _resident()

    # Drawing all of these steps fills the caches, which the phones share.
    alone = play(cycle([new()]), 36 * len(tasks), drawn=1)
    many = cycle([new() for _ in range(phones)])
    together = play(many, 5 * phones)
    return [alone, together, *(play(many, steps // _READINGS) for _ in track(range(_READINGS), "Playing many phones"))]


def measure(workload: Workload) -> Iterator[Measurement]:
    phones, steps = (4, 40) if workload.small else (256, 100_000)
    name = f"each of {phones} live phones"
    if not _STATM.exists():
        yield Measurement(name, "skipped", basis="this system has no /proc to read memory from")
        return
    with fresh_process() as process:
        readings = process.submit(_readings, workload.tasks, next(workload.seeds), phones, steps)
        alone, together, *later = readings.result()
    basis = f"{alone:.0f} MB, then {together:.0f} MB"
    yield Measurement(name, f"{(together - alone) / phones:.2f} MB", "under 5 MB", basis)
    growth = later[-1] - later[_READINGS // 2 - 1]
    basis = f"{', '.join(f'{reading:.0f}' for reading in later)} MB by quarters"
    yield Measurement(f"growth in the last half of {steps:,} steps", f"{growth:+.1f} MB", "flat", basis)
