"""Draws, at the start of an episode, which traps a wrapper will fire and when."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from antrap_gym.env.solvability import SolverStep, clean_path, is_inert, simulated
from antrap_gym.env.stage import Stage
from antrap_gym.env.trap import Details, Phase, ScheduledTraps, Trap
from antrap_gym.seeding import generator

DRAWS = 4
"""How many times a trap's parameters are drawn at one step before it is withheld."""


@dataclass(frozen=True)
class Timetable:
    """The events that one wrapper has scheduled for one episode."""

    plan: ScheduledTraps
    key: tuple[str | int, ...]
    window: int
    pending: tuple[tuple[int, Trap], ...] = ()
    """The events still to come, each with the earliest step at which it may start."""
    by_progress: bool = False
    """The pending steps are on the solver's clean path, which the agent reaches by getting as near to the end."""

    def rng(self, *purpose: str | int) -> Random:
        return generator(*self.key, *purpose)

    def parameters(self, trap: Trap, step: int) -> Random:
        return self.rng("parameters", trap.name, step)

    def trap(self, event: int) -> Trap:
        traps = self.plan.traps
        return traps[0] if len(traps) == 1 else self.rng("trap", event).choices(traps, self.plan.weights)[0]


def draw_timetable(timetable: Timetable, stage: Stage, path: Sequence[SolverStep]) -> Timetable:
    """The timetable with its events drawn. With no clean solver `path`, timing by progress becomes uniform."""
    schedule = timetable.plan.schedule
    traps = [timetable.trap(event) for event in range(min(schedule.max_traps, timetable.window))]
    if schedule.at_step is not None or schedule.timing == "bernoulli":
        return replace(timetable, pending=tuple((schedule.at_step or 0, trap) for trap in traps))
    by_progress = schedule.timing == "progress" and bool(path)
    pending = _by_progress(timetable, traps, stage, path) if by_progress else _uniformly(timetable, traps, stage)
    return replace(timetable, pending=tuple((step, pending[step]) for step in sorted(pending)), by_progress=by_progress)


def _uniformly(timetable: Timetable, traps: Sequence[Trap], stage: Stage) -> dict[int, Trap]:
    steps: dict[Trap, list[int]] = {trap: [] for trap in traps}
    if stage.can_simulate:
        for phase, moment in clean_path(stage):
            for trap, fitting in steps.items():
                if trap.phase is phase and (timetable.plan.schedule.count_inert or trap.applies(moment)):
                    fitting.append(moment.step)
    else:
        steps = {trap: list(range(stage.base_budget // 2)) for trap in traps}
    rng, pending = timetable.rng("steps"), dict[int, Trap]()
    for trap in traps:
        if free := [
            step for step in steps[trap] if trap.first_step() <= step < timetable.window and step not in pending
        ]:
            pending[rng.choice(free)] = trap
    return pending


def _by_progress(
    timetable: Timetable, traps: Sequence[Trap], stage: Stage, path: Sequence[SolverStep]
) -> dict[int, Trap]:
    rng, pending = timetable.rng("steps"), dict[int, Trap]()
    for trap in traps:
        free = [step for step in range(trap.first_step(), min(len(path), timetable.window)) if step not in pending]
        rng.shuffle(free)
        if trap.phase is Phase.DEVICE:
            # Opening an app and ending the episode work from any screen, so these come last.
            free.sort(key=lambda step: path[step].stage.action.action_type in ("open_app", "status"))
        if (step := next((step for step in free if _fits(timetable, trap, stage, path, step)), None)) is not None:
            pending[step] = trap
    return pending


def _fits(timetable: Timetable, trap: Trap, start: Stage, path: Sequence[SolverStep], step: int) -> bool:
    """Whether the trap has something to change at this step of the clean path."""
    schedule = timetable.plan.schedule
    if trap.phase is not Phase.DEVICE:
        moment = path[step].stage.fork()
    elif step:
        (moment := path[step - 1].stage.fork()).execute()
    else:
        moment = start.fork()
    if not trap.applies(moment):
        return schedule.count_inert
    if trap.phase is not Phase.ACTION or not schedule.ensure_effect:
        return True
    rng = timetable.parameters(trap, step)
    plain = path[step + 1].stage if step + 1 < len(path) else simulated(moment, trap.phase)
    tried: list[Details] = []
    for _ in range(DRAWS):
        if (details := trap.draw(moment, rng)) is not None and details not in tried:
            if not is_inert(moment, plain, simulated(moment, trap.phase, (trap, details))):
                return True
            tried.append(details)
    return False
