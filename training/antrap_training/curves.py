"""A training run's learning curves, as data for the HTML report."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from antrap_gym.errors import ConfigError
from antrap_gym.runs.records import JsonObject
from antrap_training import folders

_SPLITS = {
    "trained_tasks": "Validation on the trained tasks",
    "held_out_tasks": "Validation on held-out tasks",
    "unseen_apps": "Validation on unseen apps",
}


def _chart(
    title: str, lines: Sequence[JsonObject], values: Callable[[JsonObject], Mapping[str, object]], share: bool
) -> JsonObject:
    series = defaultdict(list)
    for line in lines:
        for name, value in values(line).items():
            if isinstance(value, int | float):  # A loss that diverged is a gap in its line.
                series[name].append([line["step"], value if math.isfinite(value) else None])
    return {"title": title, "share": share, "series": [{"name": name, "points": p} for name, p in series.items()]}


def _successes(section: str) -> Callable[[JsonObject], Mapping[str, object]]:
    return lambda line: {name: metrics["success"] for name, metrics in line.get(section, {}).items()}


def _fields(**names: str) -> Callable[[JsonObject], Mapping[str, object]]:
    return lambda line: {name: line.get(key) for key, name in names.items()}


def _charts(phases: Mapping[str, Sequence[JsonObject]]) -> Iterator[JsonObject]:
    grpo = phases["grpo"]
    yield _chart("GRPO: success of the rollouts", grpo, _fields(success="all rollouts"), True)
    shaped = any(line.get("reward", line["success"]) != line["success"] for line in grpo)
    yield _chart("GRPO: reward", grpo if shaped else [], _fields(reward="mean"), False)
    yield _chart("GRPO: success where a trap fired", grpo, _successes("by_trap"), True)
    yield _chart("GRPO: success under each condition of the mix", grpo, _successes("by_condition"), True)
    for split, title in _SPLITS.items():
        yield _chart(f"{title}: success", phases["validation"], _successes(split), True)
    signal = _fields(trapped="rollouts that met a trap", no_signal="groups with no signal")
    yield _chart("GRPO: exposure and signal", grpo, signal, True)
    yield _chart("GRPO: steps of a rollout", grpo, _fields(length="mean"), False)
    yield _chart("GRPO: loss", grpo, _fields(loss="loss"), False)
    yield _chart("Corrections: the policy's own success", phases["corrections"], _fields(success="all episodes"), True)
    yield _chart("Imitation: loss", phases["imitation"], _fields(loss="loss"), False)


def page(folder: Path) -> JsonObject:
    header, phases = folders.read_header(folder), defaultdict[str, list[JsonObject]](list)
    try:
        for line in folders.read_lines(folder / folders.METRICS):
            phases[line["phase"]].append(line)
        charts = [chart for chart in _charts(phases) if chart["series"]]
        caption = "suite {suite}, device {device}, protocol {protocol}".format(**header)
    except (LookupError, TypeError, AttributeError) as error:
        raise ConfigError(f"the training run in {folder} is damaged: {error!r}") from None
    notes = ["Each point is one batch, with no smoothing. Rollouts are of training instances, so they are no test."]
    notes += [] if folders.is_finished(folder) else ["This run is not finished."]
    notes += folders.warnings(folder)
    return {"name": "/".join(folder.resolve().parts[-2:]), "caption": caption, "charts": charts, "notes": notes}
