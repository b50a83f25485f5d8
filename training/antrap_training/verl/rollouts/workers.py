"""The processes that play rollouts, and their manager in the trainer.

verl logs whatever a rollout raises and trains on the rest. Here only a failing device may cost a rollout, and it is
counted; any other error stops the run.
"""

import asyncio
import os
from typing import Any

import ray
import transfer_queue
from omegaconf import DictConfig
from torch import Tensor
from verl.trainer.ppo.v1.agent_loop_tq import AgentLoopManagerTQ, AgentLoopWorkerTQ

from antrap_gym.errors import DeviceError
from antrap_training.verl.config import encoder_settings, experiment_of
from antrap_training.verl.rollouts.loop import EpisodeLoop, WorkerState
from antrap_training.verl.rollouts.runner import RolloutResult, RolloutRunner, groups_of
from antrap_training.verl.tokens import Encoder, pack

_THRESHOLD = "MALLOC_MMAP_THRESHOLD_"
# Otherwise glibc keeps the memory of freed screenshots, in a heap for each thread.
_RETURN_FRAMES = {_THRESHOLD: str(2**20)}
# Where a preset has glibc keep that memory, which is faster on a CPU, one heap is enough.
_REUSE_FRAMES = {"MALLOC_ARENA_MAX": "1"}
_POSITIONS = "positions"


class RolloutWorker(AgentLoopWorkerTQ.__ray_actor_class__):
    def __init__(self, config: DictConfig, *arguments: Any) -> None:
        super().__init__(config, *arguments)
        limits = self.rollout_config.multi_turn.max_assistant_turns, self.rollout_config.response_length
        self._encoder = Encoder.load(encoder_settings(config))
        EpisodeLoop.state = WorkerState(RolloutRunner(experiment_of(config), self._encoder, *limits), [])
        self._errors: list[Exception] = []

    async def _run_agent_loop(self, *arguments: Any, **keywords: Any) -> None:
        try:
            await super()._run_agent_loop(*arguments, **keywords)
        except Exception as error:
            self._errors.append(error)

    def _compute_multi_modal_inputs(self, output: Any, input_ids: Tensor) -> dict[str, Any]:
        pictures = output.multi_modal_data["images"]
        return {**pack(pictures), _POSITIONS: self._encoder.positions(input_ids, pictures)}

    def _compute_position_ids(self, input_ids: Tensor, attention_mask: Tensor, inputs: dict[str, Any]) -> Any:
        """A row's positions, flattened if they have several axes. The engine folds them again.

        Given rows of one length, the queue would take the axes for the dimension that varies, and mix them up.
        """
        return inputs.pop(_POSITIONS).flatten()[None]

    async def play(self, prompts: Any) -> list[RolloutResult]:
        """Return once every row of these prompts' rollouts is in the queue."""
        await self.generate_sequences(prompts)
        await asyncio.gather(*self.background_tasks)
        EpisodeLoop.state.runner.end_batch()
        if self._errors:
            raise self._errors[0]
        reports, EpisodeLoop.state.reports = EpisodeLoop.state.reports, []
        return reports

    async def close(self) -> None:
        EpisodeLoop.state.runner.close()


class RolloutManager(AgentLoopManagerTQ):
    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        memory = _REUSE_FRAMES if _THRESHOLD in os.environ else _RETURN_FRAMES
        self.agent_loop_workers_class = ray.remote(runtime_env={"env_vars": memory})(RolloutWorker)
        self._max_dropped = experiment_of(self.config).max_dropped
        self._reports: list[RolloutResult] = []

    def generate_sequences(self, prompts: Any) -> None:
        """Play the prompts. Unlike verl's, this waits, so a dead worker is an error and not an endless poll."""
        shares = zip(self.agent_loop_workers, prompts.chunk(len(self.agent_loop_workers)), strict=False)
        reports = [report for share in ray.get([w.play.remote(chunk) for w, chunk in shares]) for report in share]
        self._reports += reports
        faults = [report.fault for report in reports if not report.result]
        if len(faults) > self._max_dropped * len(reports):
            raise DeviceError(
                f"failing devices cost {len(faults)} of a batch's {len(reports)} rollouts, and max_dropped is"
                f" {self._max_dropped:g}. The first fault: {faults[0]}"
            )
        # With nothing to compare it with, verl would take a lone success's reward for its advantage.
        for first, *others in groups_of(reports):
            if first.job.phase == "grpo" and first.rows and not others:
                transfer_queue.kv_clear(first.row_keys, "train")

    def take_reports(self) -> list[RolloutResult]:
        reports, self._reports = self._reports, []
        return reports

    def close(self) -> None:
        """Release the devices now, and not when their leases run out."""
        closing = [worker.close.remote() for worker in self.agent_loop_workers]
        ray.wait(closing, num_returns=len(closing), timeout=60)
