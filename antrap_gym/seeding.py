"""Random generators seeded by name, independent of the process and of what ran before."""

from random import Random


def generator(*parts: str | int) -> Random:
    """A generator seeded from `parts`. (`Random` hashes a string seed with SHA-512, not with `hash()`.)"""
    return Random(repr(parts))
