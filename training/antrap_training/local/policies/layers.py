"""What both of our policies are built from."""

from random import Random

import numpy as np
from torch import Tensor, nn

NEVER = -1e9
"""The logit of a move that cannot be made."""


class Block(nn.Module):
    """A pre-norm transformer layer."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.merge = nn.Linear(width, width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )

    def forward(self, x: Tensor, present: Tensor) -> Tensor:
        query, key, value = self.project(x).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        attended = nn.functional.scaled_dot_product_attention(query, key, value, present[:, None, None])
        x = x + self.merge(attended.transpose(1, 2).flatten(2))
        output: Tensor = x + self.feed(x)
        return output


def pick(logits: np.ndarray, rng: Random, temperature: float) -> tuple[int, float]:
    """A sampled index and its log-probability. Temperature 0 is greedy."""
    if not temperature:
        return int(logits.argmax()), 0.0
    weights = np.exp((logits.astype(np.float64) - logits.max()) / temperature)
    totals = weights.cumsum()
    index = int(totals.searchsorted(rng.random() * totals[-1], "right"))
    return index, float(np.log(weights[index] / totals[-1]))
