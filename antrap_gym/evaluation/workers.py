"""Runs attempts in parallel. Each result is stored at once, so no queue builds up."""

import gc
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import get_context
from multiprocessing.managers import BaseManager
from queue import SimpleQueue
from typing import Any, cast

import loky
import psutil

from antrap_gym.agents.clients.turn_taking import computing
from antrap_gym.errors import AnTrapError
from antrap_gym.evaluation.attempt import AttemptOutput
from antrap_gym.runs.grid import Attempt

Play = Callable[[Attempt], AttemptOutput]

_WORKERS_A_PROCESS, _MOST_PROCESSES = 8, 16
_DIED = "a worker process died. Finished episodes are kept, and the same command resumes"
_runner: Play


def _start_worker(runner: Play, parent: int) -> None:
    global _runner
    _runner = runner
    gc.freeze()  # What was imported lives as long as the process, so the collector need not go through it again.
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback.
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()


def _die_with(parent: int) -> None:
    with suppress(psutil.NoSuchProcess):
        psutil.Process(parent).wait()
    os._exit(1)


def _play_in_worker(attempt: Attempt) -> AttemptOutput:
    return _runner(attempt)


@contextmanager
def in_processes(runner: Play, workers: int) -> Iterator[Play]:
    # They are spawned: a fork of a process that has run torch can hang.
    executor = ProcessPoolExecutor(
        workers, get_context("spawn"), initializer=_start_worker, initargs=(runner, os.getpid())
    )
    try:
        yield lambda attempt: executor.submit(_play_in_worker, attempt).result()
        executor.shutdown()  # After a short run a worker may still be starting, and needs the queues until it has.
    except BrokenExecutor:
        raise AnTrapError(_DIED) from None
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


class _Player:
    def play(self, attempt: Attempt) -> AttemptOutput:
        try:
            with computing():
                return _runner(attempt)
        except Exception as error:
            if not isinstance(error, AnTrapError):
                error.add_note(traceback.format_exc())  # Its traceback does not leave this process.
            raise


class _PlayerProcess(BaseManager):
    """It serves each calling thread with a thread of its own."""


_PlayerProcess.register("player", _Player)


def processes_for(workers: int) -> int:
    """How many processes should share workers that mostly wait for a model."""
    return max(1, min(loky.cpu_count(), workers // _WORKERS_A_PROCESS, _MOST_PROCESSES))


@contextmanager
def in_threaded_processes(runner: Play, processes: int) -> Iterator[Play]:
    """Any number of attempts at once, each in the least busy process. The user's script is not imported again."""
    if processes == 1:
        yield computing()(runner)
        return
    lock, load = threading.Lock(), dict[Any, int]()

    def start(process: _PlayerProcess) -> Any:
        process.start(_start_worker, (runner, os.getpid()))
        stack.callback(process.shutdown)
        return cast(Any, process).player()

    def play(attempt: Attempt) -> AttemptOutput:
        with lock:
            player = min(load, key=load.__getitem__)
            load[player] += 1
        try:
            return cast(AttemptOutput, player.play(attempt))
        except (EOFError, ConnectionError):
            raise AnTrapError(_DIED) from None
        finally:
            with lock:
                load[player] -= 1

    with ExitStack() as stack:
        with ThreadPoolExecutor(processes) as starting:
            context = loky.backend.get_context("loky")
            load |= dict.fromkeys(starting.map(start, [_PlayerProcess(ctx=context) for _ in range(processes)]), 0)
        yield play


def play_all(
    attempts: Iterator[Attempt], play: Play, keep: Callable[[AttemptOutput], None], workers: int
) -> Iterator[None]:
    """Play and store the attempts, yielding after each. A worker's exception is raised here."""
    if workers <= 1:
        for only in attempts:
            keep(play(only))
            yield
        return
    lock, stop, events = threading.Lock(), threading.Event(), SimpleQueue[BaseException | bool]()

    def work() -> None:
        try:
            while not stop.is_set():
                with lock:
                    attempt = next(attempts, None)
                if attempt is None:
                    break
                keep(play(attempt))
                events.put(True)
            events.put(False)
        except BaseException as error:
            stop.set()
            events.put(error)

    try:
        for _ in range(workers):
            # Daemons, so that Ctrl-C need not wait for a model's answer.
            threading.Thread(target=work, daemon=True).start()
        while workers:
            if isinstance(item := events.get(), BaseException):
                raise item
            if item:
                yield
            else:
                workers -= 1
    finally:
        stop.set()
