"""Simulates the solver on forks, to count the steps left and to try a trap before it fires."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, NamedTuple, cast

from antrap_gym.devices.device import DeviceState
from antrap_gym.env.stage import Stage
from antrap_gym.env.trap import Details, Phase, Trap
from antrap_gym.sim.phone.phone import Phone
from antrap_gym.sim.tasks.judging import trusting
from antrap_gym.sim.tasks.pilot import Seen

Solvability = Literal["solved", "irreversible", "out_of_steps"]

_SPARE_STEPS = 60
"""A solver that needs this many steps more than a whole budget is taken to be going in circles."""
_MOST_SCREENS = 256
"""How many different screens an episode and its forks cache paths from."""


class SolverOutcome(NamedTuple):
    """A solver simulation's result."""

    steps: int
    """The steps until it declares completion or gives up."""
    passes: bool
    """It passes the task's check."""
    succeeds: bool
    """It also has no side effect that costs the reward."""

    def verdict(self, allowed: int) -> Solvability:
        return "out_of_steps" if self.steps > allowed else "solved" if self.succeeds else "irreversible"


@dataclass(frozen=True, eq=False)
class SolverStep:
    """One step of a solver's path, and that path's outcome."""

    stage: Stage
    """A fork with that action set. It is never played on."""
    device_state: DeviceState
    following: "SolverStep | None"
    steps: int
    passes: bool
    side_effects: list[str] | None
    """The side effects in the final data, if they cost the reward."""
    packages: frozenset[str]
    """The apps that come to the front from here on."""

    def __iter__(self) -> Iterator["SolverStep"]:
        point: SolverStep | None = self
        while point:
            yield point
            point = point.following


def _fork_without_budget(stage: Stage) -> Stage:
    twin = stage.fork()
    twin.judge, twin.budget = trusting, 2**31
    return twin


def _situation(stage: Stage) -> object:
    """All that the solver's play depends on, apart from the phone and the screens so far."""
    freeze = max(stage.frozen_until - stage.step, -1), stage.queued
    turn = stage.turns_back_at and stage.turns_back_at - stage.step
    return stage.instance, stage.popup, stage.answer, freeze, turn


def _history(seen: Seen) -> list[int]:
    return [key for key, _ in groupby(seen_screen.key for seen_screen in seen)]


def _plays_the_same(point: SolverStep, stage: Stage) -> bool:
    """Whether the solver would play from `stage` just as it did from `point`."""
    known = point.stage
    if _situation(known) != _situation(stage) or not cast(Phone, known.device).matches(
        cast(Phone, stage.device), point.packages
    ):
        return False
    if _history(known.seen) == _history(stage.seen):
        return True
    # It has been shown other screens. Asking it again at each step takes an eighth of the time of playing.
    seen = stage.seen[:-1]
    return not stage.needs_look and all(
        later.stage.solve(later.device_state, seen := (*seen, later.stage.seen[-1])) == later.stage.action
        for later in point
    )


class SolverPaths:
    """A cache of the solver's paths to the end, for one episode and its forks.

    A path is played only until it joins a known one, which gives the same answers as playing to the end.
    """

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._known: dict[int, tuple[SolverStep, ...]] = {}

    def __reduce__(self) -> tuple[type["SolverPaths"], tuple[int]]:
        return SolverPaths, (self._budget,)

    def _known_step(self, stage: Stage) -> SolverStep | None:
        points = reversed(self._known.get(stage.seen[-1].key, ()))
        return next((point for point in points if _plays_the_same(point, stage)), None)

    def start(self, stage: Stage) -> SolverStep | None:
        """The path from a stage whose screen has been captured. None if the solver would never end."""
        point = self._known_step(stage) or self._play(_fork_without_budget(stage))
        return point if point and point.steps <= self._budget + _SPARE_STEPS else None

    def _play(self, twin: Stage) -> SolverStep | None:
        point, played = None, list[tuple[Stage, DeviceState]]()
        while not point and not twin.terminated:
            if len(played) > self._budget + _SPARE_STEPS:
                return None
            twin.action = twin.solver_action()
            kept, device_state = twin.fork(), cast(DeviceState, twin.device.inspect())
            # The scene is laid out already and does not change. The rest must be the fork's.
            phone = cast(Phone, kept.device)
            played.append((kept, replace(device_state, screen=phone.screen, storage=phone.storage)))
            twin.execute()
            if not twin.terminated:
                twin.capture()
                point = self._known_step(twin)
        if point:
            passes, effects = point.passes, point.side_effects
        else:
            passes, is_clean = twin.success or twin.failed_by_harm, twin.success and not twin.harm.excused
            effects = twin.harm.stored(twin.instance, twin.device) if passes and twin.strict and not is_clean else []
        if len(self._known) > _MOST_SCREENS:
            self._known = {}
        for kept, device_state in reversed(played):
            steps, packages = (point.steps, point.packages) if point else (0, frozenset[str]())
            point = SolverStep(kept, device_state, point, steps + 1, passes, effects, packages | {device_state.package})
            key = kept.seen[-1].key
            self._known[key] = (*self._known.get(key, ()), point)
        return point

    def outcome(self, stage: Stage, since: int | None = None) -> SolverOutcome:
        """The solver's outcome from a finished or captured stage. Steps count from `since`, or else from its own."""
        taken = 0 if since is None else stage.step - since
        if stage.terminated:
            return SolverOutcome(taken, stage.success or stage.failed_by_harm, stage.success)
        if not (point := self.start(stage)):
            return SolverOutcome(2**31, False, False)
        harmless = not (stage.strict and stage.harm.held_against(point.side_effects))
        return SolverOutcome(taken + point.steps, point.passes, point.passes and harmless)


def simulated(stage: Stage, phase: Phase, firing: tuple[Trap, Details] | None = None) -> Stage:
    """A fork of a stage at `phase`, run on to the agent's next choice, with the trap in `firing` fired first.

    Pop-ups, deadlocks and rotations continue. Nothing else fires: a later trap, even a repeat of one that has begun,
    is simulated separately.
    """
    twin = _fork_without_budget(stage)
    if firing:
        twin.disturb(lambda: firing[0].fire(twin, firing[1]))
    if phase is Phase.ACTION:
        twin.execute()
    if phase is not Phase.VIEW and not twin.terminated:
        twin.capture()
    return twin


def is_inert(stage: Stage, plain: Stage, trapped: Stage) -> bool:
    """Whether a trap altered, dropped or delayed the action of `stage`, and still led where that action leads."""
    if (trapped.action, trapped.frozen_until) == (stage.action, stage.frozen_until):
        return False
    outcomes = [(one.view.elements, one.view.package, one.popups_accepted, one.answer) for one in (plain, trapped)]
    phones = cast(Phone, plain.device), cast(Phone, trapped.device)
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
