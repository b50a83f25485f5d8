"""The state of one episode, and the mechanics of a step. Traps act on it; it does not know of them."""

from typing import Self

from antrap_gym.actions import Action
from antrap_gym.devices.copying import shallow
from antrap_gym.devices.device import Device
from antrap_gym.devices.overlay import Popup
from antrap_gym.errors import ConfigError
from antrap_gym.observations import Size, View
from antrap_gym.tasks.judging import Case, Judge, Verdict, no_judge
from antrap_gym.tasks.pilot import Seen, Sight
from antrap_gym.tasks.task import Assignment, Claim


class Stage:
    """Step t is: `capture` observation t, set `action`, `execute` it."""

    view: View
    """This step's screen as the history will hold it. It is the last step's until `capture`."""
    captured: View
    """The same, before any trap altered the view: what was really on the screen."""

    def __init__(
        self, device: Device, instance: Assignment, base_budget: int, budget: int, judge: Judge = no_judge
    ) -> None:
        self.device, self.instance = device, instance
        self.base_budget, self.budget = base_budget, budget
        self.step = 0
        self.action = Action("wait")
        """What is about to be executed."""
        self.illusion: View | None = None
        """What the agent is shown instead of `view`, for this step only."""
        self.past: tuple[View, ...] = ()
        """The `view` of each earlier step."""
        self.popup: Popup | None = None
        self.frozen_until = -1
        """The actions of steps before this one are dropped, so the observations up to it repeat."""
        self.turns_back_at: int | None = None
        """The step before whose capture a rotation ends; or the first after that which is not frozen."""
        self.seen: Seen = ()
        self.answer = ""
        self.judge = judge
        self.verdicts: tuple[tuple[Case, Verdict], ...] = ()
        self.terminated = self.success = False
        self.recorded_verdict: bool | None = None
        """In a replay, it takes the place of the check, which may have changed since the episode was played."""

    @property
    def size(self) -> Size:
        return self.device.size

    @property
    def done(self) -> bool:
        return self.terminated or self.step >= self.budget

    @property
    def shown(self) -> View:
        return self.illusion or self.view

    def fork(self) -> Self:
        # All else is immutable, and is replaced and not changed.
        twin = shallow(self)
        twin.device, twin.recorded_verdict = self.device.fork(), None
        return twin

    def capture(self) -> None:
        self.illusion = None
        # A frozen screen that a task turns is drawn again, so that a view always has the size that actions are in.
        if self.step > self.frozen_until or self.view.size != self.size:
            view = self.device.capture()
            self.view = self.captured = self.popup.over(view) if self.popup else view
            self.seen = (*self.seen, Sight(self.view.elements))

    def perform(self, action: Action) -> None:
        """Send an action to the device, through any pop-up that lies over it."""
        if not self.popup or not self.popup.blocks(action, self.size):
            self.device.perform(action)
        elif self.popup.dismissed_by(action, self.size):
            self.popup = None

    def execute(self) -> None:
        action, admitted = self.action, self.instance.admits(self.device, self.step)
        if action.action_type == "answer":
            self.answer = action.text or ""
        elif action.action_type == "status":
            # After an `answer`, the words of a `status` are a remark.
            self.answer = self.answer if self.answer.strip() else action.text or ""
            self._settle(Claim(action.goal_status or "", self.answer, self.seen))
        elif action.reaches_device and admitted and self.step >= self.frozen_until:
            self.perform(action)
        self.past = (*self.past, self.view)
        self.step += 1
        if self.done:
            self.device.check_health()  # No verdict stands if the device rebooted or broke meanwhile.
            return
        if self.turns_back_at is not None and self.step >= max(self.turns_back_at, self.frozen_until + 1):
            self.turns_back_at = None
            self.device.rotate()
        self.instance.tick(self.device, self.step)

    def _passes(self, claim: Claim) -> bool:
        passed = self.instance.passes(self.device, claim)
        if passed and (case := self.instance.case(self.device, claim)):
            self.verdicts = (*self.verdicts, (case, verdict := self.judge(case)))
            return verdict.passed
        return passed

    def _settle(self, claim: Claim) -> None:
        passed = self._passes(claim) if self.recorded_verdict is None else self.recorded_verdict
        if passed and (following := self.instance.next_round()):
            self.instance, self.answer = following, ""
        else:
            self.success, self.terminated = passed, True

    @property
    def can_rehearse(self) -> bool:
        return self.instance.has_solver and self.device.can_fork and self.device.inspect() is not None

    def solver_action(self) -> Action:
        if (insight := self.device.inspect()) is None:
            raise ConfigError("the solver needs the built-in phone")
        action = insight.dismissal or self.instance.solve(insight, self.seen)
        if action.action_type == "status" and action.text and self.answer.strip() not in ("", action.text.strip()):
            return Action("answer", text=action.text)
        return self.popup.dismissal(self.size) if self.popup and action.reaches_device else action
