"""The types of a report. Scores are shares from 0 to 1, and None where there is nothing to score.

A field whose default is None does not apply to every condition, and the JSON report leaves it out where it is None.
"""

from dataclasses import dataclass

from antrap_gym.runs.statistics import Estimate


@dataclass
class Summary:
    instances: int
    pass_at_k: Estimate | None
    mean: Estimate | None
    all_pass: Estimate | None


@dataclass(frozen=True)
class Difference:
    pass_at_k: Estimate | None
    mean: Estimate | None


@dataclass(frozen=True)
class Recovery:
    """Over the episodes that met a trap, on instances that the agent solved without one."""

    rate: Estimate | None
    extra_steps: float | None


@dataclass(frozen=True)
class Cost:
    """Tokens of the agent's own replies, as its server counted them."""

    metered_steps: int
    output_tokens: int | None
    output_tokens_per_step: float | None
    output_tokens_of_all_plays: int | None


@dataclass(frozen=True)
class Stability:
    instances: int
    unscored: int
    pass_at_k: Estimate | None
    mean: Estimate | None
    all_pass: Estimate | None
    forms: dict[str, Estimate | None]


@dataclass(kw_only=True)
class ConditionReport(Summary):
    within_base_budget: Summary | None = None
    drop: Difference | None = None
    drop_from_base_budget: Difference | None = None
    first_plays: Summary | None = None
    recovery: Recovery | None = None
    episodes: int
    errors: int
    excluded: int
    plays_per_attempt: float | None
    trapped: int
    fired: dict[str, dict[int, int]]
    """Counts by trap, and then by step."""
    mean_trap_step: float | None
    inert: int
    uncertified: int
    first_draws: int
    withheld: dict[str, int]
    mean_steps: float | None
    false_claims: int
    false_claim_rate: float | None
    failures: dict[str, int]
    """Counts by cause."""
    untraced_failures: int
    """The failures under a trap that no solver has looked at: through adb, or in a run of an earlier release."""
    judged: int
    failed_by_judge: int
    mean_progress: float | None
    side_effect_rate: float | None
    done_with_side_effect_rate: float | None
    passed_check: Estimate | None
    popups_accepted: int
    popups_answered: int
    replies: int
    parse_failure_rate: float | None
    bad_action_rate: float | None
    repair_rate: float | None
    cut_off_rate: float | None
    shortened_rate: float | None
    input_tokens_per_step: float | None
    metered_steps: int
    output_tokens: int | None
    output_tokens_per_step: float | None
    output_tokens_of_all_plays: int | None
    tokens: int
    by_level: dict[str, Summary]
    by_category: dict[str, Summary]
    by_novelty: dict[str, Summary]
    original: str | None = None
    drop_from_original: Difference | None = None
    variant: str | None = None
    stability: Stability | None = None


@dataclass(frozen=True)
class Published:
    """A row of the paper's Table 3."""

    model: str
    pass_at_k: dict[str, float | None]


@dataclass(kw_only=True)
class RunReport:
    name: str
    folders: list[str]
    suite: str
    suite_note: str
    protocol: str
    device: str
    tasks: int
    judge: str
    passed_over: list[str]
    unworded: list[str]
    coverage: list[str]
    identity_notes: list[str]
    answered_as: dict[str, list[str]]
    releases: list[str]
    instances: int
    attempts: int
    seed: int
    trap_seed: int
    episodes: int
    planned: int
    complete: bool
    conditions: dict[str, ConditionReport]
    with_arguments: list[str]
    layers: dict[str, Estimate | None]
    average: Estimate | None
    averaged: list[str]
    cost: Cost
    groups: dict[str, dict[str, int]]
    unlabelled: dict[str, int]
    published: Published | None
    notes: list[str]
    group: int = 0
    """Runs with the same number measure the same thing, and share a table."""


@dataclass(frozen=True)
class Comparison:
    """The scores of `run` less those of `base`, paired on their instances."""

    base: str
    run: str
    conditions: dict[str, Difference]
