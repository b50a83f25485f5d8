"""Runs attempts in parallel. Each result is stored at once, so no queue builds up."""

import gc
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context, parent_process
from queue import SimpleQueue

from antrap_gym.errors import AnTrapError
from antrap_gym.evaluation.attempt import AttemptOutput
from antrap_gym.runs.grid import Attempt

Play = Callable[[Attempt], AttemptOutput]

_runner: Play


def _start_worker(runner: Play) -> None:
    global _runner
    _runner = runner
    gc.freeze()  # What was imported lives as long as the process, so the collector need not go through it again.
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback.
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _play_in_worker(attempt: Attempt) -> AttemptOutput:
    return _runner(attempt)


@contextmanager
def in_processes(runner: Play, workers: int) -> Iterator[Play]:
    # They are spawned: a fork of a process that has run torch can hang.
    executor = ProcessPoolExecutor(workers, get_context("spawn"), initializer=_start_worker, initargs=(runner,))
    try:
        yield lambda attempt: executor.submit(_play_in_worker, attempt).result()
        executor.shutdown()  # After a short run a worker may still be starting, and needs the queues until it has.
    except BrokenExecutor:
        raise AnTrapError("a worker process died. Finished episodes are kept, and the same command resumes") from None
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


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
