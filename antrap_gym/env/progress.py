"""How near to the end an agent has come, as a step of the solver's clean path."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, cast

from antrap_gym.env.solvability import SolverPaths, SolverStep
from antrap_gym.env.stage import Stage
from antrap_gym.sim.phone.phone import Phone


def _achieved(stage: Stage) -> object:
    """The share of the task's sub-goals that are met, and which of its facts have been displayed."""
    return stage.instance.progress(stage.device, ""), _changes(stage)[1:]


def _changes(stage: Stage) -> tuple[object, ...]:
    """A cheap key that changes whenever `_achieved` may have."""
    facts = [fact.among(stage.seen) for fact in stage.instance.facts]
    return cast(Phone, stage.device).storage.revision, stage.instance, facts


@dataclass(frozen=True)
class Progress:
    length: int
    """The steps of the clean path."""
    packages: frozenset[str]
    """The apps in which that path does its work."""
    changes: object
    achieved: object
    """Both are as they were when progress was last measured."""
    reached: int = 0
    """The furthest step of the path that is no nearer to the end than the agent has been."""

    @classmethod
    def at_start(cls, path: Sequence[SolverStep]) -> Self:
        packages = path[1].packages if len(path) > 1 else frozenset()
        return cls(len(path), packages, _changes(path[0].stage), _achieved(path[0].stage))

    def _may_be_nearer(self, stage: Stage) -> bool:
        """Whether to measure progress. In other apps it needs an achievement, so the solver seldom has to play."""
        if stage.view.package in self.packages:
            return True
        return _changes(stage) != self.changes and _achieved(stage) != self.achieved

    def at(self, stage: Stage, paths: SolverPaths) -> Self:
        """The progress at a captured stage. If the solver cannot finish from it, the whole path counts as reached."""
        if not self._may_be_nearer(stage):
            return replace(self, changes=_changes(stage))
        outcome = paths.outcome(stage)
        reached = self.length - outcome.steps if outcome.passes else self.length
        return replace(self, changes=_changes(stage), achieved=_achieved(stage), reached=max(self.reached, reached))

    def before(self, stage: Stage, paths: SolverPaths) -> Self:
        """The progress one step before a captured stage, for an agent that is on its way there."""
        if not self._may_be_nearer(stage) or not (outcome := paths.outcome(stage)).passes:
            return self
        return replace(self, reached=max(self.reached, self.length - outcome.steps - 1))
