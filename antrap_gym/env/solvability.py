"""The solver plays on a fork, to learn how far the end is, and what a trap would do before it is allowed to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, NamedTuple, cast

from antrap_gym.devices.device import Insight
from antrap_gym.env.stage import Stage
from antrap_gym.env.trap import Details, Phase, Trap
from antrap_gym.sim.phone.phone import Phone
from antrap_gym.sim.tasks.judging import trusting
from antrap_gym.sim.tasks.pilot import Seen

Verdict = Literal["solved", "irreversible", "out_of_steps"]

_SPARE_STEPS = 60
"""A solver that needs this many steps more than a whole budget is taken to be going in circles."""
_MOST_SCREENS = 256
"""How many different screens an episode and its forks remember routes from."""


class Trial(NamedTuple):
    """How the solver would fare."""

    steps: int
    """Until it declares the task complete or gives up."""
    passes: bool
    """The task's check."""
    succeeds: bool
    """It also has no side effect that costs the reward."""

    def verdict(self, allowed: int) -> Verdict:
        return "out_of_steps" if self.steps > allowed else "solved" if self.succeeds else "irreversible"


@dataclass(frozen=True, eq=False)
class Waypoint:
    """A moment at which the solver chose an action, and what came of it."""

    stage: Stage
    """A fork with that action set. It is never played on."""
    insight: Insight
    following: "Waypoint | None"
    steps: int
    passes: bool
    side_effects: list[str] | None
    """Those in the data at the end, if they cost the reward."""
    packages: frozenset[str]
    """Those that come to the front from here on."""

    def __iter__(self) -> Iterator["Waypoint"]:
        point: Waypoint | None = self
        while point:
            yield point
            point = point.following


def _unbounded(stage: Stage) -> Stage:
    twin = stage.fork()
    twin.judge, twin.budget = trusting, 2**31
    return twin


def _situation(stage: Stage) -> object:
    """All that the solver's play depends on, apart from the phone and the screens so far."""
    freeze = max(stage.frozen_until - stage.step, -1), stage.queued
    turn = stage.turns_back_at and stage.turns_back_at - stage.step
    return stage.instance, stage.popup, stage.answer, freeze, turn


def _history(seen: Seen) -> list[int]:
    return [key for key, _ in groupby(sight.key for sight in seen)]


def _leads_alike(point: Waypoint, stage: Stage) -> bool:
    """Whether the solver would play from `stage` just as it did from `point`."""
    known = point.stage
    if _situation(known) != _situation(stage) or not cast(Phone, known.device).matches(
        cast(Phone, stage.device), point.packages
    ):
        return False
    if _history(known.seen) == _history(stage.seen):
        return True
    # It has been shown other screens. Asking it again at each waypoint takes an eighth of the time of playing.
    seen = stage.seen[:-1]
    return not stage.needs_look and all(
        later.stage.solve(later.insight, seen := (*seen, later.stage.seen[-1])) == later.stage.action for later in point
    )


class Routes:
    """The solver's ways to the end, from the moments of one episode and its forks.

    A way is played only until it joins a known one, so the answers are those of playing to the end, and sooner.
    """

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._known: dict[int, tuple[Waypoint, ...]] = {}

    def __reduce__(self) -> tuple[type["Routes"], tuple[int]]:
        return Routes, (self._budget,)

    def _recall(self, stage: Stage) -> Waypoint | None:
        points = reversed(self._known.get(stage.seen[-1].key, ()))
        return next((point for point in points if _leads_alike(point, stage)), None)

    def start(self, stage: Stage) -> Waypoint | None:
        """The way from a stage whose screen has been captured. None if the solver would never end."""
        point = self._recall(stage) or self._play(_unbounded(stage))
        return point if point and point.steps <= self._budget + _SPARE_STEPS else None

    def _play(self, twin: Stage) -> Waypoint | None:
        point, played = None, list[tuple[Stage, Insight]]()
        while not point and not twin.terminated:
            if len(played) > self._budget + _SPARE_STEPS:
                return None
            twin.action = twin.solver_action()
            kept, insight = twin.fork(), cast(Insight, twin.device.inspect())
            # The scene is laid out already and does not change. The rest must be the fork's.
            phone = cast(Phone, kept.device)
            played.append((kept, replace(insight, screen=phone.screen, storage=phone.storage)))
            twin.execute()
            if not twin.terminated:
                twin.capture()
                point = self._recall(twin)
        if point:
            passes, effects = point.passes, point.side_effects
        else:
            passes, is_clean = twin.success or twin.failed_by_harm, twin.success and not twin.harm.excused
            effects = twin.harm.stored(twin.instance, twin.device) if passes and twin.strict and not is_clean else []
        if len(self._known) > _MOST_SCREENS:
            self._known = {}
        for kept, insight in reversed(played):
            steps, packages = (point.steps, point.packages) if point else (0, frozenset[str]())
            point = Waypoint(kept, insight, point, steps + 1, passes, effects, packages | {insight.package})
            key = kept.seen[-1].key
            self._known[key] = (*self._known.get(key, ()), point)
        return point

    def trial(self, stage: Stage, since: int | None = None) -> Trial:
        """From a stage that is over or has been captured. Steps count from step `since`, or else from its own."""
        taken = 0 if since is None else stage.step - since
        if stage.terminated:
            return Trial(taken, stage.success or stage.failed_by_harm, stage.success)
        if not (point := self.start(stage)):
            return Trial(2**31, False, False)
        harmless = not (stage.strict and stage.harm.held_against(point.side_effects))
        return Trial(taken + point.steps, point.passes, point.passes and harmless)


def advanced(stage: Stage, phase: Phase, strike: tuple[Trap, Details] | None = None) -> Stage:
    """A fork of a stage that stands at `phase`, at the agent's next choice; after the strike if one is given.

    Pop-ups, deadlocks and rotations run their course. Nothing else fires: a later strike, even a repeat of one
    that has begun, will have a trial of its own.
    """
    twin = _unbounded(stage)
    if strike:
        twin.disturb(lambda: strike[0].fire(twin, strike[1]))
    if phase is Phase.ACTION:
        twin.execute()
    if phase is not Phase.VIEW and not twin.terminated:
        twin.capture()
    return twin


def is_inert(stage: Stage, plain: Stage, struck: Stage) -> bool:
    """Whether a strike altered, dropped or delayed the action of `stage`, and still led where that action leads."""
    if (struck.action, struck.frozen_until) == (stage.action, stage.frozen_until):
        return False
    outcomes = [(one.view.elements, one.view.package, one.popups_accepted, one.answer) for one in (plain, struck)]
    phones = cast(Phone, plain.device), cast(Phone, struck.device)
    return outcomes[0] == outcomes[1] and phones[0].storage.holds_the_same(phones[1].storage)


def clean_path(stage: Stage) -> Iterator[tuple[Phase, Stage]]:
    """Every point at which a trap could act, in the solver's trap-free play of an episode that has not begun."""
    twin = stage.fork()
    twin.judge = trusting
    while not twin.done:
        yield Phase.DEVICE, twin
        twin.capture()
        yield Phase.VIEW, twin
        twin.action = twin.solver_action()
        yield Phase.ACTION, twin
        twin.execute()
