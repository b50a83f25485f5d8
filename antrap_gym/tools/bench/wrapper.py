"""What a trap wrapper adds to a step while it waits to fire."""

from collections.abc import Iterator
from statistics import median
from time import perf_counter

from antrap_gym.env.android import AndroidEnv
from antrap_gym.env.taxonomy import wrapper_class
from antrap_gym.errors import AnTrapError
from antrap_gym.progress_bars import track
from antrap_gym.tools.bench.workload import Measurement, Workload

_NEVER = 1e-15
"""A tiny probability. Not 0, so that the wrapper still draws at each step."""


def _ratios(workload: Workload, pixels: bool) -> Iterator[float]:
    """For each episode, the time of its steps with the wrapper over that without.

    A third environment takes each step first, so the caches are equally warm for both, and they take turns to be next.
    """
    leader = AndroidEnv(pixels=pixels)
    pair = AndroidEnv(pixels=pixels), wrapper_class("grounding_error")(AndroidEnv(pixels=pixels), probability=_NEVER)
    order = [0, 1]
    for task in track(workload.some_tasks(128), "Timing a wrapper"):
        seed, spent = next(workload.seeds), [0.0, 0.0]
        for env in (leader, *pair):
            env.reset(seed=seed, options={"task": task})
        while not leader.stage.done:
            leader.step(action := leader.solver_action())
            order.reverse()
            for side in order:
                start = perf_counter()
                info = pair[side].step(action)[-1]
                spent[side] += perf_counter() - start
                if info["traps"]:
                    raise AnTrapError(f"the trap fired in {task}, so its wrapper was not idle")
        yield spent[1] / spent[0]


def measure(workload: Workload) -> Iterator[Measurement]:
    for pixels in (True, False):
        ratios = list(_ratios(workload, pixels))
        name = "wrapper that does not fire" + ("" if pixels else ", pixels=False")
        yield Measurement(name, f"{median(ratios) - 1:+.1%}", "under 5%", f"median of {len(ratios)} paired episodes")
