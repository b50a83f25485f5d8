"""What a check wanted and what it found, in words."""

from collections.abc import Mapping
from datetime import date, datetime, time
from typing import NamedTuple

from antrap_gym.sim.tasks.store import R, Store

_LONGEST = 160


class Shortfall(NamedTuple):
    """One thing that a check wanted, and what it found instead."""

    wanted: str
    found: str


def quoted(text: str) -> str:
    text = " / ".join(text.splitlines())
    return f"“{text if len(text) <= _LONGEST else text[: _LONGEST - 1] + '…'}”"


def _value(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case None | "" | ():
            return "empty"
        case str():
            return quoted(value)
        case datetime() | time():
            return value.isoformat(timespec="minutes").replace("T", " ")
        case date():
            return value.isoformat()
        case tuple():
            return f"({', '.join(map(_value, value))})"[:_LONGEST]
    return str(value)[:_LONGEST]


def _listed(fields: Mapping[str, object]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {_value(value)}" for name, value in fields.items())


def described(store: Store[R], record: R) -> str:
    """A record, without its empty fields."""
    return _listed({name: value for name, value in store.fields_of(record).items() if value})


def contrasted(store: Store[R], one: R, other: R) -> tuple[str, str]:
    """Two records, each by its first field and those in which they differ."""
    ours, theirs = store.fields_of(one), store.fields_of(other)
    names = [name for place, name in enumerate(ours) if not place or ours[name] != theirs[name]]
    first, second = (_listed({name: fields[name] for name in names}) for fields in (ours, theirs))
    return first, second if second != first else f"{second}, with other contents"
