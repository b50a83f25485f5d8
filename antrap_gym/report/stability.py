"""How an agent's results hold up across the five forms of a task."""

from collections.abc import Callable, Mapping
from math import prod
from statistics import fmean

from antrap_gym.conditions.variants import ORIGINAL
from antrap_gym.env.variants import VARIANTS
from antrap_gym.runs.files import Record
from antrap_gym.runs.reader import Run
from antrap_gym.runs.statistics import Attempts, Metric, estimate, scores

_METRICS: dict[str, Metric] = {"pass_at_k": any, "mean": fmean, "all_pass": all}


def forms(config: Record, original: Record) -> dict[str, str]:
    """By variant, the names of the conditions that differ from one without a variant in that alone."""
    alike = [c for c in reversed(config["conditions"]) if c["traps"] == original["traps"]]
    found = {condition.get("variant"): condition["name"] for condition in alike}
    return {variant: found[variant] for variant in VARIANTS if variant in found}


def _stability(attempts: Mapping[str, Attempts], possible: int) -> Record:
    """On the instances that were scored in every form, the product of an instance's five scores.

    With one attempt each metric is the share that pass in all five forms. With more, `mean` is the chance of that for
    one attempt at each form, `pass_at_k` takes any attempt at each, and `all_pass` needs them all.
    """
    shared = [instance for instance in sorted(attempts[ORIGINAL]) if all(instance in a for a in attempts.values())]
    return {
        "instances": len(shared),
        "unscored": possible - len(shared),
        **{
            name: estimate({i: prod(float(metric(form[i])) for form in attempts.values()) for i in shared})
            for name, metric in _METRICS.items()
        },
        "forms": {name: estimate(scores({i: form[i] for i in shared}, fmean)) for name, form in attempts.items()},
    }


def variant_figures(run: Run, drops: Callable[[Attempts, Attempts], Record]) -> dict[str, Record]:
    """To add to each condition's: a variant's drop from its original form, and an original's stability pass rate."""
    config = run.config
    added: dict[str, Record] = {c["name"]: {"variant": c["variant"]} for c in config["conditions"] if "variant" in c}
    for original in (condition for condition in config["conditions"] if not condition.get("variant")):
        names, own = forms(config, original), run.condition_counts[original["name"]].passed
        for name in names.values():
            paired = {"original": original["name"], "drop_from_original": drops(own, run.condition_counts[name].passed)}
            added[name] = paired | added[name]
        if len(names) == len(VARIANTS):
            attempts = {ORIGINAL: own} | {variant: run.condition_counts[name].passed for variant, name in names.items()}
            worded = len(config["tasks"]) - len(config.get("unworded", ()))
            added[original["name"]] = {"stability": _stability(attempts, worded * config["instances"])}
    return added
