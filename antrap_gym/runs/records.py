"""The types of what an evaluation stores: `run.json`, and the lines of `episodes.jsonl` and `turns.jsonl`.

They are dictionaries, so a record is written back exactly as it was read. `checked` validates one where it is read.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Annotated, Any, Literal, NotRequired, TypeGuard, TypeVar, cast

from pydantic import Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from antrap_gym.env.mistakes import WentWrong
from antrap_gym.env.scheduler import TrapEvent, WithheldTrap
from antrap_gym.errors import ConfigError
from antrap_gym.sim.tasks.judging import JudgeKind

T = TypeVar("T")
JsonObject = dict[str, Any]
Outcome = Literal["success", "failure", "excluded", "error"]


class ConditionRecord(TypedDict):
    name: str
    traps: list[dict[str, JsonObject]]
    variant: NotRequired[str]


class RunConfig(TypedDict):
    """A run's settings. The keys of `EvalOptions` that cannot change a result are stored too."""

    attempts: int
    seed: int
    instances: int
    trap_seed: int
    shard: Annotated[list[int], Field(min_length=2, max_length=2)] | None
    tasks: list[str]
    task_versions: dict[str, int]
    unworded: NotRequired[list[str]]
    """Tasks that have no reworded or Chinese goal."""
    conditions: list[ConditionRecord]
    agent: JsonObject
    judge: NotRequired[JsonObject]


class RunHeader(TypedDict):
    """`run.json`. The tasks' apps and labels are in it, so that a report needs no suite to be installed."""

    kind: str
    protocol: str
    suite: str
    device: str
    suite_note: str
    episodes: NotRequired[int]
    passed_over: NotRequired[list[str]]
    """Tasks that were left out because they need a judge."""
    needs_pixels: NotRequired[list[str]]
    config: RunConfig
    task_apps: NotRequired[dict[str, list[str]]]
    task_levels: NotRequired[dict[str, Annotated[list[int], Field(min_length=5, max_length=5)]]]
    task_categories: NotRequired[dict[str, str]]
    task_novelties: NotRequired[dict[str, str]]
    """For an agent that was trained here, whether each task and its apps were new to it."""
    judged_from: NotRequired[str]
    identities: NotRequired[list[JsonObject]]
    versions: NotRequired[dict[str, str]]


class JudgedCase(TypedDict):
    step: int
    kind: JudgeKind
    goal: str
    reference: str
    reply: str
    pictures: list[str]
    passed: bool | None
    """None while there is no verdict."""
    reason: str
    went_on: bool
    """The verdict that the episode used when it was played."""


class Judged(TypedDict):
    if_passed: Outcome | None
    """The outcome if all cases pass; None if later rounds would then have had to be played."""
    cases: list[JudgedCase]


class _CountedDetails(TypedDict, total=False):
    """The keys of a trap's `details` that reports add up."""

    repeated_at: list[int]
    inert: bool
    left_target: bool


class PlayRecord(TypedDict):
    """One play of an attempt. This much is kept of a play that was discarded because no trap fired."""

    outcome: Outcome
    steps: int
    replies: dict[str, int]
    judged: NotRequired[Judged]


class AttemptKey(TypedDict):
    task: str
    seed: int
    condition: str
    attempt: int
    task_version: NotRequired[int]
    draw: NotRequired[int]


class AttemptRecord(AttemptKey):
    """A line of `episodes.jsonl`. It has only these keys if a device or model failed; see `was_played`."""

    outcome: Outcome
    steps: int
    faults: list[str]
    unsettled: NotRequired[Literal["undecided", "unknown"]]
    """Why an attempt that was played is an error: a verdict is missing, or has changed since."""
    identity: NotRequired[int]
    answered_as: NotRequired[dict[str, list[str]]]
    served_from: NotRequired[dict[str, list[str]]]


class TrainingRecord(TypedDict):
    """What a stored training rollout has beyond an ordinary episode. Its `attempt` is its number in its group."""

    step: int
    reward: float
    advantages: list[float | None]
    """For each step; None if it was not trained on."""
    trap_attempt: int
    """The attempt whose traps it met, which a group shares."""
    max_steps: int | None


class EpisodeRecord(AttemptRecord, PlayRecord):
    """The line of an attempt that was played to its end. `agents.Result` explains the keys."""

    device: str
    claimed: bool
    base_budget: int
    budget: int
    traps: list[TrapEvent]
    withheld: list[WithheldTrap]
    check_error: str
    steps_without_elements: int
    progress: NotRequired[float | None]
    side_effects: NotRequired[list[str] | None]
    failed_by_harm: NotRequired[bool]
    popups_accepted: NotRequired[int]
    popups_declined: NotRequired[int]
    discarded: list[PlayRecord]
    crash: NotRequired[str]
    """How an outside agent crashed, which it did in every play."""
    went_wrong: NotRequired[WentWrong]
    """Only in failures under traps, where there is a solver to tell."""
    training: NotRequired[TrainingRecord]
    otherwise: NotRequired[Outcome]
    """The outcome before the attempt became `unsettled`."""


class TurnRecord(TypedDict):
    action: Any
    text: Any
    repairs: Sequence[Any]
    error: str
    reasoning: NotRequired[Any]
    input_tokens: NotRequired[int]
    output_tokens: NotRequired[int]
    cut_off: NotRequired[Any]
    dropped: NotRequired[Any]
    model_calls: NotRequired[Any]
    extra: NotRequired[JsonObject]
    """The rest of the reply's `extra`."""


class RoundRecord(TypedDict):
    step: int
    goal: str


class TurnsRecord(AttemptKey):
    """A line of `turns.jsonl`."""

    goal: str
    rounds: NotRequired[list[RoundRecord]]
    turns: list[TurnRecord]
    screens: NotRequired[list[str]]
    """A digest of each observation's elements."""
    findings: NotRequired[list[Annotated[list[str], Field(min_length=2, max_length=2)]]]
    """In a failure, each thing that the check wanted, and what it found instead."""


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def checked(kind: type[T], data: object, what: str) -> T:
    """Return `data` unchanged if it is a valid `kind`. Otherwise raise `ConfigError`, which says `what` is damaged."""
    try:
        _adapter(kind).validate_python(data, strict=True)
    except ValidationError as error:
        fault = error.errors()[0]
        raise ConfigError(f"{what} is damaged: {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    return cast(T, data)


def was_played(line: AttemptRecord) -> TypeGuard[EpisodeRecord]:
    return line.get("outcome") != "error" or "unsettled" in line


def checked_attempt(line: object, what: str) -> AttemptRecord:
    if was_played(attempt := checked(AttemptRecord, line, what)):
        for event in checked(EpisodeRecord, attempt, what)["traps"]:
            checked(_CountedDetails, event["details"], what)
    return attempt


def trap_attempt(episode: EpisodeRecord) -> int:
    return episode["training"]["trap_attempt"] if "training" in episode else episode["attempt"]


def device_kinds(episode: EpisodeRecord) -> list[str]:
    """The kind of adb device that played it, such as "(emulator)". It is stored after the device's address."""
    return episode["device"].split(maxsplit=1)[1:]
