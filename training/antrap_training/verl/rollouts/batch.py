"""The groups that one step has played: their advantages, and which of them stay in verl's queue."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from antrap_gym.conditions.condition import drawn_condition
from antrap_gym.runs.records import JsonObject
from antrap_training.adaptive import Mixer
from antrap_training.metrics import RolloutGroup, batch_metrics, by_condition
from antrap_training.stored_rollouts import StoredGroup
from antrap_training.verl.experiment import VerlExperiment
from antrap_training.verl.rollouts.runner import RolloutResult, groups_of, trap_seed_of


class PlayedBatch:
    def __init__(self, experiment: VerlExperiment) -> None:
        self._experiment = experiment
        self.drawn: list[str] = []
        """The ids of the groups, in the order in which they were drawn."""
        self.reports: list[RolloutResult] = []
        self._groups: dict[str, tuple[list[RolloutResult], RolloutGroup]] = {}
        self._discarded: set[str] = set()

    def add(self, reports: Sequence[RolloutResult]) -> None:
        self.reports += reports
        for group in groups_of(reports):
            trajectories, rewards = [r.trajectory for r in group if r.trajectory], [r.reward for r in group]
            scored = RolloutGroup.scored(self._experiment.grpo, trajectories, rewards, group[0].prefix)
            self._groups[group[0].job.group] = group, scored

    def _row_keys(self, group: str) -> list[str]:
        reports = self._groups[group][0] if group in self._groups else []
        return [key for report in reports for key in report.row_keys] if len(reports) > 1 else []

    def _has_signal(self, group: str) -> bool:
        return group in self._groups and self._groups[group][1].has_signal

    @property
    def has_rows(self) -> bool:
        return any(map(self._row_keys, self.drawn))

    @property
    def is_full(self) -> bool:
        return sum(map(self._has_signal, self.drawn)) >= self._experiment.grpo.groups

    def discard_surplus(self) -> list[str]:
        """Keep one batch of groups: the first with a signal, then those with rows. Returns the others' queue keys."""
        queued = (group for group in self.drawn if group not in self._discarded)
        ranked = sorted(queued, key=lambda group: (not self._has_signal(group), not self._row_keys(group)))
        self._discarded.update(surplus := ranked[self._experiment.grpo.groups :])
        return [key for group in surplus for key in (group, *self._row_keys(group))]

    def advantages(self) -> dict[str, float]:
        """Each row's advantage, by its key."""
        return {
            key: value
            for reports, scored in self._groups.values()
            if len(reports) > 1
            for report, values in zip(reports, scored.advantages, strict=True)
            for key, value in zip(report.row_keys, (value for value in values if value is not None), strict=True)
        }

    def stored(self, trained: Mapping[str, float]) -> Iterator[tuple[int, StoredGroup]]:
        """The groups to store, by number. `trained` has the advantages that verl gave its rows."""

        def used(report: RolloutResult, own: Iterable[float | None]) -> list[float | None]:
            keys = iter(report.row_keys)
            return [None if value is None else trained.get(next(keys), value) for value in own]

        experiment = self._experiment
        for name, (reports, scored) in self._groups.items():
            if episodes := [report.recorded for report in reports if report.recorded]:
                scored = scored._replace(advantages=list(map(used, reports, scored.advantages)))
                job = reports[0].job
                condition = drawn_condition(experiment.conditions.conditions, job.condition, job.drawn)
                yield self.drawn.index(name), StoredGroup(scored, episodes, condition, trap_seed_of(experiment))

    def figures(self, mixer: Mixer | None) -> JsonObject:
        """The batch's metrics. The mixer is updated from it."""
        groups, reports = self._groups.values(), self.reports
        line = batch_metrics(played := [scored for _, scored in groups], self._experiment.grpo)
        line |= by_condition(played, [group[0].job.condition for group, _ in groups]) if self._experiment.mix else {}
        line |= {"shortened": sum(r.shortened for r in reports), "cut_off": sum(r.cut_off for r in reports)}
        if mixer:
            # A group that failing devices cut down to one rollout says nothing of its subcategory.
            broken = {report.job.group for report in reports if not report.result}
            line |= mixer.learn(
                (group[0].job.drawn, scored.has_signal)
                for group, scored in groups
                if len(group) > 1 or group[0].job.group not in broken
            )
        return line
