"""Lets threads compute one at a time, and wait for a model together.

NumPy releases the interpreter's lock hundreds of times for each frame. Among many busy threads, handing that lock over
takes a third of the processor's time.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_turn = threading.Lock()
_has_turn = ContextVar("has_turn", default=False)


@contextmanager
def computing() -> Iterator[None]:
    """Wait until no other thread computes, and keep the others waiting."""
    with _turn:
        token = _has_turn.set(True)
        try:
            yield
        finally:
            _has_turn.reset(token)


@contextmanager
def waiting() -> Iterator[None]:
    """Within `computing`, let another thread compute meanwhile."""
    if has_turn := _has_turn.get():
        _turn.release()
    try:
        yield
    finally:
        if has_turn:
            _turn.acquire()
