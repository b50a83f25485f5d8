"""Corrections: the policy plays, and imitates its own successes and the solver's way on from its mistakes."""

from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean
from typing import Any

import torch

from antrap_gym.agents import Episode, Result
from antrap_gym.garbage import collection_paused
from antrap_gym.progress_bars import track
from antrap_gym.runs.records import JsonObject
from antrap_gym.seeding import generator
from antrap_training.demos.specs import DemoSpec, PlayedStep
from antrap_training.experiment import Experiment
from antrap_training.instances import PoolInstance
from antrap_training.local.imitation import demonstrate, imitate_batch
from antrap_training.local.policies.base import AnyPolicy
from antrap_training.local.rollouts import roll_out
from antrap_training.methods import Corrections
from antrap_training.metrics import episode_metrics
from antrap_training.trajectories import TrajectoryRecorder


class CorrectionTrainer:
    """Trains a policy in place, in rounds. A round's examples are those of `antrap demos --from RUN --correct`."""

    def __init__(
        self, policy: AnyPolicy, pool: Sequence[PoolInstance], experiment: Experiment, options: Corrections
    ) -> None:
        self.policy, self.step, self._spent = policy, 0, 0
        self._pool, self._experiment, self._options = pool, experiment, options
        self._optimizer = torch.optim.AdamW(policy.parameters(), options.learning_rate)

    def state_dict(self) -> dict[str, Any]:
        return {"optimizer": self._optimizer.state_dict(), "spent": self._spent}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._optimizer.load_state_dict(state["optimizer"])
        self._spent = state["spent"]

    def _play(self, rng: Random) -> Iterator[tuple[DemoSpec, Episode, Result]]:
        """Play a round. Yields each episode's spec with the policy's steps, a fork of its start, and its result."""
        experiment, mix = self._experiment, self._experiment.conditions
        instances = rng.choices(self._pool, k=self._options.episodes)
        specs = [DemoSpec(one, mix.draw(rng), experiment.protocol, rng.randrange(2**31)) for one in instances]
        starts = [spec.start(pixels=self.policy.pixels) for spec in specs]
        played = roll_out(self.policy, [TrajectoryRecorder(start.fork(), measures=False) for start in starts], 1, rng)
        for spec, start, (rollout,) in zip(specs, starts, played, strict=True):
            trajectory = rollout.recorder.trajectory
            yield spec._replace(played=tuple(PlayedStep(s.action) for s in trajectory.steps)), start, trajectory.result

    def _round(self) -> JsonObject:
        policy, options, rng = self.policy, self._options, generator("corrections", self._experiment.seed, self.step)
        played = list(self._play(rng))
        chosen = ((spec if own.success else spec.corrected(start.fork()), start) for spec, start, own in played)
        kept = [(spec, start) for spec, start in chosen if spec]
        examples, _, results = demonstrate(policy, kept)
        for group in self._optimizer.param_groups:
            group["lr"] = options.learning_rate * (1 - self._spent / options.steps)
        updates = options.updates if examples else 0
        losses = [imitate_batch(policy, self._optimizer, examples, options, rng) for _ in range(updates)]
        corrected = [(spec, result) for (spec, _), result in zip(kept, results, strict=True) if spec.is_corrected]
        line = episode_metrics([result for _, _, result in played])
        line["steps"] += sum(result.steps - len(spec.played) for spec, result in corrected)
        line |= {"corrected": sum(result.success for _, result in corrected), "targets": len(examples)}
        return line | {"loss": fmean(losses) if losses else None}

    def run(self) -> Iterator[JsonObject]:
        """Run the remaining rounds, yielding each one's metrics."""
        for unit in track(range(self._spent, self._options.steps), "Correcting the policy"):
            if unit == self._spent:
                with collection_paused():  # A batch's phones live until it ends.
                    line = self._round()
                self.step += 1
                self._spent += line["steps"]
                yield line
