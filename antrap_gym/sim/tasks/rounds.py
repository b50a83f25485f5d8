"""Tasks of several instructions, each given once the one before it has passed."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from antrap_gym.devices.device import Device
from antrap_gym.devices.storage import Storage
from antrap_gym.errors import ConfigError, short_repr
from antrap_gym.sim.tasks.instance import Instance, digest
from antrap_gym.sim.tasks.review import side_effects
from antrap_gym.sim.tasks.shapes import Change, keeping, without
from antrap_gym.sim.tasks.store import Store


def _replaces(following: Instance, change: Change[Any]) -> bool:
    """Whether a round changes all the new records of the one before it. Any that it kept would have to be exact."""
    return any(c.store is change.store and without(change.new, c.after) == change.new for c in following.changes)


def _changes_by_round(rounds: Sequence[Instance]) -> list[list[Change[Any]]]:
    """Each round's changes, plus a `keeping` for every store that only other rounds use."""
    held: dict[Store[Any], Sequence[Any]] = {}
    for change in (change for one in rounds for change in one.changes):
        held.setdefault(change.store, change.before)
    completed = []
    for one, following in zip(rounds, [*rounds[1:], None], strict=True):
        goal = short_repr(one.goal)
        for change in one.changes:
            if without(change.before, held[change.store]) or without(held[change.store], change.before):
                raise ConfigError(f"the round {goal} does not start from what the rounds before it leave")
            if change.loosely and following and not _replaces(following, change):
                raise ConfigError(f"the round {goal} leaves a record open, so the next must change it")
            held[change.store] = change.after
        own = [change.store for change in one.changes]
        completed.append([*one.changes, *(keeping(store, held[store]) for store in held if store not in own)])
    return completed


class Rounds(Instance):
    """One round of several. Each is written as a plain `Instance` that starts from what the one before leaves.

    At the end of every round, all the stores that any round uses are checked.
    """

    def __init__(self, *rounds: Instance, number: int = 0) -> None:
        if len(rounds) < 2 or any(type(one) is not Instance for one in rounds):
            raise ConfigError("a task of rounds takes two or more, each a plain Instance")
        self.rounds, self.number, own = rounds, number, rounds[number]
        super().__init__(
            own.goal,
            *_changes_by_round(rounds)[number],
            facts=own.facts,
            derived=[one.given for one in rounds[: number + 1]],
            answer=own.answer,
            ending=own.ending,
            planted=[change for one in rounds for change in one.planted],
            portable=False,
        )
        self.needs = tuple(dict.fromkeys(app for one in rounds for app in one.needs))
        self.apps = tuple(app.name for app in self.needs)

    @property
    def fingerprint(self) -> str:
        return digest([one.fingerprint for one in self.rounds])

    @property
    def question(self) -> str:
        return "\n".join(one.goal for one in self.rounds[: self.number + 1])

    @cached_property
    def _following(self) -> "Rounds | None":
        return Rounds(*self.rounds, number=self.number + 1) if self.number + 1 < len(self.rounds) else None

    def next_round(self) -> "Rounds | None":
        return self._following

    def progress(self, device: Device, reply: str) -> float:
        """The progress over all rounds, each with an equal share."""
        return (self.number + (super().progress(device, reply) or 0.0)) / len(self.rounds)

    def side_effects(self, storage: Storage, start: Storage | None, stores: Iterable[Store[Any]]) -> list[str]:
        earlier = [change for one in self.rounds[: self.number] for change in one.changes]
        return side_effects(self.changes, storage, start, stores, earlier)
