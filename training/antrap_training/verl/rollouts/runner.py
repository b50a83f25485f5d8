"""One rollout: an ordinary episode, with a row for each reply of the model. It uses neither Ray nor asyncio."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from antrap_gym.agents import Episode, Result
from antrap_gym.agents.conversation import Conversation
from antrap_gym.catalog.devices import PHONE, open_device
from antrap_gym.catalog.pool import DevicePool
from antrap_gym.conditions.condition import drawn_condition
from antrap_gym.errors import AnTrapError, CannotTypeError, DeviceError
from antrap_gym.evaluation.options import EvalOptions
from antrap_gym.seeding import generator
from antrap_training.branching import Prefix, branch_point
from antrap_training.rewards import BINARY, reward_of
from antrap_training.trajectories import RecordedEpisode, Trajectory, TrajectoryRecorder
from antrap_training.verl.experiment import VerlExperiment
from antrap_training.verl.tokens import Encoder, Prompt

_RESIZES = 4
"""How many frames a process resizes at once. Each needs three times its own size while it does."""

Sampler = Callable[[Prompt], Any]


class RolloutRequest(NamedTuple):
    phase: str
    """Either grpo or validation."""
    step: int
    group: str
    number: int
    """The rollout's number in its group."""
    task: str
    seed: int
    condition: str
    drawn: str = ""
    """The subcategory that adaptive mixing drew for the group."""
    stored: bool = False
    """Whether the group is among those that the run stores."""


class TurnSample(NamedTuple):
    prompt: Prompt
    sample: Any
    """verl's `TokenOutput`."""
    cut_off: bool


@dataclass(frozen=True)
class RolloutResult:
    """A rollout's outcome, for the trainer. If its device failed it has a `fault`, and no result or rows."""

    job: RolloutRequest
    trajectory: Trajectory | None = None
    reward: float = 0.0
    """In validation it is binary, whatever training's is."""
    fault: str = ""
    rows: int = 0
    shortened: int = 0
    """Rows that lost history to the limit on tokens."""
    cut_off: int = 0
    """Rows whose reply ran into the limit on tokens."""
    prefix: Prefix | None = None
    recorded: RecordedEpisode | None = None

    @property
    def result(self) -> Result | None:
        return self.trajectory.result if self.trajectory else None

    @property
    def row_keys(self) -> list[str]:
        """The keys of its rows in verl's queue."""
        return [f"{self.job.group}_{self.job.number}_{row}" for row in range(self.rows)]


