"""Intervals over training seeds and tasks together."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean, stdev
from typing import TypeVar

from scipy.stats import t

from antrap_gym.runs.statistics import Estimate, Scores, difference, estimate

K = TypeVar("K")
SeedScores = Sequence[Scores]
"""One seed's scores under each of the test conditions that are averaged."""


def _half_width(means: Sequence[float]) -> float:
    n = len(means)
    return float(t.ppf(0.975, n - 1)) * stdev(means) / math.sqrt(n) if n > 1 else 0.0


def _means(pairs: Iterable[tuple[K, float]]) -> dict[K, float]:
    grouped = defaultdict(list)
    for key, value in pairs:
        grouped[key].append(value)
    return {key: fmean(values) for key, values in grouped.items()}


def over_seeds_and_tasks(runs: Sequence[SeedScores], *, signed: bool = False) -> Estimate | None:
    """The mean over seeds, with a 95% interval. With `signed`, the scores are paired differences.

    Student's half-widths over the seeds' means and over the tasks' means are added in quadrature. Both hold the noise
    of single episodes, so this errs on the wide side. The tasks' part is never less than the interval over instances,
    which keeps it from vanishing when all tasks agree.
    """
    by_seed = [fmean(fmean(s.values()) for s in run if s) for run in runs if any(run)]
    by_instance = _means(pair for run in runs for scores in run for pair in scores.items())
    least = difference(by_instance, dict.fromkeys(by_instance, 0.0)) if signed else estimate(by_instance)
    if least is None:
        return None
    by_task = _means((task, score) for (task, _), score in by_instance.items())
    value, seeds, tasks = fmean(by_seed), _half_width(by_seed), _half_width(list(by_task.values()))
    below, above = (math.hypot(seeds, max(tasks, gap)) for gap in (least.value - least.low, least.high - least.value))
    return Estimate(value, max(value - below, -1.0 * signed), min(value + above, 1.0))
