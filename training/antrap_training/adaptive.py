"""Adaptive mixing: more groups for the subcategories whose groups still have a signal, and so a gradient.

With u the user's weights as shares, and s the estimated share of a subcategory's groups that have a signal, a group is
given the subcategory k with the probability

    floor * u_k + (1 - floor) * u_k * s_k / sum(u * s)
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from random import Random
from statistics import fmean
from typing import Any

from antrap_training.experiment import Experiment


def draw(weights: Mapping[str, float], rng: Random) -> str:
    return rng.choices(list(weights), list(weights.values()))[0]


class Mixer:
    """Weights the subcategories. Its only state is `signal`, which is logged with each iteration."""

    def __init__(self, experiment: Experiment, signal: Mapping[str, float] | None = None) -> None:
        assert experiment.grpo.adaptive
        self._options, self._shares = experiment.grpo.adaptive, experiment.condition.mixture
        self.signal = dict(signal or dict.fromkeys(self._shares, 0.5))

    @property
    def weights(self) -> dict[str, float]:
        earned = {kind: share * self.signal[kind] for kind, share in self._shares.items()}
        floor, total = self._options.floor, sum(earned.values())
        return {
            kind: floor * share + (1 - floor) * (earned[kind] / total if total else share)
            for kind, share in self._shares.items()
        }

    def learn(self, groups: Iterable[tuple[str, bool]]) -> dict[str, Any]:
        """Update from each group's subcategory and whether it had a signal, and return the iteration's metrics."""
        weights, seen = self.weights, defaultdict(list)
        for kind, signal in groups:
            seen[kind].append(signal)
        # A batch's groups count equally, so the order in which they ended does not matter.
        for kind, signals in seen.items():
            kept = (1 - 1 / self._options.memory) ** len(signals)
            self.signal[kind] = kept * self.signal[kind] + (1 - kept) * fmean(signals)
        return {"weights": weights, "drawn": {kind: len(seen[kind]) for kind in weights}, "signal": dict(self.signal)}
