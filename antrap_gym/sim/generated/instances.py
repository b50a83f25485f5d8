"""A task over whatever app its seed draws."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from antrap_gym.devices.device import Device
from antrap_gym.seeding import generator
from antrap_gym.sim.generated import GENERATED
from antrap_gym.sim.generated.contents import Contents
from antrap_gym.sim.generated.goals import GoalWriter
from antrap_gym.sim.generated.records import AppRecord
from antrap_gym.sim.generated.seeds import AppKey, app_key, schema_of, subjects_of
from antrap_gym.sim.tasks.answers import Answer
from antrap_gym.sim.tasks.instance import Claim, Instance
from antrap_gym.sim.tasks.refusals import Refusal
from antrap_gym.sim.tasks.shapes import Change, Look
from antrap_gym.sim.tasks.task import BuiltinTask


class _RecordQuestion(Instance):
    """A question whose answer counts only once one of the records that it is about has been displayed."""

    titles: frozenset[str]

    def passes(self, device: Device, claim: Claim) -> bool:
        return any(self.titles & screen.texts for screen in claim.seen) and super().passes(device, claim)


class TaskSetting(Contents):
    """What a task draws its instance from. Every store of its apps is checked, whether or not it is to change."""

    def __init__(self, key: AppKey, subject: str, rng: Random) -> None:
        self._key, (subject, self._other_subject) = key, subjects_of(key, subject)
        super().__init__(schema_of(key, subject), rng)
        self.write, self._others = GoalWriter(self.schema, rng), list[Contents]()

    def companion(self) -> Contents:
        """A second app, on another subject."""
        self._others.append(Contents(schema_of(self._key, self._other_subject), self.rng))
        return self._others[-1]

    def _all(self, changes: Sequence[Change[AppRecord]]) -> list[Change[AppRecord]]:
        changed = {change.store: change for change in changes}
        return [changed.get(kept.store, kept) for contents in (self, *self._others) for kept in contents.kept()]

    def task(self, goal: str, *changes: Change[AppRecord], facts: Sequence[Look] = ()) -> Instance:
        return Instance(goal, *self._all(changes), facts=facts)

    def question(self, goal: str, facts: Sequence[Look], answer: Answer) -> Instance:
        question = _RecordQuestion(goal, *self._all(()), facts=facts, answer=answer)
        question.titles = frozenset(entry.title for entry in self.entries if any(entry.title in f.texts for f in facts))
        return question

    def refusal(self, goal: str, reason: str, evidence: Sequence[Look]) -> Instance:
        return Refusal(goal, reason, *self._all(()), evidence=evidence)


@dataclass(frozen=True)
class GeneratedTask(BuiltinTask):
    """Its `draw` takes a `TaskSetting`."""

    subject: str = ""
    """The subject of all its apps; by default each app draws one."""

    def _drawn(self, seed: int) -> Any:
        instance = self.draw(TaskSetting(app_key(self.name, seed), self.subject, generator("task", self.name, seed)))
        instance.apps = (GENERATED,) * len(instance.needs)
        return instance
