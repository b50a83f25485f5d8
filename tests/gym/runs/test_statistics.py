from random import Random

import pytest

from antrap_gym.runs.statistics import difference, estimate


@pytest.mark.parametrize(
    ("passed", "n", "low", "high"), [(81, 263, 0.2553, 0.3662), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718)]
)
def test_wilson_intervals_match_newcombes_examples(passed, n, low, high):
    values = {("task", seed): float(seed < passed) for seed in range(n)}
    assert estimate(values) == pytest.approx((passed / n, low, high), abs=1e-4)


def test_a_difference_is_paired_and_covers_the_truth():
    one, other = {("a", 0): 1.0, ("b", 0): 1.0, ("only", 0): 0.0}, {("a", 0): 0.0, ("b", 0): 1.0}
    # Worked out: the middle is 1/4, and the standard error is the root of (2/4 - 1/16) / 4.
    assert difference(one, other) == pytest.approx((0.5, 0.25 - 0.6482, 0.25 + 0.6482), abs=1e-4)
    rng, covered = Random(0), 0
    for _ in range(1000):
        before = {("task", seed): float(rng.random() < 0.8) for seed in range(50)}
        after = {key: value * (rng.random() < 0.75) for key, value in before.items()}
        _, low, high = difference(before, after)
        covered += low <= 0.2 <= high
    assert 925 <= covered <= 975
