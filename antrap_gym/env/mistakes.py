"""Finds where an episode went wrong, from the solver's steps to go around each action."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from antrap_gym.actions import Action
from antrap_gym.env.android import AndroidEnv
from antrap_gym.env.scheduler import TrapEvent
from antrap_gym.sim.tasks.judging import trusting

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


def _is_set_back(steps: Sequence[StepsToGo], start: int | None) -> bool:
    """Whether a trap has raised the steps to go, and at the last of `steps` they have yet to come down again.

    `start` is the steps to go at the first step, had no trap fired.

    >>> behind, caught_up = [StepsToGo(3, 2), StepsToGo(4, 3), StepsToGo(3, 2)], StepsToGo(2, None)
    >>> _is_set_back(behind, 3), _is_set_back([*behind, caught_up], 3)
    (True, False)
    """
    without_traps = [start, *(step.after for step in steps[:-1])]
    return any(
        level and all(later.before is None or later.before > level for later in steps[n:])
        for n, level in enumerate(without_traps)
    )


class _BeforeAction(NamedTuple):
    """An episode just before one of its actions."""

    env: AndroidEnv
    action: Action | dict[str, Any]
    is_trapped: bool
    """A trap has fired by now."""


class Hindsight:
    """Keeps a fork from before each action, so that the solver is asked only if the episode turns out to matter."""

    def __init__(self, env: AndroidEnv, seed: int) -> None:
        self._env, self._seed = env, seed
        self._moments: list[_BeforeAction] = []

    def note(self, action: Action | dict[str, Any], fired: Sequence[TrapEvent]) -> None:
        """Call it before each step, with the traps that have fired so far."""
        checked = self._env.checked(action)
        # An invalid action is kept as it was given: it may be invalid only because a trap rotated the screen.
        kept = copy(action) if checked.action_type == "invalid" else checked
        self._moments.append(_BeforeAction(self._env.fork(), kept, bool(fired)))

    @cached_property
    def steps(self) -> list[StepsToGo]:
        return [StepsToGo.around(env, action) for env, action, _ in self._moments]

    def solver_action(self, step: int) -> Action:
        return self._moments[step].env.solver_action()

    @cached_property
    def _clean_start(self) -> AndroidEnv:
        """The same instance at its start, with no traps and with steps to spare."""
        env = self._env
        same: dict[str, Any] = {"task": env.task.name, "variant": env.variant, "protocol": env.protocol}
        (clean := AndroidEnv(**same, pixels=False, budget_factor=100, judge=trusting)).reset(seed=self._seed)
        return clean

    @cached_property
    def _passes_without_traps(self) -> bool:
        """Whether these actions, which the task's rules failed, would have passed had no trap fired."""
        if not self._moments or not self._moments[-1].is_trapped or self.steps[-1].after is not None:
            return False
        clean = self._clean_start.fork()
        for moment in self._moments:
            if not clean.stage.done:
                clean.step(moment.action)
        has_next_round = clean.stage.action.action_type == "status" and not clean.stage.done
        return clean.stage.success or has_next_round

    def wrong_step(self) -> int | None:
        """The step at which a failure went wrong.

        If its actions would have passed without traps, that is the first wasted step after one, made up for or not.
        """
        if self._passes_without_traps:
            return next((n for n in _wasted(self.steps) if self._moments[n].is_trapped), None)
        return went_wrong_at(self.steps)

    def went_wrong(self) -> WentWrong:
        """When a failure went wrong. It is at the trap until the agent has made up the steps that the trap cost."""
        if not self._moments or not self._moments[-1].is_trapped:
            return "before_trap"
        if self._passes_without_traps:
            return "at_trap"
        if (step := went_wrong_at(self.steps)) is None:
            return "later"
        if not (moment := self._moments[step]).is_trapped:
            return "before_trap"
        is_misled = moment.env.stage.shown is not moment.env.stage.captured
        is_behind = _is_set_back(self.steps[: step + 1], self._clean_start.steps_to_go())
        return "at_trap" if is_misled or is_behind else "later"
