"""`antrap eval` with 64 workers, against a server that answers at once: on all cores, and on one."""

import json
import os
import random
import threading
from collections.abc import Iterator, Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import loky

from antrap_gym.agents.messages import PAPERS_PIXELS
from antrap_gym.evaluation.api import evaluate
from antrap_gym.tools.bench.workload import Measurement, Workload, fresh_process


class _InstantModel(ThreadingHTTPServer):
    """It taps at random, so that the screens vary, and gives up at about every tenth request."""

    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _InstantReply)
        self.times, self.numbers = list[float](), count()


class _InstantReply(BaseHTTPRequestHandler):
    protocol_version, wbufsize = "HTTP/1.1", -1
    server: _InstantModel

    def _send(self, body: object) -> None:
        self.send_response(200)
        self.send_header("Content-Length", str(len(data := json.dumps(body).encode())))
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self) -> None:
        self._send({"data": [{"id": "instant"}]})

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.times.append(perf_counter())
        rng = random.Random(next(self.server.numbers))
        tap = {"action": "click", "coordinate": [rng.randrange(1000), rng.randrange(1000)]}
        action = tap if rng.random() > 0.1 else {"action": "terminate", "status": "failure"}
        text = f"<tool_call>{json.dumps({'name': 'mobile_use', 'arguments': action})}</tool_call>"
        self._send({"model": "instant", "choices": [{"message": {"content": text}, "finish_reason": "stop"}]})

    def log_message(self, *_: object) -> None:
        pass


def _evaluate(url: str, tasks: Sequence[str], cores: int) -> None:
    if cores < loky.cpu_count():
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    with TemporaryDirectory() as folder:
        model: dict[str, Any] = {"agent": "qwen3_vl", "model": "instant", "base_url": url, "max_pixels": PAPERS_PIXELS}
        evaluate(**model, tasks=tasks, traps="none", attempts=1, workers=64, out=Path(folder, "run"))


def measure(workload: Workload) -> Iterator[Measurement]:
    for cores in sorted({loky.cpu_count(), *([1] if hasattr(os, "sched_setaffinity") else [])}):
        with _InstantModel() as server, fresh_process() as process:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                process.submit(_evaluate, f"http://127.0.0.1:{server.server_port}/v1", workload.tasks, cores).result()
                seconds = perf_counter() - server.times[0]
            finally:
                server.shutdown()
        name = f"evaluation with 64 workers, {cores} core{'s' * (cores > 1)}"
        basis = f"{len(server.times)} turns in {seconds:.1f} s from the first request"
        yield Measurement(name, f"{len(server.times) / seconds:.0f} turns/s", basis=basis)
