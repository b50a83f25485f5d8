"""Digests of the content of code, weights and other files. They depend on neither a path nor a time."""

import sys
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from xxhash import xxh3_64

MISSING = "missing"
OWN_PACKAGES = ("antrap_gym", "antrap_wrappers", "antrap_training")
WEIGHTS = frozenset({".safetensors", ".bin", ".pt", ".pth", ".gguf", ".onnx"})
_SOURCE = frozenset({".py", ".yaml", ".yml", ".json", ".txt", ".jinja"})
_DATA = WEIGHTS | {".json", ".jsonl", ".txt", ".jinja", ".model", ".parquet", ".png", ".jpg", ".jpeg", ".webp"}
_NO_EFFECT = ("cli", "viewer")
"""Our packages that only read settings and show results."""
_CHUNK = 2**22


def of_text(text: str) -> str:
    return xxh3_64(ascii(text).encode()).hexdigest()


def _read(path: Path) -> str:
    digest = xxh3_64()
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK):
            digest.update(chunk)
    return digest.hexdigest()


@lru_cache(maxsize=4096)
def _read_once(path: Path, *status: int) -> str:
    return _read(path)


def _of_file(path: Path) -> str:
    """A file's digest. That of a large file is cached until the file's status changes."""
    if (status := path.stat()).st_size < _CHUNK:
        return _read(path)
    return _read_once(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _of_files(folder: Path, files: Iterable[Path]) -> str:
    # Hidden files are an editor's or the system's, such as the ._ files of macOS.
    named = {file.relative_to(folder).as_posix(): file for file in files}
    kept = sorted(name for name, file in named.items() if "/." not in f"/{name}" and file.is_file())
    return of_text(str([(name, _of_file(named[name])) for name in kept]))


def of_path(path: Path) -> str:
    """The digest of a file, or of the weights, settings, data and pictures directly in a folder."""
    try:
        if path.is_dir():
            return _of_files(path, (file for file in path.iterdir() if file.suffix.lower() in _DATA))
        return _of_file(path) if path.is_file() else MISSING
    except (OSError, ValueError):
        return MISSING


def holds_weights(path: Path) -> bool:
    """Whether this is a file of weights on this machine, or a folder with some."""
    try:
        return any(file.suffix in WEIGHTS and file.is_file() for file in (path.iterdir() if path.is_dir() else [path]))
    except (OSError, ValueError):  # A model's name need not be a possible path.
        return False


def of_weights(sources: Iterable[str]) -> list[str]:
    """The distinct digests of these folders; empty unless all are on this machine."""
    paths = list(map(Path, sources))
    return sorted(set(map(of_path, paths))) if all(map(holds_weights, paths)) else []


def of_package(name: str) -> str:
    """The digest of a top-level package's source and data files. It is not imported."""
    return _of_own_package(name) if name in OWN_PACKAGES else _of_package(name, ())


@cache
def _of_own_package(name: str) -> str:
    return _of_package(name, _NO_EFFECT)


def _of_package(name: str, without: tuple[str, ...]) -> str:
    spec = (
        getattr(sys.modules[name], "__spec__", None) if name in sys.modules else name.isidentifier() and find_spec(name)
    )
    if not spec:
        return MISSING
    if not spec.submodule_search_locations:
        return of_path(Path(spec.origin or ""))
    digests = []
    for folder in map(Path, spec.submodule_search_locations):
        files = (file for file in folder.rglob("*") if file.suffix in _SOURCE)
        digests.append(_of_files(folder, (file for file in files if file.relative_to(folder).parts[0] not in without)))
    return of_text(str(sorted(set(digests))))
