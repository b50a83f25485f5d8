"""Which runs can be compared, and on which instances and traps."""

from collections.abc import Sequence

from antrap_gym.agents.served_by import distinct_models, is_alias
from antrap_gym.env.taxonomy import SUBCATEGORIES
from antrap_gym.errors import ConfigError, short_repr
from antrap_gym.runs.identity import Identity, change_notes, device_kind, find, judge_identity, judge_name
from antrap_gym.runs.reader import Run

_ANYWAY = "to compare them all the same, add --allow-different"


def answered_as(run: Run) -> dict[str, list[str]]:
    """The names in the servers' replies, by requested model."""
    found: dict[str, list[str]] = {}
    for identity in (one for known in run.identities() for one in known):
        for asked, names in identity.answered_as.items():
            found[asked] = sorted({*found.get(asked, ()), *names})
    return found


def _unlike_shards(run: Run) -> str:
    """How the run's shards differ in what produced them; empty if they do not."""

    def models(known: Sequence[Identity], asked: str) -> list[str]:
        return distinct_models(asked, [name for one in known for name in one.answered_as.get(asked, ())])

    shards = run.identities()
    for number, known in enumerate(shards):
        for folder, earlier in zip(run.folders, shards[:number], strict=False):
            if all(find(earlier, one) is None for one in known):
                return f"from the shard {folder} to {run.folders[number]}, {earlier[-1].differences(known[-1])}"
    for asked, names in answered_as(run).items() if len(shards) > 1 else ():
        if len(distinct_models(asked, names)) > max(1, *(len(models(known, asked)) for known in shards)):
            return f"in the shards of {run.folders[0]}, {asked} was answered by {short_repr(names, 200)}"
    return ""


def check_shards(run: Run) -> None:
    if unlike := _unlike_shards(run):
        raise ConfigError(f"{unlike}; to merge them all the same, add --allow-different")


def identity_notes(run: Run) -> list[str]:
    """Warnings that the scores are not all those of one agent, or not of the model that the run is named after."""
    shards, notes = run.identities(), []
    if any(len(known) > 1 for known in shards):
        for known, counts in zip(shards, run.episodes_by_identity(), strict=True):
            notes += change_notes(known, [f"{counts[number]} episodes" for number in range(len(known))])
    unlike = [_unlike_shards(run), *(one.mixed_weights() for known in shards for one in known)]
    notes += [f"Warning: {text}." for text in unlike if text]
    for asked, names in answered_as(run).items():
        if len(distinct_models(asked, names)) > 1 or not all(is_alias(asked, name) for name in names):
            notes.append(f"Warning: {asked} was asked for, and the server answered as {' and '.join(names)}.")
    return list(dict.fromkeys(notes))


def _unlike(one: Run, other: Run) -> str:
    """Why the two runs' scores do not measure the same thing; empty if they do."""
    versions = [run.config["task_versions"] for run in (one, other)]
    pairs: dict[str, Sequence[object]] = {
        "suite": [run.header["suite"] for run in (one, other)],
        "device": [" ".join([device_kind(run.header), *run.device_kinds]) for run in (one, other)],
        "protocol": [run.header["protocol"] for run in (one, other)],
        **{f"the version of {task}": [v[task] for v in versions] for task in versions[0] if task in versions[1]},
    }
    if all(judges := [judge_identity(run.header) for run in (one, other)]) and judges[0] != judges[1]:
        first, second = (judge_name(run.config) for run in (one, other))
        pairs["judge"] = [first, second if second != first else "the same with other settings"]
    return ", ".join(f"{name} ({first} and {second})" for name, (first, second) in pairs.items() if first != second)


def instances(run: Run) -> tuple[frozenset[str], range]:
    return frozenset(run.config["tasks"]), run.seeds


def on_shared_instances(runs: Sequence[Run]) -> list[Run]:
    """Each run, cut down to the tasks and seeds that all have. Runs that measure different things are refused."""
    for number, run in enumerate(runs):
        for earlier in runs[:number]:
            if unlike := _unlike(earlier, run):
                raise ConfigError(f"{earlier.folders[0]} and {run.folders[0]} differ in {unlike}; {_ANYWAY}")
    if len(set(map(instances, runs))) <= 1:
        return list(runs)
    tasks = frozenset.intersection(*(instances(run)[0] for run in runs))
    seeds = range(max(run.seeds.start for run in runs), min(run.seeds.stop for run in runs))
    if not tasks or not seeds:
        folders = ", ".join(str(run.folders[0]) for run in runs)
        raise ConfigError(f"there is no {'seed' if tasks else 'task'} that all of {folders} have; {_ANYWAY}")
    return [run if instances(run) == (tasks, seeds) else run.within(tasks, seeds) for run in runs]


def alike_groups(runs: Sequence[Run]) -> list[list[Run]]:
    """Group the runs that measure the same thing on the same instances."""
    groups: list[list[Run]] = []
    for run in runs:
        alike = (g for g in groups if instances(g[0]) == instances(run) and not any(_unlike(one, run) for one in g))
        if (group := next(alike, None)) is None:
            groups.append(group := [])
        group.append(run)
    return groups


def shared_traps(runs: Sequence[Run]) -> list[str]:
    """The paper's subcategories that all have scored, with the same arguments."""

    def is_shared(name: str) -> bool:
        conditions = ((run, c) for run in runs for c in run.config["conditions"] if c["name"] == name)
        found = [condition for run, condition in conditions if run.condition_counts[name].passed]
        return len(found) == len(runs) and all(condition == found[0] for condition in found)

    return list(filter(is_shared, SUBCATEGORIES))
