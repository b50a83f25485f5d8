"""The attempts that a run is to make, each with a number."""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate
from typing import Any, NamedTuple

from antrap_gym.catalog.wordings import WORDINGS
from antrap_gym.runs.records import RunConfig


class Attempt(NamedTuple):
    task: str
    seed: int
    condition: str
    attempt: int


class AttemptGrid:
    """Tasks × instances × conditions × attempts, from a run's configuration. No list of them is ever built.

    The tasks that are `unworded` have none of the conditions that need another wording.
    """

    def __init__(self, config: RunConfig) -> None:
        self._tasks = config["tasks"]
        self._seeds = range(config["seed"], config["seed"] + config["instances"])
        every = [condition["name"] for condition in config["conditions"]]
        fewer = [c["name"] for c in config["conditions"] if c.get("variant") not in WORDINGS]
        unworded = set(config.get("unworded", ()))
        self._conditions = [fewer if task in unworded else every for task in self._tasks]
        self._attempts = range(config["attempts"])
        each = len(self._seeds) * len(self._attempts)
        *self._starts, self.total = accumulate((each * len(names) for names in self._conditions), initial=0)
        part, parts = config["shard"] or (1, 1)
        self.numbers = range(part - 1, self.total, parts)
        """The numbers of this shard's attempts."""

    def attempt(self, number: int) -> Attempt:
        task = bisect_right(self._starts, number) - 1
        number, attempt = divmod(number - self._starts[task], len(self._attempts))
        seed, condition = divmod(number, len(names := self._conditions[task]))
        return Attempt(self._tasks[task], self._seeds[seed], names[condition], attempt)

    def place(self, line: Mapping[str, Any]) -> int:
        """A stored line's index among this shard's attempts. Raises ValueError if it has none."""
        names = self._conditions[task := self._tasks.index(line["task"])]
        number = self._seeds.index(line["seed"]) * len(names) + names.index(line["condition"])
        number = number * len(self._attempts) + self._attempts.index(line["attempt"])
        return self.numbers.index(self._starts[task] + number)
