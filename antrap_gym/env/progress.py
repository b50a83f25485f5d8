"""How near to the end an agent has come, as a step of the solver's clean path."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, cast

from antrap_gym.env.solvability import SolverPaths, SolverStep
from antrap_gym.env.stage import Stage
from antrap_gym.sim.phone.phone import Phone


def _gains(stage: Stage) -> object:
    """It changes whenever data is written or a fact is read."""
    facts = [fact.among(stage.seen) for fact in stage.instance.facts]
    return stage.instance, cast(Phone, stage.device).storage.revision, facts


@dataclass(frozen=True)
class Progress:
    length: int
    """Of the clean path."""
    packages: frozenset[str]
    """The apps in which that path does its work."""
    gains: object
    reached: int = 0
    """The furthest step of the path that is no nearer to the end than the agent has been."""

    @classmethod
    def at_start(cls, path: Sequence[SolverStep]) -> Self:
        return cls(len(path), path[1].packages if len(path) > 1 else frozenset(), _gains(path[0].stage))

    def at(self, stage: Stage, paths: SolverPaths, *, taken: int = 0) -> Self:
        """After a captured stage. If the solver cannot finish from there, the whole path counts as reached.

        With `taken`, it is the progress of so many steps before that stage, on the way to it.
        """
        gains = _gains(stage)
        if stage.view.package not in self.packages and gains == self.gains:
            return self  # Looking around in other apps brings nobody nearer, so the solver need not play.
        outcome = paths.outcome(stage)
        reached = self.length - outcome.steps - taken if outcome.passes else 0 if taken else self.length
        return replace(self, gains=self.gains if taken else gains, reached=max(self.reached, reached))
