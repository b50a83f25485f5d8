"""Decides which trap fires at which step, and keeps the record of it.

Every random choice comes from a generator named by what it is for. So a trap's draws do not depend on
which other traps are stacked with it, nor on their order, and a fork needs no generator state.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Self, cast

from typing_extensions import TypedDict

from antrap_gym.devices.copying import shallow
from antrap_gym.env.progress import Progress
from antrap_gym.env.solvability import Solvability, SolverPaths, is_inert, simulated
from antrap_gym.env.stage import Stage
from antrap_gym.env.timing import DRAWS, Timetable, draw_timetable
from antrap_gym.env.trap import Details, Phase, ScheduledTraps, Trap, scale_budget
from antrap_gym.sim.phone.phone import Phone


class TrapEvent(TypedDict):
    trap: str
    step: int
    certified: bool
    """The solver was shown to finish in spite of it."""
    details: Details


class WithheldTrap(TypedDict):
    """A first draw that failed the solvability check."""

    trap: str
    step: int
    reason: Solvability
    redrawn: bool
    """A later draw passed, and fired at the same step."""


@dataclass(frozen=True)
class _Repeat:
    step: int
    timetable: int
    trap: Trap
    event: int


class TrapScheduler:
    def __init__(self, plans: Iterable[ScheduledTraps], stage: Stage, *episode: str | int) -> None:
        self.events: list[TrapEvent] = []
        self.withheld: list[WithheldTrap] = []
        self.paths = SolverPaths(stage.budget)
        self._repeats: tuple[_Repeat, ...] = ()
        self._timetables: list[Timetable] = []
        plans = sorted(plans, key=repr)
        follows = stage.can_simulate and any(plan.schedule.timing == "progress" for plan in plans)
        first = self.paths.start(simulated(stage, Phase.DEVICE)) if follows else None
        path = list(first) if first and first.passes else []
        self._progress, self._measured_at = Progress.at_start(path) if path else None, 0
        self._spare = stage.budget - len(path)
        """The steps that the solver would have left over, had it met the same traps."""
        same_name: Counter[str] = Counter()
        for plan in plans:
            key = (plan.schedule.trap_seed, *episode, plan.name, same_name[plan.name])
            same_name[plan.name] += 1
            self._timetables.append(
                draw_timetable(Timetable(plan, key, scale_budget(stage.base_budget, plan.schedule.window)), stage, path)
            )
        self._phases = tuple(trap.phase for timetable in self._timetables for _, trap in timetable.pending)

    def fork(self) -> Self:
        twin = shallow(self)
        twin.events, twin.withheld, twin._timetables = list(self.events), list(self.withheld), list(self._timetables)
        return twin

    def offer(self, phase: Phase, stage: Stage) -> None:
        """Fire the traps of this phase that are due."""
        if phase not in self._phases:
            return
        # The observation that ends a deadlock is still a repeat, but the action taken on it is live.
        if stage.done or stage.queued is not None or stage.step < stage.frozen_until + (phase is not Phase.ACTION):
            return
        for repeat in self._repeats:
            if repeat.step == self._clock(repeat.timetable, stage) and repeat.trap.phase is phase:
                self._repeats = tuple(other for other in self._repeats if other is not repeat)
                self._fire_again(repeat, stage)
        for number, timetable in enumerate(self._timetables):
            if self.events and self.events[-1]["step"] == stage.step:
                return
            if timetable.by_progress or stage.step < timetable.window:
                self._start(number, phase, stage)

    def _clock(self, number: int, stage: Stage) -> int:
        """The step count that times repeats. Under timing by progress they cannot be waited out."""
        return stage.step - (stage.idle_steps if self._timetables[number].by_progress else 0)

    def _reached(self, timetable: Timetable, phase: Phase, stage: Stage) -> int:
        """The step of the clean path that the agent has reached. It is measured only while a trap waits for it."""
        progress = cast(Progress, self._progress)

        def waiting() -> list[Trap]:
            return [trap for step, trap in timetable.pending if trap.phase is phase and step > progress.reached]

        if waiting() and self._measured_at != stage.step:
            self._measured_at, moment = stage.step, shallow(stage)
            if phase is Phase.DEVICE:
                moment.capture()
            progress = progress.at(moment, self.paths)
        # An action that is better than the solver's may pass the scheduled step, and be a trap's last chance.
        applies = phase is Phase.ACTION and any(trap.applies(stage) for trap in waiting())
        if applies and stage.action != stage.solver_action() and not (after := simulated(stage, phase)).terminated:
            progress = progress.before(after, self.paths)
        self._progress = progress
        return progress.reached

    def _start(self, number: int, phase: Phase, stage: Stage) -> None:
        timetable = self._timetables[number]
        schedule = timetable.plan.schedule
        now = self._reached(timetable, phase, stage) if timetable.by_progress else stage.step
        due = [entry for entry in timetable.pending if entry[0] <= now]
        drawn = schedule.at_step is None and schedule.timing == "bernoulli"
        # Uniformly scheduled events are independent; others come one after another.
        for entry in due if schedule.at_step is None and not drawn else due[:1]:
            trap = entry[1]
            if trap.phase is not phase or stage.step < trap.first_step():
                continue
            if drawn and timetable.rng("coin", stage.step).random() >= schedule.probability:
                continue
            # By progress the parameters depend on the scheduled step, so that waiting does not redraw them.
            if event := self._fire(timetable, trap, stage, entry[0] if timetable.by_progress else stage.step):
                later = list(timetable.pending)
                later.remove(entry)
                self._timetables[number] = replace(timetable, pending=tuple(later))
                steps = trap.repeats_at(self._clock(number, stage))
                self._repeats += tuple(_Repeat(step, number, trap, len(self.events)) for step in steps)
                self.events.append(event)
                return

    def _fire_again(self, repeat: _Repeat, stage: Stage) -> None:
        again = self._fire(self._timetables[repeat.timetable], repeat.trap, stage, repeat.step)
        if again and not again["details"].get("inert"):
            event = self.events[repeat.event]
            details = {
                **event["details"],
                "repeated_at": [*event["details"].get("repeated_at", ()), stage.step],
            }
            certified = event["certified"] and again["certified"]
            self.events[repeat.event] = {**event, "details": details, "certified": certified}

    def _fire(self, timetable: Timetable, trap: Trap, stage: Stage, step: int) -> TrapEvent | None:
        """Fire the trap if it applies, has an effect and leaves the task solvable. `step` seeds its draws."""
        schedule, phase = timetable.plan.schedule, trap.phase
        if not trap.applies(stage):
            inert = TrapEvent(trap=trap.name, step=stage.step, certified=False, details={"inert": True})
            return inert if schedule.count_inert else None
        checked = schedule.ensure_solvable and stage.can_simulate
        # The solver reads true state, so a trap that alters only the view cannot stop it.
        tried = checked and phase is not Phase.VIEW
        compared = schedule.ensure_effect and phase is Phase.ACTION and isinstance(stage.device, Phone)
        plain = cache(lambda: simulated(stage, phase))
        without = cache(lambda: self.paths.outcome(plain(), stage.step))
        rng, left = timetable.parameters(trap, step), stage.budget - stage.step
        drawn: list[Details] = []
        reasons: list[Solvability] = []
        event = None
        for _ in range(DRAWS):
            if (details := trap.draw(stage, rng)) is None or details in drawn:
                continue
            drawn.append(details)
            trapped = simulated(stage, phase, (trap, details)) if tried or compared else stage
            if compared and is_inert(stage, plain(), trapped):
                continue
            certified = checked
            if tried:
                outcome = self.paths.outcome(trapped, stage.step)
                # By progress, the steps that the agent has wasted do not protect it from a trap.
                allowed = without().steps + self._spare if timetable.by_progress else left
                # An episode that is lost already is not protected.
                if (verdict := outcome.verdict(allowed)) != "solved" and without().verdict(allowed) == "solved":
                    reasons.append(verdict)
                    continue
                certified = outcome.verdict(left) == "solved"
                if self._progress and verdict == "solved":
                    self._spare -= max(outcome.steps - without().steps, 0)
            stage.disturb(partial(trap.fire, stage, details))
            event = TrapEvent(trap=trap.name, step=stage.step, certified=certified, details=details)
            break
        if reasons:
            self.withheld.append(WithheldTrap(trap=trap.name, step=stage.step, reason=reasons[0], redrawn=bool(event)))
        return event
