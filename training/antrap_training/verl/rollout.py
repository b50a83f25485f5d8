"""One rollout: an ordinary episode, with a row for each reply of the model. It uses neither Ray nor asyncio."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from antrap_gym.agents import Episode, Result
from antrap_gym.agents.conversation import Conversation
from antrap_gym.catalog.devices import PHONE, open_device
from antrap_gym.catalog.pool import DevicePool
from antrap_gym.errors import AnTrapError, CannotTypeError, DeviceError
from antrap_gym.evaluation.options import EvalOptions
from antrap_gym.seeding import generator
from antrap_training.branching import Prefix, branch_point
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


class TurnSample(NamedTuple):
    prompt: Prompt
    sample: Any
    """verl's `TokenOutput`."""
    cut_off: bool


@dataclass(frozen=True)
class RolloutResult:
    """A rollout's outcome, for the trainer. If its device failed it has a `fault`, and no result or rows."""

    job: RolloutRequest
    result: Result | None = None
    fault: str = ""
    rows: int = 0
    shortened: int = 0
    """Rows that lost history to the limit on tokens."""
    cut_off: int = 0
    """Rows whose reply ran into the limit on tokens."""
    prefix: Prefix | None = None


def _reported(
    job: RolloutRequest, episode: Episode, rows: list[TurnSample], prefix: Prefix | None = None
) -> tuple[RolloutResult, list[TurnSample]]:
    shortened, cut_off = sum(row.prompt.dropped > 0 for row in rows), sum(row.cut_off for row in rows)
    return RolloutResult(job, episode.result, rows=len(rows), shortened=shortened, cut_off=cut_off, prefix=prefix), rows


@dataclass
class _SharedPrefix:
    """A group's prefix, from which its rollouts fork."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    stack: ExitStack = field(default_factory=ExitStack)
    played: tuple[Episode, Conversation] | None = None


def groups_of(reports: Sequence[RolloutResult]) -> list[list[RolloutResult]]:
    """The rollouts that were played to the end, by group."""
    groups = defaultdict(list)
    for report in reports:
        if report.result:
            groups[report.job.group].append(report)
    return list(groups.values())


class RolloutRunner:
    """Plays a process's rollouts, each in the calling thread: on a phone of its own, or on a device of the pool."""

    def __init__(self, experiment: VerlExperiment, encoder: Encoder, max_turns: int, max_reply: int) -> None:
        self._experiment, self.encoder, self._max_turns = experiment, encoder, max_turns
        self._max_reply = max_reply
        self._conditions = {
            "grpo": {condition.name: condition for condition in experiment.conditions.conditions},
            "validation": {condition.name: condition for condition in experiment.validation_conditions},
        }
        self._resizing = threading.Semaphore(_RESIZES)
        on_phone = experiment.device == PHONE
        self._pool = None if on_phone else DevicePool(experiment.device, erase_data=experiment.erase_data)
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
        trap_seed = generator("traps", self._experiment.seed).randrange(2**31)
        return trap_seed, {"attempt": 0 if self._experiment.grpo.share_draw else job.number, "draw": job.step}

    def play(self, job: RolloutRequest, sample: Sampler) -> tuple[RolloutResult | None, list[TurnSample]]:
        """Play one rollout. A group that never branched is one episode, so only one of its jobs has a result."""
        try:
            if job.phase == "grpo" and self._experiment.grpo.branch:
                return self._branch(job, sample)
            with self._begun(job) as (episode, conversation):
                return _reported(job, episode, self._play(episode, conversation, sample))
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
                self._play(*begun, sample, until=branch_point)
                shared.played = begun
                if begun[0].done:
                    return _reported(job, begun[0], [])
            if not (prefix := branch_point(shared.played[0])):
                return None, []
            episode, conversation = shared.played[0].fork(), copy(shared.played[1])
        return _reported(job, episode, self._play(episode, conversation, sample), prefix)

    @contextmanager
    def _begun(self, job: RolloutRequest) -> Iterator[tuple[Episode, Conversation]]:
        trap_seed, numbers = self._draw(job)
        condition, protocol = self._conditions[job.phase][job.condition], self._experiment.protocol
        condition = condition.drawing(job.drawn) if job.drawn else condition
        with self._pool.lease() if self._pool else nullcontext(open_device(PHONE)) as device:
            pixels = self._experiment.prompting.needs_pixels
            env = condition.make_env(pixels=pixels, trap_seed=trap_seed, device=device, protocol=protocol)
            try:
                episode = Episode(env, task=job.task, seed=job.seed, frames=1, max_steps=self._max_turns, **numbers)
                yield episode, Conversation(self._experiment.prompting)
            finally:
                with suppress(DeviceError):  # A failed tear-down changes no verdict.
                    env.close()

    def _play(
        self,
        episode: Episode,
        conversation: Conversation,
        sample: Sampler,
        until: Callable[[Episode], object] = lambda _: False,
    ) -> list[TurnSample]:
        rows = []
        while not episode.done and not until(episode):
            if not (reply := conversation.closing(episode.context)):
                with self._resizing:
                    prompt = self.encoder.fit(conversation, episode.context)
                output = sample(prompt)
                if not output.token_ids or output.stop_reason == "aborted":
                    raise AnTrapError("the sampler gave up a request, which must not count as the model's reply")
                text, cut_off = self.encoder.decode(output.token_ids), len(output.token_ids) >= self._max_reply
                rows.append(TurnSample(prompt, output, cut_off))
                reply = conversation.read(text, episode.context, cut_off=cut_off)
            episode.advance(reply)
        return rows
