"""The metrics that both trainers log for a batch of rollouts. Rates are over episodes, whatever their lengths."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple, Self

from antrap_gym.agents import Result
from antrap_gym.env.taxonomy import layer_of
from antrap_training.advantages import Advantages, advantages_of
from antrap_training.branching import Prefix
from antrap_training.methods import Grpo
from antrap_training.trajectories import Trajectory


class RolloutGroup(NamedTuple):
    """One group's rollouts, with their rewards and advantages."""

    results: Sequence[Result]
    rewards: Sequence[float]
    advantages: Sequence[Advantages]
    prefix: Prefix | None = None
    """Their shared prefix, if the group branched."""

    @classmethod
    def scored(
        cls, options: Grpo, trajectories: Sequence[Trajectory], rewards: Sequence[float], prefix: Prefix | None
    ) -> Self:
        return cls([t.result for t in trajectories], rewards, advantages_of(options, trajectories, rewards), prefix)

    @property
    def has_signal(self) -> bool:
        """Whether any step has an advantage. By default, that is whether the group has both outcomes."""
        return any(map(any, self.advantages))


def _rates(outcomes: Mapping[str, Sequence[bool]]) -> dict[str, dict[str, float]]:
    return {name: {"episodes": len(outcomes[name]), "success": fmean(outcomes[name])} for name in sorted(outcomes)}


def _success_by(results: Sequence[Result], kind: Callable[[str], str]) -> dict[str, dict[str, float]]:
    """The success rate of the episodes in which a trap of each kind fired."""
    outcomes = defaultdict(list)
    for result in results:
        for name in {kind(event["trap"]) for event in result.traps}:
            outcomes[name].append(result.success)
    return _rates(outcomes)


def episode_metrics(results: Sequence[Result]) -> dict[str, Any]:
    return {
        "episodes": len(results),
        "success": fmean(result.success for result in results),
        "failed_by_harm": fmean(result.failed_by_harm for result in results),
        "trapped": fmean(bool(result.traps) for result in results),
        "length": fmean(result.steps for result in results),
        "steps": sum(result.steps for result in results),
        "traps": dict(Counter(event["trap"] for result in results for event in result.traps)),
        "by_trap": _success_by(results, str),
        "by_layer": _success_by(results, layer_of),
    }


def batch_metrics(groups: Sequence[RolloutGroup], options: Grpo) -> dict[str, Any]:
    """The metrics of all the groups played for one update, also of those that refilling left out.

    The steps and traps of a prefix count once, though each result includes them.
    """
    line = episode_metrics([result for group in groups for result in group.results])
    for results, _, _, prefix in groups:
        if prefix:
            line["steps"] -= (len(results) - 1) * prefix.steps
            for trap in prefix.traps:
                line["traps"][trap] -= len(results) - 1
    line["no_signal"] = fmean(not group.has_signal for group in groups)
    line["reward"] = fmean(reward for group in groups for reward in group.rewards)
    if options.refill:
        line |= {"groups": len(groups), "groups_trained": min(options.groups, sum(g.has_signal for g in groups))}
    if options.branch:
        line["branched"] = fmean(group.prefix is not None for group in groups)
    return line


def by_condition(groups: Sequence[RolloutGroup], conditions: Sequence[str]) -> dict[str, Any]:
    """For a `mix`, the episodes and the success rate under each condition. `conditions` has that of each group."""
    outcomes = defaultdict[str, list[bool]](list)
    for group, name in zip(groups, conditions, strict=True):
        outcomes[name] += [result.success for result in group.results]
    return {"by_condition": _rates(outcomes)}
