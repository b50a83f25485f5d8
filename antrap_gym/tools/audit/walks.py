"""Plays of an episode by the solver and by random actions."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random
from typing import Any, Literal, cast

from antrap_gym.actions import Action
from antrap_gym.env.android import AndroidEnv
from antrap_gym.env.protocols import ProtocolName
from antrap_gym.env.stage import Stage
from antrap_gym.observations import controls
from antrap_gym.sim.phone.phone import Phone
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.judging import trusting

DONE = Action("status", goal_status="complete")
_LONGEST = 300

Outcome = Literal["failed", "solved", "judged"]
"""`judged`: the rules left it to a judge. The audit has none, so it counts as neither a pass nor a failure."""


def phone_of(env: AndroidEnv) -> Phone:
    return cast(Phone, env.stage.device)


def bare_env(
    task: str, variant: str | None = None, budget_factor: float = 1.0, protocol: ProtocolName = "paper"
) -> AndroidEnv:
    """By default only the task's own check decides, so that no side effect hides a hole in it."""
    return AndroidEnv(
        task, pixels=False, budget_factor=budget_factor, judge=trusting, variant=variant, protocol=protocol
    )


def started(task: str, seed: int, variant: str | None = None, protocol: ProtocolName = "paper") -> AndroidEnv:
    """A reset environment with a very large budget."""
    env = bare_env(task, variant, budget_factor=100, protocol=protocol)
    env.reset(seed=seed)
    return env


def outcome(stage: Stage) -> Outcome:
    return "failed" if not stage.success else "judged" if stage.verdicts else "solved"


def scores(env: AndroidEnv, actions: Iterable[Action]) -> Outcome:
    """The outcome of these actions on a fork. Reaching the next round counts as a pass."""
    twin = env.stage.fork()
    for twin.action in actions:
        twin.execute()
        if twin.strict and not twin.terminated:
            twin.capture()  # What has been displayed counts.
    twin.success |= twin.instance is not env.stage.instance
    return outcome(twin)


@dataclass
class SolverRun:
    """The solver's play to the end of an episode."""

    before: list[AndroidEnv]
    """A fork before each action."""
    actions: list[Action]
    info: dict[str, Any]
    judged: bool = False

    @classmethod
    def of(cls, env: AndroidEnv) -> "SolverRun":
        walk = cls([], [], {})
        while not env.stage.done and len(walk.actions) < _LONGEST:
            walk.before.append(env.fork())
            walk.actions.append(env.solver_action())
            walk.info = env.step(walk.actions[-1])[4]
        walk.judged = bool(env.stage.verdicts)
        return walk

    @property
    def instance(self) -> Instance:
        return cast(Instance, self.before[0].stage.instance)

    @property
    def rounds(self) -> list["SolverRun"]:
        """The run split into rounds, each ending with a `status`."""
        ends = [step for step, action in enumerate(self.actions, 1) if action.action_type == "status"]
        return [replace(self, before=self.before[a:b], actions=self.actions[a:b]) for a, b in pairwise([0, *ends])]

    @property
    def solved(self) -> bool:
        return bool(self.info.get("is_success"))


def stray(env: AndroidEnv, rng: Random) -> Action:
    """A random action, mostly a touch on a control."""
    targets = controls(env.stage.view.elements)
    if not targets or rng.random() < 0.1:
        return rng.choice((Action("navigate_back"), Action("navigate_back"), Action("scroll", direction="down")))
    target = rng.choice(targets)
    if target.editable and rng.random() < 0.7:
        return Action("input_text", text="12").at(target.center)
    return Action(rng.choice(("click", "click", "click", "click", "long_press", "double_tap"))).at(target.center)
