"""People's notes on steps. `tags.jsonl` lies beside the episodes and only grows, so nobody can undo another's write."""

import json
import os
import secrets
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import Field, field_validator

from antrap_gym.env.taxonomy import SUBCATEGORIES
from antrap_gym.errors import AnTrapError, ConfigError, unknown_name_error
from antrap_gym.options import Options
from antrap_gym.runs.records import JsonObject
from antrap_gym.viewer.folders import inside
from antrap_gym.viewer.listing import RunListing

FORMAT = 1
TAGS, _LOCK = "tags.jsonl", ".tags.lock"
CHOICES = (*SUBCATEGORIES, "other")
MAX_NOTE, MAX_AUTHOR = 5000, 100
_KEY = ("task", "seed", "condition", "attempt", "draw")
_SHOWN = ("id", "subcategory", "note", "author", "time")


class Tag(Options):
    number: int = Field(ge=0)
    step: int = Field(ge=0)
    subcategory: str
    note: str = Field(default="", max_length=MAX_NOTE)
    author: str = Field(default="", max_length=MAX_AUTHOR)

    @field_validator("subcategory")
    @classmethod
    def _known(cls, name: str) -> str:
        if name not in CHOICES:
            raise unknown_name_error("subcategory", name, CHOICES)
        return name


def _append(folder: Path, record: JsonObject) -> None:
    line = json.dumps({"format": FORMAT, **record, "time": datetime.now(UTC).isoformat(timespec="seconds")})
    try:
        with FileLock(inside(folder, folder / _LOCK), timeout=10), inside(folder, folder / TAGS).open("a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            torn = file.read(1) not in (b"", b"\n")
            file.write((b"\n" if torn else b"") + line.encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
    except Timeout:
        raise AnTrapError(f"another process has held {folder / _LOCK} for too long") from None
    except OSError as error:
        raise AnTrapError(f"cannot write to {folder / TAGS}: {error.strerror}") from None


def _lines(folder: Path) -> Iterator[bytes]:
    if (path := inside(folder, folder / TAGS)).exists():
        yield from filter(bytes.strip, path.read_bytes().splitlines())


def read(run: RunListing) -> JsonObject:
    """The tags that have not been removed, and how many lines could not be read."""
    found, unread = dict[str, JsonObject](), 0
    for folder in run.folders:
        for text in _lines(folder):
            try:
                if (line := json.loads(text))["format"] != FORMAT:
                    unread += 1
                elif "removes" in line:
                    found.pop(line["removes"], None)
                else:
                    place = {"number": run.grid.place(line), "step": int(line["step"])}
                    found[line["id"]] = place | {key: str(line[key]) for key in _SHOWN}
            except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
                unread += 1
    return {"tags": list(found.values()), "unread": unread}


def add(run: RunListing, tag: Tag) -> None:
    if not (stored := run.stored(tag.number)):
        raise ConfigError(f"this run has no episode {tag.number}")
    if tag.step >= stored.line["steps"]:
        raise ConfigError(f"this episode has no step {tag.step}")
    about = {key: stored.line.get(key) for key in _KEY}
    _append(stored.folder, {"id": secrets.token_hex(8), **about, **tag.model_dump(exclude={"number"})})


def remove(run: RunListing, key: str) -> None:
    """Remove a tag. A missing one is no error: two people may remove it at once."""
    for tag in read(run)["tags"]:
        if tag["id"] == key and (stored := run.stored(tag["number"])):
            _append(stored.folder, {"removes": key})
