"""verl's agent loop: it plays a rollout in a thread of its own, and passes its requests to the sampler."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from verl.experimental.agent_loop.agent_loop import AgentLoopBase, AgentLoopOutput

from antrap_gym.agents.messages import Picture
from antrap_training.verl.rollouts.runner import RolloutRequest, RolloutResult, RolloutRunner, TurnSample
from antrap_training.verl.tokens import Prompt


@dataclass(frozen=True)
class _EncodedImage:
    """An image that is pickled as a small file, and unpickled in the sampler as the PIL image that vLLM takes."""

    picture: Picture

    def __reduce__(self) -> tuple[Any, ...]:
        return Picture.open, (self.picture,)


@dataclass
class WorkerState:
    """What a worker's rollouts share. verl makes a new loop for each of them."""

    runner: RolloutRunner
    reports: list[RolloutResult]


class EpisodeLoop(AgentLoopBase):
    state: WorkerState
    """Set by the worker, once a process."""

    def __init__(self, server_manager: Any, **_: Any) -> None:
        """Skip verl's set-up for joining turns into one row, which fails for some models and is not needed."""
        self.server_manager = server_manager

    async def run(self, sampling_params: dict[str, Any], **kwargs: Any) -> list[AgentLoopOutput]:
        instance, loop = kwargs["instance"], asyncio.get_running_loop()
        place = instance["phase"], int(kwargs["global_steps"]), kwargs["uid"], kwargs["session_id"]
        condition = kwargs.get("condition", instance["condition"])
        drawn, stored = kwargs.get("drawn", ""), bool(kwargs.get("stored"))
        job = RolloutRequest(*place, instance["task"], instance["seed"], condition, drawn, stored)

        def sample(prompt: Prompt) -> Any:
            request = self.server_manager.generate(
                f"{job.group}_{job.number}",  # One name keeps an episode on one server, which has its prefix cached.
                prompt_ids=prompt.request_ids,
                sampling_params=dict(sampling_params),
                image_data=list(map(_EncodedImage, prompt.pictures)) or None,
                mm_processor_kwargs=self.state.runner.encoder.image_settings,
            )
            return asyncio.run_coroutine_threadsafe(request, loop).result()

        # In a shared pool of threads, the rollouts that wait for a device could leave none for those that hold one.
        thread = ThreadPoolExecutor(1)
        try:
            report, rows = await loop.run_in_executor(thread, self.state.runner.play, job, sample)
        finally:
            thread.shutdown(wait=False)
        if report:
            self.state.reports.append(report)
        if not report or not report.result:
            return []  # A masked row would not do: its reward would stay in the group's baseline.
        outputs = [_output(row, turn, report.reward) for turn, row in enumerate(rows, 1)]
        return outputs if job.phase == "grpo" else outputs[-1:]


def _output(row: TurnSample, turn: int, reward: float) -> AgentLoopOutput:
    return AgentLoopOutput(
        prompt_ids=row.prompt.ids,
        response_ids=row.sample.token_ids,
        response_mask=[1] * len(row.sample.token_ids),
        response_logprobs=row.sample.log_probs,
        multi_modal_data={"images": row.prompt.pictures},
        reward_score=reward,
        num_turns=turn,
        metrics={},
        extra_fields={**row.sample.extra_fields, "reward_extra_info": {}},
    )
