"""A whole turn of `ChatEnv`, from a reply to the next request, beside Pillow's resize and PNG of the same screens."""

import io
from collections.abc import Iterator
from statistics import fmean
from time import perf_counter

from PIL import Image

from antrap_gym.adapters import ChatEnv
from antrap_gym.agents.messages import PAPERS_PIXELS
from antrap_gym.env.android import AndroidEnv
from antrap_gym.progress_bars import track
from antrap_gym.tools.bench.workload import Measurement, Workload

SIZES = {"the paper's size": PAPERS_PIXELS, "full size": None}
_PILLOW_EVERY = 10


def timings(workload: Workload, size: str) -> tuple[list[float], list[float]]:
    """The seconds of each turn, and of Pillow's work on every tenth screen."""
    if size not in workload.times:
        chat = ChatEnv(AndroidEnv(), "qwen3_vl", max_pixels=SIZES[size])
        for _ in range(2):  # The first pass loads fonts and glyphs.
            ours, pillows = workload.times[size], workload.times[f"Pillow, {size}"] = [], []
            for task in track(workload.some_tasks(124), f"Timing turns at {size}"):
                chat.reset(seed=next(workload.seeds), options={"task": task})
                while not chat.episode.done:
                    reply, start = chat.solver_reply(), perf_counter()
                    chat.step(reply)
                    ours.append((middle := perf_counter()) - start)
                    if len(ours) % _PILLOW_EVERY == 1:
                        image = Image.fromarray(chat.episode.context.observation["screenshot"])
                        image = image.resize(chat.prompting.sizing.fit(image.size), Image.Resampling.BICUBIC)
                        image.save(io.BytesIO(), "PNG", compress_level=1)
                        pillows.append(perf_counter() - middle)
    return workload.times[size], workload.times[f"Pillow, {size}"]


def measure(workload: Workload) -> Iterator[Measurement]:
    for size in SIZES:
        ours, pillows = map(fmean, timings(workload, size))
        basis = f"{1000 * ours:.1f} ms against {1000 * pillows:.1f}, mean of {len(workload.times[size])}"
        yield Measurement(f"turn at {size}, against Pillow", f"{pillows / ours:.1f} times faster", "5 or more", basis)
