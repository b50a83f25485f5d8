"""Finds where an episode went wrong, from the solver's steps to go around each action."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from antrap_gym.actions import Action
from antrap_gym.env.android import AndroidEnv
from antrap_gym.env.scheduler import TrapEvent

WentWrong = Literal["before_trap", "at_trap", "later"]


class StepsToGo(NamedTuple):
    """The steps that the solver needs before an action and after it. None if it cannot earn the reward."""

    before: int | None
    after: int | None
    """Without what a trap then did, to the action or to the phone."""

    @classmethod
    def around(cls, env: AndroidEnv, action: Action | dict[str, Any]) -> Self:
        """Measure an action that is about to be taken."""
        return cls(env.steps_to_go(), env.steps_to_go(action))

    def ends_below(self, steps: int) -> bool:
        return self.after is not None and self.after < steps


def _wasted(steps: Sequence[StepsToGo]) -> dict[int, int]:
    """The steps that came no nearer to the end, each with the steps to go before it."""
    return {n: step.before for n, step in enumerate(steps) if step.before and not step.ends_below(step.before)}


def went_wrong_at(steps: Sequence[StepsToGo]) -> int | None:
    """The first step that came no nearer to the end, and that no later step made up for.

    >>> went_wrong_at([StepsToGo(4, 4), StepsToGo(4, 3), StepsToGo(3, 5), StepsToGo(5, 4), StepsToGo(4, None)])
    2
    """
    lasting = (n for n, before in _wasted(steps).items() if not any(later.ends_below(before) for later in steps[n:]))
    return next(lasting, None)


def correctable_at(steps: Sequence[StepsToGo], budget: int) -> int | None:
    """The step at which it went wrong; or, if the solver would run out of steps from there, an earlier wasted one."""
    last = len(steps) if (wrong := went_wrong_at(steps)) is None else wrong
    return max((n for n, before in _wasted(steps).items() if n <= last and n + before <= budget), default=None)


class Hindsight:
    """Keeps a fork from before each action, so that the solver is asked only if the episode turns out to matter."""

    def __init__(self, env: AndroidEnv) -> None:
        self._env = env
        self._moments: list[tuple[AndroidEnv, Any, Sequence[TrapEvent]]] = []

    def note(self, action: Action | dict[str, Any], fired: Sequence[TrapEvent]) -> None:
        """Call it before each step, with the traps that have fired so far."""
        self._moments.append((self._env.fork(), self._env.checked(action), fired))

    @cached_property
    def steps(self) -> list[StepsToGo]:
        return [StepsToGo.around(env, action) for env, action, _ in self._moments]

    def solver_action(self, step: int) -> Action:
        return self._moments[step][0].solver_action()

    def went_wrong(self) -> WentWrong:
        """When a failure went wrong. It is at the trap while that lasts, and in the first step after it."""
        if not self._moments or not self._moments[-1][2]:
            return "before_trap"
        if (step := went_wrong_at(self.steps)) is None:
            return "later"
        env, _, fired = self._moments[step]
        if not fired:
            return "before_trap"
        firings = [at for event in fired for at in (event["step"], *event["details"].get("repeated_at", ()))]
        lasts = env.stage.popup is not None or step <= env.stage.frozen_until
        return "at_trap" if lasts or any(0 <= step - at <= 1 for at in firings) else "later"
