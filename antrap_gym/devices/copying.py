"""A fast shallow copy, for forks."""

from typing import TypeVar

T = TypeVar("T")


def shallow(original: T) -> T:
    """As `copy.copy`, for an object whose state is all in its `__dict__`, in a fraction of the time."""
    twin = object.__new__(type(original))
    twin.__dict__ = original.__dict__.copy()
    return twin
