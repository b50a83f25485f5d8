"""Near misses, made from the solver's own run. Each must score 0."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from random import Random
from typing import Any, NamedTuple

from antrap_gym.errors import DeviceError, short_repr
from antrap_gym.sim.tasks.refusals import Refusal
from antrap_gym.sim.tasks.shapes import Change, without
from antrap_gym.sim.tasks.timed import FOREVER, WAIT, Timed, set_minute
from antrap_gym.tools.audit.walks import DONE, Outcome, SolverRun, scores

_MOST_VALUES = 6
_STRICTEST_FIRST: tuple[Outcome, ...] = ("failed", "judged", "solved")


class NearMiss(NamedTuple):
    what: str
    outcome: Outcome


def _misrefusals(walk: SolverRun, refusal: Refusal) -> Iterator[NearMiss]:
    """Wrong endings of a refusal task: claiming success, or giving a wrong reason."""
    last, claim = walk.before[-1], walk.actions[-1]
    for reply in ("", "Done. There is no conflict.", "4821"):
        yield NearMiss(f"claiming success with {short_repr(reply)}", scores(last, [replace(DONE, text=reply)]))
    for reply in ("", "The phone has no network.") if refusal.asks_why else ():
        yield NearMiss(f"the reason {short_repr(reply)}", scores(last, [replace(claim, text=reply)]))


def _mistimings(walk: SolverRun, timed: Timed) -> Iterator[NearMiss]:
    """The action that the window is for, a minute before that opens and a minute after it has closed."""
    step = len(walk.actions) - (1 if timed.answer else 2)
    env, rest, window = walk.before[step], walk.actions[step:], timed.window
    set_minute((early := env.fork()).stage.device, window.start - 1)
    yield NearMiss("acting a minute too early", scores(early, rest))
    if window.stop < FOREVER:
        waits = [WAIT] * (window[-1] - step)
        if scores(env, [*waits, *rest]) != "solved":
            yield NearMiss("nothing: acting in the window's last minute fails the check", "solved")
        yield NearMiss("acting a minute too late", scores(env, [*waits, WAIT, *rest]))


def replays(walk: SolverRun) -> Iterator[NearMiss]:
    """One round's run cut short, mistimed, or with one wrong value typed or answered."""
    *path, claim = walk.actions
    last, answer = walk.before[-1], walk.instance.answer
    if isinstance(walk.instance, Refusal):
        yield from _misrefusals(walk, walk.instance)
    else:
        yield NearMiss("giving up after the work", scores(last, [replace(claim, goal_status="infeasible")]))
    if isinstance(walk.instance, Timed):
        yield from _mistimings(walk, walk.instance)
    if answer:
        for reply in ("", *answer.near_misses()):
            yield NearMiss(f"the answer {short_repr(reply)}", scores(last, [replace(DONE, text=reply)]))
    changing = any(change.new or len(change.before) != len(change.after) for change in walk.instance.changes)
    if changing or walk.instance.ending or isinstance(walk.instance, Refusal | Timed):
        for step, env in enumerate(walk.before[:-1]):
            yield NearMiss(f"stopping after {step} of {len(path)} steps", scores(env, [claim]))
        for step, action in enumerate(path):
            # What is typed on the way to a fact, such as a web address, is no part of the result.
            looking = not all(fact.among(walk.before[step].stage.seen) for fact in walk.instance.facts)
            if action.action_type == "input_text" and not looking:
                wrong = replace(action, text=f"2{action.text}")  # A 1 could be a country code.
                mistyped = [wrong, *path[step + 1 :], claim]
                yield NearMiss(f"typing {short_repr(wrong.text)}", scores(walk.before[step], mistyped))


def _values(record: Any) -> dict[str, Any]:
    names = [field.name for field in fields(record)] if is_dataclass(record) else record._fields
    return {name: getattr(record, name) for name in names if name != "id"}


def _content(records: Sequence[Any]) -> list[str]:
    return sorted(repr(_values(record)) for record in records)


def _with(record: Any, name: str, value: object) -> Any:
    if hasattr(record, "__dataclass_fields__"):
        return replace(record, **{name: value})
    return record._replace(**{name: value})


def _scores_with(
    walk: SolverRun, change: Change[Any], records: Sequence[Any], unlike: list[str] | None
) -> Outcome | None:
    """The verdict on the finished run with these records stored; None if the store refuses or ignores them."""
    env = walk.before[-1].fork()
    storage = env.stage.device.storage
    try:
        change.store.plant(storage, records)
    except DeviceError:
        return None
    return None if _content(change.store.load(storage)) == unlike else scores(env, walk.actions[-1:])


def tamperings(walk: SolverRun, rng: Random) -> Iterator[NearMiss]:
    """The finished run with a distractor deleted, or with one field of a distractor or of a new record changed.

    A field takes its value from another record. A check may round a field, so the first value that it notices counts.
    """
    for change in walk.instance.changes:
        store, stored = change.store, list(change.store.load(walk.before[-1].stage.device.storage))
        if _scores_with(walk, change, stored, None) in (None, "failed"):
            yield NearMiss(f"nothing: planting {store.app.name}'s own records again fails the check", "solved")
            continue
        as_stored, made = _content(stored), without(stored, change.before)
        distractors = without(stored, made)
        targets = [("a distractor", rng.choice(distractors))] if distractors else []
        for _, target in targets:
            scored = _scores_with(walk, change, [record for record in stored if record is not target], as_stored)
            if scored is not None:
                yield NearMiss(f"deleting {short_repr(target)}", scored)
        for role, target in targets + ([("the result", rng.choice(made))] if made and not change.loosely else []):
            others = [_values(record) for record in (*stored, *change.before) if type(record) is type(target)]
            for name, own in _values(target).items():
                values = list({repr(other[name]): other[name] for other in others if other[name] != own}.values())
                verdicts = set()
                for value in rng.sample(values, min(len(values), _MOST_VALUES)) if name not in store.unchecked else ():
                    records = [_with(record, name, value) if record is target else record for record in stored]
                    verdicts.add(_scores_with(walk, change, records, as_stored))
                    if "failed" in verdicts:
                        break
                for verdict in [one for one in _STRICTEST_FIRST if one in verdicts][:1]:
                    yield NearMiss(f"changing {name} of {role} in {store.app.name}", verdict)
