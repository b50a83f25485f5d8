"""GRPO, as in section 5.1 of the AnTrap paper (arXiv 2608.24099).

For G rollouts of one task instance with rewards r in {0, 1}, every step of rollout i has the advantage

    A_i = (r_i - mean(r)) / std(r)

and, with rho the ratio of a move's probability now to when it was sampled, the loss is the mean over steps of

    -min(rho * A_i, clip(rho, 1 - eps, 1 + eps) * A_i)

There is no critic and no KL term.
"""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import compress
from random import Random
from typing import Any

import gymnasium as gym
import torch
from torch import Tensor

from antrap_gym.agents import Episode
from antrap_gym.observations import Observation
from antrap_gym.progress_bars import track
from antrap_gym.runs.records import JsonObject
from antrap_training import adaptive
from antrap_training.experiment import Experiment
from antrap_training.instances import PoolInstance
from antrap_training.local.policies.base import AnyPolicy
from antrap_training.local.rollouts import SampledStep, Trajectory, play_prefixes, roll_out
from antrap_training.metrics import RolloutGroup, batch_metrics, by_condition

Group = Sequence[Trajectory]


def advantages(rewards: Tensor) -> Tensor:
    """The rewards normalised over a group's trajectories, whatever their lengths."""
    return (rewards - rewards.mean()) / (rewards.std() + 1e-6)


def clipped_loss(log_probability: Tensor, sampled: Tensor, advantage: Tensor, clip: float) -> Tensor:
    ratio = (log_probability - sampled).exp()
    return -torch.minimum(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage).mean()


def loss_of(policy: AnyPolicy, groups: Sequence[Group], clip: float) -> Tensor:
    rows: list[tuple[SampledStep, float]] = []
    for group in groups:
        values = advantages(torch.tensor([float(trajectory.result.success) for trajectory in group])).tolist()
        rows += [(step, value) for trajectory, value in zip(group, values, strict=True) for step in trajectory.steps]
    # A step that several rollouts share counts for each of them, but goes through the network once.
    distinct = {step: number for number, step in enumerate(dict.fromkeys(step for step, _ in rows))}
    now = policy.log_probability([step.state for step in distinct], [step.move for step in distinct])
    sampled, advantage = now.new_tensor([(step.log_probability, advantage) for step, advantage in rows]).unbind(1)
    return clipped_loss(now[[distinct[step] for step, _ in rows]], sampled, advantage, clip)


@contextmanager
def _collecting_afterwards() -> Iterator[None]:
    """Pause garbage collection, which would scan a batch's phones again and again though they live until it ends."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


class GrpoTrainer:
    """Trains a policy in place by GRPO."""

    def __init__(self, policy: AnyPolicy, pool: Sequence[PoolInstance], experiment: Experiment, rng: Random) -> None:
        self.policy, self.step = policy, 0
        self._pool, self._experiment, self._rng = pool, experiment, rng
        self._trap_seed, self._mix = rng.randrange(2**31), experiment.conditions
        self._mixer = adaptive.Mixer(experiment) if experiment.grpo.adaptive else None
        self._optimizer = torch.optim.Adam(policy.parameters(), experiment.grpo.learning_rate)
        self._env_of = cache(self._make_env)
        self._passes, self._left = 0, list[int]()
        """The number of passes begun over the pool, and the indices left in the present one."""
        self._spent = 0
        """Iterations done, or environment steps if the budget is in those."""

    def state_dict(self) -> dict[str, Any]:
        return {
            "optimizer": self._optimizer.state_dict(),
            "rng": self._rng.getstate(),
            "signal": self._mixer and self._mixer.signal,
            "place": (self._passes, self._left, self._spent),
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._optimizer.load_state_dict(state["optimizer"])
        self._rng.setstate(state["rng"])
        self._mixer = self._mixer and adaptive.Mixer(self._experiment, state["signal"])
        self._passes, self._left, self._spent = state["place"]

    def _make_env(self, group: int, name: str, kind: str) -> gym.Env[Observation, Any]:
        condition = next(condition for condition in self._mix.conditions if condition.name == name)
        narrowed = condition.drawing(kind) if kind else condition
        protocol = self._experiment.protocol
        return narrowed.make_env(pixels=self.policy.pixels, trap_seed=self._trap_seed, protocol=protocol)

    def _start(self, group: int, condition: str, kind: str) -> Episode:
        """An episode of the pool's next instance. Each pass over the pool has a new order."""
        if not self._left:
            self._left = self._rng.sample(range(len(self._pool)), len(self._pool))[::-1]
            self._passes += 1
        instance = self._pool[self._left.pop()]
        env = self._env_of(group, condition, kind)
        return Episode(env, task=instance.task, seed=instance.seed, draw=self._passes - 1)

    def _iterate(self) -> JsonObject:
        policy, options, mixer, rng = self.policy, self._experiment.grpo, self._mixer, self._rng
        kinds = [adaptive.draw(mixer.weights, rng) if mixer else "" for _ in range(options.groups)]
        names = [self._mix.draw(rng).name for _ in kinds]
        starts = [self._start(group, names[group], kind) for group, kind in enumerate(kinds)]
        prefixes = play_prefixes(policy, starts, rng) if options.branch else [None] * len(starts)
        groups = roll_out(policy, starts, options.group_size, rng)
        played = [
            RolloutGroup([t.result for t in group], prefix) for group, prefix in zip(groups, prefixes, strict=True)
        ]
        signals = [group.has_signal for group in played]
        with_signal = list(compress(groups, signals))
        for update in range(min(options.updates, len(with_signal))):
            self._optimizer.zero_grad()
            torch.autograd.backward(loss_of(policy, with_signal[update :: options.updates], options.clip))
            torch.nn.utils.clip_grad_norm_(policy.parameters(), options.gradient_clip)
            self._optimizer.step()
        line = batch_metrics(played, options.branch) | (by_condition(played, names) if self._experiment.mix else {})
        return line | (mixer.learn(zip(kinds, signals, strict=True)) if mixer else {})

    def run(self) -> Iterator[JsonObject]:
        """Run the remaining iterations, yielding each one's metrics."""
        options = self._experiment.grpo
        left = range(self._spent, options.steps or options.iterations or 0)
        for unit in track(left, f"GRPO under {self._mix.name}"):
            if unit == self._spent:
                with _collecting_afterwards():
                    line = self._iterate()
                self.step += 1
                self._spent += line["steps"] if options.steps else 1
                yield line
