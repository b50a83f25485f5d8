"""Puts a static site into its folder. It replaces or deletes only files that are known to be an earlier site's."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from antrap_gym.errors import ConfigError
from antrap_gym.options import read_versioned
from antrap_gym.runs.files import write_json

FORMAT = 1
_MARKER, _LOCK, _DRAFT = "antrap-site.json", ".antrap-site.lock", ".antrap-site.part"


def data_opening(name: str) -> str:
    """The start of the file `data/NAME.js`, which tells it from a user's script or a renamed copy."""
    return f"deliver({json.dumps(name)},"


def _files(root: Path, part: str) -> list[Path]:
    """The files under `root / part`, relative to `root`. No link is followed."""
    walk = () if (root / part).is_symlink() else os.walk(root / part)
    return [Path(folder, name).relative_to(root) for folder, _, names in walk for name in names]


def _is_plain(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _is_our_data(folder: Path, file: Path) -> bool:
    if file.suffix != ".js" or not _is_plain(folder / file):
        return False
    opening = data_opening(file.relative_to("data").with_suffix("").as_posix()).encode()
    with (folder / file).open("rb") as stream:
        return stream.read(len(opening)) == opening


def _claim(folder: Path) -> None:
    if (folder / _MARKER).exists():
        read_versioned(folder / _MARKER, FORMAT)
        return
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise ConfigError(f"{folder} is not empty, and is no site of ours; give --html another folder")
        _mark(folder, set())
    except OSError as error:
        raise ConfigError(f"cannot write to {folder}: {error.strerror}") from None


def _mark(folder: Path, pages: set[str]) -> None:
    """Write the marker file. `pages` has the digest and path of each written file outside data/."""
    write_json(folder / _MARKER, {"format": FORMAT, "pages": sorted(pages)})


def _entry(root: Path, file: Path) -> str:
    content = (root / file).read_bytes().replace(b"\r\n", b"\n")  # Git may have changed the line ends.
    return f"{sha256(content).hexdigest()} {file.as_posix()}"


def _install(draft: Path, folder: Path) -> None:
    new = _files(draft, "")
    new_pages = [file for file in new if file.parts[0] != "data"]
    present = [file for file in {*new_pages, *_files(folder, "app")} if _is_plain(folder / file)]
    listed = read_versioned(folder / _MARKER, FORMAT).get("pages")
    if not isinstance(listed, list):  # An early site's marker has no list, so its pages go by their names.
        listed = [_entry(folder, file) for file in present if file in new_pages]
    written = {_entry(draft, file) for file in new_pages}
    known = written | set(map(str, listed))
    ours = {file for file in present if _entry(folder, file) in known}
    ours |= {file for file in _files(folder, "data") if _is_our_data(folder, file)}

    folders = {parent for file in new for parent in file.parents[:-1]}
    in_the_way = [file for file in new if file not in ours and os.path.lexists(folder / file)]
    in_the_way += [f for f in folders if (folder / f).is_symlink() or (folder / f).is_file()]
    if in_the_way:
        raise ConfigError(f"{folder / min(in_the_way)} was added or edited, and would be lost; move it away first")

    _mark(folder, known)  # If what follows is interrupted, the pages of both sites are known as ours.
    for name in sorted(folders):
        (folder / name).mkdir(exist_ok=True)
    # The deepest go first, so that nothing leads to an episode that is not there yet.
    for file in sorted(new, key=lambda file: -len(file.parts)):
        (draft / file).replace(folder / file)
    outdated = ours.difference(new)
    for file in outdated:
        (folder / file).unlink()
    for name in sorted({parent for file in outdated for parent in file.parents[:-1]}, reverse=True):
        with suppress(OSError):
            (folder / name).rmdir()
    _mark(folder, written)


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Gives a folder to write a site into, and then moves that site into `folder`."""
    _claim(folder)
    try:
        lock = FileLock(folder / _LOCK, timeout=0).acquire()
    except Timeout:
        raise ConfigError(f"another process is writing to {folder}") from None
    with lock:
        shutil.rmtree(draft := folder / _DRAFT, ignore_errors=True)
        draft.mkdir()
        try:
            yield draft
            _install(draft, folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
