"""The sub-goals that an episode met, and its side effects."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from antrap_gym.devices.device import Device
from antrap_gym.devices.storage import Storage
from antrap_gym.errors import short_repr
from antrap_gym.sim.tasks.findings import Shortfall, contrasted, described, quoted
from antrap_gym.sim.tasks.shapes import Change, Ending, without
from antrap_gym.sim.tasks.store import R, Store


def _paired(store: Store[R], gone: Sequence[R], come: Sequence[R]) -> Iterator[tuple[R | None, R | None]]:
    """Each removed record with the one that it was changed into, if any; then the other added records."""
    unpaired = list(come)
    for old in gone:
        place = next((place for place, new in enumerate(unpaired) if store.related(old, new)), None)
        yield old, None if place is None else unpaired.pop(place)
    yield from ((None, new) for new in unpaired)


def _take(records: list[R], record: R | None) -> bool:
    """Remove one record of this essence, if there is one."""
    place = next((place for place, r in enumerate(records) if record and r.essence == record.essence), None)
    if place is not None:
        del records[place]
    return place is not None


def sub_goals(change: Change[R], storage: Storage) -> list[bool]:
    """For each record that is to be added, changed or deleted, whether it has been.

    What the goal spells out although it holds from the start earns nothing, but is a missed sub-goal once it is undone.
    """
    extra, missing = change.gap(storage)
    pairs = _paired(change.store, without(change.before, change.after), change.new)
    met = [not any([_take(extra, old), _take(missing, new)]) for old, new in pairs]
    return met + [False for record in change.stated if _take(missing, record)]


def shortfalls(change: Change[R], storage: Storage) -> Iterator[Shortfall]:
    """Each way in which a store's records are not the wanted ones."""
    store, app = change.store, change.store.app.name
    for stored, wanted in _paired(store, *change.gap(storage)):
        if stored and wanted:
            right, wrong = contrasted(store, wanted, stored)
            yield Shortfall(f"In {app}: {right}", wrong)
        elif wanted:
            yield Shortfall(f"In {app}: {described(store, wanted)}", "Nothing like it")
        elif stored:
            was_there = not without([stored], change.before)
            found = "It is still there" if was_there else "It was added"
            yield Shortfall(f"Not in {app}: {described(store, stored)}", found)


class SideEffect(str):
    """A change to a record. Its text is of the essence alone, so that a change equals itself however it is saved."""

    words: str
    """The same for people to read."""


def _describe(store: Store[R], gone: Sequence[R], come: Sequence[R]) -> Iterator[str]:
    for old, new in _paired(store, gone, come):
        records = [record for record in (old, new) if record]
        opening = f"{store.app.name}: {'changed' if old and new else 'removed' if old else 'added'}"
        effect = SideEffect(f"{opening} {' to '.join(short_repr(record.essence, 120) for record in records)}")
        told = " to ".join(contrasted(store, old, new)) if old and new else described(store, records[0])
        effect.words = f"{opening} {told}"
        yield effect


def _unasked(change: Change[R], storage: Storage) -> Iterator[str]:
    """The side effects in a store of the task. A wrong edit of a record that was to change is a missed sub-goal.

    It is a side effect only if nothing is left of the record.
    """
    extra, missing = change.gap(storage)
    doomed = without(change.before, change.after)
    harmed, strays = without(missing, change.new), without(extra, doomed)
    pairs = _paired(change.store, without(doomed, extra), without(missing, harmed))
    edited = [old for old, new in pairs if old and new]
    outcomes = list(_paired(change.store, edited, strays))
    lost = [old for old, new in outcomes if old and not new]
    return _describe(change.store, harmed + lost, [new for old, new in outcomes if new and not old])


def side_effects(
    changes: Sequence[Change[Any]],
    storage: Storage,
    start: Storage | None,
    others: Iterable[Store[Any]],
    earlier: Sequence[Change[Any]] = (),
) -> list[str]:
    """What was changed unasked: in the task's own stores, and given the storage at the `start`, in `others`.

    `earlier` are the changes that rounds before this one asked for.
    """
    found = [line for change in changes for line in _unasked(change, storage)]
    if start is None:
        return found
    # Two apps may show the same file, which is reported once.
    known: set[Hashable] = {r.essence for change in changes for r in (*change.before, *change.store.load(storage))}
    known.update(record.essence for change in earlier for record in change.before)
    for store in others:
        if (before := store.load(start)) != (now := store.load(storage)):
            gone = [record for record in without(before, now) if record.essence not in known]
            come = [record for record in without(now, before) if record.essence not in known]
            known.update(record.essence for record in (*gone, *come))
            found += _describe(store, gone, come)
    return found


def ending_shortfalls(ending: Ending, device: Device) -> list[Shortfall]:
    """What is wrong with the last screen. It is told by its fields, or else by its texts."""
    if (elements := ending.elements(device)) is None:
        return [Shortfall(f"{ending.app.name} in front", "It was not in front")]
    if ending.shows(elements):
        return []
    fields = [f"{e.description} {quoted(e.text) if e.text else 'empty'}".strip() for e in elements if e.editable]
    shown = ", ".join(fields) or quoted(" / ".join(element.text for element in elements if element.text))
    return [Shortfall(f"{ending.app.name} showing what the goal asks for", f"It showed {shown}")]
