"""GRPO, as in section 5.1 of the AnTrap paper (arXiv 2608.24099).

With A a step's advantage, from `advantages.py`, and rho the ratio of its move's probability now to when it was
sampled, the loss is the mean over steps of

    -min(rho * A, clip(rho, 1 - eps, 1 + eps) * A)

There is no critic and no KL term.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import gymnasium as gym
import torch
from torch import Tensor

from antrap_gym.agents import Episode
from antrap_gym.conditions.condition import drawn_condition
from antrap_gym.garbage import collection_paused
from antrap_gym.observations import Observation
from antrap_gym.progress_bars import track
from antrap_gym.runs.records import JsonObject
from antrap_training import adaptive
from antrap_training.experiment import Experiment
from antrap_training.instances import PoolInstance
from antrap_training.local.policies.base import AnyPolicy
from antrap_training.local.rollouts import Rollout, SampledStep, play_prefixes, roll_out
from antrap_training.metrics import RolloutGroup, batch_metrics, by_condition
from antrap_training.rewards import reward_of
from antrap_training.stored_rollouts import RolloutStore, StoredGroup
from antrap_training.trajectories import TrajectoryRecorder

Row = tuple[SampledStep, float]
"""A step with its advantage."""


class _PlayedGroup(NamedTuple):
    scored: RolloutGroup
    rows: list[Row]
    condition: str
    kind: str
    """The subcategory that adaptive mixing drew."""


def rows_of(rollouts: Sequence[Rollout], scored: RolloutGroup) -> list[Row]:
    steps = (step for rollout in rollouts for step in rollout.steps)
    return list(zip(steps, (value for own in scored.advantages for value in own if value is not None), strict=True))


def clipped_loss(log_probability: Tensor, sampled: Tensor, advantage: Tensor, clip: float) -> Tensor:
    ratio = (log_probability - sampled).exp()
    return -torch.minimum(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage).mean()


def loss_of(policy: AnyPolicy, rows: Sequence[Row], clip: float) -> Tensor:
    # A step that several rollouts share counts for each of them, but goes through the network once.
    distinct = {step: number for number, step in enumerate(dict.fromkeys(step for step, _ in rows))}
    now = policy.log_probability([step.state for step in distinct], [step.move for step in distinct])
    sampled, advantage = now.new_tensor([(step.log_probability, advantage) for step, advantage in rows]).unbind(1)
    return clipped_loss(now[[distinct[step] for step, _ in rows]], sampled, advantage, clip)


class GrpoTrainer:
    """Trains a policy in place by GRPO."""

    def __init__(
        self, policy: AnyPolicy, pool: Sequence[PoolInstance], experiment: Experiment, rng: Random, store: RolloutStore
    ) -> None:
        self.policy, self.step, self._store = policy, 0, store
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
        condition, protocol = drawn_condition(self._mix.conditions, name, kind), self._experiment.protocol
        return condition.make_env(pixels=self.policy.pixels, trap_seed=self._trap_seed, protocol=protocol)

    def _start(self, group: int, condition: str, kind: str, *, stored: bool) -> TrajectoryRecorder:
        """An episode of the pool's next instance. Each pass over the pool has a new order."""
        if not self._left:
            self._left = self._rng.sample(range(len(self._pool)), len(self._pool))[::-1]
            self._passes += 1
        instance = self._pool[self._left.pop()]
        env = self._env_of(group, condition, kind)
        episode = Episode(env, task=instance.task, seed=instance.seed, draw=self._passes - 1)
        return TrajectoryRecorder(episode, measures=self._experiment.measures_steps_to_go, stored=stored)

    def _play_batch(self, earlier: int) -> Iterator[_PlayedGroup]:
        """Play and score a batch, after this many groups of the same iteration."""
        policy, options, mixer, rng = self.policy, self._experiment.grpo, self._mixer, self._rng
        kinds = [adaptive.draw(mixer.weights, rng) if mixer else "" for _ in range(options.groups)]
        names = [self._mix.draw(rng).name for _ in kinds]
        wanted = [self._store.wants(self.step, earlier + n) for n in range(options.groups)]
        starts = [self._start(n, names[n], kind, stored=wanted[n]) for n, kind in enumerate(kinds)]
        prefixes = play_prefixes(policy, starts, rng) if options.branch else [None] * len(starts)
        for n, rollouts in enumerate(roll_out(policy, starts, options.group_size, rng)):
            trajectories = [rollout.recorder.trajectory for rollout in rollouts]
            rewards = [reward_of(self._experiment.reward, trajectory) for trajectory in trajectories]
            scored = RolloutGroup.scored(options, trajectories, rewards, prefixes[n])
            if episodes := [found for rollout in rollouts if (found := rollout.recorder.recorded(frames=False))]:
                condition = drawn_condition(self._mix.conditions, names[n], kinds[n])
                self._store.add(self.step, earlier + n, StoredGroup(scored, episodes, condition, self._trap_seed))
            yield _PlayedGroup(scored, rows_of(rollouts, scored), names[n], kinds[n])

    def _iterate(self) -> JsonObject:
        policy, options, played = self.policy, self._experiment.grpo, list[_PlayedGroup]()
        for _ in range(1 + options.refill):
            played += list(self._play_batch(len(played)))
            if len(with_signal := [group for group in played if group.scored.has_signal]) >= options.groups:
                break
        losses = []
        for update in range(min(options.updates, options.groups, len(with_signal))):
            rows = [row for group in with_signal[update : options.groups : options.updates] for row in group.rows]
            self._optimizer.zero_grad()
            torch.autograd.backward(loss := loss_of(policy, rows, options.clip))
            losses.append(loss.item())
            torch.nn.utils.clip_grad_norm_(policy.parameters(), options.gradient_clip)
            self._optimizer.step()
        line = batch_metrics(groups := [group.scored for group in played], options)
        line["loss"] = fmean(losses) if losses else None
        line |= by_condition(groups, [group.condition for group in played]) if self._experiment.mix else {}
        return line | (self._mixer.learn((g.kind, g.scored.has_signal) for g in played) if self._mixer else {})

    def run(self) -> Iterator[JsonObject]:
        """Run the remaining iterations, yielding each one's metrics."""
        options = self._experiment.grpo
        self._store.rewind(self.step)
        left = range(self._spent, options.steps or options.iterations or 0)
        for unit in track(left, f"GRPO under {self._mix.name}"):
            if unit == self._spent:
                with collection_paused():  # A batch's phones live until it ends.
                    line = self._iterate()
                self.step += 1
                self._spent += line["steps"] if options.steps else 1
                yield line
