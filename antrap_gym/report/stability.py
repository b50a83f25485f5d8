"""How an agent's results hold up across the five forms of a task."""

from math import prod
from statistics import fmean

from antrap_gym.conditions.variant_names import ORIGINAL
from antrap_gym.env.variants import STABILITY_VARIANTS
from antrap_gym.report.results import Stability
from antrap_gym.runs.reader import Run
from antrap_gym.runs.records import ConditionRecord, RunConfig
from antrap_gym.runs.statistics import METRICS, estimate, scores


def forms(config: RunConfig, original: ConditionRecord) -> dict[str, str]:
    """The names of the conditions that are `original` with a variant, by variant."""
    alike = [c for c in reversed(config["conditions"]) if c["traps"] == original["traps"]]
    found = {condition.get("variant"): condition["name"] for condition in alike}
    return {variant: found[variant] for variant in STABILITY_VARIANTS if variant in found}


def stability(run: Run, original: ConditionRecord) -> Stability | None:
    """The product of an instance's scores in its five forms; None unless the run has the condition in all five.

    With one attempt each metric is the share that pass in all five forms. With more, `mean` is the chance of that for
    one attempt at each form, `pass_at_k` takes any attempt at each, and `all_pass` needs them all.
    """
    if len(names := {ORIGINAL: original["name"], **forms(run.config, original)}) <= len(STABILITY_VARIANTS):
        return None
    attempts = {form: run.condition_counts[name].passed for form, name in names.items()}
    shared = [instance for instance in sorted(attempts[ORIGINAL]) if all(instance in a for a in attempts.values())]
    possible = (len(run.config["tasks"]) - len(run.config.get("unworded", ()))) * run.config["instances"]
    pass_at_k, mean, all_pass = (
        estimate({i: prod(float(metric(form[i])) for form in attempts.values()) for i in shared}) for metric in METRICS
    )
    by_form = {name: estimate(scores({i: form[i] for i in shared}, fmean)) for name, form in attempts.items()}
    return Stability(len(shared), possible - len(shared), pass_at_k, mean, all_pass, by_form)
