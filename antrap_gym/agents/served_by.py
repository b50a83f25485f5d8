"""Which model a server says has answered, as against the one that was asked for."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

_MONTH, _DAY = "(0[1-9]|1[0-2])", "(0[1-9]|[12][0-9]|3[01])"
_DATE = re.compile(rf"[-@]((20[0-9]{{2}}-?)?{_MONTH}-?{_DAY}|2[0-9]{_MONTH}|{_MONTH}-20[0-9]{{2}}|00[0-9])$")
_MAX_NAME = 300


class ServedBy(NamedTuple):
    asked: str
    model: str
    """The model that the reply names, or empty."""
    source: str
    """The folder or repository that its server lists for it. Empty if none."""


_answers = ContextVar[set[ServedBy] | None]("answers", default=None)


def note_answer(asked: str, model: object, source: str) -> None:
    if (answers := _answers.get()) is not None:
        answers.add(ServedBy(asked, model[:_MAX_NAME] if isinstance(model, str) else "", source))


@contextmanager
def collecting_answers() -> Iterator[set[ServedBy]]:
    """Collect which models answer this thread, through any client."""
    token = _answers.set(answers := set[ServedBy]())
    try:
        yield answers
    finally:
        _answers.reset(token)


def _is_same_name(one: str, other: str) -> bool:
    """Whether they are equal but for case, `latest`, `@main`, or a prefix such as `models/` that only one has."""
    short, long = sorted((re.sub("([-:]latest|@main)$", "", name.casefold()) for name in (one, other)), key=len)
    return long == short or long.endswith(f"/{short}")


def is_alias(asked: str, answered: str) -> bool:
    """Whether a reply is from the model that was asked for, under its name or with a date added to that."""
    undated = _DATE.sub("", answered)
    return _is_same_name(asked, answered) or any(_is_same_name(a, undated) for a in (asked, asked.removesuffix("-0")))


def distinct_models(asked: str, names: Collection[str]) -> list[str]:
    """The distinct models among the replies' names. A plain name and a dated one are one model; two dates are two."""
    others = sorted({name for name in names if not _is_same_name(asked, name)})
    plain = sorted(name for name in names if name not in others)
    return others if any(is_alias(asked, name) for name in others) else plain[:1] + others


def source_of(asked: str, listed: Mapping[str, str] | None) -> str:
    """The source of a model's weights, by its server's list. A server that lists only another model serves that."""
    if not listed or asked in listed or len(listed) > 1:
        return (listed or {}).get(asked, "")
    ((name, source),) = listed.items()
    return source or ("" if is_alias(asked, name) else name)
