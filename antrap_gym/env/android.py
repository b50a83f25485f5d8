"""`AndroidEnv`: one task on one device, with the traps that its wrappers register."""

from collections.abc import Callable
from copy import deepcopy
from functools import cached_property
from numbers import Integral
from typing import Any, Literal, Self, cast

import cloudpickle
import gymnasium as gym
import numpy as np
from pydantic import Field

from antrap_gym.actions import Action, invalid, resolve
from antrap_gym.catalog.devices import check_device, open_device
from antrap_gym.catalog.installed import STORES
from antrap_gym.catalog.suites import find_task
from antrap_gym.devices.copying import shallow
from antrap_gym.devices.device import Device, Display
from antrap_gym.env import spaces, variants
from antrap_gym.env.harm import Harm
from antrap_gym.env.protocols import STRICT, ProtocolName
from antrap_gym.env.scheduler import TrapScheduler
from antrap_gym.env.solvability import simulated
from antrap_gym.env.stage import Stage
from antrap_gym.env.trap import Phase, ScheduledTraps, scale_budget
from antrap_gym.errors import AnTrapError, ConfigError, NoEpisodeError, UnsupportedError, short_repr, unknown_name_error
from antrap_gym.observations import Frame, Observation, Size, View
from antrap_gym.options import Options
from antrap_gym.sim.phone.phone import MIN_SCALE
from antrap_gym.sim.tasks.instance import TaskInstance
from antrap_gym.sim.tasks.judging import Judge, no_judge
from antrap_gym.sim.tasks.task import FreeTask, Task

__all__ = ["AndroidEnv"]

Info = dict[str, Any]


class EnvOptions(Options):
    task: Any = None
    goal: str | None = Field(default=None, min_length=1)
    device: Any = "phone"
    erase_data: bool = False
    pixels: bool = True
    scale: float = Field(default=1.0, ge=MIN_SCALE, le=1)
    budget_factor: float = Field(default=1.0, ge=1, le=100)
    render_mode: Literal["rgb_array"] | None = None
    judge: Callable[..., Any] | None = None
    variant: Any = None
    protocol: ProtocolName = "paper"


class _ResetOptions(Options):
    task: Any = None
    attempt: int = Field(default=0, ge=0)
    draw: int = Field(default=0, ge=0)
    traps: tuple[Any, ...] = ()


def _copied(data: Any) -> Any:
    """As `deepcopy`, and quick on JSON data."""
    if type(data) is dict:
        return {key: _copied(value) for key, value in data.items()}
    if type(data) is list:
        return [_copied(value) for value in data]
    return data if isinstance(data, str | int | float) else deepcopy(data)


def _copy_generator(original: np.random.Generator) -> np.random.Generator:
    """A copy of a generator. `deepcopy` would first seed it from the system, which is slower than a whole fork."""
    bits = type(original.bit_generator)(original.bit_generator.seed_seq)  # type: ignore[arg-type]
    bits.state = original.bit_generator.state
    return np.random.Generator(bits)


