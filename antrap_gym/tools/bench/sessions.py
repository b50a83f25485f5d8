"""The OpenEnv server with many sessions at once, played by OpenEnv's own client from this process."""

import asyncio
import subprocess
import sys
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from time import perf_counter
from typing import Any, NamedTuple

import psutil

from antrap_gym.adapters import ChatEnv
from antrap_gym.agents.messages import PAPERS_PIXELS
from antrap_gym.conditions.condition import parse_condition
from antrap_gym.env.taxonomy import MIXED
from antrap_gym.errors import AnTrapError
from antrap_gym.tools.bench.workload import Measurement, Workload

_NAME = "OpenEnv server"
_SERVE = "import sys; from antrap_gym.cli import main; sys.exit(main(['serve', '--port', '0']))"
_PROMPTING: dict[str, dict[str, Any]] = {
    "text": {"dialect": "elements"},
    "screenshots": {"dialect": "qwen3_vl", "max_pixels": PAPERS_PIXELS},
}
_TURNS = 4


class _Recording(NamedTuple):
    reset: dict[str, Any]
    replies: list[str]
    digests: list[int]
    """Of the messages after each reply."""


def _record(task: str, seed: int, prompting: dict[str, Any]) -> _Recording:
    env = parse_condition(MIXED).make_env(pixels="max_pixels" in prompting, trap_seed=42)
    chat, found = (
        ChatEnv(env, **prompting),
        _Recording({"task": task, "seed": seed, "trap": MIXED, **prompting}, [], []),
    )
    chat.reset(seed=seed, options={"task": task})
    while len(found.replies) < _TURNS and not chat.episode.done:
        found.replies.append(chat.solver_reply())
        found.digests.append(hash(str(chat.step(found.replies[-1])[0])))
    return found


async def _play(address: str, recordings: Sequence[_Recording], server: psutil.Process) -> tuple[float, int]:
    """The seconds for all sessions' steps, and the server's memory with all still open."""
    from openenv.core import GenericEnvClient

    clients = [GenericEnvClient(address, connect_timeout_s=120, message_timeout_s=600) for _ in recordings]

    async def steps(client: Any, recording: _Recording) -> None:
        for reply, digest in zip(recording.replies, recording.digests, strict=True):
            if hash(str((await client.step({"text": reply})).observation["messages"])) != digest:
                raise AnTrapError(f"a session of {recording.reset['task']} differed from the same episode played alone")

    await asyncio.gather(*(client.reset(**one.reset) for client, one in zip(clients, recordings, strict=True)))
    start = perf_counter()
    await asyncio.gather(*map(steps, clients, recordings))
    measured = perf_counter() - start, server.memory_info().rss
    await asyncio.gather(*(client.close() for client in clients))
    return measured


def measure(workload: Workload) -> Iterator[Measurement]:
    if not find_spec("openenv"):
        yield Measurement(_NAME, "skipped", basis="it needs the serve extra")
        return
    import antrap_gym.serving  # noqa: F401  (It turns telemetry off.)

    count, tasks = 2 if workload.small else 256, workload.some_tasks(32)
    with subprocess.Popen([sys.executable, "-c", _SERVE], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            address, server = [process.stdout.readline() for _ in range(3)][-1].split()[-1], psutil.Process(process.pid)
            idle = server.memory_info().rss
            for kind, prompting in _PROMPTING.items():
                recordings = [_record(tasks[n % len(tasks)], next(workload.seeds), prompting) for n in range(count)]
                seconds, memory = asyncio.run(_play(address, recordings, server))
                steps = sum(len(recording.replies) for recording in recordings)
                basis = (
                    f"{steps} steps, each as when played alone; {memory / 1e9:.2f} GB, of which {idle / 1e9:.2f} idle"
                )
                yield Measurement(f"{_NAME}, {count} sessions of {kind}", f"{steps / seconds:.0f} steps/s", basis=basis)
        finally:
            process.kill()
