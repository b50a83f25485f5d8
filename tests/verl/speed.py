"""Times a step's training passes, verl's plain ones against ours: `python -m tests.verl.speed [MODEL DIALECT]`.

It is no test. The batch has 16 rows, half of them without advantage, and gets one update. Times are of one core.
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from verl.workers.engine import FSDPEngineWithLMHead

from antrap_training.verl.engine import SKIP, Engine
from tests.verl.models import save_model
from tests.verl.passes import batch_of, configured, engine_of, forked, gradient, log_probs, sampled

ADVANTAGES = [1, 1, -1, -1, 0, 0, 0, 0] * 2
CHECKED = 4
"""The rows whose old log-probabilities the trainer still makes, to compare them with the sampler's."""


def seconds(work):
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return median(times)


def measure(model, dialect, overrides):
    experiment, config = configured(model, dialect, *overrides)
    rows, _ = sampled(experiment, config, episodes=8)
    plain, cheap = engine_of(config, FSDPEngineWithLMHead), engine_of(config, Engine)
    whole = batch_of(rows, config, ADVANTAGES, pixels=True)
    skipping, checked = (
        batch_of(rows, config, ADVANTAGES, **{SKIP: True}),
        batch_of(rows[:CHECKED], config, [1] * CHECKED),
    )

    def plain_step():
        whole["old_log_probs"].values().copy_(log_probs(plain, whole).values())
        gradient(plain, whole)

    return seconds(plain_step), seconds(lambda: (log_probs(cheap, checked), gradient(cheap, skipping)))


if __name__ == "__main__":
    from tests.verl import speed  # The child must find the function by its module's name.

    with tempfile.TemporaryDirectory() as folder:
        model, dialect = sys.argv[1:3] or (save_model("qwen3_vl", Path(folder)), "mai_ui")
        plain, cheap = forked(speed.measure, Path(model), dialect, sys.argv[3:])
    print(f"plain {plain:.2f} s, cheap {cheap:.2f} s: {plain / cheap:.2f} times as fast")
