"""Progress bars. They go to stderr, so that stdout holds results alone."""

from collections.abc import Iterable
from typing import TypeVar

from rich import progress
from rich.console import Console
from rich.markup import escape

T = TypeVar("T")


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    console = Console(stderr=True)
    return progress.track(items, escape(f"{description:<32}"), total, console=console, refresh_per_second=2)
