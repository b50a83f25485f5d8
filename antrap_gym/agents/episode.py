"""One episode, for evaluation, demonstrations and training. It owns the history and calls no model."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Self

import gymnasium as gym

from antrap_gym.agents.agent import Agent, Context, Reply, Turn
from antrap_gym.env.android import AndroidEnv, Info
from antrap_gym.env.scheduler import TrapEvent, WithheldTrap
from antrap_gym.errors import AnTrapError, ConfigError
from antrap_gym.observations import Observation


@dataclass(frozen=True)
class Result:
    """The outcome of a finished episode, with its traps and side effects."""

    task: str
    task_version: int
    seed: int
    attempt: int
    draw: int
    success: bool
    claimed: bool
    """The agent declared the task complete, rightly or not."""
    steps: int
    base_budget: int
    budget: int
    traps: list[TrapEvent]
    withheld: list[WithheldTrap]
    check_error: str
    """What the task's evaluator raised, which counts as a failure; empty if nothing."""
    steps_without_elements: int
    """The steps at which the device gave no element tree."""
    progress: float | None
    side_effects: list[str] | None
    """Both are None where they cannot be known."""
    failed_by_harm: bool
    """The task's own rules passed it, and a side effect cost the reward."""
    popups_accepted: int
    popups_declined: int
    errors: tuple[str, ...]
    """For each step, why its action was bad; empty if it was not."""


class Episode:
    """One episode of `env`, which it resets. Ask an agent about `context`, and pass its reply to `advance`.

    >>> episode = Episode(AndroidEnv(pixels=False), task="MarkorCreateNote", seed=30)
    >>> while not episode.done:
    ...     episode.advance(Reply(episode.android.solver_action()))
    >>> episode.result.success
    True

    With `frames`, the history keeps only so many of its latest screenshots; each takes 8 MB. With `max_steps`, an
    episode that its budget has not ended by then fails.
    """

    def __init__(
        self,
        env: gym.Env[Observation, Any],
        *,
        task: str | None = None,
        seed: int | None = None,
        attempt: int = 0,
        draw: int = 0,
        frames: int | None = None,
        max_steps: int | None = None,
    ) -> None:
        if not isinstance(env.unwrapped, AndroidEnv):
            raise ConfigError(f"an Episode needs an AnTrap environment, not {type(env.unwrapped).__name__}")
        self._env, self.android = env, env.unwrapped
        observation, self._info = env.reset(seed=seed, options={"task": task, "attempt": attempt, "draw": draw})
        self._stage = self.android.stage
        self.task: str = self._info["task"]
        self.seed: int = self._info["seed"]
        self.attempt, self.draw, self._version = attempt, draw, self.android.task.version
        self.context = Context(observation, (), self._stage.size, tuple(self._stage.device.app_names()))
        self._frames, self._max_steps = frames, max_steps
        self.done = False
        self._errors: tuple[str, ...] = ()

    @property
    def key(self) -> tuple[str | int, ...]:
        """The parts of an agent's seed. They omit the condition, so an attempt differs only once its trap fires."""
        return (self.task, self.seed, self.attempt, *([self.draw] if self.draw else []))

    @property
    def traps(self) -> list[TrapEvent]:
        """The traps that have fired so far. An agent must not read this."""
        return list(self._info["traps"])

    def _check_ownership(self) -> None:
        if self.android.stage is not self._stage:
            raise AnTrapError("this episode's environment has been reset: give each episode its own, or fork")

    def advance(self, reply: Reply) -> None:
        self._check_ownership()
        turn = Turn(self._info.get("history_observation", self.context.observation), reply)
        observation, _, terminated, truncated, self._info = self._env.step(reply.action)
        history = [*self.context.history, turn]
        if self._frames is not None and len(history) > self._frames:
            old = history[-1 - self._frames]
            bare = Observation(goal=old.observation["goal"], elements=old.observation["elements"])
            history[-1 - self._frames] = replace(old, observation=bare)
        self.context = replace(self.context, observation=observation, history=tuple(history), screen=self._stage.size)
        self._errors += (self._info["error"],)
        if terminated or truncated or len(history) == self._max_steps:
            self.stop()

    def stop(self) -> None:
        """End the episode here. Unless it has ended already, it is a failure."""
        if not self._stage.done:
            self._info = self._info | self.android.final_info() | {"is_success": False}
        self.done = True

    @property
    def info(self) -> Info:
        """The environment's last `info`, which tells of the traps. An agent must not read this."""
        return self._info

    def play(self, agent: Agent) -> Result:
        while not self.done:
            self.advance(agent.act(self.context))
        return self.result

    def fork(self) -> Self:
        """An independent episode from here on. It keeps the traps, but no other wrapper."""
        self._check_ownership()
        twin = copy(self)
        twin._env = twin.android = self.android.fork()
        twin._stage = twin.android.stage
        return twin

    @property
    def result(self) -> Result:
        if not self.done:
            raise AnTrapError("the episode is not over")
        info = self._info
        return Result(
            task=self.task,
            task_version=self._version,
            seed=self.seed,
            attempt=self.attempt,
            draw=self.draw,
            success=info["is_success"],
            claimed=self._stage.terminated and self._stage.action.goal_status == "complete",
            steps=info["step"],
            base_budget=info["base_budget"],
            budget=info["budget"],
            traps=info["traps"],
            withheld=info["withheld"],
            check_error=self._stage.instance.check_error,
            steps_without_elements=sum(bool(view.warning) for view in self._stage.past),
            progress=info.get("progress"),
            side_effects=info.get("side_effects"),
            failed_by_harm=self._stage.failed_by_harm,
            popups_accepted=self._stage.popups_accepted,
            popups_declined=self._stage.popups_declined,
            errors=self._errors,
        )