@dataclass
class _SharedPrefix:
    """A group's prefix, from which its rollouts fork."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    stack: ExitStack = field(default_factory=ExitStack)
    played: tuple[TrajectoryRecorder, Conversation] | None = None


def trap_seed_of(experiment: VerlExperiment) -> int:
    return generator("traps", experiment.seed).randrange(2**31)


def groups_of(reports: Sequence[RolloutResult]) -> list[list[RolloutResult]]:
    """The rollouts that were played to the end, by group."""
    groups = defaultdict(list)
    for report in sorted(reports, key=lambda report: report.job.number):
        if report.result:
            groups[report.job.group].append(report)
    return list(groups.values())


class RolloutRunner:
    """Plays a process's rollouts, each in the calling thread: on a phone of its own, or on a device of the pool."""

    def __init__(self, experiment: VerlExperiment, encoder: Encoder, max_turns: int, max_reply: int) -> None:
        self._experiment, self.encoder, self._max_turns = experiment, encoder, max_turns
        self._max_reply = max_reply
        self._conditions = {"grpo": experiment.conditions.conditions, "validation": experiment.validation_conditions}
        self._resizing = threading.Semaphore(_RESIZES)
        self._pool: DevicePool | None = None
        if (device := experiment.device) != PHONE:
            self._pool = DevicePool(device, erase_data=experiment.erase_data, elements=experiment.reads_elements)
        self._prefixes: dict[str, _SharedPrefix] = {}

    def end_batch(self) -> None:
        while self._prefixes:
            self._prefixes.popitem()[1].stack.close()

    def close(self) -> None:
        if self._pool:
            self._pool.close()

    def _draw(self, job: RolloutRequest) -> tuple[int, Mapping[str, int]]:
        """The trap seed and the episode's numbers. Validation meets the same traps at every step and in every run."""
        if job.phase == "validation":
            return EvalOptions().trap_seed, {"attempt": job.number}
        attempt = 0 if self._experiment.grpo.share_draw else job.number
        return trap_seed_of(self._experiment), {"attempt": attempt, "draw": job.step}

    def _reported(
        self, job: RolloutRequest, recorder: TrajectoryRecorder, rows: list[TurnSample], prefix: Prefix | None = None
    ) -> tuple[RolloutResult, list[TurnSample]]:
        trajectory, recorded = recorder.trajectory, recorder.recorded(frames=True)
        reward = reward_of(self._experiment.reward if job.phase == "grpo" else BINARY, trajectory)
        counts = len(rows), sum(row.prompt.dropped > 0 for row in rows), sum(row.cut_off for row in rows)
        return RolloutResult(job, trajectory, reward, "", *counts, prefix, recorded), rows

    def play(self, job: RolloutRequest, sample: Sampler) -> tuple[RolloutResult | None, list[TurnSample]]:
        """Play one rollout. A group that never branched is one episode, so only one of its jobs has a result."""
        try:
            if job.phase == "grpo" and self._experiment.grpo.branch:
                return self._branch(job, sample)
            with self._begun(job) as (recorder, conversation):
                return self._reported(job, recorder, self._play(recorder, conversation, sample))
        except CannotTypeError:
            raise
        except DeviceError as error:
            return RolloutResult(job, fault=str(error)), []

    def _branch(self, job: RolloutRequest, sample: Sampler) -> tuple[RolloutResult | None, list[TurnSample]]:
        """Play a rollout from its group's prefix, which the first of them to start plays."""
        shared = self._prefixes.setdefault(job.group, _SharedPrefix())
        with shared.lock:
            if not shared.played:
                begun = shared.stack.enter_context(self._begun(job))
                self._play(*begun, sample, is_prefix=True)
                shared.played = begun
                if begun[0].episode.done:
                    return self._reported(job, begun[0], [])
            if not (prefix := branch_point(shared.played[0].episode)):
                return None, []
            recorder, conversation = shared.played[0].fork(), shared.played[1].fork()
        return self._reported(job, recorder, self._play(recorder, conversation, sample), prefix)

    @contextmanager
    def _begun(self, job: RolloutRequest) -> Iterator[tuple[TrajectoryRecorder, Conversation]]:
        trap_seed, numbers = self._draw(job)
        condition = drawn_condition(self._conditions[job.phase], job.condition, job.drawn)
        protocol = self._experiment.protocol
        measures = job.phase == "grpo" and self._experiment.measures_steps_to_go
        with self._pool.lease() if self._pool else nullcontext(open_device(PHONE)) as device:
            pixels = self._experiment.prompting.needs_pixels
            env = condition.make_env(pixels=pixels, trap_seed=trap_seed, device=device, protocol=protocol)
            try:
                episode = Episode(env, task=job.task, seed=job.seed, frames=1, max_steps=self._max_turns, **numbers)
                recorder = TrajectoryRecorder(episode, measures=measures, stored=job.stored)
                yield recorder, Conversation(self._experiment.prompting)
            finally:
                with suppress(DeviceError):  # A failed tear-down changes no verdict.
                    env.close()

    def _play(
        self, recorder: TrajectoryRecorder, conversation: Conversation, sample: Sampler, *, is_prefix: bool = False
    ) -> list[TurnSample]:
        episode, rows = recorder.episode, []
        while not episode.done and not (is_prefix and branch_point(episode)):
            if not (reply := conversation.closing(episode.context)):
                with self._resizing:
                    prompt = self.encoder.fit(conversation, episode.context)
                output = sample(prompt)
                if not output.token_ids or output.stop_reason == "aborted":
                    raise AnTrapError("the sampler gave up a request, which must not count as the model's reply")
                text, cut_off = self.encoder.decode(output.token_ids), len(output.token_ids) >= self._max_reply
                rows.append(TurnSample(prompt, output, cut_off))
                reply = conversation.read(text, episode.context, cut_off=cut_off)
                reply = replace(reply, extra={**reply.extra, "cut_off": cut_off, "dropped": prompt.dropped})
            recorder.advance(reply, trained=not is_prefix and not reply.extra.get("forced"))
        return rows