class AndroidEnv(gym.Env[Observation, Any]):
    """One task on one phone. The reward is 1 if the agent declares success and has earned it.

    >>> env = AndroidEnv(task="SystemWifiTurnOn", pixels=False)
    >>> observation, info = env.reset(seed=30)
    >>> observation["goal"]
    'Switch Wi-Fi on.'
    >>> while "is_success" not in info:
    ...     observation, reward, terminated, truncated, info = env.step(env.solver_action())
    >>> reward
    1.0

    Args:
        task: A task's name. With None, each reset draws a built-in one that is not satisfied from the start.
        device: "phone", "adb:SERIAL" or "adb://HOST:PORT/SERIAL", which is opened at the first reset and closed
            with the environment; or a `Device`, which stays the caller's to close.
        pixels: With False, observations have no screenshot and nothing is drawn.
        budget_factor: The step budget is floor(budget_factor × T), unless a trap wrapper asks for more.
        render_mode: None or "rgb_array".
        goal: A free instruction in place of a task. Nothing is set up, erased or checked, and the reward is 0.
        erase_data: Give the adb device up for tasks, which erase its data. It keeps a mark, so once is enough.
        scale: The built-in phone draws at this fraction of 1080 × 2400, from 0.25 to 1, with the same layout.
        judge: Decides what a task's rules cannot. Only tasks that are marked as judged need one.
        variant: "reworded" or "chinese" shows the goal in other words; "dark", "tablet" or "restyled" changes the
            screen.
        protocol: "strict", "paired", "paper" or "released": the defaults of the trap wrappers around it.
            Under "strict", a side effect also costs the reward.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        task: str | None = None,
        device: str | Device = "phone",
        pixels: bool = True,
        budget_factor: float = 1.0,
        render_mode: str | None = None,
        goal: str | None = None,
        erase_data: bool = False,
        scale: float = 1.0,
        judge: Judge | None = None,
        variant: str | None = None,
        protocol: ProtocolName = "paper",
        **unknown_options: Any,
    ) -> None:
        given = {"pixels": pixels, "scale": scale, "budget_factor": budget_factor, "render_mode": render_mode}
        given |= {"protocol": protocol}
        self._options = EnvOptions.parse(
            {"task": task, "goal": goal, "erase_data": erase_data, "judge": judge, **given, **unknown_options},
            "AndroidEnv",
        )
        check_device(device, self._options.scale)
        variants.check_variant(variant, device)
        self.variant, self.protocol = variant, self._options.protocol
        if task is not None or goal is not None:
            self._choose(task)
        self.render_mode = render_mode
        self._source = device
        self._device: Device | None = None
        self._stage: Stage | None = None
        self._instance: TaskInstance | None = None
        self.plans: tuple[ScheduledTraps, ...] = ()
        self._inherited: tuple[ScheduledTraps, ...] = ()
        self._set_spaces(variants.screen(variant, self._options.scale)[0])

    def _choose(self, name: object) -> Task:
        task: Task
        if self._options.goal is None:
            task = find_task(str(self.np_random.choice(variants.task_pool(self.variant))) if name is None else name)
        elif name is None:
            task = FreeTask(self._options.goal)
        else:
            raise ConfigError("give either a task or a goal, not both")
        variants.check_task(self.variant, task.name)
        return task

    def _set_spaces(self, size: Size) -> None:
        self._size = size
        self.action_space = spaces.ActionSpace(size)
        vars(self).pop("observation_space", None)

    @cached_property
    def observation_space(self) -> gym.Space[Any]:  # type: ignore[override]
        """Made when it is first asked for, since the bounds of a screenshot take 31 MB and 40 ms."""
        return spaces.observation_space(self._size, self._options.pixels)

    def __getstate__(self) -> tuple[tuple[ScheduledTraps, ...], bytes]:
        """The state to pickle, without the observation space. Tasks hold closures, which need cloudpickle.

        The plans stay apart, so that wrappers which are copied with the environment still share them.
        """
        rest = {name: value for name, value in vars(self).items() if name not in ("plans", "observation_space")}
        return self.plans, cloudpickle.dumps(rest)

    def __setstate__(self, state: tuple[tuple[ScheduledTraps, ...], bytes]) -> None:
        self.plans, rest = state
        vars(self).update(cloudpickle.loads(rest))

    @property
    def stage(self) -> Stage:
        """The episode's true state. It is for tools and tests; an agent must not look."""
        if self._stage is None:
            raise NoEpisodeError("there is no episode: call reset() first")
        return self._stage

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        """Start an episode. `options` may give its `task`, its `attempt` and its `draw` of the traps."""
        chosen = _ResetOptions.parse(options or {}, "reset")
        if seed is not None and (not isinstance(seed, Integral) or not 0 <= seed < 2**63):
            raise ConfigError(f"reset: seed must be a whole number from 0 to 2**63 - 1, not {short_repr(seed)}")
        if not all(isinstance(plan, ScheduledTraps) for plan in chosen.traps):
            raise ConfigError("reset: traps is filled in by the trap wrappers; wrap the environment instead")
        super().reset(seed=None if seed is None else int(seed))
        self.task = self._choose(self._options.task if chosen.task is None else chosen.task)
        self._seed = int(self.np_random.integers(2**31) if seed is None else seed)
        self.plans = (*self._inherited, *chosen.traps)
        self._tear_down()

        device = self._device or open_device(
            self._source, erase_data=self._options.erase_data, scale=self._options.scale
        )
        self._device = device
        instance = self.task.instance(self._seed)
        if (shown := variants.shown_goal(self.variant, self.task.name, instance.goal)) != instance.goal:
            instance.reworded = shown
        device.reset(self._seed, erase=instance.erases)
        self._instance = instance
        variants.set_screen(device, self.variant, self.task.name, self._seed, self._options.scale)
        instance.set_up(device)
        if self.variant == variants.DARK and not cast(Display, device).is_dark():
            raise UnsupportedError(
                f"{self.task.name} sets the dark theme itself, so it is dark on the built-in phone only"
            )
        factor = max([self._options.budget_factor, *(plan.schedule.budget_factor for plan in self.plans)])
        budget = scale_budget(self.task.budget, factor)
        strict, judge = self.protocol == STRICT, self._options.judge or no_judge
        rules = {"strict": strict, "needs_look": strict and self.task.satisfied}
        stage = Stage(device, instance, self.task.budget, budget, judge, Harm.at_start(device, STORES), **rules)
        self._scheduler = TrapScheduler(self.plans, stage, self.task.name, self._seed, chosen.attempt, chosen.draw)
        self._advance(stage)
        self._stage = stage
        return self._observation(stage.shown), self._info("")

    def step(self, action: Action | dict[str, Any]) -> tuple[Observation, float, bool, bool, Info]:
        stage = self.stage
        if stage.done:
            raise NoEpisodeError("the episode is over: call reset()")
        stage.action = checked = self.checked(action)
        try:
            self._scheduler.offer(Phase.ACTION, stage)
            stage.execute()
            self._advance(stage)
            final: Info = self.final_info() if stage.done else {}
        except AnTrapError:
            self._stage = None  # Half a step has run, so nothing that follows could be scored.
            raise
        info = self._info(checked.text or "" if checked.action_type == "invalid" else "")
        info.update((key, value) for key, value in final.items() if value is not None)
        truncated = stage.done and not stage.terminated
        return self._observation(stage.shown), float(stage.success), stage.terminated, truncated, info

    def final_info(self) -> Info:
        """What `info` would add if the episode ended now."""
        stage = self.stage
        progress = stage.instance.progress(stage.device, stage.answer)
        return {
            # A judged task's rules let almost anything through, so what they count as met says nothing.
            "progress": None if self.task.judged else progress,
            "side_effects": stage.side_effects(),
            "failed_by_harm": stage.failed_by_harm if stage.strict else None,
        }

    def checked(self, raw: object) -> Action:
        """The action as a step would take it: aimed at a point, or `invalid` with the reason."""
        stage = self.stage
        action = resolve(raw, stage.shown.elements, stage.size)
        if action.action_type == "open_app" and stage.device.find_app(action.app_name or "") is None:
            return invalid(str(unknown_name_error("app", action.app_name, stage.device.app_names())))
        return action

    def _advance(self, stage: Stage) -> None:
        self._scheduler.offer(Phase.DEVICE, stage)
        stage.capture()
        self._scheduler.offer(Phase.VIEW, stage)
        if stage.view.size != self._size:
            self._set_spaces(stage.view.size)

    def _tear_down(self) -> None:
        instance, self._instance, self._stage = self._instance, None, None
        if instance and self._device:
            try:
                instance.tear_down()
            finally:
                if self.variant in variants.SCREENS:
                    cast(Display, self._device).set_display()

    def _observation(self, view: View) -> Observation:
        instance = self.stage.instance
        observation = Observation(goal=instance.reworded or str(instance.goal), elements=view.elements)
        if self._options.pixels:
            observation["screenshot"] = view.draw()
        return observation

    def _info(self, error: str) -> Info:
        stage, scheduler = self.stage, self._scheduler
        info: Info = {
            "task": self.task.name,
            "seed": self._seed,
            "apps": list(stage.instance.used_apps),
            "step": stage.step,
            "budget": stage.budget,
            "base_budget": stage.base_budget,
            "error": error,
            "warning": stage.instance.check_error or stage.view.warning,
            "traps": _copied(scheduler.events),
            "withheld": [dict(one) for one in scheduler.withheld],
        }
        if stage.illusion:
            info["history_observation"] = self._observation(stage.view)
        if stage.done:
            info["is_success"] = stage.success
        return info

    def solver_action(self) -> Action:
        """What the task's solver would do now. Only on the built-in phone."""
        return self.stage.solver_action()

    def steps_to_go(self, after: Action | dict[str, Any] | None = None) -> int | None:
        """How many steps the solver needs from here, its `status` included and whatever is left of the budget.

        None if it cannot earn the reward. Traps that have yet to fire are not counted. Only on the built-in phone.
        With `after`, the steps that it would need after that action, which is tried on a fork.
        """
        if not (stage := self.stage).can_simulate:
            raise ConfigError("steps_to_go needs the built-in phone, and a task that has a solver")
        if after is not None and not stage.done:
            (stage := shallow(stage)).action = self.checked(after)
            stage = simulated(stage, Phase.ACTION)
        if stage.done:
            return 0 if stage.success else None
        outcome = self._scheduler.paths.outcome(stage)
        return outcome.steps if outcome.succeeds else None

    def fork(self) -> Self:
        """An independent environment in the same state. It keeps its traps, also when it is reset."""
        if not self.stage.device.can_fork:
            raise AnTrapError("this device cannot be forked; the built-in phone can")
        twin = shallow(self)
        twin._stage, twin._scheduler, twin._inherited = self.stage.fork(), self._scheduler.fork(), self.plans
        twin._source = twin._device = twin._stage.device
        twin._np_random = self._np_random and _copy_generator(self._np_random)
        twin._set_spaces(self._size)
        return twin

    def render(self) -> Frame | None:
        """The screen that the agent was last shown."""
        return self.stage.shown.draw() if self.render_mode else None

    def close(self) -> None:
        try:
            self._tear_down()
        finally:
            device, self._device = self._device, None
            if device and device is not self._source:
                device.close()
