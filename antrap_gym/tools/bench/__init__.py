"""What the environment costs. Each part measures some rows of the table in docs/performance.md."""

from collections.abc import Callable, Iterable, Sequence

from antrap_gym.errors import ConfigError, unknown_name_error
from antrap_gym.report.formats import grid
from antrap_gym.tools.bench import (
    adb,
    chromium,
    evaluation,
    phones,
    sessions,
    startup,
    steps,
    turns,
    waits,
    workers,
    wrapper,
)
from antrap_gym.tools.bench.workload import Measurement, Workload

PARTS: dict[str, Callable[[Workload], Iterable[Measurement]]] = {
    "turns": turns.measure,
    "chromium": chromium.measure,
    "evaluation": evaluation.measure,
    "steps": steps.measure,
    "startup": startup.measure,
    "wrapper": wrapper.measure,
    "phones": phones.measure,
    "workers": workers.measure,
    "adb": adb.measure,
    "waits": waits.measure,
    "sessions": sessions.measure,
}


def select_parts(names: str) -> list[str]:
    """Read `all`, or part names with commas."""
    chosen = {name.strip().lower() for name in names.split(",")} - {""}
    for name in sorted(chosen - {"all", *PARTS}):
        raise unknown_name_error("part", name, [*PARTS, "all"])
    if not chosen:
        raise ConfigError(f"name a part: {', '.join(PARTS)} or all")
    return [name for name in PARTS if name in chosen or "all" in chosen]


def report(parts: Sequence[str], workload: Workload) -> str:
    figures = [figure for part in parts for figure in PARTS[part](workload)]
    return grid([["Measurement", "Measured", "Target", "From"], *figures], left=4)
