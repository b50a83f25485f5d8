"""Scores with 95% intervals. The unit is the task instance: attempts at one instance are not independent."""

import math
from collections.abc import Callable, Collection, Mapping
from statistics import NormalDist, fmean
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)

Instance = tuple[str, int]
Attempts = Mapping[Instance, list[bool]]
Scores = Mapping[Instance, float]
Metric = Callable[[list[bool]], float]
METRICS: tuple[Metric, ...] = (any, fmean, all)
"""Functions from an instance's attempts to its score: pass@k, the mean, and all-k-pass."""


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def of_tasks(attempts: Attempts, tasks: Collection[str]) -> Attempts:
    return {instance: passed for instance, passed in attempts.items() if instance[0] in tasks}


def scores(attempts: Attempts, metric: Metric) -> Scores:
    """Each instance's score, sorted so that sums do not depend on the order of storing."""
    return {instance: float(metric(attempts[instance])) for instance in sorted(attempts)}


def estimate(values: Scores) -> Estimate | None:
    return wilson(fmean(values.values()), len(values)) if values else None


def wilson(mean: float, n: int) -> Estimate:
    """Wilson's interval. It errs on the wide side for scores strictly between 0 and 1."""
    middle = (mean + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
    half = _Z * math.sqrt(mean * (1 - mean) / n + _Z**2 / (4 * n * n)) / (1 + _Z**2 / n)
    return Estimate(mean, max(0.0, middle - half), min(1.0, middle + half))


def difference(one: Scores, other: Scores) -> Estimate | None:
    """`one` less `other`, paired on the instances that both have.

    The interval is Agresti and Min's: two made-up pairs (half a gain, half a loss and one tie) keep it
    from shrinking to nothing when all pairs agree.
    """
    gaps = [one[instance] - other[instance] for instance in one if instance in other]
    if not gaps:
        return None
    n = len(gaps) + 2
    middle = sum(gaps) / n
    half = _Z * math.sqrt(((sum(gap * gap for gap in gaps) + 1) / n - middle**2) / n)
    return Estimate(fmean(gaps), max(-1.0, middle - half), min(1.0, middle + half))
