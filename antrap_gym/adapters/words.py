"""Texts as words, and words as vectors that are the same in every process."""

import math
import re
from functools import lru_cache
from hashlib import shake_128

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_WORD = re.compile(r"\w+|[^\w\s]")
"""The tokenizer. Trained policies depend on it, including the local trainer's."""


@lru_cache(maxsize=1024)
def places(text: str) -> tuple[tuple[int, int], ...]:
    """Where each word starts and ends. A punctuation mark is a word, so that a span can leave it out."""
    return tuple(match.span() for match in _WORD.finditer(text))


@lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    """
    >>> words('Delete "Tax.md"')
    ('delete', '"', 'tax', '.', 'md', '"')
    """
    return tuple(word.casefold() for word in _WORD.findall(text))


@lru_cache(maxsize=64)
def word_vectors(text: str, size: int) -> Floats:
    """A row of length 1 for each word, whose signs are the bits of its hash."""
    length = (size + 7) // 8
    digests = b"".join(shake_128(word.encode(errors="surrogatepass")).digest(length) for word in words(text))
    bits = np.unpackbits(np.frombuffer(digests, np.uint8).reshape(-1, length), axis=1, count=size)
    vectors: Floats = np.where(bits, size**-0.5, -(size**-0.5)).astype(np.float32)
    return vectors


@lru_cache(maxsize=4096)
def text_vector(text: str, size: int) -> Floats:
    """The direction of the sum of its words' vectors, so that a text of any length fits."""
    total = np.sign(word_vectors(text, size)).sum(axis=0, dtype=np.float64)  # Whole numbers add up exactly.
    vector: Floats = (total / max(math.hypot(*total), 1)).astype(np.float32)
    return vector
