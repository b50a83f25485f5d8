"""What the parts of the benchmark share."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from itertools import count
from multiprocessing import get_context
from typing import NamedTuple


class Measurement(NamedTuple):
    name: str
    value: str
    target: str = ""
    basis: str = ""
    """What it was worked out from, or why it was skipped."""


@dataclass
class Workload:
    tasks: Sequence[str]
    rounds: int = 1
    small: bool = False
    """Whether to do only enough to test each part."""
    seeds: Iterator[int] = field(default_factory=lambda: count(5_000_000))
    """No seed is given out twice, so no cache has met an episode's data."""
    times: dict[str, list[float]] = field(default_factory=dict)
    """Timings that two parts share."""

    def some_tasks(self, most: int) -> Sequence[str]:
        """At most `most` tasks, evenly spread."""
        return self.tasks[:: -(-len(self.tasks) // most)]


def fresh_process() -> ProcessPoolExecutor:
    """A new process, unaffected by the memory and caches of earlier parts."""
    return ProcessPoolExecutor(1, get_context("spawn"))
